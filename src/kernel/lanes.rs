//! What the kernel needs of a vector register.
//!
//! Everything generic over [`Lanes`] is `#[inline(always)]` and avoids closures, so that it ends
//! up inside a function that is compiled for the instruction set.

use super::Leaf;
use super::circuit::Program;
use super::strip::Strip;

/// The truth tables of a gate's three operands. A formula of them is that formula's table.
pub(super) const A: i32 = 0xf0;
pub(super) const B: i32 = 0xcc;
pub(super) const C: i32 = 0xaa;

/// A register of 64-bit lanes, each of them 64 cells of a row. Any bits are a valid value.
pub(super) trait Lanes: Copy {
    /// How many lanes there are.
    const COUNT: usize;
    /// Whether [`Lanes::gate`] is a single instruction.
    const HAS_TERNARY_LOGIC: bool = false;

    fn zero() -> Self;
    fn load(words: &[u64]) -> Self;
    fn store(self, words: &mut [u64]);
    fn is_zero(self) -> bool;

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    /// `<<` in each lane, which moves cells east.
    fn shift_up(self, bits: u32) -> Self;
    /// `>>` in each lane, which moves cells west.
    fn shift_down(self, bits: u32) -> Self;

    /// Each lane takes the value of the one before it. The first may take anything.
    fn previous_lanes(self) -> Self;
    /// Each lane takes the value of the one after it. The last may take anything.
    fn next_lanes(self) -> Self;

    /// Fills the `n` registers of a block, so that register `k` has rows `k`, `k + n`, `k + 2n`...
    fn load_block(leaves: &[&Leaf; 4], block: &mut [Self]);
    /// Takes the middle 32x32 cells of a block.
    fn store_centre(block: &[Self], centre: &mut Leaf);

    /// [`Program::run`], kept out of line because it is large.
    fn run(program: &Program, scratch: &mut [Self]) -> Strip<Self>;

    /// Any function of three bits that keeps zeros zero: bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // What the function is without `a`, then where `a` changes it. This folds to at most four
        // instructions.
        let without = binary_gate(TABLE & 15, b, c);
        let change = (TABLE ^ TABLE >> 4) & 15;
        without.xor(if change & 1 == 0 {
            a.and(binary_gate(change, b, c))
        } else {
            a.and_not(binary_gate(change ^ 15, b, c))
        })
    }
}

/// Bit `2b + c` of an even `table`.
#[inline(always)]
fn binary_gate<V: Lanes>(table: i32, b: V, c: V) -> V {
    match table {
        0b0010 => c.and_not(b),
        0b0100 => b.and_not(c),
        0b0110 => b.xor(c),
        0b1000 => b.and(c),
        0b1010 => c,
        0b1100 => b,
        0b1110 => b.or(c),
        _ => V::zero(),
    }
}
