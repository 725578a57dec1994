//! Recognises guns, puffers and rakes, which are all *emitters*.
//!
//! The populations suggest a period. An object is *free* if it is periodic alone and nothing
//! disturbs it, and the *core* is all the rest. Finding the core's cells again in later generations
//! gives its period and displacement, and a census before and after a period gives its output.

use std::sync::Arc;

use num_integer::Integer;

use super::ash::{Census, PeriodicPart, Separation, Separator};
use super::cells::{Cell, ListStepper, Listing, advanced, touching_groups};
use super::linear::LinearGrowth;
use super::memory::LazyReservation;
use super::numbers::{lcm, lcm_of};
use super::populations::each_population;
use super::universes::width;
use super::work::Work;
use crate::error::Result;
use crate::geometry::Int;
use crate::universe::Universe;

const MAX_EMITTER_CELLS: u64 = 1 << 19;

/// No more generations than this are watched. A third of it is the longest period.
pub(super) const MAX_WINDOW: u64 = 1 << 17;

/// Nor more than this where the listing has closed up gaps, which nothing may cross.
const MAX_SQUEEZED_WINDOW: u64 = 1 << 15;

/// The work allowed for finding the core, and again for the proof.
const CORE_WORK: u64 = 1 << 27;

/// Horizons for telling the output from the core. The first does for the common objects, and the
/// last for a Cordership, whose engines meet only through their debris.
pub(super) const HORIZONS: [usize; 3] = [48, 192, 768];

/// A core can show the same populations up to this many times a period, turned or mirrored.
const MAX_IMAGES: usize = 12;

/// Where a core cannot be told from its trail, it is the cells this near to one end.
const TIP_RADIUS: i64 = 16;

/// Growth that is not proved is believed once it has lasted this long, and for as long as a slow
/// ship needs to cross the pattern.
const MIN_PROBATION: i64 = 1 << 13;
const GENERATIONS_TO_CROSS_A_CELL: i64 = 16;

/// A pattern whose population grows linearly.
#[derive(Clone)]
pub(super) struct Emitter {
    pub(super) growth: LinearGrowth,
    pub(super) core: Option<EmitterCore>,
    pub(super) is_proved: bool,
    /// The generation in which it was found.
    pub(super) state: Universe,
    /// The latest generation that is known to agree.
    pub(super) checked_to: Int,
}

#[derive(Clone)]
pub(super) struct EmitterCore {
    pub(super) period: usize,
    pub(super) displacement: Cell,
    /// What it emits in a period: nothing, if the trail is one piece with it. `None` if the objects
    /// that were found do not add up to the gain.
    pub(super) output: Option<Census>,
}

/// How many generations of populations to look at.
pub(super) struct PopulationWindow {
    pub(super) least: u64,
    /// The window is doubled up to this, until it shows linear growth.
    pub(super) most: u64,
    pub(super) work: u64,
}

/// How long an estimate about this pattern must hold in order to be believed.
pub(super) fn probation(universe: &Universe) -> Int {
    (width(universe) * GENERATIONS_TO_CROSS_A_CELL).max(MIN_PROBATION.into())
}

impl Emitter {
    /// The cells, if they are few enough and on the infinite plane.
    pub(super) fn listing(universe: &Universe) -> Result<Option<Listing>> {
        match universe.rule().grid() {
            None => Listing::of(universe, MAX_EMITTER_CELLS),
            Some(_) => Ok(None),
        }
    }

