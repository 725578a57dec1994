//! Reads the JSON results of searches back, and adds them up.

use std::cell::Cell;
use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::census::SearchResult;
use super::declaration::operation;
use crate::analysis::{Findings, Search};
use crate::control::{Control, Reservation};
use crate::error::{Error, Result};
use crate::phrase::{Phrase, Term, excerpt, phrase, quoted};
use crate::universe::Universe;

/// A file of results is read this far at most.
const MAX_RESULT_BYTES: u64 = 256 << 20;

/// The most memory that a byte of JSON takes once it is read: `"",` becomes a string in a list that
/// may be half empty.
const MEMORY_PER_BYTE: u64 = 16;

/// What the total takes for each range and each kind of object, here and as a [`Value`](super::Value).
const BYTES_PER_RANGE: u64 = 512;
const BYTES_PER_OBJECT: u64 = 2048;

/// Memory below this is left to the program's own allowance, so that a small limit still merges.
const UNCOUNTED_BYTES: u64 = 2 << 20;

operation! {
    /// Add up the JSON results of searches over different ranges
    Standalone "merge": Merge -> SearchResult;
    required {
        /// Files of JSON from `search` or `merge`, each with one result or more
        #[parameter(value_name = "FILE")]
        files: Vec<PathBuf>,
    }
}

impl Merge {
    fn perform(&self, current: &Universe) -> Result<SearchResult> {
        self.read_with(current.pattern().control(), Self::open)
    }

    /// A file, and what errors call it.
    pub(crate) fn open(path: &Path) -> Result<(Box<dyn Read>, String)> {
        let file = File::open(path).map_err(|error| Error::io(path, error))?;
        Ok((Box::new(file), path.display().to_string()))
    }

    /// `open` stands in for [`Merge::open`].
    pub(crate) fn read_with(
        &self,
        control: &Control,
        open: impl Fn(&Path) -> Result<(Box<dyn Read>, String)>,
    ) -> Result<SearchResult> {
        let mut total = Total { result: None, bytes: 0, memory: control.reserve(0)? };
        for path in &self.files {
            let (source, name) = open(path)?;
            total.add_file(source, &name, control)?;
        }
        total
            .result
            .ok_or_else(|| Error::invalid("there is nothing to merge", "name a file or more"))
    }
}

struct Total {
    result: Option<SearchResult>,
    /// What the kinds of object take.
    bytes: u64,
    memory: Reservation,
}

impl Total {
    fn add_file(&mut self, source: impl Read, name: &str, control: &Control) -> Result<()> {
        let unparsed = Cell::new(0);
        let source = Metered {
            source: source.take(MAX_RESULT_BYTES),
            bytes: &unparsed,
            memory: control.reserve(0)?,
        };
        let mut results = serde_json::Deserializer::from_reader(BufReader::new(source))
            .into_iter::<Saved>()
            .peekable();
        if results.peek().is_none() {
            let hint = "run that search again, or leave it out";
            return Err(Error::invalid(format!("{name}: it is empty"), hint));
        }
        for saved in results {
            control.check()?;
            let restored = saved.map_err(|error| unreadable(name, error))?.restore();
            let result = restored.map_err(|problem| Error::invalid(problem, not_a_result_hint()));
            result.and_then(|result| self.add(result)).map_err(|error| error.located(name))?;
            unparsed.set(0);
        }
        Ok(())
    }

    fn add(&mut self, result: SearchResult) -> Result<()> {
        let known = self.result.as_ref().map(|total| &total.findings);
        let new_codes = (result.findings.objects.keys())
            .filter(|apgcode| known.is_none_or(|known| !known.objects.contains_key(*apgcode)));
        let cost = |apgcode: &String| 4 * (apgcode.len() + 3 * result.seed().len()) as u64;
        self.bytes += new_codes.map(|apgcode| BYTES_PER_OBJECT + cost(apgcode)).sum::<u64>();
        let ranges = known.map_or(0, |known| known.ranges.count()) + result.findings.ranges.count();
        let bytes = self.bytes + BYTES_PER_RANGE * ranges as u64;
        self.memory.resize(bytes.saturating_sub(UNCOUNTED_BYTES))?;
        match &mut self.result {
            Some(total) => total.merge(result)?,
            None => self.result = Some(result),
        }
        Ok(())
    }
}

