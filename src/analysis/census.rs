//! Takes the census of a pattern that recurs as a whole.
//!
//! A pattern that repeats itself in space is counted on the tree: each distinct square is looked at
//! once, among its eight neighbours, and its objects count as often as it occurs.

use super::ash::{Census, MAX_HORIZON, Separator};
use super::cells::{Cell, Listing};
use super::cycle::Cycle;
use super::universes::width;
use super::work::Work;
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::hashlife::LEAF_LEVEL;

/// A smaller pattern is listed whole.
const MIN_CELLS_FOR_THE_TREE: i64 = 1 << 14;

/// An object's code takes every phase in every orientation, which bounds its cells in all phases.
const MAX_CELLS_OF_A_LONG_PERIOD: u64 = 1 << 22;

/// A glider takes so many generations for a cell.
const SLOWEST_INNER_SHIP: i64 = 4;

const MAX_NEIGHBOURHOODS: usize = 1 << 14;

/// Squares up to this level are tried, until each object fits well inside a neighbourhood.
const MAX_LEVEL: u32 = 10;

/// Beside what travels in a period, an object must keep this far from the edge of a neighbourhood:
/// that is, out of touch and out of reach of stray sparks.
const MARGIN: i64 = 20;

/// `None` if that is too much work.
pub(super) fn census_of_cycle(cycle: &Cycle, work: &mut Work<'_>) -> Result<Option<Census>> {
    let first = &cycle.first;
    let mut separator = Separator::new(first.rule(), first.generation());
    let period: usize = cycle.period.to().unwrap_or(usize::MAX);
    if first.rule().grid().is_some() {
        return on_grid(cycle, period.min(MAX_HORIZON), &mut separator, work);
    }
    if first.pattern().population() >= MIN_CELLS_FOR_THE_TREE
        && period <= MAX_HORIZON
        && let Some(census) =
            work.within(work.left() / 2, |work| on_tree(cycle, period, &mut separator, work))?
    {
        return Ok(Some(census));
    }
    let most = if period > MAX_HORIZON { MAX_CELLS_OF_A_LONG_PERIOD } else { u64::MAX };
    let in_all_phases = most.min(work.left() / 4);
    let Some(listing) = Listing::of(first, in_all_phases / period as u64)? else {
        return Ok(None);
    };
    // A ship on its way from one end of an object to the other may meet nothing within a period.
    let crossing = width(first) * SLOWEST_INNER_SHIP;
    let mut horizon = period;
    while let Some((census, others)) = count(&listing.cells, horizon, period, &mut separator, work)?
    {
        if others.is_empty() {
            return Ok(Some(census));
        }
        if crossing < horizon as i64 || 16 * (listing.cells.len() * horizon) as u64 > work.left() {
            break;
        }
        horizon *= 4;
    }
    Ok(None)
}

/// The objects among cells that recur, and the groups that do not recur alone. A group is what meets
/// within the `horizon`.
fn count(
    cells: &[Cell],
    horizon: usize,
    max_period: usize,
    separator: &mut Separator,
    work: &mut Work<'_>,
) -> Result<Option<(Census, Vec<Vec<Cell>>)>> {
    let Some(mut separation) = separator.separate_up_to(cells, horizon, max_period, work)? else {
        return Ok(None);
    };
    let mut census = separator.census(&separation, work.control())?;
    // The whole recurs, so what is left does too: a far spark, say, with its maker.
    if separation.active.len() > 1 {
        let mut rest = separation.active.concat();
        rest.sort_unstable();
        if let Some(part) = separator.part(&rest, max_period, work)? {
            census.add(separator.objects(&part, work.control())?, 1);
            separation.active.clear();
        }
    }
    Ok(work.spend(0)?.then_some((census, separation.active)))
}

/// A ship that goes round a torus brushes past everything, given long enough. So ever shorter
/// horizons are tried, and the one that leaves the fewest cells unclassified counts.
fn on_grid(
    cycle: &Cycle,
    mut horizon: usize,
    separator: &mut Separator,
    work: &mut Work<'_>,
) -> Result<Option<Census>> {
    let allowance = work.left();
    let Some(listing) = Listing::of(&cycle.first, allowance / 4)? else { return Ok(None) };
    let mut best: Option<(usize, Census)> = None;
    loop {
        let mut work = Work::new(work.control(), allowance);
        if 4 * listing.cells.len() as u64 * horizon as u64 <= allowance
            && let Some((mut census, others)) =
                count(&listing.cells, horizon, horizon, separator, &mut work)?
        {
            let unclassified = others.iter().map(Vec::len).sum();
            census.add_unclassified(others.len());
            best =
                best.filter(|(fewest, _)| *fewest <= unclassified).or(Some((unclassified, census)));
        }
        if horizon <= 8 || best.as_ref().is_some_and(|(unclassified, _)| *unclassified == 0) {
            return Ok(best.map(|(_, census)| census));
        }
        horizon = (horizon / 4).max(8);
    }
}

fn on_tree(
    cycle: &Cycle,
    period: usize,
    separator: &mut Separator,
    work: &mut Work<'_>,
) -> Result<Option<Census>> {
    let (first, pattern) = (&cycle.first, cycle.first.pattern());
    // A cut spoils cells at the speed of light, and an object may come to meet them as fast.
    let margin = 2 * period as i64 + MARGIN;
    'levels: for level in (LEAF_LEVEL..=MAX_LEVEL).filter(|level| 1 << level > margin) {
        let found = pattern.tree().neighbourhoods(level, MAX_NEIGHBOURHOODS, pattern.control())?;
        let Some(neighbourhoods) = found else { break };
        let (side, mut census, mut cells) = (1i64 << level, Census::default(), Int::ZERO);
        let is_within = |cell: &Cell, reach: i64| {
            cell.coordinates().iter().all(|at| (-reach..side + reach).contains(at))
        };
        for (Point { x, y }, copies) in neighbourhoods {
            let around =
                pattern.shift(-x, -y).crop(&Rect::new(-side, -side, 3 * side, 3 * side))?;
            let Some(listing) = Listing::of(&first.with_cells(around)?, work.left())? else {
                return Ok(None);
            };
            let Some(mut groups) = separator.group_with_sparks(&listing.cells, period, work)?
            else {
                return Ok(None);
            };
            // A group counts for the square that has its first cell.
            groups.retain(|group| is_within(&group[0], 0));
            if !groups.iter().flatten().all(|cell| is_within(cell, side - margin)) {
                continue 'levels;
            }
            cells += &copies * groups.iter().map(Vec::len).sum::<usize>();
            let separation = separator.recognise(groups, period, work)?;
            // The counts of a census are of 64 bits, and no object is without a cell.
            let (Some(copies), Some(_), []) =
                (copies.to(), cells.to::<u64>(), &separation.active[..])
            else {
                return Ok(None);
            };
            census.add_census(&separator.census(&separation, work.control())?, copies);
        }
        if cells == pattern.population() {
            return Ok(Some(census));
        }
    }
    Ok(None)
}
