//! Runs far ahead of the search in ever longer strides, for a period that is a round number.
//!
//! Large constructions are often timed to a small multiple of a power of two, so that HashLife
//! runs them well. Eight strides to each doubling land on every such generation, in a hundred
//! steps or so where the search would take thousands.

use super::cycle::Cycle;
use super::equivalence::Equivalence;
use super::work::{DEFAULT_WORK, StepCost, Work};
use crate::error::Result;
use crate::geometry::Int;
use crate::universe::Universe;

/// A pattern of fewer squares is quick to search anyway.
const MIN_SQUARES: u64 = 1 << 8;

/// The look-ahead starts when the search has run for this many generations.
const FIRST_AGE: u64 = 1 << 11;

/// It runs to a multiple of the search's age. The factor grows with the age, up to this.
const MAX_LEAD: u64 = 1 << 8;

/// A stride is priced as one of this length, since it only pays where most of it is remembered.
const PRICED_STRIDE: u64 = 1 << 10;

pub(super) struct Lookahead<'a> {
    /// An allowance of its own, as large as the search's.
    work: Work<'a>,
    price: u64,
    swollen_squares: u64,
    start: Universe,
    state: Universe,
    max: Option<Int>,
}

impl<'a> Lookahead<'a> {
    /// `None` if looking ahead would not pay, beside a search that is allowed this `work`.
    pub(super) fn new(
        start: &Universe,
        cost: &StepCost,
        max: Option<&Int>,
        work: &Work<'a>,
    ) -> Option<Self> {
        // Its work cannot be foreseen. So with no `max`, it is only for a repetitive pattern.
        let is_wanted = cost.squares() >= MIN_SQUARES
            && start.rule().grid().is_none()
            && (work.is_unlimited() || cost.is_repetitive());
        is_wanted.then(|| Self {
            work: work
                .part(if work.is_unlimited() { u64::MAX } else { DEFAULT_WORK })
                .with_triple_overdraft(),
            price: cost.of_repeated(PRICED_STRIDE),
            swollen_squares: cost.swollen_squares(),
            start: start.clone(),
            state: start.clone(),
            max: max.cloned(),
        })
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
        while self.state.pattern().population() <= &population * 2
            && self.state.pattern().distinct_squares() <= self.swollen_squares
        {
            let time = self.state.generation() - self.start.generation();
            let stride = Int::power_of_two(time.bits().saturating_sub(4).max(8));
            if &time + &stride > horizon {
                break;
            }
            let Some(later) = self.work.advance(&self.state, &stride, self.price)? else { break };
            self.state = later;
            if equivalence.key(&self.state) == key
                && let Some(moved) = equivalence.recurrence(&self.start, &self.state)?
            {
                let start = std::slice::from_ref(&self.start);
                return Cycle::reached_by(start, None, time + stride, moved, equivalence).map(Some);
            }
        }
        Ok(None)
    }
}
