//! Tells cell data from prose. Any letter is a valid cell, so the grammar alone cannot.

use super::header::{Header, from_height, from_sizes, is_header};
use crate::formats::picture;
use crate::formats::tags::is_tag;
use crate::formats::text::{Line, find_mark};

fn data(lines: &[Line]) -> impl Iterator<Item = u8> + Clone {
    lines.iter().filter(|line| !is_tag(line)).flat_map(|line| line.text.bytes())
}

/// Whether lines with no header set out to be cell data. `is_all` tells whether they are the whole
/// text.
pub(in crate::formats) fn is_body(lines: &[Line], is_all: bool) -> bool {
    let cells = || data(lines).take_while(|byte| *byte != b'!');
    let holds_only = |tags: &[u8]| {
        cells()
            .all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace() || tags.contains(&byte))
    };
    let is_ended = !is_all || data(lines).any(|byte| byte == b'$' || byte == b'!');
    // Other tags also spell words, such as `Bob!`, so they need a count or a second row.
    let is_counted = || cells().any(|byte| byte.is_ascii_digit() || byte == b'$');
    // Data with a slip in it still counts, so that the reader can point at the slip.
    let starts_well = || {
        let first_row = cells().take_while(|byte| *byte != b'$');
        first_row.clone().any(|byte| byte == b'o' || byte == b'b')
            && first_row.clone().all(|byte| byte.is_ascii_digit() || b"bo".contains(&byte))
            && cells().any(|byte| byte == b'$')
    };
    let has_states = || {
        let is_tag =
            |byte: u8| matches!(byte, b'0'..=b'9' | b'A'..=b'X' | b'p'..=b'y' | b'.' | b'$');
        let is_closed = !is_all || data(lines).any(|byte| byte == b'!');
        is_closed
            && is_counted()
            && cells().all(is_tag)
            && cells().any(|it| it.is_ascii_uppercase())
    };
    is_ended
        && (holds_only(b"bo.A$")
            || has_states()
            || holds_only(b"bo.A$BOxyz") && is_counted()
            || starts_well())
}

/// Whether the lines start with a whole pattern that has no header: live cells and a `!`.
pub(in crate::formats) fn is_closed_body(lines: &[Line]) -> bool {
    data(lines).any(|byte| byte == b'!')
        && data(lines).take_while(|byte| *byte != b'!').any(|byte| b"oOA".contains(&byte))
        && is_body(lines, true)
}

/// Whether the first of these lines, which looks like a header, is coordinates in a text: it names no
/// rule, and nothing that `is_cells` follows before the next header.
pub(in crate::formats) fn starts_with_coordinates(
    lines: &[Line],
    is_cells: fn(&Line) -> bool,
) -> bool {
    let [line, later @ ..] = lines else { return false };
    let own_cells = Header::parse(line).ok().and_then(|header| line.part(header.cells));
    let mut data = own_cells.iter().chain(later.iter().take_while(|line| !is_header(line)));
    find_mark(&line.text, "rule").is_none() && !data.any(|line| !is_tag(line) && is_cells(line))
}

/// A lone word with a `!` is a pattern, if it comes after a header.
pub(in crate::formats) fn may_be_cells(line: &Line) -> bool {
    !is_prose(line.start(), false)
        || picture::is_drawn_row(line)
        || line.text.contains('!') && !is_sentence(&line.text)
}

/// Unlike `OK!` or `2.`, which are valid cell data too.
pub(in crate::formats) fn is_surely_cells(line: &Line) -> bool {
    is_closed_body(std::slice::from_ref(line))
        || line.text.contains('$') && !is_prose(line.start(), false)
        || is_plain_data(&line.text) && line.text.contains('o')
        || picture::is_drawn_row(line) && picture::live_marks(line).next().is_some()
}

/// The first header that starts anywhere in a line, as a line of its own.
pub(in crate::formats) fn find_inner_header(lines: &[Line]) -> Option<Line> {
    find_before_cells(lines, from_sizes)
}

