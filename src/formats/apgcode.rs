//! apgcodes, such as `xq4_153`: a prefix, and cells in extended Wechsler form.
//!
//! The cells are cut into strips five rows high, and each character is one column of a strip. With
//! more states there is such a code for each bit of lifelib's number for them, joined by `_`.

use ahash::AHashMap;

use super::numbering::{Numbering, lifelib_number};
use super::reading::Reading;
use super::tags::{self, is_tag};
use super::text::{FilePlace, Line, Lines, after, span};
use crate::error::{Error, Result};
use crate::geometry::{Int, Point};
use crate::phrase::{Term, phrase};
use crate::rule::{Rule, State};
use crate::universe::{Builder, Pattern, StateBuilder};

const STRIP_ROWS: i64 = 5;

/// The longest gap that one `y` and its digit stand for.
const LONGEST_GAP: i64 = 39;

/// The layers of a Generations rule with 256 states.
const MAX_LAYERS: usize = 10;

/// A cell in the map by which layers are put together.
const BYTES_PER_CELL: u64 = 64;

const WITH_CELLS: [&str; 3] = ["xs", "xp", "xq"];

/// Codes that name a kind of object, and do not draw it.
const WITHOUT_CELLS: [&str; 3] = ["yl", "ov_", "zz_"];

/// The part after the `_` for one phase in one orientation, wherever its cells lie. Cells must
/// not repeat. The length of the result follows the bounding box.
pub(crate) fn encode(cells: impl IntoIterator<Item = (i64, i64)>) -> String {
    let cells: Vec<(i64, i64)> = cells.into_iter().collect();
    let corner = corner(&cells);
    encode_from(corner, cells)
}

/// As [`encode`], for cells with states. The layers share one bounding box.
pub(crate) fn encode_states(cells: &[((i64, i64), State)], rule: &Rule) -> String {
    let (places, numbers): (Vec<(i64, i64)>, Vec<u32>) =
        cells.iter().map(|(cell, state)| (*cell, lifelib_number(*state, rule))).unzip();
    let layers = numbers.iter().fold(1, |all, number| all | number).ilog2() + 1;
    let layer = |bit: u32| {
        let cells = places.iter().zip(&numbers).filter(|(_, number)| *number >> bit & 1 == 1);
        encode_from(corner(&places), cells.map(|(cell, _)| *cell).collect())
    };
    (0..layers).map(layer).collect::<Vec<String>>().join("_")
}

fn corner(cells: &[(i64, i64)]) -> (i64, i64) {
    let least =
        |coordinate: fn(&(i64, i64)) -> i64| cells.iter().map(coordinate).min().unwrap_or(0);
    (least(|cell| cell.0), least(|cell| cell.1))
}

fn encode_from((left, top): (i64, i64), mut cells: Vec<(i64, i64)>) -> String {
    if cells.is_empty() {
        return "0".into();
    }
    let place = |(x, y): &(i64, i64)| ((y - top) / STRIP_ROWS, x - left);
    cells.sort_unstable_by_key(place);
    let digit = |value: i64| char::from_digit(value as u32, 36);
    let mut code = String::new();
    let (mut strip, mut next_column) = (0, 0);
    for column_cells in cells.chunk_by(|one, other| place(one) == place(other)) {
        let (its_strip, column) = place(&column_cells[0]);
        while strip < its_strip {
            code.push('z');
            (strip, next_column) = (strip + 1, 0);
        }
        let mut gap = column - next_column;
        while gap > LONGEST_GAP {
            code.push_str("yz");
            gap -= LONGEST_GAP;
        }
        match gap {
            0..=3 => code.push_str(["", "0", "w", "x"][gap as usize]),
            _ => code.extend([Some('y'), digit(gap - 4)].into_iter().flatten()),
        }
        code.extend(digit(column_cells.iter().map(|(_, y)| 1 << ((y - top) % STRIP_ROWS)).sum()));
        next_column = column + 1;
    }
    code
}

/// The number and the cells of a code that has cells.
fn split(code: &str) -> Option<(&str, &str)> {
    let rest = WITH_CELLS.iter().find_map(|prefix| after(code, prefix))?;
    let (number, rest) = span(rest, |found| found.is_ascii_digit());
    Some((number, rest.strip_prefix('_').filter(|cells| !cells.is_empty() && !number.is_empty())?))
}

/// Whether the text starts as the code of a still life, an oscillator or a spaceship.
pub(crate) fn is_apgcode(text: &str) -> bool {
    split(text).is_some()
}

