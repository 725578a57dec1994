//! The two forms of a square with states: a bitmap for each binary digit, which suits edits and
//! queries, and leaves that hold whole cells, which HashLife needs.

use crate::kernel::leaf::Leaf;

/// The binary digits of a state.
pub(crate) const DIGITS: usize = 8;

/// 32x32 cells: for each digit, the lowest first, the cells whose state has it set.
pub(crate) type Digits = [Leaf; DIGITS];

/// A way to fit a square of cells, states and all, into the 128 bytes of a leaf.
pub(crate) trait Packing {
    /// The square is 2^LEVEL cells wide.
    const LEVEL: u32;

    /// The square that starts at a column and row, which are multiples of its side.
    fn pack(digits: [&Leaf; DIGITS], x: usize, y: usize) -> Leaf;

    /// Adds a square at that place.
    fn unpack(packed: &Leaf, digits: &mut Digits, x: usize, y: usize);

    /// The square in the middle of four: north-west, north-east, south-west, south-east.
    fn centre(block: [&Leaf; 4]) -> Leaf;
}

/// The lowest bit of each byte.
const LOW_BITS: u64 = u64::MAX / 255;

/// The states of the eight cells from (x, y) to the right, a byte each.
#[inline]
pub(crate) fn states_in_row(digits: [&Leaf; DIGITS], x: usize, y: usize) -> u64 {
    transposed(u64::from_le_bytes(digits.map(|digit| (digit.0[y] >> x) as u8)))
}

impl Leaf {
    /// Adds eight cells from (x, y) to the right, whose states are a byte each, to their digits.
    #[inline]
    pub(crate) fn add_states(digits: &mut Digits, x: usize, y: usize, states: u64) {
        for (digit, cells) in digits.iter_mut().zip(transposed(states).to_le_bytes()) {
            digit.0[y] |= u32::from(cells) << x;
        }
    }
}

/// One bit for each byte that is not zero.
#[inline(always)]
pub(super) fn nonzero_bytes(bytes: u64) -> u64 {
    let marks = (((bytes & (127 * LOW_BITS)) + 127 * LOW_BITS) | bytes) >> 7 & LOW_BITS;
    marks.wrapping_mul(0x0102_0408_1020_4080) >> 56
}

/// Bit `i` of byte `j` becomes bit `j` of byte `i`.
#[inline]
fn transposed(mut bits: u64) -> u64 {
    for (distance, mask) in [(7, 0x00aa_00aa_00aa_00aa), (14, 0xcccc_0000_cccc), (28, 0xf0f0_f0f0)]
    {
        let change = (bits ^ bits >> distance) & mask;
        bits ^= change | change << distance;
    }
    bits
}
