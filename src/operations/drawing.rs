//! Pictures made of characters, and plots.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::argument::{Argument, FromArgument, choices, positive, positive_size};
use super::change::within;
use super::declaration::operation;
use super::saving::{ThemeName, asks_for_contents, deliver};
use super::value::{Contents, Items, List, ToValue, Value};
use crate::analysis::Sample;
use crate::error::{Error, Result};
use crate::geometry::{Int, Rect, brief};
use crate::phrase::{Term, phrase, printable, quoted, shortened};
use crate::render::plot::{self, Spacing};
use crate::render::{Camera, Depth, Glyphs, MAX_TEXT_SIDE, Size, core_of, subject, text};
#[cfg(feature = "cli")]
use crate::render::{Fit, Image, Look, Picture, PictureFormat, Theme, Timing};
use crate::universe::Universe;

/// The room for characters unless a size is given: a screen of 80 by 24, less a caption and a prompt.
const USUAL_ROOM: Size = Size::new(80, 21);

/// A plot gains nothing from filling a large terminal.
const LARGEST_USUAL_PLOT: Size = Size::new(120, 24);

/// How far a plot looks ahead unless told.
const USUAL_GENERATIONS: i64 = 1000;

operation! {
    /// Draw the pattern in characters, zoomed out to fit
    Query "show": Show -> Contents;
    optional {
        /// Only this rectangle, such as -50,-50,100,100
        region: Option<Rect>,
        /// At most this many characters [default: the terminal's size]
        #[parameter(value_name = "COLUMNSxROWS")]
        size: Option<(u64, u64)> where text_size,
        /// Keep to half blocks, for a font that has no braille
        blocks: bool,
        /// Frame most of the cells, and leave out the few that are far away
        #[parameter(conflicts = &["region"])]
        core: bool,
    }
}

fn text_size(size: &(u64, u64)) -> Result<()> {
    if size.0.max(size.1) > MAX_TEXT_SIDE.into() {
        let past = format!(" is past the limit of {MAX_TEXT_SIDE} characters a side");
        let problem = phrase![Term::Option("size"), past];
        return Err(Error::limit(problem, "for more detail, save a picture"));
    }
    positive_size(size)
}

/// A size that [`text_size`] has passed.
fn characters((columns, rows): (u64, u64)) -> Size {
    Size::new(columns as u16, rows as u16)
}

impl Show {
    fn perform(&self, universe: &Universe) -> Result<Contents> {
        self.draw(universe, USUAL_ROOM, Depth::None)
    }

    /// For a screen with this much room and these colours.
    pub(crate) fn draw(&self, universe: &Universe, room: Size, depth: Depth) -> Result<Contents> {
        let region = if self.core { core_of(universe)? } else { self.region.clone() };
        let (pattern, rule) = (within(universe.pattern(), region.as_ref())?, universe.rule());
        let Some(subject) = region.or_else(|| subject(pattern.bounds(), rule)) else {
            return Ok(Contents::new(|output| writeln!(output, "empty").map_err(Error::of_output)));
        };
        let is_blocky = self.blocks || pattern.shows_colours() && depth != Depth::None;
        let glyphs = if is_blocky { Glyphs::Blocks } else { Glyphs::Braille };
        let camera = Camera::around(rule, &subject, self.size.map_or(room, characters), glyphs);
        let frame = text::draw(&pattern, rule, &camera, text::theme_for(&pattern, &camera, depth))?;
        Ok(Contents::new(move |output| {
            let mut lines = depth.lines(&frame).chain(camera.scale_note());
            lines.try_for_each(|line| writeln!(output, "{line}")).map_err(Error::of_output)
        }))
    }

    /// In real pixels, so many to a character, with a note of their scale.
    #[cfg(feature = "cli")]
    pub(crate) fn draw_pixels(
        &self,
        universe: &Universe,
        room: Size,
        font: Size,
    ) -> Result<(Image, Option<String>)> {
        let picture = Picture {
            universe: universe.clone(),
            region: if self.core { Picture::core_region(universe)? } else { self.region.clone() },
            format: PictureFormat::Png,
            look: Look { fit: Fit::Usual, grid: None, theme: &Theme::DARK },
            timing: Timing { frames: None, step: None, delay: None },
        };
        let Size { width, height } = self.size.map_or(room, characters);
        let pixels = |characters: u16, each: u16| usize::from(characters) * usize::from(each);
        picture.for_terminal((pixels(width, font.width), pixels(height, font.height)))
    }
}

