//! Commands that describe the commands.

use super::adapter::Command;
use crate::error::Result;
use crate::shell::reply::Reply;
use crate::shell::session::Shell;
use crate::shell::{arguments, manual};

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::on_shell("help", |help: &Help, shell| shell.help(help.command.as_deref()))
            .with(|syntax| syntax.alias("?"))
            .examples(&["help", "help paste"]),
        Command::on_shell("completions", Completions::run)
            .examples(&["completions bash", "completions fish"]),
        Command::on_shell("manual", Manual::run).examples(&["manual", "manual --markdown"]),
    ]
}

/// List the commands, or explain one with examples
#[derive(clap::Args)]
struct Help {
    /// The command to explain
    command: Option<String>,
}

/// Print the script that makes Tab work for `lifeleap` in a shell
#[derive(clap::Args)]
struct Completions {
    /// Your shell
    shell: clap_complete::Shell,
}

impl Completions {
    fn run(&self, shell: &mut Shell) -> Result<Reply> {
        // The generator panics if a write fails, so it gets a buffer.
        let mut script = Vec::new();
        let mut declaration = arguments::declaration(&shell.grammar);
        clap_complete::generate(self.shell, &mut declaration, "lifeleap", &mut script);
        Ok(Reply::new().stream(move |output, _| output.write_all(&script)))
    }
}

/// Print the man page
#[derive(clap::Args)]
struct Manual {
    /// Print the command reference in Markdown instead
    #[arg(long)]
    markdown: bool,
}

impl Manual {
    fn run(&self, shell: &mut Shell) -> Result<Reply> {
        let grammar = shell.grammar.clone();
        Ok(match self.markdown {
            true => Reply::new().text(move |_| manual::markdown(&grammar)),
            false => Reply::new().stream(move |output, _| manual::man_page(&grammar, output)),
        })
    }
}
