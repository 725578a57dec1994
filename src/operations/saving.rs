//! Writing a universe as a pattern file or a picture.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::argument::{choices, positive, positive_size};
use super::change::{with_pattern, within};
use super::declaration::operation;
use super::value::Contents;
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::formats::{self, Format};
use crate::geometry::{Int, Rect};
use crate::phrase::{Phrase, Term, phrase, quoted};
#[cfg(feature = "pictures")]
use crate::render::{Fit, Look, Picture, PictureFormat, Theme, Timing};
use crate::universe::Universe;

/// The names of the picture formats, which are also their extensions.
const PICTURE_FORMATS: [&str; 3] = ["png", "svg", "gif"];

operation! {
    /// Write the universe to a pattern file or a picture
    ///
    /// RLE and macrocell keep the rule, position and generation. A name that ends in .gz is
    /// compressed. An old file is replaced only once the new one is whole.
    Export "save": Save -> Option<Contents>;
    required {
        /// The file, whose extension chooses the format, or `-` to get the contents instead
        file: PathBuf,
    }
    optional {
        /// Only this rectangle, such as -50,-50,100,100
        region: Option<Rect>,
        /// The format, whatever the extension says
        format: Option<String>,
        /// Scale to fit this many pixels [default: 1600x1200, or 800x600 for a GIF]
        #[parameter(value_name = "WxH", conflicts = &["cell_size"])]
        size: Option<(u64, u64)> where positive_size,
        /// Draw each cell this many pixels wide
        #[parameter(value_name = "PIXELS")]
        cell_size: Option<usize> where positive,
        /// Draw grid lines [default: if cells are 6 pixels or more]
        #[parameter(negation = "Draw no grid lines")]
        grid: Option<bool>,
        /// The colours [default: dark]
        theme: Option<ThemeName>,
        /// GIF: how many frames [default: one period, or 120]
        #[parameter(value_name = "N")]
        frames: Option<usize> where positive,
        /// GIF: generations from one frame to the next [default: 1]
        #[parameter(value_name = "N")]
        step: Option<Int> where positive,
        /// GIF: how long each frame is shown [default: 0.05 to 0.25]
        #[parameter(value_name = "SECONDS")]
        delay: Option<Duration>,
        /// Frame most of the cells, and leave out the few that are far away
        #[parameter(conflicts = &["region"])]
        core: bool,
    }
}

/// The colours of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ThemeName {
    /// Light cells on dark blue.
    #[default]
    Dark,
    /// Dark cells on white.
    Light,
}
choices!(ThemeName { "dark" => Dark, "light" => Light });

#[cfg(feature = "pictures")]
impl ThemeName {
    pub(crate) fn theme(self) -> &'static Theme {
        match self {
            Self::Dark => &Theme::DARK,
            Self::Light => &Theme::LIGHT,
        }
    }
}

