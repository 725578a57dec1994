//! When two periodic parts may be close, from boxes that move along with them.

use super::moving_box::{TOUCH, relative_velocity};
use super::placed::Placed;
use crate::analysis::numbers::quotient;
use crate::geometry::Int;

/// The times at which two moving boxes are close.
pub(super) enum Meeting {
    Never,
    Always,
    /// From the first to the last, both included.
    During([Int; 2]),
}

pub(super) fn meeting(one: &Placed, other: &Placed) -> Meeting {
    let (orbit, other_orbit) = (&one.part.orbit, &other.part.orbit);
    let scale = orbit.period() * other_orbit.period();
    let offset = &other.origin - &one.origin;
    let mut window: Option<[Int; 2]> = None;
    for (axis, (offset, velocity)) in
        [offset.x, offset.y].into_iter().zip(relative_velocity(orbit, other_orbit)).enumerate()
    {
        let ([least, greatest], [other_least, other_greatest]) =
            (one.part.bounds.spans[axis], other.part.bounds.spans[axis]);
        // They are close while `one` has gained at least `near` on `other`, and at most `far`.
        let near = (&offset + (other_least - greatest - TOUCH)) * scale;
        let far = (offset + (other_greatest - least + TOUCH)) * scale;
        let (near, far) = match velocity {
            0 if near <= 0 && far >= 0 => continue,
            0 => return Meeting::Never,
            1.. => (near, far),
            _ => (-far, -near),
        };
        let speed = Int::from(velocity.abs());
        let (mut first, mut last) = (-quotient(&-near, &speed), quotient(&far, &speed));
        if let Some([earlier_first, earlier_last]) = window {
            (first, last) = (first.max(earlier_first), last.min(earlier_last));
        }
        if first > last {
            return Meeting::Never;
        }
        window = Some([first, last]);
    }
    window.map_or(Meeting::Always, Meeting::During)
}
