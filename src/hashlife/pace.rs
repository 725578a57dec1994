//! How a step of any length divides among the levels of the tree.
//!
//! A node of level n can advance by at most 2^(n-2) generations, its *full speed*, in two halves.
//! For a shorter step, the second half is shortened; if the step fits in one half, the first is
//! skipped. Either way the second half is again a step of any length, one level down. So one pass
//! takes any step, reading its length one bit a level, and uses full-speed results for the rest.
//!
//! A node that is far wider than the step is long would spend all its look-ups on finding its centre.
//! So it is a *slab*: its result is the half that lies just inside one corner, which four of its
//! nine squares give at once. That moves the pattern's grid a little, and the next step moves it back.

use super::store::Steps;
use crate::geometry::Int;

/// How far the nodes of one level advance, and where their results are kept.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) is_full: bool,
    /// The step's name in the side table. With none, results are kept in the nodes.
    pub(super) side_name: Option<u32>,
}

/// One step, level by level.
pub(super) struct Plan {
    /// Full speed, in the step's rule.
    pub(super) full: Pace,
    /// The level of a node of four leaves.
    block_level: u32,
    /// From the block level up.
    paces: Vec<Pace>,
    /// The generations less one. Its low n-2 bits, plus one, are the step at level n.
    last: Int,
    /// Whether the step starts on an odd generation of a rule that alternates.
    pub(super) starts_odd: bool,
    pub(super) slabs: Option<Slabs>,
}

/// The levels at which results lie near a corner.
#[derive(Clone, Copy)]
pub(super) struct Slabs {
    /// They are those above this, which is the lowest that can take the step. A result lies as far
    /// from its corner as one of this level does.
    pub(super) base_level: u32,
    /// The corner: 0 for the north-west, 1 for the south-east.
    pub(super) corner: usize,
}

impl Plan {
    /// For the levels from `block_level` to `top_level`, in the rule called `rule`. Full-speed
    /// results all start on even generations, so an odd start allows only one generation.
    pub(super) fn new(
        generations: &Int,
        starts_odd: bool,
        [block_level, top_level]: [u32; 2],
        slabs: Option<Slabs>,
        steps: &mut Steps,
        rule: u32,
    ) -> Self {
        debug_assert!(!starts_odd || *generations == 1);
        let full = Pace { is_full: true, side_name: (!steps.is_resident(rule)).then_some(rule) };
        let last = generations - 1;
        // Equal lengths must get equal names, to share results across steps. So a name derives from
        // the rule and the block's step, and then from each higher bit that is set.
        let block_step = 2 * last.low_bits(block_level - 2) + u32::from(starts_odd);
        let mut name = steps.derive(rule, block_step);
        let pace_at = |level: u32| {
            if level > block_level && last.bit(level - 3) {
                name = steps.derive(name, level);
            }
            if let Some(slabs) = slabs.filter(|slabs| level == slabs.base_level + 1) {
                name = steps.derive(name, u32::MAX - slabs.corner as u32);
            }
            let is_full = generations.trailing_zeros() >= level - 2;
            if is_full { full } else { Pace { is_full, side_name: Some(name) } }
        };
        let paces = (block_level..=top_level).map(pace_at).collect();
        Self { full, block_level, paces, last, starts_odd, slabs }
    }

    pub(super) fn pace(&self, level: u32) -> Pace {
        self.paces[(level - self.block_level) as usize]
    }

    /// The pace of the second half of a node of `level`.
    pub(super) fn second_half(&self, level: u32, pace: Pace) -> Pace {
        if pace.is_full { pace } else { self.pace(level - 1) }
    }

    /// If the nodes of `level` are slabs, their corner.
    pub(super) fn slab_corner(&self, level: u32) -> Option<usize> {
        self.slabs.filter(|slabs| level > slabs.base_level).map(|slabs| slabs.corner)
    }

    pub(super) fn has_first_half(&self, level: u32, pace: Pace) -> bool {
        pace.is_full || self.last.bit(level - 3)
    }

    /// Generations that a block advances.
    pub(super) fn block_generations(&self, pace: Pace) -> u32 {
        let bits = self.block_level - 2;
        if pace.is_full { 1 << bits } else { self.last.low_bits(bits) + 1 }
    }
}
