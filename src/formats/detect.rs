//! Tells the formats apart by content, and says what a text is when it is no pattern.

use super::text::{Text, after};
use super::{apgcode, board_code, plaintext, rle};
use crate::error::Error;

/// A format, with the line that holds the pattern where that is a single one.
#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    Rle { has_header: bool },
    Macrocell,
    Plaintext,
    Life105,
    Life106,
    MCell,
    Apgcode(&'a str),
    BoardCode(&'a str),
}

const FIRST_LINES: [(&str, Kind); 4] = [
    ("[M2]", Kind::Macrocell),
    ("#Life 1.05", Kind::Life105),
    ("#Life 1.06", Kind::Life106),
    ("#MCell", Kind::MCell),
];

/// The first test that matches decides.
pub(super) fn detect<'a>(text: &Text<'a>) -> Option<Kind<'a>> {
    let first = text.filled_lines().next().filter(|_| !is_html(text.start()))?;
    if let Some((_, kind)) = FIRST_LINES.iter().find(|(mark, _)| after(first, mark).is_some()) {
        return Some(*kind);
    }
    if text.lines().any(rle::is_header) {
        return Some(Kind::Rle { has_header: true });
    }
    let data = text.filled_lines().filter(|line| !line.starts_with('#'));
    let mut lines = data.clone();
    let only_line = lines.next().filter(|_| lines.next().is_none());
    let mut rows = data.clone().filter(|line| !line.starts_with('!')).peekable();
    if let Some(code) = only_line.filter(|line| apgcode::is_code(line)) {
        Some(Kind::Apgcode(code))
    } else if let Some(code) = only_line.filter(|line| board_code::is_code(line)) {
        Some(Kind::BoardCode(code))
    } else if rows.peek().is_some() && rows.all(plaintext::is_row) {
        Some(if is_block_start(first) { Kind::Life105 } else { Kind::Plaintext })
    } else if data.clone().next()?.starts_with('!') {
        // Either an empty picture, or one whose reader will point at the fault.
        Some(Kind::Plaintext)
    } else if rle::is_body(data) {
        Some(Kind::Rle { has_header: false })
    } else {
        is_block_start(first).then_some(Kind::Life105)
    }
}

fn is_block_start(line: &str) -> bool {
    line.strip_prefix("#P").is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

fn is_html(start: &str) -> bool {
    ["<!DOCTYPE html", "<html"].iter().any(|mark| after(start, mark).is_some())
}

/// Why a text in which [`detect`] found nothing cannot be loaded.
pub(super) fn refusal(text: &Text) -> Error {
    let (problem, hint) = match text.start() {
        "" => ("the file is empty", "check that it was saved or downloaded whole"),
        start if is_html(start) => (
            "this is an HTML page, not a pattern",
            "download the raw file, or copy the pattern's text out of the page",
        ),
        _ => (
            "no pattern was found",
            "RLE, macrocell, plaintext, Life 1.05 and 1.06, MCell, apgcodes, board codes and PNG \
             are read",
        ),
    };
    Error::invalid(format!("{}: {problem}", text.name), hint)
}
