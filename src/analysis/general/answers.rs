//! Puts a fate into the terms of `identify`, `settle` and `growth`.

use super::ash::ShapeSeparator;
use super::search::{GeneralFate, ListedAsh, STATE_COST, fate};
use super::survey::survey;
use crate::analysis::ash::{Census, common_name};
use crate::analysis::cycle::{
    Claim, Cycle, does_not_repeat, repeats_only_from, require_positive_period, still_grows,
};
use crate::analysis::describe::parts_of_census;
use crate::analysis::memory::if_it_fits;
use crate::analysis::numbers::lcm_of;
use crate::analysis::populations::Extremes;
use crate::analysis::samples::PopulationSamples;
use crate::analysis::trend::{GrowthClass, GrowthFit};
use crate::analysis::work::{DEFAULT_WORK, StepCost, Work};
use crate::analysis::{Analysis, Growth, IdentifyOptions, Kind, Part, Settlement};
use crate::error::{Error, Result};
use crate::geometry::Int;
use crate::universe::Universe;

/// The work allowed for going through generations one by one, for their populations.
const COUNTING_WORK: u64 = DEFAULT_WORK / 2;

const GLANCE_WORK: u64 = DEFAULT_WORK / 128;

/// The populations of ash are added up over its common period, if that is no longer than this.
const MAX_COUNTED_PERIOD: i64 = 1 << 16;

/// Unless they are asked for, statistics are left out past this period times population.
const MAX_UNASKED_CELLS: i64 = 1 << 20;

/// Even an explosion is soon run for so many generations.
const LONGEST_UNSAMPLED_CLAIM: i64 = 1 << 11;

/// A growing pattern with so many times the cells that it began with is not about to come back.
const RUNAWAY_GROWTH: i64 = 16;

/// Sampling stops at chaos: so many distinct squares, and four times as many as at the start.
const CHAOS_SQUARES: u64 = 1 << 13;

fn sample(universe: &Universe, max: Option<&Int>) -> Result<PopulationSamples> {
    let mut work = Work::new(universe.pattern().control(), DEFAULT_WORK / 2 / STATE_COST);
    let most = CHAOS_SQUARES.max(4 * universe.pattern().distinct_squares());
    let enough = |samples: &PopulationSamples| samples.explodes() || samples.last_squares() > most;
    PopulationSamples::take(universe, max, |_| Ok(None), enough, &mut work)
}

fn search(universe: &Universe, max: Option<&Int>) -> Result<GeneralFate> {
    fate(universe, max, &mut Work::for_search(universe.pattern().control(), max)?)
}

pub(in crate::analysis) fn identify(
    universe: &Universe,
    options: &IdentifyOptions,
) -> Result<Analysis> {
    let (rule, max) = (universe.rule(), options.max.as_ref());
    let found = match &options.period {
        Some(claimed) => GeneralFate::Cycle(Box::new(check_period(universe, claimed)?)),
        None => search(universe, max)?,
    };
    match found {
        GeneralFate::Cycle(cycle) => {
            let starts_at = cycle.first.generation() - universe.generation();
            // A look for ash sees past the limit, but the answer should not hang on how far.
            match max.filter(|max| &starts_at + &cycle.period > **max && options.period.is_none()) {
                Some(max) => Ok(Analysis {
                    searched_to: Some(universe.generation() + max),
                    ..Analysis::default()
                }),
                None => Ok(Analysis {
                    starts_at: Some(starts_at),
                    ..describe(&cycle, options.statistics)?
                }),
            }
        }
        GeneralFate::Ash(settled) => Ok(Analysis {
            growth: Some(GrowthClass::Bounded),
            parts: parts_of_census(&census(universe, &settled)?, rule),
            moves_apart: true,
            proved: true,
            ..Analysis::default()
        }),
        GeneralFate::Unknown(reached) => {
            let (growth, trend) = match rule.finite_grid() {
                Some(_) => (Some(GrowthClass::Bounded), None),
                None => sample(universe, max)?
                    .estimate()
                    .map_or((None, None), |it| (Some(it.class), it.trend)),
            };
            Ok(Analysis { growth, trend, searched_to: Some(reached), ..Analysis::default() })
        }
    }
}

