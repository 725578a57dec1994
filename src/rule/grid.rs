//! Bounded grids: their suffix, such as `T96,72`, their extent, and how their edges join.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::geometry::{Int, Point, Rect};
use crate::phrase::quoted;

/// Leaves room in an `i64` for any sum of a position, a side and a shift.
const MAX_GRID_SIDE: i64 = 1 << 60;

pub(super) const HINT: &str =
    "write a grid such as :P20,15 (dead edges), :T20,15 (torus), :K20*,15, :C20,15 or :S20";

/// How a grid's edges join.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topology {
    Plane,
    Torus,
    KleinBottle,
    CrossSurface,
    Sphere,
}

const LETTERS: [(char, Topology); 5] = [
    ('P', Topology::Plane),
    ('T', Topology::Torus),
    ('K', Topology::KleinBottle),
    ('C', Topology::CrossSurface),
    ('S', Topology::Sphere),
];

/// A grid with edges, centred on the origin. It reads and prints as a rule's suffix after the `:`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    topology: Topology,
    across: Side,
    down: Side,
}

/// One axis, and what happens to a position along it on crossing an edge that runs along it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Side {
    /// 0 is infinite.
    length: i64,
    is_twisted: bool,
    shift: i64,
}

impl Grid {
    pub(crate) fn topology(&self) -> Topology {
        self.topology
    }

    /// 0 if the grid is infinitely wide.
    pub(crate) fn width(&self) -> u64 {
        self.across.length as u64
    }

    /// 0 if the grid is infinitely high.
    pub(crate) fn height(&self) -> u64 {
        self.down.length as u64
    }

    /// Whether neither side is infinite.
    pub(crate) fn is_finite(&self) -> bool {
        self.width() > 0 && self.height() > 0
    }

    /// Whether each edge meets the opposite one, with no twist and no shift.
    pub(crate) fn is_plain_torus(&self) -> bool {
        self.topology == Topology::Torus && self.across.shift == 0 && self.down.shift == 0
    }

    /// With any shorter or infinite side made this long.
    pub(super) fn at_least(self, length: i64) -> Self {
        let raised = |side: Side| Side { length: side.length.max(length), ..side };
        Self { across: raised(self.across), down: raised(self.down), ..self }
    }

    /// The top-left cell; 0 on an infinite side.
    pub(crate) fn corner(&self) -> Point {
        Point::new(-(self.across.length / 2), -(self.down.length / 2))
    }

    /// The part of a rectangle that lies on the grid.
    pub(crate) fn clip(&self, rect: &Rect) -> Option<Rect> {
        let span = |side: &Side, start: &Int, length: &Int| match side.length {
            0 => (start.clone(), length.clone()),
            finite => (Int::from(-(finite / 2)), Int::from(finite)),
        };
        let (x, width) = span(&self.across, &rect.x, &rect.width);
        let (y, height) = span(&self.down, &rect.y, &rect.height);
        rect.intersection(&Rect { x, y, width, height })
    }

    /// The cell that is read for a position on the grid or one step outside; `None` for the
    /// background. Both count from [`Grid::corner`].
    pub(crate) fn source(&self, i: i64, j: i64) -> Option<(i64, i64)> {
        let (across, down) = (&self.across, &self.down);
        let last = across.length - 1;
        match (self.topology, across.overshoot(i), down.overshoot(j)) {
            (_, 0, 0) => Some((i, j)),
            (Topology::Plane, ..) => None,
            (Topology::CrossSurface | Topology::Sphere, past_x, past_y) if past_x * past_y != 0 => {
                Some((i - past_x, j - past_y))
            }
            (Topology::Sphere, 0, past_y) => Some((if past_y < 0 { 0 } else { last }, i)),
            (Topology::Sphere, past_x, _) => Some((j, if past_x < 0 { 0 } else { last })),
            (_, past_x, past_y) => Some((across.carry(i, past_y), down.carry(j, past_x))),
        }
    }
}

impl Side {
    /// -1 before the start, 1 past the end, and 0 on the grid.
    fn overshoot(&self, position: i64) -> i64 {
        if self.length == 0 {
            0
        } else {
            i64::from(position >= self.length) - i64::from(position < 0)
        }
    }

    /// Where a position along this axis lands, given the overshoot along the other.
    fn carry(&self, position: i64, crossing: i64) -> i64 {
        let moved = match crossing {
            0 => position,
            _ if self.is_twisted => self.length - 1 - self.shift - position,
            _ => position + crossing * self.shift,
        };
        moved.checked_rem_euclid(self.length).unwrap_or(moved)
    }

