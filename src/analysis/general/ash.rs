//! Proves that a pattern is periodic parts that never meet.
//!
//! Cells that are more than twice the reach apart have no neighbour in common. So if each cluster
//! is periodic when run alone, and no two ever come that near, they all run as they do alone.

use std::sync::Arc;

use ahash::AHashMap;

use super::orbit::ShapeOrbit;
use super::shape::{Shape, ShapeStepper};
use crate::analysis::ash::{Census, CensusObject, MovingBox};
use crate::analysis::cells::Cell;
use crate::analysis::numbers::phase_at;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::rule::Rule;

/// The gaps at which a pattern is split, in turn, as multiples of the reach. Some phases of an
/// oscillator are in pieces.
const GAPS: [i64; 3] = [2, 4, 8];

/// The gaps at which a part is split again for a census.
const FINER_GAPS: [i64; 3] = [1, 2, 4];

/// Each pair of parts is looked at.
const MAX_PARTS: usize = 1 << 12;

/// The remembered orbits are dropped when they have this many cells.
const MAX_REMEMBERED_CELLS: usize = 1 << 20;

/// An orbit at a place.
#[derive(Clone)]
pub(super) struct PlacedPart {
    pub(super) orbit: Arc<ShapeOrbit>,
    pub(super) offset: Cell,
    /// The corners of a box that holds it, while the box moves at its mean velocity.
    corners: [Cell; 2],
}

pub(super) struct AshParts(pub(super) Vec<PlacedPart>);

impl AshParts {
    /// So many generations from when it was found, as each part runs alone.
    pub(super) fn at(&self, time: i64) -> Shape {
        self.0.iter().flat_map(|part| part.at(time).0).collect()
    }

    pub(super) fn population_at(&self, time: &Int) -> usize {
        let of = |orbit: &ShapeOrbit| {
            let (phase, _) = phase_at(time, orbit.phases.len(), &Point::default());
            orbit.phases[phase].0.len()
        };
        self.0.iter().map(|part| of(&part.orbit)).sum()
    }

    /// Each part's period and displacement.
    pub(super) fn motions(&self) -> impl Iterator<Item = (Int, Point)> {
        self.0.iter().map(|part| (part.orbit.period().into(), part.orbit.displacement.to_point()))
    }
}

impl PlacedPart {
    pub(super) fn at(&self, time: i64) -> Shape {
        self.orbit.at(time).moved(self.offset)
    }

    /// How fast this moves as seen from `other`, in cells for the product of their periods.
    fn velocity_from(&self, other: &Self) -> [i128; 2] {
        let scaled = |one: &Self, by: &Self, axis: usize| {
            i128::from(one.orbit.displacement.coordinates()[axis] * by.orbit.period())
        };
        [0, 1].map(|axis| scaled(self, other, axis) - scaled(other, self, axis))
    }

    /// Whether their boxes are ever within `gap` of each other from now on, even between two
    /// generations. Unlike `ash::paths` it does not say when, and so needs no division or big integers.
    fn may_meet(&self, other: &Self, gap: i64) -> bool {
        let least = (other.corners[0] - self.corners[1]).coordinates();
        let most = (other.corners[1] - self.corners[0]).coordinates();
        // Along each axis they are near for a span of time, whose ends are fractions.
        let (mut starts, mut ends) = ([(0, 1); 3], [None; 2]);
        for (axis, speed) in self.velocity_from(other).into_iter().enumerate() {
            let (low, high) = (i128::from(least[axis] - gap), i128::from(most[axis] + gap));
            match speed {
                0 if low > 0 || high < 0 => return false,
                0 => {}
                1.. => (starts[axis], ends[axis]) = ((low, speed), Some((high, speed))),
                _ => (starts[axis], ends[axis]) = ((-high, -speed), Some((-low, -speed))),
            }
        }
        ends.iter()
            .flatten()
            .all(|end| starts.iter().all(|start| start.0 * end.1 <= end.0 * start.1))
    }
}

/// Splits patterns into parts, and remembers those that it has seen.
pub(super) struct ShapeSeparator {
    rule: Rule,
    pub(super) stepper: ShapeStepper,
    /// By the first phase, moved to the origin.
    orbits: AHashMap<Shape, Arc<ShapeOrbit>>,
    remembered_cells: usize,
}

impl ShapeSeparator {
    /// `None` if parts cannot be run alone: on a grid, or with B0.
    pub(super) fn new(rule: &Rule) -> Option<Self> {
        (rule.grid().is_none() && !rule.has_b0()).then(|| Self {
            rule: rule.clone(),
            stepper: ShapeStepper::new(rule),
            orbits: AHashMap::new(),
            remembered_cells: 0,
        })
    }

