//! A set of live cells on the plane: a cheap, immutable handle to a square in a store.

use std::sync::{Arc, OnceLock, Weak};

use super::BLOCK_LEVEL;
use super::square::{Square, area_at};
use super::store::{Arena, Halt, Root, Store, WriteLock, Writer};
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};

#[derive(Clone)]
pub(crate) struct Tree {
    store: Store,
    pub(super) root: Root,
    pub(super) level: u32,
    /// The root's top-left cell. It can be anywhere, so a shift rebuilds nothing.
    pub(super) corner: Point,
    /// The bounding box, measured from `corner`, once it has been asked for.
    pub(super) extent: Arc<OnceLock<Rect>>,
}

/// Recognises the clones of one tree, without keeping its squares alive.
pub(crate) struct Identity(Weak<OnceLock<Rect>>, Point);

impl Identity {
    pub(crate) fn is_of(&self, tree: &Tree) -> bool {
        self.0.as_ptr() == Arc::as_ptr(&tree.extent) && self.1 == tree.corner
    }
}

impl Tree {
    pub(crate) fn empty(store: &Store) -> Self {
        let (root, corner, extent) = Default::default();
        Self { store: store.clone(), root, level: BLOCK_LEVEL, corner, extent }
    }

    /// The tree that `work` builds, recursing through at most `level` levels. If a table fills,
    /// `work` runs again from its start.
    pub(super) fn build(
        store: &Store,
        level: u32,
        control: &Control,
        mut work: impl FnMut(&mut Writer<'_>) -> Result<Square, Halt> + Send,
    ) -> Result<Self> {
        let mut lock = store.lock(control)?;
        let square = lock.complete(level, |writer| work(writer)?.trimmed(writer))?;
        Ok(Self::keep(store, &mut lock, square))
    }

    pub(super) fn keep(store: &Store, lock: &mut WriteLock<'_>, square: Square) -> Self {
        let Square { id, level, corner } = square;
        let root = lock.register(id);
        Self { store: store.clone(), root, level, corner, extent: Arc::default() }
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    pub(crate) fn identity(&self) -> Identity {
        Identity(Arc::downgrade(&self.extent), self.corner.clone())
    }

    pub(crate) fn level(&self) -> u32 {
        self.level
    }

    /// Equal for equal squares of one store, until the next collection.
    pub(crate) fn root_number(&self) -> usize {
        self.square(&self.store().read()).id.position()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.root.is_empty()
    }

    pub(super) fn square(&self, arena: &Arena) -> Square {
        Square { id: self.root.id(arena), level: self.level, corner: self.corner.clone() }
    }

    pub(super) fn area(&self) -> Rect {
        area_at(&self.corner, self.level)
    }

    pub(super) fn centre(&self) -> Point {
        let half = Int::power_of_two(self.level - 1);
        self.corner.map(|at| at + &half)
    }

    pub(crate) fn shifted(&self, by: &Point) -> Self {
        Self { corner: &self.corner + by, ..self.clone() }
    }
}
