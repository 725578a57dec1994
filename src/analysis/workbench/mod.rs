//! Tools for building patterns: what is where, what a circuit does, and when something happens.
//!
//! `survey` finds the periodic objects among any cells. `objects` describes them, `rewind` runs
//! them backward, and `circuit` tells a signal from what carries it. `until` and `envelope` look at
//! every generation, except in a `spell` that is proved to hold nothing new.

mod circuit;
mod course;
mod envelope;
mod objects;
mod passage;
mod placed;
mod rewind;
mod rule_space;
#[cfg(feature = "cli")]
mod ships;
mod spell;
mod survey;
mod until;

pub(crate) use circuit::CircuitOptions;
pub use circuit::{Response, Signal};
pub use course::Course;
pub use objects::{Inventory, Object};
pub(crate) use rule_space::RuleSpace;
#[cfg(feature = "cli")]
pub(crate) use ships::Traffic;
pub(crate) use until::{Condition, UntilEnding};

use crate::error::Result;
use crate::universe::Universe;

impl Universe {
    /// Without colours, or the marks of History and Super. Neither changes which cells live.
    fn bare(&self) -> Result<Self> {
        self.without_marks()?.map_or_else(|| self.without_colour(), Ok)
    }
}
