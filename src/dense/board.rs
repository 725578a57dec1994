//! A finite grid as one bitmap, with room for the ring of cells around it.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::edges::{self, Cell, Seam, Span};
use super::{Field, Setting, Tile, blend, set_bits};
use crate::colour::Colour;
use crate::error::Result;
use crate::geometry::Point;
use crate::kernel::{Leaf, MIN_STRIDE, STRIP_ROWS};
use crate::rule::Grid;

/// About how many words are stepped at a time: few enough to be tidied while they are in the cache.
const BAND_WORDS: usize = 1 << 11;

/// Below this many words, waking the threads costs more than they save.
const PARALLEL_WORDS: usize = 1 << 16;

/// Colour makes a busy word at least this much slower.
const COLOUR_COST: usize = 8;

/// Where a grid lies in its bitmap. Row 0 is the top of the ring, and column 0 starts a tile.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    grid: Grid,
    /// The position on the plane of column 0 and row 0.
    left: i64,
    top: i64,
    /// The column of the grid's first cell.
    margin: u64,
    /// How many columns there are up to the end of the ring.
    columns: u64,
    /// The words in a row.
    stride: u64,
    /// The grid's rows in whole strips, and one more at each end.
    rows: u64,
}

impl Layout {
    pub(super) fn new(grid: &Grid) -> Self {
        let Point { x, y } = grid.corner();
        let [x, y] = [x, y].map(|start| start.to_i64().expect("a grid's sides fit in 64 bits"));
        let left = (x - 1) & !31;
        let margin = (x - left) as u64;
        let columns = margin + grid.width() + 1;
        let stride = columns.div_ceil(64).max(MIN_STRIDE as u64);
        let rows = grid.height().next_multiple_of(STRIP_ROWS as u64) + 2;
        Self { grid: *grid, left, top: y - 1, margin, columns, stride, rows }
    }

    pub(super) fn area_in_tiles(&self) -> u64 {
        (2 * self.stride).saturating_mul(self.rows.div_ceil(32))
    }

    /// Two bitmaps and a snapshot, the seams, and the same cells as tiles and as a pattern.
    pub(super) fn bytes(&self, is_coloured: bool) -> u64 {
        let [stride, columns, rows] = [self.stride, self.columns, self.rows].map(u128::from);
        let tiles = columns.div_ceil(32) * (rows.div_ceil(32) + 1);
        let colours = if is_coloured { tiles * 1024 * (4 + 3 * 3) } else { 0 };
        let seams = 2 * (columns + rows) * size_of::<Seam>() as u128;
        let bytes = 3 * 8 * stride * rows + 2 * tiles * size_of::<Tile>() as u128 + colours + seams;
        bytes.try_into().unwrap_or(u64::MAX)
    }

    /// The word that holds a cell. The kernel reads one word before the first row.
    fn word(&self, column: usize, row: usize) -> usize {
        1 + row * self.stride as usize + column / 64
    }

    fn colour_index(&self, column: usize, row: usize) -> usize {
        row * self.columns as usize + column
    }

    /// The grid's position, as `edges` counts, of column 0 and row 0.
    fn origin(&self) -> Cell {
        (-(self.margin as i64), -1)
    }

    /// The rows of the tiles at `y` that are on the grid: each as the tile and the bitmap count it.
    fn rows_of_tile(&self, y: i64) -> impl Iterator<Item = (usize, usize)> {
        let first = 32 * y - self.top;
        let inside = Span::new(first - 1, self.grid.height()).inside;
        set_bits(inside.into()).map(move |row| (row, (first + row as i64) as usize))
    }
}

pub(super) struct Board<'a> {
    setting: &'a Setting<'a>,
    layout: Layout,
    /// Between steps, all that is off the grid is clear.
    cells: Vec<u64>,
    spare: Vec<u64>,
    /// Empty without colour. A step writes only the colours of dead cells and reads only those of
    /// live ones, so one array serves both generations and every thread.
    colours: Vec<AtomicU32>,
    seams: Vec<Seam>,
    /// The words of a row that are not wholly on the grid, with the bits that are.
    partial_words: Vec<(usize, u64)>,
}

