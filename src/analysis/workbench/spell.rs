//! Proves that a pattern will only repeat itself for a while, so that those generations can be skipped.
//!
//! Such a span of generations is called a *spell* here.

use std::collections::BTreeMap;

use super::placed::PlacedObject;
use super::survey::{orbits_of, placed_objects, with_states};
use crate::analysis::ash::{AshVerdict, MAX_HORIZON, Separator};
use crate::analysis::cells::{Cell, Listing};
use crate::analysis::equivalence::Equivalence;
use crate::analysis::general::parts_of_ash;
use crate::analysis::memory::if_it_fits;
use crate::analysis::numbers::lcm_of;
use crate::analysis::parts::Convoy;
use crate::analysis::work::Work;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::universe::Universe;

/// The first look for separate objects comes after so many generations, and then at each doubling.
const FIRST_INSPECTION: u64 = 32;

/// A look may spend this for each generation so far and each square of the tree, and a little more.
const WORK_PER_SQUARE: u64 = 64;
const FREE_WORK: u64 = 1 << 20;

/// A time in which a pattern is just some convoys, which do not meet.
pub(super) struct Spell {
    pub(super) convoys: Vec<Convoy>,
    /// In generations; `None` is for ever.
    pub(super) length: Option<Int>,
}

/// Is shown one generation after another, and tells when a spell starts.
pub(super) struct SpellFinder {
    /// Brent's method: each generation is compared with the latest whose age was a power of two.
    anchor: Universe,
    age: u64,
}

impl Spell {
    /// A period that every convoy has.
    pub(super) fn period(&self) -> Int {
        lcm_of(self.convoys.iter().map(|convoy| convoy.period.clone()))
    }
}

impl SpellFinder {
    pub(super) fn new(start: &Universe) -> Self {
        Self { anchor: start.clone(), age: 0 }
    }

    /// How many generations it has seen, whenever that has doubled: the time for a costly look.
    pub(super) fn milestone(&self) -> Option<u64> {
        Some(self.age).filter(|age| age.is_power_of_two() && *age >= FIRST_INSPECTION)
    }

    /// The spell that starts with `state`, which is the generation after the one seen last.
    pub(super) fn see(&mut self, state: &Universe) -> Result<Option<Spell>> {
        self.age += 1;
        if let Some(convoy) = self.cycle(state)? {
            return Ok(Some(Spell { convoys: vec![convoy], length: None }));
        }
        if self.age.is_power_of_two() {
            self.anchor = state.clone();
        }
        match self.milestone() {
            Some(age) => Ok(if_it_fits(inspect(state, age))?.flatten()),
            None => Ok(None),
        }
    }

    fn cycle(&self, state: &Universe) -> Result<Option<Convoy>> {
        let (before, cells) = (&self.anchor, state.pattern());
        if before.pattern().population() != cells.population() {
            return Ok(None);
        }
        let goes_on = |moved: &Point| state.rule().grid().is_none() || *moved == Point::default();
        let displacement =
            Equivalence::new(state.rule()).recurrence(before, state)?.filter(goes_on);
        let period = state.generation() - before.generation();
        Ok(displacement.map(|displacement| Convoy { cells: cells.clone(), period, displacement }))
    }
}

/// Looks for periodic parts that will not meet for much longer than the pattern's `age`.
fn inspect(state: &Universe, age: u64) -> Result<Option<Spell>> {
    if state.rule().grid().is_some() {
        return Ok(None);
    }
    let horizon = (age as usize / 4).min(MAX_HORIZON);
    let allowance = FREE_WORK + age * state.pattern().distinct_squares() * WORK_PER_SQUARE;
    let Some(listing) = Listing::of(state, allowance / (8 * horizon as u64))? else {
        return Ok(None);
    };
    let work = || Work::new(state.pattern().control(), allowance);
    let (orbits, length) = if state.rule().is_basic() {
        let mut separator = Separator::new(state.rule(), state.generation());
        let length = match separator.inspect(&listing, state.generation(), horizon, &mut work())? {
            AshVerdict::Settled(_) => None,
            AshVerdict::QuietFor(length) if length > Int::from(age) * 2 => Some(length),
            _ => return Ok(None),
        };
        let separation = separator.separate(&listing.cells, horizon, &mut work())?;
        (separation.filter(|all| all.active.is_empty()).map(|all| orbits_of(&all.periodic)), length)
    } else {
        // Ships that miss each other across a gap that was closed up may truly meet.
        let cells = with_states(&listing, state).filter(|_| listing.is_to_scale());
        let Some(cells) = cells else { return Ok(None) };
        (parts_of_ash(&cells, state.rule(), horizon, &work())?, None)
    };
    let Some(orbits) = orbits else { return Ok(None) };
    let mut by_motion: BTreeMap<(usize, Cell), Vec<PlacedObject>> = BTreeMap::new();
    for placed in placed_objects(orbits, &listing) {
        let motion = (placed.orbit.phases.len(), placed.orbit.displacement);
        by_motion.entry(motion).or_default().push(placed);
    }
    let convoy = |parts: Vec<PlacedObject>| {
        let cells = PlacedObject::pattern_at(&parts, &Int::ZERO, state.context())?;
        Ok(Convoy { cells, period: parts[0].period(), displacement: parts[0].displacement() })
    };
    Ok(Some(Spell { convoys: by_motion.into_values().map(convoy).collect::<Result<_>>()?, length }))
}
