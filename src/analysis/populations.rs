//! The exact population of every generation in a span, which a tree would be slow to give.

use super::cells::{Cell, CountedField, ListStepper};
use super::trend::Sample;
use super::work::{LEAF_STEP, Work};
use crate::error::Result;
use crate::geometry::Int;

/// The least population of some generations, and the first that has the greatest. `None` until a
/// generation has been noted.
#[derive(Default)]
pub(super) struct Extremes(pub(super) Option<(Int, Sample)>);

impl Extremes {
    pub(super) fn note(&mut self, generation: &Int, population: Int) {
        let sample = || Sample { generation: generation.clone(), population: population.clone() };
        let (least, peak) = self.0.get_or_insert_with(|| (population.clone(), sample()));
        if population > peak.population {
            *peak = sample();
        }
        *least = population.min(least.clone());
    }
}

/// Visits the populations of so many generations, starting with that of `cells`. Gives whether it
/// got to the end before the work ran out.
pub(super) fn each_population(
    cells: &[Cell],
    stepper: &ListStepper,
    generations: u64,
    work: &mut Work<'_>,
    mut visit: impl FnMut(u64),
) -> Result<bool> {
    if stepper.is_bounded() {
        let mut cells = cells.to_vec();
        for time in 0..generations {
            visit(cells.len() as u64);
            if !work.spend_on_cells(2 * cells.len())? {
                return Ok(false);
            }
            cells = stepper.step(&cells, time as usize);
        }
        return Ok(true);
    }
    let mut field = CountedField::new(stepper, work.control())?;
    field.load(cells)?;
    for _ in 0..generations {
        visit(field.population()?);
        let tiles = field.advance(1, work.control())?;
        if field.is_full() || !work.spend(LEAF_STEP * (1 + tiles))? {
            return Ok(false);
        }
    }
    Ok(true)
}
