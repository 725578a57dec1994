//! Advances blocks: four leaves, 64x64 cells, one lane a row.
//!
//! Cells beyond the edge are unknown, so each generation spoils one more ring. After 16
//! generations only the middle 32x32 can be trusted.
//!
//! The rows are interleaved. With eight registers of eight lanes:
//!
//! ```text
//! register 0:  rows 0,  8, 16, ... 56
//! register 1:  rows 1,  9, 17, ... 57
//!    ...
//! register 7:  rows 7, 15, 23, ... 63
//! ```
//!
//! So the rows above and below a register are other registers, and only the first and the last
//! need their lanes moved.
//!
//! That steps the spoilt rows too. With narrow registers it is better to give each lane a block of
//! its own, so that a register is one row and can be dropped once it is spoilt.

use super::lanes::Lanes;
use super::leaf::Leaf;
use super::logic::{Algorithm, Interleaving, Logic};

/// See [`Kernel::advance`](crate::kernel::Kernel::advance).
pub(super) struct Blocks<'a> {
    pub(super) blocks: &'a [[&'a Leaf; 4]],
    pub(super) generations: u32,
    pub(super) centres: &'a mut [Leaf],
}

impl Algorithm for Blocks<'_> {
    #[inline(always)]
    fn run<V: Lanes, L: Logic<V>>(self, logic: &mut L) {
        if const { V::LANES == 8 } {
            self.advance::<V, L, 8>(logic);
        } else if const { V::LANES == 4 } {
            self.advance::<V, L, 16>(logic);
        } else {
            self.advance::<V, L, 32>(logic);
        }
    }
}

impl Blocks<'_> {
    /// `N` is how many registers hold a block.
    #[inline(always)]
    fn advance<V: Lanes, L: Logic<V>, const N: usize>(self, logic: &mut L) {
        let Self { blocks, generations, centres } = self;
        if const { L::IS_CHEAP } {
            // A block that fits eight registers has too few independent gates to keep a core busy.
            let group = if const { N == 8 } { 2 } else { V::LANES };
            let (grouped, single) = blocks.split_at(blocks.len() / group * group);
            let (of_groups, of_singles) = centres.split_at_mut(grouped.len());
            if const { N == 8 } {
                advance_together::<V, N, 2>(logic, grouped, generations, of_groups);
            } else {
                advance_side_by_side(logic, grouped, generations, of_groups);
            }
            advance_together::<V, N, 1>(logic, single, generations, of_singles);
        } else {
            for (leaves, centre) in blocks.iter().zip(centres) {
                let mut block = [V::zero(); N];
                V::load_block(leaves, &mut block);
                advance_until_settled(logic, &mut block, generations);
                V::store_centre(&block, centre);
            }
        }
    }
}

/// A register's rows are in its lanes.
pub(super) struct ByLanes;

impl Interleaving for ByLanes {
    #[inline(always)]
    fn before<V: Lanes>(last: V) -> V {
        last.previous_lanes()
    }

    #[inline(always)]
    fn after<V: Lanes>(first: V) -> V {
        first.next_lanes()
    }
}

#[inline(always)]
fn advance_together<V: Lanes, const N: usize, const TOGETHER: usize>(
    logic: &mut impl Logic<V>,
    blocks: &[[&Leaf; 4]],
    generations: u32,
    centres: &mut [Leaf],
) {
    let centres = centres.as_chunks_mut::<TOGETHER>().0;
    for (leaves, centres) in blocks.as_chunks::<TOGETHER>().0.iter().zip(centres) {
        let mut group = [[V::zero(); N]; TOGETHER];
        for (leaves, block) in leaves.iter().zip(&mut group) {
            V::load_block(leaves, block);
        }
        for time in 0..generations {
            for block in &mut group {
                logic.step_square::<ByLanes, N>(time, block);
            }
        }
        for (block, centre) in group.iter().zip(centres) {
            V::store_centre(block, centre);
        }
    }
}

/// Takes a block for each lane at a time, and steps only the rows that can still reach the middle.
#[inline(always)]
fn advance_side_by_side<V: Lanes>(
    logic: &mut impl Logic<V>,
    blocks: &[[&Leaf; 4]],
    generations: u32,
    centres: &mut [Leaf],
) {
    let (mut lanes, mut rows) = ([0_u64; 64 * 4], [V::zero(); 64]);
    for (group, centres) in blocks.chunks_exact(V::LANES).zip(centres.chunks_exact_mut(V::LANES)) {
        for (lane, [nw, ne, sw, se]) in group.iter().enumerate() {
            for y in 0..32 {
                lanes[y * V::LANES + lane] = u64::from(nw.0[y]) | u64::from(ne.0[y]) << 32;
                lanes[(y + 32) * V::LANES + lane] = u64::from(sw.0[y]) | u64::from(se.0[y]) << 32;
            }
        }
        for (y, row) in rows.iter_mut().enumerate() {
            *row = V::load(&lanes[y * V::LANES..]);
        }
        for time in 0..generations {
            let reach = (generations - time).min(16) as usize;
            logic.step_inner_rows(time, &mut rows[16 - reach..48 + reach]);
        }
        for y in 0..32 {
            rows[16 + y].shift_down(16).store(&mut lanes[y * V::LANES..]);
        }
        for (lane, centre) in centres.iter_mut().enumerate() {
            for y in 0..32 {
                centre.0[y] = lanes[y * V::LANES + lane] as u32;
            }
        }
    }
}

/// A block often comes here for a little activity that never reaches its middle. So this stops once
/// all that can still reach the middle is as it was two generations before.
#[inline(always)]
fn advance_until_settled<V: Lanes, const N: usize>(
    logic: &mut impl Logic<V>,
    block: &mut [V; N],
    generations: u32,
) {
    let mut two_before = *block;
    for time in 0..generations {
        logic.step_square::<ByLanes, N>(time, block);
        let left = generations - 1 - time;
        if left > 0 && left.is_multiple_of(2) {
            if time > 0 && agree_near_centre(block, &two_before, left) {
                return;
            }
            two_before = *block;
        }
    }
}

/// Whether two blocks are the same in every cell within `reach` of the middle 32x32.
#[inline(always)]
fn agree_near_centre<V: Lanes, const N: usize>(
    first: &[V; N],
    second: &[V; N],
    reach: u32,
) -> bool {
    let masks: &[[u64; 64]; 16] = const { &masks_by_reach(N) };
    let mask = &masks[reach as usize % 16];
    let mut differences = V::zero();
    for index in 0..N {
        let inside = V::load(&mask[index * V::LANES..]);
        differences = differences.or(first[index].xor(second[index]).and(inside));
    }
    differences.is_zero()
}

/// For each reach, the cells within it of the middle, as they lie in this many registers.
const fn masks_by_reach(registers: usize) -> [[u64; 64]; 16] {
    let mut masks = [[0; 64]; 16];
    let mut reach = 0;
    while reach < 16 {
        let margin = 16 - reach;
        let mut row = margin;
        while row < 64 - margin {
            let place = row % registers * (64 / registers) + row / registers;
            masks[reach][place] = u64::MAX << margin & u64::MAX >> margin;
            row += 1;
        }
        reach += 1;
    }
    masks
}
