//! Chooses between tiles and HashLife on the plane, by counted work.
//!
//! Tiles pay for every change, and a tree only for squares that it has not met before, but several
//! times as much. So tiles are for young chaos, and for short steps, which make every level of a
//! tree anew.
//!
//! The tree goes first, since it may remember the answer. Once it has done about as much work as
//! loading tiles would take, they get a trial. They keep an account of what they save, and hand back
//! to the tree when that runs out. Each trial that ends makes the next one wait longer.
//!
//! All this carries over from one call to the next, if that goes on from where the last one ended.

use std::collections::VecDeque;

use parking_lot::Mutex;

use super::trial::Trial;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::Int;
use crate::hashlife::{Identity, Tree};
use crate::rule::Transition;

/// The tree does this much work before anything is measured, in units of [`Control::spend`].
const FIRST_PATIENCE: u64 = 256;

/// A step of this many generations can repay loading tiles by itself.
const LONG_STEP: i64 = 64;

/// About what it takes to load a leaf into tiles and to get it back, in the same units.
const WORK_PER_LEAF: u64 = 8;

/// A trial that has ended is tried again once the tree has done this many times its work.
const BACK_OFF: u64 = 32;

/// With more leaves than this for each distinct square, a pattern repeats itself too much for tiles.
const MOST_LEAVES_PER_SQUARE: u64 = 4;

/// Young chaos has several times the cells of ash or of machinery. On anything sparser, tiles beat the
/// tree only in short steps, and only up to so many distinct squares.
const CELLS_PER_LEAF_OF_CHAOS: u32 = 80;
const MOST_SPARSE_SQUARES: usize = 4096;

/// Tiles remember nothing. So a start that they have run from this often is left to the tree, which
/// will have the answer next time. So many starts are remembered.
const MOST_RUNS_FROM_A_START: usize = 2;
const STARTS_KEPT: usize = 64;

/// Belongs to one store.
#[derive(Default)]
pub(crate) struct Chooser {
    /// Taken out while a call runs, so that no call waits for another.
    latest: Mutex<Option<LastCall>>,
    starts: Mutex<VecDeque<(usize, [Transition; 2])>>,
}

/// Where a call ended.
struct LastCall {
    tree: Identity,
    /// For the next generation, and the one after it.
    transitions: [Transition; 2],
    course: Streak,
}

/// What is known of a run of calls, each of which went on from the last.
struct Streak {
    /// The work that the tree has done since the start, or since the last trial.
    spent: u64,
    /// Tiles are considered when that has reached this.
    patience: u64,
    trial: Option<Box<Trial>>,
}

impl Chooser {
    /// Drops the tiles that were kept for the next call.
    pub(crate) fn forget(&self) {
        let latest = self.latest.lock().take();
        drop(latest);
    }

    /// Does what [`Tree::advance`] does.
    pub(crate) fn advance(
        &self,
        tree: &mut Tree,
        rule: [Transition; 2],
        generation: &mut Int,
        target: &Int,
        control: &Control,
    ) -> Result<()> {
        let from = |generation: &Int| if generation.is_odd() { [rule[1], rule[0]] } else { rule };
        let latest = self.latest.lock().take();
        let mut course = latest
            .filter(|ending| ending.tree.is_of(tree) && ending.transitions == from(generation))
            .map_or(Streak { spent: 0, patience: FIRST_PATIENCE, trial: None }, |it| it.course);
        let start = (tree.root_number(), from(generation));
        // Stopping a long jump loses work in hand, so it is stopped for one trial at most.
        let mut may_try = true;
        while *generation < *target {
            if let Some(trial) = course.trial.take() {
                let work = WORK_PER_LEAF * trial.tile_count();
                course.trial = trial.advance(tree, generation, target, control)?;
                (course.spent, may_try) = (0, false);
                if course.trial.is_none() {
                    course.patience = (BACK_OFF * work).max(course.patience.saturating_mul(2));
                }
            } else if !may_try {
                tree.advance(rule, generation, target, control)?;
            } else if course.spent < course.patience {
                let allowance = course.patience - course.spent;
                course.spent += advance_within(tree, rule, generation, target, allowance, control)?;
            } else {
                let is_long = target - &*generation >= LONG_STEP;
                match course.weigh(tree, is_long, control) {
                    Prospect::NotYet => {}
                    Prospect::Worthwhile if self.may_run_from(start) => {
                        course.trial = Trial::new(tree, from(generation), control)?;
                        may_try = false;
                    }
                    _ => may_try = false,
                }
                if !may_try && course.trial.is_none() {
                    course.patience = course.spent.saturating_mul(4);
                }
            }
        }
        let ending = LastCall { tree: tree.identity(), transitions: from(generation), course };
        *self.latest.lock() = Some(ending);
        Ok(())
    }

    /// Whether the last call left its tiles ready for the next.
    #[cfg(test)]
    pub(super) fn is_in_tiles(&self) -> bool {
        self.latest.lock().as_ref().is_some_and(|ending| ending.course.trial.is_some())
    }

    /// Counts one more run in tiles from this start, unless there have been enough.
    fn may_run_from(&self, start: (usize, [Transition; 2])) -> bool {
        let mut starts = self.starts.lock();
        let is_fresh = starts.iter().filter(|it| **it == start).count() < MOST_RUNS_FROM_A_START;
        if is_fresh {
            starts.truncate(STARTS_KEPT - 1);
            starts.push_front(start);
        }
        is_fresh
    }
}

enum Prospect {
    Worthwhile,
    /// The tree has yet to do enough work. The patience says how much.
    NotYet,
    Hopeless,
}

impl Streak {
    fn weigh(&mut self, tree: &Tree, is_long: bool, control: &Control) -> Prospect {
        let is_small = || tree.distinct_squares_up_to(MOST_SPARSE_SQUARES).is_some();
        if tree.cells_per_leaf() < CELLS_PER_LEAF_OF_CHAOS && (is_long || !is_small()) {
            return Prospect::Hopeless;
        }
        let leaves = tree.leaf_count();
        if !Trial::has_room(tree, leaves, control) {
            return Prospect::Hopeless;
        }
        let wanted = if is_long { leaves } else { WORK_PER_LEAF * leaves };
        if self.spent < wanted && leaves <= FIRST_PATIENCE {
            self.patience = wanted;
            Prospect::NotYet
        } else if leaves > MOST_LEAVES_PER_SQUARE * tree.distinct_squares() {
            self.spent = self.spent.max(leaves);
            Prospect::Hopeless
        } else if self.spent < wanted {
            self.patience = wanted + wanted / 8;
            Prospect::NotYet
        } else {
            Prospect::Worthwhile
        }
    }
}

/// Advances a tree until it has done more work than `allowance`, and tells how much it did.
fn advance_within(
    tree: &mut Tree,
    rule: [Transition; 2],
    generation: &mut Int,
    target: &Int,
    allowance: u64,
    control: &Control,
) -> Result<u64> {
    let (outcome, spent) =
        control.metered(allowance, |metered| tree.advance(rule, generation, target, &metered));
    // The caller may have an allowance too.
    let stop = control.spend(spent as usize);
    outcome?.map_or(stop, Ok).map(|()| spent)
}
