//! The slow path: runs a soup with its ships, and proves its ash on lists of cells.
//!
//! It defines which soups count as settled, and the tests hold the fast path to it.

use super::period::PeriodDetector;
use crate::analysis::ash::{Ash, AshVerdict, MAX_HORIZON, Separator, Timeline};
use crate::analysis::cells::{Cell, CountedField, ListStepper, Listing, advanced};
use crate::analysis::work::Work;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::rule::Rule;

/// The population is sampled this often. It is an even number of the field's longest steps, so that
/// ash stays asleep, and the common periods divide it, so that their populations are steady.
const STRIDE: u64 = 24;

/// The last look at a soup is at a multiple of this, so that results from every version merge.
const LAST_LOOK_MULTIPLE: u64 = 16;

/// The first look at a soup has this horizon, which is enough for blinkers and gliders.
const FIRST_HORIZON: usize = 4;

/// Past this generation, a soup is also looked at after each doubling, whether its population repeats or not.
const FIRST_FORCED_LOOK: u64 = 1 << 12;

/// A forced look has a horizon of this share of the soup's age.
const AGE_PER_HORIZON: u64 = 128;

/// A soup gets this much work for each generation that it may run, so that an explosion ends soon.
const WORK_PER_GENERATION: u64 = 128;

/// The work of computing two tiles.
const WORK_PER_TWO_TILES: u64 = 3;

/// The size of a soup that has settled.
pub(super) struct Effort {
    /// By when it had settled.
    pub(super) generations: u64,
    /// The tiles computed, but for those of the spaceships.
    pub(super) tiles: u64,
    pub(super) ships: u64,
    pub(super) cells: u64,
    pub(super) longest_period: u64,
}

impl Effort {
    /// Whether the slow path would prove such a soup settled by `max`, with a wide margin.
    pub(super) fn is_well_within(&self, max: u64) -> bool {
        let Self { generations, tiles, ships, cells, longest_period } = *self;
        let stepping = WORK_PER_TWO_TILES * (tiles + ships * generations) / 2;
        let looking = cells * (16 * generations / AGE_PER_HORIZON + 32 * longest_period);
        generations <= max / 4
            && longest_period <= (max / AGE_PER_HORIZON / 4).max(FIRST_HORIZON as u64)
            && stepping + looking <= allowance(max) / 2
    }
}

fn allowance(max: u64) -> u64 {
    WORK_PER_GENERATION.saturating_mul(max.max(FIRST_FORCED_LOOK))
}

/// What the slow path keeps from soup to soup.
pub(super) struct SlowPath<'a> {
    rule: &'a Rule,
    /// Made for the first soup.
    field: Option<CountedField>,
    pub(super) separator: Separator,
}

impl<'a> SlowPath<'a> {
    pub(super) fn new(rule: &'a Rule) -> Self {
        Self { rule, field: None, separator: Separator::new(rule, &Int::ZERO) }
    }

    /// The soup's ash, if it is proved to have settled within `max` generations.
    pub(super) fn settle(
        &mut self,
        soup: &[Cell],
        max: u64,
        control: &Control,
    ) -> Result<Option<Ash>> {
        let mut work = Work::new(control, allowance(max));
        let mut detector = PeriodDetector::default();
        let (mut horizon, mut next_look, mut next_forced_look) =
            (FIRST_HORIZON, 0, FIRST_FORCED_LOOK);
        let field = match &mut self.field {
            Some(field) => field,
            none => {
                none.insert(CountedField::new(&ListStepper::new(self.rule, &Int::ZERO), control)?)
            }
        };
        field.load(soup)?;
        let last_look = max - max % LAST_LOOK_MULTIPLE;
        loop {
            let time = field.time();
            let repeats = detector.repeats_with(field.population()?);
            let is_last = time == last_look;
            let is_forced = is_last || time >= next_forced_look;
            if is_forced {
                horizon = horizon.max((time / AGE_PER_HORIZON) as usize);
                next_forced_look *= 2;
            }
            if is_forced || repeats && time >= next_look {
                let listing = Listing::in_place(field.cells());
                let wait =
                    match self.separator.inspect(&listing, &time.into(), horizon, &mut work)? {
                        AshVerdict::Settled(ash) => return Ok(Some(ash)),
                        AshVerdict::QuietFor(quiet) => quiet.to().unwrap_or(0).min(max),
                        AshVerdict::Unproved => {
                            horizon = (2 * horizon).min(MAX_HORIZON);
                            4 * horizon as u64
                        }
                    };
                next_look = time + wait.max(STRIDE);
            }
            if !repeats {
                horizon = FIRST_HORIZON;
            }
            if is_last || field.is_full() {
                return Ok(None);
            }
            let tiles = field.advance(STRIDE.min(last_look - time), control)?;
            if !work.spend(WORK_PER_TWO_TILES * tiles / 2)? {
                return Ok(None);
            }
        }
    }

    /// The exact lifespan of a soup that gave this ash.
    pub(super) fn lifespan(&self, soup: &[Cell], ash: &Ash, control: &Control) -> Result<Int> {
        let start = ListedGeneration {
            cells: soup.to_vec(),
            generation: Int::ZERO,
            rule: self.rule,
            control,
        };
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

#[derive(Clone)]
struct ListedGeneration<'a> {
    cells: Vec<Cell>,
    generation: Int,
    rule: &'a Rule,
    control: &'a Control,
}

impl Timeline for ListedGeneration<'_> {
    fn now(&self) -> Int {
        self.generation.clone()
    }

    fn later(&self, generations: &Int) -> Result<Self> {
        let stepper = ListStepper::new(self.rule, &self.generation);
        let cells = advanced(&self.cells, &stepper, generations.try_into()?, self.control)?;
        Ok(Self { cells, generation: &self.generation + generations, ..*self })
    }

    fn consists_of(&self, mut cells: Vec<Point>) -> Result<bool> {
        cells.sort_unstable_by(Point::reading_order);
        cells.dedup();
        Ok(self.cells.iter().map(|cell| cell.to_point()).eq(cells))
    }
}
