//! The recursion of `textbook`, for a batch of nodes at a time.
//!
//! Each line of the recursion is done for a whole batch before the next. The work is the same, but
//! the look-ups of a batch are independent, so their cache misses overlap. Batches are independent
//! too, so when a level has many they go to several threads.
//!
//! The place where a node's result is kept is its *entry*: the node itself, or a record of the side
//! table. Solving an entry fills that place.

use std::cell::Cell;
use std::mem::replace;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::leaf::{Block, LeafRule};
use super::pace::{Pace, Plan};
use super::sieve::sieve;
use super::square::Grandchildren;
use super::store::{Arena, Halt, Id, Node, Quad, Records, ResultSlot, SideResult, Writer};
use crate::kernel::Leaf;

/// Nodes solved together. Larger batches overlap no more misses, and fall out of the cache.
pub(super) const BATCH: usize = 128;

/// Slots in the filter that drops repeats from a list.
const DUPLICATE_FILTER: usize = 512;

/// Fewer nodes than this are done sooner than another thread wakes.
const LEAST_SHARE: usize = 32;
/// Work this close to the leaves is shared only to set idle threads going.
const UNSHARED_LEVELS: u32 = 3;
/// Above this level the recursion might not fit a worker thread's stack.
const HIGHEST_SHARED_LEVEL: u32 = 160;

/// The frames of a tree this shallow are small enough to keep outside the memory limit.
const MOST_SPARE_FRAMES: usize = 8;

/// A narrow batch takes little longer than a look at the clock.
const BATCHES_PER_REPORT: u64 = 32;

/// What the solver has done, on all threads.
#[derive(Default)]
pub(super) struct BatchTally {
    /// Nodes that were solved by recursion.
    pub(super) nodes: AtomicU64,
    /// Blocks that were advanced cell by cell.
    pub(super) blocks: AtomicU64,
    /// Whether there has been work enough for several threads.
    pub(super) has_shared: AtomicBool,
}

/// What every thread of one step shares.
pub(super) struct Job<'a, R> {
    pub(super) plan: &'a Plan,
    pub(super) rule: &'a R,
    /// At most [`BATCH`]. Smaller batches need less memory.
    pub(super) batch: usize,
    pub(super) may_use_threads: bool,
    pub(super) tally: &'a BatchTally,
    /// The solver halts once its tally has this many nodes.
    pub(super) pause_at: u64,
    /// Hears the fraction of the step that is done.
    pub(super) report: &'a (dyn Fn(&Arena, f64) + Sync),
    /// After a halt: the squares that were in hand and their results, for a collection to spare.
    pub(super) pinned: Mutex<Vec<Id>>,
}

/// The result of a node of `level`, at the plan's pace.
pub(super) fn result_of<R: LeafRule>(
    writer: &mut Writer<'_>,
    job: &Job<'_, R>,
    node: Id,
    level: u32,
) -> Result<Id, Halt> {
    let (pace, mut entry) = (job.plan.pace(level), Vec::new());
    let (arena, control) = (writer.arena, writer.control);
    make_entries(writer, pace, &[arena.children(node)], &mut entry)?;
    let mut solver = BatchSolver::new(writer, job);
    let mut frames = SPARE_FRAMES.take();
    frames.resize_with((level - R::LEVEL) as usize, StackFrame::default);
    let mut solve = || solver.solve(level, pace, &entry, &mut frames, Portion::WHOLE);
    // From outside the pool, each sharing waits for a worker to wake and then for the caller to.
    let starts_on_pool = job.tally.has_shared.load(Relaxed) && level <= HIGHEST_SHARED_LEVEL;
    match starts_on_pool.then(|| control.pool()).flatten() {
        Some(pool) => pool.install(solve)?,
        None => solve()?,
    }
    if frames.len() <= MOST_SPARE_FRAMES {
        SPARE_FRAMES.set(frames);
    }
    Ok(Entries::of(arena, pace).result(entry[0]).get())
}

