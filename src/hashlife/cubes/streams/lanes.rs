//! Sets of lanes, as exact intervals. Lanes modulo some width would not do: Gemini's two bundles are
//! 600 apart, and fall on the same lanes modulo 256.

use crate::hashlife::store::{CubeArena, Id};

/// With more intervals than this, the smallest gaps are closed. That can only keep layers together.
const MOST_INTERVALS: usize = 32;

/// A count, and the two ends of each interval.
const WORDS: usize = 1 + 2 * MOST_INTERVALS;

/// The first and last lane of each interval, in order. No two intervals touch.
#[derive(Default)]
pub(super) struct LaneSet(Vec<[i32; 2]>);

impl LaneSet {
    pub(super) fn insert(&mut self, [mut first, mut last]: [i32; 2]) {
        let start = self.0.partition_point(|[_, end]| end + 1 < first);
        let end = self.0.partition_point(|[start, _]| *start <= last + 1);
        if start == end {
            return self.0.insert(start, [first, last]);
        }
        (first, last) = (first.min(self.0[start][0]), last.max(self.0[end - 1][1]));
        self.0[start] = [first, last];
        self.0.drain(start + 1..end);
    }

    /// Adds a set that was kept, moved by `offset` lanes.
    pub(super) fn add_kept(&mut self, arena: &CubeArena, kept: Id, offset: i32) {
        if kept.is_empty() {
            return;
        }
        let [count, ends @ ..]: [u32; WORDS] = arena.leaf(kept);
        for interval in &ends.as_chunks().0[..count as usize] {
            self.insert(interval.map(|end| end.cast_signed() + offset));
        }
    }

    pub(super) fn of_kept(arena: &CubeArena, kept: Id) -> Self {
        let mut lanes = Self::default();
        lanes.add_kept(arena, kept, 0);
        lanes
    }

    /// A set is kept as a leaf, so equal sets are stored once and are collected like any other.
    pub(super) fn keep(mut self, arena: &mut CubeArena) -> Id {
        while self.0.len() > MOST_INTERVALS {
            let gaps = self.0.windows(2).map(|pair| [pair[0][1], pair[1][0]]);
            self.insert(gaps.min_by_key(|[before, after]| after - before).unwrap_or_default());
        }
        let mut words = [self.0.len() as u32; WORDS];
        let mut ends = self.0.as_flattened().iter();
        words[1..].fill_with(|| ends.next().map_or(0, |end| end.cast_unsigned()));
        arena.make_leaf(&words)
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        self.0.iter().any(|[first, last]| {
            let next = other.0.partition_point(|[_, end]| end < first);
            other.0.get(next).is_some_and(|[start, _]| start <= last)
        })
    }
}
