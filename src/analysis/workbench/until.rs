//! Finds the first generation in which something happens.
//!
//! Populations swing, so there is no bisecting. Every generation is looked at, except those that
//! one of three proofs covers:
//!
//! - The cells in and around a region have repeated, and light from any others is still on its way.
//! - The pattern is in a spell of periodic parts that do not meet.
//! - It is a gun or puffer that is proved to run for ever, so its populations can be predicted.

use std::ops::ControlFlow::{self, Break, Continue};

use super::spell::{Spell, SpellFinder};
use crate::analysis::ash::{MAX_HORIZON, Separator};
use crate::analysis::emitter::{Emitter, PopulationWindow};
use crate::analysis::memory::if_it_fits;
use crate::analysis::numbers::{lcm, quotient};
use crate::analysis::universes::report;
use crate::analysis::work::{DEFAULT_WORK, Work};
use crate::error::Result;
use crate::geometry::{Int, Rect};
use crate::universe::{Needle, Pattern, Universe};

/// Skips can grow without end, so a search with no maximum stops after 2^this generations for each
/// cell of the largest distance or population in the question.
const USUAL_REACH_BITS: u32 = 64;

/// The fewest generations in which a region's surroundings are given the chance to repeat.
const LEAST_WINDOW: u64 = 4;

/// Populations are watched for at least so many generations, with this much work for each.
const LEAST_GROWTH_WINDOW: u64 = 1 << 8;
const WORK_PER_WATCHED_GENERATION: u64 = 1 << 10;

/// Predicting populations keeps two of these periods of them.
const MAX_GROWTH_PERIOD: usize = 1 << 18;

/// What to wait for.
pub(crate) enum Condition {
    Above(Int),
    Below(Int),
    /// The cells are not those of the start.
    Changes,
    Finds(Needle),
}

/// How a search ended.
pub(crate) enum UntilEnding {
    /// In this generation.
    Met(Int),
    /// It is proved that the condition is never met.
    Never,
    /// It was not met up to this generation.
    GaveUp(Int),
}

type Flow = Result<ControlFlow<UntilEnding>>;

/// Returns from a function of the search if the search has ended.
macro_rules! proceed {
    ($flow:expr) => {
        if let Break(ending) = $flow? {
            return Ok(Break(ending));
        }
    };
}

struct ConditionSearch<'a> {
    state: Universe,
    /// The watched cells, as they were at first.
    at_start: Pattern,
    condition: &'a Condition,
    region: Option<&'a Rect>,
    last: Int,
}

impl Universe {
    /// The first generation, from the present one to `max` more, in which the cells of the region
    /// or else all cells meet the condition.
    pub(crate) fn first_meeting(
        &self,
        condition: &Condition,
        region: Option<&Rect>,
        max: Option<&Int>,
    ) -> Result<UntilEnding> {
        let reach = max.cloned().unwrap_or_else(|| usual_reach(self, condition, region));
        let last = self.generation() + reach;
        let state = self.bare()?;
        let at_start = watched(state.pattern(), region)?;
        let mut search = ConditionSearch { state, at_start, condition, region, last };
        let mut flow = search.look()?;
        loop {
            flow = match (flow, region) {
                (Break(ending), _) => return Ok(ending),
                (Continue(()), Some(region)) => search.watch_region(region)?,
                (Continue(()), None) => search.watch_all()?,
            };
        }
    }
}

fn watched(pattern: &Pattern, region: Option<&Rect>) -> Result<Pattern> {
    region.map_or_else(|| Ok(pattern.clone()), |region| pattern.crop(region))
}

fn usual_reach(universe: &Universe, condition: &Condition, region: Option<&Rect>) -> Int {
    let bounds = universe.pattern().bounds();
    let hull = bounds.into_iter().chain(region.cloned()).reduce(|all, more| all.hull(&more));
    let span = hull.map_or(Int::ZERO, |hull| hull.width + hull.height);
    let population = if let Condition::Above(count) = condition { count.bits() } else { 0 };
    Int::power_of_two(USUAL_REACH_BITS + span.bits().max(population))
}

