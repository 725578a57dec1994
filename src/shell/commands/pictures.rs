//! The picture formats of `save` and `convert`, and the values that drawing commands share.

use std::time::Duration;

use super::files::Destination;
use crate::error::{Error, Result};
use crate::geometry::{Int, Rect};
use crate::render::{Fit, Look, Picture, PictureFormat, Theme, Timing};
use crate::shell::failure::quoted;
use crate::shell::{Reply, Shell};
use crate::universe::Universe;

/// The names of the formats, which are also their extensions.
pub(crate) const FORMATS: [&str; 3] = ["png", "svg", "gif"];

/// The flags that `save` and `convert` take for pictures.
#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
#[command(next_help_heading = "Pictures (png, svg, gif)")]
pub(crate) struct Flags {
    /// Scale to fit this many pixels [default: 1600x1200, or 800x600 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = dimensions, conflicts_with = "cell_size")]
    size: Option<(usize, usize)>,
    /// Draw each cell this many pixels wide
    #[arg(long, value_name = "PIXELS", value_parser = count)]
    cell_size: Option<usize>,
    /// Draw grid lines [default: if cells are 6 pixels or more]
    #[arg(long, overrides_with = "no_grid")]
    grid: bool,
    /// Draw no grid lines
    #[arg(long)]
    no_grid: bool,
    /// The colours [default: dark]
    #[arg(long)]
    theme: Option<ThemeName>,
    /// GIF: how many frames [default: one period, or 120]
    #[arg(long, value_name = "N", value_parser = count)]
    frames: Option<usize>,
    /// GIF: generations from one frame to the next [default: 1]
    #[arg(long, value_name = "N", value_parser = positive)]
    step: Option<Int>,
    /// GIF: how long each frame is shown [default: 0.05 to 0.25]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    delay: Option<Duration>,
}

/// Draws the universe, or a region of it, in one of [`FORMATS`].
pub(crate) fn save(
    shell: &Shell,
    universe: &Universe,
    region: Option<&Rect>,
    format: &str,
    flags: &Flags,
    destination: &Destination,
) -> Result<Reply> {
    let format = match format {
        "gif" => PictureFormat::Gif,
        "svg" => PictureFormat::Svg,
        _ => PictureFormat::Png,
    };
    let timing = Timing { frames: flags.frames, step: flags.step.clone(), delay: flags.delay };
    if format != PictureFormat::Gif && timing != Timing::default() {
        let problem = "--frames, --step and --delay are only for animations";
        return Err(Error::invalid(problem, "leave them out, or save a .gif"));
    }
    let fit = match (flags.size, flags.cell_size) {
        (Some((width, height)), _) => Fit::Within(width, height),
        (_, Some(pixels)) => Fit::CellSize(pixels),
        _ => Fit::Usual,
    };
    let grid = (flags.grid || flags.no_grid).then_some(flags.grid);
    let look = Look { fit, grid, theme: flags.theme.unwrap_or_default().theme() };
    let picture =
        Picture { universe: universe.clone(), region: region.cloned(), format, look, timing };
    let name = name_of(destination);
    destination.write(shell, move |output| picture.write(&name, output))
}

/// What an error calls the destination.
pub(super) fn name_of(destination: &Destination) -> String {
    match destination.is_standard_output() {
        true => crate::shell::output::NAME.to_owned(),
        false => destination.path.display().to_string(),
    }
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum ThemeName {
    #[default]
    Dark,
    Light,
}

impl ThemeName {
    pub(super) fn theme(self) -> &'static Theme {
        match self {
            Self::Dark => &Theme::DARK,
            Self::Light => &Theme::LIGHT,
        }
    }
}

pub(super) fn positive(text: &str) -> Result<Int> {
    let number: Int = text.parse()?;
    if number < 1 {
        return Err(Error::invalid(format!("{} is too small", quoted(text)), "give 1 or more"));
    }
    Ok(number)
}

/// A number too large for the machine is past any limit, which is then reported by name.
pub(super) fn count(text: &str) -> Result<usize> {
    Ok(positive(text)?.to().unwrap_or(usize::MAX))
}

/// `800x600`, or `800` for a square.
pub(super) fn dimensions(text: &str) -> Result<(usize, usize)> {
    let (width, height) = super::sides(text);
    count(width).and_then(|width| Ok((width, count(height)?))).map_err(|_| {
        Error::invalid(
            format!("{} is not a size", quoted(text)),
            "write WIDTHxHEIGHT, such as 80x60",
        )
    })
}

pub(super) fn seconds(text: &str) -> Result<Duration> {
    text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or_else(
        || Error::invalid(format!("{} is not a time", quoted(text)), "give seconds, such as 0.1"),
    )
}
