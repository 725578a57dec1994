//! The kernel that steps a window in a given rule.

use std::sync::Arc;

use super::lookup::Lookup;
use super::sums::Sums;
use super::window::Window;
use crate::rule::{Dynamics, Rule};

pub(crate) enum WindowKernel {
    Lookup(Arc<Lookup>),
    Sums(Arc<Sums>),
}

impl WindowKernel {
    /// For any rule of a universe but a basic one.
    pub(crate) fn of(rule: &Rule) -> Self {
        match rule.dynamics() {
            Dynamics::Automaton(automaton) => Self::Lookup(Lookup::of(automaton)),
            Dynamics::Ranged(ranged) => Self::Sums(Sums::of(ranged)),
            Dynamics::Basic(_) | Dynamics::Named => unreachable!("{rule} is not stepped in bytes"),
        }
    }

    /// Advances a window, whose margin is the rule's reach, by one generation.
    pub(crate) fn step(&self, window: &mut Window) {
        match self {
            Self::Lookup(lookup) => lookup.step(window),
            Self::Sums(sums) => sums.step(window),
        }
    }
}
