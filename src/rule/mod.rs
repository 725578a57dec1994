//! Parsing, printing and meaning of rules.
//!
//! Every notation comes down to one canonical name and one of three meanings, so the steppers know
//! nothing of notations:
//!
//! - A *basic* rule has two states and range 1. It is a [`Transition`] table.
//! - An [`Automaton`] has range 1 and up to 256 states.
//! - A [`Ranged`] rule totals a larger neighbourhood, as in Larger than Life.

mod automaton;
mod base;
mod birth_survival;
mod definition;
mod generations;
mod grid;
mod hensel;
mod legend;
mod map;
mod names;
mod notation;
mod ranged;
mod state;
mod transition;

pub(crate) use automaton::{
    Automaton, Cells, DecisionTree, Overlay, Ring, StateSet, Symmetries, Table,
};
pub(crate) use definition::Dynamics;
pub use definition::Rule;
pub(crate) use grid::{Grid, Topology};
pub(crate) use legend::Legend;
pub(crate) use names::{built_in_table, is_nickname, rule_names};
pub(crate) use notation::refuse_file_name;
pub(crate) use ranged::Ranged;
pub(crate) use state::MAX_STATES;
pub use state::State;
pub(crate) use transition::Transition;
