//! Runs far ahead of the search in ever longer strides, for a period that is a round number.
//!
//! Large constructions are often timed to a small multiple of a power of two, so that HashLife
//! runs them well. Eight strides to each doubling land on every such generation, in a hundred
//! steps or so where the search would take thousands.

use super::cycle::Cycle;
use super::equivalence::Equivalence;
use super::explore::Limit;
use crate::error::Result;
use crate::geometry::Int;
use crate::universe::Universe;

/// A pattern of fewer squares is quick to search anyway.
const MIN_SQUARES: u64 = 1 << 8;

/// Its work cannot be foreseen. So with no `max`, it is only for a pattern that has this many
/// leaves for each distinct square, which no chaotic one does.
const MIN_REPETITION: u64 = 4;

/// It sets out when the search has got this far, and leads by a growing factor, up to the second.
const FIRST_AGE: u64 = 1 << 11;
const MAX_LEAD: u64 = 1 << 8;

pub(super) struct Lookahead {
    start: Universe,
    state: Universe,
    max: Option<Int>,
}

impl Lookahead {
    /// `None` if looking ahead would not pay. The pattern has so many distinct `squares`.
    pub(super) fn new(start: &Universe, squares: u64, limit: &Limit) -> Option<Self> {
        let is_wanted = squares >= MIN_SQUARES
            && start.rule().grid().is_none()
            && (limit.work == u64::MAX || start.pattern().tile_count() / MIN_REPETITION >= squares);
        let max = limit.generations.clone();
        is_wanted.then(|| Self { start: start.clone(), state: start.clone(), max })
    }

    /// Goes on, as far ahead as it may be of a search that has run for `age` generations.
    pub(super) fn run_ahead(
        &mut self,
        age: u64,
        equivalence: &Equivalence,
    ) -> Result<Option<Cycle>> {
        if age < FIRST_AGE {
            return Ok(None);
        }
        let horizon = Int::from(age) * (16 * age / FIRST_AGE).min(MAX_LEAD);
        let horizon = self.max.clone().map_or(horizon.clone(), |max| max.min(horizon));
        let (key, population) = (equivalence.key(&self.start), self.start.pattern().population());
        // What has grown so much is not about to come back, and may be costly to follow.
        while self.state.pattern().population() <= &population * 2 {
            let time = self.state.generation() - self.start.generation();
            let stride = Int::power_of_two(time.bits().saturating_sub(4).max(8));
            if &time + &stride > horizon {
                break;
            }
            self.state.step(&stride)?;
            if equivalence.key(&self.state) == key
                && let Some(moved) = equivalence.recurrence(&self.start, &self.state)?
            {
                let start = std::slice::from_ref(&self.start);
                return Cycle::reached_by(start, time + stride, moved, equivalence).map(Some);
            }
        }
        Ok(None)
    }
}
