//! Patterns as sorted lists of cells, for questions about single cells and their neighbours.
//!
//! A list is always in reading order, which moving it does not change. So two lists are the same
//! shape exactly when they are equal after [`normalised`].

mod apgcode;
mod cell;
mod field;
mod listing;
mod macro_steps;
mod orbit;
mod orientation;
mod stepper;
mod union_find;

pub(super) use apgcode::ApgcodeFinder;
pub(super) use cell::{Cell, corners, normalised, touching_groups};
pub(super) use field::{CountedField, advanced};
pub(super) use listing::Listing;
pub(super) use macro_steps::{HashedBitmap, MacroStepper};
pub(super) use orbit::Orbit;
pub(super) use orientation::Orientation;
pub(super) use stepper::ListStepper;
pub(super) use union_find::UnionFind;
