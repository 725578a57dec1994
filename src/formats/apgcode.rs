//! apgcodes, such as `xq4_153`: a prefix, and cells in extended Wechsler form.
//!
//! The cells are cut into strips five rows high, and each character is one column of a strip.

use super::reading::Reading;
use super::text::{Text, after, span};
use crate::error::Result;
use crate::geometry::Point;
use crate::universe::{Builder, Pattern};

const STRIP_ROWS: i64 = 5;

/// The longest gap that one `y` and its digit stand for.
const LONGEST_GAP: i64 = 39;

const WITH_CELLS: [&str; 3] = ["xs", "xp", "xq"];

/// Codes that name a kind of object, and do not draw it.
const WITHOUT_CELLS: [&str; 3] = ["yl", "ov_", "zz_"];

/// The part after the `_` for one phase in one orientation, wherever its cells lie. Cells must
/// not repeat. The length of the result follows the bounding box.
pub(crate) fn encode(cells: impl IntoIterator<Item = (i64, i64)>) -> String {
    let mut cells: Vec<(i64, i64)> = cells.into_iter().collect();
    let left = cells.iter().map(|(x, _)| *x).min().unwrap_or(0);
    let Some(top) = cells.iter().map(|(_, y)| *y).min() else { return "0".into() };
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

pub(super) fn is_code(line: &str) -> bool {
    let has_prefix = |prefix: &&str| line.starts_with(prefix) && line.contains('_');
    (split(line).is_some() || WITHOUT_CELLS.iter().any(has_prefix))
        && line.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

pub(super) fn read(text: &Text, code: &str, reading: &mut Reading) -> Result<Pattern> {
    let Some((number, cells)) = split(code) else {
        let hint = "only codes that start with xs, xp or xq can be loaded";
        return Err(text.error(code, "this kind of apgcode holds no cells", hint));
    };
    text.filled_lines()
        .filter(|line| line.starts_with('#'))
        .for_each(|line| reading.describe_by_tag(line));
    let mut builder = Builder::new(&reading.options.context);
    let (mut x, mut top) = (0_i64, 0);
    let mut characters = cells.char_indices();
    while let Some((at, found)) = characters.next() {
        reading.options.context.control().check()?;
        let bad = |at: usize| text.unexpected(&cells[at..], "the apgcode", "copy the code again");
        match found.to_digit(36).ok_or_else(|| bad(at))? {
            column @ ..32 => {
                for row in (0..STRIP_ROWS).filter(|row| column >> row & 1 == 1) {
                    builder.add_cell(&Point::new(x, top + row))?;
                }
                x += 1;
            }
            32 => x += 2,
            33 => x += 3,
            34 => {
                let more = characters.next().and_then(|(_, digit)| digit.to_digit(36));
                x += 4 + i64::from(more.ok_or_else(|| bad(at + 1))?);
            }
            _ => (x, top) = (0, top + STRIP_ROWS),
        }
    }
    let pattern = builder.finish()?;
    let population = pattern.population();
    if after(code, "xs").is_some() && population.to_string() != number {
        reading.note(&format!("the code has {population} cells, not the number in its prefix"));
    }
    Ok(pattern)
}
