//! The cleaning stage: sees through mail quoting, code blocks and indentation, for every format.
//!
//! Nothing is copied. Each cleaned line is a slice of the decoded text, so any piece of a line
//! knows its place in the file by its address, and parsers need not count lines or columns.

use std::cell::Cell;

use super::MAX_NUMBER_BITS;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::{Int, MAX_TYPED_BITS};
use crate::rule::excerpt;

const OPENING_TAG: &str = "[code]";
const CLOSING_TAG: &str = "[/code]";
const FENCES: [&str; 2] = ["```", "~~~"];
const FORUM_LABEL: &str = "Code: Select all";

/// A digit is worth more than three bits, so this spares the parsing of a hopeless number.
pub(super) const MAX_NUMBER_DIGITS: usize = MAX_NUMBER_BITS as usize / 3;

/// A decoded file, and the part of it that holds the pattern.
pub(super) struct Text<'a> {
    pub(super) name: &'a str,
    whole: &'a str,
    block: &'a str,
    /// In bytes, common to the lines of the block.
    indentation: usize,
    control: &'a Control,
    was_interrupted: Cell<bool>,
}

impl<'a> Text<'a> {
    pub(super) fn clean(whole: &'a str, name: &'a str, control: &'a Control) -> Self {
        // DOS ended a text with Ctrl-Z, and some transfers padded it with NUL.
        let block = whole.trim_end_matches(['\x1a', '\0', '\r', '\n']);
        let was_interrupted = Cell::new(false);
        let mut text = Self { name, whole, block, indentation: 0, control, was_interrupted };
        let mut tag_indentation = None;
        if let Some((opening_line, inside)) = text.code_block() {
            text.block = inside;
            // A row that shares the tag's line is as far in as the tag.
            let shares_line = inside.lines().next().is_some_and(|row| !row.trim().is_empty());
            tag_indentation = shares_line.then(|| indentation(opening_line));
        }
        let rows = text.lines().skip(tag_indentation.iter().count()).filter(|row| !row.is_empty());
        let mut least = usize::MAX;
        for found in tag_indentation.into_iter().chain(rows.map(indentation)) {
            least = least.min(found);
            if least == 0 {
                break;
            }
        }
        text.indentation = least;
        text
    }

