//! What comes with each call: the means to stop it, watch it, and give it threads and memory.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::budget::{Budget, Share};
use crate::error::{Error, Result};
use crate::event::{Event, Progress, Warning, WarningKind};
use crate::phrase::Phrase;
use crate::threads::{Pool, Threads};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// The resources that a universe may use, and the flag that stops it.
///
/// ```
/// let mut options = lifeleap::Options::default();
/// options.memory = Some(500 << 20);
/// options.threads = Some(1);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The memory limit in bytes, taken only as needed. By default, half of what is free.
    /// A limit above what is free is lowered to fit.
    pub memory: Option<u64>,
    /// How many threads may work at once. By default, one for each core.
    pub threads: Option<usize>,
    /// While this is `true`, long work stops with [`Error::Interrupted`]. The caller lowers it.
    pub interrupt: Arc<AtomicBool>,
}

/// Holds memory that it can give back, as a store does its garbage and its results.
pub(crate) trait Cache: Send + Sync {
    /// Tries to leave `bytes` of the budget free. It does nothing while it is in use.
    fn give_back(&self, bytes: u64, control: &Control) -> Result<()>;
}

struct Observer {
    hear: Box<dyn Fn(Event) + Send + Sync>,
    next_report: Mutex<Instant>,
}

/// The terms on which a call runs. A clone is cheap.
#[derive(Clone)]
pub(crate) struct Control(Arc<Terms>);

#[derive(Clone)]
struct Terms {
    interrupt: Arc<AtomicBool>,
    observer: Option<Arc<Observer>>,
    threads: Arc<Threads>,
    budget: Budget,
    cache: Option<Weak<dyn Cache>>,
    /// The work that is left to a call that may only do so much.
    allowance: Option<Arc<AtomicI64>>,
}

impl Default for Control {
    fn default() -> Self {
        Self::new(&Options::default())
    }
}

impl Control {
    /// Whether one is a clone of the other.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// With a budget of its own.
    pub(crate) fn new(options: &Options) -> Self {
        Self(Arc::new(Terms {
            interrupt: options.interrupt.clone(),
            observer: None,
            threads: Arc::new(Threads::new(options.threads)),
            budget: Budget::new(options.memory),
            cache: None,
            allowance: None,
        }))
    }

    fn changed(&self, change: impl FnOnce(&mut Terms)) -> Self {
        let mut terms = Terms::clone(&self.0);
        change(&mut terms);
        Self(Arc::new(terms))
    }

    pub(crate) fn with_interrupt(&self, flag: Arc<AtomicBool>) -> Self {
        self.changed(|terms| terms.interrupt = flag)
    }

    /// For short work that saves what a stopped job has done, and so must itself finish.
    pub(crate) fn uninterruptible(&self) -> Self {
        self.changed(|terms| (terms.interrupt, terms.allowance) = Default::default())
    }

    pub(crate) fn with_observer(&self, hear: impl Fn(Event) + Send + Sync + 'static) -> Self {
        let observer = Observer { hear: Box::new(hear), next_report: Mutex::new(Instant::now()) };
        self.changed(|terms| terms.observer = Some(Arc::new(observer)))
    }

    pub(crate) fn with_threads(&self, count: usize) -> Self {
        self.changed(|terms| terms.threads = Arc::new(Threads::new(Some(count))))
    }

    pub(crate) fn with_cache(&self, cache: Weak<dyn Cache>) -> Self {
        self.changed(|terms| terms.cache = Some(cache))
    }

    /// [`spend`](Self::spend) counts this down, and stops the call once it is below zero.
    pub(crate) fn with_allowance(&self, allowance: Arc<AtomicI64>) -> Self {
        self.changed(|terms| terms.allowance = Some(allowance))
    }

