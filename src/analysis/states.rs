//! The universes that an analysis makes from the one that it is asked about, and their size.

use crate::error::Result;
use crate::geometry::Int;
use crate::universe::{Pattern, Universe};

/// The longer side of the bounding box.
pub(super) fn width(universe: &Universe) -> Int {
    universe.pattern().bounds().map_or(Int::ZERO, |bounds| bounds.width.max(bounds.height))
}

impl Universe {
    /// Other cells, under the same rule and at the same generation.
    pub(super) fn with_cells(&self, cells: Pattern) -> Result<Self> {
        Ok(Self::new(cells, self.rule().clone())?.with_generation(self.generation()))
    }

    /// Colours never change which cells live, and would keep the pattern off HashLife.
    pub(super) fn without_colour(&self) -> Result<Self> {
        self.with_cells(self.pattern().with_colour(false))
    }
}
