//! Cells on the plane, in tiles that are computed only while something near them changes.
//!
//! A tile has two layers of 26x26 cells, the second three cells south-east of the first. A step of
//! up to three generations makes one layer from the other, as `kernel::window` describes. So a
//! tile's new cells replace those of two steps before. If they are the same, nothing that reads
//! them needs computing again, and it *sleeps*. With steps of three generations, that goes for
//! everything of period 1, 2, 3 or 6, which is nearly all ash.

use std::sync::Arc;

use ahash::AHashMap;

use super::position::Position;
use super::tile_set::{NO_TILE, TileSet};
use crate::control::{Control, Reservation};
use crate::error::Result;
use crate::kernel::{Core, Kernel, Leaf, Readers, Towards, Windows};
use crate::rule::Transition;

/// From a tile to those that its second layer is made from, in the kernel's order.
const NEIGHBOURS: [Position; 3] = [Position::new(1, 0), Position::new(0, 1), Position::new(1, 1)];

/// How many tiles are computed between looks at the interrupt flag.
const BATCH: usize = 1 << 12;

/// Room is made, and empty tiles are freed, for at least this many at a time.
const FEW_TILES: usize = 64;

/// Computing this many tiles takes as long as one unit of [`Control::spend`].
pub(super) const TILES_PER_UNIT: usize = 4;

struct Layer {
    cores: Vec<Core>,
    /// For each tile, the three whose other layer its core is made from. They are also the three
    /// whose other layer is made from its core.
    neighbours: Vec<[u32; 3]>,
    /// The generations and the parity of the step that made the layer, if one did. Another such
    /// step would change no core but those of `awake`.
    made_by: Option<(u32, bool)>,
    awake: TileSet,
    /// The tiles whose core has changed since [`Field::take_changed`].
    changed: TileSet,
}

/// See the module. After an error, the cells are still those of [`Field::time`], but the field must
/// be cleared before it is stepped again.
pub(crate) struct Field {
    kernel: Arc<Kernel>,
    alternates: bool,
    time: u64,
    layers: [Layer; 2],
    /// The layer that has the present cells.
    present: usize,
    /// Tile (i, j) has its first layer at the cell (26i, 26j).
    positions: Vec<Position>,
    tiles_by_position: AHashMap<Position, u32>,
    free: Vec<u32>,
    frees_tiles: bool,
    /// With this many tiles in use, it is time to free the empty ones.
    next_sweep: usize,
    /// For each tile being computed, who reads what changed in it. It has room for every tile.
    changes: Vec<Readers>,
    memory: Reservation,
}

impl Field {
    /// The longest step.
    pub(crate) const STRIDE: u32 = Core::MARGIN as u32;

    /// The layers, with one list of cores twice while it moves; the position; a half-full map.
    pub(crate) const BYTES_PER_TILE: u64 = (3 * size_of::<Core>()
        + 2 * (size_of::<[u32; 3]>() + 2 * TileSet::BYTES_PER_TILE)
        + size_of::<(Position, u32, Readers)>()
        + 2 * size_of::<(Position, u32)>()) as u64;

    /// An empty field at time 0, with the transitions from even and from odd times.
    pub(crate) fn new(transitions: [Transition; 2], control: &Control) -> Result<Self> {
        let layer = || Layer {
            cores: vec![Core::EMPTY],
            neighbours: vec![[NO_TILE; 3]],
            made_by: None,
            awake: TileSet::new(),
            changed: TileSet::new(),
        };
        Ok(Self {
            kernel: Kernel::of(transitions),
            alternates: transitions[0] != transitions[1],
            time: 0,
            layers: [layer(), layer()],
            present: 0,
            positions: vec![Position::default()],
            tiles_by_position: AHashMap::new(),
            free: Vec::new(),
            frees_tiles: true,
            next_sweep: 4 * FEW_TILES,
            changes: vec![0],
            memory: control.reserve(0)?,
        })
    }

