//! How the file's squares lie within the engine's, and on the plane.

use crate::geometry::Point;

/// Up to 8x8 cells: a byte for each row from the top, with bit 0 the leftmost cell.
pub(super) type Bitboard = u64;

pub(super) const BITBOARD_LEVEL: u32 = 3;

/// Four bitboards, and a quarter of an engine's leaf.
pub(super) const QUARTER_LEVEL: u32 = 4;

/// Up to 4x4 cells with states: a word for each row, and a byte for each cell.
pub(super) type StateBlock = [u32; 4];

/// The top-left cell of the root's south-east child. Golly's tree has y upward, hence the 1.
pub(super) fn centre() -> Point {
    Point::new(0, 1)
}

/// The column and row, in bitboards, of a bitboard within an engine's leaf: which of the leaf's
/// quarters it lies in, and which of that quarter's.
pub(super) fn bitboard_place(outer: usize, inner: usize) -> (usize, usize) {
    (outer % 2 * 2 + inner % 2, outer / 2 * 2 + inner / 2)
}
