//! Finds the code block in a forum post or a Markdown page, so that only its inside is read.

use super::detect::{detect, has_begun};
use super::rle;
use super::tags::signature;
use super::text::{Line, Lines, find_mark};
use crate::error::Result;

const OPENING_TAG: &str = "[code]";
const CLOSING_TAG: &str = "[/code]";
const FENCES: [&str; 2] = ["```", "~~~"];

pub(super) const PROSE_HINT: &str =
    "remove the text around the pattern, or put the pattern between [code] and [/code]";

/// How many later blocks are searched for a second pattern. Each costs a pass over the look ahead.
const MAX_LATER_BLOCKS: usize = 32;

/// A mark that may open a code block.
struct Opening<'a> {
    /// What shares its line, on either side.
    before: &'a str,
    inside: &'a str,
    closing_mark: &'static str,
}

impl<'a> Opening<'a> {
    fn on(line: &'a Line) -> Option<Self> {
        let text = &*line.text;
        if let Some(fence) = FENCES.into_iter().find(|fence| line.start().starts_with(fence)) {
            let label = text.trim_start_matches(&fence[..1]);
            let is_language = label.trim().bytes().all(|byte| byte.is_ascii_alphanumeric());
            let inside = if is_language { &label[label.len()..] } else { label };
            return Some(Self { before: &text[..0], inside, closing_mark: fence });
        }
        // A comment that mentions the tag opens nothing.
        let at =
            find_mark(text, OPENING_TAG).filter(|_| !matches!(line.first_byte, b'#' | b'!'))?;
        let (before, inside) = (&text[..at], &text[at + OPENING_TAG.len()..]);
        Some(Self { before, inside, closing_mark: CLOSING_TAG })
    }
}

/// Narrows the lines to the first code block, unless a pattern has begun before it. Gives the
/// lines that were passed over.
pub(super) fn enter_code_block(lines: &mut Lines) -> Result<Vec<Line>> {
    let (ahead, is_all) = lines.ahead()?;
    for (index, line) in ahead.iter().enumerate() {
        let Some(Opening { before, inside, closing_mark }) = Opening::on(line) else { continue };
        let later = &ahead[index + 1..];
        let mut texts = std::iter::once(inside).chain(later.iter().map(|line| &*line.text));
        let is_closed = !is_all || texts.any(|text| find_mark(text, closing_mark).is_some());
        let is_fence = closing_mark != CLOSING_TAG;
        if !is_closed && is_fence && index > 0 {
            // A lone fence is the end of a block that was copied carelessly, or else a ruled line.
            if later.is_empty() && inside.is_empty() {
                lines.enter_block(0, None, closing_mark);
                break;
            }
            continue;
        }
        // A lone tag within a line is only spoken of.
        if !is_closed && !before.is_empty() {
            break;
        }
        let earlier: Vec<Line> = ahead[..index].iter().cloned().chain(line.part(before)).collect();
        if has_begun(&earlier) {
            break;
        }
        let (first, indentation) = (line.part(inside), line.indentation);
        // A row that shares the mark's line is as far in as the mark.
        if first.is_some() {
            lines.note_indentation(indentation);
        }
        lines.enter_block(index + 1, first, closing_mark);
        return Ok(earlier);
    }
    Ok(Vec::new())
}

/// Whether another pattern follows the code block that has been read, in a block or not.
pub(super) fn has_later_pattern(lines: &mut Lines) -> Result<bool> {
    for _ in 0..MAX_LATER_BLOCKS {
        if !lines.leave_block() {
            break;
        }
        let (ahead, _) = lines.ahead()?;
        if rle::holds_pattern(ahead) || ahead.iter().any(|line| signature(line).is_some()) {
            return Ok(true);
        }
        enter_code_block(lines)?;
        let is_in_block = lines.is_in_block();
        let (ahead, is_all) = lines.ahead()?;
        if is_in_block && detect(ahead, is_all).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The hint for a line that a format refuses: its `usual` one, and a way out if the line is prose.
pub(super) fn hint_for(line: &Line, usual: &str) -> String {
    match rle::is_prose(line.start(), false) {
        true => format!("{usual}; if this line is no part of the pattern, {PROSE_HINT}"),
        false => usual.into(),
    }
}