    /// Starts again with no cells at time 0, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        for layer in &mut self.layers {
            layer.cores.truncate(1);
            layer.neighbours.truncate(1);
            layer.made_by = None;
            layer.awake.clear();
            layer.changed.clear();
        }
        self.positions.truncate(1);
        self.tiles_by_position.clear();
        self.free.clear();
        (self.time, self.present, self.next_sweep) = (0, 0, 4 * FEW_TILES);
    }

    /// Generations since the start.
    #[inline]
    pub(crate) fn time(&self) -> u64 {
        self.time
    }

    /// How many tiles are in use. Some of them are empty.
    #[inline]
    pub(crate) fn tile_count(&self) -> usize {
        self.tiles_by_position.len()
    }

    /// From now on no tile is freed, so each keeps its number until the field is cleared.
    pub(crate) fn keep_empty_tiles(&mut self) {
        self.frees_tiles = false;
    }

    /// Brings a cell to life, before the first step.
    pub(crate) fn add_cell(&mut self, cell: Position) -> Result<()> {
        let (tile, x, y) = self.locate(cell, 0)?;
        let core = &mut self.layers[0].cores[tile as usize];
        core.flip(y, !core.row(y) & 1 << x);
        self.layers[0].changed.insert_if(tile, true);
        Ok(())
    }

    /// Inverts some of the present cells between steps, and visits the tiles that have them. It is
    /// quickest if neighbours come together.
    pub(crate) fn flip_cells(
        &mut self,
        cells: impl Iterator<Item = Position>,
        mut visit: impl FnMut(u32),
    ) -> Result<()> {
        let (mut cells, layer) = (cells.peekable(), self.present);
        while let Some(first) = cells.peek() {
            let tile = self.tile_at(position_of(*first, layer))?;
            let (corner, mut flipped) = (self.corner(tile, layer), Core::EMPTY);
            let is_inside = |at: i64| (0..Core::SIDE as i64).contains(&at);
            while let Some(cell) =
                cells.next_if(|cell| is_inside(cell.x - corner.x) && is_inside(cell.y - corner.y))
            {
                let Position { x, y } = cell - corner;
                flipped.flip(y as usize, 1 << x);
            }
            let Layer { cores, awake, changed, .. } = &mut self.layers[layer];
            cores[tile as usize] = cores[tile as usize] ^ flipped;
            // The core is no longer what its sources make, even if they stay as they are.
            awake.insert_if(tile, true);
            changed.insert_if(tile, true);
            visit(tile);
            self.wake(tile, layer, flipped.readers(towards(layer)))?;
        }
        Ok(())
    }

    /// Empties both layers of a tile, and wakes nothing. So before the next step, the same must be
    /// done to every tile near it that has cells.
    pub(crate) fn erase(&mut self, tile: u32) {
        self.layers.iter_mut().for_each(|layer| layer.cores[tile as usize] = Core::EMPTY);
    }

    /// Brings to life the cells of a leaf whose top-left cell is `corner`, before the first step.
    pub(crate) fn add_leaf(&mut self, corner: Position, leaf: &Leaf) -> Result<()> {
        for position in corner.overlapped::<{ Core::SIDE }>(32) {
            let by = corner - corner_of(position, 0);
            let part = Core::from_leaf(&leaf.shifted(by.x, by.y));
            if !part.is_empty() {
                let tile = self.tile_at(position)?;
                let core = &mut self.layers[0].cores[tile as usize];
                *core = *core | part;
                self.layers[0].changed.insert_if(tile, true);
            }
        }
        Ok(())
    }

    /// The live cells, in no order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Position> {
        self.live_tiles().flat_map(|tile| {
            let corner = self.corner(tile, self.present);
            self.core(tile, self.present).live_cells().map(move |(x, y)| corner.offset(x, y))
        })
    }

    /// A tile's present core, with its top-left cell.
    #[inline]
    pub(crate) fn core_of(&self, tile: u32) -> (Position, &Core) {
        (self.corner(tile, self.present), self.core(tile, self.present))
    }

    /// Like [`Field::core_of`], for the cells of one step before.
    #[inline]
    pub(crate) fn earlier_core_of(&self, tile: u32) -> (Position, &Core) {
        (self.corner(tile, 1 - self.present), self.core(tile, 1 - self.present))
    }

    /// Advances by any number of generations, and tells how many tiles it computed. A step that is
    /// not as long as the one two before it wakes every tile.
    pub(crate) fn advance(&mut self, mut generations: u64, control: &Control) -> Result<u64> {
        let mut computed = 0;
        while generations > 0 {
            let stride = generations.min(Self::STRIDE.into());
            self.begin_step(stride as u32)?;
            computed += self.computing().len() as u64;
            self.compute(control)?;
            self.end_step()?;
            generations -= stride;
        }
        Ok(computed)
    }

    /// The layer that has the present cells. The other one is what a step makes.
    #[inline]
    pub(super) fn present(&self) -> usize {
        self.present
    }

    /// Every tile is below this.
    #[inline]
    pub(super) fn tile_limit(&self) -> usize {
        self.positions.len()
    }

    pub(super) fn live_tiles(&self) -> impl Iterator<Item = u32> {
        let cores = (0..).zip(&self.layers[self.present].cores);
        cores.filter(|(_, core)| !core.is_empty()).map(|(tile, _)| tile)
    }

    #[inline]
    pub(super) fn core(&self, tile: u32, layer: usize) -> &Core {
        &self.layers[layer].cores[tile as usize]
    }

    /// The top-left cell of a core.
    #[inline]
    pub(super) fn corner(&self, tile: u32, layer: usize) -> Position {
        corner_of(self.positions[tile as usize], layer)
    }

    /// The tile whose core in `layer` has this cell, if it has been made.
    pub(super) fn find(&self, cell: Position, layer: usize) -> Option<u32> {
        self.tiles_by_position.get(&position_of(cell, layer)).copied()
    }

    /// The tile whose core in `layer` has this cell, and the cell's column and row in it.
    pub(super) fn locate(&mut self, cell: Position, layer: usize) -> Result<(u32, usize, usize)> {
        let position = position_of(cell, layer);
        let Position { x, y } = cell - corner_of(position, layer);
        Ok((self.tile_at(position)?, x as usize, y as usize))
    }

    /// The tiles whose present cores a tile's next core is made from, starting with itself.
    #[inline]
    pub(super) fn sources(&self, tile: u32) -> [u32; 4] {
        let [beside, vertical, diagonal] = self.layers[1 - self.present].neighbours[tile as usize];
        [tile, beside, vertical, diagonal]
    }

    /// Visits each tile whose present core may not be what it was at the last call for this layer.
    /// Meanwhile the tile may have been freed, and used again elsewhere.
    pub(crate) fn take_changed(
        &mut self,
        mut visit: impl FnMut(u32, Position, &Core) -> Result<()>,
    ) -> Result<()> {
        let Layer { cores, changed, .. } = &mut self.layers[self.present];
        for tile in changed.members() {
            let corner = corner_of(self.positions[*tile as usize], self.present);
            visit(*tile, corner, &cores[*tile as usize])?;
        }
        changed.clear();
        Ok(())
    }

    /// Like [`Field::take_changed`], for the layer of one step before.
    pub(crate) fn take_changed_earlier(&mut self, mut visit: impl FnMut(u32, Position, &Core)) {
        let layer = 1 - self.present;
        for tile in self.layers[layer].changed.members() {
            visit(*tile, self.corner(*tile, layer), self.core(*tile, layer));
        }
        self.layers[layer].changed.clear();
    }

    /// The first of the three parts of a step. It settles which tiles are to be computed.
    pub(super) fn begin_step(&mut self, generations: u32) -> Result<()> {
        if self.frees_tiles && self.tile_count() >= self.next_sweep {
            self.free_empty_tiles();
        }
        let (present, next) = (self.present, 1 - self.present);
        let step = Some((generations, self.alternates && self.time % 2 == 1));
        if std::mem::replace(&mut self.layers[next].made_by, step) != step {
            for tile in 0..self.tile_limit() as u32 {
                let is_live = !self.core(tile, next).is_empty();
                self.layers[next].awake.insert_if(tile, is_live);
                self.wake(tile, present, self.core(tile, present).readers(towards(present)))?;
            }
        }
        Ok(())
    }

    /// The tiles of the step that is under way.
    #[inline]
    pub(super) fn computing(&self) -> &[u32] {
        self.layers[1 - self.present].awake.members()
    }

    /// The tiles of the step that has just ended.
    pub(super) fn just_computed(&self) -> &[u32] {
        self.layers[self.present].awake.former_members()
    }

    /// The second part of a step, which makes the next cores.
    pub(super) fn compute(&mut self, control: &Control) -> Result<()> {
        let towards = towards(1 - self.present);
        let [present, next] = present_and_next(&mut self.layers, self.present);
        let (generations, starts_odd) = next.made_by.expect("the step has begun");
        control.check()?;
        for (tiles, changes) in
            next.awake.members().chunks(BATCH).zip(self.changes.chunks_mut(BATCH))
        {
            control.spend(tiles.len().div_ceil(TILES_PER_UNIT))?;
            let windows = Windows {
                towards,
                generations,
                tiles,
                neighbours: &next.neighbours,
                sources: &present.cores,
                targets: &mut next.cores,
                changes,
            };
            self.kernel.advance_windows(windows, starts_odd);
        }
        Ok(())
    }

    /// Corrects what was computed for the tile at this place of [`Field::computing`]. `changed` has
    /// the cells that differ in any way from two steps before.
    #[inline]
    pub(super) fn amend(&mut self, place: usize, core: Core, changed: &Core) {
        let (tile, next) = (self.computing()[place], 1 - self.present);
        self.layers[next].cores[tile as usize] = core;
        self.changes[place] = changed.readers(towards(next));
    }

    /// The last part of a step. It wakes the readers of what changed, and the next cores become the
    /// present ones.
    pub(super) fn end_step(&mut self) -> Result<()> {
        let mut place = 0;
        loop {
            let [present, next] = present_and_next(&mut self.layers, self.present);
            let Some(stop) = wake_existing(next, &mut present.awake, &self.changes, place) else {
                break;
            };
            place = stop;
            let tile = next.awake.members()[place];
            self.make_readers(tile, 1 - self.present, self.changes[place])?;
        }
        self.present = 1 - self.present;
        let made_by = self.layers[self.present].made_by;
        self.time += made_by.map_or(0, |(generations, _)| u64::from(generations));
        Ok(())
    }

    /// Sets one of the present cells, and wakes its readers even if it was so already.
    pub(super) fn overwrite(
        &mut self,
        (tile, x, y): (u32, usize, usize),
        is_alive: bool,
    ) -> Result<()> {
        let mut cell = Core::EMPTY;
        cell.flip(y, 1 << x);
        let core = &mut self.layers[self.present].cores[tile as usize];
        core.flip(y, (core.row(y) ^ u32::from(is_alive) << x) & 1 << x);
        self.wake(tile, self.present, cell.readers(towards(self.present)))
    }

    /// Wakes some readers of a tile's core in `layer`.
    fn wake(&mut self, tile: u32, layer: usize, readers: Readers) -> Result<()> {
        self.make_readers(tile, layer, readers)?;
        let [beside, vertical, diagonal] = self.layers[layer].neighbours[tile as usize];
        self.layers[1 - layer].awake.insert_all([tile, beside, vertical, diagonal], readers);
        Ok(())
    }

    fn make_readers(&mut self, tile: u32, layer: usize, readers: Readers) -> Result<()> {
        for (side, neighbour) in
            self.layers[layer].neighbours[tile as usize].into_iter().enumerate()
        {
            if neighbour == NO_TILE && readers >> (side + 1) & 1 == 1 {
                self.tile_at(beside(self.positions[tile as usize], layer, side))?;
            }
        }
        Ok(())
    }

    /// The tile at a position, which is made if need be.
    fn tile_at(&mut self, position: Position) -> Result<u32> {
        if let Some(tile) = self.tiles_by_position.get(&position) {
            return Ok(*tile);
        }
        let tile = self.free.pop().map_or_else(|| self.push_tile(), Ok)?;
        self.positions[tile as usize] = position;
        self.tiles_by_position.insert(position, tile);
        for layer in 0..2 {
            for side in 0..3 {
                if let Some(&other) = self.tiles_by_position.get(&beside(position, layer, side)) {
                    self.layers[layer].neighbours[tile as usize][side] = other;
                    self.layers[1 - layer].neighbours[other as usize][side] = tile;
                }
            }
        }
        Ok(tile)
    }

    fn push_tile(&mut self) -> Result<u32> {
        let count = self.tile_limit();
        if count == self.changes.len() {
            let more = FEW_TILES.max(count / 2);
            // Tiles are numbered in 32 bits, and no budget has room for `u64::MAX`.
            let bytes =
                u32::try_from(count + more).map(|room| u64::from(room) * Self::BYTES_PER_TILE);
            self.memory.resize(bytes.unwrap_or(u64::MAX))?;
            for layer in &mut self.layers {
                layer.cores.reserve_exact(more);
                layer.neighbours.reserve_exact(more);
                layer.awake.grow(count + more);
                layer.changed.grow(count + more);
            }
            self.positions.reserve_exact(more);
            self.changes.resize(count + more, 0);
        }
        for layer in &mut self.layers {
            layer.cores.push(Core::EMPTY);
            layer.neighbours.push([NO_TILE; 3]);
        }
        self.positions.push(Position::default());
        Ok(count as u32)
    }

    /// Frees the tiles that are empty and asleep, such as those that ships leave behind.
    fn free_empty_tiles(&mut self) {
        self.tiles_by_position.retain(|_, &mut tile| {
            let is_used = |layer: &Layer| {
                layer.awake.contains(tile) || !layer.cores[tile as usize].is_empty()
            };
            if self.layers.iter().any(is_used) {
                return true;
            }
            for layer in 0..2 {
                let neighbours = std::mem::take(&mut self.layers[layer].neighbours[tile as usize]);
                for (side, other) in neighbours.into_iter().enumerate() {
                    self.layers[1 - layer].neighbours[other as usize][side] = NO_TILE;
                }
            }
            self.free.push(tile);
            false
        });
        // The map's order differs from run to run, and what is counted must not.
        self.free.sort_unstable_by(|one, other| other.cmp(one));
        self.next_sweep = self.tile_count() + (self.tile_count() / 2).max(4 * FEW_TILES);
    }
}

