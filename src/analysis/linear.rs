//! Finds linear growth in the populations of consecutive generations.

use md5::{Digest, Md5};

/// Fewer generations than this say nothing.
const MIN_GENERATIONS: usize = 1 << 7;

/// Populations N(t) with N(t + 2 `period`) - 2 N(t + `period`) + N(t) = 0, which rise on average.
#[derive(Clone)]
pub(super) struct LinearGrowth {
    /// The least such period. That of the gun or puffer may be a multiple or a divisor of it.
    pub(super) period: usize,
    /// The sum of N(t + `period`) - N(t) over one period.
    gains: i128,
    /// The `yl` code.
    pub(super) apgcode: String,
}

impl LinearGrowth {
    /// The period must fit three times, so that the equation is checked for each of its phases.
    pub(super) fn of(populations: &[i64]) -> Option<Self> {
        let gains = |step: usize| {
            populations.iter().zip(&populations[step..]).map(|(then, now)| now - then)
        };
        let repeats = |step: usize, lag: usize| {
            gains(step).zip(gains(step).skip(lag)).all(|(then, now)| then == now)
        };
        let longest = (populations.len() >= MIN_GENERATIONS).then_some(populations.len() / 3)?;
        let period = (1..=longest).find(|period| repeats(*period, *period))?;
        let gained: i128 = gains(period).take(period).map(i128::from).sum();
        let step = (1..=period).find(|lag| repeats(period, *lag)).filter(|_| gained > 0)?;
        let moment = |power: u32| {
            gains(step).take(period).try_fold(0, |sum: i128, gain| {
                sum.checked_add(i128::from(gain).checked_pow(power)?)
            })
        };
        let digest = Md5::digest(format!("{}#{}", moment(2)?, moment(3)?));
        let hash: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        let apgcode = format!("yl{period}_{step}_{}_{hash}", moment(1)?);
        Some(Self { period, gains: gained, apgcode })
    }

    /// The cells that are added in so many generations, on average.
    pub(super) fn gain_in(&self, generations: usize) -> f64 {
        (self.gains * generations as i128) as f64 / (self.period as f64).powi(2)
    }
}
