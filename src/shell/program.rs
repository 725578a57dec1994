//! The ways in that the process's arguments choose, and the exit code.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufReader, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{ArgMatches, FromArgMatches};

use super::arguments::{self, Settings, Start};
use super::commands::{self, is_script};
use super::console::Console;
use super::failure::from_clap;
use super::grammar::{Grammar, JSON_FLAG, match_words};
use super::interpreter::Origin;
use super::output::{self, is_closed_pipe};
use super::session::Shell;
use super::signals::{self, Signals};
use super::subjects::{self, Subjects};
use super::words::split;
use super::{lua, manual, repl, syntax};
use crate::control::{Control, Options};
use crate::error::{Error, Result};
use crate::operations::Preparation;
use crate::phrase::quoted;

const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;
const WRONG_USAGE: u8 = 2;

/// Commands that change the universe, but are worth running alone all the same.
const HAVE_OTHER_EFFECTS: [&str; 5] = ["view", "play", "run", "lua", "serve"];

enum Failure {
    Usage(Error),
    Command(Error),
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    run_command_line(std::env::args_os().skip(1)).into()
}

/// Is the `lifeleap` program, with these arguments after the program's name, and gives its exit code.
///
/// It takes over the process: it handles signals, may end the process by one, and frees no memory.
pub fn run_command_line(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let words = ["lifeleap".into()].into_iter().chain(arguments.into_iter().map(Into::into));
    let (error, code) = match run(words.collect()) {
        Ok(()) => (None, SUCCESS),
        Err(Failure::Command(error)) if is_closed_pipe(&error) => (None, SUCCESS),
        Err(Failure::Command(error)) => (Some(error), FAILURE),
        Err(Failure::Usage(error)) => (Some(error), WRONG_USAGE),
    };
    if let Some(error) = &error {
        Console::new(false).error(error);
    }
    if matches!(error, Some(Error::Interrupted)) || signals::is_asked_to_end() {
        lua::close();
        signals::end_process();
    }
    code
}

fn run(mut words: Vec<OsString>) -> Result<(), Failure> {
    // This is how `#!/usr/bin/env lifeleap` starts a script.
    if words.get(1).is_some_and(|word| is_script(word.as_ref())) {
        words.insert(1, "run".into());
    }
    let (grammar, handlers) = commands::all();
    let parsed = match_words(&mut arguments::declaration(&grammar), &words).and_then(|matches| {
        Ok((Start::from_arg_matches(&matches)?, Settings::from_arg_matches(&matches)?, matches))
    });
    let (start, settings, matches) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => return answer_unparsed(&grammar, &error, &words),
    };
    let preparation = syntax::preparation(&matches).map_err(Failure::Usage)?;
    let options = Options {
        memory: settings.memory,
        threads: settings.threads.map(usize::from),
        ..Options::default()
    };
    let console = Console::new(settings.quiet);
    let mut shell =
        Shell::new(options, settings.rules, console, Signals::install(), grammar, handlers);
    shell.json = matches.get_flag(JSON_FLAG);
    let outcome = match matches.subcommand() {
        Some(_) => run_one(&mut shell, &start, &preparation, &matches),
        None => run_many(&mut shell, &start, &preparation),
    };
    let outcome = outcome.map_err(|failure| match failure {
        Failure::Command(error) if names_no_rule(&shell, &matches) => Failure::Usage(error),
        failure => failure,
    });
    shell.console().clear_progress();
    // The system takes memory back faster than a walk through the store would.
    std::mem::forget(shell);
    outcome
}

/// A slip in `--rule` is wrong usage. The parser lets it by, since the pattern may bring that rule's file.
fn names_no_rule(shell: &Shell, matches: &ArgMatches) -> bool {
    let (name, given) = matches.subcommand().unwrap_or(("", matches));
    let word =
        given.try_get_raw("rule").ok().flatten().and_then(|mut words| words.next()?.to_str());
    let is_unknown = |word: &str| matches!(shell.context().rule(word), Err(Error::Invalid { .. }));
    name != "rule" && word.is_some_and(is_unknown)
}

