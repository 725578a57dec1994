//! Cuts a stream of text into [`Line`]s, in constant memory.
//!
//! Blank lines and indentation are counted and not kept, and a long line comes in parts.

use std::io::BufRead;
use std::mem::take;

use super::encoding::TextReader;
use super::line::{FilePlace, Line};
use super::words::is_space;
use crate::error::Result;
use crate::formats::bytes::read_failure;

/// The most of a line that comes at once. Only cell data and comments have reason to be longer.
const PART_BYTES: usize = 64 << 10;

/// DOS ended a text with Ctrl-Z, and some transfers padded it with NUL.
const PADDING: [char; 2] = ['\x1a', '\0'];

pub(super) struct Scanner<'a> {
    reader: TextReader<&'a mut dyn BufRead>,
    /// Text with plain spaces, of which `scanned` bytes are done with.
    buffer: String,
    scanned: usize,
    /// The place of the next character.
    place: FilePlace,
    indentation: usize,
    blank_lines: usize,
    /// `None` until the line has shown some text.
    first_byte: Option<u8>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(bytes: &'a mut dyn BufRead, name: &str) -> Self {
        Self {
            reader: TextReader::new(bytes),
            buffer: String::new(),
            scanned: 0,
            place: FilePlace { file: name.into(), line: 1, column: 1 },
            indentation: 0,
            blank_lines: 0,
            first_byte: None,
        }
    }

    pub(super) fn place(&self) -> &FilePlace {
        &self.place
    }

    pub(super) fn has_replaced(&self) -> bool {
        self.reader.has_replaced()
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Result<Option<Line>> {
        let Some(length) = self.clean_line_length() else { return self.next_in_general() };
        let text = &self.buffer[self.scanned + 1..][..length];
        self.scanned += 1 + length;
        self.place.line += 1;
        (self.place.column, self.indentation) = (1, 0);
        Ok(Some(Line {
            text: text.into(),
            place: self.place.clone(),
            indentation: 0,
            blank_lines_before: 0,
            first_byte: *self.first_byte.insert(text.as_bytes()[0]),
            is_continuation: false,
        }))
    }

    /// The length of the next line, if it follows at once, is all in the buffer, and needs no
    /// cleaning. Nearly every line of a large file is like that.
    #[inline]
    fn clean_line_length(&self) -> Option<usize> {
        let rest = self.buffer.as_bytes()[self.scanned..].strip_prefix(b"\n")?;
        let line = &rest[..find_line_end(&rest[..rest.len().min(PART_BYTES)])?];
        let (first, last) = (*line.first()?, *line.last()?);
        let is_clean = first.is_ascii_graphic() && first != b'>' && last.is_ascii_graphic();
        (is_clean && self.first_byte.is_some()).then_some(line.len())
    }

    #[inline(never)]
    fn next_in_general(&mut self) -> Result<Option<Line>> {
        while self.skip_to_text()? {
            let length = self.part_length()?;
            let part = &self.buffer[self.scanned..][..length];
            self.scanned += length;
            let first_byte = self.first_byte.unwrap_or(part.as_bytes()[0]);
            // The last letter of a comment may be a replaced one.
            let is_comment = matches!(first_byte, b'#' | b'!');
            let text = part.trim_end_matches(|found: char| {
                is_space(found) && (found.is_ascii() || !is_comment) || PADDING.contains(&found)
            });
            let line = (!text.is_empty()).then(|| Line {
                text: text.into(),
                place: self.place.clone(),
                indentation: take(&mut self.indentation),
                blank_lines_before: take(&mut self.blank_lines),
                first_byte,
                is_continuation: self.first_byte.replace(first_byte).is_some(),
            });
            if !self.buffer[self.scanned..].starts_with('\n') {
                self.place.column += part.chars().count();
                self.indentation += part[text.len()..].chars().count();
            }
            if line.is_some() {
                return Ok(line);
            }
        }
        Ok(None)
    }

    /// Passes line ends, white space and mail quoting. False at the end of the text.
    fn skip_to_text(&mut self) -> Result<bool> {
        let mut is_after_quote = false;
        loop {
            for found in self.buffer[self.scanned..].chars() {
                match found {
                    '\n' => {
                        self.blank_lines += usize::from(self.first_byte.take().is_none());
                        (self.place.column, self.indentation) = (0, 0);
                        self.place.line += 1;
                    }
                    '>' if self.first_byte.is_none() => self.indentation = 0,
                    ' ' if is_after_quote => {}
                    _ if is_space(found) => self.indentation += 1,
                    _ => return Ok(true),
                }
                is_after_quote = found == '>';
                self.place.column += 1;
                self.scanned += found.len_utf8();
            }
            if !self.refill()? {
                return Ok(false);
            }
        }
    }

    /// The bytes to the end of the line, or of one part. It does not depend on how they arrive.
    fn part_length(&mut self) -> Result<usize> {
        let mut searched = 0;
        loop {
            let rest = &self.buffer[self.scanned..];
            let part = &rest[..rest.floor_char_boundary(PART_BYTES)];
            if let Some(end) = find_line_end(&part.as_bytes()[searched..]) {
                return Ok(searched + end);
            }
            searched = part.len();
            if rest.len() >= PART_BYTES || !self.refill()? {
                return Ok(searched);
            }
        }
    }

    /// Adds text to the buffer. False if there is no more.
    fn refill(&mut self) -> Result<bool> {
        self.buffer.drain(..take(&mut self.scanned));
        let chunk = self.reader.next_chunk();
        let chunk = chunk.map_err(|error| read_failure(&self.place.file, None, error))?;
        if chunk.is_ascii() {
            self.buffer.push_str(chunk);
        } else {
            self.buffer.extend(chunk.chars().filter_map(plain));
        }
        Ok(!chunk.is_empty())
    }
}

/// Where the first LF is. This tests eight bytes at once, and on short lines beats `str::find`.
#[inline]
fn find_line_end(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    let (words, rest) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        // An LF becomes a zero byte, and the lowest of those is the first to borrow.
        let word = u64::from_le_bytes(*word) ^ (ONES * u64::from(b'\n'));
        let borrows = word.wrapping_sub(ONES) & !word & (ONES << 7);
        if borrows != 0 {
            return Some(8 * index + borrows.trailing_zeros() as usize / 8);
        }
    }
    rest.iter().position(|byte| *byte == b'\n').map(|at| 8 * words.len() + at)
}

/// Drops a zero-width space, and makes any other kind of space a plain one.
fn plain(found: char) -> Option<char> {
    match found {
        '\u{200b}' | '\u{feff}' => None,
        _ if !found.is_ascii() && found.is_whitespace() => Some(' '),
        _ => Some(found),
    }
}
