//! Lists of live cells, `x y` on each line: Life 1.06, and the same without its first line.
//! A colour or a state may follow, as `cells` prints them.

use super::code_block::hint_for;
use super::colours::parse_hex;
use super::comments::{self, DescriptionMarks};
use super::output::{Output, check_numbers, check_size};
use super::reading::Reading;
use super::tags::{self, is_tag};
use super::text::{Line, Lines, separates_numbers};
use crate::colour::Colour;
use crate::error::Result;
use crate::geometry::Point;
use crate::universe::{ListBuilder, Pattern, Universe};

const MARKS: DescriptionMarks = ["#N", "#O", "#D"];

/// The shortest line of a list is `0 0` and its end.
const LEAST_BYTES_PER_CELL: u32 = 4;

/// Reads `-3 5`, or `-3 5 #ff0000` as cells are listed in colour mode. `None` for anything else.
fn parse_cell(line: &Line) -> Result<Option<(Point, Option<Colour>)>> {
    let (position, colour) = match line.start().split_once('#') {
        Some((position, hex)) => (position, Some(parse_hex(hex))),
        None => (line.start(), None),
    };
    Ok(line.point(position)?.filter(|_| colour != Some(None)).map(|cell| (cell, colour.flatten())))
}

/// Reads `-3 5 2`, as cells are listed in a rule with more states. `None` for anything else.
fn parse_cell_in_state(line: &Line) -> Result<Option<(Point, u8)>> {
    let words = line.start().trim_end_matches(separates_numbers).rsplit_once(separates_numbers);
    let Some((position, Ok(state))) = words.map(|(rest, last)| (rest, last.parse())) else {
        return Ok(None);
    };
    Ok(line.point(position)?.map(|cell| (cell, state)))
}

/// The fast path, for two small numbers and one space.
#[inline]
fn parse_plain_cell(text: &str) -> Option<Point> {
    let (x, y) = text.split_at(text.bytes().position(|byte| byte == b' ')?);
    Some(Point::new(x.parse::<i64>().ok()?, y[1..].parse::<i64>().ok()?))
}

pub(super) fn is_cell(line: &Line) -> bool {
    !matches!((parse_cell(line), parse_cell_in_state(line)), (Ok(None), Ok(None)))
}

fn without_separators(line: &Line) -> impl Iterator<Item = char> {
    line.text.chars().filter(|found| !separates_numbers(*found))
}

/// Whether the line is `x,y` or `x,y,state`, as a spreadsheet heads its columns.
fn is_heading(line: &Line) -> bool {
    let letters = || without_separators(line).map(|letter| letter.to_ascii_lowercase());
    ["xy", "xystate"].iter().any(|heading| letters().eq(heading.chars()))
}

/// Whether the line is a row whose first number is a spreadsheet's error, such as `#DIV/0!,5`.
fn is_spreadsheet_error(line: &Line) -> bool {
    line.text.split_once([',', ';', '\t']).is_some_and(|(first, second)| {
        (first == "#N/A" || first.ends_with(['!', '?']) && !first.contains(' '))
            && second.parse::<i64>().is_ok()
    })
}

/// Whether a text with no signature, whose first line of data this is, sets out to be a list.
pub(super) fn starts_list(line: &Line) -> bool {
    is_cell(line) || is_heading(line) && line.text.contains([',', ';', '\t', ' '])
}

/// Whether the line is three digits, each 0 or 1.
fn may_be_matrix_row(line: &Line) -> bool {
    without_separators(line).all(|digit| "01".contains(digit))
        && without_separators(line).count() == 3
        && matches!(parse_cell_in_state(line), Ok(Some(_)))
}

/// Reads a list that has no signature.
pub(super) fn read_bare(lines: &mut Lines, reading: &mut Reading) -> Result<Pattern> {
    let (ahead, is_all) = lines.ahead()?;
    let mut rows = ahead.iter().filter(|line| !is_tag(line));
    if let Some(first) = rows.clone().next()
        && is_all
        && reading.rule().states() == 2
        && rows.all(may_be_matrix_row)
    {
        let problem = "these lines may be a matrix of 0 and 1, or cells with their states";
        let hint = "draw a matrix with `.` and `O`, or put `x,y,state` above a list";
        return Err(first.place.error(problem, hint));
    }
    read(lines, reading)
}

pub(super) fn read(lines: &mut Lines, reading: &mut Reading) -> Result<Pattern> {
    let mut builder = ListBuilder::new(&reading.options.context);
    while let Some(line) = lines.next()? {
        if let Some(cell) = parse_plain_cell(line.start()) {
            builder.live().add_cell(&cell)?;
            continue;
        }
        if is_tag(&line) && !is_spreadsheet_error(&line) {
            tags::read(&line, reading)?;
            continue;
        }
        if let Some((cell, state)) = parse_cell_in_state(&line)? {
            builder.add_cell(&cell, reading.listed_state(state, &line.place)?)?;
            continue;
        }
        match parse_cell(&line)? {
            Some((cell, None)) => builder.live().add_cell(&cell)?,
            Some((cell, Some(colour))) => builder.live().add_coloured(&cell, colour)?,
            None if is_heading(&line) || without_separators(&line).next().is_none() => {}
            None => {
                let hint = hint_for(&line, "write one live cell on each line, such as `-3 5`");
                return Err(line.place.error("this is not a cell", hint));
            }
        }
    }
    builder.finish()
}

/// Writes Life 1.06.
pub(super) fn write(universe: &Universe, output: &mut Output) -> Result<()> {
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