    /// Runs `work` on terms that stop it once it has spent more than `allowance`. Gives its result, or
    /// `None` if that stopped it, and what it spent.
    pub(crate) fn metered<T>(
        &self,
        allowance: u64,
        work: impl FnOnce(Self) -> Result<T>,
    ) -> (Result<Option<T>>, u64) {
        let allowance: i64 = allowance.try_into().unwrap_or(i64::MAX);
        let left = Arc::new(AtomicI64::new(allowance));
        let outcome = work(self.with_allowance(left.clone()));
        let left = left.load(Relaxed);
        let outcome = match outcome {
            Err(Error::Interrupted) if left < 0 => Ok(None),
            outcome => outcome.map(Some),
        };
        (outcome, allowance.abs_diff(left))
    }

    #[cfg(feature = "cli")]
    pub(crate) fn interrupt(&self) -> &Arc<AtomicBool> {
        &self.0.interrupt
    }

    /// Fails if the interrupt flag is up. Cheap enough for inner loops.
    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        if self.0.interrupt.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// [`check`](Self::check), for an engine that has done some work. A unit is solving one node.
    #[inline]
    pub(crate) fn spend(&self, units: usize) -> Result<()> {
        match &self.0.allowance {
            Some(left) if left.fetch_sub(units as i64, Relaxed) < units as i64 => {
                Err(Error::Interrupted)
            }
            _ => self.check(),
        }
    }

    pub(crate) fn threads(&self) -> usize {
        self.0.threads.count()
    }

    /// `None` if work should stay on the caller's thread.
    pub(crate) fn pool(&self) -> Option<Pool> {
        self.0.threads.pool()
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.0.budget
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.budget().limit()
    }

    pub(crate) fn out_of_memory(&self) -> Error {
        self.budget().exceeded()
    }

    /// Takes memory from the budget before it is allocated. The store gives up garbage and results
    /// if need be.
    pub(crate) fn reserve(&self, bytes: u64) -> Result<Reservation> {
        let mut reservation = Reservation { share: self.budget().share(), control: self.clone() };
        reservation.resize(bytes).map(|()| reservation)
    }

    /// The observer may be called on any thread while the store is locked, so it may drop patterns
    /// but not use them.
    pub(crate) fn tell(&self, event: Event) {
        if let Some(observer) = &self.0.observer {
            (observer.hear)(event);
        }
    }

    pub(crate) fn warn(&self, kind: WarningKind, message: impl Into<Phrase>) {
        self.tell(Event::Warning(Warning::new(kind, message)));
    }

    /// Tells the observer of progress, unless it has only just heard.
    pub(crate) fn report(&self, progress: impl FnOnce() -> Progress) {
        if let Some(observer) = &self.0.observer
            && let Some(mut next_report) = observer.next_report.try_lock()
            && let now = Instant::now()
            && now >= *next_report
        {
            *next_report = now + PROGRESS_INTERVAL;
            (observer.hear)(Event::Progress(progress()));
        }
    }
}

/// Memory that counts against the limit until this is dropped. Keep it beside what it pays for.
pub(crate) struct Reservation {
    share: Share,
    control: Control,
}

impl Reservation {
    /// Sets the total. On an error it is as it was.
    pub(crate) fn resize(&mut self, bytes: u64) -> Result<()> {
        if self.share.resize(bytes) {
            return Ok(());
        }
        let control = &self.control;
        if bytes <= control.memory_limit()
            && let Some(cache) = control.0.cache.as_ref().and_then(Weak::upgrade)
        {
            cache.give_back(bytes - self.share.bytes(), control)?;
        }
        if self.share.resize(bytes) { Ok(()) } else { Err(control.out_of_memory()) }
    }

    pub(crate) fn grow(&mut self, bytes: u64) -> Result<()> {
        self.resize(self.share.bytes().saturating_add(bytes))
    }

    /// Makes room in a list for `more` items, and pays for what its capacity gains.
    #[inline]
    pub(crate) fn make_room<T>(&mut self, list: &mut Vec<T>, more: usize) -> Result<()> {
        if list.capacity() - list.len() >= more {
            return Ok(());
        }
        let more = more.max(list.len() / 2).max(16);
        let gain = list.len().saturating_add(more) - list.capacity();
        self.grow((gain as u64).saturating_mul(size_of::<T>() as u64))?;
        list.try_reserve_exact(more).map_err(|_| self.control.out_of_memory())
    }
}
