//! Pattern files, read and written as streams.
//!
//! Reading is a pipeline, which [`input`] drives:
//!
//! 1. [`bytes`] unpacks gzip and zip.
//! 2. [`text`] decodes, and cuts the text into clean lines.
//! 3. [`code_block`], [`detect`] and [`prose`] look at the first lines, to find the pattern and its
//!    format.
//! 4. That format's file parses the cells, and hands each `#` line to [`tags`].
//! 5. [`reading`] gathers all but the cells, and makes the universe. A rule that is only a name comes
//!    from [`rule_file`].
//!
//! [`saving`] drives writing. Each format's reader and writer sit together.
//! [`list`] cuts a text of many patterns into texts of one.

pub(crate) mod apgcode;
mod atomic;
mod board_code;
mod bytes;
mod cell_list;
mod code_block;
mod colours;
mod comments;
mod detect;
mod format;
mod input;
mod limits;
mod list;
mod macrocell;
mod mcell;
mod numbering;
mod output;
mod picture;
mod placement;
mod png;
mod prose;
mod reading;
mod rle;
mod rule_file;
mod saving;
mod ship_list;
mod tags;
mod text;
mod written_rule;

pub(crate) use atomic::write_atomically;
pub(crate) use bytes::open_file;
#[cfg(feature = "cli")]
pub(crate) use bytes::open_pipe;
pub use format::Format;
pub(crate) use input::{looks_like_pattern, names_a_file, read, read_file, read_stream};
pub(crate) use list::ListReader;
pub(crate) use reading::{Loaded, ReadOptions};
pub(crate) use rle::is_header_text;
pub(crate) use rule_file::find_rule;
#[cfg(feature = "cli")]
pub(crate) use saving::losses;
pub(crate) use saving::{save, write};
#[cfg(feature = "cli")]
pub(crate) use text::REPLACED_NOTE;
pub(crate) use text::TextReader;
