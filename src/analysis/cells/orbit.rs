//! Finds the cycle of a small pattern by running it alone on the infinite plane.

use super::apgcode::ApgcodeFinder;
use super::cell::{Cell, displacement};
use super::orientation::Orientation;
use super::stepper::ListStepper;
use crate::analysis::memory::LazyReservation;
use crate::analysis::work::Work;
use crate::error::Result;

/// A kept cell, with the spare room of its list.
const BYTES_PER_CELL: u64 = 12;

/// Every phase is kept, so a larger cycle is left to the tree.
const MAX_CELLS_IN_ALL_PHASES: usize = 1 << 23;

/// One period of a still life, oscillator or spaceship, or of several that move alike.
pub(in crate::analysis) struct Orbit {
    pub(in crate::analysis) phases: Vec<Vec<Cell>>,
    pub(in crate::analysis) displacement: Cell,
    _memory: LazyReservation,
}

impl Orbit {
    /// The `phases` must have been paid for with `memory`.
    pub(in crate::analysis) fn new(
        phases: Vec<Vec<Cell>>,
        displacement: Cell,
        memory: LazyReservation,
    ) -> Self {
        Self { phases, displacement, _memory: memory }
    }

    /// `None` if `cells` do not come back within `max_period` generations, or the work runs out.
    pub(in crate::analysis) fn find(
        cells: Vec<Cell>,
        stepper: &ListStepper,
        max_period: usize,
        work: &mut Work<'_>,
    ) -> Result<Option<Self>> {
        let mut phases = vec![cells];
        let (mut kept, mut memory) = (0, LazyReservation::default());
        for period in 1..=max_period {
            let last = &phases[period - 1];
            kept += last.len();
            if last.is_empty()
                || kept > MAX_CELLS_IN_ALL_PHASES
                || !work.spend_on_cells(last.len())?
            {
                break;
            }
            memory.cover(kept + last.len(), BYTES_PER_CELL, work.control())?;
            let next = stepper.step(last, period - 1);
            match displacement(&phases[0], &next) {
                Some(displacement) if period.is_multiple_of(stepper.background_period) => {
                    return Ok(Some(Self::new(phases, displacement, memory)));
                }
                _ => phases.push(next),
            }
        }
        Ok(None)
    }

    /// Work enough to find the cycle of so many cells, but not to follow an explosion far.
    pub(in crate::analysis) fn allowance(cells: usize, max_period: usize) -> u64 {
        4 * (cells as u64 + 64) * max_period as u64
    }

    pub(in crate::analysis) fn period(&self) -> usize {
        self.phases.len()
    }

    /// The cells at any time from 0 on.
    pub(in crate::analysis) fn cells_at(&self, time: usize) -> impl Iterator<Item = Cell> {
        let moved = self.displacement.times((time / self.period()) as i64);
        self.phases[time % self.period()].iter().map(move |cell| *cell + moved)
    }

    pub(in crate::analysis) fn apgcode(
        &self,
        stepper: &ListStepper,
        orientations: &[Orientation],
    ) -> String {
        let mut finder = ApgcodeFinder::new(stepper, orientations);
        self.phases.iter().for_each(|phase| finder.add_next_phase(phase));
        finder.finish(self.displacement != Cell::default())
    }
}
