//! A rectangle of cells, a byte each, with the margin that one generation needs around it.

use std::any::Any;

/// The cells to step, and their next states in the same layout.
#[derive(Default)]
pub(crate) struct Window {
    /// Without the margin.
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// From one row to the next.
    pub(crate) stride: usize,
    /// With the margin, and a spare row.
    pub(crate) cells: Vec<u8>,
    /// Starts at the first cell inside the margin. What lies between its rows means nothing.
    pub(crate) next: Vec<u8>,
    /// Whether the coordinates of that cell have an odd sum.
    pub(crate) starts_odd: bool,
    /// A buffer that `sums` keeps between calls, so a window serves only one rule.
    pub(super) sums: Option<Box<dyn Any + Send>>,
}

impl Window {
    /// Rows are a whole number of these long, for vector loops.
    const ROW_UNIT: usize = 16;

    /// Makes it this size, and all empty.
    pub(crate) fn reset(&mut self, width: usize, height: usize, margin: usize) {
        let stride = (width + 2 * margin + 1).next_multiple_of(Self::ROW_UNIT);
        (self.width, self.height, self.stride) = (width, height, stride);
        self.cells.clear();
        self.cells.resize(stride * (height + 2 * margin + 1), 0);
        self.next.resize(stride * height, 0);
    }
}
