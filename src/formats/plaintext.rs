//! Plaintext and other pictures: a line for each row, and comments after `!`.

use super::comments::{self, Field, Marks};
use super::output::{Output, check_size};
use super::reading::Reading;
use super::text::{Text, after};
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::universe::{Builder, Pattern, Universe};

const MARKS: Marks = ["!Name:", "!Author:", "!"];

fn is_live(byte: u8) -> bool {
    matches!(byte, b'O' | b'o' | b'*' | b'X' | b'x')
}

fn is_dead(byte: u8) -> bool {
    matches!(byte, b'.' | b' ')
}

pub(super) fn is_row(line: &str) -> bool {
    line.bytes().all(|byte| is_live(byte) || is_dead(byte))
}

/// Adds a row whose first cell is at `start`.
pub(super) fn read_row(text: &Text, row: &str, start: &Point, builder: &mut Builder) -> Result<()> {
    let mut column = 0;
    for run in row.as_bytes().chunk_by(|left, right| left == right) {
        if is_live(run[0]) {
            builder.add_run(&(&start.x + column), &start.y, run.len() as u64)?;
        } else if !is_dead(run[0]) {
            let hint = "write `.` for dead and `O` or `*` for alive";
            return Err(text.unexpected(&row[column..], "the picture", hint));
        }
        column += run.len();
    }
    Ok(())
}

pub(super) fn read(text: &Text, reading: &mut Reading) -> Result<Pattern> {
    let mut builder = Builder::new(&reading.options.context);
    let mut start = Point::default();
    for line in text.lines() {
        let visible = line.trim_ascii_start();
        let mut fields = MARKS.into_iter().zip([Field::Name, Field::Author, Field::Comment]);
        if let Some((field, rest)) =
            fields.find_map(|(mark, field)| Some((field, after(visible, mark)?)))
        {
            reading.describe(field, rest);
        } else if visible.starts_with('#') {
            reading.describe_by_tag(visible);
        } else if !line.is_empty() || !start.y.is_zero() {
            read_row(text, line, &start, &mut builder)?;
            start.y += 1;
        }
    }
    builder.finish()
}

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
