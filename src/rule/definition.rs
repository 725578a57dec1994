//! A rule as the rest of the program sees it, whatever notation it came in.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::automaton::{Automaton, Overlay};
use super::base::Base;
use super::grid::{Grid, Topology};
use super::legend::Legend;
use super::ranged::Ranged;
use super::state::{MAX_STATES, State};
use super::transition::Transition;
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::geometry::Symmetry;

/// A rule of up to 256 states, with the grid that it runs on.
///
/// It parses from any common notation and prints in the canonical one. Two rules are equal if they
/// print alike and, for rule files, say the same. [`Context::rule`](crate::Context::rule) also
/// finds rule files.
///
/// ```
/// use lifeleap::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::life());
/// assert_eq!("HighLife:t10".parse::<Rule>()?.to_string(), "B36/S23:T10,10");
/// assert_eq!("Star Wars".parse::<Rule>()?.states(), 4);
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule(Arc<Definition>);

#[derive(Clone)]
struct Definition {
    /// Canonical, and without the grid.
    name: String,
    dynamics: Dynamics,
    grid: Option<Grid>,
    /// Only with more than two states.
    legend: Option<Arc<Legend>>,
    /// History or Super, and the base under it. A basic rule that has one was written with that
    /// ending, which [`Rule::with_states`] brings back.
    overlay: Option<Arc<(Overlay, Base)>>,
    /// Whether Golly has it among its multi-state rules, whatever its number of states.
    is_automaton: bool,
    /// The text of a rule file that came with a pattern, and so has to be saved with it.
    text: Option<Arc<str>>,
}

/// How a rule makes the next generation.
#[derive(Clone, PartialEq)]
pub(crate) enum Dynamics {
    /// As the notation gives it, so with B0 the empty neighbourhood comes alive.
    Basic(Transition),
    Automaton(Arc<Automaton>),
    Ranged(Arc<Ranged>),
    /// Only the name of a rule file, which has still to be found. No universe has such a rule.
    Named,
}

const EMPTY: usize = 0;
const FULL: usize = 511;

impl Rule {
    pub(super) fn new(name: String, dynamics: Dynamics) -> Self {
        let legend = match &dynamics {
            Dynamics::Automaton(automaton) => Some(Legend::of_automaton(automaton)),
            Dynamics::Ranged(ranged) => Some(Legend::of_ranged(ranged.states)),
            Dynamics::Basic(_) | Dynamics::Named => None,
        };
        let legend = legend.filter(|legend| legend.colours.len() > 2).map(Arc::new);
        let (grid, overlay, is_automaton, text) = Default::default();
        Self(Arc::new(Definition { name, dynamics, grid, legend, overlay, is_automaton, text }))
    }

    pub(super) fn basic(base: Base) -> Self {
        Self::new(base.name, Dynamics::Basic(base.table))
    }

    /// With two states, it is a basic rule unless it fills empty space.
    pub(crate) fn of_automaton(name: &str, automaton: Automaton) -> Self {
        let dynamics = match automaton.as_transition() {
            Some(table) => Dynamics::Basic(table),
            None => Dynamics::Automaton(Arc::new(automaton)),
        };
        Self::new(name.to_owned(), dynamics).changed(|rule| rule.is_automaton = true)
    }

    fn changed(&self, change: impl FnOnce(&mut Definition)) -> Self {
        let mut definition = Definition::clone(&self.0);
        change(&mut definition);
        Self(Arc::new(definition))
    }

    /// The base alone, which remembers its ending.
    pub(super) fn with_dropped_overlay(base: Base, overlay: Overlay) -> Self {
        Self::basic(base.clone()).changed(|rule| rule.overlay = Some(Arc::new((overlay, base))))
    }

