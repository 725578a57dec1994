//! Keeps the results of several rules and step lengths side by side.
//!
//! A node has room for one result: at full speed, in the *resident* rule. Every other result goes in
//! the side table, under a small number that names its rule and its length. A rule that has paid
//! enough for those extra look-ups becomes the resident.

use std::any::Any;
use std::sync::Arc;

use ahash::AHashMap;

use super::arena::Arena;
use super::id::Id;
use super::record::SideKey;
use super::table::{AnyTable, Inserter};

/// Rules that keep their names, and so their results, after their last use.
const MOST_RULES: usize = 16;

/// With more names than this, all are dropped along with their results.
const MOST_NAMES: usize = 1 << 18;

/// Tells rules apart. Holding it keeps its address from being used again.
pub(in crate::hashlife) type RuleHandle = Arc<dyn Any + Send + Sync>;

struct KnownRule {
    handle: RuleHandle,
    /// The name of its step at full speed, from which the names of its other steps derive.
    name: u32,
    /// Nodes solved since it was last resident.
    solves_aside: u64,
}

/// The names of steps.
#[derive(Default)]
pub(in crate::hashlife) struct Steps {
    /// The one used last is at the end.
    rules: Vec<KnownRule>,
    resident: Option<u32>,
    derived: AHashMap<(u32, u32), u32>,
    last_name: u32,
}

impl Steps {
    /// Makes a rule the current one, and gives the name of its step at full speed.
    pub(super) fn select(&mut self, handle: &RuleHandle) -> u32 {
        let place = self.rules.iter().rposition(|known| Arc::ptr_eq(&known.handle, handle));
        let rule = place.map(|place| self.rules.remove(place)).unwrap_or_else(|| {
            self.last_name += 1;
            KnownRule { handle: handle.clone(), name: self.last_name, solves_aside: 0 }
        });
        if self.rules.len() == MOST_RULES {
            self.rules.remove(0);
        }
        self.resident.get_or_insert(rule.name);
        self.rules.push_mut(rule).name
    }

    pub(in crate::hashlife) fn is_resident(&self, name: u32) -> bool {
        self.resident == Some(name)
    }

    /// A name for the step that differs from the one called `name` by `detail`.
    pub(in crate::hashlife) fn derive(&mut self, name: u32, detail: u32) -> u32 {
        *self.derived.entry((name, detail)).or_insert_with(|| {
            self.last_name += 1;
            self.last_name
        })
    }

    /// Notes work that was done in the current rule.
    pub(in crate::hashlife) fn count_solves(&mut self, solves: u64) {
        if let Some(rule) = self.rules.last_mut().filter(|rule| Some(rule.name) != self.resident) {
            rule.solves_aside += solves;
        }
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.last_name as usize > MOST_NAMES
    }

    /// Whether the current rule has lost more in the side table than a visit to every node costs.
    pub(super) fn deserves_residence(&self, nodes: usize) -> bool {
        self.rules.last().is_some_and(|rule| rule.solves_aside > nodes as u64 / 2)
    }

    /// Makes the current rule the resident. Its results and the old one's change places, as far
    /// as they fit.
    pub(super) fn change_resident(&mut self, arena: &mut Arena) {
        let (Some(new), Some(old)) = (self.rules.last_mut(), self.resident) else { return };
        (self.resident, new.solves_aside) = (Some(new.name), 0);
        let (side_results, mut inserter) = (&arena.side_results, Inserter::default());
        for node in arena.nodes.records_mut() {
            let (key, result) = (SideKey::new(node.children, old), node.result.get());
            if result != Id::UNSOLVED
                && let Ok(entry) = side_results.intern(&key, &mut inserter)
            {
                side_results.records().get(entry).result.set(result);
            }
            node.result.set(Id::UNSOLVED);
        }
        side_results.release(inserter);
        let (nodes, mut inserter) = (&arena.nodes, Inserter::default());
        for entry in arena.side_results.records_mut().filter(|entry| entry.key.step == new.name) {
            if let Ok(node) = nodes.intern(&entry.key.children, &mut inserter) {
                nodes.records().get(node).result.set(entry.result.get());
            }
        }
        nodes.release(inserter);
    }

    /// Drops every name, and the results that were kept under them.
    pub(super) fn clear(&mut self, arena: &mut Arena) {
        *self = Self::default();
        arena.nodes.records_mut().for_each(|node| node.result.set(Id::UNSOLVED));
        arena.side_results.compact(0..0, |_| None);
    }
}
