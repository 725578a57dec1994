//! The cube solver's own arena, in which most look-ups need no hash table.
//!
//! A key is a few ids, and the youngest of them has been in the fewest keys so far. It is also the
//! likeliest to be in the cache. So a node is registered in the record of its youngest child, and a
//! result in the record of its youngest input: their *owner*. Hash tables take only the overflow.

mod arena;
mod flat;
mod layers;
mod record;
mod room;

pub(in crate::hashlife) use arena::CubeArena;
pub(in crate::hashlife) use record::{InRegisters, LayerSet, Sides};
pub(in crate::hashlife) use room::LEAST_ROOM;
