//! The second stage of reading: from bytes to lines, without what mail and editors add to them.

mod encoding;
mod line;
mod lines;
mod scanner;
mod words;

pub(crate) use encoding::{REPLACED_NOTE, TextReader};
pub(super) use line::{FilePlace, Line, MAX_NUMBER_DIGITS, file_number, separates_numbers};
pub(super) use lines::Lines;
pub(super) use words::{after, find_mark, is_space, span, trim};
