//! Advances windows: 32x32 cells put together from the cores of four tiles.
//!
//! Each generation spoils one more ring of a window, so after three only a core of 26x26 is left,
//! three cells in from the window's corner. Tiles therefore have two layers of cores, three cells
//! apart. Going to the second layer, a window is a core with six columns and rows of its neighbours
//! to the south-east. Coming back, it borrows from the north-west.
//!
//! ```text
//! first layer    |........ 26 .........|.. 6 ..|
//! second layer      |........ 26 .........|
//! ```
//!
//! A row is a 32-bit word, and a window is one quad in each of eight registers: register `k` has
//! rows `k`, `k + 8`, `k + 16` and `k + 24`. So AVX2 steps two windows at once, and AVX-512 four.

use std::ops::{BitAnd, BitOr, BitXor};

use super::lanes::{Lanes, WordQuad};
use super::leaf::{Leaf, set_bits};
use super::logic::{Algorithm, Interleaving, Logic, Strip};

/// The cells that are left of a window, where they lie in it. The margin around them is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Core([WordQuad; 8]);

impl Core {
    /// The width of the margin, which is the most generations that a window can advance.
    pub(crate) const MARGIN: usize = 3;
    pub(crate) const SIDE: usize = 32 - 2 * Self::MARGIN;
    pub(crate) const EMPTY: Self = Self([[0; 4]; 8]);

    const FULL: Self = Self::band(Self::MARGIN, Self::SIDE);

    /// The core's columns in so many rows of the window.
    const fn band(top: usize, height: usize) -> Self {
        let (mut band, mut y) = (Self::EMPTY, top);
        while y < top + height {
            band.0[y % 8][y / 8] = ((1 << Self::SIDE) - 1) << Self::MARGIN;
            y += 1;
        }
        band
    }

    #[inline(always)]
    fn from_fn(row: impl Fn(usize, usize) -> u32) -> Self {
        let mut core = Self::EMPTY;
        for k in 0..8 {
            for word in 0..4 {
                core.0[k][word] = row(k, word);
            }
        }
        core
    }

    /// The union of the eight quads.
    #[inline(always)]
    fn union(&self) -> WordQuad {
        let mut any = [0; 4];
        for k in 0..8 {
            for (any, row) in any.iter_mut().zip(&self.0[k]) {
                *any |= row;
            }
        }
        any
    }

    /// The first [`Core::SIDE`] rows and columns of a leaf.
    #[inline]
    pub(crate) fn from_leaf(leaf: &Leaf) -> Self {
        let row = |y: usize| leaf.0[y.wrapping_sub(Self::MARGIN) % 32] << Self::MARGIN;
        Self::from_fn(|k, word| row(k + 8 * word) & Self::FULL.0[k][word])
    }

    /// The cells, in the top-left corner of a leaf.
    #[inline]
    pub(crate) fn to_leaf(self) -> Leaf {
        Leaf::from_fn(|y| if y < Self::SIDE { self.row(y) } else { 0 })
    }

    /// A row counted from the top of the core, with bit 0 the core's leftmost cell.
    #[inline]
    pub(crate) fn row(&self, y: usize) -> u32 {
        self.0[(y + Self::MARGIN) % 8][(y + Self::MARGIN) / 8] >> Self::MARGIN
    }

    /// A bit for each row that has a live cell.
    #[inline]
    pub(crate) fn live_rows(&self) -> u32 {
        let bits = Self::from_fn(|k, word| u32::from(self.0[k][word] != 0) << (k + 8 * word));
        union(bits.union()) >> Self::MARGIN
    }

    /// A bit for each column that has a live cell.
    #[inline]
    pub(crate) fn live_columns(&self) -> u32 {
        union(self.union()) >> Self::MARGIN
    }

    /// A quick hash, which is the same on every machine.
    #[inline]
    pub(crate) fn digest(&self) -> u64 {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |one: u64, other: u64| {
            let product = u128::from(one) * u128::from(other);
            product as u64 ^ (product >> 64) as u64
        };
        let mut sum: u64 = 0;
        for (k, [a, b, c, d]) in (1..).zip(self.0) {
            let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
            sum ^= mix(pair(a, b) ^ ODD.wrapping_mul(k), pair(c, d) ^ ODD.wrapping_mul(k + 8));
        }
        mix(sum, ODD)
    }

    /// The column and row of each live cell, row by row.
    #[inline]
    pub(crate) fn live_cells(self) -> impl Iterator<Item = (usize, usize)> {
        let rows = set_bits(self.live_rows().into());
        rows.flat_map(move |y| set_bits(self.row(y).into()).map(move |x| (x, y)))
    }

    /// Visits the column and row of each live cell, in no order. It takes two rows at a time, and
    /// so has fewer loops to mispredict than [`Core::live_cells`].
    #[inline(always)]
    pub(crate) fn for_each_cell(self, mut visit: impl FnMut(usize, usize)) {
        let words = self.0.as_flattened();
        let pair = |at: usize| u64::from(words[2 * at]) | u64::from(words[2 * at + 1]) << 32;
        let live_pairs = (0..16).fold(0, |live, at| live | u64::from(pair(at) != 0) << at);
        for at in set_bits(live_pairs) {
            for bit in set_bits(pair(at)) {
                let y = at / 2 + at % 2 * 16 + bit / 32 * 8;
                visit(bit % 32 - Self::MARGIN, y - Self::MARGIN);
            }
        }
    }

