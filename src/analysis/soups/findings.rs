//! The totals of a search, which add up to the same in any order.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ahash::AHashMap;

/// How many of the longest-lived soups are listed.
const RECORDS_KEPT: usize = 10;

/// How many soups are kept for each apgcode, which is as many as a haul lists.
const SAMPLES_KEPT: usize = 10;

/// How many of the soups that did not settle are listed. All are counted.
const UNSETTLED_KEPT: usize = 1000;

/// Soups' numbers, as the start and end of ranges that neither overlap nor touch.
#[derive(Clone, Default)]
pub(crate) struct Ranges(BTreeMap<u64, u64>);

impl Ranges {
    pub(crate) fn iter(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().map(|(start, end)| *start..*end)
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn contains(&self, number: u64) -> bool {
        self.0.range(..=number).next_back().is_some_and(|(_, end)| number < *end)
    }

    /// The first numbers of `range` that are here already.
    pub(crate) fn overlap(&self, range: &Range<u64>) -> Option<Range<u64>> {
        let before = self.0.range(..=range.start).next_back();
        let candidates = before.into_iter().chain(self.0.range(range.start..).next());
        candidates
            .map(|(start, end)| range.start.max(*start)..range.end.min(*end))
            .find(|both| !both.is_empty())
    }

    /// Adds numbers that are not here yet.
    pub(crate) fn insert(&mut self, range: Range<u64>) {
        if range.is_empty() {
            return;
        }
        let end = self.0.remove(&range.end).unwrap_or(range.end);
        let before =
            self.0.range(..range.start).next_back().filter(|(_, end)| **end == range.start);
        self.0.insert(before.map_or(range.start, |(start, _)| *start), end);
    }
}

/// By apgcode: how many there were, and the first soups that had one.
#[derive(Clone, Default)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub(crate) struct ObjectCounts(pub(crate) AHashMap<String, (u64, Vec<u64>)>);

impl ObjectCounts {
    pub(crate) fn total(&self) -> u64 {
        self.0.values().fold(0, |total, (count, _)| total.saturating_add(*count))
    }

    /// Counts one more. Soups come in rising order.
    pub(super) fn count(&mut self, apgcode: &str, soup: u64) {
        if let Some((count, samples)) = self.0.get_mut(apgcode) {
            *count += 1;
            if samples.len() < SAMPLES_KEPT && samples.last() != Some(&soup) {
                samples.push(soup);
            }
        } else {
            self.0.insert(apgcode.to_owned(), (1, vec![soup]));
        }
    }

    fn add(&mut self, other: Self) {
        for (apgcode, (count, samples)) in other.0 {
            let (total, kept) = self.0.entry(apgcode).or_default();
            *total = total.saturating_add(count);
            keep_least(kept, samples, SAMPLES_KEPT);
        }
    }
}

/// What some soups gave. A soup is named by its number.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    pub(crate) ranges: Ranges,
    /// What the soups that settled left.
    pub(crate) objects: ObjectCounts,
    /// The soups that keep growing. They are among those that did not settle.
    pub(crate) growing: ObjectCounts,
    /// Lifespans with their soups, the longest first.
    pub(crate) records: Vec<(Reverse<u64>, u64)>,
    pub(crate) unsettled_count: u64,
    /// The first soups that did not settle.
    pub(crate) unsettled: Vec<u64>,
    /// If the soups are a list of patterns, the RLE of each that is [named](Self::named_soups).
    pub(crate) patterns: BTreeMap<u64, String>,
}

impl Findings {
    pub(crate) fn soups(&self) -> u64 {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }

    /// Adds the findings for other soups. The sum is the same in any order.
    pub(crate) fn add(&mut self, other: Self) {
        other.ranges.iter().for_each(|range| self.ranges.insert(range));
        self.objects.add(other.objects);
        self.growing.add(other.growing);
        keep_least(&mut self.records, other.records, RECORDS_KEPT);
        self.unsettled_count = self.unsettled_count.saturating_add(other.unsettled_count);
        keep_least(&mut self.unsettled, other.unsettled, UNSETTLED_KEPT);
        if !other.patterns.is_empty() {
            self.patterns.extend(other.patterns);
            self.forget_unnamed_patterns();
        }
    }

    /// The soups that are in any of the lists, if so many are shown for each apgcode.
    pub(crate) fn named_soups(&self, samples: usize) -> BTreeSet<u64> {
        let counts = self.objects.0.values().chain(self.growing.0.values());
        let samples = counts.flat_map(|(_, soups)| soups.iter().take(samples));
        let records = self.records.iter().map(|(_, soup)| soup);
        samples.chain(records).chain(&self.unsettled).copied().collect()
    }

    pub(crate) fn forget_unnamed_patterns(&mut self) {
        let named = self.named_soups(SAMPLES_KEPT);
        self.patterns.retain(|soup, _| named.contains(soup));
    }

    pub(super) fn add_record(&mut self, lifespan: u64, soup: u64) {
        keep_least(&mut self.records, [(Reverse(lifespan), soup)], RECORDS_KEPT);
    }

    /// The lifespan below which a soup cannot be among the records, once they are full.
    pub(super) fn lifespan_to_beat(&self) -> Option<u64> {
        self.records.get(RECORDS_KEPT - 1).map(|(Reverse(lifespan), _)| *lifespan)
    }
}

fn keep_least<T: Ord>(kept: &mut Vec<T>, more: impl IntoIterator<Item = T>, count: usize) {
    kept.extend(more);
    // The stable sort is linear on a list that is made of two sorted ones.
    kept.sort();
    kept.dedup();
    kept.truncate(count);
}
