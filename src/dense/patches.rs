//! The live area as linked tiles, so that cost follows the cells and not their bounding box.

use ahash::AHashMap;

use super::edges::{self, Seam, Span};
use super::{Field, Setting, Tile, blend, set_bits};
use crate::colour::Colour;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::kernel::{Leaf, MIN_STRIDE};

/// Stands for every missing neighbour. It is always empty.
const NOWHERE: usize = 0;

/// Empty patches linger this many generations, since most are soon needed again.
const SWEEP_INTERVAL: u32 = 64;

/// The kernel steps this many patches side by side, as a bitmap with a word for each.
const BATCH: usize = MIN_STRIDE;

/// In such a word, the patch's own cells start at this bit, between halves of its neighbours'.
const MARGIN: usize = 16;

/// A batch's rows with one more at each end, and the word that the kernel reads beyond each.
type Window = [u64; 34 * BATCH + 2];

struct Patch {
    tile: Tile,
    /// The next generation, until every patch has read this one.
    next: Leaf,
    /// The generation before, with its share of the ring around the grid.
    previous: Leaf,
    /// Whether a cell in it or beside it has changed. If none has, `next` still holds.
    is_awake: bool,
    /// The 3x3 patches around this one, row by row.
    neighbours: [usize; 9],
    /// Which columns and rows are on the grid.
    columns: u32,
    rows: u32,
    seams: Vec<Seam>,
}

impl Patch {
    fn is_empty(&self) -> bool {
        self.tile.cells == Leaf::default()
    }

    /// Clears what is off the grid.
    fn clip(&self, mut cells: Leaf) -> Leaf {
        if self.columns & self.rows != u32::MAX {
            for (y, row) in cells.0.iter_mut().enumerate() {
                *row &= if self.rows >> y & 1 == 1 { self.columns } else { 0 };
            }
        }
        cells
    }

    fn live_colours(&self) -> impl Iterator<Item = Colour> {
        self.tile.colours.iter().flat_map(|colours| {
            let rows = self.tile.cells.0.iter().zip(colours.chunks_exact(32));
            rows.flat_map(|(cells, colours)| set_bits((*cells).into()).map(|x| colours[x]))
        })
    }
}

/// The list of patches may be half empty, and the snapshot and the pattern have the cells again.
pub(super) fn bytes_for(patches: u64, is_coloured: bool) -> u64 {
    let colours = if is_coloured { size_of::<[Colour; 1024]>() } else { 0 };
    patches.saturating_mul(3 * (size_of::<Patch>() + colours) as u64)
}

pub(super) struct Patches<'a> {
    setting: &'a Setting<'a>,
    patches: Vec<Patch>,
    by_position: AHashMap<Point, usize>,
    /// With more patches than this, a board would be faster.
    room: u64,
    generations_since_sweep: u32,
}

impl<'a> Patches<'a> {
    /// Takes the cells out of `tiles`.
    pub(super) fn new(setting: &'a Setting, room: u64, tiles: &mut Vec<Tile>) -> Result<Self> {
        let (patches, by_position) = (Vec::new(), AHashMap::new());
        let mut field = Self { setting, patches, by_position, room, generations_since_sweep: 0 };
        field.push(Point::default())?;
        // The colours move last, so that an interruption leaves the tiles whole.
        for tile in tiles.iter() {
            setting.control.check()?;
            field.patch_at(tile.position.clone())?;
        }
        for (patch, tile) in field.patches[1..].iter_mut().zip(std::mem::take(tiles)) {
            patch.tile = tile;
        }
        Ok(field)
    }

    /// Adds an empty patch, with no links.
    fn push(&mut self, position: Point) -> Result<()> {
        let control = self.setting.control;
        if self.bytes() > control.memory_limit() || self.patches.try_reserve(1).is_err() {
            return Err(control.out_of_memory());
        }
        let (mut columns, mut rows, mut seams) = (u32::MAX, u32::MAX, Vec::new());
        if let Some(grid) = self.setting.rule.grid() {
            // Along a tube, every position is like any other.
            let from_corner = |tile: &Int, corner: &Int, side: u64| match side {
                0 => 0,
                _ => ((tile << 5) - corner).to_i64().expect("the patch is by the grid"),
            };
            let i = from_corner(&position.x, &grid.corner().x, grid.width());
            let j = from_corner(&position.y, &grid.corner().y, grid.height());
            (columns, rows) =
                (Span::new(i, grid.width()).inside, Span::new(j, grid.height()).inside);
            seams = edges::seams_from_tile(grid, (i, j));
        }
        let colours = self.setting.is_coloured.then(|| Box::new([Colour::WHITE; 1024]));
        let tile = Tile { position, cells: Leaf::default(), colours };
        let (next, previous, neighbours) = (Leaf::default(), Leaf::default(), [NOWHERE; 9]);
        let is_awake = false;
        self.patches.push(Patch {
            tile,
            next,
            previous,
            is_awake,
            neighbours,
            columns,
            rows,
            seams,
        });
        Ok(())
    }

