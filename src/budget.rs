//! One memory limit, from which everything large takes a share.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::error::Error;
use crate::machine;

/// With no limit given, this much is granted without asking the system what is free, which takes
/// longer than a small job does.
const TRIVIAL_BYTES: u64 = 16 << 20;

/// A memory limit and how much of it is taken. Clones share one account.
#[derive(Clone)]
pub(crate) struct Budget(Arc<Account>);

struct Account {
    asked: Option<u64>,
    limit: OnceLock<u64>,
    taken: AtomicU64,
}

impl Budget {
    /// With no limit asked for, the limit is half of what is free.
    pub(crate) fn new(asked: Option<u64>) -> Self {
        Self(Arc::new(Account { asked, limit: OnceLock::new(), taken: AtomicU64::new(0) }))
    }

    pub(crate) fn limit(&self) -> u64 {
        *self.0.limit.get_or_init(|| machine::memory_limit(self.0.asked))
    }

    pub(crate) fn taken(&self) -> u64 {
        self.0.taken.load(Relaxed)
    }

    /// Whether the limit was left to the machine's free memory, which other budgets draw on too.
    pub(crate) fn is_default(&self) -> bool {
        self.0.asked.is_none()
    }

    /// Whether the limit allows this much in all.
    pub(crate) fn allows(&self, total: u64) -> bool {
        self.0.asked.is_none() && total <= TRIVIAL_BYTES || total <= self.limit()
    }

    pub(crate) fn exceeded(&self) -> Error {
        Error::OutOfMemory { limit: self.limit() }
    }

    /// A share of no bytes, to be resized.
    pub(crate) fn share(&self) -> Share {
        Share { budget: self.clone(), bytes: 0 }
    }
}

/// Bytes taken from a budget, until this is dropped.
pub(crate) struct Share {
    budget: Budget,
    bytes: u64,
}

impl Share {
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Gives back all above `bytes`.
    pub(crate) fn shrink_to(&mut self, bytes: u64) {
        let spare = self.bytes.saturating_sub(bytes);
        self.budget.0.taken.fetch_sub(spare, Relaxed);
        self.bytes -= spare;
    }

    /// Whether the budget had room. If not, the share is as it was. Shrinking always succeeds.
    #[must_use]
    pub(crate) fn resize(&mut self, bytes: u64) -> bool {
        let resized = |taken: u64| {
            let total = (taken - self.bytes).checked_add(bytes)?;
            (bytes <= self.bytes || self.budget.allows(total)).then_some(total)
        };
        let has_room = self.budget.0.taken.fetch_update(Relaxed, Relaxed, resized).is_ok();
        if has_room {
            self.bytes = bytes;
        }
        has_room
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}
