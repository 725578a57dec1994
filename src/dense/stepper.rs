//! What a run asks of a board, and of a surface.

use crate::control::Reservation;
use crate::error::Result;
use crate::tiles::{Patch, Surface, SurfaceSnapshot};

/// Cells that are stepped one generation at a time.
pub(super) trait Stepper {
    /// Enough to recognise a state, an even number of generations later.
    type Snapshot;

    /// Advances one generation. After an interruption, the patches are as they were.
    fn step(&mut self) -> Result<()>;
    fn snapshot(&self) -> Result<Self::Snapshot>;
    fn matches(&self, snapshot: &mut Self::Snapshot) -> bool;
    /// Whether it has more sparse tiles than this.
    fn has_more_tiles_than(&self, count: u64) -> bool;
    /// The patches with live cells. `memory` pays for them.
    fn into_patches(self, memory: &mut Reservation) -> Result<Vec<Patch>>;
}

impl Stepper for Surface<'_> {
    type Snapshot = SurfaceSnapshot;

    fn step(&mut self) -> Result<()> {
        self.step()
    }

    fn snapshot(&self) -> Result<SurfaceSnapshot> {
        self.snapshot()
    }

    fn matches(&self, snapshot: &mut SurfaceSnapshot) -> bool {
        self.matches(snapshot)
    }

    fn has_more_tiles_than(&self, count: u64) -> bool {
        self.tile_count() as u64 > count
    }

    fn into_patches(self, memory: &mut Reservation) -> Result<Vec<Patch>> {
        self.patches(memory)
    }
}
