//! A pattern as pixels: how many cells live under each, and their mean colour.

use std::array::from_fn;

use super::Pattern;
use super::colouring::{BITS, Ink};
use crate::colour::Colour;
use crate::error::Result;
use crate::geometry::{Int, Rect};
use crate::hashlife::{Tree, Viewport};

/// A viewport's pixels, row by row.
pub(crate) struct Raster {
    /// The share of each pixel's cells that live. It is 0 only where none do.
    pub(crate) densities: Vec<f64>,
    /// In colour mode and with states, the mean colour of each pixel's live cells.
    pub(crate) colours: Option<Vec<Colour>>,
}

impl Pattern {
    pub(crate) fn raster(&self, viewport: &Viewport) -> Result<Raster> {
        let mut viewport = viewport.clone();
        if viewport.may_snap {
            viewport.corner = self.cells.snap(&viewport.corner, viewport.zoom);
        }
        let densities = self.cells.aligned_to(&viewport, self.control())?.densities(&viewport);
        let ink = self.ink.clone().map(Ok).or_else(|| self.ink_of_states(&viewport).transpose());
        let colours = ink.map(|ink| self.mean_colours(&ink?, &viewport, &densities));
        Ok(Raster { colours: colours.transpose()?, densities })
    }

    /// The colours that its rule gives to the cells in view, if it gives any.
    fn ink_of_states(&self, viewport: &Viewport) -> Result<Option<Ink>> {
        let Some(legend) = &self.legend else { return Ok(None) };
        let Viewport { corner, zoom, width, height, .. } = viewport;
        let [width, height] = [width, height].map(|pixels| Int::from(*pixels) << *zoom);
        let in_view = self.crop(&Rect::new(&corner.x, &corner.y, width, height))?;
        let lacking = |state: u8| legend.colours.get(usize::from(state)).map_or(0, |it| !it.bits());
        let planes: [Tree; BITS] = in_view.layers().recoded(lacking, self.control())?;
        Ok(Some(Ink(planes.into())))
    }

    /// Whether its cells are drawn in colours of their own, or of their states.
    pub(crate) fn shows_colours(&self) -> bool {
        self.is_coloured() || self.legend.is_some()
    }

    fn mean_colours(
        &self,
        Ink(planes): &Ink,
        viewport: &Viewport,
        densities: &[f64],
    ) -> Result<Vec<Colour>> {
        let mut means: Vec<[f32; 3]> = vec![[255.0; 3]; densities.len()];
        for (bit, plane) in planes.iter().enumerate().filter(|(_, plane)| !plane.is_empty()) {
            let plane = plane.aligned_to(viewport, self.control())?;
            for ((mean, lacking), all) in
                means.iter_mut().zip(plane.densities(viewport)).zip(densities)
            {
                if lacking > 0.0 {
                    mean[bit / 8] -= (lacking / all) as f32 * f32::from(1u8 << (bit % 8));
                }
            }
        }
        let colour = |mean: [f32; 3]| {
            let [blue, green, red]: [u8; 3] = from_fn(|channel| mean[channel].round() as u8);
            Colour { red, green, blue }
        };
        Ok(means.into_iter().map(colour).collect())
    }
}
