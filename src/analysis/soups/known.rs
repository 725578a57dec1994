//! The periodic parts that the fast path has learned, and where it sees them.

use std::rc::Rc;
use std::sync::Arc;

use super::track::Track;
use crate::analysis::ash::PeriodicPart;
use crate::analysis::cells::Cell;

/// Cells that are periodic when they run alone.
pub(super) struct KnownPart {
    pub(super) part: Arc<PeriodicPart>,
    pub(super) apgcodes: Vec<String>,
    /// Unless it moves, the cells that are alive in any phase, in reading order.
    pub(super) envelope: Vec<Cell>,
}

impl KnownPart {
    pub(super) fn new(part: Arc<PeriodicPart>, apgcodes: Vec<String>) -> Self {
        let mut known = Self { part, apgcodes, envelope: Vec::new() };
        if !known.moves() {
            known.envelope = known.part.orbit.phases.concat();
            known.envelope.sort_unstable();
            known.envelope.dedup();
            known.envelope.shrink_to_fit();
        }
        known
    }

    pub(super) fn moves(&self) -> bool {
        self.part.orbit.displacement != Cell::default()
    }
}

/// A shape that has been recognised as one phase of a part.
#[derive(Clone)]
pub(super) struct Phase {
    pub(super) known: Rc<KnownPart>,
    /// Generations since the first phase.
    pub(super) age: i64,
    /// From the shape's anchor to the origin of the first phase.
    pub(super) to_origin: Cell,
}

impl Phase {
    #[inline]
    pub(super) fn seen_at(&self, anchor: Cell, now: i64) -> PartSighting {
        PartSighting {
            known: self.known.clone(),
            origin: anchor + self.to_origin,
            time: now - self.age,
        }
    }
}

/// A part, with a place and a time at which it has its first phase.
#[derive(Clone)]
pub(super) struct PartSighting {
    pub(super) known: Rc<KnownPart>,
    pub(super) origin: Cell,
    pub(super) time: i64,
}

impl PartSighting {
    #[inline]
    pub(super) fn track(&self) -> Track {
        Track::new(&self.known.part, self.origin, self.time)
    }

    /// The cells at that time or a later one.
    pub(super) fn cells_at(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.known.part.orbit.cells_at((time - self.time) as usize).map(|cell| cell + self.origin)
    }

    /// Whether both stay where they are, with envelopes that share no neighbour.
    pub(super) fn lies_apart_from(&self, other: &Self) -> bool {
        let touches = |cell: &Cell| {
            let (cell, envelope) = (*cell + other.origin - self.origin, &self.known.envelope);
            (-2..=2).any(|y| {
                let next = envelope.partition_point(|at| *at < cell + Cell::new(-2, y));
                envelope.get(next).is_some_and(|at| *at <= cell + Cell::new(2, y))
            })
        };
        !self.known.moves() && !other.known.moves() && !other.known.envelope.iter().any(touches)
    }
}
