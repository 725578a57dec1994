//! The census by table: proves that a soup has settled, and names its objects.
//!
//! Each cluster is looked up by its cells. On a miss the `Separator` runs it alone, finds its cycle
//! and divides it into objects. The whole is then the sum of the clusters for ever, provided that no
//! two ever touch. That is certain for two that keep within their own cells. Any other, such as a
//! ship or a pulsar, has its track checked against all the rest.

use std::rc::Rc;

use ahash::AHashMap;

use super::clusters::{Clusters, Member, is_present, offset_of};
use super::known::{KnownPart, PartSighting, Phase};
use super::plot::SoupPlot;
use super::track::Track;
use crate::analysis::ash::Separator;
use crate::analysis::cells::{Cell, Orbit, normalised};
use crate::analysis::work::Work;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::Int;
use crate::rule::Rule;
use crate::tiles::Field;

/// The table is emptied when it holds more cells than this, so that memory stays flat.
const MAX_CELLS: usize = 1 << 19;

/// What an entry takes besides its cells, counted in cells.
const CELLS_PER_ENTRY: usize = 16;

/// Active clusters with more cells than this in all are not taken for the pieces of an oscillator.
const MAX_LOOSE_CELLS: usize = 1 << 9;

#[derive(Clone)]
enum CachedCluster {
    Periodic {
        phase: Phase,
        /// Whether the part never has a cell that is not a member of the cluster.
        is_confined: bool,
    },
    /// It does not come back within so many generations.
    ActiveFor(usize),
}

pub(super) enum SoupVerdict {
    Settled,
    /// There are only periodic parts, but two of them come close at this time.
    Meeting(i64),
    Unproved,
}

/// The clusters that have been met in one rule.
struct ClusterCache {
    separator: Separator,
    background_period: usize,
    by_members: AHashMap<Box<[Member]>, CachedCluster>,
    /// By the present cells alone, with the first as the anchor. None of these is confined.
    by_shape: AHashMap<Vec<Cell>, CachedCluster>,
    cells: usize,
    /// Ships that are new to the table.
    new_ships: Vec<Rc<KnownPart>>,
}

pub(super) struct ClusterTable {
    entries: ClusterCache,
    clusters: Clusters,
    /// What the latest look found, the confined parts first.
    parts: Vec<PartSighting>,
    confined: usize,
    tracks: Vec<Track>,
}

impl ClusterTable {
    /// Looks are a multiple of `background_period` apart.
    pub(super) fn new(rule: &Rule, background_period: usize) -> Self {
        let entries = ClusterCache {
            separator: Separator::new(rule, &Int::ZERO),
            background_period,
            by_members: AHashMap::new(),
            by_shape: AHashMap::new(),
            cells: 0,
            new_ships: Vec::new(),
        };
        let clusters = Clusters::default();
        Self { entries, clusters, parts: Vec::new(), confined: 0, tracks: Vec::new() }
    }

    /// All that is left of the soup, after a verdict that it has settled.
    pub(super) fn take_parts(&mut self) -> Vec<Rc<KnownPart>> {
        self.parts.drain(..).map(|part| part.known).collect()
    }

    /// The ships that have been met since the last call.
    pub(super) fn new_ships(&mut self) -> impl Iterator<Item = Rc<KnownPart>> {
        self.entries.new_ships.drain(..)
    }

    /// Looks at a plot in an even generation, with the ships that are lifted out of it. A new
    /// cluster is run for `horizon` generations at most.
    pub(super) fn inspect<'a>(
        &mut self,
        field: &Field,
        plot: &SoupPlot,
        lifted: impl Iterator<Item = &'a PartSighting>,
        horizon: usize,
        control: &Control,
    ) -> Result<SoupVerdict> {
        let now = field.time() as i64;
        self.parts.clear();
        self.confined = 0;
        if !self.clusters.load(field, plot) {
            return Ok(SoupVerdict::Unproved);
        }
        // An oscillator may be in pieces, none of which is periodic alone.
        let mut loose = Vec::new();
        while let Some((anchor, members)) = self.clusters.next() {
            match self.entries.of_cluster(members, horizon, control)? {
                CachedCluster::Periodic { phase, is_confined } => {
                    let place = self.parts.len();
                    self.parts.push(phase.seen_at(anchor, now));
                    if is_confined {
                        self.parts.swap(self.confined, place);
                        self.confined += 1;
                    }
                }
                _ if loose.len() > MAX_LOOSE_CELLS => return Ok(SoupVerdict::Unproved),
                _ => loose.extend(present_cells(members).map(|cell| anchor + cell)),
            }
        }
        if !loose.is_empty() && !self.add_part(loose, now, horizon, control)? {
            return Ok(SoupVerdict::Unproved);
        }
        self.parts.extend(lifted.cloned());
        while let Some((time, later, earlier)) = self.first_meeting(now) {
            if !self.tracks[later].moves_like(&self.tracks[earlier]) {
                return Ok(SoupVerdict::Meeting(time));
            }
            // They are close for ever, so only running them together can tell.
            self.confined -= usize::from(earlier < self.confined);
            let both = [later, earlier].map(|place| self.parts.remove(place));
            let cells = both.iter().flat_map(|part| part.cells_at(now)).collect();
            if !self.add_part(cells, now, horizon, control)? {
                return Ok(SoupVerdict::Unproved);
            }
        }
        Ok(SoupVerdict::Settled)
    }

    /// Adds some of the present cells as one part, if they are periodic together.
    fn add_part(
        &mut self,
        mut cells: Vec<Cell>,
        now: i64,
        horizon: usize,
        control: &Control,
    ) -> Result<bool> {
        cells.sort_unstable();
        let CachedCluster::Periodic { phase, .. } =
            self.entries.of_shape(&cells, horizon, control)?
        else {
            return Ok(false);
        };
        self.parts.push(phase.seen_at(cells[0], now));
        Ok(true)
    }

    /// The first time at which two parts may touch, and their places in the list, the later first.
    fn first_meeting(&mut self, now: i64) -> Option<(i64, usize, usize)> {
        if self.confined == self.parts.len() {
            return None;
        }
        self.tracks.clear();
        self.tracks.extend(self.parts.iter().map(PartSighting::track));
        let mut first: Option<(i64, usize, usize)> = None;
        for (later, track) in self.tracks.iter().enumerate().skip(self.confined) {
            for (earlier, other) in self.tracks[..later].iter().enumerate() {
                if let Some(time) = track.meeting(other, now)
                    && first.is_none_or(|(first, ..)| time < first)
                    && !self.parts[later].lies_apart_from(&self.parts[earlier])
                {
                    first = Some((time, later, earlier));
                }
            }
        }
        first
    }
}

