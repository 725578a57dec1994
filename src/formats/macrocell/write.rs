//! Writes macrocell, each distinct square once.

use std::hash::Hash;

use ahash::AHashMap;

use super::layout::{Bitboard, QUARTER_LEVEL, bitboard_place, centre};
use crate::control::{Control, Reservation};
use crate::error::Result;
use crate::formats::comments::{self, HASH_MARKS};
use crate::formats::output::{Output, check_numbers};
use crate::hashlife::{LEAF_LEVEL, Link};
use crate::kernel::{Leaf, Lookup, Packing};
use crate::universe::Universe;

pub(in crate::formats) fn write(universe: &Universe, output: &mut Output) -> Result<()> {
    let generation = universe.generation();
    check_numbers([generation])?;
    let (pattern, has_states) = (universe.pattern(), universe.rule().is_multi_state_in_golly());
    let control = pattern.control();
    let (tree, leaf_level) = match has_states {
        true => {
            (pattern.layers().packed_about(&centre(), control)?.export(control)?, Lookup::LEVEL)
        }
        false => (pattern.export_about(&centre())?, LEAF_LEVEL),
    };
    output.line("[M2] (lifeleap)")?;
    output.line(format_args!("#R {}", universe.rule()))?;
    if !generation.is_zero() {
        output.line(format_args!("#G {generation}"))?;
    }
    comments::write(universe.description(), HASH_MARKS, output)?;

    let (bitboards, quarters) = (Written::new(control)?, Written::new(control)?);
    let mut writer = SquareWriter { output, count: 0, bitboards, quarters };
    let mut memory = control.reserve(0)?;
    let mut leaves: Vec<Number> = Vec::new();
    for leaf in tree.leaves() {
        memory.make_room(&mut leaves, 1)?;
        leaves.push(if has_states { writer.leaf_of_states(&leaf) } else { writer.leaf(&leaf) }?);
    }
    // Each node's number and level.
    let mut nodes: Vec<(Number, u32)> = Vec::new();
    memory.make_room(&mut nodes, tree.nodes.len())?;
    for children in &tree.nodes {
        let children = children.map(|child| match child {
            Link::Empty => (0, 0),
            Link::Leaf(index) => (leaves[index as usize], leaf_level),
            Link::Node(index) => nodes[index as usize],
        });
        let level = children.iter().fold(0, |level, (_, below)| level.max(below + 1));
        nodes.push((writer.node(level, children.map(|(number, _)| number))?, level));
    }
    Ok(())
}

/// A line's number, counted from 1. The empty square is 0.
type Number = u32;

/// The numbers of the squares of one size that have been written.
struct Written<Square> {
    numbers: AHashMap<Square, Number>,
    memory: Reservation,
}

impl<Square: Eq + Hash> Written<Square> {
    fn new(control: &Control) -> Result<Self> {
        Ok(Self { numbers: AHashMap::new(), memory: control.reserve(0)? })
    }

    fn add(&mut self, square: Square, number: Number) -> Result<Number> {
        if self.numbers.len() == self.numbers.capacity() {
            // A slot has a control byte, and an eighth of the slots stay empty.
            let slot_bytes = size_of::<(Square, Number)>() + 1;
            let old_bytes = (self.numbers.capacity() * slot_bytes * 8 / 7) as u64;
            // The table doubles, and the old one lives until its entries have moved.
            self.memory.resize(3 * old_bytes)?;
            self.numbers.reserve(1);
            self.memory.resize(2 * old_bytes)?;
        }
        self.numbers.insert(square, number);
        Ok(number)
    }
}

/// Numbers the lines, and remembers the squares that are smaller than the engine's leaves.
struct SquareWriter<'a, 'b> {
    output: &'a mut Output<'b>,
    count: Number,
    bitboards: Written<Bitboard>,
    quarters: Written<[Number; 4]>,
}

impl SquareWriter<'_, '_> {
    fn leaf(&mut self, leaf: &Leaf) -> Result<Number> {
        let mut quarters = [0; 4];
        for (outer, quarter) in quarters.iter_mut().enumerate() {
            let mut bitboards = [0; 4];
            for (inner, bitboard) in bitboards.iter_mut().enumerate() {
                let (column, row) = bitboard_place(outer, inner);
                let rows = std::array::from_fn(|at| (leaf.0[8 * row + at] >> (8 * column)) as u8);
                *bitboard = self.bitboard(Bitboard::from_le_bytes(rows))?;
            }
            *quarter = self.quarter(QUARTER_LEVEL, bitboards)?;
        }
        self.node(LEAF_LEVEL, quarters)
    }

    /// With states, `bitboards` is keyed by 2x2 cells of a byte each.
    fn leaf_of_states(&mut self, leaf: &Leaf) -> Result<Number> {
        let mut quarters = [0; 4];
        for (outer, quarter) in quarters.iter_mut().enumerate() {
            let mut bitboards = [0; 4];
            for (inner, number) in bitboards.iter_mut().enumerate() {
                let (column, row) = bitboard_place(outer, inner);
                let pair = |down: usize| leaf.byte_row(2 * row + down) >> (16 * column) & 0xffff;
                let bitboard: Bitboard = pair(0) | pair(1) << 16;
                *number = match self.bitboards.numbers.get(&bitboard) {
                    Some(known) => *known,
                    None => {
                        let number =
                            self.node(1, (bitboard as u32).to_le_bytes().map(Number::from))?;
                        self.bitboards.add(bitboard, number)?
                    }
                };
            }
            *quarter = self.quarter(2, bitboards)?;
        }
        self.node(Lookup::LEVEL, quarters)
    }

    fn quarter(&mut self, level: u32, bitboards: [Number; 4]) -> Result<Number> {
        if let Some(known) = self.quarters.numbers.get(&bitboards) {
            return Ok(*known);
        }
        let number = self.node(level, bitboards)?;
        self.quarters.add(bitboards, number)
    }

    fn bitboard(&mut self, bitboard: Bitboard) -> Result<Number> {
        if bitboard == 0 {
            return Ok(0);
        }
        if let Some(known) = self.bitboards.numbers.get(&bitboard) {
            return Ok(*known);
        }
        let mut line = String::new();
        for mut row in bitboard.to_le_bytes().into_iter().take(bitboard.ilog2() as usize / 8 + 1) {
            while row != 0 {
                line.push(if row & 1 == 1 { '*' } else { '.' });
                row >>= 1;
            }
            line.push('$');
        }
        self.output.line(line)?;
        self.count += 1;
        self.bitboards.add(bitboard, self.count)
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
