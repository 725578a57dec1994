//! Lifts spaceships out of a plot, so that they need no stepping.
//!
//! A ship is out only for as long as nothing can touch it: not another lifted ship, whose track is
//! known, and not the plot's cells, even if they spread at the speed of light. When that time runs
//! out it is worked out again, and if it is too short the ship is put back. So the plot and the
//! lifted ships together are always exactly the soup.

use std::ops::Range;
use std::rc::Rc;

use ahash::AHashMap;

use super::known::{KnownPart, PartSighting, Phase};
use super::plot::SoupPlot;
use super::track::{Spans, Target, Track};
use crate::analysis::cells::{Cell, corners};
use crate::error::Result;
use crate::kernel::Core;
use crate::tiles::{Field, Position};

/// A phase of a ship is recognised if it is no wider or higher than this.
const MAX_SIDE: u32 = 8;

/// No more phases than this are learned.
const MAX_PHASES: usize = 1 << 12;

/// A look at every core is taken to show a ship safe for this long at most, so that it can pass
/// over those that are further away.
const MAX_SAFETY_AMONG_CELLS: i64 = 144;

const NO_SPANS: Spans = [[i32::MAX as i64, i32::MIN as i64]; 2];

struct Lifted {
    ship: PartSighting,
    track: Track,
    /// Nothing can touch it up to this time.
    safe_until: i64,
}

/// The phases of the ships that have been learned.
pub(super) struct ShipShapes {
    /// By the rows of the phase, a byte each. The anchor is the corner of its bounding box.
    phases: AHashMap<u64, Phase>,
    /// A sweep can see only every so many phases.
    stride: usize,
}

/// The ships of one soup.
#[derive(Default)]
pub(super) struct Ships {
    lifted: Vec<Lifted>,
    /// The ships that the latest sweep found alone in a core, each with the core's corner.
    found: Vec<(PartSighting, Position)>,
    /// The other tiles that it found changed, and not empty.
    active: Vec<u32>,
    /// It holds every core that has had cells at a sweep.
    extent: Spans,
}

impl ShipShapes {
    pub(super) fn new(stride: usize) -> Self {
        Self { phases: AHashMap::new(), stride }
    }

    pub(super) fn learn(&mut self, known: &Rc<KnownPart>) {
        for (age, cells) in known.part.orbit.phases.iter().enumerate().step_by(self.stride) {
            let Some([first, last]) = corners(cells) else { continue };
            let fits = (last - first).coordinates().iter().all(|side| *side < MAX_SIDE.into());
            if fits && self.phases.len() < MAX_PHASES {
                let bit = |cell: Cell| 1 << (cell.y() * i64::from(MAX_SIDE) + cell.x());
                let rows = cells.iter().fold(0, |rows, cell| rows | bit(*cell - first));
                let to_origin = Cell::default() - first;
                self.phases
                    .insert(rows, Phase { known: known.clone(), age: age as i64, to_origin });
            }
        }
    }

    #[inline]
    fn recognise(&self, core: &Core, corner: Position, now: i64) -> Option<PartSighting> {
        let start_if_narrow = |bits: u32| {
            Some(bits.trailing_zeros() as usize).filter(|start| bits >> start >> MAX_SIDE == 0)
        };
        let left = start_if_narrow(core.live_columns())?;
        let top = start_if_narrow(core.live_rows())?;
        let rows = (top..Core::SIDE.min(top + MAX_SIDE as usize))
            .rfold(0, |rows, y| rows << MAX_SIDE | u64::from(core.row(y) >> left));
        Some(self.phases.get(&rows)?.seen_at(corner.offset(left, top).into(), now))
    }
}

impl Ships {
    /// Gets ready for another soup.
    pub(super) fn clear(&mut self) {
        self.begin_sweep();
        self.lifted.clear();
        self.extent = NO_SPANS;
    }

    pub(super) fn lifted(&self) -> impl Iterator<Item = &PartSighting> {
        self.lifted.iter().map(|lifted| &lifted.ship)
    }

    pub(super) fn begin_sweep(&mut self) {
        self.found.clear();
        self.active.clear();
    }

    /// Looks for a ship in a tile that has changed, and has cells.
    #[inline]
    pub(super) fn sweep(
        &mut self,
        tile: u32,
        corner: Position,
        core: &Core,
        shapes: &ShipShapes,
        now: i64,
    ) {
        for (extent, span) in self.extent.iter_mut().zip(whole_core(corner)) {
            *extent = [extent[0].min(span[0]), extent[1].max(span[1])];
        }
        match shapes.recognise(core, corner, now) {
            Some(ship) => self.found.push((ship, corner)),
            None => self.active.push(tile),
        }
    }

