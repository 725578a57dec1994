//! The memories in which calls run, each lent to one call at a time.
//!
//! Calls in one memory share what they have learned, but must take turns. So a call runs where its
//! pattern lives unless another thread is at work there, and then it copies the pattern elsewhere.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Weak};

use lifeleap::{Context, Event, Options, Pattern, Progress, Rule, Universe, Warning};
use parking_lot::Mutex;
use pyo3::prelude::*;

/// It is locked only with the GIL held, and so never while Python forks.
static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    memory: None,
    threads: None,
    rule_folders: Vec::new(),
    workspaces: Vec::new(),
});

thread_local! {
    static LATEST: RefCell<Weak<Workspace>> = const { RefCell::new(Weak::new()) };
}

struct Registry {
    memory: Option<u64>,
    threads: Option<usize>,
    rule_folders: Vec<PathBuf>,
    workspaces: Vec<Arc<Workspace>>,
}

pub struct Workspace {
    /// No cells, in Life: what a call that has no pattern runs on.
    pub empty: Universe,
    pub interrupt: Arc<AtomicBool>,
    pub news: Arc<Mutex<News>>,
    is_lent: AtomicBool,
    /// Its settings are out of date, so its patterns move out when they are next used.
    is_retired: AtomicBool,
}

/// What the call in hand has told its observer, and Python has yet to hear.
#[derive(Default)]
pub struct News {
    pub warnings: Vec<Warning>,
    pub progress: Option<Progress>,
    pub soups: Option<u64>,
}

impl Workspace {
    fn new(registry: &Registry) -> Self {
        let mut options = Options::default();
        (options.memory, options.threads) = (registry.memory, registry.threads);
        let news: Arc<Mutex<News>> = Arc::default();
        let heard = news.clone();
        let context = Context::new(&options).with_rule_folders(&registry.rule_folders);
        let context = context.with_observer(move |event| match event {
            Event::Progress(progress) => heard.lock().progress = Some(progress),
            Event::SoupsRun(count) => heard.lock().soups = Some(count),
            Event::Warning(warning) => heard.lock().warnings.push(warning),
            _ => {}
        });
        let empty = Pattern::from_states(&context, [])
            .and_then(|nothing| Universe::new(nothing, Rule::life()))
            .expect("no cells take no memory");
        let (is_lent, is_retired) = Default::default();
        Self { empty, interrupt: options.interrupt, news, is_lent, is_retired }
    }

    pub fn context(&self) -> &Context {
        self.empty.context()
    }
}

/// The sole use of a workspace, until this is dropped.
pub struct Loan(pub Arc<Workspace>);

impl Loan {
    /// Of `home` if that is free, or else of the one that this thread used last, or of any.
    pub fn take(_: Python<'_>, home: Option<&Arc<Workspace>>) -> Self {
        if let Some(loan) = home.and_then(Self::of) {
            return loan;
        }
        let loan =
            LATEST.with_borrow(Weak::upgrade).as_ref().and_then(Self::of).unwrap_or_else(|| {
                let mut registry = REGISTRY.lock();
                registry.workspaces.iter().find_map(Self::of).unwrap_or_else(|| {
                    let new = Arc::new(Workspace::new(&registry));
                    Self::of(registry.workspaces.push_mut(new)).expect("a new workspace is free")
                })
            });
        LATEST.set(Arc::downgrade(&loan.0));
        loan
    }

    fn of(workspace: &Arc<Workspace>) -> Option<Self> {
        let is_free = !workspace.is_retired.load(SeqCst) && !workspace.is_lent.swap(true, SeqCst);
        is_free.then(|| Self(workspace.clone()))
    }

    /// Forgets all about an attempt that was given up.
    pub fn reset(&self) {
        self.0.interrupt.store(false, SeqCst);
        *self.0.news.lock() = News::default();
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.reset();
        self.0.is_lent.store(false, SeqCst);
    }
}

#[pyfunction]
pub fn configure(memory: Option<u64>, threads: Option<usize>, rule_folders: Vec<PathBuf>) {
    let mut registry = REGISTRY.lock();
    registry.workspaces.iter().for_each(|old| old.is_retired.store(true, SeqCst));
    *registry = Registry { memory, threads, rule_folders, workspaces: Vec::new() };
}
