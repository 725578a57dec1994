//! Lists a tree's live cells row by row, in bounded memory.
//!
//! A *band* is the squares with live cells in one row of squares. Bands are halved until they are
//! one leaf high, or too long to hold. Each row of cells is then read by a walk under their squares.

use std::collections::VecDeque;

use super::LEAF_LEVEL;
use super::store::{Arena, Id, RootList, Store};
use super::tree::Tree;
use crate::budget::Share;
use crate::geometry::Int;

/// This many squares are held without charging the budget.
const UNCOUNTED_SQUARES: usize = 1 << 13;
/// Long bands are not halved past this many, whatever the budget has.
const MOST_SQUARES: usize = 1 << 21;

/// Runs that are read under one lock.
const RUNS_AT_A_TIME: usize = 256;

/// Live cells side by side in one row, with a dead cell at each end.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Run {
    pub(crate) x: Int,
    pub(crate) y: Int,
    pub(crate) length: u64,
}

struct Band {
    y: Int,
    level: u32,
    /// Where its squares start in the stack.
    start: usize,
}

/// How far the reading of a band has come.
struct Cursor {
    band: Band,
    /// Where the band's squares end in the stack. Those of the walk lie above.
    end: usize,
    /// Counted from the top of the band.
    row: Int,
    /// The band's next square.
    next: usize,
    /// The level of each square that the walk has still to visit.
    walk: Vec<u32>,
    /// The first lower row that may have live cells, of those squares that were passed.
    next_row: Option<Int>,
}

struct Runs {
    store: Store,
    /// A stack of squares, and the column of each. Their ids survive a collection between runs.
    ids: RootList,
    columns: Vec<Int>,
    share: Share,
    /// Bands still to come, the next one last.
    bands: Vec<Band>,
    cursor: Option<Cursor>,
    /// The last of these may yet grow, unless the listing is over.
    ready: VecDeque<Run>,
}

impl Iterator for Runs {
    type Item = Run;

    fn next(&mut self) -> Option<Run> {
        if self.ready.len() < 2 {
            self.read_more();
        }
        self.ready.pop_front()
    }
}

impl Runs {
    fn read_more(&mut self) {
        let Self { store, ids, columns, share, bands, cursor, ready } = self;
        let arena = store.read();
        let mut stack = Stack { arena: &arena, ids: &mut ids.ids(&arena), columns };
        while ready.len() < RUNS_AT_A_TIME {
            if let Some(reading) = cursor {
                if !reading.advance(&mut stack, ready) {
                    stack.truncate(reading.band.start);
                    *cursor = None;
                }
                continue;
            }
            let Some(band) = bands.pop() else { return };
            let (start, end) = (band.start, stack.ids.len());
            // While a band is halved, there may be five squares for each of its own.
            let most = end + 4 * (end - start);
            let bytes = 2 * most * (size_of::<Id>() + size_of::<Int>());
            let has_room = most <= UNCOUNTED_SQUARES
                || most <= MOST_SQUARES && share.resize(share.bytes().max(bytes as u64));
            if band.level > LEAF_LEVEL && (has_room || end - start < UNCOUNTED_SQUARES / 8) {
                stack.halve(band, bands);
            } else {
                let (row, walk, next_row) = Default::default();
                *cursor = Some(Cursor { band, end, row, next: start, walk, next_row });
            }
        }
    }
}

struct Stack<'a> {
    arena: &'a Arena,
    ids: &'a mut Vec<Id>,
    columns: &'a mut Vec<Int>,
}