    /// Whether the latest sweep found nothing but ships.
    pub(super) fn are_all_that_changed(&self) -> bool {
        self.active.is_empty()
    }

    /// How many tiles with cells it found changed.
    pub(super) fn changed_tiles(&self) -> usize {
        self.active.len() + self.found.len()
    }

    /// How many cells those have.
    pub(super) fn changing_population(&self, field: &Field) -> u64 {
        let active = self.active.iter().map(|tile| field.core_of(*tile).1.population() as usize);
        let now = field.time() as i64;
        active.chain(self.found.iter().map(|(ship, _)| ship.cells_at(now).count())).sum::<usize>()
            as u64
    }

    /// Follows a sweep. Afterwards, the ships that are out are safe for so many generations.
    pub(super) fn exchange(
        &mut self,
        field: &mut Field,
        plot: &mut SoupPlot,
        generations: i64,
    ) -> Result<()> {
        let now = field.time() as i64;
        while let Some((ship, corner)) = self.found.pop() {
            let track = ship.track();
            if let Some(safe_until) =
                self.safe_until(&track, None, (field, plot), Some(corner), generations)
            {
                plot.flip(ship.cells_at(now), field)?;
                self.lifted.push(Lifted { ship, track, safe_until });
            }
        }
        let is_due = |lifted: &Lifted| lifted.safe_until < now + generations;
        while let Some(place) = self.lifted.iter().position(is_due) {
            match self.safe_until(
                &self.lifted[place].track,
                Some(place),
                (field, plot),
                None,
                generations,
            ) {
                Some(time) => self.lifted[place].safe_until = time,
                None => self.put_back(place, field, plot)?,
            }
        }
        Ok(())
    }

    fn put_back(&mut self, place: usize, field: &mut Field, plot: &mut SoupPlot) -> Result<()> {
        let now = field.time() as i64;
        let ship = self.lifted.swap_remove(place).ship;
        plot.flip(ship.cells_at(now), field)?;
        for cell in ship.cells_at(now) {
            for (extent, at) in self.extent.iter_mut().zip(cell.coordinates()) {
                *extent = [extent[0].min(at), extent[1].max(at)];
            }
        }
        // The others relied on its keeping to its track.
        self.lifted.iter_mut().for_each(|lifted| lifted.safe_until = now);
        Ok(())
    }

    /// The time up to which a ship is safe, if that is at least `least` generations away. The ship
    /// has a place among the lifted ones, or else is all that is in the core at `own_corner`.
    fn safe_until(
        &self,
        track: &Track,
        own_place: Option<usize>,
        (field, plot): (&Field, &SoupPlot),
        own_corner: Option<Position>,
        least: i64,
    ) -> Option<i64> {
        let now = field.time() as i64;
        let target = track.at(now);
        let mut safety = target.safety_from(&self.extent);
        if safety < least {
            // What is in the way is most often what the ship came from.
            let active = self.active.iter().map(|tile| field.core_of(*tile));
            safety_among(&target, active, own_corner, least..least)?;
            let all = plot.tiles().iter().map(|tile| field.core_of(*tile));
            safety = safety_among(&target, all, own_corner, least..MAX_SAFETY_AMONG_CELLS)?;
        }
        let others = self.lifted.iter().enumerate().filter(|(place, _)| Some(*place) != own_place);
        let meetings = others.filter_map(|(_, other)| track.meeting(&other.track, now));
        let until = meetings.fold(now + safety, |until, meeting| until.min(meeting - 1));
        (until >= now + least).then_some(until)
    }
}

/// For how long a target is safe from some cores, but for the one at `own_corner`. It is `None`
/// below the range, and the range's end above it.
#[inline]
fn safety_among<'a>(
    target: &Target,
    cores: impl Iterator<Item = (Position, &'a Core)>,
    own_corner: Option<Position>,
    range: Range<i64>,
) -> Option<i64> {
    let mut safety = range.end;
    for (corner, core) in cores {
        if target.safety_from(&whole_core(corner)) < safety
            && Some(corner) != own_corner
            && let Some(spans) = live_part(corner, core)
        {
            safety = safety.min(target.safety_from(&spans));
            if safety < range.start {
                return None;
            }
        }
    }
    Some(safety)
}

#[inline]
fn whole_core(corner: Position) -> Spans {
    [corner.x, corner.y].map(|start| [start, start + Core::SIDE as i64 - 1])
}

/// The bounding box of a core's cells.
#[inline]
fn live_part(corner: Position, core: &Core) -> Option<Spans> {
    let span = |start: i64, bits: u32| {
        Some([start + i64::from(bits.trailing_zeros()), start + i64::from(bits.checked_ilog2()?)])
    };
    Some([span(corner.x, core.live_columns())?, span(corner.y, core.live_rows())?])
}
