//! What the viewer knows and shows, and how news from the worker changes it.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::time::Instant;

use super::ViewerSettings;
use super::chrome::panel_rows;
use super::clipboard::middle;
use super::jobs::{Brush, Done, Gesture, Outcome, Report, Snapshot, ViewerJob};
use super::painter::Order;
use super::prompt::Prompt;
use super::selecting::Floating;
use super::speed::RunSpeed;
use super::worker::Worker;
use crate::colour::Colour;
use crate::error::Error;
use crate::geometry::{Int, Point, Rect};
use crate::render::{Camera, Depth, Glyphs, ScreenPosition, Size, Theme, subject};
use crate::rule::State;
use crate::shell::console::Notice;
use crate::shell::graphics::{self, Protocol};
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
    Select,
}

/// What a mouse button that is held down is doing.
pub(super) enum Drag {
    /// Keeping this cell under the pointer.
    Pan(Point),
    /// Drawing or erasing; it has come as far as this cell.
    Stroke(Point),
    /// Selecting from these cells.
    Select(Rect),
}

/// How far the user has come in leaving edits that are not saved.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parting {
    Asked,
    Saving,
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
    pub(super) protocol: Option<Protocol>,
    pub(super) frames_core: bool,

    pub(super) speed: RunSpeed,
    /// While running, when the next frame is due.
    pub(super) due: Option<Instant>,

    pub(super) tool: Tool,
    pub(super) pen: Brush,
    pub(super) gesture: Gesture,
    pub(super) cursor: Option<Point>,
    pub(super) pointer: Option<ScreenPosition>,
    pub(super) drag: Option<Drag>,

    pub(super) selection: Option<Rect>,
    /// While the cursor selects, the corner that it started from.
    pub(super) anchor: Option<Point>,
    pub(super) floating: Option<Floating>,
    /// The cell that the latest copy was held by.
    pub(super) copied_from: Option<Point>,
    /// On its way to the terminal's clipboard.
    pub(super) copied_text: Option<Vec<u8>>,
    /// The object that was last centred on, and which copy.
    pub(super) sought: Option<(String, usize)>,

    pub(super) prompt: Option<Prompt>,
    pub(super) history: Vec<String>,
    pub(super) message: Message,
    /// How far a long job has come.
    pub(super) progress: Option<String>,
    pub(super) needs_full_redraw: bool,
    pub(super) parting: Option<Parting>,
    pub(super) is_leaving: bool,
}

impl Viewer {
    pub(super) fn new(
        worker: Worker,
        snapshot: Arc<Snapshot>,
        screen: Size,
        &ViewerSettings { theme, depth, protocol, frames_core }: &ViewerSettings,
    ) -> Self {
        let mut viewer = Self {
            worker,
            populations: VecDeque::from([snapshot.population.clone()]),
            camera: Camera::new(
                picture_size(screen),
                protocol.map_or(Glyphs::for_pattern(snapshot.universe.pattern()), |_| {
                    Glyphs::Pixels(graphics::font())
                }),
            ),
            snapshot,
            is_following: false,
            theme,
            depth,
            protocol,
            frames_core,
            speed: RunSpeed::FIRST,
            due: None,
            tool: Tool::Draw,
            pen: Brush { colour: Colour::WHITE, state: State::ALIVE },
            gesture: 0,
            cursor: None,
            pointer: None,
            drag: None,
            selection: None,
            anchor: None,
            floating: None,
            copied_from: None,
            copied_text: None,
            sought: None,
            prompt: None,
            history: Vec::new(),
            message: Message::default(),
            progress: None,
            needs_full_redraw: false,
            parting: None,
            is_leaving: false,
        };
        viewer.fit();
        viewer
    }

    pub(super) fn order(&self) -> Order {
        let theme = (self.depth != Depth::None).then_some(self.theme);
        let floating =
            self.floating.as_ref().and_then(|it| Some((it.preview.clone()?, it.at.clone())));
        let cursor =
            self.cursor.as_ref().map(|Point { x, y }| (Rect::new(x, y, 1, 1), self.theme.alarm));
        let boxes =
            self.tinted().into_iter().chain(cursor).filter(|_| self.shows_pixels()).collect();
        let (snapshot, camera) = (self.snapshot.clone(), self.picture_camera());
        Order { snapshot, floating, boxes, camera, theme, protocol: self.protocol }
    }

