//! Bit-level stepping of blocks of cells. Knows nothing of trees.
//!
//! A cell is one bit, so one logic instruction works on 64 to 512 cells. The algorithms are
//! written once, over [`lanes::Lanes`], and `paths` compiles them for each instruction set. Life
//! has logic of its own; any other rule is turned into a `circuit`, which is interpreted.

#![allow(unsafe_code)]

mod bitmap;
mod block;
mod circuit;
mod counting;
mod lanes;
mod life;
mod paths;
mod scratch;
mod strip;
#[cfg(test)]
mod tests;

pub(crate) use bitmap::MIN_STRIDE;
pub(crate) use strip::STRIP_ROWS;

use std::sync::Arc;

use parking_lot::Mutex;

use crate::rule::Transition;
use circuit::Compiler;
use paths::Path;
use strip::Logic;

/// 32x32 cells: one word a row from the top, with bit 0 the leftmost cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, align(64))]
pub(crate) struct Leaf(pub(crate) [u32; 32]);

/// A rule, made ready to run on this CPU.
pub(crate) struct Kernel {
    path: &'static Path,
    /// `None` for Life.
    compiler: Option<Compiler>,
}

/// How many rules stay compiled after their last use.
const CACHED_KERNELS: usize = 32;

impl Kernel {
    /// The kernel for these transitions, shared with every other recent user of them.
    pub(crate) fn of(transitions: [Transition; 2]) -> Arc<Self> {
        type Entry = ([Transition; 2], Arc<Kernel>);
        /// The one used last is at the end.
        static CACHE: Mutex<Vec<Entry>> = Mutex::new(Vec::new());
        let mut cache = CACHE.lock();
        let kernel = match cache.iter().rposition(|(known, _)| *known == transitions) {
            Some(place) => cache.remove(place).1,
            None => Arc::new(Self::new(transitions)),
        };
        if cache.len() == CACHED_KERNELS {
            cache.remove(0);
        }
        cache.push((transitions, kernel.clone()));
        kernel
    }

    /// Takes the transitions from even and from odd generations. Both must keep empty space empty.
    fn new(transitions: [Transition; 2]) -> Self {
        let is_life = transitions.iter().all(life::is_life);
        Self { path: paths::chosen(), compiler: (!is_life).then(|| Compiler::new(transitions)) }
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
        let logic = self.logic(starts_odd, blocks.len() * generations as usize * 64);
        // SAFETY: `paths` hands out only the paths that this CPU can run.
        unsafe { (self.path.advance_blocks)(logic, blocks, generations, centres) }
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
        let logic = self.logic(is_odd, target.len());
        // SAFETY: `paths` hands out only the paths that this CPU can run.
        unsafe { (self.path.step_bitmap)(logic, source, stride, target) }
    }

    /// The logic for a job that steps this many words.
    fn logic(&self, starts_odd: bool, words: usize) -> Logic<'_> {
        let Some(compiler) = &self.compiler else { return Logic::Life };
        let [even, odd] = compiler.programs(words);
        Logic::Programs(if starts_odd { [odd, even] } else { [even, odd] })
    }
}
