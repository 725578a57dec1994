//! Counts the objects in ash by apgcode, and the spaceships by heading.

use std::cmp::Reverse;

use ahash::AHashMap;

use super::{PeriodicPart, Separator, islands};
use crate::analysis::cells::{Cell, Orbit};
use crate::analysis::work::Work;
use crate::catalogue;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Point, Symmetry};
use crate::rule::Rule;

/// What censuses call anything that they cannot classify.
const UNCLASSIFIED: &str = "PATHOLOGICAL";

/// The way that a spaceship flies, as a place in [`COMPASS`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Heading(u8);

const COMPASS: [&str; 16] = [
    "N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW",
    "NNW",
];

impl Heading {
    /// The heading of a displacement; `None` if it is zero.
    fn of(displacement: &Point) -> Option<Self> {
        let mut turned = displacement.clone();
        for quarter in 0..4 {
            if turned.x >= 0 && turned.y < 0 {
                let point = if turned.x.is_zero() { 0 } else { 2 + turned.x.cmp(&-turned.y) as i8 };
                return Some(Self(4 * quarter + point as u8));
            }
            turned = Symmetry::Rot270.apply(&turned);
        }
        None
    }

    fn name(self) -> &'static str {
        COMPASS[usize::from(self.0)]
    }
}

/// How many there are of one object.
///
/// ```
/// let ash = lifeleap::Universe::load("b2o$2o$bo!")?.settle(None)?;
/// assert_eq!((ash.census[0].apgcode.as_str(), ash.census[0].count), ("xs4_33", 8));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The object's apgcode.
    pub apgcode: String,
    /// Its common name, if it is a built-in pattern.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// For a spaceship, how many fly each way, clockwise from `N`, which is up. An oblique
    /// heading, such as `NNE`, is any between an orthogonal one and a diagonal one.
    pub headings: Vec<(&'static str, u64)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::analysis) struct Object {
    pub(in crate::analysis) apgcode: String,
    heading: Option<Heading>,
}

/// Objects, counted.
#[derive(Default)]
pub(in crate::analysis) struct Census(AHashMap<Object, u64>);

impl Separator {
    /// The objects that a part consists of.
    pub(in crate::analysis) fn objects<'a>(
        &self,
        part: &'a PeriodicPart,
        control: &Control,
    ) -> Result<&'a [Object]> {
        if let Some(objects) = part.objects.get() {
            return Ok(objects);
        }
        let mut objects = Vec::new();
        for cells in islands::objects(&part.orbit, &self.alone, control)? {
            let mut work = Work::new(control, u64::MAX);
            let orbit = Orbit::find(cells, &self.alone, part.orbit.period(), &mut work)?;
            objects.push(orbit.map_or_else(Object::unclassified, |orbit| Object {
                apgcode: orbit.apgcode(&self.alone, &self.symmetries),
                heading: Heading::of(&orbit.displacement.to_point()),
            }));
        }
        Ok(part.objects.get_or_init(|| objects))
    }

    /// Counts the objects in those groups that are periodic alone, and gives back the others.
    pub(in crate::analysis) fn classify(
        &mut self,
        groups: Vec<Vec<Cell>>,
        max_period: usize,
        work: &mut Work<'_>,
    ) -> Result<(Census, Vec<Vec<Cell>>)> {
        let (mut census, mut others) = (Census::default(), Vec::new());
        for cells in groups {
            // Something that explodes when it is run alone must not use up the work of the rest.
            let share = Orbit::allowance(cells.len(), max_period);
            let mut part = work.within(share, |work| self.part(&cells, max_period, work))?;
            if part.is_none()
                && let Some(unfolded) = self.physics.unfolded(&cells)
            {
                part = work.within(share, |work| self.part(&unfolded, max_period, work))?;
            }
            match part {
                Some(part) => census.add(self.objects(&part, work.control())?),
                None => others.push(cells),
            }
        }
        Ok((census, others))
    }
}

impl Object {
    fn unclassified() -> Self {
        Self { apgcode: UNCLASSIFIED.to_owned(), heading: None }
    }
}

impl Census {
    pub(in crate::analysis) fn of_one(apgcode: String, displacement: &Point) -> Self {
        Self(AHashMap::from([(Object { apgcode, heading: Heading::of(displacement) }, 1)]))
    }

    pub(in crate::analysis) fn add(&mut self, objects: &[Object]) {
        for object in objects {
            *self.0.entry(object.clone()).or_default() += 1;
        }
    }

    pub(in crate::analysis) fn add_unclassified(&mut self, count: usize) {
        self.add(&vec![Object::unclassified(); count]);
    }

    /// What there is more of than in an earlier census.
    pub(in crate::analysis) fn since(mut self, earlier: &Self) -> Self {
        self.0.retain(|object, count| {
            *count = count.saturating_sub(earlier.0.get(object).copied().unwrap_or(0));
            *count > 0
        });
        self
    }

    /// One tally for each apgcode, the commonest first.
    pub(in crate::analysis) fn tallies(self, rule: &Rule) -> Vec<Tally> {
        let mut counts: Vec<_> = self
            .0
            .into_iter()
            .map(|(object, count)| (object.apgcode, object.heading, count))
            .collect();
        counts.sort_unstable();
        let mut tallies: Vec<Tally> = counts
            .chunk_by(|one, other| one.0 == other.0)
            .map(|alike| Tally {
                apgcode: alike[0].0.clone(),
                name: common_name(&alike[0].0, rule),
                count: alike.iter().map(|(_, _, count)| count).sum(),
                headings: alike
                    .iter()
                    .filter_map(|(_, heading, count)| Some(((*heading)?.name(), *count)))
                    .collect(),
            })
            .collect();
        tallies.sort_by_key(|tally| Reverse(tally.count));
        tallies
    }
}

/// An object is called the same on a bounded grid as on the infinite plane.
pub(crate) fn common_name(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    catalogue::name_of(apgcode, &rule.with_grid(None))
}
