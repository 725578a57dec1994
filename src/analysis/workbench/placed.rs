//! A periodic object at its true place, in any rule, and its cells at any time.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::analysis::cells::Cell;
use crate::analysis::general::ShapeOrbit;
use crate::analysis::numbers::phase_at;
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::rule::State;
use crate::universe::{Builder, Context, Pattern};

#[derive(Clone)]
pub(super) struct PlacedObject {
    /// Shared with the other copies of the object.
    pub(super) orbit: Arc<ShapeOrbit>,
    /// Where the orbit's origin lies.
    pub(super) origin: Point,
}

impl PlacedObject {
    /// The cells of the `objects` at any time, past or future, if each had always kept to its cycle.
    pub(super) fn pattern_at(objects: &[Self], time: &Int, context: &Context) -> Result<Pattern> {
        let mut by_state: BTreeMap<u8, Builder> = BTreeMap::new();
        for (cell, state) in objects.iter().flat_map(|placed| placed.cells_at(time)) {
            by_state
                .entry(state.number())
                .or_insert_with(|| Builder::new(context))
                .add_cell(&cell)?;
        }
        by_state.into_iter().try_fold(Pattern::empty(context), |all, (state, cells)| {
            all.union(&cells.finish()?.all_in_state(State::new(state)))
        })
    }

    pub(super) fn cells_at(&self, time: &Int) -> impl Iterator<Item = (Point, State)> + use<'_> {
        let (phase, moved) = phase_at(time, self.orbit.phases.len(), &self.displacement());
        let origin = &self.origin + &moved;
        let cells = self.orbit.phases[phase].0.iter();
        cells.map(move |(cell, state)| (&origin + &cell.to_point(), *state))
    }

    pub(super) fn period(&self) -> Int {
        self.orbit.phases.len().into()
    }

    pub(super) fn displacement(&self) -> Point {
        self.orbit.displacement.to_point()
    }

    pub(super) fn is_ship(&self) -> bool {
        self.orbit.displacement != Cell::default()
    }

    pub(super) fn bounds_at(&self, time: &Int) -> Rect {
        bounds_of(self.cells_at(time).map(|(cell, _)| cell)).expect("an object has cells")
    }
}

pub(super) fn bounds_of(cells: impl Iterator<Item = Point>) -> Option<Rect> {
    cells.map(|Point { x, y }| Rect::new(x, y, 1, 1)).reduce(|all, cell| all.hull(&cell))
}
