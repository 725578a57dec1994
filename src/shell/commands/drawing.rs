//! Commands that draw in the terminal.

use std::io::{self, IsTerminal};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use crossterm::cursor::{MoveDown, MoveUp};

use super::adapter::Command;
use super::files::saved;
use super::play::Play;
use crate::error::{Error, Result};
use crate::operations::{Argument, OptionField, Plot, Show, ThemeName};
use crate::shell::graphics::{self, GraphicsChoice, Stay};
use crate::shell::reply::Reply;
use crate::shell::screen::{colour_depth, room};
use crate::shell::session::Shell;
use crate::shell::status;
use crate::shell::subjects::Subjects;
use crate::shell::viewer::{self, ViewerSettings};

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::of(|shell, options, matches| {
            show(shell, &options, matches.get_one(graphics::FLAG).copied())
        })
        .with(|syntax| syntax.arg(graphics::flag().conflicts_with("blocks")))
        .summary("Draw the pattern in the terminal, zoomed out to fit")
        .examples(&["show", "show --region 0,0,60,40", "show gosper-gun --at 2^40"]),
        Command::on_shell("view", View::run).examples(&["view", "view acorn --at 1000"]),
        Command::on_shell("play", Play::run).examples(&[
            "play",
            "play 100 --delay 0.05",
            "play gosper-gun",
        ]),
        Command::of(|shell, options, _| plot(shell, &options))
            .summary("Draw population against generation, in the terminal or as SVG or CSV")
            .with_arguments(&["output"], |output| output.short('o'))
            .with_arguments(&["format"], |format| {
                format.help(
                    "The format, whatever the extension says; with no file, to standard output",
                )
            })
            .examples(&[
                "plot --to 5206",
                "plot gosper-gun --to 2^40 --log",
                "plot r-pentomino --to 1103 --output population.svg",
            ]),
    ]
}

fn show(shell: &Shell, show: &Show, choice: Option<GraphicsChoice>) -> Result<Reply> {
    let (universe, is_captured) = (shell.universe(), shell.is_capturing());
    let is_text = is_captured || shell.json || show.blocks || universe.pattern().is_empty();
    // LIFELEAP_GRAPHICS describes the terminal, so a pipe gets pixels only with --graphics.
    let is_seen = choice.is_some() || io::stdout().is_terminal();
    let Some(protocol) =
        (is_seen && !is_text).then(|| graphics::protocol(choice)).transpose()?.flatten()
    else {
        let drawing = show.draw(universe, room(is_captured), colour_depth(is_captured))?;
        return Ok(Reply::new().contents(drawing));
    };
    let font = graphics::font();
    let (image, note) = show.draw_pixels(universe, room(false), font)?;
    let rows = image.height.div_ceil(font.height.into());
    let picture = protocol.encode(image, Stay::ForGood, shell.control())?;
    // Protocols differ in how they scroll, so room is made first.
    let (blank, up, down) = ("\n".repeat(rows), MoveUp(rows as u16), MoveDown(rows as u16));
    let note = note.map(|note| note + "\n").unwrap_or_default();
    Ok(Reply::new().stream(move |output, _| write!(output, "{blank}{up}{picture}{down}{note}")))
}

/// Only a plot that is drawn in the terminal has its samples as fields.
fn plot(shell: &Shell, plot: &Plot) -> Result<Reply> {
    let is_captured = shell.is_capturing();
    let graph = plot.draw(shell.universe(), room(is_captured), colour_depth(is_captured))?;
    Ok(match (graph.contents().cloned(), &plot.output) {
        (Some(drawing), None) if plot.format.is_none() => {
            Reply::of("samples", &graph.sample_list()).contents(drawing)
        }
        (Some(contents), _) => Reply::new().contents(contents),
        (None, file) => file.as_deref().map(saved).unwrap_or_default(),
    })
}

/// Watch and edit the pattern, full screen; `?` there lists the keys
#[derive(clap::Args)]
#[command(args = Subjects::Loaded.arguments())]
struct View {
    /// The colours
    #[arg(long, default_value = "dark", value_parser = theme_names())]
    theme: ThemeName,
    /// Fit to most of the cells, and leave out the few that are far away
    #[arg(long)]
    core: bool,
    #[arg(long, value_name = "KIND", help = graphics::HELP)]
    graphics: Option<GraphicsChoice>,
}

fn theme_names() -> impl TypedValueParser<Value = ThemeName> {
    PossibleValuesParser::new(["dark", "light"])
        .try_map(|name| ThemeName::read(&Argument::Text(name)))
}

impl View {
    fn run(&self, shell: &mut Shell) -> Result<Reply> {
        if shell.is_capturing() || !io::stdout().is_terminal() {
            let hint = "`show` draws as text, and `save` makes a picture";
            return Err(Error::invalid("`view` needs a terminal to itself", hint));
        }
        let (theme, protocol) = (self.theme.theme(), graphics::protocol(self.graphics)?);
        viewer::run(
            shell,
            &ViewerSettings { theme, depth: colour_depth(false), protocol, frames_core: self.core },
        )?;
        Ok(status::changed(shell.universe()))
    }
}
