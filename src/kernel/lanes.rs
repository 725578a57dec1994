//! What the kernel needs of a vector register.
//!
//! A register is seen in three ways: as 64-bit *lanes*, as 32-bit *words*, and as *quads* of four
//! words, within which every instruction set can move words cheaply.
//!
//! Everything generic over [`Lanes`] is `#[inline(always)]`, so that it ends up inside
//! [`Lanes::enter`], the one function that is compiled for the instruction set.

use super::leaf::{Leaf, set_bits};

/// The truth tables of a gate's three operands. A formula of them is that formula's table.
pub(super) const A: i32 = 0xf0;
pub(super) const B: i32 = 0xcc;
pub(super) const C: i32 = 0xaa;

pub(super) type WordQuad = [u32; 4];

/// Logic on many bits at once.
pub(super) trait Bits: Copy {
    /// Whether [`Bits::gate`] is a single instruction.
    const HAS_TERNARY_LOGIC: bool = false;

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    /// Any function of three bits that keeps zeros zero: bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // What the function is without `a`, then where `a` changes it. This folds to at most four
        // instructions.
        let without = binary_gate(TABLE & 15, b, c);
        let change = (TABLE ^ TABLE >> 4) & 15;
        without.xor(if change & 1 == 0 {
            a.and(binary_gate(change, b, c))
        } else {
            a.and_not(binary_gate(change ^ 15, b, c))
        })
    }
}

/// A vector register. Any bits are a valid value.
pub(super) trait Lanes: Bits {
    /// How many lanes there are: 2, 4 or 8.
    const LANES: usize;
    const WORDS: usize = 2 * Self::LANES;
    const QUADS: usize = Self::LANES / 2;

    /// Runs `work` in a function of its own, which may use this register's instructions.
    fn enter<T>(work: impl FnOnce() -> T) -> T;

    fn zero() -> Self;
    fn is_zero(self) -> bool;

    fn load(lanes: &[u64]) -> Self;
    fn store(self, lanes: &mut [u64]);
    /// `<<` in each lane, which moves cells east.
    fn shift_up(self, bits: u32) -> Self;
    /// `>>` in each lane, which moves cells west.
    fn shift_down(self, bits: u32) -> Self;
    /// Each lane takes the value of the one before it. The first may take anything.
    fn previous_lanes(self) -> Self;
    /// Each lane takes the value of the one after it. The last may take anything.
    fn next_lanes(self) -> Self;
    /// The even lanes of this register and then of `other`, and their odd lanes.
    fn unzip(self, other: Self) -> [Self; 2];

    fn load_words(words: &[u32]) -> Self;
    fn store_words(self, words: &mut [u32]);
    /// `<<` in each word.
    fn shift_words_up(self, bits: u32) -> Self;
    /// `>>` in each word.
    fn shift_words_down(self, bits: u32) -> Self;
    /// Each word takes the value of the one before it, and the first takes `first`.
    fn push_word(self, first: u32) -> Self;
    fn last_word(self) -> u32;
    /// A bit for each word that is 0.
    fn zero_words(self) -> u32;

    /// Moves the words that have a bit in `mask` to the front. The rest may take anything.
    #[inline(always)]
    fn compress_words(self, mask: u32) -> Self {
        let (mut words, mut count) = ([0; 16], 0);
        self.store_words(&mut words);
        for at in 0..Self::WORDS {
            words[count] = words[at];
            count += (mask >> at & 1) as usize;
        }
        Self::load_words(&words)
    }

    /// Takes the next of `words` for each bit of `mask`, and 0 for the others.
    #[inline(always)]
    fn expand_words(words: &[u32], mask: u32) -> Self {
        let mut expanded = [0; 16];
        set_bits(mask.into()).zip(words).for_each(|(at, word)| expanded[at] = *word);
        Self::load_words(&expanded)
    }

    /// Takes each quad from where `quad` says, given its place in the register.
    fn load_quads<'a>(quad: impl Fn(usize) -> &'a WordQuad) -> Self;
    fn quad(self, place: usize) -> WordQuad;
    /// In each quad, word `i` takes the value of word `i + by`, or 0 if there is no such word.
    fn slide_quads(self, by: i32) -> Self;

    /// Fills the `n` registers of a block, so that register `k` has rows `k`, `k + n`, `k + 2n`...
    fn load_block(leaves: &[&Leaf; 4], block: &mut [Self]);
    /// Takes the middle 32x32 cells of a block.
    fn store_centre(block: &[Self], centre: &mut Leaf);
}

/// Bit `2b + c` of an even `table`.
#[inline(always)]
fn binary_gate<V: Bits>(table: i32, b: V, c: V) -> V {
    match table {
        0b0010 => c.and_not(b),
        0b0100 => b.and_not(c),
        0b0110 => b.xor(c),
        0b1000 => b.and(c),
        0b1010 => c,
        0b1100 => b,
        0b1110 => b.or(c),
        _ => b.xor(b),
    }
}

impl Bits for u64 {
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
}
