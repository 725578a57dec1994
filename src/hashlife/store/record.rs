//! What the store holds: leaves and nodes, named by 32-bit ids.

use std::sync::atomic::{AtomicU32, Ordering};

use super::index::Tag;
use super::pages::Zeroed;
use crate::kernel::Leaf;

/// Names a leaf or a node. Equal squares have equal ids, until a collection renumbers them all.
///
/// The top bit marks a leaf, so that a node of leaves never has the same key as a node of nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub(in crate::hashlife) struct Id(pub(super) u32);

impl Id {
    /// The empty square of every level.
    pub(in crate::hashlife) const EMPTY: Self = Self(0);
    /// The result of a node that has none yet.
    pub(in crate::hashlife) const UNSOLVED: Self = Self(u32::MAX);
    const LEAF_BIT: u32 = 1 << 31;
    /// The most records of one kind that ids can name.
    pub(super) const MAX_RECORDS: usize = Self::LEAF_BIT as usize - 1;

    #[inline(always)]
    pub(in crate::hashlife) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    pub(in crate::hashlife) fn is_leaf(self) -> bool {
        self.0 & Self::LEAF_BIT != 0
    }

    /// The record's position in its table.
    #[inline(always)]
    pub(in crate::hashlife) fn position(self) -> usize {
        (self.0 & !Self::LEAF_BIT) as usize
    }

    /// The id of the same kind at another position.
    #[inline(always)]
    pub(super) fn moved_to(self, position: usize) -> Self {
        Self(self.0 & Self::LEAF_BIT | position as u32)
    }
}

/// Four squares of one level: north-west, north-east, south-west, south-east.
pub(in crate::hashlife) type Quad = [Id; 4];

pub(in crate::hashlife) struct Node {
    pub(in crate::hashlife) children: Quad,
    /// Beside the children, so that the look-up that finds a node has also loaded its result.
    result: AtomicU32,
}

impl Node {
    #[inline(always)]
    pub(in crate::hashlife) fn result(&self) -> Id {
        Id(self.result.load(Ordering::Acquire))
    }

    /// Two threads may both solve a node. They store the same id.
    #[inline(always)]
    pub(in crate::hashlife) fn set_result(&self, result: Id) {
        self.result.store(result.0, Ordering::Release);
    }
}

/// A value that a table stores once for each key. Record 0 has the all-zero key.
pub(in crate::hashlife) trait Record: Zeroed + Send + Sync {
    type Key: Copy + Default + PartialEq;

    fn new(key: &Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn has_key(&self, key: &Self::Key) -> bool;
    fn tag(key: &Self::Key) -> Tag;
    /// The id of the record at a position other than 0.
    fn id_at(position: usize) -> Id;
    fn position(id: Id) -> usize;
}

// SAFETY: a node is plain integers. All zeros is the empty node, whose result is empty.
unsafe impl Zeroed for Node {}

impl Record for Node {
    type Key = Quad;

    #[inline(always)]
    fn new(children: &Quad) -> Self {
        Self { children: *children, result: AtomicU32::new(Id::UNSOLVED.0) }
    }

    #[inline(always)]
    fn key(&self) -> &Quad {
        &self.children
    }

    /// Without a branch, which would be mispredicted at every new node.
    #[inline(always)]
    fn has_key(&self, key: &Quad) -> bool {
        let bits = |[a, b, c, d]: &Quad| halves([a.0, b.0, c.0, d.0]);
        let ([top, bottom], [key_top, key_bottom]) = (bits(&self.children), bits(key));
        (top ^ key_top) | (bottom ^ key_bottom) == 0
    }

    #[inline(always)]
    fn tag([a, b, c, d]: &Quad) -> Tag {
        Tag::new(mix([a.0, b.0, c.0, d.0], 0).wrapping_mul(SPREAD))
    }

    #[inline(always)]
    fn id_at(position: usize) -> Id {
        Id(position as u32)
    }

    #[inline(always)]
    fn position(id: Id) -> usize {
        id.0 as usize
    }
}

// SAFETY: a leaf is plain integers.
unsafe impl Zeroed for Leaf {}

impl Record for Leaf {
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

#[inline(always)]
fn halves([a, b, c, d]: [u32; 4]) -> [u64; 2] {
    [u64::from(a) | u64::from(b) << 32, u64::from(c) | u64::from(d) << 32]
}
