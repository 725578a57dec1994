//! Lists a tree's live cells row by row, holding one strip of squares for each level.

use super::blueprint::{Blueprint, Link};
use super::tree::Tree;
use crate::geometry::Int;

/// Live cells side by side in one row, with a dead cell at each end.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Run {
    pub(crate) x: Int,
    pub(crate) y: Int,
    pub(crate) length: u64,
}

/// The squares with live cells in one row of squares, from the left, each with its column.
#[derive(Default)]
struct Strip {
    y: Int,
    level: u32,
    squares: Vec<(Int, Link)>,
}

/// Works on a copy of the tree, so that it holds no lock between runs.
struct Runs {
    blueprint: Blueprint,
    /// Strips still to come, the next one last.
    strips: Vec<Strip>,
    /// The strip of leaves being read, and the next row in it.
    leaves: Strip,
    row: usize,
    /// What is left of the row before, reversed.
    ready: Vec<Run>,
}

impl Runs {
    fn next_strip_of_leaves(&mut self) -> Option<Strip> {
        loop {
            let strip = self.strips.pop()?;
            if strip.level == super::LEAF_LEVEL {
                return Some(strip);
            }
            let level = strip.level - 1;
            let half = Int::power_of_two(level);
            for (first_child, y) in [(2, &strip.y + &half), (0, strip.y)] {
                let mut squares: Vec<(Int, Link)> = Vec::new();
                for (x, link) in &strip.squares {
                    let Link::Node(node) = link else { continue };
                    let children = &self.blueprint.nodes[*node as usize];
                    if children[first_child] != Link::Empty {
                        squares.push((x.clone(), children[first_child]));
                    }
                    if children[first_child + 1] != Link::Empty {
                        squares.push((x + &half, children[first_child + 1]));
                    }
                }
                if !squares.is_empty() {
                    self.strips.push(Strip { y, level, squares });
                }
            }
        }
    }

    fn read_row(&mut self) {
        let y = &self.leaves.y + self.row;
        for (left, link) in &self.leaves.squares {
            let Link::Leaf(leaf) = link else { continue };
            let mut cells = u64::from(self.blueprint.leaves[*leaf as usize].0[self.row]);
            while cells != 0 {
                let start = cells.trailing_zeros();
                let length = u64::from((cells >> start).trailing_ones());
                cells &= cells + (1 << start);
                match self.ready.last_mut() {
                    Some(last) if start == 0 && &last.x + last.length == *left => {
                        last.length += length
                    }
                    _ => self.ready.push(Run { x: left + start, y: y.clone(), length }),
                }
            }
        }
        self.ready.reverse();
        self.row += 1;
    }
}

impl Iterator for Runs {
    type Item = Run;

    fn next(&mut self) -> Option<Run> {
        while self.ready.is_empty() {
            if self.row == 32 {
                self.leaves = self.next_strip_of_leaves()?;
                self.row = 0;
            }
            self.read_row();
        }
        self.ready.pop()
    }
}

impl Tree {
    pub(crate) fn runs(&self) -> impl Iterator<Item = Run> + use<> {
        let blueprint = self.blueprint();
        let squares = vec![(self.corner.x.clone(), blueprint.root)];
        let strips = vec![Strip { y: self.corner.y.clone(), level: self.level, squares }];
        Runs { blueprint, strips, leaves: Strip::default(), row: 32, ready: Vec::new() }
    }
}
