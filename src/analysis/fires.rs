//! Finds what is fired by a gun whose output is eaten, which makes it an oscillator.
//!
//! With its eater taken away, such a pattern keeps all its cells and gains ships. A loop or a
//! shuttle falls apart instead.

use std::cmp::Reverse;

use super::ash::{Census, Separation, Separator};
use super::cells::{Cell, Listing, corners, touching_groups};
use super::cycle::Cycle;
use super::numbers::common_motion;
use super::work::Work;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::universe::Universe;

const MAX_CELLS: u64 = 1 << 16;

/// A longer period is mostly the common multiple of many parts, and each trial would jump all of it.
const MAX_PERIOD: usize = 1 << 16;

/// Ships in flight are looked for with these horizons: for small ones, and for Corderships.
const HORIZONS: [usize; 2] = [16, 384];

/// The widths to clear on either side of a ship's path, to take its eaters away. The widest goes
/// first, since it opens every lane of a gun that has several.
const ROOMS: [i64; 4] = [1 << 12, 48, 12, 3];

/// An eater of this many cells or fewer is tried even if no ship is seen flying into it.
const MAX_EATER_CELLS: usize = 24;

/// Without its eater, a gun must last this many generations. By then its first ships are clear.
const TRIAL_GENERATIONS: usize = 1 << 11;

/// A spaceship inside the oscillator.
struct InnerShip<'a> {
    cells: Vec<Cell>,
    period: usize,
    displacement: Cell,
    /// The division of the oscillator in which it was found.
    among: &'a Separation,
}

/// An oscillator, of which parts are taken away.
struct Trials<'a> {
    whole: &'a Universe,
    listing: &'a Listing,
    period: usize,
}

/// What is fired in one period of the oscillator.
pub(super) fn fired_by(cycle: &Cycle, work: &mut Work<'_>) -> Result<Option<Census>> {
    let whole = &cycle.first;
    let period = cycle
        .period
        .to::<usize>()
        .filter(|period| (2..=MAX_PERIOD).contains(period) && !cycle.moves());
    let (Some(period), None) = (period, whole.rule().grid()) else { return Ok(None) };
    let Some(listing) = Listing::of(whole, MAX_CELLS)? else { return Ok(None) };
    let mut separator = Separator::new(whole.rule(), whole.generation());
    let mut separations = Vec::new();
    for horizon in HORIZONS.into_iter().filter(|horizon| *horizon <= period.max(HORIZONS[0])) {
        let separate = |work: &mut Work<'_>| separator.separate(&listing.cells, horizon, work);
        separations.extend(work.within(work.left() / 2, separate)?);
    }
    // Of all the ships inside a gun, the output is likely to be the largest or the outermost.
    let middle = corners(&listing.cells).map(|[first, last]| first + last).unwrap_or_default();
    let distance =
        |cell: Cell| (cell.times(2) - middle).coordinates().map(i64::abs).iter().sum::<i64>();
    let mut ships: Vec<InnerShip<'_>> = separations.iter().flat_map(InnerShip::all_in).collect();
    ships.sort_by_key(|ship| Reverse((ship.cells.len(), distance(ship.cells[0]))));
    let mut eaters = touching_groups(&listing.cells);
    eaters.retain(|cells| cells.len() <= MAX_EATER_CELLS);
    eaters.sort_by_key(|cells| Reverse(distance(cells[0])));

    let in_paths = ships
        .iter()
        .flat_map(|ship| ROOMS.iter().map(move |room| (ship.in_path(*room), Some(ship))));
    let trials = Trials { whole, listing: &listing, period };
    for (taken, ship) in in_paths.chain(eaters.into_iter().map(|eater| (eater, None))) {
        if !work.spend_on_cells(listing.cells.len())? {
            break;
        }
        if let Some(output) = trials.output_without(&taken, work)?
            && ship.is_none_or(|ship| ship.flies_with(&output))
        {
            return Ok(Some(output));
        }
    }
    Ok(None)
}

impl<'a> InnerShip<'a> {
    fn all_in(among: &'a Separation) -> impl Iterator<Item = Self> {
        let moving =
            among.periodic.iter().filter(|(_, part)| part.orbit.displacement != Cell::default());
        moving.map(move |(origin, part)| Self {
            cells: part.orbit.cells_at(0).map(|cell| cell + *origin).collect(),
            period: part.orbit.period(),
            displacement: part.orbit.displacement,
            among,
        })
    }

    /// The cells of the ship, and of every group that reaches within `room` of its path ahead.
    fn in_path(&self, room: i64) -> Vec<Cell> {
        let [dx, dy] = self.displacement.coordinates();
        let along = |cell: &Cell| cell.x() * dx + cell.y() * dy;
        let across = |cell: &Cell| cell.x() * dy - cell.y() * dx;
        let margin = room * (dx * dx + dy * dy).isqrt();
        let rear = self.cells.iter().map(along).min().unwrap_or(0);
        let sides = [Iterator::min, Iterator::max]
            .map(|end| end(self.cells.iter().map(across)).unwrap_or(0));
        let is_in_path = |cell: &Cell| {
            along(cell) >= rear && (sides[0] - margin..=sides[1] + margin).contains(&across(cell))
        };
        let periodic = self.among.periodic.iter().map(|(origin, part)| {
            part.orbit.cells_at(0).map(|cell| cell + *origin).collect::<Vec<Cell>>()
        });
        let groups = periodic.chain(self.among.active.iter().cloned());
        groups.filter(|group| group.iter().any(is_in_path)).flatten().collect()
    }

    /// Whether all the objects have the ship's velocity. Others would be parts of its synthesis.
    fn flies_with(&self, objects: &Census) -> bool {
        let own = (self.period.into(), self.displacement.to_point());
        common_motion(objects.objects().filter_map(|(object, _)| object.motion()).chain([own]))
            .is_some()
    }
}

impl Trials<'_> {
    /// The ships that are emitted in a period once these cells are `taken`, if the rest is a gun.
    fn output_without(&self, taken: &[Cell], work: &mut Work<'_>) -> Result<Option<Census>> {
        let pattern = self.whole.pattern();
        let rest = pattern.difference(&self.listing.pattern(taken, pattern.context())?)?;
        let mut state = self.whole.with_cells(rest)?;
        // A stream stands still from one period to the next, and only gains ships at its far end.
        let mut gained = None;
        for time in [self.period, TRIAL_GENERATIONS.next_multiple_of(self.period), self.period] {
            let Some(later) = work.jump(&state, &time.into())? else { return Ok(None) };
            let (before, after) = (state.pattern(), later.pattern());
            if !before.difference(after)?.is_empty() || after.population() == before.population() {
                return Ok(None);
            }
            gained = Some(later.with_cells(after.difference(before)?)?);
            state = later;
        }
        gained.map_or(Ok(None), |gained| ships_of(&gained, work))
    }
}

/// The census of a pattern that is nothing but spaceships.
fn ships_of(universe: &Universe, work: &mut Work<'_>) -> Result<Option<Census>> {
    let Some(listing) = Listing::of(universe, MAX_CELLS)? else { return Ok(None) };
    let mut separator = Separator::new(universe.rule(), universe.generation());
    let moves = |motion: (Int, Point)| motion.1 != Point::default();
    for horizon in HORIZONS {
        let Some(separation) = separator.separate(&listing.cells, horizon, work)? else { break };
        if separation.active.is_empty() {
            let census = separator.census(&separation, work.control())?;
            if census.objects().all(|(object, _)| object.motion().is_some_and(moves)) {
                return Ok(Some(census));
            }
        }
    }
    Ok(None)
}
