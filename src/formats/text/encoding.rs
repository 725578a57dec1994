//! From bytes to text, for patterns and scripts alike.

use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, UTF_8};

use crate::error::Result;

/// What to tell the user if [`TextReader::has_replaced`].
pub(crate) const REPLACED_NOTE: &str = "some letters were not UTF-8, and were replaced";

/// The most that is decoded at once.
const CHUNK_BYTES: usize = 32 << 10;

/// Reads UTF-8, or UTF-16 after a byte order mark, and gives UTF-8 with no mark. A byte that is
/// not valid becomes U+FFFD, and a line end of CR or CRLF becomes LF.
pub(crate) struct TextReader<R> {
    source: R,
    /// `None` after the end of the source.
    decoder: Option<Decoder>,
    stops_at_line_ends: bool,
    decoded: String,
    bytes_given: usize,
    has_replaced: bool,
    /// Whether the text so far ends in CR, so that an LF now is part of that line end. Looking for it
    /// at once would wait for input that a program on a pipe may not send until it has its answer.
    is_after_cr: bool,
}

impl<R: BufRead> TextReader<R> {
    pub(crate) fn new(source: R) -> Self {
        Self {
            source,
            decoder: Some(UTF_8.new_decoder()),
            stops_at_line_ends: false,
            decoded: String::new(),
            bytes_given: 0,
            has_replaced: false,
            is_after_cr: false,
        }
    }

    /// Takes no more from the source than the line being read, so another reader can have the rest.
    #[cfg(feature = "cli")]
    pub(crate) fn by_line(source: R) -> Self {
        Self { stops_at_line_ends: true, ..Self::new(source) }
    }

    pub(crate) fn has_replaced(&self) -> bool {
        self.has_replaced
    }

    /// The next line without its end. `check` is given each length that the line is about to grow
    /// to. Its error comes wrapped by `io::Error::other`, with the line's end still unread.
    pub(crate) fn next_line(
        &mut self,
        mut check: impl FnMut(usize) -> Result<()>,
    ) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        loop {
            let available = self.fill_buf()?;
            if available.is_empty() && line.is_empty() {
                return Ok(None);
            }
            let end = available.iter().position(|byte| *byte == b'\n');
            let length = end.unwrap_or(available.len());
            check(line.len() + length).map_err(io::Error::other)?;
            line.extend_from_slice(&available[..length]);
            let is_whole = end.is_some() || available.is_empty();
            self.consume(length + usize::from(end.is_some()));
            if is_whole {
                return Ok(Some(String::from_utf8(line).expect("the decoder gives UTF-8")));
            }
        }
    }

    /// The next stretch of text, which is empty only at the end.
    pub(super) fn next_chunk(&mut self) -> io::Result<&str> {
        self.decoded.clear();
        self.bytes_given = 0;
        while self.decoded.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let mut bytes = self.source.fill_buf()?;
            bytes = &bytes[..bytes.len().min(CHUNK_BYTES)];
            if self.stops_at_line_ends {
                bytes = bytes.split_inclusive(|byte| b"\r\n".contains(byte)).next().unwrap_or(&[]);
            }
            let is_last = bytes.is_empty();
            self.decoded.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
            let (_, taken, replaced) = decoder.decode_to_string(bytes, &mut self.decoded, is_last);
            self.source.consume(taken);
            self.has_replaced |= replaced;
            self.decoder.take_if(|_| is_last);
            self.unify_line_ends();
        }
        Ok(&self.decoded)
    }

    fn unify_line_ends(&mut self) {
        let Some(&last) = self.decoded.as_bytes().last() else { return };
        let was_after_cr = std::mem::replace(&mut self.is_after_cr, last == b'\r');
        if was_after_cr && self.decoded.starts_with('\n') {
            self.decoded.remove(0);
        }
        // Without a branch, so that it runs on vectors.
        if self.decoded.bytes().fold(true, |all, byte| all & (byte != b'\r')) {
            return;
        }
        let mut unified = String::with_capacity(self.decoded.len());
        for (index, stretch) in self.decoded.split('\r').enumerate() {
            if index > 0 && !stretch.starts_with('\n') {
                unified.push('\n');
            }
            unified.push_str(stretch);
        }
        self.decoded = unified;
    }
}

impl<R: BufRead> BufRead for TextReader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.bytes_given == self.decoded.len() {
            self.next_chunk()?;
        }
        Ok(&self.decoded.as_bytes()[self.bytes_given..])
    }

    fn consume(&mut self, count: usize) {
        self.bytes_given += count;
    }
}

impl<R: BufRead> Read for TextReader<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_do_not_depend_on_how_the_bytes_arrive() {
        let bytes = "a\r\n\né\r\r\nb\rc\n\rd".as_bytes();
        for capacity in 1..=bytes.len() {
            let mut text = TextReader::new(io::BufReader::with_capacity(capacity, bytes));
            let lines: Vec<String> =
                std::iter::from_fn(|| text.next_line(|_| Ok(())).unwrap()).collect();
            assert_eq!(lines, ["a", "", "é", "", "b", "c", "", "d"], "{capacity}");
        }
    }
}
