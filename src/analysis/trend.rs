//! Estimates the class of growth from populations at doubling times.

use std::fmt;

use crate::geometry::Int;

/// How far a fitted exponent may be from 1 or 2 to count as that.
const EXPONENT_TOLERANCE: f64 = 0.1;

/// The same for the exponent of the last few gains, where nothing else fits.
const BLURRED_TOLERANCE: f64 = 0.15;

/// How far, in powers of two, a sample may be from the fitted line for the fit to count.
const SCATTER_TOLERANCE: f64 = 0.15;

/// A gain per generation that keeps changing by this share in two doublings is not constant.
const LEAST_DRIFT: f64 = 0.005;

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

/// What can be said of a population beyond its [`GrowthClass`]. It is always an estimate.
///
/// ```
/// use lifeleap::{Universe, query::Trend};
///
/// let analysis = Universe::load("spacefiller")?.identify(&Default::default())?;
/// assert_eq!(analysis.trend, Some(Trend::FillsSpace));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Trend {
    /// It grows as log t.
    Logarithmic,
    /// It grows as t log t.
    Linearithmic,
    /// It grows as this power of t.
    Power(f64),
    /// It reaches ever greater heights, and keeps falling back.
    Sawtooth,
    /// It covers the plane with a regular pattern, as a spacefiller does.
    FillsSpace,
    /// It spreads as chaos.
    Explodes,
}

impl fmt::Display for Trend {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Logarithmic => formatter.pad("log t"),
            Self::Linearithmic => formatter.pad("t log t"),
            Self::Power(exponent) => formatter.pad(&format!("t^{exponent:.2}")),
            Self::Sawtooth => formatter.pad("sawtooth"),
            Self::FillsSpace => formatter.pad("fills space"),
            Self::Explodes => formatter.pad("explodes"),
        }
    }
}

/// What the samples suggest.
#[derive(Clone, Copy)]
pub(super) struct GrowthFit {
    pub(super) class: GrowthClass,
    pub(super) trend: Option<Trend>,
    pub(super) exponent: Option<f64>,
}

impl GrowthFit {
    /// The samples are of the start, of each power of two generations on, and perhaps of one more.
    pub(super) fn of(samples: &[Sample]) -> Self {
        let (earlier, late) =
            samples.split_at(samples.len().saturating_sub((samples.len() / 4).max(3)).max(1));
        if late.iter().any(|sample| sample.population.is_zero()) {
            return Self { class: GrowthClass::Bounded, trend: None, exponent: None };
        }
        if late.len() < 2 {
            return Self { class: GrowthClass::Other, trend: None, exponent: None };
        }
        let (slope, is_straight) = line_through(late, &samples[0].generation);
        let is_near = |exponent: f64| is_straight && (slope - exponent).abs() <= EXPONENT_TOLERANCE;
        let greatest =
            |samples: &[Sample]| samples.iter().map(|sample| sample.population.clone()).max();
        let doublings = Doublings::of(samples);
        let other = |trend: Trend| (GrowthClass::Other, Some(trend));
        let (class, trend) = match () {
            () if doublings.is_logarithmic() => other(Trend::Logarithmic),
            () if doublings.is_sawtooth() => other(Trend::Sawtooth),
            () if greatest(late) <= greatest(earlier) && !doublings.keeps_rising() => {
                (GrowthClass::Bounded, None)
            }
            () if doublings.is_quadratic() || is_near(2.0) => (GrowthClass::Quadratic, None),
            () if let Some(drift) = doublings.drift() => {
                let is_constant = drift.iter().all(|now| (0.8..1.25).contains(&(now / drift[0])));
                let is_linearithmic = is_constant && drift[0] > 0.0;
                (
                    GrowthClass::Other,
                    is_linearithmic.then_some(Trend::Linearithmic).or(doublings.power()),
                )
            }
            () if doublings.is_linear() || is_near(1.0) => (GrowthClass::Linear, None),
            // The swings of a large core blur the gains of a slow rake.
            () if (0..2).all(|back| (doublings.exponent(back) - 1.0).abs() < BLURRED_TOLERANCE) => {
                (GrowthClass::Linear, None)
            }
            () => (GrowthClass::Other, doublings.power()),
        };
        // Gains that grow as t itself have only wobbled.
        let (class, trend) = if trend == Some(Trend::Power(1.0)) {
            (GrowthClass::Linear, None)
        } else {
            (class, trend)
        };
        // Adding zero turns a negative zero into a plain one.
        Self { class, trend, exponent: Some((slope * 1e3).round() / 1e3 + 0.0) }
    }
}

