//! Steps cells that have more than two states, or that see further than their neighbours.
//!
//! | rule | leaf | stepped by |
//! |---|---|---|
//! | Generations of up to 16 states, History, WireWorld | `planes`: 16x16 cells of four bits | the two-state kernel, and a few gates |
//! | any other of range 1 | `bytes`: 8x8 cells of a byte | `lookup`, where cells have changed |
//! | Larger than Life | none: it runs on tiles | `sums` |

mod bytes;
mod choice;
mod lookup;
mod packing;
mod planes;
mod sums;
mod window;

pub(crate) use choice::WindowKernel;
pub(crate) use lookup::Lookup;
pub(crate) use packing::{DIGITS, Digits, Packing, states_in_row};
pub(crate) use planes::Planes;
pub(crate) use window::Window;
