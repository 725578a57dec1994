//! Owns the squares of many trees, within a memory limit.
//!
//! Any number of threads read at once, while one operation at a time adds to the forest. That
//! operation never grows a table or collects garbage itself. It halts when a table is full, the
//! store makes room, and it starts again, finding the work it had done in the tables.

#![allow(unsafe_code)]

mod budget;
mod collect;
mod forest;
mod freshness;
mod index;
mod pages;
mod record;
mod roots;
mod table;

use std::sync::{Arc, Weak};

use parking_lot::{Mutex, MutexGuard, RwLock, RwLockReadGuard};

pub(super) use forest::{Forest, Halt, Kind, Writer};
pub(super) use record::{Id, Node, Quad};
pub(super) use roots::Root;
pub(super) use table::Records;

use super::MAX_LEVEL;
use super::pace::Paces;
use crate::budget::Budget;
use crate::control::{Cache, Control};
use crate::error::{Error, Result};
use crate::event::Event;
use crate::kernel::Kernel;
use crate::rule::Transition;
use budget::{share_out, table_limit};
use roots::Roots;

/// After this many trees are dropped, a large store is tidied without waiting for the limit, so
/// that a long script runs in flat memory.
const DROPS_BEFORE_TIDYING: usize = 4096;
const BYTES_BEFORE_TIDYING: u64 = 32 << 20;

/// Recursion this deep fits any thread's stack.
const SHALLOW_LEVEL: u32 = 160;
const STACK_BYTES_PER_LEVEL: usize = 4096;

/// A shared handle to the squares of many trees.
#[derive(Clone)]
pub(crate) struct Store(Arc<Shared>);

struct Shared {
    /// Held by the one operation that may add to the forest.
    ledger: Mutex<Ledger>,
    /// Locked for writing only to make room.
    forest: RwLock<Forest>,
}

#[derive(Default)]
struct Ledger {
    roots: Roots,
    /// The rule that the results belong to.
    rule: Option<([Transition; 2], Arc<Kernel>)>,
    paces: Paces,
    /// What the last collection kept.
    surviving_bytes: u64,
}

impl Cache for Shared {
    fn give_back(&self, _bytes: u64, _control: &Control) -> Result<()> {
        Ok(())
    }
}

impl Store {
    pub(crate) fn new(_budget: &Budget) -> Self {
        Self(Arc::new(Shared { ledger: Mutex::default(), forest: RwLock::default() }))
    }

    pub(crate) fn as_cache(&self) -> Weak<dyn Cache> {
        Arc::downgrade(&self.0) as Weak<Shared>
    }

    pub(crate) fn memory_in_use(&self) -> u64 {
        self.read().bytes_in_use()
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn read(&self) -> RwLockReadGuard<'_, Forest> {
        self.0.forest.read_recursive()
    }

    /// Waits for the right to add to the forest.
    pub(super) fn edit<'a>(&'a self, control: &'a Control) -> Result<Editor<'a>> {
        let mut editor = Editor { shared: &self.0, control, ledger: self.0.ledger.lock() };
        if editor.ledger.roots.dropped >= DROPS_BEFORE_TIDYING && editor.is_mostly_garbage() {
            editor.collect(&mut [], self.memory_in_use() / 2)?;
        }
        Ok(editor)
    }
}

/// The one operation that may add to the forest.
pub(super) struct Editor<'a> {
    shared: &'a Shared,
    control: &'a Control,
    ledger: MutexGuard<'a, Ledger>,
}