    /// Reads `10`, `10*`, `10-2` or `10*+1`.
    fn parse(text: &str) -> Result<Self, String> {
        let number = |text: &str| {
            let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
            match digits.chars().find(|found| !found.is_ascii_digit()) {
                Some(found) => Err(format!("unexpected {found:?} in the grid")),
                None if digits.is_empty() => Err("the grid lacks a number".to_owned()),
                None => (text.parse().ok())
                    .filter(|value| (-MAX_GRID_SIDE..=MAX_GRID_SIDE).contains(value))
                    .ok_or_else(|| "a grid's numbers go up to 2^60".to_owned()),
            }
        };
        let (size, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        Ok(Self {
            length: number(size.strip_suffix('*').unwrap_or(size))?,
            is_twisted: size.ends_with('*'),
            shift: if shift.is_empty() { 0 } else { number(shift)? },
        })
    }
}

/// Reads a suffix with no spaces. The error is the reason alone.
pub(super) fn parse(text: &str) -> Result<Grid, String> {
    let mut rest = text.chars();
    let letter = rest.next().map(|letter| letter.to_ascii_uppercase());
    let known = LETTERS.into_iter().find(|(known, _)| Some(*known) == letter);
    let (_, topology) = known.ok_or("a grid starts with P, T, K, C or S")?;
    let mut sides = match rest.as_str().split_once(',') {
        Some((across, down)) => [Side::parse(across)?, Side::parse(down)?],
        None => {
            let across = Side::parse(rest.as_str())?;
            [across, Side { length: across.length, is_twisted: false, shift: 0 }]
        }
    };
    if topology == Topology::KleinBottle && !sides[0].is_twisted {
        sides[1].is_twisted = true;
    }
    if let Some(reason) = fault(topology, &sides) {
        return Err(reason.into());
    }
    for side in sides.iter_mut().filter(|side| side.shift != 0) {
        // Other shifts of a twisted edge only move the pattern sideways, so Golly drops them too.
        side.shift = if side.is_twisted { 1 - side.length % 2 } else { side.shift % side.length };
    }
    if topology == Topology::CrossSurface {
        sides = sides.map(|side| Side { is_twisted: true, ..side });
    }
    Ok(Grid { topology, across: sides[0], down: sides[1] })
}

fn fault(topology: Topology, sides: &[Side; 2]) -> Option<&'static str> {
    use Topology::*;
    let count = |test: fn(&Side) -> bool| sides.iter().filter(|side| test(side)).count();
    let (twists, shifts) = (count(|side| side.is_twisted), count(|side| side.shift != 0));
    let is_infinite = count(|side| side.length == 0) > 0;
    Some(match topology {
        KleinBottle if twists > 1 => "a Klein bottle has only one `*`",
        KleinBottle if count(|side| side.shift != 0 && !side.is_twisted) > 0 => {
            "a Klein bottle's shift goes on the side with the `*`"
        }
        Plane | Torus | CrossSurface | Sphere if twists > 0 => "only a Klein bottle takes a `*`",
        Plane | CrossSurface | Sphere if shifts > 0 => "only a torus or Klein bottle takes a shift",
        KleinBottle | CrossSurface | Sphere if is_infinite => {
            "only a plane or torus can have an infinite side"
        }
        Sphere if sides[0].length != sides[1].length => "a sphere must be square",
        Torus if shifts > 1 => "only one side can have a shift",
        Torus if shifts > 0 && is_infinite => "an infinite tube takes no shift",
        _ => return None,
    })
}

impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text.strip_prefix(':').unwrap_or(text)).map_err(|reason| {
            Error::invalid(format!("invalid grid {}: {reason}", quoted(text)), HINT)
        })
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |side: &Side| {
            let is_starred = side.is_twisted && self.topology == Topology::KleinBottle;
            let shift = if side.shift == 0 { String::new() } else { format!("{:+}", side.shift) };
            format!("{}{}{shift}", side.length, if is_starred { "*" } else { "" })
        };
        let (letter, _) = LETTERS[self.topology as usize];
        match self.topology {
            Topology::Sphere => write!(formatter, "{letter}{}", side(&self.across)),
            _ => write!(formatter, "{letter}{},{}", side(&self.across), side(&self.down)),
        }
    }
}
