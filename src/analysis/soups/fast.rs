//! The fast path: steps soups side by side without their `ships`, and takes their census by `table`.
//!
//! It proves what it says, or else gives up. What it learns from one soup makes later ones quicker.

use std::ops::Range;
use std::rc::Rc;

use super::known::KnownPart;
use super::period::PeriodDetector;
use super::plot::{PLOTS, SoupPlot};
use super::ships::{ShipShapes, Ships};
use super::slow::Effort;
use super::table::{ClusterTable, SoupVerdict};
use crate::analysis::cells::Cell;
use crate::control::Control;
use crate::error::Result;
use crate::rule::Rule;
use crate::tiles::Field;

/// The generations between sweeps. It is an even number of the field's longest steps, so that ash
/// stays asleep. A longer one has ships lifted later, and a shorter one has more sweeps.
const STRIDE: u64 = 24;

/// It gives up on a soup after so many generations, or after computing about so many tiles.
pub(super) const MAX_GENERATIONS: u64 = 1 << 15;
const MAX_WORK: u64 = 1 << 19;

/// A tile that a sweep finds changed stands for this many that were computed, which is generous.
const WORK_PER_CHANGE: u64 = 2 * STRIDE / Field::STRIDE as u64;

/// It also gives up on a soup that has been in more tiles than this. When the whole field has as
/// many, it takes no more soups until it has been cleared.
const MAX_TILES: usize = 1 << 12;

/// The horizons of the looks at a soup that seems to have settled. It gives up after the last.
const HORIZONS: [usize; 8] = [16, 64, 256, 256, 256, 256, 256, 256];

pub(super) enum FastEnding {
    Settled(SettledSoup),
    /// Its population repeats, but it has parts that are beyond the table. Or it is too large.
    Unproved,
    StillActive,
}

pub(super) struct SettledSoup {
    pub(super) parts: Vec<Rc<KnownPart>>,
    pub(super) effort: Effort,
    /// About when it settled. This is a guess, which may be too early or too late.
    pub(super) quiet_from: u64,
}

/// What the fast path keeps from soup to soup.
pub(super) struct FastPath {
    field: Field,
    /// Each in its plot. Those that are not running are only kept for their memory.
    runs: [SoupRun; PLOTS],
    shapes: ShipShapes,
    table: ClusterTable,
}

struct SoupRun {
    plot: SoupPlot,
    ships: Ships,
    progress: Option<SoupProgress>,
}

/// How far a soup has come.
#[derive(Default)]
struct SoupProgress {
    number: u64,
    /// The field's time at its generation 0.
    start: u64,
    work: u64,
    detector: PeriodDetector,
    repeats: bool,
    /// How many looks in a row have proved nothing.
    failures: usize,
    /// In the field's time.
    next_look: i64,
}

impl FastPath {
    pub(super) fn new(rule: &Rule, control: &Control) -> Result<Self> {
        // If the background flips, a sweep sees only every second phase.
        let background_period = if rule.alternates() { 2 } else { 1 };
        let mut field = Field::new([false, true].map(|is_odd| rule.transition(is_odd)), control)?;
        field.keep_empty_tiles();
        let run =
            |place| SoupRun { plot: SoupPlot::new(place), ships: Ships::default(), progress: None };
        Ok(Self {
            field,
            runs: std::array::from_fn(run),
            shapes: ShipShapes::new(background_period),
            table: ClusterTable::new(rule, background_period),
        })
    }

    /// How each of the soups with these numbers ends.
    pub(super) fn settle(
        &mut self,
        numbers: Range<u64>,
        soup: impl Fn(u64) -> Result<Vec<Cell>>,
        control: &Control,
    ) -> Result<Vec<FastEnding>> {
        let mut endings: Vec<FastEnding> = numbers.clone().map(|_| FastEnding::Unproved).collect();
        let mut waiting = numbers.clone();
        self.clear();
        loop {
            for place in 0..PLOTS {
                while self.runs[place].progress.is_none()
                    && self.field.tile_count() <= MAX_TILES
                    && let Some(number) = waiting.next()
                {
                    self.start(place, number, &soup(number)?)?;
                }
            }
            if self.runs.iter().all(|run| run.progress.is_none()) {
                if waiting.is_empty() {
                    return Ok(endings);
                }
                self.clear();
                continue;
            }
            self.step(control)?;
            for place in 0..PLOTS {
                let ending = self.ending(place, control)?;
                let SoupRun { plot, ships, progress } = &mut self.runs[place];
                if let Some(ending) = ending
                    && let Some(SoupProgress { number, .. }) = progress.take()
                {
                    endings[(number - numbers.start) as usize] = ending;
                    self.clear_plot(place);
                } else if progress.is_some() {
                    ships.exchange(&mut self.field, plot, STRIDE as i64)?;
                }
            }
        }
    }

    /// The generation of the last sweep up to `limit`, and the soup's cells then.
    pub(super) fn advance(
        &mut self,
        soup: &[Cell],
        limit: u64,
        control: &Control,
    ) -> Result<(u64, Vec<Cell>)> {
        if !self.run_alone(soup, limit, control)? {
            return Ok((0, soup.to_vec()));
        }
        let (now, SoupRun { plot, ships, .. }) = (self.field.time(), &self.runs[0]);
        let lifted = ships.lifted().flat_map(|ship| ship.cells_at(now as i64));
        let cells = self.field.cells().map(Cell::from).chain(lifted);
        let mut cells: Vec<Cell> = cells.map(|cell| cell - plot.origin()).collect();
        cells.sort_unstable();
        Ok((now, cells))
    }

