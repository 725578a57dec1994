//! A periodic part at its true place, and its cells at any time.

use std::sync::Arc;

use super::separator::PeriodicPart;
use crate::analysis::cells::{Cell, Listing};
use crate::analysis::numbers::phase_at;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::universe::{Builder, Context, Pattern};

/// A periodic part, where it lies.
#[derive(Clone)]
pub(in crate::analysis) struct Placed {
    pub(in crate::analysis) part: Arc<PeriodicPart>,
    /// Where the first cell of its first phase lies.
    pub(in crate::analysis) origin: Point,
}

impl Placed {
    /// The periodic parts that were found in a listing.
    pub(in crate::analysis) fn all(
        parts: Vec<(Cell, Arc<PeriodicPart>)>,
        listing: &Listing,
    ) -> Vec<Self> {
        parts
            .into_iter()
            .map(|(first, part)| Self { part, origin: listing.position(first) })
            .collect()
    }

    /// The cells of the `parts` at any time, past or future, if each had always kept to its cycle.
    pub(in crate::analysis) fn pattern_at(
        parts: &[Self],
        time: &Int,
        context: &Context,
    ) -> Result<Pattern> {
        let mut builder = Builder::new(context);
        let mut cells = parts.iter().flat_map(|placed| placed.cells_at(time));
        cells.try_for_each(|cell| builder.add_cell(&cell))?;
        builder.finish()
    }

    pub(in crate::analysis) fn cells_at(
        &self,
        time: &Int,
    ) -> impl Iterator<Item = Point> + use<'_> {
        let (phase, moved) = self.at(time);
        let origin = &self.origin + &moved;
        phase.iter().map(move |cell| &origin + &cell.to_point())
    }

    /// The phase at a time, and how far the whole periods before it have moved the part.
    pub(super) fn at(&self, time: &Int) -> (&[Cell], Point) {
        let orbit = &self.part.orbit;
        let (phase, moved) = phase_at(time, orbit.period(), &orbit.displacement.to_point());
        (&orbit.phases[phase], moved)
    }
}
