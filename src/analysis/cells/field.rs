//! Runs a list of cells in tiles, which is far faster where no neighbourhood need be seen.

use super::cell::Cell;
use super::stepper::ListStepper;
use crate::control::Control;
use crate::error::Result;
use crate::tiles::{Counter, Field};

/// An analysis gives up on a pattern that covers more tiles than this, which take about 60 MB.
const MAX_TILES: usize = 1 << 17;

/// A field on the infinite plane, with its population at hand.
pub(in crate::analysis) struct CountedField {
    field: Field,
    counter: Counter,
}

impl CountedField {
    pub(in crate::analysis) fn new(stepper: &ListStepper, control: &Control) -> Result<Self> {
        Ok(Self { field: Field::new(stepper.transitions, control)?, counter: Counter::default() })
    }

    /// Starts again at time 0 with these cells.
    pub(in crate::analysis) fn load(&mut self, cells: &[Cell]) -> Result<()> {
        self.field.clear();
        self.counter.clear();
        cells.iter().try_for_each(|cell| self.field.add_cell((*cell).into()))
    }

    /// Generations since the cells were loaded.
    pub(in crate::analysis) fn time(&self) -> u64 {
        self.field.time()
    }

    pub(in crate::analysis) fn population(&mut self) -> Result<u64> {
        self.counter.population(&mut self.field)
    }

    /// Whether the pattern covers so much ground that it should go no further.
    pub(in crate::analysis) fn is_full(&self) -> bool {
        self.field.tile_count() > MAX_TILES
    }

    pub(in crate::analysis) fn cells(&self) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.field.cells().map(Cell::from).collect();
        cells.sort_unstable();
        cells
    }

    /// See [`Field::advance`].
    pub(in crate::analysis) fn advance(
        &mut self,
        generations: u64,
        control: &Control,
    ) -> Result<u64> {
        self.field.advance(generations, control)
    }
}

/// The cells so many generations later, on the infinite plane.
pub(in crate::analysis) fn advanced(
    cells: &[Cell],
    stepper: &ListStepper,
    generations: u64,
    control: &Control,
) -> Result<Vec<Cell>> {
    let mut field = CountedField::new(stepper, control)?;
    field.load(cells)?;
    field.advance(generations, control)?;
    Ok(field.cells())
}
