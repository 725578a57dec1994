//! Bit-level stepping of blocks of cells. Knows nothing of trees.

/// 32x32 cells: one word a row from the top, with bit 0 the leftmost cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, align(64))]
pub(crate) struct Leaf(pub(crate) [u32; 32]);
