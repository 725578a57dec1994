//! Leaves of 8x8 cells with a byte each, for any rule of range 1.
//!
//! A cell can change only if its neighbourhood has just done so, and in a machine of wires few do.
//! So a leaf also says which of its cells have just changed, and only those beside them are looked
//! up. A leaf that is newly packed says so of all its cells that are not empty.

use std::hint::select_unpredictable;

use super::lookup::Lookup;
use super::packing::{DIGITS, Digits, Packing, nonzero_bytes, states_in_row};
use crate::kernel::leaf::Leaf;

/// A block is this wide.
const SIDE: usize = 16;

/// From the corner of a cell's 3x3 square to the cell.
const MARGIN: usize = SIDE + 1;

/// A block row by row, after a margin, with room to look up any cell.
type ByteBlock = [u8; SIDE * SIDE + 3 * SIDE];

/// A bit for each cell of a block, four rows to a word.
type CellMask = [u64; 4];

/// A leaf's first eight words of 64 bits are its rows. This one has a bit for each changed cell.
const CHANGES: usize = 8;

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
    fn with_changes(mut self, changes: u64) -> Self {
        [self.0[2 * CHANGES], self.0[2 * CHANGES + 1]] = [changes as u32, (changes >> 32) as u32];
        self
    }

    #[inline(always)]
    pub(crate) fn byte_row(&self, y: usize) -> u64 {
        u64::from(self.0[2 * y]) | u64::from(self.0[2 * y + 1]) << 32
    }
}

impl Packing for Lookup {
    const LEVEL: u32 = 3;

    fn pack(digits: [&Leaf; DIGITS], x: usize, y: usize) -> Leaf {
        let leaf = Leaf::of_byte_rows(|row| states_in_row(digits, x, y + row));
        leaf.with_changes((0..8).map(|row| nonzero_bytes(leaf.byte_row(row)) << (8 * row)).sum())
    }

    fn unpack(packed: &Leaf, digits: &mut Digits, x: usize, y: usize) {
        (0..8).for_each(|row| Leaf::add_states(digits, x, y + row, packed.byte_row(row)));
    }

    #[inline(always)]
    fn centre(block @ [nw, ne, sw, se]: [&Leaf; 4]) -> Leaf {
        let cells = Leaf::of_byte_rows(|y| {
            let (west, east, y) = if y < 4 { (nw, ne, y + 4) } else { (sw, se, y - 4) };
            west.byte_row(y) >> 32 | east.byte_row(y) << 32
        });
        cells.with_changes(middle(changes(&block)))
    }
}

impl Lookup {
    /// Advances each block by 1 to 4 generations, and gives its middle.
    pub(crate) fn advance(&self, blocks: &[[&Leaf; 4]], generations: u32, centres: &mut [Leaf]) {
        match self.sees_corners() {
            true => self.advance_each::<true>(blocks, generations, centres),
            false => self.advance_each::<false>(blocks, generations, centres),
        }
    }

    fn advance_each<const SEES_CORNERS: bool>(
        &self,
        blocks: &[[&Leaf; 4]],
        generations: u32,
        centres: &mut [Leaf],
    ) {
        let mut block: ByteBlock = [0; _];
        for (leaves, centre) in blocks.iter().zip(centres) {
            load(leaves, &mut block);
            let mut changed = changes(leaves);
            for left in (0..generations as usize).rev() {
                let awake = beside(changed, SEES_CORNERS, left);
                changed = self.step_cells::<SEES_CORNERS>(&mut block, awake);
                if changed == [0; 4] {
                    break;
                }
            }
            let row = |y: usize| block[MARGIN + (y + 4) * SIDE + 4..].first_chunk().copied();
            let cells = Leaf::of_byte_rows(|y| row(y).map_or(0, u64::from_le_bytes));
            *centre = cells.with_changes(middle(changed));
        }
    }

    /// Steps the cells of the mask, and gives those that changed.
    #[inline(always)]
    fn step_cells<const SEES_CORNERS: bool>(
        &self,
        block: &mut ByteBlock,
        mask: CellMask,
    ) -> CellMask {
        let (before, mut changed) = (*block, CellMask::default());
        for (word, mut cells) in mask.into_iter().enumerate() {
            while cells != 0 {
                let (cell, rest) =
                    (64 * word + cells.trailing_zeros() as usize, cells & (cells - 1));
                let change = self.change::<SEES_CORNERS>(&before[cell..], SIDE);
                block[cell + MARGIN] ^= change;
                changed[word] |= select_unpredictable(change != 0, cells ^ rest, 0);
                cells = rest;
            }
        }
        changed
    }
}

#[inline(always)]
fn load(leaves: &[&Leaf; 4], block: &mut ByteBlock) {
    for (index, bytes) in block[MARGIN..].as_chunks_mut().0[..2 * SIDE].iter_mut().enumerate() {
        *bytes = leaves[index / SIDE * 2 + index % 2].byte_row(index / 2 % 8).to_le_bytes();
    }
}

/// The cells of a block that have just changed.
#[inline(always)]
fn changes(leaves: &[&Leaf; 4]) -> CellMask {
    // Four rows of a leaf, each in the low half of a row of the block.
    let spread = |leaf: &Leaf, half: usize| {
        let rows = u64::from(leaf.0[2 * CHANGES + half]);
        let pairs = (rows | rows << 16) & 0xffff_0000_ffff;
        (pairs | pairs << 8) & 0xff_00ff_00ff_00ff
    };
    let rows = |west: usize, half| spread(leaves[west], half) | spread(leaves[west + 1], half) << 8;
    [rows(0, 0), rows(0, 1), rows(2, 0), rows(2, 1)]
}

/// The middle 8x8 of a mask.
#[inline(always)]
fn middle(mask: CellMask) -> u64 {
    let gather = |word: u64| {
        let rows = word >> 4 & 0xff_00ff_00ff_00ff;
        let pairs = (rows | rows >> 8) & 0xffff_0000_ffff;
        (pairs | pairs >> 16) & 0xffff_ffff
    };
    gather(mask[1]) | gather(mask[2]) << 32
}

/// The cells that are in or next to the mask, and within `reach` of the middle 8x8.
#[inline(always)]
fn beside(mask: CellMask, sees_corners: bool, reach: usize) -> CellMask {
    const NEAR_MIDDLE: [CellMask; 4] =
        [near_middle(0), near_middle(1), near_middle(2), near_middle(3)];
    // What a shift carries from one row into the next lands on the rim, which is never stepped.
    let wide = mask.map(|word| word | word << 1 | word >> 1);
    let seen = if sees_corners { wide } else { mask };
    std::array::from_fn(|at| {
        let above = if at > 0 { seen[at - 1] >> (64 - SIDE) } else { 0 };
        let below = if at < 3 { seen[at + 1] << (64 - SIDE) } else { 0 };
        (wide[at] | seen[at] << SIDE | seen[at] >> SIDE | above | below)
            & NEAR_MIDDLE[reach % 4][at]
    })
}

const fn near_middle(reach: usize) -> CellMask {
    let (mut mask, margin) = ([0; 4], 4 - reach);
    let mut y = margin;
    while y < SIDE - margin {
        mask[y / 4] |= ((u16::MAX << margin & u16::MAX >> margin) as u64) << (y % 4 * SIDE);
        y += 1;
    }
    mask
}
