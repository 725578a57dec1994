//! The right to add to a store, which is also the right to make room in it.

use std::any::Any;
use std::mem::{replace, take};

use parking_lot::{Mutex, MutexGuard, RwLock};

use super::arena::Arena;
use super::halt::{Halt, TableKind};
use super::id::Id;
use super::roots::{Root, Roots};
use super::steps::{RuleHandle, Steps};
use super::writer::Writer;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::hashlife::MAX_LEVEL;

/// After this many trees are dropped, a large store is tidied without waiting for the limit, so
/// that a long script runs in flat memory.
const DROPS_BEFORE_TIDYING: usize = 4096;
/// Far fewer will do if most of the store was made by edits and single steps.
const DROPS_BEFORE_TIDYING_CHEAP: usize = 16;
const BYTES_BEFORE_TIDYING: u64 = 32 << 20;

/// Recursion this deep fits any thread's stack.
const SHALLOW_LEVEL: u32 = 160;
/// With no optimisation, a level of the recursion takes about 9 kB.
const STACK_BYTES_PER_LEVEL: usize = if cfg!(debug_assertions) { 16_384 } else { 4096 };

/// What the write lock guards.
#[derive(Default)]
pub(super) struct WriteState {
    steps: Steps,
    /// What the last collection kept.
    surviving_bytes: u64,
    /// What the records took when the lock was last taken, or useful growth was last noted.
    counted_bytes: u64,
    /// How much of the growth since the last collection holds no results worth keeping.
    cheap_bytes: u64,
    /// What solvers with arenas of their own keep between jumps. The one used last is at the end.
    caches: Vec<Box<dyn Any + Send>>,
}

/// Held by the one operation that may add to the arena.
pub(in crate::hashlife) struct WriteLock<'a> {
    pub(super) arena: &'a RwLock<Arena>,
    pub(super) roots: &'a Mutex<Roots>,
    pub(super) state: MutexGuard<'a, WriteState>,
    pub(super) control: Control,
    /// What the tables must leave of the budget for this operation's own needs.
    pub(super) keep_free: u64,
}

