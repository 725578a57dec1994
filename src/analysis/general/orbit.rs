//! The phases of a still life, oscillator or spaceship, and what follows from them.

use super::shape::{Shape, ShapeStepper};
use crate::analysis::cells::{ApgcodeFinder, Cell, Orientation};
use crate::control::Control;
use crate::error::Result;
use crate::formats::apgcode;
use crate::geometry::Int;
use crate::rule::Rule;

/// The search for a period ends once the phases so far have this many cells.
const MAX_CELLS_IN_ALL_PHASES: usize = 1 << 20;

/// Or once a phase has this many times the cells of the first, and some more.
const MAX_SWELLING: usize = 16;

pub(in crate::analysis) struct ShapeOrbit {
    /// One period, each phase where it lies.
    pub(in crate::analysis) phases: Vec<Shape>,
    pub(in crate::analysis) displacement: Cell,
}

impl ShapeOrbit {
    /// If the shape, run alone, comes back within `horizon` generations.
    pub(super) fn find(
        first: &Shape,
        horizon: usize,
        (stepper, rule): (&mut ShapeStepper, &Rule),
        control: &Control,
    ) -> Result<Option<Self>> {
        let (mut phases, mut cells) = (vec![first.clone()], 0);
        while let Some(next) = stepper.step(&phases[phases.len() - 1]) {
            control.check()?;
            let runs_alike = |by: &Cell| !rule.is_triangular() || (by.x() + by.y()) % 2 == 0;
            if let Some(displacement) = first.displacement_to(&next).filter(runs_alike) {
                return Ok(Some(Self { phases, displacement }));
            }
            cells += next.0.len();
            let is_plausible = (1..MAX_SWELLING * (first.0.len() + 8)).contains(&next.0.len());
            // What is back at a later phase will never be at the first again.
            let is_past = next == phases[phases.len() / 2];
            if phases.len() == horizon
                || cells > MAX_CELLS_IN_ALL_PHASES
                || !is_plausible
                || is_past
            {
                break;
            }
            phases.push(next);
        }
        Ok(None)
    }

    pub(super) fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    pub(super) fn moves(&self) -> bool {
        self.displacement != Cell::default()
    }

    /// At any time, before the first phase too.
    pub(super) fn at(&self, time: i64) -> Shape {
        let phase = &self.phases[time.rem_euclid(self.period()) as usize];
        phase.moved(self.displacement.times(time.div_euclid(self.period())))
    }

    /// The shortest code over its phases and orientations, and of those the first.
    pub(in crate::analysis) fn apgcode(&self, rule: &Rule) -> String {
        let is_too_large = |phase: &Shape| {
            let [first, last] = phase.corners();
            let side = (last - first).x().max((last - first).y()) + 1;
            ApgcodeFinder::is_too_large(&phase.0.len().into(), &side.into())
        };
        let (period, population) = (Int::from(self.period()), Int::from(self.phases[0].0.len()));
        if self.phases.iter().any(is_too_large) {
            return ApgcodeFinder::oversized(&period, self.moves(), &population);
        }
        let orientations = Orientation::all_keeping(rule);
        let codes = self.phases.iter().flat_map(|phase| {
            orientations.iter().map(move |orientation| {
                let cells = turned(phase, *orientation).0.into_iter();
                let cells: Vec<_> =
                    cells.map(|(cell, state)| ((cell.x(), cell.y()), state)).collect();
                apgcode::encode_states(&cells, rule)
            })
        });
        let best = codes.min_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
        ApgcodeFinder::with_prefix(&best.unwrap_or_default(), &period, self.moves(), &population)
    }

    /// The first generation that is the first phase again, perhaps turned or mirrored.
    pub(super) fn modulus(&self, rule: &Rule) -> i64 {
        let orientations = Orientation::all_keeping(rule).into_iter();
        let images: Vec<Shape> = orientations.map(|it| turned(&self.phases[0], it)).collect();
        let is_image = |phase: &Shape| images.iter().any(|it| it.displacement_to(phase).is_some());
        (1..)
            .zip(&self.phases[1..])
            .find(|(_, phase)| is_image(phase))
            .map_or(self.period(), |it| it.0)
    }
}

fn turned(shape: &Shape, orientation: Orientation) -> Shape {
    shape.0.iter().map(|(cell, state)| (orientation.apply(*cell), *state)).collect()
}
