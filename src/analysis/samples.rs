//! Samples a population at doubling times, and reads from the samples what it can.

use std::cmp::Reverse;

use ahash::AHashMap;

use super::ash::{Census, Separator};
use super::cells::Listing;
use super::emitter::probation;
use super::trend::{GrowthClass, GrowthFit, Sample, Trend};
use super::work::{StepCost, Work};
use crate::error::Result;
use crate::geometry::{Int, Rect};
use crate::universe::Universe;

/// With no `max`, samples go up to 2 to this power, if the work allows.
const DEFAULT_DOUBLINGS: u32 = 32;

/// Chaos is not called an explosion until it has this many cells.
const MIN_EXPLOSION_CELLS: i64 = 1 << 15;

/// A slow constructor stays in its box for long, so bounded growth takes this much longer to believe.
const PROBATIONS_IF_BOUNDED: i64 = 16;

/// A breeder's objects are counted in the last three samples that have no more cells than this.
const MAX_COUNTED_CELLS: i64 = 1 << 19;
const COUNTING_HORIZON: usize = 16;

/// Exact populations at the start, after each power of two generations, and at the maximum.
pub(super) struct PopulationSamples {
    pub(super) all: Vec<Sample>,
    /// Whether they end because the jumps had too much to solve.
    pub(super) have_run_away: bool,
    start: Universe,
    /// The bounding box and the number of distinct squares, for each generation that was run.
    shapes: Vec<(Option<Rect>, u64)>,
    /// The last three that are small enough to list.
    small: Vec<Universe>,
    last: Universe,
}

/// A class of growth that samples have shown for long enough to be told.
#[derive(Clone)]
pub(super) struct Estimate {
    pub(super) class: GrowthClass,
    pub(super) trend: Option<Trend>,
    /// The generation of the last sample.
    pub(super) reached: Int,
}

impl PopulationSamples {
    /// Goes on to `max` generations, or until the work runs out or the samples are `enough`.
    /// A generation is not run to if its population is `known`.
    pub(super) fn take(
        universe: &Universe,
        max: Option<&Int>,
        known: impl Fn(&Int) -> Result<Option<Int>>,
        enough: impl Fn(&Self) -> bool,
        work: &mut Work<'_>,
    ) -> Result<Self> {
        let end = max.cloned().unwrap_or(Int::power_of_two(DEFAULT_DOUBLINGS));
        let mut times: Vec<Int> = (0..end.bits()).map(Int::power_of_two).collect();
        times.insert(0, Int::ZERO);
        times.push(end);
        times.dedup();
        let start = universe.without_colour()?;
        let (all, shapes, small) = Default::default();
        let mut samples =
            Self { all, have_run_away: false, shapes, small, last: start.clone(), start };
        for time in times {
            work.control().check()?;
            let generation = universe.generation() + time;
            let population = match known(&generation)? {
                Some(population) => population,
                None if samples.run_to(&generation, work)? => samples.last.pattern().population(),
                None => break,
            };
            samples.all.push(Sample { generation, population });
            if enough(&samples) {
                break;
            }
        }
        samples.have_run_away = work.is_out_of_nodes();
        Ok(samples)
    }

    fn run_to(&mut self, generation: &Int, work: &mut Work<'_>) -> Result<bool> {
        let jump = generation - self.last.generation();
        // The start is free, so there is a sample even where one step is past the allowance.
        let price = match jump.is_zero() {
            true => 0,
            false => StepCost::of(&self.last).of_jump(jump.to().unwrap_or(u64::MAX)),
        };
        let Some(later) = work.advance(&self.last, &jump, price)? else { return Ok(false) };
        self.shapes.push((later.pattern().bounds(), later.pattern().distinct_squares()));
        if later.pattern().population() <= MAX_COUNTED_CELLS {
            self.small.drain(..self.small.len().saturating_sub(2));
            self.small.push(later.clone());
        }
        self.last = later;
        Ok(true)
    }

    /// Whether cells and distinct squares have both about quadrupled, three doublings running,
    /// with hardly a leaf twice.
    pub(super) fn explodes(&self) -> bool {
        let (Some(cells), Some(shapes)) =
            (self.all.last_chunk::<4>(), self.shapes.last_chunk::<4>())
        else {
            return false;
        };
        cells[3].population >= MIN_EXPLOSION_CELLS
            && cells.windows(2).all(|pair| &pair[1].population * 2 >= &pair[0].population * 5)
            && cells[3].population >= &cells[0].population * 32
            && shapes[3].1 >= 24 * shapes[0].1
            && self.last.pattern().patch_count() <= 8 * shapes[3].1
            && self.density() > 1.0 / 1024.0
    }