    /// Inverts these cells of a row. They must be within the core.
    #[inline]
    pub(crate) fn flip(&mut self, y: usize, cells: u32) {
        debug_assert!(y < Self::SIDE && cells >> Self::SIDE == 0);
        self.0[(y + Self::MARGIN) % 8][(y + Self::MARGIN) / 8] ^= cells << Self::MARGIN;
    }

    /// The cells that are not in `other`.
    #[inline]
    pub(crate) fn without(self, other: Self) -> Self {
        Self::from_fn(|k, word| self.0[k][word] & !other.0[k][word])
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        union(self.union()) == 0
    }

    #[inline]
    pub(crate) fn population(&self) -> u32 {
        self.0.as_flattened().iter().map(|row| row.count_ones()).sum()
    }

    /// Which windows read any of these cells, if the core was made by going `towards`.
    #[inline]
    pub(crate) fn readers(&self, towards: Towards) -> Readers {
        towards.readers(self.union(), (*self & *towards.shared_rows()).union())
    }
}

macro_rules! cell_by_cell {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Core {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|k, word| self.0[k][word].$method(other.0[k][word]))
            }
        }
    )*};
}
cell_by_cell!(BitAnd bitand, BitOr bitor, BitXor bitxor);

#[inline(always)]
fn union(rows: WordQuad) -> u32 {
    rows[0] | rows[1] | rows[2] | rows[3]
}

/// Where a window's other three cores lie. Steps go each way in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Towards {
    SouthEast,
    NorthWest,
}

/// Some of the four windows that read a core. Bit 0 is that of its own tile. Bits 1 to 3 are those
/// of the tiles that it was made from: the one beside it, the one above or below, and the diagonal.
pub(crate) type Readers = u8;

impl Towards {
    /// The first of the rows, or columns, of a new core that its neighbours' windows will borrow.
    const fn shared_from(self) -> usize {
        match self {
            Self::SouthEast => Core::SIDE - Core::MARGIN,
            Self::NorthWest => Core::MARGIN,
        }
    }

    #[inline(always)]
    fn shared_rows(self) -> &'static Core {
        match self {
            Self::SouthEast => const { &Core::band(Self::SouthEast.shared_from(), BORROWED) },
            Self::NorthWest => const { &Core::band(Self::NorthWest.shared_from(), BORROWED) },
        }
    }

    /// From the union of all rows of some cells, and that of the shared rows.
    #[inline(always)]
    fn readers(self, all: WordQuad, edge: WordQuad) -> Readers {
        let (all, edge) = (union(all), union(edge));
        let shared = ((1 << BORROWED) - 1) << self.shared_from();
        u8::from(all != 0)
            | u8::from(all & shared != 0) << 1
            | u8::from(edge != 0) << 2
            | u8::from(edge & shared != 0) << 3
    }

    /// The same for each quad of two registers, in four bits each.
    #[inline(always)]
    fn readers_by_quad<V: Lanes>(self, all: V, edge: V) -> u64 {
        let shared = [((1 << BORROWED) - 1) << self.shared_from(); 4];
        let shared = V::load_quads(|_| &shared);
        let zeros = u64::from(all.zero_words())
            | u64::from(all.and(shared).zero_words()) << 16
            | u64::from(edge.zero_words()) << 32
            | u64::from(edge.and(shared).zero_words()) << 48;
        // Each four bits become one, which is set unless all four words are 0.
        let pairs = zeros & zeros >> 2;
        let any = !(pairs & pairs >> 1) & 0x1111_1111_1111_1111;
        let any = any | any >> 15;
        any | any >> 30
    }
}

/// How many rows and columns a window takes from its neighbours.
const BORROWED: usize = 2 * Core::MARGIN;

/// Tiles whose cores are to be made from those of the other layer. A tile is an index in the lists.
pub(crate) struct Windows<'a> {
    pub(crate) towards: Towards,
    /// At most [`Core::MARGIN`].
    pub(crate) generations: u32,
    pub(crate) tiles: &'a [u32],
    /// For every tile, the one beside it, the one above or below, and the diagonal one.
    pub(crate) neighbours: &'a [[u32; 3]],
    pub(crate) sources: &'a [Core],
    /// For every tile, the core that is replaced if it is one of `tiles`.
    pub(crate) targets: &'a mut [Core],
    /// For each of `tiles`, this gets the readers of the cells that changed.
    pub(crate) changes: &'a mut [Readers],
}

impl Algorithm for Windows<'_> {
    #[inline(always)]
    fn run<V: Lanes, L: Logic<V>>(self, logic: &mut L) {
        match self.towards {
            Towards::SouthEast => self.advance::<V, L, true>(logic),
            Towards::NorthWest => self.advance::<V, L, false>(logic),
        }
    }
}

