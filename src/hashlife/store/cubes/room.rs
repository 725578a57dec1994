//! Makes room in a cube arena: by growing while the budget allows, and then by collecting.

use std::array::from_fn;
use std::io;

use super::arena::CubeArena;
use super::flat::FlatTable;
use super::record::{CubeRecord, Indexed, Sides, Solved};
use crate::control::Control;
use crate::error::Result;
use crate::hashlife::store::id::Id;
use crate::hashlife::store::marks::Marks;
use crate::kernel::Sparse;

/// A number for each part of the arena: records, words, index, overflow, slabs and lanes.
type PartSizes = [usize; 6];

/// The most that one cube adds. With layers, it may make overlays of its 12 quarters, and three
/// records for each output.
const PER_CUBE: PartSizes = [3, 3 * Sparse::MOST_WORDS, 3, 1, 1, 0];
const PER_LAYERED_CUBE: PartSizes = [21, 3 * Sparse::MOST_WORDS, 21, 1, 1, 1];

/// A collection must leave room for this many cubes.
pub(in crate::hashlife) const LEAST_ROOM: usize = 512;

/// The arena leaves one part in this many of the limit to the store and to others.
const PARTS_OF_LIMIT: u64 = 16;

/// Sixteenths of the spare room for results that were used again, and for the newest.
const USED_SIXTEENTHS: usize = 8;
const NEWEST_SIXTEENTHS: usize = 2;

fn bytes([records, words, index, overflow, slabs, lanes]: PartSizes) -> u64 {
    // A record has two bytes more for its layers, its age and its mark. A collection copies the
    // results that it keeps.
    (records * (size_of::<CubeRecord>() + 2) + words * size_of::<u32>()) as u64
        + FlatTable::<Indexed>::bytes_for(index)
        + FlatTable::<Solved>::bytes_for(overflow + slabs + lanes)
        + ((overflow + slabs + lanes) * size_of::<Solved>()) as u64
}

impl CubeArena {
    fn lens(&self) -> PartSizes {
        let Self { len, words_len, index, overflow, slabs, lanes, .. } = self;
        [*len, *words_len, index.len(), overflow.len(), slabs.len(), lanes.len()]
    }

    fn per_cube(&self) -> PartSizes {
        if self.is_layered { PER_LAYERED_CUBE } else { PER_CUBE }
    }

    fn capacities(&self) -> PartSizes {
        let Self { records, words, index, overflow, slabs, lanes, .. } = self;
        let [overflow, slabs, lanes] = [overflow, slabs, lanes].map(FlatTable::capacity);
        [records.len(), words.len(), index.capacity(), overflow, slabs, lanes]
    }

    /// Makes room for the outputs of this many more cubes, and says whether the budget had it.
    #[must_use]
    pub(in crate::hashlife) fn make_room(&mut self, cubes: usize) -> bool {
        let old_capacity = self.records.len();
        let more: PartSizes = self.per_cube().map(|count| count * cubes);
        let lens = self.lens();
        let has_room = (0..more.len()).all(|part| {
            let needed = lens[part] + more[part];
            // Records and words grow in place. A table is rebuilt, which must be worth the while.
            let eighths: &[usize] = if part < 2 { &[10, 9] } else { &[16, 11] };
            needed <= self.capacities()[part]
                || eighths.iter().any(|eighths| self.resize(part, needed * eighths / 8))
        });
        if old_capacity == 0 && !self.records.is_empty() {
            self.records[0] = CubeRecord::empty();
        }
        if self.has_spare_thread && self.records.len() > old_capacity {
            self.records.touch_in_background(old_capacity);
        }
        has_room
    }

