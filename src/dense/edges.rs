//! Joins the edges of a grid.
//!
//! Before each generation, cells on the edge are copied to the ring just outside the grid, wherever
//! the topology says that they are seen. The grid then steps as if it were part of the plane, and
//! everything outside it is cleared again.

use crate::rule::Grid;

/// A column and a row, counted from the grid's top-left cell unless said otherwise.
pub(super) type Cell = (i64, i64);

/// A run of cells to copy to the ring. Neither end crosses from one tile into the next.
#[derive(Clone, Copy)]
pub(super) struct Seam {
    pub(super) from: Cell,
    pub(super) to: Cell,
    length: u32,
}

impl Seam {
    /// The live cells of the run, given its row shifted so that the run starts at bit 0.
    #[inline]
    pub(super) fn live_cells(&self, row: u64) -> u64 {
        row & ((1 << self.length) - 1)
    }
}

/// Every seam of a finite grid, counted from `origin`, which is the corner of a tile.
pub(super) fn all_seams(grid: &Grid, origin: Cell) -> Vec<Seam> {
    let (width, height) = (grid.width() as i64, grid.height() as i64);
    let across = [-1, height].into_iter().flat_map(|j| (-1..=width).map(move |i| (i, j)));
    let down = (0..height).flat_map(|j| [(-1, j), (width, j)]);
    join(across.chain(down).filter_map(|to| Some((grid.source(to.0, to.1)?, to))), origin)
}

/// The seams that start in the tile whose top-left cell is `origin`, counted from there.
pub(super) fn seams_from_tile(grid: &Grid, origin: Cell) -> Vec<Seam> {
    let (columns, rows) = (Span::new(origin.0, grid.width()), Span::new(origin.1, grid.height()));
    let mut copies = Vec::new();
    for y in super::set_bits(rows.inside.into()) {
        let edge = if rows.edge >> y & 1 == 1 { columns.inside } else { columns.edge };
        for x in super::set_bits(edge.into()) {
            let cell = (origin.0 + x as i64, origin.1 + y as i64);
            // Being neighbours is mutual, so a cell is seen from beside the cells that it sees.
            let seen = ring_beside(grid, cell).map(|(source, _)| source);
            let near = seen.flat_map(|neighbour| ring_beside(grid, neighbour));
            copies.extend(near.filter(|(source, _)| *source == cell));
        }
    }
    copies.sort_unstable_by_key(|(_, (i, j))| (*j, *i));
    copies.dedup();
    join(copies.into_iter(), origin)
}

/// The neighbours of a cell that lie outside the grid, each after the cell that is read for it.
fn ring_beside(grid: &Grid, (i, j): Cell) -> impl Iterator<Item = (Cell, Cell)> {
    let around = (0..9).map(move |place| (i + place % 3 - 1, j + place / 3 - 1));
    around.filter_map(|to| Some((grid.source(to.0, to.1).filter(|from| *from != to)?, to)))
}

/// Merges copies of single cells into runs.
fn join(copies: impl Iterator<Item = (Cell, Cell)>, origin: Cell) -> Vec<Seam> {
    let mut seams: Vec<Seam> = Vec::new();
    for (from, to) in copies {
        let [from, to] = [from, to].map(|(i, j)| (i - origin.0, j - origin.1));
        let extends = |start: Cell, length: u32, cell: Cell| {
            cell == (start.0 + i64::from(length), start.1) && cell.0 % 32 != 0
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

/// How 32 columns or rows lie on one axis of a grid, as a bit for each.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) inside: u32,
    edge: u32,
}

impl Span {
    /// The span from `start` on a side of this length, where 0 is infinite.
    pub(super) fn new(start: i64, side: u64) -> Self {
        if side == 0 {
            return Self { inside: u32::MAX, edge: 0 };
        }
        let before = |position: i64| ((1u64 << (position - start).clamp(0, 32)) - 1) as u32;
        let between = |first: i64, end: i64| before(end) & !before(first);
        let side = side as i64;
        Self { inside: between(0, side), edge: between(0, 1) | between(side - 1, side) }
    }
}
