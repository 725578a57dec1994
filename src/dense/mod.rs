//! Plain array stepping, for bounded grids and colour.

use crate::colour::Colour;
use crate::geometry::Point;
use crate::kernel::Leaf;

/// 32x32 cells on the plane's grid of leaves.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tile {
    /// The top-left cell, divided by 32.
    pub(crate) position: Point,
    pub(crate) cells: Leaf,
    /// Row by row. A dead cell's colour means nothing.
    pub(crate) colours: Option<Box<[Colour; 1024]>>,
}
