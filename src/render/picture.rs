//! Draws a universe, or a region of it, as a PNG, an SVG or a GIF.

use std::io::{self, Write};

use super::clip::Clip;
use super::gif::Animation;
use super::image::Image;
use super::layout::Layout;
use super::svg::Shapes;
use super::{Look, Timing, subject};
use crate::error::{Error, Result};
use crate::geometry::{Int, Point, Rect};
use crate::universe::{Pattern, Universe};

/// The room that a picture has unless a size is given.
const USUAL_STILL: (usize, usize) = (1600, 1200);
const USUAL_ANIMATION: (usize, usize) = (800, 600);

/// The margin around a whole pattern is this many cells, or a 64th of its size if that is more.
const LEAST_MARGIN: i64 = 2;

/// From this zoom on, a glider does not cross a pixel in a clip of the usual length.
const STILL_ZOOM: u32 = 5;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PictureFormat {
    Png,
    Svg,
    Gif,
}

/// A picture that is yet to be drawn.
pub(crate) struct Picture {
    pub(crate) universe: Universe,
    /// Exactly what to show. By default, the whole pattern with a margin.
    pub(crate) region: Option<Rect>,
    pub(crate) format: PictureFormat,
    pub(crate) look: Look,
    pub(crate) timing: Timing,
}

impl Picture {
    /// Writes the picture, and gives any warnings. `name` is what errors call the output.
    pub(crate) fn write(&self, name: &str, output: &mut dyn Write) -> Result<Vec<String>> {
        let failed =
            |error: io::Error| error.downcast().unwrap_or_else(|error| Error::io(name, error));
        if self.format == PictureFormat::Gif {
            return self.write_animation(output, failed);
        }
        let (pattern, rule) = (self.shown(&self.universe)?, self.universe.rule());
        let area = self.area(|| Ok(pattern.bounds()))?;
        let layout = Layout::new(&pattern, &area, self.look, USUAL_STILL)?;
        let control = pattern.control();
        if self.format == PictureFormat::Svg {
            let mut shapes = Shapes::default();
            layout.draw(&pattern, rule, &Point::default(), &mut shapes)?;
            shapes.write_svg(&layout, control, output).map_err(failed)?;
        } else {
            let mut image = Image::blank(&layout);
            layout.draw(&pattern, rule, &Point::default(), &mut image)?;
            image.write_png(control, output).map_err(failed)?;
        }
        Ok(layout.warnings)
    }

    fn write_animation(
        &self,
        output: &mut dyn Write,
        failed: impl Fn(io::Error) -> Error,
    ) -> Result<Vec<String>> {
        let clip = Clip::new(&self.universe, self.region.as_ref(), &self.timing)?;
        let area = self.area(|| clip.bounds())?;
        let mut layout =
            Layout::new(&self.shown(&self.universe)?, &area, self.look, USUAL_ANIMATION)?;
        let mut animation = Animation::new(&layout, clip.delay, output).map_err(&failed)?;
        clip.play(layout.cell_parts(), |universe, scroll| {
            let mut image = Image::blank(&layout);
            layout.draw(&self.shown(universe)?, universe.rule(), &scroll, &mut image)?;
            animation.add(image).map_err(&failed)
        })?;
        animation.finish().map_err(failed)?;
        if let (zoom @ STILL_ZOOM.., None) = (layout.zoom(), &self.timing.step) {
            let warning =
                format!("a pixel is 2^{zoom} cells wide, so little moves; try --step 2^{zoom}");
            layout.warnings.push(warning);
        }
        Ok(layout.warnings)
    }

    /// A pixel can reach past the region's edge, so what lies there is taken away.
    fn shown(&self, universe: &Universe) -> Result<Pattern> {
        let pattern = universe.pattern();
        self.region.as_ref().map_or_else(|| Ok(pattern.clone()), |region| pattern.crop(region))
    }

    fn area(&self, bounds: impl FnOnce() -> Result<Option<Rect>>) -> Result<Rect> {
        if let Some(region) = &self.region {
            return Ok(region.clone());
        }
        let subject = subject(bounds()?, self.universe.rule()).unwrap_or(Rect::new(0, 0, 1, 1));
        let margin = (&subject.width).max(&subject.height) >> 6;
        Ok(subject.grown(margin.max(Int::from(LEAST_MARGIN))))
    }
}
