//! What a circuit is made of.

/// What a circuit can read. The cells are in the order of a neighbourhood's bits, from the top.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::kernel) enum Input {
    NorthWest,
    North,
    NorthEast,
    West,
    Centre,
    East,
    SouthWest,
    South,
    SouthEast,
    One,
    Carry,
    Two,
    Four,
}

impl Input {
    pub(super) const CELLS: [Self; 9] = {
        use Input::*;
        [NorthWest, North, NorthEast, West, Centre, East, SouthWest, South, SouthEast]
    };
    /// The digits of [`Total`](crate::kernel::counting::Total).
    pub(super) const DIGITS: [Self; 4] = [Self::One, Self::Carry, Self::Two, Self::Four];
    pub(super) const COUNT: usize = Self::CELLS.len() + Self::DIGITS.len();

    pub(super) fn all() -> impl Iterator<Item = Self> {
        Self::CELLS.into_iter().chain(Self::DIGITS)
    }

    pub(super) fn is_neighbour(self) -> bool {
        self != Self::Centre && Self::CELLS.contains(&self)
    }
}

/// An input, or from [`Input::COUNT`] on, the output of a gate.
pub(super) type Wire = usize;

/// Bit `4a + 2b + c` of `table`, for the operands `[a, b, c]`.
///
/// The table is always even: every signal is off in empty space. That loses nothing, since the
/// next gate can invert an operand for free, and it halves the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Gate {
    pub(super) table: u8,
    pub(super) operands: [Wire; 3],
}

/// Gates that read only inputs and earlier gates. The last one gives the cell's next state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Circuit {
    pub(super) gates: Vec<Gate>,
}
