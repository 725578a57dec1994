//! Advances a cube: one leaf through up to 32 generations, in a frame that slides.
//!
//! The new cell (x, y) comes from the old cells x-2..=x and y-2..=y, so information flows only east
//! and south. All that a leaf needs from outside is the history of the two columns to its west and
//! of the two rows to its north. It leaves the same for the cubes to its east and south.
//!
//! The rows are 32-bit words, interleaved as in `block`.

use super::Kernel;
use super::counting::Row;
use super::lanes::Lanes;
use super::leaf::{Leaf, set_bits};
use super::logic::{Algorithm, Logic, Rows};

/// The history of two columns fills a word in this many generations.
const HALF: usize = 16;

/// Where the corner starts in a north or south face.
const CORNER: usize = 64;

/// The history of the cells along one edge of a cube, as they were before each generation.
///
/// - West or east: word `32h + y` has row `y` of the two columns for the 16 generations from `16h`.
///   The earliest is in the top two bits, with the eastern cell higher. The last four words are 0.
/// - North or south: word `2t + i` is row `i` of the two before generation `t`. Word `64 + 2h + i`
///   has the two cells to the west of that row, as a west face would.
///
/// The bits of generations that were not run are 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(64))]
pub(crate) struct Face(pub(crate) [u32; Face::WORDS]);

impl Face {
    pub(crate) const WORDS: usize = CORNER + 4;
    pub(crate) const EMPTY: Self = Self([0; _]);

    /// The column, row and generation of each live cell of a west face, counted from its cube.
    pub(crate) fn cells_to_the_west(&self) -> impl Iterator<Item = [i32; 3]> {
        (0..).zip(&self.0[..CORNER]).flat_map(|(at, word)| beside(*word, at % 32, at / 32))
    }

    /// The same for a north face.
    pub(crate) fn cells_to_the_north(&self) -> impl Iterator<Item = [i32; 3]> {
        let above = (0..).zip(&self.0[..CORNER]).flat_map(|(at, word)| {
            set_bits((*word).into()).map(move |x| [x as i32, at % 2 - 2, at / 2])
        });
        let corner = (0..).zip(&self.0[CORNER..]);
        above.chain(corner.flat_map(|(at, word)| beside(*word, at % 2 - 2, at / 2)))
    }
}

/// The cells in a word of a west face, which is for row `y` in this half of the generations.
fn beside(word: u32, y: i32, half: i32) -> impl Iterator<Item = [i32; 3]> {
    let last = HALF as i32 * (half + 1) - 1;
    set_bits(word.into()).map(move |bit| [bit as i32 % 2 - 2, y, last - bit as i32 / 2])
}

/// What goes into a cube, or comes out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CubeCells {
    pub(crate) state: Leaf,
    /// The west face, or the east one.
    pub(crate) columns: Face,
    /// The north face, or the south one.
    pub(crate) rows: Face,
}

impl CubeCells {
    pub(crate) const EMPTY: Self =
        Self { state: Leaf::EMPTY, columns: Face::EMPTY, rows: Face::EMPTY };
}

/// See [`Kernel::advance_cube`].
pub(super) struct Cube<'a> {
    pub(super) inputs: &'a CubeCells,
    pub(super) generations: u32,
    pub(super) outputs: &'a mut CubeCells,
}

impl Algorithm for Cube<'_> {
    #[inline(always)]
    fn run<V: Lanes, L: Logic<V>>(self, logic: &mut L) {
        Traced { cube: self, history: &mut [] }.run(logic);
    }
}

/// A cube that also gives its state before each generation.
struct Traced<'a> {
    cube: Cube<'a>,
    history: &'a mut [Leaf],
}

impl Algorithm for Traced<'_> {
    #[inline(always)]
    fn run<V: Lanes, L: Logic<V>>(self, logic: &mut L) {
        let Self { cube, history } = self;
        if const { V::LANES == 8 } {
            cube.advance::<V, 2>(logic, history);
        } else if const { V::LANES == 4 } {
            cube.advance::<V, 4>(logic, history);
        } else {
            cube.advance::<V, 8>(logic, history);
        }
    }
}

impl Kernel {
    /// Like [`advance_cube`](Self::advance_cube), and fills `history`, which starts empty, with the
    /// leaf at each generation from the first to the last.
    pub(crate) fn trace_cube(
        &self,
        inputs: &CubeCells,
        history: &mut [Leaf],
        outputs: &mut CubeCells,
    ) {
        let length = history.len() - 1;
        let cube = Cube { inputs, generations: length as u32, outputs };
        self.run(Traced { cube, history }, false, length * 16);
        history[length] = outputs.state;
    }
}

