//! Coordinates that fit a machine word.

use std::ops::{Add, Sub};

/// The place of a cell, or of a square counted in squares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub(crate) x: i64,
    pub(crate) y: i64,
}

impl Position {
    #[inline]
    pub(crate) const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    #[inline]
    pub(crate) fn map(self, change: impl Fn(i64) -> i64) -> Self {
        Self::new(change(self.x), change(self.y))
    }

    /// The cell at this column and row of a square whose corner is here.
    #[inline]
    pub(crate) fn offset(self, x: usize, y: usize) -> Self {
        self + Self::new(x as i64, y as i64)
    }

    /// The squares of side `GRID` that are overlapped by one of side `side` whose corner is here.
    #[inline]
    pub(crate) fn overlapped<const GRID: usize>(self, side: usize) -> impl Iterator<Item = Self> {
        let square = |cell: Self| cell.map(|at| at.div_euclid(GRID as i64));
        let (first, last) = (square(self), square(self.offset(side - 1, side - 1)));
        (first.y..last.y + 1).flat_map(move |y| (first.x..last.x + 1).map(move |x| Self::new(x, y)))
    }
}

impl Add for Position {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Position {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}
