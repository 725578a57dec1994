//! How a caller limits, stops and watches long work.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};
use crate::geometry::Int;
use crate::machine;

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

/// How far a piece of long work has come.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    /// A generation that has been reached.
    pub(crate) generation: Option<Int>,
    /// An estimate of the share done, from 0 to 1.
    pub(crate) fraction: Option<f64>,
    /// An estimate of the time left, where the pace is steady enough to give one.
    pub(crate) remaining: Option<Duration>,
    /// Bytes in use.
    pub(crate) memory: u64,
}

/// What work in progress tells its observer.
#[derive(Clone, Debug)]
pub(crate) enum Event {
    Progress(Progress),
    /// Something the user should know now, such as that a run will take hours.
    Warning(String),
    /// Memory is short: an observer that holds patterns it can spare should drop them.
    MemoryPressure,
}

/// Called on any thread while the store is locked, so it may drop patterns but not use them.
pub(crate) type Observer = Arc<dyn Fn(Event) + Send + Sync>;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// Enough for the engine's recursion, with stolen work nested on top.
const WORKER_STACK_BYTES: usize = 8 << 20;

/// The options in force, with the defaults worked out on first use.
pub(crate) struct Control {
    options: Options,
    observer: Option<Observer>,
    /// How many calls of `uninterrupted` are under way.
    shields: AtomicUsize,
    next_report: Mutex<Instant>,
    memory_limit: OnceLock<u64>,
    threads: OnceLock<usize>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Control {
    pub(crate) fn new(options: &Options, observer: Option<Observer>) -> Self {
        Self {
            options: options.clone(),
            observer,
            shields: AtomicUsize::new(0),
            next_report: Mutex::new(Instant::now()),
            memory_limit: OnceLock::new(),
            threads: OnceLock::new(),
            pool: OnceLock::new(),
        }
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        *self.memory_limit.get_or_init(|| machine::memory_limit(self.options.memory))
    }

    pub(crate) fn out_of_memory(&self) -> Error {
        Error::OutOfMemory { limit: self.memory_limit() }
    }

    pub(crate) fn threads(&self) -> usize {
        *self.threads.get_or_init(|| machine::threads(self.options.threads))
    }

    /// The threads, started on first use. `None` if work should stay on the caller's thread.
    pub(crate) fn pool(&self) -> Option<&ThreadPool> {
        let builder = || ThreadPoolBuilder::new().stack_size(WORKER_STACK_BYTES);
        let start = || builder().num_threads(self.threads()).build().ok();
        self.pool.get_or_init(|| if self.threads() > 1 { start() } else { None }).as_ref()
    }

    /// Fails if the interrupt flag is up. Cheap enough for inner loops.
    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        let is_raised = self.options.interrupt.load(Ordering::Relaxed);
        if is_raised && self.shields.load(Ordering::Relaxed) == 0 {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    }

    /// Runs short work that saves what an interrupted job has done, and so must itself finish.
    pub(crate) fn uninterrupted<T>(&self, work: impl FnOnce() -> T) -> T {
        self.shields.fetch_add(1, Ordering::Relaxed);
        let value = work();
        self.shields.fetch_sub(1, Ordering::Relaxed);
        value
    }

    pub(crate) fn tell(&self, event: Event) {
        if let Some(observer) = &self.observer {
            observer(event);
        }
    }

    /// Tells the observer of progress, unless it has only just heard.
    pub(crate) fn report(&self, progress: impl FnOnce() -> Progress) {
        if self.observer.is_some()
            && let Some(mut next_report) = self.next_report.try_lock()
            && let now = Instant::now()
            && now >= *next_report
        {
            *next_report = now + PROGRESS_INTERVAL;
            self.tell(Event::Progress(progress()));
        }
    }
}
