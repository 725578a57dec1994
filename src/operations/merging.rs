//! Adds up the saved results of searches.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::census::SearchResult;
use super::declaration::operation;
use super::soups::haul;
use super::soups::saved::{UNCOUNTED_BYTES, read_each};
use super::source::open_named;
use crate::analysis::{Findings, ObjectCounts};
use crate::control::{Control, Reservation};
use crate::error::{Error, Result};
use crate::universe::Universe;

/// What the total takes for each range and each kind of object, here and as a [`Value`](super::Value).
const BYTES_PER_RANGE: u64 = 512;
const BYTES_PER_OBJECT: u64 = 2048;

operation! {
    /// Add up the JSON results of searches over different ranges
    Standalone "merge": Merge -> SearchResult;
    required {
        /// Checkpoints, or files of JSON from `search` or `merge` with one result or more
        #[parameter(value_name = "FILE")]
        files: Vec<PathBuf>,
    }
    optional {
        /// Also write the total to this file, as a Catagolue haul
        #[parameter(value_name = "FILE")]
        haul: Option<PathBuf>,
    }
}

impl Merge {
    fn perform(&self, current: &Universe) -> Result<SearchResult> {
        let control = current.pattern().control();
        self.read_with(control, |path| open_named(path, control))
    }

    /// `open` stands in for [`open_named`].
    pub(crate) fn read_with(
        &self,
        control: &Control,
        open: impl Fn(&Path) -> Result<(Box<dyn Read>, String)>,
    ) -> Result<SearchResult> {
        let mut total = RunningTotal { result: None, bytes: 0, memory: control.reserve(0)? };
        for path in &self.files {
            let (source, name) = open(path)?;
            read_each(source, &name, control, |result, _| total.add(result))?;
        }
        let nothing = || Error::invalid("there is nothing to merge", "name a file or more");
        let result = total.result.ok_or_else(nothing)?;
        self.haul.as_ref().map_or(Ok(()), |path| haul::write(path, &result))?;
        Ok(result)
    }
}

struct RunningTotal {
    result: Option<SearchResult>,
    /// What the kinds of object take.
    bytes: u64,
    memory: Reservation,
}

impl RunningTotal {
    fn add(&mut self, result: SearchResult) -> Result<()> {
        let known = self.result.as_ref().map(|total| &total.findings);
        let cost_of_new = |counts: fn(&Findings) -> &ObjectCounts| -> u64 {
            let is_new =
                |apgcode: &&String| known.is_none_or(|it| !counts(it).0.contains_key(*apgcode));
            let cost = |apgcode: &String| 4 * (apgcode.len() + 3 * result.seed().len()) as u64;
            counts(&result.findings)
                .0
                .keys()
                .filter(is_new)
                .map(|it| BYTES_PER_OBJECT + cost(it))
                .sum()
        };
        self.bytes += cost_of_new(|it| &it.objects) + cost_of_new(|it| &it.growing);
        let patterns =
            known.into_iter().chain([&result.findings]).flat_map(|it| it.patterns.values());
        let patterns: usize = patterns.map(|rle| 2 * rle.len()).sum();
        let ranges = known.map_or(0, |known| known.ranges.count()) + result.findings.ranges.count();
        let bytes = self.bytes + patterns as u64 + BYTES_PER_RANGE * ranges as u64;
        self.memory.resize(bytes.saturating_sub(UNCOUNTED_BYTES))?;
        match &mut self.result {
            Some(total) => total.merge(result)?,
            None => self.result = Some(result),
        }
        Ok(())
    }
}
