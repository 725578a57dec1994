//! A two-state rule as a notation gives it, before any states are added to it.

use super::transition::Transition;

/// The neighbours of each kind of neighbourhood, as bits of a neighbourhood's index.
pub(super) const MOORE: usize = 0b111_101_111;
pub(super) const VON_NEUMANN: usize = 0b010_101_010;
pub(super) const HEXAGONAL: usize = 0b110_101_011;

#[derive(Clone)]
pub(super) struct Base {
    pub(super) name: String,
    /// Its name within that of a multi-state rule. Only a hexagonal MAP's differs.
    pub(super) multi_state_name: String,
    pub(super) table: Transition,
    /// The cells that count as neighbours, even if the table ignores some of them.
    pub(super) neighbours: usize,
}

impl Base {
    pub(super) fn new(name: String, table: Transition, neighbours: usize) -> Self {
        Self { multi_state_name: name.clone(), name, table, neighbours }
    }
}
