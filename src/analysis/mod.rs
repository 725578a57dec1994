//! Questions about behaviour: period, speed, lifespan, census and growth.
//!
//! `explore` runs a pattern on the tree until it meets one of three fates: it recurs (`cycle`),
//! it settles into parts that never meet (`ash`), or it grows steadily (`emitter`). `identify`,
//! `settle` and `growth` each describe that fate in their own terms. What needs single cells works
//! on plain lists (`cells`), and so does a search of many soups, which needs no tree at all.
//!
//! `triage` asks the cheap questions first: whether a small pattern can stand in for one with long
//! `streams`, whether a few `windows` or a `tape` give away a giant's period, and whether `samples`
//! show growth that has no period. A pattern with no fate as a whole is `split`, and its `parts` are
//! explored one by one.
//!
//! All that is for basic rules. `general` answers the same questions in the others.
//!
//! A hash or a population only ever suggests an answer. Comparing cells confirms it.

mod answer;
mod ash;
mod cells;
mod census;
mod cycle;
mod describe;
mod emitter;
mod equivalence;
mod explore;
mod fires;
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
mod rule_range;
mod samples;
mod settle;
mod soups;
mod split;
mod states;
mod statistics;
mod streams;
mod tape;
mod trend;
mod triage;
mod windows;
mod work;
mod workbench;

pub use answer::{Analysis, IdentifyOptions, Kind, Made, Part};
pub use ash::Tally;
pub(crate) use ash::common_name;
pub use growth::Growth;
pub use settle::Settlement;
pub use soups::Soup;
pub(crate) use soups::{
    Counts, DEFAULT_SOUP_GENERATIONS, Findings, Search, SoupSymmetry, Soups, Supply,
};
pub use statistics::Statistics;
pub use trend::{GrowthClass, Sample, Trend};
#[cfg(feature = "cli")]
pub(crate) use workbench::Traffic;
pub(crate) use workbench::{CircuitOptions, Condition, Ending, RuleSpace};
pub use workbench::{Course, Inventory, Object, Response, Signal};
