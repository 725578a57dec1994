//! Patterns with states: a tree for each binary digit, packed into one tree for a jump.
//!
//! A *packed* tree is an ordinary [`Tree`] whose leaves hold a smaller square of whole cells. Its
//! levels and its corner count as if those leaves were 32x32, so all that moves whole squares, such
//! as padding and trimming, works on it unchanged.

use std::array::from_fn;
use std::sync::Arc;

use super::jump::Jump;
use super::leaf::LeafRule;
use super::square::{Square, area_at, node_from};
use super::store::{Arena, Halt, Id, Memo, Writer};
use super::tree::Tree;
use super::{BLOCK_LEVEL, LEAF_LEVEL};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::{Int, Point};
use crate::kernel::{DIGITS, Digits, Leaf, Lookup, Packing, Planes};
use crate::rule::Automaton;

/// Cells with states, in trees of one store.
#[derive(Clone)]
pub(crate) struct Layers {
    /// Those in any state but 0.
    pub(crate) cells: Tree,
    /// For each binary digit from the lowest, those whose state has it. Any later ones are empty.
    pub(crate) digits: Vec<Tree>,
}

impl Layers {
    /// Advances from `generation` to `target`. On an error, the two still agree.
    pub(crate) fn advance(
        &mut self,
        rule: &Arc<Automaton>,
        generation: &mut Int,
        target: &Int,
        control: &Control,
    ) -> Result<()> {
        match Planes::of(rule) {
            Some(planes) => self.jump(planes, generation, target, control),
            None => self.jump(Lookup::of(rule), generation, target, control),
        }
    }

    fn jump<R: LeafRule + Packing + Send + 'static>(
        &mut self,
        rule: Arc<R>,
        generation: &mut Int,
        target: &Int,
        control: &Control,
    ) -> Result<()> {
        let mut packed = self.packed::<R>(&self.cells.corner, self.cells.level, control)?;
        let mut reached = generation.clone();
        let outcome = Jump::of(rule, generation, target, control).take(&mut packed, &mut reached);
        if matches!(outcome, Ok(()) | Err(Error::Interrupted)) && reached != *generation {
            *self = Self::unpacked::<R>(&packed, &control.uninterruptible())?;
            *generation = reached;
        }
        outcome
    }

    /// In leaves of 8x8 bytes, as the least tree whose south-east quarter starts at `centre`.
    pub(crate) fn packed_about(&self, centre: &Point, control: &Control) -> Result<Tree> {
        let (corner, level) = self.cells.frame_about(centre);
        self.packed::<Lookup>(&corner, level, control)
    }

    /// The square of `level` at `corner`.
    fn packed<P: Packing>(&self, corner: &Point, level: u32, control: &Control) -> Result<Tree> {
        let extra_levels = LEAF_LEVEL - P::LEVEL;
        let pack = |writer: &mut Writer<'_>, leaves: [Id; DIGITS]| {
            let digits = leaves.map(|id| writer.arena.leaf(id));
            Ok([pack_square::<P>(writer, digits, (0, 0), LEAF_LEVEL)?])
        };
        let store = self.cells.store();
        let mut lock = store.lock(control)?;
        let [id] = lock.complete(self.depth(corner, level) + extra_levels, |writer| {
            let roots = self.roots(writer, corner, level)?;
            zip(writer, roots, level - LEAF_LEVEL, &mut Memo::new(writer.budget()), &pack)
        })?;
        let (level, corner) = (level + extra_levels, corner.map(|at| at << extra_levels));
        Ok(Tree::keep(store, &mut lock, Square { id, level, corner }))
    }

    /// The layers keep the packed tree's alignment, so that the next jump finds this one's results.
    pub(crate) fn unpacked<P: Packing>(packed: &Tree, control: &Control) -> Result<Self> {
        let extra_levels = LEAF_LEVEL - P::LEVEL;
        let level = (packed.level - extra_levels).max(BLOCK_LEVEL);
        let unpack = |writer: &mut Writer<'_>, [square]: [Id; 1]| {
            let mut digits = Digits::default();
            unpack_square::<P>(writer, square, &mut digits, (0, 0), LEAF_LEVEL);
            let cells = Leaf::from_fn(|y| digits.iter().fold(0, |any, digit| any | digit.0[y]));
            make_leaves::<{ DIGITS + 1 }>(writer, [&cells].into_iter().chain(&digits))
        };
        let store = packed.store();
        let mut lock = store.lock(control)?;
        let ids = lock.complete(level, |writer| {
            let mut root = packed.square(writer).id;
            for _ in packed.level..level + extra_levels {
                root = writer.make_node([root, Id::EMPTY, Id::EMPTY, Id::EMPTY])?;
            }
            zip(writer, [root], level - LEAF_LEVEL, &mut Memo::new(writer.budget()), &unpack)
        })?;
        let corner = packed.corner.map(|at| at >> extra_levels);
        let [cells, digits @ ..] = ids
            .map(|id| Tree::keep(store, &mut lock, Square { id, level, corner: corner.clone() }));
        Ok(Self { cells, digits: digits.into() })
    }

    /// For each of the low `N` bits of `code`, the cells whose state's code has it set.
    pub(crate) fn recoded<const N: usize>(
        &self,
        code: impl Fn(u8) -> u32 + Sync,
        control: &Control,
    ) -> Result<[Tree; N]> {
        let recode = |writer: &mut Writer<'_>, leaves: [Id; DIGITS]| {
            let digits = leaves.map(|id| writer.arena.leaf(id));
            let mut left = Leaf::from_fn(|y| digits.iter().fold(0, |any, digit| any | digit.0[y]));
            let mut planes = [Leaf::EMPTY; N];
            // One state at a time, of those that the square has.
            while let Some(y) = left.0.iter().position(|row| *row != 0) {
                let x = left.0[y].trailing_zeros();
                let state = (0..DIGITS).map(|digit| (digits[digit].0[y] >> x & 1) << digit).sum();
                let alike = in_state(digits, state);
                left = Leaf::from_fn(|y| left.0[y] & !alike.0[y]);
                let bits = code(state as u8);
                for (_, plane) in
                    planes.iter_mut().enumerate().filter(|(at, _)| bits >> at & 1 == 1)
                {
                    *plane = Leaf::from_fn(|y| plane.0[y] | alike.0[y]);
                }
            }
            make_leaves(writer, planes.iter())
        };
        let Tree { corner, level, .. } = &self.cells;
        let (store, level) = (self.cells.store(), *level);
        let mut lock = store.lock(control)?;
        let ids: [Id; N] = lock.complete(self.depth(corner, level), |writer| {
            let roots = self.roots(writer, corner, level)?;
            zip(writer, roots, level - LEAF_LEVEL, &mut Memo::new(writer.budget()), &recode)
        })?;
        Ok(ids.map(|id| Tree::keep(store, &mut lock, Square { id, level, corner: corner.clone() })))
    }

    /// Each digit's square of `level` at `corner`.
    fn roots(
        &self,
        writer: &mut Writer<'_>,
        corner: &Point,
        level: u32,
    ) -> Result<[Id; DIGITS], Halt> {
        let mut roots = [Id::EMPTY; DIGITS];
        for (root, digit) in roots.iter_mut().zip(&self.digits).filter(|(_, it)| !it.is_empty()) {
            *root = digit.cut(writer, corner, level)?.id;
        }
        Ok(roots)
    }

    /// How deep the recursion of [`roots`](Self::roots) may go.
    fn depth(&self, corner: &Point, level: u32) -> u32 {
        let area = area_at(corner, level);
        let digits = self.digits.iter().filter(|digit| !digit.is_empty());
        digits.map(|digit| digit.level_enclosing(&area)).fold(level, u32::max)
    }
}

