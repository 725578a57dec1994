//! A set of tiles that can be added to without a branch.

/// A tile is an index in the lists of its field. This one stays empty, and stands for every tile
/// that has not been made.
pub(super) const NO_TILE: u32 = 0;

/// Tiles in the order in which they were added. [`NO_TILE`] is never one of them.
pub(super) struct TileSet {
    /// As long as `is_member`, so there is always room after the members.
    list: Vec<u32>,
    len: usize,
    /// How many members there were when it was last cleared.
    former_len: usize,
    is_member: Vec<bool>,
}

impl TileSet {
    pub(super) const BYTES_PER_TILE: usize = size_of::<u32>() + size_of::<bool>();

    pub(super) fn new() -> Self {
        Self { list: vec![NO_TILE], len: 0, former_len: 0, is_member: vec![true] }
    }

    /// Makes room for the tiles below `count`.
    pub(super) fn grow(&mut self, count: usize) {
        self.list.reserve_exact(count - self.list.len());
        self.list.resize(count, NO_TILE);
        self.is_member.reserve_exact(count - self.is_member.len());
        self.is_member.resize(count, false);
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
        self.is_member[tile as usize]
    }

    /// Whether a tile is wanted is as good as random, so a branch on it would often be mispredicted.
    #[inline(always)]
    pub(super) fn insert_if(&mut self, tile: u32, is_wanted: bool) {
        let is_member = &mut self.is_member[tile as usize];
        self.list[self.len] = tile;
        self.len += usize::from(is_wanted & !*is_member);
        *is_member |= is_wanted;
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        for tile in &self.list[..self.len] {
            self.is_member[*tile as usize] = false;
        }
        self.former_len = std::mem::take(&mut self.len);
    }
}
