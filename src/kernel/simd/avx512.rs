//! The register of AVX-512: 512 bits, on which any gate is one instruction.

use std::arch::x86_64::*;

use crate::kernel::lanes::{Bits, Lanes, WordQuad};
use crate::kernel::leaf::Leaf;

#[derive(Clone, Copy)]
pub(super) struct Avx512(__m512i);

impl Bits for Avx512 {
    const HAS_TERNARY_LOGIC: bool = true;

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_and_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_or_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_xor_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0) })
    }
}

impl Lanes for Avx512 {
    const LANES: usize = 8;

    #[inline(always)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f,popcnt")]
        #[inline(never)]
        fn enter<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the CPU has AVX-512 and POPCNT.
        unsafe { enter(work) }
    }

    #[inline(always)]
    fn zero() -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_setzero_si512() })
    }

    #[inline(always)]
    fn load(lanes: &[u64]) -> Self {
        // SAFETY: the CPU has AVX-512, and the slice is one register long.
        Self(unsafe { _mm512_loadu_si512(lanes[..8].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, lanes: &mut [u64]) {
        // SAFETY: the CPU has AVX-512, and the slice is one register long.
        unsafe { _mm512_storeu_si512(lanes[..8].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: the CPU has AVX-512.
        unsafe { _mm512_test_epi64_mask(self.0, self.0) == 0 }
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_sllv_epi64(self.0, _mm512_set1_epi64(bits.into())) })
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_srlv_epi64(self.0, _mm512_set1_epi64(bits.into())) })
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_alignr_epi64::<7>(self.0, self.0) })
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_alignr_epi64::<1>(self.0, self.0) })
    }

    #[inline(always)]
    fn unzip(self, other: Self) -> [Self; 2] {
        // SAFETY: the CPU has AVX-512.
        let [even, odd] = unsafe { unzip(self.0, other.0) };
        [Self(even), Self(odd)]
    }

    #[inline(always)]
    fn load_words(words: &[u32]) -> Self {
        // SAFETY: the CPU has AVX-512, and the slice is one register long.
        Self(unsafe { _mm512_loadu_si512(words[..16].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store_words(self, words: &mut [u32]) {
        // SAFETY: the CPU has AVX-512, and the slice is one register long.
        unsafe { _mm512_storeu_si512(words[..16].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn shift_words_up(self, bits: u32) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_sllv_epi32(self.0, _mm512_set1_epi32(bits as i32)) })
    }

    #[inline(always)]
    fn shift_words_down(self, bits: u32) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_srlv_epi32(self.0, _mm512_set1_epi32(bits as i32)) })
    }

    #[inline(always)]
    fn push_word(self, first: u32) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_alignr_epi32::<15>(self.0, _mm512_set1_epi32(first as i32)) })
    }

    #[inline(always)]
    fn last_word(self) -> u32 {
        // SAFETY: the CPU has AVX-512.
        unsafe { _mm_extract_epi32::<3>(_mm512_extracti32x4_epi32::<3>(self.0)) as u32 }
    }

    #[inline(always)]
    fn zero_words(self) -> u32 {
        // SAFETY: the CPU has AVX-512.
        unsafe { _mm512_testn_epi32_mask(self.0, self.0).into() }
    }

    #[inline(always)]
    fn compress_words(self, mask: u32) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_mask_compress_epi32(self.0, mask as u16, self.0) })
    }

    #[inline(always)]
    fn expand_words(words: &[u32], mask: u32) -> Self {
        let words = &words[..mask.count_ones() as usize];
        // SAFETY: the CPU has AVX-512, and the slice has a word for each bit of the mask.
        Self(unsafe { _mm512_maskz_expandloadu_epi32(mask as u16, words.as_ptr().cast()) })
    }

    #[inline(always)]
    fn load_quads<'a>(quad: impl Fn(usize) -> &'a WordQuad) -> Self {
        // SAFETY: the CPU has AVX-512, and a quad is 128 bits long.
        Self(unsafe {
            let low = _mm256_loadu2_m128i(quad(1).as_ptr().cast(), quad(0).as_ptr().cast());
            let high = _mm256_loadu2_m128i(quad(3).as_ptr().cast(), quad(2).as_ptr().cast());
            _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
        })
    }

    #[inline(always)]
    fn quad(self, place: usize) -> WordQuad {
        // SAFETY: the CPU has AVX-512, and any bits are valid in both types.
        unsafe {
            std::mem::transmute::<__m128i, WordQuad>(match place {
                0 => _mm512_castsi512_si128(self.0),
                1 => _mm512_extracti32x4_epi32::<1>(self.0),
                2 => _mm512_extracti32x4_epi32::<2>(self.0),
                _ => _mm512_extracti32x4_epi32::<3>(self.0),
            })
        }
    }

    #[inline(always)]
    fn slide_quads(self, by: i32) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe {
            match by {
                -3 => _mm512_maskz_shuffle_epi32::<_MM_PERM_ADCB>(0x8888, self.0),
                -2 => _mm512_maskz_shuffle_epi32::<_MM_PERM_BADC>(0xcccc, self.0),
                -1 => _mm512_maskz_shuffle_epi32::<_MM_PERM_CBAD>(0xeeee, self.0),
                0 => self.0,
                1 => _mm512_maskz_shuffle_epi32::<_MM_PERM_ADCB>(0x7777, self.0),
                2 => _mm512_maskz_shuffle_epi32::<_MM_PERM_BADC>(0x3333, self.0),
                3 => _mm512_maskz_shuffle_epi32::<_MM_PERM_CBAD>(0x1111, self.0),
                _ => _mm512_setzero_si512(),
            }
        })
    }

    #[inline(always)]
    fn load_block(leaves: &[&Leaf; 4], block: &mut [Self]) {
        // SAFETY: the CPU has AVX-512.
        unsafe { load_block(leaves, block) }
    }

    #[inline(always)]
    fn store_centre(block: &[Self], centre: &mut Leaf) {
        // SAFETY: the CPU has AVX-512.
        unsafe { store_centre(block, centre) }
    }
}

