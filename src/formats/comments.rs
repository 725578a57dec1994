//! Names, authors and comments. Their text stays text: it can neither drive a terminal nor become
//! a header in a saved file.

use super::output::Output;
use crate::error::Result;
use crate::phrase::printable;
use crate::universe::Description;

/// Later comment lines are skipped: each costs far more in memory than in the file.
pub(super) const MAX_COMMENT_LINES: usize = 100_000;

/// Golly reads lines into a buffer of 10,000 bytes, and takes the rest for a line of its own.
const WRITTEN_LINE_BYTES: usize = 8_000;

/// What a line of the description holds.
#[derive(Clone, Copy)]
pub(super) enum DescriptionField {
    Name,
    Author,
    Comment,
}

/// How a format marks the name, the author and a comment. The text follows after a space.
pub(super) type DescriptionMarks = [&'static str; 3];

pub(super) const HASH_MARKS: DescriptionMarks = ["#N", "#O", "#C"];

/// The field and the text of a line that starts with `#`.
pub(super) fn split_hash_line(line: &str) -> (DescriptionField, &str) {
    let rest = line.trim_start_matches('#');
    let mut characters = rest.chars();
    let (tag, text) = (characters.next().unwrap_or(' '), characters.as_str());
    // `#Note this` has no tag, but `#NGlider` has.
    match tag.to_ascii_uppercase() {
        _ if text.starts_with(char::is_lowercase) => (DescriptionField::Comment, rest),
        'N' => (DescriptionField::Name, text),
        'O' => (DescriptionField::Author, text),
        'C' | 'D' => (DescriptionField::Comment, text),
        _ => (DescriptionField::Comment, rest),
    }
}

pub(super) fn write(
    description: &Description,
    marks: DescriptionMarks,
    output: &mut Output,
) -> Result<()> {
    let [name_mark, author_mark, comment_mark] = marks;
    let name = description.name.iter().map(|name| (name_mark, name));
    let author = description.author.iter().map(|author| (author_mark, author));
    let comments = description.comments.iter().map(|comment| (comment_mark, comment));
    for (mut mark, text) in name.chain(author).chain(comments) {
        let text = printable(text);
        let mut rest = text.trim_end();
        loop {
            let (piece, later) = rest.split_at(rest.floor_char_boundary(WRITTEN_LINE_BYTES));
            output.line(format!("{mark} {piece}").trim_end())?;
            (mark, rest) = (comment_mark, later);
            if rest.is_empty() {
                break;
            }
        }
    }
    Ok(())
}
