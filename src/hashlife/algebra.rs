//! Makes trees from trees: Boolean operations, rectangles, symmetries and comparison.
//!
//! Each works once on each distinct square, so the area and the distance do not matter.

use std::array::from_fn;

use super::leaf::leaf_within;
use super::square::{Grandchildren, Square, area_at, level_enclosing, node_from};
use super::store::{Halt, Id, Memo, Quad, Store, Writer};
use super::tree::Tree;
use super::{BLOCK_LEVEL, LEAF_LEVEL};
use crate::budget::Budget;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Moves, Point, Rect, Symmetry};
use crate::kernel::Leaf;

/// How two sets of cells combine.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BooleanOperation {
    Or,
    And,
    Xor,
    AndNot,
}

impl BooleanOperation {
    fn apply(self, left: u32, right: u32) -> u32 {
        match self {
            Self::Or => left | right,
            Self::And => left & right,
            Self::Xor => left ^ right,
            Self::AndNot => left & !right,
        }
    }

    /// The answer, where it needs no look inside the squares.
    fn shortcut(self, left: Id, right: Id) -> Option<Id> {
        let live = if left.is_empty() { right } else { left };
        let survives = self.apply((!left.is_empty()).into(), (!right.is_empty()).into()) == 1;
        (left.is_empty() || right.is_empty() || left == right).then_some(if survives {
            live
        } else {
            Id::EMPTY
        })
    }
}

fn combine(
    writer: &mut Writer<'_>,
    operation: BooleanOperation,
    (left, right): (Id, Id),
    known: &mut Memo<(Id, Id), Id>,
) -> Result<Id, Halt> {
    if let Some(id) = operation.shortcut(left, right).or_else(|| known.get(&(left, right)).copied())
    {
        return Ok(id);
    }
    let arena = writer.arena;
    let id = if left.is_leaf() {
        let (left, right) = (arena.leaf(left), arena.leaf(right));
        writer.make_leaf(&Leaf(from_fn(|y| operation.apply(left.0[y], right.0[y]))))?
    } else {
        let (left, right) = (arena.children(left), arena.children(right));
        node_from(writer, |writer, at| combine(writer, operation, (left[at], right[at]), known))?
    };
    known.insert((left, right), id)?;
    Ok(id)
}

/// Cuts squares out of a tree at an offset from its own grid.
struct Cutter {
    offset: Point,
    known: Memo<Quad, Id>,
}

impl Cutter {
    /// The part of a quad's grid in which the offset falls, moved by `down` and `across`.
    fn narrow(&self, under: &Grandchildren, level: u32, down: usize, across: usize) -> Quad {
        let Point { x, y } = &self.offset;
        under.quad(usize::from(y.bit(level - 1)) + down, usize::from(x.bit(level - 1)) + across)
    }

    /// The square of `level` that starts in the first of four such, at the offset's low bits.
    fn cut(&mut self, writer: &mut Writer<'_>, quad: Quad, level: u32) -> Result<Id, Halt> {
        let Point { x, y } = &self.offset;
        if quad == Quad::default() || x.trailing_zeros().min(y.trailing_zeros()) >= level {
            return Ok(quad[0]);
        }
        if let Some(id) = self.known.get(&quad) {
            return Ok(*id);
        }
        let id = if level == LEAF_LEVEL {
            let block = quad.map(|id| writer.arena.leaf(id));
            writer.make_leaf(&leaf_within(block, x.low_bits(level), y.low_bits(level)))?
        } else {
            let under = Grandchildren::of(writer.nodes(), quad);
            node_from(writer, |writer, at| {
                self.cut(writer, self.narrow(&under, level, at / 2, at % 2), level - 1)
            })?
        };
        self.known.insert(quad, id)?;
        Ok(id)
    }
}

