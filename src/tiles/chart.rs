//! Coordinate compression: fits positions of any size into a machine word, by closing up the vast
//! gaps between them.

use crate::geometry::Int;

/// What a wider gap shrinks to, in patches. No list of patches that fits in memory has so many gaps
/// that its cells would be past 2^62.
const GAP: i64 = 1 << 26;

/// One axis. It holds for [`ChartAxis::LIFETIME`] generations.
pub(super) struct ChartAxis {
    /// Where each stretch without a vast gap starts: on the chart, and in truth.
    stretches: Vec<(i64, Int)>,
}

impl ChartAxis {
    /// In this many generations, no cell gets halfway across a gap.
    pub(super) const LIFETIME: u64 = 32 * GAP as u64 / 4;

    pub(super) fn unchanged() -> Self {
        Self { stretches: vec![(0, Int::ZERO)] }
    }

    /// A chart for patches at these positions.
    pub(super) fn fitting<'a>(positions: impl Iterator<Item = &'a Int> + Clone) -> Self {
        if positions.clone().all(|at| at.bits() < 48) {
            return Self::unchanged();
        }
        let mut positions: Vec<&Int> = positions.collect();
        positions.sort_unstable();
        let (mut charted, mut stretches) = (0, vec![(0, positions[0].clone())]);
        for pair in positions.windows(2) {
            let gap = (pair[1] - pair[0]).to_i64().filter(|gap| *gap <= GAP);
            charted += gap.unwrap_or(GAP);
            if gap.is_none() {
                stretches.push((charted, pair[1].clone()));
            }
        }
        Self { stretches }
    }

    pub(super) fn charted(&self, actual: &Int) -> i64 {
        let after = self.stretches.partition_point(|(_, start)| start <= actual);
        let (charted_start, start) = &self.stretches[after.saturating_sub(1)];
        charted_start + (actual - start).to_i64().expect("a stretch is short")
    }

    /// Where a position lies in truth. It may be up to half a gap from any that was charted.
    pub(super) fn actual(&self, charted: i64) -> Int {
        let after = self.stretches.partition_point(|(start, _)| *start - GAP / 2 <= charted);
        let (charted_start, start) = &self.stretches[after.saturating_sub(1)];
        start + (charted - charted_start)
    }
}
