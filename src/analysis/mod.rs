//! Questions about behaviour: period, speed, lifespan, census and growth.
//!
//! `explore` runs a pattern on the tree until it meets one of three fates: it recurs (`cycle`),
//! it settles into parts that never meet (`ash`), or it grows steadily (`emitter`). `identify`,
//! `settle` and `growth` each describe that fate in their own terms. What needs single cells works
//! on plain lists (`cells`), and a search of many `soups` runs mostly on tiles.
//!
//! Cheap questions come first, most of them in `triage`: whether an old gun has a small `predecessor`,
//! whether a few `windows`, a `counter`, a `tape` or a `collection` give away a long period, and whether
//! `samples` show growth that has no period. A pattern with no fate as a whole is `split`, and its
//! `parts` are explored one by one, or it is watched in a moving `frame`.
//!
//! All that is for basic rules, which have two states and range 1. `general` answers the same
//! questions in the others.
//!
//! `workbench` has the tools for building patterns: objects, circuits, rewinding and `until`.
//!
//! A hash or a population only ever suggests an answer. Comparing cells confirms it.

mod answer;
mod ash;
mod cells;
mod census;
mod collection;
mod counter;
mod cycle;
mod describe;
mod emitter;
mod equivalence;
mod explore;
mod fires;
mod frame;
mod general;
mod growth;
mod identify;
mod linear;
mod lookahead;
mod memory;
mod modulus;
mod numbers;
mod parts;
mod populations;
mod predecessor;
mod rule_range;
mod samples;
mod settle;
mod soups;
mod split;
mod statistics;
mod strides;
mod tape;
#[cfg(test)]
mod tests;
mod trend;
mod triage;
mod universes;
mod windows;
mod work;
mod workbench;

pub use answer::{Analysis, Growth, IdentifyOptions, Kind, Made, Part, Settlement};
pub use ash::Tally;
pub(crate) use ash::common_name;
pub use soups::Soup;
pub(crate) use soups::{
    DEFAULT_SOUP_GENERATIONS, Findings, ObjectCounts, SearchSettings, SoupSymmetry, Soups, Supply,
};
pub use statistics::Statistics;
pub use trend::{GrowthClass, Sample, Trend};
#[cfg(feature = "cli")]
pub(crate) use workbench::Traffic;
pub(crate) use workbench::{CircuitOptions, Condition, RuleSpace, UntilEnding};
pub use workbench::{Course, Inventory, Object, Response, Signal};