    /// If the cells are ash whose parts have periods up to `horizon`.
    pub(super) fn ash(
        &mut self,
        cells: &Shape,
        horizon: usize,
        control: &Control,
    ) -> Result<Option<AshParts>> {
        let reach = self.rule.reach() as i64;
        for gap in GAPS {
            if let Some(parts) = self.parts(cells, gap * reach, horizon, control)? {
                return self.kept_apart(parts, horizon, control);
            }
        }
        Ok(None)
    }

    /// Parts that move alike and whose boxes touch are made one.
    fn kept_apart(
        &mut self,
        mut waiting: Vec<PlacedPart>,
        horizon: usize,
        control: &Control,
    ) -> Result<Option<AshParts>> {
        let (gap, mut apart): (i64, Vec<PlacedPart>) = (2 * self.rule.reach() as i64, Vec::new());
        while let Some(part) = waiting.pop() {
            let Some(place) = apart.iter().position(|other| part.may_meet(other, gap)) else {
                apart.push(part);
                continue;
            };
            let other = apart.swap_remove(place);
            if part.velocity_from(&other) != [0, 0] {
                return Ok(None);
            }
            let both = part.at(0).0.into_iter().chain(other.at(0).0).collect();
            let Some(joint) = self.part(&both, horizon, control)? else { return Ok(None) };
            waiting.push(joint);
        }
        Ok(Some(AshParts(apart)))
    }

    /// The clusters, if each is periodic.
    fn parts(
        &mut self,
        cells: &Shape,
        gap: i64,
        horizon: usize,
        control: &Control,
    ) -> Result<Option<Vec<PlacedPart>>> {
        let mut clusters = cells.clusters(gap);
        if clusters.len() > MAX_PARTS {
            return Ok(None);
        }
        // A small one that is not periodic shows it soonest.
        clusters.sort_by_key(|cluster| cluster.0.len());
        clusters.iter().map(|cluster| self.part(cluster, horizon, control)).collect()
    }

    pub(super) fn part(
        &mut self,
        cells: &Shape,
        horizon: usize,
        control: &Control,
    ) -> Result<Option<PlacedPart>> {
        let [corner, _] = cells.corners();
        let evenness = i64::from(self.rule.is_triangular() && (corner.x() + corner.y()) % 2 != 0);
        let offset = corner - Cell::new(evenness, 0);
        let first = cells.moved(Cell::default() - offset);
        let orbit = match self.orbits.get(&first) {
            Some(known) if known.phases.len() <= horizon => known.clone(),
            Some(_) => return Ok(None),
            None => {
                match ShapeOrbit::find(&first, horizon, (&mut self.stepper, &self.rule), control)? {
                    Some(orbit) => self.remember(first, orbit),
                    None => return Ok(None),
                }
            }
        };
        let phases = orbit.phases.iter().map(Shape::corners);
        let bounds = MovingBox::around(phases, orbit.period(), orbit.displacement);
        Ok(Some(PlacedPart {
            corners: bounds.corners().map(|corner| corner + offset),
            orbit,
            offset,
        }))
    }

    fn remember(&mut self, first: Shape, orbit: ShapeOrbit) -> Arc<ShapeOrbit> {
        if self.remembered_cells > MAX_REMEMBERED_CELLS {
            (self.orbits, self.remembered_cells) = Default::default();
        }
        self.remembered_cells += orbit.phases.iter().map(|phase| phase.0.len() + 4).sum::<usize>();
        self.orbits.entry(first).or_insert(Arc::new(orbit)).clone()
    }

    /// Counts each part as the smallest pieces that run alone just as they do within it.
    pub(super) fn census(
        &mut self,
        AshParts(parts): &AshParts,
        control: &Control,
    ) -> Result<Census> {
        let mut census = Census::default();
        for part in parts {
            for PlacedPart { orbit, .. } in self.pieces(part, control)? {
                let (apgcode, cells) =
                    (orbit.apgcode(&self.rule), orbit.phases.iter().map(|it| it.0.len()));
                census.add(
                    &[CensusObject::new(
                        apgcode,
                        orbit.phases.len(),
                        orbit.displacement,
                        cells.sum(),
                    )],
                    1,
                );
            }
        }
        Ok(census)
    }

    pub(super) fn pieces(
        &mut self,
        whole: &PlacedPart,
        control: &Control,
    ) -> Result<Vec<PlacedPart>> {
        let (period, reach) = (whole.orbit.period(), self.rule.reach() as i64);
        for gap in FINER_GAPS {
            let pieces =
                self.parts(&whole.at(0), gap * reach, period as usize, control)?.map(AshParts);
            let add_up = |pieces: &AshParts| {
                pieces.0.iter().all(|piece| period % piece.orbit.period() == 0)
                    && (1..=period).all(|time| pieces.at(time) == whole.at(time))
            };
            if let Some(AshParts(pieces)) = pieces.filter(add_up) {
                return Ok(pieces);
            }
        }
        Ok(vec![whole.clone()])
    }
}