/// Fits a line to the logarithms of time and population, by least squares. Gives its slope, and
/// whether every sample is near it.
fn line_through(samples: &[Sample], start: &Int) -> (f64, bool) {
    let point = |sample: &Sample| ((&sample.generation - start).log2(), sample.population.log2());
    let mean = |term: &dyn Fn((f64, f64)) -> f64| {
        samples.iter().map(point).map(term).sum::<f64>() / samples.len() as f64
    };
    let (x_mean, y_mean) = (mean(&|(x, _)| x), mean(&|(_, y)| y));
    let slope = mean(&|(x, y)| (x - x_mean) * (y - y_mean)) / mean(&|(x, _)| (x - x_mean).powi(2));
    let is_near =
        |(x, y): (f64, f64)| (y - y_mean - slope * (x - x_mean)).abs() <= SCATTER_TOLERANCE;
    (slope, samples.iter().map(point).all(is_near))
}

/// The populations at the last powers of two, the latest first, all scaled alike to fit.
///
/// Differences between them are free of the constant part of a population, which a line through
/// the logarithms takes long to outgrow. Those over an even number of doublings also cancel most
/// of a core's own swings.
struct Doublings(Vec<f64>);

impl Doublings {
    fn of(samples: &[Sample]) -> Self {
        let is_doubling = |sample: &&Sample| {
            let time = &sample.generation - &samples[0].generation;
            time > 0 && time.trailing_zeros() + 1 == time.bits()
        };
        let last: Vec<&Int> = samples
            .iter()
            .rev()
            .filter(is_doubling)
            .take(17)
            .map(|sample| &sample.population)
            .collect();
        let excess = last.iter().map(|count| count.bits().saturating_sub(512)).max().unwrap_or(0);
        Self(last.into_iter().map(|count| (count >> excess).to_f64()).collect())
    }

    /// The population so many doublings before the last. Past the first it is not a number, with
    /// which every comparison fails.
    fn at(&self, back: usize) -> f64 {
        self.0.get(back).copied().unwrap_or(f64::NAN)
    }

    fn gain(&self, back: usize, doublings: usize) -> f64 {
        self.at(back) - self.at(back + doublings)
    }

    fn keeps_rising(&self) -> bool {
        (0..8).all(|back| self.gain(back, 4) > 0.0)
    }

    fn is_logarithmic(&self) -> bool {
        self.keeps_rising()
            && (0..8).all(|back| (self.gain(back, 4) / self.gain(0, 4) - 1.0).abs() < 0.1)
    }

    /// Falls by half twice, and each time from a greater height.
    fn is_sawtooth(&self) -> bool {
        let falls = (1..self.0.len()).filter(|back| self.at(back - 1) < self.at(*back) / 2.0);
        let heights: Vec<f64> = falls.map(|back| self.at(back)).collect();
        heights.len() >= 2
            && heights[0] > 1.5 * heights[heights.len() - 1]
            && self.0[..self.0.len().min(6)].iter().any(|count| *count >= heights[0])
    }

    fn is_linear(&self) -> bool {
        let doubles =
            |back: usize| (self.gain(back, 1) / self.gain(back + 1, 1) - 2.0).abs() < 0.04;
        self.gain(0, 1) > self.at(0) / 8.0 && (0..2).all(doubles)
    }

