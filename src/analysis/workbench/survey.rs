//! Finds the periodic objects in a pattern that may still be active.
//!
//! Cells are first grouped as finely as can be, so that a glider counts as an object even just
//! before it hits something. What is not periodic alone is then tried together with all that it
//! meets within ever longer times, which puts a shuttle together from its pieces.

use std::sync::Arc;

use ahash::{AHashMap, AHashSet};

use super::placed::PlacedObject;
use crate::analysis::ash::{PeriodicPart, Separator};
use crate::analysis::cells::{Cell, Listing, Orbit, touching_groups};
use crate::analysis::general::{PlacedOrbit, Shape, ShapeOrbit, periodic_objects};
use crate::analysis::work::{DEFAULT_WORK, Work};
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::geometry::{Int, Point, brief, cell_count};
use crate::phrase::{Term, phrase};
use crate::rule::{Rule, State};
use crate::universe::Universe;

const MAX_CELLS: u64 = 1 << 22;

/// A cell in a group, in a set, and its share of an object's record.
const BYTES_PER_CELL: u64 = 128;

/// The longest period of a group that is tried as it lies.
const SHORT_PERIOD: usize = 32;

/// For how many generations cells are traced, and the longest period that is then looked for.
const HORIZONS: [(usize, usize); 4] = [(4, SHORT_PERIOD), (16, 64), (64, 256), (256, 1024)];

/// A pattern as objects, and the cells that belong to none.
pub(super) struct Survey {
    /// Row by row, by their first cells.
    pub(super) objects: Vec<PlacedObject>,
    pub(super) rest: Vec<Point>,
    /// Whether the work sufficed.
    is_complete: bool,
}

/// A periodic group, with its first cell.
type PeriodicGroup = (Cell, Arc<PeriodicPart>);

/// For a basic rule.
struct Surveyor<'a> {
    cells: &'a [Cell],
    separator: Separator,
    found: Vec<PeriodicGroup>,
    rest: Vec<Cell>,
}

impl Survey {
    /// Objects run alone on the infinite plane, so one that lies across a joined edge is not found.
    pub(super) fn of(universe: &Universe) -> Result<Self> {
        let survey = Self::within(universe, DEFAULT_WORK)?;
        if !survey.is_complete {
            let message = phrase![
                "so much is active that some objects may have been missed; look at less with ",
                Term::Option("region"),
            ];
            universe.pattern().control().warn(WarningKind::Incomplete, message);
        }
        Ok(survey)
    }

    pub(super) fn within(universe: &Universe, work: u64) -> Result<Self> {
        let (control, rule) = (universe.pattern().control(), universe.rule().with_grid(None));
        let listing = Listing::of(universe, MAX_CELLS)?.ok_or_else(|| too_large(universe))?;
        let _memory = control.reserve(listing.cells.len() as u64 * BYTES_PER_CELL)?;
        let work = &mut Work::new(control, work);
        let (objects, rest) = if rule.is_basic() {
            Surveyor::new(&listing.cells, &rule, universe.generation()).finish(work)?
        } else {
            let cells = with_states(&listing, universe).ok_or_else(|| too_large(universe))?;
            let (objects, rest) = periodic_objects(&cells, &rule, work)?.ok_or_else(|| {
                let problem = format!("in {rule} empty space comes alive, so no object runs alone");
                Error::invalid(problem, phrase!["try ", Term::Operation("identify")])
            })?;
            (objects, rest.0.into_iter().map(|(cell, _)| cell).collect())
        };
        let rest = rest.into_iter().map(|cell| listing.position(cell)).collect();
        Ok(Self { objects: placed_objects(objects, &listing), rest, is_complete: work.left() > 0 })
    }
}

/// The listed cells with their states. `None` if closing up a gap has turned a triangle over.
pub(super) fn with_states(listing: &Listing, universe: &Universe) -> Option<Shape> {
    let is_triangular = universe.rule().is_triangular();
    let cells = listing.cells.iter().zip(universe.pattern().cells_with_states());
    let cells = cells.map(|(listed, (Point { x, y }, state))| {
        let is_turned = is_triangular && (x + y + listed.x() + listed.y()).is_odd();
        (!is_turned).then_some((*listed, state))
    });
    cells.collect::<Option<_>>().map(Shape)
}

pub(super) fn placed_objects(orbits: Vec<PlacedOrbit>, listing: &Listing) -> Vec<PlacedObject> {
    let placed = |(offset, orbit)| PlacedObject { orbit, origin: listing.position(offset) };
    orbits.into_iter().map(placed).collect()
}

