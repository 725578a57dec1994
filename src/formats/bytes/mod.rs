//! The first stage of reading: bytes, unpacked from gzip and zip as they are needed.

mod container;
mod gzip;
mod pipe;
mod source;
mod zip;

pub(super) use container::{Unpacker, is_packed};
pub(crate) use pipe::open_file;
#[cfg(feature = "cli")]
pub(crate) use pipe::open_pipe;
pub(super) use source::{ByteSource, read_failure};
pub(super) use zip::PackedRule;
