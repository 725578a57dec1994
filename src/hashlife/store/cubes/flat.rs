//! A hash table for one thread, with its entries in place, so that a look-up is one cache miss.

use std::io;

use crate::hashlife::store::pages::{Pages, Zeroed, prefetch};

/// All zeros is a free place.
pub(super) trait FlatEntry: Zeroed + Copy {
    fn is_free(&self) -> bool;
    fn hash(&self) -> u32;
}

/// Open addressing with linear probing. It must never be full.
pub(super) struct FlatTable<E> {
    places: Pages<E>,
    len: usize,
}

impl<E> Default for FlatTable<E> {
    fn default() -> Self {
        Self { places: Pages::default(), len: 0 }
    }
}

impl<E: FlatEntry> FlatTable<E> {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// How many entries it takes before probing gets slow.
    pub(super) fn capacity(&self) -> usize {
        self.places.len() * 5 / 8
    }

    pub(super) fn bytes_for(capacity: usize) -> u64 {
        (capacity * size_of::<E>()) as u64 * 8 / 5
    }

    /// Scaling keeps the order of the hashes, so a table can have any size and grows in one pass.
    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.places.len() as u64) >> 32) as usize
    }

    /// Starts loading the first two places that a probe looks at.
    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u32) {
        let home = self.places.as_ptr().wrapping_add(self.home(hash));
        prefetch(home);
        prefetch(home.wrapping_add(2).wrapping_byte_sub(1));
    }

    /// The place of the entry that `is_match` accepts, or else the free place for it.
    #[inline(always)]
    fn probe(&self, hash: u32, is_match: impl Fn(&E) -> bool) -> usize {
        let mut place = self.home(hash);
        while !is_match(&self.places[place]) && !self.places[place].is_free() {
            place = if place + 1 == self.places.len() { 0 } else { place + 1 };
        }
        place
    }

    #[inline(always)]
    pub(super) fn find(&self, hash: u32, is_match: impl Fn(&E) -> bool) -> Option<&E> {
        Some(&self.places[self.probe(hash, is_match)]).filter(|entry| !entry.is_free())
    }

    /// Adds an entry that is known to be absent.
    #[inline(always)]
    pub(super) fn insert(&mut self, entry: E) {
        let place = self.probe(entry.hash(), |_| false);
        self.places[place] = entry;
        self.len += 1;
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &E> {
        self.places.iter().filter(|entry| !entry.is_free())
    }

    pub(super) fn clear(&mut self) {
        self.places.zero();
        self.len = 0;
    }

    /// Changes the capacity and keeps the entries, which must fit.
    pub(super) fn resize(&mut self, capacity: usize) -> io::Result<()> {
        let mut resized = Self { places: Pages::new((capacity * 8).div_ceil(5))?, len: 0 };
        self.entries().for_each(|entry| resized.insert(*entry));
        *self = resized;
        Ok(())
    }
}
