//! Says how long a pattern lives, and what it leaves.

use super::answer::Settlement;
use super::ash::Census;
use super::cells::{ListStepper, Listing};
use super::census::census_of_cycle;
use super::collection::Collection;
use super::explore::Fate;
use super::general;
use super::memory::if_it_fits;
use super::populations::{Extremes, each_population};
use super::predecessor::StandIn;
use super::trend::Sample;
use super::triage::{Triage, stand_in, triage};
use super::windows::cycle_by_windows;
use super::work::{DEFAULT_WORK, StepCost, Work};
use crate::error::Result;
use crate::geometry::Int;
use crate::universe::Universe;

/// The work allowed for the peak, which needs every generation up to the lifespan.
const PEAK_WORK: u64 = DEFAULT_WORK / 2;

/// The work allowed for the range of the final population, and for each try at a census of a cycle.
const CYCLE_WORK: u64 = DEFAULT_WORK / 8;

/// So few generations are gone through on the tree, where the number of cells does not matter.
const MAX_GENERATIONS_ON_THE_TREE: u64 = 32;

/// No longer span of generations is gone through one by one.
const MAX_COUNTED_GENERATIONS: u64 = 1 << 24;

impl Universe {
    /// Finds the exact lifespan and the census of the ash. It looks `max` generations ahead, or by
    /// default as far as a fixed amount of work allows.
    pub fn settle(&self, max: Option<Int>) -> Result<Settlement> {
        if let Some(live) = self.without_marks()? {
            return live.settle(max);
        }
        if !self.rule().is_basic() {
            return general::settle(self, max.as_ref());
        }
        match cycle_by_windows(self, max.as_ref())? {
            Some(cycle) => self.settlement(Fate::Cycle(Box::new(cycle)), None),
            None => self.isolated(max.as_ref())?.settle_by_stand_in_or_search(max.as_ref()),
        }
    }

    fn settle_by_stand_in_or_search(&self, max: Option<&Int>) -> Result<Settlement> {
        let now = self.generation();
        let growth = |settlement: Settlement| {
            let searched_to =
                settlement.searched_to.clone().map(|reached| reached.max(now.clone()));
            settlement.grows.then_some(Settlement { searched_to, ..settlement })
        };
        let estimated =
            Settlement { grows: true, searched_to: Some(now.clone()), ..Settlement::default() };
        let found = match stand_in(self)? {
            Some(StandIn::Predecessor(earlier)) => growth(earlier.run_until_settled(max)?),
            Some(StandIn::Excerpt(_) | StandIn::Wickstretcher(_)) => Some(estimated),
            None => None,
        };
        found.map_or_else(|| self.run_until_settled(max), Ok)
    }

    fn run_until_settled(&self, max: Option<&Int>) -> Result<Settlement> {
        match triage(self, max)? {
            Triage::Decided(fate) => self.settlement(fate, None),
            Triage::Collection(collection) => {
                let census = if_it_fits(collection.census())?.flatten();
                self.settled(&collection.whole.first, &collection.whole.period, census)
            }
            Triage::Outgrows(estimate, _) => unsettled(true, Some(estimate.reached)),
            Triage::Predicted(_, reached) => unsettled(false, Some(reached)),
            Triage::Open(mut explorer, _) => {
                self.settlement(explorer.run_to_end()?, Some(explorer.reached().clone()))
            }
        }
    }

    /// A search that found no `fate` has `reached` some generation.
    fn settlement(&self, fate: Fate, reached: Option<Int>) -> Result<Settlement> {
        let control = self.pattern().control();
        match fate {
            Fate::Ash(ash, checkpoints) => {
                let census = if_it_fits(ash.census(self.rule(), control))?;
                self.settled(&ash.birth(&checkpoints, control)?, &ash.common_period(), census)
            }
            Fate::Cycle(cycle) => {
                let census = || match census_of_cycle(&cycle, &mut Work::new(control, CYCLE_WORK))?
                {
                    None => Collection::dividing(&cycle)?.map_or(Ok(None), |it| it.census()),
                    found => Ok(found),
                };
                self.settled(&cycle.first, &cycle.period, if_it_fits(census())?.flatten())
            }
            Fate::Growth(emitter) => {
                unsettled(true, (!emitter.is_proved).then_some(emitter.checked_to))
            }
            Fate::Unknown => unsettled(false, reached),
        }
    }

    /// From its `birth` on, the ash repeats with this `period`, apart from moves.
    fn settled(
        &self,
        birth: &Universe,
        period: &Int,
        census: Option<Census>,
    ) -> Result<Settlement> {
        let lifespan = birth.generation() - self.generation();
        let ending = extremes(birth, period, CYCLE_WORK)?;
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
            census_left_out: census.is_none(),
            census: census.unwrap_or_default().tallies(self.rule()),
            proved: true,
            ..Settlement::default()
        })
    }
}

fn unsettled(grows: bool, searched_to: Option<Int>) -> Result<Settlement> {
    Ok(Settlement { grows, proved: searched_to.is_none(), searched_to, ..Settlement::default() })
}

/// The least population in so many generations, and the first that has the greatest.
fn extremes(start: &Universe, generations: &Int, allowance: u64) -> Result<Option<(Int, Sample)>> {
    let Some(generations) =
        generations.to::<u64>().filter(|count| *count <= MAX_COUNTED_GENERATIONS)
    else {
        return Ok(None);
    };
    let mut work = Work::new(start.pattern().control(), allowance);
    let (mut found, mut generation) = (Extremes::default(), start.generation().clone());
    let mut note = |population: Int| {
        found.note(&generation, population);
        generation += 1;
    };
    let is_complete = match generations <= MAX_GENERATIONS_ON_THE_TREE {
        true => each_on_tree(start, generations, &mut work, note)?,
        false => {
            if_it_fits(each_listed(start, generations, &mut work, |count| note(count.into())))?
                == Some(true)
        }
    };
    Ok(found.0.filter(|_| is_complete))
}

/// Visits the populations of so many generations, and tells whether it got to the end.
fn each_on_tree(
    start: &Universe,
    generations: u64,
    work: &mut Work<'_>,
    mut visit: impl FnMut(Int),
) -> Result<bool> {
    let mut state = start.without_colour()?;
    let price = StepCost::of(&state).of_repeated(1);
    visit(state.pattern().population());
    for _ in 1..generations {
        let Some(next) = work.advance(&state, &Int::ONE, price)? else { return Ok(false) };
        state = next;
        visit(state.pattern().population());
    }
    Ok(true)
}

/// The same on a list of the cells, which is quicker over a long span.
fn each_listed(
    start: &Universe,
    generations: u64,
    work: &mut Work<'_>,
    visit: impl FnMut(u64),
) -> Result<bool> {
    let listing = Listing::of(start, work.left() / 16)?;
    match listing.filter(|listing| generations <= listing.true_generations() as u64) {
        Some(listing) => {
            let stepper = ListStepper::new(start.rule(), start.generation());
            each_population(&listing.cells, &stepper, generations, work, visit)
        }
        None => Ok(false),
    }
}