#[inline]
pub(super) fn present_and_next<T>(layers: &mut [T; 2], present: usize) -> [&mut T; 2] {
    let [first, second] = layers;
    if present == 0 { [first, second] } else { [second, first] }
}

/// Wakes the readers of the tiles that were computed, from `place` on, and puts those tiles to
/// sleep. Stops at the first with a reader that is yet to be made, and gives its place.
#[inline(never)]
fn wake_existing(
    made: &mut Layer,
    awake: &mut TileSet,
    changes: &[Readers],
    place: usize,
) -> Option<usize> {
    let (mut awake, mut changed) = (awake.inserter(), made.changed.inserter());
    let neighbours = &made.neighbours[..];
    made.awake.drain_from(place, |place, tile| {
        let ([beside, vertical, diagonal], readers) = (neighbours[tile as usize], changes[place]);
        // Any change has the tile itself among its readers.
        changed.insert_all([tile], readers & 1);
        awake.insert_all([tile, beside, vertical, diagonal], readers)
    })
}

/// Where the tiles lie that a layer is made from.
#[inline]
pub(super) fn towards(layer: usize) -> Towards {
    [Towards::NorthWest, Towards::SouthEast][layer]
}

fn beside(position: Position, layer: usize, side: usize) -> Position {
    if layer == 1 { position + NEIGHBOURS[side] } else { position - NEIGHBOURS[side] }
}

#[inline]
fn corner_of(position: Position, layer: usize) -> Position {
    position.map(|at| at * Core::SIDE as i64 + (layer * Core::MARGIN) as i64)
}

#[inline]
fn position_of(cell: Position, layer: usize) -> Position {
    cell.map(|at| (at - (layer * Core::MARGIN) as i64).div_euclid(Core::SIDE as i64))
}
