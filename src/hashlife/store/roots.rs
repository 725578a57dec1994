//! The registry of roots that trees hold, which a collection must keep and renumber.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use super::{Forest, Id};

/// Keeps a square alive. Dropping it takes no lock.
#[derive(Clone, Default)]
pub(in crate::hashlife) struct Root(Option<Arc<AtomicU32>>);

impl Root {
    /// The id holds only until the next collection, which borrowing the forest rules out.
    pub(in crate::hashlife) fn id(&self, _forest: &Forest) -> Id {
        self.0.as_ref().map_or(Id::EMPTY, |id| Id(id.load(Relaxed)))
    }

    pub(in crate::hashlife) fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}

#[derive(Default)]
pub(super) struct Roots {
    registered: Vec<Weak<AtomicU32>>,
    /// How many were found dropped since the last collection.
    pub(super) dropped: usize,
}

impl Roots {
    pub(super) fn register(&mut self, id: Id) -> Root {
        if id.is_empty() {
            return Root::default();
        }
        if self.registered.len() == self.registered.capacity() {
            let before = self.registered.len();
            self.registered.retain(|root| root.strong_count() > 0);
            self.dropped += before - self.registered.len();
            // Room for as many again, so that the next sweep is as far off as this one was long.
            self.registered.reserve(self.registered.len());
        }
        let root = Arc::new(AtomicU32::new(id.0));
        self.registered.push(Arc::downgrade(&root));
        Root(Some(root))
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = Id> {
        self.registered.iter().filter_map(Weak::upgrade).map(|root| Id(root.load(Relaxed)))
    }

    pub(super) fn renumber(&mut self, new_id: impl Fn(Id) -> Id) {
        self.registered.retain(|root| {
            root.upgrade().map(|id| id.store(new_id(Id(id.load(Relaxed))).0, Relaxed)).is_some()
        });
        self.dropped = 0;
    }
}
