//! When periodic parts may be close, from boxes that move along with them.

use num_integer::Integer;

use super::{Ash, Placed, Verdict};
use crate::analysis::cells::{Orbit, corners};
use crate::analysis::numbers::quotient;
use crate::analysis::work::Work;
use crate::error::Result;
use crate::geometry::Int;

/// Cells this far apart along both axes, or less, share a neighbour.
pub(super) const TOUCH: i64 = 2;

/// A box that holds a part at time 0, and at every time if it moves at the part's velocity.
pub(super) struct MovingBox {
    /// The least and greatest x, then the same for y.
    pub(super) spans: [[i64; 2]; 2],
}

impl MovingBox {
    pub(super) fn of(orbit: &Orbit) -> Self {
        let period = orbit.period() as i64;
        let mut spans = [[i64::MAX, i64::MIN]; 2];
        for ([first, last], time) in orbit.phases.iter().filter_map(|phase| corners(phase)).zip(0..)
        {
            for (axis, [least, greatest]) in spans.iter_mut().enumerate() {
                let moved = orbit.displacement.coordinates()[axis] * time;
                *least =
                    (*least).min(first.coordinates()[axis] - Integer::div_ceil(&moved, &period));
                *greatest =
                    (*greatest).max(last.coordinates()[axis] - Integer::div_floor(&moved, &period));
            }
        }
        Self { spans }
    }
}

/// The times at which two moving boxes are close.
enum Meeting {
    Never,
    Always,
    /// From the first to the last, both included.
    During([Int; 2]),
}

/// How much faster one part is than another along each axis, in cells per both their periods.
pub(super) fn relative_velocity(one: &Orbit, other: &Orbit) -> [i64; 2] {
    let scaled = |orbit: &Orbit, by: &Orbit, axis: usize| {
        orbit.displacement.coordinates()[axis] * by.period() as i64
    };
    [0, 1].map(|axis| scaled(one, other, axis) - scaled(other, one, axis))
}

fn meeting(one: &Placed, other: &Placed) -> Meeting {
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

impl Ash {
    /// Each pair of parts from different classes that `wanted` picks by their orbits.
    fn pairs(
        &self,
        wanted: impl Fn(&Orbit, &Orbit) -> bool,
    ) -> impl Iterator<Item = (&Placed, &Placed)> {
        let classes = self.classes.iter().enumerate();
        classes
            .flat_map(|(index, class)| {
                self.classes[..index].iter().map(move |other| (class, other))
            })
            .filter(move |(class, other)| wanted(&class[0].part.orbit, &other[0].part.orbit))
            .flat_map(|(class, other)| {
                class.iter().flat_map(|one| other.iter().map(move |other| (one, other)))
            })
    }

    /// Whether any of the parts, which were seen to keep apart for `horizon` generations, may meet.
    pub(super) fn verdict(self, horizon: usize, work: &mut Work<'_>) -> Result<Verdict> {
        // Parts that move alike have shown all they can do once their periods have come round.
        let may_yet_meet = |one: &Orbit, other: &Orbit| {
            relative_velocity(one, other) != [0, 0] || one.period().lcm(&other.period()) > horizon
        };
        let mut soonest: Option<Int> = None;
        for (one, other) in self.pairs(may_yet_meet) {
            if !work.spend(1)? {
                return Ok(Verdict::Unproved);
            }
            match meeting(one, other) {
                Meeting::Always => return Ok(Verdict::Unproved),
                Meeting::During([first, last]) if last >= horizon as i64 => {
                    soonest = Some(soonest.map_or(first.clone(), |soonest| soonest.min(first)));
                }
                _ => {}
            }
        }
        Ok(soonest.map_or(Verdict::Settled(self), Verdict::QuietFor))
    }

    /// The spans of generations, both ends included, in which parts that move apart may have been
    /// close, if they had always kept to their cycles.
    pub(super) fn encounters(&self) -> impl Iterator<Item = [Int; 2]> {
        let move_apart = |one: &Orbit, other: &Orbit| relative_velocity(one, other) != [0, 0];
        self.pairs(move_apart).filter_map(|(one, other)| match meeting(one, other) {
            Meeting::During(times) => Some(times.map(|time| time + &self.generation)),
            _ => None,
        })
    }
}
