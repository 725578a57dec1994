//! The prompt.

mod completion;
mod paste;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config};

use self::completion::Helper;
use self::paste::Entered;
use super::input::{Awaiting, Gatherer};
use super::interpreter::Origin;
use super::output::is_closed_pipe;
use super::reply::Reply;
use super::session::Shell;
use super::signals::is_asked_to_end;
use super::status::{introduce, summary};
use crate::error::{Error, Result};
use crate::formats;
use crate::geometry::brief;
use crate::phrase::shortened;

const HISTORY_LINES: usize = 5000;

/// Longer input, such as a large pasted pattern, stays out of the history.
const MAX_HISTORY_ENTRY_BYTES: usize = 4096;

const SUGGESTIONS: &str = "\
Three things to try:
  load gosper-gun; goto 2^40; show    jump a trillion generations
  load lwss; identify                 measure a spaceship
  view r-pentomino                    watch it run
`help` lists the commands, Tab completes, Ctrl-C interrupts and Ctrl-D leaves.";

type LineEditor = rustyline::Editor<Helper, FileHistory>;

pub(super) fn run(shell: &mut Shell) -> Result<()> {
    shell.interactive = true;
    let mut editor = editor(shell).map_err(terminal_error)?;
    let mut history_file = history_file();
    if let Some(file) = &history_file {
        // There is none before the first session.
        let _ = repair_history(file);
        let _ = editor.load_history(file);
    }
    greet(shell)?;
    let mut gatherer = Gatherer::default();
    while !shell.quitting {
        if let Some(helper) = editor.helper_mut() {
            helper.stored_names = shell.stored_names();
        }
        let text = match read_line(shell, &mut editor, gatherer.awaiting()) {
            Ok(text) => text,
            Err(ReadlineError::Interrupted) => {
                gatherer = Gatherer::default();
                continue;
            }
            Err(ReadlineError::Eof) => break,
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                shell.console().error(&Error::invalid("the input is not UTF-8", "type it again"));
                continue;
            }
            Err(error) => return Err(terminal_error(error)),
        };
        if gatherer.awaiting() == Awaiting::Nothing
            && let Err(error) = remember(&mut editor, &text, history_file.as_ref())
            && let Some(file) = history_file.take()
        {
            shell
                .console()
                .warn(format!("the history cannot be kept in {}: {error}", file.display()));
        }
        shell.signals.forget_interrupt();
        match run_text(shell, &mut gatherer, &text) {
            Ok(()) => {}
            Err(error) if is_closed_pipe(&error) || is_asked_to_end() => return Err(error),
            Err(Error::Interrupted) => {
                // A query works on a copy, so the pattern's generation is not how far it got.
                let words = match std::mem::take(&mut shell.stopped_on_the_way) {
                    true => "interrupted at",
                    false => "interrupted; the pattern is still at",
                };
                // The line starts after the `^C` that the terminal has echoed.
                say(shell, format!("\r{words} {}", summary(shell.universe())))?;
            }
            Err(error) => shell.console().error(&error),
        }
    }
    Ok(())
}

fn editor(shell: &Shell) -> rustyline::Result<LineEditor> {
    let config = Config::builder()
        .max_history_size(HISTORY_LINES)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .completion_prompt_limit(300);
    let mut editor = LineEditor::with_config(config.build())?;
    editor.set_helper(Some(Helper::new(&shell.grammar)));
    Ok(editor)
}

fn read_line(
    shell: &Shell,
    editor: &mut LineEditor,
    awaiting: Awaiting,
) -> rustyline::Result<String> {
    // The line editor changes the terminal's modes, and would not be there to put them back.
    #[cfg(unix)]
    let _guard = super::modes::Modes::current().map(|modes| {
        use crossterm::{event::DisableBracketedPaste, execute, style::Print};
        super::signals::TerminalGuard::new(move || {
            modes.set(rustix::termios::OptionalActions::Now);
            let _ = execute!(io::stdout(), DisableBracketedPaste, Print('\n'));
        })
    });
    shell.signals.at_prompt(|| editor.readline(&prompt(shell, awaiting)))
}

fn terminal_error(error: ReadlineError) -> Error {
    Error::io("the terminal", io::Error::other(error))
}

/// `LIFELEAP_HISTORY` names another file, or if empty, none.
fn history_file() -> Option<PathBuf> {
    match std::env::var_os("LIFELEAP_HISTORY") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("lifeleap/history")),
    }
}

/// The line editor gives up on a whole file for one byte that is not UTF-8.
fn repair_history(file: &Path) -> Result<()> {
    let failed = |error| Error::io(file, error);
    // It may be a device, such as /dev/null.
    if !file.is_file() {
        return Ok(());
    }
    match String::from_utf8_lossy(&fs::read(file).map_err(failed)?) {
        Cow::Borrowed(_) => Ok(()),
        Cow::Owned(text) => formats::write_atomically(file, |output| {
            output.write_all(text.as_bytes()).map_err(failed)
        }),
    }
}

/// Appends each line as it is typed, so that neither a crash nor another prompt loses it.
fn remember(editor: &mut LineEditor, text: &str, file: Option<&PathBuf>) -> rustyline::Result<()> {
    if text.len() <= MAX_HISTORY_ENTRY_BYTES
        && editor.add_history_entry(text.trim())?
        && let Some(file) = file
    {
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        editor.append_history(file)?;
    }
    Ok(())
}

fn greet(shell: &mut Shell) -> Result<()> {
    let mut text = format!("lifeleap {}. {SUGGESTIONS}", env!("CARGO_PKG_VERSION"));
    if shell.has_changed() {
        text += &format!("\n\n{}", introduce(shell.universe()));
    }
    say(shell, text)
}

fn say(shell: &mut Shell, text: String) -> Result<()> {
    shell.emit(Reply::status(move |_| text.clone()))
}

fn prompt(shell: &Shell, awaiting: Awaiting) -> String {
    let universe = shell.universe();
    match awaiting {
        Awaiting::Nothing => {
            let rule = shortened(&universe.rule().to_string(), 30);
            format!("{rule} gen {}> ", brief(universe.generation()))
        }
        Awaiting::Closing('\\') => "...> ".to_owned(),
        Awaiting::Closing(quote) => format!("until {quote}> "),
        Awaiting::EndOfPattern => "until !> ".to_owned(),
    }
}

/// Runs what was entered: a line, or with bracketed paste, many.
fn run_text(shell: &mut Shell, gatherer: &mut Gatherer, text: &str) -> Result<()> {
    let commands = match gatherer.awaiting() {
        Awaiting::Nothing => match paste::examine(&mut shell.grammar, text)? {
            Entered::Pattern(pattern) => return shell.load_pasted(pattern),
            Entered::Commands(commands) => commands,
        },
        _ => text.into(),
    };
    for line in commands.split('\n') {
        if !shell.quitting {
            shell.run_line(gatherer, line, Origin::Typed)?;
        }
    }
    Ok(())
}
