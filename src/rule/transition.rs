//! What a rule means to a stepper: the next state of every 3x3 neighbourhood.

use crate::geometry::{Moves, Symmetry};

/// A truth table over the 512 neighbourhoods.
///
/// From bit 8 down to bit 0, a neighbourhood's index holds NW, N, NE, W, the centre, E, SW, S, SE.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Transition([u64; 8]);

impl Transition {
    /// The centre cell's bit in a neighbourhood's index.
    pub(crate) const CENTRE: usize = 1 << 4;

    pub(crate) fn from_fn(mut is_alive_next: impl FnMut(usize) -> bool) -> Self {
        let mut words = [0; 8];
        for neighbourhood in 0..512 {
            words[neighbourhood / 64] |=
                u64::from(is_alive_next(neighbourhood)) << (neighbourhood % 64);
        }
        Self(words)
    }

    pub(crate) fn is_alive_next(&self, neighbourhood: usize) -> bool {
        self.0[neighbourhood / 64] >> (neighbourhood % 64) & 1 == 1
    }

    /// A neighbourhood, rotated or reflected about its centre.
    pub(crate) fn turn(neighbourhood: usize, symmetry: Symmetry) -> usize {
        let Moves { swap, negate_x, negate_y } = symmetry.moves();
        let image = |bit: usize| {
            let (column, row) = if swap { (bit / 3, bit % 3) } else { (bit % 3, bit / 3) };
            let column = if negate_x { 2 - column } else { column };
            let row = if negate_y { 2 - row } else { row };
            (neighbourhood >> bit & 1) << (3 * row + column)
        };
        (0..9).map(image).sum()
    }

    /// Whether it looks at no other neighbours than these bits of the index.
    pub(super) fn sees_only(&self, neighbours: usize) -> bool {
        *self == Self::from_fn(|seen| self.is_alive_next(seen & (neighbours | Self::CENTRE)))
    }

    pub(super) fn is_kept_by(&self, symmetry: Symmetry) -> bool {
        *self == Self::from_fn(|seen| self.is_alive_next(Self::turn(seen, symmetry)))
    }
}
