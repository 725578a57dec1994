//! Runs a pattern until its fate is known, or the work or the generations run out.
//!
//! A period p is found in a few times √p steps, by baby steps and giant steps. Each round takes
//! `stride` single steps, and then strides on to generation `stride`². Within a cycle, some single
//! step and some stride must land on the same phase, and their hashes then suggest the period.
//!
//! Along the way, the pattern is inspected for the two fates that never repeat: ash with escaping
//! ships, and steady growth.

use ahash::AHashMap;

use super::ash::{Ash, Separator, Verdict};
use super::cells::Listing;
use super::cycle::Cycle;
use super::emitter::Emitter;
use super::equivalence::Equivalence;
use super::lookahead::Lookahead;
use super::memory::{LazyReservation, if_it_fits};
use super::work::{DEFAULT_WORK, StepCost, Work};
use crate::error::{Error, Result};
use crate::event::Progress;
use crate::geometry::Int;
use crate::universe::Universe;

const FIRST_STRIDE: u64 = 16;

/// Ash is looked for with this horizon at every checkpoint. It covers nearly all of Life's.
const SHORT_HORIZON: usize = 8;

/// Longer periods in ash are looked for at the end of each round, up to this.
pub(super) const MAX_HORIZON: usize = 1 << 12;

/// What an inspection may spend even if the walk has cost next to nothing.
const FREE_WORK: u64 = 1 << 17;

/// A checkpoint is kept only while its tree has no more squares than this.
const MAX_KEPT_SQUARES: u64 = 1 << 14;

/// Growth that is steady but not proved is believed once it has lasted this long, and for as long
/// as a slow ship needs to cross the pattern that it started from.
const GROWTH_PROBATION: i64 = 1 << 13;
const GENERATIONS_TO_CROSS_A_CELL: i64 = 16;

/// A remembered generation, with the room that its table keeps spare.
const BYTES_PER_SEEN: u64 = 96;

/// How far to look.
pub(super) struct Limit {
    pub(super) generations: Option<Int>,
    pub(super) work: u64,
}

impl Limit {
    /// So many generations whatever they cost, or else as many as the default work allows.
    pub(super) fn new(max: Option<Int>) -> Result<Self> {
        if let Some(max) = max.as_ref().filter(|max| max.is_negative()) {
            let problem = format!("cannot look {max} generations ahead");
            return Err(Error::invalid(problem, "give a maximum of 0 or more"));
        }
        Ok(Self { work: if max.is_some() { u64::MAX } else { DEFAULT_WORK }, generations: max })
    }
}

pub(super) enum Fate {
    Cycle(Cycle),
    /// Settled, with some generations from the start to that of the ash.
    Ash(Ash, Vec<Universe>),
    Growth(Emitter),
    /// Nothing was found up to this generation.
    Unknown(Int),
}

struct Explorer<'a> {
    state: Universe,
    /// The last generation to reach.
    end: Option<Int>,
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
    lookahead: Option<Lookahead>,
    /// Generations since the start, or since the latest leap over a quiet spell.
    age: u64,
    spent_at_inspection: u64,
    population_at_half_age: Int,
    suspected_growth: Option<Emitter>,
}

pub(super) fn explore(universe: &Universe, limit: &Limit) -> Result<Fate> {
    let start = universe.without_colour()?;
    let context = start.pattern().context().clone();
    let cost = StepCost::of(&start);
    let explorer = Explorer {
        lookahead: Lookahead::new(&start, cost.squares(), limit),
        end: limit.generations.as_ref().map(|generations| start.generation() + generations),
        work: Work::new(context.control(), limit.work),
        cost,
        equivalence: Equivalence::new(start.rule()),
        seen: AHashMap::new(),
        memory_of_seen: LazyReservation::default(),
        was_short_of_memory: false,
        checkpoints: vec![start.clone()],
        separator: Separator::new(start.rule(), start.generation()),
        age: 0,
        spent_at_inspection: 0,
        population_at_half_age: start.pattern().population(),
        suspected_growth: None,
        state: start,
    };
    explorer.run()
}

impl Universe {
    /// Colours never change which cells live, and would keep the pattern off HashLife.
    pub(super) fn without_colour(&self) -> Result<Self> {
        let plain = Self::new(self.pattern().with_colour(false), self.rule().clone())?;
        Ok(plain.with_generation(self.generation()))
    }
}

