//! What long work tells its observer: progress and warnings.

use std::time::Duration;

use crate::geometry::Int;
use crate::phrase::Phrase;

/// What work in progress tells the observer of its [`Context`](crate::Context).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// At most twenty times a second.
    Progress(Progress),
    /// How many soups a search has run. It comes just before each of the search's reports of progress.
    SoupsRun(u64),
    /// Something that the user should know now, such as that a run will take hours.
    Warning(Warning),
    /// Memory is short: an observer that holds patterns it can spare should drop them.
    MemoryPressure,
}

/// How far a piece of long work has come.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// A generation that has been reached.
    pub generation: Option<Int>,
    /// An estimate of the share done, from 0 to 1.
    pub fraction: Option<f64>,
    /// An estimate of the time left, where the pace is steady enough to give one.
    pub remaining: Option<Duration>,
    /// Bytes in use.
    pub memory: u64,
}

/// Something that is no error, but that the user would want to know.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// What happened, and what can be done.
    pub message: Phrase,
}

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningKind {
    /// Work is being redone for want of memory.
    ShortOfMemory,
    /// At this pace the work takes hours.
    LongRun,
    /// How a pattern was read, or what was left out of it.
    Input,
    /// What a file or a picture will not show as might be expected.
    Output,
    /// Cells lay outside a bounded grid.
    CellsDropped,
    /// A seed was made up. The message gives it, so that the work can be repeated.
    NewSeed,
    /// No built-in pattern matches.
    NoMatch,
    /// The result has less than was asked for.
    Incomplete,
    /// The period that was given is a multiple of the least.
    NotLeastPeriod,
    /// A new rule lacks states that cells were in.
    StatesChanged,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, message: impl Into<Phrase>) -> Self {
        Self { kind, message: message.into() }
    }
}
