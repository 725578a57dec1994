//! The logic of Life itself: a cell lives if its neighbourhood totals 3, or 4 with itself alive.

use super::counting::{Row, Sum, Total};
use super::lanes::{A, B, Bits, C, Lanes};
use super::logic::{Interleaving, Logic, Rows};
use crate::rule::Transition;

pub(super) fn is_life(transition: &Transition) -> bool {
    *transition
        == Transition::from_fn(|cells| {
            cells.count_ones() == 3 || cells.count_ones() == 4 && cells & Transition::CENTRE != 0
        })
}

pub(super) struct Life;

impl<V: Lanes> Logic<V> for Life {
    const IS_CHEAP: bool = true;

    #[inline(always)]
    fn step<const N: usize>(&mut self, _: u32, rows: &impl Rows<V>) -> [V; N] {
        let mut stepped = [V::zero(); N];
        let mut upper = rows.row(1);
        let (mut above, mut upper_sum) = (rows.row(0).sum(), upper.sum());
        for (index, pair) in stepped.as_chunks_mut().0.iter_mut().enumerate() {
            let (lower, below) = (rows.row(2 * index + 2), rows.row(2 * index + 3));
            let sums = [above, upper_sum, lower.sum(), below.sum()];
            *pair = next(sums, [upper.centre, lower.centre]);
            (above, upper_sum, upper) = (sums[2], sums[3], below);
        }
        stepped
    }

    /// Sums each row only once.
    #[inline(always)]
    fn step_inner_rows(&mut self, _: u32, rows: &mut [V]) {
        let (mut above, mut upper) = (Row::alone(rows[0]).sum(), Row::alone(rows[1]).sum());
        for top in (1..rows.len() - 2).step_by(2) {
            let [first, second, third] = &mut rows[top..top + 3] else { unreachable!() };
            let (lower, below) = (Row::alone(*second).sum(), Row::alone(*third).sum());
            [*first, *second] = next([above, upper, lower, below], [*first, *second]);
            (above, upper) = (lower, below);
        }
    }

    /// Moves the sums of the first and last registers, which is less work than summing moved cells.
    #[inline(always)]
    fn step_square<I: Interleaving, const N: usize>(&mut self, _: u32, square: &mut [V; N]) {
        let (first, last) = (Row::alone(square[0]).sum(), Row::alone(square[N - 1]).sum());
        let mut above = Sum { low: I::before(last.low), high: I::before(last.high) };
        let mut upper = first;
        for pair in 0..N / 2 - 1 {
            let index = 2 * pair;
            let (lower, below) =
                (Row::alone(square[index + 1]).sum(), Row::alone(square[index + 2]).sum());
            [square[index], square[index + 1]] =
                next([above, upper, lower, below], [square[index], square[index + 1]]);
            (above, upper) = (lower, below);
        }
        let below = Sum { low: I::after(first.low), high: I::after(first.high) };
        [square[N - 2], square[N - 1]] =
            next([above, upper, last, below], [square[N - 2], square[N - 1]]);
    }
}

/// The next state of two rows of cells, from the sums of three across in those rows and in the rows
/// above and below them.
#[inline(always)]
fn next<V: Bits>([above, upper, lower, below]: [Sum<V>; 4], cells: [V; 2]) -> [V; 2] {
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
fn by_ternary_gates<V: Bits>(Total { one, carry, two, four }: Total<V>, centre: V) -> V {
    let single = V::gate::<{ (A ^ B ^ C) & !(A & B & C) }>(carry, two, four);
    // Of odd totals this marks 3. Of even ones it marks all but 4, and 0, where `centre` is dead.
    let marked = V::gate::<{ B & !A | !B & A & !C }>(four, single, one);
    V::gate::<{ A & C | !A & B & !C }>(marked, centre, one)
}

/// Found by simulated annealing. The first three gates are the same for both rows, and `low ^ high`
/// falls out of the sum, so with the shifts and sums a row takes 18.5 instructions.
#[inline(always)]
fn by_binary_gates<V: Bits>(outer: Sum<V>, upper: Sum<V>, lower: Sum<V>, centre: V) -> V {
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