/// The entries of one pace.
#[derive(Clone, Copy)]
enum Entries<'a> {
    Nodes(Records<'a, Node>),
    Side(Records<'a, SideResult>),
}

impl<'a> Entries<'a> {
    #[inline(always)]
    fn of(arena: &'a Arena, pace: Pace) -> Self {
        pace.side_name.map_or(Self::Nodes(arena.nodes()), |_| Self::Side(arena.side_results()))
    }

    #[inline(always)]
    fn result(self, entry: Id) -> &'a ResultSlot {
        match self {
            Self::Nodes(nodes) => &nodes.get(entry).result,
            Self::Side(side_results) => &side_results.get(entry).result,
        }
    }

    #[inline(always)]
    fn children(self, entry: Id) -> Quad {
        match self {
            Self::Nodes(nodes) => nodes.get(entry).children,
            Self::Side(side_results) => side_results.get(entry).key.children,
        }
    }
}

/// The part of the whole step that a call stands for, to report progress.
#[derive(Clone, Copy)]
struct Portion {
    start: f64,
    length: f64,
}

impl Portion {
    const WHOLE: Self = Self { start: 0.0, length: 1.0 };

    fn part(self, index: usize, parts: usize) -> Self {
        let length = self.length / parts as f64;
        Self { start: self.start + length * index as f64, length }
    }
}

/// The lists that one level holds while the levels below it work, kept to save allocating.
#[derive(Default)]
struct StackFrame {
    unsolved: Vec<Id>,
    halves: Halves,
}

/// The entries that a batch waits for.
#[derive(Default)]
struct Halves {
    /// The five squares between the children of each node, and then the children themselves.
    first: Vec<Id>,
    /// The four squares of each node.
    second: Vec<Id>,
}

thread_local! {
    /// Those of the last small step, which would otherwise spend much of its time allocating.
    static SPARE_FRAMES: Cell<Vec<StackFrame>> = const { Cell::new(Vec::new()) };
}

fn frames_for<R: LeafRule>(level: u32) -> Vec<StackFrame> {
    (R::LEVEL..level).map(|_| StackFrame::default()).collect()
}

/// Lists that are filled and used within one line of the recursion, so that all levels share them.
#[derive(Default)]
struct Scratch<'a> {
    quads: Vec<Quad>,
    leaves: Vec<Leaf>,
    blocks: Vec<Block<'a>>,
    ids: Vec<Id>,
}

/// One thread's state.
struct BatchSolver<'a, 'w, R> {
    writer: &'w mut Writer<'a>,
    job: &'w Job<'w, R>,
    scratch: Scratch<'a>,
    /// The latest entry with these low bits, and the number of the list that it was in.
    duplicate_filter: [(u64, Id); DUPLICATE_FILTER],
    lists_made: u64,
    batches: u64,
}

impl<'a, 'w, R: LeafRule> BatchSolver<'a, 'w, R> {
    fn new(writer: &'w mut Writer<'a>, job: &'w Job<'w, R>) -> Self {
        let (scratch, lists_made, batches) = Default::default();
        let duplicate_filter = [(0, Id::EMPTY); DUPLICATE_FILTER];
        Self { writer, job, scratch, duplicate_filter, lists_made, batches }
    }

    /// Gives every entry its result. `frames` has one for each level up to this one.
    fn solve(
        &mut self,
        level: u32,
        pace: Pace,
        entries: &[Id],
        frames: &mut [StackFrame],
        portion: Portion,
    ) -> Result<(), Halt> {
        let (StackFrame { unsolved, halves }, lower) =
            frames.split_last_mut().expect("there is a frame for every level");
        if pace.side_name.is_none() {
            self.writer.ages.note_use(entries);
        }
        self.list_unsolved(pace, entries, unsolved);
        if unsolved.len() >= 2 * LEAST_SHARE && self.share_out(level, pace, unsolved, portion)? {
            return Ok(());
        }
        let batches = unsolved.len().div_ceil(self.job.batch);
        for (index, batch) in unsolved.chunks(self.job.batch).enumerate() {
            if lower.is_empty() {
                self.solve_blocks(pace, batch)?;
            } else {
                self.solve_nodes(level, pace, batch, halves, lower, portion.part(index, batches))
                    .inspect_err(|_| self.pin(level, pace, halves))?;
            }
        }
        Ok(())
    }

