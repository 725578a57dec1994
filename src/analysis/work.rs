//! Counts work, so that a search gives up at the same point on every machine.
//!
//! A jump on the tree is priced before it is made, from the size of the tree. What it really costs
//! is counted too, and stops a jump that runs far over its price. That count depends on what the
//! store remembers, so an analysis starts with an [empty one](Universe::isolated).

use crate::control::Control;
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::geometry::Int;
use crate::phrase::{Term, phrase};
use crate::universe::Universe;

/// What a search with no `max` may spend. A unit is the work of stepping one listed cell.
pub(super) const DEFAULT_WORK: u64 = 600_000_000;

/// Advancing one leaf of a field by one generation.
pub(super) const LEAF_STEP: u64 = 3;

/// Making one square of a tree, with the look-ups around it.
const SQUARE_STEP: u64 = 16;

/// Even the smallest step has to plan, pad and trim.
const STEP_OVERHEAD_IN_SQUARES: u64 = 32;

/// A stride is taken to make each square at most this many times, or for a long one, a quarter as
/// often as chaos would.
const MAX_PASSES_OF_A_STRIDE: u64 = 8;

/// A pattern is repetitive if it has this many leaves for each distinct square. A jump is then taken
/// to make each square at most so many times.
const MIN_REPETITION: u64 = 4;
const MAX_PASSES_IF_REPETITIVE: u64 = 128;

/// A jump this long ends only if nearly every result is in the cache, so it has a flat price.
const MIN_REGULAR_JUMP: u64 = 1 << 20;

/// A question beside the main search may solve this many nodes in all, whatever their price.
const NODES_ON_THE_SIDE: u64 = 5_000_000;

/// Jumps may solve this many nodes more than they were priced at, in all.
const OVERDRAFT_IN_NODES: u64 = 8_000_000;

/// A tree has swollen when it is both so many times as large as it was and has so many squares.
const SWELLING: u64 = 16;
const MIN_SWOLLEN_SQUARES: u64 = 1 << 10;

/// An allowance of work. Spending it also checks for an interruption.
pub(super) struct Work<'a> {
    control: &'a Control,
    allowed: u64,
    spent: u64,
    /// The nodes that jumps may still solve, beyond the price of the next.
    overdraft: u64,
    max_overdraft: u64,
    /// The nodes that jumps may still solve in all.
    nodes_left: u64,
}

impl<'a> Work<'a> {
    pub(super) fn new(control: &'a Control, allowed: u64) -> Self {
        let overdraft = if allowed == u64::MAX { u64::MAX } else { OVERDRAFT_IN_NODES };
        Self {
            control,
            allowed,
            spent: 0,
            overdraft,
            max_overdraft: OVERDRAFT_IN_NODES,
            nodes_left: u64::MAX,
        }
    }

    /// For one of the many questions that are asked beside the main search, whose costs add up.
    pub(super) fn on_the_side(control: &'a Control, allowed: u64) -> Self {
        Self { nodes_left: NODES_ON_THE_SIDE, ..Self::new(control, allowed) }
    }

    /// Whatever `max` generations cost, or else the default.
    pub(super) fn for_search(control: &'a Control, max: Option<&Int>) -> Result<Self> {
        if let Some(max) = max.filter(|max| max.is_negative()) {
            let problem = format!("cannot look {max} generations ahead");
            return Err(Error::invalid(problem, "give a maximum of 0 or more"));
        }
        Ok(Self::new(control, if max.is_some() { u64::MAX } else { DEFAULT_WORK }))
    }

    /// For jumps whose prices are only rough guesses.
    pub(super) fn with_triple_overdraft(self) -> Self {
        Self {
            overdraft: self.overdraft.saturating_mul(3),
            max_overdraft: 3 * self.max_overdraft,
            ..self
        }
    }

    pub(super) fn is_unlimited(&self) -> bool {
        self.overdraft == u64::MAX
    }

    pub(super) fn is_out_of_nodes(&self) -> bool {
        self.nodes_left == 0
    }

    pub(super) fn control(&self) -> &'a Control {
        self.control
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    pub(super) fn share_spent(&self) -> f64 {
        self.spent as f64 / self.allowed as f64
    }

