//! The kernel on NEON: a block is 32 registers, each a row of its north half and of its south.

use std::arch::aarch64::*;

use super::Path;
use crate::kernel::circuit::Program;
use crate::kernel::lanes::Lanes;
use crate::kernel::strip::Strip;
use crate::kernel::{Leaf, bitmap, block};

pub(super) const PATH: Path = Path {
    name: "neon",
    is_available: || std::arch::is_aarch64_feature_detected!("neon"),
    advance_blocks: block::advance::<Neon, 32>,
    step_bitmap: bitmap::step::<Neon>,
};

#[derive(Clone, Copy)]
struct Neon(uint64x2_t);

impl Lanes for Neon {
    const COUNT: usize = 2;

    #[inline(always)]
    fn zero() -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { vdupq_n_u64(0) })
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        // SAFETY: the CPU has NEON, and the slice is one register long.
        Self(unsafe { vld1q_u64(words[..2].as_ptr()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        // SAFETY: the CPU has NEON, and the slice is one register long.
        unsafe { vst1q_u64(words[..2].as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: the CPU has NEON.
        unsafe { vmaxvq_u32(vreinterpretq_u32_u64(self.0)) == 0 }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { vandq_u64(self.0, other.0) })
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { vorrq_u64(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { veorq_u64(self.0, other.0) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { vbicq_u64(self.0, other.0) })
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(bits.into())) })
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(-i64::from(bits))) })
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { vextq_u64::<1>(self.0, self.0) })
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { vextq_u64::<1>(self.0, self.0) })
    }

    #[inline(always)]
    fn load_block(leaves: &[&Leaf; 4], block: &mut [Self]) {
        // SAFETY: the CPU has NEON.
        unsafe { load_block(leaves, block) }
    }

    #[inline(always)]
    fn store_centre(block: &[Self], centre: &mut Leaf) {
        // SAFETY: the CPU has NEON.
        unsafe { store_centre(block, centre) }
    }

    #[inline(never)]
    fn run(program: &Program, scratch: &mut [Self]) -> Strip<Self> {
        program.run(scratch)
    }
}

#[target_feature(enable = "neon")]
#[inline]
fn load_block([nw, ne, sw, se]: &[&Leaf; 4], block: &mut [Neon]) {
    for group in 0..8 {
        let top = 4 * group;
        let (north, south) = (join(nw, ne, top), join(sw, se, top));
        for pair in 0..2 {
            block[top + 2 * pair] = Neon(vzip1q_u64(north[pair], south[pair]));
            block[top + 2 * pair + 1] = Neon(vzip2q_u64(north[pair], south[pair]));
        }
    }
}

/// Four rows across two leaves.
#[target_feature(enable = "neon")]
#[inline]
fn join(west: &Leaf, east: &Leaf, top: usize) -> [uint64x2_t; 2] {
    let (west, east) = (&west.0[top..top + 4], &east.0[top..top + 4]);
    // SAFETY: each slice is one register long.
    let (west, east) = unsafe { (vld1q_u32(west.as_ptr()), vld1q_u32(east.as_ptr())) };
    [vreinterpretq_u64_u32(vzip1q_u32(west, east)), vreinterpretq_u64_u32(vzip2q_u32(west, east))]
}

#[target_feature(enable = "neon")]
#[inline]
fn store_centre(block: &[Neon], centre: &mut Leaf) {
    let mut pairs = [vdup_n_u32(0); 16];
    for pair in 0..8 {
        let top = 2 * pair;
        pairs[pair] = vshrn_n_u64::<16>(vzip1q_u64(block[top + 16].0, block[top + 17].0));
        pairs[pair + 8] = vshrn_n_u64::<16>(vzip2q_u64(block[top].0, block[top + 1].0));
    }
    // SAFETY: the two arrays are the same size, and any bits are valid in both.
    centre.0 = unsafe { std::mem::transmute::<[uint32x2_t; 16], [u32; 32]>(pairs) };
}