    /// The recursive case.
    fn solve_nodes(
        &mut self,
        level: u32,
        pace: Pace,
        batch: &[Id],
        Halves { first, second }: &mut Halves,
        lower: &mut [StackFrame],
        mut portion: Portion,
    ) -> Result<(), Halt> {
        let (arena, plan) = (self.writer.arena, self.job.plan);
        first.clear();
        second.clear();
        self.count(&self.job.tally.nodes, batch.len(), Some(portion))?;
        // A narrow batch leaves the memory idle, so it also fetches what the next level may read.
        let looks_ahead = batch.len() < BATCH / 2 && lower.len() > 1;

        // First half: the nine squares of each node, advanced at full speed or not at all.
        if let Some(corner) = plan.slab_corner(level) {
            self.list_corner_squares(corner, pace, batch);
        } else if plan.has_first_half(level, pace) {
            self.make_nine_squares(pace, batch, looks_ahead, first)?;
            self.solve(level - 1, plan.full, first, lower, portion.part(0, 2))?;
            portion = portion.part(1, 2);
            let (fives, corners) = first.split_at(5 * batch.len());
            let r = |entry: Id| Entries::of(arena, plan.full).result(entry).get();
            let nines = fives.as_chunks().0.iter().zip(corners.as_chunks().0);
            let nines = nines.map(|(&[b, d, e, f, h], &[a, c, g, i])| {
                let nine = [r(a), r(b), r(c), r(d), r(e), r(f), r(g), r(h), r(i)];
                if looks_ahead {
                    nine.iter().for_each(|id| arena.nodes().prefetch(*id));
                }
                nine
            });
            list_four_squares(nines, &mut self.scratch.quads);
        } else {
            self.make_nine_centres(level, pace, batch, first)?;
            list_four_squares(first.as_chunks().0.iter().copied(), &mut self.scratch.quads);
            first.clear();
        }

        // Second half: the four squares that those nine form.
        let below = plan.second_half(level, pace);
        make_entries(self.writer, below, &self.scratch.quads[..4 * batch.len()], second)?;
        self.solve(level - 1, below, second, lower, portion)?;

        // Their four results are the quarters of the node's result.
        let Scratch { quads, ids: results, .. } = &mut self.scratch;
        let quads = groups::<1>(quads, batch.len()).as_flattened_mut();
        for (quarter, entry) in quads.as_flattened_mut().iter_mut().zip(&*second) {
            *quarter = Entries::of(arena, below).result(*entry).get();
        }
        results.clear();
        self.writer.make_nodes(quads, results)?;
        keep_results(Entries::of(arena, pace), batch, results);
        Ok(())
    }

    /// The base case: four leaves are advanced cell by cell.
    fn solve_blocks(&mut self, pace: Pace, batch: &[Id]) -> Result<(), Halt> {
        self.count(&self.job.tally.blocks, batch.len(), None)?;
        let (arena, Job { plan, rule, .. }) = (self.writer.arena, self.job);
        let (entries, leaves) = (Entries::of(arena, pace), arena.leaves());
        let leaf = |id: Id| {
            leaves.prefetch(id);
            leaves.get(id)
        };
        let Scratch { blocks, leaves: centres, ids: results, .. } = &mut self.scratch;
        blocks.clear();
        blocks.extend(batch.iter().map(|entry| {
            let [nw, ne, sw, se] = entries.children(*entry);
            [leaf(nw), leaf(ne), leaf(sw), leaf(se)]
        }));
        centres.resize(centres.len().max(batch.len()), Leaf::default());
        let centres = &mut centres[..batch.len()];
        rule.advance(blocks, plan.starts_odd, plan.block_generations(pace), centres);
        results.clear();
        self.writer.make_leaves(centres, results)?;
        keep_results(entries, batch, results);
        Ok(())
    }

