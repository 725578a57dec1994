//! Commands that draw in the terminal.

mod play;
mod plot;
mod show;

use std::io::{self, IsTerminal};

use crossterm::terminal;
use ratatui::layout::Size;

use super::pictures::{ThemeName, dimensions};
use super::{changed, examples, loads_patterns, query};
use crate::error::{Error, Result};
use crate::render::Depth;
use crate::shell::console::wants_colour;
use crate::shell::{Reply, Shell, viewer};

/// The size assumed where output is not a terminal.
const USUAL_SCREEN: Size = Size::new(80, 24);

/// The most columns or rows in a picture made of characters.
const MAX_TEXT_SIDE: u16 = 1000;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Draw the pattern in the terminal, zoomed out to fit
    #[command(args = query(), after_help = examples(&[
        "show",
        "show --region 0,0,60,40",
        "show gosper-gun --at 2^40",
    ]))]
    Show(show::Show),
    /// Watch and edit the pattern, full screen; `?` there lists the keys
    #[command(args = loads_patterns(), after_help = examples(&["view", "view acorn --at 1000"]))]
    View {
        /// The colours
        #[arg(long, value_enum, default_value_t)]
        theme: ThemeName,
    },
    /// Advance the pattern as an animation in the terminal, until Ctrl-C
    #[command(after_help = examples(&["play", "play 100 --delay 0.05", "play gosper-gun"]))]
    Play(play::Play),
    /// Draw population against generation, in the terminal or as SVG or CSV
    #[command(args = query(), after_help = examples(&[
        "plot --to 5206",
        "plot gosper-gun --to 2^40 --log",
        "plot r-pentomino --to 1103 --output population.svg",
    ]))]
    Plot(plot::Plot),
}

impl Command {
    pub(crate) fn run(self, shell: &mut Shell) -> Result<Reply> {
        match self {
            Self::Show(show) => show.run(shell),
            Self::View { theme } => {
                if shell.is_capturing() || !io::stdout().is_terminal() {
                    let hint = "`show` draws as text, and `save` makes a picture";
                    return Err(Error::invalid("`view` needs a terminal to itself", hint));
                }
                viewer::run(shell, theme.theme(), colour_depth(shell))?;
                Ok(changed(shell))
            }
            Self::Play(play) => play.run(shell),
            Self::Plot(plot) => plot.run(shell),
        }
    }
}

/// The colours that a reply may use.
fn colour_depth(shell: &Shell) -> Depth {
    match std::env::var("COLORTERM").as_deref() {
        _ if shell.is_capturing() || !wants_colour(&io::stdout()) => Depth::None,
        Ok("truecolor" | "24bit") => Depth::Full,
        _ => Depth::Indexed,
    }
}

/// The room for a picture: the screen, less a few lines for a caption and the prompt.
fn room(shell: &Shell) -> Size {
    let known = io::stdout().is_terminal().then(terminal::size).and_then(Result::ok);
    let screen =
        known.filter(|(columns, rows)| *columns > 0 && *rows > 0).map_or(USUAL_SCREEN, Size::from);
    // What is captured may be shown in one of the viewer's panels.
    let (columns, rows) = if shell.is_capturing() { (4, 5) } else { (0, 3) };
    let less = |side: u16, spared: u16| side.saturating_sub(spared).clamp(1, MAX_TEXT_SIDE);
    Size::new(less(screen.width, columns), less(screen.height, rows))
}

/// Reads `COLUMNSxROWS`.
fn text_size(text: &str) -> Result<Size> {
    let (columns, rows) = dimensions(text)?;
    if columns.max(rows) > MAX_TEXT_SIDE.into() {
        let problem = format!("--size is past the limit of {MAX_TEXT_SIDE} characters a side");
        return Err(Error::limit(problem, "for more detail, save a picture"));
    }
    Ok(Size::new(columns as u16, rows as u16))
}
