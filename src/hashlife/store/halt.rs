//! Why work in a store stops early.

use crate::error::Error;

/// A table of the arena, and its place in arrays that have a value for each.
#[derive(Clone, Copy, Debug)]
pub(in crate::hashlife) enum TableKind {
    Leaves,
    Nodes,
    SideResults,
}

/// How many kinds of table there are.
pub(super) const TABLES: usize = 3;

/// After `Full` or `ShortOf`, the store makes room and the work starts again.
#[derive(Debug)]
pub(in crate::hashlife) enum Halt {
    /// A table has no room for another record.
    Full(TableKind),
    /// The work needs this many bytes of the budget for itself.
    ShortOf(u64),
    /// A solver has done as much as it was allowed before its caller looks again.
    Paused,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
