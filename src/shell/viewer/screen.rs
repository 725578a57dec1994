//! Takes over the terminal, and gives it back after an error, a panic or a signal.

use std::io::{self, BufWriter, Stdout};
use std::panic;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::time::Duration;

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{
    self, BeginSynchronizedUpdate, EndSynchronizedUpdate, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Position;
use ratatui::{Frame, Terminal};

use crate::error::{Error, Result};
use crate::render::Size;
use crate::shell::signals::TerminalGuard;

/// Whether the terminal is ours. A process has one terminal and one panic hook.
static IS_OPEN: AtomicBool = AtomicBool::new(false);

/// Room for a whole frame, which then reaches the terminal at once and does not tear.
const FRAME_BYTES: usize = 1 << 18;

/// Told to wait for no time at all, crossterm does not look for events.
pub(super) const SHORTEST_WAIT: Duration = Duration::from_millis(1);

/// The terminal in full-screen mode, until this is dropped.
pub(super) struct Screen {
    terminal: Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    /// The real pixels that are on it.
    pixels: Option<Pixels>,
    _guard: TerminalGuard,
}

/// A picture for the top of the screen, as escape codes.
#[derive(Clone)]
pub(super) struct Pixels {
    pub(super) codes: Arc<String>,
    /// In characters.
    pub(super) size: Size,
}

pub(super) fn terminal_error(error: io::Error) -> Error {
    Error::invalid(format!("cannot use the terminal: {error}"), "`show` and `save` need none")
}

impl Screen {
    pub(super) fn open() -> Result<Self> {
        static PANIC_HOOK: Once = Once::new();
        PANIC_HOOK.call_once(restore_on_panic);
        let output = BufWriter::with_capacity(FRAME_BYTES, io::stdout());
        let terminal = Terminal::new(CrosstermBackend::new(output)).map_err(terminal_error)?;
        let screen = Self { terminal, pixels: None, _guard: TerminalGuard::new(restore) };
        IS_OPEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode().map_err(terminal_error)?;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture).map_err(terminal_error)?;
        // Old Windows consoles lack this, and do well enough without.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        Ok(screen)
    }

    pub(super) fn size(&self) -> Result<Size> {
        self.terminal.size().map(|size| Size::new(size.width, size.height)).map_err(terminal_error)
    }

    /// `draw` must leave blank what the pixels cover. It gives the text cursor's place, if that is shown.
    pub(super) fn draw(
        &mut self,
        pixels: Option<Pixels>,
        draw: impl FnOnce(&mut Frame) -> Option<Position>,
    ) -> Result<()> {
        // Under the lock, no frame can land on a screen that another thread has just given back.
        let _output = io::stdout().lock();
        if !IS_OPEN.load(Ordering::SeqCst) {
            return Ok(());
        }
        // Only a cleared screen is sure to be rid of a picture.
        let size = |pixels: &Option<Pixels>| pixels.as_ref().map(|it| it.size);
        if self.pixels.is_some() && size(&self.pixels) != size(&pixels) {
            self.forget()?;
        }
        let mut typing_at = None;
        let drawn = self.terminal.draw(|frame| {
            typing_at = draw(frame);
            typing_at.into_iter().for_each(|at| frame.set_cursor_position(at));
        });
        drawn.map_err(terminal_error)?;
        let is_shown = |new: &Pixels| {
            self.pixels.as_ref().is_some_and(|old| Arc::ptr_eq(&old.codes, &new.codes))
        };
        if let Some(new) = pixels.filter(|new| !is_shown(new)) {
            let typing_at =
                typing_at.map(|at| cursor::MoveTo(at.x, at.y).to_string()).unwrap_or_default();
            execute!(
                self.terminal.backend_mut(),
                BeginSynchronizedUpdate,
                cursor::MoveTo(0, 0),
                Print(&new.codes),
                Print(typing_at),
                EndSynchronizedUpdate
            )
            .map_err(terminal_error)?;
            self.pixels = Some(new);
        }
        Ok(())
    }

    /// Hands text to the terminal's clipboard, which is the user's own even over ssh.
    pub(super) fn copy(&mut self, text: &[u8]) -> Result<()> {
        execute!(self.terminal.backend_mut(), CopyToClipboard::to_clipboard_from(text))
            .map_err(terminal_error)
    }

    /// Makes the next frame write every character, whatever the screen should hold.
    pub(super) fn forget(&mut self) -> Result<()> {
        self.pixels = None;
        // `Terminal::clear` would ask where the cursor is, and wait for the answer.
        self.terminal
            .size()
            .and_then(|size| self.terminal.resize(size.into()))
            .map_err(terminal_error)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Mouse reports that are still waiting would reach the prompt as text.
        let _ = execute!(io::stdout(), DisableMouseCapture);
        while event::poll(SHORTEST_WAIT).unwrap_or(false) && event::read().is_ok() {}
        restore();
    }
}

/// A failure here means that the terminal has gone, so there is nobody to tell.
fn restore() {
    let mut output = io::stdout().lock();
    if IS_OPEN.swap(false, Ordering::SeqCst) {
        let _ =
            execute!(output, DisableMouseCapture, ResetColor, LeaveAlternateScreen, cursor::Show);
        let _ = execute!(output, DisableBracketedPaste);
        let _ = terminal::disable_raw_mode();
    }
}

/// Before the message is printed, or it would vanish with the viewer's screen.
fn restore_on_panic() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |details| {
        restore();
        report(details);
    }));
}
