//! The totals of a search, which add up to the same in any order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// How many of the longest-lived soups are listed.
const RECORDS_KEPT: usize = 10;

/// How many soups are listed for each object.
const SAMPLES_KEPT: usize = 3;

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

/// What some soups gave. A soup is named by its number.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    pub(crate) ranges: Ranges,
    /// By apgcode: how many there were, and the first soups that had one.
    pub(crate) objects: BTreeMap<String, (u64, Vec<u64>)>,
    /// Lifespans with their soups, the longest first.
    pub(crate) records: Vec<(Reverse<u64>, u64)>,
    pub(crate) unsettled_count: u64,
    /// The first soups that did not settle.
    pub(crate) unsettled: Vec<u64>,
}

impl Findings {
    pub(crate) fn soups(&self) -> u64 {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }

    /// Adds the findings for other soups. The sum is the same in any order.
    pub(crate) fn add(&mut self, other: Self) {
        other.ranges.iter().for_each(|range| self.ranges.insert(range));
        for (apgcode, (count, samples)) in other.objects {
            let (total, kept) = self.objects.entry(apgcode).or_default();
            *total = total.saturating_add(count);
            keep_least(kept, samples, SAMPLES_KEPT);
        }
        keep_least(&mut self.records, other.records, RECORDS_KEPT);
        self.unsettled_count = self.unsettled_count.saturating_add(other.unsettled_count);
        keep_least(&mut self.unsettled, other.unsettled, UNSETTLED_KEPT);
    }

    /// Counts one object. Soups come in rising order.
    pub(super) fn count(&mut self, apgcode: &str, soup: u64) {
        if let Some((count, samples)) = self.objects.get_mut(apgcode) {
            *count += 1;
            if samples.len() < SAMPLES_KEPT && samples.last() != Some(&soup) {
                samples.push(soup);
            }
        } else {
            self.objects.insert(apgcode.to_owned(), (1, vec![soup]));
        }
    }

    pub(super) fn add_record(&mut self, lifespan: u64, soup: u64) {
        keep_least(&mut self.records, [(Reverse(lifespan), soup)], RECORDS_KEPT);
    }

    /// The lifespan below which a soup cannot be among the records.
    pub(super) fn lifespan_to_beat(&self) -> u64 {
        self.records.get(RECORDS_KEPT - 1).map_or(0, |(Reverse(lifespan), _)| *lifespan)
    }
}

fn keep_least<T: Ord>(kept: &mut Vec<T>, more: impl IntoIterator<Item = T>, count: usize) {
    kept.extend(more);
    // The stable sort is linear on a list that is made of two sorted ones.
    kept.sort();
    kept.dedup();
    kept.truncate(count);
}
