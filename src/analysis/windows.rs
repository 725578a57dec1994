//! Finds a short period of a huge pattern with one jump, by first running a few small windows of it.
//!
//! Nothing moves faster than a cell a generation, so the middle of a window runs as it does in the
//! whole. If the whole comes back moved, so does its first cell, and so does the middle of every
//! window. The windows thus refute nearly every period exactly, and only what is left is tried.

use super::cycle::Cycle;
use super::work::{DEFAULT_WORK, StepCost, Work};
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::universe::Universe;

const MAX_PERIOD: u32 = 512;

/// What is compared reaches this far from a window's centre.
const COMPARED_RADIUS: u32 = 48;

/// A pattern of fewer squares is quick to search anyway.
const MIN_SQUARES: u64 = 1 << 12;

/// A window saves too little unless the whole has this many times its squares.
const MIN_SAVING: u64 = 4;

/// There is a window at the top, and at each further such part of the height.
const BANDS: u32 = 4;

/// The whole may fail this often. Each time, a window is added where it differs.
const MAX_FAILURES: u32 = 2;

const WINDOW_WORK: u64 = DEFAULT_WORK / 16;

/// The surroundings of one cell, run alone.
struct LocalWindow<'a> {
    whole: &'a Universe,
    compared: Rect,
    /// Only the cells that the cut cannot have spoilt.
    state: Universe,
    cost: StepCost,
}

/// The cycle of a pattern that is large, already in it, and back within `max` generations.
pub(super) fn cycle_by_windows(start: &Universe, max: Option<&Int>) -> Result<Option<Cycle>> {
    let start = &start.without_colour()?;
    let (pattern, rule) = (start.pattern(), start.rule());
    let squares = pattern.distinct_squares();
    if rule.grid().is_some() || squares < MIN_SQUARES {
        return Ok(None);
    }
    let centres = first_cells_of_bands(start)?;
    let mut windows: Vec<LocalWindow<'_>> =
        centres.iter().map(|centre| LocalWindow::around(centre, start)).collect::<Result<_>>()?;
    if windows.iter().any(|window| window.cost.squares() * MIN_SAVING > squares) {
        return Ok(None);
    }
    let mut work = Work::new(pattern.control(), WINDOW_WORK);
    let (mut later, mut failures) = (start.clone(), 0);
    let periods = (1..=MAX_PERIOD).filter(|period| !rule.alternates() || period % 2 == 0);
    'periods: for period in
        periods.take_while(|period| max.is_none_or(|max| *max >= Int::from(*period)))
    {
        if !windows[0].run_to(period, &mut work)? {
            break;
        }
        let Some(first) = windows[0].state.pattern().cells().next() else { continue };
        let displacement = &first - &centres[0];
        if displacement.x.abs().max(displacement.y.abs()) > Int::from(period) {
            continue;
        }
        for window in &mut windows {
            if !window.run_to(period, &mut work)? {
                break 'periods;
            }
            if !window.has_moved_by(&displacement)? {
                continue 'periods;
            }
        }
        later.goto(start.generation() + period)?;
        let moved_back = later.pattern().shift(-&displacement.x, -&displacement.y);
        if pattern.same_cells(&moved_back)? {
            return Ok(Some(Cycle { first: start.clone(), period: period.into(), displacement }));
        }
        failures += 1;
        match pattern.symmetric_difference(&moved_back)?.cells().next() {
            Some(cell) if failures <= MAX_FAILURES => {
                windows.insert(1, LocalWindow::around(&cell, start)?)
            }
            _ => break,
        }
    }
    Ok(None)
}

/// The first cell of the pattern, and the first from each of some lower rows on.
fn first_cells_of_bands(universe: &Universe) -> Result<Vec<Point>> {
    let pattern = universe.pattern();
    let Some(bounds) = pattern.bounds() else { return Ok(Vec::new()) };
    let mut cells = Vec::new();
    for band in 0..BANDS {
        let top = &bounds.y + (&bounds.height >> BANDS.ilog2()) * band;
        cells.extend(pattern.crop(&Rect { y: top, ..bounds.clone() })?.cells().next());
    }
    cells.dedup();
    Ok(cells)
}

impl<'a> LocalWindow<'a> {
    fn around(centre: &Point, whole: &'a Universe) -> Result<Self> {
        let compared = Rect::new(&centre.x, &centre.y, 1, 1).grown(COMPARED_RADIUS);
        let state = whole.with_cells(whole.pattern().crop(&unspoilt(&compared, 0))?)?;
        Ok(Self { whole, compared, cost: StepCost::of(&state), state })
    }

    /// Tells whether the work allowed it.
    fn run_to(&mut self, time: u32, work: &mut Work<'_>) -> Result<bool> {
        let step = self.whole.generation() + time - self.state.generation();
        if step.is_zero() {
            return Ok(true);
        }
        let price = self.cost.of_repeated(step.to().unwrap_or(u64::MAX));
        let Some(later) = work.advance(&self.state, &step, price)? else { return Ok(false) };
        self.state = later.with_cells(later.pattern().crop(&unspoilt(&self.compared, time))?)?;
        Ok(true)
    }

    fn has_moved_by(&self, displacement: &Point) -> Result<bool> {
        let moved_back = self.state.pattern().shift(-&displacement.x, -&displacement.y);
        moved_back.crop(&self.compared)?.same_cells(&self.whole.pattern().crop(&self.compared)?)
    }
}

/// Where a window is still right at this time. To the last, that holds the compared cells however
/// far they can have moved.
fn unspoilt(compared: &Rect, time: u32) -> Rect {
    compared.grown(2 * MAX_PERIOD - time)
}
