//! The register of NEON: 128 bits.

use std::arch::aarch64::*;

use crate::kernel::lanes::{Bits, Lanes, WordQuad};
use crate::kernel::leaf::Leaf;

#[derive(Clone, Copy)]
pub(super) struct Neon(uint64x2_t);

impl Bits for Neon {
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
}

impl Lanes for Neon {
    const LANES: usize = 2;

    #[inline(always)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "neon")]
        #[inline(never)]
        fn enter<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the CPU has NEON.
        unsafe { enter(work) }
    }

    #[inline(always)]
    fn zero() -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { vdupq_n_u64(0) })
    }

    #[inline(always)]
    fn load(lanes: &[u64]) -> Self {
        // SAFETY: the CPU has NEON, and the slice is one register long.
        Self(unsafe { vld1q_u64(lanes[..2].as_ptr()) })
    }

    #[inline(always)]
    fn store(self, lanes: &mut [u64]) {
        // SAFETY: the CPU has NEON, and the slice is one register long.
        unsafe { vst1q_u64(lanes[..2].as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: the CPU has NEON.
        unsafe { vmaxvq_u32(vreinterpretq_u32_u64(self.0)) == 0 }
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
    fn unzip(self, other: Self) -> [Self; 2] {
        // SAFETY: the CPU has NEON.
        unsafe { [Self(vuzp1q_u64(self.0, other.0)), Self(vuzp2q_u64(self.0, other.0))] }
    }

    #[inline(always)]
    fn load_words(words: &[u32]) -> Self {
        // SAFETY: the CPU has NEON, and the slice is one register long.
        Self(unsafe { vreinterpretq_u64_u32(vld1q_u32(words[..4].as_ptr())) })
    }

    #[inline(always)]
    fn store_words(self, words: &mut [u32]) {
        // SAFETY: the CPU has NEON, and the slice is one register long.
        unsafe { vst1q_u32(words[..4].as_mut_ptr(), vreinterpretq_u32_u64(self.0)) }
    }

    #[inline(always)]
    fn shift_words_up(self, bits: u32) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe {
            vreinterpretq_u64_u32(vshlq_u32(
                vreinterpretq_u32_u64(self.0),
                vdupq_n_s32(bits as i32),
            ))
        })
    }

    #[inline(always)]
    fn shift_words_down(self, bits: u32) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe {
            vreinterpretq_u64_u32(vshlq_u32(
                vreinterpretq_u32_u64(self.0),
                vdupq_n_s32(-(bits as i32)),
            ))
        })
    }

    #[inline(always)]
    fn push_word(self, first: u32) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe {
            vreinterpretq_u64_u32(vextq_u32::<3>(vdupq_n_u32(first), vreinterpretq_u32_u64(self.0)))
        })
    }

    #[inline(always)]
    fn last_word(self) -> u32 {
        // SAFETY: the CPU has NEON.
        unsafe { vgetq_lane_u32::<3>(vreinterpretq_u32_u64(self.0)) }
    }

    #[inline(always)]
    fn zero_words(self) -> u32 {
        // SAFETY: the CPU has NEON, and the array is one register long.
        unsafe {
            let is_zero = vceqzq_u32(vreinterpretq_u32_u64(self.0));
            vaddvq_u32(vandq_u32(is_zero, vld1q_u32([1, 2, 4, 8].as_ptr())))
        }
    }

    #[inline(always)]
    fn load_quads<'a>(quad: impl Fn(usize) -> &'a WordQuad) -> Self {
        // SAFETY: the CPU has NEON, and a quad is one register long.
        Self(unsafe { vreinterpretq_u64_u32(vld1q_u32(quad(0).as_ptr())) })
    }

    #[inline(always)]
    fn quad(self, _: usize) -> WordQuad {
        // SAFETY: the CPU has NEON, and any bits are valid in both types.
        unsafe { std::mem::transmute::<uint64x2_t, WordQuad>(self.0) }
    }

    #[inline(always)]
    fn slide_quads(self, by: i32) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe {
            let (words, zero) = (vreinterpretq_u32_u64(self.0), vdupq_n_u32(0));
            vreinterpretq_u64_u32(match by {
                -3 => vextq_u32::<1>(zero, words),
                -2 => vextq_u32::<2>(zero, words),
                -1 => vextq_u32::<3>(zero, words),
                0 => words,
                1 => vextq_u32::<1>(words, zero),
                2 => vextq_u32::<2>(words, zero),
                3 => vextq_u32::<3>(words, zero),
                _ => zero,
            })
        })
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
