//! The program as scripts and other programs see it.

mod commands;
mod fuzz;
mod process;
#[cfg(unix)]
mod signals;
