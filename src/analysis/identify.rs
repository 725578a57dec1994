//! Says what a pattern is: its kind, period and speed, or else its parts or how it grows.

use super::answer::{Analysis, IdentifyOptions, Kind, Made, Part};
use super::ash::common_name;
use super::census::census_of_cycle;
use super::collection::Collection;
use super::cycle::{
    Claim, Cycle, does_not_repeat, repeats_only_from, require_positive_period, still_grows,
};
use super::describe::{
    describe_cycle, describe_emitter, describe_framed, describe_lap, parts_of_census,
    parts_of_collection,
};
use super::emitter::{Emitter, MAX_WINDOW, PopulationWindow, probation};
use super::explore::{Explorer, Fate};
use super::fires::fired_by;
use super::frame::{Framed, find_in_frame};
use super::general;
use super::memory::if_it_fits;
use super::parts::ExploredParts;
use super::predecessor::StandIn;
use super::samples::{Estimate, PopulationSamples};
use super::trend::{GrowthClass, GrowthFit, Trend};
use super::triage::{Triage, glance, sample, stand_in, tape, triage};
use super::windows::cycle_by_windows;
use super::work::{DEFAULT_WORK, Work};
use crate::catalogue;
use crate::error::Result;
use crate::event::WarningKind;
use crate::geometry::Int;
use crate::phrase::{Term, phrase};
use crate::universe::Universe;

/// The work allowed for each try at splitting a pattern that has no period as a whole.
const SPLIT_WORK: u64 = DEFAULT_WORK;

/// The work allowed for each detail of an answer: the parts, and what is bred. What is fired gets
/// twice as much.
const DETAIL_WORK: u64 = DEFAULT_WORK / 8;

/// The work allowed for a look for a gun or puffer of a long period.
const LONG_PERIOD_WORK: u64 = DEFAULT_WORK;

/// The work allowed for a look at a box that moves with the pattern.
const FRAME_WORK: u64 = DEFAULT_WORK / 2;

/// With this many cells the moving box is tried first, since the populations would be slow to watch.
const MIN_FRAMED_CELLS: i64 = 1 << 12;

/// The search stops at this much work if samples show growth. It could then only find an emitter,
/// and one that it has not found by now has streams too long to watch.
const GROWING_SEARCH_WORK: u64 = DEFAULT_WORK / 8;

/// Emitters whose common period is up to this are likely to be found as one, with a proof.
const MAX_JOINT_PERIOD: i64 = 1 << 10;

/// A population that has not risen in so many doublings hides no gun, however slow.
const FLAT_SAMPLES: usize = 24;

/// A question, and the ways to answer it.
struct Identification<'a> {
    universe: &'a Universe,
    options: &'a IdentifyOptions,
}

impl Universe {
    /// Finds the kind, period and speed of the pattern, or of what it becomes. Failing that, it finds
    /// its independent parts, or its class of growth.
    pub fn identify(&self, options: &IdentifyOptions) -> Result<Analysis> {
        if let Some(live) = self.without_marks()? {
            return live.identify(options);
        }
        if !self.rule().is_basic() {
            return general::identify(self, options);
        }
        let question = Identification { universe: self, options };
        match &options.period {
            Some(claimed) => question.check_period(claimed),
            None => question.answer(),
        }
    }

    /// The period and displacement, if the pattern as it stands recurs within `max_period` steps.
    #[cfg(feature = "pictures")]
    pub(crate) fn short_cycle(&self, max_period: u32) -> Result<Option<(u32, crate::Point)>> {
        let equivalence = super::equivalence::Equivalence::new(self.rule());
        let start = self.without_colour()?;
        let (key, mut later) = (equivalence.key(&start), start.clone());
        for period in 1..=max_period {
            later.step(1)?;
            if equivalence.key(&later) == key
                && let Some(moved) = equivalence.recurrence(&start, &later)?
            {
                return Ok(Some((period, moved)));
            }
        }
        Ok(None)
    }
}

fn count(parts: &[Part]) -> u64 {
    parts.iter().map(|part| part.count).sum()
}

