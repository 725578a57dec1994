//! Cuts a list of patterns, such as apgcodes or RLEs, into its items as they arrive.
//!
//! A list is either of patterns that take one line each, or of RLEs with headers. Any other text is
//! one pattern, and is handed back whole.

use std::io::{self, BufRead, Cursor, Read};

use super::words::is_rle_body;
use crate::operations::{is_apgcode, is_header};

/// The second item of a list must start within this.
const LOOKAHEAD_BYTES: u64 = 1 << 20;

/// A longer item is cut short, which its reader then reports.
const MAX_ITEM_BYTES: u64 = 1 << 26;

pub(super) enum Input<R> {
    One(io::Chain<Cursor<Vec<u8>>, R>),
    List(Items<io::Chain<Cursor<Vec<u8>>, R>>),
}

/// Gives each item's label and text.
pub(super) struct Items<R> {
    input: R,
    has_headers: bool,
    lines_read: usize,
}

/// Reads as little as it takes to tell a list from one pattern.
pub(super) fn examine<R: BufRead>(mut input: R) -> io::Result<Input<R>> {
    let mut read = Vec::new();
    let has_headers = kind_of_list(&mut input, &mut read)?;
    let input = Cursor::new(read).chain(input);
    Ok(match has_headers {
        Some(has_headers) => Input::List(Items { input, has_headers, lines_read: 0 }),
        None => Input::One(input),
    })
}

/// Whether the items have headers; `None` if it is no list. What is read is added to `read`.
fn kind_of_list(input: &mut impl BufRead, read: &mut Vec<u8>) -> io::Result<Option<bool>> {
    let [mut has_header, mut is_closed, mut has_prose, mut has_item] = [false; 4];
    loop {
        let start = read.len();
        if input.take(LOOKAHEAD_BYTES - start as u64).read_until(b'\n', read)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&read[start..]);
        match content(&line) {
            "" => {}
            line if has_header && is_closed && is_header(line) => return Ok(Some(true)),
            line if has_header => is_closed |= line.contains('!'),
            line if is_header(line) && has_prose => return Ok(None),
            line if has_item && (is_header(line) || is_whole_pattern(line)) => {
                return Ok(Some(false));
            }
            line if is_header(line) => (has_header, is_closed) = (true, line.contains('!')),
            line if is_whole_pattern(line) => has_item = true,
            // If two patterns still come, this is a list and the line is a bad item in it.
            _ => has_prose = true,
        }
    }
}

/// The line without blanks; nothing for a comment.
fn content(line: &str) -> &str {
    Some(line.trim_start_matches('\u{feff}').trim()).filter(|it| !it.starts_with('#')).unwrap_or("")
}

/// An apgcode, or RLE cells, perhaps after the other fields of a ship list.
fn is_whole_pattern(line: &str) -> bool {
    let last_field = line.rsplit(',').next().unwrap_or(line).trim();
    is_apgcode(line) || last_field.len() > 1 && last_field.ends_with('!') && is_rle_body(last_field)
}

impl<R: BufRead> Items<R> {
    /// A line is its own label, and an RLE with a header is called by the header's line number.
    pub(super) fn next(&mut self) -> io::Result<Option<(String, String)>> {
        let (mut text, mut label) = (String::new(), None);
        loop {
            let mut bytes = Vec::new();
            let room = MAX_ITEM_BYTES.saturating_sub(text.len() as u64);
            if (&mut self.input).take(room).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(label.map(|label| (label, text)));
            }
            self.lines_read += 1;
            let line = String::from_utf8_lossy(&bytes);
            let data = content(&line);
            if label.is_none() && is_header(data) {
                label = Some(format!("line {}", self.lines_read));
            } else if label.is_none() && !data.is_empty() {
                if !self.has_headers || is_whole_pattern(data) {
                    return Ok(Some((data.to_owned(), data.to_owned())));
                }
                // Prose may follow an RLE.
                text.clear();
                continue;
            }
            text += &line;
            if data.contains('!') {
                return Ok(label.map(|label| (label, text)));
            }
        }
    }
}
