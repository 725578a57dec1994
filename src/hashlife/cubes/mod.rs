//! Skewed cubes: HashLife with no overlap, for long jumps of sparse patterns.
//!
//! The textbook's squares overlap, so each new piece of pattern is solved four times. That is because
//! information flows in every direction. Let the frame slide one cell north-west each generation, and
//! a cell depends only on cells at or before it in x and y. Information then flows only east and
//! south, and space-time can be cut into cubes that merely touch.
//!
//! A cube of level n covers 2^n x 2^n cells for 2^n generations. It takes the cells at its start and
//! the *faces* to its west and north: the history of the two columns or rows beside it. It gives the
//! cells at its end, and its own east and south faces. All six are quadtrees.
//!
//! `solver` is the recursion. `skewed` takes a tree into the sliding frame, steps it, and brings it back.
//! `streams` lets ships that pass each other be solved apart.

mod skewed;
mod solver;
mod streams;

pub(super) use skewed::{Cubes, Skewed};
pub(super) use solver::CubeTally;
pub(super) use streams::Streams;
