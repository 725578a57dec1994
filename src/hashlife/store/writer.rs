//! One thread's means of adding to the arena.

use std::mem::take;
use std::ops::Deref;

use super::arena::Arena;
use super::halt::{Halt, TABLES, TableKind};
use super::id::{Id, Quad};
use super::record::SideKey;
use super::table::{Full, Inserter};
use crate::control::Control;
use crate::kernel::Leaf;

pub(in crate::hashlife) struct Writer<'a> {
    pub(in crate::hashlife) arena: &'a Arena,
    pub(in crate::hashlife) control: &'a Control,
    inserters: [Inserter; TABLES],
    side_keys: Vec<SideKey>,
}

impl<'a> Writer<'a> {
    /// The only writer, which saves the atomic operations.
    pub(super) fn new(arena: &'a Arena, control: &'a Control) -> Self {
        Self { arena, control, inserters: Default::default(), side_keys: Vec::new() }
    }

    /// A writer for one of several threads. While this borrows `self`, `self` cannot add.
    pub(in crate::hashlife) fn fork(&self) -> Writer<'_> {
        let mut fork = Self::new(self.arena, self.control);
        fork.inserters.iter_mut().for_each(|inserter| inserter.is_contended = true);
        fork
    }

    pub(in crate::hashlife) fn is_fork(&self) -> bool {
        self.inserters[0].is_contended
    }

    pub(in crate::hashlife) fn make_leaf(&mut self, leaf: &Leaf) -> Result<Id, Halt> {
        let inserter = &mut self.inserters[TableKind::Leaves as usize];
        self.arena.leaves.intern(leaf, inserter).map_err(full(TableKind::Leaves))
    }

    pub(in crate::hashlife) fn make_node(&mut self, children: Quad) -> Result<Id, Halt> {
        self.control.check()?;
        let inserter = &mut self.inserters[TableKind::Nodes as usize];
        self.arena.nodes.intern(&children, inserter).map_err(full(TableKind::Nodes))
    }

    /// Appends the id of each leaf to `ids`.
    pub(in crate::hashlife) fn make_leaves(
        &mut self,
        leaves: &[Leaf],
        ids: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        let inserter = &mut self.inserters[TableKind::Leaves as usize];
        self.arena.leaves.intern_all(leaves, ids, inserter).map_err(full(TableKind::Leaves))
    }

    /// Appends the id of each node to `ids`.
    pub(in crate::hashlife) fn make_nodes(
        &mut self,
        quads: &[Quad],
        ids: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        let inserter = &mut self.inserters[TableKind::Nodes as usize];
        self.arena.nodes.intern_all(quads, ids, inserter).map_err(full(TableKind::Nodes))
    }

    /// Appends to `entries` the side result of each square for the step of this name.
    pub(in crate::hashlife) fn make_side_results(
        &mut self,
        quads: &[Quad],
        step: u32,
        entries: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        self.side_keys.clear();
        self.side_keys.extend(quads.iter().map(|children| SideKey::new(*children, step)));
        let inserter = &mut self.inserters[TableKind::SideResults as usize];
        let table = &self.arena.side_results;
        table.intern_all(&self.side_keys, entries, inserter).map_err(full(TableKind::SideResults))
    }
}

fn full(kind: TableKind) -> impl Fn(Full) -> Halt {
    move |Full| Halt::Full(kind)
}

impl Deref for Writer<'_> {
    type Target = Arena;

    #[inline(always)]
    fn deref(&self) -> &Arena {
        self.arena
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        for (table, inserter) in self.arena.tables().into_iter().zip(&mut self.inserters) {
            table.release(take(inserter));
        }
    }
}
