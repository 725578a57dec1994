//! Runs commands: one, a line of them, or a script.

use std::io::BufRead;

use clap::ArgMatches;

use super::capture::{Capture, Keep};
use super::failure::{located, with_lost_word};
use super::grammar::{JSON_FLAG, Parsed, unquoted_pattern};
use super::input::{Gatherer, Piece};
use super::lines::ScriptReader;
use super::manual;
use super::reply::Reply;
use super::session::Shell;
use super::words::{Word, split};
use crate::error::{Error, Result};
use crate::operations::STANDARD_INPUT;

/// How deeply scripts may run scripts.
const MAX_SCRIPT_DEPTH: usize = 32;

/// Where commands come from, which decides how errors name their place.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    /// One line, which the user can see.
    Typed,
    /// Lines of no file: piped in, or given to `-c`.
    Lines,
    File {
        name: &'a str,
        arguments: &'a [String],
    },
}

impl<'a> Origin<'a> {
    fn name(self) -> &'a str {
        match self {
            Self::File { name, .. } => name,
            _ => STANDARD_INPUT,
        }
    }

    fn locate(self, error: Error, line: usize) -> Error {
        match self {
            Self::Typed => error,
            Self::Lines => located(error, &format!("line {line}")),
            Self::File { name, .. } => located(error, &format!("{name}:{line}")),
        }
    }

    fn text_of(self, word: &Word) -> Result<String> {
        match self {
            Self::File { arguments, .. } => word.expand(arguments),
            _ => Ok(word.text.clone()),
        }
    }
}

impl Shell {
    /// Runs commands as the prompt would, and gives their replies instead of printing them.
    pub(super) fn capture(&mut self, keep: Keep, commands: &str) -> Result<Capture> {
        self.capturing(keep, |shell| shell.run_script(commands.as_bytes(), Origin::Typed))
    }

    /// Runs each line as soon as it has come, so that a program on a pipe can wait for its answer.
    pub(super) fn run_script(&mut self, script: impl BufRead, origin: Origin) -> Result<()> {
        let mut lines = ScriptReader::new(script);
        let mut gatherer = Gatherer::new(matches!(origin, Origin::File { .. }));
        let mut memory = self.control().reserve(0)?;
        for number in 1.. {
            self.control().check()?;
            let had_replaced = lines.has_replaced();
            let line = self.waiting(|| lines.next(gatherer.bytes_held(), &mut memory));
            let line = line.map_err(|error| match error.downcast() {
                Ok(too_long) => origin.locate(too_long, number),
                Err(error) => Error::io(origin.name(), error),
            })?;
            let Some(line) = line else { break };
            if lines.has_replaced() && !had_replaced {
                self.console().note_replaced(origin.name());
            }
            // Scripts that were joined end to end have a byte order mark at each seam.
            self.run_line(&mut gatherer, line.trim_start_matches('\u{feff}'), origin)?;
            if self.quitting {
                return Ok(());
            }
        }
        if let Some(line) = gatherer.in_rule_description() {
            let problem = "the `@RULE` after this pattern has no section, so its end is not known";
            return Err(
                origin.locate(Error::invalid(problem, "add its `@TABLE`, or remove it"), line)
            );
        }
        gatherer.finish().map_or(Ok(()), |piece| self.run_piece(&piece, origin))
    }

    /// Runs whatever the line completes.
    pub(super) fn run_line(
        &mut self,
        gatherer: &mut Gatherer,
        line: &str,
        origin: Origin,
    ) -> Result<()> {
        let pieces = gatherer.push(line, |word| self.grammar.find(word).is_some());
        pieces.iter().try_for_each(|piece| self.run_piece(piece, origin))
    }

    fn run_piece(&mut self, piece: &Piece, origin: Origin) -> Result<()> {
        let locate = |error, offset: usize| {
            origin.locate(error, piece.first_line + piece.text[..offset].matches('\n').count())
        };
        if piece.is_pattern {
            return self.load_pasted(&piece.text).map_err(|error| locate(error, 0));
        }
        let split = split(&piece.text);
        if let Some(quote) = split.unclosed {
            let hint = format!("close it, or write \\{quote} to mean the character itself");
            return Err(locate(Error::invalid(format!("a {quote} is never closed"), hint), 0));
        }
        for command in split.commands.iter().filter(|words| !words.is_empty()) {
            let words: Result<Vec<String>> = command.iter().map(|w| origin.text_of(w)).collect();
            let outcome = words.and_then(|words| {
                let comment = command.last().and_then(|word| word.comment.as_ref());
                self.run_words(&words).map_err(|error| match comment {
                    Some(word) if self.grammar.lacks_a_value(&words) => {
                        with_lost_word(&error, word)
                    }
                    _ => error,
                })
            });
            outcome.map_err(|error| locate(error, command[0].start))?;
            if self.quitting {
                break;
            }
        }
        Ok(())
    }

    /// The help of one command, or else the list of all.
    pub(super) fn help(&self, command: Option<&str>) -> Result<Reply> {
        let page = match command {
            Some(name) => manual::page(
                self.grammar.find(name).ok_or_else(|| self.grammar.unknown(name))?,
                None,
            ),
            None => manual::overview(&self.grammar),
        };
        let text =
            if self.is_capturing() { page.to_string() } else { manual::for_standard_output(&page) };
        Ok(Reply::new().text(move |_| text.clone()))
    }

    pub(super) fn run_words(&mut self, words: &[String]) -> Result<()> {
        let Some((first, rest)) = words.split_first() else { return Ok(()) };
        // Only `load` joins its words.
        if rest.windows(2).any(|pair| pair == ["x", "="])
            && self.grammar.has_pattern_argument(first)
            && !first.eq_ignore_ascii_case("load")
        {
            return Err(unquoted_pattern(first));
        }
        match self.grammar.parse(first, rest)? {
            Parsed::Command(matches) => self.run_parsed(&matches),
            Parsed::HelpWanted(name) => self.emit(self.help(Some(&name))?),
        }
    }

    pub(super) fn run_parsed(&mut self, matches: &ArgMatches) -> Result<()> {
        let Some((name, arguments)) = matches.subcommand() else { return Ok(()) };
        if self.depth >= MAX_SCRIPT_DEPTH {
            let problem = format!("scripts are nested more than {MAX_SCRIPT_DEPTH} deep");
            return Err(Error::limit(problem, "check for a script that runs itself"));
        }
        self.console().start_clock();
        let outer_json = self.json;
        self.json |= matches.get_flag(JSON_FLAG);
        let generation = self.universe().generation().clone();
        self.depth += 1;
        let outcome = self.handlers[name].clone()(self, arguments);
        self.depth -= 1;
        self.json = outer_json;
        self.console().clear_progress();
        let outcome = outcome.and_then(|()| self.control().check());
        self.stopped_on_the_way = matches!(outcome, Err(Error::Interrupted))
            && *self.universe().generation() != generation;
        outcome
    }
}
