//! Runs work without the GIL, so that Ctrl-C can still stop it.
//!
//! Only the main thread can hear Ctrl-C, and only while it holds the GIL. So there, long work goes to
//! a thread of its own while the main thread watches. Starting a thread costs many times what a small
//! call does, so work that was quick last time, and can safely be done twice, is first tried in place
//! under a short deadline.

use std::cell::RefCell;
use std::mem::take;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use lifeleap::Result;
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::errors::{OrRaise, warn};
use crate::values::Integer;
use crate::workspace::{Loan, Workspace};

/// Work that takes this long gains nothing from being tried in place.
const QUICK: Duration = Duration::from_millis(2);

/// The deadline of such a try, and the time between two looks for a signal.
const TICK: Duration = Duration::from_millis(20);

/// Work that takes longer than this to stop is left to do so by itself.
const TIME_TO_STOP: Duration = Duration::from_millis(100);

/// The watchdog's thread ends after this many ticks with nothing to watch.
const IDLE_TICKS: u32 = 10;

/// As much as the main thread usually has, for the engine's recursion.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    /// Once it is known: the watchdog if this is the main thread, and otherwise none.
    static WATCHDOG: RefCell<Option<Option<Arc<Watchdog>>>> = const { RefCell::new(None) };
}

/// Whether some kind of work took long the last time.
pub struct Pace {
    was_slow: AtomicBool,
}

impl Pace {
    pub const fn new() -> Self {
        Self { was_slow: AtomicBool::new(false) }
    }
}

/// Does the work in `home`, or elsewhere if that is in use, and gives the workspace with its result.
/// Work that cannot be done twice has no `pace`.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    home: Option<&Arc<Workspace>>,
    pace: Option<&Pace>,
    work: impl Fn(&Workspace) -> Result<T> + Send + Sync + 'static,
) -> PyResult<(T, Arc<Workspace>)> {
    let loan = Loan::take(py, home);
    let workspace = loan.0.clone();
    let in_place = || py.detach(|| work(&workspace));
    let outcome = match (watchdog(py)?, pace) {
        (None, _) => Some(in_place()),
        (Some(watchdog), Some(pace)) if !pace.was_slow.load(SeqCst) => {
            watchdog.within_deadline(&workspace.interrupt, in_place)
        }
        _ => None,
    };
    let (outcome, loan) = match outcome {
        Some(outcome) => (outcome, loan),
        None => {
            loan.reset();
            let started = Instant::now();
            let finished = on_own_thread(py, loan, work);
            pace.inspect(|pace| pace.was_slow.store(started.elapsed() > QUICK, SeqCst));
            finished?
        }
    };
    let warnings = take(&mut workspace.news.lock().warnings);
    drop(loan);
    warnings.iter().try_for_each(|warning| warn(py, &warning.message))?;
    Ok((outcome.or_raise(py)?, workspace))
}

fn on_own_thread<T: Send + 'static>(
    py: Python<'_>,
    loan: Loan,
    work: impl FnOnce(&Workspace) -> Result<T> + Send + 'static,
) -> PyResult<(Result<T>, Loan)> {
    let (workspace, (sender, receiver)) = (loan.0.clone(), mpsc::channel());
    let send_outcome = move || drop(sender.send((work(&loan.0), loan)));
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(send_outcome)?;
    let receiver = Mutex::new(receiver);
    let wait = |time: Duration| py.detach(|| receiver.lock().recv_timeout(time));
    let mut meter: Option<Bound<'_, PyAny>> = None;
    let finished = loop {
        match wait(TICK) {
            Ok(finished) => break Ok(finished),
            Err(RecvTimeoutError::Disconnected) => {
                resume_unwind(worker.join().expect_err("only a panic sends nothing"))
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Err(error) = py.check_signals().and_then(|()| report(py, &workspace, &mut meter)) {
            workspace.interrupt.store(true, SeqCst);
            drop(wait(TIME_TO_STOP));
            break Err(error);
        }
    };
    meter.map(|meter| meter.call_method0("close")).transpose()?;
    finished
}

/// Passes on the warnings so far, and the progress.
fn report<'py>(
    py: Python<'py>,
    workspace: &Workspace,
    meter: &mut Option<Bound<'py, PyAny>>,
) -> PyResult<()> {
    let (warnings, progress, soups) = {
        let mut news = workspace.news.lock();
        (take(&mut news.warnings), news.progress.clone().unwrap_or_default(), news.soups)
    };
    warnings.iter().try_for_each(|warning| warn(py, &warning.message))?;
    let meter = match meter {
        Some(meter) => meter,
        None => meter.insert(py.import("lifeleap._progress")?.call_method0("Meter")?),
    };
    let generation = progress.generation.map(Integer);
    let seconds_left = progress.remaining.map(|time| time.as_secs_f64());
    meter.call_method1("update", (progress.fraction, generation, soups, seconds_left)).map(drop)
}

/// `None` on any thread but the main one.
fn watchdog(py: Python<'_>) -> PyResult<Option<Arc<Watchdog>>> {
    if let Some(known) = WATCHDOG.with_borrow(Clone::clone) {
        return Ok(known);
    }
    let threading = py.import("threading")?;
    let main = threading.call_method0("main_thread")?.getattr("ident")?;
    let watchdog = main.eq(threading.call_method0("get_ident")?)?.then(Arc::default);
    WATCHDOG.set(Some(watchdog.clone()));
    Ok(watchdog)
}

/// The thread that forked is now the main one, and the only one.
#[pyfunction]
pub fn after_fork() {
    WATCHDOG.set(None);
}

/// Raises the interrupt flag of a try that has run for a tick.
#[derive(Default)]
struct Watchdog(Mutex<Watch>);

#[derive(Default)]
struct Watch {
    /// Of the try in hand.
    interrupt: Weak<AtomicBool>,
    tries: u64,
    has_thread: bool,
}

impl Watchdog {
    /// `None` if the work was stopped, or could not be watched.
    fn within_deadline<T>(
        self: Arc<Self>,
        interrupt: &Arc<AtomicBool>,
        work: impl FnOnce() -> T,
    ) -> Option<T> {
        let mut watch = self.0.lock();
        if !watch.has_thread {
            let watchdog = self.clone();
            thread::Builder::new().spawn(move || watchdog.keep_watch()).ok()?;
        }
        let (interrupt_of_try, tries) = (Arc::downgrade(interrupt), watch.tries + 1);
        *watch = Watch { interrupt: interrupt_of_try, tries, has_thread: true };
        drop(watch);
        let outcome = work();
        self.0.lock().interrupt = Weak::new();
        (!interrupt.load(SeqCst)).then_some(outcome)
    }

    fn keep_watch(&self) {
        let (mut tries_seen, mut idle_ticks) = (0, 0);
        loop {
            thread::sleep(TICK);
            let mut watch = self.0.lock();
            if watch.tries != tries_seen {
                (tries_seen, idle_ticks) = (watch.tries, 0);
            } else if let Some(interrupt) = watch.interrupt.upgrade() {
                interrupt.store(true, SeqCst);
            } else if idle_ticks == IDLE_TICKS {
                watch.has_thread = false;
                return;
            } else {
                idle_ticks += 1;
            }
        }
    }
}
