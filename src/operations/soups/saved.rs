//! Reads the JSON of searches and checkpoints back.

use std::cell::Cell;
use std::cmp::Reverse;
use std::io::{self, BufReader, Read};

use serde::Deserialize;

use crate::analysis::{Findings, ObjectCounts, SearchSettings, SoupSymmetry, Supply};
use crate::control::{Control, Reservation};
use crate::error::{Error, Result};
use crate::formats::TextReader;
use crate::operations::census::SearchResult;
use crate::phrase::{Phrase, Term, excerpt, phrase, quoted};
use crate::rule::Rule;

/// The version of the format of checkpoints, which is their field `checkpoint`.
pub(super) const CHECKPOINT_VERSION: u64 = 1;

/// A file of results is read this far at most.
const MAX_RESULT_BYTES: u64 = 256 << 20;

/// The most memory that a byte of JSON takes once it is read: `"",` becomes a string in a list that
/// may be half empty.
const MEMORY_PER_BYTE: u64 = 16;

/// Memory below this is left to the program's own allowance, so that a small limit still merges.
pub(in crate::operations) const UNCOUNTED_BYTES: u64 = 2 << 20;

/// What a checkpoint has besides its result.
pub(in crate::operations) struct Resumption {
    /// For a list, the digest of the patterns that have been run.
    pub(super) digest: Option<String>,
}

/// Visits each result in a file, of which there must be one. Any error names the file.
pub(in crate::operations) fn read_each(
    source: impl Read,
    name: &str,
    control: &Control,
    mut visit: impl FnMut(SearchResult, Option<Resumption>) -> Result<()>,
) -> Result<()> {
    let unparsed = Cell::new(0);
    let source = MeteredJson {
        source: TextReader::new(BufReader::new(source.take(MAX_RESULT_BYTES))),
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
        let mut saved = saved.map_err(|error| unreadable(name, error))?;
        let resumption = saved.checkpoint.map(|_| Resumption { digest: saved.digest.take() });
        let result =
            saved.restore().map_err(|problem| Error::invalid(problem, not_a_result_hint()));
        result.and_then(|result| visit(result, resumption)).map_err(|error| error.located(name))?;
        unparsed.set(0);
    }
    Ok(())
}

/// Reserves the memory for a result as its JSON is read.
struct MeteredJson<'a, R> {
    source: R,
    /// How much has been read since the last result ended.
    bytes: &'a Cell<u64>,
    memory: Reservation,
}

impl<R: Read> Read for MeteredJson<'_, R> {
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
        return Error::of_stream(file, io::Error::from(error));
    }
    let (place, message) = ((error.line(), error.column().max(1)), error.to_string());
    if error.is_eof() {
        let hint = "run that search again, or split a file of over 256 MB";
        return Error::syntax(file, place, "the result is cut short", hint);
    }
    let (cause, _) = message.rsplit_once(" at line ").unwrap_or((&message, ""));
    if cause.starts_with(UNKNOWN_VERSION) {
        let problem = format!("this is {cause}, and only version {CHECKPOINT_VERSION} is known");
        return Error::syntax(file, place, problem, "use the newer lifeleap that wrote it");
    }
    let problem = format!("not the result of a search: {}", excerpt(cause));
    Error::syntax(file, place, problem, not_a_result_hint())
}

#[derive(Deserialize)]
struct Saved {
    checkpoint: Option<KnownVersion>,
    digest: Option<String>,
    seed: String,
    /// Results from before there were symmetries have neither this nor `growing`.
    symmetry: Option<String>,
    rule: String,
    max: SavedNumber,
    ranges: Vec<SavedRange>,
    census: Vec<SavedObject>,
    longest: Vec<SavedLifespan>,
    unsettled_count: u64,
    unsettled: Vec<String>,
    #[serde(default)]
    growing: Vec<SavedObject>,
    patterns: Option<Vec<SavedPattern>>,
}

/// The version comes first in a checkpoint, so a later one is refused before its fields are read.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "u64")]
struct KnownVersion;

const UNKNOWN_VERSION: &str = "a checkpoint of version ";

impl TryFrom<u64> for KnownVersion {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        (version == CHECKPOINT_VERSION).then_some(Self).ok_or(format!("{UNKNOWN_VERSION}{version}"))
    }
}

#[derive(Deserialize)]
struct SavedPattern {
    seed: String,
    rle: String,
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
        let soup = |seed: &String| {
            let number = seed.strip_prefix(&self.seed).and_then(|rest| rest.parse().ok());
            let foreign = || format!("{} is not one of its seeds", quoted(seed));
            number.filter(|number| findings.ranges.contains(*number)).ok_or_else(foreign)
        };
        let counts = |entries: &[SavedObject]| {
            let mut counts = ObjectCounts::default();
            for SavedObject { apgcode, count, seeds } in entries {
                let samples = seeds.iter().map(soup).collect::<Result<_, _>>()?;
                if counts.0.insert(apgcode.clone(), (*count, samples)).is_some() {
                    return Err(format!("{} is in its census twice", quoted(apgcode)));
                }
            }
            Ok(counts)
        };
        (findings.objects, findings.growing) = (counts(&self.census)?, counts(&self.growing)?);
        for SavedPattern { seed, rle } in self.patterns.into_iter().flatten() {
            findings.patterns.insert(soup(&seed)?, rle);
        }
        for SavedLifespan { seed, lifespan } in &self.longest {
            findings.records.push((Reverse(lifespan.value()?), soup(seed)?));
        }
        findings.unsettled = self.unsettled.iter().map(soup).collect::<Result<_, _>>()?;
        let rule = Rule::parse_or_name(&self.rule)
            .map_err(|_| format!("{} is not a rule", quoted(&self.rule)))?;
        let supply = match &self.symmetry {
            Some(name) => {
                Supply::named(name).map_err(|_| format!("{} is not a symmetry", quoted(name)))?
            }
            None => Supply::Soups(SoupSymmetry::ASYMMETRIC),
        };
        let search =
            SearchSettings { rule, supply, max_generations: self.max.value()?, root: self.seed };
        // Adding puts the lists in order and cuts them to length.
        let mut result = SearchResult { search, findings: Findings::default() };
        result.findings.add(findings);
        Ok(result)
    }
}
