//! Ash, and the look at one generation that shows whether a pattern has become it.

use ahash::AHashMap;
use num_integer::Integer;

use super::census::Census;
use super::moving_box::relative_velocity;
use super::paths::{Meeting, meeting};
use super::placed::Placed;
use super::separator::{PeriodicPart, Separator};
use crate::analysis::cells::{Cell, Listing, Orbit};
use crate::analysis::numbers::lcm_of;
use crate::analysis::work::Work;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::rule::Rule;

/// Periodic parts, as they stand in one generation.
pub(in crate::analysis) struct Ash {
    generation: Int,
    /// The parts of one class have the same period and displacement.
    pub(super) classes: Vec<Vec<Placed>>,
}

/// What a look at one generation shows.
pub(in crate::analysis) enum AshVerdict {
    Settled(Ash),
    /// There are only periodic parts, and some may meet, but not for this many generations.
    QuietFor(Int),
    Unproved,
}

impl Separator {
    /// Looks at one generation on the infinite plane. No part of a period beyond `horizon` is seen.
    pub(in crate::analysis) fn inspect(
        &mut self,
        listing: &Listing,
        generation: &Int,
        horizon: usize,
        work: &mut Work<'_>,
    ) -> Result<AshVerdict> {
        let Some(groups) = self.group_with_sparks(&listing.cells, horizon, work)? else {
            return Ok(AshVerdict::Unproved);
        };
        let mut classes: Vec<Vec<Placed>> = Vec::new();
        let mut class_of: AHashMap<(usize, Cell), usize> = AHashMap::new();
        for cells in groups {
            let Some(part) = self.part(&cells, horizon, work)? else {
                return Ok(AshVerdict::Unproved);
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
    pub(in crate::analysis) fn generation(&self) -> &Int {
        &self.generation
    }

    pub(in crate::analysis) fn parts(&self) -> impl Iterator<Item = &PeriodicPart> {
        self.classes.iter().flatten().map(|placed| &*placed.part)
    }

    /// A period that every part has.
    pub(in crate::analysis) fn common_period(&self) -> Int {
        let periods = self.classes.iter().map(|class| Int::from(class[0].part.orbit.period()));
        lcm_of(periods)
    }

    /// How far everything moves in the common period; `None` if the parts move apart.
    pub(in crate::analysis) fn common_displacement(&self) -> Option<Point> {
        let period = self.common_period();
        let mut moves = self.classes.iter().map(|class| class[0].at(&period).1);
        let first = moves.next().unwrap_or_default();
        moves.all(|moved| moved == first).then_some(first)
    }

    /// The cells of any generation, past or future, if every part had always kept to its cycle.
    pub(in crate::analysis) fn cells_at(&self, generation: &Int) -> Vec<Point> {
        let time = generation - &self.generation;
        self.classes.iter().flatten().flat_map(|placed| placed.cells_at(&time)).collect()
    }

    /// For a generation in which the parts are apart.
    pub(in crate::analysis) fn population_at(&self, generation: &Int) -> Int {
        let time = generation - &self.generation;
        self.classes.iter().flatten().map(|placed| Int::from(placed.at(&time).0.len())).sum()
    }

    pub(in crate::analysis) fn census(&self, rule: &Rule, control: &Control) -> Result<Census> {
        let (separator, mut census) = (Separator::new(rule, &self.generation), Census::default());
        for part in self.parts() {
            census.add(separator.objects(part, control)?, 1);
        }
        Ok(census)
    }

    /// Each pair of parts from different classes that `wanted` picks by their orbits.
    fn pairs(
        &self,
        wanted: impl Fn(&Orbit, &Orbit) -> bool,
    ) -> impl Iterator<Item = (&Placed, &Placed)> {
        let classes = self.classes.iter().enumerate();
        classes
            .flat_map(|(index, class)| {
                self.classes[..index].iter().map(move |other| (class, other))
            })
            .filter(move |(class, other)| wanted(&class[0].part.orbit, &other[0].part.orbit))
            .flat_map(|(class, other)| {
                class.iter().flat_map(|one| other.iter().map(move |other| (one, other)))
            })
    }

    /// Whether any of the parts, which were seen to keep apart for `horizon` generations, may meet.
    fn verdict(self, horizon: usize, work: &mut Work<'_>) -> Result<AshVerdict> {
        // Parts that move alike have shown all they can do once their periods have come round.
        let may_yet_meet = |one: &Orbit, other: &Orbit| {
            relative_velocity(one, other) != [0, 0] || one.period().lcm(&other.period()) > horizon
        };
        let mut soonest: Option<Int> = None;
        for (one, other) in self.pairs(may_yet_meet) {
            if !work.spend(1)? {
                return Ok(AshVerdict::Unproved);
            }
            match meeting(one, other) {
                Meeting::Always => return Ok(AshVerdict::Unproved),
                Meeting::During([first, last]) if last >= horizon as i64 => {
                    soonest = Some(soonest.map_or(first.clone(), |soonest| soonest.min(first)));
                }
                _ => {}
            }
        }
        Ok(soonest.map_or(AshVerdict::Settled(self), AshVerdict::QuietFor))
    }

    /// The spans of generations, both ends included, in which parts that move apart may have been
    /// close, if they had always kept to their cycles.
    pub(super) fn encounters(&self) -> impl Iterator<Item = [Int; 2]> {
        let move_apart = |one: &Orbit, other: &Orbit| relative_velocity(one, other) != [0, 0];
        self.pairs(move_apart).filter_map(|(one, other)| match meeting(one, other) {
            Meeting::During(times) => Some(times.map(|time| time + &self.generation)),
            _ => None,
        })
    }
}
