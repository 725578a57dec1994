//! The heart of HashLife: works out the results of nodes, a batch at a time.
//!
//! A node is 4x4 grandchildren. Nine overlapping squares of half its width cover it, and their
//! results, one level down, tile its middle at half time. Four overlapping squares cover those
//! nine, and their results tile the node's centre at full time:
//!
//! ```text
//!   . . . .                 a b c                   (a b d e) (b c e f)
//!   . . . .   first half    d e f    second half                           A B
//!   . . . .   ---------->   g h i    ---------->    (d e g h) (e f h i) -> C D
//!   . . . .   9 results              4 results
//! ```
//!
//! The textbook recursion does this for one node, and waits for memory at every look-up. Here
//! each line of it is done for a whole batch of nodes before the next. The work is the same, but
//! the look-ups of a batch are independent, so their cache misses overlap. Batches are
//! independent too, so when a level has many they go to several threads.

use std::mem::replace;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::BLOCK_LEVEL;
use super::pace::{BLOCK_GENERATIONS, Pace, Plan};
use super::sieve::sieve;
use super::square::{Grid, leaf_within};
use super::store::{Forest, Halt, Id, Node, Quad, Records, Writer};
use crate::kernel::{Kernel, Leaf};

/// Nodes solved together. Larger batches overlap no more misses, and fall out of the cache.
pub(super) const BATCH: usize = 128;

/// How many recent ids are remembered, to drop repeats from a list.
const SIGHTINGS: usize = 512;

/// Fewer nodes than this are done sooner than another thread wakes.
const LEAST_SHARE: usize = 32;
/// Work below this level is shared only to set idle threads going.
const LOWEST_RESHARED_LEVEL: u32 = 8;
/// Above this level the recursion might not fit a worker thread's stack.
const HIGHEST_SHARED_LEVEL: u32 = 160;

/// A narrow batch takes little longer than a look at the clock.
const BATCHES_PER_REPORT: u64 = 32;

/// What every thread of one step shares.
pub(super) struct Job<'a> {
    pub(super) plan: &'a Plan,
    pub(super) kernel: &'a Kernel,
    /// At most [`BATCH`]. Smaller batches need less memory.
    pub(super) batch: usize,
    pub(super) may_use_threads: bool,
    /// Whether this jump has had work enough for several threads.
    pub(super) has_shared: &'a AtomicBool,
    /// Hears the share of the step that is done.
    pub(super) report: &'a (dyn Fn(&Forest, f64) + Sync),
    /// After a halt: the squares that were in hand and their results, for a collection to spare.
    pub(super) pinned: Mutex<Vec<Id>>,
}

/// The part of the whole step that a call stands for.
#[derive(Clone, Copy)]
struct Span {
    start: f64,
    length: f64,
}

impl Span {
    fn part(self, index: usize, parts: usize) -> Self {
        let length = self.length / parts as f64;
        Self { start: self.start + length * index as f64, length }
    }
}

/// The lists that one level holds while the levels below it work, kept to save allocating.
#[derive(Default)]
struct Lists {
    /// The five squares between the children of each node, and then the children themselves.
    first_half: Vec<Id>,
    /// Entries for the four squares of each node.
    second_half: Vec<Id>,
    unsolved: Vec<Id>,
}

/// One thread's state.
struct Solver<'a, 'w> {
    writer: &'w mut Writer<'a>,
    job: &'w Job<'w>,
    /// The children of each node of the batch.
    children: Vec<Quad>,
    /// Nodes or leaves to be made, and the ids that they get.
    quads: Vec<Quad>,
    leaves: Vec<Leaf>,
    ids: Vec<Id>,
    blocks: Vec<[&'a Leaf; 4]>,
    /// For spotting repeats: the latest id with these low bits, and the number of its list.
    last_seen: [(u64, Id); SIGHTINGS],
    lists_made: u64,
    batches: u64,
}

/// The result of a node of `level`, at the plan's pace.
pub(super) fn result_of(
    writer: &mut Writer<'_>,
    job: &Job<'_>,
    node: Id,
    level: u32,
) -> Result<Id, Halt> {
    let mut solver = Solver::new(writer, job);
    let (pace, mut entry) = (job.plan.pace(level), Vec::new());
    solver.ids.push(node);
    solver.find_entries(pace, &mut entry)?;
    let whole = Span { start: 0.0, length: 1.0 };
    let control = solver.writer.control;
    let mut solve =
        || solver.solve(level, pace, &entry, &mut Vec::new(), &mut lists_for(level), whole);
    // From outside the pool, each sharing waits for a worker to wake and then for the caller to.
    let starts_on_pool = job.has_shared.load(Relaxed) && level <= HIGHEST_SHARED_LEVEL;
    match starts_on_pool.then(|| control.pool()).flatten() {
        Some(pool) => pool.install(solve)?,
        None => solve()?,
    }
    Ok(memo(writer, pace).get(entry[0]).result())
}

fn lists_for(level: u32) -> Vec<Lists> {
    (BLOCK_LEVEL..=level).map(|_| Lists::default()).collect()
}

/// Where results are kept. An *entry* is the node itself at full speed, or else in a side table.
#[inline(always)]
fn memo(forest: &Forest, pace: Pace) -> Records<'_, Node> {
    if pace == Pace::Full { forest.nodes() } else { forest.slow_results() }
}

