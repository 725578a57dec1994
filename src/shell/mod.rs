//! The `lifeleap` program: the only code that prints or reads keys.
//!
//! A line travels from `program` or `repl` through `lines` (bytes into lines), `input` (lines into
//! pieces), `words` (pieces into words) and `grammar` (words into a command). `interpreter` runs it
//! on the `session`, and its `reply` leaves by `output`.
//!
//! What a command does is in [`operations`](crate::operations). `commands` and `lua` only translate
//! arguments and results, and `wording` gives messages the terms of each.

mod arguments;
mod buffer;
mod capture;
mod commands;
mod console;
mod failure;
mod grammar;
mod graphics;
mod home;
mod input;
mod interpreter;
mod lines;
mod lists;
mod lua;
mod manual;
#[cfg(unix)]
mod modes;
mod output;
mod program;
mod repl;
mod reply;
mod screen;
mod session;
mod signals;
mod status;
mod style;
mod subjects;
mod syntax;
mod undo;
mod viewer;
mod wording;
mod words;

pub use program::{main, run_command_line};
