//! Bringing a pattern in.

use super::declaration::operation;
use super::source::Source;
use crate::error::Result;
use crate::rule::Rule;
use crate::universe::Universe;

operation! {
    /// Read a pattern, with its rule and its generation
    ///
    /// A file that names no rule is B3/S23; RLE text and apgcodes keep the current rule.
    Standalone "load": Load -> Universe;
    required {
        /// A file, a built-in name, RLE text, an apgcode or a board code
        pattern: Source,
    }
    optional {
        /// Run the pattern in this rule instead of its own
        rule: Option<Rule>,
        /// Keep the marks of a History or Super rule, and not only the live cells
        states: bool,
    }
}

impl Load {
    fn perform(&self, current: &Universe) -> Result<Universe> {
        self.pattern.open_keeping(current, self.rule.as_ref(), self.states)
    }
}
