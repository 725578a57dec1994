//! Steps any rule of range 1 by looking each neighbourhood up.
//!
//! A whole table would have up to 256^9 entries, but a pattern uses a few thousand. So the table is
//! a cache, which the rule's own slow function fills. One look-up takes no branch but for a miss.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::window::Window;
use crate::kernel::recent::Recent;
use crate::rule::{Automaton, Cells};

const SLOT_BITS: u32 = 16;

/// Odd, so that multiplying by it loses nothing.
const SCRAMBLE: u64 = 0x9e37_79b9_7f4a_7c15;

pub(crate) struct Lookup {
    automaton: Arc<Automaton>,
    /// The bytes of a key that the rule looks at.
    seen: u64,
    /// An entry holds all of a neighbourhood that its slot does not, and then the next state. So it
    /// is exact, and threads can overwrite each other's at no risk. 0 is no entry.
    entries: Box<[AtomicU64; 1 << SLOT_BITS]>,
}

/// The places of a key's bytes among the nine cells.
const KEY_PLACES: [usize; 8] = [0, 1, 2, 3, 6, 7, 8, 5];

impl Lookup {
    /// Shared with every other recent user of the rule.
    pub(crate) fn of(automaton: &Arc<Automaton>) -> Arc<Self> {
        static RECENT: Recent<Arc<Automaton>, Lookup> = Recent::new();
        RECENT.get(automaton, || {
            let seen = KEY_PLACES.map(|place| if automaton.sees(place) { 255 } else { 0 });
            let entries: Box<[AtomicU64]> = (0..1 << SLOT_BITS).map(|_| 0.into()).collect();
            let entries = entries.try_into().expect("it has that length");
            Self { automaton: automaton.clone(), seen: u64::from_le_bytes(seen), entries }
        })
    }

    /// The next state of the middle of three rows, each in the low three bytes of a word.
    #[inline(always)]
    pub(super) fn next(&self, [above, middle, below]: [u32; 3]) -> u8 {
        let (west, centre, east) =
            (middle << 24, u64::from((middle >> 8) as u8), middle >> 16 << 24);
        let (low, high) = (above & 0xff_ffff | west, below & 0xff_ffff | east);
        let neighbours = (u64::from(high) << 32 | u64::from(low)) & self.seen;
        let hash = neighbours.wrapping_add(1).wrapping_mul(SCRAMBLE);
        let slot = &self.entries[(hash >> (64 - SLOT_BITS) ^ centre) as usize];
        let (tag, entry) = (hash << SLOT_BITS | centre << 8, slot.load(Relaxed));
        if entry ^ tag < 256 && entry != 0 {
            return entry as u8;
        }
        let state = self.work_out(neighbours, centre as u8);
        slot.store(tag | u64::from(state), Relaxed);
        state
    }

    #[cold]
    #[inline(never)]
    fn work_out(&self, neighbours: u64, centre: u8) -> u8 {
        let mut cells: Cells = [centre; 9];
        for (place, state) in KEY_PLACES.into_iter().zip(neighbours.to_le_bytes()) {
            cells[place] = state;
        }
        self.automaton.next(&cells)
    }

    /// Advances a window with a margin of one cell by one generation.
    pub(crate) fn step(&self, Window { width, stride, cells, next, .. }: &mut Window) {
        for (y, next) in next.chunks_exact_mut(*stride).enumerate() {
            let row = |down: usize| cells[(y + down) * *stride..][..*width + 3].array_windows();
            for (((next, above), middle), below) in
                next.iter_mut().zip(row(0)).zip(row(1)).zip(row(2))
            {
                *next = self.next([*above, *middle, *below].map(u32::from_le_bytes));
            }
        }
    }
}
