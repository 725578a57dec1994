//! Steps any rule of range 1 by looking each neighbourhood up.
//!
//! A whole table would have up to 256^9 entries, but a pattern uses a few thousand. So the table is
//! a cache, which the rule's own slow function fills. One look-up takes no branch but for a miss.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::window::Window;
use crate::kernel::recent::Recent;
use crate::rule::{Automaton, Cells};

const SLOT_BITS: u32 = 17;

/// No key has its top bit set.
const UNUSED: u64 = u64::MAX;

/// Odd, so that multiplying by it loses nothing.
const SCRAMBLE: u64 = 0x9e37_79b9_7f4a_7c15;

pub(crate) struct Lookup {
    automaton: Arc<Automaton>,
    /// The bytes of a square's key that the rule looks at.
    seen: u64,
    /// An entry holds all of a neighbourhood that its slot does not, and in its low byte the
    /// *change*: the cell's state XOR its next. So it is exact, and threads can overwrite each
    /// other's at no risk.
    entries: Box<[AtomicU64; 1 << SLOT_BITS]>,
}

/// The places of a square's key's bytes among the nine cells. Every other one is a corner.
const SQUARE_PLACES: [usize; 8] = [0, 1, 2, 3, 6, 7, 8, 5];

/// The same for a cross, whose key starts at its second byte.
const CROSS_PLACES: [usize; 5] = [3, 4, 5, 1, 7];

const CENTRE: usize = 4;

/// Bytes from the start of a cell's square that a look-up may read, besides two rows.
const READ_PAST_ROWS: usize = 8;

impl Lookup {
    /// Shared with every other recent user of the rule.
    pub(crate) fn of(automaton: &Arc<Automaton>) -> Arc<Self> {
        static RECENT: Recent<Arc<Automaton>, Lookup> = Recent::new();
        RECENT.get(automaton, || {
            let seen = SQUARE_PLACES.map(|place| if automaton.sees(place) { 255 } else { 0 });
            let entries: Box<[AtomicU64]> = (0..1 << SLOT_BITS).map(|_| UNUSED.into()).collect();
            let entries = entries.try_into().expect("it has that length");
            Self { automaton: automaton.clone(), seen: u64::from_le_bytes(seen), entries }
        })
    }

    /// If not, a cell and its neighbours form a cross, which is quicker to look up.
    #[inline(always)]
    pub(super) fn sees_corners(&self) -> bool {
        self.seen & 0x00ff_00ff_00ff_00ff != 0
    }

    /// The change of the middle cell of the square that `cells` starts with.
    #[inline(always)]
    pub(super) fn change<const SEES_CORNERS: bool>(&self, cells: &[u8], stride: usize) -> u8 {
        let cells = &cells[..2 * stride + READ_PAST_ROWS];
        let word = |at: usize| cells[at..].first_chunk().map_or(0, |it| u64::from_le_bytes(*it));
        if SEES_CORNERS {
            let [above, middle, below] = [0, stride, 2 * stride].map(|at| word(at) as u32);
            let (west, centre, east) = (middle << 24, (middle >> 8) as u8, middle >> 16 << 24);
            let (low, high) = (above & 0xff_ffff | west, below & 0xff_ffff | east);
            let neighbours = (u64::from(high) << 32 | u64::from(low)) & self.seen;
            let (hash, wide_centre) = (neighbours.wrapping_mul(SCRAMBLE), u64::from(centre));
            let key = hash << SLOT_BITS >> 1 | wide_centre << 8;
            self.cached(hash >> (64 - SLOT_BITS) ^ wide_centre, key, move || {
                placed([centre; 9], SQUARE_PLACES, neighbours)
            })
        } else {
            let key = word(stride - 1) & 0xffff_ff00
                | u64::from(cells[1]) << 32
                | word(2 * stride - 4) & 0xff00_0000_0000;
            let slot = key.wrapping_mul(SCRAMBLE) >> (64 - SLOT_BITS);
            self.cached(slot, key, move || placed([0; 9], CROSS_PLACES, key >> 8))
        }
    }

    #[inline(always)]
    fn cached(&self, slot: u64, key: u64, cells: impl FnOnce() -> Cells) -> u8 {
        let slot = &self.entries[slot as usize];
        let change = slot.load(Relaxed) ^ key;
        if change < 256 { change as u8 } else { self.work_out(slot, key, cells) }
    }

    #[cold]
    #[inline(never)]
    fn work_out(&self, slot: &AtomicU64, key: u64, cells: impl FnOnce() -> Cells) -> u8 {
        let cells = cells();
        let change = self.automaton.next(&cells) ^ cells[CENTRE];
        slot.store(key | u64::from(change), Relaxed);
        change
    }

    /// Advances a window with a margin of one cell by one generation.
    pub(crate) fn step(&self, window: &mut Window) {
        match self.sees_corners() {
            true => self.step_rows::<true>(window),
            false => self.step_rows::<false>(window),
        }
    }

    fn step_rows<const SEES_CORNERS: bool>(&self, window: &mut Window) {
        let Window { width, stride, ref cells, ref mut next, .. } = *window;
        for (y, next) in next.chunks_exact_mut(stride).enumerate() {
            for (corner, next) in (y * stride..).zip(&mut next[..width]) {
                let change = self.change::<SEES_CORNERS>(&cells[corner..], stride);
                *next = cells[corner + stride + 1] ^ change;
            }
        }
    }
}

/// With the low bytes of a key at these places.
fn placed<const N: usize>(mut cells: Cells, places: [usize; N], key: u64) -> Cells {
    places.into_iter().zip(key.to_le_bytes()).for_each(|(place, state)| cells[place] = state);
    cells
}