    /// Lists the entries of the five squares between the children of each node, and then those of all
    /// the children.
    fn make_nine_squares(
        &mut self,
        pace: Pace,
        batch: &[Id],
        looks_ahead: bool,
        squares: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        let nodes = self.writer.arena.nodes();
        let Scratch { quads, ids: children, .. } = &mut self.scratch;
        list_children(self.writer.arena, pace, batch, children);
        let fives = groups(quads, batch.len());
        for (five, children) in fives.iter_mut().zip(children.as_chunks().0) {
            let under = Grandchildren::of(nodes, *children);
            if looks_ahead {
                under.squares().for_each(|id| nodes.prefetch(id));
            }
            let (b, h) = (under.quad(0, 1), under.quad(2, 1));
            *five = [b, under.quad(1, 0), under.quad(1, 1), under.quad(1, 2), h];
        }
        let full = self.job.plan.full;
        make_entries(self.writer, full, fives.as_flattened(), squares)?;
        if full.side_name.is_none() {
            squares.extend_from_slice(children);
            return Ok(());
        }
        let corners = groups::<1>(quads, children.len()).as_flattened_mut();
        for (corner, child) in corners.iter_mut().zip(&*children) {
            *corner = nodes.get(*child).children;
        }
        make_entries(self.writer, full, corners, squares)
    }

    /// Lists the central halves of the nine squares of each node, row by row.
    fn make_nine_centres(
        &mut self,
        level: u32,
        pace: Pace,
        batch: &[Id],
        centres: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        let (arena, nodes) = (self.writer.arena, self.writer.arena.nodes());
        let Scratch { quads, leaves, ids: children, .. } = &mut self.scratch;
        list_children(arena, pace, batch, children);
        let nines = groups(quads, batch.len());
        for (nine, children) in nines.iter_mut().zip(children.as_chunks().0) {
            let under = Grandchildren::of(nodes, *children);
            under.squares().for_each(|square| arena.prefetch(square));
            *nine = under.nine_quads();
        }
        let squares = nines.as_flattened_mut();
        let made = if level == R::LEVEL + 2 {
            leaves.clear();
            leaves.extend(squares.iter().map(|block| R::centre(block.map(|id| arena.leaf(id)))));
            self.writer.make_leaves(leaves, centres)
        } else {
            squares.iter_mut().for_each(|quad| *quad = Grandchildren::of(nodes, *quad).quad(1, 1));
            self.writer.make_nodes(squares, centres)
        };
        made.inspect_err(|_| centres.clear())
    }

    /// Lists the four of each node's nine squares that are nearest a corner.
    fn list_corner_squares(&mut self, corner: usize, pace: Pace, batch: &[Id]) {
        let nodes = self.writer.arena.nodes();
        let Scratch { quads, ids: children, .. } = &mut self.scratch;
        list_children(self.writer.arena, pace, batch, children);
        let fours = groups::<4>(quads, batch.len());
        for (four, children) in fours.iter_mut().zip(children.as_chunks().0) {
            let under = Grandchildren::of(nodes, *children);
            let quad = |row: usize, column: usize| under.quad(corner + row, corner + column);
            *four = [quad(0, 0), quad(0, 1), quad(1, 0), quad(1, 1)];
        }
    }

    /// Lists the entries that have no result, dropping nearly all repeats. One that slips through
    /// costs only its own look-ups, as the level below drops its repeats in turn.
    fn list_unsolved(&mut self, pace: Pace, entries: &[Id], unsolved: &mut Vec<Id>) {
        let kept = Entries::of(self.writer.arena, pace);
        let is_unsolved = |place: usize| kept.result(entries[place]).get() == Id::UNSOLVED;
        self.lists_made += 1;
        unsolved.resize(entries.len(), Id::EMPTY);
        let mut count = 0;
        sieve(entries.len(), is_unsolved, |place| {
            let listed = (self.lists_made, entries[place]);
            let slot = &mut self.duplicate_filter[entries[place].position() % DUPLICATE_FILTER];
            unsolved[count] = entries[place];
            count += usize::from(replace(slot, listed) != listed);
        });
        unsolved.truncate(count);
    }

