//! The numbers that other programs give to states, where they differ from Golly's.

use crate::rule::{Automaton, Dynamics, Overlay, Rule, State};

/// lifelib's numbers for the states of History, whose bits are its layers. It has no wall.
const LIFELIB_HISTORY: [u32; 6] = [0, 3, 2, 11, 10, 15];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbering {
    Golly,
    Lifelib,
    /// A state that the rule lacks is read as 1.
    MCell,
    /// MCell's table for LifeHistory, in its longer form.
    MCellHistory,
}

impl Numbering {
    /// Golly's number for a state, if the number stands for any.
    pub(super) fn to_golly(self, number: u32, rule: &Rule) -> Option<u32> {
        match (self, number) {
            (Self::Golly, _) => Some(number),
            (Self::MCellHistory, 3 | 5) => Some(8 - number),
            (Self::MCellHistory, 8) => Some(4),
            (Self::MCell | Self::MCellHistory, _) => {
                Some(if (number as usize) < rule.states() { number } else { 1 })
            }
            (Self::Lifelib, 0 | 1) => Some(number),
            (Self::Lifelib, _) => (1..rule.states() as u32)
                .find(|state| lifelib_number(State::new(*state as u8), rule) == number),
        }
    }
}

/// In Generations, lifelib counts down the generations that a dying cell has left.
pub(super) fn lifelib_number(state: State, rule: &Rule) -> u32 {
    let number = usize::from(state.number());
    let ages = match rule.dynamics() {
        Dynamics::Automaton(automaton) => match **automaton {
            Automaton::Overlaid { overlay: Overlay::History, .. } => {
                return LIFELIB_HISTORY.get(number).copied().unwrap_or(number as u32);
            }
            ref other => matches!(other, Automaton::Generations { .. }),
        },
        other => matches!(other, Dynamics::Ranged(_)),
    };
    (if ages && number > 1 { 4 * (rule.states() - number) - 2 } else { number }) as u32
}
