//! The colour of a newborn cell.

use crate::colour::Colour;
use crate::kernel::set_bits;

/// The average of the live neighbours' colours, each channel rounded down.
///
/// `rows` has the three rows of the neighbourhood, each in its low three bits, and `colour_at`
/// takes a column and a row of it. Some neighbour is alive, since no rule with B0 has colour.
#[inline]
pub(crate) fn newborn_colour(rows: [u64; 3], colour_at: impl Fn(usize, usize) -> Colour) -> Colour {
    let parents = rows[0] & 7 | (rows[1] & 7) << 4 | (rows[2] & 7) << 8;
    let (mut sums, mut count) = ([0; 3], 0);
    for place in set_bits(parents) {
        let Colour { red, green, blue } = colour_at(place % 4, place / 4);
        sums = [sums[0] + u32::from(red), sums[1] + u32::from(green), sums[2] + u32::from(blue)];
        count += 1;
    }
    // One division for the three channels. It is exact, as no sum is above 8 * 255.
    let reciprocal = (1 << 16) / count + 1;
    let average = |sum: u32| ((sum * reciprocal) >> 16) as u8;
    Colour::new(average(sums[0]), average(sums[1]), average(sums[2]))
}
