//! Output that is held in memory.

use std::io::{self, Write};

use crate::control::{Control, Reservation};
use crate::error::Result;

/// Bytes that count against the memory limit. A write fails past that limit, and after Ctrl-C, with
/// an [`Error`](crate::Error) wrapped by `io::Error::other`.
pub(super) struct Buffer {
    bytes: Vec<u8>,
    memory: Reservation,
    control: Control,
}

impl Buffer {
    pub(super) fn new(control: &Control) -> Result<Self> {
        Ok(Self { bytes: Vec::new(), memory: control.reserve(0)?, control: control.clone() })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn clear(&mut self) {
        self.bytes.clear();
    }
}

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.control.check().map_err(io::Error::other)?;
        self.memory.make_room(&mut self.bytes, bytes.len()).map_err(io::Error::other)?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
