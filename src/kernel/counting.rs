//! Counts the live cells of a neighbourhood, with one register for each binary digit.

use super::lanes::{A, B, Bits, C, Lanes};

/// Cells, and the neighbours on each side of them moved to the same bit.
#[derive(Clone, Copy)]
pub(super) struct Row<V> {
    pub(super) west: V,
    pub(super) centre: V,
    pub(super) east: V,
}

impl<V: Lanes> Row<V> {
    /// A row whose lanes have nothing beside them.
    #[inline(always)]
    pub(super) fn alone(centre: V) -> Self {
        Self { west: centre.shift_up(1), centre, east: centre.shift_down(1) }
    }
}

impl<V: Bits> Row<V> {
    #[inline(always)]
    pub(super) fn sum(self) -> Sum<V> {
        Sum::of(self.west, self.centre, self.east)
    }
}

/// A number from 0 to 3.
#[derive(Clone, Copy)]
pub(super) struct Sum<V> {
    pub(super) low: V,
    pub(super) high: V,
}

impl<V: Bits> Sum<V> {
    /// A full adder.
    #[inline(always)]
    fn of(a: V, b: V, c: V) -> Self {
        if V::HAS_TERNARY_LOGIC {
            // A gate overwrites one operand. Taking the carry from the low digit saves a copy.
            let low = V::gate::<{ A ^ B ^ C }>(a, b, c);
            Self { low, high: V::gate::<{ A & B | (A ^ B) & !C }>(c, b, low) }
        } else {
            // The digits differ just where the sum is 1 or 2, which is where the operands differ.
            let low = a.xor(b).xor(c);
            Self { low, high: a.xor(b).or(a.xor(c)).xor(low) }
        }
    }
}

/// The live cells among all nine: `one + 2 * (carry + two) + 4 * four`.
#[derive(Clone, Copy)]
pub(super) struct Total<V> {
    pub(super) one: V,
    pub(super) carry: V,
    pub(super) two: V,
    pub(super) four: V,
}

impl<V: Bits> Total<V> {
    #[inline(always)]
    pub(super) fn of(above: Sum<V>, level: Sum<V>, below: Sum<V>) -> Self {
        let lows = Sum::of(level.low, below.low, above.low);
        let highs = Sum::of(level.high, below.high, above.high);
        Self { one: lows.low, carry: lows.high, two: highs.low, four: highs.high }
    }
}