    /// The patch at a position, which is made if need be.
    fn patch_at(&mut self, position: Point) -> Result<usize> {
        if let Some(index) = self.by_position.get(&position) {
            return Ok(*index);
        }
        let index = self.patches.len();
        self.push(position.clone())?;
        self.by_position.insert(position, index);
        for place in 0..9 {
            if let Some(&other) = self.by_position.get(&self.position_beside(index, place)) {
                self.patches[index].neighbours[place] = other;
                self.patches[other].neighbours[8 - place] = index;
            }
        }
        Ok(index)
    }

    fn position_beside(&self, index: usize, place: usize) -> Point {
        let place = place as i64;
        &self.patches[index].tile.position + &Point::new(place % 3 - 1, place / 3 - 1)
    }

    /// Drops the patches that have been empty for two generations.
    fn sweep(&mut self) {
        let mut new_indices = vec![NOWHERE; self.patches.len()];
        let (mut index, mut kept) = (0, 0);
        self.patches.retain(|patch| {
            let stays = index == NOWHERE || !patch.is_empty() || patch.previous != Leaf::default();
            if stays {
                new_indices[index] = kept;
                kept += 1;
            }
            index += 1;
            stays
        });
        for patch in &mut self.patches {
            patch.neighbours = patch.neighbours.map(|old| new_indices[old]);
        }
        self.by_position.retain(|_, index| {
            *index = new_indices[*index];
            *index != NOWHERE
        });
    }

    /// Copies a patch's cells on the edge of the grid to where they are seen outside it.
    fn fill_ring(&mut self, index: usize) -> Result<()> {
        for number in 0..self.patches[index].seams.len() {
            let Patch { tile, seams, .. } = &self.patches[index];
            let seam = seams[number];
            let (x, y) = (seam.from.0 as usize, seam.from.1 as usize);
            let live = seam.live_cells(u64::from(tile.cells.0[y]) >> x);
            if live == 0 {
                continue;
            }
            let target =
                self.patch_at(&tile.position + &Point::new(seam.to.0 >> 5, seam.to.1 >> 5))?;
            let (to_x, to_y) = (seam.to.0 as usize % 32, seam.to.1 as usize % 32);
            self.patches[target].tile.cells.0[to_y] |= (live << to_x) as u32;
            if self.setting.is_coloured {
                for bit in set_bits(live) {
                    self.paint(target, to_x + bit, to_y, self.colour(index, x + bit, y));
                }
            }
        }
        Ok(())
    }

    /// Wakes the patches that a change in this one touches, and makes any that are missing.
    fn wake_neighbours(&mut self, index: usize) -> Result<()> {
        let alternates = self.setting.rule.alternates();
        let Patch { tile, previous, .. } = &mut self.patches[index];
        // Where the rule itself alternates, a cell that stayed is no less new.
        let stayed = if alternates { u32::MAX } else { 0 };
        let changed: [u32; 32] =
            std::array::from_fn(|y| (tile.cells.0[y] ^ previous.0[y]) | (tile.cells.0[y] & stayed));
        *previous = tile.cells;
        let sides = |row: u32| u64::from(row & 1 | u32::from(row != 0) << 1 | row >> 31 << 2);
        let any_row = changed.iter().fold(0, |any, row| any | row);
        for place in set_bits(sides(changed[0]) | sides(any_row) << 3 | sides(changed[31]) << 6) {
            let neighbour = match self.patches[index].neighbours[place] {
                NOWHERE => self.patch_at(self.position_beside(index, place))?,
                neighbour => neighbour,
            };
            self.patches[neighbour].is_awake = true;
        }
        Ok(())
    }

    fn colour(&self, index: usize, x: usize, y: usize) -> Colour {
        self.patches[index].tile.colours.as_ref().map_or(Colour::WHITE, |all| all[32 * y + x])
    }

    fn paint(&mut self, index: usize, x: usize, y: usize, colour: Colour) {
        if let Some(colours) = &mut self.patches[index].tile.colours {
            colours[32 * y + x] = colour;
        }
    }

    /// Puts a patch and the cells around it in one column of the window.
    fn gather(&self, index: usize, column: usize, window: &mut Window) {
        let neighbours = &self.patches[index].neighbours;
        let cells = |place: usize| &self.patches[neighbours[place]].tile.cells.0;
        let join = |west: u32, centre: u32, east: u32| {
            u64::from(west) >> MARGIN
                | u64::from(centre) << MARGIN
                | u64::from(east) << (32 + MARGIN)
        };
        window[1 + column] = join(cells(0)[31], cells(1)[31], cells(2)[31]);
        let (west, centre, east) = (cells(3), cells(4), cells(5));
        for y in 0..32 {
            window[1 + (y + 1) * BATCH + column] = join(west[y], centre[y], east[y]);
        }
        window[1 + 33 * BATCH + column] = join(cells(6)[0], cells(7)[0], cells(8)[0]);
    }

