//! The ground that one soup has in a field that several share.
//!
//! A soup alone has four or five tiles awake. That is too few to fill the vector registers, or to
//! keep the processor busy from one step to the next. So soups lie side by side, too far apart to
//! meet, and are stepped together.

use crate::analysis::cells::Cell;
use crate::error::Result;
use crate::kernel::Core;
use crate::tiles::{Field, Position};

/// How many soups share a field.
pub(super) const PLOTS: usize = 8;

/// Plots lie in a row, each 2 to this power wide.
const WIDTH_BITS: u32 = 26;

/// The tiles in which a soup has been seen to have cells.
pub(super) struct SoupPlot {
    origin: Cell,
    tiles: Vec<u32>,
    is_listed: Vec<bool>,
}

impl SoupPlot {
    /// The plot at this place in the row.
    pub(super) fn new(place: usize) -> Self {
        // A 16x16 soup starts in the middle of a tile, where it wakes the fewest.
        let (side, inset) = (Core::SIDE as i64, (Core::SIDE + Core::MARGIN - 16) as i64 / 2);
        let middle = (2 * place as i64 + 1) << (WIDTH_BITS - 1);
        let origin = Cell::new(middle - middle % side + inset, inset);
        Self { origin, tiles: Vec::new(), is_listed: Vec::new() }
    }

    /// The place of the plot that has this cell.
    #[inline]
    pub(super) fn place_of(cell: Position) -> usize {
        (cell.x >> WIDTH_BITS) as usize
    }

    /// Where a soup's origin goes. There are about 2^25 cells of room on either side.
    pub(super) fn origin(&self) -> Cell {
        self.origin
    }

    pub(super) fn tiles(&self) -> &[u32] {
        &self.tiles
    }

    /// Must be told of each tile of the plot that gains cells.
    #[inline]
    pub(super) fn note(&mut self, tile: u32) {
        if tile as usize >= self.is_listed.len() {
            self.is_listed.resize(2 * tile as usize, false);
        }
        if !std::mem::replace(&mut self.is_listed[tile as usize], true) {
            self.tiles.push(tile);
        }
    }

    /// Inverts some of the present cells.
    pub(super) fn flip(
        &mut self,
        cells: impl Iterator<Item = Cell>,
        field: &mut Field,
    ) -> Result<()> {
        field.flip_cells(cells.map(Position::from), |tile| self.note(tile))
    }

    /// Kills every cell of the plot.
    pub(super) fn clear(&mut self, field: &mut Field) {
        for tile in self.tiles.drain(..) {
            self.is_listed[tile as usize] = false;
            field.erase(tile);
        }
    }
}
