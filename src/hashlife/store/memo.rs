//! A hash map that pays the budget, for walks that visit each distinct square once.

use std::hash::Hash;

use ahash::AHashMap;

use super::halt::Halt;
use crate::budget::{Budget, Share};

/// A map this small is not worth counting.
const UNCOUNTED_BYTES: u64 = 256 << 10;

/// Enough for a walk over a small pattern, which would otherwise double its map three times.
const FIRST_ENTRIES: usize = 28;

pub(in crate::hashlife) struct Memo<K, V> {
    map: AHashMap<K, V>,
    share: Share,
}

impl<K: Eq + Hash, V> Memo<K, V> {
    pub(in crate::hashlife) fn new(budget: &Budget) -> Self {
        Self { map: AHashMap::new(), share: budget.share() }
    }

    #[inline]
    pub(in crate::hashlife) fn get(&self, key: &K) -> Option<&V> {
        self.map.get(key)
    }

    #[inline]
    pub(in crate::hashlife) fn insert(&mut self, key: K, value: V) -> Result<(), Halt> {
        if self.map.len() == self.map.capacity() {
            self.double()?;
        }
        self.map.insert(key, value);
        Ok(())
    }

    /// Gives its memory back too.
    pub(in crate::hashlife) fn clear(&mut self) {
        self.map = AHashMap::new();
        self.share.shrink_to(0);
    }

    #[cold]
    fn double(&mut self) -> Result<(), Halt> {
        // A map has eight slots for seven entries, and a byte of its own for each slot.
        let old_bytes = (self.map.len() * 8 / 7 * (size_of::<(K, V)>() + 1)) as u64;
        let with_both = 3 * old_bytes;
        if with_both > UNCOUNTED_BYTES && !self.share.resize(with_both)
            || self.map.try_reserve(FIRST_ENTRIES).is_err()
        {
            return Err(Halt::ShortOf(with_both));
        }
        self.share.shrink_to(2 * old_bytes);
        Ok(())
    }
}
