//! Finding and adding squares, faces and results.

use std::hint::select_unpredictable;

use super::flat::FlatTable;
use super::record::{CubeRecord, Indexed, LayerSet, Packed, Sides, Slot, Solved, hash_of_ids};
use crate::budget::{Budget, Share};
use crate::hashlife::store::ages::Ages;
use crate::hashlife::store::id::{Id, Quad};
use crate::hashlife::store::pages::{Pages, prefetch};
use crate::hashlife::store::record::difference;
use crate::kernel::Sparse;

/// The newest records, which seldom overflow.
const YOUNG_RECORDS: usize = 1 << 14;

/// What a square became, and the nodes made of it, were mostly made just after it. So this many
/// records after an owner are loaded with it, which takes no longer than loading one.
const FOLLOWERS: usize = 8;

/// The squares and faces of one thread's cubes. Nothing may be added without
/// [`make_room`](Self::make_room).
pub(in crate::hashlife) struct CubeArena {
    /// By id, so the oldest come first. Record 0 is the empty square.
    pub(super) records: Pages<CubeRecord>,
    pub(super) len: usize,
    /// The contents of the leaves.
    pub(super) words: Pages<u32>,
    pub(super) words_len: usize,
    pub(super) index: FlatTable<Indexed>,
    pub(super) overflow: FlatTable<Solved>,
    /// The results of slabs, which hold only for one length of step.
    pub(super) slabs: FlatTable<Solved>,
    /// Whether leaves are sorted into layers. If not, the next two stay empty.
    pub(super) is_layered: bool,
    /// For each record.
    pub(super) layers: Pages<LayerSet>,
    /// For cubes of one layer, the lanes that they touch, as the output `state`.
    pub(super) lanes: FlatTable<Solved>,
    pub(super) ages: Ages,
    pub(super) share: Share,
    /// Whether another thread may clear pages ahead of the solver.
    pub(in crate::hashlife) has_spare_thread: bool,
}

impl CubeArena {
    pub(in crate::hashlife) fn new(budget: &Budget, is_layered: bool) -> Self {
        let (records, words, index, overflow, slabs, layers, lanes, ages) = Default::default();
        let (len, words_len, share) = (1, 0, budget.share());
        Self {
            records,
            len,
            words,
            words_len,
            index,
            overflow,
            slabs,
            is_layered,
            layers,
            lanes,
            ages,
            share,
            has_spare_thread: false,
        }
    }

    #[inline(always)]
    fn record(&self, id: Id) -> &CubeRecord {
        &self.records[id.0 as usize]
    }

    #[inline(always)]
    pub(in crate::hashlife) fn children(&self, node: Id) -> Quad {
        self.record(node).children
    }

    #[inline(always)]
    pub(in crate::hashlife) fn prefetch(&self, id: Id) {
        prefetch(self.records.as_ptr().wrapping_add(id.0 as usize));
    }

    #[inline(always)]
    pub(in crate::hashlife) fn prefetch_all(&self, ids: &[Id]) {
        for id in ids {
            self.prefetch(*id);
        }
    }

    /// The outputs of a cube, if its owner has them. The empty square has those of the empty cube, so
    /// the only branch is whether it is a hit.
    #[inline(always)]
    pub(in crate::hashlife) fn result_in_owner(&self, inputs: Sides) -> Option<Sides> {
        let owner = inputs.owner();
        let ([first, second], key) = (&self.record(owner).slots, Slot::key(inputs, owner));
        self.ages.note_use(&[owner]);
        let slot = select_unpredictable(first.key == key, first, second);
        (slot.key == key).then_some(slot.outputs)
    }

    #[inline(always)]
    pub(in crate::hashlife) fn result_in_overflow(&self, inputs: Sides) -> Option<Sides> {
        let [_, second] = &self.record(inputs.owner()).slots;
        if second.key == 0 { None } else { find(&self.overflow, inputs) }
    }

    /// Starts loading the records that follow a cube's owner, and its place in the overflow unless
    /// the owner is too young to have filled up.
    #[inline(always)]
    pub(in crate::hashlife) fn prefetch_result(&self, inputs: Sides) {
        let owner = inputs.owner().0 as usize;
        let is_old = owner + YOUNG_RECORDS < self.len;
        self.overflow.prefetch(select_unpredictable(is_old, inputs.hash(), 0));
        for follower in 1..=FOLLOWERS {
            prefetch(self.records.as_ptr().wrapping_add(owner + follower));
        }
    }

