//! A finite grid as one bitmap, with room for the ring of cells around it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::seams::{Seam, seams};
use super::stepper::Stepper;
use crate::colour::Colour;
use crate::control::{Control, Reservation};
use crate::error::Result;
use crate::geometry::Point;
use crate::kernel::{Kernel, Leaf, MIN_STRIDE, STRIP_ROWS, set_bits};
use crate::rule::{Grid, Rule};
use crate::tiles::{JoinedEdges, Patch, Position, newborn_colour};

/// About how many words are stepped at a time: few enough to be tidied while they are in the cache.
const BAND_WORDS: usize = 1 << 11;

/// Below this many words, waking the threads costs more than they save.
const PARALLEL_WORDS: usize = 1 << 16;

/// Colour makes a busy word at least this much slower.
const COLOUR_COST: usize = 8;

/// Where a grid lies in its bitmap. Row 0 is the top of the ring, and column 0 starts a patch.
#[derive(Clone, Copy)]
pub(super) struct BoardLayout {
    edges: JoinedEdges,
    /// The position on the plane of column 0 and row 0.
    left: i64,
    top: i64,
    /// How many columns there are up to the end of the ring.
    columns: u64,
    /// The words in a row.
    stride: u64,
    /// The grid's rows in whole strips, and one more at each end.
    rows: u64,
}

impl BoardLayout {
    pub(super) fn new(grid: &Grid) -> Self {
        let edges = JoinedEdges::new(grid);
        let Position { x, y } = edges.corner();
        let left = (x - 1) & !31;
        let margin = (x - left) as u64;
        let columns = margin + grid.width() + 1;
        let stride = columns.div_ceil(64).max(MIN_STRIDE as u64);
        let rows = grid.height().next_multiple_of(STRIP_ROWS as u64) + 2;
        Self { edges, left, top: y - 1, columns, stride, rows }
    }

    pub(super) fn area_in_patches(&self) -> u64 {
        (2 * self.stride).saturating_mul(self.rows.div_ceil(32))
    }

    /// The board and a snapshot, and the same cells as patches and as a pattern.
    pub(super) fn bytes(&self, is_coloured: bool) -> u64 {
        let patches = Patch::bytes(self.most_patches(), is_coloured);
        self.board_bytes(is_coloured).saturating_add(patches.saturating_mul(2))
    }

    /// Two bitmaps, the seams and the colours, and a snapshot.
    fn board_bytes(&self, is_coloured: bool) -> u64 {
        let [stride, columns, rows] = [self.stride, self.columns, self.rows].map(u128::from);
        let colours = if is_coloured { columns * rows * (4 + 3) } else { 0 };
        let seams = 2 * (columns + rows) * size_of::<Seam>() as u128;
        (3 * 8 * stride * rows + colours + seams).try_into().unwrap_or(u64::MAX)
    }

    fn most_patches(&self) -> u64 {
        self.columns.div_ceil(32).saturating_mul(self.rows.div_ceil(32) + 1)
    }

    /// The word that holds a cell. The kernel reads one word before the first row.
    fn word(&self, column: usize, row: usize) -> usize {
        1 + row * self.stride as usize + column / 64
    }

    fn colour_index(&self, column: usize, row: usize) -> usize {
        row * self.columns as usize + column
    }

    /// Where column 0 and row 0 lie on the plane.
    fn origin(&self) -> Position {
        Position::new(self.left, self.top)
    }

    /// The rows of the patches at `y` that are on the grid: each as the patch and the bitmap count it.
    fn rows_of_patch(&self, y: i64) -> impl Iterator<Item = (usize, usize)> {
        let first = 32 * y - self.top;
        let inside = self.edges.masks(Position::new(0, 32 * y)).1;
        set_bits(inside.into()).map(move |row| (row, (first + row as i64) as usize))
    }
}

pub(super) struct Board<'a> {
    kernel: Arc<Kernel>,
    control: &'a Control,
    layout: BoardLayout,
    is_odd: bool,
    is_coloured: bool,
    /// Between steps, all that is off the grid is clear.
    cells: Vec<u64>,
    spare: Vec<u64>,
    /// Empty without colour. A step writes only the colours of dead cells and reads only those of
    /// live ones, so one array serves both generations and every thread.
    colours: Vec<AtomicU32>,
    seams: Vec<Seam>,
    /// The words of a row that are not wholly on the grid, with the bits that are.
    partial_words: Vec<(usize, u64)>,
    _memory: Reservation,
}

