//! What a cube arena holds: records that carry their own parents and results, and the overflow.

use std::num::NonZeroU64;

use super::flat::FlatEntry;
use crate::hashlife::store::id::{Id, Quad};
use crate::hashlife::store::pages::Zeroed;

/// What goes into a cube, or comes out of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::hashlife) struct Sides {
    /// The cells at the start, or at the end.
    pub(in crate::hashlife) state: Id,
    /// The history along the west edge, or the east one.
    pub(in crate::hashlife) columns: Id,
    /// The history along the north edge, or the south one.
    pub(in crate::hashlife) rows: Id,
}

impl Sides {
    #[inline(always)]
    pub(in crate::hashlife) fn ids(self) -> [Id; 3] {
        [self.state, self.columns, self.rows]
    }

    pub(in crate::hashlife) fn from_ids([state, columns, rows]: [Id; 3]) -> Self {
        Self { state, columns, rows }
    }

    /// The youngest input, which has the highest id. It has the fewest results so far.
    #[inline(always)]
    pub(super) fn owner(self) -> Id {
        self.state.max(self.columns).max(self.rows)
    }

    #[inline(always)]
    pub(super) fn hash(self) -> u32 {
        hash_of_ids([self.state, self.columns, self.rows, Id::EMPTY])
    }
}

/// [`Sides`] as two integers, which a function can return in registers, in a `Result` too. Through
/// memory, three ids would be stored one by one and loaded as a whole, which stalls the processor
/// until every cache miss before it is over.
#[derive(Clone, Copy)]
pub(in crate::hashlife) struct InRegisters(u64, NonZeroU64);

impl From<Sides> for InRegisters {
    #[inline(always)]
    fn from(Sides { state, columns, rows }: Sides) -> Self {
        let high = |id: Id| u64::from(id.0) << 32;
        Self(u64::from(state.0) | high(columns), NonZeroU64::MIN | high(rows))
    }
}

impl From<InRegisters> for Sides {
    #[inline(always)]
    fn from(InRegisters(first, second): InRegisters) -> Self {
        let high = |pair: u64| Id((pair >> 32) as u32);
        Self { state: Id(first as u32), columns: high(first), rows: high(second.get()) }
    }
}

/// Which layers the leaves under a record belong to: see `layers`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub(in crate::hashlife) struct LayerSet(pub(super) u8);

// SAFETY: it is a plain integer.
unsafe impl Zeroed for LayerSet {}

impl LayerSet {
    pub(in crate::hashlife) const EACH: [Self; 2] = [Self(1), Self(2)];
    /// An overlay.
    pub(in crate::hashlife) const BOTH: Self = Self(3);
    /// Cells that belong to no stream.
    pub(in crate::hashlife) const NEITHER: Self = Self(4);
}

/// Two multiplications, which is cheap enough to do in case the table is needed.
#[inline(always)]
pub(super) fn hash_of_ids([a, b, c, d]: Quad) -> u32 {
    let pair = |low: Id, high: Id| u64::from(low.0) | u64::from(high.0) << 32;
    let left = pair(a, b).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (left.wrapping_add(pair(c, d).wrapping_mul(0xd6e8_feb8_6659_fd93)) >> 32) as u32
}

/// Ids have no use for this bit.
const SPARE_BIT: u32 = 1 << 31;

/// A result, in the record of its owner.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub(super) struct Slot {
    /// See [`Slot::key`]. It is 0 in a free slot.
    pub(super) key: u64,
    pub(super) outputs: Sides,
}

impl Slot {
    /// The two inputs besides the owner: `state` and `rows`, with a flagged `columns` in place of
    /// either that is the owner. The bits are inverted, so that no key is 0.
    #[inline(always)]
    pub(super) fn key(inputs: Sides, owner: Id) -> u64 {
        let half = |id: Id| if id == owner { inputs.columns.0 | SPARE_BIT } else { id.0 };
        !(u64::from(half(inputs.state)) | u64::from(half(inputs.rows)) << 32)
    }

