//! The lines of a file as its reader sees them, with a bounded look ahead.

use std::collections::VecDeque;
use std::io::BufRead;

use super::line::{FilePlace, Line};
use super::scanner::Scanner;
use super::words::find_mark;
use crate::error::Result;

/// How far [`Lines::ahead`] sees: a megabyte, or about 10,000 short lines.
const LOOKAHEAD_BYTES: usize = 1 << 20;
const BYTES_PER_LINE: usize = 100;

/// What a forum puts above a code block.
const FORUM_LABEL: &str = "Code: Select all";

pub(in crate::formats) struct Lines<'a> {
    scanner: Scanner<'a>,
    ahead: VecDeque<Line>,
    bytes_ahead: usize,
    /// What closes the code block that the lines are in.
    closing_mark: Option<&'static str>,
    /// Set once that block has closed.
    after_block: Option<AfterBlock>,
    is_scanned: bool,
    least_indentation: Option<usize>,
}

/// What has been scanned beyond the end of a code block.
struct AfterBlock {
    lines: VecDeque<Line>,
    is_all: bool,
}

impl<'a> Lines<'a> {
    pub(in crate::formats) fn new(bytes: &'a mut dyn BufRead, name: &str) -> Self {
        Self {
            scanner: Scanner::new(bytes, name),
            ahead: VecDeque::new(),
            bytes_ahead: 0,
            closing_mark: None,
            after_block: None,
            is_scanned: false,
            least_indentation: None,
        }
    }

    #[inline(always)]
    pub(in crate::formats) fn next(&mut self) -> Result<Option<Line>> {
        let line = match self.ahead.pop_front() {
            Some(line) => {
                self.bytes_ahead -= cost(&line);
                Some(line)
            }
            None => self.scan()?,
        };
        if let Some(line) = line.as_ref().filter(|line| !line.is_continuation) {
            self.note_indentation(line.indentation);
        }
        Ok(line)
    }

    pub(in crate::formats) fn next_if(
        &mut self,
        test: impl FnOnce(&Line) -> bool,
    ) -> Result<Option<Line>> {
        if self.ahead.is_empty() {
            self.scan_ahead()?;
        }
        if self.ahead.front().is_some_and(test) { self.next() } else { Ok(None) }
    }

    /// All the lines that are left.
    pub(in crate::formats) fn rest(&mut self) -> impl Iterator<Item = Result<Line>> {
        std::iter::from_fn(|| self.next().transpose())
    }

    /// Makes this the next line.
    pub(in crate::formats) fn put_back(&mut self, line: Line) {
        self.bytes_ahead += cost(&line);
        self.ahead.push_front(line);
    }

    /// Drops the lines ahead that fail the test.
    pub(in crate::formats) fn retain(&mut self, test: impl FnMut(&Line) -> bool) {
        self.ahead.retain(test);
        self.bytes_ahead = self.ahead.iter().map(cost).sum();
    }

    /// The coming lines, and whether they are all that there are.
    pub(in crate::formats) fn ahead(&mut self) -> Result<(&[Line], bool)> {
        while self.bytes_ahead < LOOKAHEAD_BYTES && !self.is_scanned {
            self.scan_ahead()?;
        }
        Ok((self.ahead.make_contiguous(), self.is_scanned))
    }

    /// Drops so many of the lines ahead, puts `first` in their place, and ends the lines where
    /// `closing_mark` next appears.
    pub(in crate::formats) fn enter_block(
        &mut self,
        dropped: usize,
        first: Option<Line>,
        closing_mark: &'static str,
    ) {
        self.closing_mark = Some(closing_mark);
        self.bytes_ahead = 0;
        let inside = std::mem::take(&mut self.ahead).into_iter().skip(dropped);
        for line in first.into_iter().chain(inside) {
            if let Some(after_block) = &mut self.after_block {
                after_block.lines.push_back(line);
            } else {
                let line = self.cut_at_closing_mark(line);
                self.keep(line);
            }
        }
    }

    pub(in crate::formats) fn is_in_block(&self) -> bool {
        self.closing_mark.is_some()
    }

    /// Goes on to what follows the code block. False if no block has been seen to close.
    pub(in crate::formats) fn leave_block(&mut self) -> bool {
        let Some(AfterBlock { lines, is_all }) = self.after_block.take() else { return false };
        self.bytes_ahead = lines.iter().map(cost).sum();
        (self.ahead, self.is_scanned, self.closing_mark) = (lines, is_all, None);
        self.least_indentation = None;
        true
    }

    /// Counts towards [`Lines::common_indentation`].
    pub(in crate::formats) fn note_indentation(&mut self, spaces: usize) {
        self.least_indentation = Some(self.least_indentation.unwrap_or(spaces).min(spaces));
    }

    /// The indentation that all the lines so far have.
    pub(in crate::formats) fn common_indentation(&self) -> usize {
        self.least_indentation.unwrap_or(0)
    }

    /// Where the scanner stands, which may be past the lines ahead.
    pub(in crate::formats) fn place(&self) -> &FilePlace {
        self.scanner.place()
    }

    /// Whether any byte so far was not valid text.
    pub(in crate::formats) fn has_replaced(&self) -> bool {
        self.scanner.has_replaced()
    }

    fn scan_ahead(&mut self) -> Result<()> {
        self.scan().map(|line| self.keep(line))
    }

    fn keep(&mut self, line: Option<Line>) {
        self.bytes_ahead += line.as_ref().map_or(0, cost);
        self.ahead.extend(line);
    }

    /// Inlined, like its callers and the scanner, so that a line is made in place and not copied.
    #[inline(always)]
    fn scan(&mut self) -> Result<Option<Line>> {
        while !self.is_scanned {
            match self.scanner.next()? {
                Some(line) if line.text.eq_ignore_ascii_case(FORUM_LABEL) => {}
                Some(line) if self.closing_mark.is_none() => return Ok(Some(line)),
                Some(line) => return Ok(self.cut_at_closing_mark(line)),
                None => self.is_scanned = true,
            }
        }
        Ok(None)
    }

    /// What the line holds of the code block. If it closes the block, the lines end there.
    fn cut_at_closing_mark(&mut self, line: Line) -> Option<Line> {
        let Some(mark) = self.closing_mark else { return Some(line) };
        let Some(end) = find_mark(&line.text, mark) else { return Some(line) };
        let lines = line.part(&line.text[end + mark.len()..]).into_iter().collect();
        self.after_block = Some(AfterBlock { lines, is_all: self.is_scanned });
        self.is_scanned = true;
        line.part(&line.text[..end])
    }
}

fn cost(line: &Line) -> usize {
    BYTES_PER_LINE + line.text.len()
}
