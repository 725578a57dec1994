//! One still life, oscillator or spaceship, as a census knows it.

use crate::analysis::cells::{Cell, ListStepper, Orbit, Orientation};
use crate::geometry::{Int, Point};

/// What censuses call anything that they cannot classify.
const UNCLASSIFIED: &str = "PATHOLOGICAL";

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::analysis) struct CensusObject {
    pub(in crate::analysis) apgcode: String,
    /// 0 if it is unclassified.
    period: usize,
    pub(super) displacement: Cell,
    cells_in_all_phases: usize,
}

impl CensusObject {
    pub(in crate::analysis) fn new(
        apgcode: String,
        period: usize,
        displacement: Cell,
        cells_in_all_phases: usize,
    ) -> Self {
        Self { apgcode, period, displacement, cells_in_all_phases }
    }

    pub(super) fn of(orbit: &Orbit, stepper: &ListStepper, orientations: &[Orientation]) -> Self {
        Self {
            apgcode: orbit.apgcode(stepper, orientations),
            period: orbit.period(),
            displacement: orbit.displacement,
            cells_in_all_phases: orbit.phases.iter().map(Vec::len).sum(),
        }
    }

    pub(super) fn unclassified() -> Self {
        Self {
            apgcode: UNCLASSIFIED.to_owned(),
            period: 0,
            displacement: Cell::default(),
            cells_in_all_phases: 0,
        }
    }

    /// On average over its phases.
    pub(super) fn mean_population(&self) -> f64 {
        self.cells_in_all_phases as f64 / self.period as f64
    }

    /// The period and the displacement, unless it is unclassified.
    pub(in crate::analysis) fn motion(&self) -> Option<(Int, Point)> {
        (self.period > 0).then(|| (self.period.into(), self.displacement.to_point()))
    }
}
