//! A spaceship's heading, lane and timing, which stay the same for as long as it flies.

use super::placed::PlacedObject;
use crate::analysis::ash::heading_of;
use crate::analysis::general::{Shape, ShapeOrbit};
use crate::analysis::numbers::quotient;
use crate::geometry::{Int, Point, Symmetry};
use crate::rule::Rule;

/// The path of a spaceship through space and time.
///
/// It is that of the ship's *marker*: the middle cell of its bounding box, in one chosen phase.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Course {
    /// Such as `NE`. `N` is up.
    pub heading: &'static str,
    /// The marker's x − y on the way SE or NW, x + y on the way NE or SW, x on the way N or S, and
    /// y on the way E or W.
    pub lane: Int,
    /// The generation in which the marker crosses row 0, or column 0 on the way E or W.
    pub timing: Int,
}

/// Where and when a ship's marker is next, measured from its origin and its first phase.
#[derive(Clone)]
pub(super) struct Marker {
    offset: Point,
    time: usize,
}

/// Each quarter turn, with its inverse.
const TURNS: [[Symmetry; 2]; 4] = [
    [Symmetry::Identity, Symmetry::Identity],
    [Symmetry::Rot90, Symmetry::Rot270],
    [Symmetry::Rot180, Symmetry::Rot180],
    [Symmetry::Rot270, Symmetry::Rot90],
];

impl Marker {
    /// The choice is made with the ship turned to fly between E and S, so that a marker turns with
    /// its ship. `None` if the orbit stands still.
    pub(super) fn of(orbit: &ShapeOrbit, rule: &Rule, generation: &Int) -> Option<Self> {
        let flies_east = |[turn, _]: &[Symmetry; 2]| {
            let Point { x, y } = turn.apply(&orbit.displacement.to_point());
            x > 0 && y >= 0
        };
        let [turn, back] = TURNS.into_iter().find(flies_east)?;
        // Against a background that flips, the same cells may be two different phases.
        let has_plain_background =
            |time: &usize| !(rule.alternates() && (generation + *time).is_odd());
        let candidates = (0..orbit.phases.len()).filter(has_plain_background).map(|time| {
            let cells = orbit.phases[time].0.iter();
            let shape: Shape =
                cells.map(|(cell, state)| (cell.transformed(turn), *state)).collect();
            let [first, last] = shape.corners();
            let cells = shape.0.iter().map(|(cell, state)| (*cell - first, state.number()));
            let middle = (first + last).to_point().map(|doubled| doubled >> 1);
            ((cells.len(), cells.collect::<Vec<_>>()), Self { offset: back.apply(&middle), time })
        });
        candidates.min_by(|(one, _), (other, _)| one.cmp(other)).map(|(_, marker)| marker)
    }

    /// The course of a ship that was placed in this generation.
    pub(super) fn course(&self, ship: &PlacedObject, generation: &Int) -> Option<Course> {
        let Point { x, y } = &ship.origin + &self.offset;
        let moved = ship.displacement();
        let heading = heading_of(&moved)?;
        let (lane, along, pace) = if moved.y.is_zero() {
            (y, x, moved.x)
        } else {
            let unit = moved.x.gcd(&moved.y) * if moved.y.is_negative() { -1 } else { 1 };
            (x * quotient(&moved.y, &unit) - &y * quotient(&moved.x, &unit), y, moved.y)
        };
        let timing = generation + self.time - quotient(&(along * ship.period()), &pace);
        Some(Course { heading, lane, timing })
    }
}
