//! History, Super and Investigator: states that are laid over a two-state rule.

use super::cells::{CENTRE, Cells, bit, index_where};
use crate::rule::transition::Transition;

/// An ending that adds states to a two-state rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlay {
    /// The first seven states of Super.
    History,
    /// The odd states are alive, and the others are marks.
    Super,
    /// States from 2 up are fixed, and act on the cells beside them.
    Investigator,
    /// History with no marks: cells are dead, alive or walls. No notation has it; analyses use it.
    Walls,
}

/// Some of the first 32 states.
#[derive(Clone, Copy, PartialEq)]
struct States(u32);

impl States {
    const ODD: Self = Self(0xaaaa_aaaa);

    fn of(states: &[u8]) -> Self {
        Self(states.iter().fold(0, |set, state| set | 1 << state))
    }

    fn has(self, state: u8) -> bool {
        self.0 >> state & 1 == 1
    }

    fn has_any(self, states: &[u8]) -> bool {
        self.0 & Self::of(states).0 != 0
    }
}

impl Overlay {
    /// The state of History and Super that never changes, and kills the cells beside it.
    pub(crate) const WALL: u8 = 6;

    pub(super) fn states(self) -> usize {
        match self {
            Self::History | Self::Walls => 7,
            Self::Super => 26,
            Self::Investigator => 21,
        }
    }

    pub(super) fn next(self, table: &Transition, neighbours: usize, cells: &Cells) -> u8 {
        let near = (0..9).filter(|place| neighbours & bit(*place) != 0);
        let near = States(near.fold(0, |set, place| set | 1 << cells[place]));
        match self {
            Self::History | Self::Super => {
                let is_on = table.is_alive_next(index_where(cells, |state| state % 2 == 1));
                next_in_super(cells[CENTRE], near, is_on)
            }
            Self::Walls => match Self::History.next(table, neighbours, cells) {
                2 => 0,
                state => state,
            },
            Self::Investigator => next_in_investigator(table, cells, near),
        }
    }
}

/// `is_on` is the base rule's verdict.
fn next_in_super(state: u8, near: States, is_on: bool) -> u8 {
    let (is_odd, live) = (state % 2 == 1, States(near.0 & States::ODD.0));
    let is_by_wall = near.has(Overlay::WALL);
    match state {
        Overlay::WALL => state,
        7 | 8 | 13.. if is_by_wall => 0,
        _ if is_odd && is_on && !is_by_wall => state,
        5 => 4,
        1 | 3 | 7 | 9 | 11 => state + 1,
        _ if is_odd => 0,
        4 | 8 if is_on => state - 1,
        _ if is_on => newborn(live),
        14 => 0,
        16 if live.0 != 0 || near.has(14) => 14,
        24 if live.0 != 0 || near.has_any(&[14, 18]) => 18,
        18 if near.has(22) => 22,
        20 if near.has(18) => 18,
        22 if near.has(20) => 20,
        _ => state,
    }
}

/// The state of a cell that is born among these live states.
fn newborn(parents: States) -> u8 {
    let highest = parents.0.checked_ilog2().unwrap_or(0) as u8;
    let others = States(parents.0 & !(1 << highest));
    let passes_on = match highest {
        9 | 11 => others.0 == 0 || others == States::of(&[7]),
        13.. => others.0 == 0 || others == States::of(&[3]),
        _ => false,
    };
    match passes_on {
        true => highest,
        false if parents.has_any(&[1, 3, 5, 9, 11]) => 1,
        false => 13,
    }
}

fn next_in_investigator(table: &Transition, cells: &Cells, near: States) -> u8 {
    let always_alive = States::of(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);
    let verdict = |also_alive: [u8; 2]| {
        let is_alive = |state: u8| always_alive.has(state) || also_alive.contains(&state);
        u8::from(table.is_alive_next(index_where(cells, is_alive)))
    };
    match cells[CENTRE] {
        0 if near.has_any(&[8, 9, 12, 13, 14]) => 1,
        0 if near.has_any(&[15, 16]) && !near.has(1) => 0,
        0 => verdict([17, 19]),
        1 if near.has_any(&[2, 3, 6, 7, 14, 16]) => 0,
        1 => verdict([18, 20]),
        state @ (6 | 10 | 12 | 19) => state + 1,
        state @ (7 | 11 | 13 | 20) => state - 1,
        state => state,
    }
}
