//! Censuses a range of soups on all cores.
//!
//! Workers take batches in order, and the batches are added up in order. So the totals always
//! cover an unbroken range, and never depend on the number of threads.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::any_rule::AnyWorker;
use super::findings::Findings;
use super::growing::is_explosive;
use super::symmetry::{SoupSymmetry, Supply};
use super::worker::Contender;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::event::{Event, Progress, WarningKind};
use crate::phrase::{Term, phrase};
use crate::rule::Rule;
use crate::universe::Pattern;

/// By default, a soup that is not shown to have settled by this generation is reported.
pub(crate) const DEFAULT_SOUP_GENERATIONS: u64 = 1 << 17;

/// In this many generations, no cell can outgrow its coordinates.
const MAX_SOUP_GENERATIONS: u64 = 1 << 28;

/// A worker's batches double until they take this long, or have so many soups.
const BATCH_TIME: Duration = Duration::from_millis(40);
const MAX_BATCH: u64 = 1024;

/// The first records are worked out when so many soups have settled. The longer they wait, the
/// fewer of them are beaten later.
const MAX_CONTENDERS: usize = 1 << 16;

/// The totals are saved when the run is a quarter older than at the last save, within these limits.
const MIN_SAVE_INTERVAL: Duration = Duration::from_millis(250);
const MAX_SAVE_INTERVAL: Duration = Duration::from_secs(30);

/// A rule is called explosive when so many soups have exploded, out of at most so many.
const EXPLOSIONS_TO_NOTICE: u64 = 3;
const SOUPS_TO_NOTICE: u64 = 100;

/// A full field, and the remembered parts.
const BYTES_PER_WORKER: u64 = 64 << 20;

/// How to run soups. The seed of each is `root` followed by its number.
#[derive(Clone)]
pub(crate) struct SearchSettings {
    pub(crate) rule: Rule,
    pub(crate) root: String,
    pub(crate) supply: Supply,
    pub(crate) max_generations: u64,
}

/// A saved result has only the name of a rule file, so rules are compared as they print.
impl PartialEq for SearchSettings {
    fn eq(&self, other: &Self) -> bool {
        (&self.root, &self.supply, self.max_generations, self.rule.to_string())
            == (&other.root, &other.supply, other.max_generations, other.rule.to_string())
    }
}

/// Soups to be run, with their numbers.
pub(crate) enum Soups<'a> {
    Made(SoupSymmetry, Range<u64>),
    /// Patterns, after the number of the first. Each lies within 2^24 cells of the origin.
    Listed(u64, &'a [Pattern]),
}

/// Is shown the totals from time to time, and may add to their patterns.
type SaveFindings<'a> = &'a mut (dyn FnMut(&mut Findings) + Send);

#[derive(Default)]
struct Batch {
    findings: Findings,
    contenders: Vec<Contender>,
}

/// A search that is under way.
struct RunningSearch<'a, 'b> {
    search: &'a SearchSettings,
    soups: &'a Soups<'a>,
    control: &'a Control,
    workers: u64,
    started: Instant,
    soups_before: u64,
    soups_run: AtomicU64,
    schedule: Mutex<Schedule<'a, 'b>>,
}

struct Schedule<'a, 'b> {
    /// The soups that no worker has taken.
    left: Range<u64>,
    /// The sum of every soup before `summed_to`, but for the records that `contenders` may set.
    total: &'a mut Findings,
    contenders: Vec<Contender>,
    summed_to: u64,
    /// Batches that wait for an earlier one, by their first soup.
    waiting: BTreeMap<u64, Batch>,
    save: Option<SaveFindings<'b>>,
    /// Counted from the start of the run.
    next_save: Duration,
}

impl SearchSettings {
    pub(crate) fn seed(&self, number: u64) -> String {
        format!("{}{number}", self.root)
    }

