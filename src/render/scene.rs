//! What a viewport on the plane holds: a shade, and in colour mode a colour, for each pixel.

use super::theme::Theme;
use crate::colour::Colour;
use crate::error::Result;
use crate::hashlife::Viewport;
use crate::universe::{Pattern, Raster};

/// The shade of the densest pixel. So few shades look smooth, and still fit a GIF's palette.
const DENSEST: u8 = 48;
const SPARSEST: u8 = 1;
const DEAD: u8 = 0;

/// A speck is at most the 2x2 pixels that a glider can straddle, with nothing else this near.
const SPECK_CLEARANCE: usize = 8;
const SPECK_PIXELS: usize = 4;

/// The memory that a scene takes at its peak, for each pixel.
const BYTES_PER_SPOT: u64 = 12;
const BYTES_PER_COLOURED_SPOT: u64 = 36;

pub(super) struct Scene {
    width: usize,
    height: usize,
    shades: Vec<u8>,
    /// Empty outside colour mode.
    colours: Vec<Colour>,
    /// A piece that hides what lies under it.
    floating: Option<Box<Scene>>,
}

/// A pixel with life in it.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    shade: u8,
    colour: Option<Colour>,
    is_floating: bool,
}

impl Scene {
    /// What the caller must reserve for [`Scene::of`].
    pub(super) fn bytes(pattern: &Pattern, viewport: &Viewport) -> u64 {
        let each = if pattern.shows_colours() { BYTES_PER_COLOURED_SPOT } else { BYTES_PER_SPOT };
        (viewport.width * viewport.height) as u64 * each
    }

    pub(super) fn of(
        pattern: &Pattern,
        floating: Option<&Pattern>,
        viewport: &Viewport,
    ) -> Result<Self> {
        let floating = floating.map(|it| Self::of(it, None, viewport).map(Box::new)).transpose()?;
        let Raster { densities, colours } = pattern.raster(viewport)?;
        let (shades, colours) = (shades(&densities), colours.unwrap_or_default());
        Ok(Self { width: viewport.width, height: viewport.height, shades, colours, floating })
    }

    pub(super) fn spot(&self, x: usize, y: usize) -> Option<Spot> {
        if let Some(spot) = self.floating.as_ref().and_then(|floating| floating.spot(x, y)) {
            return Some(Spot { is_floating: true, ..spot });
        }
        let index = y * self.width + x;
        let shade = self.shades[index];
        (shade != DEAD).then(|| Spot {
            shade,
            colour: self.colours.get(index).copied(),
            is_floating: false,
        })
    }

    /// Every live pixel with its column and row, row by row.
    pub(super) fn spots(&self) -> impl Iterator<Item = (usize, usize, Spot)> {
        let row = move |y: usize| {
            // Most pixels are dead, and this passes over them without a call.
            let shades = self.shades[y * self.width..][..self.width].iter().enumerate();
            let maybe_live = shades.filter(|(_, shade)| **shade != DEAD || self.floating.is_some());
            maybe_live.filter_map(move |(x, _)| Some((x, y, self.spot(x, y)?)))
        };
        (0..self.height).flat_map(row)
    }

    /// Grows each speck by a pixel all round: one dim pixel in a million is too easy to miss.
    pub(super) fn enlarge_specks(&mut self) {
        let (width, height) = (self.width, self.height);
        let around = move |index: usize, reach: usize| {
            let span = |at: usize, end: usize| at.saturating_sub(reach)..end.min(at + reach + 1);
            let columns = span(index % width, width);
            span(index / width, height)
                .flat_map(move |y| columns.clone().map(move |x| y * width + x))
        };
        let is_live = |index: &usize| self.shades[*index] != DEAD;
        let is_speck = |index: &usize| {
            around(*index, SPECK_CLEARANCE).filter(is_live).nth(SPECK_PIXELS).is_none()
        };
        let specks: Vec<usize> = (0..self.shades.len()).filter(is_live).filter(is_speck).collect();
        for speck in specks {
            for near in around(speck, 1) {
                if self.shades[near] == DEAD {
                    self.shades[near] = self.shades[speck];
                    if let Some(&colour) = self.colours.get(speck) {
                        self.colours[near] = colour;
                    }
                }
            }
        }
    }
}

impl Spot {
    pub(super) fn ink(self, theme: &Theme) -> Colour {
        let own = self.colour.or(self.is_floating.then_some(theme.floating));
        theme.ink(own, f32::from(self.shade - SPARSEST) / f32::from(DENSEST - SPARSEST))
    }

    /// The denser of the two, for a character that has only one colour for several pixels.
    pub(super) fn denser(self, other: Self) -> Self {
        if (other.is_floating, other.shade) > (self.is_floating, self.shade) { other } else { self }
    }
}

/// Densities can lie anywhere from 1 down to 2^-200 and below, so shades are relative. The curve
/// d / (d + mean) spends most of them near the mean, and one dense pixel cannot dim the rest.
fn shades(densities: &[f64]) -> Vec<u8> {
    let (mut count, mut sum, mut most) = (0.0, 0.0, 0.0);
    for &density in densities.iter().filter(|density| **density > 0.0) {
        (count, sum, most) = (count + 1.0, sum + density, density.max(most));
    }
    let curve = |density: f64| density / (density + sum / count);
    let scale = f64::from(DENSEST - SPARSEST) / curve(most);
    let shade = |&density: &f64| {
        if density > 0.0 { SPARSEST + (curve(density) * scale + 0.5) as u8 } else { DEAD }
    };
    densities.iter().map(shade).collect()
}
