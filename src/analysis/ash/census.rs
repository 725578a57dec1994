//! Counts the objects in ash by apgcode, and the spaceships by heading.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ahash::AHashMap;

use super::object::CensusObject;
use crate::catalogue;
use crate::geometry::{Point, Symmetry};
use crate::rule::Rule;

/// The way that a spaceship flies, as a place in [`COMPASS`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct CompassPoint(u8);

const COMPASS: [&str; 16] = [
    "N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW",
    "NNW",
];

impl CompassPoint {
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

/// Objects, counted.
#[derive(Clone, Default)]
pub(in crate::analysis) struct Census(AHashMap<CensusObject, u64>);

impl Census {
    pub(in crate::analysis) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each object and its count, in no order.
    pub(in crate::analysis) fn objects(&self) -> impl Iterator<Item = (&CensusObject, u64)> {
        self.0.iter().map(|(object, count)| (object, *count))
    }

    pub(in crate::analysis) fn add(&mut self, objects: &[CensusObject], times: u64) {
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
        self.add(&vec![CensusObject::unclassified(); count], 1);
    }

    /// The cells of all the objects, on average over their phases.
    pub(in crate::analysis) fn mean_population(&self) -> f64 {
        self.objects().map(|(object, count)| object.mean_population() * count as f64).sum()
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
        let mut counts: BTreeMap<&str, BTreeMap<Option<CompassPoint>, u64>> = BTreeMap::new();
        for (object, count) in self.objects() {
            let heading = CompassPoint::of(&object.displacement.to_point());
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

/// The way that a displacement points, such as `NE`; `None` if it is zero.
pub(in crate::analysis) fn heading_of(displacement: &Point) -> Option<&'static str> {
    CompassPoint::of(displacement).map(CompassPoint::name)
}
