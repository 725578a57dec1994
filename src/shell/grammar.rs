//! Parses the words of a command by the commands' declarations.

use std::any::TypeId;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches};

use super::failure::from_clap;
use super::home::expand_home;
use crate::catalogue;
use crate::error::{Error, Result};
use crate::formats;
use crate::geometry::{Int, Rect};
use crate::phrase::{did_you_mean, quoted};
use crate::rule::Rule;

pub(super) const JSON_FLAG: &str = "json";

const REGION_FLAGS: [&str; 2] = ["--region", "--changes"];

/// Words that people bring from other programs, and what to type here.
const FOREIGN_WORDS: [(&str, &str); 19] = [
    ("open", "load"),
    ("read", "load"),
    ("write", "save"),
    ("export", "save"),
    ("next", "step"),
    ("advance", "step"),
    ("jump", "goto"),
    ("go", "goto"),
    ("back", "undo"),
    ("rotate", "transform"),
    ("flip", "transform"),
    ("move", "shift"),
    ("print", "show"),
    ("list", "patterns"),
    ("ls", "patterns"),
    ("period", "identify"),
    ("apgcode", "identify"),
    ("census", "settle"),
    ("lifespan", "settle"),
];

/// Left alone, the parser would take `-2^70` for a flag.
fn accept_minus_sign(argument: Arg) -> Arg {
    if takes::<Int>(&argument) || takes::<Rect>(&argument) {
        argument.allow_hyphen_values(true)
    } else {
        let takes_values = argument.get_action().takes_values();
        argument.allow_negative_numbers(takes_values)
    }
}

/// Parses the words as they are, or else with their regions joined. The parser takes any words as a
/// script's arguments, so the script gets them as they were typed.
pub(super) fn match_words<W: AsRef<OsStr> + From<String> + Clone>(
    parser: &mut clap::Command,
    words: &[W],
) -> Result<ArgMatches, clap::Error> {
    parser.try_get_matches_from_mut(words).or_else(|_| {
        let mut joined = words.to_vec();
        join_regions(&mut joined);
        parser.try_get_matches_from_mut(&joined)
    })
}

/// Puts the commas into `--region 0 0 40 20`, which is how `bbox` prints a rectangle.
fn join_regions<W: AsRef<OsStr> + From<String>>(words: &mut Vec<W>) {
    for at in 0..words.len() {
        let Some([flag, numbers @ ..]) = words.get(at..at + 5) else { break };
        if !REGION_FLAGS.iter().any(|known| flag.as_ref() == *known) {
            continue;
        }
        let number = |word: &W| {
            let word = word.as_ref().to_str().filter(|word| word.parse::<Rect>().is_err())?;
            // At the prompt, long numbers are printed in groups.
            Some(word.replace(',', "")).filter(|digits| digits.parse::<Int>().is_ok())
        };
        if let Some(numbers) = numbers.iter().map(number).collect::<Option<Vec<String>>>() {
            words.splice(at + 1..at + 5, [numbers.join(",").into()]);
        }
    }
}

/// Whether the argument's values are of this type.
pub(super) fn takes<T: 'static>(argument: &Arg) -> bool {
    argument.get_value_parser().type_id() == TypeId::of::<T>()
}

pub(super) fn value_name(argument: &Arg) -> &str {
    argument.get_value_names().and_then(<[_]>::first).map_or("", |name| name.as_str())
}

pub(super) fn takes_pattern(argument: &Arg) -> bool {
    matches!(value_name(argument), "PATTERN" | "NEEDLE" | "IN" | "OTHER" | "OLD" | "NEW")
}

/// The complaint about a pattern's text that would fall apart into words.
pub(super) fn unquoted_pattern(command: &str) -> Error {
    let hint = "type ' before and after it; or paste it alone to load it, and `store` it as @NAME";
    Error::invalid(format!("the pattern after `{command}` needs quotes"), hint)
}

pub(super) enum Parsed {
    Command(ArgMatches),
    /// The name of a command that was given `--help`.
    HelpWanted(String),
}

/// Commands that `help` lists under one title.
#[derive(Clone)]
pub(super) struct Group {
    pub(super) title: &'static str,
    pub(super) commands: Vec<clap::Command>,
}

/// The commands as they are typed at the prompt or in a script.
#[derive(Clone)]
pub(super) struct Grammar {
    groups: Arc<[Group]>,
    /// Made when it is first needed, which a one-shot never does.
    parser: Option<clap::Command>,
}

impl Grammar {
    pub(super) fn new(groups: Vec<Group>) -> Self {
        Self { groups: groups.into(), parser: None }
    }

    pub(super) fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub(super) fn commands(&self) -> impl Iterator<Item = &clap::Command> {
        self.groups.iter().flat_map(|group| &group.commands)
    }

    /// Gives `root` every command, and the flag that they all take.
    pub(super) fn with_commands(&self, root: clap::Command) -> clap::Command {
        let json = Arg::new(JSON_FLAG).long(JSON_FLAG).action(ArgAction::SetTrue).global(true);
        root.subcommands(self.commands().map(|command| command.clone().mut_args(accept_minus_sign)))
            .arg(json.help("Print each result as one line of JSON").display_order(usize::MAX))
            .disable_help_subcommand(true)
            .max_term_width(100)
    }

