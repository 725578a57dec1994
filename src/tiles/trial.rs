//! Runs a pattern in tiles for as long as that is cheaper than a tree would be.
//!
//! Work is counted in tiles computed. The weights were fitted to timings of both.

use super::field::Field;
use super::mirror::Mirror;
use super::novelty::Novelty;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::event::Progress;
use crate::geometry::Int;
use crate::hashlife::Tree;
use crate::rule::Transition;

/// What a tree would spend on a tile whose cells are new.
const NOVEL_TILE: f64 = 2.4;

/// A field of more tiles than this has outgrown the cache, and each of them counts twice.
const CACHED_TILES: u64 = 1 << 13;

/// What a tree would spend on a call, for each byte by which the call's result grows the store.
const NEW_BYTE: f64 = 0.16;

/// Changing a piece of a leaf in the tree that is given back.
const FLIP: f64 = 3.0;

/// A step in which every tile sleeps.
const STEP: f64 = 2.0;

/// Savings are capped at this share of the work so far, so that a pattern is handed back soon after
/// it calms down. It is not handed back in a lull.
const MOST_SAVINGS: f64 = 1.0 / 32.0;

/// Generations between samples of novelty, before the field's time reaches `YOUTH` and after. A
/// regular pattern is noticed once a sample falls on a phase that an earlier one had.
const FIRST_INTERVAL: u64 = 8 * Field::STRIDE as u64;
const LATER_INTERVAL: u64 = 4 * FIRST_INTERVAL;
const YOUTH: u64 = 8 * LATER_INTERVAL;

/// Tiles take at most this share of the memory limit, since they cannot be collected.
const MEMORY_SHARE: u64 = 8;

pub(super) struct Trial {
    mirror: Mirror,
    novelty: Novelty,
    /// At the latest sample, the share of tiles that were new.
    novel_share: f64,
    next_sample: u64,
    /// The work so far, and how much less it is than a tree's is thought to be.
    work: f64,
    savings: f64,
}

impl Trial {
    /// Whether a tree of so many leaves can be loaded.
    pub(super) fn has_room(tree: &Tree, leaves: u64, control: &Control) -> bool {
        let is_narrow = tree.level() <= Mirror::MAX_LEVEL;
        is_narrow && !tree.is_empty() && fits(leaves.saturating_mul(2), control)
    }

    /// `None` if there is no memory for it.
    pub(super) fn new(
        tree: &Tree,
        transitions: [Transition; 2],
        control: &Control,
    ) -> Result<Option<Box<Self>>> {
        let mirror = unless_out_of_memory(Mirror::new(tree, transitions, control))?;
        Ok(mirror.map(|mirror| {
            let (novelty, next_sample) = (Novelty::default(), FIRST_INTERVAL);
            let mut trial =
                Self { mirror, novelty, novel_share: 0.0, next_sample, work: 0.0, savings: 0.0 };
            // Enough for every tile to be awake until the first sample.
            trial.savings = trial.most_savings();
            Box::new(trial)
        }))
    }

    pub(super) fn tile_count(&self) -> u64 {
        self.mirror.field.tile_count() as u64
    }

    /// Advances `tree`, whose cells it has, towards `target`. It gives itself back only if it got
    /// there and is still the cheaper way. On an error, the tree and `generation` still agree.
    pub(super) fn advance(
        mut self: Box<Self>,
        tree: &mut Tree,
        generation: &mut Int,
        target: &Int,
        control: &Control,
    ) -> Result<Option<Box<Self>>> {
        let start = self.mirror.field.time();
        let outcome = self.run(generation, target, control);
        // What was reached before Ctrl-C is to be kept.
        let (in_use, is_whole) = (tree.store().memory_in_use(), self.mirror.is_unpublished());
        let published = unless_out_of_memory(self.mirror.publish(&control.uninterruptible()))?;
        let Some((later, flips)) = published else {
            return unless_out_of_memory(outcome).map(|_| None);
        };
        *tree = later;
        *generation += self.mirror.field.time() - start;
        if !is_whole {
            let new_bytes = tree.store().memory_in_use().saturating_sub(in_use);
            self.account(FLIP * flips as f64, NEW_BYTE * new_bytes as f64);
        }
        let goes_on = unless_out_of_memory(outcome)?.is_some() && self.is_paying(control);
        Ok((goes_on && *generation == *target).then_some(self))
    }

    fn run(&mut self, generation: &Int, target: &Int, control: &Control) -> Result<()> {
        let (start, length) = (self.mirror.field.time(), target - generation);
        let end = length.to::<u64>().map_or(u64::MAX, |length| length.saturating_add(start));
        loop {
            let field = &mut self.mirror.field;
            let time = field.time();
            // Whole strides, since a shorter one wakes every tile.
            let to_sample = (self.next_sample - time).next_multiple_of(Field::STRIDE.into());
            let generations = to_sample.min(end - time);
            let computed = field.advance(generations, control)? as f64;
            let time = field.time();
            if time >= self.next_sample {
                self.novel_share = self.novelty.sample(field);
                self.next_sample =
                    time + if time < YOUTH { FIRST_INTERVAL } else { LATER_INTERVAL };
                control.report(|| Progress {
                    generation: Some(generation + (time - start)),
                    fraction: Some((time - start) as f64 / length.to_f64()),
                    remaining: None,
                    memory: control.budget().taken(),
                });
            }
            let steps = generations.div_ceil(Field::STRIDE.into()) as f64;
            let weight = if self.tile_count() > CACHED_TILES { 2.0 } else { 1.0 };
            self.account(
                weight * computed + STEP * steps,
                NOVEL_TILE * self.novel_share * computed,
            );
            if time == end || !self.is_paying(control) {
                return Ok(());
            }
        }
    }

    fn account(&mut self, work: f64, work_of_tree: f64) {
        self.work += work;
        self.savings = (self.savings + work_of_tree - work).min(self.most_savings());
    }

    fn most_savings(&self) -> f64 {
        let steps = if self.mirror.field.time() < FIRST_INTERVAL { 8 } else { 2 };
        (MOST_SAVINGS * self.work).max((steps * self.tile_count() + 256) as f64)
    }

    fn is_paying(&self, control: &Control) -> bool {
        self.savings >= 0.0
            && self.mirror.field.time() < Mirror::LIFETIME
            && fits(self.tile_count(), control)
    }
}

fn fits(tiles: u64, control: &Control) -> bool {
    control.budget().allows(tiles.saturating_mul(MEMORY_SHARE * Mirror::BYTES_PER_TILE))
}

/// Tiles are only a way to go faster, so where they have no room the tree gets its chance.
fn unless_out_of_memory<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::OutOfMemory { .. }) => Ok(None),
        outcome => outcome.map(Some),
    }
}
