//! Runs a pattern until its fate is known, or the work or the generations run out.
//!
//! A period is found by baby steps and giant steps, on the schedule in `strides`.
//!
//! Along the way, the pattern is inspected for the two fates that never repeat: ash with escaping
//! ships, and steady growth.

use ahash::AHashMap;

pub(super) use super::ash::MAX_HORIZON;
use super::ash::{Ash, AshVerdict, Separator};
use super::cells::Listing;
use super::cycle::Cycle;
use super::emitter::{Emitter, EmitterCore, MAX_WINDOW, PopulationWindow, probation};
use super::equivalence::Equivalence;
use super::lookahead::Lookahead;
use super::memory::{LazyReservation, if_it_fits};
use super::strides::{BYTES_PER_SEEN, FIRST_STRIDE, step_at, stride_at};
use super::universes::{report, width};
use super::work::{DEFAULT_WORK, StepCost, Work};
use crate::error::Result;
use crate::geometry::Int;
use crate::universe::Universe;

const GLANCE_WORK: u64 = DEFAULT_WORK / 32;

/// Chaos that spreads makes the tree at least this many times as large in a doubling of the age.
/// Past this share of the work the search then ends, since the rest would not double the age again.
const SPREADING: f64 = 2.5;
const SHARE_IF_SPREADING: f64 = 1.0 / 8.0;

/// What a pattern may gain in some of its phases without having grown.
const MAX_SWING_IN_CELLS: i64 = 1 << 10;
const MAX_SWING_IN_WIDTH: i64 = 1 << 6;

/// Ash is looked for with this horizon at every checkpoint. It covers nearly all of Life's.
/// Longer periods are looked for at the end of each round.
const SHORT_HORIZON: usize = 8;

/// What an inspection may spend even if the walk has cost next to nothing.
const FREE_WORK: u64 = 1 << 17;

/// The walk of a pattern with more cells costs far less than its price, since it repeats itself. So
/// its inspections get only this fraction of that price.
const MIN_GIANT_POPULATION: i64 = 1 << 17;
const GIANT_INSPECTION_SHARE: u64 = 4;

/// A checkpoint is kept only while its tree has no more squares than this.
const MAX_KEPT_SQUARES: u64 = 1 << 14;

/// The work allowed for watching populations, for each generation that the pattern has run.
const WATCH_WORK_PER_GENERATION: u64 = 256;
const MIN_WINDOW: u64 = 1 << 8;

/// Growth that is not proved is checked for this many times its probation, if the work allows.
const CHECKS_PER_PROBATION: i64 = 128;

/// Growth that lasts longer than this and then changes is leapt over, up to so many times.
const MIN_LEAP_OVER_GROWTH: i64 = 1 << 17;
const MAX_LEAPS_OVER_GROWTH: u32 = 4;

pub(super) enum Fate {
    Cycle(Box<Cycle>),
    /// Settled, with some generations from the start to that of the ash.
    Ash(Ash, Vec<Universe>),
    Growth(Box<Emitter>),
    Unknown,
}

pub(super) struct Explorer<'a> {
    state: Universe,
    /// The last generation to reach.
    end: Option<Int>,
    /// Where the search ended, once it has.
    reached: Option<Int>,
    work: Work<'a>,
    cost: StepCost,
    equivalence: Equivalence,
    /// The latest generation that had each key.
    seen: AHashMap<u64, Int>,
    memory_of_seen: LazyReservation,
    /// Whether a look for ash or growth was skipped because its lists did not fit.
    was_short_of_memory: bool,
    checkpoints: Vec<Universe>,
    separator: Separator,
    lookahead: Option<Lookahead<'a>>,
    /// Generations since the start, or since the latest leap over a quiet spell.
    age: u64,
    next_checkpoint: u64,
    spent_at_inspection: u64,
    population_at_half_age: Int,
    squares_at_half_age: u64,
    suspected_growth: Option<Emitter>,
    leaps_over_growth: u32,
}

/// Looks for as long as the `work` allows.
pub(super) fn explore(universe: &Universe, work: &mut Work<'_>) -> Result<Fate> {
    let mut explorer = Explorer::new(universe, None, work.part(work.left()))?;
    let fate = explorer.run_to_end();
    work.pay_for(&explorer.work);
    fate
}

