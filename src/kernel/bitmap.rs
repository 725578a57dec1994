//! Steps a plain bitmap by one generation. The lanes of a register lie side by side in a row.

use std::marker::PhantomData;

use super::counting::Row;
use super::lanes::Lanes;
use super::scratch::Scratch;
use super::strip::{self, Logic, Rows, STRIP_ROWS};

/// The fewest words in a row of a bitmap: one register of the widest kind.
pub(crate) const MIN_STRIDE: usize = 8;

/// See [`super::Kernel::step_bitmap`].
#[inline(always)]
pub(super) fn step<V: Lanes>(logic: Logic, source: &[u64], stride: usize, target: &mut [u64]) {
    assert!(stride >= MIN_STRIDE && source.len() == target.len() + 2 * (stride + 1));
    let mut scratch = Scratch::take();
    let scratch = match logic {
        Logic::Life => &mut [],
        Logic::Programs([program, _]) => scratch.registers(program.registers()),
    };
    for (index, band) in target.chunks_exact_mut(STRIP_ROWS * stride).enumerate() {
        let source = &source[index * band.len()..];
        for register in 0..stride.div_ceil(V::COUNT) {
            // The last register of a row may overlap the one before it.
            let column = (register * V::COUNT).min(stride - V::COUNT);
            let rows = BitmapRows::new(&source[column..], stride);
            let strip = match logic {
                Logic::Life => strip::step_life(&rows),
                Logic::Programs([program, _]) => strip::step_program(&rows, program, scratch),
            };
            for (row, cells) in strip.iter().enumerate() {
                let start = row * stride + column;
                // SAFETY: the band has a row for each of the strip's, and the register ends in it.
                V::store(*cells, unsafe { band.get_unchecked_mut(start..start + V::COUNT) });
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
        let words = &words[..(STRIP_ROWS + 1) * stride + V::COUNT + 2];
        Self { words, stride, lanes: PhantomData }
    }
}

impl<V: Lanes> Rows<V> for BitmapRows<'_, V> {
    #[inline(always)]
    fn row(&self, index: usize) -> Row<V> {
        assert!(index <= STRIP_ROWS + 1);
        let start = index * self.stride;
        // SAFETY: `new` checked that the last row is there.
        let words = unsafe { self.words.get_unchecked(start..start + V::COUNT + 2) };
        let Row { west, centre, east } = Row::alone(V::load(&words[1..]));
        Row {
            west: west.or(V::load(words).shift_down(63)),
            centre,
            east: east.or(V::load(&words[2..]).shift_up(63)),
        }
    }
}
