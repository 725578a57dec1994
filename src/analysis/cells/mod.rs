//! Patterns as sorted lists of cells, for questions about single cells and their neighbours.
//!
//! A list is always in reading order, which moving it does not change. So two lists are the same
//! shape exactly when they are equal after [`normalised`].

mod apgcode;
mod field;
mod listing;
mod orbit;
mod physics;
mod sets;

use std::ops::{Add, Sub};

pub(super) use apgcode::Coder;
pub(super) use field::{Field, advanced};
pub(super) use listing::Listing;
pub(super) use orbit::Orbit;
pub(super) use physics::Physics;
pub(super) use sets::Sets;

use crate::geometry::{Moves, Point, Symmetry};

/// A position or displacement as `y * 2^32 + x`, so that one addition moves it and one comparison
/// gives the reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cell(i64);

impl Cell {
    pub(super) const fn new(x: i64, y: i64) -> Self {
        Self((y << 32) + x)
    }

    pub(super) fn x(self) -> i64 {
        i64::from(self.0 as i32)
    }

    pub(super) fn y(self) -> i64 {
        (self.0 - self.x()) >> 32
    }

    pub(super) fn coordinates(self) -> [i64; 2] {
        [self.x(), self.y()]
    }

    pub(super) fn times(self, factor: i64) -> Self {
        Self(self.0 * factor)
    }

    pub(super) fn to_point(self) -> Point {
        Point::new(self.x(), self.y())
    }

    fn transformed(self, symmetry: Symmetry) -> Self {
        let Moves { swap, negate_x, negate_y } = symmetry.moves();
        let (x, y) = if swap { (self.y(), self.x()) } else { (self.x(), self.y()) };
        Self::new(if negate_x { -x } else { x }, if negate_y { -y } else { y })
    }
}

impl Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Cell {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// The list moved so that its first cell is at the origin.
pub(super) fn normalised(cells: &[Cell]) -> Vec<Cell> {
    cells.iter().map(|cell| *cell - cells[0]).collect()
}

/// The top-left and bottom-right corners of a list's bounding box.
pub(super) fn corners(cells: &[Cell]) -> Option<[Cell; 2]> {
    let columns = || cells.iter().map(|cell| cell.x());
    let (top, bottom) = (cells.first()?.y(), cells.last()?.y());
    Some([Cell::new(columns().min()?, top), Cell::new(columns().max()?, bottom)])
}

/// The move that takes one list to the other, if there is one and they are not empty.
fn displacement(from: &[Cell], to: &[Cell]) -> Option<Cell> {
    let moved = *to.first()? - *from.first()?;
    (from.len() == to.len() && from.iter().zip(to).all(|(old, new)| *old + moved == *new))
        .then_some(moved)
}
