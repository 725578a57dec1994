//! The marks of a collection, and the new id that they give each survivor.

use std::hint::select_unpredictable;

use ahash::AHashSet;

use super::id::Id;
use crate::kernel::set_bits;

/// One bit for each record of a table.
pub(super) struct Marks {
    words: Vec<u64>,
    pub(super) count: usize,
    /// For each word, how many marks come before it. Filled once marking is over.
    ranks: Vec<u32>,
}

impl Marks {
    /// The empty record starts marked, and so keeps position 0.
    pub(super) fn new(len: usize) -> Self {
        let mut words = vec![0; len.div_ceil(64)];
        words[0] = 1;
        Self { words, count: 1, ranks: Vec::new() }
    }

    pub(super) fn contains(&self, position: usize) -> bool {
        self.words[position / 64] >> (position % 64) & 1 == 1
    }

    /// Whether the mark is new.
    pub(super) fn insert(&mut self, position: usize) -> bool {
        let is_new = !self.contains(position);
        self.words[position / 64] |= 1 << (position % 64);
        self.count += usize::from(is_new);
        is_new
    }

    pub(super) fn count_ranks(&mut self) {
        let mut before = 0;
        self.ranks.extend(self.words.iter().map(|word| {
            before += word.count_ones();
            before - word.count_ones()
        }));
    }

    /// Where a marked record stands after compaction.
    pub(super) fn rank(&self, position: usize) -> usize {
        let earlier = self.words[position / 64] & ((1 << (position % 64)) - 1);
        (self.ranks[position / 64] + earlier.count_ones()) as usize
    }

    /// The marked positions in order, without the empty record's.
    pub(super) fn positions(&self) -> impl Iterator<Item = usize> {
        let in_word =
            |(place, &word): (usize, &u64)| set_bits(word).map(move |bit| place * 64 + bit);
        self.words.iter().enumerate().flat_map(in_word).skip(1)
    }
}

/// The squares that survive a collection.
pub(super) struct Survivors {
    pub(super) leaves: Marks,
    pub(super) nodes: Marks,
    /// Those that were asked for by name: the trees' roots, and the work in hand.
    pub(super) roots: AHashSet<Id>,
}

impl Survivors {
    /// A survivor's id after the collection.
    #[inline(always)]
    pub(super) fn renumbered(&self, id: Id) -> Id {
        id.moved_to(self.marks_for(id).rank(id.position()))
    }

    pub(super) fn renumbered_if_kept(&self, id: Id) -> Option<Id> {
        let is_kept = id != Id::UNSOLVED && self.marks_for(id).contains(id.position());
        is_kept.then(|| self.renumbered(id))
    }

    #[inline(always)]
    fn marks_for(&self, id: Id) -> &Marks {
        select_unpredictable(id.is_leaf(), &self.leaves, &self.nodes)
    }
}