    /// Refuses what cannot be searched.
    pub(crate) fn check(&self) -> Result<()> {
        if self.rule.grid().is_some() {
            let problem =
                format!("a search runs on the infinite plane, but the rule is {}", self.rule);
            return Err(Error::invalid(
                problem,
                phrase!["add ", Term::Option("rule"), format!(" {}", self.rule.with_grid(None))],
            ));
        }
        if !self.rule.is_basic() && self.rule.has_b0() {
            let problem = format!("{} has B0, so its objects cannot be run apart", self.rule);
            return Err(Error::invalid(problem, "with a longer range, search a rule without B0"));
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
        Ok(())
    }

    /// Runs the soups of a search that has been [checked](Self::check), and adds them to the total.
    /// If it is interrupted, that gains only the first of them. After an error it is of no use.
    pub(crate) fn run(
        &self,
        soups: &Soups<'_>,
        total: &mut Findings,
        save: Option<SaveFindings<'_>>,
        control: &Control,
    ) -> Result<()> {
        let workers =
            (control.threads() as u64).min(control.memory_limit() / BYTES_PER_WORKER).max(1);
        let soups_before = total.soups();
        let schedule = Mutex::new(Schedule {
            left: soups.numbers(),
            total,
            contenders: Vec::new(),
            summed_to: soups.numbers().start,
            waiting: BTreeMap::new(),
            save,
            next_save: MIN_SAVE_INTERVAL,
        });
        let (started, soups_run) = (Instant::now(), AtomicU64::new(0));
        let run = RunningSearch {
            search: self,
            soups,
            control,
            workers,
            started,
            soups_before,
            soups_run,
            schedule,
        };
        // After one worker's error, the others stop too.
        let work = || run.work().inspect_err(|_| run.schedule.lock().left = 0..0);
        match control.pool().filter(|_| workers > 1) {
            Some(pool) => pool
                .install(|| {
                    rayon::broadcast(|thread| {
                        if (thread.index() as u64) < workers { work() } else { Ok(()) }
                    })
                })
                .into_iter()
                .collect(),
            None => work(),
        }
    }
}

impl Soups<'_> {
    fn numbers(&self) -> Range<u64> {
        match self {
            Self::Made(_, numbers) => numbers.clone(),
            Self::Listed(first, patterns) => *first..first + patterns.len() as u64,
        }
    }
}

impl RunningSearch<'_, '_> {
    /// One thread's share.
    fn work(&self) -> Result<()> {
        let mut worker = AnyWorker::new(self.search, self.soups, self.control)?;
        let mut size = 1;
        while self.control.check().is_ok()
            && let Some(numbers) = self.take_batch(size)
        {
            let started = Instant::now();
            let batch = self.run_batch(numbers.clone(), &mut worker)?;
            size = if started.elapsed() < BATCH_TIME { 2 * size } else { size / 2 };
            size = size.clamp(1, MAX_BATCH);
            self.add_batch(numbers.start, batch, &mut worker)?;
        }
        let Schedule { total, contenders, .. } = &mut *self.schedule.lock();
        self.find_records(contenders, total, &mut worker)
    }

    /// The last batches are smaller, so that the workers finish together.
    fn take_batch(&self, size: u64) -> Option<Range<u64>> {
        let left = &mut self.schedule.lock().left;
        let start = left.start;
        left.start += size.min((left.end - start).div_ceil(self.workers));
        Some(start..left.start).filter(|batch| !batch.is_empty())
    }

    /// Runs the soups in order, until it is interrupted.
    fn run_batch(&self, numbers: Range<u64>, worker: &mut AnyWorker<'_>) -> Result<Batch> {
        let Batch { mut findings, mut contenders } = Batch::default();
        match worker.run(numbers, &mut findings, &mut contenders, self.control) {
            Ok(()) | Err(Error::Interrupted) => {}
            Err(error) => return Err(error),
        }
        let done = self.soups_run.fetch_add(findings.soups(), Relaxed) + findings.soups();
        self.control.report(|| {
            self.control.tell(Event::SoupsRun(self.soups_before + done));
            self.progress(done)
        });
        findings.records = self.schedule.lock().total.records.clone();
        if findings.lifespan_to_beat().is_some() {
            self.find_records(&mut contenders, &mut findings, worker)?;
        }
        Ok(Batch { findings, contenders })
    }

