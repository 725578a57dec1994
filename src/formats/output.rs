//! Where a format's writer puts its text: a small buffer, and the limits on what is written.

use std::fmt::{self, Write as _};
use std::io::Write;

use super::limits::{MAX_FILE_BYTES, MAX_NUMBER_BITS};
use crate::control::Control;
use crate::error::{Error, Result, format_bytes};
use crate::geometry::{Int, MAX_TYPED_BITS};
use crate::phrase::{Phrase, Term, phrase};

/// How much is gathered before it is passed on, and the interrupt flag is looked at.
const BUFFER_BYTES: usize = 1 << 16;

pub(super) fn smaller_hint() -> Phrase {
    phrase!["save a part with ", Term::Option("region"), ", or use macrocell (.mc)"]
}

/// Refuses, before anything is written, a file that would take at least so many bytes.
pub(super) fn check_size(bytes: &Int) -> Result<()> {
    if *bytes <= Int::from(MAX_FILE_BYTES) {
        return Ok(());
    }
    let limit = format_bytes(MAX_FILE_BYTES);
    Err(Error::limit(format!("the file would take more than the limit of {limit}"), smaller_hint()))
}

/// Refuses numbers that could not be read back.
pub(super) fn check_numbers<'a>(numbers: impl IntoIterator<Item = &'a Int>) -> Result<()> {
    if numbers.into_iter().all(|number| number.bits() <= MAX_NUMBER_BITS) {
        return Ok(());
    }
    let problem = format!("a file's positions and generation go up to 2^{MAX_TYPED_BITS}");
    Err(Error::limit(
        problem,
        phrase!["save an earlier generation, or a part with ", Term::Option("region")],
    ))
}

pub(super) struct Output<'a> {
    destination: &'a mut dyn Write,
    control: &'a Control,
    buffer: String,
    written: usize,
}

impl<'a> Output<'a> {
    pub(super) fn new(destination: &'a mut dyn Write, control: &'a Control) -> Self {
        Self { destination, control, buffer: String::new(), written: 0 }
    }

    pub(super) fn put(&mut self, text: impl fmt::Display) -> Result<()> {
        // Writing to a string cannot fail.
        let _ = write!(self.buffer, "{text}");
        if self.buffer.len() < BUFFER_BYTES { Ok(()) } else { self.pass_on() }
    }

    pub(super) fn line(&mut self, text: impl fmt::Display) -> Result<()> {
        self.put(text)?;
        self.buffer.push('\n');
        Ok(())
    }

    pub(super) fn repeat(&mut self, character: char, mut count: usize) -> Result<()> {
        while count > BUFFER_BYTES {
            self.repeat(character, BUFFER_BYTES)?;
            count -= BUFFER_BYTES;
        }
        self.buffer.extend(std::iter::repeat_n(character, count));
        self.put("")
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.pass_on()?;
        self.destination.flush().map_err(Error::of_output)
    }

    fn pass_on(&mut self) -> Result<()> {
        self.control.check()?;
        self.written += self.buffer.len();
        check_size(&self.written.into())?;
        self.destination.write_all(self.buffer.as_bytes()).map_err(Error::of_output)?;
        self.buffer.clear();
        Ok(())
    }
}