impl<'a> Explorer<'a> {
    /// For a search of `max` generations at most.
    pub(super) fn new(universe: &Universe, max: Option<&Int>, work: Work<'a>) -> Result<Self> {
        let start = universe.without_colour()?;
        let cost = StepCost::of(&start);
        Ok(Self {
            lookahead: Lookahead::new(&start, &cost, max, &work),
            end: max.map(|generations| start.generation() + generations),
            reached: None,
            work,
            squares_at_half_age: cost.squares(),
            cost,
            equivalence: Equivalence::new(start.rule()),
            seen: AHashMap::new(),
            memory_of_seen: LazyReservation::default(),
            was_short_of_memory: false,
            checkpoints: vec![start.clone()],
            separator: Separator::new(start.rule(), start.generation()),
            age: 0,
            next_checkpoint: 0,
            spent_at_inspection: 0,
            population_at_half_age: start.pattern().population(),
            suspected_growth: None,
            leaps_over_growth: 0,
            state: start,
        })
    }

    pub(super) fn state(&self) -> &Universe {
        &self.state
    }

    /// The generation up to which nothing was found.
    pub(super) fn reached(&self) -> &Int {
        self.reached.as_ref().unwrap_or(self.state.generation())
    }

    /// Whether the population is a quarter above that of the start, and not just by the swing of a
    /// few oscillators.
    pub(super) fn has_grown(&self) -> bool {
        let (start, now) = (&self.checkpoints[0], &self.state);
        let gain = now.pattern().population() - start.pattern().population();
        &gain * 4 >= start.pattern().population()
            && (gain > MAX_SWING_IN_CELLS || width(now) > width(start) + MAX_SWING_IN_WIDTH)
    }

    /// Some states on the way, from the start on.
    pub(super) fn checkpoints(&self) -> &[Universe] {
        &self.checkpoints
    }

    /// The first state that was kept from this generation on, or else the present one.
    pub(super) fn checkpoint_from(&self, generation: &Int) -> &Universe {
        self.checkpoints
            .iter()
            .find(|state| state.generation() >= generation)
            .unwrap_or(&self.state)
    }

    pub(super) fn run_to_end(&mut self) -> Result<Fate> {
        Ok(self.run(u64::MAX)?.unwrap_or(Fate::Unknown))
    }

    /// A brief look. It ends early if the tree swells, since steps then cost far more than their price.
    pub(super) fn glance(&mut self) -> Result<Option<Fate>> {
        let most = self.cost.swollen_squares();
        self.run_until(|explorer| {
            explorer.work.spent() > GLANCE_WORK || explorer.cost.squares() > most
        })
    }

    /// Searches on. `None` if it has paused, having spent so many `units` in all.
    pub(super) fn run(&mut self, units: u64) -> Result<Option<Fate>> {
        self.run_until(|explorer| explorer.work.spent() > units)
    }

    /// Searches on. `None` if it has paused.
    pub(super) fn run_until(&mut self, pauses: impl Fn(&Self) -> bool) -> Result<Option<Fate>> {
        while self.reached.is_none() {
            if pauses(self) {
                return Ok(None);
            }
            if self.age >= self.next_checkpoint && self.age.is_multiple_of(stride_at(self.age)) {
                if let Some(fate) = self.checkpoint()? {
                    return Ok(Some(fate));
                }
                if self.age.is_power_of_two() && self.is_outrun_by_chaos() {
                    return self.finish().map(Some);
                }
                // There are four checkpoints in each doubling of the age.
                self.next_checkpoint =
                    self.age + ((self.age + 1).next_power_of_two() / 8).max(FIRST_STRIDE);
            }
            if let Some(cycle) = self.look_for_cycle()? {
                return Ok(Some(Fate::Cycle(Box::new(cycle))));
            }
            let step = step_at(self.age);
            let step = self
                .generations_left()
                .and_then(|left| left.to())
                .map_or(step, |left| step.min(left));
            if step == 0 || !self.advance(&step.into(), self.cost.of_repeated(step))? {
                return self.finish().map(Some);
            }
            self.age += step;
        }
        Ok(Some(Fate::Unknown))
    }

    /// Whether chaos spreads so fast that the search should end. Call it once in each doubling of
    /// the age, since it compares the tree with that of the last call.
    fn is_outrun_by_chaos(&mut self) -> bool {
        let before = std::mem::replace(&mut self.squares_at_half_age, self.cost.squares());
        self.work.share_spent() > SHARE_IF_SPREADING
            && self.cost.squares() as f64 > SPREADING * before as f64
    }

    fn generations_left(&self) -> Option<Int> {
        self.end.as_ref().map(|end| end - self.state.generation())
    }

    /// Tells whether the work allowed it.
    fn advance(&mut self, generations: &Int, price: u64) -> Result<bool> {
        let Some(later) = self.work.advance(&self.state, generations, price)? else {
            return Ok(false);
        };
        self.state = later;
        report(&self.state, self.end.is_none().then(|| self.work.share_spent()));
        Ok(true)
    }

