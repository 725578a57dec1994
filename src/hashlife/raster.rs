//! How many cells live under each pixel of a picture, at a cost that follows the picture.

use ahash::AHashMap;

use super::LEAF_LEVEL;
use super::measure::{Known, SMALL_LEVEL, population, small_population};
use super::square::area_at;
use super::store::{Arena, Halt, Id};
use super::tree::Tree;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::kernel::Leaf;

/// A part of the plane, seen as pixels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Viewport {
    /// The top-left cell.
    pub(crate) corner: Point,
    /// A pixel is 2^zoom cells wide.
    pub(crate) zoom: u32,
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Whether it may be moved by less than a pixel, so that its pixels are whole squares of the tree.
    /// That is much faster, but the picture then depends on how the tree was made.
    pub(crate) may_snap: bool,
}

impl Viewport {
    /// The closest view, of at most this many pixels, that shows all of `region`.
    pub(crate) fn around(region: &Rect, width: usize, height: usize) -> Self {
        let sides = [(&region.width, width.max(1)), (&region.height, height.max(1))];
        let pixels = |cells: &Int, zoom: u32| ((cells - 1).max(Int::ZERO) >> zoom) + 1;
        let least_zoom = |(cells, most): (&Int, usize)| {
            let near = cells.bits().saturating_sub(most.ilog2() + 2);
            (near..).find(|zoom| pixels(cells, *zoom) <= Int::from(most)).unwrap_or(near)
        };
        let zoom = least_zoom(sides[0]).max(least_zoom(sides[1]));
        let [width, height] = sides.map(|(cells, most)| pixels(cells, zoom).to().unwrap_or(most));
        Self { corner: region.corner(), zoom, width, height, may_snap: false }
    }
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

    /// The cells in and near a viewport, in a tree whose squares line up with its pixels.
    pub(crate) fn aligned_to(&self, viewport: &Viewport, control: &Control) -> Result<Self> {
        let Viewport { corner, zoom, width, height, .. } = viewport;
        if self.snap(corner, *zoom) == *corner {
            return Ok(self.clone());
        }
        let level = zoom + width.max(height).next_power_of_two().ilog2() + 1;
        let deepest = self.level_enclosing(&area_at(corner, level));
        // It is left untrimmed, since trimming may move the root by part of a pixel.
        let mut lock = self.store().lock(control)?;
        let square = lock.complete(deepest, |writer| self.cut(writer, corner, level))?;
        Ok(Self::keep(self.store(), &mut lock, square))
    }

    /// The share of each pixel's cells that live, row by row, for a viewport that lines up with the tree.
    /// It is 0 only where none do.
    pub(crate) fn densities(&self, viewport: &Viewport) -> Vec<f64> {
        self.measure(
            |arena| &arena.populations,
            |arena, known| self.fill_pixels(arena, viewport, known),
        )
    }

    fn fill_pixels(
        &self,
        arena: &Arena,
        viewport: &Viewport,
        (known, floor): Known<'_>,
    ) -> Result<Vec<f64>, Halt> {
        let mut pixels = vec![0.0; viewport.width * viewport.height];
        if self.is_empty() {
            return Ok(pixels);
        }
        let zoom = viewport.zoom;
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
            [viewport.width, viewport.height].map(|side| Int::from(side) << (zoom - unit));
        let corner = (&self.corner - &viewport.corner).map(|at| at >> unit);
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
                    add_cells(&mut pixels, viewport, arena.leaf(id), x, y, cell_share);
                } else {
                    let pixel = y as usize * viewport.width + x as usize;
                    pixels[pixel] = density(id, level)?.max(f64::MIN_POSITIVE);
                }
            }
        }
        Ok(pixels)
    }
}

/// Adds each live cell of a leaf, whose corner is at (left, top) in the viewport, to its pixel.
fn add_cells(
    pixels: &mut [f64],
    viewport: &Viewport,
    leaf: &Leaf,
    left: i64,
    top: i64,
    share: f64,
) {
    let pixel =
        |at: i64, count: usize| usize::try_from(at >> viewport.zoom).ok().filter(|at| *at < count);
    for (mut cells, y) in leaf.0.into_iter().zip(top..) {
        let Some(row) = pixel(y, viewport.height) else { continue };
        while cells != 0 {
            if let Some(column) = pixel(left + i64::from(cells.trailing_zeros()), viewport.width) {
                pixels[row * viewport.width + column] += share;
            }
            cells &= cells - 1;
        }
    }
}