impl WriteLock<'_> {
    /// Runs `work` once, on a stack deep enough to recurse through `level` levels.
    pub(in crate::hashlife) fn attempt<T: Send>(
        &mut self,
        level: u32,
        work: impl FnOnce(&mut Writer<'_>) -> Result<T, Halt> + Send,
    ) -> Result<T, Halt> {
        self.prepare()?;
        let control = &self.control;
        if level > MAX_LEVEL {
            let problem =
                format!("the pattern would be wider than the limit of 2^{MAX_LEVEL} cells");
            return Err(Error::limit(problem, "keep its parts closer together").into());
        }
        let arena = self.arena.read();
        let arena: &Arena = &arena;
        let run = || work(&mut Writer::new(arena, control));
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

    fn prepare(&mut self) -> Result<()> {
        if self.arena.read().is_prepared() {
            return Ok(());
        }
        self.arena.write().prepare(&self.control)
    }

    /// Runs `work` until it completes, making room as needed. It may run again from its start, with
    /// new ids, so it must keep nothing from an earlier run.
    pub(in crate::hashlife) fn complete<T: Send>(
        &mut self,
        level: u32,
        mut work: impl FnMut(&mut Writer<'_>) -> Result<T, Halt> + Send,
    ) -> Result<T> {
        // Three collections are allowed: the first may keep too many results, and the second may
        // divide the room badly among the tables.
        let mut collections = 0..3;
        loop {
            match self.attempt(level, &mut work) {
                Ok(value) => return Ok(value),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Paused) => unreachable!("only a jump sets a pause"),
                Err(Halt::ShortOf(bytes)) => self.leave_more_free(bytes)?,
                Err(Halt::Full(kind)) if self.grow(kind)? => {}
                Err(Halt::Full(kind)) => {
                    let earlier = collections.next().ok_or_else(|| self.control.out_of_memory())?;
                    self.reclaim(kind, &mut [], earlier == 0)?;
                }
            }
        }
    }

    /// Keeps the square from now on. Call it before the next attempt, which may collect.
    pub(in crate::hashlife) fn register(&mut self, id: Id) -> Root {
        self.roots.lock().register(id)
    }

    /// Makes room in a full table by taking more memory, if the limit allows.
    pub(in crate::hashlife) fn grow(&mut self, kind: TableKind) -> Result<bool> {
        loop {
            let has_grown = self.arena.write().grow(kind, self.keep_free, &self.control)?;
            if has_grown || self.state.caches.is_empty() {
                return Ok(has_grown);
            }
            self.state.caches.remove(0);
        }
    }

    /// Makes room in a full table by collecting garbage, sparing `pinned`.
    pub(in crate::hashlife) fn reclaim(
        &mut self,
        full: TableKind,
        pinned: &mut [Id],
        keep_results: bool,
    ) -> Result<()> {
        let before = self.arena.read().lens();
        let room = self.collect_to_fit(pinned, keep_results)?;
        let mut arena = self.arena.write();
        let after = arena.lens();
        // What was just thrown away is the best guess at what is needed next.
        let mut demand = std::array::from_fn(|kind| before[kind] - after[kind]);
        demand[full as usize] += before[full as usize] / 8;
        let shares = arena.share_out(demand, room).ok_or_else(|| self.control.out_of_memory())?;
        // If the system refuses memory that the limit allows, what the tables have must do.
        if arena.resize(shares) || arena.capacities()[full as usize] > after[full as usize] / 7 * 8
        {
            Ok(())
        } else {
            Err(self.control.out_of_memory())
        }
    }

    /// For work that halted for want of `bytes`. Each call leaves more than the one before.
    pub(in crate::hashlife) fn leave_more_free(&mut self, bytes: u64) -> Result<()> {
        self.leave_free(bytes.max(self.keep_free + self.keep_free / 2))
    }

    /// Shrinks the tables until the budget has `bytes` free, and keeps it so while this lock is held.
    pub(in crate::hashlife) fn leave_free(&mut self, bytes: u64) -> Result<()> {
        self.keep_free = bytes;
        self.state.caches.clear();
        self.arena.write().forget_measures();
        let (in_use, mut room) = {
            let arena = self.arena.read();
            (arena.bytes_of_records(), arena.room(bytes))
        };
        if in_use > room / 4 * 3 {
            room = self.collect_to_fit(&mut [], false)?;
        }
        // Half of the spare room stays free too, since whoever asked is likely to ask again.
        let mut arena = self.arena.write();
        let room = room.midpoint(arena.bytes_of_records()).min(arena.share.bytes());
        match arena.share_out(arena.lens(), room) {
            Some(shares) if arena.resize(shares) => Ok(()),
            _ => Err(self.control.out_of_memory()),
        }
    }

    /// Frees memory for a solver with an arena of its own. Says whether there was any to free.
    pub(in crate::hashlife) fn give_up_all_it_can(&mut self) -> Result<bool> {
        let had_caches = !take(&mut self.state.caches).is_empty();
        if self.arena.read().is_tight(self.state.surviving_bytes) {
            return Ok(had_caches);
        }
        self.collect(&mut [], 0)?;
        let mut arena = self.arena.write();
        let least = arena.share_out(arena.lens(), arena.bytes_of_records());
        Ok(least.is_some_and(|least| arena.resize(least)))
    }

    /// Collects, and gives the bytes that records may take. Fails if the survivors crowd them.
    fn collect_to_fit(&mut self, pinned: &mut [Id], keep_results: bool) -> Result<u64> {
        self.arena.write().forget_measures();
        let room = self.arena.read().room(self.keep_free);
        let room_for_results = if keep_results { room } else { 0 };
        let mut needed = self.collect(pinned, room_for_results)?;
        if needed > room / 2 {
            let trees = self.roots.lock().trees();
            self.control.tell(Event::MemoryPressure);
            if self.roots.lock().trees() < trees {
                needed = self.collect(pinned, room_for_results)?;
            }
        }
        // With less than a tenth free, the time would all go to collecting.
        if needed > room / 10 * 9 { Err(self.control.out_of_memory()) } else { Ok(room) }
    }

    /// Gives the bytes that the trees and `pinned` need.
    fn collect(&mut self, pinned: &mut [Id], room: u64) -> Result<u64> {
        let mut arena = self.arena.write();
        let mut roots = self.roots.lock();
        let mut ids = roots.ids();
        ids.extend(&*pinned);
        let (survivors, needed) = arena.collect(&ids, room, &self.control)?;
        roots.renumber(|id| survivors.renumbered(id));
        pinned.iter_mut().for_each(|id| *id = survivors.renumbered(*id));
        self.state.surviving_bytes = arena.bytes_of_records();
        (self.state.counted_bytes, self.state.cheap_bytes) = (self.state.surviving_bytes, 0);
        Ok(needed)
    }

    /// Collects if much has been dropped, and the arena has grown a good deal since the last time.
    pub(super) fn tidy(&mut self) -> Result<()> {
        let in_all = self.arena.read().memory_in_use();
        let (in_use, dropped) = (self.arena.read().bytes_of_records(), self.roots.lock().dropped);
        let state = &mut *self.state;
        state.cheap_bytes += in_use.saturating_sub(replace(&mut state.counted_bytes, in_use));
        let is_much = |part: u64, whole: u64| part > BYTES_BEFORE_TIDYING.max(whole / 3 * 2);
        let is_stale = dropped >= DROPS_BEFORE_TIDYING
            && is_much(in_all.saturating_sub(state.surviving_bytes), in_all);
        if is_stale {
            state.caches.clear();
        }
        if is_stale || dropped >= DROPS_BEFORE_TIDYING_CHEAP && is_much(state.cheap_bytes, in_use) {
            self.collect(&mut [], in_use / 2)?;
        }
        Ok(())
    }

    /// Notes that what was added under this lock holds results that are worth keeping.
    pub(in crate::hashlife) fn note_useful_growth(&mut self) {
        self.state.counted_bytes = self.arena.read().bytes_of_records();
    }

    /// Makes a rule the current one, and gives the name of its step at full speed.
    pub(in crate::hashlife) fn select_rule(&mut self, rule: &RuleHandle) -> Result<u32> {
        if self.state.steps.is_crowded() {
            self.state.steps.clear(&mut self.arena.write());
        }
        let name = self.state.steps.select(rule);
        let [_, nodes, aside] = self.arena.read().lens();
        if self.state.steps.deserves_residence(nodes) {
            for (kind, wanted) in [(TableKind::SideResults, nodes), (TableKind::Nodes, aside)] {
                while self.room_in(kind) < wanted && self.grow(kind)? {}
            }
            self.prepare()?;
            self.state.steps.change_resident(&mut self.arena.write());
        }
        Ok(name)
    }

    fn room_in(&self, kind: TableKind) -> usize {
        let arena = self.arena.read();
        arena.capacities()[kind as usize] - arena.lens()[kind as usize]
    }

    pub(in crate::hashlife) fn steps(&mut self) -> &mut Steps {
        &mut self.state.steps
    }

    /// Takes out a cache that `is_wanted` accepts.
    pub(in crate::hashlife) fn take_cache<T: Any>(
        &mut self,
        is_wanted: impl Fn(&T, &Arena) -> bool,
    ) -> Option<Box<T>> {
        let (arena, caches) = (self.arena.read(), &mut self.state.caches);
        let place = caches
            .iter()
            .position(|kept| kept.downcast_ref().is_some_and(|kept| is_wanted(kept, &arena)))?;
        caches.remove(place).downcast().ok()
    }

    /// Keeps a cache until memory is short, or `most` others have been kept since.
    pub(in crate::hashlife) fn keep_cache(&mut self, cache: Box<dyn Any + Send>, most: usize) {
        let caches = &mut self.state.caches;
        caches.push(cache);
        caches.drain(..caches.len().saturating_sub(most));
    }

    pub(in crate::hashlife) fn control(&self) -> &Control {
        &self.control
    }

    /// Runs `work` under another `Control` than the one that the lock was taken with.
    pub(in crate::hashlife) fn with_control<T>(
        &mut self,
        control: &Control,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let own = replace(&mut self.control, control.clone());
        let value = work(self);
        self.control = own;
        value
    }
}
