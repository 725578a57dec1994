//! The states that `undo` and `redo` lead to.

use std::collections::VecDeque;
use std::mem;

use crate::error::{Error, Result};

/// How many changes can be undone.
pub(super) const MAX_UNDO_STEPS: usize = 1000;

pub(super) struct History<State> {
    past: VecDeque<State>,
    future: Vec<State>,
    /// Why earlier states are missing, if any are.
    loss: Option<Loss>,
}

#[derive(Clone, Copy)]
enum Loss {
    TooMany,
    ShortOfMemory,
}

impl<State> Default for History<State> {
    fn default() -> Self {
        Self { past: VecDeque::new(), future: Vec::new(), loss: None }
    }
}

impl<State> History<State> {
    /// Remembers the state that a change has just replaced.
    pub(super) fn record(&mut self, replaced: State) {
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

    pub(super) fn undo(&mut self, present: &mut State) -> Result<()> {
        let earlier = self.past.pop_back().ok_or_else(|| self.nothing_to_undo())?;
        self.future.push(mem::replace(present, earlier));
        Ok(())
    }

    pub(super) fn redo(&mut self, present: &mut State) -> Result<()> {
        let later = self.future.pop().ok_or_else(|| {
            Error::invalid("there is nothing to redo", "`redo` only takes back an `undo`")
        })?;
        self.past.push_back(mem::replace(present, later));
        Ok(())
    }

    /// Lets go of every state, so that the work in hand can have their memory.
    pub(super) fn give_way(&mut self) {
        if !self.past.is_empty() {
            self.loss = Some(Loss::ShortOfMemory);
        }
        self.past.clear();
        self.future.clear();
    }

    fn nothing_to_undo(&self) -> Error {
        let reason = match self.loss {
            None => return Error::invalid("there is nothing to undo", "no change has been made"),
            Some(Loss::TooMany) => format!("only the last {MAX_UNDO_STEPS} changes are kept"),
            Some(Loss::ShortOfMemory) => "earlier states were dropped to free memory".to_owned(),
        };
        Error::limit(format!("cannot undo: {reason}"), "`reset` goes back to the latest load")
    }
}
