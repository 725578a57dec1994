//! Censuses a range of soups on all cores.
//!
//! Workers take batches in order, and the batches are added up in order. So the totals always
//! cover an unbroken range, and never depend on the number of threads.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use parking_lot::Mutex;

use super::standard_cells;
use super::trial::Bench;
use crate::analysis::ash::Ash;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::Int;
use crate::rule::Rule;

/// By default, a soup that is not shown to have settled by this generation is reported.
pub(crate) const DEFAULT_SOUP_GENERATIONS: u64 = 1 << 17;

/// In this many generations, no cell can outgrow its coordinates.
const MAX_SOUP_GENERATIONS: u64 = 1 << 28;

/// How many of the longest-lived soups are listed.
const RECORDS_KEPT: usize = 10;

/// How many soups are listed for each object.
const SAMPLES_KEPT: usize = 3;

/// How many of the soups that did not settle are listed. All are counted.
const UNSETTLED_KEPT: usize = 1000;

/// The larger a batch, the fewer of its soups need an exact lifespan.
const MAX_BATCH: u64 = 512;

/// A full field, the remembered parts and the ash of a batch.
const BYTES_PER_WORKER: u64 = 64 << 20;

/// How to run soups. The seed of each is `root` followed by its number.
#[derive(Clone, PartialEq)]
pub(crate) struct Search {
    pub(crate) rule: Rule,
    pub(crate) root: String,
    pub(crate) max_generations: u64,
}

/// What some soups gave. A soup is named by its number.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    /// In order, and neither overlapping nor touching.
    pub(crate) ranges: Vec<Range<u64>>,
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

    /// The first soups that both cover.
    pub(crate) fn overlap(&self, other: &Self) -> Option<Range<u64>> {
        let pairs =
            self.ranges.iter().flat_map(|one| other.ranges.iter().map(move |other| (one, other)));
        pairs
            .map(|(one, other)| one.start.max(other.start)..one.end.min(other.end))
            .find(|both| !both.is_empty())
    }

    /// Adds the findings for other soups. The sum is the same in any order.
    pub(crate) fn add(&mut self, other: Self) {
        self.ranges.extend(other.ranges.into_iter().filter(|range| !range.is_empty()));
        self.ranges.sort_unstable_by_key(|range| range.start);
        self.ranges.dedup_by(|later, kept| {
            let touches = later.start == kept.end;
            kept.end = if touches { later.end } else { kept.end };
            touches
        });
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
    fn count(&mut self, apgcode: &str, soup: u64) {
        if let Some((count, samples)) = self.objects.get_mut(apgcode) {
            *count += 1;
            if samples.len() < SAMPLES_KEPT && samples.last() != Some(&soup) {
                samples.push(soup);
            }
        } else {
            self.objects.insert(apgcode.to_owned(), (1, vec![soup]));
        }
    }

    /// The lifespan below which a soup cannot be among the records.
    fn lifespan_to_beat(&self) -> u64 {
        self.records.get(RECORDS_KEPT - 1).map_or(0, |(Reverse(lifespan), _)| *lifespan)
    }
}

fn keep_least<T: Ord>(kept: &mut Vec<T>, more: impl IntoIterator<Item = T>, count: usize) {
    kept.extend(more);
    kept.sort_unstable();
    kept.dedup();
    kept.truncate(count);
}

/// What the workers share.
struct Ledger {
    next_batch: u64,
    /// The sum of every soup before `summed_to`.
    total: Findings,
    summed_to: u64,
    /// Batches that wait for an earlier one, by their first soup.
    waiting: BTreeMap<u64, Findings>,
    soups_run: u64,
}

impl Search {
    pub(crate) fn seed(&self, number: u64) -> String {
        format!("{}{number}", self.root)
    }

