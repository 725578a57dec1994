//! The 32-bit names of squares.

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
    pub(super) const LEAF_BIT: u32 = 1 << 31;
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
