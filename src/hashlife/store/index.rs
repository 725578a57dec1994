//! The hash index: from a square's hash to its id, in one cache line.
//!
//! A bucket holds eight hashes (*tags*) and their ids, and fills from the left. A full bucket
//! overflows into the next. Entries are never removed: a collection builds a new index.
//! Threads insert without a lock, by claiming a tag and then publishing its id.

use std::hint::select_unpredictable;
use std::io;
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use rayon::prelude::*;

use super::id::Id;
use super::pages::{Pages, Zeroed, prefetch};
use crate::control::Control;
use crate::error::Result;

const SLOTS: usize = 8;

/// Entries a bucket holds on average when the table is full. More would overflow too often.
pub(super) const ENTRIES_PER_BUCKET: usize = 6;

/// One thread's share of growing an index at a time: a huge page, once it has doubled.
const BUCKETS_PER_STRETCH: usize = 1 << 14;

/// A hash that is never 0, which marks a free slot.
#[derive(Clone, Copy, Default)]
pub(in crate::hashlife) struct Tag(u32);

impl Tag {
    #[inline(always)]
    pub(super) fn new(hash: u64) -> Self {
        Self((hash >> 32) as u32 | 1)
    }
}

#[repr(C, align(64))]
pub(super) struct Bucket {
    tags: [AtomicU32; SLOTS],
    ids: [AtomicU32; SLOTS],
}

// SAFETY: a bucket is plain integers.
unsafe impl Zeroed for Bucket {}

impl Bucket {
    /// Two masks with a bit for each slot: those that hold `tag`, and those that are free.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn scan(&self, tag: Tag) -> (u32, u32) {
        use std::arch::x86_64::*;
        // SAFETY: SSE2 is part of x86-64, and `tags` is 32 aligned bytes. Rust has no atomic vector
        // load, but this instruction never tears a tag, so it acts as eight relaxed loads.
        unsafe {
            let (low, high): (__m128i, __m128i);
            std::arch::asm!(
                "movdqa {low}, [{tags}]",
                "movdqa {high}, [{tags} + 16]",
                tags = in(reg) self.tags.as_ptr(),
                low = out(xmm_reg) low,
                high = out(xmm_reg) high,
                options(nostack, readonly, preserves_flags),
            );
            let slots_with = |value: u32| {
                let value = _mm_set1_epi32(value as i32);
                let equal =
                    _mm_packs_epi32(_mm_cmpeq_epi32(low, value), _mm_cmpeq_epi32(high, value));
                _mm_movemask_epi8(_mm_packs_epi16(equal, _mm_setzero_si128())) as u32
            };
            (slots_with(tag.0), slots_with(0))
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    #[inline(always)]
    fn scan(&self, tag: Tag) -> (u32, u32) {
        let tags: [u32; SLOTS] = std::array::from_fn(|slot| self.tags[slot].load(Relaxed));
        let slots_with = |value: u32| (0..SLOTS).map(|at| u32::from(tags[at] == value) << at).sum();
        (slots_with(tag.0), slots_with(0))
    }

    /// The id in a claimed slot. Its thread publishes it a few instructions after the claim.
    #[inline(always)]
    fn published_id(&self, slot: usize) -> Id {
        loop {
            match self.ids[slot].load(Acquire) {
                // That thread may have lost its core just then.
                0 => std::thread::yield_now(),
                id => return Id(id),
            }
        }
    }
}

/// The buckets, borrowed. A loop over a copy of this keeps their address in a register.
#[derive(Clone, Copy)]
pub(super) struct Buckets<'a>(&'a [Bucket]);