    /// Notes the present generation, and confirms a cycle if it looks like an earlier one.
    fn look_for_cycle(&mut self) -> Result<Option<Cycle>> {
        self.memory_of_seen.cover(self.seen.len() + 1, BYTES_PER_SEEN, self.work.control())?;
        let now = self.state.generation().clone();
        let then = self.seen.insert(self.equivalence.key(&self.state), now.clone());
        let Some(then) = then.filter(|then| *then != now) else { return Ok(None) };
        let count = self.checkpoints.partition_point(|checkpoint| *checkpoint.generation() <= then);
        let mut checkpoints = self.checkpoints[..count].to_vec();
        let catch_up = &then - checkpoints[count - 1].generation();
        let earlier = checkpoints[count - 1].advanced(&catch_up)?;
        let Some(displacement) = self.equivalence.recurrence(&earlier, &self.state)? else {
            self.work.spend(self.cost.of_repeated(catch_up.to().unwrap_or(u64::MAX)))?;
            return Ok(None);
        };
        checkpoints.push(earlier);
        Cycle::reached_by(&checkpoints, None, now - then, displacement, &self.equivalence).map(Some)
    }

    fn checkpoint(&mut self) -> Result<Option<Fate>> {
        if self.age > 0 && (self.age.is_power_of_two() || self.cost.squares() <= MAX_KEPT_SQUARES) {
            self.cost = StepCost::of(&self.state);
        }
        if self.age > 0 && self.cost.squares() <= MAX_KEPT_SQUARES {
            self.checkpoints.push(self.state.clone());
        }
        if self.age >= 4 * FIRST_STRIDE
            && self.age.is_power_of_two()
            && let Some(emitter) = self.attempt(Self::look_for_growth)?.flatten()
        {
            return Ok(Some(Fate::Growth(Box::new(emitter))));
        }
        if let Some(lookahead) = &mut self.lookahead
            && let Some(cycle) = lookahead.run_ahead(self.age, &self.equivalence)?
        {
            return Ok(Some(Fate::Cycle(Box::new(cycle))));
        }
        let ends_round =
            self.age > FIRST_STRIDE * FIRST_STRIDE && self.age == stride_at(self.age).pow(2) / 4;
        match self.look_for_ash(if ends_round { self.age as usize / 4 } else { SHORT_HORIZON })? {
            AshVerdict::Settled(ash) => return Ok(Some(self.settled(ash))),
            AshVerdict::QuietFor(quiet) => self.leap(quiet)?,
            AshVerdict::Unproved => {}
        }
        Ok(None)
    }

    fn settled(&mut self, ash: Ash) -> Fate {
        self.checkpoints.push(self.state.clone());
        Fate::Ash(ash, std::mem::take(&mut self.checkpoints))
    }

    /// Skips a long spell in which nothing can meet, and starts again with short strides.
    fn leap(&mut self, quiet: Int) -> Result<()> {
        let quiet = self.generations_left().map_or(quiet.clone(), |left| left.min(quiet));
        // An even leap keeps to the parity that the separator was made for.
        let quiet = quiet >> 1 << 1;
        if quiet > Int::from(self.age.max(FIRST_STRIDE * FIRST_STRIDE)) * 4 {
            let price = self.cost.of_repeated(FIRST_STRIDE) * u64::from(quiet.bits());
            if self.advance(&quiet, price)? {
                self.restart_from(self.state.clone());
            }
        }
        Ok(())
    }

    fn restart_from(&mut self, state: Universe) {
        (self.age, self.cost) = (0, StepCost::of(&state));
        self.population_at_half_age = state.pattern().population();
        self.squares_at_half_age = self.cost.squares();
        self.checkpoints.push(state.clone());
        self.state = state;
    }

    /// A cycle may yet be found on the tree, so a look that does not fit in memory is skipped.
    fn attempt<T>(&mut self, look: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let found = if_it_fits(look(self))?;
        self.was_short_of_memory |= found.is_none();
        Ok(found)
    }

    fn look_for_ash(&mut self, horizon: usize) -> Result<AshVerdict> {
        Ok(self.attempt(|explorer| explorer.inspect(horizon))?.unwrap_or(AshVerdict::Unproved))
    }