impl ConditionSearch<'_> {
    fn look(&self) -> Flow {
        let pattern = self.state.pattern();
        let watched = || watched(pattern, self.region);
        let is_met = match self.condition {
            Condition::Above(count) => watched()?.population() > *count,
            Condition::Below(count) => watched()?.population() < *count,
            Condition::Changes => !watched()?.same_cells(&self.at_start)?,
            Condition::Finds(needle) => !needle.copies_in(pattern, self.region)?.total().is_zero(),
        };
        let generation = self.state.generation();
        Ok(match () {
            () if is_met => Break(UntilEnding::Met(generation.clone())),
            () if *generation >= self.last => Break(UntilEnding::GaveUp(generation.clone())),
            () => Continue(()),
        })
    }

    /// Goes to a generation, none before which can meet the condition, and looks at it.
    fn skip_to(&mut self, generation: Int) -> Flow {
        if generation <= *self.state.generation() {
            return Ok(Continue(()));
        }
        self.state.goto(generation.min(self.last.clone()))?;
        report(&self.state, None);
        self.look()
    }

    fn step(&mut self) -> Flow {
        self.skip_to(self.state.generation() + 1)
    }

    /// If all cells within some distance of the region are as they were a while ago, the region
    /// repeats that while until light has crossed the distance.
    fn watch_region(&mut self, region: &Rect) -> Flow {
        // A copy of a needle depends on the cells around it too.
        let region = region.grown(i64::from(matches!(self.condition, Condition::Finds(_))));
        let rule = self.state.rule().clone();
        let mut best_period = 1;
        for round in 1u64.. {
            let start = self.state.clone();
            let (mut clearance, mut safe_to) = (Int::ZERO, start.generation().clone());
            // Every second round is twice as long, every fourth four times, and so on.
            for period in 1..=best_period.max(LEAST_WINDOW << round.trailing_zeros()) {
                proceed!(self.step());
                if rule.alternates() && period % 2 == 1 {
                    continue;
                }
                // Only a period that doubles the clearance is worth a look at the whole.
                let least = &clearance * 2 + 1;
                let (now, then) = (self.state.pattern(), start.pattern());
                let near = region.grown(&least);
                if !now.crop(&near)?.same_cells(&then.crop(&near)?)? {
                    continue;
                }
                let changed = now.cells_unlike(then)?;
                let Some(bounds) = changed.bounds() else { return Ok(Break(UntilEnding::Never)) };
                // On a board, light may come round the other way.
                if rule.grid().is_none() {
                    let hull = bounds.hull(&region);
                    clearance =
                        clear_margin(&changed, &region, [least, hull.width.max(hull.height)])?;
                    let light = rule.reach().into();
                    safe_to = self.state.generation() + quotient(&clearance, &light);
                    best_period = period;
                }
            }
            proceed!(self.skip_to(safe_to + 1));
        }
        Ok(Continue(()))
    }

    /// Steps until there is a proof, and skips what it covers.
    fn watch_all(&mut self) -> Flow {
        let mut spells = SpellFinder::new(&self.state);
        let mut earlier_population = self.state.pattern().population();
        loop {
            proceed!(self.step());
            if let Some(spell) = spells.see(&self.state)?.filter(|spell| self.repeats_in(spell)) {
                return self.cross(&spell);
            }
            let Some(age) = spells.milestone() else { continue };
            let population = self.state.pattern().population();
            let before = std::mem::replace(&mut earlier_population, population.clone());
            if matches!(self.condition, Condition::Above(_) | Condition::Below(_))
                && self.state.rule().is_basic()
                && population * 16 > before * 17
                && let Some(period) = if_it_fits(period_of_growth(&self.state, age))?.flatten()
            {
                return self.follow_growth(period);
            }
        }
    }

    /// Whether one period of the spell shows all that the condition can see in it.
    fn repeats_in(&self, spell: &Spell) -> bool {
        match self.condition {
            Condition::Above(_) | Condition::Below(_) => true,
            // Convoys that pass each other could make up a needle of several pieces.
            Condition::Finds(needle) => spell.convoys.len() == 1 || needle.is_compact(),
            Condition::Changes => false,
        }
    }

    fn cross(&mut self, spell: &Spell) -> Flow {
        let end = spell.length.as_ref().map(|length| self.state.generation() + length);
        let period_end = self.state.generation() + spell.period();
        while self.state.generation() < end.as_ref().map_or(&period_end, |end| end.min(&period_end))
        {
            proceed!(self.step());
        }
        end.map_or(Ok(Break(UntilEnding::Never)), |end| self.skip_to(end))
    }

    /// From one `period` on, each phase of it gains the same number of cells every time round.
    fn follow_growth(&mut self, period: usize) -> Flow {
        let mut populations = Vec::new();
        for time in 0..3 * period {
            proceed!(self.step());
            populations.extend((time >= period).then(|| self.state.pattern().population()));
        }
        let Condition::Above(count) = self.condition else { return Ok(Break(UntilEnding::Never)) };
        let (earlier, latest) = populations.split_at(period);
        let start = self.state.generation() - period + 1;
        let passing = earlier.iter().zip(latest).enumerate().filter_map(|(phase, (then, now))| {
            let (periods, _) = (count - now).div_mod_floor(&(now - then))?;
            Some(&start + phase + (periods + 1) * period)
        });
        passing.min().map_or(Ok(Break(UntilEnding::Never)), |generation| self.skip_to(generation))
    }
}

