//! The commands, one file for each family.
//!
//! A command is declared once, as a variant of its family's `Command` enum:
//!
//! ```text
//! /// Count the live cells
//! #[command(args = query(), after_help = examples(&["pop", "pop acorn --at 5206  # a one-shot"]))]
//! Pop { region: ... },
//! ```
//!
//! The prompt, one-shots, help, completion and the manual all read that declaration.

pub(crate) mod analysis;
pub(crate) mod board;
pub(crate) mod colour;
pub(crate) mod editing;
pub(crate) mod files;
pub(crate) mod find;
pub(crate) mod help;
pub(crate) mod patterns;
pub(crate) mod pictures;
pub(crate) mod queries;
pub(crate) mod scripting;
pub(crate) mod search;
pub(crate) mod time;
pub(crate) mod visual;

use clap::Subcommand;

use super::style::{Style, brief};
pub(crate) use super::subjects::{loads_patterns, query};
use super::{Reply, Shell};
use crate::error::Result;
use crate::geometry::{Int, Rect};
use crate::universe::{Pattern, Universe};

macro_rules! families {
    ($($title:literal: $($Family:ident $module:ident),+;)+) => {
        #[derive(Subcommand)]
        pub(super) enum Command {
            $($(
                #[command(flatten)]
                $Family($module::Command),
            )+)+
        }

        impl Command {
            pub(super) fn run(self, shell: &mut Shell) -> Result<Reply> {
                match self {
                    $($(Self::$Family(command) => command.run(shell),)+)+
                }
            }
        }

        /// The commands as `help` lists them: each group is a parent named by its title.
        pub(super) fn groups() -> Vec<clap::Command> {
            vec![$({
                let group = clap::Command::new($title);
                $(let group = $module::Command::augment_subcommands(group);)+
                group
            }),+]
        }
    };
}

families! {
    "Loading and saving": Files files, Patterns patterns;
    "Time and rules": Time time, Board board;
    "Editing": Editing editing, Colour colour;
    "Measuring": Queries queries, Find find, Analysis analysis;
    "Seeing": Visual visual;
    "Soups": Search search;
    "Scripts": Scripting scripting;
    "Help": Help help;
}

pub(super) const EXAMPLES_TITLE: &str = "Examples:\n";

/// The end of a command's help. Each example is a command line, which a test parses.
pub(crate) fn examples(lines: &[&str]) -> String {
    format!("{EXAMPLES_TITLE}  {}", lines.join("\n  "))
}

/// The `--region` flag, to be flattened into a command.
#[derive(clap::Args, Default)]
pub(crate) struct Region {
    /// Only this rectangle, such as -50,-50,100,100
    #[arg(long, value_name = "X,Y,W,H")]
    pub(crate) region: Option<Rect>,
}

impl Region {
    /// The part of the pattern that was asked for.
    pub(crate) fn of(&self, pattern: &Pattern) -> Result<Pattern> {
        self.region.as_ref().map_or_else(|| Ok(pattern.clone()), |region| pattern.crop(region))
    }
}

/// The usual reply to a change: `generation 100, population 36`.
pub(crate) fn changed(shell: &Shell) -> Reply {
    let universe = shell.universe().clone();
    Reply::status(move |_| summary(&universe))
}

pub(super) fn summary(universe: &Universe) -> String {
    // Past this, the digits would fill the line; `info` gives them all.
    let is_long = |number: &Int| number.bits() > 64;
    let (generation, population) = (universe.generation(), &universe.pattern().population());
    format!(
        "generation {}, population {}",
        if is_long(generation) { brief(generation) } else { Style::Friendly.grouped(generation) },
        if is_long(population) { brief(population) } else { Style::Friendly.number(population) },
    )
}

/// The two sides of `80x60`, or of `80` for a square.
fn sides(size: &str) -> (&str, &str) {
    size.split_once(['x', 'X', '×']).unwrap_or((size, size))
}
