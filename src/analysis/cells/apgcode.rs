//! Picks the canonical apgcode among a cycle's phases and orientations.

use super::cell::{Cell, corners};
use super::orientation::Orientation;
use super::stepper::ListStepper;
use crate::formats::apgcode;
use crate::geometry::Int;

/// An object with a phase that is wider, higher or more populous than this gets an `ov_` code.
const MAX_CODED_SIDE: i64 = 1 << 12;
const MAX_CODED_CELLS: usize = 1 << 16;

/// Keeps the best code so far, as it is shown each phase of one period in turn.
pub(in crate::analysis) struct ApgcodeFinder<'a> {
    stepper: &'a ListStepper,
    orientations: &'a [Orientation],
    period: usize,
    population: usize,
    is_oversized: bool,
    best: Option<String>,
}

impl<'a> ApgcodeFinder<'a> {
    pub(in crate::analysis) fn new(
        stepper: &'a ListStepper,
        orientations: &'a [Orientation],
    ) -> Self {
        Self { stepper, orientations, period: 0, population: 0, is_oversized: false, best: None }
    }

    pub(in crate::analysis) fn add_next_phase(&mut self, cells: &[Cell]) {
        // A code is read back at generation 0, so it cannot show a flipped background.
        let is_flipped = (self.period + usize::from(self.stepper.starts_flipped))
            % self.stepper.background_period
            == 1;
        self.period += 1;
        self.population = cells.len();
        let size = corners(cells).map_or(Cell::default(), |[first, last]| last - first);
        self.is_oversized |=
            Self::is_too_large(&cells.len().into(), &(size.x().max(size.y()) + 1).into());
        if is_flipped || self.is_oversized {
            return;
        }
        for orientation in self.orientations {
            let turned = cells.iter().map(|cell| orientation.apply(*cell));
            let body = apgcode::encode(turned.map(|cell| (cell.x(), cell.y())));
            if self.best.as_ref().is_none_or(|best| (body.len(), &body) < (best.len(), best)) {
                self.best = Some(body);
            }
        }
    }

    pub(in crate::analysis) fn finish(self, moves: bool) -> String {
        let (period, population) = (self.period.into(), self.population.into());
        match self.best {
            Some(body) if !self.is_oversized => {
                Self::with_prefix(&body, &period, moves, &population)
            }
            _ => Self::oversized(&period, moves, &population),
        }
    }

    /// Whether a phase with this population and this longer side has no code.
    pub(in crate::analysis) fn is_too_large(population: &Int, side: &Int) -> bool {
        *population > MAX_CODED_CELLS as i64 || *side > MAX_CODED_SIDE
    }

    pub(in crate::analysis) fn with_prefix(
        body: &str,
        period: &Int,
        moves: bool,
        population: &Int,
    ) -> String {
        format!("x{}_{body}", prefix(period, moves, population))
    }

    pub(in crate::analysis) fn oversized(period: &Int, moves: bool, population: &Int) -> String {
        format!("ov_{}", prefix(period, moves, population))
    }
}

fn prefix(period: &Int, moves: bool, population: &Int) -> String {
    match (moves, *period == 1) {
        (true, _) => format!("q{period}"),
        (false, false) => format!("p{period}"),
        (false, true) => format!("s{population}"),
    }
}
