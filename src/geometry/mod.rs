//! Exact integers, and the points, rectangles and symmetries made of them.

mod expression;
mod int;
mod plane;
mod symmetry;

pub(crate) use expression::MAX_TYPED_BITS;
pub use int::Int;
pub use plane::{Point, Rect};
pub(crate) use symmetry::Moves;
pub use symmetry::Symmetry;
