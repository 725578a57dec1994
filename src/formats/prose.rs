//! Finds a pattern that has prose around it and no code block, or says what is in the way.
//!
//! This is the last resort, for a text that no format's reader would take as it stands.

use super::rle;
use super::text::Line;
use crate::error::Result;

/// A pattern among prose.
pub(super) enum Embedded {
    /// The header of an RLE, without what came before it on its line.
    Header(Line),
}

/// An error means that the text sets out to hold a pattern, which cannot be taken without a guess.
pub(super) fn find(lines: &[Line]) -> Result<Option<Embedded>> {
    if let Some(header) = rle::find_inner_header(lines) {
        return Ok(Some(Embedded::Header(header)));
    }
    if let Some(header) = rle::find_cut_header(lines) {
        let hint = "write it as `x = 3, y = 3, rule = B3/S23`";
        return Err(header.place.error("the header has no `x = N` before its `y`", hint));
    }
    Ok(None)
}