/// Walks some aligned trees together, once for each distinct group of squares, and makes others of
/// the same shape. `height` levels down, `convert` takes over.
fn zip<const IN: usize, const OUT: usize>(
    writer: &mut Writer<'_>,
    squares: [Id; IN],
    height: u32,
    known: &mut Memo<[Id; IN], [Id; OUT]>,
    convert: &impl Fn(&mut Writer<'_>, [Id; IN]) -> Result<[Id; OUT], Halt>,
) -> Result<[Id; OUT], Halt> {
    let mut made = [Id::EMPTY; OUT];
    if squares == [Id::EMPTY; IN] {
        return Ok(made);
    }
    if let Some(known) = known.get(&squares) {
        return Ok(*known);
    }
    if height == 0 {
        made = convert(writer, squares)?;
    } else {
        let (children, mut quarters) = (squares.map(|id| writer.children(id)), [made; 4]);
        for (at, quarter) in quarters.iter_mut().enumerate() {
            *quarter = zip(writer, children.map(|quad| quad[at]), height - 1, known, convert)?;
        }
        for (layer, id) in made.iter_mut().enumerate() {
            let quad = from_fn(|at| quarters[at][layer]);
            if quad != [Id::EMPTY; 4] {
                *id = writer.make_node(quad)?;
            }
        }
    }
    known.insert(squares, made)?;
    Ok(made)
}

fn make_leaves<'a, const N: usize>(
    writer: &mut Writer<'_>,
    leaves: impl Iterator<Item = &'a Leaf>,
) -> Result<[Id; N], Halt> {
    let mut ids = [Id::EMPTY; N];
    for (id, leaf) in ids.iter_mut().zip(leaves).filter(|(_, leaf)| !leaf.is_empty()) {
        *id = writer.make_leaf(leaf)?;
    }
    Ok(ids)
}

fn in_state(digits: [&Leaf; DIGITS], state: u32) -> Leaf {
    let flips: [u32; DIGITS] = from_fn(|digit| (state >> digit & 1).wrapping_sub(1));
    Leaf::from_fn(|y| (0..DIGITS).fold(u32::MAX, |all, at| all & (digits[at].0[y] ^ flips[at])))
}

fn pack_square<P: Packing>(
    writer: &mut Writer<'_>,
    digits: [&Leaf; DIGITS],
    (x, y): (usize, usize),
    level: u32,
) -> Result<Id, Halt> {
    if level == P::LEVEL {
        return writer.make_leaf(&P::pack(digits, x, y));
    }
    let half = 1 << (level - 1);
    node_from(writer, |writer, at| {
        pack_square::<P>(writer, digits, (x + at % 2 * half, y + at / 2 * half), level - 1)
    })
}

fn unpack_square<P: Packing>(
    arena: &Arena,
    square: Id,
    digits: &mut Digits,
    (x, y): (usize, usize),
    level: u32,
) {
    if square.is_empty() {
        return;
    }
    if level == P::LEVEL {
        return P::unpack(arena.leaf(square), digits, x, y);
    }
    let half = 1 << (level - 1);
    for (at, child) in arena.children(square).into_iter().enumerate() {
        unpack_square::<P>(arena, child, digits, (x + at % 2 * half, y + at / 2 * half), level - 1);
    }
}
