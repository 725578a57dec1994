//! Runs one soup after another to its ash, with no tree.

use crate::analysis::ash::{Ash, Sorter, Timeline, Verdict};
use crate::analysis::cells::{Cell, Field, Listing, Physics, advanced};
use crate::analysis::explore::MAX_HORIZON;
use crate::analysis::work::Work;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::rule::Rule;

/// The most that the kernel does at once. Every period that divides it has a steady population.
const STRIDE: u32 = 16;

/// Populations are watched for a rhythm of up to this many strides.
const MAX_RHYTHM: usize = 32;

/// The first look at a soup has this horizon, which is enough for blinkers and gliders.
const FIRST_HORIZON: usize = 4;

/// Past this generation, a soup is also looked at after each doubling, rhythm or none.
const FIRST_FORCED_LOOK: u64 = 1 << 12;

/// A forced look has a horizon of this share of the soup's age.
const AGE_PER_HORIZON: u64 = 128;

/// A soup gets this much work for each generation that it may run, so that an explosion ends soon.
const WORK_PER_GENERATION: u64 = 128;

/// Advancing one leaf by a stride.
const LEAF_STRIDE: u64 = 12;

/// What a worker keeps from soup to soup.
pub(super) struct Bench<'a> {
    rule: &'a Rule,
    field: Field,
    pub(super) sorter: Sorter,
}

impl<'a> Bench<'a> {
    pub(super) fn new(rule: &'a Rule) -> Self {
        let field = Field::new(&Physics::new(rule, &Int::ZERO), STRIDE);
        Self { rule, field, sorter: Sorter::new(rule, &Int::ZERO) }
    }

    /// The soup's ash, if it is proved to have settled within `max` generations.
    pub(super) fn settle(
        &mut self,
        soup: &[Cell],
        max: u64,
        control: &Control,
    ) -> Result<Option<Ash>> {
        let mut work =
            Work::new(control, WORK_PER_GENERATION.saturating_mul(max.max(FIRST_FORCED_LOOK)));
        let mut pulse = Pulse::default();
        let (mut horizon, mut next_look, mut next_forced_look) =
            (FIRST_HORIZON, 0, FIRST_FORCED_LOOK);
        self.field.load(soup);
        loop {
            let time = self.field.time();
            let has_rhythm = pulse.has_rhythm_with(self.field.population());
            let is_last = time + u64::from(STRIDE) > max;
            let is_forced = is_last || time == next_forced_look;
            if is_forced {
                horizon = horizon.max((time / AGE_PER_HORIZON) as usize);
                next_forced_look *= 2;
            }
            if is_forced || has_rhythm && time >= next_look {
                let listing = Listing::in_place(self.field.cells());
                let wait = match self.sorter.inspect(&listing, &time.into(), horizon, &mut work)? {
                    Verdict::Settled(ash) => return Ok(Some(ash)),
                    Verdict::QuietFor(quiet) => quiet.to().unwrap_or(0).min(max),
                    Verdict::Unproved => {
                        horizon = (2 * horizon).min(MAX_HORIZON);
                        4 * horizon as u64
                    }
                };
                next_look = time + wait.max(STRIDE.into());
            }
            if !has_rhythm {
                horizon = FIRST_HORIZON;
            }
            if is_last
                || self.field.is_full()
                || !work.spend(LEAF_STRIDE * self.field.step() as u64)?
            {
                return Ok(None);
            }
        }
    }

    /// The exact lifespan of a soup that gave this ash.
    pub(super) fn lifespan(&self, soup: &[Cell], ash: &Ash, control: &Control) -> Result<Int> {
        let start =
            Moment { cells: soup.to_vec(), generation: Int::ZERO, rule: self.rule, control };
        let mut checkpoints = vec![start];
        // Ash is noticed soon after it forms, so each checkpoint is most of the way there.
        while let last = &checkpoints[checkpoints.len() - 1]
            && last.generation < *ash.generation()
        {
            let left = ash.generation() - &last.generation;
            checkpoints.push(last.later(&(&left - (&left >> 7 << 4)))?);
        }
        Ok(ash.birth(&checkpoints, control)?.generation)
    }
}

/// The latest populations, a stride apart.
#[derive(Default)]
struct Pulse {
    /// The latest first.
    populations: [u32; MAX_RHYTHM],
    /// For each lag, how many samples running have equalled the one that far before.
    streaks: [u32; MAX_RHYTHM],
}

impl Pulse {
    /// Takes a sample, and tells whether the populations have begun to repeat.
    fn has_rhythm_with(&mut self, population: u64) -> bool {
        let population = population as u32;
        let mut has_rhythm = false;
        for (lag, (streak, earlier)) in (1..).zip(self.streaks.iter_mut().zip(self.populations)) {
            *streak = if earlier == population { *streak + 1 } else { 0 };
            has_rhythm |= *streak > lag;
        }
        self.populations.copy_within(..MAX_RHYTHM - 1, 1);
        self.populations[0] = population;
        has_rhythm
    }
}

#[derive(Clone)]
struct Moment<'a> {
    cells: Vec<Cell>,
    generation: Int,
    rule: &'a Rule,
    control: &'a Control,
}

impl Timeline for Moment<'_> {
    fn now(&self) -> Int {
        self.generation.clone()
    }

    fn later(&self, generations: &Int) -> Result<Self> {
        let physics = Physics::new(self.rule, &self.generation);
        let cells = advanced(&self.cells, &physics, generations.try_into()?, self.control)?;
        Ok(Self { cells, generation: &self.generation + generations, ..*self })
    }

    fn consists_of(&self, mut cells: Vec<Point>) -> Result<bool> {
        cells.sort_unstable_by(Point::reading_order);
        cells.dedup();
        Ok(self.cells.iter().map(|cell| cell.to_point()).eq(cells))
    }
}
