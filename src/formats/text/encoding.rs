//! From bytes to text, for patterns and scripts alike.

use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, UTF_8};

/// What to tell the user if [`TextReader::has_replaced`].
pub(crate) const REPLACED_NOTE: &str = "some letters were not UTF-8, and were replaced";

/// The most that is decoded at once.
const CHUNK_BYTES: usize = 32 << 10;

/// Reads UTF-8, or UTF-16 after a byte order mark, and gives UTF-8 with no mark. A byte that is
/// not valid becomes U+FFFD.
pub(crate) struct TextReader<R> {
    source: R,
    /// `None` after the end of the source.
    decoder: Option<Decoder>,
    stops_at_line_ends: bool,
    decoded: String,
    bytes_given: usize,
    has_replaced: bool,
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
        }
        Ok(&self.decoded)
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
