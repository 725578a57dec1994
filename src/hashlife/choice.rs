//! Chooses between batches and cubes, by counted work. The answer is the same either way.
//!
//! Cubes solve a third as many squares, but one at a time and on one thread, and they have to learn
//! the pattern afresh. So they suit a long jump whose work is look-ups. Batches suit the rest: little
//! work, short steps, and dense patterns, where the work is in the kernel and threads can share it.
//!
//! Cubes start with no layers. Now and then a sample of their work is surveyed, and if much of it is
//! streams that pass each other, they start afresh with those in layers.

use std::mem::replace;

use super::cubes::{CubeTally, Streams};
use super::store::Id;
use super::tree::Tree;
use crate::geometry::{Int, Symmetry};

/// Batches solve this many nodes before the choice is first made. Most jumps are over by then.
const FIRST_LOOK: u64 = 2048;

/// With 2 to this power generations left, the cubes have time to repay what they must learn.
const LONG_JUMP_BITS: u32 = 14;

/// A shorter jump must show that it is sparse, with this many nodes in all and for each block.
const SHORTEST_JUMP_BITS: u32 = 10;
const LEAST_SPARSE_NODES: u64 = 50_000;
const NODES_PER_BLOCK: u64 = 8;

/// Cubes take a jump one power of two at a time, and count generations in a `u128`.
const MOST_BITS: u32 = 120;

/// Every pattern starts with many new leaves, so cubes are judged over this many at a time.
const LEAVES_PER_TRIAL: u64 = 32_000;
const MOST_LEAF_PERCENT: u64 = 75;

/// Batches fit more results in the same memory, and so forget less.
const MOST_LEAF_PERCENT_IN_SHORT_MEMORY: u64 = 40;

/// Cubes solve this many between two surveys of their work.
const SURVEY_INTERVAL: u64 = 1 << 16;

/// Layers pay for a cube only if the rest of the jump is 2 to this power times its length, or more.
const PASSING_BITS: u32 = 5;

/// Layers are judged over this many cubes at a time, and must let one in so many pass.
const CUBES_PER_LAYERED_TRIAL: u64 = 1 << 20;
const CUBES_PER_PASS: u64 = 1024;

/// A level of this many distinct squares is enough to tell which way a pattern lies.
const SQUARES_TO_SAMPLE: usize = 2048;

/// What cubes should do next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    GoOn,
    Survey,
    DropLayers,
    GiveUp,
}

/// The state of the choice within one jump.
pub(super) struct Choice {
    /// The batches pause when they have solved this many nodes.
    pub(super) next_look: u64,
    /// After cubes have lost once, length alone does not bring them back.
    cubes_have_lost: bool,
    /// The cubes' tally when their present trial began.
    trial_start: CubeTally,
    /// Their tally when their layers were last judged, or their work surveyed.
    last_review: CubeTally,
    /// How many cubes after that the next survey is.
    pub(super) survey_interval: u64,
    /// How many cubes after that the layers are judged.
    pub(super) layered_trial: u64,
    /// Tests start cubes with these layers.
    pub(super) forced_streams: Option<Streams>,
    /// Tests hold the choice to cubes, and end each turn of theirs after this many.
    pub(super) forced_turn: Option<u64>,
}

impl Default for Choice {
    fn default() -> Self {
        Self {
            next_look: FIRST_LOOK,
            cubes_have_lost: false,
            trial_start: CubeTally::default(),
            last_review: CubeTally::default(),
            survey_interval: SURVEY_INTERVAL,
            layered_trial: CUBES_PER_LAYERED_TRIAL,
            forced_streams: None,
            forced_turn: None,
        }
    }
}

impl Choice {
    /// Whether cubes are able to take a tree this far, and the step is not too short for them.
    pub(super) fn admits_cubes(&self, tree: &Tree, left: &Int) -> bool {
        let is_long_enough = left.bits() > SHORTEST_JUMP_BITS || self.forced_turn.is_some();
        is_long_enough && left.bits().max(tree.level) <= MOST_BITS
    }

