//! The eight rotations and reflections of the square grid.

use std::fmt;
use std::str::FromStr;

use super::plane::{Point, Rect};
use crate::error::{Error, Result};
use crate::phrase::quoted;

/// A rotation or reflection about the cell (0, 0).
///
/// ```
/// use lifeleap::{Point, Symmetry};
///
/// let turn: Symmetry = "rot90".parse()?;
/// assert_eq!(turn.apply(&Point::new(1, 0)), Point::new(0, 1));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Symmetry {
    /// No change.
    #[default]
    Identity,
    /// A quarter turn clockwise.
    Rot90,
    /// A half turn.
    Rot180,
    /// A quarter turn anticlockwise.
    Rot270,
    /// Negates x.
    FlipX,
    /// Negates y.
    FlipY,
    /// Swaps x and y.
    Transpose,
    /// Swaps x and y, and negates both.
    AntiTranspose,
}

/// A symmetry as steps: first swap the axes, then negate.
#[derive(Clone, Copy)]
pub(crate) struct Moves {
    pub(crate) swap: bool,
    pub(crate) negate_x: bool,
    pub(crate) negate_y: bool,
}

impl Symmetry {
    /// All eight, the identity first.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::Rot90,
        Self::Rot180,
        Self::Rot270,
        Self::FlipX,
        Self::FlipY,
        Self::Transpose,
        Self::AntiTranspose,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Identity => "identity",
            Self::Rot90 => "rot90",
            Self::Rot180 => "rot180",
            Self::Rot270 => "rot270",
            Self::FlipX => "flip-x",
            Self::FlipY => "flip-y",
            Self::Transpose => "transpose",
            Self::AntiTranspose => "anti-transpose",
        }
    }

    pub(crate) fn moves(self) -> Moves {
        use Symmetry::*;
        Moves {
            swap: matches!(self, Rot90 | Rot270 | Transpose | AntiTranspose),
            negate_x: matches!(self, Rot90 | Rot180 | FlipX | AntiTranspose),
            negate_y: matches!(self, Rot180 | Rot270 | FlipY | AntiTranspose),
        }
    }

    /// Where the cell goes.
    pub fn apply(self, cell: &Point) -> Point {
        let Moves { swap, negate_x, negate_y } = self.moves();
        let (x, y) = if swap { (&cell.y, &cell.x) } else { (&cell.x, &cell.y) };
        Point::new(if negate_x { -x } else { x.clone() }, if negate_y { -y } else { y.clone() })
    }

    pub(crate) fn apply_to_rect(self, rect: &Rect) -> Rect {
        let image = |cell: Point| {
            let Point { x, y } = self.apply(&cell);
            Rect::new(x, y, 1, 1)
        };
        image(rect.corner()).hull(&image(rect.end().map(|at| at - 1)))
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
        Self::ALL.into_iter().find(|known| plain(known.name()) == plain(text)).ok_or_else(|| {
            let problem = format!("{} is not a transform", quoted(text));
            Error::invalid(problem, format!("use one of {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
