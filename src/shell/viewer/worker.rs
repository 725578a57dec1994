//! The thread that holds the shell, and the queue of jobs that waits for it.
//!
//! It gets one job at a time, and the interrupt flag is lowered only between jobs. So raising the
//! flag stops the job that was meant, never the next.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::geometry::{Int, Point, Rect};
use crate::operations::{Advance, Edges, Operation, WithRule};
use crate::rule::Topology;
use crate::shell::capture::Keep;
use crate::shell::console::Notice;
use crate::shell::session::Shell;
use crate::shell::status;
use crate::universe::{Builder, Universe};

/// On leaving, jobs that are still waiting get this long, so that a last click is not lost.
const LEAVING_TIME: Duration = Duration::from_millis(300);

/// As much as the main thread has, since commands and scripts run here as they would there.
const STACK_BYTES: usize = 8 << 20;

/// A universe with its measurements, which the thread that reads keys cannot wait for.
pub(super) struct Snapshot {
    pub(super) universe: Universe,
    pub(super) population: Int,
    pub(super) bounds: Option<Rect>,
}

impl Snapshot {
    pub(super) fn of(universe: &Universe) -> Arc<Self> {
        let pattern = universe.pattern();
        Arc::new(Self {
            universe: universe.clone(),
            population: pattern.population(),
            bounds: pattern.bounds(),
        })
    }
}

/// Jobs that follow each other with the same number make one step for `undo`.
pub(super) type Gesture = u64;

pub(super) enum Job {
    /// One frame of a run. Any other job cancels it, and then leaves no trace.
    Frame(Int, Gesture),
    Step(i64),
    /// Sets these cells to a colour, or erases them.
    Stroke(Vec<Point>, Option<Colour>, Gesture),
    SwitchEdges,
    Reset,
    Undo,
    Redo,
    Command(String),
    Load(String),
}

pub(super) enum Report {
    Notice(Notice),
    Done(Done),
}

pub(super) struct Done {
    pub(super) job: Job,
    /// What the job has to say.
    pub(super) outcome: Result<String>,
    pub(super) snapshot: Arc<Snapshot>,
    /// Whether `quit` was typed.
    pub(super) is_quitting: bool,
}

pub(super) struct Worker {
    jobs: Sender<Job>,
    reports: Receiver<Report>,
    waiting: VecDeque<Job>,
    activity: Activity,
    interrupt: Arc<AtomicBool>,
}

#[derive(PartialEq)]
enum Activity {
    Idle,
    Frame,
    OtherJob,
    /// We have raised the flag.
    Stopping,
}

pub(super) fn spawn<'scope>(
    threads: &'scope Scope<'scope, '_>,
    work: impl FnOnce() + Send + 'scope,
) -> Result<()> {
    let started = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(threads, work);
    started.map(drop).map_err(|error| {
        Error::limit(
            format!("cannot start the viewer's threads: {error}"),
            "`show` and `play` need none",
        )
    })
}

impl Worker {
    pub(super) fn start<'scope>(
        threads: &'scope Scope<'scope, '_>,
        shell: &'scope mut Shell,
    ) -> Result<Self> {
        let (jobs, inbox) = mpsc::channel();
        let (outbox, reports) = mpsc::channel();
        let interrupt = shell.control().interrupt().clone();
        spawn(threads, move || JobRunner { shell, gesture: None }.serve(inbox, outbox))?;
        Ok(Self { jobs, reports, waiting: VecDeque::new(), activity: Activity::Idle, interrupt })
    }

    pub(super) fn is_busy(&self) -> bool {
        self.activity != Activity::Idle
    }

    pub(super) fn submit(&mut self, job: Job) {
        self.drop_frame();
        self.waiting.push_back(job);
        self.start_next();
    }

    /// Stops the job in hand if it is a frame of a run.
    pub(super) fn drop_frame(&mut self) {
        if self.activity == Activity::Frame {
            self.cancel();
        }
    }

    /// Stops the job in hand, and forgets those that wait.
    pub(super) fn cancel(&mut self) {
        self.waiting.clear();
        if self.is_busy() {
            self.activity = Activity::Stopping;
            self.interrupt.store(true, Ordering::SeqCst);
        }
    }

    /// The next report, if one has come. Fails after a signal to interrupt.
    pub(super) fn poll(&mut self) -> Result<Option<Report>> {
        if self.activity != Activity::Stopping && self.interrupt.load(Ordering::SeqCst) {
            return Err(Error::Interrupted);
        }
        match self.reports.try_recv() {
            Ok(report) => Ok(Some(self.acknowledge(report))),
            Err(TryRecvError::Empty) => Ok(None),
            // Its panic reaches the user when the threads are joined.
            Err(TryRecvError::Disconnected) => Err(Error::Interrupted),
        }
    }

    /// Lets quick jobs end, and stops the rest.
    pub(super) fn finish(mut self) {
        self.drop_frame();
        let deadline = Instant::now() + LEAVING_TIME;
        while self.is_busy() {
            let report =
                self.reports.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            let Ok(report) = report.or_else(|_| {
                self.cancel();
                self.reports.recv()
            }) else {
                return;
            };
            self.acknowledge(report);
        }
    }

    fn acknowledge(&mut self, report: Report) -> Report {
        if matches!(report, Report::Done(_)) {
            if mem::replace(&mut self.activity, Activity::Idle) == Activity::Stopping {
                self.interrupt.store(false, Ordering::SeqCst);
            }
            self.start_next();
        }
        report
    }

    fn start_next(&mut self) {
        if !self.is_busy()
            && let Some(job) = self.waiting.pop_front()
        {
            self.activity =
                if matches!(job, Job::Frame(..)) { Activity::Frame } else { Activity::OtherJob };
            let _ = self.jobs.send(job);
        }
    }
}

