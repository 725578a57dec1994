//! One-shots: the patterns that a query is asked about, when they follow its name.

use std::ffi::OsStr;
use std::io::{self, IsTerminal};

use clap::builder::OsStringValueParser;
use clap::{Arg, ArgMatches};

use super::failure::{ends_everything, located};
use super::reply::Reply;
use super::session::Shell;
use super::syntax;
use super::wording::Vocabulary;
use crate::error::{Error, Result};
use crate::operations::{Preparation, Source};
use crate::phrase::{excerpt, printable};
use crate::universe::Universe;

/// What a command does with the patterns after its name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subjects {
    /// It is a query, and leaves the universe alone.
    Asked,
    /// It works on the universe, so a pattern stays loaded.
    Loaded,
}

impl Subjects {
    /// The argument that holds the patterns, and so marks a command as taking them in this way.
    fn id(self) -> &'static str {
        match self {
            Self::Asked => "asked_patterns",
            Self::Loaded => "loaded_patterns",
        }
    }

    pub(super) fn of(command: &clap::Command) -> Option<Self> {
        let is_marked = |way: &Self| command.get_arguments().any(|arg| arg.get_id() == way.id());
        [Self::Asked, Self::Loaded].into_iter().find(is_marked)
    }

    pub(super) fn patterns(self, matches: &ArgMatches) -> Vec<&OsStr> {
        matches.get_raw(self.id()).unwrap_or_default().collect()
    }

    /// The patterns, `--at` and `--rule`.
    pub(super) fn arguments(self) -> impl Iterator<Item = Arg> {
        let patterns = Arg::new(self.id()).value_name("PATTERN").num_args(1..).help(match self {
            Self::Asked => "Ask about each of these instead of the universe",
            Self::Loaded => "Load this first",
        });
        let flags = syntax::preparation_flags().map(|flag| flag.display_order(100));
        flags.chain([patterns.value_parser(OsStringValueParser::new())])
    }

    /// Runs a command on each pattern in `matches`, or on the universe if there is none, and emits
    /// the replies.
    pub(super) fn run_on_each(
        self,
        shell: &mut Shell,
        matches: &ArgMatches,
        run: impl Fn(&mut Shell) -> Result<Reply>,
    ) -> Result<()> {
        let preparation = syntax::preparation(matches)?;
        let run_on = |shell: &mut Shell, universe| match self {
            Self::Asked => shell.with_universe(universe, &run),
            Self::Loaded => shell.load(universe).and_then(|_| run(shell)),
        };
        let reply = match &self.patterns(matches)[..] {
            [] if is_empty(&preparation) => run(shell)?,
            [] => run_on(shell, preparation.apply(shell.universe())?)?,
            sources => {
                return answer_each(shell, sources, |shell, source| {
                    open(shell, source, &preparation).and_then(|universe| run_on(shell, universe))
                });
            }
        };
        shell.emit(reply)
    }
}

pub(super) fn is_empty(preparation: &Preparation) -> bool {
    preparation.at.is_none() && preparation.rule.is_none() && !preparation.states
}

/// The rule is given to the reader, so that it wins even over one that cannot be run.
pub(super) fn open(shell: &Shell, source: &OsStr, preparation: &Preparation) -> Result<Universe> {
    let universe =
        shell.open_keeping(&Source::from(source), preparation.rule.as_ref(), preparation.states)?;
    Preparation { at: preparation.at.clone(), ..Preparation::default() }.apply(&universe)
}

/// A bad pattern does not stop the rest.
fn answer_each(
    shell: &mut Shell,
    sources: &[&OsStr],
    answer: impl Fn(&mut Shell, &OsStr) -> Result<Reply>,
) -> Result<()> {
    let (count, mut failures) = (sources.len(), 0);
    // Programs get the bare results; people need to see which is which.
    let has_headings =
        count > 1 && !shell.json && !shell.is_capturing() && io::stdout().is_terminal();
    for source in sources {
        let name = source.to_string_lossy();
        if has_headings {
            let heading = format!("{}:", printable(&name));
            shell.emit(Reply::new().text(move |_| heading.clone()))?;
        }
        match answer(shell, source) {
            Ok(reply) => shell.emit(reply.with_input(&name))?,
            Err(error) if ends_everything(&error) => return Err(error),
            Err(error) => {
                let problem = Vocabulary::Commands.word(&error.problem());
                shell.emit(Reply::of("error", &problem).with_input(&name))?;
                if count == 1 {
                    return Err(error);
                }
                failures += 1;
                let is_named = error.to_string().contains(&*name);
                shell.console().error(&if is_named {
                    error
                } else {
                    located(error, &excerpt(&name))
                });
            }
        }
        shell.control().check()?;
    }
    match failures {
        0 => Ok(()),
        _ => Err(Error::invalid(format!("{failures} of {count} patterns failed"), "see above")),
    }
}
