//! Cell data: items of an optional count and a tag, which may be split anywhere across lines.

use std::hint::select_unpredictable;
use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::formats::limits::MAX_LIVE_RUN;
use crate::formats::reading::Reading;
use crate::formats::text::{FilePlace, Line, Lines, MAX_NUMBER_DIGITS, file_number};
use crate::geometry::{Int, MAX_TYPED_BITS};
use crate::rule::State;
use crate::universe::{Pattern, StateBuilder};

/// A count of up to this many digits fits a machine integer.
const SHORT_COUNT_DIGITS: usize = 18;

/// How many states each further letter of a prefix is worth.
const STATES_PER_PREFIX: u32 = 24;

const HINT: &str = "write `b` for dead, `o` for alive, `$` to end a row and `!` to end the pattern";

/// A parser that is fed one line after another.
pub(in crate::formats) struct Body {
    builder: StateBuilder,
    x: Int,
    y: Int,
    /// The count that awaits its tag: where it starts, and its digits.
    count_start: FilePlace,
    digits: Vec<u8>,
    /// The letters that are prefixes.
    prefixes: RangeInclusive<u8>,
    /// One of those. It is a prefix if a capital follows, and otherwise a cell.
    prefix: Option<u8>,
    /// Whether every capital is a live cell's age. Otherwise, with two states, `B` is dead, both
    /// as a `b` in upper case and as state 2 of a History rule.
    has_ages: bool,
    /// Whether a letter that is no state has been read as a live cell.
    has_other_letters: bool,
}

impl Body {
    pub(in crate::formats) fn new(lines: &Lines, reading: &Reading) -> Self {
        Self {
            builder: StateBuilder::new(&reading.options.context),
            x: Int::ZERO,
            y: Int::ZERO,
            count_start: lines.place().clone(),
            digits: Vec::new(),
            prefixes: b'p'..=b'y',
            prefix: None,
            has_ages: false,
            has_other_letters: false,
        }
    }

    /// For MCell, in whose two-state games the higher states are the ages of live cells. Its
    /// other games have prefixes of their own.
    pub(in crate::formats) fn with_ages(lines: &Lines, reading: &Reading) -> Self {
        let prefixes = if reading.keeps_states() { b'a'..=b'j' } else { b'p'..=b'y' };
        Self { has_ages: true, prefixes, ..Self::new(lines, reading) }
    }

