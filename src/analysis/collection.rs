//! Proves the period of a collection of oscillators: the common multiple of theirs, which may be far
//! too long to run.
//!
//! The cells are stepped as a list, and each that ever lives is noted in the *envelope* of a part.
//! Parts whose envelopes come close enough to share a neighbour are merged. A part that is back at its
//! start rests, unless another reaches it later. So each oscillator is run for one period only, and
//! once all rest, none can ever touch another.

use std::collections::BTreeMap;

use ahash::AHashMap;

use super::ash::{Census, TOUCH, earliest};
use super::cells::{Cell, ListStepper, Listing, UnionFind, advanced, corners};
use super::census::census_of_cycle;
use super::cycle::Cycle;
use super::memory::LazyReservation;
use super::numbers::{lcm, phase_at};
use super::work::{DEFAULT_WORK, Work};
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::universe::Universe;

const MAX_CELLS: u64 = 1 << 18;

/// Past `FREE_WORK`, the run goes on only while it is shorter than a search for the common period so
/// far would be.
const FREE_WORK: u64 = DEFAULT_WORK / 64;
const MAX_WORK: u64 = DEFAULT_WORK / 2;

/// The work allowed for telling the objects of one part apart.
const CENSUS_WORK: u64 = DEFAULT_WORK / 8;

/// A cell this far outside the first bounding box is taken for a ship that escapes.
const MARGIN: i64 = 1 << 8;

/// A cell of an envelope, with its share of the parts and of the lists.
const BYTES_PER_CELL: u64 = 128;

/// Still lifes and oscillators that keep out of each other's reach.
pub(super) struct Collection {
    pub(super) whole: Cycle,
    members: Vec<Cycle>,
}

/// Cells that have run alone so far.
#[derive(Default)]
struct EnvelopedPart {
    start: Vec<Cell>,
    /// How many cells are not as they were at the start.
    differences: usize,
    /// Known while it rests.
    period: Option<usize>,
}

/// The first cells of a part, and its least period.
type Oscillator = (Vec<Cell>, usize);

struct Envelopes {
    stepper: ListStepper,
    start: Vec<Cell>,
    /// For each cell that has lived, a cell of the start in the same part, by its place in the list.
    owners: AHashMap<Cell, u32>,
    sets: UnionFind,
    /// Each part is at the place that stands for its set.
    parts: Vec<EnvelopedPart>,
    /// The parts that do not rest, and their cells.
    running: Vec<u32>,
    cells: Vec<Cell>,
    time: usize,
    /// A multiple of every period that has been seen.
    common_period: Int,
}

impl Collection {
    /// Looks at the `present` state of a pattern that has passed these `checkpoints`, the first of
    /// which is its start. `None` if it is not a collection by now, or that is too much work to show.
    pub(super) fn find(checkpoints: &[Universe], present: &Universe) -> Result<Option<Self>> {
        let (rule, control) = (present.rule(), present.pattern().control());
        if rule.grid().is_some() || rule.alternates() {
            return Ok(None);
        }
        let Some(listing) = Listing::of(present, MAX_CELLS)? else {
            return Ok(None);
        };
        let stepper = ListStepper::new(rule, present.generation());
        let found = Envelopes::run(&listing, &stepper, &mut Work::new(control, MAX_WORK))?;
        let Some(parts) = found else { return Ok(None) };

        let universe =
            |cells: &[Cell]| present.with_cells(listing.pattern(cells, present.context())?);
        let cycle = |first, period| Cycle { first, period, displacement: Point::default() };
        let (mut members, mut by_period) = (Vec::new(), BTreeMap::<usize, Vec<Cell>>::new());
        for (cells, period) in parts {
            members.push(cycle(universe(&cells)?, period.into()));
            by_period.entry(period).or_default().extend(cells);
        }
        // The start as it would be if every part had always kept to its cycle.
        let (start, mut traced_back, mut period) =
            (checkpoints[0].generation(), Vec::new(), Int::ONE);
        for (own, cells) in by_period {
            let (phase, _) = phase_at(&(start - present.generation()), own, &Point::default());
            traced_back.extend(advanced(&cells, &stepper, phase as u64, control)?);
            period = lcm(&period, &own.into());
        }
        let traced_back = universe(&traced_back)?;
        let has_joined = |state: &Universe| {
            let expected = traced_back.advanced(&(state.generation() - start))?;
            expected.pattern().same_cells(state.pattern())
        };
        let first = earliest(&[checkpoints, std::slice::from_ref(present)].concat(), has_joined)?;
        Ok(Some(Self { whole: cycle(first, period), members }))
    }

