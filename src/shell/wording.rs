//! What commands and Lua call the options and operations that a message names.

use crate::error::Error;
use crate::operations::{self, Role};
use crate::phrase::{Phrase, Term};

/// The operations whose commands have shorter names.
const COMMAND_NAMES: [(&str, &str); 8] = [
    ("advance", "step"),
    ("at", "goto"),
    ("advance_until", "until"),
    ("with_rule", "rule"),
    ("with_board", "board"),
    ("with_colour", "colour"),
    ("population", "pop"),
    ("bounds", "bbox"),
];

/// What an error prints between its problem and its hint.
pub(super) const HINT_MARK: &str = "\n  hint: ";

/// The command that runs an operation.
pub(super) fn command_name(operation: &'static str) -> &'static str {
    COMMAND_NAMES.iter().find(|(known, _)| *known == operation).map_or(operation, |(_, name)| name)
}

/// The flag that sets an option, without its dashes.
pub(super) fn flag_name(option: &str) -> String {
    option.replace('_', "-")
}

/// Whose terms a message uses.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Vocabulary {
    Commands,
    Lua,
}

impl Vocabulary {
    pub(super) fn word(self, phrase: &Phrase) -> String {
        phrase.worded(|term| match self {
            Self::Commands => command_term(term),
            Self::Lua => lua_term(term),
        })
    }

    /// An error's problem and its hint.
    pub(super) fn parts(self, error: &Error) -> (String, String) {
        (self.word(&error.problem()), self.word(&error.hint().unwrap_or_default()))
    }

    /// An error as it is shown.
    pub(super) fn message(self, error: &Error) -> String {
        match self.parts(error) {
            (problem, hint) if hint.is_empty() => problem,
            (problem, hint) => format!("{problem}{HINT_MARK}{hint}"),
        }
    }
}

fn command_term(term: Term) -> String {
    match term {
        Term::Option(name) => format!("--{}", flag_name(name)),
        Term::Operation(name) => format!("`{}`", command_name(name)),
        Term::MemoryLimit => "--memory".to_owned(),
        Term::ColourOff => "`colour off`".to_owned(),
        Term::InfinitePlane => "`board infinite`".to_owned(),
        Term::RuleFolders => "--rules".to_owned(),
    }
}

fn lua_term(term: Term) -> String {
    let is_function = |name: &str| {
        operations::ALL.iter().any(|it| it.name == name && it.role == Role::Standalone)
    };
    match term {
        Term::Operation(name) if is_function(name) => format!("`life.{name}`"),
        Term::Option(name) | Term::Operation(name) => format!("`{name}`"),
        // A script cannot set these; whoever starts the program does.
        Term::MemoryLimit | Term::RuleFolders => command_term(term),
        Term::ColourOff => "`with_colour(false)`".to_owned(),
        Term::InfinitePlane => "`with_board(\"infinite\")`".to_owned(),
    }
}
