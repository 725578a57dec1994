//! The result of a search. Its fields are also what `soups::saved` reads back.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;

use super::value::{List, Record, ToValue, Value};
use crate::analysis::{Findings, ObjectCounts, SearchSettings, Supply, common_name};
use crate::error::{Error, Result};
use crate::geometry::Int;
use crate::phrase::{Term, phrase, quoted};
use crate::rule::Rule;

/// An object is rare if it turns up once, or at most once in this many soups.
const SOUPS_PER_RARITY: u64 = 1000;

/// How many seeds are listed for each apgcode.
const SEEDS_LISTED: usize = 3;

/// What a [`Search`](super::Search) found, or several together.
///
/// ```
/// use lifeleap::Universe;
/// use lifeleap::operations::{Operation, Search};
///
/// let mut search = Search::new();
/// (search.seed, search.range) = (Some("lifeleap".into()), 0..5);
/// let mut total = search.run(&Universe::default())?;
/// search.range = 5..10;
/// total.merge(search.run(&Universe::default())?)?;
/// assert_eq!(total.soups(), 10);
/// assert!(total.census().iter().any(|entry| entry.name == Some("block")));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone)]
pub struct SearchResult {
    pub(super) search: SearchSettings,
    pub(super) findings: Findings,
}

/// One kind of object, or of growth, in a [`SearchResult`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CensusEntry {
    /// Its apgcode.
    pub apgcode: String,
    /// Its common name, if it is a built-in pattern.
    pub name: Option<&'static str>,
    /// How many there were.
    pub count: u64,
    /// Whether there was one, or at most one in a thousand soups.
    pub is_rare: bool,
    /// The first few soups that had one.
    pub seeds: Vec<String>,
}

/// How long one soup of a [`SearchResult`] took to settle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lifespan {
    /// The soup's seed.
    pub seed: String,
    /// The generation at which it settled.
    pub generations: u64,
}

impl SearchResult {
    /// The text that each soup's seed starts with.
    pub fn seed(&self) -> &str {
        &self.search.root
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.search.rule
    }

    /// Catagolue's name for the soups' symmetry. That of a list of patterns has `stdin` in it.
    pub fn symmetry(&self) -> String {
        self.search.supply.name()
    }

    /// The generation by which a soup had to settle.
    pub fn max(&self) -> u64 {
        self.search.max_generations
    }

