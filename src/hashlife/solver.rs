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

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::BLOCK_LEVEL;
use super::pace::{BLOCK_GENERATIONS, Pace, Plan};
use super::square::{Grid, leaf_within};
use super::store::{Forest, Halt, Id, Node, Quad, Writer};
use crate::kernel::{Kernel, Leaf};

/// Nodes solved together. Larger batches overlap no more misses, and fall out of the cache.
pub(super) const BATCH: usize = 128;

/// Below this level a batch is done sooner than another thread wakes.
const LOWEST_SHARED_LEVEL: u32 = 8;
/// Above this level the recursion might not fit a worker thread's stack.
const HIGHEST_SHARED_LEVEL: u32 = 160;

/// What every thread of one step shares.
pub(super) struct Job<'a> {
    pub(super) plan: &'a Plan,
    pub(super) kernel: &'a Kernel,
    /// At most [`BATCH`]. Smaller batches need less memory.
    pub(super) batch: usize,
    pub(super) may_use_threads: bool,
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

/// The lists that one level works in, kept from batch to batch to save allocating.
#[derive(Default)]
struct Lists {
    quads: Vec<Quad>,
    /// Entries for the nine squares of each node, then for the four.
    first_half: Vec<Id>,
    second_half: Vec<Id>,
    ids: Vec<Id>,
    unsolved: Vec<Id>,
}

/// One thread's state.
struct Solver<'a, 'w> {
    writer: &'w mut Writer<'a>,
    job: &'a Job<'a>,
    blocks: Vec<[&'a Leaf; 4]>,
    leaves: Vec<Leaf>,
    /// For spotting repeats: where in its list an id with these low bits was last put.
    last_seen: [u16; 1024],
}

/// The result of a node of `level`, at the plan's pace.
pub(super) fn result_of(
    writer: &Writer<'_>,
    job: &Job<'_>,
    node: Id,
    level: u32,
) -> Result<Id, Halt> {
    let mut writer = writer.alone();
    let mut solver = Solver::new(&mut writer, job);
    let (pace, mut entry) = (job.plan.pace(level), Vec::new());
    solver.find_entries(pace, &[node], &mut Vec::new(), &mut entry)?;
    let whole = Span { start: 0.0, length: 1.0 };
    solver.solve(level, pace, &entry, &mut Vec::new(), &mut lists_for(level), whole)?;
    Ok(memo(&writer, pace, entry[0]).result())
}

fn lists_for(level: u32) -> Vec<Lists> {
    (BLOCK_LEVEL..=level).map(|_| Lists::default()).collect()
}

/// Where a result is kept. An *entry* is the node itself at full speed, or else in a side table.
#[inline(always)]
fn memo(forest: &Forest, pace: Pace, entry: Id) -> &Node {
    match pace {
        Pace::Full => forest.node(entry),
        Pace::Slow(_) => forest.slow_entry(entry),
    }
}

/// The node that an entry is for.
#[inline(always)]
fn node_of(forest: &Forest, pace: Pace, entry: Id) -> Id {
    match pace {
        Pace::Full => entry,
        Pace::Slow(_) => forest.slow_entry(entry).children[0],
    }
}

impl<'a, 'w> Solver<'a, 'w> {
    fn new(writer: &'w mut Writer<'a>, job: &'a Job<'a>) -> Self {
        Self { writer, job, blocks: Vec::new(), leaves: Vec::new(), last_seen: [0; 1024] }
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
        self.list_unsolved(pace, entries, unsolved);
        let batches = unsolved.len().div_ceil(self.job.batch);
        if batches > 1 && self.share_out(level, pace, unsolved, span)? {
            return Ok(());
        }
        for (index, batch) in unsolved.chunks(self.job.batch).enumerate() {
            self.solve_batch(level, pace, batch, lists, span.part(index, batches))?;
        }
        Ok(())
    }

