//! Hash-consing: a list of records with an index over their keys.
//!
//! Threads share a table to look up and add records. It never grows under them: when it is
//! full they stop, and whoever then has it alone resizes or compacts it.

use std::cell::UnsafeCell;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::id::Id;
use super::index::{Bucket, ENTRIES_PER_BUCKET, Index, Tag};
use super::marks::Survivors;
use super::pages::{Pages, Zeroed, prefetch};
use super::record::{KeyedRecord, MemoRecord};
use crate::control::Control;
use crate::error::Result;
use crate::hashlife::sieve::sieve;

/// Positions that a thread claims at a time, so that threads seldom touch the shared counter.
const CLAIM: usize = 64;

/// Records entered into a new index together, so that their cache misses overlap.
const WAVE: usize = 64;

/// The table has no room for another record.
pub(super) struct Full;

/// One thread's state for adding to one table.
#[derive(Default)]
pub(super) struct Inserter {
    /// Whether other threads are adding too. A thread on its own saves the atomic operations.
    pub(super) is_contended: bool,
    /// Positions that only this thread may fill.
    claim: Range<usize>,
    /// The lists that a batch of look-ups works in.
    tags: Vec<Tag>,
    misses: Vec<u32>,
}

#[repr(transparent)]
struct RecordCell<R>(UnsafeCell<R>);

// SAFETY: a slot is written only by the thread that claimed its position, before that thread
// publishes its id with release ordering, and is read only through published ids.
unsafe impl<R: Send + Sync> Sync for RecordCell<R> {}
// SAFETY: a slot has the layout of `R`.
unsafe impl<R: Zeroed> Zeroed for RecordCell<R> {}

/// A table's records, borrowed. A loop over a copy of this keeps their address in a register.
pub(in crate::hashlife) struct Records<'a, R>(&'a [RecordCell<R>]);

impl<R> Copy for Records<'_, R> {}

impl<R> Clone for Records<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, R: KeyedRecord> Records<'a, R> {
    #[inline(always)]
    pub(in crate::hashlife) fn get(self, id: Id) -> &'a R {
        // SAFETY: an id is published only after its record is written, and a record is written
        // again only through `&mut RecordTable`.
        unsafe { &*self.0[R::position(id)].0.get() }
    }

    #[inline(always)]
    pub(in crate::hashlife) fn prefetch(self, id: Id) {
        // A record may straddle two cache lines.
        let start: *const u8 = self.0.as_ptr().wrapping_add(R::position(id)).cast();
        prefetch(start);
        prefetch(start.wrapping_add(size_of::<R>() - 1));
    }
}

pub(super) struct RecordTable<R> {
    records: Pages<RecordCell<R>>,
    /// Positions below this have been claimed. Position 0 holds the empty record.
    claimed: AtomicUsize,
    index: Index,
    /// Records still to be entered into a new index. Kept so that Ctrl-C need not wait for them.
    unindexed: Option<Range<usize>>,
}

impl<R> Default for RecordTable<R> {
    fn default() -> Self {
        let (records, index) = Default::default();
        Self { records, claimed: AtomicUsize::new(1), index, unindexed: None }
    }
}

impl<R: KeyedRecord> RecordTable<R> {
    /// What one more record of capacity costs, with a byte for its age and its mark.
    pub(super) const BYTES_PER_RECORD: u64 =
        (size_of::<R>() + size_of::<Bucket>().div_ceil(ENTRIES_PER_BUCKET) + 1) as u64;

