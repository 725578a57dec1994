//! Censuses a range of soups on all cores.
//!
//! Workers take batches in order, and the batches are added up in order. So the totals always
//! cover an unbroken range, and never depend on the number of threads.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::findings::Findings;
use super::soup::standard_cells;
use super::trial::Worker;
use crate::analysis::ash::Ash;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::event::{Event, Progress};
use crate::geometry::Int;
use crate::phrase::{Term, phrase};
use crate::rule::Rule;

/// By default, a soup that is not shown to have settled by this generation is reported.
pub(crate) const DEFAULT_SOUP_GENERATIONS: u64 = 1 << 17;

/// In this many generations, no cell can outgrow its coordinates.
const MAX_SOUP_GENERATIONS: u64 = 1 << 28;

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

/// What the workers share.
struct Schedule {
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

    /// Runs the soups. If it is interrupted, the findings cover the start of the range.
    pub(crate) fn run(&self, range: Range<u64>, control: &Control) -> Result<Findings> {
        if self.rule.grid().is_some() {
            let problem =
                format!("a search runs on the infinite plane, but the rule is {}", self.rule);
            return Err(Error::invalid(
                problem,
                phrase!["add ", Term::Option("rule"), format!(" {}", self.rule.with_grid(None))],
            ));
        }
        if self.max_generations > MAX_SOUP_GENERATIONS {
            return Err(Error::limit(
                "a search runs each soup for 2^28 generations at most",
                phrase![
                    "lower ",
                    Term::Option("max"),
                    ", and use ",
                    Term::Operation("settle"),
                    " on the soups that are left"
                ],
            ));
        }
        let Range { start, end } = range;
        let workers =
            (control.threads() as u64).min(control.memory_limit() / BYTES_PER_WORKER).max(1);
        let batch =
            (end - start).div_ceil(if workers == 1 { 1 } else { 8 * workers }).clamp(1, MAX_BATCH);
        let schedule = Mutex::new(Schedule {
            next_batch: start,
            total: Findings::default(),
            summed_to: start,
            waiting: BTreeMap::new(),
            soups_run: 0,
        });
        let started = Instant::now();
        let report = |done: u64| {
            control.report(|| {
                control.tell(Event::SoupsRun(done));
                progress(done, end - start, started)
            });
        };
        let work = || -> Result<()> {
            let mut worker = Worker::new(&self.rule);
            let take_batch = || schedule.lock().take_batch(batch, end);
            while control.check().is_ok()
                && let Some(soups) = take_batch()
            {
                let findings =
                    self.run_batch(soups.clone(), &mut worker, control, &schedule, &report)?;
                schedule.lock().add_batch(soups.start, findings);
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
        Ok(schedule.into_inner().total)
    }

    /// Runs the soups in order, until it is interrupted.
    fn run_batch(
        &self,
        soups: Range<u64>,
        worker: &mut Worker<'_>,
        control: &Control,
        schedule: &Mutex<Schedule>,
        report: &impl Fn(u64),
    ) -> Result<Findings> {
        // What has been run is counted even after Ctrl-C, which takes only a moment.
        let unstoppable = control.uninterruptible();
        let mut findings = Findings::default();
        let mut covered = soups.start..soups.start;
        let mut contenders: Vec<(u64, Ash)> = Vec::new();
        let to_beat = Int::from(schedule.lock().total.lifespan_to_beat());
        for number in soups {
            match worker.settle(&standard_cells(&self.seed(number)), self.max_generations, control)
            {
                Ok(Some(ash)) => {
                    for part in ash.parts() {
                        for object in worker.separator.objects(part, &unstoppable)? {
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
            let soups_run = schedule.lock().count_soup();
            report(soups_run);
        }
        // A soup settled no later than it was seen to, so few need their exact lifespan.
        contenders.sort_by_key(|(_, ash)| Reverse(ash.generation().clone()));
        let mut rivals =
            Findings { records: schedule.lock().total.records.clone(), ..Findings::default() };
        for (number, ash) in contenders {
            if *ash.generation() < Int::from(rivals.lifespan_to_beat()) {
                break;
            }
            let lifespan =
                worker.lifespan(&standard_cells(&self.seed(number)), &ash, &unstoppable)?;
            rivals.add_record(u64::try_from(&lifespan)?, number);
            findings.add_record(u64::try_from(&lifespan)?, number);
        }
        findings.ranges.insert(covered);
        Ok(findings)
    }
}

fn progress(done: u64, wanted: u64, started: Instant) -> Progress {
    let fraction = done as f64 / wanted as f64;
    let left = started.elapsed().as_secs_f64() * (1.0 - fraction) / fraction;
    let remaining = Duration::try_from_secs_f64(left).ok();
    Progress { fraction: Some(fraction), remaining, ..Progress::default() }
}

impl Schedule {
    fn take_batch(&mut self, size: u64, end: u64) -> Option<Range<u64>> {
        let batch = self.next_batch..self.next_batch.saturating_add(size).min(end);
        self.next_batch = batch.end;
        Some(batch).filter(|batch| !batch.is_empty())
    }

    fn count_soup(&mut self) -> u64 {
        self.soups_run += 1;
        self.soups_run
    }

    fn add_batch(&mut self, first_soup: u64, findings: Findings) {
        self.waiting.insert(first_soup, findings);
        while let Some(next) = self.waiting.remove(&self.summed_to) {
            self.summed_to += next.soups();
            self.total.add(next);
        }
    }
}