impl Save {
    /// What `format` takes, and a file's name may end in.
    pub fn formats() -> impl Iterator<Item = &'static str> {
        Format::ALL.into_iter().flat_map(Format::names).copied().chain(PICTURE_FORMATS)
    }

    fn perform(&self, universe: &Universe) -> Result<Option<Contents>> {
        let name = self.format_name();
        if PICTURE_FORMATS.contains(&name.as_str()) {
            return deliver(self.picture(universe, &name)?, &self.file);
        }
        if !["", "gz"].contains(&name.as_str()) && name.parse::<Format>().is_err() {
            let names = Self::formats().collect::<Vec<&str>>().join(", ");
            let hint = phrase!["as the extension or ", Term::Option("format"), ", use ", names];
            return Err(Error::invalid(format!("{} is not a format", quoted(&name)), hint));
        }
        let format: Option<Format> = self.format.as_deref().map(str::parse).transpose()?;
        let has_look = self.size.is_some()
            || self.cell_size.is_some()
            || self.grid == Some(true)
            || self.theme.is_some()
            || self.core;
        if has_look || self.has_timing() {
            let hint = format!("leave them out, or save as {}", PICTURE_FORMATS.join(", "));
            return Err(Error::invalid("some of these options are only for pictures", hint));
        }
        let universe = match &self.region {
            Some(region) => with_pattern(universe, within(universe.pattern(), Some(region))?)?,
            None => universe.clone(),
        };
        if !asks_for_contents(&self.file) {
            warn_of_losses(&universe, formats::save(&universe, &self.file, format)?);
            return Ok(None);
        }
        Ok(Some(Contents::new(move |output| {
            warn_of_losses(
                &universe,
                formats::write(&universe, format.unwrap_or_default(), output)?,
            );
            Ok(())
        })))
    }

    fn format_name(&self) -> String {
        let extension = self.file.extension().map(|text| text.to_string_lossy().into());
        self.format.clone().or(extension).unwrap_or_default().to_lowercase()
    }

    /// Whether it writes a pattern file with all the cells, their states and colours, and the rule.
    #[cfg(feature = "cli")]
    pub(crate) fn keeps_everything(&self, universe: &Universe) -> bool {
        let is_picture = PICTURE_FORMATS.contains(&self.format_name().as_str());
        let format =
            self.format.as_deref().map_or(Format::of_path(&self.file), |it| it.parse().ok());
        let loses_nothing = formats::losses(universe, format.unwrap_or_default()).next().is_none();
        !is_picture && loses_nothing && self.region.is_none() && !asks_for_contents(&self.file)
    }

    fn has_timing(&self) -> bool {
        self.frames.is_some() || self.step.is_some() || self.delay.is_some()
    }

    /// `format` is one of [`PICTURE_FORMATS`].
    #[cfg(feature = "pictures")]
    fn picture(&self, universe: &Universe, format: &str) -> Result<Contents> {
        let format = match format {
            "gif" => PictureFormat::Gif,
            "svg" => PictureFormat::Svg,
            _ => PictureFormat::Png,
        };
        if format != PictureFormat::Gif && self.has_timing() {
            let [frames, step, delay] = ["frames", "step", "delay"].map(Term::Option);
            let problem = phrase![frames, ", ", step, " and ", delay, " are only for animations"];
            return Err(Error::invalid(problem, "leave them out, or save a .gif"));
        }
        let pixels = |side: u64| usize::try_from(side).unwrap_or(usize::MAX);
        let fit = match (self.size, self.cell_size) {
            (Some((width, height)), _) => Fit::Within(pixels(width), pixels(height)),
            (_, Some(pixels)) => Fit::CellSize(pixels),
            _ => Fit::Usual,
        };
        let picture = Picture {
            universe: universe.clone(),
            region: if self.core { Picture::core_region(universe)? } else { self.region.clone() },
            format,
            look: Look { fit, grid: self.grid, theme: self.theme.unwrap_or_default().theme() },
            timing: Timing { frames: self.frames, step: self.step.clone(), delay: self.delay },
        };
        Ok(Contents::new(move |output| picture.write(output)))
    }

    #[cfg(not(feature = "pictures"))]
    fn picture(&self, _: &Universe, format: &str) -> Result<Contents> {
        let problem = format!("lifeleap was built without pictures, so it cannot write {format}");
        Err(Error::invalid(problem, "turn on the crate's feature `pictures`"))
    }
}

pub(super) fn asks_for_contents(file: &Path) -> bool {
    file == Path::new("-")
}

/// Writes the contents to the file, or hands them back if it is `-`.
pub(super) fn deliver(contents: Contents, file: &Path) -> Result<Option<Contents>> {
    if asks_for_contents(file) {
        return Ok(Some(contents));
    }
    formats::write_atomically(file, |output| contents.write_to(output)).map(|()| None)
}

fn warn_of_losses(universe: &Universe, losses: Vec<impl Into<Phrase>>) {
    for loss in losses {
        universe.pattern().control().warn(WarningKind::Output, loss);
    }
}
