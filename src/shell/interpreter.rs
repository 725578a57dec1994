//! Runs commands: one, a line of them, or a script.

use std::io::{BufRead, Read};
use std::mem;

use clap::{ArgMatches, FromArgMatches};

use super::commands::{Command, files, help};
use super::failure::{from_clap, located};
use super::grammar::{JSON_FLAG, Parsed};
use super::input::{Gatherer, Piece};
use super::words::{Word, split};
use super::{Reply, Shell, subjects};
use crate::error::{Error, Result, format_bytes};

/// How deeply scripts may run scripts.
const MAX_SCRIPT_DEPTH: usize = 32;

/// The longest command, or pattern among the commands, that a script may hold.
const MAX_COMMAND_BYTES: u64 = 64 << 20;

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

impl Origin<'_> {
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
    pub(crate) fn capture(&mut self, commands: &str) -> Result<Vec<Reply>> {
        self.capturing(|shell| shell.run_script(commands.as_bytes(), Origin::Typed))
    }

    pub(super) fn capturing(
        &mut self,
        run: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Vec<Reply>> {
        let outer = self.captured.replace(Vec::new());
        let outcome = run(self);
        let replies = mem::replace(&mut self.captured, outer);
        outcome.map(|()| replies.unwrap_or_default())
    }

    /// Runs each line as soon as it has come, so that another program can converse through a pipe.
    pub(super) fn run_script(&mut self, mut script: impl BufRead, origin: Origin) -> Result<()> {
        let mut gatherer = Gatherer::default();
        let mut line = Vec::new();
        for number in 1.. {
            line.clear();
            let room = MAX_COMMAND_BYTES.saturating_sub(gatherer.bytes_held() as u64);
            self.control().check()?;
            self.waiting(|| script.by_ref().take(room + 1).read_until(b'\n', &mut line)).map_err(
                |error| match origin {
                    Origin::File { name, .. } => Error::io(name, error),
                    _ => Error::io("standard input", error),
                },
            )?;
            if line.is_empty() {
                break;
            }
            if line.len() as u64 > room {
                let limit = format_bytes(MAX_COMMAND_BYTES);
                let problem = format!("the command is longer than the limit of {limit}");
                let hint = "keep a large pattern in a file of its own, and `load` that";
                return Err(origin.locate(Error::limit(problem, hint), number));
            }
            let text = String::from_utf8_lossy(&line);
            let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\n', '\r']);
            self.run_line(&mut gatherer, text, origin)?;
            if self.quitting {
                return Ok(());
            }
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
            let outcome = words.and_then(|words| self.run_words(&words));
            outcome.map_err(|error| locate(error, command[0].start))?;
            if self.quitting {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn load_pasted(&mut self, text: &str) -> Result<()> {
        let reply = files::load(self, self.open_pasted(text)?)?;
        self.emit(reply)
    }

    pub(super) fn run_words(&mut self, words: &[String]) -> Result<()> {
        let Some((first, rest)) = words.split_first() else { return Ok(()) };
        match self.grammar.parse(first, rest)? {
            Parsed::Command(matches) => self.run_parsed(&matches),
            Parsed::HelpWanted(name) => self.emit(help::of_command(self, &name)?),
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
        self.depth += 1;
        let outcome = subjects::run_on_each(self, name, arguments, |shell| {
            let command = Command::from_arg_matches(matches);
            command.map_err(|error| from_clap(&error, shell.grammar.hint(&error, name)))?.run(shell)
        });
        self.depth -= 1;
        self.json = outer_json;
        self.console().clear_progress();
        outcome.and_then(|()| self.control().check())
    }
}