fn check_period(start: &Universe, claimed: &Int) -> Result<Cycle> {
    require_positive_period(claimed)?;
    let control = start.pattern().control();
    // A search may find a cycle that is too long to run, or one that starts later.
    let by_search = |units| match fate(start, None, &mut Work::new(control, units))? {
        GeneralFate::Cycle(cycle) => match cycle.first.generation() {
            _ if cycle.period.gcd(claimed) != cycle.period => Err(does_not_repeat(claimed)),
            later if later > start.generation() => Err(repeats_only_from(later, claimed)),
            _ => Ok(Some(*cycle)),
        },
        _ => Ok(None),
    };
    let by_jump = |units| match Cycle::check(start, claimed, 0, &mut Work::new(control, units))? {
        Claim::Holds(cycle) => Ok(Some(*cycle)),
        Claim::Fails => Err(does_not_repeat(claimed)),
        Claim::Unchecked => Ok(None),
    };
    if let Some(cycle) = by_search(GLANCE_WORK)? {
        return Ok(cycle);
    }
    // The last jump has no limit of its own, so an explosion is not run.
    if *claimed > LONGEST_UNSAMPLED_CLAIM && start.rule().finite_grid().is_none() {
        let samples = sample(start, Some(claimed))?;
        if let [first, .., halfway, last] = &samples.all[..]
            && last.generation < start.generation() + claimed
            && last.population > &halfway.population * 2
            && last.population > &first.population * RUNAWAY_GROWTH
        {
            return Err(still_grows(&last.generation, claimed));
        }
    }
    // The jump comes before the search if it is soon done.
    if let Some(cycle) = by_jump(0)? {
        return Ok(cycle);
    }
    match by_search(DEFAULT_WORK)? {
        Some(cycle) => Ok(cycle),
        None => by_jump(u64::MAX)?.ok_or_else(|| does_not_repeat(claimed)),
    }
}

fn describe(cycle: &Cycle, wants_statistics: Option<bool>) -> Result<Analysis> {
    let Cycle { first, period, displacement } = cycle;
    let (rule, is_empty) = (first.rule(), first.pattern().is_empty());
    let mut analysis = Analysis {
        kind: if is_empty { Kind::Empty } else { Kind::of_cycle(period, displacement) },
        period: Some(period.clone()),
        displacement: Some(displacement.clone()),
        growth: Some(GrowthClass::Bounded),
        proved: true,
        ..Analysis::default()
    };
    if wants_statistics != Some(false) {
        let census = if_it_fits(census_of_cycle(cycle))?.flatten();
        let are_several = |parts: &Vec<Part>| parts.iter().map(|it| it.count).sum::<u64>() > 1;
        let parts = census.map(|census| parts_of_census(&census, rule));
        analysis.parts = parts.filter(are_several).unwrap_or_default();
    }
    let is_cheap = period * (first.pattern().population() + 16) <= MAX_UNASKED_CELLS;
    let (statistics, orbit) = match wants_statistics.unwrap_or(is_cheap).then(|| survey(cycle)) {
        // What nobody asked for must not spoil the answer.
        Some(Err(Error::Limit { .. } | Error::OutOfMemory { .. }))
            if wants_statistics.is_none() =>
        {
            return Ok(analysis);
        }
        Some(surveyed) => surveyed?,
        None => return Ok(analysis),
    };
    analysis.statistics = Some(statistics);
    // A code says nothing of edges, of the background, or of which way up a triangle is.
    if rule.grid().is_none() && !rule.has_b0() && !rule.is_triangular() {
        let apgcode = orbit.apgcode(rule);
        analysis.name = common_name(&apgcode, rule);
        (analysis.apgcode, analysis.modulus) = (Some(apgcode), Some(orbit.modulus(rule).into()));
    }
    Ok(analysis)
}

fn census(universe: &Universe, settled: &ListedAsh) -> Result<Census> {
    let mut separator = ShapeSeparator::new(universe.rule()).expect("ash was found in this rule");
    separator.census(&settled.ash, universe.pattern().control())
}

fn settled_cycle(cycle: &Cycle) -> Result<Option<ListedAsh>> {
    let Some(mut separator) = ShapeSeparator::new(cycle.first.rule()) else { return Ok(None) };
    ListedAsh::find(&cycle.first, cycle.period.to().unwrap_or(u64::MAX), &mut separator)
}

fn census_of_cycle(cycle: &Cycle) -> Result<Option<Census>> {
    if cycle.first.pattern().is_empty() {
        return Ok(Some(Census::default()));
    }
    settled_cycle(cycle)?.map(|settled| census(&cycle.first, &settled)).transpose()
}