    /// Reads a piece of a line. If it holds the closing `!`, returns what follows that.
    pub(in crate::formats) fn read<'a>(
        &mut self,
        line: &Line,
        data: &'a str,
        reading: &mut Reading,
    ) -> Result<Option<&'a str>> {
        let first_column = line.column_of(data);
        let (mut next, can_skim) = (0, !self.prefixes.contains(&b'b'));
        loop {
            if can_skim && self.digits.is_empty() && self.prefix.is_none() {
                next += self.skim(&data.as_bytes()[next..])?;
            }
            let (at, Some(&byte)) = (next, data.as_bytes().get(next)) else { return Ok(None) };
            next += 1;
            let place = || line.place_of(&data[at..]);
            if let Some(prefix) = self.prefix
                && !byte.is_ascii_whitespace()
            {
                self.prefix = None;
                if let b'A'..=b'X' = byte {
                    let high = u32::from(prefix - self.prefixes.start() + 1) * STATES_PER_PREFIX;
                    self.cells(reading.state(high + u32::from(byte - b'A') + 1, place)?)?;
                    continue;
                }
                self.cells(State::ALIVE)?;
            }
            match byte {
                b'0'..=b'9' => self.digit(byte, line.number(), first_column + at)?,
                _ if self.prefixes.contains(&byte) => self.prefix = Some(byte),
                b'b' | b'.' => self.cells(State::DEAD)?,
                b'o' => self.cells(State::ALIVE)?,
                b'$' => {
                    let rows = self.count()?;
                    self.y += rows;
                    self.x = Int::ZERO;
                }
                b'!' => return Ok(Some(&data[at + 1..])),
                b'B' if !self.has_ages && !reading.keeps_states() => {
                    reading.note_state(2, place);
                    reading.has_dead_b = true;
                    self.cells(State::DEAD)?;
                }
                b'A'..=b'X' => self.cells(reading.state(u32::from(byte - b'A') + 1, place)?)?,
                _ if byte.is_ascii_alphabetic() => {
                    self.has_other_letters = true;
                    self.cells(State::ALIVE)?;
                }
                _ if byte.is_ascii_whitespace() => {}
                _ => return Err(line.unexpected(&data[at..], "the cell data", HINT)),
            }
        }
    }

    /// The fast path: takes as many items like `o` and `3b` as fit one word of cells, and adds
    /// them at once. Returns how many bytes they took.
    #[inline]
    fn skim(&mut self, bytes: &[u8]) -> Result<usize> {
        let (mut at, mut width, mut word) = (0, 0, 0_u64);
        while let [first, second, ..] = bytes[at..] {
            // Branch-free, since in a soup no branch could be predicted.
            let is_counted = matches!(first, b'1'..=b'9');
            let (count, tag) = select_unpredictable(is_counted, (first & 15, second), (1, first));
            if !matches!(tag, b'b' | b'o') || width + count > 64 {
                break;
            }
            word |= (((1 << count) - 1) * u64::from(tag == b'o')) << width;
            width += count;
            at += 1 + usize::from(is_counted);
        }
        if word != 0 {
            self.builder.live().add_bits(&self.x, &self.y, word)?;
        }
        self.x += u32::from(width);
        Ok(at)
    }

    /// The cells, with the first row's first cell at (0, 0).
    pub(in crate::formats) fn finish(mut self, reading: &mut Reading) -> Result<Pattern> {
        if self.has_other_letters && (reading.overlay().is_some() || reading.keeps_states()) {
            reading.note("letters that are no states were read as live cells; states are capitals");
        }
        if self.prefix.is_some() {
            self.cells(State::ALIVE)?;
        }
        if !self.digits.is_empty() {
            return Err(self.count_start.error("this run count has no tag", HINT));
        }
        self.builder.finish()
    }

    #[inline]
    fn digit(&mut self, digit: u8, line: usize, column: usize) -> Result<()> {
        if self.digits.is_empty() {
            (self.count_start.line, self.count_start.column) = (line, column);
        }
        self.digits.push(digit);
        if self.digits.len() > MAX_NUMBER_DIGITS { Err(self.too_large()) } else { Ok(()) }
    }

    /// Takes the count that was waiting, which is 1 if none was.
    #[inline]
    fn count(&mut self) -> Result<Int> {
        let count = match self.digits.len() {
            0 => return Ok(Int::ONE),
            1..=SHORT_COUNT_DIGITS => {
                let append = |value: i64, digit: &u8| 10 * value + i64::from(digit - b'0');
                self.digits.iter().fold(0, append).into()
            }
            _ => file_number(&String::from_utf8_lossy(&self.digits))
                .ok_or_else(|| self.too_large())?,
        };
        self.digits.clear();
        if count.is_zero() {
            return Err(self.count_start.error("a run count of 0", "counts start at 1"));
        }
        Ok(count)
    }

    #[inline]
    fn cells(&mut self, state: State) -> Result<()> {
        let count = self.count()?;
        if state.is_alive() {
            let length = count.to::<u64>().filter(|length| *length <= MAX_LIVE_RUN);
            let length = length.ok_or_else(|| self.too_large())?;
            self.builder.add_run(&self.x, &self.y, length, state)?;
        }
        self.x += count;
        Ok(())
    }

    #[cold]
    fn too_large(&self) -> Error {
        let problem = format!(
            "the run count is too large: the limit is 2^{} live cells, or 2^{MAX_TYPED_BITS} dead",
            MAX_LIVE_RUN.ilog2()
        );
        self.count_start.past_limit(&problem)
    }
}
