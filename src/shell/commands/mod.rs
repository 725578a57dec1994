//! The commands, one file for each family.
//!
//! Most run an operation, whose declaration gives them their arguments and help. What is written
//! here is what only a command has: examples, and the text of the reply.
//!
//! ```text
//! Command::query::<Population>(|population, _, style| style.number(population))
//!     .examples(&["pop", "pop acorn --at 5206  # a one-shot"])
//! ```
//!
//! The prompt, one-shots, help, completion and the manual all read the result.

mod adapter;
mod analysis;
mod drawing;
mod editing;
mod files;
mod help;
mod measuring;
mod patterns;
mod play;
mod scripting;
mod serve;
mod soups;
mod time;
mod workbench;

use std::collections::BTreeMap;

pub(super) use scripting::is_script;

use super::grammar::{Grammar, Group};
use super::session::Handler;
use adapter::Command;

/// The syntax of every command, in the groups that `help` lists, and what runs each.
pub(super) fn all() -> (Grammar, BTreeMap<String, Handler>) {
    let families: [(&str, Vec<Vec<Command>>); 9] = [
        ("Loading and saving", vec![files::commands(), patterns::commands()]),
        ("Time and rules", vec![time::commands()]),
        ("Editing", vec![editing::commands()]),
        ("Measuring", vec![measuring::commands(), analysis::commands()]),
        ("Building", vec![workbench::commands()]),
        ("Seeing", vec![drawing::commands()]),
        ("Soups", vec![soups::commands()]),
        ("Scripts", vec![scripting::commands(), serve::commands()]),
        ("Help", vec![help::commands()]),
    ];
    let mut handlers = BTreeMap::new();
    let groups = families.map(|(title, commands)| {
        let register = |Command { syntax, handler }| {
            handlers.insert(syntax.get_name().to_owned(), handler);
            syntax
        };
        Group { title, commands: commands.into_iter().flatten().map(register).collect() }
    });
    (Grammar::new(groups.into()), handlers)
}

#[cfg(test)]
mod tests {
    use super::adapter::EXAMPLES_TITLE;
    use crate::operations;
    use crate::shell::arguments;
    use crate::shell::wording::{command_name, flag_name};
    use crate::shell::words::split;

    #[test]
    fn the_declarations_are_consistent() {
        arguments::declaration(&super::all().0).debug_assert();
    }

    #[test]
    fn every_operation_is_a_command_with_all_its_parameters() {
        let (grammar, _) = super::all();
        for operation in operations::ALL {
            let command = grammar.find(command_name(operation.name));
            let command = command.unwrap_or_else(|| panic!("`{}` has no command", operation.name));
            for parameter in operations::Call::new(operation).parameters() {
                let argument = command.get_arguments().find(|it| it.get_id() == parameter.name);
                let flag = (!parameter.is_positional).then(|| flag_name(parameter.name));
                assert_eq!(argument.map(clap::Arg::get_long), Some(flag.as_deref()), "{command}");
            }
        }
    }

    #[test]
    fn every_example_in_the_help_parses() {
        let (mut grammar, _) = super::all();
        for command in grammar.clone().commands() {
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
