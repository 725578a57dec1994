//! One line of a file, the numbers on it, and errors that point into it.
//!
//! A `piece` is a slice of the line's text. Its address gives its column, so parsers count nothing.

use std::fmt;
use std::rc::Rc;

use super::words::{is_space, trim};
use crate::error::{Error, Result};
use crate::formats::limits::MAX_NUMBER_BITS;
use crate::geometry::{Int, MAX_TYPED_BITS, Point};
use crate::phrase::{Phrase, excerpt};

/// A digit is worth more than three bits, so this spares the parsing of a hopeless number.
pub(in crate::formats) const MAX_NUMBER_DIGITS: usize = MAX_NUMBER_BITS as usize / 3;

/// A place in a file. Lines and columns count from 1.
#[derive(Clone)]
pub(in crate::formats) struct FilePlace {
    pub(super) file: Rc<str>,
    pub(in crate::formats) line: usize,
    pub(in crate::formats) column: usize,
}

impl FilePlace {
    pub(in crate::formats) fn error(
        &self,
        problem: impl Into<Phrase>,
        hint: impl Into<Phrase>,
    ) -> Error {
        Error::syntax(&*self.file, (self.line, self.column), problem, hint)
    }

    /// The refusal of a number here that no real pattern would have.
    pub(in crate::formats) fn past_limit(&self, problem: &str) -> Error {
        Error::limit(format!("{self}: {problem}"), "check that the file is not damaged")
    }
}

impl fmt::Display for FilePlace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A line that is not blank, or one part of a very long one.
#[derive(Clone)]
pub(in crate::formats) struct Line {
    /// Without mail quoting, and without white space at either end.
    pub(in crate::formats) text: String,
    /// Where the text starts.
    pub(in crate::formats) place: FilePlace,
    /// The spaces before the text: since the mail quoting, or since the previous part.
    pub(in crate::formats) indentation: usize,
    pub(in crate::formats) blank_lines_before: usize,
    /// The first byte of the whole line, by which a comment is known.
    pub(in crate::formats) first_byte: u8,
    /// Whether this is a later part of a long line.
    pub(in crate::formats) is_continuation: bool,
}

impl Line {
    pub(in crate::formats) fn number(&self) -> usize {
        self.place.line
    }

    /// The text if it is the start of a line, and otherwise nothing.
    pub(in crate::formats) fn start(&self) -> &str {
        if self.is_continuation { "" } else { &self.text }
    }

    pub(in crate::formats) fn column_of(&self, piece: &str) -> usize {
        let offset = piece.as_ptr().addr() - self.text.as_ptr().addr();
        self.place.column + self.text[..offset].chars().count()
    }

    pub(in crate::formats) fn place_of(&self, piece: &str) -> FilePlace {
        FilePlace { column: self.column_of(piece), ..self.place.clone() }
    }

    /// A piece as a line of its own; `None` if it is blank.
    pub(in crate::formats) fn part(&self, piece: &str) -> Option<Self> {
        let text = trim(piece);
        Some(Self {
            first_byte: *text.as_bytes().first()?,
            text: text.into(),
            place: self.place_of(text),
            indentation: self.indentation + piece.chars().take_while(|c| is_space(*c)).count(),
            ..*self
        })
    }

    /// An error at the start of `piece`.
    pub(in crate::formats) fn error(
        &self,
        piece: &str,
        problem: impl Into<Phrase>,
        hint: impl Into<Phrase>,
    ) -> Error {
        self.place_of(piece).error(problem, hint)
    }

    /// An error about the first character of `piece`.
    pub(in crate::formats) fn unexpected(&self, piece: &str, within: &str, hint: &str) -> Error {
        let found = piece.chars().next().map_or("end of line".into(), |found| format!("{found:?}"));
        self.error(piece, format!("unexpected {found} in {within}"), hint)
    }

    /// A word as a signed decimal number; `None` if it is something else.
    pub(in crate::formats) fn integer(&self, word: &str) -> Result<Option<Int>> {
        self.integer_at(word, word)
    }

    /// As [`Line::integer`], but the digits may be in groups of three, as in `1,000`.
    pub(in crate::formats) fn grouped_integer(&self, word: &str) -> Result<Option<Int>> {
        let groups = word.split([',', '_']);
        if !groups.clone().skip(1).all(|group| group.len() == 3) {
            return Ok(None);
        }
        self.integer_at(word, &groups.collect::<String>())
    }

    fn integer_at(&self, piece: &str, word: &str) -> Result<Option<Int>> {
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(None);
        }
        let too_large = || {
            let problem = format!("the number {} is past 2^{MAX_TYPED_BITS}", excerpt(word));
            self.place_of(piece).past_limit(&problem)
        };
        file_number(word).map(Some).ok_or_else(too_large)
    }

    /// Two whole numbers, perhaps in brackets or quotes; `None` for anything else.
    pub(in crate::formats) fn point(&self, piece: &str) -> Result<Option<Point>> {
        let mut words = piece.split(separates_numbers).filter(|word| !word.is_empty());
        let (Some(x), Some(y), None) = (words.next(), words.next(), words.next()) else {
            return Ok(None);
        };
        Ok(self.integer(x)?.zip(self.integer(y)?).map(Point::from))
    }
}

/// Whether a character may stand around or between the numbers of a position.
pub(in crate::formats) fn separates_numbers(found: char) -> bool {
    is_space(found) || matches!(found, ',' | ';' | '"' | '(' | ')' | '[' | ']' | '{' | '}')
}

/// The value of decimal digits, unless it is too large for a file.
pub(in crate::formats) fn file_number(digits: &str) -> Option<Int> {
    let value = Int::from_decimal(Some(digits).filter(|_| digits.len() <= MAX_NUMBER_DIGITS)?)?;
    (value.bits() <= MAX_NUMBER_BITS).then_some(value)
}
