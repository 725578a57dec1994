//! What the viewer knows and shows, and how news from the worker changes it.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::time::Instant;

use super::painter::Order;
use super::prompt::Prompt;
use super::speed::Speed;
use super::worker::{Done, Gesture, Job, Report, Snapshot, Worker};
use crate::colour::Colour;
use crate::error::Error;
use crate::geometry::{Int, Point, Rect};
use crate::render::{Camera, Depth, Glyphs, Position, Size, Theme, subject};
use crate::shell::console::Notice;
use crate::shell::wording::Vocabulary;
use crate::universe::Universe;

/// How many populations the graph shows.
const GRAPH_WIDTH: usize = 20;

const STATUS_LINES: u16 = 2;

/// What the status lines leave of the screen.
pub(super) fn picture_size(screen: Size) -> Size {
    Size::new(screen.width, screen.height.saturating_sub(STATUS_LINES))
}

/// What the left button does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Draw,
    Erase,
    Move,
}

/// What a mouse button that is held down is doing.
pub(super) enum Drag {
    /// Keeping this cell under the pointer.
    Pan(Point),
    /// Drawing or erasing; it has come as far as this cell.
    Stroke(Point),
}

/// Something to read, until the next key.
#[derive(Default)]
pub(super) struct Message {
    pub(super) text: String,
    pub(super) is_error: bool,
    /// How many lines are scrolled out at the top.
    pub(super) scroll: u16,
}

pub(super) struct Viewer {
    pub(super) worker: Worker,
    pub(super) snapshot: Arc<Snapshot>,
    /// The latest populations, oldest first.
    pub(super) populations: VecDeque<Int>,

    pub(super) camera: Camera,
    pub(super) is_following: bool,
    pub(super) theme: &'static Theme,
    pub(super) depth: Depth,

    pub(super) speed: Speed,
    /// While running, when the next frame is due.
    pub(super) due: Option<Instant>,

    pub(super) tool: Tool,
    pub(super) pen: Colour,
    pub(super) gesture: Gesture,
    pub(super) cursor: Option<Point>,
    pub(super) pointer: Option<Position>,
    pub(super) drag: Option<Drag>,

    pub(super) prompt: Option<Prompt>,
    pub(super) history: Vec<String>,
    pub(super) message: Message,
    /// How far a long job has come.
    pub(super) progress: Option<String>,
    pub(super) needs_full_redraw: bool,
    pub(super) is_leaving: bool,
}

impl Viewer {
    pub(super) fn new(
        worker: Worker,
        snapshot: Arc<Snapshot>,
        screen: Size,
        theme: &'static Theme,
        depth: Depth,
    ) -> Self {
        let mut viewer = Self {
            worker,
            populations: VecDeque::from([snapshot.population.clone()]),
            camera: Camera::new(
                picture_size(screen),
                Glyphs::for_pattern(snapshot.universe.pattern()),
            ),
            snapshot,
            is_following: false,
            theme,
            depth,
            speed: Speed::FIRST,
            due: None,
            tool: Tool::Draw,
            pen: Colour::WHITE,
            gesture: 0,
            cursor: None,
            pointer: None,
            drag: None,
            prompt: None,
            history: Vec::new(),
            message: Message::default(),
            progress: None,
            needs_full_redraw: false,
            is_leaving: false,
        };
        viewer.fit();
        viewer
    }

    pub(super) fn order(&self) -> Order {
        let theme = (self.depth != Depth::None).then_some(self.theme);
        Order { snapshot: self.snapshot.clone(), camera: self.camera.clone(), theme }
    }

    pub(super) fn is_coloured(&self) -> bool {
        self.snapshot.universe.pattern().is_coloured()
    }

    /// Adds to what is being shown, so that a warning is not lost under the result that follows.
    pub(super) fn say(&mut self, text: &str) {
        let shown = &mut self.message.text;
        if !shown.contains(text) {
            *shown += if shown.is_empty() { "" } else { "\n" };
            *shown += text;
        }
    }

