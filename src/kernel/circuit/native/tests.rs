//! Checks what this CPU may be unable to run: routines for both instruction sets, by emulation.

use super::allocate::{MachineInstruction, SLOTS, Storage};
use super::trace::{FIRST_OUTPUT, RoutineShape};
use super::{routine, x86};
use crate::kernel::circuit::draft::draft;
use crate::kernel::circuit::formula::Operator;
use crate::kernel::circuit::truth::Truth;

/// Runs a routine on one lane.
fn emulate(code: &[MachineInstruction], slots: &mut [u64; SLOTS], registers: &mut [u64]) {
    for instruction in code {
        let read = |place: Storage| match place {
            Storage::Register(register) => registers[register],
            Storage::Slot(slot) => slots[slot],
        };
        match *instruction {
            MachineInstruction::Copy(to, from) => registers[to] = read(from),
            MachineInstruction::Store(slot, from) => slots[slot] = registers[from],
            MachineInstruction::ShiftUp(to, from) => registers[to] = registers[from] << 1,
            MachineInstruction::ShiftDown(to, from) => registers[to] = registers[from] >> 1,
            MachineInstruction::Binary(Operator::AndNot, to, a, b) => {
                registers[to] = !registers[a] & read(b)
            }
            MachineInstruction::Binary(operator, to, a, b) => {
                registers[to] = operator.apply(registers[a], read(b))
            }
            MachineInstruction::Ternary(table, a, b, c) => {
                let operands = [registers[a], registers[b], read(c)];
                let index =
                    |bit: u32| operands.iter().fold(0, |index, it| index << 1 | it >> bit & 1);
                registers[a] = (0..64).map(|bit| u64::from(table >> index(bit) & 1) << bit).sum();
            }
        }
    }
}

#[test]
fn routines_follow_their_rule_with_either_kind_of_gate() {
    let hasher = ahash::RandomState::with_seeds(1, 2, 3, 4);
    let noise = |seed: usize, index: usize| hasher.hash_one((seed, index));
    for seed in 0..12 {
        // Totalistic rules fit the registers, and arbitrary ones spill.
        let key = |cells: usize| if seed % 2 == 0 { cells } else { cells.count_ones() as usize };
        let rule = Truth::from_fn(|cells| cells != 0 && noise(seed, key(cells)) & 1 == 1);
        for (is_avx512, registers) in [(false, 16), (true, 32)] {
            for (shape, height) in
                [(RoutineShape::Alone, 8), (RoutineShape::Rows(8), 8), (RoutineShape::Rows(2), 2)]
            {
                let code = routine(&draft(rule), shape, is_avx512).unwrap();
                assert!(x86::encode(&code, is_avx512).is_ok());
                let inputs: [u64; SLOTS] = std::array::from_fn(|slot| noise(seed + 100, slot));
                let mut slots = inputs;
                emulate(&code, &mut slots, &mut vec![0; registers]);
                let row = |y: usize| match shape {
                    RoutineShape::Alone => [inputs[y] << 1, inputs[y], inputs[y] >> 1],
                    RoutineShape::Rows(_) => [inputs[3 * y], inputs[3 * y + 1], inputs[3 * y + 2]],
                };
                for (y, bit) in (0..height).flat_map(|y| (0..64).map(move |bit| (y, bit))) {
                    let seen =
                        (y..y + 3).flat_map(row).fold(0, |seen, it| seen << 1 | it >> bit & 1);
                    assert_eq!(
                        slots[FIRST_OUTPUT + y] >> bit & 1 == 1,
                        rule.contains(seen as usize)
                    );
                }
            }
        }
    }
}

#[test]
fn avx512_is_encoded_as_the_gnu_assembler_does() {
    let code = [
        MachineInstruction::Copy(17, Storage::Slot(1)),
        MachineInstruction::ShiftUp(1, 17),
        MachineInstruction::ShiftDown(31, 17),
        MachineInstruction::Ternary(0x96, 1, 31, Storage::Slot(200)),
        MachineInstruction::Store(30, 1),
    ];
    let bytes = x86::encode(&code, true).unwrap();
    let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(
        hex,
        "62e1fe486f4f0162b1f540d4c962b1854073d10162f38540258f003200009662f1fe487f4f1ec3"
    );
}
