//! Queries that read the pattern as it stands.

use super::change::within;
use super::declaration::operation;
use super::source::Source;
use super::value::{Items, List, Record, ToValue, Value};
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::geometry::{Int, Point, Rect, Symmetry, brief, cell_count};
use crate::phrase::{Term, phrase};
use crate::rule::{Rule, State};
use crate::universe::{Copies, Description, Match, Needle, Pattern, Sought, Universe};

/// The most cells that are listed. That many are already tens of gigabytes of text.
const MAX_LISTED_CELLS: i64 = 1_000_000_000;

const MAX_LISTED_MATCHES: usize = 1_000_000;

operation! {
    /// Count the live cells
    Query "population": Population -> Int;
    optional {
        /// Only this rectangle, such as -50,-50,100,100
        region: Option<Rect>,
        /// Only the cells in this state, and not all but 0
        #[parameter(value_name = "N")]
        state: Option<State>,
    }
}

impl Population {
    fn perform(&self, universe: &Universe) -> Result<Int> {
        let pattern = within(universe.pattern(), self.region.as_ref())?;
        let Some(state) = self.state else { return Ok(pattern.population()) };
        universe.rule().check_has(state)?;
        if state.is_alive() {
            return Ok(pattern.in_state(state)?.population());
        }
        let hint = phrase!["count those within a ", Term::Option("region")];
        let region = self.region.as_ref();
        let region = region.ok_or_else(|| Error::invalid("state 0 fills the plane", hint))?;
        Ok(&region.width * &region.height - pattern.population())
    }
}

operation! {
    /// Give the bounding box, if any cell lives
    Query "bounds": Bounds -> Option<Rect>;
    optional {}
}

impl Bounds {
    fn perform(&self, universe: &Universe) -> Result<Option<Rect>> {
        Ok(universe.pattern().bounds())
    }
}

operation! {
    /// Give the name, rule, generation, population, bounds and comments
    Query "info": Info -> Facts;
    optional {}
}

/// What [`Info`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Facts {
    /// The name, author and comments.
    pub description: Description,
    /// The rule, with its grid.
    pub rule: Rule,
    /// The present generation.
    pub generation: Int,
    /// The number of live cells.
    pub population: Int,
    /// The bounding box, if any cell lives.
    pub bounds: Option<Rect>,
    /// Whether colour mode is on.
    pub is_coloured: bool,
}

impl Info {
    fn perform(&self, universe: &Universe) -> Result<Facts> {
        let pattern = universe.pattern();
        Ok(Facts {
            description: universe.description().clone(),
            rule: universe.rule().clone(),
            generation: universe.generation().clone(),
            population: pattern.population(),
            bounds: pattern.bounds(),
            is_coloured: pattern.is_coloured(),
        })
    }
}

impl ToValue for Facts {
    fn to_value(&self) -> Value {
        Record::new()
            .field("name", &self.description.name)
            .field("rule", &self.rule)
            .field("generation", &self.generation)
            .field("population", &self.population)
            .field("bounds", &self.bounds)
            .field("author", &self.description.author)
            .field("comments", &self.description.comments)
            .into()
    }
}

operation! {
    /// List the live cells row by row as `x y`, with any states or colours
    Query "cells": Cells -> CellList;
    optional {
        /// Only this rectangle, such as -50,-50,100,100
        region: Option<Rect>,
    }
}

/// What [`Cells`] gives. The cells are found as they are read.
#[derive(Clone, Debug)]
pub struct CellList {
    pattern: Pattern,
    has_states: bool,
}

impl Cells {
    fn perform(&self, universe: &Universe) -> Result<CellList> {
        let pattern = within(universe.pattern(), self.region.as_ref())?;
        let population = pattern.population();
        if population > MAX_LISTED_CELLS {
            let (cells, limit) = (cell_count(&population), brief(&MAX_LISTED_CELLS.into()));
            let hint = phrase![
                "list a part with ",
                Term::Option("region"),
                ", or keep the whole as macrocell (.mc) with ",
                Term::Operation("save"),
            ];
            return Err(Error::limit(
                format!("{cells} are too many to list: the limit is {limit}"),
                hint,
            ));
        }
        Ok(CellList { pattern, has_states: universe.rule().states() > 2 })
    }
}

