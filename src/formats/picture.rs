//! Pictures: a line for each row of cells.
//!
//! One grammar covers the family. Plaintext has comments after `!`, dblife adds counts (`3.2O`),
//! and Life 1.05 adds blocks, each of which starts at a `#P X Y` line.

use super::code_block::hint_for;
use super::comments::{self, DescriptionField, DescriptionMarks};
use super::limits::MAX_LIVE_RUN;
use super::output::{Output, check_size};
use super::placement::Placement;
use super::reading::Reading;
use super::tags::{self, is_tag};
use super::text::{Line, Lines, after, span, trim};
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::rule::Rule;
use crate::universe::{Builder, Pattern, Universe};

const MARKS: DescriptionMarks = ["!Name:", "!Author:", "!"];
const HINT: &str = "write `.` for dead and `O` or `*` for alive";

fn is_live(byte: u8) -> bool {
    matches!(byte, b'O' | b'o' | b'*' | b'X' | b'x' | b'@' | b'#')
}

fn is_dead(byte: u8) -> bool {
    matches!(byte, b'.' | b' ')
}

/// A line's cells, and what follows them if a `!` ends the picture there.
fn split_row(line: &Line) -> (&str, Option<&str>) {
    line.text.split_once('!').map_or((&line.text, None), |(cells, rest)| (cells, Some(rest)))
}

/// Whether the line holds only cells and their counts.
pub(super) fn is_row(line: &Line) -> bool {
    let (cells, _) = split_row(line);
    cells.bytes().all(|byte| is_live(byte) || is_dead(byte) || byte.is_ascii_digit())
        && !cells.split(' ').any(|word| word.ends_with(|last: char| last.is_ascii_digit()))
}

/// Whether a line that starts with `#` may be a row, and not a tag.
pub(super) fn may_be_row(line: &Line) -> bool {
    line.first_byte == b'#' && line.text.bytes().all(|byte| byte == b'#' || is_dead(byte))
}

/// Whether the line is `#P`, bare or with what sets out to be a position.
pub(super) fn starts_block(line: &Line) -> bool {
    after(line.start(), "#P").is_some_and(|rest| !trim(rest).starts_with(char::is_alphabetic))
}

/// The rows that start with something other than `#`, up to the end of the picture.
fn plain_rows(lines: &[Line]) -> impl Iterator<Item = &Line> + Clone {
    let rows = lines.iter().filter(|line| !is_tag(line) && line.first_byte != b'!');
    let count =
        rows.clone().position(|line| line.text.contains('!')).map_or(lines.len(), |at| at + 1);
    rows.take(count)
}

/// Whether a line among the rows is none, so that the reader would refuse it.
pub(super) fn has_other_lines(lines: &[Line]) -> bool {
    !plain_rows(lines).all(is_row)
}

/// Whether the line is a row with no counts.
pub(super) fn is_drawn_row(line: &Line) -> bool {
    split_row(line).0.bytes().all(|byte| is_live(byte) || is_dead(byte))
}

/// Whether the line is a comment or a tag, which may stand anywhere in a picture.
pub(super) fn is_remark(line: &Line) -> bool {
    line.first_byte == b'!' || is_tag(line) && !may_be_row(line)
}

/// The marks of the live cells in a row.
pub(super) fn live_marks(row: &Line) -> impl Iterator<Item = char> {
    split_row(row).0.bytes().filter(|byte| is_live(*byte)).map(char::from)
}

/// Whether `#` is this picture's mark for a live cell, so that a row can start with it.
fn is_drawn_with_hashes(lines: &[Line]) -> bool {
    let marks = || plain_rows(lines).flat_map(|line| split_row(line).0.bytes());
    marks().any(|mark| mark == b'#') || !marks().any(is_live)
}

/// Whether lines with no signature are a picture, and not RLE or prose.
pub(super) fn is_picture(lines: &[Line]) -> bool {
    let rows = plain_rows(lines);
    let cells = || rows.clone().flat_map(|line| split_row(line).0.bytes());
    if has_other_lines(lines) {
        return false;
    }
    let mut height = rows.clone().filter(|line| !line.is_continuation).count();
    if is_drawn_with_hashes(lines) {
        height += lines.iter().filter(|line| may_be_row(line)).count();
    }
    let has_end_mark = rows.clone().any(|line| line.text.contains('!'));
    if cells().any(|byte| byte.is_ascii_digit()) {
        height > 1 && !has_end_mark && cells().any(is_live)
    } else {
        // A single row and a `!` is RLE.
        height > usize::from(has_end_mark)
    }
}

