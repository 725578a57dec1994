//! The universes that an analysis makes from the one that it is asked about, their size, and
//! reports of how far they have run.

use parking_lot::Mutex;

use crate::error::Result;
use crate::event::{Event, Progress};
use crate::geometry::Int;
use crate::universe::{Pattern, Universe};

/// The longer side of the bounding box.
pub(super) fn width(universe: &Universe) -> Int {
    universe.pattern().bounds().map_or(Int::ZERO, |bounds| bounds.width.max(bounds.height))
}

impl Universe {
    /// Other cells, under the same rule and at the same generation.
    pub(super) fn with_cells(&self, cells: Pattern) -> Result<Self> {
        Ok(Self::new(cells, self.rule().clone())?.with_generation(self.generation()))
    }

    /// A colourless copy, for an analysis that counts its work.
    ///
    /// What a jump costs depends on what the store remembers, and on how threads race. So the copy
    /// has an empty store and one thread. A search to a `max` is never stopped, and keeps its threads.
    pub(super) fn isolated(&self, max: Option<&Int>) -> Result<Self> {
        let start = self.without_colour()?;
        if start.rule().grid().is_some() {
            return Ok(start);
        }
        let context = start.context().with_empty_store()?.unwrap_or(start.context().clone());
        let context = if max.is_some() { context } else { context.with_threads(1) };
        // Every jump that is stopped would give the same advice.
        let (outer, warned) = (start.pattern().control().clone(), Mutex::new(Vec::new()));
        let context = context.with_observer(move |event| {
            if let Event::Warning(warning) = &event {
                let (mut warned, message) = (warned.lock(), warning.message.to_string());
                if warned.contains(&message) {
                    return;
                }
                warned.push(message);
            }
            outer.tell(event);
        });
        start.with_cells(start.pattern().in_context(&context)?)
    }

    /// Colours never change which cells live, and would keep the pattern off HashLife.
    pub(super) fn without_colour(&self) -> Result<Self> {
        self.with_cells(self.pattern().with_colour(false))
    }
}

/// Tells the observer which generation has been reached, and what share of the work if that is known.
pub(super) fn report(state: &Universe, fraction: Option<f64>) {
    let context = state.context();
    context.control().report(|| Progress {
        generation: Some(state.generation().clone()),
        fraction,
        remaining: None,
        memory: context.memory_in_use(),
    });
}