impl Stack<'_> {
    /// Whether the square has live cells, and so was pushed.
    fn push(&mut self, id: Id, column: Int) -> bool {
        if !id.is_empty() {
            self.ids.push(id);
            self.columns.push(column);
        }
        !id.is_empty()
    }

    fn truncate(&mut self, len: usize) {
        self.ids.truncate(len);
        self.columns.truncate(len);
    }

    /// Replaces the top band by its lower half and then its upper half, unless they are empty.
    fn halve(&mut self, Band { y, level, start }: Band, bands: &mut Vec<Band>) {
        let (end, level) = (self.ids.len(), level - 1);
        let half = Int::power_of_two(level);
        for (first_child, y) in [(2, &y + &half), (0, y)] {
            let before = self.ids.len();
            for place in start..end {
                let children = self.arena.children(self.ids[place]);
                self.push(children[first_child], self.columns[place].clone());
                self.push(children[first_child + 1], &self.columns[place] + &half);
            }
            if self.ids.len() > before {
                bands.push(Band { y, level, start: before - (end - start) });
            }
        }
        self.ids.drain(start..end);
        self.columns.drain(start..end);
    }
}

impl Cursor {
    /// Visits one square, or moves to the next row. Says whether the band has more.
    #[inline]
    fn advance(&mut self, stack: &mut Stack<'_>, ready: &mut VecDeque<Run>) -> bool {
        let (id, column, level) = if let Some(level) = self.walk.pop() {
            let square = stack.ids.pop().zip(stack.columns.pop());
            let (id, column) = square.expect("the walk's squares are on the stack");
            (id, column, level)
        } else if self.next < self.end {
            self.next += 1;
            (stack.ids[self.next - 1], stack.columns[self.next - 1].clone(), self.band.level)
        } else {
            self.next = self.band.start;
            return self.next_row.take().map(|row| self.row = row).is_some();
        };
        if level == LEAF_LEVEL {
            let rows = &stack.arena.leaf(id).0[self.row.low_bits(LEAF_LEVEL) as usize..];
            if rows[0] != 0 {
                add_runs(rows[0], &column, &(&self.band.y + &self.row), ready);
            }
            if self.next_row.as_ref().is_none_or(|next| next - &self.row != 1)
                && let Some(gap) = rows[1..].iter().position(|row| *row != 0)
            {
                self.may_have_cells(&self.row + (gap + 1));
            }
            return true;
        }
        let ([nw, ne, sw, se], level) = (stack.arena.children(id), level - 1);
        let is_in_lower_half = self.row.bit(level);
        if !is_in_lower_half && (!sw.is_empty() || !se.is_empty()) {
            self.may_have_cells(((&self.row >> level) + 1) << level);
        }
        let (west, east) = if is_in_lower_half { (sw, se) } else { (nw, ne) };
        for (id, column) in [(east, &column + Int::power_of_two(level)), (west, column)] {
            self.walk.extend(stack.push(id, column).then_some(level));
        }
        true
    }

    fn may_have_cells(&mut self, row: Int) {
        if self.next_row.as_ref().is_none_or(|next| row < *next) {
            self.next_row = Some(row);
        }
    }
}

/// Adds the cells of one row of a leaf, joining the first to the run before if they touch.
#[inline]
fn add_runs(cells: u32, left: &Int, y: &Int, ready: &mut VecDeque<Run>) {
    let mut cells = u64::from(cells);
    while cells != 0 {
        let start = cells.trailing_zeros();
        let length = u64::from((cells >> start).trailing_ones());
        cells &= cells + (1 << start);
        match ready.back_mut() {
            Some(last) if start == 0 && last.y == *y && &last.x + last.length == *left => {
                last.length += length;
            }
            _ => ready.push_back(Run { x: left + start, y: y.clone(), length }),
        }
    }
}

impl Tree {
    pub(crate) fn runs(&self) -> impl Iterator<Item = Run> + use<> {
        let (store, ids) = (self.store().clone(), self.store().root_list());
        let arena = self.store().read();
        let (mut columns, mut bands, cursor, ready): (Vec<Int>, Vec<Band>, _, _) =
            Default::default();
        if !self.is_empty() {
            ids.ids(&arena).push(self.square(&arena).id);
            columns.push(self.corner.x.clone());
            bands.push(Band { y: self.corner.y.clone(), level: self.level, start: 0 });
        }
        Runs { store, ids, columns, share: arena.budget().share(), bands, cursor, ready }
    }
}
