//! Commands that move through time, and the rule that time follows.

use std::time::Instant;

use super::{changed, examples, summary};
use crate::error::{Error, Result};
use crate::geometry::Int;
use crate::shell::style::duration;
use crate::shell::{Reply, Shell};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Advance by any number of generations
    ///
    /// Ctrl-C stops a long step, and leaves the pattern at the generation that it had reached.
    #[command(after_help = examples(&["step", "step 10^9", "step -30  # back again"]))]
    Step {
        /// How many; a negative number goes back as `goto` does
        #[arg(value_name = "N", default_value = "1")]
        generations: Int,
    },
    /// Go to a generation, forward or back
    ///
    /// The way back ends at the latest load, edit or rule change.
    #[command(after_help = examples(&["goto 2^40", "goto 0"]))]
    Goto {
        /// Such as 1000, 1e6 or 3*2^20-1
        #[arg(value_name = "GEN")]
        generation: Int,
    },
    /// Go back to the latest `load` or `new`
    ///
    /// This drops the edits made since. To keep them and only go back in time, use `goto`.
    #[command(after_help = examples(&["reset"]))]
    Reset,
    /// Take back the latest change
    #[command(after_help = examples(&["undo"]))]
    Undo,
    /// Take back the latest `undo`
    #[command(after_help = examples(&["redo"]))]
    Redo,
    /// Set the rule, keeping the cells and the generation, or print it
    #[command(after_help = examples(&[
        "rule",
        "rule B36/S23",
        "rule Day & Night",
        "rule B3/S2-i34q:T96,72  # non-totalistic, on a torus",
    ]))]
    Rule {
        /// A rule in any notation, or its name
        rule: Vec<String>,
    },
}

impl Command {
    pub(crate) fn run(self, shell: &mut Shell) -> Result<Reply> {
        match self {
            Self::Step { generations } => {
                return go_to(shell, shell.universe().generation() + generations);
            }
            Self::Goto { generation } => return go_to(shell, generation),
            Self::Reset => shell.reset(),
            Self::Undo => shell.undo()?,
            Self::Redo => shell.redo()?,
            Self::Rule { rule } if rule.is_empty() => {
                let rule = shell.universe().rule().to_string();
                return Ok(Reply::new().field("rule", rule.clone()).text(move |_| rule.clone()));
            }
            Self::Rule { rule } => {
                shell.set_rule(rule.join(" ").parse()?)?;
                let rule = shell.universe().rule().clone();
                return Ok(Reply::status(move |_| format!("the rule is now {rule}")));
            }
        }
        Ok(changed(shell))
    }
}

fn go_to(shell: &mut Shell, generation: Int) -> Result<Reply> {
    let started = Instant::now();
    let mut universe = shell.universe().clone();
    let outcome = universe.goto(generation);
    // Whoever presses Ctrl-C wants to see how far it got; any other failure changes nothing.
    let got_somewhere = universe.generation() != shell.universe().generation();
    if outcome.is_ok() || (matches!(outcome, Err(Error::Interrupted)) && got_somewhere) {
        shell.set_universe(universe.clone());
    }
    outcome?;
    let time = duration(started.elapsed());
    Ok(Reply::status(move |_| format!("{} ({time})", summary(&universe))))
}