impl Buckets<'_> {
    /// Scaling keeps the order of the tags, so an index can have any size and grows in one pass.
    #[inline(always)]
    fn home(self, tag: Tag) -> usize {
        ((u64::from(tag.0) * self.0.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(self, tag: Tag) {
        prefetch(self.0.as_ptr().wrapping_add(self.home(tag)));
    }

    /// The likeliest id for `tag`, or the empty id. A guess that takes no branch.
    /// If the search will have to go on in the next bucket, this starts loading that.
    #[inline(always)]
    pub(super) fn candidate(self, tag: Tag) -> Id {
        let bucket = &self.0[self.home(tag)];
        let (matching, free) = bucket.scan(tag);
        prefetch(std::ptr::from_ref(bucket).wrapping_add(usize::from(matching | free == 0)));
        let slot = (matching | 1 << (SLOTS - 1)).trailing_zeros() as usize;
        Id(select_unpredictable(matching != 0, bucket.ids[slot].load(Acquire), 0))
    }

    /// The id that `is_match` accepts, or else the one that `create` gives.
    /// `contended` says that other threads may be inserting. There must be a free slot.
    #[inline(always)]
    pub(super) fn find_or_insert(
        self,
        tag: Tag,
        contended: bool,
        is_match: impl Fn(Id) -> bool,
        create: impl FnOnce() -> Id,
    ) -> Id {
        let mut place = self.home(tag);
        loop {
            let bucket = &self.0[place];
            let (mut matching, free) = bucket.scan(tag);
            while matching != 0 {
                let id = bucket.published_id(matching.trailing_zeros() as usize % SLOTS);
                if is_match(id) {
                    return id;
                }
                matching &= matching - 1;
            }
            if free == 0 {
                place = if place + 1 == self.0.len() { 0 } else { place + 1 };
                continue;
            }
            let slot = free.trailing_zeros() as usize % SLOTS;
            if !contended {
                bucket.tags[slot].store(tag.0, Relaxed);
            } else if bucket.tags[slot].compare_exchange(0, tag.0, Relaxed, Relaxed).is_err() {
                // The winner may have inserted this very key, so look at the bucket again.
                continue;
            }
            let id = create();
            bucket.ids[slot].store(id.0, Release);
            return id;
        }
    }
}

#[derive(Default)]
pub(super) struct Index {
    buckets: Pages<Bucket>,
}

impl Index {
    pub(super) fn with_capacity(entries: usize) -> io::Result<Self> {
        Ok(Self { buckets: Pages::new(entries.div_ceil(ENTRIES_PER_BUCKET))? })
    }

    #[inline(always)]
    pub(super) fn buckets(&self) -> Buckets<'_> {
        Buckets(&self.buckets)
    }

    /// Adds an entry that is known to be absent.
    #[inline(always)]
    pub(super) fn insert(&mut self, tag: Tag, id: Id) {
        self.buckets().find_or_insert(tag, false, |_| false, || id);
    }

    /// Fills a new index from a smaller one. The two keep the same order, so each stretch of the
    /// old one goes to its own stretch of the new, with no cache misses and on any thread.
    pub(super) fn copy_from(&mut self, old: &Self, control: &Control) -> Result<()> {
        let stretches = old.buckets.len().div_ceil(BUCKETS_PER_STRETCH);
        let copy = |stretch: usize| {
            let part = |len: usize| len * stretch / stretches..len * (stretch + 1) / stretches;
            control.check()?;
            Ok(self.copy_stretch(&old.buckets[part(old.buckets.len())], part(self.buckets.len())))
        };
        let left_over: Result<Vec<Vec<(Tag, Id)>>> = match (stretches > 1).then(|| control.pool()) {
            Some(Some(pool)) => pool.install(|| (0..stretches).into_par_iter().map(copy).collect()),
            _ => (0..stretches).map(copy).collect(),
        };
        left_over?.into_iter().flatten().for_each(|(tag, id)| self.insert(tag, id));
        Ok(())
    }

    /// Puts entries into their home buckets, and gives back those whose home is full or not in `own`.
    fn copy_stretch(&self, old: &[Bucket], own: Range<usize>) -> Vec<(Tag, Id)> {
        let buckets = self.buckets();
        let mut filled: Vec<u8> = vec![0; own.len()];
        let mut left_over: Vec<(Tag, Id)> = Vec::new();
        for bucket in old {
            let entries = bucket.tags.iter().zip(&bucket.ids);
            let entries = entries.map(|(tag, id)| (Tag(tag.load(Relaxed)), Id(id.load(Relaxed))));
            for (tag, id) in entries.take_while(|(tag, _)| tag.0 != 0) {
                let home = buckets.home(tag);
                match filled.get_mut(home.wrapping_sub(own.start)) {
                    Some(slot) if usize::from(*slot) < SLOTS => {
                        buckets.0[home].tags[usize::from(*slot)].store(tag.0, Relaxed);
                        buckets.0[home].ids[usize::from(*slot)].store(id.0, Relaxed);
                        *slot += 1;
                    }
                    _ => left_over.push((tag, id)),
                }
            }
        }
        left_over
    }
}
