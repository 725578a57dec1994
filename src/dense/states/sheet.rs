//! Square tiles of bytes, which cover only the cells that are not empty.

use ahash::AHashMap;

use super::area::{Area, SheetPlace};
use crate::control::{Control, Reservation};
use crate::error::Result;
use crate::geometry::Point;
use crate::hashlife::{LEAF_LEVEL, Layers, Store, Tree};
use crate::kernel::{DIGITS, Digits, Leaf, states_in_row};

/// What a tile takes besides its cells: its entries in the maps, with room for them to grow.
const BYTES_PER_TILE: u64 = 256;

/// A leaf in a list, and the maps by which a tree is made of it or taken apart.
const BYTES_PER_LEAF: u64 = 512;

type Tiles = AHashMap<SheetPlace, Box<[u8]>>;

pub(super) struct Sheet {
    /// A tile is 2^level cells wide, and no less than a leaf.
    pub(super) level: u32,
    tiles: Tiles,
    memory: Reservation,
}

pub(super) struct SheetSnapshot {
    tiles: Tiles,
    /// Where it differed last time, and so most likely still does.
    suspect: SheetPlace,
    _memory: Reservation,
}

impl Sheet {
    /// The cells' coordinates must fit a [`SheetPlace`].
    pub(super) fn new(digits: &[Tree], level: u32, control: &Control) -> Result<Self> {
        // Tiles are added while a generation is written, which must not stop half way.
        let memory = control.uninterruptible().reserve(0)?;
        let mut sheet = Self { level, tiles: Tiles::new(), memory };
        for (digit, tree) in digits.iter().enumerate() {
            let _memory = control.reserve(tree.grid_leaf_count().saturating_mul(BYTES_PER_LEAF))?;
            for (Point { x, y }, leaf) in tree.leaves_on_grid(control)? {
                let [x, y] = [x, y].map(|at| at.to_i64().expect("it fits") << LEAF_LEVEL);
                let (start, tile) =
                    (sheet.index((x, y)), sheet.tile_mut((x >> level, y >> level))?);
                let digits =
                    std::array::from_fn(|at| if at == digit { &leaf } else { &Leaf::EMPTY });
                for (row, column) in eighths().filter(|(row, _)| leaf.0[*row] != 0) {
                    let states = states_in_row(digits, column, row).to_le_bytes();
                    let cells = &mut tile[start + (row << level) + column..];
                    cells.iter_mut().zip(states).for_each(|(cell, state)| *cell |= state);
                }
            }
        }
        Ok(sheet)
    }

    pub(super) fn into_layers(self, store: &Store, control: &Control) -> Result<Layers> {
        let mut leaves: [Vec<(Point, Leaf)>; DIGITS + 1] = Default::default();
        let (mut memory, mut areas) = (control.reserve(0)?, Vec::from_iter(self.areas()));
        areas.sort_unstable_by_key(|area| (area.top, area.left));
        for tile in areas {
            let cells = &self.tiles[&(tile.left >> self.level, tile.top >> self.level)];
            for (place, square) in tile.by_tile(LEAF_LEVEL) {
                let (start, mut digits) =
                    (self.index((square.left, square.top)), Digits::default());
                for (row, column) in eighths() {
                    let states = cells[start + (row << self.level) + column..].first_chunk();
                    Leaf::add_states(
                        &mut digits,
                        column,
                        row,
                        states.map_or(0, |it| u64::from_le_bytes(*it)),
                    );
                }
                let any = Leaf::from_fn(|y| digits.iter().fold(0, |any, digit| any | digit.0[y]));
                let layers = leaves.iter_mut().zip([any].into_iter().chain(digits));
                for (list, leaf) in layers.filter(|(_, leaf)| !leaf.is_empty()) {
                    memory.grow(BYTES_PER_LEAF)?;
                    list.push((place.into(), leaf));
                }
            }
        }
        let [cells, digits @ ..] =
            leaves.map(|list| Tree::from_leaves(store, list.into_iter(), control));
        Ok(Layers { cells: cells?, digits: digits.into_iter().collect::<Result<_>>()? })
    }

