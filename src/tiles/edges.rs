//! Joins the edges of a grid.
//!
//! A cell on an edge has *images*, or ghost cells, in the ring just outside the grid, wherever the
//! topology says that it is seen. With them in place, the grid steps as if it were part of the plane.

use super::position::Position;
use crate::rule::{Grid, Topology};

/// A bounded grid, where it lies on the plane.
#[derive(Clone, Copy)]
pub(crate) struct JoinedEdges {
    grid: Grid,
    corner: Position,
    size: Position,
}

impl JoinedEdges {
    pub(crate) fn new(grid: &Grid) -> Self {
        let corner = grid.corner();
        let [x, y] = [corner.x, corner.y].map(|at| at.to_i64().expect("a grid's sides fit"));
        let size = Position::new(grid.width() as i64, grid.height() as i64);
        Self { grid: *grid, corner: Position::new(x, y), size }
    }

    /// The top-left cell.
    pub(crate) fn corner(&self) -> Position {
        self.corner
    }

    /// The width and the height, where 0 is infinite.
    #[inline]
    pub(crate) fn size(&self) -> Position {
        self.size
    }

    /// How far past the edges a position is along each axis, and which way.
    #[inline]
    fn overshoot(&self, cell: Position) -> Position {
        let past = |at: i64, side: i64| if side == 0 { 0 } else { at - at.clamp(0, side - 1) };
        let (at, size) = (cell - self.corner, self.size());
        Position::new(past(at.x, size.x), past(at.y, size.y))
    }

    #[inline]
    pub(crate) fn contains(&self, cell: Position) -> bool {
        self.overshoot(cell) == Position::default()
    }

    /// Whether a square, given by its corner, is on the grid and touches no edge.
    #[inline]
    pub(crate) fn is_inland(&self, corner: Position, side: usize) -> bool {
        self.contains(corner - Position::new(1, 1)) && self.contains(corner.offset(side, side))
    }

    /// Which of the 32 columns from `corner` are on the grid, and which of the 32 rows.
    pub(crate) fn masks(&self, corner: Position) -> (u32, u32) {
        let mask = |start: i64, side: i64| {
            let before = |at: i64| ((1u64 << (at - start).clamp(0, 32)) - 1) as u32;
            if side == 0 { u32::MAX } else { before(side) & !before(0) }
        };
        let (start, size) = (corner - self.corner, self.size());
        (mask(start.x, size.x), mask(start.y, size.y))
    }

    /// The cell that a position in the ring is an image of, if any.
    pub(crate) fn source(&self, image: Position) -> Option<Position> {
        let at = image - self.corner;
        self.grid.source(at.x, at.y).map(|(x, y)| Position::new(x, y) + self.corner)
    }

    /// The images of a cell of the grid. Each may come more than once.
    pub(crate) fn images(&self, cell: Position) -> impl Iterator<Item = Position> {
        // Being neighbours is mutual, so a cell is seen from beside the cells that it sees.
        let seen = self.ring_beside(cell).filter_map(|outside| self.source(outside));
        let near = seen.flat_map(|neighbour| self.ring_beside(neighbour));
        near.filter(move |image| self.source(*image) == Some(cell))
    }

    fn ring_beside(&self, cell: Position) -> impl Iterator<Item = Position> {
        let places = if self.is_inland(cell, 1) { 0..0 } else { 0..9 };
        let around = places.map(move |place| cell + Position::new(place % 3 - 1, place / 3 - 1));
        around.filter(|neighbour| !self.contains(*neighbour))
    }

    /// The cell that is reached by walking over the edges to a position further outside.
    pub(crate) fn reached(&self, cell: Position) -> Option<Position> {
        let topology = self.grid.topology();
        match self.overshoot(cell) {
            Position { x: 0, y: 0 } => Some(cell),
            Position { x, y } if x == 0 || y == 0 => {
                let outward = Position::new(x.signum(), y.signum());
                let inward = match topology {
                    Topology::Sphere => Position::new(-outward.y, -outward.x),
                    _ => outward,
                };
                let further = |step: Position| step.map(|at| at * ((x + y).abs() - 1));
                Some(self.source(cell - further(outward))? + further(inward))
            }
            Position { x, .. } if topology == Topology::Torus => {
                let across = Position::new(x, 0);
                self.reached(self.reached(cell - across).filter(|at| self.contains(*at))? + across)
            }
            _ => None,
        }
    }
}
