//! What can be said of a cycle only by looking at every phase.

use std::ops::RangeInclusive;

use super::cells::{ApgcodeFinder, Cell, ListStepper, Listing, Orbit, Orientation, corners};
use super::cycle::{Cycle, prime_factors};
use super::memory::LazyReservation;
use super::rule_range::SeenTransitions;
use super::work::Work;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::event::Progress;
use crate::geometry::{Int, Rect};
use crate::rule::Rule;

/// Unless they are asked for, statistics are left out past this period times population.
const MAX_UNASKED_CELLS: i64 = 1 << 24;

/// In this many generations a listed pattern cannot outgrow its coordinates.
const MAX_SURVEYED_PERIOD: usize = 1 << 28;

/// One birth or death, or two generations of one cell, with room for the lists to grow.
const BYTES_PER_ENTRY: u64 = 32;

/// Measurements over one period of a still life, oscillator or spaceship.
///
/// ```
/// let glider = lifeleap::Universe::load("bo$2bo$3o!")?.identify(&Default::default())?;
/// let statistics = glider.statistics.unwrap();
/// assert_eq!(statistics.heat, 4.0);
/// assert_eq!(statistics.totalistic_rules.unwrap()[1].to_string(), "B3678/S0235678");
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// Births and deaths in a generation, on average.
    pub heat: f64,
    /// The least and the greatest population.
    pub population: RangeInclusive<Int>,
    /// The bounding box of all phases together, or of a spaceship's first.
    pub bounds: Option<Rect>,
    /// How many of an oscillator's cells change.
    pub rotor: Option<u64>,
    /// How many of an oscillator's cells are always alive.
    pub stator: Option<u64>,
    /// The rotor's share of both.
    pub volatility: Option<f64>,
    /// The share of the cells that have the oscillator's full period.
    pub strict_volatility: Option<f64>,
    /// The least and the greatest outer-totalistic rule in which it runs the same, if there is any.
    pub totalistic_rules: Option<[Rule; 2]>,
    /// The same among isotropic rules.
    pub isotropic_rules: Option<[Rule; 2]>,
}

impl Cycle {
    pub(super) fn is_cheap_to_survey(&self) -> bool {
        &self.period * (self.first.pattern().population() + 16) <= MAX_UNASKED_CELLS
    }

    /// The code of a pattern that is too large to have a real one, which needs no survey.
    pub(super) fn oversized_apgcode(&self) -> Option<String> {
        let (population, bounds) =
            (self.first.pattern().population(), self.first.pattern().bounds()?);
        ApgcodeFinder::is_too_large(&population, &bounds.width.max(bounds.height))
            .then(|| ApgcodeFinder::oversized(&self.period, self.moves(), &population))
    }