impl CellList {
    /// The cells row by row, each with its colour in colour mode.
    pub fn iter(&self) -> impl Iterator<Item = (Point, Option<Colour>)> {
        let pattern = &self.pattern;
        let coloured = pattern.is_coloured().then(|| pattern.coloured_cells());
        let plain = coloured.is_none().then(|| pattern.cells());
        let coloured = coloured.into_iter().flatten().map(|(cell, colour)| (cell, Some(colour)));
        coloured.chain(plain.into_iter().flatten().map(|cell| (cell, None)))
    }

    /// The cells row by row with their states, in a rule that has more than two.
    pub fn with_states(&self) -> Option<impl Iterator<Item = (Point, State)>> {
        self.has_states.then(|| self.pattern.cells_with_states())
    }
}

impl Items for CellList {
    fn count(&self) -> u64 {
        self.pattern.population().to().expect("a list is within the limit")
    }

    fn values(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        if let Some(cells) = self.with_states() {
            return Box::new(cells.map(|(Point { x, y }, state)| {
                let state = u64::from(state.number());
                Record::new().field("x", x).field("y", y).field("state", state).into()
            }));
        }
        Box::new(self.iter().map(|(Point { x, y }, colour)| {
            let position = Record::new().field("x", x).field("y", y);
            match colour {
                Some(colour) => position.field("colour", colour.to_string()).into(),
                None => position.into(),
            }
        }))
    }
}

impl ToValue for CellList {
    fn to_value(&self) -> Value {
        Value::List(List::new(self.clone()))
    }
}

operation! {
    /// List an object's isolated copies, in any orientation and phase
    Query "find": Find -> Matches;
    required {
        /// The object: any PATTERN
        needle: Source,
    }
    optional {
        /// Only in this orientation, such as identity or rot90
        #[parameter(value_name = "T")]
        transform: Option<Symmetry>,
        /// Only as it is after this many generations
        #[parameter(value_name = "N")]
        phase: Option<u64>,
        /// Also where other cells touch it: wherever all its cells are alive
        embedded: bool,
        /// Only the copies that lie wholly in this rectangle
        region: Option<Rect>,
        /// Give only how many there are
        count: bool,
        /// If there are more than this, count them instead
        #[parameter(value_name = "N", default = "100000")]
        limit: usize where within_listing_limit,
    }
}

fn within_listing_limit(limit: &usize) -> Result<()> {
    if *limit <= MAX_LISTED_MATCHES {
        return Ok(());
    }
    let problem = phrase![Term::Option("limit"), format!(" goes up to {MAX_LISTED_MATCHES}")];
    Err(Error::limit(problem, phrase!["list a part at a time, after ", Term::Operation("crop")]))
}

/// What [`Find`] gives. The matches are put in order as they are read, and take no memory.
#[derive(Clone, Debug)]
pub struct Matches {
    copies: Copies,
    is_listed: bool,
}

impl Find {
    fn perform(&self, universe: &Universe) -> Result<Matches> {
        let needle = self.needle.open(universe, Some(&universe.rule().with_grid(None)))?;
        let sought =
            Sought { transform: self.transform, phase: self.phase, embedded: self.embedded };
        let needle = Needle::new(needle.pattern(), universe, &sought)?;
        let copies = needle.copies_in(universe.pattern(), self.region.as_ref())?;
        let is_past_limit = *copies.total() > Int::from(self.limit);
        if is_past_limit && !self.count {
            let message = phrase![
                format!("more than {} are not listed: ", brief(&self.limit.into())),
                Term::Operation("crop"),
                " first, or raise ",
                Term::Option("limit"),
            ];
            universe.pattern().control().warn(WarningKind::Incomplete, message);
        }
        Ok(Matches { copies, is_listed: !is_past_limit && !self.count })
    }
}

impl Matches {
    /// How many copies there are.
    pub fn total(&self) -> &Int {
        self.copies.total()
    }

    /// All of them, row by row, or `None` if they were only counted.
    pub fn listed(&self) -> Option<impl Iterator<Item = Match>> {
        self.is_listed.then(|| self.copies.iter())
    }
}

impl Items for Copies {
    fn count(&self) -> u64 {
        self.total().to().expect("a list is within the limit")
    }

    fn values(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        Box::new(self.iter().map(|Match { position, transform, phase }| {
            let position = Record::new().field("x", position.x).field("y", position.y);
            position.field("transform", transform.name()).field("phase", phase).into()
        }))
    }
}

impl ToValue for Matches {
    fn to_value(&self) -> Value {
        let matches = self.is_listed.then(|| List::new(self.copies.clone()));
        Record::new().field("total", self.total()).field("matches", matches).into()
    }
}
