//! Leaves of 16x16 cells as four bit planes, for Generations, History and WireWorld.
//!
//! In each, the live cells follow a two-state rule, and the rest is local to a cell. So the
//! two-state kernel gives its verdict on the live cells, and a few gates work out the planes. A block
//! is 32x32 cells, so four of them go through the kernel as one of its own blocks.

use std::array::from_fn;
use std::sync::Arc;

use super::packing::{DIGITS, Digits, Packing};
use crate::kernel::Kernel;
use crate::kernel::block::ByLanes;
use crate::kernel::lanes::{Bits, Lanes};
use crate::kernel::leaf::Leaf;
use crate::kernel::logic::{Algorithm, Logic};
use crate::kernel::recent::Recent;
use crate::rule::{Automaton, Overlay, Transition};

const PLANES: usize = 4;
const SIDE: usize = 16;

pub(crate) struct Planes {
    kernel: Arc<Kernel>,
    family: Family,
}

#[derive(Clone, Copy)]
enum Family {
    Generations {
        last_state: usize,
    },
    /// `neighbours` are bits of a neighbourhood's index.
    History {
        neighbours: usize,
    },
    WireWorld,
}

impl Planes {
    /// Shared with every other recent user of the rule. `None` if the rule is not of this kind.
    pub(crate) fn of(automaton: &Arc<Automaton>) -> Option<Arc<Self>> {
        static RECENT: Recent<Arc<Automaton>, Planes> = Recent::new();
        let (table, family) = match **automaton {
            Automaton::Generations { states: states @ ..=16, table } => {
                (table, Family::Generations { last_state: states - 1 })
            }
            Automaton::Overlaid { overlay: Overlay::History, table, neighbours } => {
                (table, Family::History { neighbours })
            }
            Automaton::WireWorld => {
                let is_excited = |seen: usize| matches!(seen.count_ones(), 1 | 2);
                (Transition::from_fn(is_excited), Family::WireWorld)
            }
            _ => return None,
        };
        Some(RECENT.get(automaton, || Self { kernel: Kernel::of([table; 2]), family }))
    }

    /// Advances each block by 1 to 8 generations, and gives its middle.
    pub(crate) fn advance(&self, blocks: &[[&Leaf; 4]], generations: u32, centres: &mut [Leaf]) {
        let words = blocks.len() * generations as usize * SIDE;
        self.kernel.run(
            PlaneBlocks { family: self.family, blocks, generations, centres },
            false,
            words,
        );
    }
}

/// One row of one plane. Word `y` of a leaf has planes 0 and 1, and word `16 + y` has 2 and 3.
#[inline(always)]
fn row(leaf: &Leaf, plane: usize, y: usize) -> u32 {
    leaf.0[plane / 2 * SIDE + y] >> (plane % 2 * SIDE) & 0xffff
}

/// From the low 16 bits of each plane's rows.
#[inline(always)]
fn from_rows(row: impl Fn(usize, usize) -> u32) -> Leaf {
    let mut leaf = Leaf::EMPTY;
    for pair in 0..PLANES / 2 {
        for y in 0..SIDE {
            leaf.0[pair * SIDE + y] = row(2 * pair, y) & 0xffff | row(2 * pair + 1, y) << SIDE;
        }
    }
    leaf
}

/// One plane of a block.
#[inline(always)]
fn joined(block: &[&Leaf; 4], plane: usize) -> Leaf {
    let mut leaf = Leaf::EMPTY;
    for half in 0..2 {
        let (west, east) = (block[2 * half], block[2 * half + 1]);
        for y in 0..SIDE {
            leaf.0[half * SIDE + y] = row(west, plane, y) | row(east, plane, y) << SIDE;
        }
    }
    leaf
}

impl Packing for Planes {
    const LEVEL: u32 = 4;

    fn pack(digits: [&Leaf; DIGITS], x: usize, y: usize) -> Leaf {
        from_rows(|plane, down| digits[plane].0[y + down] >> x)
    }

    fn unpack(packed: &Leaf, digits: &mut Digits, x: usize, y: usize) {
        for (plane, digit) in digits[..PLANES].iter_mut().enumerate() {
            (0..SIDE).for_each(|down| digit.0[y + down] |= row(packed, plane, down) << x);
        }
    }

    #[inline(always)]
    fn centre(block: [&Leaf; 4]) -> Leaf {
        let planes: [Leaf; PLANES] = from_fn(|plane| joined(&block, plane));
        from_rows(|plane, y| planes[plane].0[y + SIDE / 2] >> (SIDE / 2))
    }
}

struct PlaneBlocks<'a> {
    family: Family,
    blocks: &'a [[&'a Leaf; 4]],
    generations: u32,
    centres: &'a mut [Leaf],
}

impl Algorithm for PlaneBlocks<'_> {
    #[inline(always)]
    fn run<V: Lanes, L: Logic<V>>(self, logic: &mut L) {
        if const { V::LANES == 8 } {
            self.advance::<V, L, 8>(logic);
        } else if const { V::LANES == 4 } {
            self.advance::<V, L, 16>(logic);
        } else {
            self.advance::<V, L, 32>(logic);
        }
    }
}