/// Whether the lines after an RLE's header are rows of a picture, with no `$` between them.
pub(super) fn has_several_rows(lines: &[Line]) -> bool {
    let end = lines.iter().position(|line| line.first_byte == b'!').unwrap_or(lines.len());
    let lines = plain_rows(&lines[..end]);
    let is_uncounted = |line: &Line| !split_row(line).0.contains(|c: char| c.is_ascii_digit());
    let rows = lines.clone().take_while(|line| is_drawn_row(line));
    // If something else follows, the picture's reader will point at it.
    rows.filter(|line| !line.is_continuation).count() > 1
        && lines.clone().all(|line| !line.text.contains('$') && is_uncounted(line))
}

/// What the first lines show about how the rest is to be read.
struct Dialect {
    /// Life 1.05, in which blank lines are skipped.
    has_blocks: bool,
    has_hash_rows: bool,
    /// Whether a row's leading spaces are dead cells.
    is_indented: bool,
}

impl Dialect {
    fn of(lines: &[Line], has_blocks: bool) -> Self {
        let rows = || plain_rows(lines);
        let first_indentation = rows().next().map(|row| row.indentation);
        let is_drawn_with_spaces = !rows().any(|row| row.text.contains('.'))
            && rows().any(|row| Some(row.indentation) != first_indentation);
        Self {
            has_blocks,
            has_hash_rows: is_drawn_with_hashes(lines),
            is_indented: !has_blocks || is_drawn_with_spaces,
        }
    }
}

struct PictureReader {
    style: Dialect,
    builder: Builder,
    /// The top-left cell of the block.
    corner: Point,
    /// The row being read, within the block; `None` before the first.
    row: Option<usize>,
    /// Where the next cell of the row goes.
    x: Int,
    /// Whether the line being read is a row. Its later parts cannot show that.
    is_in_row: bool,
}

/// Reads any picture. `has_blocks` is true of Life 1.05.
pub(super) fn read(lines: &mut Lines, has_blocks: bool, reading: &mut Reading) -> Result<Pattern> {
    reading.has_strict_tags = has_blocks;
    let mut reader = PictureReader {
        style: Dialect::of(lines.ahead()?.0, has_blocks),
        builder: reading.builder(),
        corner: reading.block_position.take().unwrap_or_default(),
        row: None,
        x: Int::ZERO,
        is_in_row: false,
    };
    let (mut has_hash_comments, mut has_solid_rows) = (reading.has_description(), false);
    while let Some(line) = lines.next()? {
        if !reader.starts_or_continues_row(&line) {
            has_hash_comments |= line.first_byte == b'#';
            reader.read_comment(&line, reading)?;
            continue;
        }
        has_solid_rows |= line.first_byte == b'#' && !line.text.contains('.');
        let (cells, trailer) = split_row(&line);
        reader.read_cells(&line, cells)?;
        if let Some(trailer) = trailer {
            read_trailer(trailer, lines, reading)?;
        }
    }
    if has_hash_comments && has_solid_rows {
        reading.note("lines of nothing but `#` were read as live cells, and not as comments");
    }
    let margin = if reader.style.is_indented { lines.common_indentation() } else { 0 };
    let position = reading.position.take().unwrap_or_default();
    reading.placement = Placement::Offset(&position - &Point::new(margin, 0));
    reader.builder.finish()
}

impl PictureReader {
    /// Moves to the line's first cell, if it has cells.
    fn starts_or_continues_row(&mut self, line: &Line) -> bool {
        if line.is_continuation {
            self.x += line.indentation;
            return self.is_in_row;
        }
        self.is_in_row = match line.first_byte {
            b'!' => false,
            b'#' => self.style.has_hash_rows && may_be_row(line),
            _ => !is_tag(line),
        };
        let empty_rows = if self.style.has_blocks { 0 } else { line.blank_lines_before };
        self.row = match self.row {
            Some(row) => Some(row + empty_rows + usize::from(self.is_in_row)),
            None => self.is_in_row.then_some(0),
        };
        self.x = &self.corner.x + if self.style.is_indented { line.indentation } else { 0 };
        self.is_in_row
    }

