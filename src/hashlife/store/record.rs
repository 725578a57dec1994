//! What the store holds: leaves, nodes and side results, and their hashes.

use std::sync::atomic::{AtomicU32, Ordering};

use super::id::{Id, Quad};
use super::index::Tag;
use super::marks::Survivors;
use super::pages::Zeroed;
use crate::kernel::Leaf;

/// Where a result is kept. Two threads may both solve a node. They store the same id.
pub(in crate::hashlife) struct ResultSlot(AtomicU32);

impl ResultSlot {
    #[inline(always)]
    fn unsolved() -> Self {
        Self(AtomicU32::new(Id::UNSOLVED.0))
    }

    #[inline(always)]
    pub(in crate::hashlife) fn get(&self) -> Id {
        Id(self.0.load(Ordering::Acquire))
    }

    #[inline(always)]
    pub(in crate::hashlife) fn set(&self, result: Id) {
        self.0.store(result.0, Ordering::Release);
    }
}

pub(in crate::hashlife) struct Node {
    pub(in crate::hashlife) children: Quad,
    /// Beside the children, so that the look-up that finds a node has also loaded its result.
    pub(in crate::hashlife) result: ResultSlot,
}

/// A result that has no place in a node: at less than full speed, or in another rule. It is kept
/// under the square's children, so most such squares never need a node.
pub(in crate::hashlife) struct SideResult {
    pub(in crate::hashlife) key: SideKey,
    pub(in crate::hashlife) result: ResultSlot,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::hashlife) struct SideKey {
    pub(in crate::hashlife) children: Quad,
    /// Names the rule and the number of generations.
    pub(super) step: u32,
}

impl SideKey {
    /// The empty square gets the empty record, which is solved from the start.
    #[inline(always)]
    pub(super) fn new(children: Quad, step: u32) -> Self {
        Self { children, step: if difference(&children, &Quad::default()) == 0 { 0 } else { step } }
    }
}

/// A value that a table stores once for each key. Record 0 has the all-zero key.
pub(in crate::hashlife) trait KeyedRecord: Zeroed + Send + Sync {
    type Key: Copy + Default + PartialEq;

    fn new(key: &Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn has_key(&self, key: &Self::Key) -> bool;
    fn tag(key: &Self::Key) -> Tag;
    /// The id of the record at a position other than 0.
    #[inline(always)]
    fn id_at(position: usize) -> Id {
        Id(position as u32)
    }

    #[inline(always)]
    fn position(id: Id) -> usize {
        id.0 as usize
    }
}

/// A record that remembers an answer about squares, and does not keep them alive.
pub(super) trait MemoRecord: KeyedRecord + Sized {
    /// The record after a collection, if it is kept. All its squares must have survived.
    fn renumbered(&self, survivors: &Survivors) -> Option<Self>;
}

// SAFETY: a node is plain integers. All zeros is the empty node, whose result is empty.
unsafe impl Zeroed for Node {}

impl KeyedRecord for Node {
    type Key = Quad;

    #[inline(always)]
    fn new(children: &Quad) -> Self {
        Self { children: *children, result: ResultSlot::unsolved() }
    }

    #[inline(always)]
    fn key(&self) -> &Quad {
        &self.children
    }

    /// Without a branch, which would be mispredicted at every new node.
    #[inline(always)]
    fn has_key(&self, key: &Quad) -> bool {
        difference(&self.children, key) == 0
    }

    #[inline(always)]
    fn tag([a, b, c, d]: &Quad) -> Tag {
        Tag::new(mix([a.0, b.0, c.0, d.0], 0).wrapping_mul(SPREAD))
    }
}

// SAFETY: a side result is plain integers. All zeros is that of the empty square, which is empty.
unsafe impl Zeroed for SideResult {}

impl KeyedRecord for SideResult {
    type Key = SideKey;

    #[inline(always)]
    fn new(key: &SideKey) -> Self {
        Self { key: *key, result: ResultSlot::unsolved() }
    }

    #[inline(always)]
    fn key(&self) -> &SideKey {
        &self.key
    }

    #[inline(always)]
    fn has_key(&self, key: &SideKey) -> bool {
        difference(&self.key.children, &key.children) | u64::from(self.key.step ^ key.step) == 0
    }

    #[inline(always)]
    fn tag(SideKey { children: [a, b, c, d], step }: &SideKey) -> Tag {
        Tag::new((mix([a.0, b.0, c.0, d.0], 0) ^ u64::from(*step)).wrapping_mul(SPREAD))
    }
}

impl MemoRecord for SideResult {
    /// Only those of the work in hand are kept. Those among the squares of every kept pattern would
    /// take more room than the patterns.
    fn renumbered(&self, survivors: &Survivors) -> Option<Self> {
        let result = self.result.get();
        let [a, b, c, d] = self.key.children.map(|child| survivors.renumbered_if_kept(child));
        let entry = Self::new(&SideKey { children: [a?, b?, c?, d?], ..self.key });
        entry.result.set(survivors.renumbered(*survivors.roots.get(&result)?));
        Some(entry)
    }
}

// SAFETY: a leaf is plain integers.
unsafe impl Zeroed for Leaf {}

impl KeyedRecord for Leaf {
    type Key = Self;

    #[inline(always)]
    fn new(leaf: &Self) -> Self {
        *leaf
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn has_key(&self, key: &Self) -> bool {
        self.0.iter().zip(&key.0).fold(0, |different, (row, key_row)| different | (row ^ key_row))
            == 0
    }

    #[inline(always)]
    fn tag(leaf: &Self) -> Tag {
        let mut hash: u64 = 0;
        for (part, rows) in leaf.0.as_chunks::<4>().0.iter().enumerate() {
            hash = hash.wrapping_add(mix(*rows, part));
        }
        Tag::new(hash.wrapping_mul(SPREAD))
    }

    #[inline(always)]
    fn id_at(position: usize) -> Id {
        Id(position as u32 | Id::LEAF_BIT)
    }

    #[inline(always)]
    fn position(id: Id) -> usize {
        id.position()
    }
}

/// 2^64 over the golden ratio: multiplying by it stirs every bit into the top ones.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// Hashes 16 bytes with one wide multiplication. This is the engine's innermost loop, where a
/// general hasher's extra rounds would show. `part` keeps the parts of a longer key apart.
#[inline(always)]
fn mix(words: [u32; 4], part: usize) -> u64 {
    let salt = |seed: u64| seed.wrapping_mul(2 * part as u64 + 1);
    let [left, right] = halves(words);
    let (left, right) = (left ^ salt(0x243f_6a88_85a3_08d3), right ^ salt(0xa409_3822_299f_31d1));
    let product = u128::from(left) * u128::from(right);
    product as u64 ^ (product >> 64) as u64
}

/// It is 0 only if the two are equal.
#[inline(always)]
pub(super) fn difference(first: &Quad, second: &Quad) -> u64 {
    let bits = |[a, b, c, d]: &Quad| halves([a.0, b.0, c.0, d.0]);
    let ([top, bottom], [other_top, other_bottom]) = (bits(first), bits(second));
    (top ^ other_top) | (bottom ^ other_bottom)
}

#[inline(always)]
fn halves([a, b, c, d]: [u32; 4]) -> [u64; 2] {
    [u64::from(a) | u64::from(b) << 32, u64::from(c) | u64::from(d) << 32]
}
