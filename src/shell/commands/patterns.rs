//! The command that lists the built-in patterns.

use super::examples;
use crate::analysis::Analysis;
use crate::catalogue::{self, Entry};
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::rule::Rule;
use crate::shell::failure::quoted;
use crate::shell::{Reply, Shell, Style, Value};

/// The width to which the overview is wrapped.
const LINE_WIDTH: usize = 80;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List the built-in patterns, or search them
    ///
    /// Wherever a PATTERN goes, its name may be written in any case, with or without spaces and
    /// hyphens.
    #[command(after_help = examples(&[
        "patterns",
        "patterns gun",
        "patterns c/4 diagonal",
        "patterns period 3",
        "patterns Hickerson",
    ]))]
    Patterns {
        /// Part of a name, kind, period, speed, rule, discoverer, year or description
        word: Vec<String>,
    },
}

impl Command {
    pub(crate) fn run(self, shell: &mut Shell) -> Result<Reply> {
        let Self::Patterns { word } = self;
        let phrase = word.join(" ");
        let wanted = catalogue::plain(&phrase);
        let found: Vec<Entry> = catalogue::entries().filter(|e| mentions(*e, &wanted)).collect();
        if found.is_empty() {
            let hint = catalogue::suggestion(&phrase);
            shell
                .console()
                .note(format!("no built-in pattern matches {}; {hint}", quoted(&phrase)));
        }
        let reply = Reply::new().field("patterns", found.iter().map(fields).collect::<Value>());
        Ok(reply.text(move |style| match style {
            Style::Friendly if wanted.is_empty() => overview(&found),
            _ => table(&found),
        }))
    }
}

fn mentions(entry: Entry, wanted: &str) -> bool {
    let (discoverer, year) = entry.discovery();
    let others = [
        behaviour(entry),
        format!("{}s", entry.kind),
        entry.rule().to_string(),
        entry.number("period").map_or(String::new(), |period| format!("p{period}")),
        year.map_or(String::new(), |year| year.to_string()),
    ];
    let texts = entry.names().chain([entry.summary()]).chain(discoverer).chain(entry.apgcode());
    let mut texts = texts.map(catalogue::plain).chain(others.map(|text| catalogue::plain(&text)));
    // `period 3` is no part of `period 30`.
    let is_digit = |character: char| character.is_ascii_digit();
    let ends_well = |rest: &str| !(wanted.ends_with(is_digit) && rest.starts_with(is_digit));
    texts
        .any(|text| text.match_indices(wanted).any(|(at, _)| ends_well(&text[at + wanted.len()..])))
}

fn speed(entry: Entry) -> Option<String> {
    let (period, displacement) = (entry.number("period"), entry.displacement());
    Analysis { period, displacement, ..Analysis::default() }.speed()
}

/// `spaceship, period 4, c/4 diagonal`
fn behaviour(entry: Entry) -> String {
    let period = entry.number("period").filter(|period| *period != 1 || entry.kind != "still-life");
    let parts = [
        Some(entry.kind.replace('-', " ")),
        period.map(|period| format!("period {period}")),
        speed(entry),
        entry.number("lifespan").map(|lifespan| format!("lifespan {lifespan}")),
        Some(entry.rule()).filter(|rule| *rule != Rule::life()).map(|rule| format!("in {rule}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn fields(&entry: &Entry) -> Value {
    let (discoverer, year) = entry.discovery();
    let at_rest = entry.number("period").map(|_| Point::default());
    let (dx, dy): (Option<Int>, _) =
        entry.displacement().or(at_rest).map(|by| (by.x, by.y)).unzip();
    Value::Object(vec![
        ("name", entry.name().into()),
        ("title", entry.title().into()),
        ("aliases", entry.aliases().collect()),
        ("kind", entry.kind.into()),
        ("rule", entry.rule().to_string().into()),
        ("discoverer", discoverer.into()),
        ("year", year.into()),
        ("description", entry.summary().into()),
        ("period", entry.number("period").into()),
        ("dx", dx.into()),
        ("dy", dy.into()),
        ("speed", speed(entry).into()),
        ("apgcode", entry.apgcode().into()),
        ("gain", entry.number("gain").into()),
        ("lifespan", entry.number("lifespan").into()),
        ("final_population", entry.number("final population").into()),
    ])
}

/// One line for each pattern.
fn table(entries: &[Entry]) -> String {
    let width = entries.iter().map(|entry| entry.name().len()).max().unwrap_or(0);
    let line = |&entry: &Entry| {
        let credit = entry.credit().map_or(String::new(), |credit| format!(" ({credit})"));
        format!("{:width$}  {}. {}{credit}\n", entry.name(), behaviour(entry), entry.summary())
    };
    entries.iter().map(line).collect()
}

/// Only the names, kind by kind, so that they fit on a screen or two.
fn overview(entries: &[Entry]) -> String {
    let mut text = String::new();
    for group in entries.chunk_by(|left, right| left.kind == right.kind) {
        let mut line = format!("{}s:", group[0].kind.replace('-', " "));
        for entry in group {
            if line.len() + entry.name().len() + 2 > LINE_WIDTH {
                text += &(line + "\n");
                line = String::new();
            }
            line += &format!("  {}", entry.name());
        }
        text += &(line + "\n");
    }
    text + "`patterns WORD` says more about those that match, as in `patterns gun`."
}