impl PlaneBlocks<'_> {
    /// `N` registers hold one plane of four blocks. Each block spoils the rim of those beside it,
    /// which is lost anyway.
    #[inline(always)]
    fn advance<V: Lanes, L: Logic<V>, const N: usize>(self, logic: &mut L) {
        let Self { family, blocks, generations, centres } = self;
        let mut squares = [[Leaf::EMPTY; 4]; PLANES];
        let (mut planes, mut near_walls) = ([[V::zero(); N]; PLANES], [V::zero(); N]);
        for (group, centres) in blocks.chunks(4).zip(centres.chunks_mut(4)) {
            for (plane, squares) in squares.iter_mut().enumerate() {
                for (square, block) in squares.iter_mut().zip(group) {
                    *square = joined(block, plane);
                }
                V::load_block(&squares.each_ref(), &mut planes[plane]);
            }
            if let Family::History { neighbours } = family {
                let near: [Leaf; 4] =
                    from_fn(|at| near_wall(from_fn(|plane| &squares[plane][at]), neighbours));
                V::load_block(&near.each_ref(), &mut near_walls);
            }
            for time in 0..generations {
                let mut verdict = planes[0];
                if !matches!(family, Family::History { .. }) {
                    for (at, alive) in verdict.iter_mut().enumerate() {
                        *alive = alive.and_not(planes[1][at].or(planes[2][at]).or(planes[3][at]));
                    }
                }
                logic.step_square::<ByLanes, N>(time, &mut verdict);
                match family {
                    Family::Generations { last_state } => age(&mut planes, &verdict, last_state),
                    Family::History { .. } => record(&mut planes, &verdict, &near_walls),
                    Family::WireWorld => conduct(&mut planes, &verdict),
                }
            }
            store_centres(&planes, centres);
        }
    }
}

/// The middles of up to four blocks, from their interleaved rows.
#[inline(always)]
fn store_centres<V: Lanes, const N: usize>(planes: &[[V; N]; PLANES], centres: &mut [Leaf]) {
    let mut rows = [[0; 64]; PLANES];
    for (rows, plane) in rows.iter_mut().zip(planes) {
        for (at, register) in plane.iter().enumerate() {
            register.store(&mut rows[at * V::LANES..]);
        }
    }
    for (at, centre) in centres.iter_mut().enumerate() {
        let (left, top) = (at % 2 * 32 + SIDE / 2, at / 2 % 2 * 32 + SIDE / 2);
        let place = |y: usize| (top + y) % N * V::LANES + (top + y) / N;
        *centre = from_rows(|plane, y| (rows[plane][place(y)] >> left) as u32);
    }
}

/// Generations: a cell that is neither empty nor surviving counts up, and from the last state to 0.
#[inline(always)]
fn age<V: Lanes, const N: usize>(planes: &mut [[V; N]; PLANES], verdict: &[V; N], last: usize) {
    // Only the last state has all of its bits set, so the other bits need no look.
    let mut ignored = [V::zero(); PLANES];
    for (plane, ignored) in ignored.iter_mut().enumerate() {
        *ignored = V::load(&[if last >> plane & 1 == 0 { u64::MAX } else { 0 }; 8]);
    }
    for at in 0..N {
        let dying = planes[1][at].or(planes[2][at]).or(planes[3][at]);
        let alive = verdict[at].and_not(dying);
        let mut carry = planes[0][at].or(dying).and_not(alive);
        let mut is_last = carry;
        for plane in 0..PLANES {
            is_last = is_last.and(planes[plane][at].or(ignored[plane]));
        }
        for plane in planes.iter_mut() {
            (plane[at], carry) = (plane[at].xor(carry).and_not(is_last), plane[at].and(carry));
        }
        planes[0][at] = planes[0][at].or(alive);
    }
}

/// History: a death takes 1 to 2, and 3 or 5 to 4. A birth takes 0 or 2 to 1, and 4 to 3.
#[inline(always)]
fn record<V: Bits, const N: usize>(planes: &mut [[V; N]; PLANES], verdict: &[V; N], near: &[V; N]) {
    for at in 0..N {
        let [ones, twos, fours] = [planes[0][at], planes[1][at], planes[2][at]];
        let alive = verdict[at].and_not(twos.and(fours)).and_not(ones.and(near[at]));
        let (changes, dies) = (ones.xor(alive), ones.and_not(alive));
        let is_marked = fours.or(ones.and(twos));
        planes[0][at] = alive;
        planes[1][at] = twos.and_not(changes).or(changes.and(is_marked.xor(dies)));
        planes[2][at] = fours.and_not(changes).or(dies.and(is_marked));
    }
}

/// WireWorld: 1 becomes 2 and 2 becomes 3, which becomes 1 if the verdict is that it is excited.
#[inline(always)]
fn conduct<V: Bits, const N: usize>(planes: &mut [[V; N]; PLANES], verdict: &[V; N]) {
    for at in 0..N {
        let [ones, twos] = [planes[0][at], planes[1][at]];
        planes[0][at] = twos;
        planes[1][at] = ones.or(twos).and_not(ones.and(twos).and(verdict[at]));
    }
}

/// The cells that have state 6 among their neighbours. Walls never change.
#[inline(always)]
fn near_wall(planes: [&Leaf; PLANES], neighbours: usize) -> Leaf {
    let walls = Leaf::from_fn(|y| planes[1].0[y] & planes[2].0[y]);
    if walls.is_empty() {
        return walls;
    }
    (0..9).filter(|bit| neighbours >> bit & 1 == 1).fold(Leaf::EMPTY, |near, bit| {
        let moved = walls.shifted(bit % 3 - 1, bit / 3 - 1);
        Leaf::from_fn(|y| near.0[y] | moved.0[y])
    })
}
