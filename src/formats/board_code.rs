//! Board codes: 75 hex digits for a 20x15 board, column by column, then `P` or `T`, then a rule.

use super::output::Output;
use super::reading::Reading;
use super::tags::{self, is_tag};
use super::text::{Line, Lines, span};
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::phrase::{Term, phrase};
use crate::rule::Grid;
use crate::universe::{Builder, Pattern, Universe};

const WIDTH: usize = 20;
const HEIGHT: usize = 15;
const DIGITS: usize = WIDTH * HEIGHT / 4;

/// Dead edges, or wrapped ones. They are the letters of the grids too.
const EDGES: [char; 2] = ['P', 'T'];

const HINT: &str = "a board code is 75 hex digits, P (dead edges) or T (wrap), and a rule";

fn grid(edge: char) -> Result<Grid> {
    format!("{edge}{WIDTH},{HEIGHT}").parse()
}

/// The cell for one bit of a digit, counted from the most significant.
fn cell(grid: &Grid, digit: usize, bit: usize) -> Point {
    let index = 4 * digit + bit;
    &grid.corner() + &Point::new(index / HEIGHT, index % HEIGHT)
}

/// Whether a line is near enough to a board code that its faults should be named.
pub(super) fn is_code(line: &Line) -> bool {
    let line = line.start();
    let (word, _) = span(line, |found| found.is_ascii_alphanumeric());
    let digits = word.bytes().filter(u8::is_ascii_hexdigit).count();
    digits >= DIGITS / 4 && 4 * digits >= 3 * word.len() && !line.contains(['$', '!'])
}

pub(super) fn read(lines: &mut Lines, reading: &mut Reading) -> Result<Pattern> {
    let (mut builder, mut has_code) = (reading.builder(), false);
    while let Some(line) = lines.next()? {
        if is_tag(&line) {
            tags::read(&line, reading)?;
        } else if std::mem::replace(&mut has_code, true) {
            return Err(line.unexpected(&line.text, "the board code", HINT));
        } else {
            read_code(&line, &mut builder, reading)?;
        }
    }
    builder.finish()
}

fn read_code(line: &Line, builder: &mut Builder, reading: &mut Reading) -> Result<()> {
    let code = &*line.text;
    let (digits, rest) = span(code, |found| found.is_ascii_hexdigit());
    let edge = rest.chars().next().map(|letter| letter.to_ascii_uppercase());
    let edge = match edge.filter(|edge| EDGES.contains(edge)) {
        Some(edge) if digits.len() == DIGITS => edge,
        None if digits.len() >= DIGITS => {
            let within = "the board code, where the letter P or T should be";
            return Err(line.unexpected(&code[DIGITS..], within, HINT));
        }
        None if !rest.is_empty() => {
            return Err(line.unexpected(rest, "the board code, where a hex digit should be", HINT));
        }
        _ => {
            let count = digits.len();
            let problem =
                format!("the board code's length is wrong: {count} hex digits, not {DIGITS}");
            return Err(line.error(code, problem, HINT));
        }
    };
    let grid = grid(edge)?;
    reading.read_header_rule(line, &rest[1..])?;
    reading.set_grid(grid);
    for (place, value) in digits.chars().filter_map(|digit| digit.to_digit(16)).enumerate() {
        for bit in (0..4).filter(|bit| value & 8 >> bit != 0) {
            builder.add_cell(&cell(&grid, place, bit))?;
        }
    }
    Ok(())
}

pub(super) fn write(universe: &Universe, output: &mut Output) -> Result<()> {
    let rule = universe.rule();
    let board =
        |edge| Some((edge, rule.grid().filter(|own| grid(edge).is_ok_and(|g| g == **own))?));
    let (edge, grid) = EDGES.into_iter().find_map(board).ok_or_else(|| {
        let problem = format!("a board code holds only a {WIDTH}x{HEIGHT} board, not {rule}");
        let hint = "first choose a board 20x15 in size, with dead or wrapped edges, through ";
        Error::invalid(problem, phrase![hint, Term::Operation("board")])
    })?;
    for place in 0..DIGITS {
        let is_alive = |bit: &usize| universe.pattern().state(cell(grid, place, *bit)).is_alive();
        let value: u8 = (0..4).filter(is_alive).map(|bit| 8 >> bit).sum();
        output.put(format_args!("{value:X}"))?;
    }
    output.line(format_args!("{edge}{}", rule.with_grid(None)))
}
