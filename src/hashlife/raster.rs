//! How many cells live under each pixel of a picture, at a cost that follows the picture.

use ahash::AHashMap;

use super::LEAF_LEVEL;
use super::measure::{Known, SMALL_LEVEL, population, small_population};
use super::store::{Arena, Halt, Id};
use super::tree::Tree;
use crate::geometry::{Int, Point, Rect};
use crate::kernel::Leaf;

/// A part of the plane, seen as pixels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Window {
    /// The top-left cell.
    pub(crate) corner: Point,
    /// A pixel is 2^zoom cells wide.
    pub(crate) zoom: u32,
    pub(crate) width: usize,
    pub(crate) height: usize,
}

impl Tree {
    /// Moves a corner up and left, by less than a pixel, so that pixels are whole squares of the
    /// tree. Pixels smaller than a leaf can lie anywhere.
    pub(crate) fn snap(&self, corner: &Point, zoom: u32) -> Point {
        if zoom < LEAF_LEVEL || self.is_empty() {
            return corner.clone();
        }
        &(corner - &self.corner).map(|offset| offset >> zoom << zoom) + &self.corner
    }

    /// The closest window of at most this many pixels that shows all of `region`.
    pub(crate) fn window_around(&self, region: &Rect, width: usize, height: usize) -> Window {
        let (width, height) = (width.max(1), height.max(1));
        let least_zoom =
            |cells: &Int, pixels: usize| cells.bits().saturating_sub(pixels.ilog2() + 2);
        let mut zoom = least_zoom(&region.width, width).max(least_zoom(&region.height, height));
        loop {
            let corner = self.snap(&region.corner(), zoom);
            let last = (&region.end() - &corner).map(|cells| (cells - 1).max(Int::ZERO) >> zoom);
            // A region across the tree's corner never fits one pixel, however large.
            let is_hopeless = zoom > region.width.bits().max(region.height.bits());
            if is_hopeless || last.x < Int::from(width) && last.y < Int::from(height) {
                let count = |last: &Int, most: usize| {
                    last.to().map_or(most, |last: usize| most.min(last + 1))
                };
                return Window {
                    corner,
                    zoom,
                    width: count(&last.x, width),
                    height: count(&last.y, height),
                };
            }
            zoom += 1;
        }
    }

    /// The share of each pixel's cells that live, row by row, for a window that `snap` has placed.
    /// It is 0 only where none do.
    pub(crate) fn densities(&self, window: &Window) -> Vec<f64> {
        self.measure(
            |arena| &arena.populations,
            |arena, known| self.fill_pixels(arena, window, known),
        )
    }

    fn fill_pixels(
        &self,
        arena: &Arena,
        window: &Window,
        (known, floor): Known<'_>,
    ) -> Result<Vec<f64>, Halt> {
        let mut pixels = vec![0.0; window.width * window.height];
        if self.is_empty() {
            return Ok(pixels);
        }
        let zoom = window.zoom;
        let mut large_densities: AHashMap<Id, f64> = AHashMap::new();
        let cell_share = (-2.0 * f64::from(zoom)).exp2();
        let mut density = |id: Id, level: u32| -> Result<f64, Halt> {
            if level <= SMALL_LEVEL {
                return Ok(
                    small_population(arena, (id, level), (known, floor))? as f64 * cell_share
                );
            }
            if let Some(density) = large_densities.get(&id) {
                return Ok(*density);
            }
            let log_count = population(arena, (id, level), (known, floor))?.log2();
            Ok(*large_densities.entry(id).or_insert((log_count - 2.0 * f64::from(zoom)).exp2()))
        };

        // Positions are in pixels where those are whole squares, and else in cells.
        let unit = if zoom < LEAF_LEVEL { 0 } else { zoom };
        let [width, height] =
            [window.width, window.height].map(|side| Int::from(side) << (zoom - unit));
        let corner = (&self.corner - &window.corner).map(|at| at >> unit);
        let mut unvisited: Vec<(Id, u32, Point)> =
            vec![(self.square(arena).id, self.level, corner)];
        while let Some((id, level, at)) = unvisited.pop() {
            let side = Int::power_of_two(level.saturating_sub(unit));
            if at.x >= width || at.y >= height || &at.x + &side <= 0 || &at.y + &side <= 0 {
                continue;
            }
            if level > zoom.max(LEAF_LEVEL) {
                let half = side >> 1;
                let children = arena.children(id).into_iter().enumerate();
                for (place, child) in children.filter(|(_, child)| !child.is_empty()) {
                    arena.prefetch(child);
                    let offset = Point::new(&half * (place % 2), &half * (place / 2));
                    unvisited.push((child, level - 1, &at + &offset));
                }
            } else if let Some((x, y)) = at.x.to_i64().zip(at.y.to_i64()) {
                if zoom < LEAF_LEVEL {
                    add_cells(&mut pixels, window, arena.leaf(id), x, y, cell_share);
                } else {
                    let pixel = y as usize * window.width + x as usize;
                    pixels[pixel] = density(id, level)?.max(f64::MIN_POSITIVE);
                }
            }
        }
        Ok(pixels)
    }
}

/// Adds each live cell of a leaf, whose corner is at (left, top) in the window, to its pixel.
fn add_cells(pixels: &mut [f64], window: &Window, leaf: &Leaf, left: i64, top: i64, share: f64) {
    let pixel =
        |at: i64, count: usize| usize::try_from(at >> window.zoom).ok().filter(|at| *at < count);
    for (mut cells, y) in leaf.0.into_iter().zip(top..) {
        let Some(row) = pixel(y, window.height) else { continue };
        while cells != 0 {
            if let Some(column) = pixel(left + i64::from(cells.trailing_zeros()), window.width) {
                pixels[row * window.width + column] += share;
            }
            cells &= cells - 1;
        }
    }
}
