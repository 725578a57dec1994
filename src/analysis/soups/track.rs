//! Where a periodic part is at any time, as a moving box in machine words.
//!
//! `ash::paths` finds meetings at any distance, in big integers, which would be too slow for soups.

use crate::analysis::ash::PeriodicPart;
use crate::analysis::cells::Cell;

/// Cells this far apart along either axis, or more, share no neighbour.
const APART: i64 = 3;

/// The least and greatest x, then the same for y.
pub(super) type Spans = [[i64; 2]; 2];

/// A box that moves at a steady velocity, and holds a part at all times.
#[derive(Clone, Copy)]
pub(super) struct Track {
    period: i64,
    displacement: [i64; 2],
    /// At time 0, multiplied by the period.
    spans: Spans,
}

impl Track {
    /// For a part that has its first phase at `origin` at this time.
    #[inline]
    pub(super) fn new(part: &PeriodicPart, origin: Cell, time: i64) -> Self {
        let period = part.orbit.period() as i64;
        let (displacement, origin) = (part.orbit.displacement.coordinates(), origin.coordinates());
        let mut spans = part.spans();
        for (axis, span) in spans.iter_mut().enumerate() {
            *span = span.map(|end| (origin[axis] + end) * period - displacement[axis] * time);
        }
        Self { period, displacement, spans }
    }

    pub(super) fn moves_like(&self, other: &Self) -> bool {
        self.displacement.map(|it| it * other.period)
            == other.displacement.map(|it| it * self.period)
    }

    /// The first time from `now` on at which the two boxes are not apart.
    #[inline]
    pub(super) fn meeting(&self, other: &Self, now: i64) -> Option<i64> {
        let apart = APART * self.period * other.period;
        // On each of four sides, how far the gap is beyond `apart`, and what it gains a generation.
        let side = |ahead: &Self, behind: &Self, axis: usize| {
            let gap = ahead.spans[axis][0] * behind.period - behind.spans[axis][1] * ahead.period;
            let gain =
                ahead.displacement[axis] * behind.period - behind.displacement[axis] * ahead.period;
            (gap + gain * now - apart, gain)
        };
        let sides = [
            side(self, other, 0),
            side(other, self, 0),
            side(self, other, 1),
            side(other, self, 1),
        ];
        if sides.iter().fold(false, |is, (spare, gain)| is | (*spare >= 0) & (*gain >= 0)) {
            return None;
        }
        let (mut first, mut last) = (0, i64::MAX);
        for (spare, gain) in sides {
            if spare >= 0 {
                first = first.max(spare / -gain + 1);
            } else if gain > 0 {
                last = last.min((-spare - 1) / gain);
            }
        }
        (first <= last).then_some(now + first)
    }

    /// The box as it is at one time.
    pub(super) fn at(&self, time: i64) -> Target {
        let (mut spans, mut delays) = ([[0; 2]; 2], [[0; 2]; 2]);
        for axis in 0..2 {
            let moved = self.displacement[axis];
            let [least, greatest] = self.spans[axis].map(|end| end + moved * time);
            spans[axis] = [least.div_euclid(self.period), -(-greatest).div_euclid(self.period)];
            // A ship at the speed of light is never caught, but is taken to be a little slower.
            delays[axis] = [moved, -moved]
                .map(|away| (self.period << DELAY_BITS) / (self.period - away).max(1));
        }
        Target { spans, delays }
    }
}

/// The binary places of a delay.
const DELAY_BITS: u32 = 4;

/// A moving box, as something that other cells might reach.
pub(super) struct Target {
    spans: Spans,
    /// For each side, the generations in which light gains one cell on it, rounded down.
    delays: [[i64; 2]; 2],
}

impl Target {
    /// For how many generations it stays apart from whatever the cells in `spans` may become, since
    /// nothing spreads faster than a cell a generation. Negative if it is not apart now.
    #[inline]
    pub(super) fn safety_from(&self, spans: &Spans) -> i64 {
        let along = |axis: usize| {
            let before = (self.spans[axis][0] - spans[axis][1] - APART) * self.delays[axis][0];
            let after = (spans[axis][0] - self.spans[axis][1] - APART) * self.delays[axis][1];
            before.max(after)
        };
        along(0).max(along(1)) >> DELAY_BITS
    }
}
