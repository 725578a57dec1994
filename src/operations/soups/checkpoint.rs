//! The file in which a search keeps its totals, so that it can go on after any kind of end.
//!
//! It is one line of JSON: the field `checkpoint`, which is the format's version, the fields of the
//! result with every seed that is kept, and `digest`.

use std::fs::File;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::saved::{CHECKPOINT_VERSION, Resumption, read_each};
use crate::analysis::{Findings, SearchSettings};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::formats::write_atomically;
use crate::operations::census::{SearchResult, settings};
use crate::operations::value::{Record, Value};
use crate::phrase::{Phrase, Term, phrase};

/// With no path, it has nothing and saves nothing.
pub(super) struct Checkpoint {
    path: Option<PathBuf>,
    /// What was in the file, until it is resumed.
    saved: Option<SearchResult>,
    digest: Option<String>,
    is_failing: AtomicBool,
    control: Control,
}

impl Checkpoint {
    /// A file that is missing or empty is the start of a search.
    pub(super) fn open(path: Option<&Path>, control: &Control) -> Result<Self> {
        let mut checkpoint = Self {
            path: path.map(Path::to_owned),
            saved: None,
            digest: None,
            is_failing: AtomicBool::new(false),
            control: control.clone(),
        };
        let Some(path) = path else { return Ok(checkpoint) };
        let name = path.display().to_string();
        match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(checkpoint),
            Err(error) => return Err(Error::io(path, error)),
            Ok(metadata) if !metadata.is_file() => {
                return Err(Error::invalid(format!("{name} is not a plain file"), another_file()));
            }
            Ok(metadata) if metadata.len() == 0 => return Ok(checkpoint),
            Ok(_) => {}
        }
        let file = File::open(path).map_err(|error| Error::io(path, error))?;
        let read = read_each(file, &name, control, |result, resumption| match resumption {
            Some(Resumption { digest }) if checkpoint.saved.is_none() => {
                (checkpoint.saved, checkpoint.digest) = (Some(result), digest);
                Ok(())
            }
            _ => Err(Error::invalid("it holds results, but is not a checkpoint", another_file())),
        });
        read.map(|()| checkpoint).map_err(|error| match error {
            Error::Syntax { .. } | Error::Invalid { .. } => {
                Error::invalid(error.problem(), another_file())
            }
            other => other,
        })
    }

    pub(super) fn is_kept(&self) -> bool {
        self.path.is_some()
    }

    /// The root of the seeds that were saved.
    pub(super) fn root(&self) -> Option<&str> {
        self.saved.as_ref().map(SearchResult::seed)
    }

    /// The digest of the listed patterns that were saved.
    pub(super) fn digest(&self) -> Option<&str> {
        self.digest.as_deref()
    }

    /// Gives an empty result the saved findings, which must be for the start of `range`. It saves
    /// at once, so that a file which cannot be written is found out before any work is done.
    pub(super) fn resume(&mut self, result: &mut SearchResult, range: &Range<u64>) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        if let Some(saved) = self.saved.take() {
            let name = path.display();
            if saved.search != result.search {
                let (old, new) = (settings(&saved.search), settings(&result.search));
                let problem = format!("{name} is of a search with {old}, but this one has {new}");
                let hint = phrase!["give the same options, or ", another_file()];
                return Err(Error::invalid(problem, hint));
            }
            let is_foreign = |done: &Range<u64>| done.start != range.start || done.end > range.end;
            if let Some(done) = saved.ranges().find(is_foreign) {
                let problem =
                    format!("{name} has the soups {done:?}, which do not start this range");
                let hint = phrase![
                    "give a ",
                    Term::Option("range"),
                    format!(" from {} to {} or beyond, or ", done.start, done.end),
                    another_file()
                ];
                return Err(Error::invalid(problem, hint));
            }
            result.findings = saved.findings;
        }
        write(path, result, self.digest.clone())
    }

    /// A failure is only a warning: the search has its totals, and a later save may succeed.
    pub(super) fn save(
        &self,
        search: &SearchSettings,
        findings: &Findings,
        digest: Option<String>,
    ) {
        let Some(path) = &self.path else { return };
        let result = SearchResult { search: search.clone(), findings: findings.clone() };
        let written = write(path, &result, digest);
        if !self.is_failing.swap(written.is_err(), Relaxed)
            && let Err(error) = written
        {
            let message = phrase!["the checkpoint was not saved: ", error.problem()];
            self.control.warn(WarningKind::Output, message);
        }
    }
}

fn write(path: &Path, result: &SearchResult, digest: Option<String>) -> Result<()> {
    let version = Record::new().field("checkpoint", CHECKPOINT_VERSION);
    let fields = version.followed_by(result.fields(usize::MAX)).field("digest", digest);
    write_atomically(path, |file| {
        Value::from(fields).write_json(&mut *file)?;
        file.write_all(b"\n").map_err(Error::of_output)
    })
}

fn another_file() -> Phrase {
    phrase!["name another file with ", Term::Option("checkpoint")]
}
