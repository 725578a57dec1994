//! A field that is loaded from a tree, and gives trees back.

use super::field::Field;
use super::position::Position;
use crate::control::{Control, Reservation};
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::hashlife::{Export, Flips, Link, Tree};
use crate::kernel::{Core, Leaf};
use crate::rule::Transition;

/// The tree last made from one layer, and what each tile held then. The next tree from that layer
/// shares all that has slept since.
struct Published {
    tree: Tree,
    corners: Vec<Position>,
    cores: Vec<Core>,
}

pub(super) struct Mirror {
    pub(super) field: Field,
    /// Where the field's (0, 0) lies on the plane.
    origin: Point,
    layers: [Published; 2],
    flips: Flips,
    memory: Reservation,
}

impl Mirror {
    /// With these two limits, all cells stay within the reach of [`Tree::flipped`].
    pub(super) const MAX_LEVEL: u32 = 31;
    pub(super) const LIFETIME: u64 = 1 << 30;

    /// A tile, what it has published in both layers, and its flips.
    pub(super) const BYTES_PER_TILE: u64 =
        Field::BYTES_PER_TILE + 5 * size_of::<Core>() as u64 + Flips::WORKING_BYTES;

    /// The transitions are from even and from odd times, where the tree is at time 0.
    pub(super) fn new(
        tree: &Tree,
        transitions: [Transition; 2],
        control: &Control,
    ) -> Result<Self> {
        // The mirror outlives this call, and so must not answer to its interrupt flag.
        let payer = control.uninterruptible();
        let mut field = Field::new(transitions, &payer)?;
        let export = tree.export(control)?;
        let _memory = control.reserve((export.leaves().count() * size_of::<Leaf>()) as u64)?;
        let Export { nodes, root, level, corner, .. } = &export;
        let (leaves, half): (Vec<Leaf>, i64) = (export.leaves().collect(), 1 << (level - 1));
        let mut unvisited = vec![(*root, half, Position::new(-half, -half))];
        while let Some((link, half, corner)) = unvisited.pop() {
            control.check()?;
            match link {
                Link::Empty => {}
                Link::Leaf(leaf) => field.add_leaf(corner, &leaves[leaf as usize])?,
                Link::Node(node) => {
                    for (place, child) in (0..4).zip(nodes[node as usize]) {
                        let offset = Position::new(place % 2 * half, place / 2 * half);
                        unvisited.push((child, half / 2, corner + offset));
                    }
                }
            }
        }
        let layer =
            || Published { tree: Tree::empty(tree.store()), corners: vec![], cores: vec![] };
        let origin = corner.map(|at| at + Int::from(half));
        let (layers, flips) = ([layer(), layer()], Flips::default());
        Ok(Self { field, origin, layers, flips, memory: payer.reserve(0)? })
    }

    /// Whether the next tree is to be made whole, with nothing to share.
    pub(super) fn is_unpublished(&self) -> bool {
        self.layers[self.field.present()].cores.is_empty()
    }

    /// The present cells, and how many pieces of leaves had to be changed. An error spoils the mirror.
    pub(super) fn publish(&mut self, control: &Control) -> Result<(Tree, usize)> {
        let Self { field, flips, memory, .. } = self;
        let Published { tree, corners, cores } = &mut self.layers[field.present()];
        let more = field.tile_limit() - cores.len();
        memory.make_room(corners, more)?;
        memory.make_room(cores, more)?;
        corners.resize(field.tile_limit(), Position::default());
        cores.resize(field.tile_limit(), Core::EMPTY);
        flips.places.clear();
        flips.cells.clear();
        field.take_changed(|tile, corner, core| {
            let old_corner = std::mem::replace(&mut corners[tile as usize], corner);
            let old = std::mem::replace(&mut cores[tile as usize], *core);
            memory.make_room(&mut flips.places, 8)?;
            memory.make_room(&mut flips.cells, 8)?;
            if old_corner == corner {
                add_flips(flips, corner, old ^ *core);
            } else {
                add_flips(flips, old_corner, old);
                add_flips(flips, corner, *core);
            }
            Ok(())
        })?;
        let _memory = control.reserve(flips.cells.len() as u64 * Flips::WORKING_BYTES)?;
        *tree = tree.flipped(&self.origin, flips, control)?;
        Ok((tree.clone(), flips.cells.len()))
    }
}

/// Cuts some cells along the grid of leaves, into at most four pieces.
#[inline]
fn add_flips(flips: &mut Flips, corner: Position, cells: Core) {
    let (rows, columns) = (cells.live_rows(), cells.live_columns());
    if rows == 0 {
        return;
    }
    // Empty rows above and below let any 32 of them be shifted at once. `Leaf::shifted` would pad
    // them again for each piece, which slows a single step by a tenth.
    let mut padded = [0; 96];
    for y in 0..Core::SIDE {
        padded[32 + y] = cells.row(y);
    }
    let (top, bottom) = (rows.trailing_zeros() as usize, rows.ilog2() as usize);
    let first = corner.offset(columns.trailing_zeros() as usize, top).map(|at| at >> 5);
    let last = corner.offset(columns.ilog2() as usize, bottom).map(|at| at >> 5);
    for y in first.y..last.y + 1 {
        let rows = &padded[(32 + 32 * y - corner.y) as usize..][..32];
        for x in first.x..last.x + 1 {
            let right = corner.x - 32 * x;
            let (up, down) = (right.max(0), (-right).max(0));
            flips.places.push([x as i32, y as i32]);
            flips.cells.push(Leaf::from_fn(|row| rows[row] << up >> down));
        }
    }
}
