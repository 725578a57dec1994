//! Parses the words of a command by the commands' declarations.

use std::any::TypeId;
use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Subcommand};

use super::commands::Command;
use super::failure::{did_you_mean, from_clap, quoted};
use crate::catalogue;
use crate::error::{Error, Result};
use crate::formats;
use crate::geometry::{Int, Rect};
use crate::rule::Rule;

pub(super) const JSON_FLAG: &str = "json";

/// Words that people bring from other programs, and what to type here.
const FOREIGN_WORDS: [(&str, &str); 15] = [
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
];

/// Gives `root` every command, and the flag that they all take.
pub(super) fn with_commands(root: clap::Command) -> clap::Command {
    let json = Arg::new(JSON_FLAG).long(JSON_FLAG).action(ArgAction::SetTrue).global(true);
    Command::augment_subcommands(root)
        .mut_subcommands(|command| command.mut_args(accept_minus_sign))
        .arg(json.help("Print each result as one line of JSON").display_order(usize::MAX))
        .disable_help_subcommand(true)
        .max_term_width(100)
}

/// Left alone, the parser would take `-2^70` for a flag.
fn accept_minus_sign(argument: Arg) -> Arg {
    if takes::<Int>(&argument) || takes::<Rect>(&argument) {
        argument.allow_hyphen_values(true)
    } else {
        let takes_values = argument.get_action().takes_values();
        argument.allow_negative_numbers(takes_values)
    }
}

/// Whether the argument's values are of this type.
pub(super) fn takes<T: 'static>(argument: &Arg) -> bool {
    argument.get_value_parser().type_id() == TypeId::of::<T>()
}

pub(super) enum Parsed {
    Command(ArgMatches),
    /// The name of a command that was given `--help`.
    HelpWanted(String),
}

/// The commands as they are typed at the prompt or in a script.
pub(super) struct Grammar {
    pub(super) root: clap::Command,
}

impl Default for Grammar {
    fn default() -> Self {
        Self { root: with_commands(clap::Command::new("").no_binary_name(true)) }
    }
}

impl Grammar {
    pub(super) fn find(&self, name: &str) -> Option<&clap::Command> {
        self.root.find_subcommand(name.to_lowercase())
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.root.get_subcommands().map(clap::Command::get_name)
    }

    pub(super) fn parse(&mut self, first: &str, rest: &[String]) -> Result<Parsed> {
        let name = self.find(first).ok_or_else(|| self.unknown(first))?.get_name().to_owned();
        match self.root.try_get_matches_from_mut([&name].into_iter().chain(rest)) {
            Ok(matches) => Ok(Parsed::Command(matches)),
            Err(error) if error.kind() == ErrorKind::DisplayHelp => Ok(Parsed::HelpWanted(name)),
            Err(error) => Err(from_clap(&error, self.hint(&error, &name))),
        }
    }

    /// The flag that an unknown one is a slip for, since clap misses short ones, or else the usage.
    pub(super) fn hint(&self, error: &clap::Error, name: &str) -> String {
        let flags = self.find(name).into_iter().flat_map(clap::Command::get_arguments);
        let flags: Vec<String> =
            flags.filter_map(Arg::get_long).map(|flag| format!("--{flag}")).collect();
        let unknown = error.get(ContextKind::InvalidArg).map(ToString::to_string);
        unknown
            .filter(|word| error.kind() == ErrorKind::UnknownArgument && word.starts_with("--"))
            .and_then(|word| did_you_mean(&word, flags.iter().map(String::as_str)))
            .unwrap_or_else(|| self.usage_hint(name))
    }

    fn usage_hint(&self, name: &str) -> String {
        let usage = self.find(name).cloned().unwrap_or_default().render_usage().to_string();
        let usage = usage.trim_start_matches("Usage:").trim().replace(" [OPTIONS]", "");
        format!("write `{}`; `help {name}` has examples", usage.replace(['<', '>'], ""))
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
        } else if Path::new(word).is_file() || is_built_in() {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::commands::EXAMPLES_TITLE;
    use crate::shell::program;
    use crate::shell::words::split;

    #[test]
    fn the_declarations_are_consistent() {
        program::declaration().debug_assert();
    }

    #[test]
    fn every_example_in_the_help_parses() {
        let mut grammar = Grammar::default();
        for command in grammar.root.clone().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let (_, examples) = help
                .split_once(EXAMPLES_TITLE)
                .unwrap_or_else(|| panic!("{command} has no example"));
            for words in split(examples).commands.into_iter().filter(|words| !words.is_empty()) {
                let words: Vec<String> = words.into_iter().map(|word| word.text).collect();
                if let Err(error) = grammar.parse(&words[0], &words[1..]) {
                    panic!("{words:?}: {error}");
                }
            }
        }
    }
}
