//! Garbage collection: mark what is still wanted, then slide it down over the rest.
//!
//! Every square under a root must survive. Results are only a cache, and share the room that is
//! left: first those that have proved useful since an earlier collection, then the newest.

use std::hint::select_unpredictable;
use std::iter::from_fn;

use super::budget::{Counts, bytes};
use super::forest::Forest;
use super::record::{Id, Node, Record};
use crate::control::Control;
use crate::error::Result;

/// Nodes whose loads are started together while marking.
const WAVE: usize = 32;

/// Sixteenths of the spare room for results that have proved useful, and for new ones on trial.
/// New ones get little, as most patterns never use them again and keeping them takes time.
const USEFUL_SIXTEENTHS: u64 = 12;
const TRIAL_SIXTEENTHS: u64 = 1;

/// One bit for each record of a table.
struct Marks {
    words: Vec<u64>,
    count: usize,
    /// For each word, how many marks come before it. Filled once marking is over.
    ranks: Vec<u32>,
}

impl Marks {
    /// The empty record starts marked, and so keeps position 0.
    fn new(len: usize) -> Self {
        let mut words = vec![0; len.div_ceil(64)];
        words[0] = 1;
        Self { words, count: 1, ranks: Vec::new() }
    }

    fn contains(&self, position: usize) -> bool {
        self.words[position / 64] >> (position % 64) & 1 == 1
    }

    /// Whether the mark is new.
    fn insert(&mut self, position: usize) -> bool {
        let is_new = !self.contains(position);
        self.words[position / 64] |= 1 << (position % 64);
        self.count += usize::from(is_new);
        is_new
    }

    fn count_ranks(&mut self) {
        let mut before = 0;
        self.ranks.extend(self.words.iter().map(|word| {
            before += word.count_ones();
            before - word.count_ones()
        }));
    }

    /// Where a marked record stands after compaction.
    fn rank(&self, position: usize) -> usize {
        let earlier = self.words[position / 64] & ((1 << (position % 64)) - 1);
        (self.ranks[position / 64] + earlier.count_ones()) as usize
    }

    /// The marked positions in order, without the empty record's.
    fn positions(&self) -> impl Iterator<Item = usize> {
        let in_word = |(place, &word): (usize, &u64)| {
            let mut rest = word;
            from_fn(move || {
                let lowest = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
                rest &= rest - 1;
                Some(place * 64 + lowest)
            })
        };
        self.words.iter().enumerate().flat_map(in_word).skip(1)
    }
}

/// The squares that survive a collection.
pub(super) struct Survivors {
    leaves: Marks,
    nodes: Marks,
    /// What the roots alone take.
    pub(super) needed_bytes: u64,
}

impl Survivors {
    fn bytes(&self) -> u64 {
        let counts: Counts = [self.leaves.count, self.nodes.count, 0];
        bytes(counts)
    }

    /// A survivor's id after the collection.
    #[inline(always)]
    pub(super) fn renumbered(&self, id: Id) -> Id {
        id.moved_to(self.marks_for(id).rank(id.position()))
    }

    #[inline(always)]
    fn marks_for(&self, id: Id) -> &Marks {
        select_unpredictable(id.is_leaf(), &self.leaves, &self.nodes)
    }

    fn renumbered_if_kept(&self, id: Id) -> Option<Id> {
        let is_kept = id != Id::UNSOLVED && self.marks_for(id).contains(id.position());
        is_kept.then(|| self.renumbered(id))
    }

    /// Marks everything under `roots`.
    fn mark(&mut self, forest: &Forest, roots: &[Id], control: &Control) -> Result<()> {
        let mut unvisited: Vec<Id> = Vec::with_capacity(4 * WAVE);
        roots.iter().for_each(|root| self.reach(*root, &mut unvisited));
        let mut wave: Vec<Id> = Vec::with_capacity(WAVE);
        while !unvisited.is_empty() {
            control.check()?;
            wave.extend(unvisited.drain(unvisited.len().saturating_sub(WAVE)..));
            wave.iter().for_each(|id| forest.nodes().prefetch(*id));
            for node in wave.drain(..).map(|id| forest.nodes().get(id)) {
                node.children.iter().for_each(|child| self.reach(*child, &mut unvisited));
            }
        }
        Ok(())
    }

    /// Marks the solved nodes at `positions` and their results, until that has taken `room` bytes.
    fn mark_solved(
        &mut self,
        forest: &Forest,
        positions: impl Iterator<Item = usize>,
        room: u64,
        control: &Control,
    ) -> Result<()> {
        let pairs = positions.map(Node::id_at).map(|id| [id, forest.nodes().get(id).result()]);
        let mut solved = pairs.filter(|[_, result]| *result != Id::UNSOLVED).peekable();
        let (end, mut wave): (u64, Vec<[Id; 2]>) = (self.bytes() + room, Vec::new());
        while self.bytes() < end && solved.peek().is_some() {
            wave.clear();
            wave.extend(solved.by_ref().take(WAVE));
            self.mark(forest, wave.as_flattened(), control)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn reach(&mut self, id: Id, unvisited: &mut Vec<Id>) {
        if id.is_leaf() {
            self.leaves.insert(id.position());
        } else if self.nodes.insert(id.position()) {
            unvisited.push(id);
        }
    }
}

impl Forest {
    /// Keeps what `roots` need, and results in most of the rest of `room`.
    /// An interruption leaves the forest as it was.
    pub(super) fn collect(
        &mut self,
        roots: &[Id],
        room: u64,
        control: &Control,
    ) -> Result<Survivors> {
        *self.populations.get_mut() = Default::default();
        *self.fingerprints.get_mut() = Default::default();
        let mut survivors = Survivors {
            leaves: Marks::new(self.leaves.len()),
            nodes: Marks::new(self.nodes.len()),
            needed_bytes: 0,
        };
        survivors.mark(self, roots, control)?;
        survivors.needed_bytes = survivors.bytes();
        let sixteenth = room.saturating_sub(survivors.needed_bytes) / 16;
        let (useful, newest) = (self.freshness.positions(), (1..self.nodes.len()).rev());
        survivors.mark_solved(self, useful, sixteenth * USEFUL_SIXTEENTHS, control)?;
        survivors.mark_solved(self, newest, sixteenth * TRIAL_SIXTEENTHS, control)?;
        self.compact(&mut survivors);
        Ok(survivors)
    }

    fn compact(&mut self, survivors: &mut Survivors) {
        survivors.leaves.count_ranks();
        survivors.nodes.count_ranks();
        self.freshness = self.freshness.aged(survivors.nodes.positions());
        self.leaves.compact(survivors.leaves.positions(), |leaf| Some(*leaf));
        self.nodes.compact(survivors.nodes.positions(), |old| {
            let node = Node::new(&std::array::from_fn(|at| survivors.renumbered(old.children[at])));
            node.set_result(survivors.renumbered_if_kept(old.result()).unwrap_or(Id::UNSOLVED));
            Some(node)
        });
        self.slow_results.compact(1..self.slow_results.len(), |old| {
            let mut entry = Node::new(&old.children);
            entry.children[0] = survivors.renumbered_if_kept(old.children[0])?;
            entry.set_result(survivors.renumbered_if_kept(old.result())?);
            Some(entry)
        });
    }

    /// Forgets every result, for a change of rule.
    pub(super) fn forget_results(&mut self) {
        self.nodes.records_mut().for_each(|node| node.set_result(Id::UNSOLVED));
        self.slow_results.records_mut().for_each(|entry| entry.set_result(Id::UNSOLVED));
    }
}
