//! Proves that a pattern has settled: that it is periodic parts which can never meet.
//!
//! Cells that share no neighbour cannot affect each other. So `separator` runs the pattern for a
//! short while, the *horizon*, and groups the cells that come that close. Each part must come
//! back to its shape when run alone, and `paths` checks the rest of time by geometry.

mod census;
mod induction;
mod islands;
mod lifespan;
mod moving_box;
mod object;
mod paths;
mod placed;
mod separator;
mod settled;

pub use census::Tally;
pub(crate) use census::common_name;
pub(super) use census::{Census, heading_of};
pub(super) use lifespan::{Timeline, earliest};
pub(super) use moving_box::{MovingBox, TOUCH};
pub(super) use object::CensusObject;
pub(super) use placed::Placed;
pub(super) use separator::{MAX_HORIZON, PeriodicPart, Separation, Separator};
pub(super) use settled::{Ash, AshVerdict};
