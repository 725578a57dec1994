//! Compiles circuits to machine code.
//!
//! A routine steps one strip by one generation, with no branch in it. It is `trace`d, given
//! registers (`allocate`) and encoded (`x86`). Its inputs, its results and whatever does not fit the
//! registers lie in one array of *slots*.

mod allocate;
#[cfg(test)]
mod tests;
mod trace;
mod x86;

use std::mem::MaybeUninit;

use memmap2::{Mmap, MmapMut};

use super::gate::Circuit;
use crate::kernel::lanes::Lanes;
use crate::kernel::logic::{Algorithm, Logic, Rows, STRIP_ROWS, Strip};
use crate::kernel::simd::{InstructionSet, Task};
use allocate::{MachineInstruction, SLOTS, allocate};
use trace::{FIRST_OUTPUT, RoutineShape, trace};

/// The routines of a rule, in executable memory.
pub(super) struct MachineCode {
    instructions: InstructionSet,
    memory: Mmap,
    /// For even and odd generations, where each routine starts: for blocks and windows, for bitmaps,
    /// and for cubes.
    offsets: [[usize; 3]; 2],
}

impl MachineCode {
    /// `None` for other instruction sets, or if the system refuses executable memory.
    pub(super) fn new(circuits: &[Circuit; 2], instructions: InstructionSet) -> Option<Self> {
        let lanes = instructions.x86_lanes()?;
        let shapes = [
            RoutineShape::Alone,
            RoutineShape::Rows(STRIP_ROWS),
            RoutineShape::Rows(cube_rows(lanes)),
        ];
        let (mut bytes, mut offsets) = (Vec::new(), [[0; 3]; 2]);
        for (parity, circuit) in circuits.iter().enumerate() {
            if parity == 1 && *circuit == circuits[0] {
                offsets[1] = offsets[0];
                break;
            }
            for (offset, shape) in offsets[parity].iter_mut().zip(shapes) {
                *offset = bytes.len();
                bytes.extend(x86::encode(&routine(circuit, shape, lanes == 8)?, lanes == 8).ok()?);
            }
        }
        let mut memory = MmapMut::map_anon(bytes.len()).ok()?;
        memory.copy_from_slice(&bytes);
        Some(Self { instructions, memory: memory.make_exec().ok()?, offsets })
    }

    pub(super) fn run(&self, algorithm: impl Algorithm, starts_odd: bool) {
        let [even, odd] = self.offsets;
        let offsets = if starts_odd { [odd, even] } else { [even, odd] };
        self.instructions.run(CompiledJob { code: &self.memory, offsets, algorithm });
    }
}

fn routine(
    circuit: &Circuit,
    shape: RoutineShape,
    is_avx512: bool,
) -> Option<Vec<MachineInstruction>> {
    if is_avx512 {
        allocate(&trace::<true>(circuit, shape), 32)
    } else {
        allocate(&trace::<false>(circuit, shape), 16)
    }
}

/// How many registers hold a leaf.
const fn cube_rows(lanes: usize) -> usize {
    16 / lanes
}

struct CompiledJob<'a, A> {
    code: &'a [u8],
    offsets: [[usize; 3]; 2],
    algorithm: A,
}

impl<A: Algorithm> Task for CompiledJob<'_, A> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        // Narrower registers have no machine code, so the algorithm need not be compiled for them.
        if const { V::LANES >= 4 } {
            let Self { code, offsets, algorithm } = self;
            let slots = &mut [const { MaybeUninit::uninit() }; SLOTS];
            algorithm.run::<V, _>(&mut Compiled { code, offsets, slots });
        }
    }
}

struct Compiled<'a, V> {
    code: &'a [u8],
    /// For even and odd times.
    offsets: [[usize; 3]; 2],
    slots: &'a mut [MaybeUninit<V>; SLOTS],
}

impl<V: Lanes> Compiled<'_, V> {
    /// # Safety
    /// The routine's inputs must have been written, and it must step `N` rows.
    #[inline(always)]
    unsafe fn call<const N: usize>(&mut self, time: u32, routine: usize) -> [V; N] {
        let start = self.code.as_ptr().wrapping_add(self.offsets[time as usize % 2][routine]);
        let slots: *mut V = self.slots.as_mut_ptr().cast();
        // SAFETY: this is the start of a routine for `V`, which `MachineCode::run` chose by the same
        // instruction set. It touches only vector registers and the slots, and writes `N` results.
        unsafe {
            std::mem::transmute::<*const u8, extern "sysv64" fn(*mut V)>(start)(slots);
            slots.add(FIRST_OUTPUT).cast::<[V; N]>().read()
        }
    }
}

impl<V: Lanes> Logic<V> for Compiled<'_, V> {
    #[inline(always)]
    fn step<const N: usize>(&mut self, time: u32, rows: &impl Rows<V>) -> [V; N] {
        assert!(N == STRIP_ROWS || N == cube_rows(V::LANES));
        for index in 0..N + 2 {
            let row = rows.row(index);
            self.slots[3 * index].write(row.west);
            self.slots[3 * index + 1].write(row.centre);
            self.slots[3 * index + 2].write(row.east);
        }
        // SAFETY: the rows are laid out as `RoutineShape::Rows(N)`, which is the routine's shape.
        unsafe { self.call(time, if N == STRIP_ROWS { 1 } else { 2 }) }
    }

    #[inline(always)]
    fn step_alone(&mut self, time: u32, above: V, strip: &mut Strip<V>, below: V) {
        self.slots[0].write(above);
        for (slot, row) in self.slots[1..].iter_mut().zip(&*strip) {
            slot.write(*row);
        }
        self.slots[STRIP_ROWS + 1].write(below);
        // SAFETY: the rows are laid out as `RoutineShape::Alone`, which is the routine's shape.
        *strip = unsafe { self.call(time, 0) };
    }
}

/// Steps noise in every shape and at both parities, so that two logics can be compared. Each row of
/// each routine meets every neighbourhood many times over.
pub(super) struct Exercise<'a>(pub(super) &'a mut Vec<u64>);

impl Algorithm for Exercise<'_> {
    #[inline(always)]
    fn run<V: Lanes, L: Logic<V>>(self, logic: &mut L) {
        let mut state: u64 = 1;
        let mut noise = [0; 8 * (STRIP_ROWS + 2)];
        for time in 0..64 {
            noise.fill_with(|| {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                (state ^ state >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(32)
            });
            let mut rows = [V::zero(); STRIP_ROWS + 2];
            for (row, lanes) in rows.iter_mut().zip(noise.chunks(8)) {
                *row = V::load(lanes);
            }
            let mut alone = *rows[1..].first_chunk().expect("there is a row more at each end");
            logic.step_alone(time, rows[0], &mut alone, rows[STRIP_ROWS + 1]);
            record(self.0, &alone);
            record(self.0, &logic.step::<STRIP_ROWS>(time, &rows));
            if const { V::LANES == 8 } {
                record(self.0, &logic.step::<{ cube_rows(8) }>(time, &rows));
            } else if const { V::LANES == 4 } {
                record(self.0, &logic.step::<{ cube_rows(4) }>(time, &rows));
            }
        }
    }
}

#[inline(always)]
fn record<V: Lanes>(results: &mut Vec<u64>, registers: &[V]) {
    for register in registers {
        let mut lanes = [0; 8];
        register.store(&mut lanes);
        results.extend(&lanes[..V::LANES]);
    }
}
