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

#[inline]
fn add_flips(flips: &mut Flips, corner: Position, cells: Core) {
    cells_by_leaf(corner, &cells, |place, part| {
        flips.places.push([place.x as i32, place.y as i32]);
        flips.cells.push(part);
    });
}

/// Cuts a core along the grid of leaves, and visits each piece that has live cells, with its place.
#[inline]
pub(super) fn cells_by_leaf(corner: Position, core: &Core, mut visit: impl FnMut(Position, Leaf)) {
    let (rows, columns) = (core.live_rows(), core.live_columns());
    if rows == 0 {
        return;
    }
    let cells = core.to_leaf();
    let leaf_of = |x: u32, y: u32| corner.offset(x as usize, y as usize).map(|at| at >> 5);
    let first = leaf_of(columns.trailing_zeros(), rows.trailing_zeros());
    let last = leaf_of(columns.ilog2(), rows.ilog2());
    for y in first.y..last.y + 1 {
        for x in first.x..last.x + 1 {
            let part = cells.shifted(corner.x - 32 * x, corner.y - 32 * y);
            if !part.is_empty() {
                visit(Position::new(x, y), part);
            }
        }
    }
}
