//! The form in which cells and their colours pass between a pattern and a stepper.

use crate::colour::Colour;
use crate::geometry::Point;
use crate::kernel::Leaf;

/// 32x32 cells of a pattern.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Patch {
    /// The top-left cell, divided by 32.
    pub(crate) position: Point,
    pub(crate) cells: Leaf,
    /// Row by row. A dead cell's colour means nothing.
    pub(crate) colours: Option<Box<[Colour; 1024]>>,
}

impl Patch {
    /// With no live cells.
    pub(crate) fn new(position: Point, is_coloured: bool) -> Self {
        let colours = is_coloured.then(|| Box::new([Colour::WHITE; 1024]));
        Self { position, cells: Leaf::EMPTY, colours }
    }

    /// The memory that so many take.
    pub(crate) fn bytes(count: u64, is_coloured: bool) -> u64 {
        let colours = if is_coloured { size_of::<[Colour; 1024]>() } else { 0 };
        count.saturating_mul((size_of::<Self>() + colours) as u64)
    }
}
