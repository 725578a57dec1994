//! Says what each object in a pattern is, and where.

use std::sync::Arc;

use ahash::AHashMap;

use super::course::{Course, Marker};
use super::placed::PlacedObject;
use super::survey::Survey;
use crate::analysis::answer::Kind;
use crate::analysis::ash::common_name;
use crate::analysis::cells::{ApgcodeFinder, Cell, ListStepper, Orientation};
use crate::analysis::general::ShapeOrbit;
use crate::error::Result;
use crate::geometry::{Int, Rect};
use crate::universe::Universe;

/// A still life, oscillator or spaceship, where it lies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Object {
    /// Its apgcode.
    pub apgcode: String,
    /// Its common name, if it is a built-in pattern.
    pub name: Option<&'static str>,
    /// A still life, an oscillator or a spaceship.
    pub kind: Kind,
    /// Its period.
    pub period: Int,
    /// The bounding box of its present phase.
    pub bounds: Rect,
    /// Where it is going, if it is a spaceship.
    pub course: Option<Course>,
}

/// What a pattern consists of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inventory {
    /// What is periodic when it is run alone, row by row.
    pub objects: Vec<Object>,
    /// How many other cells there are.
    pub rest: Int,
}

impl Universe {
    pub(crate) fn inventory(&self) -> Result<Inventory> {
        let bare = self.bare()?;
        let Survey { objects, rest, .. } = Survey::of(&bare)?;
        Ok(Inventory { objects: describe(&objects, &bare)?, rest: rest.len().into() })
    }
}

/// The objects of a survey of `universe`.
pub(super) fn describe(objects: &[PlacedObject], universe: &Universe) -> Result<Vec<Object>> {
    let (rule, generation) = (universe.rule(), universe.generation());
    let mut known = AHashMap::new();
    let describe = |placed: &PlacedObject| {
        universe.pattern().control().check()?;
        let (name, apgcode, marker) =
            known.entry(Arc::as_ptr(&placed.orbit)).or_insert_with(|| {
                let apgcode = apgcode(&placed.orbit, universe);
                (common_name(&apgcode, rule), apgcode, Marker::of(&placed.orbit, rule, generation))
            });
        Ok(Object {
            apgcode: apgcode.clone(),
            name: *name,
            kind: Kind::of_cycle(&placed.period(), &placed.displacement()),
            period: placed.period(),
            bounds: placed.bounds_at(&Int::ZERO),
            course: marker.as_ref().and_then(|marker| marker.course(placed, generation)),
        })
    };
    objects.iter().map(describe).collect()
}

fn apgcode(orbit: &ShapeOrbit, universe: &Universe) -> String {
    let rule = universe.rule().with_grid(None);
    if !rule.is_basic() {
        return orbit.apgcode(&rule);
    }
    let stepper = ListStepper::new(&rule, universe.generation());
    let orientations = Orientation::all_keeping(&rule);
    let mut finder = ApgcodeFinder::new(&stepper, &orientations);
    for phase in &orbit.phases {
        finder.add_next_phase(&phase.0.iter().map(|(cell, _)| *cell).collect::<Vec<_>>());
    }
    finder.finish(orbit.displacement != Cell::default())
}

impl Object {
    /// `the glider at (3, 4) heading NE`, for a message.
    pub(super) fn mention(&self) -> String {
        let heading = self.course.as_ref().map(|course| format!(" heading {}", course.heading));
        let name = self.name.map_or_else(|| self.kind.to_string().replace('-', " "), String::from);
        format!("the {name} at {}{}", self.bounds.corner(), heading.unwrap_or_default())
    }
}
