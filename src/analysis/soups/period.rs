//! Notices when a soup may have settled.

/// Populations are watched for a period of up to this many strides.
const MAX_LAG: usize = 32;

/// Watches the latest populations, a stride apart, for a period.
#[derive(Default)]
pub(super) struct PeriodDetector {
    /// The latest first.
    populations: [u32; MAX_LAG],
    /// For each lag, how many samples running have equalled the one that far before.
    streaks: [u32; MAX_LAG],
}

impl PeriodDetector {
    /// Takes a sample, and tells whether the populations have begun to repeat.
    pub(super) fn repeats_with(&mut self, population: u64) -> bool {
        let population = population as u32;
        let mut repeats = false;
        for (lag, (streak, earlier)) in (1..).zip(self.streaks.iter_mut().zip(self.populations)) {
            *streak = if earlier == population { *streak + 1 } else { 0 };
            repeats |= *streak > lag;
        }
        self.populations.copy_within(..MAX_LAG - 1, 1);
        self.populations[0] = population;
        repeats
    }

    /// How many of the latest samples have repeated, with the period before them.
    pub(super) fn periodic_samples(&self) -> u64 {
        let repeating = (1..).zip(self.streaks).filter(|(lag, streak)| streak > lag);
        repeating.map(|(lag, streak)| u64::from(lag + streak)).max().unwrap_or(0)
    }
}
