//! Asks the cheap questions first, so that the long search is only run where it can succeed.

use super::explore::{Explorer, Fate};
use super::memory::if_it_fits;
use super::samples::{Estimate, Samples};
use super::streams::StandIn;
use super::work::{DEFAULT_WORK, Work};
use crate::error::Result;
use crate::geometry::Int;
use crate::universe::Universe;

const STAND_IN_WORK: u64 = 2 * DEFAULT_WORK;
const SAMPLING_WORK: u64 = DEFAULT_WORK / 2;

/// What the cheap questions showed.
pub(super) enum Triage<'a> {
    Decided(Fate),
    /// It grows in a way that no gun or puffer does.
    Outgrows(Estimate, Box<Samples>),
    /// The search is to go on. There are samples if they were worth taking.
    Open(Box<Explorer<'a>>, Option<Box<Samples>>),
}

/// Looks `max` generations ahead whatever that costs, or else spends a share of the default work.
pub(super) fn triage<'a>(universe: &'a Universe, max: Option<&Int>) -> Result<Triage<'a>> {
    let mut explorer =
        Explorer::new(universe, max, Work::for_search(universe.pattern().control(), max)?)?;
    if let Some(fate) = if max.is_some() { explorer.run(u64::MAX)? } else { explorer.glance()? } {
        return Ok(match fate {
            Fate::Unknown => Triage::Open(Box::new(explorer), None),
            fate => Triage::Decided(fate),
        });
    }
    // Samples are no short cut for what has not grown: far jumps of many oscillators are dear.
    if explorer.state().pattern().population() * 4 < universe.pattern().population() * 5 {
        return Ok(Triage::Open(Box::new(explorer), None));
    }
    let samples = Box::new(sample(universe, max)?);
    Ok(match samples.estimate().filter(|estimate| estimate.rules_out_a_period(universe)) {
        Some(estimate) => Triage::Outgrows(estimate, samples),
        None => Triage::Open(Box::new(explorer), Some(samples)),
    })
}

/// Samples for an estimate, with a fixed amount of work.
pub(super) fn sample(universe: &Universe, max: Option<&Int>) -> Result<Samples> {
    let mut work = Work::new(universe.pattern().control(), SAMPLING_WORK);
    Samples::take(universe, max, &Fate::Unknown, Samples::explodes, &mut work)
}

/// A small pattern to analyse in place of a gun or puffer with very long streams.
pub(super) fn stand_in(universe: &Universe) -> Result<Option<StandIn>> {
    let mut work = Work::new(universe.pattern().control(), STAND_IN_WORK);
    Ok(if_it_fits(StandIn::find(&universe.without_colour()?, &mut work))?.flatten())
}
