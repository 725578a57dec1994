//! The ladder of speeds: single generations ever more often, then ever longer jumps.

use std::fmt;
use std::time::Duration;

use crate::geometry::Int;

const FRAMES_PER_SECOND: [u32; 6] = [1, 2, 5, 10, 20, 30];

/// A rung of the ladder, counted from the slowest.
#[derive(Clone, Copy)]
pub(super) struct RunSpeed(u32);

impl RunSpeed {
    /// Ten generations a second.
    pub(super) const FIRST: Self = Self(3);
    const LAST_SINGLE: u32 = FRAMES_PER_SECOND.len() as u32 - 1;

    pub(super) fn changed_by(self, rungs: i32) -> Self {
        Self(self.0.saturating_add_signed(rungs))
    }

    /// A frame is 2^exponent generations.
    fn exponent(self) -> u32 {
        self.0.saturating_sub(Self::LAST_SINGLE)
    }

    fn frames_per_second(self) -> u32 {
        FRAMES_PER_SECOND[self.0.min(Self::LAST_SINGLE) as usize]
    }

    pub(super) fn generations_per_frame(self) -> Int {
        Int::power_of_two(self.exponent())
    }

    pub(super) fn frame_time(self) -> Duration {
        Duration::from_secs(1) / self.frames_per_second()
    }
}

impl fmt::Display for RunSpeed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exponent() {
            0 => write!(formatter, "{}/s", self.frames_per_second()),
            exponent => write!(formatter, "2^{exponent}/frame"),
        }
    }
}
