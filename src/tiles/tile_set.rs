//! A set of tiles that can be added to without a branch.

/// A tile is an index in the lists of its field. This one stays empty, and stands for every tile
/// that has not been made.
pub(super) const NO_TILE: u32 = 0;

/// A tile's flag if it is a member.
const MEMBER: u8 = 1;

/// The flag of [`NO_TILE`], which passes for a member so that it is never added.
const MISSING: u8 = MEMBER << 4 | MEMBER;

/// Tiles in the order in which they were added. [`NO_TILE`] is never one of them.
pub(super) struct TileSet {
    /// As long as `flags`, so there is always room after the members.
    list: Vec<u32>,
    len: usize,
    /// How many members there were when it was last cleared.
    former_len: usize,
    flags: Vec<u8>,
}

impl TileSet {
    pub(super) const BYTES_PER_TILE: usize = size_of::<u32>() + size_of::<u8>();

    pub(super) fn new() -> Self {
        Self { list: vec![NO_TILE], len: 0, former_len: 0, flags: vec![MISSING] }
    }

    /// Makes room for the tiles below `count`.
    pub(super) fn grow(&mut self, count: usize) {
        self.list.reserve_exact(count - self.list.len());
        self.list.resize(count, NO_TILE);
        self.flags.reserve_exact(count - self.flags.len());
        self.flags.resize(count, 0);
    }

    #[inline]
    pub(super) fn members(&self) -> &[u32] {
        &self.list[..self.len]
    }

    /// The members before it was cleared, if nothing has been inserted since.
    pub(super) fn former_members(&self) -> &[u32] {
        &self.list[..self.former_len]
    }

    #[inline]
    pub(super) fn contains(&self, tile: u32) -> bool {
        self.flags[tile as usize] != 0
    }

    #[inline(always)]
    pub(super) fn insert_if(&mut self, tile: u32, is_wanted: bool) {
        self.insert_all([tile], is_wanted.into());
    }

    /// Inserts each of the tiles that has its bit in `wanted`, unless one of those is [`NO_TILE`].
    /// Tells whether it did. No other tile may come twice.
    #[inline(always)]
    pub(super) fn insert_all<const N: usize>(&mut self, tiles: [u32; N], wanted: u8) -> bool {
        self.inserter().insert_all(tiles, wanted)
    }

    #[inline(always)]
    pub(super) fn inserter(&mut self) -> TileInserter<'_> {
        let list = &mut self.list[..self.flags.len()];
        TileInserter { list, flags: &mut self.flags, len: self.len, kept_len: &mut self.len }
    }

    /// Visits the members from `place` on, with their places, and removes each that `visit` accepts.
    /// Stops at one that it does not, and gives its place. Until the rest are drained too,
    /// [`TileSet::members`] still has them all.
    #[inline(always)]
    pub(super) fn drain_from(
        &mut self,
        place: usize,
        mut visit: impl FnMut(usize, u32) -> bool,
    ) -> Option<usize> {
        let flags = &mut self.flags[..];
        for (place, &tile) in (place..).zip(&self.list[place..self.len]) {
            if !visit(place, tile) {
                return Some(place);
            }
            flags[tile as usize] = 0;
        }
        self.former_len = std::mem::take(&mut self.len);
        None
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.drain_from(0, |_, _| true);
    }
}

/// A set that is being added to in a loop. Its fields can stay in registers.
pub(super) struct TileInserter<'a> {
    list: &'a mut [u32],
    flags: &'a mut [u8],
    len: usize,
    kept_len: &'a mut usize,
}

impl TileInserter<'_> {
    /// See [`TileSet::insert_all`].
    ///
    /// Whether a tile is wanted is as good as random, so a branch on it would often be mispredicted.
    /// All the flags are read first, as a load may have to wait for the address of an earlier store.
    #[inline(always)]
    pub(super) fn insert_all<const N: usize>(&mut self, tiles: [u32; N], wanted: u8) -> bool {
        let (mut flags, mut all_flags) = ([0; N], 0);
        for bit in 0..N {
            flags[bit] = self.flags[tiles[bit] as usize];
            all_flags |= u32::from(flags[bit]) << bit;
        }
        if all_flags >> 4 & u32::from(wanted) != 0 {
            return false;
        }
        let new = u32::from(wanted) & !all_flags;
        for bit in 0..N {
            let is_new = new >> bit & 1;
            self.flags[tiles[bit] as usize] = flags[bit] | is_new as u8;
            self.list[self.len] = tiles[bit];
            self.len += is_new as usize;
        }
        true
    }
}

impl Drop for TileInserter<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.kept_len = self.len;
    }
}
