//! Says how fast a pattern's population grows.

use super::answer::Growth;
use super::explore::{Explorer, Fate};
use super::general;
use super::predecessor::StandIn;
use super::samples::PopulationSamples;
use super::trend::{GrowthClass, GrowthFit};
use super::triage::stand_in;
use super::work::{DEFAULT_WORK, Work};
use crate::error::Result;
use crate::geometry::Int;
use crate::universe::Universe;

impl Universe {
    /// Samples the population for `max` generations, or by default for up to 2^32 as far as a fixed
    /// amount of work allows, and classifies its growth.
    pub fn growth(&self, max: Option<Int>) -> Result<Growth> {
        if let Some(live) = self.without_marks()? {
            return live.growth(max);
        }
        if !self.rule().is_basic() {
            return general::growth(self, max.as_ref());
        }
        self.isolated(max.as_ref())?.classify_growth(max.as_ref())
    }

    fn classify_growth(&self, max: Option<&Int>) -> Result<Growth> {
        let control = self.pattern().control();
        let mut work = Work::for_search(control, max)?;
        let look = |at: &Self, units| {
            let mut explorer = Explorer::new(at, max, Work::new(control, units))?;
            Result::Ok((explorer.run_to_end()?, explorer.state().clone()))
        };
        let (fate, mut furthest) = look(self, DEFAULT_WORK / 256)?;
        let known = |generation: &Int| match &fate {
            Fate::Ash(ash, _) if generation >= ash.generation() => {
                Ok(Some(ash.population_at(generation)))
            }
            Fate::Cycle(cycle) => cycle.population_at(generation),
            _ => Ok(None),
        };
        let take = |work: &mut Work<'_>| PopulationSamples::take(self, max, known, |_| false, work);
        let samples = work.within(work.left() / 2, take)?;
        let GrowthFit { mut class, exponent, .. } = GrowthFit::of(&samples.all);
        let proved = match (proved_class(&fate), class) {
            _ if self.rule().finite_grid().is_some() => Some(GrowthClass::Bounded),
            (None, _) if let Some(StandIn::Predecessor(earlier)) = stand_in(self)? => {
                proved_class(&look(&earlier, DEFAULT_WORK / 4)?.0)
            }
            // A longer look is worth its cost only if the samples hold out hope of a proof.
            (None, GrowthClass::Bounded | GrowthClass::Linear) => {
                let fate;
                (fate, furthest) = look(self, DEFAULT_WORK / 16)?;
                proved_class(&fate)
            }
            (proved, _) => proved,
        };
        // The search leaps over quiet spells, so it may have seen growth that the samples missed.
        if class == GrowthClass::Bounded && samples.fall_short_of(&furthest) {
            class = GrowthClass::Other;
        }
        let samples = samples.all;
        Ok(Growth { class: proved.unwrap_or(class), exponent, samples, proved: proved.is_some() })
    }
}

fn proved_class(fate: &Fate) -> Option<GrowthClass> {
    match fate {
        Fate::Cycle(_) | Fate::Ash(..) => Some(GrowthClass::Bounded),
        Fate::Growth(emitter) => emitter.is_proved.then_some(GrowthClass::Linear),
        Fate::Unknown => None,
    }
}
