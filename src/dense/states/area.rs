//! Rectangles of cells, and what they cover of a grid whose edges may join.

use crate::rule::{Grid, Topology};

/// Right and down from a grid's corner, or on an infinite side from anywhere.
pub(super) type SheetPlace = (i64, i64);

/// A rectangle of cells. `right` and `bottom` are exclusive.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Area {
    pub(super) left: i64,
    pub(super) top: i64,
    pub(super) right: i64,
    pub(super) bottom: i64,
}

impl Area {
    pub(super) fn new((left, top): SheetPlace, width: i64, height: i64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    /// All of a grid, and all that can be reached of an infinite side.
    pub(super) fn of_grid(grid: Option<&Grid>) -> Self {
        let span = |length: u64| if length == 0 { (-1 << 62, 1 << 62) } else { (0, length as i64) };
        let (width, height) = grid.map_or((0, 0), |grid| (grid.width(), grid.height()));
        let ((left, right), (top, bottom)) = (span(width), span(height));
        Self { left, top, right, bottom }
    }

    pub(super) fn width(self) -> usize {
        (self.right - self.left) as usize
    }

    pub(super) fn height(self) -> usize {
        (self.bottom - self.top) as usize
    }

    pub(super) fn grown(self, margin: i64) -> Self {
        let Self { left, top, right, bottom } = self;
        Self {
            left: left - margin,
            top: top - margin,
            right: right + margin,
            bottom: bottom + margin,
        }
    }

    fn moved(self, (x, y): SheetPlace) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left + x, top: top + y, right: right + x, bottom: bottom + y }
    }

    pub(super) fn intersection(self, other: Self) -> Option<Self> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let (right, bottom) = (self.right.min(other.right), self.bottom.min(other.bottom));
        (left < right && top < bottom).then_some(Self { left, top, right, bottom })
    }

    pub(super) fn hull(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self {
            left,
            top,
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// Its part in each tile of 2^level cells a side, with the tile's place counted in tiles.
    pub(super) fn by_tile(self, level: u32) -> impl Iterator<Item = (SheetPlace, Self)> {
        let columns = self.left >> level..=(self.right - 1) >> level;
        let rows = self.top >> level..=(self.bottom - 1) >> level;
        rows.flat_map(move |y| columns.clone().map(move |x| (x, y))).filter_map(move |(x, y)| {
            let tile = Self::new((x << level, y << level), 1 << level, 1 << level);
            Some(((x, y), self.intersection(tile)?))
        })
    }

    /// Calls `visit` with each part of the grid that this area shows, and the move that takes the part
    /// to where it shows. Past a twisted edge, the area may reach only one cell.
    pub(super) fn for_each_part(
        self,
        grid: Option<&Grid>,
        mut visit: impl FnMut(Self, SheetPlace),
    ) {
        let whole = Self::of_grid(grid);
        let inside = self.intersection(whole);
        let joined = grid.filter(|grid| grid.topology() != Topology::Plane && inside != Some(self));
        match joined {
            Some(grid) if grid.is_plain_torus() => {
                let laps = |first: i64, end: i64, length: u64| {
                    let lap = move |at: i64| at.checked_div_euclid(length as i64).unwrap_or(0);
                    (lap(first)..=lap(end - 1)).map(move |lap| lap * length as i64)
                };
                for y in laps(self.top, self.bottom, grid.height()) {
                    for x in laps(self.left, self.right, grid.width()) {
                        let part = self.moved((-x, -y)).intersection(whole);
                        part.into_iter().for_each(|part| visit(part, (x, y)));
                    }
                }
                return;
            }
            Some(grid) => {
                let cells = (self.top..self.bottom)
                    .flat_map(|y| (self.left..self.right).map(move |x| (x, y)))
                    .filter(|cell| Self::new(*cell, 1, 1).intersection(whole).is_none());
                for ((x, y), from) in cells.filter_map(|(x, y)| Some(((x, y), grid.source(x, y)?)))
                {
                    visit(Self::new(from, 1, 1), (x - from.0, y - from.1));
                }
            }
            None => {}
        }
        inside.into_iter().for_each(|inside| visit(inside, (0, 0)));
    }
}
