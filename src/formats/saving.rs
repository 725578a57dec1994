//! Writes a universe in a format, and says what is lost.

use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::atomic::write_atomically;
use super::format::{Format, is_gzipped};
use super::output::Output;
use super::{board_code, cell_list, macrocell, picture, rle};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::rule::{Dynamics, Rule};
use crate::universe::Universe;

impl Universe {
    /// Writes the universe, leaving out whatever the format cannot hold.
    pub fn write(&self, format: Format, mut destination: impl Write) -> Result<()> {
        write(self, format, &mut destination).map(drop)
    }

    /// Saves in the format of the path's extension, gzipped after `.gz`. On any failure, a file
    /// that was there is left whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save(self, path.as_ref(), None).map(drop)
    }
}

/// Writes a universe. Returns a warning for each thing that the format cannot hold.
pub(crate) fn write(
    universe: &Universe,
    format: Format,
    destination: &mut dyn Write,
) -> Result<Vec<String>> {
    let mut output = Output::new(destination, universe.pattern().control());
    match format {
        Format::Rle => rle::write(universe, &mut output),
        Format::Macrocell => macrocell::write(universe, &mut output),
        Format::Plaintext => picture::write(universe, &mut output),
        Format::Life106 => cell_list::write(universe, &mut output),
        Format::BoardCode => board_code::write(universe, &mut output),
    }?;
    output.finish()?;
    Ok(losses(universe, format).chain(misreading(universe, format)).collect())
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
        packer.finish().map_err(Error::of_output)?;
        Ok(warnings)
    })
}

/// A warning for each thing that the format cannot hold.
pub(crate) fn losses(universe: &Universe, format: Format) -> impl Iterator<Item = String> {
    let rule = universe.rule();
    let holds_rule = !matches!(format, Format::Plaintext | Format::Life106);
    let holds_generation = matches!(format, Format::Rle | Format::Macrocell);
    let needs_generation = rule.alternates() && universe.generation().is_odd();
    let losses = [
        (format != Format::Rle && universe.pattern().is_coloured(), "colours".to_owned()),
        (!holds_generation && universe.pattern().has_states(), "states".to_owned()),
        (format != Format::Rle && rule.text().is_some(), format!("the file of {}", rule.name())),
        (!holds_rule && *rule != Rule::life(), format!("the rule {rule}")),
        (!holds_generation && needs_generation, "the odd generation that this rule needs".into()),
    ];
    let warn = move |(_, lost)| format!("the {format} format cannot hold {lost}; RLE can");
    losses.into_iter().filter(|(is_lost, _)| *is_lost).map(warn)
}

/// A warning if Golly will misread the file. It keeps positions and counts in 32 bits, and wraps
/// larger ones.
fn misreading(universe: &Universe, format: Format) -> Option<String> {
    if format == Format::Macrocell && matches!(universe.rule().dynamics(), Dynamics::Ranged(_)) {
        return Some("Golly reads Larger than Life only from RLE, not from macrocell".into());
    }
    let has_numbers = matches!(format, Format::Rle | Format::Life106);
    let bounds = has_numbers.then(|| universe.pattern().bounds())??;
    let (Rect { x, y, width, height }, end) = (&bounds, bounds.end());
    let fits = [x, y, width, height, &end.x, &end.y].iter().all(|at| at.to::<i32>().is_some());
    let warning = "the pattern reaches past 2^31, so Golly will misread this file; it reads \
                   macrocell (.mc) at any size";
    (!fits).then(|| warning.into())
}
