//! Larger than Life and HROT: rules that total a large neighbourhood. Cells age as in Generations.

mod meaning;
mod neighbourhood;
mod notation;

pub(crate) use meaning::Ranged;
pub(super) use notation::parse;
