//! What the worker can be asked to do, and how it does it.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};

use super::clipboard::{Clipboard, PieceSource, Pose, Preview};
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::geometry::{Int, Point, Rect, brief, cell_count};
use crate::operations::{Advance, Crop, Edges, Erase, Operation, WithRule};
use crate::phrase::quoted;
use crate::render::core_of;
use crate::rule::{State, Topology};
use crate::shell::capture::Keep;
use crate::shell::console::Notice;
use crate::shell::session::Shell;
use crate::shell::status;
use crate::universe::{Builder, Edition, Needle, PasteMode, Sought, Universe};

/// A universe with its measurements, which the thread that reads keys cannot wait for.
pub(super) struct Snapshot {
    pub(super) universe: Universe,
    pub(super) population: Int,
    pub(super) bounds: Option<Rect>,
    /// The bounds of the core, if that is what fitting frames.
    pub(super) core: Option<Rect>,
    /// Whether edits would be lost with the program.
    pub(super) is_unsaved: bool,
}

/// Jobs that follow each other with the same number make one step for `undo`.
pub(super) type Gesture = u64;

/// What drawing leaves in a cell. The colour counts only in colour mode.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub(super) colour: Colour,
    pub(super) state: State,
}

pub(super) enum ViewerJob {
    /// One frame of a run. Any other job cancels it, and then leaves no trace.
    Frame(Int, Gesture),
    Step(i64),
    /// Draws these cells, or erases them.
    Stroke(Vec<Point>, Option<Brush>, Gesture),
    SwitchEdges,
    Reset,
    Undo,
    Redo,
    Command(String),
    Copy(Rect),
    Cut(Rect),
    Clear(Rect),
    Crop(Rect),
    /// Makes a piece float.
    Lift(PieceSource),
    Pose(Pose),
    Place(Pose, Point, PasteMode),
    /// Finds the copy of a PATTERN that has this number, counting from 0 and round again.
    Locate(String, usize),
    /// Says whether snapshots are to have the core.
    FrameCore(bool),
}

pub(super) enum Report {
    Notice(Notice),
    Done(Done),
}

pub(super) struct Done {
    pub(super) job: ViewerJob,
    pub(super) outcome: Result<Outcome>,
    pub(super) snapshot: Arc<Snapshot>,
    /// Whether `quit` was typed.
    pub(super) is_quitting: bool,
}

pub(super) enum Outcome {
    Silent,
    Said(String),
    /// With the RLE for the terminal's clipboard.
    Copied(String, Vec<u8>),
    Posed(Arc<Preview>),
    Located(String, Rect),
}

impl ViewerJob {
    /// Whether it changes cells by hand.
    pub(super) fn is_edit(&self) -> bool {
        use ViewerJob::*;
        matches!(self, Stroke(..) | Cut(_) | Clear(_) | Crop(_) | Place(..) | SwitchEdges)
    }
}

pub(super) struct JobRunner<'a> {
    pub(super) shell: &'a mut Shell,
    /// The gesture that made the latest step for `undo`.
    gesture: Option<Gesture>,
    clipboard: Clipboard,
    frames_core: bool,
    /// What the viewer was opened on.
    first: Edition,
}

impl<'a> JobRunner<'a> {
    pub(super) fn new(shell: &'a mut Shell, frames_core: bool) -> Self {
        let first = Edition::of(shell.universe());
        Self { shell, gesture: None, clipboard: Clipboard::default(), frames_core, first }
    }

    pub(super) fn snapshot(&self) -> Arc<Snapshot> {
        let (universe, context) = (self.shell.universe(), self.shell.context());
        // The flag may be up to stop the job, which must not make the picture jump.
        let unstoppable = context.with_control(context.control().uninterruptible());
        let core = || core_of(&universe.in_context(&unstoppable).ok()?).ok()?;
        Arc::new(Snapshot {
            universe: universe.clone(),
            population: universe.pattern().population(),
            bounds: universe.pattern().bounds(),
            core: self.frames_core.then(core).flatten(),
            is_unsaved: self.shell.would_lose_edits() && !self.first.is_of(universe),
        })
    }

    pub(super) fn serve(mut self, jobs: Receiver<ViewerJob>, reports: Sender<Report>) {
        let notices = reports.clone();
        let listener = move |notice| drop(notices.send(Report::Notice(notice)));
        let _redirection = self.shell.console().redirect(Arc::new(listener));
        for job in jobs {
            self.shell.console().start_clock();
            let outcome = self.perform(&job);
            let (snapshot, is_quitting) = (self.snapshot(), self.shell.quitting);
            // The viewer asks first, and may stay.
            self.shell.quitting &= !snapshot.is_unsaved;
            let _ = reports.send(Report::Done(Done { job, outcome, snapshot, is_quitting }));
        }
    }