    pub(super) fn with_overlay(base: &Base, overlay: Overlay) -> Result<Self, String> {
        let plain = Self::basic(base.clone());
        if base.name.starts_with('W') || plain.alternates() {
            return Err(format!("{overlay:?} takes no Wolfram rule, and B0 only with S8"));
        }
        let name = if base.name == "B3/S23" { "Life" } else { &base.multi_state_name };
        let (table, neighbours) = (plain.transition(false), base.neighbours);
        let automaton = Automaton::Overlaid { overlay, table, neighbours };
        Ok(Self::of_automaton(&format!("{name}{overlay:?}"), automaton))
    }

    /// The History or Super rule that this was written as. Parsing gives only its two-state base,
    /// in which the odd states are alive. Any other rule stays as it is.
    ///
    /// ```
    /// use lifeleap::Rule;
    ///
    /// let rule: Rule = "LifeHistory".parse()?;
    /// assert_eq!(rule, Rule::life());
    /// assert_eq!(rule.with_states()?.states(), 7);
    /// # Ok::<(), lifeleap::Error>(())
    /// ```
    pub fn with_states(&self) -> Result<Self> {
        let Some((overlay, base)) = self.0.overlay.as_deref().filter(|_| self.is_basic()) else {
            return Ok(self.clone());
        };
        let rule = Self::with_overlay(base, *overlay).map_err(|reason| {
            let problem = format!("invalid rule `{}{overlay:?}`: {reason}", base.name);
            Error::invalid(problem, format!("run it with two states, as {}", base.name))
        })?;
        Ok(rule.changed(|rule| (rule.grid, rule.overlay) = (self.0.grid, self.0.overlay.clone())))
    }

    /// [`with_states`](Self::with_states), if asked. Otherwise the ending is forgotten.
    pub(crate) fn keeping_states(&self, is_asked: bool) -> Result<Self> {
        match is_asked || !self.is_basic() {
            true => self.with_states(),
            false => Ok(self.changed(|rule| rule.overlay = None)),
        }
    }

    /// The ending that parsing has dropped.
    pub(crate) fn dropped_overlay(&self) -> Option<Overlay> {
        self.0.overlay.as_deref().filter(|_| self.is_basic()).map(|(overlay, _)| *overlay)
    }

    /// For History and Super with their states: the basic rule that the odd states follow, away
    /// from walls.
    pub(crate) fn without_marks(&self) -> Option<Self> {
        let (_, base) = self.0.overlay.as_deref().filter(|_| !self.is_basic())?.clone();
        Some(Self::basic(base).with_grid(self.0.grid))
    }

    /// For History and Super with their states: the same with walls, but no marks.
    pub(crate) fn with_only_walls(&self) -> Option<Self> {
        let (_, base) = self.0.overlay.as_deref().filter(|_| !self.is_basic())?;
        let rule = Self::with_overlay(base, Overlay::Walls).ok()?;
        Some(rule.changed(|rule| (rule.name, rule.grid) = (self.0.name.clone(), self.0.grid)))
    }

    pub(crate) fn with_legend(&self, legend: Legend) -> Self {
        self.changed(|rule| rule.legend = rule.legend.take().map(|_| Arc::new(legend)))
    }

    pub(crate) fn with_text(&self, text: &str) -> Self {
        self.changed(|rule| rule.text = Some(text.into()))
    }

    /// The text of its rule file, if that came with a pattern.
    pub(crate) fn text(&self) -> Option<&str> {
        self.0.text.as_deref()
    }

    /// If `named` is a bare name, and is this rule's: this rule on the grid of `named`.
    pub(crate) fn standing_for(&self, named: &Self) -> Option<Self> {
        let is_meant = *named.dynamics() == Dynamics::Named && named.name() == self.name();
        is_meant.then(|| self.with_grid(named.0.grid))
    }

    /// Whether Golly runs it with an algorithm for many states, even if it has only two.
    pub(crate) fn is_multi_state_in_golly(&self) -> bool {
        self.0.is_automaton || self.states() > 2
    }

    /// Without the grid.
    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn dynamics(&self) -> &Dynamics {
        &self.0.dynamics
    }

