//! The register of AVX2: 256 bits.

use std::arch::x86_64::*;

use crate::kernel::lanes::{Bits, Lanes, WordQuad};
use crate::kernel::leaf::Leaf;

#[derive(Clone, Copy)]
pub(super) struct Avx2(__m256i);

impl Bits for Avx2 {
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
}

impl Lanes for Avx2 {
    const LANES: usize = 4;

    #[inline(always)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,popcnt")]
        #[inline(never)]
        fn enter<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the CPU has AVX2 and POPCNT.
        unsafe { enter(work) }
    }

    #[inline(always)]
    fn zero() -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_setzero_si256() })
    }

    #[inline(always)]
    fn load(lanes: &[u64]) -> Self {
        // SAFETY: the CPU has AVX2, and the slice is one register long.
        Self(unsafe { _mm256_loadu_si256(lanes[..4].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, lanes: &mut [u64]) {
        // SAFETY: the CPU has AVX2, and the slice is one register long.
        unsafe { _mm256_storeu_si256(lanes[..4].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: the CPU has AVX2.
        unsafe { _mm256_testz_si256(self.0, self.0) == 1 }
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
    fn unzip(self, other: Self) -> [Self; 2] {
        const IN_ORDER: i32 = 0b11_01_10_00;
        // SAFETY: the CPU has AVX2.
        unsafe {
            [
                Self(_mm256_permute4x64_epi64::<IN_ORDER>(_mm256_unpacklo_epi64(self.0, other.0))),
                Self(_mm256_permute4x64_epi64::<IN_ORDER>(_mm256_unpackhi_epi64(self.0, other.0))),
            ]
        }
    }

    #[inline(always)]
    fn load_words(words: &[u32]) -> Self {
        // SAFETY: the CPU has AVX2, and the slice is one register long.
        Self(unsafe { _mm256_loadu_si256(words[..8].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store_words(self, words: &mut [u32]) {
        // SAFETY: the CPU has AVX2, and the slice is one register long.
        unsafe { _mm256_storeu_si256(words[..8].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn shift_words_up(self, bits: u32) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_sllv_epi32(self.0, _mm256_set1_epi32(bits as i32)) })
    }

    #[inline(always)]
    fn shift_words_down(self, bits: u32) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_srlv_epi32(self.0, _mm256_set1_epi32(bits as i32)) })
    }

    #[inline(always)]
    fn push_word(self, first: u32) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe {
            let before = _mm256_inserti128_si256::<1>(
                _mm256_set1_epi32(first as i32),
                _mm256_castsi256_si128(self.0),
            );
            _mm256_alignr_epi8::<12>(self.0, before)
        })
    }

    #[inline(always)]
    fn last_word(self) -> u32 {
        // SAFETY: the CPU has AVX2.
        unsafe { _mm256_extract_epi32::<7>(self.0) as u32 }
    }

    #[inline(always)]
    fn zero_words(self) -> u32 {
        // SAFETY: the CPU has AVX2.
        unsafe {
            let is_zero = _mm256_cmpeq_epi32(self.0, _mm256_setzero_si256());
            _mm256_movemask_ps(_mm256_castsi256_ps(is_zero)) as u32
        }
    }

    #[inline(always)]
    fn compress_words(self, mask: u32) -> Self {
        let [places, _] = PERMUTATIONS[mask as usize];
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_permutevar8x32_epi32(self.0, nibbles(places)) })
    }

    #[inline(always)]
    fn expand_words(words: &[u32], mask: u32) -> Self {
        let (words, [_, ranks]) =
            (&words[..mask.count_ones() as usize], PERMUTATIONS[mask as usize]);
        // SAFETY: the CPU has AVX2, and only the words of the slice are loaded.
        Self(unsafe {
            let places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
            let is_loaded = _mm256_cmpgt_epi32(_mm256_set1_epi32(words.len() as i32), places);
            let loaded = _mm256_maskload_epi32(words.as_ptr().cast(), is_loaded);
            _mm256_permutevar8x32_epi32(loaded, nibbles(ranks))
        })
    }

    #[inline(always)]
    fn load_quads<'a>(quad: impl Fn(usize) -> &'a WordQuad) -> Self {
        // SAFETY: the CPU has AVX2, and a quad is half a register long.
        Self(unsafe { _mm256_loadu2_m128i(quad(1).as_ptr().cast(), quad(0).as_ptr().cast()) })
    }

    #[inline(always)]
    fn quad(self, place: usize) -> WordQuad {
        // SAFETY: the CPU has AVX2, and any bits are valid in both types.
        unsafe {
            std::mem::transmute::<__m128i, WordQuad>(match place {
                0 => _mm256_castsi256_si128(self.0),
                _ => _mm256_extracti128_si256::<1>(self.0),
            })
        }
    }

    #[inline(always)]
    fn slide_quads(self, by: i32) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe {
            match by {
                -3 => _mm256_bslli_epi128::<12>(self.0),
                -2 => _mm256_bslli_epi128::<8>(self.0),
                -1 => _mm256_bslli_epi128::<4>(self.0),
                0 => self.0,
                1 => _mm256_bsrli_epi128::<4>(self.0),
                2 => _mm256_bsrli_epi128::<8>(self.0),
                3 => _mm256_bsrli_epi128::<12>(self.0),
                _ => _mm256_setzero_si256(),
            }
        })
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
}

/// For each mask of words, four bits for each word: the places of the mask's bits, and the rank of
/// each place among them. A place with no bit has rank 7, where a short load leaves a 0.
static PERMUTATIONS: [[u32; 2]; 256] = {
    let (mut table, mut mask) = ([[0; 2]; 256], 0);
    while mask < 256 {
        let (mut place, mut rank) = (0, 0);
        while place < 8 {
            if mask >> place & 1 == 1 {
                table[mask][0] |= place << (4 * rank);
                table[mask][1] |= rank << (4 * place);
                rank += 1;
            } else {
                table[mask][1] |= 7 << (4 * place);
            }
            place += 1;
        }
        mask += 1;
    }
    table
};

/// Word `i` starts with bit `4i`. A permutation reads only its low three bits.
#[target_feature(enable = "avx2")]
#[inline]
fn nibbles(bits: u32) -> __m256i {
    let starts = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
    _mm256_srlv_epi32(_mm256_set1_epi32(bits as i32), starts)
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
