//! Ctrl-C, and the signals that ask the program to end.
//!
//! Each raises the interrupt flag, so that work stops cleanly and gives what it has. The program then
//! ends by that same signal: a shell stops a loop only if its child died of Ctrl-C, not if it exited.
//! A process has one set of signals and one terminal, so some of this state is static.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use signal_hook::consts::SIGINT;

/// The exit code after an interruption, as a shell reports a death by Ctrl-C.
const INTERRUPTED: i32 = 130;

/// Work that has ignored Ctrl-C for this long is stuck where it cannot poll, such as in one of Lua's
/// own functions, so another Ctrl-C ends the process.
const STUCK_AFTER: Duration = Duration::from_secs(2);

/// How long work has to stop, and to print what it has, once the program is asked to end.
const TIME_TO_END: Duration = Duration::from_secs(5);

const NO_SIGNAL: i32 = 0;

/// The signal that the program is to end by. A request to end outranks Ctrl-C.
static RECEIVED: AtomicI32 = AtomicI32::new(NO_SIGNAL);

type RestoreTerminal = Box<dyn Fn() + Send>;

/// Puts the terminal back as it was found, while something has changed its modes.
static RESTORE_TERMINAL: Mutex<Option<RestoreTerminal>> = Mutex::new(None);

#[derive(Clone, Default)]
pub(super) struct Signals {
    /// Long work polls this.
    pub(super) interrupt: Arc<AtomicBool>,
    /// While a read cannot poll, and no session would be lost, any signal ends the process at once.
    is_reading: Arc<AtomicBool>,
    /// While the prompt waits for a line, a request to end does.
    is_at_prompt: Arc<AtomicBool>,
}

impl Signals {
    /// A signal that the program inherits as ignored, as under `nohup`, stays ignored. Where a
    /// handler cannot be installed, the signal keeps its usual effect.
    #[cfg(unix)]
    pub(super) fn install() -> Self {
        use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM, SIGXFSZ};

        let (signals, ignored) = (Self::default(), ignored_signals());
        let mut raised_at = Instant::now();
        let no_signals: [i32; 0] = [];
        if let Ok(mut arrivals) = signal_hook::iterator::Signals::new(no_signals) {
            let (handle, own) = (arrivals.handle(), signals.clone());
            let listen = move || {
                for signal in &mut arrivals {
                    if signal == SIGQUIT {
                        RECEIVED.store(signal, SeqCst);
                        end_process();
                    }
                    own.receive(signal, &mut raised_at);
                }
            };
            if std::thread::Builder::new().spawn(listen).is_ok() {
                let wanted = [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter();
                for signal in wanted.filter(|signal| ignored >> (signal - 1) & 1 == 0) {
                    let _ = handle.add_signal(signal);
                }
            }
        }
        // Once this is caught, a write past `ulimit -f` fails instead of killing the process.
        let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
        signals
    }

    #[cfg(not(unix))]
    pub(super) fn install() -> Self {
        let signals = Self::default();
        let (own, mut raised_at) = (signals.clone(), Instant::now());
        let _ = ctrlc::set_handler(move || own.receive(SIGINT, &mut raised_at));
        signals
    }

    /// Runs on a thread of its own. `raised_at` is when the flag last went up.
    fn receive(&self, signal: i32, raised_at: &mut Instant) {
        RECEIVED.store(signal, SeqCst);
        if signal == SIGINT {
            if !self.interrupt.swap(true, SeqCst) {
                *raised_at = Instant::now();
            }
            if self.is_reading.load(SeqCst) || raised_at.elapsed() > STUCK_AFTER {
                end_process();
            }
            return;
        }
        let deadline = Instant::now() + TIME_TO_END;
        let is_waiting = || self.is_reading.load(SeqCst) || self.is_at_prompt.load(SeqCst);
        while !is_waiting() && Instant::now() < deadline {
            // Again and again, since the prompt and the viewer lower it between jobs.
            self.interrupt.store(true, SeqCst);
            std::thread::sleep(Duration::from_millis(10));
        }
        end_process();
    }

    /// While `read` runs, Ctrl-C or a request to end ends the process at once.
    pub(super) fn exiting_on_interrupt<T>(&self, read: impl FnOnce() -> T) -> T {
        while_raised(&self.is_reading, read)
    }

    /// While `read` runs, a request to end ends the process at once.
    pub(super) fn at_prompt<T>(&self, read: impl FnOnce() -> T) -> T {
        while_raised(&self.is_at_prompt, read)
    }

    pub(super) fn forget_interrupt(&self) {
        let _ = RECEIVED.compare_exchange(SIGINT, NO_SIGNAL, SeqCst, SeqCst);
        self.interrupt.store(is_asked_to_end(), SeqCst);
    }
}

fn while_raised<T>(flag: &AtomicBool, run: impl FnOnce() -> T) -> T {
    flag.store(true, SeqCst);
    let result = run();
    flag.store(false, SeqCst);
    result
}

/// A bit for each ignored signal, from signal 1 up. Only Linux tells this without `unsafe`.
#[cfg(unix)]
fn ignored_signals() -> u64 {
    let status = std::fs::read("/proc/self/status").unwrap_or_default();
    let status = String::from_utf8_lossy(&status);
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0)
}

/// Whether a signal has asked the program to end, and not only the work in hand to stop.
pub(super) fn is_asked_to_end() -> bool {
    !matches!(RECEIVED.load(SeqCst), NO_SIGNAL | SIGINT)
}

/// Restores the terminal, and ends the process by the signal that came.
pub(super) fn end_process() -> ! {
    if let Some(restore) = &*RESTORE_TERMINAL.lock() {
        restore();
    }
    let signal = RECEIVED.load(SeqCst);
    // The first process of a container cannot die of its own signal.
    if cfg!(unix) && signal != NO_SIGNAL && std::process::id() != 1 {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(if signal == NO_SIGNAL { INTERRUPTED } else { 128 + signal })
}

/// While this is kept, a signal that ends the process restores the terminal first.
pub(super) struct TerminalGuard;

impl TerminalGuard {
    pub(super) fn new(restore: impl Fn() + Send + 'static) -> Self {
        *RESTORE_TERMINAL.lock() = Some(Box::new(restore));
        Self
    }
}

impl Drop for TerminalGuard {
    fn drop(&mut self) {
        *RESTORE_TERMINAL.lock() = None;
    }
}
