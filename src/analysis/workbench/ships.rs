//! The spaceships that go into a small pattern and come out of it. The viewer uses their courses to
//! line up a piece that is being placed. That is only an aid, so a large pattern has none listed.

use super::course::{Course, Marker};
use super::placed::PlacedObject;
use super::survey::Survey;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::universe::Universe;

const MAX_CELLS: i64 = 1 << 12;

/// The pattern is run for so many generations, and more for each cell of its width and height.
const LEAST_WAIT: u64 = 512;
const WAIT_PER_CELL: u64 = 16;

/// The nodes that the run may solve, and the work of each survey.
const NODES: u64 = 1 << 17;
const WORK: u64 = 1 << 21;

/// A spaceship whose course can be worked out for any place, without reading a pattern.
pub(crate) struct TrackedShip {
    placed: PlacedObject,
    marker: Marker,
    /// How long after its pattern is put down the ship is as it was seen.
    delay: Int,
}

#[derive(Default)]
pub(crate) struct Traffic {
    pub(crate) present: Vec<TrackedShip>,
    /// Those on other courses that come of them, if all that stands still survives.
    pub(crate) later: Vec<TrackedShip>,
}

impl TrackedShip {
    /// If its pattern is moved by `offset`, and put down in this generation.
    pub(crate) fn course(&self, offset: &Point, generation: &Int) -> Option<Course> {
        let moved = PlacedObject { origin: &self.placed.origin + offset, ..self.placed.clone() };
        self.marker.course(&moved, &(generation + &self.delay))
    }
}

impl Universe {
    pub(crate) fn traffic(&self) -> Result<Traffic> {
        let survey = |state: &Universe| {
            let is_small = state.pattern().population() <= MAX_CELLS;
            is_small.then(|| Survey::within(state, WORK)).transpose()
        };
        let start = self.bare()?;
        let (Some(before), Some(bounds)) = (survey(&start)?, start.pattern().bounds()) else {
            return Ok(Traffic::default());
        };
        let ships_of = |survey: &Survey, delay: &Int| -> Vec<TrackedShip> {
            let generation = start.generation() + delay;
            let ship = |placed: &PlacedObject| {
                let marker = Marker::of(&placed.orbit, start.rule(), &generation)?;
                Some(TrackedShip { placed: placed.clone(), marker, delay: delay.clone() })
            };
            survey.objects.iter().filter_map(ship).collect()
        };
        let mut traffic = Traffic { present: ships_of(&before, &Int::ZERO), later: Vec::new() };
        // On a board nothing leaves, and in other rules a run is too slow to wait for.
        if start.rule().grid().is_some() || !start.rule().is_basic() {
            return Ok(traffic);
        }
        let wait = (bounds.width + bounds.height) * WAIT_PER_CELL + LEAST_WAIT;
        let end = start.advanced_within(&wait, &mut { NODES })?;
        let standing = |survey: &Survey| survey.objects.iter().filter(|it| !it.is_ship()).count();
        if let Some(after) = end.as_ref().map(survey).transpose()?.flatten()
            && standing(&after) == standing(&before)
        {
            let course = |ship: &TrackedShip| ship.course(&Point::default(), &Int::ZERO);
            let known: Vec<_> = traffic.present.iter().map(course).collect();
            traffic.later = ships_of(&after, &wait);
            traffic.later.retain(|ship| !known.contains(&course(ship)));
        }
        Ok(traffic)
    }
}