    pub(super) fn shows_pixels(&self) -> bool {
        matches!(self.camera.glyphs, Glyphs::Pixels(_))
    }

    /// The camera to paint through. Text cannot lie over real pixels, so those end above a panel.
    pub(super) fn picture_camera(&self) -> Camera {
        self.camera.shortened(if self.shows_pixels() { panel_rows(self) } else { 0 })
    }

    /// The box of the floating piece, or else the selection, with the colour of its outline.
    pub(super) fn tinted(&self) -> Option<(Rect, Colour)> {
        match &self.floating {
            Some(floating) => Some((floating.bounds()?, self.theme.floating)),
            None => Some((self.selection.clone()?, self.theme.accent)),
        }
    }

    /// Leaves, or asks first if edits would be lost.
    pub(super) fn leave(&mut self) {
        if self.snapshot.is_unsaved || self.worker.is_editing() {
            self.stop();
            self.parting = Some(Parting::Asked);
        } else {
            self.is_leaving = true;
        }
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
        let Snapshot { universe, bounds, core, .. } = &*self.snapshot;
        core.clone().or_else(|| subject(bounds.clone(), universe.rule()))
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

    /// Keeps the pattern fitted if that was asked for, but never moves the camera during a drag.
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

    /// Stops the run first, or it would advance past the job's result before that is seen.
    pub(super) fn stop_and_submit(&mut self, job: ViewerJob) {
        self.stop();
        self.worker.submit(job);
    }

    /// When the run's next frame is due. It waits while a stroke is being drawn.
    pub(super) fn next_frame(&self) -> Option<Instant> {
        self.due.filter(|_| !matches!(self.drag, Some(Drag::Stroke(_))))
    }

    pub(super) fn keep_running(&mut self) {
        let now = Instant::now();
        if let Some(due) = self.next_frame().filter(|due| *due <= now && !self.worker.is_busy()) {
            self.due = Some(now.max(due + self.speed.frame_time()));
            self.worker.submit(ViewerJob::Frame(self.speed.generations_per_frame(), self.gesture));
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
        match (outcome, &job) {
            (Ok(outcome), _) => self.accept(outcome),
            (Err(Error::Interrupted), ViewerJob::Frame(..)) => {}
            (Err(error), job) => {
                self.due = self.due.filter(|_| !matches!(job, ViewerJob::Frame(..)));
                if matches!(job, ViewerJob::Lift(_) | ViewerJob::Pose(_)) {
                    self.restore_floating();
                }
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
        if old.pattern().shows_colours() != new.pattern().shows_colours() && !self.shows_pixels() {
            self.camera.glyphs = Glyphs::for_pattern(new.pattern());
        }
        if new.rule().check_has(self.pen.state).is_err() {
            self.pen.state = State::ALIVE;
        }
        self.record_population(&before);
        match job {
            ViewerJob::Stroke(..) => {}
            ViewerJob::FrameCore(_) => self.fit(),
            _ if is_another => self.fit(),
            // Someone who has zoomed in on a detail wants to stay there.
            ViewerJob::Command(_) | ViewerJob::Reset
                if was_whole && before.bounds != self.snapshot.bounds =>
            {
                self.fit()
            }
            _ => self.follow(),
        }
        // A script may have printed over the screen.
        self.needs_full_redraw |= matches!(job, ViewerJob::Command(_));
        if is_quitting {
            self.leave();
        }
        // If the finished jobs left nothing unsaved, a pending question needs no answer.
        if self.parting.is_some() && !self.worker.is_busy() {
            self.is_leaving |= !self.snapshot.is_unsaved;
            self.parting = self.parting.filter(|parting| *parting == Parting::Asked);
        }
    }

    fn accept(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Silent => {}
            Outcome::Said(text) => self.say(&text),
            Outcome::Copied(text, rle) => {
                self.say(&text);
                self.copied_text = Some(rle);
            }
            Outcome::Posed(preview) => self.show_preview(preview),
            Outcome::Located(text, bounds) => {
                self.say(&text);
                self.camera.fit(&bounds, Camera::SQUARES);
                self.centre_on(&middle(&bounds));
                self.selection = Some(bounds);
            }
        }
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
