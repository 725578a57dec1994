//! Run-length encoding: `#` lines, a header such as `x = 3, y = 3`, and cells such as `bo$2bo$3o!`.

mod body;
mod header;
mod read;
mod recognise;
mod write;

pub(super) use body::Body;
pub(crate) use header::is_header_text;
pub(super) use header::{is_full_header, is_header};
pub(super) use read::{MORE_PATTERNS_NOTE, holds_pattern, read};
pub(super) use recognise::{
    find_cut_header, find_inner_header, is_body, is_closed_body, is_prose, is_surely_cells,
    may_be_cells, starts_with_coordinates,
};
pub(super) use write::write;
