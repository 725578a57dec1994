//! Hash-consing: an arena of records with an index over their keys.
//!
//! Threads share a table to look up and add records. It never grows under them: when it is
//! full they stop, and whoever then has it alone resizes or compacts it.

use std::cell::UnsafeCell;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Id;
use super::index::{Bucket, ENTRIES_PER_BUCKET, Index, Tag};
use super::pages::{Pages, Zeroed, prefetch};
use super::record::Record;
use crate::control::Control;
use crate::error::Result;
use crate::hashlife::sieve::sieve;

/// Positions that a thread claims at a time, so that threads seldom touch the shared counter.
const CLAIM: usize = 64;

/// Records entered into a new index together, so that their cache misses overlap.
const WAVE: usize = 64;

/// The table has no room for another record.
pub(super) struct Full;

/// Positions in the arena that only one thread may fill.
#[derive(Default)]
pub(super) struct Claim(Range<usize>);

/// The lists that a batch of look-ups works in.
#[derive(Default)]
pub(super) struct Scratch {
    tags: Vec<Tag>,
    misses: Vec<u32>,
}

impl Scratch {
    #[inline(always)]
    fn lists(&mut self, len: usize) -> (&mut [Tag], &mut [u32]) {
        if self.tags.len() < len {
            self.tags.resize(len, Tag::default());
            self.misses.resize(len, 0);
        }
        (&mut self.tags[..len], &mut self.misses[..len])
    }
}

#[repr(transparent)]
struct Slot<R>(UnsafeCell<R>);

// SAFETY: a slot is written only by the thread that claimed its position, before that thread
// publishes its id with release ordering, and is read only through published ids.
unsafe impl<R: Send + Sync> Sync for Slot<R> {}
// SAFETY: a slot has the layout of `R`.
unsafe impl<R: Zeroed> Zeroed for Slot<R> {}

/// A table's records, borrowed. A loop over a copy of this keeps their address in a register.
pub(in crate::hashlife) struct Records<'a, R>(&'a [Slot<R>]);

impl<R> Copy for Records<'_, R> {}

impl<R> Clone for Records<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, R: Record> Records<'a, R> {
    #[inline(always)]
    pub(in crate::hashlife) fn get(self, id: Id) -> &'a R {
        // SAFETY: an id is published only after its record is written, and a record is written
        // again only through `&mut Table`.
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

pub(super) struct Table<R> {
    records: Pages<Slot<R>>,
    /// Positions below this have been claimed. Position 0 holds the empty record.
    claimed: AtomicUsize,
    index: Index,
    /// Records still to be entered into a new index. Kept so that Ctrl-C need not wait for them.
    unindexed: Option<Range<usize>>,
}

impl<R> Default for Table<R> {
    fn default() -> Self {
        let (records, index) = Default::default();
        Self { records, claimed: AtomicUsize::new(1), index, unindexed: None }
    }
}

impl<R: Record> Table<R> {
    /// What one more record of capacity costs.
    pub(super) const BYTES_PER_RECORD: usize =
        size_of::<R>() + size_of::<Bucket>().div_ceil(ENTRIES_PER_BUCKET);

    pub(super) fn len(&self) -> usize {
        self.claimed.load(Relaxed)
    }

    pub(super) fn capacity(&self) -> usize {
        self.records.len()
    }