    /// How many states a cell can be in, from 2 to 256.
    pub fn states(&self) -> usize {
        match self.dynamics() {
            Dynamics::Basic(_) => 2,
            Dynamics::Automaton(automaton) => automaton.states(),
            Dynamics::Ranged(ranged) => ranged.states,
            Dynamics::Named => MAX_STATES,
        }
    }

    pub(crate) fn check_has(&self, state: State) -> Result<()> {
        if usize::from(state.number()) < self.states() {
            return Ok(());
        }
        let hint = format!("use the states 0 to {}, or a rule with more", self.states() - 1);
        Err(Error::invalid(format!("{self} has no state {state}"), hint))
    }

    pub(crate) fn legend(&self) -> Option<&Arc<Legend>> {
        self.0.legend.as_ref()
    }

    /// The colour that a state is drawn in. A rule with two states has none.
    pub fn state_colour(&self, state: State) -> Option<Colour> {
        self.legend()?.colours.get(usize::from(state.number())).copied()
    }

    /// What the rule calls a state, such as `head` in WireWorld.
    pub fn state_name(&self, state: State) -> Option<&str> {
        self.legend()?.names.get(&state.number()).map(String::as_str)
    }

    /// Whether it has two states and range 1, and so a [`transition`](Self::transition).
    pub(crate) fn is_basic(&self) -> bool {
        matches!(self.dynamics(), Dynamics::Basic(_))
    }

    /// Refuses any other rule than a basic one. `work` names what cannot be done.
    pub(crate) fn require_basic(&self, work: &str) -> Result<()> {
        if self.is_basic() {
            return Ok(());
        }
        let problem = format!("{work} needs a rule with two states and range 1, unlike {self}");
        Err(Error::invalid(problem, "choose a rule such as B3/S23"))
    }

    /// How far a cell can see, and so the speed of light.
    pub(crate) fn reach(&self) -> usize {
        if let Dynamics::Ranged(ranged) = self.dynamics() { ranged.reach } else { 1 }
    }

    /// The step of a basic rule from an even or an odd generation, acting on the stored cells: those
    /// that differ from the background. The empty neighbourhood therefore always stays empty.
    pub(crate) fn transition(&self, odd_generation: bool) -> Transition {
        let Dynamics::Basic(table) = self.dynamics() else {
            unreachable!("{self} has no transition table; callers check `is_basic`")
        };
        if !self.has_b0() {
            return *table;
        }
        let background = if self.has_live_background(odd_generation) { FULL } else { EMPTY };
        let next_background = table.is_alive_next(background);
        Transition::from_fn(|stored| table.is_alive_next(stored ^ background) != next_background)
    }

    /// Whether a cell in state 0 with nothing around it changes.
    pub(crate) fn has_b0(&self) -> bool {
        match self.dynamics() {
            Dynamics::Basic(table) => table.is_alive_next(EMPTY),
            Dynamics::Automaton(automaton) => automaton.next(&[0; 9]) != 0,
            Dynamics::Ranged(ranged) => ranged.next_amid_equals(0) != 0,
            Dynamics::Named => false,
        }
    }

    /// Whether empty space really fills, as on a finite grid in any but a basic rule. Elsewhere B0
    /// is emulated, and the stored cells are those that differ from the background.
    pub(crate) fn fills_space(&self) -> bool {
        let is_emulated = match self.dynamics() {
            Dynamics::Basic(_) => true,
            Dynamics::Ranged(ranged) => ranged.states == 2 && self.grid().is_none(),
            Dynamics::Automaton(_) | Dynamics::Named => false,
        };
        !is_emulated && self.has_b0()
    }

