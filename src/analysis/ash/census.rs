//! Counts the objects in ash by apgcode, and the spaceships by heading.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ahash::AHashMap;

use super::{PeriodicPart, Separation, Separator, islands};
use crate::analysis::cells::{Cell, Orbit};
use crate::analysis::work::Work;
use crate::catalogue;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Point, Symmetry};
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
    /// 0 if it is unclassified.
    period: usize,
    displacement: Cell,
    cells_in_all_phases: usize,
}

/// Objects, counted.
#[derive(Clone, Default)]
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
                apgcode: orbit.apgcode(&self.alone, &self.orientations),
                period: orbit.period(),
                displacement: orbit.displacement,
                cells_in_all_phases: orbit.phases.iter().map(Vec::len).sum(),
            }));
        }
        Ok(part.objects.get_or_init(|| objects))
    }

    /// The objects in the periodic groups.
    pub(in crate::analysis) fn census(
        &self,
        separation: &Separation,
        control: &Control,
    ) -> Result<Census> {
        let mut census = Census::default();
        for (_, part) in &separation.periodic {
            census.add(self.objects(part, control)?, 1);
        }
        Ok(census)
    }
}

impl Object {
    fn unclassified() -> Self {
        Self {
            apgcode: UNCLASSIFIED.to_owned(),
            period: 0,
            displacement: Cell::default(),
            cells_in_all_phases: 0,
        }
    }

    /// The period and the displacement, unless it is unclassified.
    pub(in crate::analysis) fn motion(&self) -> Option<(Int, Point)> {
        (self.period > 0).then(|| (self.period.into(), self.displacement.to_point()))
    }
}

impl Census {
    pub(in crate::analysis) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each object and its count, in no order.
    pub(in crate::analysis) fn objects(&self) -> impl Iterator<Item = (&Object, u64)> {
        self.0.iter().map(|(object, count)| (object, *count))
    }

    pub(in crate::analysis) fn add(&mut self, objects: &[Object], times: u64) {
        for object in objects {
            *self.0.entry(object.clone()).or_default() += times;
        }
    }

    pub(in crate::analysis) fn add_census(&mut self, other: &Self, times: u64) {
        for (object, count) in other.objects() {
            self.add(std::slice::from_ref(object), count * times);
        }
    }

    pub(in crate::analysis) fn add_unclassified(&mut self, count: usize) {
        self.add(&vec![Object::unclassified(); count], 1);
    }

    /// The cells of all the objects, on average over their phases.
    pub(in crate::analysis) fn mean_population(&self) -> f64 {
        let mean = |object: &Object| object.cells_in_all_phases as f64 / object.period as f64;
        self.objects().map(|(object, count)| mean(object) * count as f64).sum()
    }

    /// What has been added since an earlier census; `None` if anything has gone.
    pub(in crate::analysis) fn since(mut self, earlier: &Self) -> Option<Self> {
        for (object, count) in earlier.objects() {
            let now = self.0.get_mut(object)?;
            *now = now.checked_sub(count)?;
        }
        self.0.retain(|_, count| *count > 0);
        Some(self)
    }

    /// One tally for each apgcode, the commonest first.
    pub(in crate::analysis) fn tallies(&self, rule: &Rule) -> Vec<Tally> {
        let mut counts: BTreeMap<&str, BTreeMap<Option<Heading>, u64>> = BTreeMap::new();
        for (object, count) in self.objects() {
            let heading = Heading::of(&object.displacement.to_point());
            *counts.entry(&object.apgcode).or_default().entry(heading).or_default() += count;
        }
        let mut tallies: Vec<Tally> = counts
            .into_iter()
            .map(|(apgcode, by_heading)| Tally {
                apgcode: apgcode.to_owned(),
                name: common_name(apgcode, rule),
                count: by_heading.values().sum(),
                headings: by_heading
                    .into_iter()
                    .filter_map(|(heading, count)| Some((heading?.name(), count)))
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
