//! The states that `undo` and `redo` lead to.

use std::collections::VecDeque;

use crate::error::{Error, Result};

/// How many changes can be undone.
pub(super) const MAX_UNDO_STEPS: usize = 1000;

pub(super) struct History<Step> {
    past: VecDeque<Step>,
    future: Vec<Step>,
    /// Why earlier states are missing, if any are.
    loss: Option<Loss>,
}

#[derive(Clone, Copy)]
enum Loss {
    TooMany,
    ShortOfMemory,
}

impl<Step> Default for History<Step> {
    fn default() -> Self {
        Self { past: VecDeque::new(), future: Vec::new(), loss: None }
    }
}

impl<Step> History<Step> {
    /// Remembers what a change has just replaced.
    pub(super) fn record(&mut self, replaced: Step) {
        self.future.clear();
        self.past.push_back(replaced);
        if self.past.len() > MAX_UNDO_STEPS {
            self.past.pop_front();
            self.loss = Some(Loss::TooMany);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.past.is_empty()
    }

    /// `swap` exchanges a step with the present state, which leaves in it the way to redo.
    pub(super) fn undo(&mut self, swap: impl FnOnce(&mut Step)) -> Result<()> {
        let mut step = self.past.pop_back().ok_or_else(|| self.nothing_to_undo())?;
        swap(&mut step);
        self.future.push(step);
        Ok(())
    }

    pub(super) fn redo(&mut self, swap: impl FnOnce(&mut Step)) -> Result<()> {
        let mut step = self.future.pop().ok_or_else(|| {
            Error::invalid("there is nothing to redo", "`redo` only takes back an `undo`")
        })?;
        swap(&mut step);
        self.past.push_back(step);
        Ok(())
    }

    /// Drops every step, so that the work in hand can have their memory.
    pub(super) fn clear(&mut self) {
        if !self.past.is_empty() {
            self.loss = Some(Loss::ShortOfMemory);
        }
        self.past.clear();
        self.future.clear();
    }

    fn nothing_to_undo(&self) -> Error {
        let reason = match self.loss {
            None => {
                let hint = match self.future.is_empty() {
                    true => "no change has been made",
                    false => "every change has been undone; `redo` brings them back",
                };
                return Error::invalid("there is nothing to undo", hint);
            }
            Some(Loss::TooMany) => format!("only the last {MAX_UNDO_STEPS} changes are kept"),
            Some(Loss::ShortOfMemory) => "earlier states were dropped to free memory".to_owned(),
        };
        Error::limit(format!("cannot undo: {reason}"), "`reset` goes back to the latest load")
    }
}