    /// The text before cleaning, from its first visible character.
    pub(super) fn start(&self) -> &'a str {
        self.whole.trim_ascii_start()
    }

    /// The cleaned lines, from the first that is not blank. An interrupt ends them early, so a
    /// result counts only after [`Text::check_uninterrupted`].
    pub(super) fn lines(&self) -> impl Iterator<Item = &'a str> + Clone {
        let may_go_on = |_: &&str| {
            self.was_interrupted.set(self.was_interrupted.get() || self.control.check().is_err());
            !self.was_interrupted.get()
        };
        (self.block.split('\n').take_while(may_go_on))
            .map(|line| unquote(line.trim_ascii_end()))
            .filter(|line| !line.trim_ascii_start().eq_ignore_ascii_case(FORUM_LABEL))
            .map(|line| &line[self.indentation.min(indentation(line))..])
            .skip_while(|line| line.is_empty())
    }

    /// For formats in which neither blank lines nor leading spaces mean anything.
    pub(super) fn filled_lines(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.lines().map(str::trim_ascii_start).filter(|line| !line.is_empty())
    }

    pub(super) fn check_uninterrupted(&self) -> Result<()> {
        if self.was_interrupted.get() { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// The line that opens the first code block, and the block's inside.
    fn code_block(&self) -> Option<(&'a str, &'a str)> {
        let block = self.block;
        if !block.contains('`') && !block.contains('~') && find(block, OPENING_TAG).is_none() {
            return None;
        }
        let from = |piece: &str| &block[offset(block, piece)..];
        for (index, line) in self.lines().enumerate() {
            let start = line.trim_ascii_start();
            if let Some(fence) = FENCES.into_iter().find(|fence| start.starts_with(fence)) {
                let label = start.trim_start_matches(&fence[..1]);
                let is_language = label.trim().bytes().all(|byte| byte.is_ascii_alphanumeric());
                let inside = from(if is_language { &label[label.len()..] } else { label });
                // A lone fence is half of a block that was copied carelessly, or a ruled line.
                match inside.find(fence) {
                    Some(end) => return Some((line, &inside[..end])),
                    None if index == 0 => return Some((line, inside)),
                    None if inside.is_empty() => {
                        return Some((line, &block[..offset(block, start)]));
                    }
                    None => {}
                }
            } else if let Some(at) = find(line, OPENING_TAG)
                // A comment that mentions the tags opens nothing.
                && !start.starts_with(['#', '!'])
            {
                let inside = from(&line[at + OPENING_TAG.len()..]);
                // A lone tag within a line is only spoken of.
                let lone_end = (at == indentation(line)).then_some(inside.len());
                return Some((line, &inside[..find(inside, CLOSING_TAG).or(lone_end)?]));
            }
        }
        None
    }

    /// The line and column, counted from 1, at which a slice of this text starts.
    fn place(&self, piece: &str) -> (usize, usize) {
        let before = &self.whole[..offset(self.whole, piece)];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        let line_ends = before.bytes().filter(|byte| *byte == b'\n').count();
        (line_ends + 1, before[line_start..].chars().count() + 1)
    }

    /// An error at the start of `piece`, which must be a slice of a line.
    pub(super) fn error(
        &self,
        piece: &str,
        problem: impl Into<String>,
        hint: impl Into<String>,
    ) -> Error {
        Error::syntax(self.name, self.place(piece), problem.into(), hint.into())
    }

    /// An error about the first character of `piece`.
    pub(super) fn unexpected(&self, piece: &str, within: &str, hint: &str) -> Error {
        let found = piece.chars().next().map_or("end of line".into(), |found| format!("{found:?}"));
        self.error(piece, format!("unexpected {found} in {within}"), hint)
    }

    /// The refusal of something at `piece` that is past a limit.
    pub(super) fn past_limit(&self, piece: &str, problem: &str, hint: &str) -> Error {
        let (line, column) = self.place(piece);
        Error::limit(format!("{}:{line}:{column}: {problem}", self.name), hint)
    }

    /// A word as a signed decimal number; `None` if it is something else.
    pub(super) fn integer(&self, word: &str) -> Result<Option<Int>> {
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(None);
        }
        let too_large = || {
            let problem = format!("the number {} is past 2^{MAX_TYPED_BITS}", excerpt(word));
            self.past_limit(word, &problem, "check that the file is not damaged")
        };
        file_number(word).map(Some).ok_or_else(too_large)
    }

    /// Two whole numbers parted by spaces or a comma; `None` if the piece is something else.
    pub(super) fn pair(&self, piece: &str) -> Result<Option<(Int, Int)>> {
        let mut words = piece.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let (Some(x), Some(y), None) = (words.next(), words.next(), words.next()) else {
            return Ok(None);
        };
        Ok(self.integer(x)?.zip(self.integer(y)?))
    }

    pub(super) fn generation(&self, word: &str) -> Result<Int> {
        self.integer(word)?.filter(|generation| !generation.is_negative()).ok_or_else(|| {
            let problem = format!("`{}` is not a generation", excerpt(word));
            self.error(word, problem, "write a whole number, 0 or more, in plain digits")
        })
    }
}

/// The value of decimal digits, unless it is too large for a file.
pub(super) fn file_number(digits: &str) -> Option<Int> {
    let value = Int::from_decimal(Some(digits).filter(|_| digits.len() <= MAX_NUMBER_DIGITS)?)?;
    (value.bits() <= MAX_NUMBER_BITS).then_some(value)
}

/// What follows an ASCII prefix in any letter case.
pub(super) fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Splits off the longest start whose characters all pass the test.
pub(super) fn span(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|found| !test(found)).unwrap_or(text.len()))
}

/// Where a forum's tag first appears, in any letter case.
fn find(text: &str, tag: &str) -> Option<usize> {
    text.match_indices('[').map(|(at, _)| at).find(|at| after(&text[*at..], tag).is_some())
}

fn offset(whole: &str, piece: &str) -> usize {
    piece.as_ptr().addr() - whole.as_ptr().addr()
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

fn unquote(mut line: &str) -> &str {
    while let Some(rest) = line.trim_ascii_start().strip_prefix('>') {
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    line
}
