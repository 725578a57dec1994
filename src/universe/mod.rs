//! The public values: a [`Pattern`] of cells, and a [`Universe`] that runs it under a rule.

mod arrays;
mod builder;
mod colouring;
mod context;
mod find;
mod pattern;
#[cfg(feature = "pictures")]
mod raster;
mod states;
mod stepping;

use std::sync::Arc;

pub(crate) use builder::{Builder, ListBuilder, StateBuilder};
pub use context::Context;
pub(crate) use find::{Copies, Needle, Sought};
pub use find::{FindOptions, Found, Match};
pub use pattern::{PasteMode, Pattern};
#[cfg(feature = "pictures")]
pub(crate) use raster::Raster;

use crate::control::Options;
use crate::error::{Error, Result};
use crate::geometry::Int;
use crate::rule::Rule;

/// What a pattern's file says about it.
///
/// ```
/// use lifeleap::{Description, Pattern, Rule, Universe};
///
/// let mut description = Description::default();
/// description.name = Some("Nothing yet".to_owned());
/// let universe = Universe::new(Pattern::default(), Rule::life())?.with_description(description);
/// assert_eq!(universe.description().name.as_deref(), Some("Nothing yet"));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// Other remarks, a line each.
    pub comments: Vec<String>,
}

/// A pattern at a generation, under a rule.
///
/// A clone is cheap and independent, so keeping one is all that undo takes.
///
/// ```
/// use lifeleap::{Int, Pattern, Rule, Universe};
///
/// let glider = Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
/// let mut universe = Universe::new(glider, Rule::life())?;
/// universe.step(Int::from(4) << 100)?;
/// assert_eq!(universe.pattern().bounds().unwrap().x, Int::from(1) << 100);
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Universe {
    now: Moment,
    /// The latest load, edit or rule change. Going back runs forward again from here.
    earliest: Arc<Moment>,
    rule: Rule,
    description: Arc<Description>,
}

#[derive(Clone, Debug, Default)]
struct Moment {
    pattern: Pattern,
    generation: Int,
}

/// Stands for a universe's latest load, edit or rule change, and keeps none of its cells.
#[cfg(feature = "cli")]
pub(crate) struct Edition(std::sync::Weak<Moment>);

#[cfg(feature = "cli")]
impl Edition {
    pub(crate) fn of(universe: &Universe) -> Self {
        Self(Arc::downgrade(&universe.earliest))
    }

    /// Whether the universe has had no load, edit or rule change since this was taken.
    pub(crate) fn is_of(&self, universe: &Universe) -> bool {
        self.0.as_ptr() == Arc::as_ptr(&universe.earliest)
    }
}

/// No cells, in Life.
impl Default for Universe {
    fn default() -> Self {
        let (now, rule, description): (Moment, Rule, _) = Default::default();
        Self { earliest: now.clone().into(), now, rule, description }
    }
}

impl Universe {
    /// The pattern at generation 0. Cells outside the rule's bounded grid are dropped, and
    /// a state that the rule lacks is an error.
    pub fn new(pattern: Pattern, rule: Rule) -> Result<Self> {
        let now = Moment { pattern: stepping::fit(pattern, &rule)?.0, generation: Int::ZERO };
        Ok(Self { earliest: now.clone().into(), now, rule, description: Arc::default() })
    }

    /// Sets the number of the present generation. The cells stay as they are.
    #[must_use]
    pub fn with_generation(mut self, generation: impl Into<Int>) -> Self {
        self.now.generation = generation.into();
        self.earliest = self.now.clone().into();
        self
    }

    /// Replaces the name, author and comments.
    #[must_use]
    pub fn with_description(self, description: Description) -> Self {
        Self { description: Arc::new(description), ..self }
    }

    /// Moves to memory of its own, under these options. Whatever is made from it shares that memory.
    pub fn with_options(self, options: &Options) -> Result<Self> {
        self.in_context(&Context::new(options))
    }

    /// The same universe in another context. Its cells are copied if that has other memory.
    pub fn in_context(&self, context: &Context) -> Result<Self> {
        let mut moved = self.clone();
        if self.context().is(context) && self.earliest.pattern.context().is(context) {
            return Ok(moved);
        }
        moved.now.pattern = self.now.pattern.in_context(context)?;
        Arc::make_mut(&mut moved.earliest).pattern =
            if self.earliest.generation == self.now.generation {
                moved.now.pattern.clone()
            } else {
                self.earliest.pattern.in_context(context)?
            };
        Ok(moved)
    }

    /// Its memory, and the terms on which calls on it run.
    pub fn context(&self) -> &Context {
        self.pattern().context()
    }