pub(super) fn is_code(line: &Line) -> bool {
    let line = line.start();
    let has_prefix = |prefix: &&str| line.starts_with(prefix) && line.contains('_');
    (split(line).is_some() || WITHOUT_CELLS.iter().any(has_prefix))
        && line.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

pub(super) fn read(lines: &mut Lines, reading: &mut Reading) -> Result<Pattern> {
    let mut decoder = Decoder { layers: vec![reading.builder()], x: 0, top: 0, is_in_gap: false };
    let (mut claimed_population, mut last_part) = (None, None);
    while let Some(line) = lines.next()? {
        if is_tag(&line) {
            tags::read(&line, reading)?;
            continue;
        }
        let mut cells = &*line.text;
        if last_part.is_none() {
            let hint = "only codes that start with xs, xp or xq can be loaded";
            let no_cells = || line.place.error("this kind of apgcode holds no cells", hint);
            let number;
            (number, cells) = split(cells).ok_or_else(no_cells)?;
            claimed_population = after(&line.text, "xs").map(|_| number.to_owned());
        } else if !line.is_continuation {
            return Err(unexpected(&line, cells));
        }
        decoder.read(&line, cells, reading)?;
        last_part = Some(line);
    }
    if let Some(line) = last_part.as_ref().filter(|_| decoder.is_in_gap) {
        return Err(unexpected(line, &line.text[line.text.len()..]));
    }
    let mut layers = decoder.layers.into_iter().map(Builder::finish).collect::<Result<Vec<_>>>()?;
    if let Some(line) = last_part.filter(|_| layers.len() > 1) {
        return join_layers(&layers, &line.place, reading);
    }
    let pattern = layers.remove(0);
    let population = pattern.population();
    if claimed_population.is_some_and(|claimed| claimed != population.to_string()) {
        reading.note(format!("the code has {population} cells, not the number in its prefix"));
    }
    Ok(pattern)
}

fn join_layers(layers: &[Pattern], place: &FilePlace, reading: &mut Reading) -> Result<Pattern> {
    let context = &reading.options.context;
    let cells = layers.iter().map(Pattern::population).sum::<Int>().to().unwrap_or(u64::MAX);
    let _memory = context.control().reserve(cells.saturating_mul(BYTES_PER_CELL))?;
    let mut numbers: AHashMap<Point, u32> = AHashMap::new();
    for (bit, layer) in layers.iter().enumerate() {
        layer.cells().for_each(|cell| *numbers.entry(cell).or_default() |= 1 << bit);
    }
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable_by(|(one, _), (other, _)| one.reading_order(other));
    reading.numbering = Numbering::Lifelib;
    let mut builder = StateBuilder::new(context);
    for (Point { x, y }, number) in numbers {
        builder.add_run(&x, &y, 1, reading.state(number, || place.clone())?)?;
    }
    builder.finish()
}

fn unexpected(line: &Line, piece: &str) -> Error {
    line.unexpected(piece, "the apgcode", "copy the code again")
}

struct Decoder {
    layers: Vec<Builder>,
    x: i64,
    /// The strip's first row.
    top: i64,
    /// Whether the last character was a `y`, which awaits its digit.
    is_in_gap: bool,
}

impl Decoder {
    fn read(&mut self, line: &Line, cells: &str, reading: &Reading) -> Result<()> {
        for (at, found) in cells.char_indices() {
            if found == '_' && !self.is_in_gap && self.layers.len() < MAX_LAYERS {
                if !reading.keeps_states() {
                    let problem =
                        "unexpected '_' in the apgcode: it has layers, for more than two states";
                    let hint = phrase![
                        "a code does not name its rule, so give that with ",
                        Term::Option("rule")
                    ];
                    return Err(line.error(&cells[at..], problem, hint));
                }
                self.layers.push(reading.builder());
                (self.x, self.top) = (0, 0);
                continue;
            }
            let builder = self.layers.last_mut().expect("there is a first layer");
            match found.to_digit(36).ok_or_else(|| unexpected(line, &cells[at..]))? {
                more if std::mem::take(&mut self.is_in_gap) => self.x += 4 + i64::from(more),
                column @ ..32 => {
                    for row in (0..STRIP_ROWS).filter(|row| column >> row & 1 == 1) {
                        builder.add_cell(&Point::new(self.x, self.top + row))?;
                    }
                    self.x += 1;
                }
                32 => self.x += 2,
                33 => self.x += 3,
                34 => self.is_in_gap = true,
                _ => (self.x, self.top) = (0, self.top + STRIP_ROWS),
            }
        }
        Ok(())
    }
}
