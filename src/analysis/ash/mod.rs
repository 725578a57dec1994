//! Proves that a pattern has settled: that it is periodic parts which can never meet.
//!
//! Cells that share no neighbour cannot affect each other. So `separator` runs the pattern for a
//! short while, the *horizon*, and groups the cells that come that close. Each part must come
//! back to its shape when run alone, and `paths` checks the rest of time by geometry.

mod census;
mod islands;
mod lifespan;
mod paths;
mod separator;
mod streams;

use std::sync::Arc;

use ahash::AHashMap;
pub(super) use census::Census;
pub use census::Tally;
pub(crate) use census::common_name;
pub(super) use lifespan::{Timeline, earliest};
pub(super) use separator::{PeriodicPart, Separator, Separator as Sorter};

use super::cells::{Cell, Listing};
use super::work::Work;
use crate::error::Result;
use crate::geometry::{Int, Point};

/// Periodic parts, as they stand in one generation.
pub(super) struct Ash {
    generation: Int,
    /// The parts of one class have the same period and displacement.
    classes: Vec<Vec<Placed>>,
}

struct Placed {
    part: Arc<PeriodicPart>,
    /// Where the first cell of its first phase lies.
    origin: Point,
}

/// What a look at one generation shows.
pub(super) enum Verdict {
    Settled(Ash),
    /// There are only periodic parts, and some may meet, but not for this many generations.
    QuietFor(Int),
    Unproved,
}

impl Separator {
    /// Looks at one generation on the infinite plane. No part of a period beyond `horizon` is seen.
    pub(super) fn inspect(
        &mut self,
        listing: &Listing,
        generation: &Int,
        horizon: usize,
        work: &mut Work<'_>,
    ) -> Result<Verdict> {
        let Some(groups) = self.group_with_sparks(&listing.cells, horizon, work)? else {
            return Ok(Verdict::Unproved);
        };
        let mut classes: Vec<Vec<Placed>> = Vec::new();
        let mut class_of: AHashMap<(usize, Cell), usize> = AHashMap::new();
        for cells in groups {
            let Some(part) = self.part(&cells, horizon, work)? else {
                return Ok(Verdict::Unproved);
            };
            let class = class_of.entry((part.orbit.period(), part.orbit.displacement));
            let class = *class.or_insert_with(|| {
                classes.push(Vec::new());
                classes.len() - 1
            });
            classes[class].push(Placed { part, origin: listing.position(cells[0]) });
        }
        Ash { generation: generation.clone(), classes }.verdict(horizon, work)
    }
}

impl Ash {
    pub(super) fn generation(&self) -> &Int {
        &self.generation
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &PeriodicPart> {
        self.classes.iter().flatten().map(|placed| &*placed.part)
    }

    /// A period that every part has.
    pub(super) fn common_period(&self) -> Int {
        let periods = self.classes.iter().map(|class| Int::from(class[0].part.orbit.period()));
        periods.fold(Int::ONE, |common, period| &common * quotient(&period, &common.gcd(&period)))
    }

    /// How far everything moves in the common period; `None` if the parts move apart.
    pub(super) fn common_displacement(&self) -> Option<Point> {
        let period = self.common_period();
        let mut moves = self.classes.iter().map(|class| class[0].at(&period).1);
        let first = moves.next().unwrap_or_default();
        moves.all(|moved| moved == first).then_some(first)
    }

    /// The cells of any generation, past or future, if every part had always kept to its cycle.
    pub(super) fn cells_at(&self, generation: &Int) -> Vec<Point> {
        let time = generation - &self.generation;
        let mut cells = Vec::new();
        for placed in self.classes.iter().flatten() {
            let (phase, moved) = placed.at(&time);
            let origin = &placed.origin + &moved;
            cells.extend(phase.iter().map(|cell| &origin + &cell.to_point()));
        }
        cells
    }
}

impl Placed {
    /// The phase at a time, and how far the whole periods before it have moved the part.
    fn at(&self, time: &Int) -> (&[Cell], Point) {
        let orbit = &self.part.orbit;
        let (periods, phase) =
            time.div_mod_floor(&orbit.period().into()).expect("a period is not 0");
        let phase: usize = phase.to().expect("a phase is less than the period");
        (&orbit.phases[phase], orbit.displacement.to_point().map(|moved| moved * &periods))
    }
}

/// Rounds down. The divisor is not zero.
pub(super) fn quotient(dividend: &Int, divisor: &Int) -> Int {
    dividend.div_mod_floor(divisor).expect("the divisor is not zero").0
}
