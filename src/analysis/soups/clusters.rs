//! Cuts a plot into clusters: cells that are joined by steps of at most two.
//!
//! It takes the present cells together with those of one step before. For ash of period 1 or 2,
//! that is every cell that is ever alive, so such clusters can never touch each other.

use super::plot::SoupPlot;
use crate::analysis::cells::Cell;
use crate::kernel::{Core, set_bits};
use crate::tiles::{Field, Position};

/// The largest plot that is cut, in cells and along a side.
const MAX_AREA: usize = 1 << 22;
const MAX_SIDE: usize = 1 << 13;

/// Around the cells, so that the neighbours of each can be read eight at a time.
const MARGIN: usize = 8;

/// The bits of a cell on the canvas.
const MARKED: u8 = 1;
const PRESENT: u8 = 2;

/// A cell of a cluster: its place, from the cluster's anchor, and whether it is a present one.
pub(super) type Member = u32;

/// What is added to each coordinate of a member to make it positive.
const BIAS: i64 = 1 << 14;

const ANCHOR: Member = (BIAS << 16 | BIAS << 1 | 1) as u32;

pub(super) fn offset_of(member: Member) -> Cell {
    Cell::new(i64::from(member >> 1 & 0x7fff) - BIAS, i64::from(member >> 16) - BIAS)
}

pub(super) fn is_present(member: Member) -> bool {
    member & 1 == 1
}

/// Keeps its memory from one plot to the next.
#[derive(Default)]
pub(super) struct Clusters {
    /// A byte for each cell. It is 0 but at `anchors`, and is cleared as clusters are taken.
    canvas: Vec<u8>,
    width: usize,
    corner: Position,
    /// The places on the canvas of the cells that may anchor a cluster.
    anchors: Vec<u32>,
    places: Vec<u32>,
    members: Vec<Member>,
    /// The live cores, each with its corner and the bits to paint it with.
    painted: Vec<(Position, Core, u8)>,
}

impl Clusters {
    /// Takes the plot's cells, unless they are too far apart.
    pub(super) fn load(&mut self, field: &Field, plot: &SoupPlot) -> bool {
        for place in self.anchors.drain(..) {
            self.canvas[place as usize] = 0;
        }
        self.painted.clear();
        // The present cells are painted last, so they are the first to be anchors.
        let tiles = || plot.tiles().iter().copied();
        let earlier = tiles().map(|tile| (field.earlier_core_of(tile), MARKED));
        let present = tiles().map(|tile| (field.core_of(tile), MARKED | PRESENT));
        earlier
            .chain(present)
            .filter(|((_, core), _)| !core.is_empty())
            .for_each(|((corner, core), bits)| self.painted.push((corner, *core, bits)));
        let Some(&(mut first, ..)) = self.painted.first() else { return true };
        let mut last = first;
        for (corner, ..) in &self.painted {
            first = Position::new(first.x.min(corner.x), first.y.min(corner.y));
            last = Position::new(last.x.max(corner.x), last.y.max(corner.y));
        }
        let [width, height] = [last.x - first.x, last.y - first.y]
            .map(|side| side as usize + Core::SIDE + 2 * MARGIN);
        if width.max(height) > MAX_SIDE || width * height > MAX_AREA {
            return false;
        }
        if self.canvas.len() < width * height {
            self.canvas = vec![0; (width * height).next_power_of_two()];
        }
        (self.width, self.corner) = (width, first.map(|at| at - MARGIN as i64));
        for (corner, core, bits) in &self.painted {
            let Position { x, y } = *corner - self.corner;
            let start = y as usize * width + x as usize;
            core.for_each_cell(|x, y| {
                let place = start + y * width + x;
                self.canvas[place] = *bits;
                self.anchors.push(place as u32);
            });
        }
        true
    }

    /// Takes a cluster that has a present cell, and gives its anchor and its members. These are in
    /// an order that depends only on the cluster's shape and anchor.
    pub(super) fn next(&mut self) -> Option<(Cell, &[Member])> {
        let (canvas, width) = (&mut self.canvas[..], self.width);
        let anchor = loop {
            let place = self.anchors.pop()?;
            if std::mem::take(&mut canvas[place as usize]) & PRESENT != 0 {
                break place;
            }
        };
        self.places.clear();
        self.members.clear();
        self.places.push(anchor);
        self.members.push(ANCHOR);
        let mut visited = 0;
        while let Some(&centre) = self.places.get(visited) {
            let corner = centre as usize - 2 * width - 2;
            let corner_member = (self.members[visited] & !1) - (2 << 16 | 2 << 1);
            // Bit `8x + y` is for the cell in column x and row y of the 5x5 around the centre.
            let near = (0..5).fold(0, |near, y| {
                let row = canvas[corner + y * width..].first_chunk().expect("there is a margin");
                near | (u64::from_le_bytes(*row) & 0x01_0101_0101) << y
            });
            for bit in set_bits(near) {
                let (x, y) = (bit / 8, bit % 8);
                let place = corner + y * width + x;
                let is_present = std::mem::take(&mut canvas[place]) & PRESENT != 0;
                self.places.push(place as u32);
                self.members
                    .push(corner_member + (y << 16 | x << 1 | usize::from(is_present)) as u32);
            }
            visited += 1;
        }
        let (y, x) = (anchor / width as u32, anchor % width as u32);
        Some((self.corner.offset(x as usize, y as usize).into(), &self.members))
    }
}
