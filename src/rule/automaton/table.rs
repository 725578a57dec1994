//! Rule tables: transitions that are tried in order, each under every symmetry.
//!
//! The transitions are bit-sliced. For each input and state there is a bit for each transition
//! that accepts it, so an AND over the inputs tries 64 transitions at once. Symmetries are applied
//! to the cells, and never multiply the table.

use super::cells::*;
use crate::rule::state::MAX_STATES;

/// A table's neighbours, in the order of its inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ring {
    VonNeumann,
    Moore,
    Hexagonal,
    OneDimensional,
}

impl Ring {
    pub(crate) fn places(self) -> &'static [usize] {
        match self {
            Self::VonNeumann => &[NORTH, EAST, SOUTH, WEST],
            Self::Moore => {
                &[NORTH, NORTH_EAST, EAST, SOUTH_EAST, SOUTH, SOUTH_WEST, WEST, NORTH_WEST]
            }
            Self::Hexagonal => &[NORTH, EAST, SOUTH_EAST, SOUTH, WEST, NORTH_WEST],
            Self::OneDimensional => &[WEST, EAST],
        }
    }
}

/// The orders in which the ring may be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Symmetries {
    /// So many evenly spaced turns, and with `reflects` each of them backwards too.
    Turns {
        count: usize,
        reflects: bool,
    },
    Permute,
}

/// The states that one input of a transition accepts.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct StateSet([u64; MAX_STATES / 64]);

impl StateSet {
    pub(crate) fn of(states: &[u8]) -> Self {
        let mut set = Self::default();
        states.iter().for_each(|state| set.0[usize::from(state / 64)] |= 1 << (state % 64));
        set
    }

    fn states(self) -> impl Iterator<Item = usize> {
        let words = (0..self.0.len()).filter(move |word| self.0[*word] != 0);
        words.flat_map(move |word| {
            let span = self.0[word].trailing_zeros()..=self.0[word].ilog2();
            span.filter(move |at| self.0[word] >> at & 1 == 1)
                .map(move |at| 64 * word + at as usize)
        })
    }
}

#[derive(PartialEq, Eq)]
pub(crate) struct Table {
    states: usize,
    ring: Ring,
    symmetries: Symmetries,
    /// For each 64 transitions, each input and each state: those that accept it. The centre is
    /// input 0.
    accepting: Vec<u64>,
    outputs: Vec<u8>,
}

impl Table {
    /// With no transitions.
    pub(crate) fn new(states: usize, ring: Ring, symmetries: Symmetries) -> Self {
        Self { states, ring, symmetries, accepting: Vec::new(), outputs: Vec::new() }
    }

    pub(crate) fn states(&self) -> usize {
        self.states
    }

    pub(crate) fn ring(&self) -> Ring {
        self.ring
    }

    pub(crate) fn transitions(&self) -> usize {
        self.outputs.len()
    }

    /// For the whole table, the transitions so far included.
    pub(crate) fn set_symmetries(&mut self, symmetries: Symmetries) {
        self.symmetries = symmetries;
    }

    /// The words that 64 transitions take.
    fn group_length(&self) -> usize {
        (self.ring.places().len() + 1) * self.states
    }

    /// Adds a transition from the centre and the ring.
    pub(crate) fn push(&mut self, inputs: impl Iterator<Item = StateSet>, output: u8) {
        let (number, length) = (self.outputs.len(), self.group_length());
        self.accepting.resize((number / 64 + 1) * length, 0);
        let group = &mut self.accepting[number / 64 * length..];
        for (words, set) in group.chunks_mut(self.states).zip(inputs) {
            set.states().for_each(|state| words[state] |= 1 << (number % 64));
        }
        self.outputs.push(output);
    }

    /// With no transition that matches, a cell stays as it is.
    pub(super) fn next(&self, cells: &Cells) -> u8 {
        let places = self.ring.places();
        let mut groups = self.accepting.chunks(self.group_length()).zip(self.outputs.chunks(64));
        let output = groups.find_map(|(group, outputs)| {
            let accepting = |input: usize, neighbour: usize| {
                group[(input + 1) * self.states + usize::from(cells[places[neighbour]])]
            };
            let candidates = group[usize::from(cells[CENTRE])];
            let matching = match self.symmetries {
                _ if candidates == 0 => 0,
                Symmetries::Permute => matching_in_any_order(candidates, places.len(), accepting),
                Symmetries::Turns { .. } => self.orders().fold(0, |matching, order| {
                    let inputs = (0..places.len()).map(|input| accepting(input, order(input)));
                    matching | inputs.fold(candidates, |all, accepting| all & accepting)
                }),
            };
            (matching != 0).then(|| outputs[matching.trailing_zeros() as usize])
        });
        output.unwrap_or(cells[CENTRE])
    }

    /// For each turn and reflection, which neighbour each input gets.
    fn orders(&self) -> impl Iterator<Item = impl Fn(usize) -> usize + use<>> + use<> {
        let length = self.ring.places().len();
        let (count, reflects) = match self.symmetries {
            Symmetries::Turns { count, reflects } => (count, reflects),
            Symmetries::Permute => (0, false),
        };
        (0..count << usize::from(reflects)).map(move |number| {
            let start = number % count * (length / count);
            move |input: usize| {
                let place = if number < count { start + input } else { start + length - input };
                if place < length { place } else { place - length }
            }
        })
    }

    /// Whether moving each neighbour so is one of the declared symmetries.
    pub(super) fn allows(&self, moved: impl Fn(usize) -> Option<usize>) -> bool {
        let places = self.ring.places();
        let inputs = || 0..places.len();
        self.symmetries == Symmetries::Permute
            || (self.orders())
                .any(|order| inputs().all(|at| moved(places[at]) == Some(places[order(at)])))
    }
}

/// Those of the candidates whose inputs can be paired one to one with the neighbours.
fn matching_in_any_order(
    candidates: u64,
    length: usize,
    accepting: impl Fn(usize, usize) -> u64,
) -> u64 {
    // For each set of neighbours, the transitions whose first inputs can take exactly those.
    let mut paired = [0; 1 << 8];
    paired[0] = candidates;
    let everyone: usize = (1 << length) - 1;
    for taken in 0..everyone {
        if paired[taken] != 0 {
            let input = taken.count_ones() as usize;
            for neighbour in (0..length).filter(|neighbour| taken >> neighbour & 1 == 0) {
                paired[taken | 1 << neighbour] |= paired[taken] & accepting(input, neighbour);
            }
        }
    }
    paired[everyone]
}
