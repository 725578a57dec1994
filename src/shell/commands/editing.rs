//! Commands that change cells.

use super::{changed, examples};
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::geometry::{Int, Point, Rect, Symmetry};
use crate::rule::State;
use crate::shell::{Reply, Shell};
use crate::universe::{PasteMode, Pattern};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Bring one cell to life
    #[command(after_help = examples(&["set 0 0", "set -2^70 5 --colour orange"]))]
    Set {
        #[command(flatten)]
        cell: Position,
        /// The cell's colour; this turns colour mode on
        #[arg(long, alias = "color")]
        colour: Option<Colour>,
    },
    /// Kill one cell
    #[command(after_help = examples(&["unset 0 0"]))]
    Unset {
        #[command(flatten)]
        cell: Position,
    },
    /// Add a pattern, with its bounding box's top-left corner at X Y
    ///
    /// The pattern is first advanced, in the current rule and on an open plane, then transformed.
    #[command(after_help = examples(&[
        "paste glider 0 0",
        "paste glider 20 18 --transform rot180 --phase 2",
        "paste '2o$2o!' -5 -5 --mode xor",
    ]))]
    Paste(Paste),
    /// Move the whole pattern
    #[command(after_help = examples(&["shift 10 -2^40"]))]
    Shift {
        /// How far to the right
        dx: Int,
        /// How far down
        dy: Int,
    },
    /// Rotate or reflect the whole pattern about the cell 0 0
    #[command(after_help = examples(&["transform rot90", "transform flip-x"]))]
    Transform {
        /// rot90 (clockwise), rot180, rot270, flip-x (negates x), flip-y, transpose or anti-transpose
        #[arg(value_name = "T")]
        symmetry: Symmetry,
    },
    /// Keep only a region
    #[command(after_help = examples(&["crop --region -50,-50,100,100"]))]
    Crop {
        /// The rectangle to keep
        #[arg(long, value_name = "X,Y,W,H")]
        region: Rect,
    },
    /// Clear a region
    #[command(after_help = examples(&["erase --region 40,20,2^40,2^40"]))]
    Erase {
        /// The rectangle to clear
        #[arg(long, value_name = "X,Y,W,H")]
        region: Rect,
    },
}

#[derive(clap::Args)]
pub(crate) struct Position {
    /// The column; x grows to the right
    x: Int,
    /// The row; y grows downward
    y: Int,
}

impl From<Position> for Point {
    fn from(Position { x, y }: Position) -> Self {
        Self { x, y }
    }
}

#[derive(clap::Args)]
pub(crate) struct Paste {
    /// A file, a built-in name, RLE text, an apgcode or @NAME
    pattern: String,
    #[command(flatten)]
    corner: Position,
    /// Rotate or reflect it, as `transform` does
    #[arg(long, value_name = "T")]
    transform: Option<Symmetry>,
    /// Advance it by this many generations
    #[arg(long, value_name = "N")]
    phase: Option<Int>,
    /// How it combines with the cells in its bounding box
    #[arg(long, value_enum, ignore_case = true, default_value = "or")]
    mode: Mode,
    /// Give its cells this colour; this turns colour mode on
    #[arg(long, alias = "color")]
    colour: Option<Colour>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Mode {
    Or,
    Xor,
    And,
    Copy,
}

impl Command {
    pub(crate) fn run(self, shell: &mut Shell) -> Result<Reply> {
        let pattern = shell.universe().pattern();
        let edited = match self {
            Self::Set { cell, colour: None } => pattern.with_state(cell, State::ALIVE)?,
            Self::Set { cell, colour } => {
                let cell = Pattern::empty(shell.context()).with_state(cell, State::ALIVE)?;
                paste(pattern, &cell, PasteMode::Copy, colour)?
            }
            Self::Unset { cell } => pattern.with_state(cell, State::DEAD)?,
            Self::Paste(command) => command.apply(shell)?,
            Self::Shift { dx, dy } => pattern.shift(dx, dy),
            Self::Transform { symmetry } => pattern.transform(symmetry)?,
            Self::Crop { region } => pattern.crop(&region)?,
            Self::Erase { region } => pattern.erase(&region)?,
        };
        shell.set_pattern(edited)?;
        Ok(changed(shell))
    }
}

impl Paste {
    fn apply(self, shell: &Shell) -> Result<Pattern> {
        let phase = self.phase.unwrap_or_default();
        if phase.is_negative() {
            let hint = "for a periodic pattern, add the period";
            return Err(Error::invalid("--phase cannot be negative", hint));
        }
        let rule = shell.universe().rule().with_grid(None);
        let source = shell.open_in(&self.pattern, Some(&rule))?;
        let advanced = source.advanced(phase)?;
        let piece = advanced.pattern().transform(self.transform.unwrap_or_default())?;
        let corner = piece.bounds().map(|bounds| bounds.corner()).unwrap_or_default();
        let Point { x, y } = &Point::from(self.corner) - &corner;
        let mode = match self.mode {
            Mode::Or => PasteMode::Or,
            Mode::Xor => PasteMode::Xor,
            Mode::And => PasteMode::And,
            Mode::Copy => PasteMode::Copy,
        };
        paste(shell.universe().pattern(), &piece.shift(x, y), mode, self.colour)
    }
}

/// Colour mode stays as it is, unless a colour is asked for.
fn paste(
    onto: &Pattern,
    piece: &Pattern,
    mode: PasteMode,
    colour: Option<Colour>,
) -> Result<Pattern> {
    match colour {
        Some(colour) => onto.with_colour(true).paste(&piece.painted(colour), mode),
        None => onto.paste(&piece.with_colour(onto.is_coloured()), mode),
    }
}
