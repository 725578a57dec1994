//! Parsing, printing and meaning of rules.

mod transition;

pub(crate) use transition::Transition;
