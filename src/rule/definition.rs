//! A rule as the rest of the program sees it, whatever notation it came in.

use std::fmt;
use std::sync::Arc;

use super::grid::Grid;
use super::transition::Transition;
use crate::geometry::Symmetry;

/// A two-state rule on the 3x3 neighbourhood, with the grid that it runs on.
///
/// It parses from any common notation and prints in the canonical one. Two rules are equal if they
/// print alike.
///
/// ```
/// use lifeleap::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::life());
/// assert_eq!("HighLife:t10".parse::<Rule>()?.to_string(), "B36/S23:T10,10");
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule(Arc<Definition>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Definition {
    /// Canonical, and without the grid.
    name: String,
    /// As the notation gives it, so with B0 the empty neighbourhood comes alive.
    table: Transition,
    grid: Option<Grid>,
}

const EMPTY: usize = 0;
const FULL: usize = 511;

impl Rule {
    pub(super) fn new(name: String, table: Transition) -> Self {
        Self(Arc::new(Definition { name, table, grid: None }))
    }

    /// The step from an even or an odd generation, acting on the stored cells: those that differ
    /// from the background. The empty neighbourhood therefore always stays empty.
    pub(crate) fn transition(&self, odd_generation: bool) -> Transition {
        let table = &self.0.table;
        if !self.has_b0() {
            return *table;
        }
        let background = if self.alternates() && !odd_generation { EMPTY } else { FULL };
        let next_background = table.is_alive_next(background);
        Transition::from_fn(|stored| table.is_alive_next(stored ^ background) != next_background)
    }

    /// Whether a dead cell with no live neighbours is born.
    pub(crate) fn has_b0(&self) -> bool {
        self.0.table.is_alive_next(EMPTY)
    }

    /// Whether the background flips every generation, so that a generation's parity matters.
    pub(crate) fn alternates(&self) -> bool {
        self.has_b0() && !self.0.table.is_alive_next(FULL)
    }

    /// The bounded grid; `None` on the infinite plane.
    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.0.grid.as_ref()
    }

    /// The same rule on another grid. A grid that is infinite both ways counts as none.
    pub(crate) fn with_grid(&self, grid: Option<Grid>) -> Self {
        let grid = grid.filter(|grid| grid.width() > 0 || grid.height() > 0);
        Self(Arc::new(Definition { grid, ..Definition::clone(&self.0) }))
    }

    /// The symmetries that keep the rule, the identity first. The grid is not considered.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::ALL.into_iter().filter(|symmetry| self.0.table.is_kept_by(*symmetry)).collect()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.grid() {
            Some(grid) => formatter.pad(&format!("{}:{grid}", self.0.name)),
            None => formatter.pad(&self.0.name),
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