    pub(super) fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.spent)
    }

    /// Whether the allowance covers this too.
    pub(super) fn spend(&mut self, units: u64) -> Result<bool> {
        self.control.check()?;
        self.spent = self.spent.saturating_add(units);
        Ok(self.spent <= self.allowed)
    }

    pub(super) fn spend_on_cells(&mut self, cells: usize) -> Result<bool> {
        self.spend(cells as u64 + 1)
    }

    /// Pays the `price` and advances. `None` if the allowance does not cover it, or the jump ran away.
    pub(super) fn advance(
        &mut self,
        from: &Universe,
        generations: &Int,
        price: u64,
    ) -> Result<Option<Universe>> {
        if self.is_unlimited() {
            self.spend(price)?;
            return from.advanced(generations).map(Some);
        }
        if !self.spend(price)? {
            return Ok(None);
        }
        self.overdraft += price / SQUARE_STEP;
        let granted = self.overdraft.min(self.nodes_left);
        let mut unused = granted;
        let later = from.advanced_within(generations, &mut unused)?;
        self.nodes_left -= granted - unused;
        // What cheap jumps did not need is not saved up for a runaway.
        self.overdraft = (self.overdraft - (granted - unused)).min(self.max_overdraft);
        if later.is_none() {
            self.spent = self.spent.max(self.allowed + 1);
            self.warn_if_short_of_memory();
        }
        Ok(later)
    }

    /// A store that nears the limit forgets results, and its jumps then cost more than they need.
    fn warn_if_short_of_memory(&self) {
        let budget = self.control.budget();
        if !budget.allows(2 * budget.taken()) {
            let message =
                phrase!["the analysis might look further with a larger ", Term::MemoryLimit];
            self.control.warn(WarningKind::ShortOfMemory, message);
        }
    }

    /// Advances a pattern that is believed to be regular, at the price of one long jump.
    pub(super) fn jump(&mut self, from: &Universe, generations: &Int) -> Result<Option<Universe>> {
        let cost = StepCost::of(from);
        let price = match generations.to::<u64>().filter(|length| *length < MIN_REGULAR_JUMP) {
            Some(length) => cost.of_jump(length),
            None => cost.of_repeated(16 * MAX_PASSES_OF_A_STRIDE),
        };
        self.advance(from, generations, price)
    }

    /// Runs a task that may spend at most `units` of this allowance.
    pub(super) fn within<T>(&mut self, units: u64, task: impl FnOnce(&mut Self) -> T) -> T {
        let mut part = self.part(units);
        let outcome = task(&mut part);
        self.pay_for(&part);
        outcome
    }

    /// At most `units` of this allowance, to be [paid for](Self::pay_for) when they have been used.
    pub(super) fn part(&self, units: u64) -> Self {
        let allowed = units.min(self.left());
        // A small part of an unlimited allowance has a limit again.
        let overdraft = if allowed < u64::MAX / 4 {
            self.overdraft.min(OVERDRAFT_IN_NODES)
        } else {
            self.overdraft
        };
        Self { allowed, spent: 0, overdraft, ..*self }
    }

    pub(super) fn pay_for(&mut self, part: &Self) {
        self.spent = self.spent.saturating_add(part.spent.min(part.allowed));
        if !self.is_unlimited() {
            (self.overdraft, self.nodes_left) = (part.overdraft, part.nodes_left);
        }
    }
}

/// What it costs to advance a universe, as far as its present size can tell.
pub(super) struct StepCost {
    squares: u64,
    is_repetitive: bool,
    /// On a bounded grid, where nothing is remembered: the work of a step, and of each generation.
    on_grid: Option<(u64, u64)>,
}

impl StepCost {
    pub(super) fn of(universe: &Universe) -> Self {
        let pattern = universe.pattern();
        let on_grid = universe.rule().grid().map(|_| {
            let area = pattern.bounds().map(|bounds| (bounds.width + 32) * (bounds.height + 32));
            let leaves = (area.unwrap_or_default() >> 10).to().unwrap_or(u64::from(u32::MAX));
            let population: u64 = pattern.population().to().unwrap_or(u64::from(u32::MAX));
            (4 * population + 2 * SQUARE_STEP * leaves, 2 + leaves / 2)
        });
        let squares = pattern.distinct_squares() + STEP_OVERHEAD_IN_SQUARES;
        Self {
            squares,
            is_repetitive: pattern.tree().leaf_count() / MIN_REPETITION >= squares,
            on_grid,
        }
    }

    /// Whether the pattern has the same few leaves over and over, which no chaotic one does.
    pub(super) fn is_repetitive(&self) -> bool {
        self.is_repetitive
    }

    pub(super) fn squares(&self) -> u64 {
        self.squares
    }

    /// The size past which the tree has swollen, so that steps cost far more than they do now.
    pub(super) fn swollen_squares(&self) -> u64 {
        (SWELLING * self.squares).max(MIN_SWOLLEN_SQUARES)
    }

    /// One of many steps of this length, which find much of their work remembered.
    pub(super) fn of_repeated(&self, generations: u64) -> u64 {
        self.with_passes_up_to(MAX_PASSES_OF_A_STRIDE.max(generations / 64), generations)
    }

    /// One long jump. In chaos, each square is made anew every 16 generations. A regular pattern
    /// soon has nothing new to make, and it shows itself by having few squares, or the same leaves often.
    pub(super) fn of_jump(&self, generations: u64) -> u64 {
        let most = if self.is_repetitive { MAX_PASSES_IF_REPETITIVE } else { u64::MAX };
        self.with_passes_up_to(most.min(self.squares / 8), generations)
    }

    fn with_passes_up_to(&self, max_passes: u64, generations: u64) -> u64 {
        match self.on_grid {
            Some((step, generation)) => step.saturating_add(generation.saturating_mul(generations)),
            None => {
                (self.squares * SQUARE_STEP).saturating_mul((1 + generations / 16).min(max_passes))
            }
        }
    }
}
