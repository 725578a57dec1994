//! Sentences that name options and actions as data, so that each front end can use its own words.

mod quoting;
mod suggestion;

use std::fmt;

#[cfg(feature = "pictures")]
pub(crate) use quoting::shortened;
pub(crate) use quoting::{excerpt, printable, quoted};
pub(crate) use suggestion::{did_you_mean, nearest, nearest_all, plain};

/// Something that a user can set or do, whose name depends on the front end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Term {
    /// An option of the operation at hand, by its field's name, such as `region`.
    Option(&'static str),
    /// An operation, by its name, such as `crop`.
    Operation(&'static str),
    /// The memory limit.
    MemoryLimit,
    /// Turning colour mode off.
    ColourOff,
    /// Leaving a bounded grid for the infinite plane.
    InfinitePlane,
    /// The folders in which rule files are sought.
    RuleFolders,
}

/// The term as a Rust program knows it.
impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Option(name) | Self::Operation(name) => write!(formatter, "`{name}`"),
            Self::MemoryLimit => formatter.write_str("`Options::memory`"),
            Self::ColourOff => formatter.write_str("`with_colour(false)`"),
            Self::InfinitePlane => formatter.write_str("a rule with no grid"),
            Self::RuleFolders => formatter.write_str("`Context::with_rule_folders`"),
        }
    }
}

/// Text with [`Term`]s in it. It displays in Rust's words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase(Vec<Fragment>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Fragment {
    Text(String),
    Term(Term),
}

impl Phrase {
    /// The text, with each term as `word` gives it.
    pub fn worded(&self, word: impl Fn(Term) -> String) -> String {
        let text = |piece: &Fragment| match piece {
            Fragment::Text(text) => text.clone(),
            Fragment::Term(term) => word(*term),
        };
        self.0.iter().map(text).collect()
    }

    pub(crate) fn then(mut self, next: impl Into<Self>) -> Self {
        self.0.extend(next.into().0);
        self
    }
}

/// Joins texts, terms and phrases: `phrase!["save a part with ", Term::Option("region")]`.
macro_rules! phrase {
    [$($piece:expr),+ $(,)?] => { $crate::phrase::Phrase::default()$(.then($piece))+ };
}
pub(crate) use phrase;

impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.worded(|term| term.to_string()))
    }
}

impl From<Term> for Phrase {
    fn from(term: Term) -> Self {
        Self(vec![Fragment::Term(term)])
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self(vec![Fragment::Text(text)])
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}
