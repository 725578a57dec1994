//! Finds what is fired by a gun whose output is eaten, which makes it an oscillator.
//!
//! With its eater taken away, such a pattern keeps all its cells and gains more. A loop or a
//! shuttle falls apart instead.

use std::cmp::Reverse;

use super::ash::{Census, Separator};
use super::cells::{Cell, Listing, corners, touching_groups};
use super::cycle::Cycle;
use super::work::Work;
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::universe::{Pattern, Universe};

const MAX_CELLS: u64 = 1 << 16;

/// A longer period is mostly the common multiple of many parts, and each trial would jump all of it.
const MAX_PERIOD: usize = 1 << 16;

/// Ships in flight are looked for with these horizons: for small ones, and for Corderships.
const HORIZONS: [usize; 2] = [16, 384];

/// The widths to clear on either side of a ship's path, to take its eater away.
const ROOMS: [i64; 2] = [16, 48];

/// An eater of this many cells or fewer is tried even if no ship is seen flying into it.
const MAX_EATER_CELLS: usize = 24;

/// A gun must last this many generations without its eater, before it is looked at closely.
const TRIAL_GENERATIONS: usize = 256;

/// What is fired in one period of the oscillator.
pub(super) fn fired_by(cycle: &Cycle, work: &mut Work<'_>) -> Result<Option<Census>> {
    let (first, pattern) = (&cycle.first, cycle.first.pattern());
    let period = cycle
        .period
        .to::<usize>()
        .filter(|period| (2..=MAX_PERIOD).contains(period) && !cycle.moves());
    let (Some(period), None) = (period, first.rule().grid()) else { return Ok(None) };
    let Some(listing) = Listing::of(first, MAX_CELLS)? else { return Ok(None) };
    let mut separator = Separator::new(first.rule(), first.generation());
    let mut ships = Vec::new();
    for horizon in HORIZONS.into_iter().filter(|horizon| *horizon <= period.max(HORIZONS[0])) {
        let found =
            work.within(work.left() / 2, |work| separator.separate(&listing.cells, horizon, work))?;
        let periodic = found.into_iter().flat_map(|found| found.periodic);
        ships.extend(periodic.filter(|(_, part)| part.orbit.displacement != Cell::default()));
    }
    // Of all the ships inside a gun, the output is likely to be the largest or the outermost.
    let middle = corners(&listing.cells).map(|[first, last]| first + last).unwrap_or_default();
    let distance =
        |cell: Cell| (cell.times(2) - middle).coordinates().map(i64::abs).iter().sum::<i64>();
    ships.sort_by_key(|(origin, part)| Reverse((part.orbit.phases[0].len(), distance(*origin))));
    let Some(bounds) = pattern.bounds() else { return Ok(None) };
    for ((origin, part), room) in ships.iter().flat_map(|ship| ROOMS.map(|room| (ship, room))) {
        let origin = *origin;
        let ahead = ahead_of(&listing.position(origin), part.orbit.displacement, room, &bounds);
        let ship: Vec<Cell> = part.orbit.cells_at(0).map(|cell| cell + origin).collect();
        let rest =
            pattern.erase(&ahead)?.difference(&listing.pattern(&ship, pattern.context())?)?;
        match output_of(first, rest, period, work)? {
            None if work.left() > 0 => {}
            output => return Ok(output),
        }
    }
    let mut eaters = touching_groups(&listing.cells);
    eaters.retain(|cells| cells.len() <= MAX_EATER_CELLS);
    eaters.sort_by_key(|cells| Reverse(distance(cells[0])));
    for eater in eaters {
        let rest = pattern.difference(&listing.pattern(&eater, pattern.context())?)?;
        match output_of(first, rest, period, work)? {
            None if work.left() > 0 => {}
            output => return Ok(output),
        }
    }
    Ok(None)
}

/// The part of `bounds` that a ship is flying into, with `room` at its sides.
fn ahead_of(ship: &Point, displacement: Cell, room: i64, bounds: &Rect) -> Rect {
    let span = |at: &Int, moved: i64, length: &Int| match moved.signum() {
        0 => (at - room, Int::from(2 * room)),
        1 => (at - room / 4, length + room),
        _ => (at + room / 4 - length - room, length + room),
    };
    let (x, width) = span(&ship.x, displacement.x(), &bounds.width);
    let (y, height) = span(&ship.y, displacement.y(), &bounds.height);
    Rect::new(x, y, width, height)
}

/// What the `rest` of an oscillator emits in `period` generations, if it is a gun.
fn output_of(
    whole: &Universe,
    rest: Pattern,
    period: usize,
    work: &mut Work<'_>,
) -> Result<Option<Census>> {
    let gun = whole.with_cells(rest)?;
    let mut later = gun.clone();
    for time in [period, TRIAL_GENERATIONS.next_multiple_of(period)] {
        let Some(next) = work.jump(&later, &time.into())? else { return Ok(None) };
        if !gun.pattern().difference(next.pattern())?.is_empty() {
            return Ok(None);
        }
        later = next;
    }
    let Some(last) = work.jump(&later, &period.into())? else { return Ok(None) };
    if last.pattern().population() == gun.pattern().population() {
        return Ok(None);
    }
    let (Some(before), Some(after)) =
        (Listing::of(&later, MAX_CELLS)?, Listing::of(&last, MAX_CELLS)?)
    else {
        return Ok(None);
    };
    let mut separator = Separator::new(whole.rule(), whole.generation());
    for horizon in HORIZONS {
        let Some(before) = separator.separate(&before.cells, horizon, work)? else { break };
        let Some(after) = separator.separate(&after.cells, horizon, work)? else { break };
        let control = work.control();
        let added = separator.census(&after, control)?.since(&separator.census(&before, control)?);
        let is_ship =
            |moved: Option<(Int, Point)>| moved.is_some_and(|(_, moved)| moved != Point::default());
        let ships = added.filter(|added| {
            !added.is_empty() && added.objects().all(|(object, _)| is_ship(object.motion()))
        });
        if ships.is_some() && before.active.len() == after.active.len() {
            return Ok(ships);
        }
    }
    Ok(None)
}