    fn is_quadratic(&self) -> bool {
        // This is zero for a line, and three eighths of the population for a parabola.
        let curvature = |back: usize| self.gain(back, 1) - 2.0 * self.gain(back + 1, 1);
        let quadruples =
            |back: usize| (3.6..4.5).contains(&(curvature(back) / curvature(back + 1)));
        curvature(0) > self.at(0) / 16.0 && (0..2).all(quadruples)
    }

    /// How the gain per generation has changed in two doublings, at the last four samples, if it
    /// changes one way and shows no sign of stopping.
    fn drift(&self) -> Option<[f64; 4]> {
        let rate = |back: usize| self.gain(back, 2) * f64::from(1 << back);
        let drift = [0, 1, 2, 3].map(|back| rate(back) - rate(back + 2));
        let is_one_way = drift.iter().all(|change| change * drift[0] > 0.0);
        // A gain that falls towards a limit does so slowly if it is that of a sieve of primes.
        let least = if drift[0] > 0.0 { LEAST_DRIFT } else { 8.0 * LEAST_DRIFT };
        let goes_on = drift[0] / drift[3] > 0.7 || drift[0].abs() > rate(0) / 4.0;
        (is_one_way && goes_on && drift.iter().all(|change| change.abs() > least * rate(0)))
            .then_some(drift)
    }

    /// The power of time that the gains follow over four doublings.
    fn exponent(&self, back: usize) -> f64 {
        (self.gain(back, 2) / self.gain(back + 2, 2)).log2() / 2.0
    }

    /// That exponent, if it is steady.
    fn power(&self) -> Option<Trend> {
        let exponent = |back: usize| self.exponent(back);
        let is_steady = (1..4).all(|back| (exponent(back) - exponent(0)).abs() < 0.05);
        (is_steady && exponent(0) > 0.15)
            .then(|| Trend::Power((exponent(0) * 100.0).round() / 100.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The class and trend of a formula in t and log2 t, with a core that swings on top.
    fn fitted(doublings: u32, formula: impl Fn(f64, f64) -> f64) -> (GrowthClass, Option<Trend>) {
        let sample = |exponent: u32| {
            let population = formula(f64::from(exponent).exp2(), exponent.into()) as i128;
            let core = [900, 960][exponent as usize % 2];
            Sample {
                generation: Int::power_of_two(exponent),
                population: (population + core).into(),
            }
        };
        let start = Sample { generation: Int::ZERO, population: 900.into() };
        let fit = GrowthFit::of(
            &[start].into_iter().chain((0..=doublings).map(sample)).collect::<Vec<_>>(),
        );
        (fit.class, fit.trend)
    }

    #[test]
    fn rates_near_linear_are_told_apart() {
        let t_log_t = (GrowthClass::Other, Some(Trend::Linearithmic));
        for doublings in [20, 32, 60] {
            assert_eq!(fitted(doublings, |t, _| t / 6.0), (GrowthClass::Linear, None));
            assert_eq!(fitted(doublings, |t, _| t + 50.0 * t.sqrt()), (GrowthClass::Linear, None));
            assert_eq!(fitted(doublings, |t, log| t * log), t_log_t);
            assert_eq!(fitted(doublings, |t, log| t * (40.0 + log) / 100.0), t_log_t);
        }
        assert_eq!(fitted(32, |t, log| t / (log + 1.0)).0, GrowthClass::Other);
    }

    #[test]
    fn other_rates_are_named() {
        let other = |trend| (GrowthClass::Other, Some(trend));
        assert_eq!(fitted(32, |_, _| 0.0), (GrowthClass::Bounded, None));
        assert_eq!(fitted(32, |_, log| 5.0 * log), other(Trend::Logarithmic));
        assert_eq!(fitted(32, |t, _| t.sqrt()), other(Trend::Power(0.5)));
        assert_eq!(fitted(32, |t, _| t.powf(1.5)), other(Trend::Power(1.5)));
        assert_eq!(fitted(32, |t, log| t * (log % 3.0)), other(Trend::Sawtooth));
        assert_eq!(fitted(20, |t, _| t * t / 1e6 + t), (GrowthClass::Quadratic, None));
    }
}
