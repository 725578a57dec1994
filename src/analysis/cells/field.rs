//! Runs a small pattern on the kernel with no tree, and keeps its population up to date.
//!
//! The kernel turns four leaves into the one at their centre, so there are two layers of leaves,
//! half a leaf apart, and each step makes one layer from the other. A leaf is worked out again
//! only if what it depends on differs from two steps before. Ash therefore costs nothing.

use ahash::AHashMap;

use super::{Cell, Physics};
use crate::control::Control;
use crate::error::Result;
use crate::kernel::{Kernel, Leaf};

/// A step needs this many leaves at a time to be worth a call, and more would leave the cache.
const BATCH: usize = 32;

/// Tiles are never freed, so this bounds the memory, at about 25 MB.
const MAX_TILES: usize = 1 << 16;

/// The index of a tile that stays empty, and stands for every tile that has not been made.
const NONE: u32 = 0;

/// The four tiles of a block, as steps from the first: NW, NE, SW, SE.
const QUARTERS: [Cell; 4] = [Cell::new(0, 0), Cell::new(1, 0), Cell::new(0, 1), Cell::new(1, 1)];

#[derive(Clone, Default)]
struct Tile {
    position: Cell,
    /// For each layer, the tiles whose leaves in that layer make this tile's leaf in the other.
    /// They are also the tiles whose leaves in that layer depend on this tile's in the other.
    block: [[u32; 4]; 2],
    population: [u16; 2],
    /// Whether the tile waits in the queue of each layer.
    is_queued: [bool; 2],
}

/// Cells on the infinite plane that advance by a fixed number of generations at a time.
pub(in crate::analysis) struct Field {
    kernel: std::sync::Arc<Kernel>,
    stride: u32,
    /// A dependant covers one quarter of a leaf, and feels changes a stride beyond that: in the
    /// upper or the lower of these rows, and the left or the right of these columns.
    felt_rows: [Leaf; 2],
    felt_columns: [u32; 2],
    steps: u64,
    tiles: Vec<Tile>,
    /// Tile (i, j) has its first leaf at (32i, 32j), and its second at (32i + 16, 32j + 16).
    leaves: Vec<[Leaf; 2]>,
    index: AHashMap<Cell, u32>,
    /// For each layer, the tiles whose leaf is out of date.
    queues: [Vec<u32>; 2],
    population: [u64; 2],
    centres: Vec<Leaf>,
}

impl Field {
    /// An empty field whose steps are of `stride` generations, from 1 to 16.
    pub(in crate::analysis) fn new(physics: &Physics, stride: u32) -> Self {
        let felt_columns = [u32::MAX >> (16 - stride), u32::MAX << (16 - stride)];
        let rows = |felt: u32| Leaf(std::array::from_fn(|row| (felt >> row & 1) * u32::MAX));
        Self {
            felt_rows: felt_columns.map(rows),
            felt_columns,
            kernel: Kernel::of(physics.transitions),
            stride,
            steps: 0,
            tiles: Vec::new(),
            leaves: Vec::new(),
            index: AHashMap::new(),
            queues: Default::default(),
            population: [0; 2],
            centres: vec![Leaf::default(); BATCH],
        }
    }

    /// Starts again at time 0 with these cells.
    pub(in crate::analysis) fn load(&mut self, cells: &[Cell]) {
        self.tiles.clear();
        self.tiles.push(Tile::default());
        self.leaves.clear();
        self.leaves.push(Default::default());
        self.index.clear();
        self.queues.iter_mut().for_each(Vec::clear);
        (self.steps, self.population) = (0, [cells.len() as u64, 0]);
        for row in cells.chunk_by(|one, other| tile_of(*one) == tile_of(*other)) {
            let tile = self.tile_at(tile_of(row[0]));
            for cell in row {
                self.leaves[tile as usize][0].0[cell.y() as usize % 32] |= 1 << (cell.x() & 31);
            }
            self.tiles[tile as usize].population[0] += row.len() as u16;
            // The leaf did not come from the other layer, so it is out of date even if that is not.
            self.enqueue(tile, 0);
            self.enqueue_dependants(tile, 0, [true; 4]);
        }
    }

    fn layer(&self) -> usize {
        self.steps as usize % 2
    }

    /// Generations since the cells were loaded.
    pub(in crate::analysis) fn time(&self) -> u64 {
        self.steps * u64::from(self.stride)
    }

    pub(in crate::analysis) fn population(&self) -> u64 {
        self.population[self.layer()]
    }

    /// Whether the pattern has covered so much ground that the field should go no further.
    pub(in crate::analysis) fn is_full(&self) -> bool {
        self.tiles.len() > MAX_TILES
    }

    pub(in crate::analysis) fn cells(&self) -> Vec<Cell> {
        let layer = self.layer();
        let mut cells = Vec::with_capacity(self.population() as usize);
        for (tile, leaves) in self.tiles.iter().zip(&self.leaves) {
            if tile.population[layer] == 0 {
                continue;
            }
            let corner = tile.position.times(32) + Cell::new(16, 16).times(layer as i64);
            for (mut row, y) in leaves[layer].0.into_iter().zip(0..) {
                while row != 0 {
                    cells.push(corner + Cell::new(row.trailing_zeros().into(), y));
                    row &= row - 1;
                }
            }
        }
        cells.sort_unstable();
        cells
    }

