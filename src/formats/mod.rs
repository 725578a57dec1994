//! Pattern files, read and written.
//!
//! Reading is a pipeline: [`container`] unpacks, [`encoding`] decodes, [`text`] cleans, [`detect`]
//! names the format, that format's file parses, and [`reading`] places the cells on their grid.
//! Each format's reader and writer sit together.

pub(crate) mod apgcode;
mod atomic;
mod board_code;
mod comments;
mod container;
mod detect;
mod encoding;
mod format;
mod input;
mod life;
mod macrocell;
mod mcell;
mod output;
mod plaintext;
mod png;
mod reading;
mod rle;
mod text;

use std::io::Write;
use std::path::Path;

pub(crate) use atomic::write_atomically;
pub(crate) use comments::printable;
pub use format::Format;
pub(crate) use input::{
    Loaded, ReadOptions, looks_like_pattern, names_a_file, read, read_file, read_stream,
};
pub(crate) use output::{save, write};

use crate::error::Result;
use crate::universe::Universe;

/// The most that a file may hold, after unpacking. Nothing larger is written either.
const MAX_FILE_BYTES: usize = 512 << 20;

/// The size of a position, run or generation in a file: any typed number, with room to have grown.
const MAX_NUMBER_BITS: u32 = crate::geometry::MAX_TYPED_BITS + 64;

impl Universe {
    /// Reads the contents of a pattern file. The format is told from the contents.
    ///
    /// ```
    /// use lifeleap::{Format, Universe};
    ///
    /// let glider = Universe::read(".O\n..O\nOOO")?;
    /// let mut rle = Vec::new();
    /// glider.write(Format::Rle, &mut rle)?;
    /// assert!(rle.ends_with(b"bo$2bo$3o!\n"));
    /// # Ok::<(), lifeleap::Error>(())
    /// ```
    pub fn read(contents: impl AsRef<[u8]>) -> Result<Self> {
        Ok(read(contents.as_ref(), "pattern", &ReadOptions::default())?.universe)
    }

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
