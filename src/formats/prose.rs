//! Finds a pattern that has prose around it and no code block, or says what is in the way.
//!
//! This is the last resort, for a text that no format's reader would take as it stands.

use super::rle;
use super::rule_file::{declared_name, file_stem};
use super::text::Line;
use crate::error::{Error, Result};
use crate::phrase::{Term, excerpt, phrase};

/// A pattern among prose.
pub(super) enum Embedded {
    /// The header of an RLE, without what came before it on its line.
    Header(Line),
}

/// An error means that the text sets out to hold a pattern, which cannot be taken without a guess.
pub(super) fn find(lines: &[Line]) -> Result<Option<Embedded>> {
    // A rule file has examples and icons, which are not what the user is after.
    let rule_file =
        lines.iter().enumerate().find_map(|(at, line)| Some((at, declared_name(line)?)));
    let Some((start, name)) = rule_file else { return find_in_prose(lines) };
    find_in_prose(&lines[..start])?.map(Some).ok_or_else(|| not_a_pattern(&lines[start], name))
}

fn not_a_pattern(declaration: &Line, name: &str) -> Error {
    let (file, name) = (excerpt(&file_stem(name)), excerpt(name));
    let hint = phrase![
        format!("keep it as {file}.rule beside a pattern with `rule = {name}`, and load that; "),
        "if it is elsewhere, name its folder with ",
        Term::RuleFolders
    ];
    declaration.place.error("this is a rule file, not a pattern", hint)
}

fn find_in_prose(lines: &[Line]) -> Result<Option<Embedded>> {
    if let Some(header) = rle::find_inner_header(lines) {
        return Ok(Some(Embedded::Header(header)));
    }
    if let Some(header) = rle::find_cut_header(lines) {
        let hint = "write it as `x = 3, y = 3, rule = B3/S23`";
        return Err(header.place.error("the header has no `x = N` before its `y`", hint));
    }
    Ok(None)
}
