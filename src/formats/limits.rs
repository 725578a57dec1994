//! The limits on files, which hold for reading and writing alike.

use crate::error::{Error, format_bytes};
use crate::geometry::MAX_TYPED_BITS;

/// The most that a file may hold, after unpacking.
pub(super) const MAX_FILE_BYTES: u64 = 512 << 20;

/// The most that a rule file may hold, and all those of an archive together.
pub(super) const MAX_RULE_FILE_BYTES: u64 = 32 << 20;

/// The size of a position, run or generation in a file: any typed number, with room to have grown.
pub(super) const MAX_NUMBER_BITS: u32 = MAX_TYPED_BITS + 64;

/// A longer run of live cells is taken for damage.
pub(super) const MAX_LIVE_RUN: u64 = 1 << 32;

/// The refusal to read a file past [`MAX_FILE_BYTES`].
pub(super) fn too_large(name: &str) -> Error {
    let limit = format_bytes(MAX_FILE_BYTES);
    let problem = format!("{name}: the pattern takes more than {limit}, the limit for a file");
    Error::limit(problem, "a macrocell file (.mc) holds a large pattern in far less")
}
