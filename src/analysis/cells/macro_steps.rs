//! Advances a machine that is mostly at rest, by remembering each step under just the cells it read.
//!
//! HashLife remembers whole squares. A counter fits in one, which is new after every count, so each
//! count is worked out again. But a count touches only the digits that it carries into. A *macro
//! step*, as in a simulator of Turing machines, holds the cells within two of any that changed. It
//! applies wherever those are the same and the same cells are about to change, since all the others
//! then stay at rest. A step of 2^(n+1) generations is made of two of 2^n.

use std::rc::Rc;

use ahash::{AHashMap, RandomState};

use super::cell::{Cell, corners};
use crate::analysis::memory::LazyReservation;
use crate::analysis::work::Work;
use crate::control::Control;
use crate::error::Result;
use crate::rule::Transition;

/// The shortest macro step is 2 to this power generations.
const BASE_LEVEL: u32 = 6;

/// The empty border of a bitmap, and how much of it must stay as it is for reads to be within bounds.
const MARGIN: usize = 64;
const RIM: usize = 3;

/// The work of flipping a cell, and how many words are compared or copied for a unit.
const FLIP_WORK: usize = 3;
const WORDS_PER_UNIT: usize = 8;

const HASHER: RandomState = RandomState::with_seeds(3, 2, 3, 1970);

/// A cell's place in a bitmap. Places run against reading order, as the bits of a neighbourhood do.
type BitPlace = usize;

/// One generation, in a fixed box.
#[derive(Clone, PartialEq)]
pub(in crate::analysis) struct HashedBitmap {
    /// A Zobrist hash of the cells that differ from the start.
    pub(in crate::analysis) hash: u64,
    words: Vec<u64>,
    /// The cells that are about to be born or to die, in order.
    changing: Rc<[BitPlace]>,
}

/// What a macro step needs of one word, and does to it.
#[derive(Clone, Copy)]
struct Access {
    word: usize,
    read: u64,
    expected: u64,
    flipped: u64,
}

struct MacroStep {
    accesses: Vec<Access>,
    hash_change: u64,
    changing_after: Rc<[BitPlace]>,
}

/// The cache key of macro steps: their level, and the cells that change first.
type StepKey = (u32, Rc<[BitPlace]>);

/// Its steps fail, and spoil the bitmap, if the pattern reaches the rim or the work runs out.
pub(in crate::analysis) struct MacroStepper {
    transition: Transition,
    /// A power of two.
    width: usize,
    /// Among the steps of a key, the one that was used last is at the end.
    cache: AHashMap<StepKey, Vec<Rc<MacroStep>>>,
    cached_accesses: usize,
    memory: LazyReservation,
}

impl HashedBitmap {
    /// How many cells are about to change.
    pub(in crate::analysis) fn heat(&self) -> usize {
        self.changing.len()
    }

    /// A cell and its two neighbours in the row.
    fn triple(&self, place: BitPlace) -> usize {
        let (word, bit) = ((place - 1) / 64, (place - 1) % 64);
        ((u128::from(self.words[word + 1]) << 64 | u128::from(self.words[word])) >> bit) as usize
            & 7
    }
}

impl MacroStepper {
    /// For a rule that keeps empty space empty. `None` if there are no cells.
    pub(in crate::analysis) fn new(
        cells: &[Cell],
        transition: Transition,
        control: &Control,
    ) -> Result<Option<(Self, HashedBitmap)>> {
        let Some([first, last]) = corners(cells) else { return Ok(None) };
        let [width, height] =
            (last - first).coordinates().map(|side| side as usize + 1 + 2 * MARGIN);
        let width = width.next_power_of_two();
        let (cache, mut memory) = (AHashMap::new(), LazyReservation::default());
        memory.cover(width * height / 8, 1, control)?;
        let stepper = Self { transition, width, cache, cached_accesses: 0, memory };
        let place = |cell: &Cell| {
            let [x, y] = (last - *cell).coordinates().map(|along| along as usize + MARGIN);
            y * width + x
        };
        let places: Vec<BitPlace> = cells.iter().rev().map(place).collect();
        let mut words = vec![0; width * height / 64];
        places.iter().for_each(|place| words[place / 64] |= 1 << (place % 64));
        let mut bitmap = HashedBitmap { hash: 0, words, changing: Rc::default() };
        bitmap.changing = stepper.changing_near(&places, &bitmap);
        Ok(Some((stepper, bitmap)))
    }

