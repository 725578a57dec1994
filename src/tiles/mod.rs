//! Sparse tiles that sleep: the stepper for whatever does not repay hashing.
//!
//! A [`Field`] covers the live area of the plane with small tiles, and computes only those near a
//! recent change. It serves young chaos, analyses and soups as it is. A [`Surface`] adds colour and
//! the edges of a grid, and takes cells at any distance.

mod blend;
mod border;
mod chart;
mod choice;
mod colours;
mod counter;
mod edges;
mod field;
mod mirror;
mod novelty;
mod patch;
mod position;
mod surface;
#[cfg(test)]
mod tests;
mod tile_set;
mod trial;

pub(crate) use blend::newborn_colour;
pub(crate) use choice::Chooser;
pub(crate) use counter::Counter;
pub(crate) use edges::JoinedEdges;
pub(crate) use field::Field;
pub(crate) use patch::Patch;
pub(crate) use position::Position;
pub(crate) use surface::{Surface, SurfaceSnapshot};
