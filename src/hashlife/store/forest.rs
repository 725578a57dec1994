//! The tables that all trees of a store share, and the handle that adds to them.

use std::mem::take;
use std::ops::Deref;

use ahash::AHashMap;
use parking_lot::Mutex;

use super::freshness::Freshness;
use super::record::{Id, Node, Quad};
use super::table::{Claim, Full, Records, Scratch, Table};
use crate::control::Control;
use crate::error::Error;
use crate::kernel::Leaf;

/// Which table, and its place in arrays that have a value for each.
#[derive(Clone, Copy, Debug)]
pub(in crate::hashlife) enum Kind {
    Leaves,
    Nodes,
    SlowResults,
}

/// Why work on the forest stopped early.
#[derive(Debug)]
pub(in crate::hashlife) enum Halt {
    /// A table needs room for this many more records. The store makes it, and the work restarts.
    Full(Kind, usize),
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// A value worked out for each square, kept until the next collection.
type Cache = Mutex<AHashMap<Id, u64>>;

#[derive(Default)]
pub(in crate::hashlife) struct Forest {
    pub(super) leaves: Table<Leaf>,
    pub(super) nodes: Table<Node>,
    /// Results at less than full speed. An entry is a node whose "children" are a square and a pace.
    pub(super) slow_results: Table<Node>,
    pub(in crate::hashlife) freshness: Freshness,
    pub(in crate::hashlife) populations: Cache,
    pub(in crate::hashlife) fingerprints: Cache,
}

impl Forest {
    #[inline(always)]
    pub(in crate::hashlife) fn leaves(&self) -> Records<'_, Leaf> {
        self.leaves.records()
    }

    #[inline(always)]
    pub(in crate::hashlife) fn nodes(&self) -> Records<'_, Node> {
        self.nodes.records()
    }

    /// The entries made by [`Writer::slow_entries`]. The first child of each is its square.
    #[inline(always)]
    pub(in crate::hashlife) fn slow_results(&self) -> Records<'_, Node> {
        self.slow_results.records()
    }

    #[inline(always)]
    pub(in crate::hashlife) fn leaf(&self, id: Id) -> &Leaf {
        self.leaves().get(id)
    }

    #[inline(always)]
    pub(in crate::hashlife) fn children(&self, id: Id) -> Quad {
        self.nodes().get(id).children
    }

    pub(in crate::hashlife) fn prefetch(&self, id: Id) {
        if id.is_leaf() { self.leaves().prefetch(id) } else { self.nodes().prefetch(id) }
    }
}

/// One thread's means of adding to the forest.
pub(in crate::hashlife) struct Writer<'a> {
    pub(in crate::hashlife) forest: &'a Forest,
    pub(in crate::hashlife) control: &'a Control,
    claims: [Claim; 3],
    scratch: Scratch,
    slow_keys: Vec<Quad>,
    /// Whether other threads are adding too. A writer on its own saves the atomic operations.
    contended: bool,
}

impl<'a> Writer<'a> {
    pub(super) fn new(forest: &'a Forest, control: &'a Control) -> Self {
        let (claims, scratch, slow_keys) = Default::default();
        Self { forest, control, claims, scratch, slow_keys, contended: false }
    }

    /// A writer for one of several threads. This one must rest until all its forks are done.
    pub(in crate::hashlife) fn fork(&self) -> Self {
        let mut fork = Self::new(self.forest, self.control);
        fork.contended = true;
        fork
    }

    pub(in crate::hashlife) fn is_fork(&self) -> bool {
        self.contended
    }

    /// Asks for room ahead of a large addition, to save restarts.
    pub(in crate::hashlife) fn reserve(&self, kind: Kind, count: usize) -> Result<(), Halt> {
        let free = self.capacities()[kind as usize].saturating_sub(self.lens()[kind as usize]);
        if count <= free { Ok(()) } else { Err(Halt::Full(kind, count)) }
    }

    pub(in crate::hashlife) fn make_leaf(&mut self, leaf: &Leaf) -> Result<Id, Halt> {
        let claim = &mut self.claims[Kind::Leaves as usize];
        self.forest.leaves.intern(leaf, claim).map_err(full(Kind::Leaves))
    }

    pub(in crate::hashlife) fn make_node(&mut self, children: Quad) -> Result<Id, Halt> {
        self.control.check()?;
        let claim = &mut self.claims[Kind::Nodes as usize];
        self.forest.nodes.intern(&children, claim).map_err(full(Kind::Nodes))
    }

    /// Appends the id of each leaf to `ids`.
    pub(in crate::hashlife) fn make_leaves(
        &mut self,
        leaves: &[Leaf],
        ids: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        let claim = &mut self.claims[Kind::Leaves as usize];
        self.forest
            .leaves
            .intern_all(leaves, ids, claim, &mut self.scratch, self.contended)
            .map_err(full(Kind::Leaves))
    }

    /// Appends the id of each node to `ids`.
    pub(in crate::hashlife) fn make_nodes(
        &mut self,
        quads: &[Quad],
        ids: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        let claim = &mut self.claims[Kind::Nodes as usize];
        self.forest
            .nodes
            .intern_all(quads, ids, claim, &mut self.scratch, self.contended)
            .map_err(full(Kind::Nodes))
    }

    /// Appends to `entries` the place where each square's result at a slow pace is kept.
    pub(in crate::hashlife) fn slow_entries(
        &mut self,
        squares: &[Id],
        pace: u32,
        entries: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        // The empty square gets the empty entry, which is solved from the start.
        let pace_for = |square: Id| if square.is_empty() { Id::EMPTY } else { Id(pace) };
        let keys = &mut self.slow_keys;
        keys.clear();
        keys.extend(
            squares.iter().map(|square| [*square, pace_for(*square), Id::EMPTY, Id::EMPTY]),
        );
        let claim = &mut self.claims[Kind::SlowResults as usize];
        let table = &self.forest.slow_results;
        table
            .intern_all(keys, entries, claim, &mut self.scratch, self.contended)
            .map_err(full(Kind::SlowResults))
    }
}

fn full(kind: Kind) -> impl Fn(Full) -> Halt {
    move |Full| Halt::Full(kind, 0)
}

impl Deref for Writer<'_> {
    type Target = Forest;

    #[inline(always)]
    fn deref(&self) -> &Forest {
        self.forest
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        let [leaves, nodes, slow_results] = take(&mut self.claims);
        self.forest.leaves.release(leaves);
        self.forest.nodes.release(nodes);
        self.forest.slow_results.release(slow_results);
    }
}
