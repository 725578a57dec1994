//! Advances a tree by any number of generations, in pieces that survive an interruption.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use parking_lot::Mutex;

use super::BLOCK_LEVEL;
use super::batches::{BATCH, Job, Tally, result_of};
use super::pace::Plan;
use super::square::Square;
use super::store::{Arena, Halt, RuleHandle, WriteLock, Writer};
use super::tree::Tree;
use crate::control::Control;
use crate::error::{Error, Result, format_bytes};
use crate::event::{Progress, WarningKind};
use crate::geometry::Int;
use crate::kernel::Kernel;
use crate::phrase::{Term, phrase};
use crate::rule::Transition;

/// Pieces double up to 2 to this power. Whatever gets that far is regular, and the rest is quick.
const LAST_DOUBLING: u32 = 64;

/// Each thread needs room for batches of its own.
const LEAST_BYTES_PER_THREAD: u64 = 4 << 20;

/// A jump that has filled the memory this often is mostly redoing forgotten work.
const COLLECTIONS_WHEN_THRASHING: u32 = 40;

impl Tree {
    /// Advances from `generation` to `target` under the transitions for even and odd generations.
    /// On an error, the tree and `generation` stand at the end of the last piece that was done.
    pub(crate) fn advance(
        &mut self,
        rule: [Transition; 2],
        generation: &mut Int,
        target: &Int,
        control: &Control,
    ) -> Result<()> {
        let store = self.store().clone();
        let mut jump = Jump {
            lock: store.lock(control)?,
            control,
            kernel: Kernel::of(rule),
            start: generation.clone(),
            length: target - &*generation,
            batch: BATCH,
            tally: Tally::default(),
            collections: 0,
            unwarned_since: Some(Instant::now()),
        };
        while *generation < *target && !self.is_empty() {
            let starts_odd = rule[0] != rule[1] && generation.is_odd();
            let done = &*generation - &jump.start;
            let piece = if starts_odd { Int::ONE } else { jump.next_piece(self, &done) };
            let square = jump.take_piece(self, &done, &piece, starts_odd)?;
            *self = Self::keep(&store, &mut jump.lock, square);
            *generation += piece;
        }
        *generation = target.clone();
        Ok(())
    }
}

struct Jump<'a> {
    lock: WriteLock<'a>,
    control: &'a Control,
    kernel: Arc<Kernel>,
    start: Int,
    length: Int,
    batch: usize,
    tally: Tally,
    collections: u32,
    unwarned_since: Option<Instant>,
}

impl Jump<'_> {
    /// A long jump passes through each power of two anyway, so stopping there costs little. A step
    /// shorter than the tree is wide would have to rebuild the tree's upper levels at every stop.
    fn next_piece(&self, tree: &Tree, done: &Int) -> Int {
        let left = &self.length - done;
        let exponent = match done.bits() {
            0 | 1 => tree.level.max(10),
            bits => bits - 1,
        };
        if exponent >= LAST_DOUBLING { left } else { left.min(Int::power_of_two(exponent)) }
    }

    fn take_piece(
        &mut self,
        tree: &Tree,
        done: &Int,
        piece: &Int,
        starts_odd: bool,
    ) -> Result<Square> {
        // The result is the root's central half. With the cells in the central quarter, that leaves
        // an eighth of the root on each side for them to grow into, at one cell a generation.
        let level = (tree.level + 2).max((piece - 1).bits() + 3);
        let (control, reached, length) = (self.control, &self.start + done, self.length.clone());
        let report = |arena: &Arena, share_of_piece: f64| {
            let share = |part: &Int| (part.log2() - length.log2()).exp2();
            control.report(|| Progress {
                generation: Some(reached.clone()),
                fraction: Some(share(done) + share(piece) * share_of_piece),
                remaining: None,
                memory: arena.memory_in_use(),
            });
        };
        loop {
            let rule = self.lock.select_rule(&(self.kernel.clone() as RuleHandle))?;
            let plan = Plan::new(piece, starts_odd, [BLOCK_LEVEL, level], self.lock.steps(), rule);
            let solved_before = self.tally.nodes.load(Relaxed);
            let job = Job {
                plan: &plan,
                rule: &*self.kernel,
                batch: self.batch,
                may_use_threads: self.batch == BATCH
                    && control.budget().allows(LEAST_BYTES_PER_THREAD * control.threads() as u64),
                tally: &self.tally,
                report: &report,
                pinned: Mutex::default(),
            };
            let advance = |writer: &mut Writer<'_>| {
                let root = tree.square(writer).padded(writer, level)?;
                let id = result_of(writer, &job, root.id, level)?;
                let quarter = Int::power_of_two(level - 2);
                Square { id, level: level - 1, corner: root.corner.map(|at| at + &quarter) }
                    .trimmed(writer)
            };
            let outcome = self.lock.attempt(level, advance);
            self.lock.steps().count_solves(self.tally.nodes.load(Relaxed) - solved_before);
            match outcome {
                Err(Halt::ShortOf(bytes)) => self.lock.leave_more_free(bytes)?,
                Ok(square) => return Ok(square),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Full(kind)) if self.lock.grow(kind)? => {}
                Err(Halt::Full(kind)) => {
                    match self.lock.reclaim(kind, &mut job.pinned.into_inner(), true) {
                        // The work in hand is too much. Narrower batches have less of it.
                        Err(Error::OutOfMemory { .. }) if self.batch > 1 => {
                            self.batch = self.batch.div_ceil(16);
                            self.lock.reclaim(kind, &mut [], false)?;
                        }
                        outcome => outcome?,
                    }
                    self.count_collection();
                }
            }
        }
    }

    fn count_collection(&mut self) {
        self.collections += 1;
        // A jump that ends within moments needs no advice.
        if self.collections >= COLLECTIONS_WHEN_THRASHING
            && self.unwarned_since.take_if(|began| began.elapsed().as_secs() >= 2).is_some()
        {
            let limit = format_bytes(self.control.memory_limit());
            let cause = format!("this jump keeps filling its {limit} of memory and redoing work");
            let message = phrase![cause, "; a larger ", Term::MemoryLimit, " would speed it up"];
            self.control.warn(WarningKind::ShortOfMemory, message);
        }
    }
}
