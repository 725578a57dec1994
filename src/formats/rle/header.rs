//! The line `x = 3, y = 3, rule = B3/S23`.

use crate::error::Result;
use crate::formats::text::{Line, is_space, span, trim};

/// A longer line must hold cell data too, though it may show neither `$` nor `!` yet.
const MAX_HEADER_BYTES: usize = 20_000;

/// Fields that other programs write, and that change neither the cells nor their rule.
const IGNORED_KEYS: [&str; 2] = ["h", "v"];

pub(super) struct Header<'a> {
    /// The claimed width and height. They are often wrong, and serve only for placement.
    pub(super) size: Option<(u64, u64)>,
    pub(super) rule: Option<&'a str>,
    pub(super) generation: Option<&'a str>,
    /// The keys of the fields that were skipped, and may be misspelt.
    pub(super) unknown_keys: Vec<&'a str>,
    /// Cell data that shares the line.
    pub(super) cells: &'a str,
}

#[inline]
pub(in crate::formats) fn is_header(line: &Line) -> bool {
    matches!(line.first_byte | 0x20, b'x' | b'y' | b'r') && is_header_text(line.start())
}

/// Whether the line is a valid header with both `x` and `y`, which prose hardly is.
pub(in crate::formats) fn is_full_header(line: &Line) -> bool {
    is_header(line) && has_both_sizes(&line.text) && Header::parse(line).is_ok()
}

pub(crate) fn is_header_text(text: &str) -> bool {
    let Some((key, value)) = field(text) else { return false };
    let is_key = |known: &str| key.eq_ignore_ascii_case(known);
    is_key("x") && value.starts_with(|first: char| first.is_ascii_digit())
        || ["x", "y", "rule"].into_iter().any(is_key) && has_both_sizes(text)
}

/// The text from the first `x = N, y = N` on, wherever that is.
pub(super) fn from_sizes(text: &str) -> Option<&str> {
    numbered_fields(text, ['x', 'X']).find_map(|(from_key, rest)| {
        let (key, value) = field(rest)?;
        let is_number = value.starts_with(|first: char| first.is_ascii_digit());
        (key.eq_ignore_ascii_case("y") && is_number).then_some(from_key)
    })
}

/// The text from the first `y = N` on, wherever that is.
pub(super) fn from_height(text: &str) -> Option<&str> {
    numbered_fields(text, ['y', 'Y']).next().map(|(from_key, _)| from_key)
}

/// For each field such as `x = 3`, the text from its key on, and the text after its number.
fn numbered_fields(text: &str, key: [char; 2]) -> impl Iterator<Item = (&str, &str)> {
    text.match_indices('=').filter_map(move |(at, _)| {
        let before = text[..at].trim_end_matches(is_space).strip_suffix(key)?;
        let value = text[at + 1..].trim_start_matches(is_space);
        let (digits, rest) = span(value, |found| found.is_ascii_digit());
        (!digits.is_empty()).then_some((&text[before.len()..], rest))
    })
}

fn has_both_sizes(text: &str) -> bool {
    let keys = text.match_indices('=').map(|(at, _)| trim(&text[..at]));
    [['x', 'X'], ['y', 'Y']].iter().all(|size| keys.clone().any(|key| key.ends_with(size)))
}

impl<'a> Header<'a> {
    pub(super) fn parse(line: &'a Line) -> Result<Self> {
        let has_cells = has_cells(&line.text);
        let (mut width, mut height, mut rule, mut generation) = (None, None, None, None);
        let mut unknown_keys = Vec::new();
        let mut rest = &*line.text;
        while let Some((key, start)) = field(rest) {
            let word = || span(start, |found| !is_space(found));
            let number = || span(start, |found| found.is_ascii_digit() || "+-".contains(found));
            let value;
            match key.to_ascii_lowercase().as_str() {
                "x" => {
                    (value, rest) = number();
                    width = value.parse().ok();
                }
                "y" => {
                    (value, rest) = number();
                    height = value.parse().ok();
                }
                "rule" | "rules" => {
                    (value, rest) = if has_cells { word() } else { up_to_next_field(start) };
                    rule = Some(value.trim_end_matches(is_separator)).filter(|r| !r.is_empty());
                }
                "gen" | "generation" => {
                    (value, rest) = word();
                    generation = Some(value.trim_end_matches(is_separator));
                }
                other => {
                    unknown_keys.extend((!IGNORED_KEYS.contains(&other)).then_some(key));
                    (_, rest) = match has_cells {
                        true => span(start, |found| !is_separator(found)),
                        false => up_to_next_field(start),
                    };
                }
            }
            rest = after_brackets(rest);
        }
        let cells = rest.trim_start_matches(is_separator);
        if !has_cells && !cells.is_empty() && !cells.starts_with('#') {
            let hint = "write it as `x = 3, y = 3, rule = B3/S23`";
            return Err(line.unexpected(cells, "the header", hint));
        }
        Ok(Self { size: width.zip(height), rule, generation, unknown_keys, cells })
    }
}

/// Whether the line has a `$` or `!` outside its remarks.
fn has_cells(text: &str) -> bool {
    let (before_comment, _) = span(text, |found| found != '#');
    let mut outside_brackets = before_comment.split(['(', ')']).step_by(2);
    text.len() > MAX_HEADER_BYTES || outside_brackets.any(|part| part.contains(['$', '!']))
}

/// Skips a remark in brackets.
fn after_brackets(text: &str) -> &str {
    let remark = text.trim_start_matches(is_space).strip_prefix('(');
    remark.and_then(|remark| remark.split_once(')')).map_or(text, |(_, rest)| rest)
}

fn is_separator(found: char) -> bool {
    found == ',' || found == ';' || is_space(found)
}

/// Splits `, key = rest` into the key and the rest.
fn field(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = span(text.trim_start_matches(is_separator), |c| c.is_ascii_alphabetic());
    let rest = rest.trim_start_matches(is_space).strip_prefix('=').filter(|_| !key.is_empty())?;
    Some((key, rest.trim_start_matches(is_space)))
}

/// A rule may hold commas and spaces, so it ends only where `key =` starts, outside any remark.
fn up_to_next_field(text: &str) -> (&str, &str) {
    let next_field = text.split_once('=').and_then(|(before, _)| {
        let value = trim(before).trim_end_matches(|found: char| found.is_ascii_alphabetic());
        let is_in_remark = value.matches('(').count() > value.matches(')').count();
        let value = value.strip_suffix(is_separator).filter(|_| !is_in_remark)?;
        Some(value.len()).filter(|end| field(&text[*end..]).is_some())
    });
    text.split_at(next_field.unwrap_or(text.len()))
}
