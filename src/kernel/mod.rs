//! Bit-level stepping of cells. Knows nothing of trees.
//!
//! A cell is one bit, so one logic instruction works on 128 to 512 cells. Three things vary, and
//! each is written once:
//!
//! - An *algorithm* moves cells about: `block`, `cube`, `window` and `bitmap`.
//! - A *logic* applies the rule: `life` has gates of its own, and any other rule becomes a `circuit`.
//! - A *register* has the primitives of `lanes`, which `simd` supplies for each instruction set.
//!
//! [`Kernel::run`] puts the three together. `states` has the kernels for other rules than the basic ones.

#![allow(unsafe_code)]

mod bitmap;
mod block;
mod circuit;
mod counting;
mod cube;
mod lanes;
mod leaf;
mod life;
mod logic;
mod recent;
mod simd;
mod sparse;
mod states;
#[cfg(test)]
mod tests;
mod window;

use std::sync::Arc;

pub(crate) use bitmap::MIN_STRIDE;
pub(crate) use cube::CubeCells;
pub(crate) use leaf::{Leaf, set_bits};
pub(crate) use logic::STRIP_ROWS;
pub(crate) use sparse::Sparse;
pub(crate) use states::{
    DIGITS, Digits, Lookup, Packing, Planes, Window, WindowKernel, states_in_row,
};
pub(crate) use window::{Core, Readers, Towards, Windows};

use crate::rule::Transition;
use bitmap::Bitmap;
use block::Blocks;
use circuit::Compiler;
use cube::Cube;
use lanes::Lanes;
use life::Life;
use logic::Algorithm;
use recent::Recent;
use simd::{InstructionSet, Task};

/// A rule, made ready to run on this CPU.
pub(crate) struct Kernel {
    instructions: InstructionSet,
    /// `None` for Life.
    compiler: Option<Compiler>,
}

impl Kernel {
    /// The kernel for these transitions, shared with every other recent user of them.
    pub(crate) fn of(transitions: [Transition; 2]) -> Arc<Self> {
        static RECENT: Recent<[Transition; 2], Kernel> = Recent::new();
        RECENT.get(&transitions, || Self::new(transitions, InstructionSet::chosen()))
    }

    /// Takes the transitions from even and from odd generations. Both must keep empty space empty.
    fn new(transitions: [Transition; 2], instructions: InstructionSet) -> Self {
        let is_life = transitions.iter().all(life::is_life);
        Self {
            instructions,
            compiler: (!is_life).then(|| Compiler::new(transitions, instructions)),
        }
    }

    /// Advances each block (NW, NE, SW, SE) by 1 to 16 generations, and gives its middle 32x32.
    pub(crate) fn advance(
        &self,
        blocks: &[[&Leaf; 4]],
        starts_odd: bool,
        generations: u32,
        centres: &mut [Leaf],
    ) {
        debug_assert!((1..=16).contains(&generations) && blocks.len() == centres.len());
        let words = blocks.len() * generations as usize * 64;
        self.run(Blocks { blocks, generations, centres }, starts_odd, words);
    }

    /// Advances a leaf by 1 to 32 generations from an even one, in a frame that slides: the new cell
    /// (x, y) comes from the old cells x-2..=x and y-2..=y. `outputs` must start empty.
    pub(crate) fn advance_cube(
        &self,
        inputs: &CubeCells,
        generations: u32,
        outputs: &mut CubeCells,
    ) {
        debug_assert!((1..=32).contains(&generations));
        self.run(Cube { inputs, generations, outputs }, false, generations as usize * 16);
    }

    /// Makes the cores of some tiles from the other layer, and says where they changed.
    pub(crate) fn advance_windows(&self, windows: Windows<'_>, starts_odd: bool) {
        debug_assert!(windows.generations as usize <= Core::MARGIN);
        let words = windows.tiles.len() * windows.generations as usize * 16;
        self.run(windows, starts_odd, words);
    }

    /// Advances the rows of a bitmap by one generation. Bit 0 of a word is its leftmost cell.
    ///
    /// A row is `stride` words, at least [`MIN_STRIDE`], and its last cell lies next to the first
    /// of the row below. `target` is a multiple of [`STRIP_ROWS`] rows. `source` is the same rows
    /// with `stride + 1` more words at each end.
    pub(crate) fn step_bitmap(
        &self,
        source: &[u64],
        stride: usize,
        is_odd: bool,
        target: &mut [u64],
    ) {
        let words = target.len();
        self.run(Bitmap { source, stride, target }, is_odd, words);
    }

    /// Runs a job that steps so many 64-bit words.
    fn run(&self, algorithm: impl Algorithm, starts_odd: bool, words: usize) {
        match &self.compiler {
            None => self.instructions.run(InLife(algorithm)),
            Some(compiler) => compiler.run(algorithm, starts_odd, words),
        }
    }
}

struct InLife<A>(A);

impl<A: Algorithm> Task for InLife<A> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        self.0.run::<V, _>(&mut Life);
    }
}
