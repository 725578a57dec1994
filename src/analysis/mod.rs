//! Questions about behaviour: period, speed, lifespan, census and growth.
//!
//! `explore` runs a pattern on the tree until it meets one of three fates: it recurs (`cycle`),
//! it settles into parts that never meet (`ash`), or it grows steadily (`emitter`). `identify`,
//! `settle` and `growth` each describe that fate in their own terms. What needs single cells works
//! on plain lists (`cells`), and so does a search of many soups, which needs no tree at all.
//!
//! A hash or a population only ever suggests an answer. Comparing cells confirms it.

mod ash;
mod cells;
mod cycle;
mod emitter;
mod equivalence;
mod explore;
mod growth;
mod identify;
mod lookahead;
mod memory;
mod populations;
mod rule_range;
mod settle;
mod soups;
mod statistics;
mod work;

pub use ash::Tally;
pub(crate) use ash::common_name;
pub use growth::{Growth, GrowthClass, Sample};
pub use identify::{Analysis, IdentifyOptions, Kind};
pub use settle::Settlement;
pub use soups::Soup;
pub(crate) use soups::{DEFAULT_SOUP_GENERATIONS, Findings, Search};
pub use statistics::Statistics;