    fn add_batch(&self, first_soup: u64, batch: Batch, worker: &mut AnyWorker<'_>) -> Result<()> {
        let Schedule { total, contenders, summed_to, waiting, save, next_save, .. } =
            &mut *self.schedule.lock();
        let was_explosive = explosions(total) >= EXPLOSIONS_TO_NOTICE;
        waiting.insert(first_soup, batch);
        while let Some(next) = waiting.remove(summed_to) {
            *summed_to += next.findings.soups();
            total.add(next.findings);
            contenders.extend(next.contenders);
        }
        if !was_explosive
            && explosions(total) >= EXPLOSIONS_TO_NOTICE
            && total.soups() <= SOUPS_TO_NOTICE
        {
            self.warn_of_explosions(total);
        }
        let age = self.started.elapsed();
        let save = save.as_mut().filter(|_| age >= *next_save);
        if save.is_some() || contenders.len() >= MAX_CONTENDERS {
            self.find_records(contenders, total, worker)?;
        }
        if let Some(save) = save {
            save(total);
            *next_save =
                self.started.elapsed() + (age / 4).clamp(MIN_SAVE_INTERVAL, MAX_SAVE_INTERVAL);
        }
        Ok(())
    }

    /// Works out the lifespans of those contenders that may be records, and drops the rest.
    fn find_records(
        &self,
        contenders: &mut Vec<Contender>,
        findings: &mut Findings,
        worker: &mut AnyWorker<'_>,
    ) -> Result<()> {
        // What has been run is counted even after Ctrl-C, which takes only a moment.
        let unstoppable = self.control.uninterruptible();
        contenders.retain(|contender| Some(contender.settled_by) >= findings.lifespan_to_beat());
        contenders.sort_unstable_by_key(|contender| Reverse(contender.quiet_from));
        for contender in contenders.drain(..) {
            let to_beat = findings.lifespan_to_beat().unwrap_or(0);
            if contender.settled_by >= to_beat
                && let Some(lifespan) = worker.lifespan(&contender, to_beat, &unstoppable)?
            {
                findings.add_record(lifespan, contender.number);
            }
        }
        Ok(())
    }

    fn progress(&self, done: u64) -> Progress {
        // The length of a list is not known until it ends.
        let Soups::Made(_, numbers) = self.soups else { return Progress::default() };
        let wanted = numbers.end - numbers.start;
        let left = self.started.elapsed().as_secs_f64() * (wanted - done) as f64 / done as f64;
        Progress {
            fraction: Some((self.soups_before + done) as f64 / (self.soups_before + wanted) as f64),
            remaining: Duration::try_from_secs_f64(left).ok(),
            ..Progress::default()
        }
    }

    fn warn_of_explosions(&self, total: &Findings) {
        let pace = match self.progress(self.soups_run.load(Relaxed)).remaining {
            Some(left) if left.as_secs() >= 7200 => {
                format!(" At this pace the rest will take about {} hours.", left.as_secs() / 3600)
            }
            Some(left) if left.as_secs() >= 120 => {
                format!(" At this pace the rest will take about {} minutes.", left.as_secs() / 60)
            }
            _ => String::new(),
        };
        let (rule, count, soups) = (&self.search.rule, explosions(total), total.soups());
        let message = phrase![
            format!("{rule} is explosive: {count} of the first {soups} soups keep spreading, "),
            format!("and add nothing to the census.{pace} To give up on each sooner, lower "),
            Term::Option("max")
        ];
        self.control.warn(WarningKind::LongRun, message);
    }
}

fn explosions(findings: &Findings) -> u64 {
    let explosive = findings.growing.0.iter().filter(|(apgcode, _)| is_explosive(apgcode));
    explosive.map(|(_, (count, _))| count).sum()
}
