//! A pool of threads that is safe to enter while holding a lock.

use std::panic::resume_unwind;
use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::machine;

/// Enough for the engine's recursion, with stolen work nested on top.
const WORKER_STACK_BYTES: usize = 8 << 20;

/// How many threads may work at once. They start on first use.
pub(crate) struct Threads {
    asked: Option<usize>,
    count: OnceLock<usize>,
    pool: OnceLock<Option<Pool>>,
}

impl Threads {
    pub(crate) fn new(asked: Option<usize>) -> Self {
        Self { asked, count: OnceLock::new(), pool: OnceLock::new() }
    }

    pub(crate) fn count(&self) -> usize {
        *self.count.get_or_init(|| machine::threads(self.asked))
    }

    /// `None` if work should stay on the caller's thread.
    pub(crate) fn pool(&self) -> Option<&Pool> {
        let builder = || ThreadPoolBuilder::new().stack_size(WORKER_STACK_BYTES);
        let start = || builder().num_threads(self.count()).build().ok().map(Pool);
        self.pool.get_or_init(|| if self.count() > 1 { start() } else { None }).as_ref()
    }
}

pub(crate) struct Pool(ThreadPool);

impl Pool {
    /// Runs `work` on the pool, where rayon's parallel iterators share it out.
    ///
    /// A worker of another pool runs that pool's jobs while it waits for ours, and one of them may
    /// want a lock that the worker holds. So such a worker waits for a plain thread instead.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        if rayon::current_thread_index().is_none() || self.0.current_thread_index().is_some() {
            return self.0.install(work);
        }
        std::thread::scope(|scope| scope.spawn(|| self.0.install(work)).join())
            .unwrap_or_else(|panic| resume_unwind(panic))
    }
}
