//! Moving through time, and the rule and board that time follows.

use super::argument::{choices, sides};
use super::change::{chosen_rule, with_rule};
use super::declaration::operation;
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::geometry::Int;
use crate::phrase::{Term, phrase, quoted};
use crate::rule::{Grid, Rule, rule_names};
use crate::universe::Universe;

operation! {
    /// Advance by any number of generations
    Edit "advance": Advance -> Universe;
    optional {
        /// How many; a negative number goes back, as far as the latest edit
        #[parameter(positional = true, value_name = "N", default = "1")]
        generations: Int,
    }
}

impl Advance {
    fn perform(&self, universe: &Universe) -> Result<Universe> {
        universe.advanced(&self.generations)
    }
}

operation! {
    /// Go to a generation, forward or back
    ///
    /// The way back ends at the latest load, edit or rule change.
    Edit "at": At -> Universe;
    required {
        /// Such as 1000, 1e6 or 3*2^20-1
        #[parameter(value_name = "GEN")]
        generation: Int,
    }
}

impl At {
    fn perform(&self, universe: &Universe) -> Result<Universe> {
        universe.advanced(&self.generation - universe.generation())
    }
}

operation! {
    /// Set the rule, keeping the cells and the generation
    Edit "with_rule": WithRule -> Universe;
    required {
        /// A rule in any notation, its name, or that of a rule file
        rule: Rule,
    }
    optional {
        /// Keep the marks of a History or Super rule, and not only the live cells
        states: bool,
    }
}

impl WithRule {
    /// The names that a rule can be given by, such as `HighLife`.
    pub fn names() -> impl Iterator<Item = &'static str> {
        rule_names()
    }

    fn perform(&self, universe: &Universe) -> Result<Universe> {
        let changed = with_rule(universe, chosen_rule(universe, &self.rule, self.states)?)?;
        if let Some(overlay) = self.rule.dropped_overlay().filter(|_| !self.states) {
            let note = format!("the {overlay:?} rule runs as {}, with no marks (", changed.rule());
            let note = phrase![note, Term::Option("states"), " keeps them)"];
            universe.pattern().control().warn(WarningKind::Input, note);
        }
        Ok(changed)
    }
}

operation! {
    /// Put the pattern on a board with edges
    ///
    /// The board is centred on (0, 0), and cells outside it are dropped. It is the same thing as a
    /// rule's suffix: 96x72 with `wrap` is `:T96,72`.
    Edit "with_board": WithBoard -> Universe;
    optional {
        /// WIDTHxHEIGHT, where 0 is infinite; `infinite`; or a rule's suffix
        #[parameter(positional = true)]
        size: Option<String>,
        /// What lies past the edges [default: edge]
        #[parameter(positional = true)]
        edges: Option<Edges>,
    }
}

/// What lies past a board's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// Dead cells.
    Edge,
    /// The opposite edge, as on a torus.
    Wrap,
}
choices!(Edges { "edge" => Edge, "wrap" => Wrap });

impl Edges {
    /// The board of this size that has these edges.
    pub(crate) fn grid(
        self,
        width: impl std::fmt::Display,
        height: impl std::fmt::Display,
    ) -> Result<Grid> {
        format!("{}{width},{height}", if self == Self::Wrap { 'T' } else { 'P' }).parse()
    }
}

impl WithBoard {
    fn perform(&self, universe: &Universe) -> Result<Universe> {
        match &self.size {
            Some(size) => with_rule(universe, universe.rule().with_grid(self.grid(size)?)),
            None => Ok(universe.clone()),
        }
    }

    fn grid(&self, size: &str) -> Result<Option<Grid>> {
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        let (width, height) = sides(size);
        if is_number(width) && is_number(height) {
            return self.edges.unwrap_or(Edges::Edge).grid(width, height).map(Some);
        }
        let problem = match (size == "infinite" || size.starts_with(':'), self.edges) {
            (true, None) if size == "infinite" => return Ok(None),
            (true, None) => return size.parse().map(Some),
            (true, Some(_)) => format!("{} takes neither `edge` nor `wrap`", quoted(size)),
            (false, _) => format!("{} is not the size of a board", quoted(size)),
        };
        Err(Error::invalid(
            problem,
            "give a size such as 20x15 with `edge` or `wrap`, or `infinite`",
        ))
    }
}
