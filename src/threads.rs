//! Pools of threads, lent to one call at a time, that are safe to enter while holding a lock.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::machine;

/// Enough for the engine's recursion, with stolen work nested on top.
const WORKER_STACK_BYTES: usize = 8 << 20;

/// Every pool that has been started. There are only as many as have been in use at once, however
/// many contexts there are.
static POOLS: Mutex<Vec<Arc<ThreadPool>>> = Mutex::new(Vec::new());

/// The process that started them. A forked child inherits the pools, but none of their threads.
static OWNER: AtomicU32 = AtomicU32::new(0);

/// How many threads a call may use. They start when they are first needed.
pub(crate) struct Threads {
    asked: Option<usize>,
    count: OnceLock<usize>,
}

impl Threads {
    pub(crate) fn new(asked: Option<usize>) -> Self {
        Self { asked, count: OnceLock::new() }
    }

    pub(crate) fn count(&self) -> usize {
        *self.count.get_or_init(|| machine::threads(self.asked))
    }

    /// The pool that this thread works in, or else one that no other call has. `None` if work should
    /// stay on the caller's thread.
    pub(crate) fn pool(&self) -> Option<Pool> {
        let count = Some(self.count()).filter(|count| *count > 1)?;
        let (mut pools, process) = (POOLS.lock(), std::process::id());
        if OWNER.swap(process, Relaxed) != process {
            // Dropping one would wake threads that do not exist.
            pools.drain(..).for_each(std::mem::forget);
        }
        let own = pools.iter().find(|pool| pool.current_thread_index().is_some());
        let is_free = |pool: &&Arc<ThreadPool>| Arc::strong_count(pool) == 1;
        let free = || pools.iter().filter(is_free).find(|pool| pool.current_num_threads() == count);
        if let Some(pool) = own.or_else(free) {
            return Some(Pool(pool.clone()));
        }
        // Those that are free have the wrong size.
        pools.retain(|pool| !is_free(&pool));
        let builder = ThreadPoolBuilder::new().stack_size(WORKER_STACK_BYTES).num_threads(count);
        Some(Pool(pools.push_mut(Arc::new(builder.build().ok()?)).clone()))
    }
}

pub(crate) struct Pool(Arc<ThreadPool>);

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
