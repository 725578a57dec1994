//! Sorts the small spaceships of one generation into lanes, and gives each its timing.

use std::collections::BTreeMap;

use ahash::AHashMap;

use crate::analysis::ash::{Placed, Separator};
use crate::analysis::cells::{Cell, Listing, Orbit, normalised};
use crate::analysis::memory::LazyReservation;
use crate::analysis::universes::width;
use crate::analysis::work::Work;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::universe::Universe;

/// The longest period of a ship in a tape.
const HORIZON: usize = 16;

/// A run has this many gaps, or as many as the fullest lane.
const GAPS_IN_A_RUN: usize = 8;

/// How many of a lane's ships are sampled: the first of these that gives it so many unique runs.
const SAMPLE_SIZES: [usize; 4] = [64, 256, 1024, 4096];
const UNIQUE_RUNS_PER_LANE: usize = 16;

const MAX_CELLS: u64 = 1 << 22;

/// An object's place in the lists here and in a table of runs, with spare room.
const BYTES_PER_OBJECT: u64 = 256;

/// One kind of spaceship, flying one way.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ShipKind {
    /// The least of its phases.
    shape: Vec<Cell>,
    pub(super) period: usize,
    displacement: Cell,
}

/// The line on which like ships follow each other.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lane {
    pub(super) ship: ShipKind,
    /// The [reduced](ShipKind::reduced) place of the first cell of the ship's shape.
    pub(super) place: [Int; 2],
}

/// A ship in flight.
pub(super) struct Flight {
    /// The generation at which it is at its lane's place. That does not change as it flies.
    pub(super) timing: Int,
    pub(super) placed: Placed,
}

/// The objects of one generation.
pub(super) struct TapeSnapshot {
    /// The foremost ship of a lane comes first.
    pub(super) lanes: BTreeMap<Lane, Vec<Flight>>,
    /// The still lifes and oscillators.
    pub(super) standing: Vec<Placed>,
    /// The cells that are not periodic alone.
    pub(super) active: Vec<Point>,
    /// The longer side of the bounding box.
    pub(super) width: Int,
    _memory: LazyReservation,
}

impl ShipKind {
    /// The ship of this orbit, and the phase in which it has its `shape`.
    fn of(orbit: &Orbit) -> (Self, usize) {
        let shapes = orbit.phases.iter().map(|phase| normalised(phase)).zip(0..);
        let (shape, phase) = shapes.min().expect("an orbit has a phase");
        (Self { shape, period: orbit.period(), displacement: orbit.displacement }, phase)
    }

    /// The place next to an axis from which the ship would fly to `point`, and in how many periods.
    pub(super) fn reduced(&self, point: &Point) -> ([Int; 2], Int) {
        let [dx, dy] = self.displacement.coordinates();
        let (along, step) = if dx != 0 { (&point.x, dx) } else { (&point.y, dy) };
        let (periods, _) = along.div_mod_floor(&step.into()).expect("a ship moves");
        ([&point.x - &periods * dx, &point.y - &periods * dy], periods)
    }
}

impl TapeSnapshot {
    /// `None` if the pattern is too large to list, or the work runs out.
    pub(super) fn of(universe: &Universe, work: &mut Work<'_>) -> Result<Option<Self>> {
        let affordable = work.left() / (4 * HORIZON as u64);
        let Some(listing) = Listing::of(universe, affordable.min(MAX_CELLS))? else {
            return Ok(None);
        };
        let mut separator = Separator::new(universe.rule(), universe.generation());
        let Some(separation) = separator.separate(&listing.cells, HORIZON, work)? else {
            return Ok(None);
        };
        let active = separation.active.concat();
        let mut memory = LazyReservation::default();
        memory.cover(
            separation.periodic.len() + active.len() / 4,
            BYTES_PER_OBJECT,
            work.control(),
        )?;
        let mut lanes: BTreeMap<Lane, Vec<Flight>> = BTreeMap::new();
        let mut standing = Vec::new();
        for placed in Placed::all(separation.periodic, &listing) {
            let orbit = &placed.part.orbit;
            if orbit.displacement == Cell::default() {
                standing.push(placed);
                continue;
            }
            let (ship, phase) = ShipKind::of(orbit);
            let (place, periods) =
                ship.reduced(&(&placed.origin + &orbit.phases[phase][0].to_point()));
            let timing = universe.generation() + phase - periods * ship.period;
            lanes.entry(Lane { ship, place }).or_default().push(Flight { timing, placed });
        }
        for flights in lanes.values_mut() {
            flights.sort_unstable_by(|one, other| one.timing.cmp(&other.timing));
        }
        let active = active.into_iter().map(|cell| listing.position(cell)).collect();
        Ok(Some(Self { lanes, standing, active, width: width(universe), _memory: memory }))
    }

    pub(super) fn gaps_in_a_run(&self) -> usize {
        self.lanes.values().map(|flights| flights.len() - 1).max().unwrap_or(0).min(GAPS_IN_A_RUN)
    }

    /// Keeps only the foremost ships of each lane: more of them where the tape repeats itself.
    pub(super) fn thin_out(&mut self) {
        let mut sizes: BTreeMap<Lane, usize> =
            self.lanes.keys().map(|lane| (lane.clone(), SAMPLE_SIZES[0])).collect();
        for larger in &SAMPLE_SIZES[1..] {
            let mut counts: BTreeMap<&Lane, usize> = BTreeMap::new();
            for (lane, _) in
                self.unique_runs(self.gaps_in_a_run(), |lane| sizes[lane]).into_values()
            {
                *counts.entry(lane).or_default() += 1;
            }
            for (lane, size) in &mut sizes {
                if counts.get(lane).is_none_or(|count| *count < UNIQUE_RUNS_PER_LANE) {
                    *size = *larger;
                }
            }
        }
        self.lanes.iter_mut().for_each(|(lane, flights)| flights.truncate(sizes[lane]));
    }

    /// Each run of so many gaps between ships that follow each other, with its lane and the timing
    /// of its first ship. Only so many of a lane's `foremost` ships count.
    pub(super) fn runs(
        &self,
        gaps: usize,
        foremost: impl Fn(&Lane) -> usize,
    ) -> impl Iterator<Item = (Vec<Int>, &Lane, &Int)> {
        self.lanes.iter().flat_map(move |(lane, flights)| {
            flights[..foremost(lane).min(flights.len())].windows(gaps + 1).map(move |run| {
                let gaps = run.windows(2).map(|pair| &pair[1].timing - &pair[0].timing);
                (gaps.collect(), lane, &run[0].timing)
            })
        })
    }

    /// Those of the [`runs`](Self::runs) that occur once.
    pub(super) fn unique_runs(
        &self,
        gaps: usize,
        foremost: impl Fn(&Lane) -> usize,
    ) -> AHashMap<Vec<Int>, (&Lane, &Int)> {
        let mut all = AHashMap::new();
        for (run, lane, timing) in self.runs(gaps, foremost) {
            all.entry(run).and_modify(|only| *only = None).or_insert(Some((lane, timing)));
        }
        all.into_iter().filter_map(|(run, only)| Some((run, only?))).collect()
    }
}
