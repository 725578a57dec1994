//! Schedules a circuit for the interpreter.
//!
//! The interpreter has one accumulator, a strip that stays in registers. An instruction is a gate
//! on the accumulator and two strips of scratch space, so its speed is that of the CPU's loads,
//! and a chain of gates needs no stores.

use super::gate::{Circuit, Input, Wire};
use crate::kernel::logic::STRIP_ROWS;

/// No draft has more: it decides on six cells, and one gate does any function of the other three.
pub(super) const MAX_GATES: usize = 127;

/// Enough scratch space for any program, in registers.
pub(super) const SCRATCH_REGISTERS: usize = Input::REGISTERS + MAX_GATES * STRIP_ROWS;

impl Input {
    /// A column of cells has a row more at each end of the strip, and serves as three inputs.
    const COLUMN: usize = STRIP_ROWS + 2;
    /// How much of a program's scratch space the inputs take.
    pub(super) const REGISTERS: usize = 3 * Self::COLUMN + Self::DIGITS.len() * STRIP_ROWS;

    /// Where this input's strip starts in the scratch space.
    #[inline(always)]
    pub(super) const fn offset(self) -> usize {
        match self as usize {
            cell @ ..9 => cell % 3 * Self::COLUMN + cell / 3,
            digit => 3 * Self::COLUMN + (digit - 9) * STRIP_ROWS,
        }
    }
}

/// One gate. The numbers are offsets in the scratch space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction {
    /// The first operand, unless the accumulator already holds it.
    pub(super) load: Option<u16>,
    pub(super) table: u8,
    pub(super) operands: [u16; 2],
    /// Where to keep the result, if any gate but the next reads it.
    pub(super) store: Option<u16>,
}

/// A circuit, ready to run.
#[derive(Clone, Debug)]
pub(super) struct Program {
    pub(super) instructions: Vec<Instruction>,
    /// Whether it looks at single neighbours, and not only at their total.
    pub(super) reads_neighbours: bool,
}

impl Program {
    pub(super) fn new(circuit: &Circuit) -> Self {
        assert!(circuit.gates.len() <= MAX_GATES);
        // Each gate takes the result before it as its first operand, if it reads it at all.
        let mut gates = circuit.gates.clone();
        let mut reads: Vec<Vec<Wire>> = Vec::new();
        for (index, gate) in gates.iter_mut().enumerate() {
            let is_held = |signal: &Wire| index > 0 && *signal == Input::COUNT + index - 1;
            let held = gate.operands.iter().position(is_held);
            *gate = gate.swapped(0, held.unwrap_or(0));
            reads.push(gate.operands[usize::from(held.is_some())..].to_vec());
        }
        let mut last_read = vec![None; Input::COUNT + gates.len()];
        for (index, signals) in reads.iter().enumerate() {
            signals.iter().for_each(|signal| last_read[*signal] = Some(index));
        }

        let mut offsets: Vec<Option<u16>> =
            Input::all().map(|input| Some(input.offset() as u16)).collect();
        // For each strip of scratch space after the inputs, the last gate that reads it.
        let mut busy_until: Vec<usize> = Vec::new();
        let mut instructions = Vec::new();
        for (index, (gate, signals)) in gates.iter().zip(&reads).enumerate() {
            let store = last_read[Input::COUNT + index].map(|last| {
                let free = busy_until.iter().position(|until| *until <= index);
                let slot = free.unwrap_or(busy_until.len());
                busy_until.resize(busy_until.len().max(slot + 1), 0);
                busy_until[slot] = last;
                (Input::REGISTERS + slot * STRIP_ROWS) as u16
            });
            offsets.push(store);
            let offset = |operand: usize| offsets[gate.operands[operand]].expect("it was stored");
            let load = (signals.len() == 3).then(|| offset(0));
            let operands = [offset(1), offset(2)];
            instructions.push(Instruction { load, table: gate.table, operands, store });
        }
        Self {
            instructions,
            reads_neighbours: Input::all()
                .any(|input| input.is_neighbour() && last_read[input as Wire].is_some()),
        }
    }

    /// Roughly how long it takes, in strips loaded or stored.
    pub(super) fn cost(&self) -> usize {
        let moves = self.instructions.iter().flat_map(|gate| [gate.load, gate.store]).flatten();
        3 * self.instructions.len() + moves.count() + 3 * usize::from(self.reads_neighbours)
    }
}
