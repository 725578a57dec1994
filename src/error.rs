//! What can go wrong. Every error names the cause and a way out.

use std::io;
use std::path::Path;

use crate::phrase::{Phrase, Term, phrase};

/// The result of anything that can fail in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What an error calls an output until a caller that knows its name gives that.
pub(crate) const UNNAMED_OUTPUT: &str = "output";

/// Why an operation failed. What it was called on is still valid.
///
/// ```
/// use lifeleap::{Error, Int};
///
/// let error = "9^9^9".parse::<Int>().unwrap_err();
/// assert!(matches!(error, Error::Limit { .. }));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A fault at a known place in a file.
    #[error("{file}:{line}:{column}: {problem}\n  hint: {hint}")]
    #[non_exhaustive]
    Syntax {
        /// The file's name.
        file: String,
        /// The line, counted from 1.
        line: usize,
        /// The column, counted from 1.
        column: usize,
        /// What was found.
        problem: String,
        /// What to do about it.
        hint: String,
        /// See [`Error::problem`] and [`Error::hint`].
        #[doc(hidden)]
        phrases: Box<[Phrase; 2]>,
    },
    /// A value or a request that makes no sense.
    #[error("{problem}\n  hint: {hint}")]
    #[non_exhaustive]
    Invalid {
        /// What is wrong.
        problem: String,
        /// What to do about it.
        hint: String,
        /// See [`Error::problem`] and [`Error::hint`].
        #[doc(hidden)]
        phrases: Box<[Phrase; 2]>,
    },
    /// A request that makes sense, but is past one of the documented limits.
    #[error("{problem}\n  hint: {hint}")]
    #[non_exhaustive]
    Limit {
        /// Which limit, and by how much.
        problem: String,
        /// What to do about it.
        hint: String,
        /// See [`Error::problem`] and [`Error::hint`].
        #[doc(hidden)]
        phrases: Box<[Phrase; 2]>,
    },
    /// The work does not fit in the memory limit, even with every cache dropped.
    #[error("{}\n  hint: {}", self.problem(), self.hint().unwrap_or_default())]
    #[non_exhaustive]
    OutOfMemory {
        /// The limit, in bytes.
        limit: u64,
    },
    /// A file could not be read or written.
    #[error("{file}: {source}\n  hint: {}", io_hint(source))]
    #[non_exhaustive]
    Io {
        /// The file's name.
        file: String,
        /// What the operating system said.
        source: io::Error,
    },
    /// The interrupt flag was raised.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// What went wrong, with its place if it has one.
    pub fn problem(&self) -> Phrase {
        match self {
            Self::Syntax { file, line, column, phrases, .. } => {
                phrase![format!("{file}:{line}:{column}: "), phrases[0].clone()]
            }
            Self::Invalid { phrases, .. } | Self::Limit { phrases, .. } => phrases[0].clone(),
            Self::OutOfMemory { limit } => {
                format!("this does not fit in the memory limit of {}", format_bytes(*limit)).into()
            }
            Self::Io { file, source } => format!("{file}: {source}").into(),
            Self::Interrupted => self.to_string().into(),
        }
    }

    /// The way out. An interruption has none.
    pub fn hint(&self) -> Option<Phrase> {
        match self {
            Self::Syntax { phrases, .. }
            | Self::Invalid { phrases, .. }
            | Self::Limit { phrases, .. } => Some(phrases[1].clone()),
            Self::OutOfMemory { .. } => Some(phrase![
                "allow more with ",
                Term::MemoryLimit,
                " if more is free, or ask for less"
            ]),
            Self::Io { source, .. } => Some(io_hint(source).into()),
            Self::Interrupted => None,
        }
    }

    pub(crate) fn syntax(
        file: impl Into<String>,
        (line, column): (usize, usize),
        problem: impl Into<Phrase>,
        hint: impl Into<Phrase>,
    ) -> Self {
        let (problem, hint, phrases) = texts_and_phrases(problem, hint);
        Self::Syntax { file: file.into(), line, column, problem, hint, phrases }
    }

    pub(crate) fn invalid(problem: impl Into<Phrase>, hint: impl Into<Phrase>) -> Self {
        let (problem, hint, phrases) = texts_and_phrases(problem, hint);
        Self::Invalid { problem, hint, phrases }
    }

    pub(crate) fn limit(problem: impl Into<Phrase>, hint: impl Into<Phrase>) -> Self {
        let (problem, hint, phrases) = texts_and_phrases(problem, hint);
        Self::Limit { problem, hint, phrases }
    }

    pub(crate) fn io(file: impl AsRef<Path>, source: io::Error) -> Self {
        Self::Io { file: file.as_ref().display().to_string(), source }
    }

    /// A failed read or write. One of our own errors that the stream has wrapped comes back as itself.
    pub(crate) fn of_stream(file: impl AsRef<Path>, source: io::Error) -> Self {
        source.downcast().unwrap_or_else(|source| Self::io(file, source))
    }

    /// The same for an output that has no name here.
    pub(crate) fn of_output(source: io::Error) -> Self {
        Self::of_stream(UNNAMED_OUTPUT, source)
    }

    /// The same complaint with a place, such as `check.leap:3`, before the problem. An error that
    /// callers tell by its variant, such as a lack of memory, becomes [`Error::Invalid`].
    pub(crate) fn located(&self, place: &str) -> Self {
        Self::invalid(
            phrase![format!("{place}: "), self.problem()],
            self.hint().unwrap_or_default(),
        )
    }
}

fn texts_and_phrases(
    problem: impl Into<Phrase>,
    hint: impl Into<Phrase>,
) -> (String, String, Box<[Phrase; 2]>) {
    let phrases: [Phrase; 2] = [problem.into(), hint.into()];
    (phrases[0].to_string(), phrases[1].to_string(), Box::new(phrases))
}

fn io_hint(error: &io::Error) -> &'static str {
    use io::ErrorKind::*;
    match error.kind() {
        NotFound | NotADirectory => "check the spelling, and that the folder exists",
        PermissionDenied | ReadOnlyFilesystem => "check the permissions, or choose another place",
        IsADirectory => "name a file, not a folder",
        StorageFull | QuotaExceeded | FileTooLarge => "make room, or choose another place",
        _ => "check the file and try again",
    }
}

/// A size for messages, such as `1.5 GB`, in the binary units that `--memory` takes.
pub(crate) fn format_bytes(bytes: u64) -> String {
    match bytes {
        0..0x10_0000 => format!("{} kB", bytes.div_ceil(1 << 10)),
        0x10_0000..0x4000_0000 => format!("{} MB", bytes >> 20),
        _ => format!("{:.1} GB", bytes as f64 / f64::from(1 << 30)),
    }
}
