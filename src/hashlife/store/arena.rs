//! The tables that all trees of a store share.

use parking_lot::Mutex;

use super::ages::Ages;
use super::halt::TABLES;
use super::id::{Id, Quad};
use super::memo::Memo;
use super::record::{Node, SideResult};
use super::table::{AnyTable, MemoTable, RecordTable, Records};
use crate::budget::{Budget, Share};
use crate::kernel::Leaf;

/// A value worked out for each square, kept until the next collection.
pub(in crate::hashlife) type Measures = Mutex<Memo<Id, u64>>;

pub(in crate::hashlife) struct Arena {
    pub(super) leaves: RecordTable<Leaf>,
    pub(super) nodes: RecordTable<Node>,
    pub(super) side_results: RecordTable<SideResult>,
    /// Pays for the tables' capacity.
    pub(super) share: Share,
    pub(in crate::hashlife) ages: Ages,
    pub(in crate::hashlife) populations: Measures,
    pub(in crate::hashlife) fingerprints: Measures,
    pub(in crate::hashlife) leaf_counts: Measures,
}

impl Arena {
    pub(super) fn new(budget: &Budget) -> Self {
        let (leaves, nodes, side_results, ages) = Default::default();
        let [populations, fingerprints, leaf_counts] =
            [(); 3].map(|()| Mutex::new(Memo::new(budget)));
        Self {
            leaves,
            nodes,
            side_results,
            share: budget.share(),
            ages,
            populations,
            fingerprints,
            leaf_counts,
        }
    }

    /// Every table, in the order of their kinds. This is the list that sizing walks.
    pub(super) fn tables(&self) -> [&dyn AnyTable; TABLES] {
        [&self.leaves, &self.nodes, &self.side_results]
    }

    pub(super) fn tables_mut(&mut self) -> [&mut dyn AnyTable; TABLES] {
        [&mut self.leaves, &mut self.nodes, &mut self.side_results]
    }

    /// The tables that only remember answers about squares. This is the list that the collector
    /// sweeps.
    pub(super) fn memo_tables(&mut self) -> [&mut dyn MemoTable; TABLES - 2] {
        [&mut self.side_results]
    }

    pub(super) fn forget_measures(&mut self) {
        for memo in [&mut self.populations, &mut self.fingerprints, &mut self.leaf_counts] {
            memo.get_mut().clear();
        }
    }

    pub(in crate::hashlife) fn budget(&self) -> &Budget {
        self.share.budget()
    }

    #[inline(always)]
    pub(in crate::hashlife) fn leaves(&self) -> Records<'_, Leaf> {
        self.leaves.records()
    }

    #[inline(always)]
    pub(in crate::hashlife) fn nodes(&self) -> Records<'_, Node> {
        self.nodes.records()
    }

    #[inline(always)]
    pub(in crate::hashlife) fn side_results(&self) -> Records<'_, SideResult> {
        self.side_results.records()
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
