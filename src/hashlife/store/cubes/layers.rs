//! Squares and faces in two layers, for streams of ships that pass each other.
//!
//! A leaf may belong to the first layer or to the second, and that is part of what it is. A square
//! with leaves of both and no others is never made of its quarters. It is an *overlay*: a record of
//! its first layer and its second, each a whole square. So streams that slide past each other make
//! no new combinations. Any other square is an ordinary node, whose children may be overlays.

use std::array::from_fn;

use super::arena::CubeArena;
use super::record::LayerSet;
use crate::hashlife::store::id::{Id, Quad};

impl CubeArena {
    #[inline(always)]
    pub(in crate::hashlife) fn is_overlay(&self, id: Id) -> bool {
        self.is_layered && self.layers_of([id]) == LayerSet::BOTH
    }

    /// The two layers of a square. Anything but ships of the second counts as the first.
    #[inline(always)]
    pub(in crate::hashlife) fn split(&self, id: Id) -> [Id; 2] {
        if self.is_overlay(id) {
            let [first, second, ..] = self.children(id);
            [first, second]
        } else if self.is_layered && self.layers_of([id]) == LayerSet::EACH[1] {
            [Id::EMPTY, id]
        } else {
            [id, Id::EMPTY]
        }
    }

    /// Each square must lie wholly in its layer.
    #[inline]
    pub(in crate::hashlife) fn overlay(&mut self, [first, second]: [Id; 2]) -> Id {
        if first.is_empty() || second.is_empty() {
            first.max(second)
        } else {
            self.make_node([first, second, Id::EMPTY, Id::EMPTY])
        }
    }

    /// The quarters of any square, which may take four new records.
    #[inline(always)]
    pub(in crate::hashlife) fn quarters(&mut self, id: Id) -> Quad {
        if self.is_overlay(id) { self.quarters_of_overlay(id) } else { self.children(id) }
    }

    #[inline(never)]
    fn quarters_of_overlay(&mut self, id: Id) -> Quad {
        let [first, second] = self.split(id).map(|layer| self.children(layer));
        from_fn(|at| self.overlay([first[at], second[at]]))
    }

    /// The square with any quarters, which may take three new records.
    #[inline(always)]
    pub(in crate::hashlife) fn join(&mut self, quarters: Quad) -> Id {
        if self.is_layered && self.layers_of(quarters) == LayerSet::BOTH {
            self.join_as_overlay(quarters)
        } else {
            self.make_node(quarters)
        }
    }

    #[inline(never)]
    fn join_as_overlay(&mut self, quarters: Quad) -> Id {
        let split = quarters.map(|quarter| self.split(quarter));
        let layers = from_fn(|layer| self.make_node(split.map(|quarter| quarter[layer])));
        self.overlay(layers)
    }

    /// Sets in `words` the bits of a leaf, or of an overlay of two.
    #[inline(always)]
    pub(in crate::hashlife) fn add_layers_to<const N: usize>(&self, id: Id, words: &mut [u32; N]) {
        if self.is_overlay(id) {
            self.split(id).into_iter().for_each(|layer| self.add_leaf_to(layer, words));
        } else {
            self.add_leaf_to(id, words);
        }
    }
}