impl Editor<'_> {
    /// Runs `work` once, on a stack deep enough to recurse through `level` levels.
    pub(super) fn attempt<T: Send>(
        &mut self,
        level: u32,
        work: impl FnOnce(&mut Writer<'_>) -> Result<T, Halt> + Send,
    ) -> Result<T, Halt> {
        let (control, forest) = (self.control, &self.shared.forest);
        if level > MAX_LEVEL {
            let problem =
                format!("the pattern would be wider than the limit of 2^{MAX_LEVEL} cells");
            return Err(Error::limit(problem, "keep its parts closer together").into());
        }
        if !forest.read_recursive().is_prepared() {
            forest.write().prepare(control)?;
        }
        let forest = forest.read_recursive();
        let forest: &Forest = &forest;
        let run = || work(&mut Writer::new(forest, control));
        if level <= SHALLOW_LEVEL {
            return run();
        }
        std::thread::scope(|scope| {
            let builder = std::thread::Builder::new();
            let builder = builder.stack_size((level as usize + 256) * STACK_BYTES_PER_LEVEL);
            let thread = builder.spawn_scoped(scope, run).map_err(|_| control.out_of_memory())?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Runs `work` until it completes, making room as needed. For work that a collection undoes.
    pub(super) fn complete<T: Send>(
        &mut self,
        level: u32,
        mut work: impl FnMut(&mut Writer<'_>) -> Result<T, Halt> + Send,
    ) -> Result<T> {
        // The first collection may keep too many results, and the second share the room out badly.
        let mut collections = 0..3;
        loop {
            match self.attempt(level, &mut work) {
                Ok(value) => return Ok(value),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Full(kind, wanted)) if self.grow(kind, wanted)? => {}
                Err(Halt::Full(kind, _)) => {
                    let out_of_memory = || self.control.out_of_memory();
                    let earlier = collections.next().ok_or_else(out_of_memory)?;
                    self.reclaim(kind, &mut [], earlier == 0)?;
                }
            }
        }
    }

    /// Keeps the square from now on. Call it before the next attempt, which may collect.
    pub(super) fn register(&mut self, id: Id) -> Root {
        self.ledger.roots.register(id)
    }

    /// Makes room by taking more memory, if the limit allows.
    pub(super) fn grow(&mut self, kind: Kind, wanted: usize) -> Result<bool> {
        self.shared.forest.write().grow(kind, wanted, self.control)
    }

    /// Makes room in a full table by collecting garbage, sparing `pinned`.
    pub(super) fn reclaim(
        &mut self,
        full: Kind,
        pinned: &mut [Id],
        keep_results: bool,
    ) -> Result<()> {
        let control = self.control;
        let limit = table_limit(control);
        let before = self.shared.forest.read_recursive().lens();
        let room = if keep_results { limit } else { 0 };
        let mut needed = self.collect(pinned, room)?;
        if needed > limit / 2 {
            let trees = self.ledger.roots.ids().count();
            control.tell(Event::MemoryPressure);
            if self.ledger.roots.ids().count() < trees {
                needed = self.collect(pinned, room)?;
            }
        }
        // With less than a tenth free, the time would all go to collecting.
        if needed > limit / 10 * 9 {
            return Err(control.out_of_memory());
        }
        let mut forest = self.shared.forest.write();
        let after = forest.lens();
        // What was just thrown away is the best guess at what is needed next.
        let mut demand = std::array::from_fn(|kind| before[kind] - after[kind]);
        demand[full as usize] += before[full as usize] / 8;
        let shares = share_out(after, demand, limit).ok_or_else(|| control.out_of_memory())?;
        let has_room =
            |forest: &Forest| forest.capacities()[full as usize] > after[full as usize] / 7 * 8;
        // If the system refuses memory that the limit allows, what the tables have must do.
        if forest.resize(shares).is_ok() || has_room(&forest) {
            Ok(())
        } else {
            Err(control.out_of_memory())
        }
    }

    /// Gives the bytes that the trees and `pinned` need.
    fn collect(&mut self, pinned: &mut [Id], room: u64) -> Result<u64> {
        let mut forest = self.shared.forest.write();
        let roots: Vec<Id> = pinned.iter().copied().chain(self.ledger.roots.ids()).collect();
        let survivors = forest.collect(&roots, room, self.control)?;
        self.ledger.roots.renumber(|id| survivors.renumbered(id));
        pinned.iter_mut().for_each(|id| *id = survivors.renumbered(*id));
        self.ledger.surviving_bytes = forest.bytes_in_use();
        Ok(survivors.needed_bytes)
    }

    fn is_mostly_garbage(&self) -> bool {
        let in_use = self.shared.forest.read_recursive().bytes_in_use();
        in_use > BYTES_BEFORE_TIDYING.max(self.ledger.surviving_bytes * 3)
    }

    /// Makes the results those of this rule, and gives its kernel and the names of its paces.
    pub(super) fn use_rule(&mut self, rule: [Transition; 2]) -> Result<(Arc<Kernel>, &mut Paces)> {
        match &self.ledger.rule {
            Some((current, _)) if *current == rule && !self.ledger.paces.is_crowded() => {}
            Some(_) => {
                // Else a script that goes through many rules would sweep the same garbage each time.
                if self.is_mostly_garbage() {
                    self.collect(&mut [], 0)?;
                }
                self.shared.forest.write().forget_results();
                self.ledger.paces = Paces::default();
                self.ledger.rule = None;
            }
            None => {}
        }
        let Ledger { rule: current, paces, .. } = &mut *self.ledger;
        let (_, kernel) = current.get_or_insert_with(|| (rule, Kernel::of(rule)));
        Ok((Arc::clone(kernel), paces))
    }
}
