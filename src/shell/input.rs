//! Gathers lines into pieces that can be run: commands, or a pattern pasted among them.
//!
//! A terminal without bracketed paste delivers a pasted RLE line by line, just as if it were typed,
//! so the lines have to be told from commands by their look.

use std::mem;

use super::words::{is_rle_body, split};

/// Shorter lines of RLE cells count as such only if they have a `$` or a `!`.
const UNMISTAKABLE_BODY_LENGTH: usize = 20;

pub(super) struct Piece {
    pub(super) text: String,
    pub(super) is_pattern: bool,
    /// Counted from 1.
    pub(super) first_line: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Awaiting {
    /// What is held, if anything, is comments such as `#N Glider` that may head a pattern.
    #[default]
    Nothing,
    /// The end of a quote, or the line after a backslash.
    Closing(char),
    EndOfPattern,
}

/// How far a pattern has come that may have its rule's file after it.
#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Cells,
    AfterCells,
    /// A rule's description is prose, which may start with the name of a command.
    RuleDescription,
    RuleSections,
}

#[derive(Default)]
pub(super) struct Gatherer {
    /// Whether a pattern is held until it is seen whether a rule follows. Nobody waits for a file.
    reads_ahead: bool,
    stage: Stage,
    held: String,
    awaiting: Awaiting,
    first_line: usize,
    lines_seen: usize,
}

impl Gatherer {
    pub(super) fn new(reads_ahead: bool) -> Self {
        Self { reads_ahead, ..Self::default() }
    }

    pub(super) fn awaiting(&self) -> Awaiting {
        self.awaiting
    }

    /// The pattern's first line, if all since its `@RULE` has been taken for a description.
    pub(super) fn in_rule_description(&self) -> Option<usize> {
        (self.stage == Stage::RuleDescription).then_some(self.first_line)
    }

    pub(super) fn bytes_held(&self) -> usize {
        self.held.len()
    }

    /// Takes a line without its line end, and gives the pieces that it completes.
    pub(super) fn push(&mut self, line: &str, is_command: impl Fn(&str) -> bool) -> Vec<Piece> {
        self.lines_seen += 1;
        let mut pieces = Vec::new();
        let first_word = line.split([' ', ';']).find(|word| !word.is_empty());
        self.stage = match (self.stage, first_word) {
            (Stage::AfterCells, Some("@RULE")) => Stage::RuleDescription,
            (Stage::RuleDescription, Some(word)) if word.starts_with('@') => Stage::RuleSections,
            (stage, _) => stage,
        };
        let is_past_pattern = match self.stage {
            Stage::Cells => first_word.is_some_and(is_command),
            Stage::AfterCells => first_word.is_some(),
            Stage::RuleDescription => false,
            Stage::RuleSections => first_word.is_some_and(is_command) || starts_with_header(line),
        };
        if self.awaiting == Awaiting::EndOfPattern && is_past_pattern {
            pieces.extend(self.finish());
        }
        let mut line = line;
        if self.awaiting == Awaiting::Nothing {
            self.first_line = self.lines_seen;
            line = without_needless_load(line);
            if starts_pattern(bare(line)) {
                self.awaiting = Awaiting::EndOfPattern;
            } else if is_pattern_comment(bare(line)) {
                self.held.extend([line, "\n"]);
                return pieces;
            } else if is_wrapping(bare(line)) {
                return pieces;
            } else {
                self.held.clear();
            }
        }
        self.held += line;
        let complete = match self.awaiting {
            Awaiting::EndOfPattern => {
                if self.stage == Stage::Cells && line.contains('!') && !bare(line).starts_with('#')
                {
                    self.stage = Stage::AfterCells;
                }
                self.stage == Stage::AfterCells && !self.reads_ahead
            }
            // The quote stands for all that is held, which is then not read again for each line.
            Awaiting::Closing(quote @ ('\'' | '"')) => self.closes(&format!("{quote}{line}")),
            _ => self.closes(line),
        };
        if complete {
            pieces.push(self.take());
        } else {
            self.held.push('\n');
        }
        pieces
    }

    fn closes(&mut self, text: &str) -> bool {
        self.awaiting = split(text).unclosed.map_or(Awaiting::Nothing, Awaiting::Closing);
        self.awaiting == Awaiting::Nothing
    }

    /// Gives what is left at the end of the input.
    pub(super) fn finish(&mut self) -> Option<Piece> {
        (self.awaiting != Awaiting::Nothing).then(|| self.take())
    }

    fn take(&mut self) -> Piece {
        self.stage = Stage::Cells;
        let is_pattern = mem::take(&mut self.awaiting) == Awaiting::EndOfPattern;
        Piece { text: mem::take(&mut self.held), is_pattern, first_line: self.first_line }
    }
}

/// People type `load ` and then paste.
fn without_needless_load(line: &str) -> &str {
    line.strip_prefix("load ")
        .filter(|r| heads_pattern(bare(r)) && !r.contains(';'))
        .unwrap_or(line)
}

/// Whether the text starts with an RLE's header, or with a comment that may come before one.
pub(super) fn heads_pattern(text: &str) -> bool {
    is_pattern_comment(text) || starts_with_header(text)
}

/// The line without indentation, mail quoting and forum tags.
fn bare(line: &str) -> &str {
    let line = line.trim_start_matches(|c: char| c == '>' || c.is_whitespace()).trim_end();
    line.trim_start_matches("[code]").trim_end_matches("[/code]")
}

fn starts_with_header(line: &str) -> bool {
    line.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

fn starts_pattern(line: &str) -> bool {
    let is_unmistakable = line.contains(['$', '!']) || line.len() >= UNMISTAKABLE_BODY_LENGTH;
    starts_with_header(line) || (is_rle_body(line) && is_unmistakable)
}

fn is_pattern_comment(line: &str) -> bool {
    line.strip_prefix('#').is_some_and(|rest| rest.starts_with(['C', 'c', 'N', 'O', 'P', 'R', 'r']))
}

/// Blank lines, and what forums and markdown put around a pattern.
fn is_wrapping(line: &str) -> bool {
    line.is_empty() || line.starts_with("```") || line == "Code: Select all"
}