impl<'a> Board<'a> {
    /// Takes the cells out of `tiles`.
    pub(super) fn new(setting: &'a Setting, layout: Layout, tiles: &mut Vec<Tile>) -> Result<Self> {
        let words = layout.word(0, layout.rows as usize) + 1;
        let colours = layout.colour_index(0, layout.rows as usize);
        let inside = |half: usize| {
            u64::from(Span::new(layout.origin().0 + 32 * half as i64, layout.grid.width()).inside)
        };
        let masks =
            (0..layout.stride as usize).map(|n| (n, inside(2 * n) | inside(2 * n + 1) << 32));
        let mut board = Self {
            setting,
            layout,
            cells: zeroed(words, setting)?,
            spare: zeroed(words, setting)?,
            colours: zeroed(if setting.is_coloured { colours } else { 0 }, setting)?,
            seams: edges::all_seams(&layout.grid, layout.origin()),
            partial_words: masks.filter(|(_, mask)| *mask != u64::MAX).collect(),
        };
        for tile in tiles.iter() {
            setting.control.check()?;
            board.place(tile);
        }
        *tiles = Vec::new();
        Ok(board)
    }

    fn place(&mut self, tile: &Tile) {
        let [x, y] = [&tile.position.x, &tile.position.y]
            .map(|position| position.to_i64().expect("the tile is on the grid"));
        let column = (32 * x - self.layout.left) as usize;
        for (tile_row, row) in self.layout.rows_of_tile(y) {
            let cells = u64::from(tile.cells.0[tile_row]);
            self.cells[self.layout.word(column, row)] |= cells << (column % 64);
            if let Some(colours) = &tile.colours {
                set_bits(cells)
                    .for_each(|x| self.paint(column + x, row, colours[32 * tile_row + x]));
            }
        }
    }

    fn tile(&self, column: usize, y: i64) -> Option<Tile> {
        let mut cells = Leaf::default();
        for (tile_row, row) in self.layout.rows_of_tile(y) {
            cells.0[tile_row] = (self.cells[self.layout.word(column, row)] >> (column % 64)) as u32;
        }
        if cells == Leaf::default() {
            return None;
        }
        let colours = self.setting.is_coloured.then(|| {
            let mut colours = Box::new([Colour::WHITE; 1024]);
            for (tile_row, row) in self.layout.rows_of_tile(y) {
                for x in set_bits(cells.0[tile_row].into()) {
                    colours[32 * tile_row + x] = self.colour(column + x, row);
                }
            }
            colours
        });
        let position = Point::new((self.layout.left + column as i64) / 32, y);
        Some(Tile { position, cells, colours })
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
        let words = if self.setting.is_coloured { &self.cells[1..] } else { &[] };
        words.iter().enumerate().flat_map(move |(index, word)| {
            set_bits(*word).map(move |bit| self.colour(index % stride * 64 + bit, index / stride))
        })
    }

    fn fill_ring(&mut self) {
        for seam in &self.seams {
            let [(from_x, from_y), (to_x, to_y)] =
                [seam.from, seam.to].map(|(x, y)| (x as usize, y as usize));
            let live =
                seam.live_cells(self.cells[self.layout.word(from_x, from_y)] >> (from_x % 64));
            self.cells[self.layout.word(to_x, to_y)] |= live << (to_x % 64);
            if self.setting.is_coloured {
                set_bits(live)
                    .for_each(|x| self.paint(to_x + x, to_y, self.colour(from_x + x, from_y)));
            }
        }
    }

    /// Clears what is off the grid in whole rows, which start at row `first`.
    fn clip(&self, first: usize, rows: &mut [u64]) {
        for (row, words) in (first..).zip(rows.chunks_exact_mut(self.layout.stride as usize)) {
            if (1..=self.layout.grid.height() as usize).contains(&row) {
                self.partial_words.iter().for_each(|(index, mask)| words[*index] &= mask);
            } else {
                words.fill(0);
            }
        }
    }