/// The node that an entry is for.
#[inline(always)]
fn node_of(forest: &Forest, pace: Pace, entry: Id) -> Id {
    match pace {
        Pace::Full => entry,
        Pace::Slow(_) => forest.slow_results().get(entry).children[0],
    }
}

impl<'a, 'w> Solver<'a, 'w> {
    fn new(writer: &'w mut Writer<'a>, job: &'w Job<'w>) -> Self {
        let (children, quads, leaves, ids, blocks) = Default::default();
        let (last_seen, lists_made, batches) = ([(0, Id::EMPTY); SIGHTINGS], 0, 0);
        Self { writer, job, children, quads, leaves, ids, blocks, last_seen, lists_made, batches }
    }

    /// Gives every entry its result. `lists` has one element for each level up to this one.
    fn solve(
        &mut self,
        level: u32,
        pace: Pace,
        entries: &[Id],
        unsolved: &mut Vec<Id>,
        lists: &mut [Lists],
        span: Span,
    ) -> Result<(), Halt> {
        if pace == Pace::Full {
            self.writer.freshness.renew(entries);
        }
        self.list_unsolved(pace, entries, unsolved);
        if unsolved.len() >= 2 * LEAST_SHARE && self.share_out(level, pace, unsolved, span)? {
            return Ok(());
        }
        let batches = unsolved.len().div_ceil(self.job.batch);
        for (index, batch) in unsolved.chunks(self.job.batch).enumerate() {
            self.solve_batch(level, pace, batch, lists, span.part(index, batches))?;
        }
        Ok(())
    }

    /// Lists the entries that have no result, dropping nearly all repeats. One that slips through
    /// costs only its own look-ups, as the level below drops its repeats in turn.
    fn list_unsolved(&mut self, pace: Pace, entries: &[Id], unsolved: &mut Vec<Id>) {
        let memo = memo(self.writer.forest, pace);
        let is_unsolved = |place: usize| memo.get(entries[place]).result() == Id::UNSOLVED;
        self.lists_made += 1;
        unsolved.resize(entries.len(), Id::EMPTY);
        let mut count = 0;
        sieve(entries.len(), is_unsolved, |place| {
            let entry = entries[place];
            let sighting = (self.lists_made, entry);
            let last_seen = replace(&mut self.last_seen[entry.position() % SIGHTINGS], sighting);
            unsolved[count] = entry;
            count += usize::from(last_seen != sighting);
        });
        unsolved.truncate(count);
    }

    /// Solves the entries on all threads, if that is worthwhile, and says whether it did.
    fn share_out(&self, level: u32, pace: Pace, entries: &[Id], span: Span) -> Result<bool, Halt> {
        let (job, writer) = (self.job, &*self.writer);
        let full_batches = entries.len().div_ceil(job.batch);
        let batches = match writer.is_fork() {
            false => full_batches.max(writer.control.threads().min(entries.len() / LEAST_SHARE)),
            true if level >= LOWEST_RESHARED_LEVEL => full_batches,
            true => 1,
        };
        if batches == 1 || !job.may_use_threads || level > HIGHEST_SHARED_LEVEL {
            return Ok(false);
        }
        let Some(pool) = writer.control.pool() else { return Ok(false) };
        job.has_shared.store(true, Relaxed);
        let finished = AtomicUsize::new(0);
        let solve_batch = |(writer, lists): &mut (Writer<'a>, Vec<Lists>), batch: &[Id]| {
            let span = span.part(finished.load(Relaxed), batches);
            (job.report)(writer, span.start);
            // Another thread may have solved some of these meanwhile, so list them again.
            Solver::new(writer, job).solve(level, pace, batch, &mut Vec::new(), lists, span)?;
            finished.fetch_add(1, Relaxed);
            Ok(())
        };
        let batches = entries.par_chunks(entries.len().div_ceil(batches));
        pool.install(|| {
            batches.try_for_each_init(|| (writer.fork(), lists_for(level)), solve_batch)
        })
        .map(|()| true)
    }