    /// The result must be new.
    #[inline(always)]
    pub(in crate::hashlife) fn keep_result(&mut self, inputs: Sides, outputs: Sides) {
        let owner = inputs.owner();
        let slots = &mut self.records[owner.0 as usize].slots;
        if slots[1].key == 0 {
            slots[usize::from(slots[0].key != 0)] = Slot { key: Slot::key(inputs, owner), outputs };
        } else {
            self.overflow.insert(Solved { inputs, outputs });
        }
    }

    pub(in crate::hashlife) fn slab_result(&self, inputs: Sides) -> Option<Sides> {
        find(&self.slabs, inputs)
    }

    pub(in crate::hashlife) fn keep_slab_result(&mut self, inputs: Sides, outputs: Sides) {
        self.slabs.insert(Solved { inputs, outputs });
    }

    pub(in crate::hashlife) fn forget_slab_results(&mut self) {
        self.slabs.clear();
    }

    /// What [`keep_lanes`](Self::keep_lanes) was given for a cube.
    pub(in crate::hashlife) fn lanes_of(&self, inputs: Sides) -> Option<Option<Id>> {
        find(&self.lanes, inputs).map(|kept| Some(kept.state).filter(|lanes| !lanes.is_empty()))
    }

    /// Keeps the leaf that lists a cube's lanes. `None` means that its cells leave their layer.
    pub(in crate::hashlife) fn keep_lanes(&mut self, inputs: Sides, lanes: Option<Id>) {
        let outputs = Sides { state: lanes.unwrap_or_default(), ..Sides::default() };
        self.lanes.insert(Solved { inputs, outputs });
    }

    /// The arena must be layered.
    #[inline(always)]
    pub(in crate::hashlife) fn layers_of<const N: usize>(&self, ids: [Id; N]) -> LayerSet {
        LayerSet(ids.iter().fold(0, |all, id| all | self.layers[id.0 as usize].0))
    }

    /// Starts the loads that making this node will wait for.
    #[inline(always)]
    pub(in crate::hashlife) fn prefetch_node(&self, children: Quad) {
        let parents = self.record(youngest(children)).parents;
        self.prefetch_all(&parents);
        self.index.prefetch(select_unpredictable(parents[1].is_empty(), 0, hash_of_ids(children)));
    }

    /// A free place among the parents names the empty node, so that needs no branch of its own.
    #[inline(always)]
    pub(in crate::hashlife) fn make_node(&mut self, children: Quad) -> Id {
        let owner = youngest(children);
        let [first, second] = self.record(owner).parents;
        let parent = select_unpredictable(same(self.children(first), children), first, second);
        if same(self.children(parent), children) {
            parent
        } else if second.is_empty() {
            let id = self.push(CubeRecord::new(children));
            self.records[owner.0 as usize].parents[usize::from(!first.is_empty())] = id;
            id
        } else {
            self.make_indexed_node(children)
        }
    }

    #[inline(never)]
    fn make_indexed_node(&mut self, children: Quad) -> Id {
        let hash = hash_of_ids(children);
        let is_it = |entry: &Indexed| entry.hash == hash && same(self.children(entry.id), children);
        match self.index.find(hash, is_it) {
            Some(entry) => entry.id,
            None => self.push_indexed(CubeRecord::new(children), hash),
        }
    }

