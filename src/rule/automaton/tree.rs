//! Rule trees: a decision diagram that looks at one cell on each level.

use super::cells::*;

const ORDER: [usize; 9] =
    [NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST, NORTH, WEST, EAST, SOUTH, CENTRE];

#[derive(PartialEq, Eq)]
pub(crate) struct DecisionTree {
    pub(crate) states: usize,
    /// 4 or 8.
    pub(crate) neighbours: usize,
    /// A branch for each state of each node, the root last. On the lowest level a branch is the
    /// next state, and above it the number of a node.
    pub(crate) branches: Vec<u32>,
}

impl DecisionTree {
    /// The cells that it looks at, from the root down.
    pub(super) fn places(&self) -> &'static [usize] {
        &ORDER[8 - self.neighbours..]
    }

    pub(super) fn next(&self, cells: &Cells) -> u8 {
        let root = self.branches.len() / self.states - 1;
        let follow = |node: usize, place: &usize| {
            self.branches[node * self.states + usize::from(cells[*place])] as usize
        };
        self.places().iter().fold(root, follow) as u8
    }
}