    /// Inspections take no more work than the walk between them, and for a giant only a share of that.
    fn inspect(&mut self, horizon: usize) -> Result<AshVerdict> {
        let is_giant = self.state.pattern().population() > MIN_GIANT_POPULATION;
        let share = if is_giant { GIANT_INSPECTION_SHARE } else { 1 };
        let allowance = FREE_WORK + (self.work.spent() - self.spent_at_inspection) / share;
        let listing = match self.state.rule().grid() {
            None => Listing::of(&self.state, allowance / (4 * SHORT_HORIZON as u64))?,
            Some(_) => None,
        };
        let Some(listing) = listing else { return Ok(AshVerdict::Unproved) };
        let affordable = allowance as usize / (4 * listing.cells.len() + 1);
        let horizon = horizon.min(affordable).clamp(SHORT_HORIZON, MAX_HORIZON);
        let verdict = self.work.within(allowance, |work| {
            self.separator.inspect(&listing, self.state.generation(), horizon, work)
        });
        self.spent_at_inspection = self.work.spent();
        verdict
    }

    /// `None` if the pattern is too large to look at.
    fn find_emitter(&mut self) -> Result<Option<Option<Emitter>>> {
        let length = self.age.max(MIN_WINDOW);
        let window = PopulationWindow {
            least: length,
            most: length,
            work: WATCH_WORK_PER_GENERATION.saturating_mul(length),
        };
        let listing = Emitter::listing(&self.state)?;
        listing
            .map(|listing| Emitter::find(&self.state, &listing, &window, &mut self.work))
            .transpose()
    }

    /// Steady growth that is proved, or has lasted for long enough to be believed.
    fn look_for_growth(&mut self) -> Result<Option<Emitter>> {
        let population = self.state.pattern().population();
        let before = std::mem::replace(&mut self.population_at_half_age, population.clone());
        let might_be_linear = &population * 16 > &before * 17 && population < before * 3;
        let suspected = self.suspected_growth.take();
        if !might_be_linear && suspected.is_none() {
            return Ok(None);
        }
        let found = self.find_emitter()?.unwrap_or(suspected.filter(|_| might_be_linear));
        let Some(mut emitter) = found else { return Ok(None) };
        if emitter.is_proved {
            return Ok(Some(emitter));
        }
        let (start, probation) =
            (self.checkpoints[0].generation(), probation(&self.checkpoints[0]));
        let wanted = self.state.generation() + &probation * CHECKS_PER_PROBATION;
        let last = self.end.clone().map_or(wanted.clone(), |end| end.min(wanted));
        let units = self.work.left().min(DEFAULT_WORK) / 8;
        if let Some(changed) = self.work.within(units, |work| emitter.check_until(&last, work))? {
            let leap = changed.generation() - self.state.generation();
            if leap > MIN_LEAP_OVER_GROWTH
                && leap > Int::from(self.age) * 4
                && self.leaps_over_growth < MAX_LEAPS_OVER_GROWTH
            {
                self.leaps_over_growth += 1;
                self.restart_from(changed);
            }
            return Ok(None);
        }
        // A core and its output may show themselves late, so growth without them is given longer.
        let is_believed = match &emitter.core {
            Some(EmitterCore { output: Some(_), .. }) => {
                (&emitter.checked_to).max(self.state.generation()) - start >= probation
            }
            Some(_) => Int::from(self.age) >= probation.min(MAX_WINDOW.into()),
            None => Int::from(self.age) >= (probation * 8).min(MAX_WINDOW.into()),
        };
        self.suspected_growth = Some(emitter);
        Ok(self.suspected_growth.take_if(|_| is_believed))
    }

    /// Takes a last look. Single steps from here meet the strides of any cycle that is complete.
    fn finish(&mut self) -> Result<Fate> {
        let reached = self.state.generation().clone();
        self.reached = Some(reached.clone());
        if self.end.is_some() {
            if self.age >= 4 * FIRST_STRIDE
                && let Some(found) = self.attempt(Self::find_emitter)?.flatten()
            {
                self.suspected_growth = found;
            }
            self.separator = Separator::new(self.state.rule(), &reached);
            for horizon in [SHORT_HORIZON, self.age as usize] {
                if let AshVerdict::Settled(ash) = self.look_for_ash(horizon)? {
                    return Ok(self.settled(ash));
                }
            }
            for _ in 0..if self.age > FIRST_STRIDE { stride_at(self.age) } else { 0 } {
                if !self.advance(&Int::ONE, self.cost.of_repeated(1))? {
                    break;
                }
                if let Some(cycle) = self.look_for_cycle()? {
                    return Ok(Fate::Cycle(Box::new(cycle)));
                }
            }
        }
        // With more memory the answer might be another.
        if self.was_short_of_memory {
            return Err(self.work.control().out_of_memory());
        }
        Ok(self.suspected_growth.take().map(Box::new).map_or(Fate::Unknown, Fate::Growth))
    }
}