    /// Runs the soups, telling `report` now and then how many are done. If it is interrupted, the
    /// findings cover the start of the range.
    pub(crate) fn run(
        &self,
        range: Range<u64>,
        control: &Control,
        report: impl Fn(u64) + Sync,
    ) -> Result<Findings> {
        if self.rule.grid().is_some() {
            let problem =
                format!("a search runs on the infinite plane, but the rule is {}", self.rule);
            return Err(Error::invalid(
                problem,
                format!("add --rule {}", self.rule.with_grid(None)),
            ));
        }
        if self.max_generations > MAX_SOUP_GENERATIONS {
            return Err(Error::limit(
                "a search runs each soup for 2^28 generations at most",
                "lower --max, and use `settle` on the soups that are left",
            ));
        }
        let Range { start, end } = range;
        let workers =
            (control.threads() as u64).min(control.memory_limit() / BYTES_PER_WORKER).max(1);
        let batch =
            (end - start).div_ceil(if workers == 1 { 1 } else { 8 * workers }).clamp(1, MAX_BATCH);
        let ledger = Mutex::new(Ledger {
            next_batch: start,
            total: Findings::default(),
            summed_to: start,
            waiting: BTreeMap::new(),
            soups_run: 0,
        });
        let work = || -> Result<()> {
            let mut bench = Bench::new(&self.rule);
            let take_batch = || ledger.lock().take_batch(batch, end);
            while control.check().is_ok()
                && let Some(soups) = take_batch()
            {
                let findings =
                    self.run_batch(soups.clone(), &mut bench, control, &ledger, &report)?;
                ledger.lock().hand_in(soups.start, findings);
            }
            Ok(())
        };
        match control.pool().filter(|_| workers > 1) {
            Some(pool) => pool
                .install(|| {
                    rayon::broadcast(|thread| {
                        if (thread.index() as u64) < workers { work() } else { Ok(()) }
                    })
                })
                .into_iter()
                .collect::<Result<()>>()?,
            None => work()?,
        }
        Ok(ledger.into_inner().total)
    }

    /// Runs the soups in order, until it is interrupted.
    fn run_batch(
        &self,
        soups: Range<u64>,
        bench: &mut Bench<'_>,
        control: &Control,
        ledger: &Mutex<Ledger>,
        report: &impl Fn(u64),
    ) -> Result<Findings> {
        // What has been run is counted even after Ctrl-C, which takes only a moment.
        let unstoppable = Control::default();
        let mut findings = Findings::default();
        let mut covered = soups.start..soups.start;
        let mut contenders: Vec<(u64, Ash)> = Vec::new();
        let to_beat = Int::from(ledger.lock().total.lifespan_to_beat());
        for number in soups {
            match bench.settle(&standard_cells(&self.seed(number)), self.max_generations, control) {
                Ok(Some(ash)) => {
                    for part in ash.parts() {
                        for object in bench.sorter.objects(part, &unstoppable)? {
                            findings.count(&object.apgcode, number);
                        }
                    }
                    contenders.extend((*ash.generation() >= to_beat).then_some((number, ash)));
                }
                Ok(None) => {
                    findings.unsettled_count += 1;
                    findings.unsettled.push(number);
                }
                Err(Error::Interrupted) => break,
                Err(error) => return Err(error),
            }
            covered.end += 1;
            let soups_run = ledger.lock().count_soup();
            report(soups_run);
        }
        // A soup settled no later than it was seen to, so few need their exact lifespan.
        contenders.sort_by_key(|(_, ash)| Reverse(ash.generation().clone()));
        let mut rivals =
            Findings { records: ledger.lock().total.records.clone(), ..Findings::default() };
        for (number, ash) in contenders {
            if *ash.generation() < Int::from(rivals.lifespan_to_beat()) {
                break;
            }
            let lifespan =
                bench.lifespan(&standard_cells(&self.seed(number)), &ash, &unstoppable)?;
            let record = (Reverse(u64::try_from(&lifespan)?), number);
            keep_least(&mut rivals.records, [record], RECORDS_KEPT);
            findings.records.push(record);
        }
        findings.ranges.push(covered);
        Ok(findings)
    }
}

impl Ledger {
    fn take_batch(&mut self, size: u64, end: u64) -> Option<Range<u64>> {
        let batch = self.next_batch..self.next_batch.saturating_add(size).min(end);
        self.next_batch = batch.end;
        Some(batch).filter(|batch| !batch.is_empty())
    }

    fn count_soup(&mut self) -> u64 {
        self.soups_run += 1;
        self.soups_run
    }

    fn hand_in(&mut self, first_soup: u64, findings: Findings) {
        self.waiting.insert(first_soup, findings);
        while let Some(next) = self.waiting.remove(&self.summed_to) {
            self.summed_to += next.soups();
            self.total.add(next);
        }
    }
}
