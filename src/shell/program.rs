//! The process's arguments, the ways in that they choose, and the exit code.

use std::ffi::OsString;
use std::io::{self, BufReader, IsTerminal};
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, FromArgMatches, Subcommand};

use super::commands::{files, help, scripting, visual};
use super::console::Console;
use super::failure::{from_clap, quoted};
use super::grammar::{self, Grammar, JSON_FLAG};
use super::interpreter::Origin;
use super::output::{self, is_closed_pipe};
use super::signals::{INTERRUPTED, Signals};
use super::subjects::{Preparation, Role};
use super::{Shell, manual, repl};
use crate::control::{Control, Options};
use crate::error::{Error, Result, format_bytes};

const WRONG_USAGE: u8 = 2;
const MIN_MEMORY: u64 = 1 << 20;
const MAX_THREADS: i64 = 1024;

pub(super) const USAGE: &str = "\
lifeleap [PATTERN]                the prompt, or a script piped in
       lifeleap [PATTERN] -c COMMANDS    run commands and exit
       lifeleap QUERY PATTERN...         a one-shot, such as `speed glider`
       lifeleap COMMAND [ARG]...         such as `run`, `convert` or `help`";

#[derive(Args)]
struct Arguments {
    /// A file, `-`, a built-in name, RLE text, an apgcode or a board code to start with
    // Any further word is an error, which is better explained here than by the parser.
    #[arg(value_name = "PATTERN", num_args = 1..)]
    pattern: Vec<String>,
    /// Run these commands, parted by `;` or line ends, and exit
    #[arg(short, long, allow_hyphen_values = true)]
    commands: Vec<String>,
    #[command(flatten)]
    preparation: Preparation,
    /// The memory limit, such as 500M or 4G [default: half of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size, display_order = 200)]
    memory: Option<u64>,
    /// How many threads may work at once [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 200)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
    /// Show no progress, notes or warnings
    #[arg(short, long, global = true, display_order = 200)]
    quiet: bool,
}

/// The whole command line, as the manual and the completion scripts describe it.
pub(super) fn declaration() -> clap::Command {
    grammar::with_commands(Arguments::augment_args(clap::Command::new("lifeleap")))
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .long_about(None)
        .bin_name("lifeleap")
        .override_usage(USAGE)
}

enum Failure {
    Usage(Error),
    Command(Error),
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let (error, code) = match run(std::env::args_os().collect()) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Command(error)) if is_closed_pipe(&error) => return ExitCode::SUCCESS,
        Err(Failure::Command(error @ Error::Interrupted)) => (error, INTERRUPTED.into()),
        Err(Failure::Command(error)) => (error, ExitCode::FAILURE),
        Err(Failure::Usage(error)) => (error, WRONG_USAGE.into()),
    };
    Console::new(false).error(&error);
    code
}

fn run(mut words: Vec<OsString>) -> Result<(), Failure> {
    // This is how `#!/usr/bin/env lifeleap` starts a script.
    if words.get(1).is_some_and(|word| scripting::is_script(word.as_ref())) {
        words.insert(1, "run".into());
    }
    let parse = |matches| Ok((Arguments::from_arg_matches(&matches)?, matches));
    let (arguments, matches) = match declaration().try_get_matches_from(&words).and_then(parse) {
        Ok(parsed) => parsed,
        Err(error) => return answer_unparsed(&error, &words),
    };
    let options = Options {
        memory: arguments.memory,
        threads: arguments.threads.map(usize::from),
        ..Options::default()
    };
    let mut shell = Shell::new(options, Console::new(arguments.quiet), Signals::install());
    shell.json = matches.get_flag(JSON_FLAG);
    let outcome = match matches.subcommand() {
        Some(_) => run_one(&mut shell, &arguments, &matches),
        None => run_many(&mut shell, &arguments),
    };
    shell.console().clear_progress();
    // The system takes memory back faster than a walk through the store would.
    std::mem::forget(shell);
    outcome
}

