//! A square of the plane in the store, and the moves between levels: padding, trimming, centres.

use super::BLOCK_LEVEL;
use super::store::{Arena, Halt, Id, Node, Quad, Records, Writer};
use crate::geometry::{Int, Point, Rect};

const EMPTY: Id = Id::EMPTY;

/// The 4x4 squares one level below a quad, by row and column.
pub(super) struct Grandchildren([[Id; 4]; 4]);

impl Grandchildren {
    #[inline(always)]
    pub(super) fn of(nodes: Records<'_, Node>, [nw, ne, sw, se]: Quad) -> Self {
        let children = |node: Id| nodes.get(node).children;
        Self::from([children(nw), children(ne), children(sw), children(se)])
    }

    /// From the children of each of four nodes.
    #[inline(always)]
    pub(super) fn from([nw, ne, sw, se]: [Quad; 4]) -> Self {
        Self([
            [nw[0], nw[1], ne[0], ne[1]],
            [nw[2], nw[3], ne[2], ne[3]],
            [sw[0], sw[1], se[0], se[1]],
            [sw[2], sw[3], se[2], se[3]],
        ])
    }

    /// The 2x2 squares from this row and column, each 0, 1 or 2.
    #[inline(always)]
    pub(super) fn quad(&self, row: usize, column: usize) -> Quad {
        let (top, bottom) = (self.0[row], self.0[row + 1]);
        [top[column], top[column + 1], bottom[column], bottom[column + 1]]
    }

    /// The nine overlapping quads, row by row.
    #[inline(always)]
    pub(super) fn nine_quads(&self) -> [Quad; 9] {
        let mut nine = [Quad::default(); 9];
        for (place, quad) in nine.iter_mut().enumerate() {
            *quad = self.quad(place / 3, place % 3);
        }
        nine
    }

    #[inline(always)]
    pub(super) fn squares(&self) -> impl Iterator<Item = Id> {
        self.0.as_flattened().iter().copied()
    }

    /// The row and column of a quad that holds every live cell. The centre is preferred.
    pub(super) fn quad_with_everything(&self) -> Option<(usize, usize)> {
        let start = |is_live: &dyn Fn(usize, usize) -> bool| {
            let live = |line: usize| (0..4).any(|along| is_live(line, along));
            let holds_all =
                |at: &usize| (0..4).all(|line| line == *at || line == at + 1 || !live(line));
            [1, 0, 2].into_iter().find(holds_all)
        };
        let row = start(&|row, column| !self.0[row][column].is_empty())?;
        Some((row, start(&|column, row| !self.0[row][column].is_empty())?))
    }
}

/// The 64 rows of a block of four leaves.
#[inline(always)]
pub(super) fn block_rows(arena: &Arena, block: Quad) -> [u64; 64] {
    let mut rows = [0; 64];
    for (half, pair) in rows.chunks_exact_mut(32).zip(block.chunks_exact(2)) {
        let (west, east) = (arena.leaf(pair[0]), arena.leaf(pair[1]));
        for (row, (west, east)) in half.iter_mut().zip(west.0.iter().zip(&east.0)) {
            *row = u64::from(*west) | u64::from(*east) << 32;
        }
    }
    rows
}

/// A node and where it lies. All outside it is dead. Its id holds until the next collection.
#[derive(Clone)]
pub(super) struct Square {
    pub(super) id: Id,
    pub(super) level: u32,
    /// The top-left cell.
    pub(super) corner: Point,
}

impl Square {
    pub(super) fn empty() -> Self {
        Self { id: EMPTY, level: BLOCK_LEVEL, corner: Point::default() }
    }

    /// The same cells in the middle of a square of `level`.
    pub(super) fn padded(&self, writer: &mut Writer<'_>, level: u32) -> Result<Self, Halt> {
        let mut id = self.id;
        for _ in self.level..level {
            let [nw, ne, sw, se] = writer.children(id);
            let children = [
                writer.make_node([EMPTY, EMPTY, EMPTY, nw])?,
                writer.make_node([EMPTY, EMPTY, ne, EMPTY])?,
                writer.make_node([EMPTY, sw, EMPTY, EMPTY])?,
                writer.make_node([se, EMPTY, EMPTY, EMPTY])?,
            ];
            id = writer.make_node(children)?;
        }
        let margin = Int::power_of_two(level - 1) - Int::power_of_two(self.level - 1);
        Ok(Self { id, level, corner: self.corner.map(|at| at - &margin) })
    }

    /// The same cells in a square less than four times as wide as they are, or in one block.
    pub(super) fn trimmed(mut self, writer: &mut Writer<'_>) -> Result<Self, Halt> {
        if self.id.is_empty() {
            return Ok(Self::empty());
        }
        let mut children = writer.children(self.id);
        while self.level > BLOCK_LEVEL {
            let under = Grandchildren::of(writer.nodes(), children);
            let Some((row, column)) = under.quad_with_everything() else { break };
            children = under.quad(row, column);
            self.narrow_to((row, column));
        }
        self.id = writer.make_node(children)?;
        Ok(self)
    }

    /// Moves to the place of the quad at this row and column of the grandchildren. The id stays.
    pub(super) fn narrow_to(&mut self, (row, column): (usize, usize)) {
        self.corner.x += Int::from(column) << (self.level - 2);
        self.corner.y += Int::from(row) << (self.level - 2);
        self.level -= 1;
    }
}

pub(super) fn area_at(corner: &Point, level: u32) -> Rect {
    let side = Int::power_of_two(level);
    Rect::new(&corner.x, &corner.y, &side, &side)
}

/// The least level, `at_least` or above, at which a square centred on `centre` encloses `area`.
pub(super) fn level_enclosing(centre: &Point, area: &Rect, at_least: u32) -> u32 {
    let (before, after) = (centre - &area.corner(), &area.end() - centre);
    let reach: Int = before.x.max(before.y).max(after.x).max(after.y);
    ((reach - 1).bits() + 1).max(at_least)
}

/// The node whose child at each place, from 0 to 3, is what `child` gives.
pub(super) fn node_from(
    writer: &mut Writer<'_>,
    mut child: impl FnMut(&mut Writer<'_>, usize) -> Result<Id, Halt>,
) -> Result<Id, Halt> {
    let children = [child(writer, 0)?, child(writer, 1)?, child(writer, 2)?, child(writer, 3)?];
    writer.make_node(children)
}
