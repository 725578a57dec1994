//! The program as scripts and other programs see it.

mod commands;
mod fuzz;
#[cfg(unix)]
mod home;
mod process;
mod serve;
#[cfg(unix)]
mod signals;
