//! Tab completion, and the grey reminder of a command's arguments.

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;

use anstyle::Style;
use clap::Arg;
use rustyline::Context;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::Highlighter;
use rustyline::hint::{Hint, Hinter};

use crate::catalogue;
use crate::geometry::Symmetry;
use crate::operations::{Save, WithRule};
use crate::shell::grammar::{Grammar, takes, takes_pattern, value_name};
use crate::shell::screen::wants_colour;
use crate::shell::words::split;

pub(super) struct Helper {
    grammar: Grammar,
    /// The commands with the flags that they all take.
    root: clap::Command,
    paths: FilenameCompleter,
    pub(super) stored_names: Vec<String>,
}

impl Helper {
    pub(super) fn new(grammar: &Grammar) -> Self {
        let mut root = grammar.root();
        root.build();
        Self {
            grammar: grammar.clone(),
            root,
            paths: FilenameCompleter::new(),
            stored_names: Vec::new(),
        }
    }

    fn find(&self, name: &str) -> Option<&clap::Command> {
        self.root.find_subcommand(name.to_lowercase())
    }
}

/// The command that the cursor is in.
struct Place {
    /// The whole words before the cursor.
    before: Vec<String>,
    /// The word that is being typed, perhaps empty, and where it starts.
    partial: String,
    start: usize,
}

impl Place {
    fn at_end_of(text: &str) -> Self {
        let mut split = split(text);
        let mut words = split.commands.pop().unwrap_or_default();
        let last = words.pop_if(|_| split.ends_in_word);
        let (partial, start) = last.map_or((String::new(), text.len()), |w| (w.text, w.start));
        Self { before: words.into_iter().map(|word| word.text).collect(), partial, start }
    }
}

/// How far `words` have come: the flag that lacks its value, and the positional arguments given.
fn progress<'a>(command: &'a clap::Command, words: &[String]) -> (Option<&'a Arg>, usize) {
    let (mut waiting, mut given) = (None, 0);
    for word in words {
        if waiting.take().is_some() {
            continue;
        }
        match word.strip_prefix("--") {
            Some(name) => {
                let flag = command.get_arguments().find(|flag| flag.get_long() == Some(name));
                waiting = flag.filter(|flag| flag.get_action().takes_values());
            }
            None => given += 1,
        }
    }
    (waiting, given)
}

impl Helper {
    /// The words that may come at this place, and whether a path may too.
    fn choices(&self, place: &Place) -> (Vec<String>, bool) {
        let Some((name, words)) = place.before.split_first() else {
            return (self.grammar.names().map(String::from).collect(), false);
        };
        let Some(command) = self.find(name) else { return (Vec::new(), false) };
        let (waiting, given) = progress(command, words);
        let repeating = || {
            let repeats = |last: &&Arg| last.get_num_args().is_some_and(|n| n.max_values() > 1);
            command.get_positionals().last().filter(repeats)
        };
        let positional = command.get_positionals().nth(given).or_else(repeating);
        match waiting.or(positional.filter(|_| !place.partial.starts_with('-'))) {
            Some(argument) => {
                (self.values(argument), takes_pattern(argument) || takes::<PathBuf>(argument))
            }
            None => {
                let flags = command.get_arguments().filter(|flag| !flag.is_hide_set());
                (flags.filter_map(Arg::get_long).map(|name| format!("--{name}")).collect(), false)
            }
        }
    }

    fn values(&self, argument: &Arg) -> Vec<String> {
        let listed = argument.get_possible_values();
        let names: Vec<&str> = match value_name(argument) {
            _ if !listed.is_empty() => listed.iter().map(|value| value.get_name()).collect(),
            "T" => Symmetry::ALL.map(Symmetry::name).into(),
            _ if takes_pattern(argument) => {
                let built_in = catalogue::entries().map(|entry| entry.name());
                built_in.chain(self.stored_names.iter().map(String::as_str)).collect()
            }
            "COMMAND" | "QUERY" => self.grammar.names().collect(),
            "FORMAT" => Save::formats().collect(),
            "RULE" => WithRule::names().collect(),
            _ => Vec::new(),
        };
        names.into_iter().map(String::from).collect()
    }

    /// The paths that start with `partial`, unquoted.
    fn paths(&self, partial: &str) -> Vec<String> {
        // Inside a single quote, the completer escapes nothing.
        let quoted = format!("'{partial}");
        let found = self.paths.complete_path(&quoted, quoted.len()).unwrap_or_default().1;
        let visible = found.into_iter().filter(|path| {
            !path.display.starts_with('.') || partial.rsplit('/').next() != Some("")
        });
        visible.map(|path| path.replacement).collect()
    }
}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let place = Place::at_end_of(&line[..cursor]);
        let (mut words, or_path) = self.choices(&place);
        words.retain(|word| word.to_lowercase().starts_with(&place.partial.to_lowercase()));
        if or_path {
            words.extend(self.paths(&place.partial));
        }
        words.sort();
        words.dedup();
        let pair = |word: String| {
            let ending = if word.ends_with(std::path::is_separator) { "" } else { " " };
            Pair { replacement: escaped(&word) + ending, display: word }
        };
        Ok((place.start, words.into_iter().map(pair).collect()))
    }
}

/// Backslashes, unlike quotes, leave the common start of several words a word that can be typed on.
fn escaped(word: &str) -> String {
    let needs_escape = |c: char| c.is_whitespace() || "'\"\\;#".contains(c);
    word.chars().flat_map(|c| needs_escape(c).then_some('\\').into_iter().chain([c])).collect()
}

/// The arguments still to come, such as `X Y`. The right arrow does not insert them.
pub(super) struct Reminder(String);

impl Hint for Reminder {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Helper {
    type Hint = Reminder;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Reminder> {
        // Without grey, a reminder would look like typed text.
        if cursor < line.len() || !line.ends_with(' ') || !wants_colour(&io::stdout()) {
            return None;
        }
        let place = Place::at_end_of(line);
        let (name, words) = place.before.split_first().filter(|_| place.partial.is_empty())?;
        let command = self.find(name)?;
        let (waiting, given) = progress(command, words);
        let remaining = command.get_positionals().skip(given).map(|argument| {
            let name = value_name(argument);
            if argument.is_required_set() { name.to_owned() } else { format!("[{name}]") }
        });
        let needed = command.get_opts().filter(|flag| flag.is_required_set() && words.is_empty());
        let needed =
            needed.filter_map(|flag| Some(format!("--{} {}", flag.get_long()?, value_name(flag))));
        Some(Reminder(match waiting {
            Some(flag) => value_name(flag).to_owned(),
            None => needed.chain(remaining).collect::<Vec<_>>().join(" "),
        }))
    }
}

impl Highlighter for Helper {
    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        styled(prompt, Style::new().bold())
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        styled(hint, Style::new().dimmed())
    }
}

fn styled(text: &str, style: Style) -> Cow<'_, str> {
    if wants_colour(&io::stdout()) { format!("{style}{text}{style:#}").into() } else { text.into() }
}

impl rustyline::validate::Validator for Helper {}

impl rustyline::Helper for Helper {}