operation! {
    /// Draw population against generation, in characters or as SVG or CSV
    Query "plot": Plot -> Graph;
    optional {
        /// The last generation [default: 1000 after the first]
        #[parameter(value_name = "GEN")]
        to: Option<Int>,
        /// The first generation [default: the present one]
        #[parameter(value_name = "GEN")]
        from: Option<Int>,
        /// Make both axes logarithmic
        log: bool,
        /// Make the generation axis logarithmic
        log_x: bool,
        /// Make the population axis logarithmic
        log_y: bool,
        /// At most this many samples after the first [default: 2048, or 256 if logarithmic]
        #[parameter(value_name = "N")]
        samples: Option<usize> where positive,
        /// Write a .svg or .csv file instead
        #[parameter(value_name = "FILE")]
        output: Option<PathBuf>,
        /// The format, whatever the extension says; with no file, it is the result
        format: Option<PlotFormat>,
        /// The colours of an SVG
        #[parameter(default = "dark")]
        theme: ThemeName,
        /// The size of a drawing in characters
        #[parameter(value_name = "COLUMNSxROWS", conflicts = &["output", "format"])]
        size: Option<(u64, u64)> where text_size,
    }
}

/// A file format for a plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlotFormat {
    /// A picture.
    Svg,
    /// The samples as a table.
    Csv,
}
choices!(PlotFormat { "svg" => Svg, "csv" => Csv });

/// What [`Plot`] gives.
#[derive(Clone)]
pub struct Graph {
    plot: Arc<plot::Plot>,
    contents: Option<Contents>,
}

impl Plot {
    fn perform(&self, universe: &Universe) -> Result<Graph> {
        self.draw(universe, USUAL_ROOM, Depth::None)
    }

    /// For a screen with this much room and these colours.
    pub(crate) fn draw(&self, universe: &Universe, room: Size, depth: Depth) -> Result<Graph> {
        // The format is settled first, so that a slip does not waste the samples.
        let format = self.file_format()?;
        let plot = Arc::new(self.measure(universe)?);
        let (drawn, theme) = (plot.clone(), self.theme.theme());
        let size = self.size.map_or(Self::usual_size(room), characters);
        let contents = Contents::new(move |output| match format {
            Some(PlotFormat::Svg) => drawn.write_svg(theme, output).map_err(Error::of_output),
            Some(PlotFormat::Csv) => {
                plot::write_csv(&drawn.samples.list, output).map_err(Error::of_output)
            }
            None => (depth.lines(&drawn.draw(size)))
                .try_for_each(|line| writeln!(output, "{line}"))
                .map_err(Error::of_output),
        });
        let contents = match &self.output {
            Some(file) => deliver(contents, file)?,
            None => Some(contents),
        };
        Ok(Graph { plot, contents })
    }

    /// The size of a drawing that is given none.
    pub(crate) fn usual_size(room: Size) -> Size {
        Size::new(
            room.width.min(LARGEST_USUAL_PLOT.width),
            room.height.min(LARGEST_USUAL_PLOT.height),
        )
    }

    /// `None` for characters.
    fn file_format(&self) -> Result<Option<PlotFormat>> {
        let (None, Some(file)) = (self.format, &self.output) else { return Ok(self.format) };
        if asks_for_contents(file) {
            return Ok(Some(PlotFormat::Csv));
        }
        let extension = file.extension().unwrap_or_default().to_string_lossy();
        PlotFormat::from_argument(&Argument::Text(extension.into())).map(Some).map_err(|_| {
            let name = quoted(&file.to_string_lossy());
            let hint = phrase!["end the name in .svg or .csv, or give ", Term::Option("format")];
            Error::invalid(format!("cannot tell a plot's format from {name}"), hint)
        })
    }

    fn measure(&self, universe: &Universe) -> Result<plot::Plot> {
        let mut universe = universe.clone();
        if let Some(first) = &self.from {
            universe.goto(first)?;
        }
        let last = self.to.clone().unwrap_or_else(|| universe.generation() + USUAL_GENERATIONS);
        let spacing = |is_asked: bool| {
            if is_asked || self.log { Spacing::Logarithmic } else { Spacing::Linear }
        };
        let (generations, populations) = (spacing(self.log_x), spacing(self.log_y));
        let name =
            universe.description().name.as_deref().map(|name| shortened(&printable(name), 30));
        let title = format!(
            "Population{}, generations {} to {}",
            name.map(|name| format!(" of {name}")).unwrap_or_default(),
            brief(universe.generation()),
            brief(&last),
        );
        let samples = plot::sample(&universe, &last, generations, self.samples)?;
        Ok(plot::Plot { samples, title, generations, populations })
    }
}

impl Graph {
    /// The exact populations, in order of generation.
    pub fn samples(&self) -> &[Sample] {
        &self.plot.samples.list
    }

    /// The samples as a front end translates them.
    pub fn sample_list(&self) -> List {
        List::new(self.clone())
    }

    /// The drawing or the table, unless it went to a file.
    pub fn contents(&self) -> Option<&Contents> {
        self.contents.as_ref()
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Graph").field("title", &self.plot.title).finish_non_exhaustive()
    }
}

impl Items for Graph {
    fn count(&self) -> u64 {
        self.samples().len() as u64
    }

    fn values(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        Box::new(self.samples().iter().map(Sample::to_value))
    }
}

impl ToValue for Graph {
    fn to_value(&self) -> Value {
        self.contents.to_value()
    }
}