impl Cube<'_> {
    /// `N` is how many registers hold a leaf.
    #[inline(always)]
    fn advance<V: Lanes, const N: usize>(self, logic: &mut impl Logic<V>, history: &mut [Leaf]) {
        let Self { inputs, generations, outputs } = self;
        let CubeCells { state, columns: west, rows: north } = inputs;
        let CubeCells { state: later, columns: east, rows: south } = outputs;
        let mut cells: [V; N] = interleaved(&state.0);
        for half in 0..(generations as usize).div_ceil(HALF).min(2) {
            let (words, corner) = (32 * half..32 * half + 32, CORNER + 2 * half);
            let (west, north_rows) = (&west.0[words.clone()], &north.0[words.clone()]);
            let north_corner = [north.0[corner], north.0[corner + 1]];
            // In a sparse pattern, the cells often come late or leave early.
            if north_corner == [0, 0] && are_empty(&cells, west, north_rows) {
                continue;
            }
            // Each generation shifts two cells of the west face out of a word, and two of the east
            // face into it.
            let mut sides: [V; N] = interleaved(west);
            let mut sides_above =
                [sides[N - 2].push_word(north_corner[0]), sides[N - 1].push_word(north_corner[1])];
            let length = HALF.min(generations as usize - HALF * half);
            let south_rows = &mut south.0[words.clone()];
            for time in 0..length {
                if let Some(leaf) = history.get_mut(HALF * half + time) {
                    store_in_order(&cells, &mut leaf.0);
                }
                let mut above = [V::zero(); 2];
                for row in 0..2 {
                    south_rows[2 * time + row] = cells[N - 2 + row].last_word();
                    above[row] = cells[N - 2 + row].push_word(north_rows[2 * time + row]);
                }
                let rows = CubeRows { above, sides_above, cells: &cells, sides: &sides };
                let next = logic.step(time as u32, &rows);
                for index in 0..N {
                    sides[index] =
                        sides[index].shift_words_up(2).or(cells[index].shift_words_down(30));
                }
                sides_above = [sides_above[0].shift_words_up(2), sides_above[1].shift_words_up(2)];
                cells = next;
            }
            let unused = 2 * (HALF - length) as u32;
            for side in &mut sides {
                *side = side.shift_words_up(unused);
            }
            store_in_order(&sides, &mut east.0[words]);
            for row in 0..2 {
                south.0[corner + row] = west[30 + row] >> unused << unused;
            }
        }
        store_in_order(&cells, &mut later.0);
    }
}

#[inline(always)]
fn are_empty<V: Lanes, const N: usize>(cells: &[V; N], west: &[u32], north: &[u32]) -> bool {
    let mut any = V::zero();
    for (index, cells) in cells.iter().enumerate() {
        let start = index * V::WORDS;
        any = any.or(*cells).or(V::load_words(&west[start..])).or(V::load_words(&north[start..]));
    }
    any.is_zero()
}

/// 32 rows, so that register `k` has rows `k`, `k + N`, `k + 2N`...
#[inline(always)]
fn interleaved<V: Lanes, const N: usize>(rows: &[u32]) -> [V; N] {
    let (rows, mut registers) = (&rows[..32], [V::zero(); N]);
    for (index, register) in registers.iter_mut().enumerate() {
        let mut words = [0; 16];
        for word in 0..V::WORDS {
            words[word] = rows[index + word * N];
        }
        *register = V::load_words(&words);
    }
    registers
}

#[inline(always)]
fn store_in_order<V: Lanes, const N: usize>(registers: &[V; N], rows: &mut [u32]) {
    let mut words = [0; 32];
    for (index, register) in registers.iter().enumerate() {
        register.store_words(&mut words[index * V::WORDS..]);
    }
    for (y, row) in rows[..32].iter_mut().enumerate() {
        *row = words[y % N * V::WORDS + y / N];
    }
}

/// The rows of a leaf after the two above it, each with the cells to its west in the top bits of
/// its side.
struct CubeRows<'a, V, const N: usize> {
    above: [V; 2],
    sides_above: [V; 2],
    cells: &'a [V; N],
    sides: &'a [V; N],
}

impl<V: Lanes, const N: usize> Rows<V> for CubeRows<'_, V, N> {
    #[inline(always)]
    fn row(&self, index: usize) -> Row<V> {
        let (cells, side) = match index {
            0 | 1 => (self.above[index], self.sides_above[index]),
            _ => (self.cells[index - 2], self.sides[index - 2]),
        };
        Row {
            west: cells.shift_words_up(2).or(side.shift_words_down(30)),
            centre: cells.shift_words_up(1).or(side.shift_words_down(31)),
            east: cells,
        }
    }
}
