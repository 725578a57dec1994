//! Working space for programs. Each thread keeps its own, since allocating it would take as long as
//! a small job does.

use std::cell::Cell;

use super::Leaf;
use super::lanes::Lanes;

thread_local! {
    static SPARE: Cell<Vec<Leaf>> = const { Cell::new(Vec::new()) };
}

/// Leaves serve as the memory, because they are aligned for any register.
pub(super) struct Scratch(Vec<Leaf>);

impl Scratch {
    pub(super) fn take() -> Self {
        Self(SPARE.try_with(Cell::take).unwrap_or_default())
    }

    /// At least this many registers, holding anything.
    pub(super) fn registers<V: Lanes>(&mut self, count: usize) -> &mut [V] {
        let leaves = (count * size_of::<V>()).div_ceil(size_of::<Leaf>());
        if self.0.len() < leaves {
            self.0.resize(leaves, Leaf::default());
        }
        // SAFETY: leaves and registers are both plain bits, with no padding.
        unsafe { self.0.align_to_mut().1 }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // If the thread is ending, there is nothing to keep it for.
        let _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.0)));
    }
}
