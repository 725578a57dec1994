//! The first stage of reading: bytes, unpacked from gzip and zip as they are needed.

mod container;
mod gzip;
mod source;
mod zip;

pub(super) use container::{Unpacker, is_packed};
pub(super) use source::{ByteSource, read_failure};
pub(super) use zip::PackedRule;
