//! The `lifeleap` program: the only code that prints or reads keys.
//!
//! A line travels from `program` or `repl` through `input` (lines into pieces), `words` (pieces
//! into words) and `grammar` (words into a command). `interpreter` runs it on the `session`, and
//! its `reply` leaves by `output`.

mod commands;
mod console;
mod failure;
mod grammar;
mod input;
mod interpreter;
mod lua;
mod manual;
mod output;
mod program;
mod repl;
mod reply;
mod session;
mod signals;
mod style;
mod subjects;
mod undo;
mod viewer;
mod words;

pub use program::main;
pub(crate) use reply::{Reply, Value};
pub(crate) use session::Shell;
pub(crate) use style::Style;
