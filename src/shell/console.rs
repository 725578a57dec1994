//! Standard error: progress, warnings and errors, from any thread.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use crossterm::terminal::{self, Clear, ClearType};
use parking_lot::Mutex;

use super::screen::wants_colour;
use super::style::duration;
use super::wording::Vocabulary;
use crate::error::{Error, format_bytes};
use crate::event::{Progress, Warning, WarningKind};
use crate::formats::REPLACED_NOTE;
use crate::geometry::brief;
use crate::phrase::printable;

/// Work that ends sooner than this shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);

const BAR_WIDTH: usize = 16;

/// What the console tells a listener instead of printing it.
pub(super) enum Notice {
    /// A line such as `1.2 s, 340 MB, generation 2^20`.
    Progress(String),
    /// A warning, a note, or an error that did not stop the command.
    Message(String),
}

/// Called on any thread, perhaps while the store is locked, so it must not use patterns.
pub(super) type Listener = Arc<dyn Fn(Notice) + Send + Sync>;

/// A handle to standard error. Clones share one progress line.
#[derive(Clone)]
pub(super) struct Console {
    quiet: bool,
    state: Arc<Mutex<ConsoleState>>,
}

struct ConsoleState {
    started: Instant,
    /// How many soups the work in hand has run, if it is a search.
    soups: Option<u64>,
    shows_progress: bool,
    listener: Option<Listener>,
    vocabulary: Vocabulary,
}

/// Puts the console's listener and vocabulary back when it is dropped.
pub(super) struct Restore {
    console: Console,
    listener: Option<Listener>,
    vocabulary: Vocabulary,
}

impl Drop for Restore {
    fn drop(&mut self) {
        let mut state = self.console.state.lock();
        (state.listener, state.vocabulary) = (self.listener.take(), self.vocabulary);
    }
}

impl Console {
    pub(super) fn new(quiet: bool) -> Self {
        let state = ConsoleState {
            started: Instant::now(),
            soups: None,
            shows_progress: false,
            listener: None,
            vocabulary: Vocabulary::Commands,
        };
        Self { quiet, state: Arc::new(Mutex::new(state)) }
    }

    /// Sends everything to `listener` instead, for as long as the result is kept.
    #[must_use]
    pub(super) fn redirect(&self, listener: Listener) -> Restore {
        self.clear_progress();
        self.changed(|state| state.listener = Some(listener))
    }

    /// Words warnings in these terms, for as long as the result is kept.
    #[must_use]
    pub(super) fn use_vocabulary(&self, vocabulary: Vocabulary) -> Restore {
        self.changed(|state| state.vocabulary = vocabulary)
    }

    fn changed(&self, change: impl FnOnce(&mut ConsoleState)) -> Restore {
        let mut state = self.state.lock();
        let (listener, vocabulary) = (state.listener.clone(), state.vocabulary);
        change(&mut state);
        Restore { console: self.clone(), listener, vocabulary }
    }

    /// Passes on what an operation warns of.
    pub(super) fn relay(&self, warning: &Warning) {
        let message = self.state.lock().vocabulary.word(&warning.message);
        match warning.kind {
            WarningKind::Input | WarningKind::NewSeed | WarningKind::NoMatch => self.note(message),
            _ => self.warn(message),
        }
    }

    /// Says that some bytes of a script were not valid text.
    pub(super) fn note_replaced(&self, script: &str) {
        self.note(format!("{script}: {REPLACED_NOTE}"));
    }

    /// Tells of something that the user may not have meant.
    pub(super) fn warn(&self, message: impl AsRef<str>) {
        if !self.quiet {
            self.say("warning", AnsiColor::Yellow, message.as_ref());
        }
    }

    /// Tells of something that is merely good to know.
    pub(super) fn note(&self, message: impl AsRef<str>) {
        if !self.quiet {
            self.say("note", AnsiColor::Cyan, message.as_ref());
        }
    }

    pub(super) fn error(&self, error: &Error) {
        self.say("error", AnsiColor::Red, &Vocabulary::Commands.message(error));
    }

    fn say(&self, label: &str, colour: AnsiColor, message: &str) {
        // Messages quote what they were given, which must not drive the terminal.
        let message = message.lines().map(printable).collect::<Vec<_>>().join("\n");
        if let Some(listener) = self.listener() {
            return listener(Notice::Message(format!("{label}: {message}")));
        }
        self.clear_progress();
        let style =
            if wants_colour(&io::stderr()) { colour.on_default().bold() } else { Style::new() };
        // If standard error is closed, there is nowhere left to complain.
        let _ = io::stderr().write_all(format!("{style}{label}:{style:#} {message}\n").as_bytes());
    }

    fn listener(&self) -> Option<Listener> {
        self.state.lock().listener.clone()
    }

    /// Shows how far work has come, once it has run for a while.
    pub(super) fn progress(&self, progress: &Progress) {
        let ConsoleState { started, soups, .. } = *self.state.lock();
        let elapsed = started.elapsed();
        if self.quiet || elapsed < PROGRESS_DELAY {
            return;
        }
        if let Some(listener) = self.listener() {
            listener(Notice::Progress(describe(progress, soups, elapsed)));
        } else if io::stderr().is_terminal() {
            let mut state = self.state.lock();
            state.shows_progress = true;
            let bar = progress.fraction.map(bar).unwrap_or_default();
            rewrite_line(&format!("{bar}{}", describe(progress, soups, elapsed)));
        }
    }

    pub(super) fn count_soups(&self, count: u64) {
        self.state.lock().soups = Some(count);
    }

    /// Starts the clock that progress is measured by.
    pub(super) fn start_clock(&self) {
        let mut state = self.state.lock();
        (state.started, state.soups) = (Instant::now(), None);
    }

    /// Takes the progress line away, as anything that prints must do first.
    pub(super) fn clear_progress(&self) {
        if std::mem::take(&mut self.state.lock().shows_progress) {
            rewrite_line("");
        }
    }
}

/// Stops short of the edge. Progress bar crates pad to it, and an echoed `^C` then wraps and
/// leaves their line behind.
fn rewrite_line(text: &str) {
    let columns = terminal::size().map_or(0, |(columns, _)| usize::from(columns));
    let room = if columns == 0 { usize::MAX } else { columns.saturating_sub(3) };
    let text: String = text.chars().take(room).collect();
    let _ =
        io::stderr().write_all(format!("\r{text}{}", Clear(ClearType::UntilNewLine)).as_bytes());
}

fn bar(fraction: f64) -> String {
    let done = ((fraction * BAR_WIDTH as f64) as usize).min(BAR_WIDTH);
    format!("{}{} ", "█".repeat(done), "░".repeat(BAR_WIDTH - done))
}

fn describe(progress: &Progress, soups: Option<u64>, elapsed: Duration) -> String {
    let parts = [
        Some(duration(elapsed)),
        (progress.memory > 0).then(|| format_bytes(progress.memory)),
        soups.map(|soups| format!("{} soups", brief(&soups.into()))),
        progress.generation.as_ref().map(|reached| format!("generation {}", brief(reached))),
        progress.remaining.map(|time| format!("about {} left", duration(time))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
