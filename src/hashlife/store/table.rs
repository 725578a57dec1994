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

/// Positions that a thread claims at a time, so that threads seldom touch the shared counter.
const CLAIM: usize = 64;

/// Keys looked up together: enough cache misses in flight to keep the memory busy.
const WAVE: usize = 64;

/// The table has no room for another record.
pub(super) struct Full;

/// Positions in the arena that only one thread may fill.
#[derive(Default)]
pub(super) struct Claim(Range<usize>);

#[repr(transparent)]
struct Slot<R>(UnsafeCell<R>);

// SAFETY: a slot is written only by the thread that claimed its position, before that thread
// publishes its id with release ordering, and is read only through published ids.
unsafe impl<R: Send + Sync> Sync for Slot<R> {}
// SAFETY: a slot has the layout of `R`.
unsafe impl<R: Zeroed> Zeroed for Slot<R> {}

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
    pub(super) fn get(&self, id: Id) -> &R {
        // SAFETY: an id is published only after its record is written, and a record is written
        // again only through `&mut self`.
        unsafe { &*self.records[id.position()].0.get() }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, id: Id) {
        // A record may straddle two cache lines.
        let start: *const u8 = self.records.as_ptr().wrapping_add(id.position()).cast();
        prefetch(start);
        prefetch(start.wrapping_add(size_of::<R>() - 1));
    }

    /// The id of the record with this key, which is added if it is new.
    #[inline]
    pub(super) fn intern(&self, key: &R::Key, claim: &mut Claim) -> Result<Id, Full> {
        if *key == R::Key::default() {
            return Ok(Id::EMPTY);
        }
        self.find_or_add(key, R::tag(key), claim, false)
    }

    /// Appends the id of each key to `ids`.
    ///
    /// One look-up is two cache misses in a row: the bucket, then the record. So each loop here
    /// does one stage for a whole wave of keys, and only starts the loads that the next needs.
    pub(super) fn intern_all(
        &self,
        keys: &[R::Key],
        ids: &mut Vec<Id>,
        claim: &mut Claim,
        contended: bool,
    ) -> Result<(), Full> {
        let mut tags = [Tag::default(); WAVE];
        let mut misses = [0u8; WAVE];
        for keys in keys.chunks(WAVE) {
            for (tag, key) in tags.iter_mut().zip(keys) {
                *tag = R::tag(key);
                self.index.prefetch(*tag);
            }
            let start = ids.len();
            ids.extend(tags[..keys.len()].iter().map(|tag| {
                let id = self.index.candidate(*tag);
                self.prefetch(id);
                id
            }));
            // A key with no candidate meets the empty record, so an empty key needs no special case.
            let ids = &mut ids[start..];
            let mut miss_count = 0;
            for (place, (id, key)) in ids.iter().zip(keys).enumerate() {
                misses[miss_count % WAVE] = place as u8;
                miss_count += usize::from(self.get(*id).key() != key);
            }
            for place in misses[..miss_count].iter().map(|place| usize::from(*place)) {
                ids[place] = self.find_or_add(&keys[place], tags[place], claim, contended)?;
            }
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
        Ok(self.index.find_or_insert(tag, contended, |id| self.get(id).key() == key, add))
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
                self.index.prefetch(*tag);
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