    /// Colours the newborns in place, since no colour of a dead cell is ever read.
    fn colour_births(&mut self, index: usize, column: usize, window: &Window) {
        let Patch { tile, next, neighbours, .. } = &self.patches[index];
        let births: [u32; 32] = std::array::from_fn(|y| next.0[y] & !tile.cells.0[y]);
        let neighbours = *neighbours;
        for (y, births) in births.into_iter().enumerate().filter(|(_, births)| *births != 0) {
            for x in set_bits(births.into()) {
                let rows =
                    [y, y + 1, y + 2].map(|y| window[1 + y * BATCH + column] >> (MARGIN + x - 1));
                let colour = blend::newborn(rows, |across, down| {
                    // Counted from the corner of the patch to the north-west.
                    let (x, y) = (31 + x + across, 31 + y + down);
                    self.colour(neighbours[y / 32 * 3 + x / 32], x % 32, y % 32)
                });
                self.paint(index, x, y, colour);
            }
        }
    }

    fn for_each_patch(&mut self, visit: impl Fn(&mut Self, usize) -> Result<()>) -> Result<()> {
        for index in 1..self.patches.len() {
            self.setting.control.check()?;
            visit(self, index)?;
        }
        Ok(())
    }

    /// Works out `next` for every patch.
    fn look_ahead(&mut self, is_odd: bool) -> Result<()> {
        if self.setting.rule.grid().is_some() {
            self.for_each_patch(Self::fill_ring)?;
        }
        self.for_each_patch(Self::wake_neighbours)?;
        let (mut window, mut stepped): (Window, _) = ([0; _], [0; 32 * BATCH]);
        let count = self.patches.len();
        let wakes = |index: &usize| std::mem::take(&mut self.patches[*index].is_awake);
        let awake: Vec<usize> = (1..count).filter(wakes).collect();
        for batch in awake.chunks(BATCH) {
            self.setting.control.check()?;
            let batch = batch.iter().copied().enumerate();
            batch.clone().for_each(|(column, index)| self.gather(index, column, &mut window));
            self.setting.kernel.step_bitmap(&window, BATCH, is_odd, &mut stepped);
            for (column, index) in batch {
                let next = std::array::from_fn(|y| (stepped[y * BATCH + column] >> MARGIN) as u32);
                self.patches[index].next = self.patches[index].clip(Leaf(next));
                if self.setting.is_coloured {
                    self.colour_births(index, column, &window);
                }
            }
        }
        Ok(())
    }

    fn live_patches(&self) -> impl Iterator<Item = &Patch> {
        self.patches.iter().filter(|patch| !patch.is_empty())
    }
}

impl Field for Patches<'_> {
    type Snapshot = Vec<(Point, Leaf, Vec<Colour>)>;

    fn step(&mut self, is_odd: bool) -> Result<()> {
        self.setting.control.check()?;
        let outcome = self.look_ahead(is_odd);
        for patch in &mut self.patches {
            patch.tile.cells =
                if outcome.is_ok() { patch.next } else { patch.clip(patch.tile.cells) };
        }
        self.generations_since_sweep = (self.generations_since_sweep + 1) % SWEEP_INTERVAL;
        if self.generations_since_sweep == 0 {
            self.sweep();
        }
        outcome
    }

    fn snapshot(&self) -> Self::Snapshot {
        let copy = |patch: &Patch| {
            (patch.tile.position.clone(), patch.tile.cells, patch.live_colours().collect())
        };
        self.live_patches().map(copy).collect()
    }

    fn matches(&self, snapshot: &Self::Snapshot) -> bool {
        let now = |position| &self.patches[*self.by_position.get(position).unwrap_or(&NOWHERE)];
        // The newest patches are the likeliest to have changed.
        snapshot.iter().rev().all(|(position, cells, _)| now(position).tile.cells == *cells)
            && self.live_patches().count() == snapshot.len()
            && (snapshot.iter()).all(|(position, _, colours)| {
                now(position).live_colours().eq(colours.iter().copied())
            })
    }

    fn is_outgrown(&self) -> bool {
        self.patches.len() as u64 > self.room
    }

    fn bytes(&self) -> u64 {
        bytes_for(self.patches.len() as u64, self.setting.is_coloured)
    }

    fn into_tiles(self) -> Vec<Tile> {
        self.patches.into_iter().filter(|patch| !patch.is_empty()).map(|patch| patch.tile).collect()
    }
}