    fn resize(&mut self, part: usize, capacity: usize) -> bool {
        let mut capacities = self.capacities();
        let is_growing = capacity > capacities[part];
        // A table's old places are held until its new ones are filled.
        capacities[part] = capacity + if part < 2 { 0 } else { capacities[part] };
        let budget = self.share.budget();
        let total = bytes(capacities) + budget.taken() - self.share.bytes();
        let has_room = capacity <= Id::MAX_RECORDS
            && budget.allows(total + total / (PARTS_OF_LIMIT - 1))
            && self.share.resize(bytes(capacities));
        let is_resized = (has_room || !is_growing)
            && match part {
                0 => self.resize_records(capacity),
                1 => self.words.resize(capacity),
                2 => self.index.resize(capacity),
                3 => self.overflow.resize(capacity),
                4 => self.slabs.resize(capacity),
                _ => self.lanes.resize(capacity),
            }
            .is_ok();
        self.share.shrink_to(bytes(self.capacities()));
        is_resized
    }

    fn resize_records(&mut self, capacity: usize) -> io::Result<()> {
        // Whichever fails, there are never fewer layers than records.
        if self.is_layered && capacity > self.layers.len() {
            self.layers.resize(capacity)?;
        }
        self.records.resize(capacity)?;
        if self.layers.len() > capacity { self.layers.resize(capacity) } else { Ok(()) }
    }

    /// Leaves no thread running, which a process that forks would lack.
    pub(in crate::hashlife) fn rest(&mut self) {
        self.records.wait_for_toucher();
    }

    /// Gives back all the memory that is not in use.
    pub(in crate::hashlife) fn shrink(&mut self) {
        for (part, len) in self.lens().into_iter().enumerate() {
            self.resize(part, len + 1);
        }
    }

    /// Keeps `roots`, and renumbers them. With `keep_results`, results share most of the room that
    /// is left. Gives the fraction of the records that the roots alone need. An interruption leaves the
    /// arena as it was.
    pub(in crate::hashlife) fn collect(
        &mut self,
        roots: &mut [Id],
        keep_results: bool,
        control: &Control,
    ) -> Result<f64> {
        let mut marks = Marks::new(self.len);
        self.mark(&mut marks, roots, control)?;
        let needed = marks.count;
        if keep_results {
            let sixteenth = (self.len - needed) / 16;
            let (used, newest) = (self.ages.recently_used(), sixteenth * NEWEST_SIXTEENTHS);
            self.mark_results(&mut marks, used, sixteenth * USED_SIXTEENTHS, control)?;
            self.mark_results(&mut marks, (self.len - newest..self.len).rev(), newest, control)?;
            self.mark_lanes(&mut marks);
        }
        let fraction = needed as f64 / self.records.len() as f64;
        marks.count_ranks();
        roots.iter_mut().for_each(|id| *id = Id(marks.rank(id.position()) as u32));
        let before = self.lens();
        self.compact(&marks);
        self.share_out(before);
        Ok(fraction)
    }

    /// If some part was far from full before a collection, shares the memory out so that all fill
    /// together. What was just thrown away is the best guess at what is needed next.
    fn share_out(&mut self, before: PartSizes) {
        let (lens, capacities) = (self.lens(), self.capacities());
        let total = bytes(capacities);
        if bytes(before) > total / 8 * 7 {
            return;
        }
        let least: PartSizes = from_fn(|part| lens[part] + self.per_cube()[part] * LEAST_ROOM);
        let demand: PartSizes = from_fn(|part| before[part] - lens[part] + before[part] / 4);
        let scale = total.saturating_sub(bytes(least)) as f64 / bytes(demand) as f64;
        // The records make way while the tables are rebuilt.
        self.resize(0, lens[0]);
        for part in (0..lens.len()).rev() {
            self.resize(part, least[part] + (demand[part] as f64 * scale) as usize);
        }
    }

