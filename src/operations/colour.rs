//! Colour mode, and painting cells.

use sha2::{Digest, Sha256};

use super::argument::choices;
use super::change::{with_pattern, within};
use super::declaration::operation;
use crate::colour::Colour;
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::universe::Universe;

operation! {
    /// Turn colour mode on or off
    ///
    /// In colour mode a survivor keeps its colour, and a newborn gets the average of its live
    /// neighbours'. Cells start white. Colour never changes which cells live, but it cannot jump:
    /// every generation is computed until the pattern repeats.
    Edit "with_colour": WithColour -> Universe;
    optional {
        /// Turning it off forgets the colours
        #[parameter(positional = true)]
        mode: Option<bool>,
    }
}

impl WithColour {
    fn perform(&self, universe: &Universe) -> Result<Universe> {
        // Setting the same cells again would count as an edit, past which time cannot go back.
        match self.mode.filter(|is_on| *is_on != universe.pattern().is_coloured()) {
            Some(is_on) => with_pattern(universe, universe.pattern().with_colour(is_on)),
            None => Ok(universe.clone()),
        }
    }
}

operation! {
    /// Colour the live cells: one colour, a gradient, or at random
    ///
    /// This turns colour mode on.
    Edit "paint": Paint -> Universe;
    optional {
        /// Such as ff8800, 255,136,0 or orange
        #[parameter(positional = true, required_unless = "random")]
        colour: Option<Colour>,
        /// Fade to this colour across the region, or across the pattern
        #[parameter(value_name = "COLOUR")]
        to: Option<Colour>,
        /// Which way the gradient runs [default: right]
        #[parameter(requires = "to")]
        direction: Option<Direction>,
        /// Give each cell a bright colour of its own
        #[parameter(conflicts = &["colour", "to", "direction"])]
        random: bool,
        /// For random colours: the same seed gives the same colour to the same place
        #[parameter(value_name = "TEXT", conflicts = &["colour"])]
        seed: Option<String>,
        /// Only this rectangle, such as -50,-50,100,100
        region: Option<Rect>,
    }
}

/// Which way a gradient runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Direction {
    /// From left to right.
    Right,
    /// From top to bottom.
    Down,
    /// From top left to bottom right.
    Diagonal,
}
choices!(Direction { "right" => Right, "down" => Down, "diagonal" => Diagonal });

impl Paint {
    fn perform(&self, universe: &Universe) -> Result<Universe> {
        let pattern = universe.pattern();
        let part = within(&pattern.with_colour(false), self.region.as_ref())?;
        let painted = match (self.colour, self.to, self.region.clone().or_else(|| part.bounds())) {
            (Some(from), Some(to), Some(region)) => {
                let direction = self.direction.unwrap_or(Direction::Right);
                part.painted_by(|cell| gradient([from, to], direction, &region, cell))?
            }
            (Some(colour), ..) => part.painted(colour),
            (None, ..) => {
                let seed = self.seed.as_deref().unwrap_or_default();
                part.painted_by(|cell| random_colour(seed, cell))?
            }
        };
        with_pattern(universe, pattern.union(&painted)?)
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
