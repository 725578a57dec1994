//! The registry of ids that are held outside the arena, which a collection must keep and renumber.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use parking_lot::{Mutex, MutexGuard};

use super::arena::Arena;
use super::id::Id;

/// Keeps a square alive. Dropping it takes no lock.
#[derive(Clone, Default)]
pub(in crate::hashlife) struct Root(Option<Arc<AtomicU32>>);

impl Root {
    /// The id holds only until the next collection, which borrowing the arena rules out.
    pub(in crate::hashlife) fn id(&self, _arena: &Arena) -> Id {
        self.0.as_ref().map_or(Id::EMPTY, |id| Id(id.load(Relaxed)))
    }

    pub(in crate::hashlife) fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}

/// Keeps a list of squares alive, for work that lets go of the arena between its steps.
pub(in crate::hashlife) struct RootList(Arc<Mutex<Vec<Id>>>);

impl RootList {
    /// As with a [`Root`], borrowing the arena rules out a collection.
    pub(in crate::hashlife) fn ids<'a>(&'a self, _arena: &'a Arena) -> MutexGuard<'a, Vec<Id>> {
        self.0.lock()
    }
}

#[derive(Default)]
pub(super) struct Roots {
    singles: Vec<Weak<AtomicU32>>,
    lists: Vec<Weak<Mutex<Vec<Id>>>>,
    /// How many were found dropped since the last collection.
    pub(super) dropped: usize,
}

/// Adds to a registry, and gives how many of its members were found dropped.
fn enrol<T>(registry: &mut Vec<Weak<T>>, member: &Arc<T>) -> usize {
    let before = registry.len();
    if before == registry.capacity() {
        registry.retain(|member| member.strong_count() > 0);
        // Room for as many again, so that the next sweep is as far off as this one was long.
        registry.reserve(registry.len());
    }
    registry.push(Arc::downgrade(member));
    before + 1 - registry.len()
}

impl Roots {
    pub(super) fn register(&mut self, id: Id) -> Root {
        if id.is_empty() {
            return Root::default();
        }
        let root = Arc::new(AtomicU32::new(id.0));
        self.dropped += enrol(&mut self.singles, &root);
        Root(Some(root))
    }

    pub(super) fn register_list(&mut self) -> RootList {
        let list: Arc<Mutex<Vec<Id>>> = Arc::default();
        enrol(&mut self.lists, &list);
        RootList(list)
    }

    pub(super) fn trees(&self) -> usize {
        self.singles.iter().filter(|root| root.strong_count() > 0).count()
    }

    pub(super) fn ids(&self) -> Vec<Id> {
        let singles = self.singles.iter().filter_map(Weak::upgrade);
        let mut ids: Vec<Id> = singles.map(|root| Id(root.load(Relaxed))).collect();
        self.lists.iter().filter_map(Weak::upgrade).for_each(|list| ids.extend(&*list.lock()));
        ids
    }

    pub(super) fn renumber(&mut self, new_id: impl Fn(Id) -> Id) {
        self.singles.retain(|root| {
            root.upgrade().map(|id| id.store(new_id(Id(id.load(Relaxed))).0, Relaxed)).is_some()
        });
        for list in self.lists.iter().filter_map(Weak::upgrade) {
            list.lock().iter_mut().for_each(|id| *id = new_id(*id));
        }
        self.dropped = 0;
    }
}