    /// The whole result, unless the slot is free.
    pub(super) fn unpacked(self, owner: Id) -> Option<Solved> {
        let halves = [!self.key as u32, (!self.key >> 32) as u32];
        let flagged = halves.into_iter().find(|half| half & SPARE_BIT != 0);
        let [state, rows] = halves.map(|half| if half & SPARE_BIT != 0 { owner } else { Id(half) });
        let columns = flagged.map_or(owner, |half| Id(half & !SPARE_BIT));
        let inputs = Sides { state, columns, rows };
        (self.key != 0).then_some(Solved { inputs, outputs: self.outputs })
    }
}

/// A node or a leaf, in one cache line. Parents and slots fill in order, so a free one proves that
/// what is sought is nowhere.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct CubeRecord {
    /// Of a leaf: see [`Packed`].
    pub(super) children: Quad,
    /// Nodes whose youngest child this is.
    pub(super) parents: [Id; 2],
    pub(super) slots: [Slot; 2],
}

// SAFETY: a record is plain integers.
unsafe impl Zeroed for CubeRecord {}

impl CubeRecord {
    /// The empty square, which knows that the empty cube stays empty.
    pub(super) fn empty() -> Self {
        let nothing = Sides::default();
        let slot = Slot { key: Slot::key(nothing, Id::EMPTY), outputs: nothing };
        Self { slots: [slot, Slot::default()], ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn new(children: Quad) -> Self {
        Self { children, ..Self::default() }
    }

    pub(super) fn as_leaf(&self) -> Option<Packed> {
        let [low, middle, high, start] = self.children.map(|word| word.0);
        let [third, len, layer, _] = high.to_le_bytes();
        let mask = u128::from(low) | u128::from(middle) << 32 | u128::from(third) << 64;
        let leaf = Packed { mask, layer: LayerSet(layer), start: start as usize, len: len.into() };
        (high & SPARE_BIT != 0).then_some(leaf)
    }
}

/// Where a leaf's words are. Most are zero, and only the others are kept.
#[derive(Clone, Copy)]
pub(super) struct Packed {
    /// A bit for each word that is not zero, of at most 72.
    pub(super) mask: u128,
    pub(super) layer: LayerSet,
    /// Their place in the arena's list of words.
    pub(super) start: usize,
    pub(super) len: usize,
}

impl Packed {
    pub(super) fn words(self) -> std::ops::Range<usize> {
        self.start..self.start + self.len
    }

    pub(super) fn record(self) -> CubeRecord {
        let [low, middle, high] = [0, 32, 64].map(|shift| (self.mask >> shift) as u32);
        let high = high | (self.len as u32) << 8 | u32::from(self.layer.0) << 16;
        CubeRecord::new([low, middle, high | SPARE_BIT, self.start as u32].map(Id))
    }
}

/// A result that its owner had no slot for.
#[derive(Clone, Copy)]
pub(super) struct Solved {
    pub(super) inputs: Sides,
    pub(super) outputs: Sides,
}

// SAFETY: it is plain integers.
unsafe impl Zeroed for Solved {}

impl FlatEntry for Solved {
    #[inline(always)]
    fn is_free(&self) -> bool {
        self.inputs.state.0 | self.inputs.columns.0 | self.inputs.rows.0 == 0
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        self.inputs.hash()
    }
}

/// A leaf, or a node that its youngest child had no place for.
#[derive(Clone, Copy)]
pub(super) struct Indexed {
    pub(super) hash: u32,
    pub(super) id: Id,
}

// SAFETY: it is plain integers.
unsafe impl Zeroed for Indexed {}

impl FlatEntry for Indexed {
    #[inline(always)]
    fn is_free(&self) -> bool {
        self.id.is_empty()
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        self.hash
    }
}
