//! Where a pattern's cells are kept, and the terms on which calls on it run.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::control::{Cache, Control, Options};
use crate::error::Result;
use crate::event::Event;
use crate::hashlife::Store;
use crate::tiles::Chooser;

/// The memory that patterns share, with an interrupt flag, an observer and threads for calls on them.
///
/// Every pattern has a context, and hands it on to whatever is made from it. The `with_` methods
/// give a context with the same memory, so moving to it copies nothing. That is how one call is
/// stopped or watched, and no other.
///
/// ```
/// use std::sync::{Arc, atomic::AtomicBool};
/// use lifeleap::{Error, Universe};
///
/// let acorn = Universe::load("acorn")?;
/// let stopped = acorn.context().with_interrupt(Arc::new(AtomicBool::new(true)));
/// assert!(matches!(acorn.in_context(&stopped)?.advanced(5000), Err(Error::Interrupted)));
/// assert!(acorn.advanced(5000).is_ok());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Context {
    memory: Arc<Memory>,
    control: Control,
    rule_folders: Option<Arc<[PathBuf]>>,
}

struct Memory {
    store: Store,
    chooser: Chooser,
}

/// The tiles kept from the latest step go first, and then the store makes room.
impl Cache for Memory {
    fn give_back(&self, bytes: u64, control: &Control) -> Result<()> {
        self.chooser.forget();
        self.store.give_back(bytes, control)
    }
}

impl Context {
    /// With memory of its own. Patterns in different memories never wait for each other.
    pub fn new(options: &Options) -> Self {
        Self::with_new_store(&Control::new(options))
    }

    fn with_new_store(control: &Control) -> Self {
        let (store, chooser) = (Store::new(control.budget()), Chooser::default());
        let memory = Arc::new(Memory { store, chooser });
        let control = control.with_cache(Arc::<Memory>::downgrade(&memory));
        Self { control, memory, rule_folders: None }
    }

    /// While the flag is `true`, long work stops with [`Error::Interrupted`](crate::Error).
    #[must_use]
    pub fn with_interrupt(&self, flag: Arc<AtomicBool>) -> Self {
        self.with_control(self.control.with_interrupt(flag))
    }

    /// The observer hears of progress and warnings, on any thread. It may drop patterns of this
    /// context, but must not use them.
    #[must_use]
    pub fn with_observer(&self, observer: impl Fn(Event) + Send + Sync + 'static) -> Self {
        self.with_control(self.control.with_observer(observer))
    }

    /// With a pool of this many threads, which start when they are first needed.
    #[must_use]
    pub fn with_threads(&self, count: usize) -> Self {
        self.with_control(self.control.with_threads(count))
    }

    /// Rule files are sought in these folders, before any others.
    #[must_use]
    pub fn with_rule_folders(&self, folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { rule_folders: Some(folders.into_iter().map(Into::into).collect()), ..self.clone() }
    }

    /// Whether one is a clone of the other.
    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.memory, &other.memory)
            && self.control.is(&other.control)
            && self.rule_folders == other.rule_folders
    }

    pub(crate) fn rule_folders(&self) -> &[PathBuf] {
        self.rule_folders.as_deref().unwrap_or_default()
    }

    /// The memory limit in bytes.
    pub fn memory_limit(&self) -> u64 {
        self.control.memory_limit()
    }

    /// The bytes that hold cells, remembered results and work in progress.
    pub fn memory_in_use(&self) -> u64 {
        self.store().memory_in_use()
    }

    /// A context on the same terms and under the same memory limit, whose store remembers nothing.
    /// `None` if the patterns of this one leave too little room for a copy to be worked on.
    pub(crate) fn with_empty_store(&self) -> Result<Option<Self>> {
        let budget = self.control.budget();
        let has_room = || budget.allows(4 * budget.taken());
        if !has_room() {
            self.chooser().forget();
            self.store().drop_results(&self.control)?;
        }
        let rule_folders = self.rule_folders.clone();
        Ok(has_room().then(|| Self { rule_folders, ..Self::with_new_store(&self.control) }))
    }

    /// `control` must have been made from this context's own.
    pub(crate) fn with_control(&self, control: Control) -> Self {
        Self { memory: self.memory.clone(), control, rule_folders: self.rule_folders.clone() }
    }

    pub(crate) fn store(&self) -> &Store {
        &self.memory.store
    }

    pub(super) fn chooser(&self) -> &Chooser {
        &self.memory.chooser
    }

    pub(crate) fn control(&self) -> &Control {
        &self.control
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new(&Options::default())
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Context").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_context_with_an_empty_store_keeps_the_rule_folders() {
        let context = Context::default().with_rule_folders(["rules"]);
        let emptied = context.with_empty_store().unwrap().unwrap();
        assert_eq!(emptied.rule_folders(), [PathBuf::from("rules")]);
    }
}
