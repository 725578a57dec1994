//! The colours of a field's cells.

use super::blend::newborn_colour;
use super::field::{Field, present_and_next, towards};
use crate::colour::Colour;
use crate::control::{Control, Reservation};
use crate::error::Result;
use crate::kernel::{Core, Towards};

/// Row by row. A dead cell's colour means nothing.
type CoreColours = [[Colour; Core::SIDE]; Core::SIDE];

/// Lists that run beside those of the field.
pub(super) struct Colours {
    /// Boxed, since moving them all as a list grows would take the memory twice.
    #[allow(clippy::vec_box)]
    layers: [Vec<Box<CoreColours>>; 2],
    memory: Reservation,
}

impl Colours {
    pub(super) const BYTES_PER_TILE: u64 = 2 * (size_of::<CoreColours>() as u64 + 32);

    pub(super) fn new(control: &Control) -> Result<Self> {
        Ok(Self { layers: Default::default(), memory: control.reserve(0)? })
    }

    /// Makes room for the tiles that the field has made.
    #[inline]
    pub(super) fn keep_up_with(&mut self, field: &Field) -> Result<()> {
        if self.layers[0].len() < field.tile_limit() {
            self.memory.resize(field.tile_limit() as u64 * Self::BYTES_PER_TILE)?;
            for layer in &mut self.layers {
                layer.resize_with(field.tile_limit(), || Box::new([[Colour::WHITE; _]; _]));
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn get(&self, (tile, x, y): (u32, usize, usize), layer: usize) -> Colour {
        self.layers[layer][tile as usize][y][x]
    }

    #[inline]
    pub(super) fn set(&mut self, (tile, x, y): (u32, usize, usize), layer: usize, colour: Colour) {
        self.layers[layer][tile as usize][y][x] = colour;
    }

    /// Colours `cells`, which are a tile's next generation and replace `old`. Gives the newborns
    /// whose colour is not that of `old`. A cell that has lived through both steps needs nothing.
    pub(super) fn inherit(&mut self, field: &Field, tile: u32, cells: &Core, old: &Core) -> Core {
        let present = field.present();
        // The four sources from north-west to south-east, and where in them the cell lies that is
        // to the north-west of the next core.
        let (sources, first) = match (towards(1 - present), field.sources(tile)) {
            (Towards::SouthEast, sources) => (sources, Core::MARGIN - 1),
            (Towards::NorthWest, [se, sw, ne, nw]) => {
                ([nw, ne, sw, se], Core::SIDE - Core::MARGIN - 1)
            }
        };
        let [from, to] = present_and_next(&mut self.layers, present);
        let (cores, colours) =
            (sources.map(|it| field.core(it, present)), sources.map(|it| &*from[it as usize]));
        let row = |y: usize| {
            let (half, y) = split(first + y);
            let (west, east) = (cores[2 * half].row(y), cores[2 * half + 1].row(y));
            (u64::from(west) | u64::from(east) << Core::SIDE) >> first
        };
        let colour_at = |x: usize, y: usize| {
            let ((side, x), (half, y)) = (split(first + x), split(first + y));
            colours[2 * half + side][y][x]
        };
        let (mut level, mut stayed) = ([0; 32], Core::EMPTY);
        for (y, level) in level[..Core::SIDE + 2].iter_mut().enumerate() {
            *level = row(y);
        }
        for y in 0..Core::SIDE {
            stayed.flip(y, (level[y + 1] >> 1) as u32 & cells.row(y));
        }
        let (target, mut recoloured) = (&mut *to[tile as usize], Core::EMPTY);
        stayed.without(*old).for_each_cell(|x, y| target[y][x] = colour_at(x + 1, y + 1));
        cells.without(stayed).for_each_cell(|x, y| {
            let rows = [level[y] >> x, level[y + 1] >> x, level[y + 2] >> x];
            let colour = newborn_colour(rows, |across, down| colour_at(x + across, y + down));
            recoloured
                .flip(y, u32::from(std::mem::replace(&mut target[y][x], colour) != colour) << x);
        });
        recoloured
    }
}

/// Which of two cores side by side a column or row is in, and its number there.
#[inline(always)]
fn split(at: usize) -> (usize, usize) {
    let second = usize::from(at >= Core::SIDE);
    (second, at - second * Core::SIDE)
}
