//! A pattern in the sliding frame: how it gets there, takes a step, and comes back.

use std::collections::VecDeque;
use std::mem::{replace, take};
use std::sync::Arc;

use super::solver::{CubeSolver, CubeTally, Stop};
use super::streams::{CubeSample, Streams, survey};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::{Int, Symmetry};
use crate::hashlife::algebra::{transform_leaf, transformed_place};
use crate::hashlife::square::{Grandchildren, Square, area_at, node_from};
use crate::hashlife::store::{
    Arena, CubeArena, Halt, Id, LEAST_ROOM, Memo, Quad, Root, WriteLock, Writer,
};
use crate::hashlife::tree::{Identity, Tree};
use crate::hashlife::{BLOCK_LEVEL, LEAF_LEVEL};
use crate::kernel::{Kernel, Leaf};
use crate::rule::Transition;

/// With the pattern and the work in hand above this fraction of the arena, the time would all go to
/// collecting.
const MOST_NEEDED: f64 = 0.6;

/// How many of the trees that came in or went out are remembered, and how many sets of cubes.
const MOST_MET: usize = 8;
const MOST_KEPT: usize = 4;

/// The cubes of one rule, in one direction of skew. The store keeps them between jumps, as a cache.
pub(in crate::hashlife) struct Cubes {
    arena: CubeArena,
    rule: [Transition; 2],
    /// The reflection in which the pattern is held, which sets the direction. It is its own inverse.
    mirror: Symmetry,
    /// Of the reflected rule.
    kernel: Arc<Kernel>,
    /// The ships that are kept in layers, with their headings in the reflected plane.
    streams: Option<Streams>,
    /// Of the work since the last survey or collection.
    samples: Vec<CubeSample>,
    /// The length of the step that the results of slabs are for.
    slab_generations: u128,
    /// The tree that went out last, as it was here. A jump that goes on from it keeps its layers.
    latest: Option<(Identity, Skewed)>,
    /// A jump that comes to one of these trees finds its earlier work here.
    met: VecDeque<Root>,
    pub(in crate::hashlife) tally: CubeTally,
}

/// A square of the cube arena, placed in the reflected plane. Its id holds until a collection.
#[derive(Clone)]
pub(in crate::hashlife) struct Skewed(Square);

impl Cubes {
    /// Those that the store has kept, or new ones.
    pub(in crate::hashlife) fn of(
        rule: [Transition; 2],
        mirror: Symmetry,
        streams: Option<Streams>,
        lock: &mut WriteLock<'_>,
    ) -> Box<Self> {
        let is_it = |kept: &Self, _: &Arena| {
            (kept.rule, kept.mirror, kept.streams) == (rule, mirror, streams)
        };
        lock.take_cache(is_it).unwrap_or_else(|| {
            let reflected = rule.map(|transition| {
                Transition::from_fn(|cells| {
                    transition.is_alive_next(Transition::turn(cells, mirror))
                })
            });
            let (samples, slab_generations, latest, met, tally) = Default::default();
            Box::new(Self {
                arena: CubeArena::new(lock.control().budget(), streams.is_some()),
                rule,
                mirror,
                kernel: Kernel::of(reflected),
                streams,
                samples,
                slab_generations,
                latest,
                met,
                tally,
            })
        })
    }

    pub(in crate::hashlife) fn is_layered(&self) -> bool {
        self.streams.is_some()
    }

    /// Cubes of the same rule and skew with other layers, or none. No results carry over.
    pub(in crate::hashlife) fn with_streams(
        self: Box<Self>,
        streams: Option<Streams>,
        lock: &mut WriteLock<'_>,
    ) -> Box<Self> {
        Self::of(self.rule, self.mirror, streams, lock)
    }

    /// The streams whose passing took much of the work since the last survey, in cubes up to
    /// `top_level`.
    pub(in crate::hashlife) fn survey(&mut self, top_level: u32) -> Option<Streams> {
        survey(&take(&mut self.samples), top_level, &self.arena, &self.kernel)
    }

    pub(in crate::hashlife) fn that_have_met(
        tree: &Tree,
        rule: [Transition; 2],
        lock: &mut WriteLock<'_>,
    ) -> Option<Box<Self>> {
        lock.take_cache(|kept: &Self, store| {
            kept.rule == rule && kept.met.iter().any(|root| root.id(store) == tree.root.id(store))
        })
    }

