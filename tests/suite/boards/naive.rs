//! A naive stepper for colours and bounded grids. It shares no code with the product.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use proptest::prelude::*;

use crate::oracle::Cells;

pub type Colours = BTreeMap<(i64, i64), [u8; 3]>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Joins {
    None,
    /// With the shift of the top and bottom edges, and that of the left and right.
    Torus(i64, i64),
    /// The top and bottom edges are twisted, and perhaps shifted by one.
    KleinAcross(i64),
    KleinDown(i64),
    Cross,
    Sphere,
}

/// A side of 0 is infinite.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub width: i64,
    pub height: i64,
    pub joins: Joins,
}

pub const PLANE: Surface = Surface { width: 0, height: 0, joins: Joins::None };

/// How many kinds `Surface::of_kind` makes.
pub const KINDS: usize = 14;

impl Surface {
    pub fn of_kind(kind: usize, width: i64, height: i64, shift: i64) -> Self {
        let even = |side: i64| side + side % 2;
        let (width, height, joins) = [
            (width, height, Joins::None),
            (width, height, Joins::Torus(0, 0)),
            (width, height, Joins::Torus(shift % width, 0)),
            (width, height, Joins::Torus(0, shift % height)),
            (width, height, Joins::KleinAcross(0)),
            (width, height, Joins::KleinDown(0)),
            (even(width), height, Joins::KleinAcross(1)),
            (width, even(height), Joins::KleinDown(1)),
            (width, height, Joins::Cross),
            (width, width, Joins::Sphere),
            (0, height, Joins::Torus(0, 0)),
            (width, 0, Joins::Torus(0, 0)),
            (0, height, Joins::None),
            (width, 0, Joins::None),
        ][kind];
        Self { width, height, joins }
    }

    pub fn any(sides: RangeInclusive<i64>) -> impl Strategy<Value = Self> {
        (0..KINDS, sides.clone(), sides, -50i64..50)
            .prop_map(|(kind, width, height, shift)| Self::of_kind(kind, width, height, shift))
    }

    pub fn suffix(&self) -> String {
        let Self { width, height, joins } = self;
        let shift = |by: &i64| if *by == 0 { String::new() } else { format!("{by:+}") };
        match joins {
            Joins::None => format!(":P{width},{height}"),
            Joins::Torus(across, down) => {
                format!(":T{width}{},{height}{}", shift(across), shift(down))
            }
            Joins::KleinAcross(by) => format!(":K{width}*{},{height}", shift(by)),
            Joins::KleinDown(by) => format!(":K{width},{height}*{}", shift(by)),
            Joins::Cross => format!(":C{width},{height}"),
            Joins::Sphere => format!(":S{width}"),
        }
    }

    /// Moves cells from around the origin to around the top-left corner, wrapping as on a torus,
    /// so that they straddle every edge.
    pub fn over_corners(&self, cells: &Cells, back: i64) -> Cells {
        let wrap =
            |at: i64, side: i64| (at - back).checked_rem_euclid(side).unwrap_or(at) - side / 2;
        cells.iter().map(|(x, y)| (wrap(*x, self.width), wrap(*y, self.height))).collect()
    }

    /// The cell that is seen at a position on the grid or just outside it.
    fn seen_at(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let Self { width, height, joins } = *self;
        let (i, j) = (x + width / 2, y + height / 2);
        let past = |at: i64, side: i64| at.checked_div_euclid(side).unwrap_or(0);
        let (past_x, past_y) = (past(i, width), past(j, height));
        let (i, j) = match joins {
            _ if (past_x, past_y) == (0, 0) => (i, j),
            Joins::None => return None,
            Joins::Torus(across, down) => (i + past_y * across, j + past_x * down),
            Joins::Cross | Joins::Sphere if past_x != 0 && past_y != 0 => (i - past_x, j - past_y),
            Joins::KleinAcross(by) if past_y != 0 => (width - 1 - by - i, j),
            Joins::KleinDown(by) if past_x != 0 => (i, height - 1 - by - j),
            Joins::KleinAcross(_) | Joins::KleinDown(_) => (i, j),
            Joins::Cross if past_y != 0 => (width - 1 - i, j),
            Joins::Cross => (i, height - 1 - j),
            Joins::Sphere if past_y != 0 => (j - past_y, i),
            Joins::Sphere => (j, i - past_x),
        };
        let wrap = |at: i64, side: i64| at.checked_rem_euclid(side).unwrap_or(at) - side / 2;
        Some((wrap(i, width), wrap(j, height)))
    }

    /// From NW to SE, row by row.
    fn neighbourhood(&self, (x, y): (i64, i64)) -> [Option<(i64, i64)>; 9] {
        std::array::from_fn(|place| {
            self.seen_at(x + place as i64 % 3 - 1, y + place as i64 / 3 - 1)
        })
    }

    /// One generation, with `rule` as for `oracle::step`.
    pub fn step(&self, live: &Colours, rule: impl Fn(usize) -> bool) -> Colours {
        let near = live.keys().flat_map(|cell| self.neighbourhood(*cell)).flatten();
        let next = |cell: (i64, i64)| {
            let seen = self.neighbourhood(cell).map(|place| live.get(&place?));
            let parents: Vec<&[u8; 3]> = seen.into_iter().flatten().collect();
            let average = |channel: usize| {
                let sum: usize = parents.iter().map(|colour| usize::from(colour[channel])).sum();
                (sum / parents.len()) as u8
            };
            rule(seen.iter().fold(0, |bits, colour| bits << 1 | usize::from(colour.is_some())))
                .then(|| (cell, seen[4].copied().unwrap_or_else(|| [0, 1, 2].map(average))))
        };
        near.collect::<BTreeSet<_>>().into_iter().filter_map(next).collect()
    }

    pub fn run(&self, cells: &Cells, rule: impl Fn(usize) -> bool, generations: u32) -> Cells {
        let white = cells.iter().map(|cell| (*cell, [255; 3])).collect();
        (0..generations).fold(white, |live, _| self.step(&live, &rule)).into_keys().collect()
    }
}
