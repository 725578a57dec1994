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

use super::jobs::{JobRunner, Report, ViewerJob};
use crate::error::{Error, Result};

/// On leaving, jobs that are still waiting get this long, so that a last click is not lost.
const LEAVING_TIME: Duration = Duration::from_millis(300);

/// As much as the main thread has, since commands and scripts run here as they would there.
const STACK_BYTES: usize = 8 << 20;

pub(super) struct Worker {
    jobs: Sender<ViewerJob>,
    reports: Receiver<Report>,
    waiting: VecDeque<ViewerJob>,
    activity: Activity,
    interrupt: Arc<AtomicBool>,
}

#[derive(PartialEq)]
enum Activity {
    Idle,
    Frame,
    Edit,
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
        runner: JobRunner<'scope>,
    ) -> Result<Self> {
        let (jobs, inbox) = mpsc::channel();
        let (outbox, reports) = mpsc::channel();
        let interrupt = runner.shell.control().interrupt().clone();
        spawn(threads, move || runner.serve(inbox, outbox))?;
        Ok(Self { jobs, reports, waiting: VecDeque::new(), activity: Activity::Idle, interrupt })
    }

    pub(super) fn is_busy(&self) -> bool {
        self.activity != Activity::Idle
    }

    /// Whether an edit has been asked for that no snapshot shows yet.
    pub(super) fn is_editing(&self) -> bool {
        self.activity == Activity::Edit || self.waiting.iter().any(ViewerJob::is_edit)
    }

    pub(super) fn submit(&mut self, job: ViewerJob) {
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
            self.activity = match job {
                ViewerJob::Frame(..) => Activity::Frame,
                _ if job.is_edit() => Activity::Edit,
                _ => Activity::OtherJob,
            };
            let _ = self.jobs.send(job);
        }
    }
}
