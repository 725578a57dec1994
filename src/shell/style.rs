//! How numbers, times and tables are written.

use std::time::Duration;

use crate::geometry::{DIGITS_AT_A_GLANCE, Int, grouped, scientific};

/// Who reads a reply's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// A program, perhaps: numbers are bare digits.
    Plain,
    /// Someone at the prompt: long numbers get digit groups and a short form.
    Friendly,
}

impl Style {
    /// `183251938004`, or at the prompt `183,251,938,004 ≈ 1.83e11`.
    pub(super) fn number(self, number: &Int) -> String {
        let grouped = self.grouped(number);
        if self == Self::Friendly && number.abs().to_string().len() > DIGITS_AT_A_GLANCE {
            format!("{grouped} ≈ {}", scientific(number))
        } else {
            grouped
        }
    }

    /// `183251938004`, or at the prompt `183,251,938,004`: for tables and lists.
    pub(super) fn grouped(self, number: &Int) -> String {
        if self == Self::Plain { number.to_string() } else { grouped(number) }
    }
}

/// `0.4 ms`, `12 ms`, `3.1 s`, `2 min 5 s`, `3 h 20 min`, `12 days`.
pub(super) fn duration(time: Duration) -> String {
    let seconds = time.as_secs();
    match seconds {
        0 if time.as_millis() < 10 => format!("{:.1} ms", time.as_secs_f64() * 1e3),
        0 => format!("{} ms", time.as_millis()),
        1..60 => format!("{:.1} s", time.as_secs_f64()),
        60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        3600..172_800 => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
        _ => format!("{} days", Style::Friendly.grouped(&(seconds / 86_400).into())),
    }
}

/// Lines of `label: value`, with the values in one column.
pub(super) fn labelled(lines: &[(&str, String)]) -> String {
    let width = lines.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0) + 2;
    let line = |(label, value): &(&str, String)| {
        let value = value.replace('\n', &format!("\n{:width$}", ""));
        format!("{:width$}{value}\n", format!("{label}:"))
    };
    lines.iter().map(line).collect()
}

/// As [`labelled`], without the lines that have no value.
pub(super) fn labelled_if_present<'a>(
    lines: impl IntoIterator<Item = (&'a str, Option<String>)>,
) -> String {
    let present = lines.into_iter().filter_map(|(label, value)| Some((label, value?)));
    labelled(&present.collect::<Vec<_>>())
}

/// Rows in columns under a heading. The first `numeric` columns are set right.
pub(super) fn table<const COLUMNS: usize>(
    heading: [&str; COLUMNS],
    numeric: usize,
    rows: impl Iterator<Item = [String; COLUMNS]>,
) -> String {
    /// A `yl` code fits. A longer entry pushes its own row along and no other.
    const MAX_WIDTH: usize = 52;
    let rows: Vec<[String; COLUMNS]> =
        [heading.map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        let lengths = rows.iter().map(|row| row[column].chars().count());
        lengths.filter(|length| *length <= MAX_WIDTH).max().unwrap_or(0)
    });
    let line = |row: &[String; COLUMNS]| {
        let entries =
            row.iter().zip(widths).enumerate().map(|(column, (entry, width))| {
                match column < numeric {
                    true => format!("{entry:>width$}"),
                    false => format!("{entry:width$}"),
                }
            });
        format!("{}\n", entries.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
