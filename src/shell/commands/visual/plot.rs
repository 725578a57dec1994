//! `plot`: population against generation.

use std::path::PathBuf;

use clap::ValueEnum;
use ratatui::layout::Size;

use super::{colour_depth, room, text_size};
use crate::error::{Error, Result};
use crate::formats::printable;
use crate::geometry::Int;
use crate::render::plot::{self, Sample, Spacing};
use crate::shell::commands::files::Destination;
use crate::shell::commands::pictures::{ThemeName, count, name_of};
use crate::shell::failure::{quoted, shortened};
use crate::shell::style::brief;
use crate::shell::{Reply, Shell, Value};

/// How far a plot looks ahead unless told.
const USUAL_GENERATIONS: i64 = 1000;

/// A plot gains nothing from filling a large terminal.
const USUAL_SIZE: Size = Size::new(120, 24);

#[derive(clap::Args)]
pub(crate) struct Plot {
    /// The last generation [default: 1000 after the first]
    #[arg(long, value_name = "GEN")]
    to: Option<Int>,
    /// The first generation [default: the present one]
    #[arg(long, value_name = "GEN")]
    from: Option<Int>,
    /// Make both axes logarithmic
    #[arg(long)]
    log: bool,
    /// Make the generation axis logarithmic
    #[arg(long)]
    log_x: bool,
    /// Make the population axis logarithmic
    #[arg(long)]
    log_y: bool,
    /// At most this many samples after the first [default: 2048, or 256 if logarithmic]
    #[arg(long, value_name = "N", value_parser = count)]
    samples: Option<usize>,
    /// Write a .svg or .csv file instead
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format, whatever the extension says; with no file, to standard output
    #[arg(long)]
    format: Option<PlotFormat>,
    /// The colours of an SVG
    #[arg(long, value_enum, default_value_t)]
    theme: ThemeName,
    /// In the terminal, this many characters
    #[arg(long, value_name = "COLUMNSxROWS", value_parser = text_size, conflicts_with_all = ["output", "format"])]
    size: Option<Size>,
}

#[derive(Clone, Copy, ValueEnum)]
enum PlotFormat {
    Svg,
    Csv,
}

impl Plot {
    pub(super) fn run(self, shell: &Shell) -> Result<Reply> {
        let file = self.file()?;
        let plot = self.measure(shell)?;
        if let Some((destination, format)) = file {
            let (name, theme) = (name_of(&destination), self.theme.theme());
            return destination.write(shell, move |output| {
                let written = match format {
                    PlotFormat::Svg => plot.write_svg(theme, output),
                    PlotFormat::Csv => plot.write_csv(output),
                };
                written.map(|()| Vec::new()).map_err(|error| Error::io(&name, error))
            });
        }
        let room = room(shell);
        let usual = Size::new(room.width.min(USUAL_SIZE.width), room.height.min(USUAL_SIZE.height));
        let picture = colour_depth(shell).lines(plot.draw(self.size.unwrap_or(usual))).join("\n");
        let fields = |Sample { generation, population }| {
            Value::Object(vec![
                ("generation", generation.into()),
                ("population", population.into()),
            ])
        };
        let samples: Value = plot.samples.into_iter().map(fields).collect();
        Ok(Reply::new().field("samples", samples).text(move |_| picture.clone()))
    }

    /// Settled before the samples are taken, so that a slip does not waste them.
    fn file(&self) -> Result<Option<(Destination, PlotFormat)>> {
        let path = self.output.clone().unwrap_or("-".into());
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let format = match self.format.or(PlotFormat::from_str(&extension, true).ok()) {
            Some(format) => format,
            None if self.output.is_none() => return Ok(None),
            None if path.as_os_str() == "-" => PlotFormat::Csv,
            None => {
                let problem =
                    format!("cannot tell a plot's format from {}", quoted(&path.to_string_lossy()));
                return Err(Error::invalid(
                    problem,
                    "end the name in .svg or .csv, or give --format",
                ));
            }
        };
        Ok(Some((Destination { path }, format)))
    }

    fn measure(&self, shell: &Shell) -> Result<plot::Plot> {
        let mut universe = shell.universe().clone();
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