impl Tree {
    /// The cells in the square of `level` at `corner`, which can be anywhere.
    pub(super) fn cut(
        &self,
        writer: &mut Writer<'_>,
        corner: &Point,
        level: u32,
    ) -> Result<Square, Halt> {
        let wanted = area_at(corner, level);
        let whole = self.square(writer).padded(writer, self.level_enclosing(&wanted))?;
        let mut cutter =
            Cutter { offset: corner - &whole.corner, known: Memo::new(writer.budget()) };
        let mut quad = [whole.id, Id::EMPTY, Id::EMPTY, Id::EMPTY];
        for level in (level + 1..=whole.level).rev() {
            quad = cutter.narrow(&Grandchildren::of(writer.nodes(), quad), level, 0, 0);
        }
        Ok(Square { id: cutter.cut(writer, quad, level)?, level, corner: corner.clone() })
    }

    pub(super) fn level_enclosing(&self, area: &Rect) -> u32 {
        level_enclosing(&self.centre(), area, self.level)
    }

    pub(crate) fn combine(
        &self,
        operation: BooleanOperation,
        other: &Self,
        control: &Control,
    ) -> Result<Self> {
        let other = &other.in_store(self.store(), control)?;
        if self.is_empty() || other.is_empty() {
            let survives = operation.apply((!self.is_empty()).into(), (!other.is_empty()).into());
            let live = if self.is_empty() { other } else { self };
            return Ok(if survives == 1 { live.clone() } else { Self::empty(self.store()) });
        }
        // The larger tree keeps its alignment, and with it its results.
        let is_larger = self.level >= other.level;
        let (large, small) = if is_larger { (self, other) } else { (other, self) };
        let level = large.level_enclosing(&small.area());
        Self::build(self.store(), level, control, |writer| {
            let frame = large.square(writer).padded(writer, level)?;
            let aligned = small.cut(writer, &frame.corner, level)?.id;
            let pair = if is_larger { (frame.id, aligned) } else { (aligned, frame.id) };
            Ok(Square {
                id: combine(writer, operation, pair, &mut Memo::new(writer.budget()))?,
                ..frame
            })
        })
    }

    /// How far `other` is from this tree, if it has exactly the same shape.
    pub(crate) fn displacement_to(&self, other: &Self, control: &Control) -> Result<Option<Point>> {
        let (from, to) = match (self.bounds(), other.bounds()) {
            (None, None) => return Ok(Some(Point::default())),
            (Some(from), Some(to)) if (&from.width, &from.height) == (&to.width, &to.height) => {
                (from, to)
            }
            _ => return Ok(None),
        };
        let displacement = &to.corner() - &from.corner();
        let other = other.in_store(self.store(), control)?.shifted(&-&displacement);
        let is_same = self.store().lock(control)?.complete(self.level, |writer| {
            Ok(other.cut(writer, &self.corner, self.level)?.id == self.square(writer).id)
        })?;
        Ok(is_same.then_some(displacement))
    }

    /// Every cell of the rectangle.
    pub(crate) fn filled(store: &Store, region: &Rect, control: &Control) -> Result<Self> {
        if region.is_empty() {
            return Ok(Self::empty(store));
        }
        let level = ((&region.width).max(&region.height) - 1).bits().max(BLOCK_LEVEL);
        let corner = region.corner();
        Self::build(store, level, control, |writer| {
            let id =
                Mask::new(region, &corner, writer.budget()).square(writer, level, [true; 4])?;
            Ok(Square { id, level, corner: corner.clone() })
        })
    }

    /// Combines with a filled rectangle: `And` crops, and `AndNot` erases.
    pub(crate) fn masked(
        &self,
        operation: BooleanOperation,
        region: &Rect,
        control: &Control,
    ) -> Result<Self> {
        debug_assert!(matches!(operation, BooleanOperation::And | BooleanOperation::AndNot));
        let Some(region) = region.intersection(&self.area()) else {
            return self.combine(operation, &Self::empty(self.store()), control);
        };
        Self::build(self.store(), self.level, control, |writer| {
            let square = self.square(writer);
            let mask = Mask::new(&region, &self.corner, writer.budget())
                .square(writer, self.level, [true; 4])?;
            let id =
                combine(writer, operation, (square.id, mask), &mut Memo::new(writer.budget()))?;
            Ok(Square { id, ..square })
        })
    }

