//! Sizes the tables: by doubling while memory is plentiful, then by sharing out what the budget has.

use std::array::from_fn;

use super::arena::Arena;
use super::halt::{TABLES, TableKind};
use super::id::Id;
use crate::control::Control;
use crate::error::Result;

/// A number of records for each kind of table.
pub(super) type TableSizes = [usize; TABLES];

/// The capacity of a new table: small, since every unrelated pattern has a store.
const FIRST_CAPACITY: usize = 192;

/// Every table has this much room after a collection.
const LEAST_ROOM: TableSizes = [256, 1024, 512];

/// Below this, tables grow fourfold.
const SMALL_BYTES: u64 = 16 << 20;

/// The tables leave one part in this many of the limit to others, who cannot get memory back from
/// the store during a jump.
const PARTS_OF_LIMIT: u64 = 32;

impl Arena {
    pub(super) fn lens(&self) -> TableSizes {
        self.tables().map(|table| table.len())
    }

    pub(super) fn capacities(&self) -> TableSizes {
        self.tables().map(|table| table.capacity())
    }

    fn bytes(&self, counts: TableSizes) -> u64 {
        let tables = self.tables().into_iter().zip(counts);
        tables.map(|(table, count)| table.bytes_per_record() * count as u64).sum()
    }

    /// What the records take. The rest of the tables' capacity has not been touched.
    pub(super) fn bytes_of_records(&self) -> u64 {
        self.bytes(self.lens())
    }

    /// Whether the tables are no larger than `needed` bytes of records make them.
    pub(super) fn is_tight(&self, needed: u64) -> bool {
        self.share.bytes() <= needed + self.bytes(LEAST_ROOM)
    }

    /// All that counts against the limit, less the tables' untouched capacity.
    pub(in crate::hashlife) fn memory_in_use(&self) -> u64 {
        self.taken_by_others() + self.bytes_of_records()
    }

    fn taken_by_others(&self) -> u64 {
        self.budget().taken() - self.share.bytes()
    }

    /// What records may take if `keep_free` bytes are to stay free, with the least room on top.
    pub(super) fn room(&self, keep_free: u64) -> u64 {
        let limit = self.budget().limit();
        let elsewhere = self.taken_by_others() + limit / PARTS_OF_LIMIT + self.bytes(LEAST_ROOM);
        limit.saturating_sub(elsewhere.saturating_add(keep_free))
    }

    /// Capacities for the present records, with the rest of `room` in proportion to `demand`.
    pub(super) fn share_out(&self, demand: TableSizes, room: u64) -> Option<TableSizes> {
        let lens = self.lens();
        let scale = room.checked_sub(self.bytes(lens))? as f64 / self.bytes(demand).max(1) as f64;
        let least: TableSizes = from_fn(|kind| lens[kind] + LEAST_ROOM[kind]);
        let shares: TableSizes =
            from_fn(|kind| least[kind] + (demand[kind] as f64 * scale) as usize);
        let is_nameable = least.iter().all(|count| *count <= Id::MAX_RECORDS);
        is_nameable.then(|| shares.map(|count| count.min(Id::MAX_RECORDS)))
    }

    /// Gives a new arena its first pages, and finishes indexes that were left half built.
    pub(super) fn prepare(&mut self, control: &Control) -> Result<()> {
        if self.capacities().contains(&0) && !self.resize([FIRST_CAPACITY; TABLES]) {
            return Err(control.out_of_memory());
        }
        self.tables_mut().into_iter().try_for_each(|table| table.reindex(control))
    }

    pub(super) fn is_prepared(&self) -> bool {
        self.tables().iter().all(|table| table.capacity() > 0 && table.is_indexed())
    }

    /// Makes room in one table by taking more memory, and says whether the budget had enough.
    pub(super) fn grow(
        &mut self,
        kind: TableKind,
        keep_free: u64,
        control: &Control,
    ) -> Result<bool> {
        let (place, mut capacities) = (kind as usize, self.capacities());
        let old_capacity = capacities[place];
        capacities[place] *= if self.bytes(capacities) < SMALL_BYTES { 4 } else { 2 };
        let total = self.bytes(capacities);
        let with_others = total + self.taken_by_others() + keep_free;
        if capacities[place] <= Id::MAX_RECORDS
            && self.budget().allows(with_others + with_others / (PARTS_OF_LIMIT - 1))
            && self.share.resize(total)
        {
            let grown = self.tables_mut()[place].grow(capacities[place], control);
            self.share.shrink_to(self.bytes(self.capacities()));
            return Ok(grown?.is_ok());
        }
        // Rebuilding the indexes for less than an eighth more room would not pay.
        let shares = self.share_out(self.lens(), self.room(keep_free));
        let worthwhile = shares.filter(|shares| shares[place] > old_capacity + old_capacity / 8);
        Ok(worthwhile.is_some_and(|shares| self.resize(shares)))
    }

    /// Whether the budget and the system allowed these capacities.
    pub(super) fn resize(&mut self, capacities: TableSizes) -> bool {
        if !self.share.resize(self.bytes(capacities).max(self.share.bytes())) {
            return false;
        }
        // Those that shrink go first, and leave their memory to the others.
        let mut tables: Vec<_> = self.tables_mut().into_iter().zip(capacities).collect();
        tables.sort_by_key(|(table, capacity)| *capacity > table.capacity());
        let outcome = tables.into_iter().try_for_each(|(table, capacity)| table.resize(capacity));
        self.share.shrink_to(self.bytes(self.capacities()));
        outcome.is_ok()
    }
}
