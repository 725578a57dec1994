//! Changes some leaves of a tree, and shares the rest.

use super::square::{Square, level_enclosing};
use super::store::{Halt, Id, Quad, Writer};
use super::tree::Tree;
use super::{BLOCK_LEVEL, LEAF_LEVEL};
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::kernel::Leaf;

/// Cells to invert, and the column and row of their leaf.
#[derive(Default)]
pub(crate) struct Flips {
    pub(crate) places: Vec<[i32; 2]>,
    pub(crate) cells: Vec<Leaf>,
}

impl Flips {
    /// What applying them takes for each, besides the lists: a leaf, and about two nodes.
    pub(crate) const WORKING_BYTES: u64 = size_of::<Leaf>() as u64 + 128;
}

impl Tree {
    /// With cells inverted. Places are counted in leaves from `origin`, which must be on the tree's
    /// grid of leaves. They may repeat. They and the tree must lie within 2^34 cells of `origin`.
    pub(crate) fn flipped(&self, origin: &Point, flips: &Flips, control: &Control) -> Result<Self> {
        let Some(first) = flips.places.first() else { return Ok(self.clone()) };
        let (mut least, mut most) = (*first, *first);
        for [x, y] in &flips.places {
            (least, most) =
                ([least[0].min(*x), least[1].min(*y)], [most[0].max(*x), most[1].max(*y)]);
        }
        let cell = |[x, y]: [i32; 2]| origin + &Point::new(x, y).map(|at| at << LEAF_LEVEL);
        let area = Rect::between(&cell(least), &cell(most).map(|at| at + 32));
        let (centre, least_level) = if self.is_empty() {
            (origin.clone(), BLOCK_LEVEL)
        } else {
            (self.centre(), self.level)
        };
        let level = level_enclosing(&centre, &area, least_level);
        let corner = centre.map(|at| at - Int::power_of_two(level - 1));
        let Point { x: left, y: top } = (origin - &corner).map(|at| at >> LEAF_LEVEL);
        let (left, top) = left.to_i64().zip(top.to_i64()).expect("the tree is near the origin");
        let path =
            |[x, y]: &[i32; 2]| spread(left + i64::from(*x)) | spread(top + i64::from(*y)) << 1;
        let mut sorted: Vec<(u64, u32)> = flips.places.iter().map(path).zip(0..).collect();
        sorted.sort_unstable_by_key(|(path, _)| *path);
        let branches = Branches::to(&sorted, level);
        Self::build(self.store(), level, control, |writer| {
            let root = self.square(writer).padded(writer, level)?.id;
            let id = branches.rebuild(writer, root, &sorted, &flips.cells)?;
            Ok(Square { id, level, corner: corner.clone() })
        })
    }
}

/// The bits of a coordinate, each moved to twice its place. Two such make a Morton code: a *path*,
/// whose pairs of bits choose a child at each level.
#[inline]
fn spread(coordinate: i64) -> u64 {
    let mut bits = u64::from(coordinate as u32);
    bits = (bits | bits << 16) & 0x0000_ffff_0000_ffff;
    bits = (bits | bits << 8) & 0x00ff_00ff_00ff_00ff;
    bits = (bits | bits << 4) & 0x0f0f_0f0f_0f0f_0f0f;
    bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
    (bits | bits << 1) & 0x5555_5555_5555_5555
}

/// The squares that change, level by level from the leaves to the root. Each level is made in one
/// batch, so that its cache misses overlap.
struct Branches {
    /// Where each level ends.
    ends: Vec<usize>,
    /// For each square but the root: 4 times the number of its parent among the nodes, plus its
    /// place in that parent.
    slots: Vec<usize>,
}

impl Branches {
    fn to(sorted: &[(u64, u32)], level: u32) -> Self {
        let mut paths: Vec<u64> = sorted.iter().map(|(path, _)| *path).collect();
        paths.dedup();
        let (mut ends, mut slots) = (vec![paths.len()], Vec::with_capacity(3 * paths.len()));
        let mut nodes = 0;
        for _ in LEAF_LEVEL..level {
            let mut parents = 0;
            for index in 0..paths.len() {
                let path = paths[index];
                parents += usize::from(parents == 0 || paths[parents - 1] != path >> 2);
                paths[parents - 1] = path >> 2;
                slots.push(4 * (nodes + parents - 1) + path as usize % 4);
            }
            paths.truncate(parents);
            nodes += parents;
            ends.push(ends[0] + nodes);
        }
        Self { ends, slots }
    }

    fn rebuild(
        &self,
        writer: &mut Writer<'_>,
        root: Id,
        sorted: &[(u64, u32)],
        cells: &[Leaf],
    ) -> Result<Id, Halt> {
        let (leaf_slots, node_slots) = self.slots.split_at(self.ends[0]);
        let mut quads: Vec<Quad> = vec![writer.children(root); node_slots.len() + 1];
        for (node, slot) in node_slots.iter().enumerate().rev() {
            quads[node] = writer.children(quads.as_flattened()[*slot]);
        }
        let mut leaves: Vec<Leaf> = Vec::with_capacity(leaf_slots.len());
        leaves.extend(leaf_slots.iter().map(|slot| *writer.leaf(quads.as_flattened()[*slot])));
        for (leaf, flips) in leaves.iter_mut().zip(sorted.chunk_by(|one, other| one.0 == other.0)) {
            for (_, flip) in flips {
                *leaf = Leaf::from_fn(|y| leaf.0[y] ^ cells[*flip as usize].0[y]);
            }
        }
        let mut ids: Vec<Id> = Vec::with_capacity(self.slots.len() + 1);
        writer.make_leaves(&leaves, &mut ids)?;
        let mut start = 0;
        for ends in self.ends.windows(2) {
            for (slot, id) in self.slots[start..].iter().zip(&ids[start..]) {
                quads.as_flattened_mut()[*slot] = *id;
            }
            writer.make_nodes(&quads[ends[0] - leaves.len()..ends[1] - leaves.len()], &mut ids)?;
            start = ends[0];
        }
        Ok(ids[self.slots.len()])
    }
}
