//! A register that is a plain array, for any CPU. The compiler uses what vectors it is sure of.

use crate::kernel::lanes::{Bits, Lanes, WordQuad};
use crate::kernel::leaf::Leaf;

/// `N` lanes. With `TERNARY`, the algorithms take their branches for three-input gates.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(super) struct Array<const N: usize, const TERNARY: bool>([u64; N]);

impl<const N: usize, const TERNARY: bool> Array<N, TERNARY> {
    #[inline(always)]
    fn from_lanes(lane: impl Fn(usize) -> u64) -> Self {
        let (mut lanes, mut index) = ([0; N], 0);
        // Unlike `from_fn`, this leaves the compiler no layers to inline in each of many gates.
        while index < N {
            lanes[index] = lane(index);
            index += 1;
        }
        Self(lanes)
    }

    #[inline(always)]
    fn from_words(word: impl Fn(usize) -> u32) -> Self {
        Self::from_lanes(|lane| u64::from(word(2 * lane)) | u64::from(word(2 * lane + 1)) << 32)
    }

    #[inline(always)]
    fn word(self, index: usize) -> u32 {
        (self.0[index / 2] >> (index % 2 * 32)) as u32
    }
}

/// A lane with this in both of its words.
const fn twice(word: u32) -> u64 {
    word as u64 * 0x1_0000_0001
}

impl<const N: usize, const TERNARY: bool> Bits for Array<N, TERNARY> {
    const HAS_TERNARY_LOGIC: bool = TERNARY;

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self::from_lanes(|lane| self.0[lane] & other.0[lane])
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self::from_lanes(|lane| self.0[lane] | other.0[lane])
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self::from_lanes(|lane| self.0[lane] ^ other.0[lane])
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self::from_lanes(|lane| self.0[lane] & !other.0[lane])
    }

    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        Self::from_lanes(|lane| u64::gate::<TABLE>(a.0[lane], b.0[lane], c.0[lane]))
    }
}

impl<const N: usize, const TERNARY: bool> Lanes for Array<N, TERNARY> {
    const LANES: usize = N;

    #[inline(never)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn zero() -> Self {
        Self([0; N])
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0 == [0; N]
    }

    #[inline(always)]
    fn load(lanes: &[u64]) -> Self {
        Self::from_lanes(|lane| lanes[..N][lane])
    }

    #[inline(always)]
    fn store(self, lanes: &mut [u64]) {
        lanes[..N].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        Self::from_lanes(|lane| self.0[lane] << bits)
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        Self::from_lanes(|lane| self.0[lane] >> bits)
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        Self::from_lanes(|lane| self.0[(lane + N - 1) % N])
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        Self::from_lanes(|lane| self.0[(lane + 1) % N])
    }

    #[inline(always)]
    fn unzip(self, other: Self) -> [Self; 2] {
        let of_both = |lane: usize| if lane < N { self.0[lane] } else { other.0[lane - N] };
        [Self::from_lanes(|lane| of_both(2 * lane)), Self::from_lanes(|lane| of_both(2 * lane + 1))]
    }

    #[inline(always)]
    fn load_words(words: &[u32]) -> Self {
        Self::from_words(|index| words[..2 * N][index])
    }

    #[inline(always)]
    fn store_words(self, words: &mut [u32]) {
        for (index, word) in words[..2 * N].iter_mut().enumerate() {
            *word = self.word(index);
        }
    }

    #[inline(always)]
    fn shift_words_up(self, bits: u32) -> Self {
        Self::from_lanes(|lane| self.0[lane] << bits & twice(u32::MAX << bits))
    }

    #[inline(always)]
    fn shift_words_down(self, bits: u32) -> Self {
        Self::from_lanes(|lane| self.0[lane] >> bits & twice(u32::MAX >> bits))
    }

    #[inline(always)]
    fn push_word(self, first: u32) -> Self {
        Self::from_words(|index| if index == 0 { first } else { self.word(index - 1) })
    }

    #[inline(always)]
    fn last_word(self) -> u32 {
        self.word(2 * N - 1)
    }

    #[inline(always)]
    fn zero_words(self) -> u32 {
        (0..2 * N).fold(0, |bits, index| bits | u32::from(self.word(index) == 0) << index)
    }

    #[inline(always)]
    fn load_quads<'a>(quad: impl Fn(usize) -> &'a WordQuad) -> Self {
        Self::from_words(|index| quad(index / 4)[index % 4])
    }

    #[inline(always)]
    fn quad(self, place: usize) -> WordQuad {
        let first = 4 * place;
        [self.word(first), self.word(first + 1), self.word(first + 2), self.word(first + 3)]
    }

    #[inline(always)]
    fn slide_quads(self, by: i32) -> Self {
        Self::from_words(|index| match (index % 4) as i32 + by {
            source @ 0..4 => self.word(index / 4 * 4 + source as usize),
            _ => 0,
        })
    }

    #[inline(always)]
    fn load_block(leaves: &[&Leaf; 4], block: &mut [Self]) {
        let row = |y: usize| {
            let (west, east) = (leaves[y / 32 * 2], leaves[y / 32 * 2 + 1]);
            u64::from(west.0[y % 32]) | u64::from(east.0[y % 32]) << 32
        };
        for (index, register) in block[..64 / N].iter_mut().enumerate() {
            *register = Self::from_lanes(|lane| row(index + lane * (64 / N)));
        }
    }

    #[inline(always)]
    fn store_centre(block: &[Self], centre: &mut Leaf) {
        for (y, row) in (16..).zip(&mut centre.0) {
            *row = (block[y % (64 / N)].0[y / (64 / N)] >> 16) as u32;
        }
    }
}
