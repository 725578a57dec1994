//! Makes a command of an operation, or of a struct of arguments that only the shell has a use for.

use std::sync::Arc;

use clap::{Arg, ArgAction, ArgMatches, Args};

use crate::error::Result;
use crate::operations::{Declaration, Operation, Role};
use crate::shell::failure::from_clap;
use crate::shell::reply::Reply;
use crate::shell::session::{Handler, Shell};
use crate::shell::style::Style;
use crate::shell::subjects::Subjects;
use crate::shell::wording::command_name;
use crate::shell::{status, syntax};
use crate::universe::Universe;

pub(super) const EXAMPLES_TITLE: &str = "Examples:\n";

pub(super) struct Command {
    pub(super) syntax: clap::Command,
    pub(super) handler: Handler,
}

impl Command {
    /// `respond` gets the options with any patterns in them opened. A query's is called for each
    /// pattern that follows it, with that as the shell's universe.
    pub(super) fn of<O: Operation + 'static>(
        respond: impl Fn(&mut Shell, O, &ArgMatches) -> Result<Reply> + Send + Sync + 'static,
    ) -> Self {
        let declaration = O::DECLARATION;
        let subjects = (declaration.role == Role::Query).then_some(Subjects::Asked);
        let help = declaration.help();
        let syntax = clap::Command::new(command_name(declaration.name))
            .about(help.lines().next().unwrap_or_default().to_owned())
            .long_about(help)
            .args(syntax::arguments(declaration.parameters))
            .args(subjects.into_iter().flat_map(Subjects::arguments));
        let handler = move |shell: &mut Shell, matches: &ArgMatches| {
            let call = syntax::call(declaration, matches)?;
            note_comma_in_size(shell, declaration, matches);
            run(shell, subjects, matches, |shell| {
                let options = shell.open_patterns(&call, shell.universe())?.options()?;
                respond(shell, options, matches)
            })
        };
        Self { syntax, handler: Arc::new(handler) }
    }

    /// An operation whose result replaces the universe.
    pub(super) fn edit<O: Operation<Output = Universe> + 'static>() -> Self {
        Self::of(|shell, edit: O, _| {
            shell.set_universe(edit.run(shell.universe())?);
            Ok(status::changed(shell.universe()))
        })
    }

    /// An operation whose result is printed. `describe` may look at the universe that was asked about.
    pub(super) fn query<O>(describe: fn(&O::Output, &Universe, Style) -> String) -> Self
    where
        O: Operation<Output: Send> + 'static,
    {
        Self::of(move |shell, query: O, _| {
            let universe = shell.universe().clone();
            let result = query.run(&universe)?;
            Ok(fields::<O>(&result).text(move |style| describe(&result, &universe, style)))
        })
    }

    /// A command that works on the shell itself. Its help is the doc comments of `A`.
    pub(super) fn on_shell<A: Args + 'static>(
        name: &'static str,
        respond: fn(&A, &mut Shell) -> Result<Reply>,
    ) -> Self {
        let syntax = A::augment_args(clap::Command::new(name));
        let subjects = Subjects::of(&syntax);
        let handler = move |shell: &mut Shell, matches: &ArgMatches| {
            let arguments = A::from_arg_matches(matches)
                .map_err(|error| from_clap(&error, shell.grammar.hint(&error, name)))?;
            run(shell, subjects, matches, |shell| respond(&arguments, shell))
        };
        Self { syntax, handler: Arc::new(handler) }
    }

    /// Changes how the command is typed or described.
    pub(super) fn with(self, change: impl FnOnce(clap::Command) -> clap::Command) -> Self {
        Self { syntax: change(self.syntax), ..self }
    }

    /// Changes the arguments that have these names, and keeps their order.
    pub(super) fn with_arguments(self, names: &[&str], change: impl Fn(Arg) -> Arg) -> Self {
        let is_named = |argument: &Arg| names.contains(&argument.get_id().as_str());
        self.with(|syntax| syntax.mut_args(|it| if is_named(&it) { change(it) } else { it }))
    }

    /// Lets an argument's value be several words with no quotes, as in `rule Day & Night`.
    pub(super) fn with_words(self, name: &str) -> Self {
        self.with_arguments(&[name], |argument| {
            // The words mean nothing one by one, so they are checked when the command runs.
            let words = clap::builder::OsStringValueParser::new();
            argument.num_args(1..).action(ArgAction::Append).value_parser(words)
        })
    }

    /// Replaces the summary, where the command does more than its operation.
    pub(super) fn summary(self, summary: &'static str) -> Self {
        let help = self.help();
        let details = help.find("\n\n").map_or("", |start| &help[start..]);
        self.with(|syntax| syntax.about(summary).long_about(format!("{summary}{details}")))
    }

    /// Adds a paragraph to the help.
    pub(super) fn details(self, paragraph: &str) -> Self {
        let help = format!("{}\n\n{paragraph}", self.help());
        self.with(|syntax| syntax.long_about(help))
    }

    /// Ends the help. Each example is a command line, which a test parses.
    pub(super) fn examples(self, lines: &[&str]) -> Self {
        self.with(|syntax| syntax.after_help(format!("{EXAMPLES_TITLE}  {}", lines.join("\n  "))))
    }

    /// Without the argument `name`, the command prints the setting that it would change.
    pub(super) fn or_prints(self, name: &'static str, setting: fn(&Universe) -> Reply) -> Self {
        let Self { syntax, handler } = self.with_arguments(&[name], |it| it.required(false));
        let handler = move |shell: &mut Shell, matches: &ArgMatches| match matches.contains_id(name)
        {
            true => handler(shell, matches),
            false => shell.emit(setting(shell.universe())),
        };
        Self { syntax, handler: Arc::new(handler) }
    }

    fn help(&self) -> String {
        self.syntax.get_long_about().map(ToString::to_string).unwrap_or_default()
    }
}

/// A reply with the fields of an operation's result, and no text yet.
pub(super) fn fields<O: Operation>(result: &O::Output) -> Reply {
    Reply::of(O::DECLARATION.name, result)
}

/// `--size 800,600` is one number with grouped digits, but is more likely meant as two.
fn note_comma_in_size(shell: &Shell, declaration: &Declaration, matches: &ArgMatches) {
    if declaration.parameters.iter().any(|it| it.name == "size" && !it.is_positional)
        && let Some(size) = matches.get_raw("size").and_then(|mut words| words.next()?.to_str())
        && let Some((width, height)) = size.split_once(',')
        && [width, height].iter().all(|side| !side.starts_with('0') && side.parse::<u32>().is_ok())
    {
        shell.console().note(format!(
            "--size {size} is a square of side {width}{height}; for two sides, write {width}x{height}"
        ));
    }
}

fn run(
    shell: &mut Shell,
    subjects: Option<Subjects>,
    matches: &ArgMatches,
    respond: impl Fn(&mut Shell) -> Result<Reply>,
) -> Result<()> {
    match subjects {
        Some(subjects) => subjects.run_on_each(shell, matches, respond),
        None => respond(shell).and_then(|reply| shell.emit(reply)),
    }
}
