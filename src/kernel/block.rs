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

use super::circuit::Program;
use super::counting::{Row, Sum};
use super::lanes::Lanes;
use super::scratch::Scratch;
use super::strip::{self, Logic, Rows, STRIP_ROWS};
use super::{Leaf, life};

/// `N` is how many registers hold a block.
#[inline(always)]
pub(super) fn advance<V: Lanes, const N: usize>(
    logic: Logic,
    blocks: &[[&Leaf; 4]],
    generations: u32,
    centres: &mut [Leaf],
) {
    const { assert!(N * V::COUNT == 64) };
    match logic {
        Logic::Life => {
            // A block that fits eight registers has too few independent gates to keep a core busy.
            let paired = if N == 8 { blocks.len() / 2 * 2 } else { 0 };
            advance_life::<V, N, 2>(&blocks[..paired], generations, &mut centres[..paired]);
            advance_life::<V, N, 1>(&blocks[paired..], generations, &mut centres[paired..]);
        }
        Logic::Programs(programs) => {
            let mut scratch = Scratch::take();
            let scratch = scratch.registers(programs[0].registers().max(programs[1].registers()));
            for (leaves, centre) in blocks.iter().zip(centres) {
                let mut block = [V::zero(); N];
                V::load_block(leaves, &mut block);
                run_programs(&mut block, programs, generations, scratch);
                V::store_centre(&block, centre);
            }
        }
    }
}

#[inline(always)]
fn advance_life<V: Lanes, const N: usize, const TOGETHER: usize>(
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
        for _ in 0..generations {
            for block in &mut group {
                step_life(block);
            }
        }
        for (block, centre) in group.iter().zip(centres) {
            V::store_centre(block, centre);
        }
    }
}

/// A block often comes here for a little activity that never reaches its middle. So this stops once
/// all that can still reach the middle is as it was two generations before. In Life, which is
/// cheaper to step, looking for that costs as much as it saves.
#[inline(always)]
fn run_programs<V: Lanes, const N: usize>(
    block: &mut [V; N],
    programs: [&Program; 2],
    generations: u32,
    scratch: &mut [V],
) {
    let mut two_before = *block;
    for done in 0..generations {
        step_program(block, programs[done as usize % 2], scratch);
        let left = generations - 1 - done;
        if left > 0 && left.is_multiple_of(2) {
            if done > 0 && agree_near_centre(block, &two_before, left) {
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
        let inside = V::load(&mask[index * V::COUNT..]);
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

#[inline(always)]
fn step_life<V: Lanes, const N: usize>(block: &mut [V; N]) {
    let (first, last) = (Row::alone(block[0]).sum(), Row::alone(block[N - 1]).sum());
    let mut above = Sum { low: last.low.previous_lanes(), high: last.high.previous_lanes() };
    let mut upper = first;
    for pair in 0..N / 2 - 1 {
        let index = 2 * pair;
        let (lower, below) =
            (Row::alone(block[index + 1]).sum(), Row::alone(block[index + 2]).sum());
        [block[index], block[index + 1]] =
            life::next([above, upper, lower, below], [block[index], block[index + 1]]);
        (above, upper) = (lower, below);
    }
    let below = Sum { low: first.low.next_lanes(), high: first.high.next_lanes() };
    [block[N - 2], block[N - 1]] =
        life::next([above, upper, last, below], [block[N - 2], block[N - 1]]);
}

#[inline(always)]
fn step_program<V: Lanes, const N: usize>(
    block: &mut [V; N],
    program: &Program,
    scratch: &mut [V],
) {
    let mut above = block[N - 1].previous_lanes();
    let beyond = block[0].next_lanes();
    let strips = block.as_chunks_mut::<STRIP_ROWS>().0;
    for index in 0..N / STRIP_ROWS {
        let below = if index + 1 < N / STRIP_ROWS { strips[index + 1][0] } else { beyond };
        let rows = BlockRows { above, strip: &strips[index], below };
        above = strips[index][STRIP_ROWS - 1];
        strips[index] = strip::step_program(&rows, program, scratch);
    }
}

struct BlockRows<'a, V> {
    above: V,
    strip: &'a [V; STRIP_ROWS],
    below: V,
}

impl<V: Lanes> Rows<V> for BlockRows<'_, V> {
    #[inline(always)]
    fn row(&self, index: usize) -> Row<V> {
        Row::alone(match index {
            0 => self.above,
            1..=STRIP_ROWS => self.strip[index - 1],
            _ => self.below,
        })
    }
}