    /// A cycle as several members, which may each have a census though the whole is too much work.
    pub(super) fn dividing(cycle: &Cycle) -> Result<Option<Self>> {
        if cycle.moves() {
            return Ok(None);
        }
        let found = Self::find(std::slice::from_ref(&cycle.first), &cycle.first)?;
        Ok(found.filter(|collection| collection.members.len() > 1))
    }

    /// `None` if a member is too large to be told apart into objects.
    pub(super) fn census(&self) -> Result<Option<Census>> {
        let mut census = Census::default();
        for (_, objects) in self.censuses() {
            let Some(objects) = objects? else { return Ok(None) };
            census.add_census(&objects, 1);
        }
        Ok(Some(census))
    }

    /// Each member with its objects, unless it is too large for them to be told apart.
    pub(super) fn censuses(&self) -> impl Iterator<Item = (&Cycle, Result<Option<Census>>)> {
        self.members.iter().map(|member| {
            let mut work = Work::new(member.first.pattern().control(), CENSUS_WORK);
            (member, census_of_cycle(member, &mut work))
        })
    }
}

impl Envelopes {
    /// `None` unless every part comes to rest.
    fn run(
        listing: &Listing,
        stepper: &ListStepper,
        work: &mut Work<'_>,
    ) -> Result<Option<Vec<Oscillator>>> {
        let start = &listing.cells;
        let Some([first, last]) = corners(start) else { return Ok(None) };
        let [first, last] = [first, last].map(Cell::coordinates);
        let has_escaped = |cell: &Cell| {
            let at = cell.coordinates();
            (0..2).any(|axis| !(first[axis] - MARGIN..=last[axis] + MARGIN).contains(&at[axis]))
        };
        let mut memory = LazyReservation::default();
        memory.cover(start.len(), BYTES_PER_CELL, work.control())?;
        let mut envelopes = Self::new(start, stepper, work)?;
        while !envelopes.running.is_empty() {
            let is_worth_it = work.spent() <= FREE_WORK
                || envelopes.common_period >= Int::from(envelopes.time) * envelopes.time;
            if !is_worth_it
                || envelopes.time == listing.true_generations()
                || !work.spend_on_cells(envelopes.cells.len() + envelopes.running.len())?
                || envelopes.cells.iter().any(has_escaped)
            {
                return Ok(None);
            }
            memory.cover(envelopes.owners.len(), BYTES_PER_CELL, work.control())?;
            envelopes.step(work)?;
            envelopes.let_rest();
        }
        let parts = envelopes.parts.into_iter();
        Ok(Some(parts.filter_map(|part| Some((part.start, part.period?))).collect()))
    }

    fn new(start: &[Cell], stepper: &ListStepper, work: &mut Work<'_>) -> Result<Self> {
        let alone = |cell: &Cell| EnvelopedPart { start: vec![*cell], ..EnvelopedPart::default() };
        let mut envelopes = Self {
            stepper: stepper.clone(),
            start: start.to_vec(),
            owners: AHashMap::new(),
            sets: UnionFind::new(start.len()),
            parts: start.iter().map(alone).collect(),
            running: (0..start.len() as u32).collect(),
            cells: start.to_vec(),
            time: 0,
            common_period: Int::ONE,
        };
        for (owner, cell) in (0..).zip(start) {
            envelopes.claim(*cell, Some(owner), work)?;
        }
        Ok(envelopes)
    }

