//! The help pages, the man page and the Markdown reference, all from the commands' declarations.

use std::io::{self, Write};

use clap::builder::StyledStr;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::commands::groups;
use super::grammar::Grammar;
use super::program;

/// The width of pages that are not written for a terminal.
const MAN_WIDTH: usize = 72;
const MARKDOWN_WIDTH: usize = 100;

/// One command's help, wrapped to `width` or else to the terminal.
pub(super) fn page(name: &str, width: Option<usize>) -> StyledStr {
    let command = Grammar::default().find(name).cloned().unwrap_or_default();
    // The long description, but with the compact list of flags.
    let about = command.get_long_about().or(command.get_about()).cloned().unwrap_or_default();
    let command = command.about(about).disable_help_flag(true).max_term_width(MARKDOWN_WIDTH);
    match width {
        Some(width) => command.term_width(width).render_help(),
        None => { command }.render_help(),
    }
}

pub(super) fn markdown() -> String {
    let mut text = String::new();
    for group in groups() {
        text += &format!("### {}\n\n", group.get_name());
        for name in group.get_subcommands().map(clap::Command::get_name) {
            let page = page(name, Some(MARKDOWN_WIDTH)).to_string();
            text += &format!("#### {name}\n\n```text\n{}\n```\n\n", page.trim_end());
        }
    }
    text
}

pub(super) fn man_page(output: &mut dyn Write) -> io::Result<()> {
    let man = Man::new(program::declaration());
    man.render_title(output)?;
    man.render_name_section(output)?;
    let mut synopsis = Roff::new();
    synopsis.control("SH", ["SYNOPSIS"]);
    verbatim(&mut synopsis, program::USAGE.lines().map(str::trim));
    synopsis.to_writer(output)?;
    man.render_options_section(output)?;
    let mut roff = Roff::new();
    for group in groups() {
        roff.control("SH", [group.get_name().to_uppercase().as_str()]);
        for name in group.get_subcommands().map(clap::Command::get_name) {
            roff.control("SS", [name]);
            verbatim(&mut roff, page(name, Some(MAN_WIDTH)).to_string().lines());
        }
    }
    roff.control("SH", ["EXIT STATUS"]);
    roff.text([roman("0 success, 1 a command failed, 2 wrong usage, 130 interrupted.")]);
    roff.to_writer(output)
}

fn verbatim<'a>(roff: &mut Roff, lines: impl Iterator<Item = &'a str>) {
    roff.control("nf", []);
    for line in lines {
        roff.text([roman(line)]);
    }
    roff.control("fi", []);
}
