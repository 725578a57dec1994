//! How a step of any length divides among the levels of the tree.
//!
//! A node of level n can advance by at most 2^(n-2) generations, its *full speed*, in two halves.
//! For a shorter step, the second half is shortened; if the step fits in one half, the first is
//! skipped. Either way the second half is again a step of any length, one level down. So one pass
//! takes any step, reading its length one bit a level, and uses full-speed results for the rest.

use ahash::AHashMap;

use super::BLOCK_LEVEL;
use crate::geometry::Int;

/// Generations that the kernel advances a block at full speed.
pub(super) const BLOCK_GENERATIONS: u32 = 1 << (BLOCK_LEVEL - 2);

/// How far the nodes of one level advance.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    Full,
    /// Less than full speed. The number names the length and parity, for keeping results under.
    Slow(u32),
}

/// One step, level by level.
pub(super) struct Plan {
    /// From the block level up.
    paces: Vec<Pace>,
    /// The generations less one. Its low n-2 bits, plus one, are the step at level n.
    last: Int,
    /// Whether the step starts on an odd generation of a rule that alternates.
    pub(super) starts_odd: bool,
}

impl Plan {
    pub(super) fn pace(&self, level: u32) -> Pace {
        self.paces[(level - BLOCK_LEVEL) as usize]
    }

    /// Whether a slow node of this level runs its first half.
    pub(super) fn has_first_half(&self, level: u32) -> bool {
        self.last.bit(level - 3)
    }

    /// Generations that a slow block advances.
    pub(super) fn block_generations(&self) -> u32 {
        self.last.low_bits(BLOCK_LEVEL - 2) + 1
    }
}

/// Gives each step length a small number, so that equal lengths share results across steps.
#[derive(Default)]
pub(super) struct Paces {
    /// A length is named by its top bit's level and the name of the rest.
    names: AHashMap<(u32, u32), u32>,
}

impl Paces {
    /// Names below this are the lengths of a block's step, at either parity.
    const FIRST_NAME: u32 = 2 * BLOCK_GENERATIONS;

    /// Whether it is time to start afresh, and forget the results kept under these names.
    pub(super) fn is_crowded(&self) -> bool {
        self.names.len() > 1 << 20
    }

    /// Full-speed results all start on even generations, so an odd start allows only one generation.
    pub(super) fn plan(&mut self, generations: &Int, starts_odd: bool, top_level: u32) -> Plan {
        debug_assert!(!starts_odd || *generations == 1);
        let last = generations - 1;
        let mut name = last.low_bits(BLOCK_LEVEL - 2) + u32::from(starts_odd) * BLOCK_GENERATIONS;
        let pace_at = |level: u32| {
            if level > BLOCK_LEVEL && last.bit(level - 3) {
                let unused = Self::FIRST_NAME + self.names.len() as u32;
                name = *self.names.entry((level, name)).or_insert(unused);
            }
            if generations.trailing_zeros() >= level - 2 { Pace::Full } else { Pace::Slow(name) }
        };
        Plan { paces: (BLOCK_LEVEL..=top_level).map(pace_at).collect(), last, starts_odd }
    }
}