impl Explorer<'_> {
    fn run(mut self) -> Result<Fate> {
        let mut next_checkpoint = 0;
        loop {
            if self.age >= next_checkpoint && self.age.is_multiple_of(stride_at(self.age)) {
                if let Some(fate) = self.checkpoint()? {
                    return Ok(fate);
                }
                // Four to a doubling.
                next_checkpoint =
                    self.age + ((self.age + 1).next_power_of_two() / 8).max(FIRST_STRIDE);
            }
            if let Some(cycle) = self.look_for_cycle()? {
                return Ok(Fate::Cycle(cycle));
            }
            let stride = stride_at(self.age);
            let round_start = if stride == FIRST_STRIDE { 0 } else { stride * stride / 4 };
            let step = if self.age < round_start + stride { 1 } else { stride };
            let step = self
                .generations_left()
                .and_then(|left| left.to())
                .map_or(step, |left| step.min(left));
            if step == 0 || !self.work.spend(self.cost.of_repeated(step))? {
                return self.finish(stride);
            }
            self.advance(&step.into())?;
            self.age += step;
        }
    }

    fn generations_left(&self) -> Option<Int> {
        self.end.as_ref().map(|end| end - self.state.generation())
    }

    fn advance(&mut self, generations: &Int) -> Result<()> {
        self.state.step(generations)?;
        let context = self.state.pattern().context();
        context.control().report(|| Progress {
            generation: Some(self.state.generation().clone()),
            fraction: self.end.is_none().then(|| self.work.share_spent()),
            remaining: None,
            memory: context.memory_in_use(),
        });
        Ok(())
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
        Cycle::reached_by(&checkpoints, now - then, displacement, &self.equivalence).map(Some)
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
            return Ok(Some(Fate::Growth(emitter)));
        }
        if let Some(lookahead) = &mut self.lookahead
            && let Some(cycle) = lookahead.run_ahead(self.age, &self.equivalence)?
        {
            return Ok(Some(Fate::Cycle(cycle)));
        }
        let ends_round =
            self.age > FIRST_STRIDE * FIRST_STRIDE && self.age == stride_at(self.age).pow(2) / 4;
        match self.look_for_ash(if ends_round { self.age as usize / 4 } else { SHORT_HORIZON })? {
            Verdict::Settled(ash) => return Ok(Some(self.settled(ash))),
            Verdict::QuietFor(quiet) => self.leap(quiet)?,
            Verdict::Unproved => {}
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
            self.work.spend(self.cost.of_repeated(FIRST_STRIDE) * u64::from(quiet.bits()))?;
            self.advance(&quiet)?;
            self.age = 0;
            self.checkpoints.push(self.state.clone());
        }
        Ok(())
    }

    /// A cycle may yet be found on the tree, so a look that does not fit in memory is skipped.
    fn attempt<T>(&mut self, look: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let found = if_it_fits(look(self))?;
        self.was_short_of_memory |= found.is_none();
        Ok(found)
    }

    fn look_for_ash(&mut self, horizon: usize) -> Result<Verdict> {
        Ok(self.attempt(|explorer| explorer.inspect(horizon))?.unwrap_or(Verdict::Unproved))
    }

    /// Inspections take no more work than the walk between them, so they never slow a giant much.
    fn inspect(&mut self, horizon: usize) -> Result<Verdict> {
        let allowance = FREE_WORK + self.work.spent() - self.spent_at_inspection;
        let listing = match self.state.rule().grid() {
            None => Listing::of(&self.state, allowance / (4 * SHORT_HORIZON as u64))?,
            Some(_) => None,
        };
        let Some(listing) = listing else { return Ok(Verdict::Unproved) };
        let affordable = allowance as usize / (4 * listing.cells.len() + 1);
        let horizon = horizon.min(affordable).clamp(SHORT_HORIZON, MAX_HORIZON);
        let verdict = self.work.within(allowance, |work| {
            self.separator.inspect(&listing, self.state.generation(), horizon, work)
        });
        self.spent_at_inspection = self.work.spent();
        verdict
    }

    fn look_for_growth(&mut self) -> Result<Option<Emitter>> {
        let population = self.state.pattern().population();
        let before = std::mem::replace(&mut self.population_at_half_age, population.clone());
        let might_be_linear = &population * 16 > &before * 17 && population < before * 3;
        if !might_be_linear && self.suspected_growth.is_none() {
            return Ok(None);
        }
        let found = match Emitter::listing(&self.state)? {
            Some(listing) => Emitter::find(&self.state, &listing.cells, self.age, &mut self.work)?,
            None => self.suspected_growth.take().filter(|_| might_be_linear),
        };
        let size = self.checkpoints[0]
            .pattern()
            .bounds()
            .map_or(Int::ZERO, |bounds| bounds.width.max(bounds.height));
        let probation = (size * GENERATIONS_TO_CROSS_A_CELL).max(GROWTH_PROBATION.into());
        self.suspected_growth = found;
        Ok(self.suspected_growth.take_if(|emitter| {
            // A core may show itself late, so growth without one is given longer.
            emitter.is_proved
                || Int::from(self.age) >= probation * if emitter.core.is_some() { 1 } else { 8 }
        }))
    }

    /// Takes a last look. Single steps from here meet the strides of any cycle that is complete.
    fn finish(mut self, stride: u64) -> Result<Fate> {
        let reached = self.state.generation().clone();
        if self.end.is_some() {
            if let Some(listing) = Emitter::listing(&self.state)?
                && self.age >= 4 * FIRST_STRIDE
            {
                self.suspected_growth =
                    Emitter::find(&self.state, &listing.cells, self.age, &mut self.work)?;
            }
            self.separator = Separator::new(self.state.rule(), &reached);
            for horizon in [SHORT_HORIZON, self.age as usize] {
                if let Verdict::Settled(ash) = self.look_for_ash(horizon)? {
                    return Ok(self.settled(ash));
                }
            }
            for _ in 0..if self.age > FIRST_STRIDE { stride } else { 0 } {
                if !self.work.spend(self.cost.of_repeated(1))? {
                    break;
                }
                self.advance(&Int::ONE)?;
                if let Some(cycle) = self.look_for_cycle()? {
                    return Ok(Fate::Cycle(cycle));
                }
            }
        }
        // With more memory the answer might be another.
        if self.was_short_of_memory {
            return Err(self.work.control().out_of_memory());
        }
        Ok(self.suspected_growth.map_or(Fate::Unknown(reached), Fate::Growth))
    }
}

/// The stride of the round that an age falls in: the least power of two whose square is greater.
fn stride_at(age: u64) -> u64 {
    (age.isqrt() + 1).next_power_of_two().max(FIRST_STRIDE)
}
