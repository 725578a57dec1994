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
pub(super) use separator::{PeriodicPart, Separation, Separator};

use super::cells::{Cell, Listing};
use super::numbers::lcm;
use super::work::Work;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::rule::Rule;
use crate::universe::{Builder, Context, Pattern};

/// Periodic parts, as they stand in one generation.
pub(super) struct Ash {
    generation: Int,
    /// The parts of one class have the same period and displacement.
    classes: Vec<Vec<Placed>>,
}

/// A periodic part, where it lies.
#[derive(Clone)]
pub(super) struct Placed {
    pub(super) part: Arc<PeriodicPart>,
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
        periods.fold(Int::ONE, |common, period| lcm(&common, &period))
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
        self.classes.iter().flatten().flat_map(|placed| placed.cells_at(&time)).collect()
    }

    /// For a generation in which the parts are apart.
    pub(super) fn population_at(&self, generation: &Int) -> Int {
        let time = generation - &self.generation;
        self.classes.iter().flatten().map(|placed| Int::from(placed.at(&time).0.len())).sum()
    }

    pub(super) fn census(&self, rule: &Rule, control: &Control) -> Result<Census> {
        let (separator, mut census) = (Separator::new(rule, &self.generation), Census::default());
        for part in self.parts() {
            census.add(separator.objects(part, control)?, 1);
        }
        Ok(census)
    }
}

impl Placed {
    /// The periodic parts that were found in a listing.
    pub(super) fn all(parts: Vec<(Cell, Arc<PeriodicPart>)>, listing: &Listing) -> Vec<Self> {
        parts
            .into_iter()
            .map(|(first, part)| Self { part, origin: listing.position(first) })
            .collect()
    }

    /// The cells of the `parts` at any time, past or future, if each had always kept to its cycle.
    pub(super) fn pattern_at(parts: &[Self], time: &Int, context: &Context) -> Result<Pattern> {
        let mut builder = Builder::new(context);
        let mut cells = parts.iter().flat_map(|placed| placed.cells_at(time));
        cells.try_for_each(|cell| builder.add_cell(&cell))?;
        builder.finish()
    }

    pub(super) fn cells_at(&self, time: &Int) -> impl Iterator<Item = Point> + use<'_> {
        let (phase, moved) = self.at(time);
        let origin = &self.origin + &moved;
        phase.iter().map(move |cell| &origin + &cell.to_point())
    }

    /// The phase at a time, and how far the whole periods before it have moved the part.
    fn at(&self, time: &Int) -> (&[Cell], Point) {
        let orbit = &self.part.orbit;
        let (periods, phase) =
            time.div_mod_floor(&orbit.period().into()).expect("a period is not 0");
        let phase: usize = phase.to().expect("a phase is less than the period");
        (&orbit.phases[phase], orbit.displacement.to_point().map(|moved| moved * &periods))
    }
}
