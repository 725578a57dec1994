//! Picks the periodic objects out of cells that may still be active.

use std::sync::Arc;

use ahash::AHashSet;

use super::ash::{PlacedPart, ShapeSeparator};
use super::orbit::ShapeOrbit;
use super::shape::Shape;
use crate::analysis::cells::Cell;
use crate::analysis::work::Work;
use crate::error::Result;
use crate::rule::Rule;

/// The gaps at which cells are clustered in turn, as multiples of the reach, each with the longest
/// period that is looked for. Wider gaps put an object together from its pieces.
const ROUNDS: [(i64, usize); 4] = [(2, 32), (2, 256), (4, 256), (8, 256)];

/// Last, a ship that is about to hit something is told from it.
const LAST_ROUND: (i64, usize) = (1, 32);

/// An orbit, and how far it lies from the origin.
pub(in crate::analysis) type PlacedOrbit = (Cell, Arc<ShapeOrbit>);

/// The clusters that are periodic when run alone, and the other cells. It stops looking when the
/// work runs out. `None` if empty space does not stay empty.
pub(in crate::analysis) fn periodic_objects(
    cells: &Shape,
    rule: &Rule,
    work: &mut Work<'_>,
) -> Result<Option<(Vec<PlacedOrbit>, Shape)>> {
    let Some(mut separator) = ShapeSeparator::new(rule) else { return Ok(None) };
    let (mut found, mut rest) = (Vec::<PlacedPart>::new(), cells.clone());
    let cells_of = |part: &PlacedPart| part.at(0).0.into_iter().map(|(cell, _)| cell);
    for round @ (gap, horizon) in ROUNDS.into_iter().chain([LAST_ROUND]) {
        let unclaimed: AHashSet<Cell> = rest.0.iter().map(|(cell, _)| *cell).collect();
        let searched = if round == LAST_ROUND { &rest } else { cells };
        let mut clusters = searched.clusters(gap * rule.reach() as i64);
        clusters.retain(|cluster| cluster.0.iter().any(|(cell, _)| unclaimed.contains(cell)));
        clusters.sort_by_key(|cluster| cluster.0.len());
        let mut periodic = Vec::new();
        for cluster in clusters {
            if work.left() == 0 {
                break;
            }
            let before = separator.stepper.cells_stepped;
            periodic.extend(separator.part(&cluster, horizon, work.control())?);
            work.spend((separator.stepper.cells_stepped - before) / 4)?;
        }
        let claimed: AHashSet<Cell> = periodic.iter().flat_map(cells_of).collect();
        found.retain(|earlier| !cells_of(earlier).any(|cell| claimed.contains(&cell)));
        found.extend(periodic);
        rest.0.retain(|(cell, _)| !claimed.contains(cell));
    }
    let mut objects = Vec::new();
    for part in &found {
        let pieces = separator.pieces(part, work.control())?;
        objects.extend(pieces.into_iter().map(|piece| (piece.offset, piece.orbit)));
    }
    objects.sort_by_key(|(offset, orbit)| *offset + orbit.phases[0].0[0].0);
    Ok(Some((objects, rest)))
}

/// The parts of the cells, if all are periodic within `horizon` and no two ever meet.
pub(in crate::analysis) fn parts_of_ash(
    cells: &Shape,
    rule: &Rule,
    horizon: usize,
    work: &Work<'_>,
) -> Result<Option<Vec<PlacedOrbit>>> {
    let Some(mut separator) = ShapeSeparator::new(rule) else { return Ok(None) };
    let ash = separator.ash(cells, horizon, work.control())?;
    Ok(ash.map(|ash| ash.0.into_iter().map(|part| (part.offset, part.orbit)).collect()))
}