    /// Whether the background flips every generation, so that a generation's parity matters.
    pub(crate) fn alternates(&self) -> bool {
        let full_space_dies = match self.dynamics() {
            Dynamics::Basic(table) => !table.is_alive_next(FULL),
            Dynamics::Ranged(ranged) => !self.fills_space() && ranged.next_amid_equals(1) == 0,
            Dynamics::Automaton(_) | Dynamics::Named => false,
        };
        full_space_dies && self.has_b0()
    }

    /// Whether the stored cells are the dead ones, as B0 is emulated.
    pub(crate) fn has_live_background(&self, odd_generation: bool) -> bool {
        self.has_b0() && !self.fills_space() && (odd_generation || !self.alternates())
    }

    /// Whether cells are triangles, so that a pattern runs alike only after an even move.
    pub(crate) fn is_triangular(&self) -> bool {
        matches!(self.dynamics(), Dynamics::Ranged(ranged) if ranged.is_triangular)
    }

    /// The bounded grid; `None` on the infinite plane.
    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.0.grid.as_ref()
    }

    /// The bounded grid, unless it is a tube.
    pub(crate) fn finite_grid(&self) -> Option<&Grid> {
        self.grid().filter(|grid| grid.is_finite())
    }

    /// The same rule on another grid. A grid that is infinite both ways counts as none. As in Golly,
    /// a side is raised to twice the range.
    pub(crate) fn with_grid(&self, grid: Option<Grid>) -> Self {
        let mut grid = grid.filter(|grid| grid.width() > 0 || grid.height() > 0);
        if let Dynamics::Ranged(ranged) = self.dynamics() {
            grid = grid.map(|grid| grid.at_least(2 * ranged.range as i64));
        }
        self.changed(|rule| rule.grid = grid)
    }

    /// Refuses a rule that cannot be run on its grid, or whose file has not been found.
    pub(crate) fn check_runs(&self) -> Result<()> {
        let is_finite = self.grid().is_some_and(Grid::is_finite);
        let is_twisted = |grid: &Grid| grid.topology() != Topology::Plane && !grid.is_plain_torus();
        let (problem, hint) = match self.dynamics() {
            Dynamics::Named => ("names a rule file", "find it with `Context::rule`"),
            Dynamics::Ranged(_) if self.grid().is_some_and(is_twisted) => (
                "has a long range, which runs only on a plane or on a torus with no shift",
                "give it a grid such as :P100,100 or :T100,100, or none",
            ),
            _ if self.fills_space() && !is_finite => (
                "fills empty space, so it cannot run on an infinite grid",
                "give it a grid such as :T100,100",
            ),
            _ => return Ok(()),
        };
        Err(Error::invalid(format!("the rule {self} {problem}"), hint))
    }

    /// The symmetries that keep the rule, the identity first. The grid is not considered.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        let keeps = |symmetry: &Symmetry| match self.dynamics() {
            Dynamics::Basic(table) => table.is_kept_by(*symmetry),
            _ => self.is_kept_by(|x, y| {
                let moves = symmetry.moves();
                let (x, y) = if moves.swap { (y, x) } else { (x, y) };
                (if moves.negate_x { -x } else { x }, if moves.negate_y { -y } else { y })
            }),
        };
        Symmetry::ALL.into_iter().filter(keeps).collect()
    }

    /// Whether a pattern is known to run alike after a linear map of the plane. A rule file is taken
    /// at its declared symmetry.
    pub(crate) fn is_kept_by(&self, image: impl Fn(i64, i64) -> (i64, i64)) -> bool {
        let is_identity = image(1, 0) == (1, 0) && image(0, 1) == (0, 1);
        is_identity
            || match self.dynamics() {
                Dynamics::Automaton(automaton) => automaton.is_kept_by(&image),
                Dynamics::Ranged(ranged) => ranged.is_kept_by(&image),
                Dynamics::Basic(_) | Dynamics::Named => false,
            }
    }
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.grid, &self.dynamics) == (&other.name, &other.grid, &other.dynamics)
    }
}

impl Eq for Definition {}

impl Hash for Definition {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.name, &self.grid).hash(hasher);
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