    /// Lists the entries that have no result, dropping nearly all repeats. One that slips through
    /// costs only its own look-ups, as the level below drops its repeats in turn.
    fn list_unsolved(&mut self, pace: Pace, entries: &[Id], unsolved: &mut Vec<Id>) {
        let forest = self.writer.forest;
        unsolved.clear();
        unsolved.extend_from_slice(entries);
        // Whether an entry is solved cannot be predicted, so count instead of branching.
        let mut count = 0;
        for entry in entries {
            unsolved[count] = *entry;
            count += usize::from(memo(forest, pace, *entry).result() == Id::UNSOLVED);
        }
        let mut distinct = 0;
        for place in 0..count {
            let entry = unsolved[place];
            let last_seen = &mut self.last_seen[entry.position() % 1024];
            let earlier = usize::from(*last_seen).min(distinct);
            unsolved[distinct] = entry;
            let is_new = (earlier == distinct) | (unsolved[earlier] != entry);
            *last_seen = std::hint::select_unpredictable(is_new, distinct, earlier) as u16;
            distinct += usize::from(is_new);
        }
        unsolved.truncate(distinct);
    }

    /// Solves the entries on all threads, if that is worthwhile, and says whether it did.
    fn share_out(&self, level: u32, pace: Pace, entries: &[Id], span: Span) -> Result<bool, Halt> {
        let (job, writer) = (self.job, &*self.writer);
        if !job.may_use_threads || !(LOWEST_SHARED_LEVEL..=HIGHEST_SHARED_LEVEL).contains(&level) {
            return Ok(false);
        }
        let Some(pool) = writer.control.pool() else { return Ok(false) };
        let batches = entries.len().div_ceil(job.batch);
        let finished = AtomicUsize::new(0);
        let solve_batch = |(writer, lists): &mut (Writer<'a>, Vec<Lists>), batch: &[Id]| {
            let span = span.part(finished.load(Relaxed), batches);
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
        let (own, lower) = lists.split_last_mut().expect("there are lists for every level");
        if level == BLOCK_LEVEL {
            self.advance_blocks(pace, batch, &mut own.ids)?;
        } else if let Err(halt) = self.advance_nodes(level, pace, batch, own, lower, span) {
            self.pin(Pace::Full, &own.first_half);
            self.pin(self.pace_below(level, pace), &own.second_half);
            return Err(halt);
        }
        for (entry, result) in batch.iter().zip(&own.ids) {
            memo(forest, pace, *entry).set_result(*result);
        }
        Ok(())
    }

    /// The base case: the kernel advances four leaves cell by cell.
    fn advance_blocks(
        &mut self,
        pace: Pace,
        batch: &[Id],
        results: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        let (forest, plan) = (self.writer.forest, self.job.plan);
        self.blocks.clear();
        self.blocks.extend(batch.iter().map(|entry| {
            let [nw, ne, sw, se] = forest.children(node_of(forest, pace, *entry));
            [nw, ne, sw, se].into_iter().for_each(|leaf| forest.prefetch_leaf(leaf));
            [forest.leaf(nw), forest.leaf(ne), forest.leaf(sw), forest.leaf(se)]
        }));
        if self.leaves.len() < batch.len() {
            self.leaves.resize(batch.len(), Leaf::default());
        }
        let centres = &mut self.leaves[..batch.len()];
        let generations =
            if pace == Pace::Full { BLOCK_GENERATIONS } else { plan.block_generations() };
        self.job.kernel.advance(&self.blocks, plan.starts_odd, generations, centres);
        results.clear();
        self.writer.make_leaves(centres, results)
    }

    /// The recursive case. Leaves the results in `own.ids`.
    fn advance_nodes(
        &mut self,
        level: u32,
        pace: Pace,
        batch: &[Id],
        own: &mut Lists,
        lower: &mut [Lists],
        span: Span,
    ) -> Result<(), Halt> {
        let forest = self.writer.forest;
        own.first_half.clear();
        own.second_half.clear();
        self.writer.control.check()?;
        if level >= LOWEST_SHARED_LEVEL + 2 {
            (self.job.report)(forest, span.start);
        }
        let children = |entry: &Id| forest.children(node_of(forest, pace, *entry));
        batch.iter().flat_map(children).for_each(|child| forest.prefetch_node(child));

        // First half: the nine squares of each node, advanced at full speed or not at all.
        let mut second_span = span;
        own.quads.clear();
        own.ids.clear();
        if pace == Pace::Full || self.job.plan.has_first_half(level) {
            // The four in the corners are the children, which exist already.
            for grid in batch.iter().map(|entry| Grid::under(forest, children(entry))) {
                let (north, south) = (grid.quad(0, 1), grid.quad(2, 1));
                own.quads.extend([north, grid.quad(1, 0), grid.quad(1, 1), grid.quad(1, 2), south]);
            }
            self.writer.make_nodes(&own.quads, &mut own.ids)?;
            for (entry, [north, west, middle, east, south]) in
                batch.iter().zip(own.ids.as_chunks().0)
            {
                let [nw, ne, sw, se] = children(entry);
                own.first_half.extend([nw, *north, ne, *west, *middle, *east, sw, *south, se]);
            }
            let first_span = span.part(0, 2);
            self.solve(
                level - 1,
                Pace::Full,
                &own.first_half,
                &mut own.unsolved,
                lower,
                first_span,
            )?;
            own.ids.clear();
            own.ids.extend(own.first_half.iter().map(|square| forest.node(*square).result()));
            second_span = span.part(1, 2);
        } else {
            for grid in batch.iter().map(|entry| Grid::under(forest, children(entry))) {
                own.quads.extend((0..9).map(|place| grid.quad(place / 3, place % 3)));
            }
            self.make_centres(level - 1, &mut own.quads, &mut own.ids)?;
        }

        // Second half: the four squares that those nine form.
        own.quads.clear();
        for &[a, b, c, d, e, f, g, h, i] in own.ids.as_chunks().0 {
            own.quads.extend([[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]);
        }
        own.ids.clear();
        self.writer.make_nodes(&own.quads, &mut own.ids)?;
        let below = self.pace_below(level, pace);
        self.find_entries(below, &own.ids, &mut own.quads, &mut own.second_half)?;
        self.solve(level - 1, below, &own.second_half, &mut own.unsolved, lower, second_span)?;

        // Their four results are the quarters of the node's result.
        let result = |entry: Id| memo(forest, below, entry).result();
        own.quads.clear();
        own.quads.extend(own.second_half.as_chunks().0.iter().map(|four: &Quad| four.map(result)));
        own.ids.clear();
        self.writer.make_nodes(&own.quads, &mut own.ids)
    }

    fn pace_below(&self, level: u32, pace: Pace) -> Pace {
        if pace == Pace::Full { Pace::Full } else { self.job.plan.pace(level - 1) }
    }

    fn find_entries(
        &mut self,
        pace: Pace,
        nodes: &[Id],
        scratch: &mut Vec<Quad>,
        entries: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        match pace {
            Pace::Full => entries.extend_from_slice(nodes),
            Pace::Slow(name) => self.writer.slow_entries(nodes, name, scratch, entries)?,
        }
        Ok(())
    }

    /// Appends the central half of each square of `level`, given by its children.
    fn make_centres(
        &mut self,
        level: u32,
        squares: &mut [Quad],
        ids: &mut Vec<Id>,
    ) -> Result<(), Halt> {
        let forest = self.writer.forest;
        if level == BLOCK_LEVEL {
            self.leaves.clear();
            self.leaves.extend(squares.iter().map(|block| leaf_within(forest, *block, 16, 16)));
            return self.writer.make_leaves(&self.leaves, ids);
        }
        for square in squares.iter_mut() {
            *square = Grid::under(forest, *square).quad(1, 1);
        }
        self.writer.make_nodes(squares, ids)
    }

    /// Saves work in hand from a collection, so that the restart is sure to get further.
    #[cold]
    fn pin(&self, pace: Pace, entries: &[Id]) {
        let forest = self.writer.forest;
        let ids = |entry: &Id| [node_of(forest, pace, *entry), memo(forest, pace, *entry).result()];
        self.job
            .pinned
            .lock()
            .extend(entries.iter().flat_map(ids).filter(|id| *id != Id::UNSOLVED));
    }
}
