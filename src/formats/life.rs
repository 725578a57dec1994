//! Life 1.05, which is blocks of rows, and Life 1.06, which is a list of cells.

use super::comments::{self, Marks};
use super::output::{Output, check_numbers, check_size};
use super::plaintext::read_row;
use super::reading::Reading;
use super::text::{Text, after};
use crate::error::Result;
use crate::geometry::Point;
use crate::rule::Rule;
use crate::universe::{Builder, Pattern, Universe};

const MARKS: Marks = ["#N", "#O", "#D"];

/// The shortest line of a list is `0 0` and its end.
const LEAST_BYTES_PER_CELL: u32 = 4;

fn lines<'a>(text: &Text<'a>) -> impl Iterator<Item = &'a str> {
    text.filled_lines().filter(|line| after(line, "#Life 1.0").is_none())
}

/// Reads Life 1.05.
pub(super) fn read_blocks(text: &Text, reading: &mut Reading) -> Result<Pattern> {
    let mut builder = Builder::new(&reading.options.context);
    let mut start = Point::default();
    for line in lines(text) {
        let value_of = |tag| after(line, tag).filter(|rest| !rest.starts_with(char::is_lowercase));
        if let Some(position) = value_of("#P") {
            start = match text.pair(position)? {
                Some(position) => position.into(),
                None if position.is_empty() => Point::default(),
                None => return Err(text.error(line, "this is not a position", "write `#P X Y`")),
            };
        } else if let Some(rule) = value_of("#R").filter(|rule| !rule.is_empty()) {
            reading.read_rule(text, rule)?;
        } else if value_of("#N") == Some("") {
            reading.set_rule(Rule::life());
        } else if line.starts_with('#') {
            reading.describe_by_tag(line);
        } else {
            read_row(text, line, &start, &mut builder)?;
            start.y += 1;
        }
    }
    builder.finish()
}

/// Reads Life 1.06.
pub(super) fn read_list(text: &Text, reading: &mut Reading) -> Result<Pattern> {
    let mut builder = Builder::new(&reading.options.context);
    for line in lines(text) {
        if line.starts_with('#') {
            reading.describe_by_tag(line);
            continue;
        }
        let hint = "write one live cell on each line, such as `-3 5`";
        let cell = text.pair(line)?.ok_or_else(|| text.error(line, "this is not a cell", hint))?;
        builder.add_cell(&cell.into())?;
    }
    builder.finish()
}

/// Writes Life 1.06.
pub(super) fn write_list(universe: &Universe, output: &mut Output) -> Result<()> {
    let pattern = universe.pattern();
    check_size(&(pattern.population() * LEAST_BYTES_PER_CELL))?;
    if let Some(bounds) = pattern.bounds() {
        let end = bounds.end();
        check_numbers([&bounds.x, &bounds.y, &end.x, &end.y])?;
    }
    output.line("#Life 1.06")?;
    comments::write(universe.description(), MARKS, output)?;
    pattern.cells().try_for_each(|Point { x, y }| output.line(format_args!("{x} {y}")))
}
