//! Writes macrocell, each distinct square once.

use ahash::AHashMap;

use super::layout::{Patch, QUARTER_LEVEL, centre, patch_place};
use crate::error::Result;
use crate::formats::comments::{self, HASH_MARKS};
use crate::formats::output::{Output, check_numbers};
use crate::hashlife::{LEAF_LEVEL, Link};
use crate::kernel::Leaf;
use crate::universe::Universe;

pub(in crate::formats) fn write(universe: &Universe, output: &mut Output) -> Result<()> {
    let generation = universe.generation();
    check_numbers([generation])?;
    let blueprint = universe.pattern().blueprint_about(&centre())?;
    output.line("[M2] (lifeleap)")?;
    output.line(format_args!("#R {}", universe.rule()))?;
    if !generation.is_zero() {
        output.line(format_args!("#G {generation}"))?;
    }
    comments::write(universe.description(), HASH_MARKS, output)?;

    let mut lines = Lines { output, count: 0, patches: AHashMap::new(), quarters: AHashMap::new() };
    let leaves = blueprint.leaves.iter().map(|leaf| lines.leaf(leaf));
    let leaves = leaves.collect::<Result<Vec<Number>>>()?;
    let mut nodes: Vec<(Number, u32)> = Vec::with_capacity(blueprint.nodes.len());
    for children in &blueprint.nodes {
        let children = children.map(|child| match child {
            Link::Empty => (0, 0),
            Link::Leaf(index) => (leaves[index as usize], LEAF_LEVEL),
            Link::Node(index) => nodes[index as usize],
        });
        let level = children.iter().fold(0, |level, (_, below)| level.max(below + 1));
        nodes.push((lines.node(level, children.map(|(number, _)| number))?, level));
    }
    Ok(())
}

/// A line's number, counted from 1. The empty square is 0.
type Number = u32;

/// Numbers the lines, and remembers the squares that are smaller than the engine's leaves.
struct Lines<'a, 'b> {
    output: &'a mut Output<'b>,
    count: Number,
    patches: AHashMap<Patch, Number>,
    quarters: AHashMap<[Number; 4], Number>,
}

impl Lines<'_, '_> {
    fn leaf(&mut self, leaf: &Leaf) -> Result<Number> {
        let mut quarters = [0; 4];
        for (outer, quarter) in quarters.iter_mut().enumerate() {
            let mut patches = [0; 4];
            for (inner, patch) in patches.iter_mut().enumerate() {
                let (column, row) = patch_place(outer, inner);
                let rows = std::array::from_fn(|at| (leaf.0[8 * row + at] >> (8 * column)) as u8);
                *patch = self.patch(Patch::from_le_bytes(rows))?;
            }
            *quarter = match self.quarters.get(&patches) {
                Some(known) => *known,
                None => {
                    let number = self.node(QUARTER_LEVEL, patches)?;
                    self.quarters.insert(patches, number);
                    number
                }
            };
        }
        self.node(LEAF_LEVEL, quarters)
    }

    fn patch(&mut self, patch: Patch) -> Result<Number> {
        if patch == 0 {
            return Ok(0);
        }
        if let Some(known) = self.patches.get(&patch) {
            return Ok(*known);
        }
        let mut line = String::new();
        for mut row in patch.to_le_bytes().into_iter().take(patch.ilog2() as usize / 8 + 1) {
            while row != 0 {
                line.push(if row & 1 == 1 { '*' } else { '.' });
                row >>= 1;
            }
            line.push('$');
        }
        self.output.line(line)?;
        self.count += 1;
        self.patches.insert(patch, self.count);
        Ok(self.count)
    }

    fn node(&mut self, level: u32, children: [Number; 4]) -> Result<Number> {
        if children == [0; 4] {
            return Ok(0);
        }
        let [north_west, north_east, south_west, south_east] = children;
        self.output
            .line(format_args!("{level} {north_west} {north_east} {south_west} {south_east}"))?;
        self.count += 1;
        Ok(self.count)
    }
}