    fn perform(&mut self, job: &ViewerJob) -> Result<Outcome> {
        if !matches!(job, ViewerJob::Frame(..) | ViewerJob::Stroke(..)) {
            self.gesture = None;
        }
        match job {
            ViewerJob::Frame(generations, gesture) => {
                self.commit(self.run(Advance { generations: generations.clone() })?, *gesture)
            }
            ViewerJob::Step(generations) => {
                self.edit(Advance { generations: (*generations).into() })?
            }
            ViewerJob::Stroke(cells, pen, gesture) => return self.stroke(cells, *pen, *gesture),
            ViewerJob::SwitchEdges => return self.switch_edges(),
            ViewerJob::Reset => {
                self.shell.reset();
                return Ok(Outcome::Said(status::summary(self.shell.universe())));
            }
            ViewerJob::Undo => self.shell.undo()?,
            ViewerJob::Redo => self.shell.redo()?,
            ViewerJob::Command(line) => {
                return Ok(Outcome::Said(self.shell.capture(Keep::Text, line)?.text));
            }
            ViewerJob::Copy(region) => return self.copy(region, "copied"),
            ViewerJob::Cut(region) => {
                let outcome = self.copy(region, "cut")?;
                return self.edit(Erase::new(region.clone())).map(|()| outcome);
            }
            ViewerJob::Clear(region) => self.edit(Erase::new(region.clone()))?,
            ViewerJob::Crop(region) => self.edit(Crop::new(region.clone()))?,
            ViewerJob::Lift(source) => {
                // Only a shell that is capturing waits for a file without ending on Ctrl-C.
                self.shell.capturing(Keep::Text, |shell| self.clipboard.lift(source, shell))?;
                return self.pose(Pose::default());
            }
            ViewerJob::Pose(pose) => return self.pose(*pose),
            ViewerJob::Place(pose, at, mode) => {
                if let Some(placed) =
                    self.clipboard.place(self.shell.universe(), *pose, at, *mode)?
                {
                    self.shell.set_universe(placed);
                }
            }
            ViewerJob::Locate(name, number) => return self.locate(name, *number),
            ViewerJob::FrameCore(is_on) => self.frames_core = *is_on,
        }
        Ok(Outcome::Silent)
    }

    fn run(&self, edit: impl Operation<Output = Universe>) -> Result<Universe> {
        edit.run(self.shell.universe())
    }

    fn edit(&mut self, edit: impl Operation<Output = Universe>) -> Result<()> {
        self.run(edit).map(|universe| self.shell.set_universe(universe))
    }

    fn commit(&mut self, universe: Universe, gesture: Gesture) {
        if self.gesture.replace(gesture) == Some(gesture) {
            self.shell.amend_universe(universe);
        } else {
            self.shell.set_universe(universe);
        }
    }

    fn stroke(&mut self, cells: &[Point], pen: Option<Brush>, gesture: Gesture) -> Result<Outcome> {
        let mut builder = Builder::new(self.shell.context());
        cells.iter().try_for_each(|cell| builder.add_cell(cell))?;
        let (stroke, before) = (builder.finish()?, self.shell.universe().pattern().clone());
        let repaints = pen.is_some() && before.is_coloured();
        let mut universe = self.shell.universe().clone();
        let dropped = universe.set_pattern(match pen {
            None => before.difference(&stroke)?,
            Some(pen) if repaints => before.union(&stroke.painted(pen.colour))?,
            Some(pen) => before.union(&stroke.all_in_state(pen.state))?,
        })?;
        // Time cannot go back past an edit, so a click that changes nothing must not be one.
        if repaints || !universe.pattern().same_cells(&before)? {
            self.commit(universe, gesture);
        }
        Ok(match dropped.is_zero() {
            true => Outcome::Silent,
            false => Outcome::Said("that is off the board".to_owned()),
        })
    }

    fn switch_edges(&mut self) -> Result<Outcome> {
        let grid = self.shell.universe().rule().grid().ok_or_else(|| {
            Error::invalid(
                "the infinite plane has no edges",
                "make a board first, such as `:board 40x20 wrap`",
            )
        })?;
        let edges = if grid.topology() == Topology::Plane { Edges::Wrap } else { Edges::Edge };
        let rule =
            self.shell.universe().rule().with_grid(Some(edges.grid(grid.width(), grid.height())?));
        self.edit(WithRule::new(rule))?;
        Ok(Outcome::Said(status::new_board(self.shell.universe())))
    }

    fn copy(&mut self, region: &Rect, verb: &str) -> Result<Outcome> {
        let (population, rle) = self.clipboard.copy(self.shell.universe(), region)?;
        let text = format!("{verb} {}", cell_count(&population));
        Ok(match rle {
            Some(rle) => Outcome::Copied(format!("{text}; v pastes"), rle),
            None => {
                Outcome::Said(format!("{text}, too many for the terminal's clipboard; v pastes"))
            }
        })
    }

    fn pose(&self, pose: Pose) -> Result<Outcome> {
        let preview = self.clipboard.preview(pose, self.shell.universe())?;
        Ok(preview.map_or(Outcome::Silent, |preview| Outcome::Posed(Arc::new(preview))))
    }

    fn locate(&mut self, name: &str, number: usize) -> Result<Outcome> {
        let (universe, mut sought) = (self.shell.universe().clone(), Universe::default());
        self.shell.capturing(Keep::Text, |shell| {
            let opened = shell.open(&name.into(), Some(&universe.rule().with_grid(None)));
            opened.map(|opened| sought = opened)
        })?;
        let needle = Needle::new(sought.pattern(), &universe, &Sought::default())?;
        let copies = needle.copies_in(universe.pattern(), None)?;
        let number = number.checked_rem(copies.total().to().unwrap_or(usize::MAX)).unwrap_or(0);
        let copy = copies.iter().nth(number).and_then(|copy| needle.cells_of(&copy)?.bounds());
        Ok(match copy {
            Some(bounds) => {
                let (place, total) = (number + 1, brief(copies.total()));
                Outcome::Located(format!("copy {place} of {total}; tab goes to the next"), bounds)
            }
            None => Outcome::Said(format!("there is no isolated copy of {}", quoted(name))),
        })
    }
}
