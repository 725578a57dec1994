//! The process's own arguments, around those of a command.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::grammar::Grammar;
use super::home::expand_home;
use super::syntax;
use crate::error::{Error, Result, format_bytes};
use crate::phrase::{printable, quoted};

const MIN_MEMORY: u64 = 1 << 20;
const MAX_THREADS: i64 = 1024;

pub(super) const USAGE: &str = "\
lifeleap [PATTERN]                the prompt, or a script piped in
       lifeleap [PATTERN] -c COMMANDS    run commands and exit
       lifeleap QUERY PATTERN...         a one-shot, such as `speed glider`
       lifeleap COMMAND [ARG]...         such as `run`, `convert` or `help`";

#[derive(Args)]
#[group(skip)]
pub(super) struct Start {
    /// A file, `-`, a built-in name, RLE text, an apgcode or a board code to start with
    // Any further word is an error, which the program explains better than the parser would.
    #[arg(value_name = "PATTERN", num_args = 1..)]
    pub(super) pattern: Vec<OsString>,
    /// Run these commands, parted by `;` or line ends, and exit
    #[arg(short, long, allow_hyphen_values = true)]
    pub(super) commands: Vec<String>,
}

#[derive(Args)]
#[group(skip)]
pub(super) struct Settings {
    /// The memory limit, such as 500M or 4G [default: half of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size, display_order = 200)]
    pub(super) memory: Option<u64>,
    /// How many threads may work at once [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 200)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    pub(super) threads: Option<u16>,
    /// Look for rule files in this folder first; LIFELEAP_RULES lists more
    #[arg(long, global = true, value_name = "FOLDER", display_order = 200)]
    #[arg(value_parser = PathBufValueParser::new().map(expand_home).try_map(existing_folder))]
    pub(super) rules: Vec<PathBuf>,
    /// Show no progress, notes or warnings
    #[arg(short, long, global = true, display_order = 200)]
    pub(super) quiet: bool,
}

/// The whole command line, as the manual and the completion scripts describe it.
pub(super) fn declaration(grammar: &Grammar) -> clap::Command {
    let root =
        Start::augment_args(clap::Command::new("lifeleap")).args(syntax::preparation_flags());
    grammar
        .with_commands(Settings::augment_args(root))
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .long_about(None)
        .bin_name("lifeleap")
        .override_usage(USAGE)
}

/// Reads `500M` or `1.5G`, in powers of 1024.
fn parse_size(text: &str) -> Result<u64> {
    let upper = text.trim().to_uppercase();
    let digits = upper.trim_end_matches(char::is_alphabetic);
    let units = ["", "K", "M", "G", "T"];
    let unit = upper[digits.len()..].trim_end_matches('B').trim_end_matches('I');
    let power = units.iter().position(|known| *known == unit);
    let bytes = digits.trim().parse::<f64>().ok().zip(power);
    let problem = match bytes.map(|(count, power)| (count * 1024f64.powi(power as i32)) as u64) {
        Some(bytes @ MIN_MEMORY..) => return Ok(bytes),
        Some(_) => format!("{} is less memory than {}", quoted(text), format_bytes(MIN_MEMORY)),
        None => format!("{} is not a size", quoted(text)),
    };
    Err(Error::invalid(problem, "write a size like 500M or 4G"))
}

/// A slip in the folder's name would let another file of the rule's name run unnoticed.
fn existing_folder(path: PathBuf) -> Result<PathBuf> {
    if path.is_dir() {
        return Ok(path);
    }
    let cause = if path.exists() { "this is a file" } else { "there is no such folder" };
    let problem = format!("--rules {}: {cause}", printable(&path.to_string_lossy()));
    Err(Error::invalid(problem, "name the folder that holds the rule files"))
}