/// The parts of a basic rule, in the form that every rule has.
pub(super) fn orbits_of(parts: &[PeriodicGroup]) -> Vec<PlacedOrbit> {
    let mut known = AHashMap::new();
    let orbit_of = |(first, part): &PeriodicGroup| {
        let orbit = known.entry(Arc::as_ptr(part)).or_insert_with(|| {
            let shape = |cells: &Vec<Cell>| cells.iter().map(|it| (*it, State::ALIVE)).collect();
            let phases = part.orbit.phases.iter().map(shape).collect();
            Arc::new(ShapeOrbit { phases, displacement: part.orbit.displacement })
        });
        (*first, orbit.clone())
    };
    parts.iter().map(orbit_of).collect()
}

fn too_large(universe: &Universe) -> Error {
    let cells = cell_count(&universe.pattern().population());
    let limit = brief(&MAX_CELLS.into());
    Error::limit(
        format!("{cells} are too many, or too scattered, to tell apart: the limit is {limit}"),
        phrase!["take a part of them with ", Term::Option("region")],
    )
}

fn cells_of((first, part): &PeriodicGroup) -> impl Iterator<Item = Cell> {
    part.orbit.phases[0].iter().map(|cell| *cell + *first)
}

impl<'a> Surveyor<'a> {
    fn new(cells: &'a [Cell], rule: &Rule, generation: &Int) -> Self {
        let separator = Separator::new(rule, generation);
        Self { cells, separator, found: Vec::new(), rest: cells.to_vec() }
    }

    /// The objects and the other cells. Only the search for objects in pieces is charged to `work`.
    fn finish(mut self, work: &mut Work<'_>) -> Result<(Vec<PlacedOrbit>, Vec<Cell>)> {
        let unlimited = &mut Work::new(work.control(), u64::MAX);
        self.claim_groups(unlimited)?;
        self.claim_with_neighbours(work)?;
        // A ship that is about to hit something spoils the group of both.
        self.claim_islands(|orbit| orbit.displacement != Cell::default(), unlimited)?;
        self.claim_groups(unlimited)?;
        self.claim_islands(|_| true, unlimited)?;
        Ok((orbits_of(&self.single_objects(unlimited)?), self.rest))
    }

    /// Tries the groups of remaining cells that share a neighbour.
    fn claim_groups(&mut self, work: &mut Work<'_>) -> Result<()> {
        let groups = self.separator.group(&self.rest, 1, work)?.unwrap_or_default();
        let periodic = self.separator.recognise(groups, SHORT_PERIOD, work)?.periodic;
        self.claim(periodic);
        Ok(())
    }

    /// Tries the groups of remaining cells that touch, and keeps those that are `wanted`.
    fn claim_islands(&mut self, wanted: fn(&Orbit) -> bool, work: &mut Work<'_>) -> Result<()> {
        let mut periodic =
            self.separator.recognise(touching_groups(&self.rest), SHORT_PERIOD, work)?.periodic;
        periodic.retain(|(_, part)| wanted(&part.orbit));
        self.claim(periodic);
        Ok(())
    }

    /// Tries the remaining cells together with whatever they meet.
    fn claim_with_neighbours(&mut self, work: &mut Work<'_>) -> Result<()> {
        for (horizon, max_period) in HORIZONS {
            if self.rest.is_empty() {
                break;
            }
            let Some(mut groups) = self.separator.group_with_sparks(self.cells, horizon, work)?
            else {
                break;
            };
            groups.retain(|group| group.iter().any(|cell| self.rest.binary_search(cell).is_ok()));
            let periodic = self.separator.recognise(groups, max_period, work)?.periodic;
            self.claim(periodic);
        }
        Ok(())
    }

    /// The new groups replace any earlier ones that have their cells.
    fn claim(&mut self, periodic: Vec<PeriodicGroup>) {
        if periodic.is_empty() {
            return;
        }
        let mut claimed: AHashSet<Cell> = periodic.iter().flat_map(cells_of).collect();
        self.found.retain(|earlier| !cells_of(earlier).any(|cell| claimed.contains(&cell)));
        claimed.extend(self.found.iter().flat_map(cells_of));
        self.found.extend(periodic);
        self.rest = self.cells.iter().copied().filter(|cell| !claimed.contains(cell)).collect();
    }

    /// Divides each group as a census does, so that a bi-block is two blocks.
    fn single_objects(&mut self, work: &mut Work<'_>) -> Result<Vec<PeriodicGroup>> {
        let mut objects = Vec::new();
        for (first, part) in std::mem::take(&mut self.found) {
            if self.separator.objects(&part, work.control())?.len() == 1 {
                objects.push((first, part));
                continue;
            }
            for cells in self.separator.divide(&part, work.control())? {
                match self.separator.part(&cells, part.orbit.period(), work)? {
                    Some(object) => objects.push((first + cells[0], object)),
                    None => self.rest.extend(cells.iter().map(|cell| first + *cell)),
                }
            }
        }
        objects.sort_unstable_by_key(|(first, _)| *first);
        Ok(objects)
    }
}