/// Reserves the memory for a result as its JSON is read.
struct Metered<'a, R> {
    source: R,
    /// How much has been read since the last result ended.
    bytes: &'a Cell<u64>,
    memory: Reservation,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.bytes.update(|bytes| bytes + count as u64);
        let needed = (self.bytes.get() * MEMORY_PER_BYTE).saturating_sub(UNCOUNTED_BYTES);
        self.memory.resize(needed).map_err(io::Error::other)?;
        Ok(count)
    }
}

fn not_a_result_hint() -> Phrase {
    phrase![
        Term::Operation("merge"),
        " takes the result of ",
        Term::Operation("search"),
        " as JSON"
    ]
}

fn unreadable(file: &str, error: serde_json::Error) -> Error {
    if error.is_io() {
        return io::Error::from(error).downcast().unwrap_or_else(|error| Error::io(file, error));
    }
    let (place, message) = ((error.line(), error.column().max(1)), error.to_string());
    if error.is_eof() {
        let hint = "run that search again, or split a file of over 256 MB";
        return Error::syntax(file, place, "the result is cut short", hint);
    }
    let (cause, _) = message.rsplit_once(" at line ").unwrap_or((&message, ""));
    let problem = format!("not the result of a search: {}", excerpt(cause));
    Error::syntax(file, place, problem, not_a_result_hint())
}

#[derive(Deserialize)]
struct Saved {
    seed: String,
    rule: String,
    max: SavedNumber,
    ranges: Vec<SavedRange>,
    census: Vec<SavedObject>,
    longest: Vec<SavedLifespan>,
    unsettled_count: u64,
    unsettled: Vec<String>,
}

#[derive(Deserialize)]
struct SavedRange {
    start: SavedNumber,
    end: SavedNumber,
}

#[derive(Deserialize)]
struct SavedObject {
    apgcode: String,
    count: u64,
    seeds: Vec<String>,
}

#[derive(Deserialize)]
struct SavedLifespan {
    seed: String,
    lifespan: SavedNumber,
}

/// Commands write a decimal string, but a script's own JSON has a number.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number")]
enum SavedNumber {
    Text(String),
    Number(u64),
}

impl SavedNumber {
    fn value(&self) -> Result<u64, String> {
        match self {
            Self::Text(text) => {
                text.parse().map_err(|_| format!("{} is not a number", quoted(text)))
            }
            Self::Number(number) => Ok(*number),
        }
    }
}

impl Saved {
    /// The error is the problem alone.
    fn restore(self) -> Result<SearchResult, String> {
        let soup = |seed: &String| {
            let foreign = || format!("{} is not one of its seeds", quoted(seed));
            seed.strip_prefix(&self.seed).and_then(|rest| rest.parse().ok()).ok_or_else(foreign)
        };
        let mut findings =
            Findings { unsettled_count: self.unsettled_count, ..Findings::default() };
        let mut last_end = 0;
        for SavedRange { start, end } in &self.ranges {
            let range = start.value()?..end.value()?;
            if range.is_empty() || range.start < last_end {
                return Err(format!("the range {range:?} is empty or out of order"));
            }
            last_end = range.end;
            findings.ranges.insert(range);
        }
        for SavedObject { apgcode, count, seeds } in &self.census {
            let samples = seeds.iter().map(soup).collect::<Result<_, _>>()?;
            if findings.objects.insert(apgcode.clone(), (*count, samples)).is_some() {
                return Err(format!("{} is in its census twice", quoted(apgcode)));
            }
        }
        for SavedLifespan { seed, lifespan } in &self.longest {
            findings.records.push((Reverse(lifespan.value()?), soup(seed)?));
        }
        findings.unsettled = self.unsettled.iter().map(soup).collect::<Result<_, _>>()?;
        let rule =
            self.rule.parse().map_err(|_| format!("{} is not a rule", quoted(&self.rule)))?;
        let search = Search { rule, max_generations: self.max.value()?, root: self.seed };
        // Adding puts the lists in order and cuts them to length.
        let mut result = SearchResult { search, findings: Findings::default() };
        result.findings.add(findings);
        Ok(result)
    }
}
