//! The seam between an algorithm, which moves cells about, and the logic that applies a rule.
//!
//! Each algorithm is written once, for any register and any logic.

use super::counting::Row;
use super::lanes::Lanes;

/// How many registers are stepped together: enough to spread the cost of interpreting a gate, and
/// few enough to stay in registers.
pub(crate) const STRIP_ROWS: usize = 8;

/// Registers of cells, each the row below the last.
pub(super) type Strip<V> = [V; STRIP_ROWS];

/// A job for the kernel, with its inputs and the place for its outputs.
pub(super) trait Algorithm {
    /// Must be `#[inline(always)]`, as must all that it calls with a `V`.
    fn run<V: Lanes, L: Logic<V>>(self, logic: &mut L);
}

/// Computes a generation. `time` counts generations from the start of the job.
pub(super) trait Logic<V: Lanes> {
    /// Whether stepping costs so little that looking for a chance to stop early does not pay.
    const IS_CHEAP: bool = false;

    /// The next state of `N` rows. `N` is even, and at most [`STRIP_ROWS`].
    fn step<const N: usize>(&mut self, time: u32, rows: &impl Rows<V>) -> [V; N];

    /// Steps a strip whose lanes have nothing beside them.
    #[inline(always)]
    fn step_alone(&mut self, time: u32, above: V, strip: &mut Strip<V>, below: V) {
        *strip = self.step(time, &LoneRows { above, strip, below });
    }

    /// Steps an even number of consecutive rows. The first and the last are only read.
    #[inline(always)]
    fn step_inner_rows(&mut self, time: u32, rows: &mut [V]) {
        let mut above = rows[0];
        for top in (1..rows.len() - 1).step_by(2) {
            let four = [above, rows[top], rows[top + 1], rows[top + 2]];
            [rows[top], rows[top + 1]] = self.step(time, &four);
            above = four[2];
        }
    }

    /// Steps a square whose rows are interleaved, so that register `k` has rows `k`, `k + N`,
    /// `k + 2N`... Its outermost ring of cells comes out wrong. `N` is a number of whole strips.
    #[inline(always)]
    fn step_square<I: Interleaving, const N: usize>(&mut self, time: u32, square: &mut [V; N]) {
        let (mut above, beyond) = (I::before(square[N - 1]), I::after(square[0]));
        let strips = square.as_chunks_mut::<STRIP_ROWS>().0;
        for index in 0..N / STRIP_ROWS {
            let below = if index + 1 < N / STRIP_ROWS { strips[index + 1][0] } else { beyond };
            let last = strips[index][STRIP_ROWS - 1];
            self.step_alone(time, above, &mut strips[index], below);
            above = last;
        }
    }
}

/// Where the cells to be stepped come from.
pub(super) trait Rows<V> {
    /// Row 0 is the one above them, and row `N + 1` the one below.
    fn row(&self, index: usize) -> Row<V>;
}

/// How the rows of a square lie within its registers.
pub(super) trait Interleaving {
    /// The rows above those of the first register, from the last register.
    fn before<V: Lanes>(last: V) -> V;
    /// The rows below those of the last register, from the first register.
    fn after<V: Lanes>(first: V) -> V;
}

/// Rows whose lanes have nothing beside them.
impl<V: Lanes, const N: usize> Rows<V> for [V; N] {
    #[inline(always)]
    fn row(&self, index: usize) -> Row<V> {
        Row::alone(self[index])
    }
}

struct LoneRows<'a, V> {
    above: V,
    strip: &'a Strip<V>,
    below: V,
}

impl<V: Lanes> Rows<V> for LoneRows<'_, V> {
    #[inline(always)]
    fn row(&self, index: usize) -> Row<V> {
        Row::alone(match index {
            0 => self.above,
            1..=STRIP_ROWS => self.strip[index - 1],
            _ => self.below,
        })
    }
}