impl<'a> Board<'a> {
    /// The cells must all lie on the grid.
    pub(super) fn new(
        patches: &[Patch],
        rule: &Rule,
        layout: BoardLayout,
        is_odd: bool,
        is_coloured: bool,
        control: &'a Control,
    ) -> Result<Self> {
        let words = layout.word(0, layout.rows as usize) + 1;
        let colours = layout.colour_index(0, layout.rows as usize);
        let inside =
            |half: usize| u64::from(layout.edges.masks(layout.origin().offset(32 * half, 0)).0);
        let masks =
            (0..layout.stride as usize).map(|n| (n, inside(2 * n) | inside(2 * n + 1) << 32));
        let mut board = Self {
            _memory: control.reserve(layout.board_bytes(is_coloured))?,
            kernel: Kernel::of([false, true].map(|is_odd| rule.transition(is_odd))),
            control,
            layout,
            is_odd,
            is_coloured,
            cells: zeroed(words, control)?,
            spare: zeroed(words, control)?,
            colours: zeroed(if is_coloured { colours } else { 0 }, control)?,
            seams: seams(&layout.edges, layout.origin()),
            partial_words: masks.filter(|(_, mask)| *mask != u64::MAX).collect(),
        };
        for patch in patches {
            control.check()?;
            board.place(patch);
        }
        Ok(board)
    }

    fn place(&mut self, patch: &Patch) {
        let [x, y] = [&patch.position.x, &patch.position.y]
            .map(|position| position.to_i64().expect("the patch is on the grid"));
        let column = (32 * x - self.layout.left) as usize;
        for (patch_row, row) in self.layout.rows_of_patch(y) {
            let cells = u64::from(patch.cells.0[patch_row]);
            self.cells[self.layout.word(column, row)] |= cells << (column % 64);
            if let Some(colours) = &patch.colours {
                set_bits(cells)
                    .for_each(|x| self.paint(column + x, row, colours[32 * patch_row + x]));
            }
        }
    }

    fn leaf(&self, column: usize, y: i64) -> Leaf {
        let mut cells = Leaf::EMPTY;
        for (patch_row, row) in self.layout.rows_of_patch(y) {
            cells.0[patch_row] =
                (self.cells[self.layout.word(column, row)] >> (column % 64)) as u32;
        }
        cells
    }

    fn patch(&self, column: usize, y: i64) -> Option<Patch> {
        let cells = self.leaf(column, y);
        if cells.is_empty() {
            return None;
        }
        let colours = self.is_coloured.then(|| {
            let mut colours = Box::new([Colour::WHITE; 1024]);
            for (patch_row, row) in self.layout.rows_of_patch(y) {
                for x in set_bits(cells.0[patch_row].into()) {
                    colours[32 * patch_row + x] = self.colour(column + x, row);
                }
            }
            colours
        });
        let position = Point::new((self.layout.left + column as i64) / 32, y);
        Some(Patch { position, cells, colours })
    }

    fn colour(&self, column: usize, row: usize) -> Colour {
        Colour::from_bits(self.colours[self.layout.colour_index(column, row)].load(Relaxed))
    }

    fn paint(&self, column: usize, row: usize, colour: Colour) {
        self.colours[self.layout.colour_index(column, row)].store(colour.bits(), Relaxed);
    }

    /// The colours of the live cells, row by row.
    fn live_colours(&self) -> impl Iterator<Item = Colour> {
        let stride = self.layout.stride as usize;
        let words = if self.is_coloured { &self.cells[1..] } else { &[] };
        words.iter().enumerate().flat_map(move |(index, word)| {
            set_bits(*word).map(move |bit| self.colour(index % stride * 64 + bit, index / stride))
        })
    }

    fn fill_ring(&mut self) {
        for seam in &self.seams {
            let (from_x, from_y) = (seam.from.x as usize, seam.from.y as usize);
            let (to_x, to_y) = (seam.to.x as usize, seam.to.y as usize);
            let live =
                seam.live_cells(self.cells[self.layout.word(from_x, from_y)] >> (from_x % 64));
            self.cells[self.layout.word(to_x, to_y)] |= live << (to_x % 64);
            if self.is_coloured {
                set_bits(live)
                    .for_each(|x| self.paint(to_x + x, to_y, self.colour(from_x + x, from_y)));
            }
        }
    }

    /// Clears what is off the grid in whole rows, which start at row `first`.
    fn clip(&self, first: usize, rows: &mut [u64]) {
        for (row, words) in (first..).zip(rows.chunks_exact_mut(self.layout.stride as usize)) {
            if (1..=self.layout.edges.size().y as usize).contains(&row) {
                self.partial_words.iter().for_each(|(index, mask)| words[*index] &= mask);
            } else {
                words.fill(0);
            }
        }
    }

