//! Tells the notations of rules apart, and explains what is wrong with a bad rule.

use std::path::Path;
use std::str::FromStr;

use super::automaton::Overlay;
use super::base::Base;
use super::definition::{Dynamics, Rule};
use super::map::HexagonalOrder;
use super::{birth_survival, generations, grid, map, names, ranged};
use crate::error::{Error, Result};
use crate::phrase::{Term, nearest, phrase, printable, quoted};

/// Room for two digits of weight for each cell of a neighbourhood of range 99.
const MAX_RULE_BYTES: usize = 80_000;

const HINT: &str = "write a rule such as B3/S23, B2-a/S12, B2/S34H, 345/2/4, HighLife or WireWorld";
const RANGED_HINT: &str = "write it as R5,C0,M1,S34..58,B34..45,NM or as R2,C0,S3-5,9,B7-8";

impl Rule {
    /// Reads a rule that may also be the name of a rule file, which is left to be found.
    pub(crate) fn parse_or_name(text: &str) -> Result<Self> {
        parse(text, |word| match word.contains(char::is_whitespace) || printable(word) != word {
            true => names::built_in_table(word),
            false => Some(Self::new(word.to_owned(), Dynamics::Named)),
        })
    }

    /// Takes what comes before any grid for the name of a rule file, whatever else it could mean.
    pub(crate) fn named(text: &str) -> Result<Self> {
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        if printable(name.trim()) != name.trim() {
            return Err(invalid(text, "its name has a control character", "rename the rule"));
        }
        on_grid(Self::new(name.trim().to_owned(), Dynamics::Named), suffix.trim(), text)
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text, names::built_in_table)
    }
}

fn invalid(text: &str, reason: &str, hint: &str) -> Error {
    Error::invalid(format!("invalid rule {}: {reason}", quoted(text.trim())), hint)
}

fn unknown(word: &str) -> Error {
    let hint = nearest(word, names::rule_names()).map(|name| format!("did you mean {name}?"));
    invalid(word, "unknown rule", hint.as_deref().unwrap_or(HINT))
}

/// `other` gives the rule for a word that is in no notation.
fn parse(text: &str, other: impl Fn(&str) -> Option<Rule>) -> Result<Rule> {
    if text.len() > MAX_RULE_BYTES {
        return Err(invalid(text, &format!("it is longer than {MAX_RULE_BYTES} characters"), HINT));
    }
    let compact: String = text.split_whitespace().collect();
    let (written, suffix) = compact.split_once(':').unwrap_or((&compact, ""));
    let written = names::definition(written).unwrap_or(written);
    let lower = written.to_ascii_lowercase();
    let rule = if written.is_empty() {
        Err(invalid(text, "it is empty", HINT))
    } else if let Some(rule) = ranged::parse(&lower) {
        rule.map_err(|reason| invalid(text, &reason, RANGED_HINT))
    } else if let Some(rule) = parse_range_1(written, &lower) {
        rule.map_err(|reason| invalid(text, &reason, HINT))
    } else {
        let word = text.split(':').next().unwrap_or(text).trim();
        other(word).ok_or_else(|| unknown(word))
    };
    on_grid(rule.map_err(|error| refuse_file_name(text).unwrap_or(error))?, suffix, text)
}

/// The error for text that is no rule, if it is the name or the path of a rule file.
pub(crate) fn refuse_file_name(text: &str) -> Option<Error> {
    let path = Path::new(text.trim());
    let extension =
        path.extension()?.to_str().filter(|it| ["rule", "table", "tree"].contains(it))?;
    let folder = match path.parent()?.to_str()? {
        "" => "its folder".to_owned(),
        folder => format!("the folder {}", printable(folder)),
    };
    let name = quoted(path.file_stem()?.to_str()?);
    let hint = format!("write {name}, without `.{extension}`, and name {folder} with ");
    let problem = format!("invalid rule {}: that is a file's name", quoted(text.trim()));
    Some(Error::invalid(problem, phrase![hint, Term::RuleFolders]))
}

fn on_grid(rule: Rule, suffix: &str, text: &str) -> Result<Rule> {
    if suffix.is_empty() {
        return Ok(rule);
    }
    let grid = grid::parse(suffix).map_err(|reason| invalid(text, &reason, grid::HINT))?;
    Ok(rule.with_grid(Some(grid)))
}

/// The rule, or the reason why it is broken. `None` for a word that is in no notation.
fn parse_range_1(text: &str, lower: &str) -> Option<Result<Rule, String>> {
    let map = lower.starts_with("map").then(|| &text[3..]);
    // Base64 can spell an ending or a number of states by chance.
    if let Some(Ok(base)) = map.map(|data| map::parse_map(data, HexagonalOrder::TwoState)) {
        return Some(Ok(Rule::basic(base)));
    }
    if lower.starts_with("3d") && lower.contains('/') {
        return Some(Err("3D rules are not supported".into()));
    }
    if let Some((base, overlay)) = split_overlay(text, lower) {
        let base = parse_base(names::definition(base).unwrap_or(base), HexagonalOrder::MultiState)?;
        return Some(base.and_then(|base| match overlay {
            Overlay::Investigator | Overlay::Walls => Rule::with_overlay(&base, overlay),
            Overlay::History | Overlay::Super => Ok(Rule::with_dropped_overlay(base, overlay)),
        }));
    }
    (names::von_neumann(lower).map(Ok))
        .or_else(|| map.map_or_else(|| generations::parse(lower), generations::parse_map))
        .or_else(|| Some(parse_base(text, HexagonalOrder::TwoState)?.map(Rule::basic)))
}

fn split_overlay<'a>(text: &'a str, lower: &str) -> Option<(&'a str, Overlay)> {
    let endings = [
        ("history", Overlay::History),
        ("super", Overlay::Super),
        ("investigator", Overlay::Investigator),
    ];
    endings.into_iter().find_map(|(ending, overlay)| {
        let base = lower.strip_suffix(ending).filter(|base| !base.is_empty())?;
        Some((&text[..base.len()], overlay))
    })
}

fn parse_base(text: &str, order: HexagonalOrder) -> Option<Result<Base, String>> {
    let lower = text.to_ascii_lowercase();
    let is_number =
        |digits: &&str| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit());
    if lower.starts_with("map") {
        Some(map::parse_map(&text[3..], order))
    } else if let Some(digits) = lower.strip_prefix('w').filter(is_number) {
        Some(map::parse_wolfram(digits))
    } else {
        birth_survival::is_attempt(&lower).then(|| birth_survival::parse(&lower))
    }
}