    /// The parent of all commands, for a line with no program's name before it.
    pub(super) fn root(&self) -> clap::Command {
        self.with_commands(clap::Command::new("").no_binary_name(true))
    }

    /// The command of this name or alias, in any case.
    pub(super) fn find(&self, name: &str) -> Option<&clap::Command> {
        self.commands().find(|command| {
            let mut names = [command.get_name()].into_iter().chain(command.get_all_aliases());
            names.any(|known| known.eq_ignore_ascii_case(name))
        })
    }

    /// Whether this is the name of a command that takes a pattern.
    pub(super) fn has_pattern_argument(&self, name: &str) -> bool {
        self.find(name).is_some_and(|command| command.get_arguments().any(takes_pattern))
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.commands().map(clap::Command::get_name)
    }

    pub(super) fn parse(&mut self, first: &str, rest: &[String]) -> Result<Parsed> {
        let name = self.find(first).ok_or_else(|| self.unknown(first))?.get_name().to_owned();
        let parser = self.parser.take().unwrap_or_else(|| self.root());
        let words: Vec<String> = [&name].into_iter().chain(rest).cloned().collect();
        match match_words(self.parser.insert(parser), &words) {
            Ok(matches) => Ok(Parsed::Command(matches)),
            Err(error) if error.kind() == ErrorKind::DisplayHelp => Ok(Parsed::HelpWanted(name)),
            Err(error) => Err(from_clap(&error, self.hint(&error, &name))),
        }
    }

    /// Whether the words are a command that stops short of an argument, or of a flag's value.
    pub(super) fn lacks_a_value(&self, words: &[String]) -> bool {
        self.root().try_get_matches_from(words).is_err_and(|error| match error.kind() {
            ErrorKind::MissingRequiredArgument => true,
            ErrorKind::InvalidValue => {
                error.get(ContextKind::InvalidValue).is_some_and(|it| it.to_string().is_empty())
            }
            _ => false,
        })
    }

    /// The flag that an unknown one is a slip for, since clap misses short ones, or else how the
    /// command is written.
    pub(super) fn hint(&self, error: &clap::Error, name: &str) -> String {
        let mut command = self.find(name).cloned().unwrap_or_default();
        let flags = command.get_arguments().filter_map(Arg::get_long);
        let flags: Vec<String> = flags.map(|flag| format!("--{flag}")).collect();
        let unknown = error.get(ContextKind::InvalidArg).map(ToString::to_string);
        let unknown = unknown.filter(|_| error.kind() == ErrorKind::UnknownArgument);
        let unknown_flag = unknown.as_deref().filter(|word| word.starts_with("--"));
        if let Some(slip) =
            unknown_flag.and_then(|word| did_you_mean(word, flags.iter().map(String::as_str)))
        {
            return slip;
        }
        let takes_path = command.get_positionals().any(takes::<PathBuf>);
        let usage = command.render_usage().to_string().replace(" [OPTIONS]", "");
        let usage = usage.trim_start_matches("Usage:").trim().replace(['<', '>'], "");
        let advice = if error.kind() == ErrorKind::ArgumentConflict {
            "leave one of them out".to_owned()
        } else if !flags.is_empty() && (unknown_flag.is_some() || usage == name) {
            format!("`{name}` takes {}", flags.join(", "))
        } else if takes_path && unknown.is_some() {
            format!("write `{usage}`, with quotes round a name that has spaces")
        } else {
            format!("write `{usage}`")
        };
        format!("{advice}; `help {name}` has examples")
    }

    /// A hint that names the command that `word` is a slip for.
    pub(super) fn suggest(&self, word: &str) -> Option<String> {
        match FOREIGN_WORDS.iter().find(|(foreign, _)| word.eq_ignore_ascii_case(foreign)) {
            Some((_, name)) => did_you_mean(name, self.names()),
            None => did_you_mean(word, self.names()),
        }
    }

    pub(super) fn unknown(&self, word: &str) -> Error {
        let try_with = |command: &str| {
            format!("did you mean {}?", quoted(&format!("{command} {}", shell_words::quote(word))))
        };
        let is_built_in = || catalogue::entries().any(|entry| entry.name() == word);
        let hint = if word.ends_with(".leap") || word.ends_with(".lua") {
            try_with("run")
        } else if expand_home(word).is_file() || is_built_in() {
            try_with("load")
        } else if word.parse::<Int>().is_ok() {
            format!("did you mean {}?", quoted(&format!("step {word}")))
        } else if word == "clear" {
            "`new` clears the universe, and Ctrl-L the screen".to_owned()
        } else if let Some(suggestion) = self.suggest(word) {
            suggestion
        } else if word.parse::<Rule>().is_ok() {
            try_with("rule")
        } else if formats::looks_like_pattern(word) {
            try_with("load")
        } else {
            "`help` lists the commands".to_owned()
        };
        Error::invalid(format!("{} is not a command", quoted(word)), hint)
    }
}