    /// Whether one look, at the last sweep up to `limit`, proves that the soup has settled.
    pub(super) fn settles_by(
        &mut self,
        soup: &[Cell],
        limit: u64,
        longest_period: u64,
        control: &Control,
    ) -> Result<bool> {
        Ok(self.run_alone(soup, limit, control)?
            && matches!(self.look(0, longest_period as usize, control)?, SoupVerdict::Settled))
    }

    #[cfg(test)]
    pub(super) fn lifted_count(&self) -> usize {
        self.runs[0].ships.lifted().count()
    }

    /// Runs a soup in the first plot, if it is not too large, to the last sweep up to `limit`.
    fn run_alone(&mut self, soup: &[Cell], limit: u64, control: &Control) -> Result<bool> {
        self.clear();
        self.start(0, 0, soup)?;
        if self.runs[0].progress.is_none() || limit > MAX_GENERATIONS {
            return Ok(false);
        }
        for _ in 0..limit / STRIDE {
            let SoupRun { plot, ships, .. } = &mut self.runs[0];
            ships.exchange(&mut self.field, plot, STRIDE as i64)?;
            self.step(control)?;
        }
        Ok(true)
    }

    fn clear(&mut self) {
        for run in &mut self.runs {
            run.plot.clear(&mut self.field);
            run.progress = None;
        }
        self.field.clear();
    }

    fn clear_plot(&mut self, place: usize) {
        self.note_earlier_changes();
        self.runs[place].plot.clear(&mut self.field);
    }

    /// Puts a soup in an empty plot, unless it is too large.
    fn start(&mut self, place: usize, number: u64, soup: &[Cell]) -> Result<()> {
        if soup.len() <= MAX_TILES {
            let SoupRun { plot, ships, progress } = &mut self.runs[place];
            let origin = plot.origin();
            plot.flip(soup.iter().map(|cell| *cell + origin), &mut self.field)?;
            ships.clear();
            *progress =
                Some(SoupProgress { number, start: self.field.time(), ..SoupProgress::default() });
        }
        Ok(())
    }

    /// Advances every soup to the next sweep, which shows each the tiles that have changed.
    fn step(&mut self, control: &Control) -> Result<()> {
        self.runs.iter_mut().for_each(|run| run.ships.begin_sweep());
        self.field.advance(STRIDE, control)?;
        let now = self.field.time() as i64;
        self.field.take_changed(|tile, corner, core| {
            let SoupRun { plot, ships, .. } = &mut self.runs[SoupPlot::place_of(corner)];
            if !core.is_empty() {
                plot.note(tile);
                ships.sweep(tile, corner, core, &self.shapes, now);
            }
            Ok(())
        })
    }

    /// A sweep sees only the field's present layer, and a tile may have cells in the other alone.
    fn note_earlier_changes(&mut self) {
        self.field.take_changed_earlier(|tile, corner, core| {
            if !core.is_empty() {
                self.runs[SoupPlot::place_of(corner)].plot.note(tile);
            }
        });
    }

    /// How the soup in a plot has ended, if the latest sweep shows that it has.
    #[inline]
    fn ending(&mut self, place: usize, control: &Control) -> Result<Option<FastEnding>> {
        let SoupRun { plot, ships, progress: Some(progress) } = &mut self.runs[place] else {
            return Ok(None);
        };
        let (now, age) = (self.field.time(), self.field.time() - progress.start);
        progress.work += WORK_PER_CHANGE * ships.changed_tiles() as u64;
        if age.is_multiple_of(2 * STRIDE) {
            progress.repeats =
                progress.detector.repeats_with(ships.changing_population(&self.field));
        }
        if age + STRIDE > MAX_GENERATIONS
            || progress.work > MAX_WORK
            || plot.tiles().len() > MAX_TILES
        {
            return Ok(Some(FastEnding::StillActive));
        }
        if !ships.are_all_that_changed() && !progress.repeats {
            progress.failures = 0;
            return Ok(None);
        }
        if (now as i64) < progress.next_look {
            return Ok(None);
        }
        let Some(horizon) = HORIZONS.get(progress.failures) else {
            return Ok(Some(FastEnding::Unproved));
        };
        let verdict = self.look(place, *horizon, control)?;
        let progress = self.runs[place].progress.as_mut().expect("it is still running");
        match verdict {
            SoupVerdict::Settled => {
                return Ok(Some(FastEnding::Settled(progress.settled(age, &mut self.table))));
            }
            SoupVerdict::Meeting(time) => progress.next_look = time,
            SoupVerdict::Unproved => progress.failures += 1,
        }
        Ok(None)
    }

    fn look(&mut self, place: usize, horizon: usize, control: &Control) -> Result<SoupVerdict> {
        self.note_earlier_changes();
        let SoupRun { plot, ships, .. } = &self.runs[place];
        let verdict = self.table.inspect(&self.field, plot, ships.lifted(), horizon, control)?;
        self.table.new_ships().for_each(|ship| self.shapes.learn(&ship));
        Ok(verdict)
    }
}

impl SoupProgress {
    /// Takes the parts from a table that has just proved the soup settled.
    fn settled(&self, generations: u64, table: &mut ClusterTable) -> SettledSoup {
        let parts = table.take_parts();
        let mut effort =
            Effort { generations, tiles: self.work, ships: 0, cells: 0, longest_period: 0 };
        for known in &parts {
            effort.ships += u64::from(known.moves());
            effort.cells += known.part.orbit.phases[0].len() as u64;
            effort.longest_period = effort.longest_period.max(known.part.orbit.period() as u64);
        }
        let quiet_for = 2 * STRIDE * self.detector.periodic_samples();
        SettledSoup { parts, effort, quiet_from: generations.saturating_sub(quiet_for) }
    }
}
