//! Commands that describe the commands.

use std::fmt::Write;
use std::io;

use clap::builder::StyledStr;
use clap::builder::styling::Style as Look;

use super::{examples, groups};
use crate::error::Result;
use crate::shell::console::wants_colour;
use crate::shell::{Reply, Shell, manual, program};

const HEADING: Look = Look::new().bold().underline();
const WORD: Look = Look::new().bold();

const WORDS: &str = "\
Numbers are exact: 1000, 1e6, 2^40, -3*2^20+1. Commands end at `;`.
A PATTERN is a file, a built-in name, RLE text, an apgcode or @NAME.
";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List the commands, or explain one with examples
    #[command(alias = "?", after_help = examples(&["help", "help paste"]))]
    Help {
        /// The command to explain
        command: Option<String>,
    },
    /// Print the script that makes Tab work for `lifeleap` in a shell
    #[command(after_help = examples(&["completions bash", "completions fish"]))]
    Completions {
        /// Your shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = examples(&["manual", "manual --markdown"]))]
    Manual {
        /// Print the command reference in Markdown instead
        #[arg(long)]
        markdown: bool,
    },
}

impl Command {
    pub(crate) fn run(self, shell: &mut Shell) -> Result<Reply> {
        Ok(match self {
            Self::Help { command: Some(name) } => of_command(shell, &name)?,
            Self::Help { command: None } => reply(shell, &overview()),
            Self::Completions { shell } => Reply::new().stream(move |output, _| {
                // The generator panics if a write fails.
                let mut script = Vec::new();
                clap_complete::generate(
                    shell,
                    &mut program::declaration(),
                    "lifeleap",
                    &mut script,
                );
                output.write_all(&script)
            }),
            Self::Manual { markdown: true } => Reply::new().text(|_| manual::markdown()),
            Self::Manual { markdown: false } => Reply::new().stream(|out, _| manual::man_page(out)),
        })
    }
}

pub(crate) fn of_command(shell: &Shell, name: &str) -> Result<Reply> {
    let command = shell.grammar.find(name).ok_or_else(|| shell.grammar.unknown(name))?;
    Ok(reply(shell, &manual::page(command.get_name(), None)))
}

/// What `lifeleap --help` prints.
pub(crate) fn of_program() -> StyledStr {
    let options = format!("{HEADING}Options:{HEADING:#}\n{{options}}");
    let template = format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{options}\n\n");
    let mut text = program::declaration().help_template(template).render_help();
    let _ = write!(text, "\n{}", overview().ansi());
    text
}

fn overview() -> StyledStr {
    let mut text = StyledStr::new();
    for group in groups() {
        let _ = writeln!(text, "{HEADING}{}:{HEADING:#}", group.get_name());
        for command in group.get_subcommands() {
            let (name, about) = (command.get_name(), command.get_about().cloned());
            let _ = writeln!(text, "  {WORD}{name:12}{WORD:#}{}", about.unwrap_or_default());
        }
    }
    let _ = writeln!(text, "\n{WORDS}`help COMMAND` gives the details, with examples.");
    text
}

/// With bold type if that would be seen as such.
pub(crate) fn for_standard_output(text: &StyledStr) -> String {
    if wants_colour(&io::stdout()) { text.ansi().to_string() } else { text.to_string() }
}

fn reply(shell: &Shell, text: &StyledStr) -> Reply {
    let text = if shell.is_capturing() { text.to_string() } else { for_standard_output(text) };
    Reply::new().text(move |_| text.clone())
}