    /// Computes the next generation of the rows from `first`.
    fn step_band(&self, first: usize, band: &mut [u64]) -> Result<()> {
        self.control.check()?;
        let stride = self.layout.stride as usize;
        let source = &self.cells[(first - 1) * stride..][..band.len() + 2 * (stride + 1)];
        self.kernel.step_bitmap(source, stride, self.is_odd, band);
        self.clip(first, band);
        if self.is_coloured {
            for (row, words) in (first..).zip(band.chunks_exact(stride)) {
                for (index, next) in words.iter().enumerate() {
                    self.colour_births(64 * index, row, *next);
                }
            }
        }
        Ok(())
    }

    fn colour_births(&self, column: usize, row: usize, next: u64) {
        let births = next & !self.cells[self.layout.word(column, row)];
        if births == 0 {
            return;
        }
        // The word and a cell on each side of it, in the three rows.
        let widened = |row: usize| {
            let word =
                |offset: usize| u128::from(self.cells[self.layout.word(column, row) + offset - 1]);
            word(0) >> 63 | word(1) << 1 | word(2) << 65
        };
        let (above, level, below) = (widened(row - 1), widened(row), widened(row + 1));
        for bit in set_bits(births) {
            let rows = [(above >> bit) as u64, (level >> bit) as u64, (below >> bit) as u64];
            let parent = |x, y| self.colour(column + bit + x - 1, row + y - 1);
            self.paint(column + bit, row, newborn_colour(rows, parent));
        }
    }

    fn step_bands(&self, next: &mut [u64]) -> Result<()> {
        let stride = self.layout.stride as usize;
        let band_rows = BAND_WORDS.div_ceil(stride).next_multiple_of(STRIP_ROWS);
        let step = |(index, band)| self.step_band(1 + index * band_rows, band);
        let work = next.len() * if self.is_coloured { COLOUR_COST } else { 1 };
        let size = band_rows * stride;
        if work >= PARALLEL_WORDS
            && let Some(pool) = self.control.pool()
        {
            pool.install(|| next.par_chunks_mut(size).enumerate().try_for_each(step))
        } else {
            next.chunks_mut(size).enumerate().try_for_each(step)
        }
    }
}

impl Stepper for Board<'_> {
    type Snapshot = (Vec<u64>, Vec<Colour>);

    fn step(&mut self) -> Result<()> {
        self.fill_ring();
        let mut next = std::mem::take(&mut self.spare);
        let [start, end] = [1, self.layout.rows as usize - 1].map(|row| self.layout.word(0, row));
        let outcome = self.step_bands(&mut next[start..end]);
        if outcome.is_ok() {
            // The kernel writes neither the first row nor the last, where an old ring remains.
            next[..start].fill(0);
            next[end..].fill(0);
            self.spare = std::mem::replace(&mut self.cells, next);
            self.is_odd = !self.is_odd;
        } else {
            let mut cells = std::mem::take(&mut self.cells);
            self.clip(0, &mut cells[1..]);
            (self.cells, self.spare) = (cells, next);
        }
        outcome
    }

    fn snapshot(&self) -> Result<Self::Snapshot> {
        Ok((self.cells.clone(), self.live_colours().collect()))
    }

    fn matches(&self, (cells, colours): &mut Self::Snapshot) -> bool {
        self.cells == *cells && self.live_colours().eq(colours.iter().copied())
    }

    fn has_more_tiles_than(&self, _: u64) -> bool {
        false
    }

    fn into_patches(mut self, memory: &mut Reservation) -> Result<Vec<Patch>> {
        self.spare = Vec::new();
        let BoardLayout { top, rows, columns, .. } = self.layout;
        let corners = (top >> 5..=(top + rows as i64) >> 5)
            .flat_map(|y| (0..columns as usize).step_by(32).map(move |column| (column, y)));
        let count =
            corners.clone().filter(|(column, y)| !self.leaf(*column, *y).is_empty()).count();
        memory.grow(Patch::bytes(count as u64, self.is_coloured))?;
        let mut patches = Vec::with_capacity(count);
        patches.extend(corners.filter_map(|(column, y)| self.patch(column, y)));
        Ok(patches)
    }
}

/// Fails, and does not abort, if the system has less memory than the limit allows.
fn zeroed<T: Default>(length: usize, control: &Control) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(length).map_err(|_| control.out_of_memory())?;
    items.resize_with(length, T::default);
    Ok(items)
}
