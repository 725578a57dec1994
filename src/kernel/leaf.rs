//! The square of cells that the kernel and its callers exchange.

/// 32x32 cells: one word a row from the top, with bit 0 the leftmost cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, align(64))]
pub(crate) struct Leaf(pub(crate) [u32; 32]);
