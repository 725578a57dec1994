//! Macrocell: a quadtree as numbered lines, children first. The cells are never listed.
//!
//! The file's leaves are 8x8 and the engine's 32x32, so the two lowest levels of nodes are folded
//! into leaves on reading, and made again on writing. With more states, the file's leaves are 2x2, and
//! the tree is a packed one whose leaves are 8x8.

mod layout;
mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;
