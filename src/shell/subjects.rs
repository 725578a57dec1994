//! One-shots: the patterns that a query is asked about, when they follow its name.

use std::io::{self, IsTerminal};

use clap::{Arg, ArgMatches, Args, FromArgMatches};

use super::commands::files;
use super::failure::{ends_everything, located, parts, shortened};
use super::{Reply, Shell};
use crate::error::{Error, Result};
use crate::formats::printable;
use crate::geometry::Int;
use crate::rule::Rule;
use crate::universe::Universe;

/// The argument that marks a query, which leaves the universe alone.
const ASKED: &str = "asked_patterns";
/// The argument that marks a command that loads its patterns.
const LOADED: &str = "loaded_patterns";

/// The flags that get a pattern ready.
#[derive(Args)]
pub(crate) struct Preparation {
    /// Take the pattern to this generation first
    #[arg(long, value_name = "GEN", allow_hyphen_values = true)]
    at: Option<Int>,
    /// Run the pattern in this rule instead of its own
    #[arg(long)]
    rule: Option<Rule>,
}

impl Preparation {
    pub(super) fn open(&self, shell: &Shell, source: &str) -> Result<Universe> {
        let mut universe = shell.open_in(source, self.rule.as_ref())?;
        if let Some(generation) = &self.at {
            universe.goto(generation)?;
        }
        Ok(universe)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.at.is_none() && self.rule.is_none()
    }
}

/// The arguments that make a query a one-shot: `#[command(args = query())]`.
pub(crate) fn query() -> Vec<Arg> {
    arguments(ASKED, "Ask about each of these instead of the universe")
}

/// As [`query`], for a command that works on the universe: a pattern stays loaded afterwards.
pub(crate) fn loads_patterns() -> Vec<Arg> {
    arguments(LOADED, "Load this first")
}

fn arguments(id: &'static str, help: &'static str) -> Vec<Arg> {
    let flags = Preparation::augment_args(clap::Command::new(id));
    let flags = flags.get_arguments().map(|flag| flag.clone().requires(id).display_order(100));
    flags.chain([Arg::new(id).value_name("PATTERN").num_args(1..).help(help)]).collect()
}

/// Whether the command is a query that was given no pattern.
pub(super) fn lacks_patterns(matches: &ArgMatches, command: &clap::Command) -> bool {
    is_query(command) && !matches.contains_id(ASKED)
}

pub(super) fn is_query(command: &clap::Command) -> bool {
    command.get_arguments().any(|argument| argument.get_id() == ASKED)
}

pub(super) fn takes_patterns(command: &clap::Command) -> bool {
    is_query(command) || command.get_arguments().any(|argument| argument.get_id() == LOADED)
}

/// Runs a command on each pattern in `matches`, or on the universe if there is none, and emits the
/// replies. A bad pattern does not stop the rest.
pub(super) fn run_on_each(
    shell: &mut Shell,
    matches: &ArgMatches,
    run: impl Fn(&mut Shell) -> Result<Reply>,
) -> Result<()> {
    let given = |id| Some((id, matches.try_get_many::<String>(id).ok()??));
    let Some((id, sources)) = given(ASKED).or_else(|| given(LOADED)) else {
        let reply = run(shell)?;
        return shell.emit(reply);
    };
    let preparation = Preparation::from_arg_matches(matches).expect("declared with the patterns");
    let (count, mut failures) = (sources.len(), 0);
    for source in sources {
        // Programs get the bare results; people need to see which is which.
        if count > 1 && !shell.json && io::stdout().is_terminal() {
            let heading = format!("{}:", printable(source));
            shell.emit(Reply::new().text(move |_| heading.clone()))?;
        }
        let outcome = preparation.open(shell, source).and_then(|universe| {
            if id == ASKED {
                return shell.looking_at(universe, &run);
            }
            files::load(shell, universe)?;
            run(shell)
        });
        match outcome {
            Ok(reply) => shell.emit(reply.with_input(source))?,
            Err(error) if ends_everything(&error) => return Err(error),
            Err(error) => {
                shell.emit(Reply::new().field("error", parts(&error).0).with_input(source))?;
                if count == 1 {
                    return Err(error);
                }
                failures += 1;
                shell.console().error(&located(error, &shortened(source, 60)));
            }
        }
        shell.control().check()?;
    }
    match failures {
        0 => Ok(()),
        _ => Err(Error::invalid(format!("{failures} of {count} patterns failed"), "see above")),
    }
}
