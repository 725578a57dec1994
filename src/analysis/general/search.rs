//! Runs a pattern until it recurs or is ash, or the work or the generations run out.
//!
//! A period is found by baby steps and giant steps, on the schedule in `strides`.

use ahash::AHashMap;

use super::ash::{AshParts, ShapeSeparator};
use super::shape::Shape;
use crate::analysis::ash::earliest;
use crate::analysis::cycle::Cycle;
use crate::analysis::equivalence::Equivalence;
use crate::analysis::memory::LazyReservation;
use crate::analysis::numbers::common_motion;
use crate::analysis::strides::{BYTES_PER_SEEN, FIRST_STRIDE, step_at, stride_at};
use crate::analysis::work::{StepCost, Work};
use crate::error::Result;
use crate::event::Progress;
use crate::geometry::{Int, Point};
use crate::universe::Universe;

/// A larger pattern is not listed, and so is found to settle only if it recurs as a whole.
pub(super) const MAX_LISTED_CELLS: i64 = 1 << 16;

/// A part's period is sought up to half the pattern's age, within these limits.
const HORIZONS: [usize; 2] = [32, 4096];

/// Stepping a tree with states costs about this many times as much as one of bits.
pub(super) const STATE_COST: u64 = 4;

pub(super) enum GeneralFate {
    Cycle(Box<Cycle>),
    /// Ash whose parts move apart.
    Ash(ListedAsh),
    /// Nothing was found up to this generation.
    Unknown(Int),
}

/// Ash, and when and where it was listed.
pub(super) struct ListedAsh {
    pub(super) ash: AshParts,
    pub(super) generation: Int,
    pub(super) origin: Point,
}

impl ListedAsh {
    /// If the pattern is ash. Its parts' periods are sought up to about `horizon`.
    pub(super) fn find(
        state: &Universe,
        horizon: u64,
        separator: &mut ShapeSeparator,
    ) -> Result<Option<Self>> {
        let (pattern, [least, most]) = (state.pattern(), HORIZONS);
        let origin = Shape::origin_for(pattern);
        let Some(cells) = Shape::of(pattern, &origin, MAX_LISTED_CELLS) else { return Ok(None) };
        let horizon = horizon.clamp(least as u64, most as u64) as usize;
        let ash = separator.ash(&cells, horizon, pattern.control())?;
        Ok(ash.map(|ash| Self { ash, generation: state.generation().clone(), origin }))
    }

    /// How many generations after `start` the pattern first is its parts, traced back, for good.
    /// `visit` sees every generation up to that of the listing.
    pub(super) fn lifespan(
        &self,
        start: &Universe,
        mut visit: impl FnMut(&Universe),
    ) -> Result<i64> {
        let age = i64::try_from(&(&self.generation - start.generation()))?;
        let (mut state, mut lifespan) = (start.clone(), 0);
        for time in 0..age {
            visit(&state);
            if !self.traces_back_to(&state)? {
                lifespan = time + 1;
            }
            state.step(1)?;
        }
        Ok(lifespan)
    }

    /// Whether an earlier state is just the parts, each run backwards along its own cycle.
    fn traces_back_to(&self, state: &Universe) -> Result<bool> {
        let time = i64::try_from(&(state.generation() - &self.generation))?;
        let (pattern, cells) = (state.pattern(), self.ash.population_at(&time.into()) as i64);
        Ok(pattern.population() == cells
            && Shape::of(pattern, &self.origin, cells) == Some(self.ash.at(time)))
    }
}

/// Looks `max` generations ahead, or as far as the work allows.
pub(super) fn fate(
    start: &Universe,
    max: Option<&Int>,
    work: &mut Work<'_>,
) -> Result<GeneralFate> {
    let (control, equivalence) = (work.control(), Equivalence::new(start.rule()));
    let mut separator = ShapeSeparator::new(start.rule());
    let (mut seen, mut memory) = (AHashMap::<u64, u64>::new(), LazyReservation::default());
    let (mut state, mut checkpoints) = (start.clone(), vec![start.clone()]);
    let (mut age, mut next_look) = (0, 0);
    let mut cost = StepCost::of(start);
    loop {
        memory.cover(seen.len() + 1, BYTES_PER_SEEN, control)?;
        if let Some(then) = seen.insert(equivalence.key(&state), age) {
            let period = Int::from(age - then);
            if let Some(moved) = equivalence.recurrence(&state, &state.advanced(&period)?)? {
                checkpoints.push(state);
                return Cycle::reached_by(&checkpoints, None, period, moved, &equivalence)
                    .map(|cycle| GeneralFate::Cycle(Box::new(cycle)));
            }
        }
        let left = max.map_or(u64::MAX, |max| (max - age).to().unwrap_or(u64::MAX));
        if age >= next_look || left == 0 {
            if max.is_none() && is_runaway(start, &state) {
                return Ok(GeneralFate::Unknown(state.generation().clone()));
            }
            (next_look, cost) = (age + (age / 4).max(FIRST_STRIDE), StepCost::of(&state));
            checkpoints.extend((age > 0).then(|| state.clone()));
            if let Some(separator) = &mut separator
                && let Some(settled) = look_for_ash(&state, age / 2, separator, work)?
            {
                // Each part keeps to a box of its own, so the whole is back only when all are. That
                // may take far too long to run.
                let Some((period, displacement)) = common_motion(settled.ash.motions()) else {
                    return Ok(GeneralFate::Ash(settled));
                };
                let first = earliest(&checkpoints, |state| settled.traces_back_to(state))?;
                return Ok(GeneralFate::Cycle(Box::new(Cycle { first, period, displacement })));
            }
        }
        // The last generations are taken singly, so that a short cycle that ends by then is found.
        let step = if left < 2 * stride_at(age) { 1 } else { step_at(age) };
        let price = STATE_COST * cost.of_repeated(step);
        match (left > 0).then(|| work.advance(&state, &step.into(), price)).transpose()?.flatten() {
            Some(later) => (state, age) = (later, age + step),
            None => return Ok(GeneralFate::Unknown(state.generation().clone())),
        }
        control.report(|| Progress {
            generation: Some(state.generation().clone()),
            fraction: max.is_none().then(|| work.share_spent()),
            ..Progress::default()
        });
    }
}

/// Whether it has doubled, and is past what could be shown to be ash. Only a grid would stop it.
fn is_runaway(start: &Universe, state: &Universe) -> bool {
    let population = state.pattern().population();
    start.rule().finite_grid().is_none()
        && population > MAX_LISTED_CELLS
        && population > start.pattern().population() * 2
}

/// The empty pattern is left to the search for a cycle.
fn look_for_ash(
    state: &Universe,
    horizon: u64,
    separator: &mut ShapeSeparator,
    work: &mut Work<'_>,
) -> Result<Option<ListedAsh>> {
    let before = separator.stepper.cells_stepped;
    let settled = ListedAsh::find(state, horizon, separator)?;
    work.spend((separator.stepper.cells_stepped - before) / 4)?;
    Ok(settled.filter(|_| !state.pattern().is_empty()))
}