    #[inline(always)]
    pub(super) fn records(&self) -> Records<'_, R> {
        Records(&self.records)
    }

    /// The id of the record with this key, which is added if it is new.
    #[inline]
    pub(super) fn intern(&self, key: &R::Key, inserter: &mut Inserter) -> Result<Id, Full> {
        self.find_or_add(key, R::tag(key), &mut inserter.claim, inserter.is_contended)
    }

    /// Appends the id of each key to `ids`.
    ///
    /// One look-up is two cache misses in a row: the bucket, then the record. So each stage only
    /// starts the loads that the next one needs, for the whole batch.
    pub(super) fn intern_all(
        &self,
        keys: &[R::Key],
        ids: &mut Vec<Id>,
        Inserter { is_contended, claim, tags, misses }: &mut Inserter,
    ) -> Result<(), Full> {
        let (records, buckets, count) = (self.records(), self.index.buckets(), keys.len());
        if tags.len() < count {
            tags.resize(count, Tag::default());
            misses.resize(count, 0);
        }
        let (tags, misses) = (&mut tags[..count], &mut misses[..count]);
        let start = ids.len();

        for (tag, key) in tags.iter_mut().zip(keys) {
            *tag = R::tag(key);
            buckets.prefetch(*tag);
        }
        ids.extend(tags.iter().map(|tag| {
            let id = buckets.candidate(*tag);
            records.prefetch(id);
            id
        }));
        let ids = &mut ids[start..][..count];

        // A key with no candidate meets the empty record, so an empty key is a hit too.
        let mut miss_count = 0;
        let is_miss = |place: usize| !records.get(ids[place]).has_key(&keys[place]);
        sieve(count, is_miss, |place| {
            misses[miss_count] = place as u32;
            miss_count += 1;
        });
        for place in misses[..miss_count].iter().map(|place| *place as usize) {
            ids[place] = self.find_or_add(&keys[place], tags[place], claim, *is_contended)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn find_or_add(
        &self,
        key: &R::Key,
        tag: Tag,
        claim: &mut Range<usize>,
        contended: bool,
    ) -> Result<Id, Full> {
        // The empty record is not in the index, though another may have the same tag.
        if self.records().get(Id::EMPTY).has_key(key) {
            return Ok(Id::EMPTY);
        }
        if claim.start == claim.end {
            *claim = self.claim()?;
        }
        let add = || {
            let position = claim.start;
            claim.start += 1;
            // SAFETY: the claim gives this thread the position alone, and no id names it yet.
            unsafe { self.records[position].0.get().write(R::new(key)) };
            R::id_at(position)
        };
        let is_match = |id: Id| self.records().get(id).has_key(key);
        Ok(self.index.buckets().find_or_insert(tag, contended, is_match, add))
    }

    #[cold]
    fn claim(&self) -> Result<Range<usize>, Full> {
        let take = |start: usize| Some(start + CLAIM).filter(|end| *end <= self.capacity());
        let start = self.claimed.fetch_update(Relaxed, Relaxed, take).map_err(|_| Full)?;
        Ok(start..start + CLAIM)
    }

    /// Every record but the empty one.
    pub(super) fn records_mut(&mut self) -> impl Iterator<Item = &mut R> {
        let len = self.len();
        self.records.iter_mut().take(len).skip(1).map(|slot| slot.0.get_mut())
    }

    /// Keeps the records at `positions`, which ascend from 1 or later, and for which `rewrite`
    /// gives a new value. They slide down to close the gaps, so their ids change.
    pub(super) fn compact(
        &mut self,
        positions: impl Iterator<Item = usize>,
        mut rewrite: impl FnMut(&R) -> Option<R>,
    ) {
        let mut len = 1;
        for position in positions {
            if let Some(record) = rewrite(self.records[position].0.get_mut()) {
                *self.records[len].0.get_mut() = record;
                len += 1;
            }
        }
        *self.claimed.get_mut() = len;
        self.drop_index();
    }

    fn drop_index(&mut self) {
        self.index = Index::default();
        self.unindexed = Some(1..self.len());
    }
}

/// What sizing needs of a table, whatever its records.
pub(super) trait AnyTable {
    fn len(&self) -> usize;
    fn capacity(&self) -> usize;
    fn bytes_per_record(&self) -> u64;
    /// Hands back what is left of a claim, or leaves it as empty records if a later one exists.
    fn release(&self, inserter: Inserter);
    /// Sets the capacity, which must not be below the length. Call `reindex` before adding.
    fn resize(&mut self, capacity: usize) -> io::Result<()>;
    /// Like `resize`, but faster, at the price of holding the old index and the new together.
    fn grow(&mut self, capacity: usize, control: &Control) -> Result<io::Result<()>>;
    fn is_indexed(&self) -> bool;
    /// Builds the index, or carries on building it, after `compact` or `resize`.
    fn reindex(&mut self, control: &Control) -> Result<()>;
}

impl<R: KeyedRecord> AnyTable for RecordTable<R> {
    fn bytes_per_record(&self) -> u64 {
        Self::BYTES_PER_RECORD
    }

    fn len(&self) -> usize {
        self.claimed.load(Relaxed)
    }

    fn capacity(&self) -> usize {
        self.records.len()
    }

    fn release(&self, Inserter { claim: unused, .. }: Inserter) {
        if self.claimed.compare_exchange(unused.end, unused.start, Relaxed, Relaxed).is_err() {
            for slot in &self.records[unused] {
                // SAFETY: the claim gives this thread the position alone, and no id names it.
                unsafe { slot.0.get().write(R::new(&R::Key::default())) };
            }
        }
    }

    fn resize(&mut self, capacity: usize) -> io::Result<()> {
        self.records.resize(capacity)?;
        self.drop_index();
        Ok(())
    }

    fn grow(&mut self, capacity: usize, control: &Control) -> Result<io::Result<()>> {
        let mut index = match Index::with_capacity(capacity) {
            Ok(index) if self.unindexed.is_none() => index,
            _ => return Ok(self.resize(capacity)),
        };
        index.copy_from(&self.index, control)?;
        Ok(self.records.resize(capacity).map(|()| self.index = index))
    }

    fn is_indexed(&self) -> bool {
        self.unindexed.is_none()
    }

    fn reindex(&mut self, control: &Control) -> Result<()> {
        let Some(unindexed) = &mut self.unindexed else { return Ok(()) };
        if unindexed.start == 1 {
            let index = Index::with_capacity(self.records.len());
            self.index = index.map_err(|_| control.out_of_memory())?;
        }
        let mut tags = [Tag::default(); WAVE];
        while unindexed.start < unindexed.end {
            control.check()?;
            let wave = unindexed.start..unindexed.end.min(unindexed.start + WAVE);
            for (tag, slot) in tags.iter_mut().zip(&mut self.records[wave.clone()]) {
                *tag = R::tag(slot.0.get_mut().key());
                self.index.buckets().prefetch(*tag);
            }
            unindexed.start = wave.end;
            for (tag, position) in tags.iter().zip(wave) {
                if *self.records[position].0.get_mut().key() != R::Key::default() {
                    self.index.insert(*tag, R::id_at(position));
                }
            }
        }
        self.unindexed = None;
        Ok(())
    }
}

/// What the collector needs of a table of remembered answers.
pub(super) trait MemoTable {
    /// Drops the records of squares that did not survive, and renumbers the rest.
    fn sweep(&mut self, survivors: &Survivors);
}

impl<R: MemoRecord> MemoTable for RecordTable<R> {
    fn sweep(&mut self, survivors: &Survivors) {
        self.compact(1..self.len(), |record| record.renumbered(survivors));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    /// Has one of only two tags, which the empty key shares.
    struct Colliding(u32);

    // SAFETY: it is a plain integer.
    unsafe impl Zeroed for Colliding {}

    impl KeyedRecord for Colliding {
        type Key = u32;

        fn new(key: &u32) -> Self {
            Self(*key)
        }
        fn key(&self) -> &u32 {
            &self.0
        }
        fn has_key(&self, key: &u32) -> bool {
            self.0 == *key
        }
        fn tag(key: &u32) -> Tag {
            Tag::new(u64::MAX >> (key % 2))
        }
    }

    fn table_of<R: KeyedRecord>(capacity: usize) -> RecordTable<R> {
        let mut table = RecordTable::default();
        table.resize(capacity).unwrap();
        table.reindex(&Control::default()).unwrap();
        table
    }

    #[test]
    fn keys_keep_their_ids_when_tags_collide() {
        let mut table = table_of::<Colliding>(200);
        let keys: Vec<u32> = (0..50).collect();
        for capacity in [400, 800] {
            for is_contended in [false, true] {
                let (mut ids, mut inserter) = (vec![], Inserter { is_contended, ..<_>::default() });
                assert!(table.intern_all(&keys, &mut ids, &mut inserter).is_ok());
                table.release(inserter);
                assert_eq!(ids, (0..50).map(Id).collect::<Vec<_>>());
            }
            table.grow(capacity, &Control::default()).unwrap().unwrap();
        }
    }

    /// Its first comparison on each thread waits for the other thread's. That comes after the scan
    /// of the bucket, so both then try to claim the same free slot.
    struct Racing(u32);

    static BOTH_HAVE_SCANNED: Barrier = Barrier::new(2);
    thread_local!(static MUST_WAIT: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

    // SAFETY: it is a plain integer.
    unsafe impl Zeroed for Racing {}

    impl KeyedRecord for Racing {
        type Key = u32;

        fn new(key: &u32) -> Self {
            Self(*key)
        }
        fn key(&self) -> &u32 {
            &self.0
        }
        fn has_key(&self, key: &u32) -> bool {
            if self.0 != 0 && MUST_WAIT.take() {
                BOTH_HAVE_SCANNED.wait();
            }
            self.0 == *key
        }
        fn tag(_: &u32) -> Tag {
            Tag::new(0)
        }
    }

    #[test]
    fn threads_that_race_for_one_slot_agree_on_every_id() {
        for keys in [[7, 7], [7, 8]] {
            let table = table_of::<Racing>(400);
            let intern = |key: u32| {
                let mut inserter = Inserter { is_contended: true, ..<_>::default() };
                table.intern(&key, &mut inserter).ok().unwrap()
            };
            intern(1);
            let ids = std::thread::scope(|scope| {
                let racer = |key| {
                    scope.spawn(move || {
                        MUST_WAIT.set(true);
                        intern(key)
                    })
                };
                keys.map(racer).map(|thread| thread.join().unwrap())
            });
            assert_eq!(ids, keys.map(intern));
            assert_eq!(ids[0] == ids[1], keys[0] == keys[1]);
        }
    }
}