/// Three rounds, each of which sorts the rows by one more bit of their number.
#[target_feature(enable = "avx512f")]
#[inline]
fn load_block([nw, ne, sw, se]: &[&Leaf; 4], block: &mut [Avx512]) {
    let quarters = [join(nw, ne, 0), join(nw, ne, 16), join(sw, se, 0), join(sw, se, 16)];
    for parity in 0..2 {
        let north = unzip(quarters[0][parity], quarters[1][parity]);
        let south = unzip(quarters[2][parity], quarters[3][parity]);
        for pair in 0..2 {
            let [early, late] = unzip(north[pair], south[pair]);
            block[parity + 2 * pair] = Avx512(early);
            block[parity + 2 * pair + 4] = Avx512(late);
        }
    }
}

/// Sixteen rows across two leaves: the even ones, and the odd ones.
#[target_feature(enable = "avx512f")]
#[inline]
fn join(west: &Leaf, east: &Leaf, top: usize) -> [__m512i; 2] {
    // SAFETY: the slice is one register long.
    let west = unsafe { _mm512_loadu_si512(west.0[top..top + 16].as_ptr().cast()) };
    // SAFETY: the slice is one register long.
    let east = unsafe { _mm512_loadu_si512(east.0[top..top + 16].as_ptr().cast()) };
    [
        _mm512_mask_shuffle_epi32::<_MM_PERM_CDAB>(west, 0xaaaa, east),
        _mm512_mask_shuffle_epi32::<_MM_PERM_CDAB>(east, 0x5555, west),
    ]
}

/// The even lanes of two registers, and their odd lanes.
#[target_feature(enable = "avx512f")]
#[inline]
fn unzip(first: __m512i, second: __m512i) -> [__m512i; 2] {
    [
        _mm512_permutex2var_epi64(first, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), second),
        _mm512_permutex2var_epi64(first, _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15), second),
    ]
}

#[target_feature(enable = "avx512f")]
#[inline]
fn store_centre(block: &[Avx512], centre: &mut Leaf) {
    // A lane of `pairs[k]` is the middle of two rows, from registers 2k and 2k + 1.
    let mut pairs = [_mm512_setzero_si512(); 4];
    for (index, pair) in pairs.iter_mut().enumerate() {
        let (even, odd) = (block[2 * index].shift_down(16), block[2 * index + 1].shift_up(16));
        *pair = _mm512_mask_blend_epi32(0xaaaa, even.0, odd.0);
    }
    // Rows 16 to 47 are in lanes 2 to 5.
    let middle_lanes = _mm512_setr_epi64(2, 10, 3, 11, 4, 12, 5, 13);
    let early = _mm512_permutex2var_epi64(pairs[0], middle_lanes, pairs[1]);
    let late = _mm512_permutex2var_epi64(pairs[2], middle_lanes, pairs[3]);
    let halves = [
        _mm512_permutex2var_epi64(early, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), late),
        _mm512_permutex2var_epi64(early, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15), late),
    ];
    // SAFETY: the two arrays are the same size, and any bits are valid in both.
    centre.0 = unsafe { std::mem::transmute::<[__m512i; 2], [u32; 32]>(halves) };
}
