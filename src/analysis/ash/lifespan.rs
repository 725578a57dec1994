//! Finds the exact generation at which a pattern became its ash.

use super::settled::Ash;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::universe::{Builder, Universe};

/// A generation of a pattern, from which later ones can be had.
pub(in crate::analysis) trait Timeline: Clone {
    fn now(&self) -> Int;

    fn later(&self, generations: &Int) -> Result<Self>;

    /// Whether these are the live cells. They come in any order, and perhaps twice.
    fn consists_of(&self, cells: Vec<Point>) -> Result<bool>;
}

impl Timeline for Universe {
    fn now(&self) -> Int {
        self.generation().clone()
    }

    fn later(&self, generations: &Int) -> Result<Self> {
        self.advanced(generations)
    }

    fn consists_of(&self, cells: Vec<Point>) -> Result<bool> {
        if self.pattern().population() > cells.len() as i64 {
            return Ok(false);
        }
        let mut builder = Builder::new(self.pattern().context());
        cells.iter().try_for_each(|cell| builder.add_cell(cell))?;
        self.pattern().same_cells(&builder.finish()?)
    }
}

/// Bisects for a generation at which `holds` turns true, or gives the first if it holds there.
/// The `checkpoints` are in order of time, and it holds at the last.
pub(in crate::analysis) fn earliest<T: Timeline>(
    checkpoints: &[T],
    mut holds: impl FnMut(&T) -> Result<bool>,
) -> Result<T> {
    let (mut before, mut after) = (0, checkpoints.len() - 1);
    if checkpoints[0].now() == checkpoints[after].now() || holds(&checkpoints[0])? {
        return Ok(checkpoints[0].clone());
    }
    while after - before > 1 {
        let middle = before.midpoint(after);
        *(if holds(&checkpoints[middle])? { &mut after } else { &mut before }) = middle;
    }
    let (mut before, mut after) = (checkpoints[before].clone(), checkpoints[after].clone());
    // Steps of a power of two are the ones that HashLife is most likely to remember.
    while let Some(exponent) = (after.now() - before.now() - 1).bits().checked_sub(1) {
        let middle = before.later(&Int::power_of_two(exponent))?;
        let side = if holds(&middle)? { &mut after } else { &mut before };
        *side = middle;
    }
    Ok(after)
}

impl Ash {
    /// The first generation from which the pattern is always its parts, each traced back along its
    /// own cycle. The `checkpoints` run from the start to the generation of the ash.
    pub(in crate::analysis) fn birth<T: Timeline>(
        &self,
        checkpoints: &[T],
        control: &Control,
    ) -> Result<T> {
        let is_ash = |state: &T| {
            control.check()?;
            state.consists_of(self.cells_at(&state.now()))
        };
        let mut birth = earliest(checkpoints, is_ash)?;
        // A ship can pass through a reaction that leaves no trace, so being the ash once does not
        // mean staying so. But it can only stop where the parts come close.
        let mut encounters = Vec::new();
        if birth.now() < *self.generation() {
            for [first, last] in self.encounters() {
                control.check()?;
                encounters.push([first, (last + 1).min(self.generation().clone())]);
            }
            encounters.sort_unstable();
        }
        let mut checked = birth.clone();
        for [first, last] in encounters {
            while checked.now() < last && first < last {
                checked = checked.later(&(&first - checked.now()).max(Int::ONE))?;
                if !is_ash(&checked)? {
                    birth =
                        earliest(&[checked, checkpoints[checkpoints.len() - 1].clone()], is_ash)?;
                    checked = birth.clone();
                }
            }
        }
        Ok(birth)
    }
}
