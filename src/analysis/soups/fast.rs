//! The fast path: steps a soup without its `ships`, and takes its census by `table`.
//!
//! It proves what it says, or else gives up. What it learns from one soup makes later ones quicker.

use super::period::PeriodDetector;
use super::ships::Ships;
use super::slow::Effort;
use super::table::{Table, Verdict};
use crate::analysis::cells::Cell;
use crate::control::Control;
use crate::error::Result;
use crate::rule::Rule;
use crate::tiles::Field;

/// The generations between sweeps. It is an even number of the field's longest steps, so that ash
/// stays asleep. A longer one has ships lifted later, and a shorter one has more sweeps.
const STRIDE: u64 = 24;

/// It gives up on a soup after so many generations, or after computing so many tiles.
pub(super) const MAX_GENERATIONS: u64 = 1 << 15;
const MAX_TILES: u64 = 1 << 19;

/// The horizons of the looks at a soup that seems to have settled. It gives up after the last.
const HORIZONS: [usize; 8] = [16, 64, 256, 256, 256, 256, 256, 256];

pub(super) enum Ending {
    Settled(Effort),
    /// Its population repeats, but it has parts that are beyond the table.
    Unproved,
    StillActive,
}

/// What the fast path keeps from soup to soup.
pub(super) struct FastPath {
    field: Field,
    ships: Ships,
    table: Table,
    /// 2 if the background flips, so that a sweep sees only every second phase; else 1.
    background_period: usize,
}

impl FastPath {
    pub(super) fn new(rule: &Rule, control: &Control) -> Result<Self> {
        let background_period = if rule.alternates() { 2 } else { 1 };
        Ok(Self {
            field: Field::new([false, true].map(|is_odd| rule.transition(is_odd)), control)?,
            ships: Ships::default(),
            table: Table::new(rule, background_period),
            background_period,
        })
    }

    pub(super) fn settle(&mut self, soup: &[Cell], control: &Control) -> Result<Ending> {
        self.load(soup)?;
        let (mut detector, mut repeats) = (PeriodDetector::default(), false);
        let (mut tiles, mut failures, mut next_look) = (0, 0, 0);
        while self.field.time() + STRIDE <= MAX_GENERATIONS && tiles <= MAX_TILES {
            tiles += self.field.advance(STRIDE, control)?;
            let has_only_ships = self.ships.sweep(&mut self.field)?;
            if self.field.time().is_multiple_of(2 * STRIDE) {
                repeats = detector.repeats_with(self.ships.changing_population(&self.field));
            }
            if !has_only_ships && !repeats {
                failures = 0;
            } else if self.field.time() as i64 >= next_look {
                let Some(horizon) = HORIZONS.get(failures) else { return Ok(Ending::Unproved) };
                let verdict =
                    self.table.inspect(&self.field, self.ships.lifted(), *horizon, control)?;
                for ship in self.table.new_ships() {
                    self.ships.learn(&ship, self.background_period);
                }
                match verdict {
                    Verdict::Settled => return Ok(Ending::Settled(self.effort(tiles))),
                    Verdict::Meeting(time) => next_look = time,
                    Verdict::Unproved => failures += 1,
                }
            }
            self.ships.exchange(&mut self.field, STRIDE as i64)?;
        }
        Ok(Ending::StillActive)
    }

    /// The objects of the soup that has just settled.
    pub(super) fn apgcodes(&self) -> impl Iterator<Item = &str> {
        self.table.parts().iter().flat_map(|part| &part.known.apgcodes).map(String::as_str)
    }

    /// The generation of the last sweep up to `limit`, and the soup's cells then.
    pub(super) fn advance(
        &mut self,
        soup: &[Cell],
        limit: u64,
        control: &Control,
    ) -> Result<(u64, Vec<Cell>)> {
        self.load(soup)?;
        for _ in 0..limit / STRIDE {
            self.field.advance(STRIDE, control)?;
            self.ships.sweep(&mut self.field)?;
            self.ships.exchange(&mut self.field, STRIDE as i64)?;
        }
        let now = self.field.time();
        let lifted = self.ships.lifted().flat_map(|ship| ship.cells_at(now as i64));
        let mut cells: Vec<Cell> = self.field.cells().map(Cell::from).chain(lifted).collect();
        cells.sort_unstable();
        Ok((now, cells))
    }

    #[cfg(test)]
    pub(super) fn lifted_count(&self) -> usize {
        self.ships.lifted().count()
    }

    fn load(&mut self, soup: &[Cell]) -> Result<()> {
        self.field.clear();
        self.ships.clear();
        self.field.add_cells(soup.iter().map(|cell| (*cell).into()))
    }

    fn effort(&self, tiles: u64) -> Effort {
        let generations = self.field.time();
        let mut effort = Effort { generations, tiles, ships: 0, cells: 0, longest_period: 0 };
        for part in self.table.parts() {
            let orbit = &part.known.part.orbit;
            effort.ships += u64::from(part.known.moves());
            effort.cells += orbit.phases[0].len() as u64;
            effort.longest_period = effort.longest_period.max(orbit.period() as u64);
        }
        effort
    }
}
