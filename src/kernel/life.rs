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

/// The next state of two rows of cells, from the sums of three across in those rows and in the rows
/// above and below them.
#[inline(always)]
pub(super) fn next<V: Lanes>([above, upper, lower, below]: [Sum<V>; 4], cells: [V; 2]) -> [V; 2] {
    if V::HAS_TERNARY_LOGIC {
        [
            by_ternary_gates(Total::of(above, upper, lower), cells[0]),
            by_ternary_gates(Total::of(upper, lower, below), cells[1]),
        ]
    } else {
        [
            by_binary_gates(above, upper, lower, cells[0]),
            by_binary_gates(below, upper, lower, cells[1]),
        ]
    }
}

/// Three gates, found by an exhaustive search. With the shifts and sums, a row takes 11 instructions.
#[inline(always)]
fn by_ternary_gates<V: Lanes>(Total { one, carry, two, four }: Total<V>, centre: V) -> V {
    let single = V::gate::<{ (A ^ B ^ C) & !(A & B & C) }>(carry, two, four);
    // Of odd totals this marks 3. Of even ones it marks all but 4, and 0, where `centre` is dead.
    let marked = V::gate::<{ B & !A | !B & A & !C }>(four, single, one);
    V::gate::<{ A & C | !A & B & !C }>(marked, centre, one)
}

/// Found by simulated annealing. The first three gates are the same for both rows, and `low ^ high`
/// falls out of the sum, so with the shifts and sums a row takes 18.5 instructions.
#[inline(always)]
fn by_binary_gates<V: Lanes>(outer: Sum<V>, upper: Sum<V>, lower: Sum<V>, centre: V) -> V {
    let lows_differ = upper.low.xor(lower.low);
    let highs_differ = upper.high.xor(lower.high);
    let both_high = upper.high.and(lower.high);

    let lows_are_mixed = lows_differ.or(lower.low.xor(outer.low));
    // The first rules out the totals 1, 2, 5, 6 and 9. Of the rest, the second keeps 3 and 4.
    let is_ruled_out = highs_differ.xor(lows_are_mixed).xor(outer.high);
    let is_middling = lows_are_mixed.or(outer.low.xor(outer.high)).xor(both_high);
    let is_odd_or_alive = lows_differ.xor(outer.low).or(centre);
    is_middling.and(is_odd_or_alive).and_not(is_ruled_out)
}
