//! Lua scripting: `run FILE.lua` and `lua CODE`.
//!
//! A Lua pattern is a [`Universe`](crate::Universe). `calls` makes a function of each operation, and
//! `library` and `pattern` add what only a script needs. Imports point down this list:
//!
//! ```text
//! script              reads and runs a script
//! state               a Lua state with `life` and the guards installed
//! library, pattern    the global `life`, and the methods of patterns
//! calls, export       operations as functions; JSON and CSV
//! values, failure     values and errors on their way in and out
//! integer, host       exact integers; the shell, the memory limit and Ctrl-C
//! types               names of types, for errors
//! ```

mod calls;
mod export;
mod failure;
mod host;
mod integer;
mod library;
mod pattern;
mod script;
mod state;
mod types;
mod values;

pub(super) use script::{close, run_code, run_file};
