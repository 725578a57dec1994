//! Finds the periodic objects in a pattern that may still be active.
//!
//! Cells are first grouped as finely as can be, so that a glider counts as an object even just
//! before it hits something. What is not periodic alone is then tried together with all that it
//! meets within ever longer times, which puts a shuttle together from its pieces.

use std::sync::Arc;

use ahash::AHashSet;

use crate::analysis::ash::{PeriodicPart, Placed, Separator};
use crate::analysis::cells::{Cell, Listing, Orbit, touching_groups};
use crate::analysis::work::{DEFAULT_WORK, Work};
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::geometry::{Int, Point, Rect, cell_count};
use crate::phrase::{Term, phrase};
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
    pub(super) objects: Vec<Placed>,
    pub(super) rest: Vec<Point>,
    pub(super) separator: Separator,
}

/// A periodic group, with its first cell.
type Found = (Cell, Arc<PeriodicPart>);

struct Surveyor<'a> {
    cells: &'a [Cell],
    separator: Separator,
    found: Vec<Found>,
    rest: Vec<Cell>,
}

impl Survey {
    /// Objects run alone on the infinite plane, so one that lies across a joined edge is not found.
    pub(super) fn of(universe: &Universe) -> Result<Self> {
        let (pattern, rule) = (universe.pattern(), universe.rule().with_grid(None));
        let listing = Listing::of(universe, MAX_CELLS)?.ok_or_else(|| too_large(universe))?;
        let _memory = pattern.control().reserve(listing.cells.len() as u64 * BYTES_PER_CELL)?;
        let mut surveyor = Surveyor {
            cells: &listing.cells,
            separator: Separator::new(&rule, universe.generation()),
            found: Vec::new(),
            rest: listing.cells.clone(),
        };
        let unlimited = &mut Work::new(pattern.control(), u64::MAX);
        surveyor.claim_groups(unlimited)?;
        if !surveyor.claim_with_neighbours(&mut Work::new(pattern.control(), DEFAULT_WORK))? {
            let message = phrase![
                "so much is active that objects in several pieces may have been missed; look at less with ",
                Term::Option("region"),
            ];
            pattern.control().warn(WarningKind::Incomplete, message);
        }
        // A ship that is about to hit something spoils the group of both.
        surveyor.claim_islands(|orbit| orbit.displacement != Cell::default(), unlimited)?;
        surveyor.claim_groups(unlimited)?;
        surveyor.claim_islands(|_| true, unlimited)?;
        let objects = Placed::all(surveyor.single_objects(unlimited)?, &listing);
        let rest = surveyor.rest.iter().map(|cell| listing.position(*cell)).collect();
        Ok(Self { objects, rest, separator: surveyor.separator })
    }
}

fn too_large(universe: &Universe) -> Error {
    let cells = cell_count(&universe.pattern().population());
    Error::limit(
        format!("{cells} are too many, or too scattered, to tell apart: the limit is {MAX_CELLS}"),
        phrase!["take a part of them with ", Term::Option("region")],
    )
}

fn cells_of((first, part): &Found) -> impl Iterator<Item = Cell> {
    part.orbit.phases[0].iter().map(|cell| *cell + *first)
}

impl Surveyor<'_> {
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

    /// Tries the remaining cells together with whatever they meet. Tells whether the work sufficed.
    fn claim_with_neighbours(&mut self, work: &mut Work<'_>) -> Result<bool> {
        for (horizon, max_period) in HORIZONS {
            if self.rest.is_empty() {
                break;
            }
            let Some(mut groups) = self.separator.group_with_sparks(self.cells, horizon, work)?
            else {
                return Ok(false);
            };
            groups.retain(|group| group.iter().any(|cell| self.rest.binary_search(cell).is_ok()));
            let periodic = self.separator.recognise(groups, max_period, work)?.periodic;
            self.claim(periodic);
        }
        Ok(work.left() > 0)
    }

    /// The new groups replace any earlier ones that have their cells.
    fn claim(&mut self, periodic: Vec<Found>) {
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
    fn single_objects(&mut self, work: &mut Work<'_>) -> Result<Vec<Found>> {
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

impl Placed {
    pub(super) fn period(&self) -> Int {
        self.part.orbit.period().into()
    }

    pub(super) fn displacement(&self) -> Point {
        self.part.orbit.displacement.to_point()
    }

    pub(super) fn is_ship(&self) -> bool {
        self.part.orbit.displacement != Cell::default()
    }

    pub(super) fn bounds_at(&self, time: &Int) -> Rect {
        bounds_of(self.cells_at(time)).expect("an object has cells")
    }
}

pub(super) fn bounds_of(cells: impl Iterator<Item = Point>) -> Option<Rect> {
    cells.map(|Point { x, y }| Rect::new(x, y, 1, 1)).reduce(|all, cell| all.hull(&cell))
}
