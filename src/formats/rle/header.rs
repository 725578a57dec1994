//! The line `x = 3, y = 3, rule = B3/S23`.

use crate::error::Result;
use crate::formats::text::{Text, span};

#[derive(Default)]
pub(super) struct Header<'a> {
    /// The claimed width and height. They are often wrong, and serve only for placement.
    pub(super) size: Option<(u64, u64)>,
    pub(super) rule: Option<&'a str>,
    /// Cell data that shares the line.
    pub(super) body: Option<&'a str>,
}

pub(in crate::formats) fn is_header(line: &str) -> bool {
    let after_x = line.trim_ascii_start().strip_prefix(['x', 'X']);
    let value = after_x.and_then(|rest| rest.trim_ascii_start().strip_prefix('='));
    value.is_some_and(|value| value.trim_ascii_start().starts_with(|c: char| c.is_ascii_digit()))
}

impl<'a> Header<'a> {
    pub(super) fn parse(text: &Text, line: &'a str) -> Result<Self> {
        let has_body = line.contains(['$', '!']);
        let (mut width, mut height, mut rule) = (None, None, None);
        let mut rest = line;
        while let Some((key, start)) = field(rest) {
            let word = || span(start, |found| !found.is_whitespace());
            let number = || span(start, |found| found.is_ascii_digit() || found == '-');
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
                "rule" => {
                    (value, rest) = if has_body { word() } else { up_to_next_field(start) };
                    rule = Some(value.trim_end_matches(is_separator)).filter(|r| !r.is_empty());
                }
                _ if has_body => (_, rest) = span(start, |found| !is_separator(found)),
                _ => (_, rest) = up_to_next_field(start),
            }
        }
        let rest = rest.trim_start_matches(is_separator);
        if !has_body && !rest.is_empty() {
            let hint = "write it as `x = 3, y = 3, rule = B3/S23`";
            return Err(text.unexpected(rest, "the header", hint));
        }
        Ok(Self { size: width.zip(height), rule, body: Some(rest).filter(|rest| !rest.is_empty()) })
    }
}

fn is_separator(found: char) -> bool {
    found == ',' || found == ';' || found.is_whitespace()
}

/// Splits `, key = rest` into the key and the rest.
fn field(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = span(text.trim_start_matches(is_separator), |c| c.is_ascii_alphabetic());
    let rest = rest.trim_ascii_start().strip_prefix('=').filter(|_| !key.is_empty())?;
    Some((key, rest.trim_ascii_start()))
}

/// A rule may hold commas and spaces, so it ends only where `, key =` starts.
fn up_to_next_field(text: &str) -> (&str, &str) {
    let next_comma = text.find('=').and_then(|equals| text[..equals].rfind(','));
    text.split_at(next_comma.filter(|at| field(&text[*at..]).is_some()).unwrap_or(text.len()))
}
