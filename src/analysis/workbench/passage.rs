//! Runs signals through a circuit, and tells whether it recovers.
//!
//! A signal is a list of edits: its input is put in, and any output that would not fly away by
//! itself is taken out. A second signal is the same edits, some generations later.

use super::placed::PlacedObject;
use super::survey::Survey;
use crate::error::Result;
use crate::geometry::{Int, Rect};
use crate::universe::{Pattern, Universe};

/// The circuit is first looked at this long after the last edit, and then ever less often.
const FIRST_LOOK: u64 = 16;

/// A circuit with no signal in it.
pub(super) struct Rig {
    /// At time 0.
    pub(super) idle: Universe,
    /// Beyond this, a ship that flies outward has left.
    pub(super) area: Rect,
}

#[derive(Clone)]
pub(super) struct Edit {
    pub(super) time: u64,
    pub(super) cells: Pattern,
    pub(super) is_added: bool,
}

/// One signal's way through a circuit that recovers.
pub(super) struct Passage {
    pub(super) edits: Vec<Edit>,
    /// By this time the circuit is as it would be without the signal, and the ships have left.
    pub(super) duration: u64,
    /// Those ships alone, at that time.
    pub(super) leaving: Universe,
    pub(super) ships: Survey,
}

impl Rig {
    /// The circuit at a time, after the edits up to it. `None` if an edit does not fit.
    pub(super) fn run(&self, edits: &[Edit], time: u64) -> Result<Option<Universe>> {
        let mut edits: Vec<&Edit> = edits.iter().filter(|edit| edit.time <= time).collect();
        edits.sort_by_key(|edit| (edit.time, edit.is_added));
        let mut state = self.idle.clone();
        for edit in edits {
            state.goto(self.idle.generation() + edit.time)?;
            let common = state.pattern().intersection(&edit.cells)?;
            if !(if edit.is_added { common.is_empty() } else { common.same_cells(&edit.cells)? }) {
                return Ok(None);
            }
            state.set_pattern(state.pattern().symmetric_difference(&edit.cells)?)?;
        }
        state.goto(self.idle.generation() + time)?;
        Ok(Some(state))
    }

    /// The passage of a signal, if the circuit recovers from it within `patience` generations of
    /// its last edit.
    pub(super) fn pass(&self, edits: Vec<Edit>, patience: u64) -> Result<Option<Passage>> {
        let last_edit = edits.iter().map(|edit| edit.time).max().unwrap_or(0);
        let Some(mut state) = self.run(&edits, last_edit)? else { return Ok(None) };
        let mut waited = 0;
        while waited < patience {
            waited = (waited + FIRST_LOOK.max(waited / 8)).min(patience);
            let duration = last_edit + waited;
            state.goto(self.idle.generation() + duration)?;
            let idle = self.idle.advanced(duration)?;
            let changed = state.pattern().cells_unlike(idle.pattern())?;
            if !changed.crop(&self.area)?.is_empty() {
                continue;
            }
            let leaving = state.with_cells(state.pattern().intersection(&changed)?)?;
            let ships = Survey::of(&leaving)?;
            if ships.rest.is_empty() && ships.objects.iter().all(|ship| self.has_left(ship)) {
                let passage = Passage { edits: edits.clone(), duration, leaving, ships };
                // Ships that have left may yet run into each other.
                if self.is_clean(&state, &passage, &[0], 8 * duration)? {
                    return Ok(Some(passage));
                }
            }
        }
        Ok(None)
    }

    fn has_left(&self, ship: &PlacedObject) -> bool {
        let (bounds, moved, area) = (ship.bounds_at(&Int::ZERO), ship.displacement(), &self.area);
        let (end, area_end) = (bounds.end(), area.end());
        moved.x > 0 && bounds.x >= area_end.x
            || moved.x < 0 && end.x <= area.x
            || moved.y > 0 && bounds.y >= area_end.y
            || moved.y < 0 && end.y <= area.y
    }

    /// Whether a second signal, `gap` generations after the first, passes just as that does.
    pub(super) fn passes_again(&self, passage: &Passage, gap: u64) -> Result<bool> {
        let later = passage.edits.iter().map(|edit| Edit { time: edit.time + gap, ..edit.clone() });
        let edits: Vec<Edit> = passage.edits.iter().cloned().chain(later).collect();
        let time = passage.duration + gap;
        match self.run(&edits, time)? {
            Some(state) => self.is_clean(&state, passage, &[0, gap], time),
            None => Ok(false),
        }
    }

    /// Whether by this time `state` becomes just the idle circuit, and the ships of signals that
    /// started at these times.
    fn is_clean(
        &self,
        state: &Universe,
        passage: &Passage,
        starts: &[u64],
        time: u64,
    ) -> Result<bool> {
        let mut state = state.clone();
        state.goto(self.idle.generation() + time)?;
        let mut expected = self.idle.advanced(time)?.pattern().clone();
        for start in starts {
            expected = expected.union(&passage.ships_at(&passage.ships.objects, time - start)?)?;
        }
        state.pattern().same_cells(&expected)
    }
}

impl Passage {
    /// Where some of its ships are at any time, or would be if they had always flown.
    pub(super) fn ships_at(&self, ships: &[PlacedObject], time: u64) -> Result<Pattern> {
        PlacedObject::pattern_at(ships, &(Int::from(time) - self.duration), self.leaving.context())
    }
}
