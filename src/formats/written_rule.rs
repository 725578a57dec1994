//! A rule as a file gives it, perhaps with a remark after it.

use super::text::{FilePlace, Line, is_space, span, trim};
use crate::error::{Error, Result};
use crate::phrase::{Term, phrase};
use crate::rule::{Dynamics, Rule, is_nickname};

/// No notation has these, so each starts a remark.
const REMARK_MARKS: [&str; 7] = ["(", "[", "#", ";", " - ", " --", " //"];

/// Words that belong to the rule before them, even after a space.
const ENDINGS: [&str; 5] = ["history", "super", "investigator", "h", "v"];

/// Reads the rule in a piece of a line.
pub(super) fn parse(line: &Line, piece: &str) -> Result<Rule> {
    let piece = trim(piece);
    let parse = |text: &str| text.replace(is_space, " ").parse::<Rule>();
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
    outcome.map_err(|error| placed(error, &line.place_of(piece)))
}

/// A complaint about a rule, as one about the place where a file names it.
pub(super) fn placed(error: Error, place: &FilePlace) -> Error {
    match error {
        Error::Invalid { .. } => {
            let (hint, other_rule) =
                (error.hint().unwrap_or_default(), " loads the cells under another rule)");
            place.error(error.problem(), phrase![hint, " (", Term::Option("rule"), other_rule])
        }
        other => other,
    }
}

/// The piece as the name of a rule file, if it is one word that no notation claims. `is_at_hand`
/// tells whether the pattern comes with a file of some name, which then wins over a nickname and over
/// a broken notation.
pub(super) fn name(piece: &str, is_at_hand: impl Fn(&str) -> bool) -> Option<Rule> {
    let word = before_remark(trim(piece)).unwrap_or(trim(piece));
    let named = Rule::named(word).ok().filter(|_| !word.contains(is_space))?;
    let is_name = match Rule::parse_or_name(word) {
        Ok(rule) if *rule.dynamics() == Dynamics::Named => true,
        Ok(_) => is_nickname(named.name()) && is_at_hand(named.name()),
        Err(_) => is_at_hand(named.name()),
    };
    is_name.then_some(named)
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
