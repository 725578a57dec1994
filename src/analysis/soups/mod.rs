//! Random patterns that are the same on every machine, and censuses of many of them.
//!
//! A `search` shares soups out among threads, and each has a `worker`. That tries the `fast` path,
//! which gives each soup a `plot` in a shared field, lifts `ships` out of it, and names `clusters`
//! from a `table`. The few soups that are left go to the `slow` path, or are found to be `growing`.
//! In a rule that is not basic, `any_rule` hands the soups to `general` instead.

mod any_rule;
mod clusters;
mod fast;
mod findings;
mod growing;
mod known;
mod period;
mod plot;
mod search;
mod ships;
mod slow;
mod soup;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;
mod track;
mod worker;

pub(crate) use findings::{Findings, ObjectCounts};
pub(crate) use search::{DEFAULT_SOUP_GENERATIONS, SearchSettings, Soups};
pub use soup::Soup;
pub(crate) use symmetry::{SoupSymmetry, Supply};
