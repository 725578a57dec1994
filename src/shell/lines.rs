//! Reads a script line by line, within the limits on a command's length and memory.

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

pub(super) struct ScriptReader<R>(TextReader<R>);

impl<R: BufRead> ScriptReader<R> {
    /// Reads no further in `source` than the line that is asked for.
    pub(super) fn new(source: R) -> Self {
        Self(TextReader::by_line(source))
    }

    /// Whether any bytes so far were not valid text.
    pub(super) fn has_replaced(&self) -> bool {
        self.0.has_replaced()
    }

    /// The next line without its end. `held` is the length of the unfinished command before it, and
    /// `memory` is made to cover both. An [`Error`] of ours comes wrapped by `io::Error::other`.
    pub(super) fn next(
        &mut self,
        held: usize,
        memory: &mut Reservation,
    ) -> io::Result<Option<String>> {
        self.0.next_line(|length| make_room(held + length, memory))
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
        self.0.skip_until(b'\n')?;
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
