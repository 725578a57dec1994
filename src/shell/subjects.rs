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

/// What a command does with the patterns after its name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It is a query, and leaves the universe alone.
    Asks,
    /// It works on the universe, so a pattern stays loaded.
    Loads,
}

impl Role {
    /// The argument that holds the patterns, and so marks a command as having this role.
    fn id(self) -> &'static str {
        match self {
            Self::Asks => "asked_patterns",
            Self::Loads => "loaded_patterns",
        }
    }

    pub(super) fn of(command: &clap::Command) -> Option<Self> {
        let is_marked = |role: &Self| command.get_arguments().any(|arg| arg.get_id() == role.id());
        [Self::Asks, Self::Loads].into_iter().find(is_marked)
    }

    pub(super) fn patterns(self, matches: &ArgMatches) -> Vec<&String> {
        matches.get_many(self.id()).unwrap_or_default().collect()
    }

    fn arguments(self, help: &'static str) -> Vec<Arg> {
        let flags = Preparation::augment_args(clap::Command::default());
        let flags = flags.get_arguments().map(|flag| flag.clone().display_order(100));
        flags.chain([Arg::new(self.id()).value_name("PATTERN").num_args(1..).help(help)]).collect()
    }
}

/// The arguments that make a query a one-shot: `#[command(args = query())]`.
pub(crate) fn query() -> Vec<Arg> {
    Role::Asks.arguments("Ask about each of these instead of the universe")
}

/// As [`query`], for a command that works on the universe.
pub(crate) fn loads_patterns() -> Vec<Arg> {
    Role::Loads.arguments("Load this first")
}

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
    pub(super) fn is_empty(&self) -> bool {
        self.at.is_none() && self.rule.is_none()
    }

    pub(super) fn open(&self, shell: &Shell, source: &str) -> Result<Universe> {
        self.advance(shell.open_in(source, self.rule.as_ref())?)
    }

    fn advance(&self, mut universe: Universe) -> Result<Universe> {
        if let Some(generation) = &self.at {
            universe.goto(generation)?;
        }
        Ok(universe)
    }
}

/// Runs the command `name` on each pattern in `matches`, or on the universe if there is none, and
/// emits the replies.
pub(super) fn run_on_each(
    shell: &mut Shell,
    name: &str,
    matches: &ArgMatches,
    run: impl Fn(&mut Shell) -> Result<Reply>,
) -> Result<()> {
    let Some(role) = shell.grammar.find(name).and_then(Role::of) else {
        return run(shell).and_then(|reply| shell.emit(reply));
    };
    let preparation = Preparation::from_arg_matches(matches).expect("declared with the patterns");
    let run_on = |shell: &mut Shell, universe| match role {
        Role::Asks => shell.looking_at(universe, &run),
        Role::Loads => files::load(shell, universe).and_then(|_| run(shell)),
    };
    let reply = match &role.patterns(matches)[..] {
        [] if preparation.is_empty() => run(shell)?,
        [] => {
            let universe = shell.in_rule(shell.universe().clone(), preparation.rule.as_ref())?;
            run_on(shell, preparation.advance(universe)?)?
        }
        sources => {
            let answer = |shell: &mut Shell, source: &str| {
                preparation.open(shell, source).and_then(|universe| run_on(shell, universe))
            };
            return answer_each(shell, sources, answer);
        }
    };
    shell.emit(reply)
}

/// A bad pattern does not stop the rest.
fn answer_each(
    shell: &mut Shell,
    sources: &[&String],
    answer: impl Fn(&mut Shell, &str) -> Result<Reply>,
) -> Result<()> {
    let (count, mut failures) = (sources.len(), 0);
    // Programs get the bare results; people need to see which is which.
    let has_headings =
        count > 1 && !shell.json && !shell.is_capturing() && io::stdout().is_terminal();
    for source in sources {
        if has_headings {
            let heading = format!("{}:", printable(source));
            shell.emit(Reply::new().text(move |_| heading.clone()))?;
        }
        match answer(shell, source) {
            Ok(reply) => shell.emit(reply.with_input(source))?,
            Err(error) if ends_everything(&error) => return Err(error),
            Err(error) => {
                shell.emit(Reply::new().field("error", parts(&error).0).with_input(source))?;
                if count == 1 {
                    return Err(error);
                }
                failures += 1;
                let is_named = error.to_string().contains(source.as_str());
                let error = if is_named { error } else { located(error, &shortened(source, 60)) };
                shell.console().error(&error);
            }
        }
        shell.control().check()?;
    }
    match failures {
        0 => Ok(()),
        _ => Err(Error::invalid(format!("{failures} of {count} patterns failed"), "see above")),
    }
}
