//! Random patterns that are the same on every machine, and censuses of many of them.

mod findings;
mod search;
mod soup;
mod trial;

pub(crate) use findings::Findings;
pub(crate) use search::{DEFAULT_SOUP_GENERATIONS, Search};
pub use soup::Soup;
