//! Commands for colour mode.

use sha2::{Digest, Sha256};

use super::{Region, changed, examples};
use crate::colour::Colour;
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::shell::{Reply, Shell};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Turn colour mode on or off, or say which it is
    ///
    /// In colour mode a survivor keeps its colour, and a newborn gets the average of its live
    /// neighbours'. Cells start white. Colour never changes which cells live, but it cannot jump:
    /// every generation is computed until the pattern repeats.
    #[command(alias = "color", after_help = examples(&["colour on", "colour off"]))]
    Colour {
        /// Turning it off forgets the colours
        mode: Option<Mode>,
    },
    /// Colour the live cells: one colour, a gradient, or at random
    ///
    /// This turns colour mode on.
    #[command(after_help = examples(&[
        "paint orange",
        "paint ff8800 --region 0,0,10,10",
        "paint red --to blue --direction down",
        "paint --random --seed 7",
    ]))]
    Paint(Paint),
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Mode {
    On,
    Off,
}

#[derive(clap::Args)]
pub(crate) struct Paint {
    /// Such as ff8800, 255,136,0 or orange
    #[arg(required_unless_present = "random")]
    colour: Option<Colour>,
    /// Fade to this colour across the region, or across the pattern
    #[arg(long, value_name = "COLOUR")]
    to: Option<Colour>,
    /// Which way the gradient runs [default: right]
    #[arg(long, requires = "to")]
    direction: Option<Direction>,
    /// Give each cell a bright colour of its own
    #[arg(long, conflicts_with_all = ["colour", "to", "direction"])]
    random: bool,
    /// With --random: the same seed gives the same colour to the same place
    #[arg(long, value_name = "TEXT", conflicts_with = "colour")]
    seed: Option<String>,
    #[command(flatten)]
    region: Region,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Direction {
    Right,
    Down,
    Diagonal,
}

impl Command {
    pub(crate) fn run(self, shell: &mut Shell) -> Result<Reply> {
        let is_on = shell.universe().pattern().is_coloured();
        let word = |is_on: bool| if is_on { "on" } else { "off" };
        match self {
            Self::Colour { mode: None } => {
                Ok(Reply::new().field("colour", is_on).text(move |_| word(is_on).to_owned()))
            }
            Self::Colour { mode: Some(mode) } => {
                let wanted = mode == Mode::On;
                // Setting the same pattern again would count as an edit, which `goto` cannot pass.
                if wanted != is_on {
                    shell.set_pattern(shell.universe().pattern().with_colour(wanted))?;
                }
                Ok(Reply::status(move |_| format!("colour is {}", word(wanted))))
            }
            Self::Paint(paint) => paint.run(shell),
        }
    }
}

impl Paint {
    fn run(self, shell: &mut Shell) -> Result<Reply> {
        let pattern = shell.universe().pattern();
        let part = self.region.of(&pattern.with_colour(false))?;
        let painted = match (self.colour, self.to, self.region.region.or_else(|| part.bounds())) {
            (Some(from), Some(to), Some(region)) => {
                let direction = self.direction.unwrap_or(Direction::Right);
                part.painted_by(|cell| gradient([from, to], direction, &region, cell))?
            }
            (Some(colour), ..) => part.painted(colour),
            (None, ..) => {
                let seed = self.seed.unwrap_or_default();
                part.painted_by(|cell| random_colour(&seed, cell))?
            }
        };
        shell.set_pattern(pattern.union(&painted)?)?;
        Ok(changed(shell))
    }
}

/// The first colour at the region's start and the second at its end, each channel rounded down.
fn gradient([from, to]: [Colour; 2], direction: Direction, region: &Rect, cell: &Point) -> Colour {
    let along = |x: Int, y: Int| match direction {
        Direction::Right => x,
        Direction::Down => y,
        Direction::Diagonal => x + y,
    };
    let position = along(&cell.x - &region.x, &cell.y - &region.y);
    let length = along(&region.width - 1, &region.height - 1);
    let mix = |from: u8, to: u8| {
        let rise = &position * (i64::from(to) - i64::from(from));
        let share = rise.div_mod_floor(&length).map(|(share, _)| share).unwrap_or_default();
        (share + i64::from(from)).low_bits(8) as u8
    };
    Colour::new(mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue))
}

/// A fully saturated colour, since averaging soon dulls them.
fn random_colour(seed: &str, cell: &Point) -> Colour {
    let digest = Sha256::digest(format!("{} {} {seed}", cell.x, cell.y));
    let mut channels = [255, digest[0], 0];
    channels.swap(0, usize::from(digest[1] % 2));
    channels.rotate_left(usize::from(digest[2] % 3));
    let [red, green, blue] = channels;
    Colour::new(red, green, blue)
}
