//! Ctrl-C and the other signals that the program answers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The exit code after Ctrl-C.
pub(super) const INTERRUPTED: u8 = 130;

/// Work that has ignored Ctrl-C for this long is stuck where it cannot poll, such as in one of Lua's
/// own functions, so another Ctrl-C ends the process.
const STUCK_AFTER: Duration = Duration::from_secs(2);

pub(super) fn exit_as_interrupted() -> ! {
    std::process::exit(INTERRUPTED.into())
}

#[derive(Clone, Default)]
pub(super) struct Signals {
    /// Raised by Ctrl-C; long work polls it.
    pub(super) interrupt: Arc<AtomicBool>,
    exit_on_interrupt: Arc<AtomicBool>,
}

impl Signals {
    /// Where a handler cannot be installed, the signal keeps its usual effect.
    pub(super) fn install() -> Self {
        let signals = Self::default();
        let Self { interrupt, exit_on_interrupt } = signals.clone();
        let mut raised_at = Instant::now();
        let _ = ctrlc::set_handler(move || {
            if !interrupt.swap(true, Ordering::SeqCst) {
                raised_at = Instant::now();
            }
            if exit_on_interrupt.load(Ordering::SeqCst) || raised_at.elapsed() > STUCK_AFTER {
                exit_as_interrupted();
            }
        });
        // Once this is caught, a write past `ulimit -f` fails instead of killing the process.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        signals
    }

    /// While `read` runs, Ctrl-C ends the process at once.
    pub(super) fn exiting_on_interrupt<T>(&self, read: impl FnOnce() -> T) -> T {
        self.exit_on_interrupt.store(true, Ordering::SeqCst);
        let result = read();
        self.exit_on_interrupt.store(false, Ordering::SeqCst);
        result
    }

    pub(super) fn forget_interrupt(&self) {
        self.interrupt.store(false, Ordering::Relaxed);
    }
}