    pub(super) fn find(
        universe: &Universe,
        listing: &Listing,
        window: &PopulationWindow,
        work: &mut Work<'_>,
    ) -> Result<Option<Self>> {
        let (rule, generation) = (universe.rule(), universe.generation());
        let stepper = ListStepper::new(rule, generation);
        let watched = work.within(window.work, |work| watch(listing, &stepper, window, work))?;
        let Some((growth, span)) = watched else { return Ok(None) };
        let mut separator = Separator::new(rule, generation);
        let search = CoreSearch { cells: &listing.cells, stepper: &stepper, growth: &growth, span };
        let found = work.within(CORE_WORK, |work| search.run(&mut separator, work))?;
        let is_proved = match &found {
            Some((core, cells)) if core.output.is_some() => work.within(CORE_WORK / 2, |work| {
                separator.proves_core(listing, cells, core.period, core.displacement, work)
            })?,
            _ => false,
        };
        let core = found.map(|(core, _)| core);
        Ok(Some(Self { is_proved, ..Self::estimated(universe, growth, core) }))
    }

    pub(super) fn estimated(
        universe: &Universe,
        growth: LinearGrowth,
        core: Option<EmitterCore>,
    ) -> Self {
        let checked_to = universe.generation().clone();
        Self { growth, core, is_proved: false, state: universe.clone(), checked_to }
    }

    /// A period of both the populations and the core.
    pub(super) fn common_period(&self) -> usize {
        self.growth.period.lcm(&self.core.as_ref().map_or(1, |core| core.period))
    }

    /// Jumps ever further ahead, up to generation `last` or as far as the work allows, and compares
    /// the population with the predicted one. Gives the first generation found to differ.
    pub(super) fn check_until(
        &mut self,
        last: &Int,
        work: &mut Work<'_>,
    ) -> Result<Option<Universe>> {
        let start = &self.state;
        let (mut later, mut jump) = (start.clone(), Int::from(self.common_period()));
        let mut expected_gain: Option<Int> = None;
        while later.generation() + &jump <= *last {
            let Some(next) = work.jump(&later, &jump)? else { break };
            let gain = next.pattern().population() - start.pattern().population();
            if expected_gain.is_some_and(|expected| expected != gain) {
                return Ok(Some(next));
            }
            (expected_gain, jump) = (Some(gain * 2), next.generation() - start.generation());
            later = next;
            self.checked_to = later.generation().clone();
        }
        Ok(None)
    }
}

/// The growth that the populations show, and for how many generations they were watched.
fn watch(
    listing: &Listing,
    stepper: &ListStepper,
    window: &PopulationWindow,
    work: &mut Work<'_>,
) -> Result<Option<(LinearGrowth, usize)>> {
    let most =
        window.most.min(if listing.is_to_scale() { MAX_WINDOW } else { MAX_SQUEEZED_WINDOW });
    let mut memory = LazyReservation::default();
    memory.cover(
        listing.cells.len() + most as usize,
        2 * size_of::<i64>() as u64,
        work.control(),
    )?;
    let (mut cells, mut populations) = (listing.cells.clone(), Vec::new());
    // An even length keeps to the parity that `stepper` starts from.
    let mut length = window.least.min(most) & !1;
    loop {
        let note = |population| populations.push(population as i64);
        let is_complete = each_population(&cells, stepper, length, work, note)?;
        let growth = LinearGrowth::of(&populations);
        if growth.is_some() || !is_complete || 2 * populations.len() as u64 > most {
            return Ok(growth.map(|growth| (growth, populations.len())));
        }
        let Some(later) = run(&cells, stepper, length as usize, work)? else { return Ok(None) };
        (cells, length) = (later, populations.len() as u64);
    }
}

/// The cells so many generations later, unless the work runs out.
fn run(
    cells: &[Cell],
    stepper: &ListStepper,
    generations: usize,
    work: &mut Work<'_>,
) -> Result<Option<Vec<Cell>>> {
    let is_paid = work.spend_on_cells(cells.len() * (2 + generations / 64))?;
    is_paid.then(|| advanced(cells, stepper, generations as u64, work.control())).transpose()
}

struct CoreSearch<'a> {
    cells: &'a [Cell],
    stepper: &'a ListStepper,
    growth: &'a LinearGrowth,
    /// For how many generations an object must be left alone to count as free.
    span: usize,
}

