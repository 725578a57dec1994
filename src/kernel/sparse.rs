//! Lists of words that are mostly zero, kept as a mask and the other words.

use super::cube::Face;
use super::lanes::Lanes;
use super::leaf::set_bits;
use super::simd::{InstructionSet, Task};

/// The words of a leaf or a face.
pub(crate) struct Sparse {
    /// A bit for each word that is not zero.
    pub(crate) mask: u128,
    len: usize,
    words: [u32; Self::MOST_WORDS],
}

impl Sparse {
    pub(crate) const MOST_WORDS: usize = Face::WORDS;
    pub(crate) const EMPTY: Self = Self { mask: 0, len: 0, words: [0; _] };

    /// Those that are not zero.
    #[inline(always)]
    pub(crate) fn words(&self) -> &[u32] {
        &self.words[..self.len]
    }

    #[inline(always)]
    pub(crate) fn set<const N: usize>(&mut self, dense: &[u32; N]) {
        const { assert!(N <= Self::MOST_WORDS) };
        InstructionSet::chosen().run(Compress { dense, sparse: self });
    }

    /// Sets in `dense` the bits of a list with this mask and these words.
    #[inline(always)]
    pub(crate) fn add_to<const N: usize>(mask: u128, words: &[u32], dense: &mut [u32; N]) {
        InstructionSet::chosen().run(Expand { mask, words, dense });
    }
}

struct Compress<'a, const N: usize> {
    dense: &'a [u32; N],
    sparse: &'a mut Sparse,
}

impl<const N: usize> Task for Compress<'_, N> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { dense, sparse } = self;
        let (mut mask, mut len) = (0, 0);
        for start in (0..N / V::WORDS).map(|index| index * V::WORDS) {
            let register = V::load_words(&dense[start..]);
            let live = !register.zero_words() & ((1 << V::WORDS) - 1);
            register.compress_words(live).store_words(&mut sparse.words[len..]);
            (mask, len) = (mask | u128::from(live) << start, len + live.count_ones() as usize);
        }
        let whole = N / V::WORDS * V::WORDS;
        for (at, word) in (whole..).zip(&dense[whole..]) {
            sparse.words[len] = *word;
            let is_live = *word != 0;
            (mask, len) = (mask | u128::from(is_live) << at, len + usize::from(is_live));
        }
        (sparse.mask, sparse.len) = (mask, len);
    }
}

struct Expand<'a, const N: usize> {
    mask: u128,
    words: &'a [u32],
    dense: &'a mut [u32; N],
}

impl<const N: usize> Task for Expand<'_, N> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { mask, mut words, dense } = self;
        let whole = N / V::WORDS * V::WORDS;
        for start in (0..N / V::WORDS).map(|index| index * V::WORDS) {
            let live = (mask >> start) as u32 & ((1 << V::WORDS) - 1);
            let register = V::load_words(&dense[start..]).or(V::expand_words(words, live));
            register.store_words(&mut dense[start..]);
            words = &words[live.count_ones() as usize..];
        }
        for (at, word) in set_bits((mask >> whole) as u64).zip(words) {
            dense[whole + at] |= word;
        }
    }
}
