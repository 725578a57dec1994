//! Writes RLE that Golly reads, with the position and generation on the first line. A rule file
//! that came with the pattern follows the cells.

use std::fmt::Write;

use crate::error::{Error, Result};
use crate::formats::colours;
use crate::formats::comments::{self, HASH_MARKS};
use crate::formats::limits::MAX_LIVE_RUN;
use crate::formats::output::{Output, check_numbers, smaller_hint};
use crate::geometry::{Int, Rect};
use crate::universe::Universe;

/// About as many as fit the limit on a file's size, and too few for a run that cannot be read.
const MAX_RLE_CELLS: i64 = 250_000_000;
const _: () = assert!(MAX_RLE_CELLS as u64 <= MAX_LIVE_RUN);

const LINE_CHARACTERS: usize = 70;

pub(in crate::formats) fn write(universe: &Universe, output: &mut Output) -> Result<()> {
    let (pattern, generation) = (universe.pattern(), universe.generation());
    let population = pattern.population();
    if population > MAX_RLE_CELLS {
        let problem = format!("{population} cells are past RLE's limit of {MAX_RLE_CELLS}");
        return Err(Error::limit(problem, smaller_hint()));
    }
    let Rect { x: left, y: top, width, height } = pattern.bounds().unwrap_or(Rect::new(0, 0, 0, 0));
    check_numbers([&left, &top, &width, &height, generation])?;

    output.put(format_args!("#CXRLE Pos={left},{top}"))?;
    if !generation.is_zero() {
        output.put(format_args!(" Gen={generation}"))?;
    }
    output.line("")?;
    comments::write(universe.description(), HASH_MARKS, output)?;
    if pattern.is_coloured() {
        colours::write(pattern, output)?;
    }
    output.line(format_args!("x = {width}, y = {height}, rule = {}", universe.rule()))?;

    let mut items = LineFiller { output, line: String::new() };
    let (mut x, mut y) = (left.clone(), top);
    let has_states = universe.rule().states() > 2;
    for (run, state) in pattern.state_runs() {
        if run.y != y {
            items.put(&run.y - &y, &['$'])?;
            (x, y) = (left.clone(), run.y);
        }
        items.put(&run.x - &x, &[if has_states { '.' } else { 'b' }])?;
        let (high, low) = ((state.number() - 1) / 24, (state.number() - 1) % 24);
        let tag = [b'o' + high, b'A' + low].map(char::from);
        let tag = if has_states { &tag[usize::from(high == 0)..] } else { &['o'] };
        items.put(run.length.into(), tag)?;
        x = run.x + run.length;
    }
    items.put(Int::ONE, &['!'])?;
    items.output.line(items.line)?;
    universe.rule().text().map_or(Ok(()), |text| output.put(text))
}

/// Fills lines, breaking them between items.
struct LineFiller<'a, 'b> {
    output: &'a mut Output<'b>,
    line: String,
}

impl LineFiller<'_, '_> {
    fn put(&mut self, count: Int, tag: &[char]) -> Result<()> {
        let start = self.line.len();
        match count.to_i64() {
            Some(0) => return Ok(()),
            Some(1) => {}
            Some(digit @ 2..=9) => self.line.push(char::from(b'0' + digit as u8)),
            // Writing to a string cannot fail.
            _ => _ = write!(self.line, "{count}"),
        }
        self.line.extend(tag);
        // Only a count that is longer than a line is itself broken.
        let mut end = if start > 0 { start } else { LINE_CHARACTERS };
        while self.line.len() > LINE_CHARACTERS {
            self.output.line(self.line.drain(..end).as_str())?;
            end = LINE_CHARACTERS;
        }
        Ok(())
    }
}
