//! A pattern as pixels: how many cells live under each, and their mean colour.

use std::array::from_fn;

use super::Pattern;
use super::colouring::Ink;
use crate::colour::Colour;
use crate::error::Result;
use crate::hashlife::Viewport;

/// A viewport's pixels, row by row.
pub(crate) struct Raster {
    /// The share of each pixel's cells that live. It is 0 only where none do.
    pub(crate) densities: Vec<f64>,
    /// In colour mode, the mean colour of each pixel's live cells.
    pub(crate) colours: Option<Vec<Colour>>,
}

impl Pattern {
    pub(crate) fn raster(&self, viewport: &Viewport) -> Result<Raster> {
        let mut viewport = viewport.clone();
        if viewport.may_snap {
            viewport.corner = self.cells.snap(&viewport.corner, viewport.zoom);
        }
        let densities = self.cells.aligned_to(&viewport, self.control())?.densities(&viewport);
        let colours = self.ink.as_ref().map(|ink| self.mean_colours(ink, &viewport, &densities));
        Ok(Raster { colours: colours.transpose()?, densities })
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
