//! One-shots: the patterns that a query is asked about, when they follow its name.

use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::path::Path;

use clap::builder::OsStringValueParser;
use clap::{Arg, ArgMatches};

use super::failure::{ends_everything, located};
use super::lists::{self, Piped};
use super::reply::Reply;
use super::session::Shell;
use super::syntax;
use super::wording::Vocabulary;
use crate::error::{Error, Result};
use crate::formats::{self, Loaded};
use crate::geometry::Rect;
use crate::operations::{Preparation, STANDARD_INPUT, Source, announce, read_options};
use crate::phrase::{excerpt, printable, quoted};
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

    /// The patterns, `--at`, `--rule` and `--states`.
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
                refuse_a_bare_region(sources)?;
                let answer = |shell: &mut Shell, opened: Result<Universe>| run_on(shell, opened?);
                let mut answers = Answers::new(shell, sources.len() > 1);
                for source in sources {
                    if self == Self::Asked && *source == "-" {
                        answer_standard_input(shell, &preparation, &mut answers, answer)?;
                    } else {
                        answers.give(shell, &source.to_string_lossy(), |shell| {
                            answer(shell, open(shell, source, &preparation))
                        })?;
                    }
                }
                return answers.finish();
            }
        };
        shell.emit(reply)
    }
}

/// Four numbers where patterns should be are a region without its flag.
fn refuse_a_bare_region(sources: &[&OsStr]) -> Result<()> {
    let joined = sources.join(OsStr::new(","));
    let joined = joined.to_string_lossy();
    if joined.parse::<Rect>().is_err() || sources.iter().any(|name| Path::new(name).exists()) {
        return Ok(());
    }
    let hint = format!("a region is written {}", quoted(&format!("--region {joined}")));
    Err(Error::invalid(format!("{} is not a pattern", quoted(&joined)), hint))
}

pub(super) fn is_empty(preparation: &Preparation) -> bool {
    preparation.at.is_none() && preparation.rule.is_none() && !preparation.states
}

/// The rule is given to the reader, so that it wins even over one that cannot be run.
pub(super) fn open(shell: &Shell, source: &OsStr, preparation: &Preparation) -> Result<Universe> {
    let universe =
        shell.open_keeping(&Source::from(source), preparation.rule.as_ref(), preparation.states)?;
    at_generation(&universe, preparation)
}

fn at_generation(universe: &Universe, preparation: &Preparation) -> Result<Universe> {
    Preparation { at: preparation.at.clone(), ..Preparation::default() }.apply(universe)
}

/// Gives an answer for each pattern of a list, or else for the one that is there.
fn answer_standard_input(
    shell: &mut Shell,
    preparation: &Preparation,
    answers: &mut Answers,
    answer: impl Fn(&mut Shell, Result<Universe>) -> Result<Reply>,
) -> Result<()> {
    let options = formats::ReadOptions {
        keeps_marks: preparation.states,
        ..read_options(shell.universe(), preparation.rule.as_ref())
    };
    let prepared = |loaded: Result<Loaded>| at_generation(&announce(loaded?), preparation);
    let failed = |error| Error::io(STANDARD_INPUT, error);
    let input = shell.standard_input("paste the pattern at the prompt to load it");
    let examine = |input: io::Stdin| lists::examine(input.lock(), shell.control()).map_err(failed);
    match input.and_then(|input| shell.waiting(|| examine(input))) {
        Err(error) => answers.give(shell, "-", |_| Err(error)),
        Ok(Piped::One(stream)) => answers.give(shell, "-", |shell| {
            let loaded = shell.waiting(|| formats::read_stream(stream, STANDARD_INPUT, &options));
            answer(shell, prepared(loaded))
        }),
        Ok(Piped::List(mut items)) => {
            answers.are_several = true;
            while let Some((label, text)) = shell.waiting(|| items.next())? {
                answers.give(shell, &label, |shell| {
                    let name = excerpt(&label);
                    answer(shell, prepared(formats::read(text.as_bytes(), &name, &options)))
                })?;
            }
            Ok(())
        }
    }
}

/// Emits the replies about one pattern after another. A bad pattern does not stop the rest.
struct Answers {
    are_several: bool,
    /// Programs get the bare results; people need to see which is which.
    is_read_by_someone: bool,
    count: usize,
    failures: usize,
}

impl Answers {
    fn new(shell: &Shell, are_several: bool) -> Self {
        let is_read_by_someone = !shell.json && !shell.is_capturing() && io::stdout().is_terminal();
        Self { are_several, is_read_by_someone, count: 0, failures: 0 }
    }

    fn give(
        &mut self,
        shell: &mut Shell,
        name: &str,
        answer: impl FnOnce(&mut Shell) -> Result<Reply>,
    ) -> Result<()> {
        self.count += 1;
        if self.are_several && self.is_read_by_someone {
            let heading = format!("{}:", printable(name));
            shell.emit(Reply::new().text(move |_| heading.clone()))?;
        }
        match answer(shell) {
            Ok(reply) => shell.emit(reply.with_input(name))?,
            Err(error) if ends_everything(&error) => return Err(error),
            Err(error) => {
                let problem = Vocabulary::Commands.word(&error.problem());
                shell.emit(Reply::of("error", &problem).with_input(name))?;
                if !self.are_several {
                    return Err(error);
                }
                self.failures += 1;
                let is_named = error.to_string().contains(name);
                shell.console().error(&if is_named {
                    error
                } else {
                    located(error, &excerpt(name))
                });
            }
        }
        shell.control().check()
    }

    fn finish(self) -> Result<()> {
        let Self { count, failures, .. } = self;
        match failures {
            0 => Ok(()),
            _ => Err(Error::invalid(format!("{failures} of {count} patterns failed"), "see above")),
        }
    }
}