    fn read_comment(&mut self, line: &Line, reading: &mut Reading) -> Result<()> {
        if line.first_byte == b'!' {
            // A saved comment has a space after the `!`, so it cannot pass for this.
            if after(line.start(), "!Rule").is_some()
                && let Some(rule) = line.part(&line.text[1..]).filter(is_tag)
            {
                return tags::read(&rule, reading);
            }
            let mut fields = MARKS.into_iter().zip([
                DescriptionField::Name,
                DescriptionField::Author,
                DescriptionField::Comment,
            ]);
            let marked = fields.find_map(|(mark, field)| Some((field, after(line.start(), mark)?)));
            let (field, text) = marked.unwrap_or((DescriptionField::Comment, &line.text));
            return reading.describe(field, text);
        }
        if self.style.has_blocks && line.start().eq_ignore_ascii_case("#N") {
            // In Life 1.05 this stands for the normal rule.
            return reading.take_tagged_rule(&Rule::life(), &line.place);
        }
        if may_be_row(line) && line.text.contains('.') {
            reading.note("a line of `#` and `.` was taken for a comment, as no other row uses `#`");
        }
        if line.start().eq_ignore_ascii_case("#P") {
            reading.block_position = Some(Point::default());
        } else {
            tags::read(line, reading)?;
        }
        if let Some(corner) = reading.block_position.take() {
            (self.corner, self.row) = (corner, None);
        } else if starts_block(line) {
            return Err(line.place.error("this is not a position", "write `#P X Y`"));
        }
        reading.check_tags()
    }

    fn read_cells(&mut self, line: &Line, mut cells: &str) -> Result<()> {
        let y = &self.corner.y + self.row.unwrap_or(0);
        // The fast path takes a word of cells at once, for as long as they are the usual marks.
        while let Some(bits) = cells.as_bytes().first_chunk().and_then(plain_cells) {
            if bits != 0 {
                self.builder.add_bits(&self.x, &y, bits)?;
            }
            self.x += u64::BITS;
            cells = &cells[u64::BITS as usize..];
        }
        while let Some(&first) = cells.as_bytes().first() {
            let (mark, length, taken) = if first.is_ascii_digit() {
                let (digits, rest) = span(cells, |found| found.is_ascii_digit());
                let mark = rest.bytes().next().filter(|mark| is_live(*mark) || *mark == b'.');
                let mark = mark.ok_or_else(|| line.unexpected(rest, "the picture", HINT))?;
                (mark, parse_count(line, digits)?, digits.len() + 1)
            } else {
                let length = cells.bytes().take_while(|byte| *byte == first).count();
                (first, length as u64, length)
            };
            if is_live(mark) && (mark != b'#' || self.style.has_hash_rows) {
                self.builder.add_run(&self.x, &y, length)?;
            } else if !is_dead(mark) {
                return Err(line.unexpected(cells, "the picture", &hint_for(line, HINT)));
            }
            self.x += length;
            cells = &cells[taken..];
        }
        Ok(())
    }
}

/// A bit for each mark, the first the lowest; `None` unless all are `.`, `O` or `*`.
fn plain_cells(marks: &[u8; 64]) -> Option<u64> {
    let is_plain = marks.iter().fold(true, |all, mark| all & matches!(mark, b'.' | b'O' | b'*'));
    is_plain.then(|| marks.iter().rev().fold(0, |bits, mark| bits << 1 | u64::from(*mark != b'.')))
}

fn parse_count(line: &Line, digits: &str) -> Result<u64> {
    match digits.parse() {
        Ok(0) => Err(line.unexpected(digits, "the picture", HINT)),
        Ok(count @ ..=MAX_LIVE_RUN) => Ok(count),
        _ => {
            let problem = format!("the run count is past 2^{}", MAX_LIVE_RUN.ilog2());
            Err(line.place_of(digits).past_limit(&problem))
        }
    }
}

/// Takes all that follows a row's `!` for comments.
fn read_trailer(rest_of_line: &str, lines: &mut Lines, reading: &mut Reading) -> Result<()> {
    if !rest_of_line.is_empty() {
        reading.describe(DescriptionField::Comment, rest_of_line)?;
    }
    while let Some(line) = lines.next()? {
        if line.first_byte != b'!' && is_row(&line) {
            reading.note("a `!` ends the picture, and the rows after it were not loaded");
        }
        tags::read_after_end(&line, reading)?;
    }
    Ok(())
}

/// Writes plaintext.
pub(super) fn write(universe: &Universe, output: &mut Output) -> Result<()> {
    let bounds = universe.pattern().bounds();
    check_size(&bounds.as_ref().map_or(Int::ZERO, |bounds| (&bounds.width + 1) * &bounds.height))?;
    comments::write(universe.description(), MARKS, output)?;
    let Some(bounds) = bounds else { return output.line(".") };
    let mut runs = universe.pattern().runs().peekable();
    for row in 0..usize::try_from(&bounds.height)? {
        let (y, mut column) = (&bounds.y + row, 0);
        while let Some(run) = runs.next_if(|run| run.y == y) {
            let start = usize::try_from(&(run.x - &bounds.x))?;
            output.repeat('.', start - column)?;
            output.repeat('O', run.length as usize)?;
            column = start + run.length as usize;
        }
        output.repeat('.', usize::try_from(&bounds.width)? - column)?;
        output.line("")?;
    }
    Ok(())
}
