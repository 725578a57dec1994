//! Says how long a pattern lives, and what it leaves.

use std::ops::RangeInclusive;

use super::ash::{Census, Separator, Tally};
use super::cells::{Coder, Listing, Physics};
use super::cycle::Cycle;
use super::explore::{Fate, Limit, MAX_HORIZON, explore};
use super::growth::Sample;
use super::memory::if_it_fits;
use super::populations::each_population;
use super::work::{DEFAULT_WORK, Work};
use crate::error::Result;
use crate::geometry::Int;
use crate::universe::Universe;

/// The work allowed for the peak, which needs every generation up to the lifespan.
const PEAK_WORK: u64 = DEFAULT_WORK / 2;

/// The work allowed for the range of the final population, and for each try at a census of a cycle.
const CYCLE_WORK: u64 = DEFAULT_WORK / 8;

/// No longer span of generations is gone through one by one.
const MAX_COUNTED_GENERATIONS: u64 = 1 << 24;

/// Nor a longer one than this, if its listing has closed up gaps that ships could cross.
const MAX_SQUEEZED_GENERATIONS: u64 = 1 << 16;

/// What [`Universe::settle`] found. If the pattern was not shown to settle, only `searched_to` and
/// `grows` say anything.
///
/// ```
/// let r_pentomino = lifeleap::Universe::load("b2o$2o$bo!")?.settle(None)?;
/// assert_eq!(r_pentomino.lifespan, Some(1103.into()));
/// assert_eq!(r_pentomino.population, Some(116.into()));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Settlement {
    /// How many generations pass until there are only still lifes, oscillators and spaceships that
    /// never meet.
    pub lifespan: Option<Int>,
    /// The population then, escaping spaceships included.
    pub population: Option<Int>,
    /// The least and the greatest population from then on, unless the period is too long.
    pub population_range: Option<RangeInclusive<Int>>,
    /// The greatest population ever, when first reached, unless the lifespan is too long.
    pub peak: Option<Sample>,
    /// The objects that are left, the commonest first.
    pub census: Vec<Tally>,
    /// Whether it was found to grow steadily, as a gun or puffer does, and so never to settle.
    pub grows: bool,
    /// If nothing was proved, the generation that the search reached.
    pub searched_to: Option<Int>,
    /// Whether the answer is proved, and not an estimate.
    pub proved: bool,
}

impl Universe {
    /// Finds the exact lifespan and the census of the ash. It looks `max` generations ahead, or by
    /// default as far as a fixed amount of work allows.
    pub fn settle(&self, max: Option<Int>) -> Result<Settlement> {
        let control = self.pattern().control();
        let (birth, period, census) = match explore(self, &Limit::new(max)?)? {
            Fate::Ash(ash, checkpoints) => {
                let separator = Separator::new(self.rule(), ash.generation());
                let mut census = Census::default();
                for part in ash.parts() {
                    census.add(separator.objects(part, control)?);
                }
                (ash.birth(&checkpoints, control)?, ash.common_period(), census)
            }
            Fate::Cycle(cycle) => {
                let census = census_of(&cycle)?;
                (cycle.first, cycle.period, census)
            }
            Fate::Growth(emitter) => {
                let searched_to = (!emitter.is_proved).then_some(emitter.generation);
                return Ok(Settlement {
                    grows: true,
                    searched_to,
                    proved: emitter.is_proved,
                    ..Settlement::default()
                });
            }
            Fate::Unknown(reached) => {
                return Ok(Settlement { searched_to: Some(reached), ..Settlement::default() });
            }
        };
        let lifespan = birth.generation() - self.generation();
        let ending = extremes(&birth, &period, CYCLE_WORK)?;
        let peak = match &ending {
            Some((_, late)) => extremes(self, &(&lifespan + 1), PEAK_WORK)?.map(|(_, early)| {
                if early.population >= late.population { early } else { late.clone() }
            }),
            None => None,
        };
        Ok(Settlement {
            lifespan: Some(lifespan),
            population: Some(birth.pattern().population()),
            population_range: ending.map(|(least, greatest)| least..=greatest.population),
            peak,
            census: census.tallies(self.rule()),
            proved: true,
            ..Settlement::default()
        })
    }
}

/// The least population in so many generations, and the first that has the greatest.
fn extremes(start: &Universe, generations: &Int, allowance: u64) -> Result<Option<(Int, Sample)>> {
    let generations = generations.to::<u64>().filter(|count| *count <= MAX_COUNTED_GENERATIONS);
    let (Some(generations), Some(listing)) =
        (generations, if_it_fits(Listing::of(start, allowance / 16))?.flatten())
    else {
        return Ok(None);
    };
    if !listing.is_to_scale() && generations > MAX_SQUEEZED_GENERATIONS {
        return Ok(None);
    }
    let physics = Physics::new(start.rule(), start.generation());
    let mut work = Work::new(start.pattern().control(), allowance);
    let (mut time, mut least, mut greatest, mut greatest_at) = (0u64, u64::MAX, 0, 0);
    let is_complete =
        each_population(&listing.cells, &physics, generations, &mut work, |population| {
            least = least.min(population);
            if population > greatest {
                (greatest, greatest_at) = (population, time);
            }
            time += 1;
        })?;
    let peak = Sample { generation: start.generation() + greatest_at, population: greatest.into() };
    Ok(is_complete.then(|| (least.into(), peak)))
}

/// The census of a pattern that recurs as a whole. A giant that is too costly to divide is one object.
fn census_of(cycle: &Cycle) -> Result<Census> {
    let Cycle { first, period, displacement } = cycle;
    let is_bounded = first.rule().grid().is_some();
    let mut horizon = period.to().unwrap_or(usize::MAX).min(MAX_HORIZON);
    let mut best: Option<(usize, Census)> = None;
    let mut separator = Separator::new(first.rule(), first.generation());
    let listing = Listing::of(first, CYCLE_WORK / 4)?;
    while let Some(Listing { cells, .. }) =
        listing.as_ref().filter(|_| is_bounded || *period == horizon as i64)
    {
        let mut work = Work::new(first.pattern().control(), CYCLE_WORK);
        let is_affordable = 4 * cells.len() as u64 * horizon as u64 <= CYCLE_WORK;
        if is_affordable
            && let Some(groups) = separator.group_with_sparks(cells, horizon, &mut work)?
        {
            let (mut census, mut others) = separator.classify(groups, horizon, &mut work)?;
            // The whole recurs, so what is left does too: a far spark, say, with its maker.
            if others.len() > 1 {
                let mut rest = others.concat();
                rest.sort_unstable();
                if let Some(part) = separator.part(&rest, horizon, &mut work)? {
                    census.add(separator.objects(&part, work.control())?);
                    others.clear();
                }
            }
            let unclassified = others.iter().map(Vec::len).sum();
            census.add_unclassified(others.len());
            best =
                best.filter(|(fewest, _)| *fewest <= unclassified).or(Some((unclassified, census)));
        }
        // A ship that goes round a torus brushes past everything, given long enough.
        if !is_bounded
            || horizon <= 8
            || best.as_ref().is_some_and(|(unclassified, _)| *unclassified == 0)
        {
            break;
        }
        horizon = (horizon / 4).max(8);
    }
    let as_one = || Coder::oversized(period, cycle.moves(), &first.pattern().population());
    Ok(best.map_or_else(|| Census::of_one(as_one(), displacement), |(_, census)| census))
}