/// Answers `--help`, `--version` and arguments that make no sense.
fn answer_unparsed(error: &clap::Error, words: &[OsString]) -> Result<(), Failure> {
    let grammar = Grammar::default();
    let command = words.iter().skip(1).find_map(|word| grammar.find(word.to_str()?));
    let text = match (error.kind(), command.map(clap::Command::get_name)) {
        (ErrorKind::DisplayVersion, _) => error.render(),
        (ErrorKind::DisplayHelp, None) => help::of_program(),
        (ErrorKind::DisplayHelp, Some(name)) => manual::page(name, None),
        (_, name) => {
            let general = || "`lifeleap --help` shows the ways to call it".to_owned();
            let hint = name.map_or_else(general, |name| grammar.hint(error, name));
            return Err(Failure::Usage(from_clap(error, hint)));
        }
    };
    let text = help::for_standard_output(&text);
    let control = Control::default();
    output::print(&control, |output| output.write_all(text.as_bytes())).map_err(Failure::Command)
}

fn run_one(shell: &mut Shell, arguments: &Arguments, matches: &ArgMatches) -> Result<(), Failure> {
    let (name, given) = matches.subcommand().expect("the caller has looked");
    let usage = |problem: String, hint: String| Err(Failure::Usage(Error::invalid(problem, hint)));
    if !arguments.commands.is_empty() {
        let hint = format!("put `{name}` among the commands of -c");
        return usage(format!("`{name}` cannot follow -c"), hint);
    }
    if !arguments.preparation.is_empty() {
        let hint = format!("write them after `{name}`");
        return usage("--at and --rule come before the command".to_owned(), hint);
    }
    let role = shell.grammar.find(name).and_then(Role::of);
    let has_other_effects =
        visual::Command::has_subcommand(name) || scripting::Command::has_subcommand(name);
    if role.is_some_and(|role| role == Role::Asks && role.patterns(given).is_empty()) {
        let hint =
            format!("name a file or a built-in pattern; `lifeleap help {name}` has examples");
        return usage(format!("`{name}` needs a PATTERN"), hint);
    }
    shell.run_parsed(matches).map_err(Failure::Command)?;
    if shell.has_changed() && !has_other_effects {
        shell.warn(format!(
            "the universe ends with the program, so `{name}` alone has no effect\n  \
             hint: chain commands with -c, as in lifeleap -c 'load acorn; step 100; show'"
        ));
    }
    Ok(())
}

fn run_many(shell: &mut Shell, arguments: &Arguments) -> Result<(), Failure> {
    match &arguments.pattern[..] {
        [] if arguments.preparation.is_empty() => {}
        [] => {
            let problem = "--at and --rule need a PATTERN";
            return Err(Failure::Usage(Error::invalid(
                problem,
                "name one, or use `goto` and `rule`",
            )));
        }
        [source] => {
            let loaded = arguments.preparation.open(shell, source);
            loaded.and_then(|universe| files::load(shell, universe)).map_err(|error| {
                let is_word =
                    source.chars().all(char::is_alphabetic) && arguments.preparation.is_empty();
                match shell.grammar.suggest(source) {
                    Some(_) if is_word && !std::path::Path::new(source).exists() => {
                        Failure::Usage(not_a_command(shell, source))
                    }
                    _ => Failure::Command(error),
                }
            })?;
        }
        [first, ..] => return Err(Failure::Usage(not_a_command(shell, first))),
    }
    let commands = arguments.commands.join("\n");
    let outcome = if !arguments.commands.is_empty() {
        let origin = if commands.contains('\n') { Origin::Lines } else { Origin::Typed };
        shell.run_script(commands.as_bytes(), origin)
    } else if io::stdin().is_terminal() {
        repl::run(shell)
    } else {
        // Neither locked nor read ahead, since `load -` takes the rest of it.
        shell.run_script(BufReader::with_capacity(1, io::stdin()), Origin::Lines)
    };
    outcome.map_err(Failure::Command)
}

fn not_a_command(shell: &Shell, word: &str) -> Error {
    let general = || "the command comes first, as in `lifeleap info glider`".to_owned();
    let hint = shell.grammar.suggest(word).unwrap_or_else(general);
    Error::invalid(format!("{} is not a command", quoted(word)), hint)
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
