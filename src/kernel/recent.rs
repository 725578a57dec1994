//! An LRU cache of what was made for each rule.
//!
//! The store tells rules apart by the address of that value, so sharing it also shares results.

use std::sync::Arc;

use parking_lot::Mutex;

/// How many rules stay ready after their last use.
const CAPACITY: usize = 32;

/// The one used last is at the end.
pub(super) struct Recent<K, V>(Mutex<Vec<(K, Arc<V>)>>);

impl<K: Clone + PartialEq, V> Recent<K, V> {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub(super) fn get(&self, key: &K, make: impl FnOnce() -> V) -> Arc<V> {
        let mut entries = self.0.lock();
        let value = match entries.iter().rposition(|(known, _)| known == key) {
            Some(place) => entries.remove(place).1,
            None => Arc::new(make()),
        };
        if entries.len() == CAPACITY {
            entries.remove(0);
        }
        entries.push((key.clone(), value.clone()));
        value
    }
}
