//! Macrocell: a quadtree as numbered lines, children first. The cells are never listed.
//!
//! The file's leaves are 8x8 and the engine's 32x32, so the two lowest levels of nodes are folded
//! into leaves on reading, and made again on writing.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;

use crate::geometry::Point;

/// Up to 8x8 cells: a byte for each row from the top, with bit 0 the leftmost cell.
type Patch = u64;

const PATCH_LEVEL: u32 = 3;

/// Four patches, and a quarter of an engine's leaf.
const QUARTER_LEVEL: u32 = 4;

/// The top-left cell of the root's south-east child. Golly's tree has y upward, hence the 1.
fn centre() -> Point {
    Point::new(0, 1)
}

/// The column and row, in patches, of a patch within an engine's leaf: which of the leaf's
/// quarters it lies in, and which of that quarter's.
fn patch_place(outer: usize, inner: usize) -> (usize, usize) {
    (outer % 2 * 2 + inner % 2, outer / 2 * 2 + inner / 2)
}
