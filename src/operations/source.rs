//! Where a pattern that an operation needs comes from.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::change::{chosen_rule, with_rule};
use crate::catalogue;
use crate::control::Control;
use crate::error::Result;
use crate::event::WarningKind;
use crate::formats::{self, Loaded, ReadOptions};
use crate::rule::Rule;
use crate::universe::Universe;

/// What errors call it.
pub(crate) const STANDARD_INPUT: &str = "standard input";

/// A pattern, or the way to one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// A file's name, a built-in name, RLE text, an apgcode or a board code. An existing file wins.
    Text(String),
    /// A file, and nothing else.
    File(PathBuf),
    /// All that is left of standard input.
    StandardInput,
    /// A pattern that is already loaded.
    Universe(Box<Universe>),
}

impl Source {
    /// Reads the pattern into the context of `current`. `rule` wins over the pattern's own.
    pub(crate) fn open(&self, current: &Universe, rule: Option<&Rule>) -> Result<Universe> {
        self.open_keeping(current, rule, false)
    }

    /// As [`open`](Self::open), and History and Super keep their marks if asked.
    pub(crate) fn open_keeping(
        &self,
        current: &Universe,
        rule: Option<&Rule>,
        keeps_marks: bool,
    ) -> Result<Universe> {
        let options = || ReadOptions { keeps_marks, ..read_options(current, rule) };
        match self {
            Self::Text(text) => catalogue::open(text, &options()).map(announce),
            Self::File(path) => formats::read_file(path, &options()).map(announce),
            Self::StandardInput => {
                formats::read_stream(io::stdin().lock(), STANDARD_INPUT, &options()).map(announce)
            }
            Self::Universe(universe) => {
                let universe = universe.in_context(current.context())?;
                match rule {
                    Some(rule) if let Some(own) = universe.rule().standing_for(rule) => {
                        with_rule(&universe, own)
                    }
                    Some(rule) => with_rule(&universe, chosen_rule(&universe, rule, keeps_marks)?),
                    None => Ok(universe),
                }
            }
        }
    }
}

/// A file to read, and what errors call it.
pub(crate) fn open_named(path: &Path, control: &Control) -> Result<(Box<dyn Read>, String)> {
    Ok((formats::open_file(path, control)?, path.display().to_string()))
}

/// Typed text that names no rule gets that of `current`, and an image keeps its colours if that is
/// in colour mode.
pub(crate) fn read_options(current: &Universe, rule: Option<&Rule>) -> ReadOptions {
    ReadOptions {
        context: current.context().clone(),
        default_rule: current.rule().clone(),
        rule_in_force: Some(current.rule().clone()),
        rule: rule.cloned(),
        keeps_marks: false,
        coloured: current.pattern().is_coloured(),
    }
}

/// Tells the observer what was odd in a pattern that has been read.
pub(crate) fn announce(Loaded { universe, notes }: Loaded) -> Universe {
    for note in notes {
        universe.pattern().control().warn(WarningKind::Input, note);
    }
    universe
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// What is not UTF-8 can only be a file's name.
impl From<&OsStr> for Source {
    fn from(text: &OsStr) -> Self {
        text.to_str().map_or_else(|| Self::File(text.into()), Self::from)
    }
}

impl From<&Path> for Source {
    fn from(path: &Path) -> Self {
        Self::File(path.to_owned())
    }
}

impl From<Universe> for Source {
    fn from(universe: Universe) -> Self {
        Self::Universe(Box::new(universe))
    }
}

impl From<&Universe> for Source {
    fn from(universe: &Universe) -> Self {
        universe.clone().into()
    }
}
