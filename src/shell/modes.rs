//! The modes of a Unix terminal's driver, which stands between the program and the terminal.

use std::io::{self, IsTerminal};

use rustix::termios::{LocalModes, OptionalActions, Termios, tcgetattr, tcgetpgrp, tcsetattr};

use super::signals::TerminalGuard;
use crate::control::Control;

/// The modes as they were at some time.
#[derive(Clone)]
pub(super) struct Modes(Termios);

impl Modes {
    /// `None` if standard input is not a terminal.
    pub(super) fn current() -> Option<Self> {
        tcgetattr(io::stdin()).ok().map(Self)
    }

    pub(super) fn set(&self, when: OptionalActions) {
        // This fails only if the terminal is gone.
        let _ = tcsetattr(io::stdin(), when, &self.0);
    }
}

/// A background job is stopped if it reads from its terminal or changes the modes.
pub(super) fn is_in_foreground() -> bool {
    tcgetpgrp(io::stdin()) == Ok(rustix::process::getpgrp())
}

/// While this is kept, the terminal gets all that the program writes, and nothing else.
///
/// The driver would otherwise echo keys into the output, and at Ctrl-C drop what the terminal has not
/// read yet. That may be the half of a frame that shows the cursor again.
pub(super) struct UndisturbedOutput {
    before: Modes,
    control: Control,
    _guard: TerminalGuard,
}

impl UndisturbedOutput {
    /// `None` unless the program has a terminal to itself.
    pub(super) fn start(control: &Control) -> Option<Self> {
        let before =
            Modes::current().filter(|_| io::stdout().is_terminal() && is_in_foreground())?;
        let (saved, mut changed) = (before.clone(), before.clone());
        let guard = TerminalGuard::new(move || saved.set(OptionalActions::Now));
        changed.0.local_modes.insert(LocalModes::NOFLSH);
        changed.0.local_modes.remove(LocalModes::ECHO);
        changed.set(OptionalActions::Now);
        Some(Self { before, control: control.clone(), _guard: guard })
    }
}

impl Drop for UndisturbedOutput {
    fn drop(&mut self) {
        // Ctrl-C still cancels what was typed ahead, as it does at any other time.
        let was_interrupted = self.control.check().is_err();
        self.before.set(if was_interrupted {
            OptionalActions::Flush
        } else {
            OptionalActions::Now
        });
    }
}
