//! Tells a piped list of patterns from one pattern, and labels the list's items.
//!
//! A list is either of patterns that take one line each, or of RLEs with headers. Any other text is
//! one pattern, and is handed back whole.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use super::words::is_rle_body;
use crate::control::Control;
use crate::error::Result;
use crate::formats::apgcode::is_apgcode;
use crate::formats::{ListReader, TextReader, is_header_text};
use crate::operations::STANDARD_INPUT;

/// The second item of a list must start within this.
const LOOKAHEAD_BYTES: u64 = 1 << 20;

const MAX_ITEM_BYTES: usize = 1 << 26;

/// What was read ahead, and then the rest.
type Rewound<R> = io::Chain<Cursor<Vec<u8>>, R>;

pub(super) enum Piped<R> {
    One(Rewound<R>),
    List(Box<PipedList<R>>),
}

pub(super) struct PipedList<R> {
    items: ListReader<Rewound<R>>,
    has_headers: bool,
}

/// Keeps a copy of the bytes that are read, since one pattern may be packed and need them undecoded.
struct Recorder<R> {
    source: R,
    copy: Vec<u8>,
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(into)?;
        self.copy.extend_from_slice(&into[..count]);
        Ok(count)
    }
}

/// Waits for no more input than it takes to tell a list from one pattern.
pub(super) fn examine<R: BufRead>(source: R, control: &Control) -> io::Result<Piped<R>> {
    let mut recorder = Recorder { source, copy: Vec::new() };
    let start = BufReader::new(recorder.by_ref().take(LOOKAHEAD_BYTES));
    let has_headers = kind_of_list(TextReader::new(start))?;
    let input = Cursor::new(recorder.copy).chain(recorder.source);
    let Some(has_headers) = has_headers else { return Ok(Piped::One(input)) };
    let items = ListReader::new(input, STANDARD_INPUT, MAX_ITEM_BYTES, control);
    Ok(Piped::List(Box::new(PipedList { items, has_headers })))
}

/// Whether the items have headers; `None` if it is no list.
fn kind_of_list(text: impl BufRead) -> io::Result<Option<bool>> {
    let [mut has_header, mut is_closed, mut has_prose, mut has_item] = [false; 4];
    for line in text.lines() {
        match content(&line?) {
            "" => {}
            line if has_header && is_closed && is_header_text(line) => return Ok(Some(true)),
            line if has_header => is_closed |= line.contains('!'),
            line if is_header_text(line) && has_prose => return Ok(None),
            line if has_item && (is_header_text(line) || is_whole_pattern(line)) => {
                return Ok(Some(false));
            }
            line if is_header_text(line) => (has_header, is_closed) = (true, line.contains('!')),
            line if is_whole_pattern(line) => has_item = true,
            // If two patterns still come, this is a list and the line is a bad item in it.
            _ => has_prose = true,
        }
    }
    Ok(None)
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

impl<R: BufRead> PipedList<R> {
    /// The next item's label and text. An RLE with a header is called by the header's line number,
    /// and any other item is its own label.
    pub(super) fn next(&mut self) -> Result<Option<(String, String)>> {
        while let Some(item) = self.items.next()? {
            if item.data.lines().next().is_some_and(is_header_text) {
                let line = item.first_line + item.comments.lines().count();
                return Ok(Some((format!("line {line}"), item.text())));
            }
            let data: String = item.data.lines().map(content).collect();
            // Prose may follow an RLE with a header.
            if !self.has_headers || is_whole_pattern(&data) {
                return Ok(Some((data.clone(), data)));
            }
        }
        Ok(None)
    }
}
