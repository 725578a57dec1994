//! How numbers, times and tables are written.

use std::time::Duration;

use crate::geometry::Int;

/// Who reads a reply's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// A program, perhaps: numbers are bare digits.
    Plain,
    /// Someone at the prompt: long numbers get digit groups and a short form.
    Friendly,
}

/// Numbers of more digits than this get a short form beside them.
const DIGITS_AT_A_GLANCE: usize = 9;

impl Style {
    /// `183251938004`, or at the prompt `183,251,938,004 ≈ 1.83e11`.
    pub(crate) fn number(self, number: &Int) -> String {
        let grouped = self.grouped(number);
        if self == Self::Friendly && number.abs().to_string().len() > DIGITS_AT_A_GLANCE {
            format!("{grouped} ≈ {}", scientific(number))
        } else {
            grouped
        }
    }

    /// `183251938004`, or at the prompt `183,251,938,004`: for tables and lists.
    pub(crate) fn grouped(self, number: &Int) -> String {
        let digits = number.abs().to_string();
        if self == Self::Plain || digits.len() <= 4 {
            return number.to_string();
        }
        let mut text = String::from(if number.is_negative() { "-" } else { "" });
        for (index, digit) in digits.chars().enumerate() {
            if index > 0 && (digits.len() - index).is_multiple_of(3) {
                text.push(',');
            }
            text.push(digit);
        }
        text
    }
}

/// A number in little room: `1,000,000`, `2^40`, `10^100+1`, or marked as rounded, `≈1.83e21`.
pub(crate) fn brief(number: &Int) -> String {
    let digits = number.abs().to_string().len();
    if digits <= DIGITS_AT_A_GLANCE {
        return Style::Friendly.grouped(number);
    }
    let twos = [number.bits() - 1, number.bits()].map(|n| (2, n, Int::power_of_two(n)));
    let tens = [digits as u32 - 1, digits as u32].map(|n| (10, n, Int::from(10).pow(n)));
    for (base, exponent, power) in twos.into_iter().chain(tens) {
        match (number - power).to::<i16>() {
            Some(0) => return format!("{base}^{exponent}"),
            Some(offset) => return format!("{base}^{exponent}{offset:+}"),
            None => {}
        }
    }
    if digits <= 15 {
        Style::Friendly.grouped(number)
    } else {
        format!("≈{}", scientific(number))
    }
}

/// Three significant digits of a number of any size that has at least four.
fn scientific(number: &Int) -> String {
    let digits = number.abs().to_string();
    let leading = digits.bytes().take(4).fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'));
    let (rounded, exponent) = match (leading + 5) / 10 {
        1000 => (100, digits.len()),
        rounded => (rounded, digits.len() - 1),
    };
    let sign = if number.is_negative() { "-" } else { "" };
    format!("{sign}{}.{:02}e{exponent}", rounded / 100, rounded % 100)
}

/// `1 cell`, `36 cells`.
pub(crate) fn cell_count(count: &Int) -> String {
    format!("{} {}", brief(count), if *count == 1 { "cell" } else { "cells" })
}

/// `0.4 ms`, `12 ms`, `3.1 s`, `2 min 5 s`, `3 h 20 min`, `12 days`.
pub(crate) fn duration(time: Duration) -> String {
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
pub(crate) fn labelled(lines: &[(&str, String)]) -> String {
    let width = lines.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0) + 2;
    let line = |(label, value): &(&str, String)| {
        let value = value.replace('\n', &format!("\n{:width$}", ""));
        format!("{:width$}{value}\n", format!("{label}:"))
    };
    lines.iter().map(line).collect()
}
