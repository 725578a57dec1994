//! A Game of Life pattern explorer.

// Without the program, the helpers that only it calls are unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
mod catalogue;
mod colour;
mod control;
mod dense;
mod error;
mod formats;
mod geometry;
mod hashlife;
mod kernel;
mod machine;
#[cfg(feature = "cli")]
mod render;
mod rule;
#[cfg(feature = "cli")]
mod shell;
mod universe;

pub use analysis::*;
pub use colour::Colour;
pub use control::Options;
pub use error::{Error, Result};
pub use formats::*;
pub use geometry::{Int, Point, Rect, Symmetry};
pub use rule::*;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use shell::main as run_program;
pub use universe::*;