    /// Whether a state that a search has reached is far larger than any sample.
    pub(super) fn fall_short_of(&self, state: &Universe) -> bool {
        let population = state.pattern().population();
        self.all.iter().all(|sample| &sample.population * 2 < population)
    }

    /// The distinct squares of the last generation that was run.
    pub(super) fn last_squares(&self) -> u64 {
        self.last.pattern().distinct_squares()
    }

    /// The share of the last bounding box that is alive.
    fn density(&self) -> f64 {
        let area =
            self.last.pattern().bounds().map_or(Int::ONE, |bounds| bounds.width * bounds.height);
        (self.last.pattern().population().log2() - area.log2()).exp2()
    }

    /// The class, unless the samples end too early to say or are at odds with it.
    pub(super) fn estimate(&self) -> Option<Estimate> {
        let reached = self.last.generation().clone();
        let is_finite = self.start.rule().finite_grid().is_some();
        if self.explodes() && !is_finite {
            return Some(Estimate {
                class: GrowthClass::Quadratic,
                trend: Some(Trend::Explodes),
                reached,
            });
        }
        let span = &reached - self.start.generation();
        if is_finite || span < probation(&self.start) {
            return None;
        }
        let GrowthFit { class, mut trend, .. } = GrowthFit::of(&self.all);
        let sides = |shape: &(Option<Rect>, u64)| {
            shape.0.as_ref().map(|bounds| &bounds.width + &bounds.height)
        };
        let (earlier, late) = self.shapes.split_at(self.shapes.len().saturating_sub(3));
        let spreads = late.iter().map(sides).max() > earlier.iter().map(sides).max();
        let greatest =
            |samples: &[Sample]| samples.iter().map(|sample| sample.population.clone()).max();
        let has_grown = greatest(&self.all[earlier.len()..])
            > greatest(&self.all[..self.all.len() / 2]).map(|most| most * 2);
        let class = match class {
            // A few cells more in a long time are lost in the swings of a large machine.
            GrowthClass::Bounded | GrowthClass::Other
                if !spreads && !has_grown && trend.is_none() =>
            {
                if span < probation(&self.start) * PROBATIONS_IF_BOUNDED {
                    return None;
                }
                GrowthClass::Bounded
            }
            GrowthClass::Bounded => return None,
            GrowthClass::Other if trend.is_none() && !has_grown => return None,
            class => class,
        };
        if class == GrowthClass::Quadratic && self.density() > 1.0 / 8.0 {
            trend = Some(Trend::FillsSpace);
        }
        Some(Estimate { class, trend, reached })
    }

    /// The objects whose numbers grow quadratically, the commonest first, by their apgcodes.
    pub(super) fn bred(&self, work: &mut Work<'_>) -> Result<Vec<String>> {
        let mut counts: Vec<AHashMap<String, u64>> = Vec::new();
        for state in &self.small {
            let mut separator = Separator::new(state.rule(), state.generation());
            let listing = Listing::of(state, u64::MAX)?;
            let separation =
                listing.map(|all| separator.separate(&all.cells, COUNTING_HORIZON, work));
            let Some(separation) = separation.transpose()?.flatten() else { return Ok(Vec::new()) };
            let census: Census = separator.census(&separation, work.control())?;
            counts.push(
                census
                    .tallies(state.rule())
                    .into_iter()
                    .map(|tally| (tally.apgcode, tally.count))
                    .collect(),
            );
        }
        let [first, second, third] = &counts[..] else { return Ok(Vec::new()) };
        let all: u64 = third.values().sum();
        let mut bred: Vec<(&String, &u64)> = third.iter().collect();
        bred.retain(|(apgcode, last)| {
            let [first, second] =
                [first, second].map(|counts| counts.get(*apgcode).copied().unwrap_or(0));
            // The gain in a doubling is twice the one before for a line, and four times for a parabola.
            first < second
                && **last >= second + 3 * (second - first)
                && 100 * **last >= all.max(10_000)
        });
        bred.sort_unstable_by_key(|(apgcode, count)| (Reverse(**count), *apgcode));
        Ok(bred.into_iter().map(|(apgcode, _)| apgcode.clone()).collect())
    }
}

impl Estimate {
    /// Whether no search for a period could add to it.
    pub(super) fn rules_out_a_period(&self, start: &Universe) -> bool {
        let is_long = (&self.reached - start.generation()).bits() > DEFAULT_DOUBLINGS - 8;
        self.class == GrowthClass::Quadratic || self.trend.is_some() && is_long
    }
}
