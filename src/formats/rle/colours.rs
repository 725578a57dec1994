//! Colours, in lines that other programs take for comments: `#COLOURS v1 3*ff0000 00ff00`.
//!
//! The lines together give one colour to each live cell, row by row.

use std::iter;

use crate::colour::Colour;
use crate::error::Result;
use crate::formats::output::Output;
use crate::formats::reading::Reading;
use crate::geometry::Int;
use crate::universe::{Builder, Pattern};

/// A saved comment always has a space after `#C`, so it cannot pass for this.
pub(super) const MARK: &str = "#COLOURS v";
const VERSION: &str = "1";
const RUNS_PER_LINE: usize = 8;

/// The colour lines that have been read. No fault in them keeps the cells from loading.
#[derive(Default)]
pub(super) enum Colours {
    #[default]
    Absent,
    Runs(Vec<(u32, Colour)>),
    Unusable(&'static str),
}

impl Colours {
    /// Reads what follows [`MARK`] on a line.
    pub(super) fn read(&mut self, line: &str, reading: &Reading) -> Result<()> {
        let control = reading.options.context.control();
        if let Self::Absent = self {
            *self = Self::Runs(Vec::new());
        }
        let Self::Runs(runs) = self else { return Ok(()) };
        let mut words = line.split_ascii_whitespace();
        if words.next() != Some(VERSION) {
            *self = Self::Unusable("are in a newer version of the format");
            return Ok(());
        }
        for word in words {
            control.check()?;
            let Some(run) = parse_run(word) else {
                *self = Self::Unusable("are damaged");
                break;
            };
            runs.try_reserve(1).map_err(|_| control.out_of_memory())?;
            runs.push(run);
        }
        Ok(())
    }

    pub(super) fn paint(self, pattern: Pattern, reading: &mut Reading) -> Result<Pattern> {
        let total = |runs: &[(u32, Colour)]| runs.iter().map(|run| Int::from(run.0)).sum::<Int>();
        let fault = match self {
            Self::Absent => return Ok(pattern),
            Self::Unusable(fault) => fault,
            Self::Runs(runs) if total(&runs) != pattern.population() => "do not match the cells",
            Self::Runs(runs) => {
                let mut builder = Builder::new(pattern.context());
                let each = |(count, colour)| iter::repeat_n(colour, count as usize);
                for (cell, colour) in pattern.cells().zip(runs.into_iter().flat_map(each)) {
                    pattern.control().check()?;
                    builder.add_coloured(&cell, colour)?;
                }
                return Ok(builder.finish()?.with_colour(true));
            }
        };
        reading.note(&format!("the colours {fault}, so they were dropped"));
        Ok(pattern)
    }
}

fn parse_run(word: &str) -> Option<(u32, Colour)> {
    let (count, hex) = word.split_once('*').unwrap_or(("1", word));
    let bits = u32::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 6)?;
    Some((count.parse().ok()?, Colour::from_bits(bits)))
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
