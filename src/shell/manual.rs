//! The help pages, the man page and the Markdown reference, all from the commands' declarations.

use std::fmt::Write as _;
use std::io::{self, Write};

use anstyle::Style;
use clap::builder::StyledStr;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::arguments::{self, USAGE};
use super::grammar::{Grammar, Group};
use super::screen::wants_colour;

/// The width of pages that are not written for a terminal.
const MAN_WIDTH: usize = 72;
const MARKDOWN_WIDTH: usize = 100;

const HEADING: Style = Style::new().bold().underline();
const WORD: Style = Style::new().bold();

const WORDS: &str = "\
Numbers are exact: 1000, 1e6, 2^40, -3*2^20+1. Commands end at `;`.
A PATTERN is a file, a built-in name, RLE text, an apgcode or @NAME.
";

/// One command's help, wrapped to `width` or else to the terminal.
pub(super) fn page(command: &clap::Command, width: Option<usize>) -> StyledStr {
    // The long description, but with the compact list of flags.
    let about = command.get_long_about().or(command.get_about()).cloned().unwrap_or_default();
    let command =
        command.clone().about(about).disable_help_flag(true).max_term_width(MARKDOWN_WIDTH);
    match width {
        Some(width) => command.term_width(width).render_help(),
        None => { command }.render_help(),
    }
}

/// What `lifeleap --help` prints.
pub(super) fn program_page(grammar: &Grammar) -> StyledStr {
    let options = format!("{HEADING}Options:{HEADING:#}\n{{options}}");
    let template = format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{options}\n\n");
    let mut text = arguments::declaration(grammar).help_template(template).render_help();
    let _ = write!(text, "\n{}", overview(grammar).ansi());
    text
}

/// A line for each command.
pub(super) fn overview(grammar: &Grammar) -> StyledStr {
    let mut text = StyledStr::new();
    for Group { title, commands } in grammar.groups() {
        let _ = writeln!(text, "{HEADING}{title}:{HEADING:#}");
        for command in commands {
            let (name, about) = (command.get_name(), command.get_about().cloned());
            let _ = writeln!(text, "  {WORD}{name:12}{WORD:#}{}", about.unwrap_or_default());
        }
    }
    let _ = writeln!(text, "\n{WORDS}`help COMMAND` gives the details, with examples.");
    text
}

/// With bold type if that would be seen as such.
pub(super) fn for_standard_output(text: &StyledStr) -> String {
    if wants_colour(&io::stdout()) { text.ansi().to_string() } else { text.to_string() }
}

pub(super) fn markdown(grammar: &Grammar) -> String {
    let mut text = String::new();
    for Group { title, commands } in grammar.groups() {
        text += &format!("### {title}\n\n");
        for command in commands {
            let page = page(command, Some(MARKDOWN_WIDTH)).to_string();
            text +=
                &format!("#### {}\n\n```text\n{}\n```\n\n", command.get_name(), page.trim_end());
        }
    }
    text
}

pub(super) fn man_page(grammar: &Grammar, output: &mut dyn Write) -> io::Result<()> {
    let man = Man::new(arguments::declaration(grammar));
    man.render_title(output)?;
    man.render_name_section(output)?;
    let mut synopsis = Roff::new();
    synopsis.control("SH", ["SYNOPSIS"]);
    verbatim(&mut synopsis, USAGE.lines().map(str::trim));
    synopsis.to_writer(output)?;
    man.render_options_section(output)?;
    let mut roff = Roff::new();
    for Group { title, commands } in grammar.groups() {
        roff.control("SH", [title.to_uppercase().as_str()]);
        for command in commands {
            roff.control("SS", [command.get_name()]);
            verbatim(&mut roff, page(command, Some(MAN_WIDTH)).to_string().lines());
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
