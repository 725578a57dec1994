//! The state of one cell.

/// What a cell holds. It is opaque, so that rules with more states can be added.
///
/// ```
/// use lifeleap::State;
///
/// assert!(State::ALIVE.is_alive());
/// assert_eq!(State::default(), State::DEAD);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State(u8);

impl State {
    /// The background.
    pub const DEAD: Self = Self(0);
    /// A live cell.
    pub const ALIVE: Self = Self(1);

    /// Whether the cell differs from the background.
    pub const fn is_alive(self) -> bool {
        self.0 != 0
    }
}
