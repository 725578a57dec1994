//! Reads a script line by line, whatever its encoding and its line ends.

use std::io::{self, BufRead};

use crate::control::Reservation;
use crate::error::{Error, Result, format_bytes};
use crate::formats::TextReader;

/// The longest command, or pattern among the commands, that a script may hold.
const MAX_COMMAND_BYTES: usize = 64 << 20;

/// How many times over a command is held, at most, by the time that it has been parsed.
const COPIES_OF_A_COMMAND: usize = 8;

/// Commands up to this length are left to the program's own allowance of memory.
const UNCOUNTED_BYTES: usize = 256 << 10;

pub(super) struct Lines<R: BufRead> {
    text: TextReader<R>,
    /// Whether the last line ended in CR, so that an LF now is part of that line end. Looking for it
    /// at once would wait for input that a program on a pipe may not send until it has its answer.
    is_after_cr: bool,
}

impl<R: BufRead> Lines<R> {
    /// Reads no further in `source` than the line that is asked for.
    pub(super) fn new(source: R) -> Self {
        Self { text: TextReader::by_line(source), is_after_cr: false }
    }

    /// Whether any bytes so far were not valid text.
    pub(super) fn has_replaced(&self) -> bool {
        self.text.has_replaced()
    }

    /// The next line without its end. `held` is the length of the unfinished command before it, and
    /// `memory` is made to cover both. An [`Error`] of ours comes wrapped by `io::Error::other`.
    pub(super) fn next(
        &mut self,
        held: usize,
        memory: &mut Reservation,
    ) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        loop {
            let available = self.text.fill_buf()?;
            if available.is_empty() && line.is_empty() {
                return Ok(None);
            }
            if std::mem::take(&mut self.is_after_cr) && available.first() == Some(&b'\n') {
                self.text.consume(1);
                continue;
            }
            let end = available.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let part = &available[..end.unwrap_or(available.len())];
            make_room(held + line.len() + part.len(), memory).map_err(io::Error::other)?;
            line.extend_from_slice(part);
            self.is_after_cr = end.is_some_and(|end| available[end] == b'\r');
            let (taken, is_last) = (part.len() + usize::from(end.is_some()), available.is_empty());
            self.text.consume(taken);
            if end.is_some() || is_last {
                return Ok(Some(String::from_utf8(line).expect("the decoder gives UTF-8")));
            }
        }
    }

    /// As [`next`](Self::next), but a line that is too long is passed over, and gives its error.
    pub(super) fn next_or_skip(
        &mut self,
        memory: &mut Reservation,
    ) -> io::Result<Option<Result<String>>> {
        let too_long: Error = match self.next(0, memory) {
            Ok(line) => return Ok(line.map(Ok)),
            Err(error) => error.downcast()?,
        };
        self.text.skip_until(b'\n')?;
        Ok(Some(Err(too_long)))
    }
}

fn make_room(command_bytes: usize, memory: &mut Reservation) -> Result<()> {
    if command_bytes > MAX_COMMAND_BYTES {
        let limit = format_bytes(MAX_COMMAND_BYTES as u64);
        let hint = "keep a large pattern in a file of its own, and `load` that";
        return Err(Error::limit(format!("the command is longer than the limit of {limit}"), hint));
    }
    memory.resize((command_bytes.saturating_sub(UNCOUNTED_BYTES) * COPIES_OF_A_COMMAND) as u64)
}
