//! Draws a universe, or a region of it, as a PNG, an SVG or a GIF.

use std::io::Write;

use super::clip::{Clip, Timing};
use super::core::core_of;
use super::framing::subject;
use super::gif::Animation;
use super::image::Image;
use super::layout::{Look, PictureLayout};
use super::svg::Shapes;
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::geometry::{Int, Point, Rect};
use crate::phrase::{Term, phrase};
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
    pub(crate) fn write(&self, output: &mut dyn Write) -> Result<()> {
        if self.format == PictureFormat::Gif {
            return self.write_animation(output);
        }
        let control = self.universe.pattern().control();
        if self.format == PictureFormat::Png {
            let (image, _layout) = self.image(USUAL_STILL)?;
            return image.write_png(control, output).map_err(Error::of_output);
        }
        let (pattern, rule) = (self.shown(&self.universe)?, self.universe.rule());
        let area = self.area(|| Ok(pattern.bounds()))?;
        let layout = PictureLayout::new(&pattern, &area, self.look, USUAL_STILL, 0)?;
        let mut shapes = Shapes::new(control)?;
        layout.draw(&pattern, rule, &Point::default(), &mut shapes)?;
        shapes.write_svg(&layout, control, output).map_err(Error::of_output)
    }

    /// The image, and the layout that holds its memory reservation.
    fn image(&self, usual: (usize, usize)) -> Result<(Image, PictureLayout)> {
        let pattern = self.shown(&self.universe)?;
        let area = self.area(|| Ok(pattern.bounds()))?;
        let layout = PictureLayout::new(&pattern, &area, self.look, usual, Image::BYTES_PER_PIXEL)?;
        let mut image = Image::blank(&layout);
        layout.draw(&pattern, self.universe.rule(), &Point::default(), &mut image)?;
        Ok((image, layout))
    }

    /// The pixels for a terminal with this much room, and a note if each is more than a cell.
    #[cfg(feature = "cli")]
    pub(crate) fn for_terminal(&self, room: (usize, usize)) -> Result<(Image, Option<String>)> {
        let (image, layout) = self.image(room)?;
        Ok((image, super::camera::scale_note("pixel", layout.zoom())))
    }

    /// The region that frames a universe's core, unless that is all of it.
    pub(crate) fn core_region(universe: &Universe) -> Result<Option<Rect>> {
        let core =
            core_of(universe)?.filter(|core| Some(core) != universe.pattern().bounds().as_ref());
        Ok(core.map(with_margin))
    }

    fn write_animation(&self, output: &mut dyn Write) -> Result<()> {
        let clip = Clip::new(&self.universe, self.region.as_ref(), &self.timing)?;
        let (area, first) = (self.area(|| clip.bounds())?, self.shown(&self.universe)?);
        let layout = PictureLayout::new(
            &first,
            &area,
            self.look,
            USUAL_ANIMATION,
            Animation::BYTES_PER_PIXEL,
        )?;
        let mut animation =
            Animation::new(&layout, clip.delay, output).map_err(Error::of_output)?;
        clip.play(layout.cell_parts(), |universe, scroll| {
            let mut image = Image::blank(&layout);
            layout.draw(&self.shown(universe)?, universe.rule(), &scroll, &mut image)?;
            animation.add(image).map_err(Error::of_output)
        })?;
        animation.finish().map_err(Error::of_output)?;
        if let (zoom @ STILL_ZOOM.., None) = (layout.zoom(), &self.timing.step) {
            let problem = format!("a pixel is 2^{zoom} cells wide, so little moves; try ");
            let message = phrase![problem, Term::Option("step"), format!(" 2^{zoom}")];
            first.control().warn(WarningKind::Output, message);
        }
        Ok(())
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
        let subject = subject(bounds()?, self.universe.rule());
        Ok(with_margin(subject.unwrap_or(Rect::new(0, 0, 1, 1))))
    }
}

fn with_margin(subject: Rect) -> Rect {
    let margin = (&subject.width).max(&subject.height) >> 6;
    subject.grown(margin.max(Int::from(LEAST_MARGIN)))
}
