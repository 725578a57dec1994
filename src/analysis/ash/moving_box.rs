//! A box that moves along with a periodic part.

use num_integer::Integer;

use crate::analysis::cells::{Cell, Orbit, corners};

/// Cells this far apart along both axes, or less, share a neighbour.
pub(in crate::analysis) const TOUCH: i64 = 2;

/// A box that holds a part at time 0, and at every time if it moves at the part's velocity.
pub(in crate::analysis) struct MovingBox {
    /// The least and greatest x, then the same for y.
    pub(super) spans: [[i64; 2]; 2],
}

impl MovingBox {
    pub(super) fn of(orbit: &Orbit) -> Self {
        let phases = orbit.phases.iter().filter_map(|phase| corners(phase));
        Self::around(phases, orbit.period() as i64, orbit.displacement)
    }

    /// From the corners of each phase's bounding box. A move by a fraction is rounded outward.
    pub(in crate::analysis) fn around(
        phases: impl Iterator<Item = [Cell; 2]>,
        period: i64,
        displacement: Cell,
    ) -> Self {
        let mut spans = [[i64::MAX, i64::MIN]; 2];
        for ([first, last], time) in phases.zip(0..) {
            for (axis, [least, greatest]) in spans.iter_mut().enumerate() {
                let moved = displacement.coordinates()[axis] * time;
                *least =
                    (*least).min(first.coordinates()[axis] - Integer::div_ceil(&moved, &period));
                *greatest =
                    (*greatest).max(last.coordinates()[axis] - Integer::div_floor(&moved, &period));
            }
        }
        Self { spans }
    }

    /// The top-left and bottom-right corners.
    pub(in crate::analysis) fn corners(&self) -> [Cell; 2] {
        [0, 1].map(|end| Cell::new(self.spans[0][end], self.spans[1][end]))
    }
}

/// How much faster one part is than another along each axis, in cells per both their periods.
pub(super) fn relative_velocity(one: &Orbit, other: &Orbit) -> [i64; 2] {
    let scaled = |orbit: &Orbit, by: &Orbit, axis: usize| {
        orbit.displacement.coordinates()[axis] * by.period() as i64
    };
    [0, 1].map(|axis| scaled(one, other, axis) - scaled(other, one, axis))
}
