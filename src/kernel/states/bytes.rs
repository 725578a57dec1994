//! Leaves of 8x8 cells with a byte each, for any rule of range 1.
//!
//! A cell can change only if its neighbourhood has just done so. In a machine of wires few do, so
//! each generation of a block looks up only the cells beside the changes of the one before.

use super::lookup::Lookup;
use super::packing::{DIGITS, Digits, Packing, nonzero_bytes, states_in_row};
use crate::kernel::leaf::Leaf;

/// A block is this wide.
const SIDE: usize = 16;

/// A block row by row, with room to read a word at any cell and at those below it.
type Block = [u8; SIDE * SIDE + 3 * SIDE];

/// A bit for each cell of a block, four rows to a word.
type Mask = [u64; 4];

impl Leaf {
    /// From the eight rows of a square of bytes.
    #[inline(always)]
    pub(crate) fn of_byte_rows(row: impl Fn(usize) -> u64) -> Self {
        let mut leaf = Self::EMPTY;
        for (y, words) in leaf.0.as_chunks_mut().0[..8].iter_mut().enumerate() {
            *words = [row(y) as u32, (row(y) >> 32) as u32];
        }
        leaf
    }

    #[inline(always)]
    pub(crate) fn byte_row(&self, y: usize) -> u64 {
        u64::from(self.0[2 * y]) | u64::from(self.0[2 * y + 1]) << 32
    }
}

impl Packing for Lookup {
    const LEVEL: u32 = 3;

    fn pack(digits: [&Leaf; DIGITS], x: usize, y: usize) -> Leaf {
        Leaf::of_byte_rows(|row| states_in_row(digits, x, y + row))
    }

    fn unpack(packed: &Leaf, digits: &mut Digits, x: usize, y: usize) {
        (0..8).for_each(|row| Leaf::add_states(digits, x, y + row, packed.byte_row(row)));
    }

    #[inline(always)]
    fn centre([nw, ne, sw, se]: [&Leaf; 4]) -> Leaf {
        Leaf::of_byte_rows(|y| {
            let (west, east, y) = if y < 4 { (nw, ne, y + 4) } else { (sw, se, y - 4) };
            west.byte_row(y) >> 32 | east.byte_row(y) << 32
        })
    }
}

impl Lookup {
    /// Advances each block by 1 to 4 generations, and gives its middle.
    pub(crate) fn advance(&self, blocks: &[[&Leaf; 4]], generations: u32, centres: &mut [Leaf]) {
        for (leaves, centre) in blocks.iter().zip(centres) {
            let (mut block, mut changed) = load(leaves);
            for left in (0..generations as usize).rev() {
                changed = self.step_cells(&mut block, beside(changed, left));
            }
            let row = |y: usize| block[(y + 4) * SIDE + 4..].first_chunk().copied();
            *centre = Leaf::of_byte_rows(|y| row(y).map_or(0, u64::from_le_bytes));
        }
    }

    /// Steps the cells of the mask, and gives those that changed.
    #[inline(always)]
    fn step_cells(&self, block: &mut Block, mask: Mask) -> Mask {
        let (before, mut changed) = (*block, Mask::default());
        for (word, mut cells) in mask.into_iter().enumerate() {
            while cells != 0 {
                let bit = cells.trailing_zeros() as usize;
                cells &= cells - 1;
                let corner = (64 * word + bit - SIDE - 1) % (SIDE * SIDE);
                let row = |y: usize| before[corner + y * SIDE..].first_chunk().copied();
                let rows = [0, 1, 2].map(|y| row(y).map_or(0, u32::from_le_bytes));
                let state = self.next(rows);
                block[corner + SIDE + 1] = state;
                changed[word] |= u64::from(state != (rows[1] >> 8) as u8) << bit;
            }
        }
        changed
    }
}

/// The block, and its cells that are not empty.
#[inline(always)]
fn load(leaves: &[&Leaf; 4]) -> (Block, Mask) {
    let (mut block, mut live): (Block, Mask) = ([0; _], [0; 4]);
    for (index, bytes) in block.as_chunks_mut().0[..2 * SIDE].iter_mut().enumerate() {
        let row = leaves[index / SIDE * 2 + index % 2].byte_row(index / 2 % 8);
        *bytes = row.to_le_bytes();
        live[index / 8] |= nonzero_bytes(row) << (index % 8 * 8);
    }
    (block, live)
}

/// The cells that are in or next to the mask, and within `reach` of the middle 8x8.
#[inline(always)]
fn beside(mask: Mask, reach: usize) -> Mask {
    const NEAR_MIDDLE: [Mask; 4] = [near_middle(0), near_middle(1), near_middle(2), near_middle(3)];
    // What a shift carries from one row into the next lands on the rim, which is never stepped.
    let wide = mask.map(|word| word | word << 1 | word >> 1);
    std::array::from_fn(|at| {
        let above = if at > 0 { wide[at - 1] >> (64 - SIDE) } else { 0 };
        let below = if at < 3 { wide[at + 1] << (64 - SIDE) } else { 0 };
        (wide[at] | wide[at] << SIDE | wide[at] >> SIDE | above | below)
            & NEAR_MIDDLE[reach % 4][at]
    })
}

const fn near_middle(reach: usize) -> Mask {
    let (mut mask, margin) = ([0; 4], 4 - reach);
    let mut y = margin;
    while y < SIDE - margin {
        mask[y / 4] |= ((u16::MAX << margin & u16::MAX >> margin) as u64) << (y % 4 * SIDE);
        y += 1;
    }
    mask
}
