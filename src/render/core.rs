//! Finds the core of a pattern: what is left without the few cells that have strayed far away.
//!
//! The cells are looked at in a coarse picture. If one cluster of it holds most of them, in a small
//! part of the picture, that cluster is looked at in the same way. Nothing is run.

use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::hashlife::Viewport;
use crate::rule::State;
use crate::universe::{Pattern, Universe};

/// The side of the coarse picture, in pixels.
const SIDE: usize = 64;

/// Clusters are apart by one part in this many of the picture, and by at least so many cells.
const GAP_PARTS: usize = 12;
const LEAST_GAP: usize = 32;

/// The bounding box of the core, if any cell lives.
pub(crate) fn core_of(universe: &Universe) -> Result<Option<Rect>> {
    // The trail that a glider leaves in History would tie it to the rest.
    let mut cells = match universe.rule().without_marks() {
        Some(_) => universe.pattern().odd_cells(),
        None => universe.pattern().all_in_state(State::ALIVE),
    };
    let Some(mut bounds) = cells.bounds() else { return Ok(universe.pattern().bounds()) };
    let population = cells.population();
    let span = |bounds: &Rect| (&bounds.width).max(&bounds.height).clone();
    loop {
        cells = cells.crop(&heaviest_cluster(&cells, &bounds)?)?;
        let is_core =
            |inner: &Rect| cells.population() * 2 > population && span(inner) * 2 < span(&bounds);
        match cells.bounds().filter(is_core) {
            Some(inner) => bounds = inner,
            None => return Ok(Some(bounds)),
        }
    }
}

fn heaviest_cluster(cells: &Pattern, bounds: &Rect) -> Result<Rect> {
    let viewport @ Viewport { zoom, width, height, .. } = Viewport::around(bounds, SIDE, SIDE);
    let mut unclaimed = cells.raster(&viewport)?.densities;
    let reach = 1 + (width.max(height) / GAP_PARTS).max(LEAST_GAP.unbounded_shr(zoom));
    let around = |at: usize, end: usize| at.saturating_sub(reach)..end.min(at + reach + 1);
    let mut heaviest = (0.0, Rect::new(0, 0, width, height));
    while let Some(first) = unclaimed.iter().position(|density| *density > 0.0) {
        let mut reached = vec![(first % width, first / width)];
        let (mut weight, mut pixels) = (0.0, Rect::new(first % width, first / width, 1, 1));
        while let Some((x, y)) = reached.pop() {
            pixels = pixels.hull(&Rect::new(x, y, 1, 1));
            for near in around(y, height).flat_map(|y| around(x, width).map(move |x| (x, y))) {
                let density = std::mem::take(&mut unclaimed[near.1 * width + near.0]);
                weight += density;
                reached.extend((density > 0.0).then_some(near));
            }
        }
        if weight > heaviest.0 {
            heaviest = (weight, pixels);
        }
    }
    let in_cells = |pixel: Point| &viewport.corner + &pixel.map(|at: &Int| at << zoom);
    Ok(Rect::between(&in_cells(heaviest.1.corner()), &in_cells(heaviest.1.end())))
}