/// A margin around the region that has none of the cells, and is nearly as wide as can be. It lies
/// between one that is `clear` and one that is `blocked`.
fn clear_margin(cells: &Pattern, region: &Rect, [mut clear, mut blocked]: [Int; 2]) -> Result<Int> {
    while &blocked - &clear > (&clear >> 3) + 1 {
        // The middle of the exponents, and then of the numbers.
        let middle = match blocked.bits() - clear.bits() {
            0..=2 => (&clear + &blocked) >> 1,
            bits => &clear << (bits / 2),
        };
        let is_clear = cells.crop(&region.grown(&middle))?.is_empty();
        let side = if is_clear { &mut clear } else { &mut blocked };
        *side = middle;
    }
    Ok(clear)
}

/// If the pattern is proved to grow steadily for ever, a period of its core, of what that emits, and
/// of all else that is there.
fn period_of_growth(state: &Universe, age: u64) -> Result<Option<usize>> {
    let Some(listing) = Emitter::listing(state)? else { return Ok(None) };
    let length = age.max(LEAST_GROWTH_WINDOW);
    let window = PopulationWindow {
        least: length,
        most: length,
        work: WORK_PER_WATCHED_GENERATION * length,
    };
    let work = &mut Work::new(state.pattern().control(), DEFAULT_WORK);
    let found = Emitter::find(state, &listing, &window, work)?;
    let Some(emitter) = found.filter(|emitter| emitter.is_proved) else { return Ok(None) };
    let mut separator = Separator::new(state.rule(), state.generation());
    let Some(others) = separator.separate(&listing.cells, MAX_HORIZON, work)? else {
        return Ok(None);
    };
    let output = emitter.core.iter().flat_map(|core| &core.output).flat_map(|all| all.objects());
    let periods = (output.filter_map(|(object, _)| Some(object.motion()?.0)))
        .chain(others.periodic.iter().map(|(_, part)| part.orbit.period().into()));
    let period = periods.fold(emitter.common_period().into(), |common, own| lcm(&common, &own));
    Ok(period.to().filter(|period| *period <= MAX_GROWTH_PERIOD))
}