/// Repeats code for each of a window's registers, so that the index is a constant in every copy.
macro_rules! for_each_register {
    ($index:ident => $body:block) => {
        for_each_register!($index => $body, 0 1 2 3 4 5 6 7)
    };
    ($index:ident => $body:block, $($value:literal)*) => {
        $({ let $index: usize = $value; $body })*
    };
}

impl Windows<'_> {
    #[inline(always)]
    fn advance<V: Lanes, L: Logic<V>, const SOUTH_EAST: bool>(self, logic: &mut L) {
        let Self { generations, tiles, neighbours, sources, targets, changes, .. } = self;
        let towards = if SOUTH_EAST { Towards::SouthEast } else { Towards::NorthWest };
        for (group, changes) in tiles.chunks(V::QUADS).zip(changes.chunks_mut(V::QUADS)) {
            let (mut cores, mut places) = ([[&Core::EMPTY; 4]; 4], [0; 4]);
            for quad in 0..V::QUADS {
                // A group that is short repeats its last tile.
                let tile = group[quad.min(group.len() - 1)] as usize;
                let [beside, vertical, diagonal] = neighbours[tile];
                cores[quad] = [
                    &sources[tile],
                    &sources[beside as usize],
                    &sources[vertical as usize],
                    &sources[diagonal as usize],
                ];
                places[quad] = tile;
            }
            let mut window: Strip<V> = gather::<V, SOUTH_EAST>(&cores);
            if L::IS_CHEAP && generations == Core::MARGIN as u32 {
                // With no loop, one generation overlaps the next, and fewer registers are spilled.
                logic.step_square::<ByQuads, 8>(0, &mut window);
                logic.step_square::<ByQuads, 8>(1, &mut window);
                logic.step_square::<ByQuads, 8>(2, &mut window);
            } else {
                for time in 0..generations {
                    logic.step_square::<ByQuads, 8>(time, &mut window);
                }
            }
            let (mut all, mut edge) = (V::zero(), V::zero());
            for_each_register!(k => {
                window[k] = window[k].and(V::load_quads(|_| &Core::FULL.0[k]));
                let changed = window[k].xor(V::load_quads(|quad| &targets[places[quad]].0[k]));
                all = all.or(changed);
                edge = edge.or(changed.and(V::load_quads(|_| &towards.shared_rows().0[k])));
            });
            // Stores among the loads might alias them, which would make the compiler spill.
            for quad in 0..V::QUADS {
                let target = &mut targets[places[quad]];
                for_each_register!(k => { target.0[k] = window[k].quad(quad) });
            }
            let readers = towards.readers_by_quad(all, edge);
            for quad in 0..V::QUADS {
                if let Some(changes) = changes.get_mut(quad) {
                    *changes = (readers >> (4 * quad)) as Readers & 0b1111;
                }
            }
        }
    }
}

/// Puts together a window in each quad, from its own core and its three neighbours'.
#[inline(always)]
fn gather<V: Lanes, const SOUTH_EAST: bool>(cores: &[[&Core; 4]; 4]) -> Strip<V> {
    // Row `y` of the window is row `y + near` of its own core, or row `y + far` of the next.
    let sign = if SOUTH_EAST { 1 } else { -1 };
    let (near, far) = (sign * Core::MARGIN as i32, -sign * (Core::SIDE - Core::MARGIN) as i32);
    let mut window = [V::zero(); 8];
    for_each_register!(k => {
        window[k] = joined_rows::<V, SOUTH_EAST>(cores, 0, k as i32 + near);
        let borrowed = if SOUTH_EAST { 8 - BORROWED..8 } else { 0..BORROWED };
        if borrowed.contains(&k) {
            window[k] = window[k].or(joined_rows::<V, SOUTH_EAST>(cores, 2, k as i32 + far));
        }
    });
    window
}

/// Every eighth row from `top` of the core at `first` and of the one beside it, joined up.
#[inline(always)]
fn joined_rows<V: Lanes, const SOUTH_EAST: bool>(
    cores: &[[&Core; 4]; 4],
    first: usize,
    top: i32,
) -> V {
    let k = top.rem_euclid(8) as usize;
    let own = V::load_quads(|quad| &cores[quad][first].0[k]);
    let beside = V::load_quads(|quad| &cores[quad][first + 1].0[k]);
    let (near, far) = (Core::MARGIN as u32, (Core::SIDE - Core::MARGIN) as u32);
    let rows = if SOUTH_EAST {
        own.shift_words_down(near).or(beside.shift_words_up(far))
    } else {
        own.shift_words_up(near).or(beside.shift_words_down(far))
    };
    rows.slide_quads(top.div_euclid(8))
}

/// A register's rows are the words of a quad. Cells that a shift carries from one word of a lane
/// into the other land in the ring that is spoiled anyway.
struct ByQuads;

impl Interleaving for ByQuads {
    #[inline(always)]
    fn before<V: Lanes>(last: V) -> V {
        last.slide_quads(-1)
    }

    #[inline(always)]
    fn after<V: Lanes>(first: V) -> V {
        first.slide_quads(1)
    }
}
