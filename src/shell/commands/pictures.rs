//! The picture formats of `save` and `convert`.

use super::files::Destination;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::shell::{Reply, Shell};
use crate::universe::Universe;

/// The names of the formats, which are also their extensions.
pub(crate) const FORMATS: [&str; 0] = [];

/// The flags that `save` and `convert` take for pictures.
#[derive(clap::Args, Default, PartialEq)]
pub(crate) struct Flags {}

/// Draws the universe, or a region of it, in one of [`FORMATS`].
pub(crate) fn save(
    _shell: &Shell,
    _universe: &Universe,
    _region: Option<&Rect>,
    format: &str,
    _flags: &Flags,
    _destination: &Destination,
) -> Result<Reply> {
    Err(Error::invalid(format!("cannot draw `{format}`"), "save a pattern file"))
}
