//! The kernel on AVX2: a block is sixteen registers.

use std::arch::x86_64::*;

use super::Path;
use crate::kernel::circuit::Program;
use crate::kernel::lanes::Lanes;
use crate::kernel::strip::{Logic, Strip};
use crate::kernel::{Leaf, bitmap, block};

pub(super) const PATH: Path = Path {
    name: "avx2",
    is_available: || is_x86_feature_detected!("avx2"),
    advance_blocks,
    step_bitmap,
};

#[target_feature(enable = "avx2")]
fn advance_blocks(logic: Logic, blocks: &[[&Leaf; 4]], generations: u32, centres: &mut [Leaf]) {
    block::advance::<Avx2, 16>(logic, blocks, generations, centres);
}

#[target_feature(enable = "avx2")]
fn step_bitmap(logic: Logic, source: &[u64], stride: usize, target: &mut [u64]) {
    bitmap::step::<Avx2>(logic, source, stride, target);
}

#[target_feature(enable = "avx2")]
#[inline(never)]
fn run(program: &Program, scratch: &mut [Avx2]) -> Strip<Avx2> {
    program.run(scratch)
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

impl Lanes for Avx2 {
    const COUNT: usize = 4;

    #[inline(always)]
    fn zero() -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_setzero_si256() })
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        // SAFETY: the CPU has AVX2, and the slice is one register long.
        Self(unsafe { _mm256_loadu_si256(words[..4].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        // SAFETY: the CPU has AVX2, and the slice is one register long.
        unsafe { _mm256_storeu_si256(words[..4].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: the CPU has AVX2.
        unsafe { _mm256_testz_si256(self.0, self.0) == 1 }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_sllv_epi64(self.0, _mm256_set1_epi64x(bits.into())) })
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_srlv_epi64(self.0, _mm256_set1_epi64x(bits.into())) })
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_permute4x64_epi64::<0b10_01_00_11>(self.0) })
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_permute4x64_epi64::<0b00_11_10_01>(self.0) })
    }

    #[inline(always)]
    fn load_block(leaves: &[&Leaf; 4], block: &mut [Self]) {
        // SAFETY: the CPU has AVX2.
        unsafe { load_block(leaves, block) }
    }

    #[inline(always)]
    fn store_centre(block: &[Self], centre: &mut Leaf) {
        // SAFETY: the CPU has AVX2.
        unsafe { store_centre(block, centre) }
    }

    #[inline(always)]
    fn run(program: &Program, scratch: &mut [Self]) -> Strip<Self> {
        // SAFETY: the CPU has AVX2.
        unsafe { run(program, scratch) }
    }
}

#[target_feature(enable = "avx2")]
#[inline]
fn load_block(leaves: &[&Leaf; 4], block: &mut [Avx2]) {
    for group in 0..4 {
        let top = 4 * group;
        let (upper, lower) = (join(leaves, top), join(leaves, top + 16));
        for pair in 0..2 {
            block[top + 2 * pair] = Avx2(_mm256_unpacklo_epi64(upper[pair], lower[pair]));
            block[top + 2 * pair + 1] = Avx2(_mm256_unpackhi_epi64(upper[pair], lower[pair]));
        }
    }
}

/// Four whole rows from `top` in both halves of a block: `top + [0, 1, 32, 33]`, then the next.
#[target_feature(enable = "avx2")]
#[inline]
fn join([nw, ne, sw, se]: &[&Leaf; 4], top: usize) -> [__m256i; 2] {
    let (west, east) = (load_rows(nw, sw, top), load_rows(ne, se, top));
    [_mm256_unpacklo_epi32(west, east), _mm256_unpackhi_epi32(west, east)]
}

#[target_feature(enable = "avx2")]
#[inline]
fn load_rows(north: &Leaf, south: &Leaf, top: usize) -> __m256i {
    let (north, south) = (&north.0[top..top + 4], &south.0[top..top + 4]);
    // SAFETY: each slice is half a register long.
    unsafe { _mm256_loadu2_m128i(south.as_ptr().cast(), north.as_ptr().cast()) }
}

#[target_feature(enable = "avx2")]
#[inline]
fn store_centre(block: &[Avx2], centre: &mut Leaf) {
    let mut parts = [_mm_setzero_si128(); 8];
    for group in 0..4 {
        let (early, late) = (middles(block, 4 * group), middles(block, 4 * group + 2));
        // Rows 16 to 47 are in lanes 1 and 2.
        parts[group] = _mm256_castsi256_si128(_mm256_unpackhi_epi64(early, late));
        parts[group + 4] = _mm256_extracti128_si256::<1>(_mm256_unpacklo_epi64(early, late));
    }
    // SAFETY: the two arrays are the same size, and any bits are valid in both.
    centre.0 = unsafe { std::mem::transmute::<[__m128i; 8], [u32; 32]>(parts) };
}

/// In each lane, the middle 32 cells of register `index` and of the next.
#[target_feature(enable = "avx2")]
#[inline]
fn middles(block: &[Avx2], index: usize) -> __m256i {
    _mm256_blend_epi32::<0xaa>(block[index].shift_down(16).0, block[index + 1].shift_up(16).0)
}
