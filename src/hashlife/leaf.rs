//! The seam between the solver and the cells: what a leaf holds, and how four of them advance.

use super::LEAF_LEVEL;
use crate::kernel::{Kernel, Leaf, Lookup, Packing, Planes};

/// Four leaves: north-west, north-east, south-west, south-east.
pub(super) type Block<'a> = [&'a Leaf; 4];

/// A rule, with its way of packing a square of cells into the 128 bytes of a leaf.
///
/// The store and the recursion see only ids, so this is all that another kind of cell has to give.
/// Zero bytes must be empty space, and must stay so.
pub(super) trait LeafRule: Sync {
    /// A leaf is 2^LEVEL cells wide.
    const LEVEL: u32;

    /// The leaf in the middle of a block.
    fn centre(block: Block<'_>) -> Leaf;

    /// The middle of each block some generations later: at most half as many as a leaf is wide.
    fn advance(&self, blocks: &[Block<'_>], starts_odd: bool, generations: u32, into: &mut [Leaf]);
}

/// Two states: 32x32 bits.
impl LeafRule for Kernel {
    const LEVEL: u32 = LEAF_LEVEL;

    #[inline(always)]
    fn centre(block: Block<'_>) -> Leaf {
        leaf_within(block, 16, 16)
    }

    fn advance(&self, blocks: &[Block<'_>], starts_odd: bool, generations: u32, into: &mut [Leaf]) {
        Self::advance(self, blocks, starts_odd, generations, into);
    }
}

/// Up to 16 states of Generations, History or WireWorld: 16x16 cells of four bits.
impl LeafRule for Planes {
    const LEVEL: u32 = <Self as Packing>::LEVEL;

    #[inline(always)]
    fn centre(block: Block<'_>) -> Leaf {
        <Self as Packing>::centre(block)
    }

    fn advance(&self, blocks: &[Block<'_>], _: bool, generations: u32, into: &mut [Leaf]) {
        Self::advance(self, blocks, generations, into);
    }
}

/// Up to 256 states: 8x8 bytes.
impl LeafRule for Lookup {
    const LEVEL: u32 = <Self as Packing>::LEVEL;

    #[inline(always)]
    fn centre(block: Block<'_>) -> Leaf {
        <Self as Packing>::centre(block)
    }

    fn advance(&self, blocks: &[Block<'_>], _: bool, generations: u32, into: &mut [Leaf]) {
        Self::advance(self, blocks, generations, into);
    }
}

/// The 32x32 bits at (x, y) in a block, for x and y below 32.
#[inline(always)]
pub(super) fn leaf_within([nw, ne, sw, se]: Block<'_>, x: u32, y: u32) -> Leaf {
    let join = |rows: &mut [u32], west: &[u32], east: &[u32]| {
        for ((row, west), east) in rows.iter_mut().zip(west).zip(east) {
            *row = west >> x | east << 1 << (31 - x);
        }
    };
    let (mut leaf, y) = (Leaf::default(), y as usize);
    let (upper, lower) = leaf.0.split_at_mut(32 - y);
    join(upper, &nw.0[y..], &ne.0[y..]);
    join(lower, &sw.0, &se.0);
    leaf
}
