//! Remembers how the cores along the edges of a grid lie on it.

use std::collections::hash_map::Entry;

use ahash::AHashMap;

use super::edges::JoinedEdges;
use super::position::Position;
use crate::control::{Control, Reservation};
use crate::error::Result;
use crate::kernel::{Core, Leaf};

/// A core that touches an edge or lies beyond it.
pub(super) struct Border {
    /// The cells that are on the grid.
    pub(super) inside: Core,
    /// The cells that have images.
    pub(super) imaged: Core,
    /// The column and row of each such cell, and how far away its image is.
    pub(super) images: Vec<(usize, usize, Position)>,
}

pub(super) struct Borders {
    pub(super) edges: JoinedEdges,
    by_corner: AHashMap<Position, Border>,
    memory: Reservation,
}

impl Borders {
    pub(super) fn new(edges: JoinedEdges, control: &Control) -> Result<Self> {
        Ok(Self { edges, by_corner: AHashMap::new(), memory: control.reserve(0)? })
    }

    /// `None` if the core with this top-left cell touches no edge.
    #[inline]
    pub(super) fn at(&mut self, corner: Position) -> Result<Option<&Border>> {
        if self.edges.is_inland(corner, Core::SIDE) {
            return Ok(None);
        }
        // Along a tube, every position is like any other.
        let is_bounded = self.edges.size().map(i64::signum);
        let corner = Position::new(corner.x * is_bounded.x, corner.y * is_bounded.y);
        Ok(Some(match self.by_corner.entry(corner) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let border = Border::new(&self.edges, corner);
                let bytes = 3 * size_of::<Border>() + 2 * size_of_val(&border.images[..]);
                self.memory.grow(bytes as u64)?;
                place.insert(border)
            }
        }))
    }
}

impl Border {
    fn new(edges: &JoinedEdges, corner: Position) -> Self {
        let (columns, rows) = edges.masks(corner);
        let inside = Core::from_leaf(&Leaf::from_fn(|y| (rows >> y & 1) * columns));
        let (mut imaged, mut images) = (Leaf::EMPTY, Vec::new());
        let on_edge = |(x, y): &(usize, usize)| !edges.is_inland(corner.offset(*x, *y), 1);
        for (x, y) in inside.live_cells().filter(on_edge) {
            let (cell, first) = (corner.offset(x, y), images.len());
            for image in edges.images(cell).map(|image| (x, y, image - cell)) {
                if !images[first..].contains(&image) {
                    images.push(image);
                    imaged.0[y] |= 1 << x;
                }
            }
        }
        Self { inside, imaged: Core::from_leaf(&imaged), images }
    }
}
