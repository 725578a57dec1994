//! Finds the code block of the pattern in a forum post or a Markdown page, so that only its inside
//! is read. Another block may hold the file of its rule.

use super::detect::{detect, has_begun};
use super::reading::Reading;
use super::rule_file::{Text, declared_name, declares};
use super::tags::{is_tag, signature};
use super::text::{Line, Lines, find_mark};
use super::{prose, rle};
use crate::error::Result;

const OPENING_TAG: &str = "[code]";
const CLOSING_TAG: &str = "[/code]";
const FENCES: [&str; 2] = ["```", "~~~"];
const RULED_LINE: &str = "~~~~";

pub(super) const PROSE_HINT: &str =
    "remove the text around the pattern, or put the pattern between [code] and [/code]";

/// How many blocks are searched before the pattern, and after it. Each costs a pass over the look
/// ahead.
const MAX_OTHER_BLOCKS: usize = 32;

/// What comes before the code block of the pattern.
#[derive(Default)]
pub(super) struct Passed {
    /// The lines that are in no block, or in one that is not a rule file.
    pub(super) prose: Vec<Line>,
    /// The line at which the first such block starts.
    pub(super) first_block: Option<usize>,
    pub(super) rule_files: Vec<Vec<Line>>,
}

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

/// Narrows the lines to the first code block that sets out to hold a pattern. If there is none, the
/// lines are what follows the blocks.
pub(super) fn enter_pattern_block(lines: &mut Lines) -> Result<Passed> {
    let mut passed = Passed::default();
    for _ in 0..MAX_OTHER_BLOCKS {
        passed.prose.extend(enter_code_block(lines)?);
        if !lines.is_in_block() {
            break;
        }
        let (inside, is_all) = lines.ahead()?;
        let is_rule_file = is_only_rule_file(inside);
        if !is_rule_file
            && (detect(inside, is_all).is_some()
                || !matches!(prose::find(inside, is_all), Ok(None)))
        {
            break;
        }
        let inside = inside.to_vec();
        if !is_all || !lines.leave_block() {
            break;
        }
        if is_rule_file {
            passed.rule_files.push(inside);
        } else {
            passed.first_block = passed.first_block.or(inside.first().map(Line::number));
            passed.prose.extend(inside);
        }
    }
    Ok(passed)
}

/// A pattern before the table is an example in the rule's description.
fn is_only_rule_file(lines: &[Line]) -> bool {
    let mut data = lines.iter().filter(|line| !is_tag(line));
    let last_section = lines.rsplit(|line| line.first_byte == b'@').next().unwrap_or_default();
    data.next().and_then(declared_name).is_some() && !last_section.iter().any(rle::is_header)
}

/// Narrows the lines to the code block that this line opens, if it does. It has just been read.
pub(super) fn enter_block_at(line: &Line, lines: &mut Lines) -> bool {
    let opening =
        Opening::on(line).filter(|_| !lines.is_in_block() && !line.text.starts_with(RULED_LINE));
    opening.map(|it| lines.enter_block(0, line.part(it.inside), it.closing_mark)).is_some()
}

/// Narrows the lines to the first code block, unless a pattern has begun before it. Gives the
/// lines that were passed over.
fn enter_code_block(lines: &mut Lines) -> Result<Vec<Line>> {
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

/// Looks at what follows the code block that has been read, in blocks or not. It keeps the rule's
/// file, and notes another pattern.
pub(super) fn read_after_block(lines: &mut Lines, reading: &mut Reading) -> Result<()> {
    let mut has_more = false;
    for _ in 0..MAX_OTHER_BLOCKS {
        if has_more && !reading.needs_rule_file() || !lines.leave_block() {
            break;
        }
        let (ahead, _) = lines.ahead()?;
        has_more |= rle::holds_pattern(ahead) || ahead.iter().any(|line| signature(line).is_some());
        enter_code_block(lines)?;
        let is_in_block = lines.is_in_block();
        let (ahead, is_all) = lines.ahead()?;
        let rule_start = ahead.iter().position(|line| declares(line, reading.rule().name()));
        if let Some(start) = rule_start.filter(|_| reading.needs_rule_file()) {
            let text = Text::of(lines.rest().skip(start), reading.options.context.control())?;
            reading.enclosed_rules.elsewhere.push(text);
        } else {
            has_more |= is_in_block && detect(ahead, is_all).is_some();
        }
    }
    if has_more {
        reading.note(rle::MORE_PATTERNS_NOTE);
    }
    Ok(())
}

/// The hint for a line that a format refuses: its `usual` one, and a way out if the line is prose.
pub(super) fn hint_for(line: &Line, usual: &str) -> String {
    match rle::is_prose(line.start(), false) {
        true => format!("{usual}; if this line is no part of the pattern, {PROSE_HINT}"),
        false => usual.into(),
    }
}
