//! Asks the cheap questions first, so that the long search is only run where it can succeed.

use super::collection::Collection;
use super::counter::counter_cycle;
use super::explore::{Explorer, Fate};
use super::memory::if_it_fits;
use super::predecessor::StandIn;
use super::samples::{Estimate, PopulationSamples};
use super::tape::{Lap, Prediction, Tape};
use super::work::{DEFAULT_WORK, Work};
use crate::error::Result;
use crate::geometry::Int;
use crate::universe::Universe;

const STAND_IN_WORK: u64 = 2 * DEFAULT_WORK;
const SAMPLING_WORK: u64 = DEFAULT_WORK / 2;

/// What the cheap questions showed.
pub(super) enum Triage<'a> {
    Decided(Fate),
    /// It is, or becomes, oscillators that keep apart.
    Collection(Box<Collection>),
    /// It grows in a way that no gun or puffer does.
    Outgrows(Estimate, Box<PopulationSamples>),
    /// Its tape takes this lap, which is too long to run. The search got to this generation.
    Predicted(Lap, Int),
    /// The search is to go on. There are samples if they were worth taking.
    Open(Box<Explorer<'a>>, Option<Box<PopulationSamples>>),
}

/// Looks `max` generations ahead whatever that costs, or else spends a share of the default work.
pub(super) fn triage<'a>(universe: &'a Universe, max: Option<&Int>) -> Result<Triage<'a>> {
    let start = universe.without_colour()?;
    let mut explorer =
        Explorer::new(universe, max, Work::for_search(universe.pattern().control(), max)?)?;
    let mut fate = if max.is_some() { explorer.run(u64::MAX)? } else { explorer.glance()? };
    if fate.is_none() && !explorer.has_grown() {
        fate = if_it_fits(counter_cycle(&start))?.flatten().map(|it| Fate::Cycle(Box::new(it)));
    }
    // A pattern that has not grown is not sampled, since long jumps of many oscillators are costly.
    if fate.is_none() && !explorer.has_grown() {
        match tape(&start)?.map(|tape| tape.prove(&start)).transpose()? {
            Some(Prediction::Proved(cycle)) => fate = Some(Fate::Cycle(cycle)),
            Some(Prediction::Unproved(lap)) => {
                return Ok(Triage::Predicted(lap, explorer.reached().clone()));
            }
            Some(Prediction::Refuted) | None => {
                let found = if_it_fits(Collection::find(explorer.checkpoints(), explorer.state()))?;
                if let Some(collection) = found.flatten() {
                    return Ok(Triage::Collection(Box::new(collection)));
                }
                fate = explorer.run_until(Explorer::has_grown)?;
            }
        }
    }
    match fate {
        Some(Fate::Unknown) => return Ok(Triage::Open(Box::new(explorer), None)),
        Some(fate) => return Ok(Triage::Decided(fate)),
        None => {}
    }
    let samples = Box::new(sample(universe, max)?);
    Ok(match samples.estimate().filter(|estimate| estimate.rules_out_a_period(universe)) {
        Some(estimate) => Triage::Outgrows(estimate, samples),
        None => Triage::Open(Box::new(explorer), Some(samples)),
    })
}

/// The fate of a colourless pattern, if a brief look shows it.
pub(super) fn glance(start: &Universe) -> Result<Option<Fate>> {
    let work = Work::new(start.pattern().control(), DEFAULT_WORK);
    let fate = Explorer::new(start, None, work)?.glance()?;
    Ok(fate.filter(|fate| !matches!(fate, Fate::Unknown)))
}

/// The search needs no lists, and may find the same period. So this is skipped if it does not fit.
pub(super) fn tape(start: &Universe) -> Result<Option<Tape>> {
    Ok(if_it_fits(Tape::find(start))?.flatten())
}

/// Samples for an estimate, with a fixed amount of work.
pub(super) fn sample(universe: &Universe, max: Option<&Int>) -> Result<PopulationSamples> {
    let mut work = Work::on_the_side(universe.pattern().control(), SAMPLING_WORK);
    PopulationSamples::take(universe, max, |_| Ok(None), PopulationSamples::explodes, &mut work)
}

/// A small pattern to analyse in place of a gun or puffer with very long streams.
pub(super) fn stand_in(universe: &Universe) -> Result<Option<StandIn>> {
    let mut work = Work::on_the_side(universe.pattern().control(), STAND_IN_WORK);
    Ok(if_it_fits(StandIn::find(&universe.without_colour()?, &mut work))?.flatten())
}
