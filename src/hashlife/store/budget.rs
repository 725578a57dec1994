//! Sizes the tables: by doubling while memory is plentiful, then by sharing out the limit.

use std::array::from_fn;
use std::io;

use super::forest::{Forest, Kind};
use super::record::{Id, Node};
use super::table::Table;
use crate::control::Control;
use crate::error::Result;
use crate::kernel::Leaf;

/// A number of records for each [`Kind`] of table.
pub(super) type Counts = [usize; 3];

/// Every table has this much room after a restart: enough for one batch to finish.
const LEAST_ROOM: usize = 2048;

/// Below this, tables grow fourfold, and without asking the system how much memory is free.
const SMALL_BYTES: u64 = 16 << 20;

pub(super) fn bytes(counts: Counts) -> u64 {
    let [leaves, nodes, slow_results] = counts.map(|count| count as u64);
    leaves * Table::<Leaf>::BYTES_PER_RECORD as u64
        + (nodes + slow_results) * Table::<Node>::BYTES_PER_RECORD as u64
}

/// The part of the limit that the tables may take. The rest is for marks, caches and work lists.
pub(super) fn table_limit(control: &Control) -> u64 {
    control.memory_limit() / 16 * 15
}

/// Capacities that hold `needed`, with the rest of `limit` shared out in proportion to `demand`.
pub(super) fn share_out(needed: Counts, demand: Counts, limit: u64) -> Option<Counts> {
    let least: Counts = needed.map(|count| count + LEAST_ROOM);
    let scale = limit.checked_sub(bytes(least))? as f64 / bytes(demand).max(1) as f64;
    let shares = from_fn(|kind| least[kind] + (demand[kind] as f64 * scale) as usize);
    let nameable = least.iter().all(|count| *count <= Id::MAX_RECORDS);
    nameable.then(|| shares.map(|count: usize| count.min(Id::MAX_RECORDS)))
}

impl Forest {
    pub(super) fn lens(&self) -> Counts {
        [self.leaves.len(), self.nodes.len(), self.slow_results.len()]
    }

    pub(super) fn capacities(&self) -> Counts {
        [self.leaves.capacity(), self.nodes.capacity(), self.slow_results.capacity()]
    }

    pub(in crate::hashlife) fn bytes_in_use(&self) -> u64 {
        bytes(self.lens())
    }

    /// Gives a new forest its first pages, and finishes indexes that were left half built.
    pub(super) fn prepare(&mut self, control: &Control) -> Result<()> {
        if self.capacities().contains(&0) {
            self.resize([LEAST_ROOM; 3]).map_err(|_| control.out_of_memory())?;
        }
        self.leaves.reindex(control)?;
        self.nodes.reindex(control)?;
        self.slow_results.reindex(control)
    }

    pub(super) fn is_prepared(&self) -> bool {
        !self.capacities().contains(&0)
            && self.leaves.is_indexed()
            && self.nodes.is_indexed()
            && self.slow_results.is_indexed()
    }

    /// Makes room in one table for `wanted` records and more, unless the limit is too close.
    pub(super) fn grow(&mut self, kind: Kind, wanted: usize, control: &Control) -> Result<bool> {
        let (place, mut needed, mut capacities) = (kind as usize, self.lens(), self.capacities());
        let old_capacity = capacities[place];
        needed[place] += wanted;
        let factor = if bytes(capacities) < SMALL_BYTES { 4 } else { 2 };
        capacities[place] = (old_capacity * factor).max(needed[place] * 2);
        let total = bytes(capacities);
        if capacities[place] <= Id::MAX_RECORDS && control.budget().allows(total / 15 * 16) {
            let grown = match kind {
                Kind::Leaves => self.leaves.grow(capacities[place], control),
                Kind::Nodes => self.nodes.grow(capacities[place], control),
                Kind::SlowResults => self.slow_results.grow(capacities[place], control),
            };
            return Ok(grown?.is_ok());
        }
        // Rebuilding the indexes for less than an eighth more room would not pay.
        let shares = share_out(needed, needed, table_limit(control));
        let worthwhile = shares.filter(|shares| shares[place] > old_capacity + old_capacity / 8);
        Ok(worthwhile.is_some_and(|shares| self.resize(shares).is_ok()))
    }

    pub(super) fn resize(&mut self, capacities: Counts) -> io::Result<()> {
        self.leaves.resize(capacities[Kind::Leaves as usize])?;
        self.nodes.resize(capacities[Kind::Nodes as usize])?;
        self.slow_results.resize(capacities[Kind::SlowResults as usize])
    }
}
