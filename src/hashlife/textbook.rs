//! HashLife as Gosper gave it: one node at a time. Read this first.
//!
//! A node is 4x4 grandchildren. Nine overlapping squares of half its width cover it, and their
//! results, one level down, tile its middle at half time. Four overlapping squares cover those
//! nine, and their results tile the node's centre at full time:
//!
//! ```text
//!   . . . .                 a b c                   (a b d e) (b c e f)
//!   . . . .   first half    d e f    second half                           A B
//!   . . . .   ---------->   g h i    ---------->    (d e g h) (e f h i) -> C D
//!   . . . .   9 results              4 results
//! ```
//!
//! This waits for memory at every look-up, so the program runs `batches` and `cubes` instead. The
//! tests hold them to it.

use ahash::AHashMap;

use super::leaf::LeafRule;
use super::square::Grandchildren;
use super::store::{Halt, Id, Writer};
use crate::kernel::Leaf;

pub(super) struct Textbook<'a, 'w, R> {
    pub(super) writer: &'a mut Writer<'w>,
    pub(super) rule: &'a R,
    pub(super) results: AHashMap<Id, Id>,
}

impl<R: LeafRule> Textbook<'_, '_, R> {
    /// The central half of a node of `level`, 2^(level - 2) generations later.
    pub(super) fn result(&mut self, node: Id, level: u32) -> Result<Id, Halt> {
        if let Some(known) = self.results.get(&node) {
            return Ok(*known);
        }
        let result = if level == R::LEVEL + 1 {
            self.result_of_block(node)?
        } else {
            let grandchildren = Grandchildren::of(self.writer.nodes(), self.writer.children(node));
            let mut halfway = [Id::EMPTY; 9];
            for (result, square) in halfway.iter_mut().zip(grandchildren.nine_quads()) {
                let square = self.writer.make_node(square)?;
                *result = self.result(square, level - 1)?;
            }
            let [a, b, c, d, e, f, g, h, i] = halfway;
            let mut quarters = [Id::EMPTY; 4];
            let four = [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]];
            for (result, square) in quarters.iter_mut().zip(four) {
                let square = self.writer.make_node(square)?;
                *result = self.result(square, level - 1)?;
            }
            self.writer.make_node(quarters)?
        };
        self.results.insert(node, result);
        Ok(result)
    }

    /// The base case: four leaves are advanced cell by cell.
    fn result_of_block(&mut self, node: Id) -> Result<Id, Halt> {
        let block = self.writer.children(node).map(|leaf| self.writer.arena.leaf(leaf));
        let mut centre = [Leaf::default()];
        self.rule.advance(&[block], false, 1 << (R::LEVEL - 1), &mut centre);
        self.writer.make_leaf(&centre[0])
    }
}
