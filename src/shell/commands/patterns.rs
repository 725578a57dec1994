//! The command that lists the built-in patterns.

use crate::error::Result;
use crate::shell::{Reply, Shell};

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self, _shell: &mut Shell) -> Result<Reply> {
        match self {}
    }
}