    /// Tells whether it succeeded.
    pub(in crate::analysis) fn advance(
        &mut self,
        bitmap: &mut HashedBitmap,
        generations: u64,
        work: &mut Work<'_>,
    ) -> Result<bool> {
        // Long steps go first, so that each starts at a multiple of its length, like those in the cache.
        for level in (BASE_LEVEL..u64::BITS).rev().filter(|level| generations >> level & 1 == 1) {
            if self.macro_step(bitmap, level, work)?.is_none() {
                return Ok(false);
            }
        }
        for _ in 0..generations % (1 << BASE_LEVEL) {
            if !self.step(bitmap, work)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn step(&self, bitmap: &mut HashedBitmap, work: &mut Work<'_>) -> Result<bool> {
        let rim = RIM * self.width;
        let is_inside = |place: &BitPlace| {
            (rim..64 * bitmap.words.len() - rim).contains(place)
                && (RIM..self.width - RIM).contains(&(place & (self.width - 1)))
        };
        if !bitmap.changing.iter().all(is_inside) {
            return Ok(false);
        }
        for place in bitmap.changing.iter() {
            bitmap.words[place / 64] ^= 1 << (place % 64);
            bitmap.hash ^= HASHER.hash_one(place);
        }
        bitmap.changing = self.changing_near(&bitmap.changing, bitmap);
        work.spend_on_cells(FLIP_WORK * bitmap.heat())
    }

    /// The cells that are about to change, among some places in order and their neighbours.
    fn changing_near(&self, places: &[BitPlace], bitmap: &HashedBitmap) -> Rc<[BitPlace]> {
        let (mut changing, mut unvisited) = (Vec::with_capacity(2 * places.len()), [0; 3]);
        for place in places {
            let rows = [place - self.width, *place, place + self.width];
            for (middle, unvisited) in rows.into_iter().zip(&mut unvisited) {
                for centre in (middle - 1).max(*unvisited)..middle + 2 {
                    let seen = bitmap.triple(centre - self.width)
                        | bitmap.triple(centre) << 3
                        | bitmap.triple(centre + self.width) << 6;
                    if self.transition.is_alive_next(seen) != (seen & Transition::CENTRE != 0) {
                        changing.push(centre);
                    }
                }
                *unvisited = middle + 2;
            }
        }
        changing.sort_unstable();
        changing.dedup();
        changing.into()
    }

    /// Advances by 2^`level` generations, and gives the step that it took.
    fn macro_step(
        &mut self,
        bitmap: &mut HashedBitmap,
        level: u32,
        work: &mut Work<'_>,
    ) -> Result<Option<Rc<MacroStep>>> {
        let (key, hash_before) = ((level, bitmap.changing.clone()), bitmap.hash);
        let mut compared = 0;
        let known = self.cache.get_mut(&key).and_then(|steps| {
            let holds =
                |access: &Access| bitmap.words[access.word] & access.read == access.expected;
            let found = steps
                .iter()
                .rposition(|step| step.accesses.iter().inspect(|_| compared += 1).all(holds))?;
            steps[found..].rotate_left(1);
            steps.last().cloned()
        });
        if !work.spend_on_cells(bitmap.heat() + compared / WORDS_PER_UNIT)? {
            return Ok(None);
        }
        if let Some(step) = known {
            step.accesses.iter().for_each(|access| bitmap.words[access.word] ^= access.flipped);
            bitmap.hash ^= step.hash_change;
            bitmap.changing = step.changing_after.clone();
            return Ok(Some(step));
        }
        let Some(mut accesses) = self.run(bitmap, level, work)? else { return Ok(None) };
        work.spend_on_cells(accesses.len())?;
        accesses.sort_by_key(|access| access.word);
        accesses.dedup_by(|later, kept| {
            if later.word == kept.word {
                (kept.read, kept.flipped) = (kept.read | later.read, kept.flipped ^ later.flipped);
            }
            later.word == kept.word
        });
        for access in &mut accesses {
            access.expected = (bitmap.words[access.word] ^ access.flipped) & access.read;
        }
        accesses.shrink_to_fit();
        self.cached_accesses += accesses.len() + bitmap.heat();
        self.memory.cover(self.cached_accesses, size_of::<Access>() as u64, work.control())?;
        let (hash_change, changing_after) = (bitmap.hash ^ hash_before, bitmap.changing.clone());
        let step = Rc::new(MacroStep { accesses, hash_change, changing_after });
        self.cache.entry(key).or_default().push(step.clone());
        Ok(Some(step))
    }

    /// Works out a step that is not in the cache. Gives its reads and flips, with a word many times.
    fn run(
        &mut self,
        bitmap: &mut HashedBitmap,
        level: u32,
        work: &mut Work<'_>,
    ) -> Result<Option<Vec<Access>>> {
        let mut accesses = Vec::new();
        if level > BASE_LEVEL {
            for _ in 0..2 {
                let Some(half) = self.macro_step(bitmap, level - 1, work)? else { return Ok(None) };
                accesses.extend(&half.accesses);
            }
            return Ok(Some(accesses));
        }
        let mut flips: Vec<BitPlace> = Vec::new();
        for _ in 0..1 << BASE_LEVEL {
            flips.extend(&*bitmap.changing);
            if !self.step(bitmap, work)? {
                return Ok(None);
            }
        }
        flips.sort_unstable();
        let access = |word, read, flipped| Access { word, read, expected: 0, flipped };
        for same in flips.chunk_by(BitPlace::eq) {
            let (place, is_flipped) = (same[0], same.len() as u64 % 2);
            accesses.push(access(place / 64, 0, is_flipped << (place % 64)));
            for start in (0..5).map(|row| place + row * self.width - 2 * self.width - 2) {
                let five = 0b11111u128 << (start % 64);
                accesses.push(access(start / 64, five as u64, 0));
                accesses.extend(
                    (five >> 64 != 0).then(|| access(start / 64 + 1, (five >> 64) as u64, 0)),
                );
            }
        }
        Ok(Some(accesses))
    }
}