impl CoreSearch<'_> {
    /// The core, and its cells.
    fn run(
        &self,
        separator: &mut Separator,
        work: &mut Work<'_>,
    ) -> Result<Option<(EmitterCore, Vec<Cell>)>> {
        // Two looks, so that what comes and goes with the period is missed at one of them.
        let mut futures = Vec::new();
        for time in [self.growth.period.div_ceil(2), self.span] {
            let Some(cells) = run(self.cells, self.stepper, time, work)? else { return Ok(None) };
            futures.push((time, cells));
        }
        let mut found = None;
        for horizon in HORIZONS {
            let is_hopeless = found.is_none() && horizon > HORIZONS[1];
            if is_hopeless || 5 * (self.cells.len() * horizon) as u64 > work.left() {
                break;
            }
            let Some(before) = separator.separate(self.cells, horizon, work)? else { break };
            let (cells, free) = core_cells(&before, &futures);
            let free_periods = free.iter().map(|(_, part)| Int::from(part.orbit.period()));
            let free_period = lcm_of(free_periods);
            let longest = MAX_IMAGES * self.growth.period;
            let periods = || (1..=longest).filter(|period| longest.is_multiple_of(*period));
            let whole =
                Pieces { pieces: vec![cells.clone()], rest: Some((&free, self.growth.period)) };
            let mut motion = whole.recurrence(self.cells, periods(), self.stepper, work)?;
            let is_joined = motion.is_none() && before.active.len() == 1;
            if is_joined {
                let tips = Pieces::tips(&before.active[0]);
                motion = tips.recurrence(self.cells, periods(), self.stepper, work)?;
            }
            // Every period in the populations is the core's, or that of something free.
            let fits = |(period, _): &(usize, Cell)| {
                let cycle = Int::from(self.growth.period);
                is_joined || lcm(&free_period, &(*period).into()).gcd(&cycle) == cycle
            };
            let Some((period, displacement)) = motion.filter(fits) else { continue };
            let mut core = EmitterCore { period, displacement, output: None };
            if let Some(later) = run(self.cells, self.stepper, period, work)?
                && let Some(after) = separator.separate(&later, horizon, work)?
            {
                let control = work.control();
                let added =
                    separator.census(&after, control)?.since(&separator.census(&before, control)?);
                let adds_up = |output: &Census| {
                    (output.mean_population() - self.growth.gain_in(period)).abs() < 1e-6
                };
                core.output = added.filter(|output| {
                    let is_one_piece =
                        output.is_empty() && after.active.len() == before.active.len();
                    is_one_piece || adds_up(output)
                });
                // A trail may be objects so close that each shares a neighbour with the next.
                if core.output.as_ref().is_some_and(Census::is_empty) {
                    let mut census = |joined: &Separation| {
                        let groups =
                            joined.active.iter().flat_map(|cells| touching_groups(cells)).collect();
                        let objects = separator.recognise(groups, horizon, work)?;
                        separator.census(&objects, control)
                    };
                    let added = census(&after)?.since(&census(&before)?);
                    core.output = added.filter(adds_up).or(core.output);
                }
            }
            let is_complete = core.output.is_some();
            found = Some((core, cells));
            if is_complete {
                break;
            }
        }
        Ok(found)
    }
}

/// An object that nothing disturbs, with its first cell.
type Free = (Cell, Arc<PeriodicPart>);

fn cells_at((origin, part): &Free, time: usize) -> impl Iterator<Item = Cell> {
    part.orbit.cells_at(time).map(|cell| cell + *origin)
}

/// The cells of the core, and the free objects. The `futures` are the whole at some later times.
fn core_cells(separation: &Separation, futures: &[(usize, Vec<Cell>)]) -> (Vec<Cell>, Vec<Free>) {
    let is_free = |object: &Free| {
        futures.iter().all(|(time, cells)| {
            cells_at(object, *time).all(|cell| cells.binary_search(&cell).is_ok())
        })
    };
    let (free, disturbed): (Vec<Free>, Vec<Free>) =
        separation.periodic.iter().cloned().partition(is_free);
    let mut core = separation.active.concat();
    core.extend(disturbed.iter().flat_map(|object| cells_at(object, 0)));
    core.sort_unstable();
    (core, free)
}

