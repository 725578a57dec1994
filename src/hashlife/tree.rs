//! A set of live cells on the plane: a cheap, immutable handle to a square in a store.

use std::sync::{Arc, OnceLock};

use super::BLOCK_LEVEL;
use super::square::{Square, area_at};
use super::store::{Editor, Forest, Halt, Root, Store, Writer};
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};

#[derive(Clone)]
pub(crate) struct Tree {
    store: Store,
    root: Root,
    pub(super) level: u32,
    /// The root's top-left cell. It can be anywhere, so a shift rebuilds nothing.
    pub(super) corner: Point,
    /// The bounding box, measured from `corner`, once it has been asked for.
    pub(super) extent: Arc<OnceLock<Rect>>,
}

impl Tree {
    pub(crate) fn empty(store: &Store) -> Self {
        let (root, corner, extent) = Default::default();
        Self { store: store.clone(), root, level: BLOCK_LEVEL, corner, extent }
    }

    /// The tree that `work` builds, recursing through at most `level` levels.
    pub(super) fn build(
        store: &Store,
        level: u32,
        control: &Control,
        mut work: impl FnMut(&mut Writer<'_>) -> Result<Square, Halt> + Send,
    ) -> Result<Self> {
        let mut editor = store.edit(control)?;
        let square = editor.complete(level, |writer| work(writer)?.trimmed(writer))?;
        Ok(Self::keep(store, &mut editor, square))
    }

    pub(super) fn keep(store: &Store, editor: &mut Editor<'_>, square: Square) -> Self {
        let Square { id, level, corner } = square;
        let root = editor.register(id);
        Self { store: store.clone(), root, level, corner, extent: Arc::default() }
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.root.is_empty()
    }

    pub(super) fn square(&self, forest: &Forest) -> Square {
        Square { id: self.root.id(forest), level: self.level, corner: self.corner.clone() }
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

    /// The same cells in `store`, copied only if they are not there already.
    pub(crate) fn in_store(&self, store: &Store, control: &Control) -> Result<Self> {
        if self.store.is(store) {
            return Ok(self.clone());
        }
        Self::from_blueprint(store, &self.blueprint(), control)
    }
}