    /// The area of each tile.
    pub(super) fn areas(&self) -> impl Iterator<Item = Area> {
        let level = self.level;
        self.tiles
            .keys()
            .map(move |(x, y)| Area::new((x << level, y << level), 1 << level, 1 << level))
    }

    pub(super) fn bytes(&self, tiles: u64) -> u64 {
        tiles.saturating_mul((1 << (2 * self.level)) + BYTES_PER_TILE)
    }

    /// Where a cell is in its tile.
    fn index(&self, (x, y): SheetPlace) -> usize {
        let within = (1 << self.level) - 1;
        ((y & within) << self.level | x & within) as usize
    }

    fn tile_mut(&mut self, place: SheetPlace) -> Result<&mut [u8]> {
        if !self.tiles.contains_key(&place) {
            self.memory.resize(self.bytes(self.tiles.len() as u64 + 1))?;
        }
        Ok(self.tiles.entry(place).or_insert_with(|| vec![0; 1 << (2 * self.level)].into()))
    }

    /// Copies an area to rows that are `stride` apart and empty. Says whether it met any tile.
    pub(super) fn read(&self, area: Area, rows: &mut [u8], stride: usize) -> bool {
        let mut has_met = false;
        for (place, part) in area.by_tile(self.level) {
            let Some(tile) = self.tiles.get(&place) else { continue };
            let start = (part.top - area.top) as usize * stride + (part.left - area.left) as usize;
            let (width, from) = (part.width(), &tile[self.index((part.left, part.top))..]);
            for y in 0..part.height() {
                copy_row(
                    &mut rows[start + y * stride..][..width],
                    &from[y << self.level..][..width],
                );
            }
            has_met = true;
        }
        has_met
    }

    /// Replaces an area within one tile, from rows with no gaps between them.
    pub(super) fn write(&mut self, area: Area, rows: &[u8]) -> Result<()> {
        let (level, start) = (self.level, self.index((area.left, area.top)));
        let place = (area.left >> level, area.top >> level);
        let tile = self.tile_mut(place)?;
        for (y, row) in rows.chunks_exact(area.width()).enumerate() {
            tile[start + (y << level)..][..row.len()].copy_from_slice(row);
        }
        let is_empty =
            |cells: &[u8]| cells.chunks(64).all(|it| it.iter().fold(0, |a, b| a | b) == 0);
        if is_empty(rows) && is_empty(tile) {
            self.tiles.remove(&place);
        }
        Ok(())
    }

    /// `None` if there is no room for one.
    pub(super) fn snapshot(&self, control: &Control) -> Option<SheetSnapshot> {
        let bytes = self.bytes(self.tiles.len() as u64);
        let _memory = control.budget().allows(4 * bytes).then(|| control.reserve(bytes).ok())??;
        Some(SheetSnapshot { tiles: self.tiles.clone(), suspect: (0, 0), _memory })
    }

    pub(super) fn matches(&self, SheetSnapshot { tiles, suspect, .. }: &mut SheetSnapshot) -> bool {
        let differs = |place: &SheetPlace| self.tiles.get(place) != tiles.get(place);
        tiles.len() == self.tiles.len()
            && !differs(suspect)
            && tiles.keys().find(|place| differs(place)).map(|place| *suspect = *place).is_none()
    }
}

/// A margin is a few cells wide, and a call to `memcpy` would take longer than the copy.
#[inline(always)]
fn copy_row(to: &mut [u8], from: &[u8]) {
    fn by_ends<const N: usize>(to: &mut [u8], from: &[u8]) {
        for start in [0, from.len() - N] {
            to[start..][..N].copy_from_slice(&from[start..][..N]);
        }
    }
    match from.len() {
        1 => to[0] = from[0],
        2..4 => by_ends::<2>(to, from),
        4..8 => by_ends::<4>(to, from),
        8..16 => by_ends::<8>(to, from),
        16..=32 => by_ends::<16>(to, from),
        _ => to.copy_from_slice(from),
    }
}

/// The row and first column of each eight cells of a leaf.
fn eighths() -> impl Iterator<Item = (usize, usize)> {
    (0..128).map(|at| (at / 4, at % 4 * 8))
}