    /// Whether to change to cubes, now that the batches have paused with this tally.
    pub(super) fn prefers_cubes(
        &mut self,
        tree: &Tree,
        left: &Int,
        [nodes, blocks]: [u64; 2],
        threads: usize,
    ) -> bool {
        self.next_look = 2 * nodes.max(1);
        let is_long = left.bits() > LONG_JUMP_BITS && !self.cubes_have_lost;
        // Cubes cross the whole pattern once for each bit of the length, and batches only once.
        let has_few_crossings =
            tree.level <= left.bits() || left.trailing_zeros() + 2 >= left.bits();
        let is_sparse =
            nodes >= LEAST_SPARSE_NODES.max(NODES_PER_BLOCK * blocks) && has_few_crossings;
        // A pattern that is wider than the step is long has parts that threads can run side by side.
        let gains_more_from_threads = threads > 3 && tree.level > left.bits() + 2;
        self.forced_turn.is_some() || (is_long || is_sparse) && !gains_more_from_threads
    }

    pub(super) fn start_cubes(&mut self, tally: CubeTally) {
        (self.trial_start, self.last_review) = (tally, tally);
    }

    pub(super) fn judge_cubes(&mut self, tally: CubeTally, is_layered: bool) -> Verdict {
        let cubes = tally.cubes - self.last_review.cubes;
        if !self.keeps_cubes(tally, is_layered) {
            return if is_layered { self.drop_layers() } else { Verdict::GiveUp };
        }
        if cubes < if is_layered { self.layered_trial } else { self.survey_interval } {
            return Verdict::GoOn;
        }
        let passes = tally.passes - replace(&mut self.last_review, tally).passes;
        if !is_layered {
            Verdict::Survey
        } else if passes * CUBES_PER_PASS < cubes {
            self.drop_layers()
        } else {
            Verdict::GoOn
        }
    }

    /// Plain cubes then do several times the work of a trial before layers are considered again.
    fn drop_layers(&mut self) -> Verdict {
        self.survey_interval = self.survey_interval.max(self.layered_trial).saturating_mul(4);
        Verdict::DropLayers
    }

    /// Whether cubes should go on. They should not once most of what they solve is leaves.
    fn keeps_cubes(&mut self, tally: CubeTally, is_layered: bool) -> bool {
        let cubes = tally.cubes - self.trial_start.cubes;
        let leaves = tally.leaves - self.trial_start.leaves;
        if let Some(turn) = self.forced_turn {
            return cubes < turn;
        }
        if leaves >= LEAVES_PER_TRIAL {
            let is_short_of_memory =
                replace(&mut self.trial_start, tally).collections < tally.collections;
            let most = if is_short_of_memory && !is_layered {
                MOST_LEAF_PERCENT_IN_SHORT_MEMORY
            } else {
                MOST_LEAF_PERCENT
            };
            return leaves * 100 < cubes * most;
        }
        true
    }

    /// Notes that cubes gave up. The batches then do as much work before they are considered again.
    pub(super) fn go_back(&mut self, nodes: u64, cubes: u64) {
        self.cubes_have_lost = true;
        self.next_look = self.next_look.max(nodes).saturating_add(4 * cubes);
    }
}

/// The highest level of cube that layers would gain on, with so many generations left.
pub(super) fn top_passing_level(left: &Int) -> u32 {
    left.bits().saturating_sub(PASSING_BITS + 1)
}

/// The reflection that lays a pattern along the direction of the skew.
///
/// Still cells drift south-east in the sliding frame. A stream on that diagonal stays in the cubes
/// that it is in, while one across it sweeps through twice as many.
pub(super) fn mirror_for(tree: &Tree) -> Symmetry {
    let arena = tree.store().read();
    let mut nodes: Vec<Id> = vec![tree.square(&arena).id];
    let (mut along, mut across) = (0, 0);
    while nodes.len() < SQUARES_TO_SAMPLE && nodes.first().is_some_and(|id| !id.is_leaf()) {
        let mut below: Vec<Id> = Vec::new();
        for children in nodes.iter().map(|node| arena.children(*node)) {
            let [nw, ne, sw, se] = children.map(|child| !child.is_empty());
            along += usize::from(nw && se && !(ne && sw));
            across += usize::from(ne && sw && !(nw && se));
            below.extend(children.into_iter().filter(|child| !child.is_empty()));
        }
        below.sort_unstable();
        below.dedup();
        nodes = below;
    }
    if across > along { Symmetry::FlipX } else { Symmetry::Identity }
}
