//! Finds the period of a counter: a small machine, mostly at rest, that takes very long to come round.
//!
//! Like `explore`, this takes baby steps and giant steps, but the giant ones are macro steps, which
//! cost a counter the same at any length.

use super::cells::{HashedBitmap, Listing, MacroStepper};
use super::cycle::{Cycle, least_period};
use super::memory::LazyReservation;
use super::strides::times_of_equal_key;
use super::universes::width;
use super::work::{DEFAULT_WORK, Work};
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::universe::Universe;

const MAX_WIDTH: i64 = 1 << 11;
const MAX_CELLS: u64 = 1 << 16;

/// With more births and deaths in a generation, too many signals are under way for a step to recur.
const MAX_HEAT: usize = 1 << 9;

/// The search may spend `FREE_WORK`, plus a unit for each generation that it has covered, and
/// `MAX_WORK` at most. So it soon ends where macro steps are seldom found in the cache.
const FREE_WORK: u64 = DEFAULT_WORK / 16;
const MAX_WORK: u64 = DEFAULT_WORK;

/// A remembered generation, with the room that its table keeps spare.
const BYTES_PER_BABY_STEP: u64 = 48;

struct CounterSearch<'a> {
    stepper: MacroStepper,
    start: HashedBitmap,
    work: Work<'a>,
    /// Whether a comparison could not be made.
    has_failed: bool,
}

/// `None` if the pattern is no counter, or its period is out of reach.
pub(super) fn counter_cycle(universe: &Universe) -> Result<Option<Cycle>> {
    let (rule, control) = (universe.rule(), universe.pattern().control());
    if rule.grid().is_some() || rule.alternates() || width(universe) > MAX_WIDTH {
        return Ok(None);
    }
    let Some(listing) = Listing::of(universe, MAX_CELLS)? else { return Ok(None) };
    let made = MacroStepper::new(&listing.cells, rule.transition(false), control)?;
    let Some((stepper, start)) = made.filter(|(_, start)| start.heat() <= MAX_HEAT) else {
        return Ok(None);
    };
    let work = Work::new(control, MAX_WORK);
    let mut counter = CounterSearch { stepper, start, work, has_failed: false };
    let Some([member, later]) = counter.generations_of_equal_hash()? else { return Ok(None) };
    if !counter.recurs(member, later - member)? {
        return Ok(None);
    }
    let first = counter.start_of_cycle(member, later - member)?;
    let recurs = |time: &Int| {
        Ok(counter.recurs(first, time.to().expect("it divides a u64"))?.then(Point::default))
    };
    let (period, displacement) =
        least_period((later - member).into(), Point::default(), false, control, recurs)?;
    if counter.has_failed {
        return Ok(None);
    }
    Ok(Some(Cycle { first: universe.advanced(first)?, period, displacement }))
}

impl CounterSearch<'_> {
    fn generations_of_equal_hash(&mut self) -> Result<Option<[u64; 2]>> {
        let mut memory = LazyReservation::default();
        times_of_equal_key(
            &self.start,
            |bitmap| Ok(bitmap.hash),
            |bitmap, generations, work| self.stepper.advance(bitmap, generations, work),
            |time, stride, work| {
                if work.spent() >= FREE_WORK + time {
                    return Ok(false);
                }
                memory.cover(stride as usize, BYTES_PER_BABY_STEP, work.control())?;
                Ok(true)
            },
            &mut self.work,
        )
    }

    /// Whether generation `from` is back `time` generations later. This compares cells.
    fn recurs(&mut self, from: u64, time: u64) -> Result<bool> {
        let (mut one, mut other) = (self.start.clone(), self.start.clone());
        self.has_failed |= !self.stepper.advance(&mut one, from, &mut self.work)?
            || !self.stepper.advance(&mut other, from + time, &mut self.work)?;
        Ok(!self.has_failed && one == other)
    }

    /// Bisects for the first generation of the cycle that has this `member`.
    fn start_of_cycle(&mut self, member: u64, multiple: u64) -> Result<u64> {
        let (mut least, mut most) = (0, if self.recurs(0, multiple)? { 0 } else { member });
        while least < most {
            let middle = least.midpoint(most);
            match self.recurs(middle, multiple)? {
                true => most = middle,
                false => least = middle + 1,
            }
        }
        Ok(most)
    }
}