pub(in crate::analysis) fn settle(universe: &Universe, max: Option<&Int>) -> Result<Settlement> {
    let mut early = Extremes::default();
    let (birth, late, census) = match search(universe, max)? {
        GeneralFate::Cycle(cycle) => {
            let lifespan = cycle.first.generation() - universe.generation();
            early = Extremes::over(universe, &lifespan)?;
            (
                cycle.first.clone(),
                Extremes::over(&cycle.first, &cycle.period)?,
                census_of_cycle(&cycle)?,
            )
        }
        GeneralFate::Ash(settled) => {
            let note =
                |state: &Universe| early.note(state.generation(), state.pattern().population());
            let birth = universe.advanced(settled.lifespan(universe, note)?)?;
            let late = Extremes::of_ash(&settled, birth.generation())?;
            (birth, late, Some(census(universe, &settled)?))
        }
        GeneralFate::Unknown(reached) => {
            let is_bounded = universe.rule().finite_grid().is_some();
            let estimate = (!is_bounded).then(|| sample(universe, max)).transpose()?;
            let class = estimate.and_then(|samples| samples.estimate()).map(|it| it.class);
            let grows = matches!(class, Some(GrowthClass::Linear | GrowthClass::Quadratic));
            return Ok(Settlement { grows, searched_to: Some(reached), ..Settlement::default() });
        }
    };
    let lifespan = birth.generation() - universe.generation();
    let peak = match (early.0, &late.0) {
        (Some((_, early)), Some((_, late))) if early.population >= late.population => Some(early),
        (early, Some((_, late))) if early.is_some() || lifespan.is_zero() => Some(late.clone()),
        _ => None,
    };
    Ok(Settlement {
        lifespan: Some(lifespan),
        population: Some(birth.pattern().population()),
        population_range: late.0.map(|(least, greatest)| least..=greatest.population),
        peak,
        census_left_out: census.is_none(),
        rule_has_no_census: ShapeSeparator::new(universe.rule()).is_none(),
        census: census.unwrap_or_default().tallies(universe.rule()),
        proved: true,
        ..Settlement::default()
    })
}

impl Extremes {
    /// Notes nothing if the generations are too many to go through.
    fn over(start: &Universe, generations: &Int) -> Result<Self> {
        let (mut extremes, mut state) = (Self::default(), start.clone());
        let price = STATE_COST * StepCost::of(start).of_repeated(1);
        if generations * price > Int::from(COUNTING_WORK) {
            return Ok(extremes);
        }
        while state.generation() - start.generation() < *generations {
            extremes.note(state.generation(), state.pattern().population());
            state.step(1)?;
        }
        Ok(extremes)
    }

    /// Over the common period of its parts, from the generation of its birth.
    fn of_ash(ListedAsh { ash, generation, .. }: &ListedAsh, birth: &Int) -> Result<Self> {
        let period = lcm_of(ash.motions().map(|(period, _)| period));
        let (mut extremes, first) = (Self::default(), i64::try_from(&(birth - generation))?);
        for time in 0..period.to_i64().filter(|period| *period <= MAX_COUNTED_PERIOD).unwrap_or(0) {
            extremes.note(&(birth + time), ash.population_at(&(first + time).into()).into());
        }
        Ok(extremes)
    }
}

pub(in crate::analysis) fn growth(universe: &Universe, max: Option<&Int>) -> Result<Growth> {
    let control = universe.pattern().control();
    let mut work = Work::for_search(control, max)?;
    let found = fate(universe, max, &mut Work::new(control, DEFAULT_WORK / 16))?;
    let proved =
        !matches!(found, GeneralFate::Unknown(_)) || universe.rule().finite_grid().is_some();
    // The common period of parts may be too long to run even once.
    let (ash, cycle) = match found {
        GeneralFate::Cycle(cycle) => (settled_cycle(&cycle)?, Some(cycle)),
        GeneralFate::Ash(settled) => (Some(settled), None),
        GeneralFate::Unknown(_) => (None, None),
    };
    let known = |generation: &Int| match (&ash, &cycle) {
        (Some(listed), _) if *generation >= listed.generation => {
            Ok(Some(listed.ash.population_at(&(generation - &listed.generation)).into()))
        }
        (None, Some(cycle)) => cycle.population_at(generation),
        _ => Ok(None),
    };
    let take = |work: &mut Work<'_>| PopulationSamples::take(universe, max, known, |_| false, work);
    let samples = work.within(work.left() / if max.is_some() { 1 } else { STATE_COST }, take)?.all;
    let GrowthFit { class, exponent, .. } = GrowthFit::of(&samples);
    Ok(Growth {
        class: if proved { GrowthClass::Bounded } else { class },
        exponent,
        samples,
        proved,
    })
}