    /// The cells at the present generation.
    pub fn pattern(&self) -> &Pattern {
        &self.now.pattern
    }

    /// The rule, with its bounded grid if it has one.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The present generation.
    pub fn generation(&self) -> &Int {
        &self.now.generation
    }

    /// The name, author and comments.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// How far back [`goto`](Self::goto) can go: the generation of the latest change of cells or rule.
    pub fn earliest_generation(&self) -> &Int {
        &self.earliest.generation
    }

    /// Replaces the cells, keeping the generation. Gives how many lay outside a bounded grid, and
    /// were dropped.
    pub fn set_pattern(&mut self, pattern: Pattern) -> Result<Int> {
        let context = self.context();
        let pattern =
            if pattern.context().is(context) { pattern } else { pattern.in_context(context)? };
        self.restart(pattern, self.rule.clone())
    }

    /// Replaces the rule, keeping the generation. Gives how many cells lay outside its bounded
    /// grid, and were dropped.
    ///
    /// Leaving History or Super for another kind of rule drops the marks. Any other state that the
    /// new rule lacks becomes its last, with a warning.
    pub fn set_rule(&mut self, rule: Rule) -> Result<Int> {
        let past = (rule == self.rule).then(|| self.earliest.clone());
        let dropped = self.restart(stepping::convert(self.pattern(), &self.rule, &rule)?, rule)?;
        // The same rule is no change, and so does not end the way back.
        if let Some(past) = past {
            self.earliest = past;
        }
        Ok(dropped)
    }

    /// With the way back that `before` had, if this came of an edit that changed nothing.
    #[cfg(feature = "cli")]
    pub(crate) fn with_past_of(mut self, before: &Self) -> Self {
        if before.earliest.generation < self.earliest.generation
            && (&self.now.generation, &self.rule) == (&before.now.generation, &before.rule)
            && self.pattern().is_same_as(before.pattern()).unwrap_or(false)
        {
            self.earliest = before.earliest.clone();
        }
        self
    }

    fn restart(&mut self, pattern: Pattern, rule: Rule) -> Result<Int> {
        let dropped;
        (self.now.pattern, dropped) = stepping::fit(pattern, &rule)?;
        self.earliest = self.now.clone().into();
        self.rule = rule;
        Ok(dropped)
    }

    /// Advances by any number of generations. A negative number goes back as [`goto`](Self::goto) does.
    pub fn step(&mut self, generations: impl Into<Int>) -> Result<()> {
        self.goto(self.generation() + generations)
    }

    /// Goes to a generation, forward or back as far as [`earliest_generation`](Self::earliest_generation).
    ///
    /// After [`Error::Interrupted`], the universe stands at the generation it had reached. After any
    /// other error it is as it was.
    pub fn goto(&mut self, generation: impl Into<Int>) -> Result<()> {
        let target: Int = generation.into();
        let earliest = self.earliest_generation();
        if target < *earliest {
            return Err(Error::invalid(
                format!(
                    "cannot go back to generation {target}: the past before {earliest} is unknown"
                ),
                "generations go back only as far as the latest load, edit or rule change",
            ));
        }
        let mut moment =
            if target < self.now.generation { &*self.earliest } else { &self.now }.clone();
        let outcome =
            stepping::advance(&mut moment.pattern, &self.rule, &mut moment.generation, &target);
        if matches!(outcome, Ok(()) | Err(Error::Interrupted)) {
            self.now = moment;
        }
        outcome
    }

    /// A copy that is this many generations on.
    pub fn advanced(&self, generations: impl Into<Int>) -> Result<Self> {
        let (mut later, target) = (self.clone(), self.generation() + generations);
        if target < *self.generation() {
            return later.goto(target).map(|()| later);
        }
        // A copy that fails is dropped, so it needs none of the care that `goto` takes.
        let Moment { pattern, generation } = &mut later.now;
        stepping::advance(pattern, &self.rule, generation, &target).map(|()| later)
    }

    /// Like [`advanced`](Self::advanced), but gives up once the engines have spent `allowance`, which
    /// is counted down. What they spend depends on what the store remembers.
    pub(crate) fn advanced_within(
        &self,
        generations: impl Into<Int>,
        allowance: &mut u64,
    ) -> Result<Option<Self>> {
        let (later, spent) = self.context().control().metered(*allowance, |metered| {
            self.in_context(&self.context().with_control(metered))?.advanced(generations)
        });
        *allowance = allowance.saturating_sub(spent);
        later?.map(|later| later.in_context(self.context())).transpose()
    }
}
