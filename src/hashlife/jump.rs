//! Advances a tree by any number of generations, in pieces that survive an interruption.

use std::mem::replace;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use parking_lot::Mutex;

use super::LEAF_LEVEL;
use super::batches::{BATCH, BatchTally, Job, result_of};
use super::choice::{Choice, Verdict, mirror_for, top_passing_level};
use super::cubes::{CubeTally, Cubes, Skewed, Streams};
use super::leaf::LeafRule;
use super::pace::{Plan, Slabs};
use super::square::Square;
use super::store::{Arena, Halt, Quad, RuleHandle, WriteLock, Writer};
use super::tree::Tree;
use crate::control::Control;
use crate::error::{Error, Result, format_bytes};
use crate::event::{Progress, WarningKind};
use crate::geometry::Int;
use crate::kernel::Kernel;
use crate::phrase::{Term, phrase};
use crate::rule::Transition;

/// A jump of up to 2 to this power is one piece.
const LEAST_EXPONENT: u32 = 10;

/// Pieces double up to 2 to this power. Only a regular pattern gets that far, so the rest of the jump
/// is quick enough to be one piece.
const LAST_DOUBLING: u32 = 64;

/// Each thread needs room for batches of its own.
const LEAST_BYTES_PER_THREAD: u64 = 4 << 20;

/// A jump that has filled the memory this often is mostly redoing forgotten work.
const COLLECTIONS_WHEN_THRASHING: u64 = 40;

/// Why cubes hand the pattern back.
enum Handback {
    Done,
    /// They are to go on with these layers.
    Relayer(Option<Streams>),
    /// Batches would do better, or memory is too short.
    GiveUp,
}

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
        Jump::new(rule, generation, target, control).take(self, generation)
    }
}

pub(super) struct Jump<'a, R = Kernel> {
    control: &'a Control,
    /// For even and odd generations, if the leaves are bits. Cubes run no other kind.
    transitions: Option<[Transition; 2]>,
    kernel: Arc<R>,
    start: Int,
    length: Int,
    pub(super) done: Int,
    /// The first whole piece is 2 to this power.
    first_exponent: u32,
    batch: usize,
    pub(super) tally: BatchTally,
    pub(super) choice: Choice,
    /// What cubes have done in this jump.
    pub(super) cubes_solved: u64,
    pub(super) cubes_passed: u64,
    pub(super) collections: u64,
    unwarned_since: Option<Instant>,
}

impl<'a> Jump<'a> {
    pub(super) fn new(
        rule: [Transition; 2],
        start: &Int,
        target: &Int,
        control: &'a Control,
    ) -> Self {
        Self { transitions: Some(rule), ..Self::of(Kernel::of(rule), start, target, control) }
    }
}

