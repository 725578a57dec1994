//! The formats that can be written, by name and by extension.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::phrase::{Term, phrase, quoted};

/// A format that a universe can be written in. Reading needs none, as the contents tell.
///
/// ```
/// use lifeleap::Format;
///
/// assert_eq!("mc".parse::<Format>()?, Format::Macrocell);
/// assert_eq!(Format::of_path("gun.rle.gz"), Some(Format::Rle));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, `.rle`. Keeps everything, colours included.
    #[default]
    Rle,
    /// A quadtree, `.mc`, for patterns of any size. Keeps all but colours.
    Macrocell,
    /// Rows of `.` and `O`, `.cells`. Keeps the shape and the description.
    Plaintext,
    /// A list of cells, `.lif`. Keeps the shape, the position and the description.
    Life106,
    /// A 20x15 board with its rule on one line, `.code`.
    BoardCode,
}

impl Format {
    pub(crate) const ALL: [Self; 5] =
        [Self::Rle, Self::Macrocell, Self::Plaintext, Self::Life106, Self::BoardCode];

    /// Its name, and then other words for it. Each serves as an extension too.
    pub(crate) fn names(self) -> &'static [&'static str] {
        match self {
            Self::Rle => &["rle"],
            Self::Macrocell => &["macrocell", "mc"],
            Self::Plaintext => &["plaintext", "cells", "txt"],
            Self::Life106 => &["life106", "lif", "life"],
            Self::BoardCode => &["code"],
        }
    }

    /// The format that a file's extension stands for, looking past a final `.gz`.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        unpacked_extension(path.as_ref())?.parse().ok()
    }

    /// The format to save in: RLE if the path has no extension.
    pub(super) fn for_saving(path: &Path) -> Result<Self> {
        let Some(extension) = unpacked_extension(path) else { return Ok(Self::Rle) };
        extension.parse().map_err(|_| {
            let problem = format!("{}: no format has the extension .{extension}", path.display());
            let hint = "end the name in .rle, .mc, .cells or .lif, or give ";
            Error::invalid(problem, phrase![hint, Term::Option("format")])
        })
    }
}

pub(super) fn is_gzipped(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

fn unpacked_extension(path: &Path) -> Option<&str> {
    let unpacked = if is_gzipped(path) { Path::new(path.file_stem()?) } else { path };
    unpacked.extension()?.to_str()
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = text.to_lowercase().replace([' ', '-', '.'], "");
        Self::ALL.into_iter().find(|format| format.names().contains(&&*plain)).ok_or_else(|| {
            let names = Self::ALL.map(|format| format.names()[0]).join(", ");
            let problem = format!("{} is not a pattern format", quoted(text));
            Error::invalid(problem, format!("use one of {names}"))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.names()[0])
    }
}
