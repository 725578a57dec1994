//! Follows a sample of a tape until its lap is known, and proves the lap if that is affordable.
//!
//! The sample is the pattern with only the foremost ships of each lane. It has no long streams that
//! pass each other, so it is quick to run, even until a reflector that now stands idle is reached.

use super::lanes::TapeSnapshot;
use super::laps::{Lap, Reflections};
use crate::analysis::cycle::{Claim, Cycle};
use crate::analysis::numbers::lcm;
use crate::analysis::universes::{report, width};
use crate::analysis::work::{DEFAULT_WORK, StepCost, Work};
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::universe::{Builder, Universe};

/// A narrower loop has so short a lap that the search soon finds it.
const MIN_WIDTH: i64 = 1 << 10;

const FOLLOWING_WORK: u64 = DEFAULT_WORK;

/// The sample is followed for so many generations for each cell of its width, at most.
const GENERATIONS_PER_CELL: i64 = 256;

/// It is looked at four times in a doubling, but not in steps shorter than 2 to this power.
const LEAST_STRIDE_EXPONENT: u32 = 10;

/// A stride is priced as one of this length, since most of it is free flight.
const PRICED_STRIDE: u64 = 1 << 10;

/// The sample is lost once none of its runs has been seen in so many looks.
const MAX_LOOKS_IN_VAIN: u32 = 8;

/// A lap is believed when the sample has run this many times as long as it took to show it. By then
/// the ships have left any lanes inside the reflectors.
const CONFIRMING_FACTOR: i64 = 3;

/// A proof sends each ship through every reflector, so it is priced by the ship.
const PROOF_WORK: u64 = 4 * DEFAULT_WORK;
const PROOF_WORK_PER_SHIP: u64 = 1 << 16;

/// A pattern whose ships were seen to go round.
pub(in crate::analysis) struct Tape {
    pub(in crate::analysis) lap: Lap,
    ships: u64,
    sample: Universe,
}

pub(in crate::analysis) enum Prediction {
    Proved(Box<Cycle>),
    /// The proof would take too long.
    Unproved(Lap),
    /// The tape goes round, but the pattern does not come back with it.
    Refuted,
}

impl Tape {
    pub(in crate::analysis) fn find(start: &Universe) -> Result<Option<Self>> {
        if start.rule().grid().is_some() || width(start) < MIN_WIDTH {
            return Ok(None);
        }
        let work = &mut Work::on_the_side(start.pattern().control(), FOLLOWING_WORK);
        let Some(mut snapshot) = TapeSnapshot::of(start, work)? else { return Ok(None) };
        let ships = snapshot.lanes.values().map(|flights| flights.len() as u64).sum();
        // The ships on one lane are all within one lap.
        let spans = snapshot.lanes.values().map(|all| &all[all.len() - 1].timing - &all[0].timing);
        let least = spans.max().unwrap_or_default();
        snapshot.thin_out();
        let Some(reflections) = Reflections::new(&snapshot) else { return Ok(None) };
        let sample = cells_of(&snapshot, start)?;
        let horizon = &snapshot.width * GENERATIONS_PER_CELL;
        let Some(mut lap) = follow(&sample, reflections, &least, &horizon, work)? else {
            return Ok(None);
        };
        // An oscillator that stands by has to come round too.
        if lap.displacement == Point::default() {
            let periods = snapshot.standing.iter().map(|placed| placed.part.orbit.period().into());
            lap.period = periods.fold(lap.period, |common, period: Int| lcm(&common, &period));
        }
        Ok(Some(Self { lap, ships, sample }))
    }

    /// Runs the pattern for a lap, unless that is beyond a fixed amount of work.
    pub(in crate::analysis) fn prove(self, start: &Universe) -> Result<Prediction> {
        let check = |universe: &Universe, price: u64| {
            let mut work = Work::new(start.pattern().control(), PROOF_WORK).with_triple_overdraft();
            Cycle::check(universe, &self.lap.period, price, &mut work)
        };
        Ok(match check(start, self.ships * PROOF_WORK_PER_SHIP)? {
            Claim::Holds(cycle) => Prediction::Proved(cycle),
            Claim::Fails => Prediction::Refuted,
            Claim::Unchecked if self.lap.displacement != Point::default() => {
                Prediction::Unproved(self.lap)
            }
            // A standing loop may be the memory of a gun or a constructor. If it is only a loop, then
            // it comes back just as well with fewer ships.
            Claim::Unchecked => match check(&self.sample, 0)? {
                Claim::Holds(_) => Prediction::Unproved(self.lap),
                Claim::Fails | Claim::Unchecked => Prediction::Refuted,
            },
        })
    }
}

/// The universe that has just what the snapshot has.
fn cells_of(snapshot: &TapeSnapshot, like: &Universe) -> Result<Universe> {
    let ships = snapshot.lanes.values().flatten().map(|flight| &flight.placed);
    let objects = ships.chain(&snapshot.standing).flat_map(|placed| placed.cells_at(&Int::ZERO));
    let mut builder = Builder::new(like.pattern().context());
    objects.chain(snapshot.active.iter().cloned()).try_for_each(|cell| builder.add_cell(&cell))?;
    like.with_cells(builder.finish()?)
}

/// Runs the sample for `horizon` generations at most, until it shows a lap longer than `least`.
fn follow(
    sample: &Universe,
    mut reflections: Reflections<'_>,
    least: &Int,
    horizon: &Int,
    work: &mut Work<'_>,
) -> Result<Option<Lap>> {
    let price = StepCost::of(sample).of_repeated(PRICED_STRIDE);
    let (mut state, mut time, mut looks_in_vain) = (sample.clone(), Int::ZERO, 0);
    // The likeliest lap, and the time at which it is believed.
    let mut suspected: Option<(Lap, Int)> = None;
    while suspected.is_some() || time < *horizon && looks_in_vain < MAX_LOOKS_IN_VAIN {
        let stride = Int::power_of_two(time.bits().saturating_sub(3).max(LEAST_STRIDE_EXPONENT));
        let Some(later) = work.advance(&state, &stride, price)? else { break };
        (state, time) = (later, time + stride);
        report(&state, None);
        if state.pattern().population() > sample.pattern().population() * 4 {
            break;
        }
        let Some(snapshot) = TapeSnapshot::of(&state, work)? else { break };
        looks_in_vain = if reflections.note(&snapshot) { 0 } else { looks_in_vain + 1 };
        let likeliest = reflections.lap(least, &time, work)?;
        suspected = match (suspected, likeliest) {
            (Some((lap, due)), Some(likeliest)) if lap == likeliest && time >= due => {
                return Ok(Some(lap));
            }
            (Some((lap, due)), Some(likeliest)) if lap == likeliest => Some((lap, due)),
            (_, likeliest) => likeliest.map(|lap| (lap, &time * CONFIRMING_FACTOR)),
        };
    }
    Ok(None)
}
