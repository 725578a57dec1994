//! The colours of a field's cells.

use super::blend::newborn_colour;
use super::field::{Field, towards};
use crate::colour::Colour;
use crate::control::{Control, Reservation};
use crate::error::Result;
use crate::kernel::{Core, Towards, set_bits};

/// Row by row. A dead cell's colour means nothing.
type CoreColours = [[Colour; Core::SIDE]; Core::SIDE];

/// The present state of a core that is being computed, with one more cell on each side.
struct Surroundings {
    cells: [u64; Core::SIDE + 2],
    colours: [[Colour; Core::SIDE + 2]; Core::SIDE + 2],
}

/// Both layers of each tile, in lists that run beside the field's.
pub(super) struct Colours {
    /// Boxed, since moving them all as the list grows would take the memory twice.
    #[allow(clippy::vec_box)]
    tiles: Vec<Box<[CoreColours; 2]>>,
    surroundings: Box<Surroundings>,
    memory: Reservation,
}

impl Colours {
    pub(super) const BYTES_PER_TILE: u64 = size_of::<[CoreColours; 2]>() as u64 + 32;

    pub(super) fn new(control: &Control) -> Result<Self> {
        let surroundings =
            Box::new(Surroundings { cells: [0; _], colours: [[Colour::WHITE; _]; _] });
        Ok(Self { tiles: Vec::new(), surroundings, memory: control.reserve(0)? })
    }

    /// Makes room for the tiles that the field has made.
    #[inline]
    pub(super) fn keep_up_with(&mut self, field: &Field) -> Result<()> {
        if self.tiles.len() < field.tile_limit() {
            self.memory.resize(field.tile_limit() as u64 * Self::BYTES_PER_TILE)?;
            self.tiles.resize_with(field.tile_limit(), || Box::new([[[Colour::WHITE; _]; _]; 2]));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn get(&self, (tile, x, y): (u32, usize, usize), layer: usize) -> Colour {
        self.tiles[tile as usize][layer][y][x]
    }

    #[inline]
    pub(super) fn set(&mut self, (tile, x, y): (u32, usize, usize), layer: usize, colour: Colour) {
        self.tiles[tile as usize][layer][y][x] = colour;
    }

    /// Colours `cells`, which are a tile's next generation. Gives the newborns whose colour is not
    /// that of two generations before. A survivor that was alive then has had no chance to change.
    pub(super) fn inherit(&mut self, field: &Field, tile: u32, cells: &Core) -> Core {
        let (present, next) = (field.present(), 1 - field.present());
        let live_rows = u64::from(cells.live_rows());
        let rows_read = live_rows | live_rows << 1 | live_rows << 2;
        match (towards(next), field.sources(tile)) {
            (Towards::SouthEast, sources) => {
                self.gather::<{ Core::MARGIN - 1 }>(field, sources, present, rows_read);
            }
            (Towards::NorthWest, [se, sw, ne, nw]) => {
                const FIRST: usize = Core::SIDE - Core::MARGIN - 1;
                self.gather::<FIRST>(field, [nw, ne, sw, se], present, rows_read);
            }
        }
        let Surroundings { cells: old, colours } = &*self.surroundings;
        let (target, mut recoloured) = (&mut self.tiles[tile as usize][next], Core::EMPTY);
        for y in set_bits(live_rows) {
            let mut row = *colours[y + 1][1..].first_chunk().expect("the surroundings are wider");
            let mut differing = 0;
            for x in set_bits(u64::from(cells.row(y)) & !(old[y + 1] >> 1)) {
                let rows = [old[y] >> x, old[y + 1] >> x, old[y + 2] >> x];
                let colour = newborn_colour(rows, |across, down| colours[y + down][x + across]);
                differing |= u32::from(target[y][x] != colour) << x;
                row[x] = colour;
            }
            target[y] = row;
            recoloured.flip(y, differing);
        }
        recoloured
    }

    /// Fills in some rows of the surroundings, which start at column and row `FIRST` of four cores:
    /// north-west, north-east, south-west and south-east.
    #[inline]
    fn gather<const FIRST: usize>(
        &mut self,
        field: &Field,
        sources: [u32; 4],
        layer: usize,
        rows: u64,
    ) {
        let Surroundings { cells, colours } = &mut *self.surroundings;
        for row in set_bits(rows) {
            let (half, y) = ((FIRST + row) / Core::SIDE, (FIRST + row) % Core::SIDE);
            let (west, east) = (sources[2 * half], sources[2 * half + 1]);
            let joined = u64::from(field.core(west, layer).row(y))
                | u64::from(field.core(east, layer).row(y)) << Core::SIDE;
            cells[row] = joined >> FIRST;
            let (left, right) = colours[row].split_at_mut(Core::SIDE - FIRST);
            left.copy_from_slice(&self.tiles[west as usize][layer][y][FIRST..]);
            right.copy_from_slice(&self.tiles[east as usize][layer][y][..FIRST + 2]);
        }
    }
}
