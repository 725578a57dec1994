//! Finds every place where a small template of live and dead cells fits.
//!
//! The places come back as a tree, so billions of them can be counted without being listed.

use std::array::from_fn;

use super::LEAF_LEVEL;
use super::square::{Grandchildren, Square, block_rows, node_from};
use super::store::{Halt, Id, Memo, Quad, Writer};
use super::tree::Tree;
use crate::control::Control;
use crate::error::Result;
use crate::kernel::Leaf;

/// One cell of a template, less than a leaf's width right of and below its corner.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Probe {
    pub(crate) must_be_dead: bool,
    pub(crate) x: u8,
    pub(crate) y: u8,
}

impl Tree {
    /// The corners at which every probe is met. At least one probe must ask for a live cell.
    pub(crate) fn places_matching(&self, probes: &[Probe], control: &Control) -> Result<Self> {
        // A match's corner may lie just outside the root.
        let level = self.level + 1;
        Self::build(self.store(), level, control, |writer| {
            let whole = self.square(writer).padded(writer, level)?;
            let quad = [whole.id, Id::EMPTY, Id::EMPTY, Id::EMPTY];
            Ok(Square {
                id: search(writer, quad, level, probes, &mut Memo::new(writer.budget()))?,
                ..whole
            })
        })
    }
}

/// The matches with their corner in the first square of the quad. They may reach into the others.
fn search(
    writer: &mut Writer<'_>,
    quad: Quad,
    level: u32,
    probes: &[Probe],
    known: &mut Memo<Quad, Id>,
) -> Result<Id, Halt> {
    if let Some(id) = if quad == Quad::default() { Some(&Id::EMPTY) } else { known.get(&quad) } {
        return Ok(*id);
    }
    let id = if level == LEAF_LEVEL {
        let rows = block_rows(writer, quad);
        writer.make_leaf(&Leaf(from_fn(|y| matches_in_row(&rows[y..], probes))))?
    } else {
        let under = Grandchildren::of(writer.nodes(), quad);
        node_from(writer, |writer, at| {
            search(writer, under.quad(at / 2, at % 2), level - 1, probes, known)
        })?
    };
    known.insert(quad, id)?;
    Ok(id)
}

/// Tries the 32 corners of the first row at once.
fn matches_in_row(rows: &[u64], probes: &[Probe]) -> u32 {
    let mut candidates = u32::MAX;
    for probe in probes {
        let cells = (rows[usize::from(probe.y)] >> probe.x) as u32;
        candidates &= if probe.must_be_dead { !cells } else { cells };
        if candidates == 0 {
            break;
        }
    }
    candidates
}