    fn step(&mut self, work: &mut Work<'_>) -> Result<()> {
        let mut changes = Vec::new();
        self.cells = self.stepper.step_visiting(&self.cells, self.time, |neighbourhood| {
            if neighbourhood.is_alive() != neighbourhood.is_alive_next {
                changes.push((neighbourhood.centre, neighbourhood.is_alive_next));
            }
        });
        self.time += 1;
        for (cell, is_alive) in changes {
            let owner = match self.owners.get(&cell) {
                Some(owner) => *owner,
                None => self.claim(cell, None, work)?,
            };
            // A cell of the start is its own owner.
            let was_alive = self.start[owner as usize] == cell;
            let part = &mut self.parts[self.sets.find(owner) as usize];
            part.differences = part.differences + 1 - 2 * usize::from(is_alive == was_alive);
        }
        // Parts that woke have added their cells at the end.
        self.cells.sort();
        Ok(())
    }

    /// Adds a cell to the envelopes, merges all those that it is close to, and gives its owner.
    fn claim(&mut self, cell: Cell, mut owner: Option<u32>, work: &mut Work<'_>) -> Result<u32> {
        for (x, y) in (-TOUCH..=TOUCH).flat_map(|y| (-TOUCH..=TOUCH).map(move |x| (x, y))) {
            if let Some(&other) = self.owners.get(&(cell + Cell::new(x, y))) {
                self.merge(*owner.get_or_insert(other), other, work)?;
            }
        }
        work.spend((2 * TOUCH as u64 + 1).pow(2))?;
        let owner = owner.expect("a cell is born beside one that has lived");
        self.owners.insert(cell, owner);
        Ok(owner)
    }

    fn merge(&mut self, one: u32, other: u32, work: &mut Work<'_>) -> Result<()> {
        let places = [one, other].map(|owner| self.sets.find(owner));
        if self.sets.join(one, other) {
            places.into_iter().try_for_each(|place| self.wake(place, work))?;
            let mut both = places.map(|place| std::mem::take(&mut self.parts[place as usize]));
            // The shorter list is the one that is copied.
            both.sort_by_key(|part| part.start.len());
            let [smaller, mut larger] = both;
            larger.start.extend(smaller.start);
            larger.differences += smaller.differences;
            self.parts[self.sets.find(one) as usize] = larger;
        }
        Ok(())
    }

    /// Brings a part that rests up to the present, and lets it run again.
    fn wake(&mut self, place: u32, work: &mut Work<'_>) -> Result<()> {
        let part = &mut self.parts[place as usize];
        let Some(period) = part.period.take() else { return Ok(()) };
        let mut cells = part.start.clone();
        for time in 0..self.time % period {
            work.spend_on_cells(cells.len())?;
            cells = self.stepper.step(&cells, time);
        }
        let shared = cells.iter().filter(|cell| part.start.binary_search(cell).is_ok()).count();
        part.differences = cells.len() + part.start.len() - 2 * shared;
        self.running.push(place);
        self.cells.extend(cells);
        Ok(())
    }

    /// Takes the parts that are back at their start out of the run.
    ///
    /// This is the first time that they are, even if they were merged on the way: it takes a cell
    /// that has not lived before to merge parts, and a part has none after its first period.
    fn let_rest(&mut self) {
        let mut resting = Vec::new();
        self.running.retain(|place| {
            let part = &mut self.parts[*place as usize];
            // What was merged into another has no cells left.
            let is_back = part.differences == 0 && !part.start.is_empty();
            if is_back {
                part.period = Some(self.time);
                part.start.sort_unstable();
                resting.extend(&part.start);
            }
            part.differences > 0
        });
        if !resting.is_empty() {
            resting.sort_unstable();
            self.cells.retain(|cell| resting.binary_search(cell).is_err());
            self.common_period = lcm(&self.common_period, &self.time.into());
        }
    }
}