/// The worker's own side.
struct JobRunner<'a> {
    shell: &'a mut Shell,
    /// The gesture that made the latest step for `undo`.
    gesture: Option<Gesture>,
}

impl JobRunner<'_> {
    fn serve(mut self, jobs: Receiver<Job>, reports: Sender<Report>) {
        let notices = reports.clone();
        let listener = move |notice| drop(notices.send(Report::Notice(notice)));
        let _redirection = self.shell.console().redirect(Arc::new(listener));
        for job in jobs {
            self.shell.console().start_clock();
            let outcome = self.perform(&job);
            let (snapshot, is_quitting) =
                (Snapshot::of(self.shell.universe()), self.shell.quitting);
            let _ = reports.send(Report::Done(Done { job, outcome, snapshot, is_quitting }));
        }
    }

    fn perform(&mut self, job: &Job) -> Result<String> {
        if !matches!(job, Job::Frame(..) | Job::Stroke(..)) {
            self.gesture = None;
        }
        match job {
            Job::Frame(generations, gesture) => {
                self.commit(self.advanced(generations.clone())?, *gesture)
            }
            Job::Step(generations) => {
                self.shell.set_universe(self.advanced(Int::from(*generations))?)
            }
            Job::Stroke(cells, colour, gesture) => return self.stroke(cells, *colour, *gesture),
            Job::SwitchEdges => return self.switch_edges(),
            Job::Reset => {
                self.shell.reset();
                return Ok(status::summary(self.shell.universe()));
            }
            Job::Undo => self.shell.undo()?,
            Job::Redo => self.shell.redo()?,
            Job::Command(line) => return Ok(self.shell.capture(Keep::Text, line)?.text),
            Job::Load(text) => {
                return Ok(self.shell.capturing(Keep::Text, |shell| shell.load_pasted(text))?.text);
            }
        }
        Ok(String::new())
    }

    fn commit(&mut self, universe: Universe, gesture: Gesture) {
        if self.gesture.replace(gesture) == Some(gesture) {
            self.shell.amend_universe(universe);
        } else {
            self.shell.set_universe(universe);
        }
    }

    fn stroke(
        &mut self,
        cells: &[Point],
        colour: Option<Colour>,
        gesture: Gesture,
    ) -> Result<String> {
        let mut builder = Builder::new(self.shell.context());
        cells.iter().try_for_each(|cell| builder.add_cell(cell))?;
        let (stroke, before) = (builder.finish()?, self.shell.universe().pattern().clone());
        let repaints = colour.filter(|_| before.is_coloured());
        let mut universe = self.shell.universe().clone();
        let dropped = universe.set_pattern(match (colour, repaints) {
            (None, _) => before.difference(&stroke)?,
            (_, None) => before.union(&stroke)?,
            (_, Some(colour)) => before.union(&stroke.painted(colour))?,
        })?;
        // An edit forgets the past, which a click that changes nothing should not.
        if repaints.is_some() || !universe.pattern().same_cells(&before)? {
            self.commit(universe, gesture);
        }
        Ok(if dropped.is_zero() { "" } else { "that is off the board" }.to_owned())
    }

    fn switch_edges(&mut self) -> Result<String> {
        let grid = self.shell.universe().rule().grid().ok_or_else(|| {
            Error::invalid(
                "the infinite plane has no edges",
                "make a board first, such as `:board 40x20 wrap`",
            )
        })?;
        let edges = if grid.topology() == Topology::Plane { Edges::Wrap } else { Edges::Edge };
        let rule =
            self.shell.universe().rule().with_grid(Some(edges.grid(grid.width(), grid.height())?));
        self.shell.set_universe(WithRule::new(rule).run(self.shell.universe())?);
        Ok(status::new_board(self.shell.universe()))
    }

    fn advanced(&self, generations: Int) -> Result<Universe> {
        Advance { generations }.run(self.shell.universe())
    }
}