    /// Marks everything under `roots`.
    fn mark(&self, marks: &mut Marks, roots: &[Id], control: &Control) -> Result<()> {
        let mut unvisited: Vec<Id> = Vec::new();
        let mut reach = |id: Id, unvisited: &mut Vec<Id>| {
            if marks.insert(id.position()) {
                self.prefetch(id);
                unvisited.push(id);
            }
        };
        roots.iter().for_each(|root| reach(*root, &mut unvisited));
        while let Some(record) = unvisited.pop().map(|id| &self.records[id.position()]) {
            control.check()?;
            if record.as_leaf().is_none() {
                record.children.iter().for_each(|child| reach(*child, &mut unvisited));
            }
        }
        Ok(())
    }

    /// Marks the results of these owners, until that has taken `room` records.
    fn mark_results(
        &self,
        marks: &mut Marks,
        owners: impl Iterator<Item = usize> + Clone,
        room: usize,
        control: &Control,
    ) -> Result<()> {
        let mut is_chosen = Marks::new(self.len);
        for owner in owners.clone() {
            is_chosen.insert(owner);
        }
        let in_slots = owners.flat_map(|owner| self.in_slots(owner));
        let overflow = self.overflow.entries().copied();
        let overflow =
            overflow.filter(|solved| is_chosen.contains(solved.inputs.owner().position()));
        let end = marks.count + room;
        for Solved { inputs, outputs } in in_slots.chain(overflow) {
            if marks.count >= end {
                break;
            }
            self.mark(marks, [inputs.ids(), outputs.ids()].as_flattened(), control)?;
        }
        Ok(())
    }

    /// Marks the lanes of the cubes that survive, which would take all their parts to find again.
    fn mark_lanes(&self, marks: &mut Marks) {
        for Solved { inputs, outputs } in self.lanes.entries() {
            if inputs.ids().iter().all(|id| marks.contains(id.position())) {
                marks.insert(outputs.state.position());
            }
        }
    }

    fn in_slots(&self, owner: usize) -> impl Iterator<Item = Solved> + use<> {
        let slots = self.records[owner].slots;
        slots.into_iter().filter_map(move |slot| slot.unpacked(Id(owner as u32)))
    }

    /// Sliding keeps the order of ids, and so every owner. Parents and slots are then filled afresh,
    /// so that a free one still means that nothing is in the tables.
    fn compact(&mut self, marks: &Marks) {
        let renumbered = |id: Id| Id(marks.rank(id.position()) as u32);
        let surviving = |Solved { inputs, outputs }: Solved| {
            let ids = [inputs.ids(), outputs.ids()];
            let is_kept = ids.as_flattened().iter().all(|id| marks.contains(id.position()));
            let sides = |ids: [Id; 3]| Sides::from_ids(ids.map(renumbered));
            is_kept.then(|| Solved { inputs: sides(ids[0]), outputs: sides(ids[1]) })
        };
        let [overflow, slabs, lanes]: [Vec<Solved>; 3] =
            [&mut self.overflow, &mut self.slabs, &mut self.lanes].map(|table| {
                let kept = table.entries().copied().filter_map(surviving).collect();
                table.clear();
                kept
            });
        self.index.clear();
        self.ages = self.ages.aged(marks.positions());
        (self.len, self.words_len) = (1, 0);
        for position in marks.positions() {
            let (old, results) = (self.records[position], self.in_slots(position));
            let record = match old.as_leaf() {
                Some(mut leaf) => {
                    self.words.copy_within(leaf.words(), self.words_len);
                    leaf.start = self.words_len;
                    self.words_len = leaf.words().end;
                    leaf.record()
                }
                None => CubeRecord::new(from_fn(|at| renumbered(old.children[at]))),
            };
            let id = self.push(record);
            self.enter(id);
            results
                .filter_map(surviving)
                .for_each(|kept| self.keep_result(kept.inputs, kept.outputs));
        }
        overflow.into_iter().for_each(|kept| self.keep_result(kept.inputs, kept.outputs));
        slabs.into_iter().for_each(|kept| self.slabs.insert(kept));
        lanes.into_iter().for_each(|kept| self.lanes.insert(kept));
    }
}