    fn solve_batch(
        &mut self,
        level: u32,
        pace: Pace,
        batch: &[Id],
        lists: &mut [Lists],
        span: Span,
    ) -> Result<(), Halt> {
        let forest = self.writer.forest;
        self.children.clear();
        self.children
            .extend(batch.iter().map(|entry| forest.children(node_of(forest, pace, *entry))));
        let (own, lower) = lists.split_last_mut().expect("there are lists for every level");
        if level == BLOCK_LEVEL {
            self.advance_blocks(pace)?;
        } else if let Err(halt) = self.advance_nodes(level, pace, own, lower, span) {
            self.pin(Pace::Full, &own.first_half);
            self.pin(self.pace_below(level, pace), &own.second_half);
            return Err(halt);
        }
        let memo = memo(forest, pace);
        batch
            .iter()
            .zip(&self.ids)
            .for_each(|(entry, result)| memo.get(*entry).set_result(*result));
        Ok(())
    }

    /// The base case: the kernel advances four leaves cell by cell. Leaves the results in `ids`.
    fn advance_blocks(&mut self, pace: Pace) -> Result<(), Halt> {
        let (leaves, plan) = (self.writer.forest.leaves(), self.job.plan);
        let leaf = |id: Id| {
            leaves.prefetch(id);
            leaves.get(id)
        };
        self.blocks.clear();
        self.blocks
            .extend(self.children.iter().map(|&[a, b, c, d]| [leaf(a), leaf(b), leaf(c), leaf(d)]));
        self.leaves.resize(self.leaves.len().max(self.blocks.len()), Leaf::default());
        let centres = &mut self.leaves[..self.blocks.len()];
        let generations =
            if pace == Pace::Full { BLOCK_GENERATIONS } else { plan.block_generations() };
        self.job.kernel.advance(&self.blocks, plan.starts_odd, generations, centres);
        self.ids.clear();
        self.writer.make_leaves(centres, &mut self.ids)
    }

    /// The recursive case. Leaves the results in `ids`.
    fn advance_nodes(
        &mut self,
        level: u32,
        pace: Pace,
        own: &mut Lists,
        lower: &mut [Lists],
        mut span: Span,
    ) -> Result<(), Halt> {
        let (forest, count) = (self.writer.forest, self.children.len());
        let nodes = forest.nodes();
        self.children.as_flattened().iter().for_each(|child| nodes.prefetch(*child));
        // A narrow batch leaves the memory idle, so it also fetches what the next level may read.
        let looks_ahead = count < BATCH / 2 && level > BLOCK_LEVEL + 1;
        own.first_half.clear();
        own.second_half.clear();
        self.writer.control.spend(count)?;
        self.batches += 1;
        if self.batches.is_multiple_of(BATCHES_PER_REPORT) {
            (self.job.report)(forest, span.start);
        }

        // First half: the nine squares of each node, advanced at full speed or not at all.
        if pace == Pace::Full || self.job.plan.has_first_half(level) {
            let fives = groups(&mut self.quads, count);
            for (five, children) in fives.iter_mut().zip(&self.children) {
                let grid = Grid::under(nodes, *children);
                if looks_ahead {
                    grid.squares().for_each(|id| nodes.prefetch(id));
                }
                let (b, h) = (grid.quad(0, 1), grid.quad(2, 1));
                *five = [b, grid.quad(1, 0), grid.quad(1, 1), grid.quad(1, 2), h];
            }
            self.writer.make_nodes(fives.as_flattened(), &mut own.first_half)?;
            // The other four are the children, which exist already.
            own.first_half.extend_from_slice(self.children.as_flattened());
            let first_span = span.part(0, 2);
            self.solve(
                level - 1,
                Pace::Full,
                &own.first_half,
                &mut own.unsolved,
                lower,
                first_span,
            )?;
            span = span.part(1, 2);

            let (fives, corners) = own.first_half.split_at(5 * count);
            let nines = fives.as_chunks().0.iter().zip(corners.as_chunks().0);
            let r = |square: Id| nodes.get(square).result();
            for (four, (&[b, d, e, f, h], &[a, c, g, i])) in
                groups(&mut self.quads, count).iter_mut().zip(nines)
            {
                let nine = [r(a), r(b), r(c), r(d), r(e), r(f), r(g), r(h), r(i)];
                if looks_ahead {
                    nine.iter().for_each(|id| nodes.prefetch(*id));
                }
                *four = overlapping(nine);
            }
        } else {
            self.make_centres(level - 1)?;
            for (four, nine) in
                groups(&mut self.quads, count).iter_mut().zip(self.ids.as_chunks().0)
            {
                *four = overlapping(*nine);
            }
        }

        // Second half: the four squares that those nine form.
        let below = self.pace_below(level, pace);
        self.ids.clear();
        self.writer.make_nodes(&self.quads[..4 * count], &mut self.ids)?;
        self.find_entries(below, &mut own.second_half)?;
        self.solve(level - 1, below, &own.second_half, &mut own.unsolved, lower, span)?;

        // Their four results are the quarters of the node's result.
        let memo = memo(forest, below);
        let quads = &mut self.quads[..count];
        for (quarter, entry) in quads.as_flattened_mut().iter_mut().zip(&own.second_half) {
            *quarter = memo.get(*entry).result();
        }
        self.ids.clear();
        self.writer.make_nodes(quads, &mut self.ids)
    }

