//! A Game of Life pattern explorer: HashLife jumps of any length, exact at any size.
//!
//! A [`Pattern`] is an immutable set of cells. A [`Universe`] runs one under a [`Rule`], loads and
//! saves it, and answers the questions in [`query`]. Every count and coordinate is an [`Int`].
//!
//! ```
//! use lifeleap::{Int, Universe};
//!
//! let mut gun = Universe::load("gosper-gun")?;
//! assert_eq!(gun.identify(&Default::default())?.period, Some(30.into()));
//! gun.goto(Int::ONE << 40)?;
//! assert_eq!(gun.pattern().population(), 183_251_938_004);
//! # Ok::<(), lifeleap::Error>(())
//! ```
//!
//! [`operations`] has all that the program's commands do, such as pictures, plots and soup search.
//!
//! The default feature, `cli`, is the `lifeleap` program. A library user turns it off, and may turn
//! on `pictures`.

mod analysis;
mod budget;
mod catalogue;
mod colour;
mod control;
mod dense;
mod error;
mod event;
mod formats;
mod geometry;
mod hashlife;
mod kernel;
mod machine;
pub mod operations;
mod phrase;
#[cfg(feature = "pictures")]
mod render;
mod rule;
#[cfg(feature = "cli")]
mod shell;
mod threads;
mod tiles;
mod universe;

pub use analysis::Soup;
pub use colour::Colour;
pub use control::Options;
pub use error::{Error, Result};
pub use event::{Event, Progress, Warning, WarningKind};
pub use formats::Format;
pub use geometry::{Int, Point, Rect, Symmetry};
pub use phrase::{Phrase, Term};
pub use rule::{Rule, State};
#[cfg(feature = "cli")]
pub use shell::run_command_line;
pub use universe::{Context, Description, PasteMode, Pattern, Universe};

/// The options and the answers of [`Universe::identify`], [`Universe::settle`],
/// [`Universe::growth`] and [`Universe::find`], and the answers of [`Objects`](operations::Objects)
/// and [`Circuit`](operations::Circuit). They are plain records, which may gain fields.
pub mod query {
    pub use crate::analysis::{
        Analysis, Growth, GrowthClass, IdentifyOptions, Kind, Made, Part, Sample, Settlement,
        Statistics, Tally, Trend,
    };
    pub use crate::analysis::{Course, Inventory, Object, Response, Signal};
    pub use crate::universe::{FindOptions, Found, Match};
}

// The ways in for this crate's own program and benchmark. They are no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use {render::draw_frame, shell::main as run_program};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
