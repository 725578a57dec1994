//! HashLife: patterns as hash-consed quadtrees, whose nodes remember their own future.
//!
//! A square of *level* n is 2^n cells wide. A level-5 square is a leaf of 32x32 bits; a larger
//! one is a node of four squares of the level below. Each distinct square is stored once, so
//! equal squares have equal ids and a regular pattern is tiny whatever its area.
//!
//! Nothing travels faster than one cell a generation, so a node alone decides what its central
//! half will be 2^(n-2) generations later. That square is the node's *result*. It is worked out
//! once, and looked up whenever the same node appears again, anywhere and at any time.
//!
//! To learn the algorithm, read `textbook`, then `square`, `batches`, `cubes` and `jump`. `store`
//! holds the nodes.

mod algebra;
mod batches;
mod choice;
mod cubes;
mod fingerprint;
mod jump;
mod leaf;
mod measure;
mod occurrences;
#[cfg(test)]
pub(crate) mod oracle;
mod overwrite;
mod pace;
#[cfg(feature = "pictures")]
mod raster;
mod runs;
mod search;
mod sieve;
mod square;
mod states;
mod store;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod textbook;
mod transfer;
mod tree;

pub(crate) use algebra::BooleanOperation;
pub(crate) use overwrite::Flips;
#[cfg(feature = "pictures")]
pub(crate) use raster::Viewport;
pub(crate) use runs::Run;
pub(crate) use search::Probe;
pub(crate) use states::Layers;
pub(crate) use store::Store;
pub(crate) use transfer::{Export, Import, Link};
pub(crate) use tree::{Identity, Tree};

/// The level of a leaf.
pub(crate) const LEAF_LEVEL: u32 = 5;

/// The level of a node of four leaves, which the kernel advances directly. No root is lower.
const BLOCK_LEVEL: u32 = LEAF_LEVEL + 1;

/// The deepest tree: room for the largest typed number to be added to itself many times over.
pub(crate) const MAX_LEVEL: u32 = crate::geometry::MAX_TYPED_BITS + 1024;
