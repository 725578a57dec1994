//! A named stream of bytes that stops at an interrupt and at the limit on a file's size.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read, Seek};
use std::path::Path;

use super::open_file;
use crate::control::{Control, Reservation};
use crate::error::{Error, Result};
use crate::formats::limits::{MAX_FILE_BYTES, too_large};

const BUFFER_BYTES: usize = 32 << 10;

pub(in crate::formats) trait Seekable: BufRead + Seek {}
impl<T: BufRead + Seek> Seekable for T {}

enum RawBytes<'a> {
    Seekable(Box<dyn Seekable + 'a>),
    Stream(Box<dyn Read + 'a>),
}

/// A file's bytes, and what to call it in messages.
///
/// As a [`Read`], it fails with an [`Error`] inside the `io::Error`. That passes unchanged through
/// any decoder on top, and [`read_failure`] takes it out again.
pub(in crate::formats) struct ByteSource<'a> {
    name: String,
    origin: RawBytes<'a>,
    /// The kind of container that is being unpacked, if any.
    container: Option<&'static str>,
    control: &'a Control,
    buffer: Box<[u8]>,
    /// The unread part of the buffer.
    start: usize,
    end: usize,
    bytes_taken: u64,
    /// At the end or after a failure, the origin is asked no more.
    is_spent: bool,
}

impl<'a> ByteSource<'a> {
    fn new(origin: RawBytes<'a>, name: &str, control: &'a Control) -> Self {
        Self {
            name: name.into(),
            origin,
            container: None,
            control,
            buffer: vec![0; BUFFER_BYTES].into(),
            start: 0,
            end: 0,
            bytes_taken: 0,
            is_spent: false,
        }
    }

    pub(in crate::formats) fn of_bytes(bytes: &'a [u8], name: &str, control: &'a Control) -> Self {
        Self::new(RawBytes::Seekable(Box::new(Cursor::new(bytes))), name, control)
    }

    pub(in crate::formats) fn of_stream(
        stream: impl Read + 'a,
        name: &str,
        control: &'a Control,
    ) -> Self {
        Self::new(RawBytes::Stream(Box::new(stream)), name, control)
    }

    pub(in crate::formats) fn open(path: &Path, control: &'a Control) -> Result<Self> {
        let name = path.display().to_string();
        match path.metadata().ok().filter(|metadata| metadata.is_file()) {
            Some(metadata) if metadata.len() > MAX_FILE_BYTES => Err(too_large(&name)),
            Some(_) => {
                let file = File::open(path).map_err(|error| Error::io(path, error))?;
                Ok(Self::new(RawBytes::Seekable(Box::new(BufReader::new(file))), &name, control))
            }
            None => Ok(Self::of_stream(open_file(path, control)?, &name, control)),
        }
    }

    /// Marks the bytes as coming out of a container, whose damage any failure then shows.
    pub(super) fn unpacked_from(self, container: &'static str) -> Self {
        Self { container: Some(container), ..self }
    }

    pub(in crate::formats) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn control(&self) -> &'a Control {
        self.control
    }

    /// The next bytes, without taking them: at least `count`, unless the stream ends first.
    pub(in crate::formats) fn peek(&mut self, count: usize) -> Result<&[u8]> {
        while self.end - self.start < count && !self.is_spent {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            self.read_more().inspect_err(|_| self.is_spent = true)?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    fn read_more(&mut self) -> Result<()> {
        self.control.check()?;
        let room = &mut self.buffer[self.end..];
        let outcome = match &mut self.origin {
            RawBytes::Seekable(origin) => origin.read(room),
            RawBytes::Stream(origin) => origin.read(room),
        };
        match outcome {
            Ok(count) => {
                self.end += count;
                self.bytes_taken += count as u64;
                self.is_spent = count == 0;
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(read_failure(&self.name, self.container, error)),
        }
        if self.bytes_taken > MAX_FILE_BYTES { Err(too_large(&self.name)) } else { Ok(()) }
    }

    /// Reads a stream to its end, which is where a container has its checksum.
    pub(super) fn drain(&mut self) -> Result<()> {
        while matches!(self.origin, RawBytes::Stream(_)) && !self.peek(1)?.is_empty() {
            self.start = self.end;
        }
        Ok(())
    }

    /// The whole of an unread source, for a decoder that seeks. A stream has to be held in memory,
    /// which `memory` pays for.
    pub(in crate::formats) fn seekable(
        &mut self,
        memory: &mut Reservation,
    ) -> Result<Box<dyn Seekable + '_>> {
        let mut bytes = Vec::new();
        while matches!(self.origin, RawBytes::Stream(_)) && !self.peek(1)?.is_empty() {
            memory.make_room(&mut bytes, self.end - self.start)?;
            bytes.extend_from_slice(&self.buffer[self.start..self.end]);
            self.start = self.end;
        }
        match &mut self.origin {
            RawBytes::Stream(_) => Ok(Box::new(Cursor::new(bytes))),
            RawBytes::Seekable(origin) => {
                origin.rewind().map_err(|error| Error::io(&self.name, error))?;
                Ok(Box::new(origin))
            }
        }
    }
}

impl BufRead for ByteSource<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.peek(1).map_err(io::Error::other)
    }

    fn consume(&mut self, count: usize) {
        self.start += count;
    }
}

impl Read for ByteSource<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        Ok(count)
    }
}

/// What a failure to read means. One that a container's decoder raised itself is damage.
pub(in crate::formats) fn read_failure(
    name: &str,
    container: Option<&str>,
    error: io::Error,
) -> Error {
    error.downcast().unwrap_or_else(|error: io::Error| match container {
        Some(container) if error.raw_os_error().is_none() => Error::invalid(
            format!("{name}: the {container} data is cut short or damaged ({error})"),
            "download or copy the file again",
        ),
        _ => Error::io(name, error),
    })
}