    /// Solves the entries on all threads, if that is worthwhile, and says whether it did.
    fn share_out(
        &self,
        level: u32,
        pace: Pace,
        entries: &[Id],
        portion: Portion,
    ) -> Result<bool, Halt> {
        let (job, writer) = (self.job, &*self.writer);
        let full_batches = entries.len().div_ceil(job.batch);
        let batches = match writer.is_fork() {
            false => full_batches.max(writer.control.threads().min(entries.len() / LEAST_SHARE)),
            true if level >= R::LEVEL + UNSHARED_LEVELS => full_batches,
            true => 1,
        };
        if batches == 1 || !job.may_use_threads || level > HIGHEST_SHARED_LEVEL {
            return Ok(false);
        }
        let Some(pool) = writer.control.pool() else { return Ok(false) };
        job.tally.has_shared.store(true, Relaxed);
        let finished = AtomicUsize::new(0);
        let solve_batch = |(writer, frames): &mut (Writer<'_>, Vec<StackFrame>), batch: &[Id]| {
            let portion = portion.part(finished.load(Relaxed), batches);
            (job.report)(writer, portion.start);
            // Another thread may have solved some of these meanwhile, so they are listed again.
            BatchSolver::new(writer, job).solve(level, pace, batch, frames, portion)?;
            finished.fetch_add(1, Relaxed);
            Ok(())
        };
        let batches = entries.par_chunks(entries.len().div_ceil(batches));
        let start = || (writer.fork(), frames_for::<R>(level));
        pool.install(|| batches.try_for_each_init(start, solve_batch)).map(|()| true)
    }

    /// Counts a batch, looks for an interruption, and now and then reports progress.
    fn count(&mut self, total: &AtomicU64, size: usize, at: Option<Portion>) -> Result<(), Halt> {
        let before = total.fetch_add(size as u64, Relaxed);
        if let Some(portion) = at {
            if before >= self.job.pause_at {
                return Err(Halt::Paused);
            }
            self.batches += 1;
            if self.batches.is_multiple_of(BATCHES_PER_REPORT) {
                (self.job.report)(self.writer.arena, portion.start);
            }
        }
        Ok(self.writer.control.spend(size)?)
    }

    /// Saves work in hand from a collection, so that the restart is sure to get further.
    #[cold]
    fn pin(&self, level: u32, pace: Pace, Halves { first, second }: &Halves) {
        let plan = self.job.plan;
        for (pace, list) in [(plan.full, first), (plan.second_half(level, pace), second)] {
            let entries = Entries::of(self.writer.arena, pace);
            let mut pinned = self.job.pinned.lock();
            pinned.extend(
                list.iter()
                    .map(|entry| entries.result(*entry).get())
                    .filter(|id| *id != Id::UNSOLVED),
            );
            match entries {
                Entries::Nodes(_) => pinned.extend(list),
                Entries::Side(_) => {
                    pinned.extend(list.iter().flat_map(|entry| entries.children(*entry)))
                }
            }
        }
    }
}

/// Lists the four children of each entry's node, and starts loading them.
#[inline(always)]
fn list_children(arena: &Arena, pace: Pace, batch: &[Id], children: &mut Vec<Id>) {
    let entries = Entries::of(arena, pace);
    children.clear();
    children.extend(batch.iter().flat_map(|entry| entries.children(*entry)));
    children.iter().for_each(|child| arena.nodes().prefetch(*child));
}

/// Appends the entry of each square. After a halt the list is empty.
#[inline(always)]
fn make_entries(
    writer: &mut Writer<'_>,
    pace: Pace,
    squares: &[Quad],
    entries: &mut Vec<Id>,
) -> Result<(), Halt> {
    match pace.side_name {
        None => writer.make_nodes(squares, entries),
        Some(name) => writer.make_side_results(squares, name, entries),
    }
    .inspect_err(|_| entries.clear())
}

/// Lists the four squares that cover each three rows of three.
#[inline(always)]
fn list_four_squares(nines: impl ExactSizeIterator<Item = [Id; 9]>, quads: &mut Vec<Quad>) {
    let fours = groups(quads, nines.len());
    for (four, [a, b, c, d, e, f, g, h, i]) in fours.iter_mut().zip(nines) {
        *four = [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]];
    }
}

#[inline(always)]
fn keep_results(entries: Entries<'_>, batch: &[Id], results: &[Id]) {
    batch.iter().zip(results).for_each(|(entry, result)| entries.result(*entry).set(*result));
}

/// Room for `count` groups of `N` quads. The list never shrinks, so it is seldom filled twice.
#[inline(always)]
fn groups<const N: usize>(quads: &mut Vec<Quad>, count: usize) -> &mut [[Quad; N]] {
    quads.resize(quads.len().max(count * N), Quad::default());
    quads[..count * N].as_chunks_mut().0
}
