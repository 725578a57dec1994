//! Parsing, printing and meaning of rules.
//!
//! Every notation comes down to one [`Transition`] table and one canonical name, so the steppers
//! know nothing of notations.

mod birth_survival;
mod definition;
mod grid;
mod hensel;
mod map;
mod names;
mod notation;
mod state;
mod transition;

pub use definition::Rule;
pub(crate) use grid::{Grid, Topology};
pub(crate) use names::rule_names;
pub(crate) use notation::Overlay;
pub use state::State;
pub(crate) use transition::Transition;
