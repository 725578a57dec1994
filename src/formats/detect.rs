//! Tells the formats apart by their first lines, and says what a text is when it is no pattern.

use super::tags::{Signature, is_tag, signature};
use super::text::{Line, after};
use super::{apgcode, board_code, cell_list, picture, rle, ship_list};
use crate::error::Error;

#[derive(Clone, Copy)]
pub(super) enum InputFormat {
    Rle,
    Macrocell,
    /// Plaintext, dblife, and any other drawing.
    Picture,
    Life105,
    /// A list of cells with no signature.
    CellList,
    Life106,
    MCell,
    Apgcode,
    BoardCode,
    ShipList,
}

/// The format, and how many lines come before what its reader takes. `is_all` tells whether the
/// lines are the whole text. The first test that matches decides.
pub(super) fn detect(lines: &[Line], is_all: bool) -> Option<(InputFormat, usize)> {
    let comments = lines.iter().take_while(|line| is_tag(line)).count();
    if let Some(found) = by_signature(lines, comments + 1) {
        return Some(found);
    }
    let mut headers = (0..lines.len()).filter(|at| rle::is_header(&lines[*at]));
    let with_cells =
        headers.clone().find(|at| !rle::starts_with_coordinates(&lines[*at..], rle::may_be_cells));
    if let Some(header) = with_cells.or_else(|| headers.next()) {
        let follows_a_pattern = rle::is_closed_body(&lines[..header]);
        return Some((InputFormat::Rle, if follows_a_pattern { 0 } else { header }));
    }
    let has_blocks = || lines.iter().any(picture::starts_block) && !lines.iter().all(is_tag);
    (by_shape(lines, is_all).map(|kind| (kind, 0)))
        .or_else(|| by_signature(lines, lines.len()))
        // Its reader will point at the fault.
        .or_else(|| has_blocks().then_some((InputFormat::Life105, 0)))
}

/// For a signature among the first `reach` lines.
fn by_signature(lines: &[Line], reach: usize) -> Option<(InputFormat, usize)> {
    let mut numbered = lines.iter().take(reach).enumerate();
    let (index, signature) = numbered.find_map(|(at, line)| Some((at, signature(line)?)))?;
    // Files that were converted by hand keep the signature of the format that they had.
    let kind = match (signature, lines[index + 1..].iter().find(|line| !is_tag(line))) {
        (Signature::Macrocell, _) => InputFormat::Macrocell,
        (Signature::MCell, _) => InputFormat::MCell,
        (_, Some(data)) if rle::is_header(data) => InputFormat::Rle,
        (_, Some(data)) if cell_list::is_cell(data) => InputFormat::Life106,
        (Signature::Life106, data) if !data.is_some_and(picture::is_row) => InputFormat::Life106,
        _ => InputFormat::Life105,
    };
    Some((kind, index + 1))
}

/// For a text with neither a signature nor a header.
fn by_shape(lines: &[Line], is_all: bool) -> Option<InputFormat> {
    let mut data = lines.iter().filter(|line| !is_tag(line) && !line.is_continuation);
    let first = data.next();
    let only = first.filter(|_| data.next().is_none());
    let has_long_line = lines.iter().any(|line| line.is_continuation && !is_tag(line));
    let is_commented = first.is_some_and(|line| line.first_byte == b'!');
    let has_blocks = !is_commented && lines.iter().any(picture::starts_block);
    Some(match first {
        _ if only.is_some_and(apgcode::is_code) => InputFormat::Apgcode,
        _ if only.is_some_and(board_code::is_code) && !has_long_line => InputFormat::BoardCode,
        // If this is no picture, its reader will point at the fault.
        _ if is_commented => InputFormat::Picture,
        _ if picture::is_picture(lines) && has_blocks => InputFormat::Life105,
        _ if picture::is_picture(lines) => InputFormat::Picture,
        Some(line) if ship_list::is_ship(line) => InputFormat::ShipList,
        Some(line) if cell_list::starts_list(line) => InputFormat::CellList,
        Some(_) if rle::is_body(lines, is_all) => InputFormat::Rle,
        // Nothing but comments, as far as can be seen.
        None if !is_all => InputFormat::Rle,
        _ => return None,
    })
}

/// Whether these lines hold the start of a pattern beyond doubt, and are not just prose.
pub(super) fn has_begun(lines: &[Line]) -> bool {
    let has_header = |at| {
        rle::is_full_header(&lines[at])
            && !rle::starts_with_coordinates(&lines[at..], rle::is_surely_cells)
    };
    lines.iter().any(|line| signature(line).is_some())
        || (0..lines.len()).any(has_header)
        || rle::is_closed_body(lines)
}

/// Why a text that starts with this line cannot be a pattern, whatever follows.
pub(super) fn refuse_at_sight(name: &str, first: Option<&Line>) -> Option<Error> {
    let is_html = |text| ["<!DOCTYPE html", "<html"].iter().any(|mark| after(text, mark).is_some());
    let (problem, hint) = match first {
        None => ("the file is empty", "check that it was saved or downloaded whole"),
        Some(line) if is_html(&line.text) => (
            "this is an HTML page, not a pattern",
            "download the raw file, or copy the pattern's text out of the page",
        ),
        Some(_) => return None,
    };
    Some(Error::invalid(format!("{name}: {problem}"), hint))
}

/// The refusal of a text in which [`detect`] found nothing.
pub(super) fn no_pattern(name: &str) -> Error {
    let hint = "RLE, macrocell, plaintext, Life 1.05 and 1.06, MCell, apgcodes, board codes and PNG \
                are read; text must be UTF-8, or UTF-16 with a byte order mark";
    Error::invalid(format!("{name}: no pattern was found"), hint)
}