    pub(super) fn complain(&mut self, error: &Error) {
        self.say(&Vocabulary::Commands.message(error));
        self.message.is_error = true;
    }

    fn subject(&self) -> Option<Rect> {
        subject(self.snapshot.bounds.clone(), self.snapshot.universe.rule())
    }

    /// On the plane there should be room to draw around a small pattern; a board can fill the screen.
    fn closest_scale(&self) -> i32 {
        Camera::SQUARES - i32::from(self.snapshot.universe.rule().grid().is_some())
    }

    pub(super) fn fit(&mut self) {
        if let Some(subject) = self.subject() {
            self.camera.fit(&subject, self.closest_scale());
        }
    }

    /// Keeps the pattern fitted if that was asked for, but never moves the paper under the pen.
    pub(super) fn follow(&mut self) {
        if self.is_following
            && self.drag.is_none()
            && let Some(subject) = self.subject()
        {
            self.camera.follow(&subject, self.closest_scale());
        }
    }

    pub(super) fn start(&mut self) {
        self.gesture += 1;
        self.due = Some(Instant::now());
    }

    pub(super) fn stop(&mut self) {
        self.due = None;
        self.worker.drop_frame();
    }

    /// When the run's next frame is due. It waits while a stroke is being drawn.
    pub(super) fn next_frame(&self) -> Option<Instant> {
        self.due.filter(|_| !matches!(self.drag, Some(Drag::Stroke(_))))
    }

    pub(super) fn keep_running(&mut self) {
        let now = Instant::now();
        if let Some(due) = self.next_frame().filter(|due| *due <= now && !self.worker.is_busy()) {
            self.due = Some(now.max(due + self.speed.frame_time()));
            self.worker.submit(Job::Frame(self.speed.generations_per_frame(), self.gesture));
        }
    }

    pub(super) fn receive(&mut self, report: Report) {
        match report {
            Report::Notice(Notice::Progress(text)) => self.progress = Some(text),
            Report::Notice(Notice::Message(text)) => self.say(&text),
            Report::Done(done) => self.conclude(done),
        }
    }

    fn conclude(&mut self, Done { job, outcome, snapshot, is_quitting }: Done) {
        self.progress = None;
        self.is_leaving |= is_quitting;
        match (outcome, &job) {
            (Ok(text), _) => self.say(&text),
            (Err(Error::Interrupted), Job::Frame(..)) => {}
            (Err(error), job) => {
                self.due = self.due.filter(|_| !matches!(job, Job::Frame(..)));
                self.complain(&error);
            }
        }
        let was_whole =
            self.subject().is_none_or(|subject| self.camera.visible().encloses(&subject));
        let before = mem::replace(&mut self.snapshot, snapshot);
        let (old, new) = (&before.universe, &self.snapshot.universe);
        let size =
            |universe: &Universe| universe.rule().grid().map(|grid| (grid.width(), grid.height()));
        let is_another = old.description() != new.description() || size(old) != size(new);
        if old.pattern().is_coloured() != self.is_coloured() {
            self.camera.glyphs = Glyphs::for_pattern(new.pattern());
        }
        self.record_population(&before);
        match job {
            Job::Stroke(..) => {}
            Job::Load(_) => self.fit(),
            _ if is_another => self.fit(),
            // Someone who has zoomed in on a detail wants to stay there.
            Job::Command(_) | Job::Reset if was_whole && before.bounds != self.snapshot.bounds => {
                self.fit()
            }
            _ => self.follow(),
        }
        // A script may have printed over the screen.
        self.needs_full_redraw |= matches!(job, Job::Command(_));
    }

    /// The graph has one bar for each frame, and starts again when time goes back.
    fn record_population(&mut self, before: &Snapshot) {
        match self.snapshot.universe.generation().cmp(before.universe.generation()) {
            Ordering::Less => self.populations.clear(),
            Ordering::Equal => _ = self.populations.pop_back(),
            Ordering::Greater => {}
        }
        self.populations.push_back(self.snapshot.population.clone());
        if self.populations.len() > GRAPH_WIDTH {
            self.populations.pop_front();
        }
    }
}
