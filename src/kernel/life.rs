//! The logic of Life itself: a cell lives if its neighbourhood totals 3, or 4 with itself alive.

use super::counting::{Sum, Total};
use super::lanes::{A, B, C, Lanes};
use crate::rule::Transition;

pub(super) fn is_life(transition: &Transition) -> bool {
    *transition
        == Transition::from_fn(|cells| {
            cells.count_ones() == 3 || cells.count_ones() == 4 && cells & Transition::CENTRE != 0
        })
}

/// The next state of `centre`, from the sums of three cells above it, level with it and below it.
#[inline(always)]
pub(super) fn next<V: Lanes>(above: Sum<V>, level: Sum<V>, below: Sum<V>, centre: V) -> V {
    // An exhaustive search found these three gates.
    let Total { one, carry, two, four } = Total::of(above, level, below);
    let single = V::gate::<{ (A ^ B ^ C) & !(A & B & C) }>(carry, two, four);
    // Of odd totals this marks 3. Of even ones it marks all but 4, and 0, where `centre` is dead.
    let marked = V::gate::<{ A & !B | !A & B & !C }>(single, four, one);
    V::gate::<{ A & C | !A & B & !C }>(marked, centre, one)
}
