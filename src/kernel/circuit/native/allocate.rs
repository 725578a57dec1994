//! Gives the values of a trace their registers.
//!
//! The code is straight, so every use is known. When registers run out, the value that is needed
//! latest goes to memory, which is Belady's rule.

use super::trace::{FIRST_OUTPUT, TracedOperation, TracedValue};
use crate::kernel::circuit::formula::Operator;
use crate::kernel::circuit::gate::Gate;
use crate::kernel::logic::STRIP_ROWS;

/// Slots from here on hold the values that have no register.
const FIRST_SPILL: usize = FIRST_OUTPUT + STRIP_ROWS;

/// Only the gates of one row are alive at once, with a few sums, so this is ample.
pub(super) const SLOTS: usize = 320;

pub(super) type Register = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Register(Register),
    /// Memory for one register, in an array that the caller supplies.
    Slot(usize),
}

/// The first register is the one written. Only the last operand may be in memory.
#[derive(Clone, Copy, Debug)]
pub(super) enum MachineInstruction {
    Copy(Register, Storage),
    Store(usize, Register),
    ShiftUp(Register, Register),
    ShiftDown(Register, Register),
    /// For [`Operator::AndNot`], it is the first operand that is inverted, as on x86.
    Binary(Operator, Register, Register, Storage),
    /// The register that is written is also the first operand.
    Ternary(u8, Register, Register, Storage),
}

/// `None` if there are too few slots.
pub(super) fn allocate(
    trace: &[TracedOperation],
    registers: usize,
) -> Option<Vec<MachineInstruction>> {
    let mut uses: Vec<Vec<usize>> = vec![Vec::new(); trace.len()];
    let mut needed: Vec<TracedValue> = Vec::new();
    for (value, operation) in trace.iter().enumerate().rev() {
        if matches!(operation, TracedOperation::Output(..)) || !uses[value].is_empty() {
            operation.operands().iter().for_each(|operand| uses[*operand].push(value));
            needed.push(value);
        }
    }
    let mut allocator = Allocator {
        uses,
        slots: vec![None; trace.len()],
        holders: vec![None; registers],
        free_slots: (FIRST_SPILL..SLOTS).rev().collect(),
        code: Vec::new(),
    };
    for value in needed.into_iter().rev() {
        allocator.compute(value, trace[value])?;
    }
    Some(allocator.code)
}

struct Allocator {
    /// For each value, the operations that are still to read it, the last first.
    uses: Vec<Vec<usize>>,
    /// For each value, where it is in memory.
    slots: Vec<Option<usize>>,
    /// For each register, the value in it.
    holders: Vec<Option<TracedValue>>,
    free_slots: Vec<usize>,
    code: Vec<MachineInstruction>,
}

impl Allocator {
    fn compute(&mut self, value: TracedValue, operation: TracedOperation) -> Option<()> {
        let operands = operation.operands();
        let instruction = match operation {
            TracedOperation::Input(slot) => {
                self.slots[value] = Some(slot);
                return Some(());
            }
            TracedOperation::Output(slot, source) => {
                let source = self.load(source, operands)?;
                self.finish_with(operands);
                MachineInstruction::Store(slot, source)
            }
            TracedOperation::ShiftUp(source) | TracedOperation::ShiftDown(source) => {
                let source = self.load(source, operands)?;
                let target = self.target(value, operands)?;
                match operation {
                    TracedOperation::ShiftUp(_) => MachineInstruction::ShiftUp(target, source),
                    _ => MachineInstruction::ShiftDown(target, source),
                }
            }
            TracedOperation::Binary(operator, [mut first, mut second]) => {
                if operator == Operator::AndNot || self.register(first).is_none() {
                    (first, second) = (second, first);
                }
                let (first, second) = (self.load(first, operands)?, self.place(second));
                MachineInstruction::Binary(operator, self.target(value, operands)?, first, second)
            }
            TracedOperation::Ternary(table, three) => {
                self.ternary(value, Gate { table, operands: three })?
            }
        };
        self.code.push(instruction);
        Some(())
    }

    /// The first operand is overwritten, so it had better be one that is not needed again.
    fn ternary(&mut self, value: TracedValue, mut gate: Gate) -> Option<MachineInstruction> {
        let is_spare =
            |it: &TracedValue| self.uses[*it][0] == value && self.register(*it).is_some();
        let spare = gate.operands.iter().position(is_spare);
        gate = gate.swapped(0, spare.unwrap_or(0));
        if self.register(gate.operands[1]).is_none() {
            gate = gate.swapped(1, 2);
        }
        let [a, b, c] = gate.operands;
        let second = self.load(b, &gate.operands)?;
        let target = match spare.and(self.register(a)) {
            Some(register) => register,
            None => {
                let copy = self.vacate(&gate.operands)?;
                self.code.push(MachineInstruction::Copy(copy, self.place(a)));
                copy
            }
        };
        let third = self.place(c);
        self.finish_with(&gate.operands);
        self.holders[target] = Some(value);
        Some(MachineInstruction::Ternary(gate.table, target, second, third))
    }

    fn register(&self, value: TracedValue) -> Option<Register> {
        self.holders.iter().position(|holder| *holder == Some(value))
    }

    fn place(&self, value: TracedValue) -> Storage {
        let slot =
            || Storage::Slot(self.slots[value].expect("a value that is needed is somewhere"));
        self.register(value).map_or_else(slot, Storage::Register)
    }

    /// Brings a value into a register, evicting none of `kept`.
    fn load(&mut self, value: TracedValue, kept: &[TracedValue]) -> Option<Register> {
        self.register(value).or_else(|| {
            let register = self.vacate(kept)?;
            self.code.push(MachineInstruction::Copy(register, self.place(value)));
            self.holders[register] = Some(value);
            Some(register)
        })
    }

    /// A register for a result. It may be that of an operand which is not needed again.
    fn target(&mut self, value: TracedValue, operands: &[TracedValue]) -> Option<Register> {
        // The operands' slots stay theirs until any spill is written.
        let is_finished = |operand: &TracedValue| self.uses[*operand][0] == value;
        let reused = operands.iter().filter(|it| is_finished(it)).find_map(|it| self.register(*it));
        let register = reused.or_else(|| self.vacate(operands))?;
        self.finish_with(operands);
        self.holders[register] = Some(value);
        Some(register)
    }

    /// Notes one use of each operand, and frees the places of those that have no more.
    fn finish_with(&mut self, operands: &[TracedValue]) {
        for &operand in operands {
            self.uses[operand].pop();
            if self.uses[operand].is_empty() {
                self.register(operand).into_iter().for_each(|at| self.holders[at] = None);
                self.free_slots.extend(self.slots[operand].filter(|slot| *slot >= FIRST_SPILL));
            }
        }
    }

    /// An empty register.
    fn vacate(&mut self, kept: &[TracedValue]) -> Option<Register> {
        if let Some(register) = self.holders.iter().position(Option::is_none) {
            return Some(register);
        }
        let evictable = self.holders.iter().flatten().filter(|value| !kept.contains(value));
        let evicted = *evictable.max_by_key(|value| self.uses[**value].last())?;
        let register = self.register(evicted)?;
        if self.slots[evicted].is_none() {
            let slot = self.free_slots.pop()?;
            self.code.push(MachineInstruction::Store(slot, register));
            self.slots[evicted] = Some(slot);
        }
        self.holders[register] = None;
        Some(register)
    }
}