    /// Notes the tree that a pattern became.
    pub(in crate::hashlife) fn part_with(&mut self, tree: &Tree, pattern: Skewed) {
        self.meet(tree);
        self.latest = Some((tree.identity(), pattern));
    }

    fn meet(&mut self, tree: &Tree) {
        self.met.truncate(MOST_MET - 1);
        self.met.push_front(tree.root.clone());
    }

    pub(in crate::hashlife) fn keep_in(mut self: Box<Self>, lock: &mut WriteLock<'_>) {
        self.arena.rest();
        lock.keep_cache(self, MOST_KEPT);
    }

    /// `None` if the tree does not fit.
    pub(in crate::hashlife) fn import(
        &mut self,
        tree: &Tree,
        lock: &mut WriteLock<'_>,
    ) -> Result<Option<Skewed>> {
        self.arena.has_spare_thread = lock.control().threads() > 1;
        if let Some((_, pattern)) = self.latest.take().filter(|(latest, _)| latest.is_of(tree)) {
            return Ok(Some(pattern));
        }
        let mut copy = || {
            let store = tree.store().read();
            self.copy_in(&store, tree.root.id(&store), &mut Memo::new(store.budget())).ok()
        };
        let id = match copy() {
            None if lock.give_up_all_it_can()? => copy(),
            id => id,
        };
        let corner = self.mirror.apply_to_rect(&tree.area()).corner();
        self.meet(tree);
        Ok(id.map(|id| Skewed(Square { id, level: tree.level, corner })))
    }

    fn copy_in(&mut self, store: &Arena, id: Id, known: &mut Memo<Id, Id>) -> Result<Id, Stop> {
        if let Some(copy) = if id.is_empty() { Some(&id) } else { known.get(&id) } {
            return Ok(*copy);
        }
        let moves = self.mirror.moves();
        let copy = if id.is_leaf() {
            self.arena.make_room(1).then_some(()).ok_or(Stop)?;
            let leaf = transform_leaf(*store.leaf(id), moves);
            self.arena.make_leaf(&leaf.0)
        } else {
            let (children, mut copies) = (store.children(id), Quad::default());
            children.into_iter().for_each(|child| store.prefetch(child));
            for (at, copy) in copies.iter_mut().enumerate() {
                *copy = self.copy_in(store, children[transformed_place(at, moves)], known)?;
            }
            self.arena.make_room(1).then_some(()).ok_or(Stop)?;
            self.arena.make_node(copies)
        };
        known.insert(id, copy).map_err(|_| Stop)?;
        Ok(copy)
    }

    /// Brings the pattern back into the store, at the price of every result if memory is short.
    pub(in crate::hashlife) fn export(
        &mut self,
        Skewed(square): &mut Skewed,
        lock: &mut WriteLock<'_>,
    ) -> Result<Square> {
        match self.copy_all_out(square, lock) {
            Err(Error::OutOfMemory { .. }) => {
                self.collect(square, Vec::new(), false, lock.control())?;
                self.arena.shrink();
                self.copy_all_out(square, lock)
            }
            outcome => outcome,
        }
    }

    fn copy_all_out(&self, square: &Square, lock: &mut WriteLock<'_>) -> Result<Square> {
        let level = square.level;
        let corner = self.mirror.apply_to_rect(&area_at(&square.corner, level)).corner();
        lock.complete(level, |writer| {
            let id = self.copy_out(
                writer,
                ([square.id, Id::EMPTY], level),
                &mut Memo::new(writer.budget()),
            )?;
            Square { id, level, corner: corner.clone() }.trimmed(writer)
        })
    }

