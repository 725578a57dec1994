//! Schedules a circuit for an interpreter, and interprets it.
//!
//! The interpreter has one accumulator, a strip that stays in registers. An instruction is a gate
//! on the accumulator and two strips of scratch space, so its speed is that of the CPU's loads,
//! and a chain of gates needs no stores.

use super::{Circuit, Input, Signal};
use crate::kernel::lanes::Lanes;
use crate::kernel::strip::{STRIP_ROWS, Strip};

/// One gate. The numbers are offsets in the scratch space.
#[derive(Clone, Copy, Debug)]
struct Instruction {
    /// The first operand, unless the accumulator already holds it.
    load: Option<u16>,
    table: u8,
    operands: [u16; 2],
    /// Where to keep the result, if any gate but the next reads it.
    store: Option<u16>,
}

/// A circuit, ready to run.
#[derive(Clone, Debug)]
pub(in crate::kernel) struct Program {
    instructions: Vec<Instruction>,
    registers: usize,
    reads_neighbours: bool,
}

impl Program {
    pub(super) fn new(circuit: &Circuit) -> Self {
        // Each gate takes the result before it as its first operand, if it reads it at all.
        let mut gates = circuit.gates.clone();
        let mut reads: Vec<Vec<Signal>> = Vec::new();
        for (index, gate) in gates.iter_mut().enumerate() {
            let is_held = |signal: &Signal| index > 0 && *signal == Input::COUNT + index - 1;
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
            registers: Input::REGISTERS + busy_until.len() * STRIP_ROWS,
            reads_neighbours: Input::all()
                .any(|input| input.is_neighbour() && last_read[input as Signal].is_some()),
        }
    }

    /// Roughly how long it takes, in strips loaded or stored.
    pub(super) fn cost(&self) -> usize {
        let moves = self.instructions.iter().flat_map(|gate| [gate.load, gate.store]).flatten();
        3 * self.instructions.len() + moves.count() + 3 * usize::from(self.reads_neighbours)
    }

    /// How much scratch space it needs.
    pub(in crate::kernel) fn registers(&self) -> usize {
        self.registers
    }

    /// Whether it looks at single neighbours, and not only at their total.
    pub(in crate::kernel) fn reads_neighbours(&self) -> bool {
        self.reads_neighbours
    }

    /// Computes a strip from the inputs at the start of `scratch`.
    #[inline(always)]
    pub(in crate::kernel) fn run<V: Lanes>(&self, scratch: &mut [V]) -> Strip<V> {
        assert!(scratch.len() >= self.registers);
        let mut accumulator = [V::zero(); STRIP_ROWS];
        let scratch = scratch.as_mut_ptr();
        for instruction in &self.instructions {
            // SAFETY: `new` gives out only offsets whose strips end within `self.registers`. No
            // reference to the scratch space is alive during the store.
            unsafe {
                if let Some(offset) = instruction.load {
                    accumulator = *strip_at(scratch, offset);
                }
                let [b, c] = instruction.operands;
                dispatch(
                    instruction.table,
                    &mut accumulator,
                    &*strip_at(scratch, b),
                    &*strip_at(scratch, c),
                );
                if let Some(offset) = instruction.store {
                    *strip_at(scratch, offset) = accumulator;
                }
            }
        }
        accumulator
    }
}

#[inline(always)]
fn strip_at<V>(scratch: *mut V, offset: u16) -> *mut Strip<V> {
    scratch.wrapping_add(offset.into()).cast()
}

/// A gate's table is part of the machine instruction, so each table needs code of its own.
#[inline(always)]
fn dispatch<V: Lanes>(table: u8, a: &mut Strip<V>, b: &Strip<V>, c: &Strip<V>) {
    macro_rules! match_tables {
        ($($table:literal)*) => {
            match table {
                $($table => apply::<V, $table>(a, b, c),)*
                _ => unreachable!("tables are even"),
            }
        };
    }
    match_tables! {
          0   2   4   6   8  10  12  14  16  18  20  22  24  26  28  30
         32  34  36  38  40  42  44  46  48  50  52  54  56  58  60  62
         64  66  68  70  72  74  76  78  80  82  84  86  88  90  92  94
         96  98 100 102 104 106 108 110 112 114 116 118 120 122 124 126
        128 130 132 134 136 138 140 142 144 146 148 150 152 154 156 158
        160 162 164 166 168 170 172 174 176 178 180 182 184 186 188 190
        192 194 196 198 200 202 204 206 208 210 212 214 216 218 220 222
        224 226 228 230 232 234 236 238 240 242 244 246 248 250 252 254
    }
}

#[inline(always)]
fn apply<V: Lanes, const TABLE: i32>(a: &mut Strip<V>, b: &Strip<V>, c: &Strip<V>) {
    let mut row = 0;
    // Unlike a `for` loop, this gives the compiler no iterator to inline 128 times.
    while row < STRIP_ROWS {
        a[row] = V::gate::<TABLE>(a[row], b[row], c[row]);
        row += 1;
    }
}
