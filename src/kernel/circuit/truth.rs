//! Truth tables over the 512 neighbourhoods, and the gates that relate them.

use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::LazyLock;

use super::gate::{Gate, Input, Wire};
use crate::kernel::counting::{Row, Total};

/// A set of neighbourhoods, numbered as in [`crate::rule::Transition`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Truth([u64; 8]);

impl Truth {
    /// Only the neighbourhood with no live cell.
    pub(super) const EMPTY_SPACE: Self = Self([1, 0, 0, 0, 0, 0, 0, 0]);

    pub(super) fn from_fn(contains: impl Fn(usize) -> bool) -> Self {
        let mut words = [0; 8];
        for index in 0..512 {
            words[index / 64] |= u64::from(contains(index)) << (index % 64);
        }
        Self(words)
    }

    /// Where each input is on.
    pub(super) fn of_inputs() -> &'static [Self] {
        static INPUTS: LazyLock<Vec<Truth>> = LazyLock::new(|| {
            let cells = Input::CELLS.map(|cell| Truth::from_fn(|n| n << cell as usize & 256 != 0));
            let totals: [Total<u64>; 8] = std::array::from_fn(|word| {
                let [above, level, below] = [0, 3, 6].map(|first| {
                    let [west, centre, east] = [0, 1, 2].map(|x| cells[first + x].0[word]);
                    Row { west, centre, east }.sum()
                });
                Total::of(above, level, below)
            });
            let digits = totals.map(|total| [total.one, total.carry, total.two, total.four]);
            let digits = [0, 1, 2, 3].map(|digit| Truth(digits.map(|word| word[digit])));
            cells.into_iter().chain(digits).collect()
        });
        &INPUTS
    }

    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub(super) fn contains(&self, neighbourhood: usize) -> bool {
        self.0[neighbourhood / 64 % 8] >> (neighbourhood % 64) & 1 == 1
    }

    /// A member of a set that has one. Different seeds tend to give different members.
    pub(super) fn any_member(&self, seed: usize) -> usize {
        let mut words = (0..8).map(|step| (seed / 64 + step) % 8);
        let word = words.find(|word| self.0[*word] != 0).unwrap_or(0);
        64 * word + (seed + self.0[word].rotate_right(seed as u32).trailing_zeros() as usize) % 64
    }

    #[inline]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| combine(self.0[word], other.0[word])))
    }
}

impl BitAnd for Truth {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, u64::bitand)
    }
}

impl BitOr for Truth {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, u64::bitor)
    }
}

impl BitXor for Truth {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        self.zip(other, u64::bitxor)
    }
}

impl Not for Truth {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; 8])
    }
}

/// Where a signal must be on and where it must be off. Anywhere else it may be either.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) on: Truth,
    pub(super) off: Truth,
}

impl Goal {
    pub(super) fn new(truth: Truth, matters: Truth) -> Self {
        Self { on: truth & matters, off: !truth & matters }
    }

    pub(super) fn within(self, part: Truth) -> Self {
        Self { on: self.on & part, off: self.off & part }
    }

    pub(super) fn is_constant(self) -> bool {
        self.on.is_empty() || self.off.is_empty()
    }

    /// Whether a signal meets this goal, as it is or inverted.
    pub(super) fn is_met_by(self, signal: Truth) -> bool {
        let agrees = signal & (self.on | self.off);
        agrees == self.on || agrees == self.off
    }

    /// A part of the goal that these operands cannot decide, as they are the same throughout it.
    pub(super) fn clash(self, operands: [Truth; 3]) -> Option<Self> {
        (0..8)
            .map(|index| self.within(row_of_table(index, operands)))
            .find(|part| !part.is_constant())
    }

    /// The goal for a gate's first operand, given its other two. Where those two leave the result
    /// open, a bit of `inversions` says whether the gate is to pass the first on, or invert it.
    pub(super) fn left_by(self, [b, c]: [Truth; 2], inversions: usize) -> Self {
        let mut left = Self { on: Truth::default(), off: Truth::default() };
        for index in 0..4 {
            let part = self.within(row_of_table(index, [Truth::default(), b, c]));
            if !part.is_constant() {
                let is_inverted = inversions >> index & 1 == 1;
                left.on = left.on | if is_inverted { part.off } else { part.on };
                left.off = left.off | if is_inverted { part.on } else { part.off };
            }
        }
        left
    }

    /// The table of a gate on these operands that meets the goal, if there is one. It may be odd.
    pub(super) fn table(self, operands: [Truth; 3]) -> Option<u8> {
        let bit = |index| u8::from(!(self.on & row_of_table(index, operands)).is_empty()) << index;
        self.clash(operands).is_none().then(|| (0..8).map(bit).sum())
    }
}

/// Where the operands select this bit of a gate's table.
#[inline]
fn row_of_table(index: usize, [a, b, c]: [Truth; 3]) -> Truth {
    let literal = |operand: Truth, bit: usize| if index & bit != 0 { operand } else { !operand };
    literal(a, 4) & literal(b, 2) & literal(c, 1)
}

impl Gate {
    /// A gate that meets the goal or its inverse, whichever is off in empty space.
    pub(super) fn meeting(goal: Goal, operands: [Wire; 3], signals: &[Truth]) -> Option<Self> {
        let table = goal.table(operands.map(|operand| signals[operand]))?;
        Some(Self { table: if table & 1 == 0 { table } else { !table }, operands })
    }

    pub(super) fn truth(self, signals: &[Truth]) -> Truth {
        let operands = self.operands.map(|operand| signals[operand]);
        let rows = (0..8).filter(|index| self.table >> index & 1 == 1);
        rows.fold(Truth::default(), |truth, index| truth | row_of_table(index, operands))
    }

    /// The same function with two of its operands exchanged.
    pub(super) fn swapped(mut self, first: usize, second: usize) -> Self {
        let (x, y) = (4 >> first, 4 >> second);
        let source =
            |index: u8| if (index & x == 0) == (index & y == 0) { index } else { index ^ x ^ y };
        self.table = (0..8).map(|index| (self.table >> source(index) & 1) << index).sum();
        self.operands.swap(first, second);
        self
    }
}
