//! The state of one cell.

use std::fmt;

/// The most states that a rule can have.
pub(crate) const MAX_STATES: usize = 256;

/// What a cell holds: a number from 0 to 255, as in Golly.
///
/// ```
/// use lifeleap::State;
///
/// assert!(State::ALIVE.is_alive());
/// assert_eq!(State::default(), State::DEAD);
/// assert_eq!(State::new(3).number(), 3);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State(u8);

impl State {
    /// The background.
    pub const DEAD: Self = Self(0);
    /// A live cell.
    pub const ALIVE: Self = Self(1);

    /// The state with this number.
    pub const fn new(number: u8) -> Self {
        Self(number)
    }

    /// Its number.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// Whether the cell differs from the background.
    pub const fn is_alive(self) -> bool {
        self.0 != 0
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
