//! Colours, in lines that other programs take for comments: `#COLOURS v1 3*ff0000 00ff00`.
//!
//! The lines together give one colour to each live cell, row by row.

use std::iter;

use super::output::Output;
use crate::colour::Colour;
use crate::control::{Control, Reservation};
use crate::error::Result;
use crate::geometry::Int;
use crate::universe::{Builder, Pattern};

/// A saved comment always has a space after `#C`, so it cannot pass for this.
pub(super) const MARK: &str = "#COLOURS v";
const VERSION: &str = "1";
const RUNS_PER_LINE: usize = 8;

/// The colour lines that have been read. They come before the cells, so they have to be held.
/// No fault in them keeps the cells from loading.
pub(super) struct ColourRuns {
    /// `None` if there are no colour lines, or they have a fault.
    runs: Option<Vec<(u32, Colour)>>,
    fault: Option<&'static str>,
    memory: Reservation,
}

impl ColourRuns {
    pub(super) fn new(control: &Control) -> Result<Self> {
        Ok(Self { runs: None, fault: None, memory: control.reserve(0)? })
    }

    /// Reads what follows [`MARK`] on a line.
    pub(super) fn read(&mut self, line: &str) -> Result<()> {
        if self.fault.is_some() {
            return Ok(());
        }
        let runs = self.runs.get_or_insert_default();
        let mut words = line.split_ascii_whitespace();
        if words.next() != Some(VERSION) {
            self.give_up("are in a newer version of the format");
            return Ok(());
        }
        for word in words {
            let Some(run) = parse_run(word) else {
                self.give_up("are damaged");
                break;
            };
            self.memory.make_room(runs, 1)?;
            runs.push(run);
        }
        Ok(())
    }

    fn give_up(&mut self, fault: &'static str) {
        (self.runs, self.fault) = (None, Some(fault));
    }

    /// What is wrong with the colours for these cells. [`ColourRuns::paint`] then leaves them alone.
    pub(super) fn fault(&mut self, pattern: &Pattern) -> Option<&'static str> {
        let total =
            |runs: &Vec<(u32, Colour)>| runs.iter().map(|run| Int::from(run.0)).sum::<Int>();
        if self.runs.as_ref().is_some_and(|runs| total(runs) != pattern.population()) {
            self.give_up("do not match the cells");
        }
        self.fault
    }

    pub(super) fn paint(&self, pattern: Pattern) -> Result<Pattern> {
        let Some(runs) = &self.runs else { return Ok(pattern) };
        let mut builder = Builder::new(pattern.context());
        let each = |(count, colour): &(u32, Colour)| iter::repeat_n(*colour, *count as usize);
        for (cell, colour) in pattern.cells().zip(runs.iter().flat_map(each)) {
            pattern.control().check()?;
            builder.add_coloured(&cell, colour)?;
        }
        Ok(builder.finish()?.with_colour(true))
    }
}

fn parse_run(word: &str) -> Option<(u32, Colour)> {
    let (count, hex) = word.split_once('*').unwrap_or(("1", word));
    Some((count.parse().ok()?, parse_hex(hex)?))
}

/// Reads `rrggbb`.
pub(super) fn parse_hex(hex: &str) -> Option<Colour> {
    u32::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 6).map(Colour::from_bits)
}

pub(super) fn write(pattern: &Pattern, output: &mut Output) -> Result<()> {
    let mut colours = pattern.coloured_cells().map(|(_, colour)| colour).peekable();
    loop {
        output.put(format_args!("{MARK}{VERSION}"))?;
        for _ in 0..RUNS_PER_LINE {
            let Some(colour) = colours.next() else { break };
            let mut count = 1;
            while colours.next_if_eq(&colour).is_some() {
                pattern.control().check()?;
                count += 1;
            }
            match count {
                1 => output.put(format_args!(" {:06x}", colour.bits())),
                _ => output.put(format_args!(" {count}*{:06x}", colour.bits())),
            }?;
        }
        output.line("")?;
        if colours.peek().is_none() {
            return Ok(());
        }
    }
}