    /// Starts the load that making this leaf will wait for.
    #[inline(always)]
    pub(in crate::hashlife) fn leaf_key<'a>(
        &self,
        leaf: &'a Sparse,
        layer: LayerSet,
    ) -> LeafKey<'a> {
        let hash = hash_of_leaf(leaf.mask, leaf.words());
        self.index.prefetch(hash);
        LeafKey { leaf, layer, hash }
    }

    /// Makes a leaf of any words, in no layer.
    pub(in crate::hashlife) fn make_leaf<const N: usize>(&mut self, words: &[u32; N]) -> Id {
        let mut leaf = Sparse::EMPTY;
        leaf.set(words);
        self.make_keyed_leaf(self.leaf_key(&leaf, LayerSet::NEITHER))
    }

    pub(in crate::hashlife) fn make_keyed_leaf(&mut self, key: LeafKey<'_>) -> Id {
        let (mask, words) = (key.leaf.mask, key.leaf.words());
        if mask == 0 {
            return Id::EMPTY;
        }
        let leaf = Packed { mask, layer: key.layer, start: self.words_len, len: words.len() };
        let is_it = |other: Packed| {
            (other.mask, other.layer) == (mask, key.layer) && self.words[other.words()] == *words
        };
        let is_match = |entry: &Indexed| {
            entry.hash == key.hash && self.record(entry.id).as_leaf().is_some_and(is_it)
        };
        if let Some(entry) = self.index.find(key.hash, is_match) {
            return entry.id;
        }
        self.words[leaf.words()].copy_from_slice(words);
        self.words_len = leaf.words().end;
        self.push_indexed(leaf.record(), key.hash)
    }

    #[inline(always)]
    pub(in crate::hashlife) fn prefetch_leaf(&self, id: Id) {
        let start = self.record(id).as_leaf().map_or(0, |leaf| leaf.start);
        prefetch(self.words.as_ptr().wrapping_add(start));
        prefetch(self.words.as_ptr().wrapping_add(start + 16));
    }

    /// Sets a leaf's bits in `words`.
    #[inline(always)]
    pub(in crate::hashlife) fn add_leaf_to<const N: usize>(&self, id: Id, words: &mut [u32; N]) {
        if let Some(leaf) = self.record(id).as_leaf() {
            Sparse::add_to(leaf.mask, &self.words[leaf.words()], words);
        }
    }

    pub(in crate::hashlife) fn leaf<const N: usize>(&self, id: Id) -> [u32; N] {
        let mut words = [0; N];
        self.add_leaf_to(id, &mut words);
        words
    }

    #[inline(always)]
    pub(super) fn push(&mut self, record: CubeRecord) -> Id {
        self.records[self.len] = record;
        let id = Id(self.len as u32);
        self.len += 1;
        if self.is_layered {
            self.note_layers(id);
        }
        id
    }

    /// Works out the layers of a record that has just been put in its place.
    #[inline(never)]
    fn note_layers(&mut self, id: Id) {
        let record = &self.records[id.0 as usize];
        self.layers[id.0 as usize] =
            record.as_leaf().map_or_else(|| self.layers_of(record.children), |leaf| leaf.layer);
    }

    #[inline(always)]
    fn push_indexed(&mut self, record: CubeRecord, hash: u32) -> Id {
        let id = self.push(record);
        self.index.insert(Indexed { hash, id });
        id
    }

    /// Makes a record findable again, after a collection has cleared the parents and the index.
    pub(super) fn enter(&mut self, id: Id) {
        let record = *self.record(id);
        let hash = match record.as_leaf() {
            Some(leaf) => hash_of_leaf(leaf.mask, &self.words[leaf.words()]),
            None => {
                let parents = &mut self.records[youngest(record.children).0 as usize].parents;
                if let Some(free) = parents.iter_mut().find(|parent| parent.is_empty()) {
                    *free = id;
                    return;
                }
                hash_of_ids(record.children)
            }
        };
        self.index.insert(Indexed { hash, id });
    }
}

/// A leaf that is ready to be looked up.
#[derive(Clone, Copy)]
pub(in crate::hashlife) struct LeafKey<'a> {
    leaf: &'a Sparse,
    layer: LayerSet,
    hash: u32,
}

fn hash_of_leaf(mask: u128, words: &[u32]) -> u32 {
    static HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 9, 7, 0);
    (HASHER.hash_one((mask, words)) >> 32) as u32
}

#[inline(always)]
fn find(table: &FlatTable<Solved>, inputs: Sides) -> Option<Sides> {
    let is_match = |entry: &Solved| {
        let [[a, b, c], [x, y, z]] = [entry.inputs.ids(), inputs.ids()];
        (a.0 ^ x.0) | (b.0 ^ y.0) | (c.0 ^ z.0) == 0
    };
    table.find(inputs.hash(), is_match).map(|entry| entry.outputs)
}

#[inline(always)]
fn same(first: Quad, second: Quad) -> bool {
    difference(&first, &second) == 0
}

#[inline(always)]
fn youngest([a, b, c, d]: Quad) -> Id {
    a.max(b).max(c.max(d))
}
