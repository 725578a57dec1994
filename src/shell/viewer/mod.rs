//! The live viewer and editor.
//!
//! Three threads share the work, so that a key never waits for a pattern:
//!
//! - this one reads keys (`input`, `selecting`, `answers`), keeps the `state` and writes the
//!   screen (`chrome`);
//! - the `worker` holds the shell, and does the `jobs` that change the universe;
//! - the `painter` turns the latest universe into characters or pixels.

mod answers;
mod chrome;
mod clipboard;
mod input;
mod jobs;
mod painter;
mod prompt;
mod screen;
mod selecting;
mod speed;
mod state;
mod worker;

use std::thread;
use std::time::{Duration, Instant};

use crossterm::event;

use super::graphics::Protocol;
use super::session::Shell;
use crate::error::Result;
use crate::render::{Depth, Theme};
use jobs::JobRunner;
use painter::Painter;
use screen::{SHORTEST_WAIT, Screen, terminal_error};
use state::Viewer;
use worker::Worker;

/// How long to wait for a key before looking for news from the other threads.
const BUSY_WAIT: Duration = Duration::from_millis(4);
const IDLE_WAIT: Duration = Duration::from_millis(100);

/// A flood of mouse events still lets a frame through after this many.
const EVENTS_PER_FRAME: usize = 256;

/// How the viewer starts.
pub(super) struct ViewerSettings {
    pub(super) theme: &'static Theme,
    pub(super) depth: Depth,
    /// How to show real pixels, if the terminal can.
    pub(super) protocol: Option<Protocol>,
    pub(super) frames_core: bool,
}

/// Runs until the user leaves. The shell's universe is then as the viewer left it.
pub(super) fn run(shell: &mut Shell, settings: &ViewerSettings) -> Result<()> {
    let runner = JobRunner::new(shell, settings.frames_core);
    let snapshot = runner.snapshot();
    runner.shell.control().check()?;
    thread::scope(|threads| {
        let worker = Worker::start(threads, runner)?;
        let mut painter = Painter::start(threads)?;
        let mut screen = Screen::open()?;
        let mut viewer = Viewer::new(worker, snapshot, screen.size()?, settings);
        let outcome = event_loop(&mut viewer, &mut painter, &mut screen);
        drop(screen);
        viewer.worker.finish();
        outcome
    })
}

fn event_loop(viewer: &mut Viewer, painter: &mut Painter, screen: &mut Screen) -> Result<()> {
    let mut is_stale = true;
    while !viewer.is_leaving {
        while let Some(report) = viewer.worker.poll()? {
            viewer.receive(report);
            is_stale = true;
        }
        if let Some(rle) = viewer.copied_text.take() {
            screen.copy(&rle)?;
        }
        viewer.keep_running();
        painter.order(viewer.order());
        is_stale |= painter.poll()?;
        // Waiting a moment for the picture keeps it in step with the status line.
        if is_stale && !painter.is_nearly_done() {
            if std::mem::take(&mut viewer.needs_full_redraw) {
                screen.forget()?;
            }
            let pixels = painter
                .painting()
                .and_then(|painting| painting.pixels_for(&viewer.picture_camera()));
            screen.draw(pixels, |frame| chrome::draw(frame, viewer, painter.painting()))?;
            is_stale = false;
        }

        let mut wait = match viewer.next_frame() {
            _ if viewer.worker.is_busy() || painter.is_busy() => BUSY_WAIT,
            Some(due) => due.saturating_duration_since(Instant::now()).min(IDLE_WAIT),
            None => IDLE_WAIT,
        };
        for _ in 0..EVENTS_PER_FRAME {
            if viewer.is_leaving || !event::poll(wait.max(SHORTEST_WAIT)).map_err(terminal_error)? {
                break;
            }
            viewer.handle(event::read().map_err(terminal_error)?);
            (is_stale, wait) = (true, Duration::ZERO);
        }
    }
    Ok(())
}