impl Identification<'_> {
    fn max(&self) -> Option<&Int> {
        self.options.max.as_ref().filter(|_| self.options.period.is_none())
    }

    fn work(&self, units: u64) -> Work<'_> {
        Work::on_the_side(self.universe.pattern().control(), units)
    }

    /// Does a task on an [isolated](Universe::isolated) copy of the universe.
    fn in_isolation<T>(&self, task: impl FnOnce(&Identification<'_>) -> Result<T>) -> Result<T> {
        task(&Identification { universe: &self.universe.isolated(self.max())?, ..*self })
    }

    fn answer(&self) -> Result<Analysis> {
        match self.by_windows()? {
            Some(analysis) => Ok(analysis),
            None => self.in_isolation(|question| question.by_stand_in_or_search()),
        }
    }

    fn by_windows(&self) -> Result<Option<Analysis>> {
        let cycle = cycle_by_windows(self.universe, self.max())?;
        cycle.map(|cycle| self.describe_present_cycle(cycle)).transpose()
    }

    /// For a cycle that the universe is in, and that was not found in isolation.
    fn describe_present_cycle(&self, cycle: Cycle) -> Result<Analysis> {
        let first = if self.wants_details() { cycle.first.isolated(None)? } else { cycle.first };
        self.describe_cycle(&Cycle { first, ..cycle }, None)
    }

    fn by_stand_in_or_search(&self) -> Result<Analysis> {
        self.by_stand_in()?.map_or_else(|| self.search(), Ok)
    }

    /// The answer for a gun or puffer whose streams are too long to list.
    fn by_stand_in(&self) -> Result<Option<Analysis>> {
        let now = self.universe.generation();
        let ask = |universe: &Universe| Identification { universe, options: self.options }.search();
        let mut analysis = match stand_in(self.universe)? {
            None => return Ok(None),
            Some(StandIn::Wickstretcher(emitter)) => describe_emitter(self.universe, &emitter)?,
            Some(StandIn::Predecessor(earlier)) => {
                let found = ask(&earlier)?;
                let starts_at =
                    found.starts_at.as_ref().map(|time| earlier.generation() + time - now);
                let is_ahead = starts_at.as_ref().is_some_and(|time| !time.is_negative());
                if found.proved
                    && found.growth == Some(GrowthClass::Bounded)
                    && (is_ahead || found.moves_apart)
                {
                    return Ok(Some(Analysis { starts_at, ..found }));
                }
                found
            }
            Some(StandIn::Excerpt(excerpt)) => {
                // The missing output may add to the code, which is of populations, and hide bystanders.
                let mut found = Analysis { proved: false, apgcode: None, ..ask(&excerpt)? };
                found.parts.retain(|part| part.gain.is_some());
                found
            }
        };
        if analysis.growth != Some(GrowthClass::Linear) {
            return Ok(None);
        }
        if !analysis.proved {
            analysis.searched_to = analysis.searched_to.max(Some(now.clone()));
        }
        if let (None, Some(period)) = (analysis.name, analysis.period.as_ref().and_then(Int::to)) {
            analysis.name = catalogue::name_of_emitter(self.universe, period)?;
        }
        if analysis.name.is_some() || count(&analysis.parts) < 2 {
            analysis.parts.clear();
        }
        Ok(Some(analysis))
    }

    fn search(&self) -> Result<Analysis> {
        let (mut explorer, samples) = match triage(self.universe, self.max())? {
            Triage::Decided(fate) => return self.describe(fate),
            Triage::Collection(collection) => return self.describe_collection(&collection),
            Triage::Outgrows(estimate, samples) => return self.describe_growth(estimate, &samples),
            Triage::Predicted(lap, reached) => return Ok(describe_lap(lap, reached)),
            Triage::Open(explorer, samples) => (explorer, samples),
        };
        let linear = samples
            .as_ref()
            .filter(|samples| GrowthFit::of(&samples.all).class == GrowthClass::Linear);
        let is_linear = linear.is_some();
        if let Some(samples) = linear
            && let Some(analysis) = self.search_linear(&mut explorer, samples)?
        {
            return Ok(analysis);
        }
        let grows = samples
            .as_ref()
            .and_then(|samples| samples.estimate())
            .is_some_and(|estimate| estimate.class != GrowthClass::Bounded);
        match explorer.run(if grows { GROWING_SEARCH_WORK } else { u64::MAX })? {
            None | Some(Fate::Unknown) => self.estimate(&explorer, samples, is_linear),
            Some(fate) => self.describe(fate),
        }
    }

    /// For linear growth that a glance did not explain: several emitters, or one of a long period.
    /// Either is cheapest to look at while the streams are short.
    fn search_linear(
        &self,
        explorer: &mut Explorer<'_>,
        samples: &PopulationSamples,
    ) -> Result<Option<Analysis>> {
        let by_parts = self.by_parts(&self.universe.without_colour()?, SPLIT_WORK / 2)?;
        let by_parts = by_parts.filter(|found| found.growth == Some(GrowthClass::Linear));
        let may_be_one = |found: &Analysis| {
            found.period.as_ref().is_some_and(|period| *period <= MAX_JOINT_PERIOD)
        };
        if by_parts.as_ref().is_none_or(may_be_one)
            && let Some(fate) = explorer.run(DEFAULT_WORK / 16)?
            && !matches!(fate, Fate::Unknown)
        {
            return self.describe(fate).map(Some);
        }
        by_parts.map_or_else(|| self.by_long_period(explorer.state(), samples), |it| Ok(Some(it)))
    }

    /// What can be said after a search that found nothing.
    fn estimate(
        &self,
        explorer: &Explorer<'_>,
        samples: Option<Box<PopulationSamples>>,
        has_sought_long_period: bool,
    ) -> Result<Analysis> {
        let mut unknown =
            Analysis { searched_to: Some(explorer.reached().clone()), ..Analysis::default() };
        if self.universe.rule().finite_grid().is_some() {
            return Ok(Analysis { growth: Some(GrowthClass::Bounded), ..unknown });
        }
        let samples =
            samples.map_or_else(|| sample(self.universe, self.max()), |samples| Ok(*samples))?;
        let estimate = samples.estimate();
        if let Some(estimate) = estimate
            .clone()
            .filter(|estimate| estimate.class == GrowthClass::Quadratic || estimate.trend.is_some())
        {
            return self.describe_growth(estimate, &samples);
        }
        let is_at_odds = |class: &GrowthClass| {
            *class == GrowthClass::Bounded && samples.fall_short_of(explorer.state())
        };
        unknown.growth = estimate.map(|estimate| estimate.class).filter(|class| !is_at_odds(class));
        let mature = self.universe.generation() + probation(self.universe);
        // A large rake may gain too little for the search to have noticed, though it spreads.
        let is_flat = samples.all.len() > FLAT_SAMPLES
            && GrowthFit::of(&samples.all).class == GrowthClass::Bounded;
        let may_emit = match unknown.growth {
            None => !is_flat && probation(explorer.state()) > probation(self.universe) * 2,
            // Growth that fits no curve may be a slow rake's, which its own swings hide.
            Some(class) => class != GrowthClass::Bounded,
        };
        if may_emit
            && !has_sought_long_period
            && let Some(analysis) = self.by_long_period(explorer.state(), &samples)?
        {
            return Ok(analysis);
        }
        let agrees = |found: &Analysis| match unknown.growth {
            Some(GrowthClass::Linear | GrowthClass::Other) => {
                found.growth == Some(GrowthClass::Linear)
            }
            _ => true,
        };
        let units = if has_sought_long_period { SPLIT_WORK / 2 } else { SPLIT_WORK };
        let mut found = None;
        if *explorer.reached() >= mature {
            found = self.by_parts(explorer.checkpoint_from(&mature), units)?.filter(agrees);
        }
        if found.is_none() && !has_sought_long_period && !may_emit && !samples.have_run_away {
            found = self.by_frame()?.filter(agrees);
        }
        Ok(found.unwrap_or(unknown))
    }

    fn by_frame(&self) -> Result<Option<Analysis>> {
        // The search in a frame could jump past `max`.
        if self.max().is_some() {
            return Ok(None);
        }
        let look = || match find_in_frame(self.universe, &mut self.work(FRAME_WORK))? {
            Some(Framed::Emitter(emitter)) => {
                Ok(Some(describe_framed(*emitter, self.universe.rule())))
            }
            Some(Framed::Parts(split)) => {
                let parts = ExploredParts::explore(*split, &mut self.work(FRAME_WORK))?;
                parts.map(|parts| parts.describe(&mut self.work(FRAME_WORK))).transpose()
            }
            None => Ok(None),
        };
        Ok(self.detail("a period in the pattern's box", look())?.flatten())
    }

    fn by_long_period(
        &self,
        state: &Universe,
        samples: &PopulationSamples,
    ) -> Result<Option<Analysis>> {
        // One gun or puffer repeats itself, so its jumps would have been cheap.
        if samples.have_run_away {
            return Ok(None);
        }
        if self.universe.pattern().population() >= MIN_FRAMED_CELLS
            && let Some(analysis) = self.by_frame()?
        {
            return Ok(Some(analysis));
        }
        let emitter = self.detail("a long period", self.long_period_emitter(state))?.flatten();
        emitter.map(|emitter| self.describe_emitter(&emitter)).transpose()
    }

    fn long_period_emitter(&self, state: &Universe) -> Result<Option<Emitter>> {
        let Some(listing) = Emitter::listing(state)? else { return Ok(None) };
        let mut work = self.work(LONG_PERIOD_WORK);
        let window =
            PopulationWindow { least: MAX_WINDOW / 16, most: MAX_WINDOW, work: work.left() / 2 };
        let Some(mut emitter) = Emitter::find(state, &listing, &window, &mut work)? else {
            return Ok(None);
        };
        let mature = self.universe.generation() + probation(self.universe);
        let last = state.generation()
            + (probation(self.universe) * 2).max((8 * emitter.common_period()).into());
        let holds = emitter.check_until(&last, &mut work)?.is_none();
        Ok((emitter.is_proved || holds && emitter.checked_to >= mature).then_some(emitter))
    }

    fn by_parts(&self, state: &Universe, units: u64) -> Result<Option<Analysis>> {
        let mut work = self.work(units);
        let parts = ExploredParts::of(state, &probation(self.universe), &mut work);
        let described = parts
            .and_then(|parts| parts.map(|parts| parts.describe(&mut self.work(units))).transpose());
        Ok(self.detail("the parts", described)?.flatten())
    }

    /// A detail that does not fit in memory is left out, with a warning.
    fn detail<T>(&self, what: &str, outcome: Result<T>) -> Result<Option<T>> {
        let found = if_it_fits(outcome)?;
        if found.is_none() {
            let message =
                phrase![format!("there was no room to look for {what}; raise "), Term::MemoryLimit];
            self.universe.pattern().control().warn(WarningKind::ShortOfMemory, message);
        }
        Ok(found)
    }

    fn wants_details(&self) -> bool {
        self.options.statistics != Some(false)
    }

    fn describe(&self, fate: Fate) -> Result<Analysis> {
        let (rule, control) = (self.universe.rule(), self.universe.pattern().control());
        match fate {
            Fate::Cycle(cycle) => self.describe_cycle(&cycle, None),
            Fate::Ash(ash, checkpoints) => {
                let census = || self.detail("the parts", ash.census(rule, control));
                match ash.common_displacement() {
                    Some(displacement) => {
                        let census = if self.wants_details() { census()? } else { None };
                        self.describe_cycle(
                            &Cycle::of_ash(&ash, displacement, &checkpoints)?,
                            census.map(|census| parts_of_census(&census, rule)),
                        )
                    }
                    None => Ok(Analysis {
                        growth: Some(GrowthClass::Bounded),
                        parts: parts_of_census(&census()?.unwrap_or_default(), rule),
                        moves_apart: true,
                        proved: true,
                        ..Analysis::default()
                    }),
                }
            }
            Fate::Growth(emitter) => self.describe_emitter(&emitter),
            Fate::Unknown => Ok(Analysis::default()),
        }
    }

    fn describe_emitter(&self, emitter: &Emitter) -> Result<Analysis> {
        let whole = describe_emitter(self.universe, emitter)?;
        let units = match emitter.core {
            None => SPLIT_WORK / 2,
            Some(_) if self.wants_details() && whole.name.is_none() => DETAIL_WORK,
            Some(_) => return Ok(whole),
        };
        let found = self.by_parts(&self.universe.without_colour()?, units)?;
        let is_several = |found: &Analysis| count(&found.parts) > 1;
        Ok(match found.filter(|found| found.growth == whole.growth && is_several(found)) {
            Some(found) if emitter.core.is_none() => Analysis { apgcode: whole.apgcode, ..found },
            Some(found) => Analysis { parts: found.parts, ..whole },
            None => whole,
        })
    }

    fn describe_collection(&self, collection: &Collection) -> Result<Analysis> {
        let parts = || self.detail("the parts", parts_of_collection(collection));
        self.describe_cycle(&collection.whole, if self.wants_details() { parts()? } else { None })
    }

    /// None, if they are too much work to tell apart.
    fn parts_of_cycle(&self, cycle: &Cycle) -> Result<Vec<Part>> {
        match census_of_cycle(cycle, &mut self.work(DETAIL_WORK))? {
            Some(census) => Ok(parts_of_census(&census, cycle.first.rule())),
            None => {
                Collection::dividing(cycle)?.as_ref().map_or(Ok(Vec::new()), parts_of_collection)
            }
        }
    }

    /// The `parts` are looked for unless they are known.
    fn describe_cycle(&self, cycle: &Cycle, parts: Option<Vec<Part>>) -> Result<Analysis> {
        let starts_at = cycle.first.generation() - self.universe.generation();
        // A search can see a little past its limit, but the answer should not hang on how far.
        if let Some(max) = self.max().filter(|max| &starts_at + &cycle.period > **max) {
            let searched_to = Some(self.universe.generation() + max);
            return Ok(Analysis { searched_to, ..Analysis::default() });
        }
        let mut analysis = describe_cycle(cycle, self.options.statistics)?;
        analysis.starts_at = Some(starts_at);
        if !self.wants_details() || analysis.name.is_some() {
            return Ok(analysis);
        }
        let rule = cycle.first.rule();
        let mut parts = match parts {
            Some(known) => known,
            None => self.detail("the parts", self.parts_of_cycle(cycle))?.unwrap_or_default(),
        };
        if count(&parts) < 2 || parts.iter().any(|part| part.kind == Kind::Unknown) {
            parts.clear();
        }
        let fired = self
            .detail("what it fires", fired_by(cycle, &mut self.work(2 * DETAIL_WORK)))?
            .flatten();
        Ok(Analysis { parts, fires: fired.map(|fired| fired.tallies(rule)), ..analysis })
    }

    fn describe_growth(&self, estimate: Estimate, samples: &PopulationSamples) -> Result<Analysis> {
        let Estimate { class, trend, reached } = estimate;
        let mut analysis = Analysis {
            growth: Some(class),
            trend,
            searched_to: Some(reached),
            ..Analysis::default()
        };
        if class == GrowthClass::Quadratic && trend != Some(Trend::Explodes) {
            analysis.kind = Kind::Breeder;
            if self.wants_details() {
                let bred =
                    self.detail("what it makes", samples.bred(&mut self.work(DETAIL_WORK)))?;
                let made = |apgcode: String| Made {
                    name: common_name(&apgcode, self.universe.rule()),
                    apgcode,
                };
                analysis.makes = bred.into_iter().flatten().map(made).collect();
            }
        }
        Ok(analysis)
    }

    fn check_period(&self, claimed: &Int) -> Result<Analysis> {
        require_positive_period(claimed)?;
        let divides_claim = |found: &Analysis| {
            found.period.as_ref().is_some_and(|period| period.gcd(claimed) == *period)
        };
        let has_period = |found: &Analysis| {
            found.starts_at.as_ref().is_none_or(Int::is_zero) && divides_claim(found)
        };
        let fails = |found: &Analysis| match &found.starts_at {
            Some(delay) if found.proved && divides_claim(found) => {
                Err(repeats_only_from(&(self.universe.generation() + delay), claimed))
            }
            _ => Err(does_not_repeat(claimed)),
        };
        // A brief look finds most guns and puffers, which never recur as a whole, and cycles that
        // are too long to run. It also spares running something else for a huge claim.
        let at_a_glance = |question: &Identification<'_>| {
            glance(question.universe)?.map(|fate| question.describe(fate)).transpose()
        };
        match self
            .by_windows()?
            .map_or_else(|| self.in_isolation(at_a_glance), |it| Ok(Some(it)))?
        {
            Some(found) if has_period(&found) => return Ok(found),
            Some(found) if found.proved => return fails(&found),
            _ => {}
        }
        // The jump comes before the search if it is soon done, or is the lap of a tape.
        let control = self.universe.pattern().control();
        let run = || {
            Cycle::check(
                &self.universe.without_colour()?,
                claimed,
                0,
                &mut Work::new(control, u64::MAX),
            )
        };
        let lap =
            self.in_isolation(|question| Ok(tape(question.universe)?.map(|tape| tape.lap)))?;
        let claim = match lap.is_some_and(|lap| lap.period == *claimed) {
            true => run()?,
            false => self.in_isolation(|question| {
                Cycle::check(
                    question.universe,
                    claimed,
                    0,
                    &mut Work::new(question.universe.pattern().control(), 0),
                )
            })?,
        };
        if let Claim::Holds(cycle) = claim {
            return self.describe_present_cycle(*cycle);
        }
        let found = self.in_isolation(|question| question.by_stand_in_or_search())?;
        let grows = found.growth.is_some_and(|class| class != GrowthClass::Bounded);
        match claim {
            _ if has_period(&found) && (found.proved || grows) => Ok(found),
            Claim::Unchecked if !found.proved && grows => {
                Err(still_grows(&found.searched_to.unwrap_or_default(), claimed))
            }
            Claim::Unchecked if !found.proved => match run()? {
                Claim::Holds(cycle) => self.describe_present_cycle(*cycle),
                _ => fails(&found),
            },
            _ => fails(&found),
        }
    }
}
