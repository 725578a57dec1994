//! Turns a multiple of a pattern's period into the period itself, and finds where its cycle starts.

use super::ash::{Ash, Separator, earliest};
use super::cells::Listing;
use super::equivalence::Equivalence;
use super::numbers::{common_motion, lcm, quotient};
use super::work::Work;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::{Int, Point};
use crate::phrase::{Term, phrase};
use crate::universe::Universe;

/// Factors are found by trial division up to here, which settles any number up to its square.
const MAX_TRIAL_DIVISOR: i64 = 1 << 24;

/// The work allowed for seeing how the objects on a torus move, and the longest period seen.
const DRIFT_WORK: u64 = 1 << 25;
const MAX_DRIFT_PERIOD: u64 = 1 << 12;

/// The hint of an error about a period that the user gave.
const SEARCH_HINT: &str = "leave out the period, and let it be searched for";

/// A cycle that has been confirmed by comparing cells.
pub(super) struct Cycle {
    /// The first generation that belongs to it.
    pub(super) first: Universe,
    pub(super) period: Int,
    pub(super) displacement: Point,
}

/// What a run shows of the claim that a pattern is back after some number of generations.
pub(super) enum Claim {
    Holds(Box<Cycle>),
    Fails,
    /// The work did not allow the run.
    Unchecked,
}

pub(super) fn require_positive_period(claimed: &Int) -> Result<()> {
    if *claimed < 1 {
        return Err(Error::invalid(format!("{claimed} cannot be a period"), "give 1 or more"));
    }
    Ok(())
}

pub(super) fn still_grows(reached: &Int, claimed: &Int) -> Error {
    let problem = format!(
        "the pattern still grows at generation {reached}, so it was not run for {claimed} generations"
    );
    Error::invalid(problem, SEARCH_HINT)
}

pub(super) fn does_not_repeat(claimed: &Int) -> Error {
    Error::invalid(format!("the pattern does not repeat after {claimed} generations"), SEARCH_HINT)
}

/// For a pattern that has the period, but has yet to enter its cycle.
pub(super) fn repeats_only_from(generation: &Int, claimed: &Int) -> Error {
    let problem = format!(
        "the pattern does not repeat after {claimed} generations, as its cycle starts only at generation {generation}"
    );
    Error::invalid(problem, phrase!["go there first, with ", Term::Operation("at")])
}

impl Cycle {
    /// Runs a pattern for the `claimed` generations, at this `price`, and compares.
    pub(super) fn check(
        start: &Universe,
        claimed: &Int,
        price: u64,
        work: &mut Work<'_>,
    ) -> Result<Claim> {
        let equivalence = Equivalence::new(start.rule());
        // Half of an even period has to be ruled out anyway, and on the way that costs nothing.
        let legs = if claimed.is_odd() { vec![claimed.clone()] } else { vec![claimed >> 1; 2] };
        let mut passed: Option<Universe> = None;
        if price > work.left() {
            return Ok(Claim::Unchecked);
        }
        for leg in &legs {
            let from = passed.as_ref().unwrap_or(start);
            let Some(later) = work.advance(from, leg, price / legs.len() as u64)? else {
                return Ok(Claim::Unchecked);
            };
            if let Some(moved) = equivalence.recurrence(start, &later)? {
                let (start, time) =
                    (std::slice::from_ref(start), later.generation() - start.generation());
                let cycle = Self::reached_by(start, passed.as_ref(), time, moved, &equivalence)?;
                return Ok(Claim::Holds(Box::new(cycle)));
            }
            passed = Some(later);
        }
        Ok(Claim::Fails)
    }

    /// The last of the `checkpoints` comes back after `multiple` generations, moved by `displacement`.
    /// A generation that was `passed` on the way is not run to again.
    pub(super) fn reached_by(
        checkpoints: &[Universe],
        passed: Option<&Universe>,
        multiple: Int,
        displacement: Point,
        equivalence: &Equivalence,
    ) -> Result<Self> {
        let member = &checkpoints[checkpoints.len() - 1];
        let after = |state: &Universe, time: &Int| match passed {
            Some(passed) if *passed.generation() == state.generation() + time => {
                equivalence.recurrence(state, passed)
            }
            _ => equivalence.recurrence(state, &state.advanced(time)?),
        };
        let (mut period, mut displacement) = match member.pattern().is_empty() {
            true => (Int::ONE, displacement),
            false => {
                let control = member.pattern().control();
                least_period(multiple, displacement, equivalence.wraps(), control, |time| {
                    after(member, time)
                })?
            }
        };
        // Two copies of an oscillator on a torus can swap phases, which looks like a move of the
        // whole. So the motion is taken from the objects themselves.
        if equivalence.wraps() && equivalence.along_infinite_sides(&displacement) != displacement {
            let (in_place, repeats) = equivalence.in_place(&displacement);
            let light = &period * member.rule().reach() as i64;
            let outruns_light = displacement.x.abs().max(displacement.y.abs()) > light;
            // Ships that fly opposite ways meet halfway round. Only a basic rule can rule that out.
            let may_be_swap = repeats == 2 && !member.rule().is_basic();
            match Drift::of(member, &(&period * &repeats))? {
                Drift::Common(own, moved) if moved != Point::default() => {
                    let times = |factor: &Int, point: &Point| point.map(|along| along * factor);
                    if times(&own, &displacement) != times(&period, &moved) {
                        period = lcm(&period, &own);
                        displacement = times(&quotient(&period, &own), &moved);
                    }
                }
                Drift::Unknown if !outruns_light && !may_be_swap => {}
                _ => {
                    let moved =
                        in_place.along_infinite_sides(&displacement).map(|moved| moved * &repeats);
                    return Self::reached_by(
                        checkpoints,
                        passed,
                        period * repeats,
                        moved,
                        &in_place,
                    );
                }
            }
        }
        let first = earliest(checkpoints, |state| Ok(after(state, &period)?.is_some()))?;
        Ok(Self { first, period, displacement })
    }

