//! The integration tests, as one program so that they link once.

mod analysis;
mod boards;
mod catalogue;
mod colour;
mod editing;
mod engine;
mod formats;
mod golly;
mod library;
mod limits;
mod lua;
mod manual;
mod memory;
mod model;
mod oracle;
mod pictures;
mod program;
mod repl;
mod rules;
mod scripts;
mod shell;
mod states;
mod terminal;
mod viewer;
mod workbench;
