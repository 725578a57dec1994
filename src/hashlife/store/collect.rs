//! Garbage collection: mark what is still wanted, then slide it down over the rest.
//!
//! Every square under a root must survive. Results are only a cache, and share the room that is
//! left: first those that were used again after an earlier collection, then the newest.

use super::arena::Arena;
use super::id::Id;
use super::marks::{Marks, Survivors};
use super::record::{KeyedRecord, Node};
use super::table::{AnyTable, RecordTable};
use crate::control::Control;
use crate::error::Result;
use crate::kernel::Leaf;

/// Nodes whose loads are started together while marking.
const WAVE: usize = 32;

/// Sixteenths of the spare room for results that were used again, and for the newest. The newest
/// get little, as most patterns never use them again and keeping them takes time.
const USED_SIXTEENTHS: u64 = 12;
const NEWEST_SIXTEENTHS: u64 = 1;

fn bytes(survivors: &Survivors) -> u64 {
    survivors.leaves.count as u64 * RecordTable::<Leaf>::BYTES_PER_RECORD
        + survivors.nodes.count as u64 * RecordTable::<Node>::BYTES_PER_RECORD
}

impl Arena {
    /// Keeps what `roots` need, and results in most of the rest of `room`. Gives the survivors, and
    /// the bytes that the roots alone need. An interruption leaves the arena as it was.
    pub(super) fn collect(
        &mut self,
        roots: &[Id],
        room: u64,
        control: &Control,
    ) -> Result<(Survivors, u64)> {
        let mut survivors = self.no_survivors();
        survivors.roots.extend(roots);
        self.mark(&mut survivors, roots, control)?;
        let needed = bytes(&survivors);
        let sixteenth = room.saturating_sub(needed) / 16;
        let (used, newest) = (self.ages.recently_used(), (1..self.nodes.len()).rev());
        self.mark_solved(&mut survivors, used, sixteenth * USED_SIXTEENTHS, control)?;
        self.mark_solved(&mut survivors, newest, sixteenth * NEWEST_SIXTEENTHS, control)?;
        self.compact(&mut survivors);
        Ok((survivors, needed))
    }

    /// How many distinct squares with live cells a square is made of, itself included. It takes a
    /// bit for each square of the arena.
    pub(in crate::hashlife) fn count_under(&self, root: Id) -> u64 {
        let mut found = self.no_survivors();
        self.mark(&mut found, &[root], &Control::default()).expect("nothing can interrupt it");
        (found.leaves.count + found.nodes.count - 2) as u64
    }

    fn no_survivors(&self) -> Survivors {
        let [leaves, nodes] = [self.leaves.len(), self.nodes.len()].map(Marks::new);
        Survivors { leaves, nodes, roots: Default::default() }
    }

    /// Marks everything under `roots`.
    fn mark(&self, survivors: &mut Survivors, roots: &[Id], control: &Control) -> Result<()> {
        let mut reach = |id: Id, unvisited: &mut Vec<Id>| {
            if id.is_leaf() {
                survivors.leaves.insert(id.position());
            } else if survivors.nodes.insert(id.position()) {
                unvisited.push(id);
            }
        };
        let mut unvisited: Vec<Id> = Vec::with_capacity(4 * WAVE);
        roots.iter().for_each(|root| reach(*root, &mut unvisited));
        let mut wave: Vec<Id> = Vec::with_capacity(WAVE);
        while !unvisited.is_empty() {
            control.check()?;
            wave.extend(unvisited.drain(unvisited.len().saturating_sub(WAVE)..));
            wave.iter().for_each(|id| self.nodes().prefetch(*id));
            for children in wave.drain(..).map(|id| self.children(id)) {
                children.iter().for_each(|child| reach(*child, &mut unvisited));
            }
        }
        Ok(())
    }

    /// Marks the solved nodes at `positions` and their results, until that has taken `room` bytes.
    fn mark_solved(
        &self,
        survivors: &mut Survivors,
        positions: impl Iterator<Item = usize>,
        room: u64,
        control: &Control,
    ) -> Result<()> {
        let pairs = positions.map(Node::id_at).map(|id| [id, self.nodes().get(id).result.get()]);
        let mut solved = pairs.filter(|[_, result]| *result != Id::UNSOLVED).peekable();
        let (end, mut wave): (u64, Vec<[Id; 2]>) = (bytes(survivors) + room, Vec::new());
        while bytes(survivors) < end && solved.peek().is_some() {
            wave.clear();
            wave.extend(solved.by_ref().take(WAVE));
            self.mark(survivors, wave.as_flattened(), control)?;
        }
        Ok(())
    }

    fn compact(&mut self, survivors: &mut Survivors) {
        survivors.leaves.count_ranks();
        survivors.nodes.count_ranks();
        self.ages = self.ages.aged(survivors.nodes.positions());
        self.leaves.compact(survivors.leaves.positions(), |leaf| Some(*leaf));
        self.nodes.compact(survivors.nodes.positions(), |old| {
            let node = Node::new(&std::array::from_fn(|at| survivors.renumbered(old.children[at])));
            node.result.set(survivors.renumbered_if_kept(old.result.get()).unwrap_or(Id::UNSOLVED));
            Some(node)
        });
        self.memo_tables().into_iter().for_each(|table| table.sweep(survivors));
        self.forget_measures();
    }
}