impl CachedCluster {
    fn holds_for(&self, horizon: usize) -> bool {
        !matches!(self, Self::ActiveFor(tried) if *tried < horizon)
    }
}

impl ClusterCache {
    #[inline]
    fn of_cluster(
        &mut self,
        members: &[Member],
        horizon: usize,
        control: &Control,
    ) -> Result<CachedCluster> {
        match self.by_members.get(members).filter(|entry| entry.holds_for(horizon)) {
            Some(entry) => Ok(entry.clone()),
            None => self.learn_cluster(members, horizon, control),
        }
    }

    #[cold]
    fn learn_cluster(
        &mut self,
        members: &[Member],
        horizon: usize,
        control: &Control,
    ) -> Result<CachedCluster> {
        let mut cells: Vec<Cell> = present_cells(members).collect();
        cells.sort_unstable();
        let mut entry = self.of_shape(&cells, horizon, control)?;
        if let CachedCluster::Periodic { phase: Phase { known, to_origin, .. }, is_confined } =
            &mut entry
        {
            *to_origin = *to_origin + cells[0];
            let mut all: Vec<Cell> = members.iter().map(|member| offset_of(*member)).collect();
            all.sort_unstable();
            let is_member = |cell: &Cell| all.binary_search(&(*cell + *to_origin)).is_ok();
            *is_confined = !known.moves() && known.envelope.iter().all(is_member);
        }
        self.cells += CELLS_PER_ENTRY + members.len();
        self.by_members.insert(members.into(), entry.clone());
        Ok(entry)
    }

    /// For cells in reading order.
    fn of_shape(
        &mut self,
        cells: &[Cell],
        horizon: usize,
        control: &Control,
    ) -> Result<CachedCluster> {
        if self.cells > MAX_CELLS {
            self.by_members.clear();
            self.by_shape.clear();
            self.cells = 0;
        }
        let shape = normalised(cells);
        if let Some(entry) = self.by_shape.get(&shape).filter(|entry| entry.holds_for(horizon)) {
            return Ok(entry.clone());
        }
        let mut work = Work::new(control, Orbit::allowance(cells.len(), horizon));
        let Some(part) = self.separator.part(&shape, horizon, &mut work)? else {
            self.cells += CELLS_PER_ENTRY + shape.len();
            self.by_shape.insert(shape, CachedCluster::ActiveFor(horizon));
            return Ok(CachedCluster::ActiveFor(horizon));
        };
        let objects = self.separator.objects(&part, control)?;
        let apgcodes = objects.iter().map(|object| object.apgcode.clone()).collect();
        let known = Rc::new(KnownPart::new(part, apgcodes));
        self.new_ships.extend(known.moves().then(|| known.clone()));
        let phases = known.part.orbit.phases.iter().enumerate();
        for (age, cells) in phases.step_by(self.background_period) {
            self.cells += CELLS_PER_ENTRY + 2 * cells.len();
            // How several objects divide may depend on the phase that is looked at.
            if age == 0 || known.apgcodes.len() == 1 {
                let to_origin = Cell::default() - cells[0];
                let phase = Phase { known: known.clone(), age: age as i64, to_origin };
                self.by_shape.insert(
                    normalised(cells),
                    CachedCluster::Periodic { phase, is_confined: false },
                );
            }
        }
        Ok(self.by_shape[&shape].clone())
    }
}

fn present_cells(members: &[Member]) -> impl Iterator<Item = Cell> {
    members.iter().copied().filter(|member| is_present(*member)).map(offset_of)
}
