//! Owns the squares of many trees, within a memory budget.
//!
//! A `Store` is an `Arena` of hash-consed tables behind two locks. Any number of threads read the
//! arena at once, while the one operation that holds the `WriteLock` adds to it, through a `Writer`
//! for each of its threads. That operation never grows a table or collects garbage in mid-work. It
//! *halts*, the lock makes room, and it starts again, finding the work it had done in the tables.

#![allow(unsafe_code)]

mod ages;
mod arena;
mod collect;
mod cubes;
mod halt;
mod id;
mod index;
mod lock;
mod marks;
mod memo;
mod pages;
mod record;
mod roots;
mod sizing;
mod steps;
mod table;
mod writer;

use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard, RwLock, RwLockReadGuard};

pub(super) use arena::{Arena, Measures};
pub(super) use cubes::{CubeArena, InRegisters, LEAST_ROOM, LayerSet, Sides};
pub(super) use halt::Halt;
pub(super) use id::{Id, Quad};
pub(super) use lock::WriteLock;
pub(super) use memo::Memo;
pub(super) use record::{Node, ResultSlot, SideResult};
pub(super) use roots::{Root, RootList};
pub(super) use steps::{RuleHandle, Steps};
pub(super) use table::Records;
pub(super) use writer::Writer;

use crate::budget::Budget;
use crate::control::{Cache, Control};
use crate::error::Result;
use lock::WriteState;
use roots::Roots;

/// How long a lock is waited for, before looking at the interrupt flag or giving up.
const PATIENCE: Duration = Duration::from_millis(20);

/// An idle store smaller than this is never asked to drop its results: see [`Store::rest`].
const LEAST_IDLE_BYTES: u64 = 1 << 20;

/// A shared handle to the squares of many trees.
#[derive(Clone)]
pub(crate) struct Store(Arc<Locks>);

/// They are taken in this order.
struct Locks {
    write: Mutex<WriteState>,
    /// Locked for writing only to make room. It is fair, so never take it twice at once.
    arena: RwLock<Arena>,
    roots: Mutex<Roots>,
}

impl Locks {
    fn held<'a>(
        &'a self,
        state: MutexGuard<'a, WriteState>,
        control: &'a Control,
    ) -> WriteLock<'a> {
        WriteLock {
            arena: &self.arena,
            roots: &self.roots,
            state,
            control: control.clone(),
            keep_free: 0,
        }
    }

    /// Does nothing while either lock is held, which it may be by this very thread.
    fn if_unused(
        &self,
        control: &Control,
        work: impl FnOnce(&mut WriteLock<'_>) -> Result<()>,
    ) -> Result<()> {
        match self.write.try_lock_for(PATIENCE) {
            Some(state) if self.arena.try_write_for(PATIENCE).is_some() => {
                work(&mut self.held(state, control))
            }
            _ => Ok(()),
        }
    }

    fn drop_results(&self, control: &Control) -> Result<()> {
        self.if_unused(control, |lock| lock.give_up_all_it_can().map(drop))
    }
}

impl Cache for Locks {
    fn give_back(&self, bytes: u64, control: &Control) -> Result<()> {
        self.if_unused(control, |lock| lock.leave_free(bytes))
    }
}

impl Store {
    pub(crate) fn new(budget: &Budget) -> Self {
        let (write, roots) = Default::default();
        Self(Arc::new(Locks { write, arena: RwLock::new(Arena::new(budget)), roots }))
    }

    /// See [`Cache::give_back`].
    pub(crate) fn give_back(&self, bytes: u64, control: &Control) -> Result<()> {
        self.0.give_back(bytes, control)
    }

    #[cfg(test)]
    pub(crate) fn as_cache(&self) -> Weak<dyn Cache> {
        Arc::downgrade(&self.0) as Weak<Locks>
    }

    pub(crate) fn memory_in_use(&self) -> u64 {
        self.read().memory_in_use()
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn read(&self) -> RwLockReadGuard<'_, Arena> {
        self.0.arena.read()
    }

    /// Runs a walk that adds nothing. If its memos halt it, it runs again with more room.
    pub(super) fn reading<T>(
        &self,
        control: &Control,
        mut walk: impl FnMut(&Arena) -> Result<T, Halt>,
    ) -> Result<T> {
        let mut lock: Option<WriteLock<'_>> = None;
        loop {
            let outcome = walk(&self.read());
            match outcome {
                Ok(value) => return Ok(value),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Full(_) | Halt::Paused) => unreachable!("a reader solves nothing"),
                Err(Halt::ShortOf(bytes)) => {
                    let held = lock.take().map_or_else(|| self.lock(control), Ok)?;
                    lock.insert(held).leave_more_free(bytes)?;
                }
            }
        }
    }

    /// Tries to leave `bytes` of the budget free, for a query that cannot fail or be interrupted.
    pub(super) fn try_to_free(&self, bytes: u64) {
        // Whether it worked shows when the query reserves again.
        let _ = self.0.give_back(bytes, &Control::default());
    }

    /// Drops garbage and results, unless the store is in use.
    pub(crate) fn drop_results(&self, control: &Control) -> Result<()> {
        self.0.drop_results(control)
    }

    /// Waits for the right to add to the arena.
    pub(super) fn lock<'a>(&'a self, control: &'a Control) -> Result<WriteLock<'a>> {
        loop {
            if let Some(state) = self.0.write.try_lock_for(PATIENCE) {
                let mut lock = self.0.held(state, control);
                return lock.tidy().map(|()| lock);
            }
            control.check()?;
        }
    }

    /// To be called after a jump. Stores with no limit of their own share the machine, so when they
    /// take half of such a limit between them, those that have rested longest drop their results.
    pub(super) fn rest(&self, control: &Control) {
        static RESTING: Mutex<Vec<(Weak<Locks>, Budget)>> = Mutex::new(Vec::new());
        let budget = control.budget();
        if !budget.is_default() || budget.taken() < LEAST_IDLE_BYTES {
            return;
        }
        let (mut resting, own) = (RESTING.lock(), Arc::downgrade(&self.0));
        resting.retain(|(store, _)| store.strong_count() > 0 && !store.ptr_eq(&own));
        let mut total: u64 = resting.iter().map(|(_, budget)| budget.taken()).sum();
        let is_too_much = |(_, oldest): &&(Weak<Locks>, Budget)| {
            let is_over = !budget.allows(2 * total);
            total = total.saturating_sub(oldest.taken());
            is_over
        };
        let count = resting.iter().take_while(is_too_much).count();
        let oldest: Vec<Arc<Locks>> =
            resting.drain(..count).filter_map(|(store, _)| store.upgrade()).collect();
        resting.push((own, budget.clone()));
        drop(resting);
        for store in oldest {
            // One that is in use, or that fails, joins the list again after its next jump.
            let _ = store.drop_results(&Control::default());
        }
    }

    pub(super) fn root_list(&self) -> RootList {
        self.0.roots.lock().register_list()
    }
}