/// What is left of a header that has lost its start.
pub(in crate::formats) fn find_cut_header(lines: &[Line]) -> Option<Line> {
    find_before_cells(lines, from_height)
}

/// The first header that `find` sees in a line. Cells must follow, since prose has coordinates too.
fn find_before_cells(lines: &[Line], find: fn(&str) -> Option<&str>) -> Option<Line> {
    let is_cells = |text: &str| {
        let is_tag = |found: char| found == '$' || found.is_ascii_alphabetic();
        let (cells, _) = split_at_end_mark(text);
        !is_prose(text, false) && cells.contains(is_tag) && !cells.contains('=')
    };
    let mut data = lines.iter().filter(|line| !is_tag(line)).peekable();
    while let Some(line) = data.next() {
        let Some(header) = find(line.start()).and_then(|text| line.part(text)) else { continue };
        let own_cells = Header::parse(&header).ok().map(|header| header.cells);
        // A picture needs no header, so a faulty one above it is more likely a sentence.
        let follows = |next: &&Line| {
            if picture::is_drawn_row(next) { own_cells.is_some() } else { is_cells(&next.text) }
        };
        let is_ended = own_cells.is_some_and(|text| text.contains('!') && !is_prose(text, false));
        if own_cells.is_some_and(is_cells) || !is_ended && data.peek().is_some_and(follows) {
            return Some(header);
        }
    }
    None
}

/// Whether a line has only the tags of two states. Nearly every line does, so this has no branch.
#[inline]
pub(super) fn is_plain_data(text: &str) -> bool {
    let is_plain =
        |byte: u8| byte.is_ascii_digit() | (byte == b'b') | (byte == b'o') | (byte == b'$');
    text.bytes().fold(true, |all, byte| all & is_plain(byte))
}

/// Whether text has a small letter that is neither a usual tag nor the prefix of a state.
pub(super) fn has_rare_letter(text: &str) -> bool {
    let bytes = text.as_bytes();
    bytes.iter().enumerate().any(|(at, byte)| match byte {
        b'b' | b'o' | b'x' | b'y' | b'z' => false,
        // The end of a line may part a prefix from its state.
        b'p'..=b'w' => bytes.get(at + 1).is_some_and(|next| !next.is_ascii_uppercase()),
        _ => byte.is_ascii_lowercase(),
    })
}

pub(super) fn has_foreign_character(text: &str) -> bool {
    !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".$ \t".contains(&byte))
}

/// Whether text reads as several words.
pub(super) fn is_sentence(text: &str) -> bool {
    let is_word = |word: &&str| word.len() > 1 && word.bytes().all(|b| b.is_ascii_alphabetic());
    let words = text.split([' ', '\t']).map(|word| word.trim_end_matches(['.', ',', ':']));
    let mut words = words.filter(is_word);
    words.clone().count() > 1 && words.any(has_rare_letter)
}

/// What comes before any `!`, and whether there is one.
pub(super) fn split_at_end_mark(line: &str) -> (&str, bool) {
    line.split_once('!').map_or((line, false), |(text, _)| (text, true))
}

/// Whether a line is prose, such as `Thanks!` or a signature. `uses_rare_letters` tells whether
/// the cells before it had such letters.
pub(in crate::formats) fn is_prose(line: &str, uses_rare_letters: bool) -> bool {
    let (text, has_end_mark) = split_at_end_mark(line);
    let has_count =
        text.as_bytes().windows(2).any(|pair| matches!(pair, [b'0'..=b'9', b'.' | b'A'..=b'z']));
    let is_name = matches!(text.as_bytes(), [b'A'..=b'Z', rest @ ..]
        if rest.len() > 1 && rest.iter().all(u8::is_ascii_lowercase));
    let is_wordy = !uses_rare_letters && (has_rare_letter(text) || is_name);
    // With a `!`, a foreign character is more likely a slip in the last line.
    let is_foreign = !has_end_mark && has_foreign_character(text);
    let is_unlike_cells = if has_count { is_wordy && is_foreign } else { is_wordy || is_foreign };
    is_sentence(text) || is_unlike_cells && !text.contains('$')
}