    fn pace_below(&self, level: u32, pace: Pace) -> Pace {
        if pace == Pace::Full { Pace::Full } else { self.job.plan.pace(level - 1) }
    }

    /// Appends the entry of each node in `ids`.
    fn find_entries(&mut self, pace: Pace, entries: &mut Vec<Id>) -> Result<(), Halt> {
        match pace {
            Pace::Full => entries.extend_from_slice(&self.ids),
            Pace::Slow(name) => self.writer.slow_entries(&self.ids, name, entries)?,
        }
        Ok(())
    }

    /// Leaves in `ids` the central halves of the nine squares, of `level`, of each node.
    fn make_centres(&mut self, level: u32) -> Result<(), Halt> {
        let (forest, nodes) = (self.writer.forest, self.writer.forest.nodes());
        let nines: &mut [[Quad; 9]] = groups(&mut self.quads, self.children.len());
        for (nine, children) in nines.iter_mut().zip(&self.children) {
            let grid = Grid::under(nodes, *children);
            grid.squares().for_each(|square| forest.prefetch(square));
            *nine = std::array::from_fn(|place| grid.quad(place / 3, place % 3));
        }
        let squares = nines.as_flattened_mut();
        self.ids.clear();
        if level == BLOCK_LEVEL {
            self.leaves.clear();
            self.leaves.extend(squares.iter().map(|block| leaf_within(forest, *block, 16, 16)));
            return self.writer.make_leaves(&self.leaves, &mut self.ids);
        }
        for square in squares.iter_mut() {
            *square = Grid::under(nodes, *square).quad(1, 1);
        }
        self.writer.make_nodes(squares, &mut self.ids)
    }

    /// Saves work in hand from a collection, so that the restart is sure to get further.
    #[cold]
    fn pin(&self, pace: Pace, entries: &[Id]) {
        let (forest, memo) = (self.writer.forest, memo(self.writer.forest, pace));
        let ids = |entry: &Id| [node_of(forest, pace, *entry), memo.get(*entry).result()];
        self.job
            .pinned
            .lock()
            .extend(entries.iter().flat_map(ids).filter(|id| *id != Id::UNSOLVED));
    }
}

/// The four squares that cover three rows of three.
#[inline(always)]
fn overlapping([a, b, c, d, e, f, g, h, i]: [Id; 9]) -> [Quad; 4] {
    [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]
}

/// Room for `count` groups of `N` quads. The list never shrinks, so it is seldom filled twice.
#[inline(always)]
fn groups<const N: usize>(quads: &mut Vec<Quad>, count: usize) -> &mut [[Quad; N]] {
    quads.resize(quads.len().max(count * N), Quad::default());
    quads[..count * N].as_chunks_mut().0
}
