//! The images of a finite grid's edges, as runs of cells that a bitmap can copy at once.

use crate::tiles::{JoinedEdges, Position};

/// A run of cells to copy to the ring around the grid. Neither end crosses a multiple of 32.
#[derive(Clone, Copy)]
pub(super) struct Seam {
    pub(super) from: Position,
    pub(super) to: Position,
    length: u32,
}

impl Seam {
    /// The live cells of the run, given its row shifted so that the run starts at bit 0.
    #[inline]
    pub(super) fn live_cells(&self, row: u64) -> u64 {
        row & ((1 << self.length) - 1)
    }
}

/// Every seam of a finite grid, counted from `origin`.
pub(super) fn seams(edges: &JoinedEdges, origin: Position) -> Vec<Seam> {
    let Position { x: width, y: height } = edges.size();
    let across = [-1, height].into_iter().flat_map(|y| (-1..=width).map(move |x| (x, y)));
    let down = (0..height).flat_map(|y| [(-1, y), (width, y)]);
    let mut seams: Vec<Seam> = Vec::new();
    for image in across.chain(down).map(|(x, y)| edges.corner() + Position::new(x, y)) {
        let Some(source) = edges.source(image) else { continue };
        let (from, to) = (source - origin, image - origin);
        let extends = |start: Position, length: u32, cell: Position| {
            cell == start.offset(length as usize, 0) && cell.x % 32 != 0
        };
        match seams.last_mut() {
            Some(last)
                if extends(last.from, last.length, from) && extends(last.to, last.length, to) =>
            {
                last.length += 1;
            }
            _ => seams.push(Seam { from, to, length: 1 }),
        }
    }
    seams
}
