//! Keeps replies for a caller, such as the viewer or Lua, in place of printing them.
//!
//! A captured script may print without end, so each caller keeps only what it will use.

use super::reply::Reply;
use super::style::Style;

/// How much text [`Keep::Text`] keeps.
const MAX_TEXT_BYTES: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) enum Keep {
    /// Every reply, for a single query.
    All,
    /// Every reply that is not a status message.
    Results,
    /// The last reply that is not a status message.
    LastResult,
    /// The start of the text, as it would be shown at the prompt.
    Text,
}

pub(super) struct Capture {
    keep: Keep,
    pub(super) replies: Vec<Reply>,
    pub(super) text: String,
}

impl Capture {
    pub(super) fn new(keep: Keep) -> Self {
        Self { keep, replies: Vec::new(), text: String::new() }
    }

    pub(super) fn add(&mut self, reply: Reply) {
        match self.keep {
            Keep::Results | Keep::LastResult if reply.is_status() => {}
            Keep::All | Keep::Results => self.replies.push(reply),
            Keep::LastResult => self.replies = vec![reply],
            Keep::Text if self.text.len() >= MAX_TEXT_BYTES => {}
            Keep::Text => {
                let part = reply.to_text(Style::Friendly, MAX_TEXT_BYTES);
                if !part.is_empty() {
                    self.text += if self.text.is_empty() { "" } else { "\n" };
                    self.text += part.trim_end();
                }
            }
        }
    }
}
