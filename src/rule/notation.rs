//! Tells the notations of rules apart, and explains what is wrong with a bad rule.

use std::str::FromStr;

use super::definition::Rule;
use super::map::HexagonalOrder;
use super::{birth_survival, grid, map, names};
use crate::error::{Error, Result};
use crate::phrase::{excerpt, nearest};

/// Far above the longest real rule, a Hensel rule of about 110 characters with a grid.
const MAX_RULE_BYTES: usize = 1000;

const HINT: &str = "write a two-state rule such as B3/S23, B2-a/S12, B2/S34H, W110 or HighLife";

/// An ending that adds marking states to a two-state rule. The odd states are the live ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlay {
    History,
    Super,
}

impl Rule {
    /// Reads a rule, and also tells which multi-state ending was dropped from it.
    pub(crate) fn parse_with_overlay(text: &str) -> Result<(Self, Option<Overlay>)> {
        parse(text)
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(parse(text)?.0)
    }
}

fn parse(text: &str) -> Result<(Rule, Option<Overlay>)> {
    let invalid = |reason: &str, hint: &str| {
        Error::invalid(format!("invalid rule `{}`: {reason}", excerpt(text.trim())), hint)
    };
    if text.len() > MAX_RULE_BYTES {
        return Err(invalid(&format!("it is longer than {MAX_RULE_BYTES} characters"), HINT));
    }
    let compact: String = text.split_whitespace().collect();
    let (written, suffix) = compact.split_once(':').unwrap_or((&compact, ""));
    let (base, overlay) = split_overlay(written);
    let Some(rule) = parse_base(base, overlay) else {
        let hint = nearest(base, names::rule_names()).map(|name| format!("did you mean {name}?"));
        let reason = match base {
            "" => "it is empty",
            _ => "unknown rule, and rule tables are not supported",
        };
        return Err(invalid(reason, hint.as_deref().unwrap_or(HINT)));
    };
    let rule = rule.map_err(|reason| invalid(&reason, HINT))?;
    if suffix.is_empty() {
        return Ok((rule, overlay));
    }
    let grid = grid::parse(suffix).map_err(|reason| invalid(&reason, grid::HINT))?;
    Ok((rule.with_grid(Some(grid)), overlay))
}

fn split_overlay(text: &str) -> (&str, Option<Overlay>) {
    let lower = text.to_ascii_lowercase();
    // Base64 can spell an ending by chance.
    let is_map =
        lower.starts_with("map") && map::parse_map(&text[3..], HexagonalOrder::TwoState).is_ok();
    for (ending, overlay) in [("history", Overlay::History), ("super", Overlay::Super)] {
        if let Some(base) = lower.strip_suffix(ending).filter(|base| !base.is_empty() && !is_map) {
            return (&text[..base.len()], Some(overlay));
        }
    }
    (text, None)
}

/// The rule, or the reason why it is broken. `None` for a word that is in no notation.
fn parse_base(text: &str, overlay: Option<Overlay>) -> Option<Result<Rule, String>> {
    let lower = text.to_ascii_lowercase();
    let is_number =
        |digits: &&str| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit());
    if let Some(definition) = names::definition(text) {
        Some(birth_survival::parse(definition))
    } else if lower.starts_with("map") {
        let order = overlay.map_or(HexagonalOrder::TwoState, |_| HexagonalOrder::MultiState);
        Some(map::parse_map(&text[3..], order))
    } else if let Some(digits) = lower.strip_prefix('w').filter(is_number) {
        Some(map::parse_wolfram(digits))
    } else if let Some(family) = names::unsupported_family(&lower) {
        Some(Err(format!("{family} rules are not supported")))
    } else {
        birth_survival::is_attempt(&lower).then(|| birth_survival::parse(&lower))
    }
}
