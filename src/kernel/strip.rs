//! Steps a strip: eight registers of cells, each the row below the last.
//!
//! Eight is enough to spread the cost of interpreting a gate, and few enough to stay in registers.

use super::circuit::{Input, Program};
use super::counting::{Row, Total};
use super::lanes::Lanes;
use super::life;

/// How many rows are stepped together.
pub(crate) const STRIP_ROWS: usize = 8;

pub(super) type Strip<V> = [V; STRIP_ROWS];

/// How to compute a generation.
#[derive(Clone, Copy)]
pub(super) enum Logic<'a> {
    Life,
    /// The programs for the next generation and for the one after it.
    Programs([&'a Program; 2]),
}

/// Where a strip's cells come from.
pub(super) trait Rows<V> {
    /// Row 0 is the one above the strip, and row 9 the one below it.
    fn row(&self, index: usize) -> Row<V>;
}

#[inline(always)]
pub(super) fn step_life<V: Lanes>(rows: &impl Rows<V>) -> Strip<V> {
    let mut strip = [V::zero(); STRIP_ROWS];
    let mut upper = rows.row(1);
    let (mut above, mut upper_sum) = (rows.row(0).sum(), upper.sum());
    for (index, pair) in strip.as_chunks_mut().0.iter_mut().enumerate() {
        let (lower, below) = (rows.row(2 * index + 2), rows.row(2 * index + 3));
        let sums = [above, upper_sum, lower.sum(), below.sum()];
        *pair = life::next(sums, [upper.centre, lower.centre]);
        (above, upper_sum, upper) = (sums[2], sums[3], below);
    }
    strip
}

/// Lays out a program's inputs in `scratch`, and runs it.
#[inline(always)]
pub(super) fn step_program<V: Lanes>(
    rows: &impl Rows<V>,
    program: &Program,
    scratch: &mut [V],
) -> Strip<V> {
    let inputs = &mut scratch[..Input::REGISTERS];
    if program.reads_neighbours() {
        lay_out::<V, true>(rows, inputs);
    } else {
        lay_out::<V, false>(rows, inputs);
    }
    V::run(program, scratch)
}

#[inline(always)]
fn lay_out<V: Lanes, const NEIGHBOURS: bool>(rows: &impl Rows<V>, inputs: &mut [V]) {
    let mut above = lay_out_row::<V, NEIGHBOURS>(rows, 0, inputs).sum();
    let mut level = lay_out_row::<V, NEIGHBOURS>(rows, 1, inputs).sum();
    for index in 0..STRIP_ROWS {
        let below = lay_out_row::<V, NEIGHBOURS>(rows, index + 2, inputs).sum();
        let total = Total::of(above, level, below);
        inputs[Input::One.offset() + index] = total.one;
        inputs[Input::Carry.offset() + index] = total.carry;
        inputs[Input::Two.offset() + index] = total.two;
        inputs[Input::Four.offset() + index] = total.four;
        (above, level) = (level, below);
    }
}

#[inline(always)]
fn lay_out_row<V: Lanes, const NEIGHBOURS: bool>(
    rows: &impl Rows<V>,
    index: usize,
    inputs: &mut [V],
) -> Row<V> {
    let row = rows.row(index);
    inputs[Input::North.offset() + index] = row.centre;
    if NEIGHBOURS {
        inputs[Input::NorthWest.offset() + index] = row.west;
        inputs[Input::NorthEast.offset() + index] = row.east;
    }
    row
}
