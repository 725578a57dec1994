//! Cache eviction by age: which of the nodes that survived a collection have been used since.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::id::Id;

/// A result is evicted once its node has gone unused for this many collections.
const MAX_AGE: u8 = 16;

/// By position, how many collections ago each survivor was last used. Newer nodes have no age, so
/// until the first collection this is empty and costs nothing.
#[derive(Default)]
pub(in crate::hashlife) struct Ages(Vec<AtomicU8>);

impl Ages {
    #[inline(always)]
    pub(in crate::hashlife) fn note_use(&self, nodes: &[Id]) {
        if self.0.is_empty() {
            return;
        }
        for node in nodes {
            // The empty node stands in for newer ones, which saves an unpredictable branch.
            let is_survivor = node.position() < self.0.len();
            let age = &self.0[node.position() * usize::from(is_survivor)];
            // Threads would fight over a cache line that they all kept writing.
            if age.load(Relaxed) != 0 {
                age.store(0, Relaxed);
            }
        }
    }

    /// The positions of the nodes that were used recently, newest first.
    pub(super) fn recently_used(&self) -> impl Iterator<Item = usize> + Clone {
        (1..self.0.len()).rev().filter(|position| self.0[*position].load(Relaxed) < MAX_AGE)
    }

    /// The ages after a collection that keeps the empty node and those at `positions`.
    pub(super) fn aged(&self, positions: impl Iterator<Item = usize>) -> Self {
        let age = |position: usize| self.0.get(position).map_or(MAX_AGE, |age| age.load(Relaxed));
        let aged = |position: usize| AtomicU8::new(MAX_AGE.min(age(position) + 1));
        Self([0].into_iter().chain(positions).map(aged).collect())
    }
}
