//! A listed cell, and what can be done with a list of them.

use std::ops::{Add, Sub};

use super::union_find::UnionFind;
use crate::geometry::{Moves, Point, Symmetry};
use crate::tiles::Position;

/// A position or displacement as `y * 2^32 + x`, so that one addition moves it and one comparison
/// gives the reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::analysis) struct Cell(pub(super) i64);

impl Cell {
    #[inline]
    pub(in crate::analysis) const fn new(x: i64, y: i64) -> Self {
        Self((y << 32) + x)
    }

    #[inline]
    pub(in crate::analysis) fn x(self) -> i64 {
        i64::from(self.0 as i32)
    }

    #[inline]
    pub(in crate::analysis) fn y(self) -> i64 {
        (self.0 - self.x()) >> 32
    }

    #[inline]
    pub(in crate::analysis) fn coordinates(self) -> [i64; 2] {
        [self.x(), self.y()]
    }

    #[inline]
    pub(in crate::analysis) fn times(self, factor: i64) -> Self {
        Self(self.0 * factor)
    }

    pub(in crate::analysis) fn to_point(self) -> Point {
        Point::new(self.x(), self.y())
    }

    pub(in crate::analysis) fn transformed(self, symmetry: Symmetry) -> Self {
        let Moves { swap, negate_x, negate_y } = symmetry.moves();
        let (x, y) = if swap { (self.y(), self.x()) } else { (self.x(), self.y()) };
        Self::new(if negate_x { -x } else { x }, if negate_y { -y } else { y })
    }
}

impl From<Position> for Cell {
    #[inline]
    fn from(Position { x, y }: Position) -> Self {
        Self::new(x, y)
    }
}

impl From<Cell> for Position {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self::new(cell.x(), cell.y())
    }
}

impl Add for Cell {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Cell {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// The list moved so that its first cell is at the origin.
pub(in crate::analysis) fn normalised(cells: &[Cell]) -> Vec<Cell> {
    cells.iter().map(|cell| *cell - cells[0]).collect()
}

/// The top-left and bottom-right corners of a list's bounding box.
pub(in crate::analysis) fn corners(cells: &[Cell]) -> Option<[Cell; 2]> {
    let columns = || cells.iter().map(|cell| cell.x());
    let (top, bottom) = (cells.first()?.y(), cells.last()?.y());
    Some([Cell::new(columns().min()?, top), Cell::new(columns().max()?, bottom)])
}

/// The sets of cells that touch each other.
pub(in crate::analysis) fn touching_groups(cells: &[Cell]) -> Vec<Vec<Cell>> {
    let mut sets = UnionFind::new(cells.len());
    for (place, cell) in (0..).zip(cells) {
        for (x, y) in [(1, 0), (-1, 1), (0, 1), (1, 1)] {
            if let Ok(other) = cells.binary_search(&(*cell + Cell::new(x, y))) {
                sets.join(place, other as u32);
            }
        }
    }
    sets.gather((0..).zip(cells.iter().copied()))
}

/// The move that takes one list to the other, if there is one and they are not empty.
pub(super) fn displacement(from: &[Cell], to: &[Cell]) -> Option<Cell> {
    let moved = *to.first()? - *from.first()?;
    (from.len() == to.len() && from.iter().zip(to).all(|(old, new)| *old + moved == *new))
        .then_some(moved)
}
