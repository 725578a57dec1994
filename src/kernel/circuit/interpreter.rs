//! Runs any rule, by interpreting its programs a strip at a time.

use std::mem::MaybeUninit;

use super::gate::Input;
use super::program::{Program, SCRATCH_REGISTERS};
use crate::kernel::counting::{Row, Total};
use crate::kernel::lanes::{Bits, Lanes};
use crate::kernel::logic::{Algorithm, Logic, Rows, STRIP_ROWS, Strip};
use crate::kernel::simd::Task;

type ScratchRegisters<V> = [MaybeUninit<V>; SCRATCH_REGISTERS];

/// An algorithm, with the programs for even and odd times.
pub(super) struct Interpreted<'a, A>(pub(super) [&'a Program; 2], pub(super) A);

impl<A: Algorithm> Task for Interpreted<'_, A> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let mut scratch: ScratchRegisters<V> = [const { MaybeUninit::uninit() }; _];
        scratch[..Input::REGISTERS].fill(MaybeUninit::new(V::zero()));
        self.1.run::<V, _>(&mut Interpreter { programs: self.0, scratch: &mut scratch });
    }
}

struct Interpreter<'a, V> {
    programs: [&'a Program; 2],
    /// The inputs are always initialised. Clearing the rest would take as long as a small job does.
    scratch: &'a mut ScratchRegisters<V>,
}

impl<V: Lanes> Interpreter<'_, V> {
    #[inline(always)]
    fn lay_out<const N: usize, const NEIGHBOURS: bool>(&mut self, rows: &impl Rows<V>) {
        let mut above = self.lay_out_row::<NEIGHBOURS>(rows, 0).sum();
        let mut level = self.lay_out_row::<NEIGHBOURS>(rows, 1).sum();
        for index in 0..N {
            let below = self.lay_out_row::<NEIGHBOURS>(rows, index + 2).sum();
            let total = Total::of(above, level, below);
            self.scratch[Input::One.offset() + index].write(total.one);
            self.scratch[Input::Carry.offset() + index].write(total.carry);
            self.scratch[Input::Two.offset() + index].write(total.two);
            self.scratch[Input::Four.offset() + index].write(total.four);
            (above, level) = (level, below);
        }
    }

    #[inline(always)]
    fn lay_out_row<const NEIGHBOURS: bool>(&mut self, rows: &impl Rows<V>, index: usize) -> Row<V> {
        let row = rows.row(index);
        self.scratch[Input::North.offset() + index].write(row.centre);
        if NEIGHBOURS {
            self.scratch[Input::NorthWest.offset() + index].write(row.west);
            self.scratch[Input::NorthEast.offset() + index].write(row.east);
        }
        row
    }
}

impl<V: Lanes> Logic<V> for Interpreter<'_, V> {
    #[inline(always)]
    fn step<const N: usize>(&mut self, time: u32, rows: &impl Rows<V>) -> [V; N] {
        let program = self.programs[time as usize % 2];
        if program.reads_neighbours {
            self.lay_out::<N, true>(rows);
        } else {
            self.lay_out::<N, false>(rows);
        }
        *interpret(program, self.scratch).first_chunk().expect("a strip is enough rows")
    }
}

/// Computes a strip from the inputs at the start of `scratch`. It is large, so every algorithm
/// calls the same copy.
#[inline(always)]
fn interpret<V: Lanes>(program: &Program, scratch: &mut ScratchRegisters<V>) -> Strip<V> {
    let scratch: *mut V = scratch.as_mut_ptr().cast();
    V::enter(
        #[inline(always)]
        move || {
            let mut accumulator = [V::zero(); STRIP_ROWS];
            for instruction in &program.instructions {
                // SAFETY: a program's strips lie within the scratch space, and it reads only inputs
                // and what it has stored. No reference to the space is alive during the store.
                unsafe {
                    if let Some(offset) = instruction.load {
                        accumulator = *strip_at(scratch, offset);
                    }
                    let [b, c] = instruction.operands;
                    let (b, c) = (&*strip_at(scratch, b), &*strip_at(scratch, c));
                    dispatch(instruction.table, &mut accumulator, b, c);
                    if let Some(offset) = instruction.store {
                        strip_at(scratch, offset).write(accumulator);
                    }
                }
            }
            accumulator
        },
    )
}

#[inline(always)]
fn strip_at<V>(scratch: *mut V, offset: u16) -> *mut Strip<V> {
    scratch.wrapping_add(offset.into()).cast()
}

/// A gate's table is part of the machine instruction, so each table needs code of its own.
#[inline(always)]
fn dispatch<V: Bits>(table: u8, a: &mut Strip<V>, b: &Strip<V>, c: &Strip<V>) {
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
fn apply<V: Bits, const TABLE: i32>(a: &mut Strip<V>, b: &Strip<V>, c: &Strip<V>) {
    let mut row = 0;
    // Unlike a `for` loop, this gives the compiler no iterator to inline 128 times.
    while row < STRIP_ROWS {
        a[row] = V::gate::<TABLE>(a[row], b[row], c[row]);
        row += 1;
    }
}