    /// Advances by the stride, and tells how many leaves that took.
    pub(in crate::analysis) fn step(&mut self) -> usize {
        let (from, to) = (self.layer(), 1 - self.layer());
        let starts_odd = self.time() % 2 == 1;
        let mut queue = std::mem::take(&mut self.queues[to]);
        let mut centres = std::mem::take(&mut self.centres);
        for batch in queue.chunks(BATCH) {
            let mut blocks = [[&self.leaves[NONE as usize][0]; 4]; BATCH];
            for (block, tile) in blocks.iter_mut().zip(batch) {
                let quarters = self.tiles[*tile as usize].block[from];
                *block = quarters.map(|quarter| &self.leaves[quarter as usize][from]);
            }
            let centres = &mut centres[..batch.len()];
            self.kernel.advance(&blocks[..batch.len()], starts_odd, self.stride, centres);
            for (tile, leaf) in batch.iter().zip(&*centres) {
                self.update(*tile, to, leaf);
            }
        }
        let leaves = queue.len();
        queue.clear();
        (self.queues[to], self.centres) = (queue, centres);
        self.steps += 1;
        leaves
    }

    fn update(&mut self, tile: u32, layer: usize, leaf: &Leaf) {
        let (record, old) =
            (&mut self.tiles[tile as usize], &mut self.leaves[tile as usize][layer]);
        record.is_queued[layer] = false;
        let changes: [u32; 32] = std::array::from_fn(|row| old.0[row] ^ leaf.0[row]);
        let [upper, lower] = self.felt_rows.each_ref().map(|rows| {
            changes.iter().zip(&rows.0).fold(0, |any, (changed, felt)| any | changed & felt)
        });
        if upper | lower == 0 {
            return;
        }
        let [left, right] = self.felt_columns;
        let population =
            leaf.0.as_chunks().0.iter().map(|[even, odd]| {
                u64::from((u64::from(*odd) << 32 | u64::from(*even)).count_ones())
            });
        let population = population.sum::<u64>() as u16;
        self.population[layer] += u64::from(population);
        self.population[layer] -= u64::from(record.population[layer]);
        (record.population[layer], *old) = (population, *leaf);
        let is_felt =
            [upper & left, upper & right, lower & left, lower & right].map(|any| any != 0);
        self.enqueue_dependants(tile, layer, is_felt);
    }

    fn enqueue_dependants(&mut self, tile: u32, layer: usize, is_felt: [bool; 4]) {
        for quarter in (0..4).filter(|quarter| is_felt[*quarter]) {
            let record = &self.tiles[tile as usize];
            let dependant = match record.block[1 - layer][quarter] {
                NONE => self.tile_at(record.position + block_step(1 - layer, quarter)),
                made => made,
            };
            self.enqueue(dependant, 1 - layer);
        }
    }

    fn enqueue(&mut self, tile: u32, layer: usize) {
        if !std::mem::replace(&mut self.tiles[tile as usize].is_queued[layer], true) {
            self.queues[layer].push(tile);
        }
    }

    fn tile_at(&mut self, position: Cell) -> u32 {
        let new = self.tiles.len() as u32;
        let tile = *self.index.entry(position).or_insert(new);
        if tile == new {
            self.tiles.push(Tile { position, ..Tile::default() });
            self.leaves.push(Default::default());
            for (layer, quarter) in
                [0, 1].into_iter().flat_map(|layer| (0..4).map(move |quarter| (layer, quarter)))
            {
                if let Some(&other) = self.index.get(&(position + block_step(layer, quarter))) {
                    self.tiles[tile as usize].block[layer][quarter] = other;
                    self.tiles[other as usize].block[1 - layer][3 - quarter] = tile;
                }
            }
        }
        tile
    }
}

/// The cells so many generations later, on the infinite plane.
pub(in crate::analysis) fn advanced(
    cells: &[Cell],
    physics: &Physics,
    generations: u64,
    control: &Control,
) -> Result<Vec<Cell>> {
    let mut cells = cells.to_vec();
    // One of the two runs may be of odd length, so that one comes last.
    for (stride, steps) in [(16, generations / 16), (generations % 16, 1)] {
        if stride * steps > 0 {
            let mut field = Field::new(physics, stride as u32);
            field.load(&cells);
            for _ in 0..steps {
                control.check()?;
                field.step();
            }
            cells = field.cells();
        }
    }
    Ok(cells)
}

/// From a tile to one quarter of the block, in `layer`, that is centred on its other leaf.
fn block_step(layer: usize, quarter: usize) -> Cell {
    QUARTERS[quarter] - QUARTERS[3].times(layer as i64)
}

fn tile_of(cell: Cell) -> Cell {
    Cell::new(cell.x() >> 5, cell.y() >> 5)
}
