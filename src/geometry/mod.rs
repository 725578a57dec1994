//! Exact integers, and the points, rectangles and symmetries made of them.

mod expression;
mod int;
mod notation;
mod plane;
mod symmetry;

pub(crate) use expression::MAX_TYPED_BITS;
pub use int::Int;
#[cfg(feature = "cli")]
pub(crate) use notation::{DIGITS_AT_A_GLANCE, grouped, scientific};
pub(crate) use notation::{brief, cell_count};
pub use plane::{Point, Rect};
pub(crate) use symmetry::Moves;
pub use symmetry::Symmetry;