/// Sets of cells, any one of which may be the core.
pub(super) struct Pieces<'a> {
    pub(super) pieces: Vec<Vec<Cell>>,
    /// For a core that is whole: the free objects, and the period of the populations.
    rest: Option<(&'a [Free], usize)>,
}

impl Pieces<'_> {
    /// The cells around the top, bottom, left and right ends of a list. One that stays where it is
    /// is only the old end of the trail.
    pub(super) fn tips(cells: &[Cell]) -> Self {
        let by_column = |cell: &&Cell| cell.x();
        let ends = [
            cells.first(),
            cells.last(),
            cells.iter().min_by_key(by_column),
            cells.iter().max_by_key(by_column),
        ];
        let around = |end: &Cell| {
            cells.iter().copied().filter(|cell| reach(*cell - *end) <= TIP_RADIUS).collect()
        };
        Self { pieces: ends.into_iter().flatten().map(around).collect(), rest: None }
    }

    /// The first of the rising `periods`, and its displacement, with which a piece of `cells` is
    /// there again period after period.
    pub(super) fn recurrence(
        &self,
        cells: &[Cell],
        periods: impl Iterator<Item = usize>,
        stepper: &ListStepper,
        work: &mut Work<'_>,
    ) -> Result<Option<(usize, Cell)>> {
        let (mut later, mut time) = (cells.to_vec(), 0);
        for period in periods.filter(|period| period % stepper.background_period == 0) {
            let Some(next) = run(&later, stepper, period - time, work)? else { break };
            (later, time) = (next, period);
            for piece in self.pieces.iter().filter(|piece| !piece.is_empty()) {
                let moves = later.iter().map(|cell| *cell - piece[0]);
                let fits =
                    |moved: &Cell| reach(*moved) <= period as i64 && is_in(piece, *moved, &later);
                let Some(moved) = moves.filter(fits).min_by_key(|moved| reach(*moved)) else {
                    continue;
                };
                if self.rest.is_none() && moved == Cell::default() {
                    continue;
                }
                if self.goes_on(piece, &later, (period, moved), stepper, work)? {
                    return Ok(Some((period, moved)));
                }
            }
        }
        Ok(None)
    }

    /// Whether a piece that is in the cells of a period `later` keeps coming back.
    ///
    /// A core may also gain something that it loses again, such as a boat that stores a bit. So all
    /// that is not free must come back, in every period until the populations have come round.
    fn goes_on(
        &self,
        piece: &[Cell],
        later: &[Cell],
        (period, moved): (usize, Cell),
        stepper: &ListStepper,
        work: &mut Work<'_>,
    ) -> Result<bool> {
        let periods = self.rest.map_or(0, |(_, cycle)| cycle.lcm(&period) / period);
        let mut cells = later.to_vec();
        for done in 1..=periods.max(2) {
            let Some(next) = run(&cells, stepper, period, work)? else { return Ok(false) };
            let is_back = match self.rest {
                None => is_in(piece, moved.times(done as i64 + 1), &next),
                Some((free, _)) => {
                    let mut free: Vec<Cell> =
                        free.iter().flat_map(|object| cells_at(object, done * period)).collect();
                    free.sort_unstable();
                    cells.retain(|cell| free.binary_search(cell).is_err());
                    is_in(&cells, moved, &next)
                }
            };
            if !is_back {
                return Ok(false);
            }
            cells = next;
        }
        Ok(true)
    }
}

/// Whether a piece, moved, is among the cells.
fn is_in(piece: &[Cell], moved: Cell, cells: &[Cell]) -> bool {
    piece.iter().all(|cell| cells.binary_search(&(*cell + moved)).is_ok())
}

fn reach(displacement: Cell) -> i64 {
    displacement.x().abs().max(displacement.y().abs())
}
