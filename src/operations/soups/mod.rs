//! Making a soup, searching many, and the files of a search.

mod checkpoint;
pub(super) mod haul;
mod list;
mod making;
pub(super) mod saved;
mod search;

pub use making::Soup;
pub use search::Search;
