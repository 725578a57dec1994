//! Steps a plain bitmap by one generation. The lanes of a register lie side by side in a row.

use std::marker::PhantomData;

use super::counting::Row;
use super::lanes::Lanes;
use super::logic::{Algorithm, Logic, Rows, STRIP_ROWS, Strip};

/// The fewest words in a row of a bitmap: one register of the widest kind.
pub(crate) const MIN_STRIDE: usize = 8;

/// See [`Kernel::step_bitmap`](crate::kernel::Kernel::step_bitmap).
pub(super) struct Bitmap<'a> {
    pub(super) source: &'a [u64],
    pub(super) stride: usize,
    pub(super) target: &'a mut [u64],
}

impl Algorithm for Bitmap<'_> {
    #[inline(always)]
    fn run<V: Lanes, L: Logic<V>>(self, logic: &mut L) {
        let Self { source, stride, target } = self;
        assert!(stride >= MIN_STRIDE && source.len() == target.len() + 2 * (stride + 1));
        for (index, band) in target.chunks_exact_mut(STRIP_ROWS * stride).enumerate() {
            let source = &source[index * band.len()..];
            for register in 0..stride.div_ceil(V::LANES) {
                // The last register of a row may overlap the one before it.
                let column = (register * V::LANES).min(stride - V::LANES);
                let strip: Strip<V> = logic.step(0, &BitmapRows::new(&source[column..], stride));
                for (row, cells) in strip.iter().enumerate() {
                    let start = row * stride + column;
                    // SAFETY: the band has a row for each of the strip's, and the register ends in it.
                    cells.store(unsafe { band.get_unchecked_mut(start..start + V::LANES) });
                }
            }
        }
    }
}

/// A strip of a bitmap. Its bounds are checked once, since checking each row takes as many
/// instructions as stepping it.
struct BitmapRows<'a, V> {
    /// Starts at the word to the north-west of the strip.
    words: &'a [u64],
    stride: usize,
    lanes: PhantomData<V>,
}

impl<'a, V: Lanes> BitmapRows<'a, V> {
    #[inline(always)]
    fn new(words: &'a [u64], stride: usize) -> Self {
        let words = &words[..(STRIP_ROWS + 1) * stride + V::LANES + 2];
        Self { words, stride, lanes: PhantomData }
    }
}

impl<V: Lanes> Rows<V> for BitmapRows<'_, V> {
    #[inline(always)]
    fn row(&self, index: usize) -> Row<V> {
        assert!(index <= STRIP_ROWS + 1);
        let start = index * self.stride;
        // SAFETY: `new` checked that the last row is there.
        let words = unsafe { self.words.get_unchecked(start..start + V::LANES + 2) };
        let Row { west, centre, east } = Row::alone(V::load(&words[1..]));
        Row {
            west: west.or(V::load(words).shift_down(63)),
            centre,
            east: east.or(V::load(&words[2..]).shift_up(63)),
        }
    }
}
