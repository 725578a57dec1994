//! Which of the nodes that survived a collection have been of use since.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::Id;

/// A node that is looked up again is preferred in this many collections.
const COLLECTIONS_OF_GRACE: u8 = 16;

/// The grace that is left to each survivor, by position. Newer nodes have none, and until the first
/// collection this is empty and costs nothing.
#[derive(Default)]
pub(in crate::hashlife) struct Freshness(Vec<AtomicU8>);

impl Freshness {
    #[inline(always)]
    pub(in crate::hashlife) fn renew(&self, nodes: &[Id]) {
        if self.0.is_empty() {
            return;
        }
        for node in nodes {
            // The empty node stands in for newer ones, which saves an unpredictable branch.
            let is_survivor = node.position() < self.0.len();
            let grace = &self.0[node.position() * usize::from(is_survivor)];
            // Threads would fight over a cache line that they all kept writing.
            if grace.load(Relaxed) != COLLECTIONS_OF_GRACE {
                grace.store(COLLECTIONS_OF_GRACE, Relaxed);
            }
        }
    }

    /// The positions that have grace left, newest first.
    pub(super) fn positions(&self) -> impl Iterator<Item = usize> {
        (1..self.0.len()).rev().filter(|position| self.0[*position].load(Relaxed) > 0)
    }

    /// What is left after a collection that keeps the empty node and those at `positions`.
    pub(super) fn aged(&self, positions: impl Iterator<Item = usize>) -> Self {
        let grace = |position: usize| self.0.get(position).map_or(0, |grace| grace.load(Relaxed));
        let aged = |position: usize| AtomicU8::new(grace(position).saturating_sub(1));
        Self([0].into_iter().chain(positions).map(aged).collect())
    }
}
