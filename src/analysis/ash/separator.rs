//! Splits a list of cells into parts that keep apart, and finds the cycle of each.

use std::sync::{Arc, OnceLock};

use ahash::AHashMap;

use super::census::Census;
use super::islands;
use super::moving_box::MovingBox;
use super::object::CensusObject;
use crate::analysis::cells::{Cell, ListStepper, Orbit, Orientation, UnionFind, normalised};
use crate::analysis::memory::LazyReservation;
use crate::analysis::work::Work;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::Int;
use crate::rule::Rule;

/// Every phase of a part is kept, so none is looked at for longer than this.
pub(in crate::analysis) const MAX_HORIZON: usize = 1 << 12;

/// The cache of parts is emptied when it holds more cells than this.
const MAX_CACHED_CELLS: usize = 1 << 18;

/// While tracing: two generations of a cell with their ancestors, its set, and its group's list.
const BYTES_PER_TRACED_CELL: u64 = 48;

/// How far from a spark its maker is looked for.
const SPARK_REACH: i64 = 16;

/// Objects that are periodic together, with the first cell of their first phase at the origin.
pub(in crate::analysis) struct PeriodicPart {
    pub(in crate::analysis) orbit: Orbit,
    pub(super) bounds: MovingBox,
    /// Worked out when a census first asks.
    objects: OnceLock<Vec<CensusObject>>,
}

impl PeriodicPart {
    /// See [`MovingBox::spans`].
    pub(in crate::analysis) fn spans(&self) -> [[i64; 2]; 2] {
        self.bounds.spans
    }
}

/// Cells, divided into groups that keep apart for a while.
pub(in crate::analysis) struct Separation {
    /// The groups that are periodic alone, each with its first cell.
    pub(in crate::analysis) periodic: Vec<(Cell, Arc<PeriodicPart>)>,
    pub(in crate::analysis) active: Vec<Vec<Cell>>,
}

/// Separates and recognises parts under one rule. It caches them, since ash is mostly the same few.
pub(in crate::analysis) struct Separator {
    /// As the cells meet, across any joined edges.
    stepper: ListStepper,
    /// As a part runs alone.
    pub(super) alone: ListStepper,
    orientations: Vec<Orientation>,
    cache: AHashMap<Vec<Cell>, Arc<PeriodicPart>>,
    cached_cells: usize,
}

impl Separator {
    /// For this generation, and those an even number later.
    pub(in crate::analysis) fn new(rule: &Rule, generation: &Int) -> Self {
        let stepper = ListStepper::new(rule, generation);
        Self {
            alone: stepper.on_infinite_plane(),
            stepper,
            orientations: Orientation::all_keeping(rule),
            cache: AHashMap::new(),
            cached_cells: 0,
        }
    }

    /// Groups the cells, and recognises the periods up to `horizon`. `None` if the work runs out.
    pub(in crate::analysis) fn separate(
        &mut self,
        cells: &[Cell],
        horizon: usize,
        work: &mut Work<'_>,
    ) -> Result<Option<Separation>> {
        self.separate_up_to(cells, horizon, horizon, work)
    }

    /// Like `separate`, where the periods are known to be shorter than the `horizon`.
    pub(in crate::analysis) fn separate_up_to(
        &mut self,
        cells: &[Cell],
        horizon: usize,
        max_period: usize,
        work: &mut Work<'_>,
    ) -> Result<Option<Separation>> {
        let Some(groups) = self.group_with_sparks(cells, horizon, work)? else { return Ok(None) };
        let separation = self.recognise(groups, max_period, work)?;
        Ok((work.left() > 0).then_some(separation))
    }

    /// Tells the groups that are periodic alone from the others.
    pub(in crate::analysis) fn recognise(
        &mut self,
        groups: Vec<Vec<Cell>>,
        max_period: usize,
        work: &mut Work<'_>,
    ) -> Result<Separation> {
        let (mut periodic, mut active) = (Vec::new(), Vec::new());
        for cells in groups {
            // Something that explodes when it is run alone must not use up the work of the rest.
            let share = Orbit::allowance(cells.len(), max_period);
            let mut part = work.within(share, |work| self.part(&cells, max_period, work))?;
            if part.is_none()
                && let Some(unfolded) = self.stepper.unfolded(&cells)
            {
                part = work.within(share, |work| self.part(&unfolded, max_period, work))?;
            }
            match part {
                Some(part) => periodic.push((cells[0], part)),
                None => active.push(cells),
            }
        }
        Ok(Separation { periodic, active })
    }

    /// Groups the cells whose descendants share a neighbour within `horizon` generations. Until
    /// then, each group runs as it would alone. `None` if the work runs out.
    pub(in crate::analysis) fn group(
        &self,
        cells: &[Cell],
        horizon: usize,
        work: &mut Work<'_>,
    ) -> Result<Option<Vec<Vec<Cell>>>> {
        let traced = self.trace(cells, horizon, work)?;
        Ok(traced.map(|(mut sets, _)| sets.gather((0..).zip(cells.iter().copied()))))
    }

