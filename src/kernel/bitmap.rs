//! Steps a plain bitmap by one generation. The lanes of a register lie side by side in a row.

use super::counting::Row;
use super::lanes::Lanes;
use super::strip::{self, Logic, Rows, STRIP_ROWS};

/// The fewest words in a row of a bitmap: one register of the widest kind.
pub(crate) const MIN_STRIDE: usize = 8;

/// See [`super::Kernel::step_bitmap`].
#[inline(always)]
pub(super) fn step<V: Lanes>(logic: Logic, source: &[u64], stride: usize, target: &mut [u64]) {
    let mut scratch = match logic {
        Logic::Life => Vec::new(),
        Logic::Programs([program, _]) => vec![V::zero(); program.registers()],
    };
    for (index, band) in target.chunks_exact_mut(STRIP_ROWS * stride).enumerate() {
        let source = &source[index * band.len()..];
        for register in 0..stride.div_ceil(V::COUNT) {
            // The last register of a row may overlap the one before it.
            let column = (register * V::COUNT).min(stride - V::COUNT);
            let rows = BitmapRows { words: &source[column..], stride };
            let strip = match logic {
                Logic::Life => strip::step_life(&rows),
                Logic::Programs([program, _]) => strip::step_program(&rows, program, &mut scratch),
            };
            for (row, cells) in strip.iter().enumerate() {
                V::store(*cells, &mut band[row * stride + column..]);
            }
        }
    }
}

struct BitmapRows<'a> {
    /// Starts at the word to the north-west of the strip.
    words: &'a [u64],
    stride: usize,
}

impl<V: Lanes> Rows<V> for BitmapRows<'_> {
    #[inline(always)]
    fn row(&self, index: usize) -> Row<V> {
        let words = &self.words[index * self.stride..][..V::COUNT + 2];
        let Row { west, centre, east } = Row::alone(V::load(&words[1..]));
        Row {
            west: west.or(V::load(words).shift_down(63)),
            centre,
            east: east.or(V::load(&words[2..]).shift_up(63)),
        }
    }
}