/// Answers `--help`, `--version` and arguments that make no sense.
fn answer_unparsed(
    grammar: &Grammar,
    error: &clap::Error,
    words: &[OsString],
) -> Result<(), Failure> {
    let command = words.iter().skip(1).find_map(|word| grammar.find(word.to_str()?));
    let text = match (error.kind(), command) {
        (ErrorKind::DisplayVersion, _) => error.render(),
        (ErrorKind::DisplayHelp, None) => manual::program_page(grammar),
        (ErrorKind::DisplayHelp, Some(command)) => manual::page(command, None),
        _ => {
            let general = || "`lifeleap --help` shows the ways to call it".to_owned();
            let hint = command.map_or_else(general, |it| grammar.hint(error, it.get_name()));
            return Err(Failure::Usage(from_clap(error, hint)));
        }
    };
    let text = manual::for_standard_output(&text);
    output::print(&Control::default(), |output| output.write_all(text.as_bytes()))
        .map_err(Failure::Command)
}

fn run_one(
    shell: &mut Shell,
    start: &Start,
    preparation: &Preparation,
    matches: &ArgMatches,
) -> Result<(), Failure> {
    let (name, given) = matches.subcommand().expect("the caller has looked");
    let usage = |problem: String, hint: String| Err(Failure::Usage(Error::invalid(problem, hint)));
    if !start.commands.is_empty() {
        let hint = format!("put `{name}` among the commands of -c");
        return usage(format!("`{name}` cannot follow -c"), hint);
    }
    if !subjects::is_empty(preparation) {
        let hint = format!("write them after `{name}`");
        return usage("--at and --rule come before the command".to_owned(), hint);
    }
    let is_query = shell.grammar.find(name).and_then(Subjects::of) == Some(Subjects::Asked);
    if is_query && Subjects::Asked.patterns(given).is_empty() {
        let hint =
            format!("name a file or a built-in pattern; `lifeleap help {name}` has examples");
        return usage(format!("`{name}` needs a PATTERN"), hint);
    }
    shell.is_serving = name == "serve";
    shell.run_parsed(matches).map_err(Failure::Command)?;
    if shell.has_changed() && !HAVE_OTHER_EFFECTS.contains(&name) {
        shell.console().warn(format!(
            "the universe ends with the program, so `{name}` alone has no effect\n  \
             hint: chain commands with -c, as in lifeleap -c 'load acorn; step 100; show'"
        ));
    }
    Ok(())
}

fn run_many(shell: &mut Shell, start: &Start, preparation: &Preparation) -> Result<(), Failure> {
    match &start.pattern[..] {
        [] if subjects::is_empty(preparation) => {}
        [] => {
            let hint = "name one, or use `goto` and `rule`";
            let problem = "--at, --rule and --states need a PATTERN";
            return Err(Failure::Usage(Error::invalid(problem, hint)));
        }
        [first, ..] if is_script(first.as_ref()) => {
            let problem = format!("{} is a script", quoted(&first.to_string_lossy()));
            return Err(Failure::Command(Error::invalid(problem, "write `run` before it")));
        }
        [source] => load_first(shell, source, preparation)?,
        [first, ..] => return Err(not_a_command(shell, &first.to_string_lossy())),
    }
    let commands = start.commands.join("\n");
    let outcome = if !start.commands.is_empty() {
        let origin = if commands.contains('\n') { Origin::Lines } else { Origin::Typed };
        let last = split(&commands).commands.into_iter().rfind(|words| !words.is_empty());
        let goes_on = |word: &str| !["view", "run", "quit"].contains(&word);
        shell.outlives_viewer = last.is_some_and(|words| goes_on(&words[0].text));
        shell.run_script(commands.as_bytes(), origin)
    } else if io::stdin().is_terminal() {
        repl::run(shell)
    } else {
        // Neither locked nor read ahead, since `load -` takes the rest of it.
        shell.run_script(BufReader::with_capacity(1, io::stdin()), Origin::Lines)
    };
    outcome.map_err(Failure::Command)
}

/// A word that is no pattern may be a slip for a command.
fn load_first(shell: &mut Shell, source: &OsStr, preparation: &Preparation) -> Result<(), Failure> {
    let loaded =
        subjects::open(shell, source, preparation).and_then(|universe| shell.load(universe));
    loaded.map(drop).map_err(|error| {
        let word = source.to_string_lossy();
        let is_slip = word.chars().all(char::is_alphabetic)
            && subjects::is_empty(preparation)
            && shell.grammar.suggest(&word).is_some()
            && !Path::new(source).exists();
        if is_slip { not_a_command(shell, &word) } else { Failure::Command(error) }
    })
}

fn not_a_command(shell: &Shell, word: &str) -> Failure {
    let general = || "the command comes first, as in `lifeleap info glider`".to_owned();
    let hint = shell.grammar.suggest(word).unwrap_or_else(general);
    Failure::Usage(Error::invalid(format!("{} is not a command", quoted(word)), hint))
}