    /// The soups' numbers, in order. No two ranges overlap or touch.
    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        self.findings.ranges.iter()
    }

    /// How many soups were run.
    pub fn soups(&self) -> u64 {
        self.findings.soups()
    }

    /// How many objects they left.
    pub fn objects(&self) -> u64 {
        self.findings.objects.total()
    }

    /// Each kind of object, the commonest first.
    pub fn census(&self) -> Vec<CensusEntry> {
        self.entries(&self.findings.objects, SEEDS_LISTED)
    }

    /// The soups that keep growing, by their `yl` or `zz_` codes, the commonest first. A code is an
    /// estimate. These soups are also among the [unsettled](Self::unsettled) ones.
    pub fn growing(&self) -> Vec<CensusEntry> {
        self.entries(&self.findings.growing, SEEDS_LISTED)
    }

    /// If a list of patterns was searched, the RLE of the one with this seed. It is kept for every
    /// seed that the result names.
    pub fn pattern(&self, seed: &str) -> Option<&str> {
        let number = seed.strip_prefix(self.seed())?.parse().ok()?;
        self.findings.patterns.get(&number).map(String::as_str)
    }

    /// The ten longest-lived soups, the longest first.
    pub fn longest(&self) -> Vec<Lifespan> {
        let lifespan =
            |&(Reverse(generations), soup)| Lifespan { seed: self.search.seed(soup), generations };
        self.findings.records.iter().map(lifespan).collect()
    }

    /// How many soups did not settle.
    pub fn unsettled_count(&self) -> u64 {
        self.findings.unsettled_count
    }

    /// The seeds of the first thousand of those.
    pub fn unsettled(&self) -> Vec<String> {
        self.seeds(&self.findings.unsettled)
    }

    /// Adds a search of other soups with the same seed, rule, symmetry and `max`. The sum is the
    /// same in any order, and the time follows the size of `other`.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        if other.search != self.search {
            let (new, old) = (settings(&other.search), settings(&self.search));
            let hint = phrase![
                "merge only searches with the same seed, rule, symmetry and ",
                Term::Option("max")
            ];
            return Err(Error::invalid(
                format!("it has {new}, but the results before it have {old}"),
                hint,
            ));
        }
        if let Some(both) = other.ranges().find_map(|range| self.findings.ranges.overlap(&range)) {
            let problem = format!("the soups {both:?} overlap a result before it");
            return Err(Error::invalid(
                problem,
                "leave one of the two out, so that no soup counts twice",
            ));
        }
        self.findings.add(other.findings);
        Ok(())
    }

    fn seeds(&self, soups: &[u64]) -> Vec<String> {
        soups.iter().map(|soup| self.search.seed(*soup)).collect()
    }

    fn entries(&self, counts: &ObjectCounts, seeds: usize) -> Vec<CensusEntry> {
        let rare_count = (self.soups() / SOUPS_PER_RARITY).max(1);
        let mut entries: Vec<CensusEntry> = (counts.0.iter())
            .map(|(apgcode, (count, samples))| CensusEntry {
                apgcode: apgcode.clone(),
                name: common_name(apgcode, self.rule()),
                count: *count,
                is_rare: *count <= rare_count,
                seeds: self.seeds(&samples[..samples.len().min(seeds)]),
            })
            .collect();
        entries.sort_by_cached_key(|entry| (Reverse(entry.count), entry.apgcode.clone()));
        entries
    }

    /// The fields, with up to so many seeds for each apgcode.
    pub(super) fn fields(&self, seeds: usize) -> Record {
        let range = |Range { start, end }: Range<u64>| {
            Record::new().field("start", Int::from(start)).field("end", Int::from(end))
        };
        let growth = |CensusEntry { apgcode, count, seeds, .. }| {
            Record::new().field("apgcode", apgcode).field("count", count).field("seeds", seeds)
        };
        let growing = self.entries(&self.findings.growing, seeds).into_iter().map(growth);
        let pattern = |soup: u64| {
            let rle = self.findings.patterns.get(&soup)?;
            Some(Record::new().field("seed", self.search.seed(soup)).field("rle", rle))
        };
        let patterns = matches!(self.search.supply, Supply::List(_))
            .then(|| List::of(self.findings.named_soups(seeds).into_iter().filter_map(pattern)));
        Record::new()
            .field("seed", self.seed())
            .field("rule", self.rule())
            .field("symmetry", self.symmetry())
            .field("max", Int::from(self.max()))
            .field("ranges", List::of(self.ranges().map(range)))
            .field("soups", self.soups())
            .field("objects", self.objects())
            .field("census", self.entries(&self.findings.objects, seeds))
            .field("longest", self.longest())
            .field("unsettled_count", self.unsettled_count())
            .field("unsettled", self.unsettled())
            .field("growing", List::of(growing))
            .field("patterns", patterns)
    }
}

/// What two searches must have in common, in words.
pub(super) fn settings(
    SearchSettings { root, rule, supply, max_generations }: &SearchSettings,
) -> String {
    let (root, symmetry) = (quoted(root), supply.name());
    format!("seed {root}, rule {rule}, symmetry {symmetry} and max {max_generations}")
}

impl fmt::Debug for SearchResult {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("SearchResult");
        fields.field("seed", &self.seed()).field("soups", &self.soups()).finish_non_exhaustive()
    }
}

impl ToValue for SearchResult {
    fn to_value(&self) -> Value {
        self.fields(SEEDS_LISTED).into()
    }
}

impl ToValue for CensusEntry {
    fn to_value(&self) -> Value {
        Record::new()
            .field("apgcode", &self.apgcode)
            .field("name", self.name)
            .field("count", self.count)
            .field("rare", self.is_rare)
            .field("seeds", &self.seeds)
            .into()
    }
}

impl ToValue for Lifespan {
    fn to_value(&self) -> Value {
        Record::new()
            .field("seed", &self.seed)
            .field("lifespan", Int::from(self.generations))
            .into()
    }
}