    /// Like `group`, for cells that should all be periodic. A group that dies out is then a spark,
    /// which its maker needs in order to come back to its shape. So it joins the nearest other.
    pub(in crate::analysis) fn group_with_sparks(
        &self,
        cells: &[Cell],
        horizon: usize,
        work: &mut Work<'_>,
    ) -> Result<Option<Vec<Vec<Cell>>>> {
        let Some((mut sets, ancestors)) = self.trace(cells, horizon, work)? else {
            return Ok(None);
        };
        let mut lives_on = vec![false; cells.len()];
        ancestors.into_iter().for_each(|ancestor| lives_on[sets.find(ancestor) as usize] = true);
        let roots: Vec<u32> = (0..cells.len() as u32).map(|cell| sets.find(cell)).collect();
        for (spark, cell) in (0..).zip(cells) {
            if roots[spark as usize] != spark || lives_on[spark as usize] {
                continue;
            }
            let place = |x: i64, y: i64| cells.partition_point(|at| *at < *cell + Cell::new(x, y));
            let near = (-SPARK_REACH..=SPARK_REACH)
                .flat_map(|y| place(-SPARK_REACH, y)..place(SPARK_REACH + 1, y))
                .filter(|other| lives_on[roots[*other] as usize]);
            let distance = |other: &usize| {
                (cells[*other] - *cell).coordinates().map(|along| along * along).iter().sum::<i64>()
            };
            if let Some(maker) = near.min_by_key(distance) {
                sets.join(spark, maker as u32);
            }
        }
        Ok(Some(sets.gather((0..).zip(cells.iter().copied()))))
    }

    /// The groups by the cells' places, and an ancestor of each cell that lives at the horizon.
    fn trace(
        &self,
        cells: &[Cell],
        horizon: usize,
        work: &mut Work<'_>,
    ) -> Result<Option<(UnionFind, Vec<u32>)>> {
        let mut sets = UnionFind::new(cells.len());
        let mut present = cells.to_vec();
        let mut ancestors: Vec<u32> = (0..cells.len() as u32).collect();
        let mut memory = LazyReservation::default();
        for time in 0..horizon {
            if !work.spend_on_cells(2 * present.len())? {
                return Ok(None);
            }
            memory.cover(present.len(), BYTES_PER_TRACED_CELL, work.control())?;
            let mut next_ancestors = Vec::with_capacity(ancestors.len());
            present = self.stepper.step_visiting(&present, time, |neighbourhood| {
                let (first, others) = neighbourhood.newcomers();
                let first = ancestors[first as usize];
                for other in
                    others.map(|place| ancestors[place as usize]).filter(|other| *other != first)
                {
                    sets.join(first, other);
                }
                if neighbourhood.is_alive_next {
                    next_ancestors.push(sets.find(first));
                }
            });
            ancestors = next_ancestors;
        }
        Ok(Some((sets, ancestors)))
    }

    /// The cells as a part, if they come back within `max_period` generations when run alone.
    pub(in crate::analysis) fn part(
        &mut self,
        cells: &[Cell],
        max_period: usize,
        work: &mut Work<'_>,
    ) -> Result<Option<Arc<PeriodicPart>>> {
        let shape = normalised(cells);
        if let Some(part) = self.cache.get(&shape) {
            // The answer, and the work it is said to take, must not depend on the cache.
            let phases = &part.orbit.phases;
            let charged = phases.iter().take(max_period).map(|phase| phase.len() as u64 + 1);
            let is_found = work.spend(charged.sum())? && phases.len() <= max_period;
            return Ok(is_found.then(|| part.clone()));
        }
        let Some(orbit) = Orbit::find(shape.clone(), &self.alone, max_period, work)? else {
            return Ok(None);
        };
        self.cached_cells += orbit.phases.iter().map(Vec::len).sum::<usize>();
        if self.cached_cells > MAX_CACHED_CELLS {
            self.cache.clear();
            self.cached_cells = 0;
        }
        let part = Arc::new(PeriodicPart {
            bounds: MovingBox::of(&orbit),
            orbit,
            objects: OnceLock::new(),
        });
        self.cache.insert(shape, part.clone());
        Ok(Some(part))
    }

    /// The cells of each object that a part consists of.
    pub(in crate::analysis) fn divide(
        &self,
        part: &PeriodicPart,
        control: &Control,
    ) -> Result<Vec<Vec<Cell>>> {
        islands::objects(&part.orbit, &self.alone, control)
    }

    /// The objects that a part consists of.
    pub(in crate::analysis) fn objects<'a>(
        &self,
        part: &'a PeriodicPart,
        control: &Control,
    ) -> Result<&'a [CensusObject]> {
        if let Some(objects) = part.objects.get() {
            return Ok(objects);
        }
        let mut objects = Vec::new();
        for cells in self.divide(part, control)? {
            let mut work = Work::new(control, u64::MAX);
            let orbit = Orbit::find(cells, &self.alone, part.orbit.period(), &mut work)?;
            objects.push(orbit.map_or_else(CensusObject::unclassified, |orbit| {
                CensusObject::of(&orbit, &self.alone, &self.orientations)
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