    /// The cycle of ash whose parts all move alike, by `displacement` in their common period.
    ///
    /// That period may be far longer than HashLife could run, so the parts are moved by arithmetic.
    pub(super) fn of_ash(ash: &Ash, displacement: Point, checkpoints: &[Universe]) -> Result<Self> {
        let control = checkpoints[0].pattern().control();
        let sorted_cells = |time: &Int| {
            let mut cells = ash.cells_at(&(ash.generation() + time));
            cells.sort_unstable_by(Point::reading_order);
            cells
        };
        let alternates = checkpoints[0].rule().alternates();
        // Parts can trade places, so the whole may come back sooner than they do.
        let after = |time: &Int| {
            let (before, after) = (sorted_cells(&Int::ZERO), sorted_cells(time));
            let mut moves = before.iter().zip(&after).map(|(from, to)| to - from);
            let is_comparable = before.len() == after.len() && !(alternates && time.is_odd());
            Ok(moves.next().filter(|first| is_comparable && moves.all(|moved| moved == *first)))
        };
        let (period, displacement) =
            least_period(ash.common_period(), displacement, false, control, after)?;
        Ok(Self { first: ash.birth(checkpoints, control)?, period, displacement })
    }

    /// `None` before the cycle starts. It runs less than one period.
    pub(super) fn population_at(&self, generation: &Int) -> Result<Option<Int>> {
        let time = generation - self.first.generation();
        let phase = time.div_mod_floor(&self.period).filter(|_| !time.is_negative());
        phase.map(|(_, phase)| Ok(self.first.advanced(phase)?.pattern().population())).transpose()
    }

    pub(super) fn moves(&self) -> bool {
        self.displacement != Point::default()
    }
}

/// How the objects on a torus move.
enum Drift {
    /// All alike, by this displacement in this period.
    Common(Int, Point),
    Mixed,
    /// They cannot be told apart, need the torus in order to exist, or are not of a basic rule.
    Unknown,
}

impl Drift {
    /// Of a pattern that is back in place after `period` generations.
    fn of(universe: &Universe, period: &Int) -> Result<Self> {
        if !universe.rule().is_basic() {
            return Ok(Self::Unknown);
        }
        let mut work = Work::new(universe.pattern().control(), DRIFT_WORK);
        let Some(listing) = Listing::of(universe, DRIFT_WORK >> 8)? else {
            return Ok(Self::Unknown);
        };
        let affordable = (DRIFT_WORK / 8 / listing.cells.len() as u64).min(MAX_DRIFT_PERIOD);
        let horizon = period.to().unwrap_or(u64::MAX).min(affordable) as usize;
        let mut separator = Separator::new(universe.rule(), universe.generation());
        let separation = separator.separate(&listing.cells, horizon, &mut work)?;
        let Some(objects) = separation.filter(|all| all.active.is_empty()) else {
            return Ok(Self::Unknown);
        };
        let orbits = objects.periodic.iter().map(|(_, part)| &part.orbit);
        let motion = common_motion(
            orbits.map(|orbit| (orbit.period().into(), orbit.displacement.to_point())),
        );
        Ok(motion.map_or(Self::Mixed, |(period, displacement)| Self::Common(period, displacement)))
    }
}

/// Divides a `multiple` of the period by each prime for as long as the pattern still `recurs`.
pub(super) fn least_period(
    mut multiple: Int,
    mut displacement: Point,
    wraps: bool,
    control: &Control,
    mut recurs: impl FnMut(&Int) -> Result<Option<Point>>,
) -> Result<(Int, Point)> {
    // A shorter period divides the displacement too, unless that has been round a torus.
    let repeats =
        if wraps { multiple.clone() } else { multiple.gcd(&displacement.x).gcd(&displacement.y) };
    let mut failed = Int::ZERO;
    for prime in prime_factors(repeats, control)? {
        if prime != failed {
            let shorter = quotient(&multiple, &prime);
            match recurs(&shorter)? {
                Some(moved) => (multiple, displacement) = (shorter, moved),
                None => failed = prime,
            }
        }
    }
    Ok((multiple, displacement))
}

/// In rising order, each as often as it divides the number.
pub(super) fn prime_factors(mut number: Int, control: &Control) -> Result<Vec<Int>> {
    let mut factors = Vec::new();
    let mut divisor = 2;
    while number >= divisor * divisor {
        control.check()?;
        if divisor > MAX_TRIAL_DIVISOR {
            let problem = "the period has a factor above 2^48 that may not be prime, so it cannot be shown to be the least";
            return Err(Error::limit(problem, SEARCH_HINT));
        }
        match number.div_mod_floor(&divisor.into()) {
            Some((rest, remainder)) if remainder.is_zero() => {
                factors.push(divisor.into());
                number = rest;
            }
            _ => divisor += 1,
        }
    }
    factors.extend((number > 1).then_some(number));
    Ok(factors)
}
