//! The way out: writes a universe in a format, within the limits, and says what is lost.

use std::fmt::{self, Write as _};
use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::format::{Format, is_gzipped};
use super::{MAX_FILE_BYTES, MAX_NUMBER_BITS, write_atomically};
use super::{board_code, life, macrocell, plaintext, rle};
use crate::control::Control;
use crate::error::{Error, Result, format_bytes};
use crate::geometry::{Int, MAX_TYPED_BITS};
use crate::rule::Rule;
use crate::universe::Universe;

/// How much is gathered before it is passed on, and the interrupt flag is looked at.
const BUFFER_BYTES: usize = 1 << 16;

pub(super) const SMALLER_HINT: &str = "save a part with --region, or use macrocell (.mc)";

/// Writes a universe. Returns a warning for each thing that the format cannot hold.
pub(crate) fn write(
    universe: &Universe,
    format: Format,
    destination: &mut dyn Write,
) -> Result<Vec<String>> {
    let control = universe.pattern().control();
    let mut output = Output { destination, control, buffer: String::new(), written: 0 };
    match format {
        Format::Rle => rle::write(universe, &mut output),
        Format::Macrocell => macrocell::write(universe, &mut output),
        Format::Plaintext => plaintext::write(universe, &mut output),
        Format::Life106 => life::write_list(universe, &mut output),
        Format::BoardCode => board_code::write(universe, &mut output),
    }?;
    output.pass_on()?;
    output.destination.flush().map_err(failed)?;
    Ok(losses(universe, format))
}

/// Saves a universe, by default in the format of the path's extension, and gzipped after `.gz`.
pub(crate) fn save(
    universe: &Universe,
    path: &Path,
    format: Option<Format>,
) -> Result<Vec<String>> {
    let format = format.map_or_else(|| Format::for_saving(path), Ok)?;
    write_atomically(path, |file| {
        if !is_gzipped(path) {
            return write(universe, format, file);
        }
        let mut packer = GzEncoder::new(file, Compression::default());
        let warnings = write(universe, format, &mut packer)?;
        packer.finish().map_err(failed)?;
        Ok(warnings)
    })
}

fn failed(error: io::Error) -> Error {
    Error::io("output", error)
}

fn losses(universe: &Universe, format: Format) -> Vec<String> {
    let rule = universe.rule();
    let holds_rule = !matches!(format, Format::Plaintext | Format::Life106);
    let holds_generation = matches!(format, Format::Rle | Format::Macrocell);
    let needs_generation = rule.alternates() && universe.generation().is_odd();
    let losses = [
        (format != Format::Rle && universe.pattern().is_coloured(), "colours".to_owned()),
        (!holds_rule && *rule != Rule::life(), format!("the rule {rule}")),
        (!holds_generation && needs_generation, "the odd generation that this rule needs".into()),
    ];
    let warn = |(_, lost)| format!("the {format} format cannot hold {lost}; RLE can");
    losses.into_iter().filter(|(is_lost, _)| *is_lost).map(warn).collect()
}

/// Refuses, before anything is written, a file that would take at least so many bytes.
pub(super) fn check_size(bytes: &Int) -> Result<()> {
    if *bytes <= Int::from(MAX_FILE_BYTES) {
        return Ok(());
    }
    let limit = format_bytes(MAX_FILE_BYTES as u64);
    Err(Error::limit(format!("the file would take more than the limit of {limit}"), SMALLER_HINT))
}

/// Refuses numbers that could not be read back.
pub(super) fn check_numbers<'a>(numbers: impl IntoIterator<Item = &'a Int>) -> Result<()> {
    if numbers.into_iter().all(|number| number.bits() <= MAX_NUMBER_BITS) {
        return Ok(());
    }
    let problem = format!("a file's positions and generation go up to 2^{MAX_TYPED_BITS}");
    Err(Error::limit(problem, "save an earlier generation, or a part with --region"))
}

/// Where a format's writer puts its text.
pub(super) struct Output<'a> {
    destination: &'a mut dyn Write,
    control: &'a Control,
    buffer: String,
    written: usize,
}

impl Output<'_> {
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

    fn pass_on(&mut self) -> Result<()> {
        self.control.check()?;
        self.written += self.buffer.len();
        check_size(&self.written.into())?;
        self.destination.write_all(self.buffer.as_bytes()).map_err(failed)?;
        self.buffer.clear();
        Ok(())
    }
}
