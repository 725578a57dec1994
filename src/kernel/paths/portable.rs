//! The kernel on plain 64-bit words, for any CPU.

use super::Path;
use crate::kernel::circuit::Program;
use crate::kernel::lanes::Lanes;
use crate::kernel::strip::Strip;
use crate::kernel::{Leaf, bitmap, block};

pub(super) const PATH: Path = Path {
    name: "portable",
    is_available: || true,
    advance_blocks: block::advance::<u64, 64>,
    step_bitmap: bitmap::step::<u64>,
};

impl Lanes for u64 {
    const COUNT: usize = 1;

    #[inline(always)]
    fn zero() -> Self {
        0
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        words[0]
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[0] = self;
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self == 0
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        self >> bits
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        0
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        0
    }

    #[inline(always)]
    fn load_block([nw, ne, sw, se]: &[&Leaf; 4], block: &mut [Self]) {
        for row in 0..32 {
            block[row] = u64::from(nw.0[row]) | u64::from(ne.0[row]) << 32;
            block[row + 32] = u64::from(sw.0[row]) | u64::from(se.0[row]) << 32;
        }
    }

    #[inline(always)]
    fn store_centre(block: &[Self], centre: &mut Leaf) {
        for row in 0..32 {
            centre.0[row] = (block[row + 16] >> 16) as u32;
        }
    }

    #[inline(never)]
    fn run(program: &Program, scratch: &mut [Self]) -> Strip<Self> {
        program.run(scratch)
    }
}
