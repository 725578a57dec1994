//! A rule as a file gives it, perhaps with a remark after it.

use super::text::{Line, is_space, span, trim};
use crate::error::{Error, Result};
use crate::phrase::{Term, phrase};
use crate::rule::{Overlay, Rule};

/// No notation has these, so each starts a remark.
const REMARK_MARKS: [&str; 7] = ["(", "[", "#", ";", " - ", " --", " //"];

/// Words that belong to the rule before them, even after a space.
const ENDINGS: [&str; 5] = ["history", "super", "investigator", "h", "v"];

#[derive(Clone, PartialEq)]
pub(super) struct WrittenRule {
    pub(super) rule: Rule,
    /// Set if the file's cells have the states of a History or Super rule.
    pub(super) overlay: Option<Overlay>,
}

/// Reads the rule in a piece of a line.
pub(super) fn parse(line: &Line, piece: &str) -> Result<WrittenRule> {
    let piece = trim(piece);
    let parse = |text: &str| Rule::parse_with_overlay(&text.replace(is_space, " "));
    let outcome = match (parse(piece), before_remark(piece)) {
        // Many words are Hensel letters too, such as `rake`.
        (Ok(_), Some(shorter)) if parse(shorter).is_ok() => {
            let problem = format!("what follows `{shorter}` may be a remark or part of the rule");
            let hint = "put a remark in brackets, or write the rule with no spaces";
            Err(Error::invalid(problem, hint))
        }
        (Err(_), Some(shorter)) => parse(shorter),
        (whole, _) => whole,
    };
    let (rule, overlay) = outcome.map_err(|error| match error {
        Error::Invalid { problem, hint, .. } => {
            let other_rule = " loads the cells under another rule)";
            line.error(piece, problem, phrase![hint, " (", Term::Option("rule"), other_rule])
        }
        other => other,
    })?;
    Ok(WrittenRule { rule, overlay })
}

/// Whether the first word is in birth/survival notation or a kindred one, valid or not.
pub(super) fn is_notation(text: &str) -> bool {
    let (word, _) = span(text, |found| !is_space(found));
    match word.as_bytes() {
        [b'b' | b'B' | b's' | b'S', b'0'..=b'9' | b'/', ..] => true,
        [b'0'..=b'9' | b'/', ..] => word.contains('/'),
        _ => false,
    }
}

/// The rule alone, if a remark follows it. A rule may hold spaces, so a remark of plain words is
/// taken only after a notation with both of its halves, and a slip in a name stays an error.
fn before_remark(text: &str) -> Option<&str> {
    let marked = REMARK_MARKS.iter().filter_map(|mark| text.find(mark)).min();
    let unmarked = &text[..marked.unwrap_or(text.len())];
    let (first, rest) = span(unmarked, |found| !is_space(found));
    let (word, _) = span(trim(rest), |found| !is_space(found));
    let word = word.trim_end_matches([',', '.', '!']).to_ascii_lowercase();
    let is_prose = word.chars().all(|found| found.is_alphabetic() || found == '\'')
        // Not cell data that starts on the rule's line.
        && word.contains(|found| found != 'b' && found != 'o')
        && !ENDINGS.contains(&&*word);
    let is_parted = first.contains('/') || first.matches(['b', 'B', 's', 'S']).count() == 2;
    let has_both_halves = is_notation(first) && is_parted && !first.ends_with('/');
    let rule = if is_prose && has_both_halves { first } else { marked.map(|_| unmarked)? };
    Some(trim(rule).trim_end_matches(','))
}