    #[inline(always)]
    pub(super) fn records(&self) -> Records<'_, R> {
        Records(&self.records)
    }

    /// The id of the record with this key, which is added if it is new.
    #[inline]
    pub(super) fn intern(&self, key: &R::Key, claim: &mut Claim) -> Result<Id, Full> {
        self.find_or_add(key, R::tag(key), claim, false)
    }

    /// Appends the id of each key to `ids`.
    ///
    /// One look-up is two cache misses in a row: the bucket, then the record. So each stage only
    /// starts the loads that the next one needs, for the whole batch.
    pub(super) fn intern_all(
        &self,
        keys: &[R::Key],
        ids: &mut Vec<Id>,
        claim: &mut Claim,
        scratch: &mut Scratch,
        contended: bool,
    ) -> Result<(), Full> {
        let (records, buckets, count) = (self.records(), self.index.buckets(), keys.len());
        let (tags, misses) = scratch.lists(count);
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
            ids[place] = self.find_or_add(&keys[place], tags[place], claim, contended)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn find_or_add(
        &self,
        key: &R::Key,
        tag: Tag,
        claim: &mut Claim,
        contended: bool,
    ) -> Result<Id, Full> {
        // The empty record is not in the index, though another may have the same tag.
        if self.records().get(Id::EMPTY).has_key(key) {
            return Ok(Id::EMPTY);
        }
        if claim.0.is_empty() {
            *claim = self.claim()?;
        }
        let add = || {
            let position = claim.0.start;
            claim.0.start += 1;
            // SAFETY: the claim gives this thread the position alone, and no id names it yet.
            unsafe { self.records[position].0.get().write(R::new(key)) };
            R::id_at(position)
        };
        let is_match = |id: Id| self.records().get(id).has_key(key);
        Ok(self.index.buckets().find_or_insert(tag, contended, is_match, add))
    }

    #[cold]
    fn claim(&self) -> Result<Claim, Full> {
        let take = |start: usize| Some(start + CLAIM).filter(|end| *end <= self.capacity());
        let start = self.claimed.fetch_update(Relaxed, Relaxed, take).map_err(|_| Full)?;
        Ok(Claim(start..start + CLAIM))
    }

    /// Hands back what is left of a claim, or leaves it as empty records if a later one exists.
    pub(super) fn release(&self, Claim(unused): Claim) {
        if self.claimed.compare_exchange(unused.end, unused.start, Relaxed, Relaxed).is_err() {
            for slot in &self.records[unused] {
                // SAFETY: the claim gives this thread the position alone, and no id names it.
                unsafe { slot.0.get().write(R::new(&R::Key::default())) };
            }
        }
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

    /// Sets the capacity, which must not be below the length. Call `reindex` before adding.
    pub(super) fn resize(&mut self, capacity: usize) -> io::Result<()> {
        self.records.resize(capacity)?;
        self.drop_index();
        Ok(())
    }

    /// Like `resize`, but faster, at the price of holding the old index and the new together.
    pub(super) fn grow(&mut self, capacity: usize, control: &Control) -> Result<io::Result<()>> {
        let mut index = match Index::with_capacity(capacity) {
            Ok(index) if self.unindexed.is_none() => index,
            _ => return Ok(self.resize(capacity)),
        };
        index.copy_from(&self.index, control)?;
        Ok(self.records.resize(capacity).map(|()| self.index = index))
    }

    pub(super) fn is_indexed(&self) -> bool {
        self.unindexed.is_none()
    }

    /// Builds the index, or carries on building it, after `compact` or `resize`.
    pub(super) fn reindex(&mut self, control: &Control) -> Result<()> {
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Every key has the same tag, the empty one too.
    struct Colliding(u32);

    // SAFETY: it is a plain integer.
    unsafe impl Zeroed for Colliding {}

    impl Record for Colliding {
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
        fn tag(_: &u32) -> Tag {
            Tag::new(u64::MAX)
        }
        fn id_at(position: usize) -> Id {
            Id(position as u32)
        }
        fn position(id: Id) -> usize {
            id.position()
        }
    }

    #[test]
    fn keys_keep_their_ids_when_all_tags_collide() {
        let control = Control::default();
        let mut table = Table::<Colliding>::default();
        table.resize(200).unwrap();
        table.reindex(&control).unwrap();
        let keys: Vec<u32> = (0..50).collect();
        for capacity in [400, 800] {
            for contended in [false, true] {
                let (mut ids, mut claim, mut scratch) = Default::default();
                assert!(
                    table.intern_all(&keys, &mut ids, &mut claim, &mut scratch, contended).is_ok()
                );
                table.release(claim);
                assert_eq!(ids, (0..50).map(Id).collect::<Vec<_>>());
            }
            table.grow(capacity, &control).unwrap().unwrap();
        }
    }
}
