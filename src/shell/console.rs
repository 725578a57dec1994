//! Standard error: progress, warnings and errors, from any thread.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::builder::styling::{AnsiColor, Style as Look};
use crossterm::terminal::{self, Clear, ClearType};
use parking_lot::Mutex;

use super::style::{brief, duration};
use crate::error::{Error, format_bytes};
use crate::event::Progress;
use crate::formats::printable;

/// Work that ends sooner than this shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);

const BAR_WIDTH: usize = 16;

/// What the console tells a listener instead of printing it.
pub(crate) enum Notice {
    /// A line such as `1.2 s, 340 MB, generation 2^20`.
    Progress(String),
    /// A warning, a note, or an error that did not stop the command.
    Message(String),
}

/// Called on any thread, perhaps while the store is locked, so it must not use patterns.
pub(crate) type Listener = Arc<dyn Fn(Notice) + Send + Sync>;

/// A handle to standard error. Clones share one progress line.
#[derive(Clone)]
pub(crate) struct Console {
    quiet: bool,
    display: Arc<Mutex<Display>>,
}

struct Display {
    started: Instant,
    shows_progress: bool,
    listener: Option<Listener>,
}

/// Gives the console back when it is dropped.
pub(crate) struct Redirection {
    console: Console,
    previous: Option<Listener>,
}

impl Drop for Redirection {
    fn drop(&mut self) {
        self.console.display.lock().listener = self.previous.take();
    }
}

impl Console {
    pub(super) fn new(quiet: bool) -> Self {
        let display = Display { started: Instant::now(), shows_progress: false, listener: None };
        Self { quiet, display: Arc::new(Mutex::new(display)) }
    }

    /// Sends everything to `listener` instead, for as long as the result is kept.
    #[must_use]
    pub(crate) fn redirect(&self, listener: Listener) -> Redirection {
        self.clear_progress();
        let previous = self.display.lock().listener.replace(listener);
        Redirection { console: self.clone(), previous }
    }

    /// Tells of something that the user may not have meant.
    pub(crate) fn warn(&self, message: impl AsRef<str>) {
        if !self.quiet {
            self.say("warning", AnsiColor::Yellow, message.as_ref());
        }
    }

    /// Tells of something that is merely good to know.
    pub(crate) fn note(&self, message: impl AsRef<str>) {
        if !self.quiet {
            self.say("note", AnsiColor::Cyan, message.as_ref());
        }
    }

    pub(super) fn error(&self, error: &Error) {
        self.say("error", AnsiColor::Red, &crate::shell::failure::message(error));
    }

    fn say(&self, label: &str, colour: AnsiColor, message: &str) {
        // Messages quote what they were given, which must not drive the terminal.
        let message = message.lines().map(printable).collect::<Vec<_>>().join("\n");
        if let Some(listener) = self.listener() {
            return listener(Notice::Message(format!("{label}: {message}")));
        }
        self.clear_progress();
        let look =
            if wants_colour(&io::stderr()) { colour.on_default().bold() } else { Look::new() };
        // If standard error is closed, there is nowhere left to complain.
        let _ = io::stderr().write_all(format!("{look}{label}:{look:#} {message}\n").as_bytes());
    }

    fn listener(&self) -> Option<Listener> {
        self.display.lock().listener.clone()
    }

    /// Shows how far work has come, once it has run for a while. `detail`, such as `1,200 soups`,
    /// may be empty.
    pub(crate) fn progress(&self, progress: &Progress, detail: &str) {
        let elapsed = self.display.lock().started.elapsed();
        if self.quiet || elapsed < PROGRESS_DELAY {
            return;
        }
        if let Some(listener) = self.listener() {
            listener(Notice::Progress(describe(progress, detail, elapsed)));
        } else if io::stderr().is_terminal() {
            let mut display = self.display.lock();
            display.shows_progress = true;
            let bar = progress.fraction.map(bar).unwrap_or_default();
            rewrite_line(&format!("{bar}{}", describe(progress, detail, elapsed)));
        }
    }

    /// Starts the clock that progress is measured by.
    pub(crate) fn start_clock(&self) {
        self.display.lock().started = Instant::now();
    }

    /// Takes the progress line away, as anything that prints must do first.
    pub(crate) fn clear_progress(&self) {
        if std::mem::take(&mut self.display.lock().shows_progress) {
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

fn describe(progress: &Progress, detail: &str, elapsed: Duration) -> String {
    let parts = [
        Some(duration(elapsed)),
        (progress.memory > 0).then(|| format_bytes(progress.memory)),
        (!detail.is_empty()).then(|| detail.to_owned()),
        progress.generation.as_ref().map(|reached| format!("generation {}", brief(reached))),
        progress.remaining.map(|time| format!("about {} left", duration(time))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Whether the stream is a terminal whose user has not asked for plain text.
pub(crate) fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}
