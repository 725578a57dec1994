//! The command that lists the built-in patterns.

use super::adapter::{Command, fields};
use crate::operations::{BuiltIn, Operation, Patterns};
use crate::phrase::plain;
use crate::shell::style::Style;

/// The width to which the overview is wrapped.
const LINE_WIDTH: usize = 80;

pub(super) fn commands() -> Vec<Command> {
    let patterns = Command::of(|shell, patterns: Patterns, _| {
        let found = patterns.run(shell.universe())?;
        let is_all = patterns.word.is_none_or(|word| plain(&word).is_empty());
        Ok(fields::<Patterns>(&found).text(move |style| match style {
            Style::Friendly if is_all => overview(&found),
            _ => table(&found),
        }))
    });
    vec![patterns.with_words("word").examples(&[
        "patterns",
        "patterns gun",
        "patterns c/4 diagonal",
        "patterns period 3",
        "patterns Hickerson",
    ])]
}

/// One line for each pattern.
fn table(patterns: &[BuiltIn]) -> String {
    let width = patterns.iter().map(|pattern| pattern.name.len()).max().unwrap_or(0);
    let line = |pattern: &BuiltIn| {
        let credit = match (pattern.discoverer, pattern.year) {
            (Some(discoverer), Some(year)) => format!(" ({discoverer}, {year})"),
            (Some(discoverer), None) => format!(" ({discoverer})"),
            (None, Some(year)) => format!(" ({year})"),
            (None, None) => String::new(),
        };
        format!(
            "{:width$}  {}. {}{credit}\n",
            pattern.name,
            pattern.behaviour(),
            pattern.description
        )
    };
    patterns.iter().map(line).collect()
}

/// Only the names, kind by kind, so that they fit on a screen or two.
fn overview(patterns: &[BuiltIn]) -> String {
    let mut text = String::new();
    for group in patterns.chunk_by(|left, right| left.kind == right.kind) {
        let mut line = format!("{}s:", group[0].kind.replace('-', " "));
        for BuiltIn { name, .. } in group {
            if line.len() + name.len() + 2 > LINE_WIDTH {
                text += &(line + "\n");
                line = String::new();
            }
            line += &format!("  {name}");
        }
        text += &(line + "\n");
    }
    text + "`patterns WORD` says more about those that match, as in `patterns gun`."
}