impl<'a, R: LeafRule + Send + 'static> Jump<'a, R> {
    /// A tree's levels count as if its leaves were bits, and so exceed the solver's by this much.
    const EXTRA_LEVELS: u32 = LEAF_LEVEL - R::LEVEL;

    /// For any kind of leaf.
    pub(super) fn of(kernel: Arc<R>, start: &Int, target: &Int, control: &'a Control) -> Self {
        Self {
            control,
            transitions: None,
            kernel,
            start: start.clone(),
            length: target - start,
            done: Int::ZERO,
            first_exponent: LEAST_EXPONENT,
            batch: BATCH,
            tally: BatchTally::default(),
            choice: Choice::default(),
            cubes_solved: 0,
            cubes_passed: 0,
            collections: 0,
            unwarned_since: Some(Instant::now()),
        }
    }

    /// Runs, and adds what was done to `generation`.
    pub(super) fn take(mut self, tree: &mut Tree, generation: &mut Int) -> Result<()> {
        let outcome = self.run(tree);
        *generation += self.done;
        tree.store().rest(self.control);
        outcome
    }

    fn alternates(&self) -> bool {
        self.transitions.is_some_and(|[even, odd]| even != odd)
    }

    pub(super) fn run(&mut self, tree: &mut Tree) -> Result<()> {
        let store = tree.store().clone();
        // A piece shorter than the tree is wide would have to rebuild the tree's upper levels.
        self.first_exponent = self.first_exponent.max(tree.level - Self::EXTRA_LEVELS);
        // The lock is taken for each piece, so that other work on the store can come between.
        while self.done < self.length && !tree.is_empty() {
            let mut lock = store.lock(self.control)?;
            let left = &self.length - &self.done;
            let starts_odd = self.alternates() && (&self.start + &self.done).is_odd();
            let rule_for_cubes =
                self.transitions.filter(|_| !starts_odd && self.choice.admits_cubes(tree, &left));
            if let Some(rule) = rule_for_cubes
                && let Some(cubes) = Cubes::that_have_met(tree, rule, &mut lock)
            {
                self.in_cubes(cubes, &mut lock, tree)?;
                continue;
            }
            let piece = if starts_odd { Int::ONE } else { self.next_piece() };
            if let Some(square) =
                self.in_batches(&mut lock, tree, &piece, starts_odd, rule_for_cubes.is_some())?
            {
                *tree = Tree::keep(&store, &mut lock, square);
                self.done += piece;
                continue;
            }
            let work = [&self.tally.nodes, &self.tally.blocks].map(|count| count.load(Relaxed));
            if self.choice.prefers_cubes(tree, &left, work, self.control.threads())
                && let Some(rule) = rule_for_cubes
            {
                let cubes =
                    Cubes::of(rule, mirror_for(tree), self.choice.forced_streams, &mut lock);
                self.in_cubes(cubes, &mut lock, tree)?;
            }
        }
        self.done = self.length.clone();
        Ok(())
    }

    /// Pieces double as the jump goes on, which costs little, since the recursion passes through those
    /// generations anyway. The length's low bits go first, while a growing pattern is still small.
    fn next_piece(&self) -> Int {
        let mut left = &self.length - &self.done;
        // A rule that alternates has to start each longer piece on an even generation.
        if self.alternates() && left.is_odd() && left > 1 {
            left -= 1;
        }
        let exponent = self.first_exponent.max(self.done.bits().saturating_sub(1));
        if exponent >= LAST_DOUBLING {
            return left;
        }
        let low_bits = &left - ((&left >> exponent) << exponent);
        if low_bits.is_zero() { Int::power_of_two(exponent) } else { low_bits }
    }

    fn report(&self, piece: &Int, fraction_of_piece: f64, memory: impl FnOnce() -> u64) {
        let fraction = |part: &Int| (part.log2() - self.length.log2()).exp2();
        self.control.report(|| Progress {
            generation: Some(&self.start + &self.done),
            fraction: Some(fraction(&self.done) + fraction(piece) * fraction_of_piece),
            memory: memory(),
            ..Progress::default()
        });
    }

    /// Takes one piece, unless the solver pauses for the choice of solver to be made again.
    fn in_batches(
        &mut self,
        lock: &mut WriteLock<'_>,
        tree: &Tree,
        piece: &Int,
        starts_odd: bool,
        may_pause: bool,
    ) -> Result<Option<Square>> {
        // The result is half as wide as the root. With the cells in its middle, that leaves an eighth
        // of the root on each side for them to grow into, at one cell a generation.
        let level = (tree.level + 2).max((piece - 1).bits() + 3 + Self::EXTRA_LEVELS);
        let top_level = level - Self::EXTRA_LEVELS;
        let slabs = Self::slabs_for(tree, piece);
        let threads_need = LEAST_BYTES_PER_THREAD * self.control.threads() as u64;
        loop {
            let rule = lock.select_rule(&(self.kernel.clone() as RuleHandle))?;
            let plan =
                Plan::new(piece, starts_odd, [R::LEVEL + 1, top_level], slabs, lock.steps(), rule);
            let job = Job {
                plan: &plan,
                rule: &*self.kernel,
                batch: self.batch,
                may_use_threads: self.batch == BATCH && self.control.budget().allows(threads_need),
                tally: &self.tally,
                pause_at: if may_pause { self.choice.next_look } else { u64::MAX },
                report: &|arena: &Arena, done: f64| {
                    self.report(piece, done, || arena.memory_in_use())
                },
                pinned: Mutex::default(),
            };
            let solved_before = self.tally.nodes.load(Relaxed);
            let outcome = lock.attempt(level, |writer| Self::solve_root(writer, &job, tree, level));
            let mut pinned = job.pinned.into_inner();
            lock.steps().count_solves(self.tally.nodes.load(Relaxed) - solved_before);
            // A shorter step makes no results at full speed, which are the ones worth keeping.
            if piece.bits() > R::LEVEL - 1 {
                lock.note_useful_growth();
            }
            match outcome {
                Ok(square) => return Ok(Some(square)),
                Err(Halt::Paused) => return Ok(None),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::ShortOf(bytes)) => lock.leave_more_free(bytes)?,
                Err(Halt::Full(kind)) if lock.grow(kind)? => {}
                Err(Halt::Full(kind)) => {
                    match lock.reclaim(kind, &mut pinned, true) {
                        // The work in hand is too much. Narrower batches have less of it.
                        Err(Error::OutOfMemory { .. }) if self.batch > 1 => {
                            self.batch = self.batch.div_ceil(16);
                            lock.reclaim(kind, &mut [], false)?;
                        }
                        outcome => outcome?,
                    }
                    self.count_collections(1);
                }
            }
        }
    }

    /// Slabs pay if the tree is well above the lowest level that can take the piece.
    fn slabs_for(tree: &Tree, piece: &Int) -> Option<Slabs> {
        let base_level = ((piece - 1).bits() + 2).max(R::LEVEL + 1);
        // A step moves the corner by this bit alone, so that the next one moves it back.
        let corner = usize::from(tree.corner.x.bit(base_level + Self::EXTRA_LEVELS - 2));
        let is_wide = tree.level - Self::EXTRA_LEVELS > base_level + 1;
        is_wide.then_some(Slabs { base_level, corner })
    }

    /// Pads the tree to `level`, and gives the result of that.
    fn solve_root(
        writer: &mut Writer<'_>,
        job: &Job<'_, R>,
        tree: &Tree,
        level: u32,
    ) -> Result<Square, Halt> {
        let half = tree.square(writer).padded(writer, level - 1)?;
        let (root, moved_by) = match job.plan.slabs {
            None => (half.padded(writer, level)?.id, Int::ZERO),
            Some(Slabs { base_level, corner }) => {
                let mut children = Quad::default();
                children[3 * corner] = half.id;
                let distance = Int::power_of_two(base_level + Self::EXTRA_LEVELS - 2);
                (writer.make_node(children)?, if corner == 0 { distance } else { -distance })
            }
        };
        let id = result_of(writer, job, root, level - Self::EXTRA_LEVELS)?;
        Square { id, level: level - 1, corner: half.corner.map(|at| at + &moved_by) }
            .trimmed(writer)
    }

    /// Takes pieces until the jump is done, or cubes turn out to be the wrong choice.
    fn in_cubes(
        &mut self,
        mut cubes: Box<Cubes>,
        lock: &mut WriteLock<'_>,
        tree: &mut Tree,
    ) -> Result<()> {
        let solved_before = self.cubes_solved;
        loop {
            match self.take_turn(&mut cubes, lock, tree) {
                Ok(Handback::Relayer(streams)) => cubes = cubes.with_streams(streams, lock),
                Ok(Handback::GiveUp) => {
                    let solved = self.cubes_solved - solved_before;
                    self.choice.go_back(self.tally.nodes.load(Relaxed), solved);
                    return Ok(());
                }
                outcome => {
                    cubes.keep_in(lock);
                    return outcome.map(drop);
                }
            }
        }
    }

    /// Lends the pattern to the cubes, and takes back what they reach, after an interruption too.
    fn take_turn(
        &mut self,
        cubes: &mut Cubes,
        lock: &mut WriteLock<'_>,
        tree: &mut Tree,
    ) -> Result<Handback> {
        let Some(mut pattern) = cubes.import(tree, lock)? else { return Ok(Handback::GiveUp) };
        let (done_before, before) = (self.done.clone(), cubes.tally);
        self.choice.start_cubes(before);
        let outcome = self.take_skewed_pieces(cubes, &mut pattern, lock);
        self.cubes_solved += cubes.tally.cubes - before.cubes;
        self.cubes_passed += cubes.tally.passes - before.passes;
        let done = replace(&mut self.done, done_before);
        if done > self.done {
            let control = self.control.uninterruptible();
            let square = lock.with_control(&control, |lock| cubes.export(&mut pattern, lock))?;
            (*tree, self.done) = (Tree::keep(tree.store(), lock, square), done);
        }
        cubes.part_with(tree, pattern);
        outcome
    }

    fn take_skewed_pieces(
        &mut self,
        cubes: &mut Cubes,
        pattern: &mut Skewed,
        lock: &mut WriteLock<'_>,
    ) -> Result<Handback> {
        let (control, is_layered) = (self.control, cubes.is_layered());
        let (mut spent, mut collections) = (cubes.tally.cubes, cubes.tally.collections);
        while self.done < self.length {
            let most: u128 = self.next_piece().to().expect("the choice checked it");
            let piece = match most % (1 << LEAF_LEVEL) {
                0 => 1 << most.trailing_zeros(),
                less_than_a_leaf => less_than_a_leaf,
            };
            let mut verdict = Verdict::GoOn;
            let watch = |tally: CubeTally, fraction: f64| {
                self.report(&piece.into(), fraction, || control.budget().taken());
                self.count_collections(
                    tally.collections - replace(&mut collections, tally.collections),
                );
                control.spend((tally.cubes - replace(&mut spent, tally.cubes)) as usize)?;
                verdict = self.choice.judge_cubes(tally, is_layered);
                Ok(verdict == Verdict::GoOn)
            };
            if cubes.step(pattern, piece, lock, watch)? {
                self.done += piece;
            } else if verdict == Verdict::Survey {
                // If there are none, the step starts again and finds its work in the arena.
                let streams = cubes.survey(top_passing_level(&(&self.length - &self.done)));
                if streams.is_some() {
                    return Ok(Handback::Relayer(streams));
                }
            } else if verdict == Verdict::DropLayers {
                return Ok(Handback::Relayer(None));
            } else {
                return Ok(Handback::GiveUp);
            }
        }
        Ok(Handback::Done)
    }

    fn count_collections(&mut self, count: u64) {
        self.collections += count;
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
