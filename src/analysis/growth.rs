//! Says how fast a pattern's population grows.

use std::fmt;

use super::explore::{Fate, Limit, explore};
use super::work::{DEFAULT_WORK, StepCost, Work};
use crate::dense::finite_grid;
use crate::error::Result;
use crate::geometry::Int;
use crate::universe::Universe;

/// With no `max`, samples go up to 2 to this power, if the work allows.
const DEFAULT_DOUBLINGS: u32 = 32;

/// How far a fitted exponent may be from 1 or 2 to count as that.
const EXPONENT_TOLERANCE: f64 = 0.1;

/// How far, in powers of two, a sample may be from the fitted line for the fit to count.
const SCATTER_TOLERANCE: f64 = 0.1;

/// How a population behaves in the long run.
///
/// ```
/// use lifeleap::{Universe, query::GrowthClass};
///
/// assert_eq!(Universe::load("gosper-gun")?.growth(None)?.class, GrowthClass::Linear);
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GrowthClass {
    /// It dies, cycles, or settles into ash and spaceships.
    Bounded,
    /// In proportion to time, as with guns and puffers.
    Linear,
    /// In proportion to the square of time, as with breeders and spacefillers.
    Quadratic,
    /// At another rate, or irregularly.
    Other,
}

impl fmt::Display for GrowthClass {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Bounded => "bounded",
            Self::Linear => "linear",
            Self::Quadratic => "quadratic",
            Self::Other => "other",
        })
    }
}

/// The exact population of one generation.
///
/// ```
/// let peak = lifeleap::Universe::load("b2o$2o$bo!")?.settle(None)?.peak.unwrap();
/// assert_eq!((peak.generation, peak.population), (821.into(), 319.into()));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The generation.
    pub generation: Int,
    /// Its population.
    pub population: Int,
}

/// What [`Universe::growth`] found.
///
/// ```
/// let growth = lifeleap::Universe::load("gosper-gun")?.growth(Some("2^40".parse()?))?;
/// assert_eq!(growth.samples.last().unwrap().population, 183_251_938_004);
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// The class.
    pub class: GrowthClass,
    /// The power of time that best fits the last samples. It is always an estimate.
    pub exponent: Option<f64>,
    /// The population now, after each power of two generations, and at the maximum.
    pub samples: Vec<Sample>,
    /// Whether the class is proved, and not just fitted to the samples.
    pub proved: bool,
}

impl Universe {
    /// Samples the population for `max` generations, or by default for up to 2^32 as far as a fixed
    /// amount of work allows, and classifies its growth.
    pub fn growth(&self, max: Option<Int>) -> Result<Growth> {
        let limit = Limit::new(max)?;
        let look = |work| explore(self, &Limit { generations: limit.generations.clone(), work });
        let fate = look(DEFAULT_WORK / 256)?;
        let samples = self.sample(&limit, &fate)?;
        let (estimate, exponent) = fit(&samples);
        let is_finite = finite_grid(self.rule()).is_some();
        let proved = match (proved_class(&fate), estimate) {
            _ if is_finite => Some(GrowthClass::Bounded),
            // A longer look is worth its cost only if the samples hold out hope of a proof.
            (None, GrowthClass::Bounded | GrowthClass::Linear) => {
                proved_class(&look(DEFAULT_WORK / 16)?)
            }
            (proved, _) => proved,
        };
        Ok(Growth {
            class: proved.unwrap_or(estimate),
            exponent,
            samples,
            proved: proved.is_some(),
        })
    }

    fn sample(&self, limit: &Limit, fate: &Fate) -> Result<Vec<Sample>> {
        let last = limit.generations.clone().unwrap_or(Int::power_of_two(DEFAULT_DOUBLINGS));
        let mut times: Vec<Int> = (0..last.bits()).map(Int::power_of_two).collect();
        times.insert(0, Int::ZERO);
        times.push(last);
        times.dedup();
        let allowance = if limit.generations.is_some() { u64::MAX } else { DEFAULT_WORK / 2 };
        let mut work = Work::new(self.pattern().control(), allowance);
        let mut state = self.without_colour()?;
        let mut samples = Vec::new();
        for time in times {
            work.control().check()?;
            let generation = self.generation() + time;
            let population = match fate {
                Fate::Ash(ash, _) if generation >= *ash.generation() => {
                    ash.cells_at(&generation).len().into()
                }
                Fate::Cycle(cycle) if generation >= *cycle.first.generation() => {
                    let phase =
                        (&generation - cycle.first.generation()).div_mod_floor(&cycle.period);
                    cycle.first.advanced(phase.unwrap_or_default().1)?.pattern().population()
                }
                _ => {
                    let jump = (&generation - state.generation()).to().unwrap_or(u64::MAX);
                    if limit.generations.is_none()
                        && jump > 0
                        && !work.spend(StepCost::of(&state).of_jump(jump))?
                    {
                        break;
                    }
                    state.goto(&generation)?;
                    state.pattern().population()
                }
            };
            samples.push(Sample { generation, population });
        }
        Ok(samples)
    }
}

fn proved_class(fate: &Fate) -> Option<GrowthClass> {
    match fate {
        Fate::Cycle(_) | Fate::Ash(..) => Some(GrowthClass::Bounded),
        Fate::Growth(emitter) => emitter.is_proved.then_some(GrowthClass::Linear),
        Fate::Unknown(_) => None,
    }
}

/// Fits a line to the logarithms of the last quarter of the samples, by least squares.
fn fit(samples: &[Sample]) -> (GrowthClass, Option<f64>) {
    let (earlier, late) =
        samples.split_at(samples.len().saturating_sub((samples.len() / 4).max(3)).max(1));
    if late.iter().any(|sample| sample.population.is_zero()) {
        return (GrowthClass::Bounded, None);
    }
    if late.len() < 2 {
        return (GrowthClass::Other, None);
    }
    let point = |sample: &Sample| {
        ((&sample.generation - &samples[0].generation).log2(), sample.population.log2())
    };
    let mean = |term: &dyn Fn((f64, f64)) -> f64| {
        late.iter().map(point).map(term).sum::<f64>() / late.len() as f64
    };
    let (x_mean, y_mean) = (mean(&|(x, _)| x), mean(&|(_, y)| y));
    let slope = mean(&|(x, y)| (x - x_mean) * (y - y_mean)) / mean(&|(x, _)| (x - x_mean).powi(2));
    let is_straight = late
        .iter()
        .map(point)
        .all(|(x, y)| (y - y_mean - slope * (x - x_mean)).abs() <= SCATTER_TOLERANCE);
    let is_near = |exponent: f64| is_straight && (slope - exponent).abs() <= EXPONENT_TOLERANCE;
    let greatest =
        |samples: &[Sample]| samples.iter().map(|sample| sample.population.clone()).max();
    let class = match () {
        () if greatest(late) <= greatest(earlier) => GrowthClass::Bounded,
        () if is_near(1.0) => GrowthClass::Linear,
        () if is_near(2.0) => GrowthClass::Quadratic,
        () => GrowthClass::Other,
    };
    // Adding zero turns a negative zero into a plain one.
    (class, Some((slope * 1e3).round() / 1e3 + 0.0))
}
