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
//! That steps the spoilt rows too. Where there are blocks enough it is better to give each lane a
//! block of its own, so that a register is one row and can be dropped once it is spoilt.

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
        let grouped = if const { L::IS_CHEAP } { blocks.len() / V::LANES * V::LANES } else { 0 };
        if const { L::IS_CHEAP } {
            advance_side_by_side(logic, &blocks[..grouped], generations, centres);
        }
        for (leaves, centre) in blocks.iter().zip(centres).skip(grouped) {
            let mut block = [V::zero(); N];
            V::load_block(leaves, &mut block);
            if const { L::IS_CHEAP } {
                for time in 0..generations {
                    logic.step_square::<ByLanes, N>(time, &mut block);
                }
            } else {
                advance_until_settled(logic, &mut block, generations);
            }
            V::store_centre(&block, centre);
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

/// Takes a block for each lane at a time, and steps only the rows that can still reach the middle.
#[inline(always)]
fn advance_side_by_side<V: Lanes>(
    logic: &mut impl Logic<V>,
    blocks: &[[&Leaf; 4]],
    generations: u32,
    centres: &mut [Leaf],
) {
    if blocks.is_empty() {
        return;
    }
    let (mut rows, low_words) = ([V::zero(); 64], V::load(&[u32::MAX.into(); 8]));
    for (group, centres) in blocks.chunks_exact(V::LANES).zip(centres.chunks_exact_mut(V::LANES)) {
        for top in (0..64).step_by(V::WORDS) {
            // A lane of a leaf is two rows.
            let [mut west, mut east] = [[V::zero(); 8]; 2];
            for (lane, leaves) in group.iter().enumerate() {
                west[lane] = V::load_words(&leaves[top / 32 * 2].0[top % 32..]);
                east[lane] = V::load_words(&leaves[top / 32 * 2 + 1].0[top % 32..]);
            }
            let (west, east) = (transposed(west), transposed(east));
            for pair in 0..V::LANES {
                rows[top + 2 * pair] = west[pair].and(low_words).or(east[pair].shift_up(32));
                rows[top + 2 * pair + 1] =
                    west[pair].shift_down(32).or(east[pair].and_not(low_words));
            }
        }
        for time in 0..generations {
            let reach = (generations - time).min(16) as usize;
            logic.step_inner_rows(time, &mut rows[16 - reach..48 + reach]);
        }
        for top in (0..32).step_by(V::WORDS) {
            let mut pairs = [V::zero(); 8];
            for (pair, rows) in pairs.iter_mut().zip(rows[16 + top..][..V::WORDS].chunks_exact(2)) {
                *pair = rows[0]
                    .shift_down(16)
                    .and(low_words)
                    .or(rows[1].shift_up(16).and_not(low_words));
            }
            for (centre, words) in centres.iter_mut().zip(transposed(pairs)) {
                words.store_words(&mut centre.0[top..]);
            }
        }
    }
}

/// Swaps lanes for registers, among as many registers as there are lanes.
#[inline(always)]
fn transposed<V: Lanes>(mut registers: [V; 8]) -> [V; 8] {
    for _ in 0..V::LANES.ilog2() {
        let (old, half) = (registers, V::LANES / 2);
        for pair in 0..half {
            [registers[pair], registers[half + pair]] = old[2 * pair].unzip(old[2 * pair + 1]);
        }
    }
    registers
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