    pub(crate) fn transformed(&self, symmetry: Symmetry, control: &Control) -> Result<Self> {
        if symmetry == Symmetry::Identity {
            return Ok(self.clone());
        }
        let corner = symmetry.apply_to_rect(&self.area()).corner();
        Self::build(self.store(), self.level, control, |writer| {
            let id = transform(
                writer,
                self.square(writer).id,
                symmetry.moves(),
                &mut Memo::new(writer.budget()),
            )?;
            Ok(Square { id, level: self.level, corner: corner.clone() })
        })
    }
}

/// Builds a filled rectangle. Its squares of one level differ only in which edges cross them.
struct Mask {
    /// The first and last column, and the first and last row, from the root's corner.
    edges: [Int; 4],
    known: Memo<(u32, [bool; 4]), Id>,
}

impl Mask {
    fn new(region: &Rect, corner: &Point, budget: &Budget) -> Self {
        let (first, end) = (&region.corner() - corner, &region.end() - corner);
        Self { edges: [first.x, end.x - 1, first.y, end.y - 1], known: Memo::new(budget) }
    }

    fn square(
        &mut self,
        writer: &mut Writer<'_>,
        level: u32,
        crossed: [bool; 4],
    ) -> Result<Id, Halt> {
        if let Some(id) = self.known.get(&(level, crossed)) {
            return Ok(*id);
        }
        let id = if level == LEAF_LEVEL {
            let [left, right, top, bottom]: [u32; 4] = from_fn(|edge| match crossed[edge] {
                true => self.edges[edge].low_bits(LEAF_LEVEL),
                false => [0, 31][edge % 2],
            });
            let row = (u32::MAX << left) & (u32::MAX >> (31 - right));
            writer.make_leaf(&Leaf(from_fn(|y| {
                if (top..=bottom).contains(&(y as u32)) { row } else { 0 }
            })))?
        } else {
            node_from(writer, |writer, at| {
                let mut still_crossed = [false; 4];
                for edge in (0..4).filter(|edge| crossed[*edge]) {
                    let is_far_half = [at % 2, at / 2][edge / 2] == 1;
                    still_crossed[edge] = self.edges[edge].bit(level - 1) == is_far_half;
                    // Before a first edge or after a last one is outside.
                    if !still_crossed[edge] && is_far_half == (edge % 2 == 1) {
                        return Ok(Id::EMPTY);
                    }
                }
                self.square(writer, level - 1, still_crossed)
            })?
        };
        self.known.insert((level, crossed), id)?;
        Ok(id)
    }
}

fn transform(
    writer: &mut Writer<'_>,
    id: Id,
    moves: Moves,
    known: &mut Memo<Id, Id>,
) -> Result<Id, Halt> {
    if let Some(image) = if id.is_empty() { Some(&id) } else { known.get(&id) } {
        return Ok(*image);
    }
    let image = if id.is_leaf() {
        writer.make_leaf(&transform_leaf(*writer.leaf(id), moves))?
    } else {
        let children = writer.children(id);
        node_from(writer, |writer, at| {
            transform(writer, children[transformed_place(at, moves)], moves, known)
        })?
    };
    known.insert(id, image)?;
    Ok(image)
}

/// Which child of a node goes to the place `at` of its image.
pub(super) fn transformed_place(at: usize, moves: Moves) -> usize {
    let (x, y) = ((at % 2) ^ usize::from(moves.negate_x), (at / 2) ^ usize::from(moves.negate_y));
    if moves.swap { x * 2 + y } else { y * 2 + x }
}

pub(super) fn transform_leaf(Leaf(mut rows): Leaf, moves: Moves) -> Leaf {
    if moves.swap {
        // Swap the off-diagonal quarters of the whole, then of each quarter, and so on.
        for size in [16, 8, 4, 2, 1] {
            let low_columns: u32 = u32::MAX / ((1 << size) + 1);
            for y in (0..32).filter(|y| y & size == 0) {
                let change = (rows[y] >> size ^ rows[y + size]) & low_columns;
                rows[y] ^= change << size;
                rows[y + size] ^= change;
            }
        }
    }
    if moves.negate_x {
        rows = rows.map(u32::reverse_bits);
    }
    if moves.negate_y {
        rows.reverse();
    }
    Leaf(rows)
}