    /// Goes through every phase for the statistics and the apgcode.
    pub(super) fn survey(&self) -> Result<(Statistics, Option<String>)> {
        let (rule, control) = (self.first.rule(), self.first.pattern().control());
        let listing = Listing::of(&self.first, u64::MAX)?.ok_or_else(|| control.out_of_memory())?;
        let longest = listing.true_generations().min(MAX_SURVEYED_PERIOD);
        let period = self.period.to().filter(|period| *period <= longest).ok_or_else(|| {
            let problem = format!("statistics need every phase, and the limit is {longest} phases");
            Error::limit(problem, "ask for the period alone")
        })?;
        let (stepper, orientations) =
            (ListStepper::new(rule, self.first.generation()), Orientation::all_keeping(rule));
        let mut finder = ApgcodeFinder::new(&stepper, &orientations);
        let mut conditions = SeenTransitions::new(rule);
        let (mut heat, mut changes) = (0u64, Vec::new());
        let (mut least, mut greatest, mut extremes) = (usize::MAX, 0, Vec::new());
        let mut memory = LazyReservation::default();
        memory.cover(listing.cells.len(), BYTES_PER_ENTRY, control)?;
        let mut cells = listing.cells.clone();
        let (moves, oscillates) = (self.moves(), !self.moves() && period > 1);
        for time in 0..period {
            control.check()?;
            control.report(|| Progress {
                fraction: Some(time as f64 / period as f64),
                ..Progress::default()
            });
            memory.cover(changes.len() + cells.len(), BYTES_PER_ENTRY, control)?;
            (least, greatest) = (least.min(cells.len()), greatest.max(cells.len()));
            if time == 0 || !moves {
                extremes.extend(corners(&cells).into_iter().flatten());
                extremes.sort_unstable();
                extremes = corners(&extremes).into_iter().flatten().collect();
            }
            if !stepper.is_bounded() {
                finder.add_next_phase(&cells);
            }
            let is_odd = stepper.starts_flipped != (time % 2 == 1);
            cells = stepper.step_visiting(&cells, time, |neighbourhood| {
                conditions.note(neighbourhood.seen, neighbourhood.is_alive_next, is_odd);
                if neighbourhood.is_alive() != neighbourhood.is_alive_next {
                    heat += 1;
                    changes.extend(oscillates.then_some((neighbourhood.centre, time)));
                }
            });
        }
        let [rotor, stator, strict] = match oscillates {
            true => rotor_and_stator(&listing.cells, changes, period, control)?.map(Some),
            false => [None; 3],
        };
        let share = |part: Option<u64>| Some(part? as f64 / (rotor? + stator?) as f64);
        let corner = |cell: &Cell| listing.position(*cell);
        let statistics = Statistics {
            heat: heat as f64 / period as f64,
            population: least.into()..=greatest.into(),
            bounds: (extremes.first().zip(extremes.last()))
                .map(|(first, last)| Rect::between(&corner(first), &corner(last).map(|at| at + 1))),
            rotor,
            stator,
            volatility: share(rotor),
            strict_volatility: share(strict),
            totalistic_rules: conditions.totalistic_range(),
            isotropic_rules: conditions.isotropic_range(),
        };
        let apgcode = match stepper.is_bounded() {
            _ if listing.cells.is_empty() => Some("xs0_0".to_owned()),
            true => apgcode_off_the_grid(listing.cells, period, &stepper, rule, control)?,
            false => Some(finder.finish(moves)),
        };
        Ok((statistics, apgcode))
    }
}

/// How many cells change, how many never die, and how many have the full period. The `changes`
/// are every birth and death in a period, with its time.
fn rotor_and_stator(
    first_phase: &[Cell],
    mut changes: Vec<(Cell, usize)>,
    period: usize,
    control: &Control,
) -> Result<[u64; 3]> {
    let primes: Vec<usize> =
        prime_factors(period.into(), control)?.iter().filter_map(Int::to).collect();
    changes.sort_unstable();
    let (mut rotor, mut stator, mut strict) = (0, first_phase.len() as u64, 0);
    for history in changes.chunk_by(|one, other| one.0 == other.0) {
        // Births must fall on births, so each repeat holds an even number of changes.
        let repeats = |times: &usize| {
            let later = &history[history.len() / times..];
            history.len().is_multiple_of(2 * times)
                && history
                    .iter()
                    .zip(later)
                    .all(|((_, then), (_, now))| now - then == period / times)
        };
        rotor += 1;
        stator -= u64::from(first_phase.binary_search(&history[0].0).is_ok());
        strict += u64::from(!primes.iter().any(repeats));
    }
    Ok([rotor, stator, strict])
}

/// A code says nothing of edges, so it is that of the same cells on the infinite plane, if they
/// are periodic there.
fn apgcode_off_the_grid(
    cells: Vec<Cell>,
    period: usize,
    stepper: &ListStepper,
    rule: &Rule,
    control: &Control,
) -> Result<Option<String>> {
    let (unfolded, alone) = (stepper.unfolded(&cells), stepper.on_infinite_plane());
    for cells in [Some(cells), unfolded].into_iter().flatten() {
        let mut work = Work::new(control, Orbit::allowance(cells.len(), period));
        if let Some(orbit) = Orbit::find(cells, &alone, period, &mut work)? {
            return Ok(Some(orbit.apgcode(&alone, &Orientation::all_keeping(rule))));
        }
    }
    Ok(None)
}