    /// Computes the next generation of the rows from `first`.
    fn step_band(&self, first: usize, band: &mut [u64], is_odd: bool) -> Result<()> {
        self.setting.control.check()?;
        let stride = self.layout.stride as usize;
        let source = &self.cells[(first - 1) * stride..][..band.len() + 2 * (stride + 1)];
        self.setting.kernel.step_bitmap(source, stride, is_odd, band);
        self.clip(first, band);
        if self.setting.is_coloured {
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
        let rows = [row - 1, row, row + 1].map(|row| {
            let word = self.layout.word(column, row);
            let [west, centre, east] =
                [word - 1, word, word + 1].map(|n| u128::from(self.cells[n]));
            west >> 63 | centre << 1 | east << 65
        });
        for bit in set_bits(births) {
            let parent = |x, y| self.colour(column + bit + x - 1, row + y - 1);
            self.paint(
                column + bit,
                row,
                blend::newborn(rows.map(|row| (row >> bit) as u64), parent),
            );
        }
    }

    fn step_bands(&self, next: &mut [u64], is_odd: bool) -> Result<()> {
        let stride = self.layout.stride as usize;
        let band_rows = BAND_WORDS.div_ceil(stride).next_multiple_of(STRIP_ROWS);
        let step = |(index, band)| self.step_band(1 + index * band_rows, band, is_odd);
        let work = next.len() * if self.setting.is_coloured { COLOUR_COST } else { 1 };
        let size = band_rows * stride;
        if work >= PARALLEL_WORDS
            && let Some(pool) = self.setting.control.pool()
        {
            pool.install(|| next.par_chunks_mut(size).enumerate().try_for_each(step))
        } else {
            next.chunks_mut(size).enumerate().try_for_each(step)
        }
    }
}

impl Field for Board<'_> {
    type Snapshot = (Vec<u64>, Vec<Colour>);

    fn step(&mut self, is_odd: bool) -> Result<()> {
        self.fill_ring();
        let mut next = std::mem::take(&mut self.spare);
        let [start, end] = [1, self.layout.rows as usize - 1].map(|row| self.layout.word(0, row));
        let outcome = self.step_bands(&mut next[start..end], is_odd);
        if outcome.is_ok() {
            // The kernel writes neither the first row nor the last, where an old ring remains.
            next[..start].fill(0);
            next[end..].fill(0);
            self.spare = std::mem::replace(&mut self.cells, next);
        } else {
            let mut cells = std::mem::take(&mut self.cells);
            self.clip(0, &mut cells[1..]);
            (self.cells, self.spare) = (cells, next);
        }
        outcome
    }

    fn snapshot(&self) -> Self::Snapshot {
        (self.cells.clone(), self.live_colours().collect())
    }

    fn matches(&self, (cells, colours): &Self::Snapshot) -> bool {
        self.cells == *cells && self.live_colours().eq(colours.iter().copied())
    }

    fn is_outgrown(&self) -> bool {
        false
    }

    fn bytes(&self) -> u64 {
        self.layout.bytes(self.setting.is_coloured)
    }

    fn into_tiles(mut self) -> Vec<Tile> {
        self.spare = Vec::new();
        let Layout { top, rows, columns, .. } = self.layout;
        let corners = (top >> 5..=(top + rows as i64) >> 5)
            .flat_map(|y| (0..columns as usize).step_by(32).map(move |column| (column, y)));
        corners.filter_map(|(column, y)| self.tile(column, y)).collect()
    }
}

/// Fails, and does not abort, if the system has less memory than the limit allows.
fn zeroed<T: Default>(length: usize, setting: &Setting) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(length).map_err(|_| setting.control.out_of_memory())?;
    items.resize_with(length, T::default);
    Ok(items)
}
