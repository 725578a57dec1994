//! The square of cells that the kernel and its callers exchange.

/// 32x32 cells: one word a row from the top, with bit 0 the leftmost cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, align(64))]
pub(crate) struct Leaf(pub(crate) [u32; 32]);

impl Leaf {
    pub(crate) const EMPTY: Self = Self([0; 32]);

    /// From each row's number. Unlike `array::from_fn`, it is sure to be inlined.
    #[inline(always)]
    pub(crate) fn from_fn(row: impl Fn(usize) -> u32) -> Self {
        let mut leaf = Self::EMPTY;
        for y in 0..32 {
            leaf.0[y] = row(y);
        }
        leaf
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) == 0
    }

    /// Moved right and down by less than 32 cells. What leaves the square is lost.
    #[inline]
    pub(crate) fn shifted(&self, right: i64, down: i64) -> Self {
        let mut padded = [0; 96];
        padded[32..64].copy_from_slice(&self.0);
        let rows = &padded[(32 - down) as usize..][..32];
        let (up, down) = (right.max(0), (-right).max(0));
        Self::from_fn(|y| rows[y] << up >> down)
    }

    /// The column and row of each live cell, row by row.
    #[inline]
    pub(crate) fn live_cells(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..32).flat_map(|y| set_bits(self.0[y].into()).map(move |x| (x, y)))
    }
}

/// The positions of a word's set bits, lowest first.
#[inline]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}