    /// Makes one square of two that lie on each other, as the layers of an overlay do.
    fn copy_out(
        &self,
        writer: &mut Writer<'_>,
        (ids, level): ([Id; 2], u32),
        known: &mut Memo<[Id; 2], Id>,
    ) -> Result<Id, Halt> {
        let ids = if ids[1].is_empty() { self.arena.split(ids[0]) } else { ids };
        if let Some(copy) = if ids == [Id::EMPTY; 2] { Some(&Id::EMPTY) } else { known.get(&ids) } {
            return Ok(*copy);
        }
        let moves = self.mirror.moves();
        let copy = if level == LEAF_LEVEL {
            let mut leaf = Leaf::EMPTY;
            ids.into_iter().for_each(|id| self.arena.add_leaf_to(id, &mut leaf.0));
            writer.make_leaf(&transform_leaf(leaf, moves))?
        } else {
            let children = ids.map(|id| self.arena.children(id));
            self.arena.prefetch_all(children.as_flattened());
            node_from(writer, |writer, at| {
                let ids = children.map(|children| children[transformed_place(at, moves)]);
                self.copy_out(writer, (ids, level - 1), known)
            })?
        };
        known.insert(ids, copy)?;
        Ok(copy)
    }

    /// Advances by a power of two, or by less than a leaf's width, from an even generation. `watch`
    /// hears the tally and the fraction done, and says whether to go on.
    ///
    /// It gives `false` if `watch` says no or memory is too short. Then, and after an error, the
    /// pattern is where it was.
    pub(in crate::hashlife) fn step(
        &mut self,
        Skewed(square): &mut Skewed,
        generations: u128,
        lock: &mut WriteLock<'_>,
        mut watch: impl FnMut(CubeTally, f64) -> Result<bool>,
    ) -> Result<bool> {
        // The cells stay put or move south-east, by at most two a generation.
        let level = square.level.max(generations.next_power_of_two().ilog2() + 1) + 1;
        if replace(&mut self.slab_generations, generations) != generations {
            self.arena.forget_slab_results();
        }
        loop {
            let (mut goes_on, mut pinned) = (Ok(true), Vec::new());
            if self.arena.make_room(level as usize) {
                let padded = (square.level..level).fold(square.id, |id, _| {
                    self.arena.join([id, Id::EMPTY, Id::EMPTY, Id::EMPTY])
                });
                let mut watcher = |tally: CubeTally, fraction: f64| {
                    goes_on = watch(tally, fraction);
                    if matches!(goes_on, Ok(true)) { Ok(()) } else { Err(Stop) }
                };
                let mut solver = CubeSolver::new(
                    &mut self.arena,
                    &self.kernel,
                    self.streams,
                    self.tally,
                    &mut watcher,
                );
                let outcome = solver.advance(padded, level, generations);
                (self.tally, pinned) = (solver.tally, solver.pinned);
                if self.streams.is_none() {
                    self.samples.append(&mut solver.samples);
                }
                if let Ok(id) = outcome {
                    let corner = square.corner.map(|at| at - Int::from(generations));
                    *square = self.trimmed(Square { id, level, corner });
                    return Ok(true);
                }
            }
            if !goes_on? || !self.make_room(square, pinned, lock)? {
                return Ok(false);
            }
        }
    }

    /// Takes what the store can spare, or else collects. Says whether there is room to go on.
    fn make_room(
        &mut self,
        square: &mut Square,
        pinned: Vec<Id>,
        lock: &mut WriteLock<'_>,
    ) -> Result<bool> {
        if lock.give_up_all_it_can()? && self.arena.make_room(LEAST_ROOM) {
            return Ok(true);
        }
        let needed = self.collect(square, pinned, true, lock.control())?;
        Ok(needed <= MOST_NEEDED && self.arena.make_room(LEAST_ROOM))
    }

    /// Gives the fraction of the arena that the pattern and `pinned` need.
    fn collect(
        &mut self,
        square: &mut Square,
        mut pinned: Vec<Id>,
        keep_results: bool,
        control: &Control,
    ) -> Result<f64> {
        self.tally.collections += 1;
        self.samples.clear();
        pinned.push(square.id);
        let needed = self.arena.collect(&mut pinned, keep_results, control)?;
        square.id = pinned[pinned.len() - 1];
        Ok(needed)
    }

    /// The same cells in a square less than four times as wide as they are, or in one block.
    fn trimmed(&mut self, mut square: Square) -> Square {
        while square.level > BLOCK_LEVEL && self.arena.make_room(2) {
            let quarters = self.arena.quarters(square.id);
            let under = Grandchildren::from(quarters.map(|quarter| self.arena.quarters(quarter)));
            let Some(place) = under.quad_with_everything() else { break };
            square.narrow_to(place);
            square.id = self.arena.join(under.quad(place.0, place.1));
        }
        square
    }
}
