//! Places numbers of any size along an axis, and labels it with exact round ones.

use crate::geometry::Int;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spacing {
    Linear,
    Logarithmic,
}

/// Labels longer than this are written as `2.5e9`, or counted from the start of the axis.
const LONGEST_PLAIN_LABEL: usize = 6;

pub(super) struct PlotAxis {
    least: Int,
    most: Int,
    spacing: Spacing,
    /// Each label with its place, from 0 to 1.
    pub(super) ticks: Vec<(f64, String)>,
}

impl PlotAxis {
    /// From the first generation to the last; logarithmic labels are powers of two.
    pub(super) fn of_generations<'a>(
        values: impl Iterator<Item = &'a Int>,
        spacing: Spacing,
        labels: usize,
    ) -> Self {
        let mut axis = Self::spanning(values, spacing);
        match spacing {
            Spacing::Linear => axis.label_evenly(labels),
            Spacing::Logarithmic => axis.label_powers(2, labels),
        }
        axis
    }

    /// From zero, or a power of ten, to a round number.
    pub(super) fn of_populations<'a>(
        values: impl Iterator<Item = &'a Int>,
        spacing: Spacing,
        labels: usize,
    ) -> Self {
        let mut axis = Self::spanning(values, spacing);
        if spacing == Spacing::Linear {
            let interval = round_interval(&axis.most, labels);
            (axis.least, axis.most) = (Int::ZERO, next_multiple(&axis.most, &interval));
            axis.label_evenly(labels);
        } else {
            axis.least = power(10, digits(&axis.least) - 1);
            axis.most = power(10, digits(&(&axis.most - 1)));
            axis.label_powers(10, labels);
        }
        axis
    }

    /// Never empty, and on a logarithmic axis never below 1.
    fn spanning<'a>(values: impl Iterator<Item = &'a Int>, spacing: Spacing) -> Self {
        let values: Vec<&Int> =
            values.filter(|value| spacing == Spacing::Linear || **value > 0).collect();
        let least = values.iter().min().map_or(Int::ONE, |least| Int::from(*least));
        let most = values.into_iter().chain([&(&least + 1)]).max().cloned().unwrap_or_default();
        Self { least, most, spacing, ticks: Vec::new() }
    }

    /// Where a value lies, from 0 to 1.
    pub(super) fn place(&self, value: &Int) -> Option<f64> {
        let (part, whole) = (value - &self.least, &self.most - &self.least);
        let octaves = self.most.log2() - self.least.log2();
        if part.is_negative() || part > whole {
            None
        } else if self.spacing == Spacing::Logarithmic && octaves > 1e-6 {
            Some((value.log2() - self.least.log2()) / octaves)
        } else {
            // So short a stretch of a logarithmic axis is straight, and floats could not resolve it.
            let dropped = whole.bits().saturating_sub(60);
            Some((part >> dropped).to_f64() / (whole >> dropped).to_f64())
        }
    }

    fn label_evenly(&mut self, labels: usize) {
        let interval = round_interval(&(&self.most - &self.least), labels);
        // A short range far out would need all its digits in every label.
        let is_relative = digits(&self.most) - digits(&interval).min(digits(&self.most))
            >= LONGEST_PLAIN_LABEL as u32;
        let origin = if is_relative { self.least.clone() } else { Int::ZERO };
        let mut offset = next_multiple(&(&self.least - &origin), &interval);
        while let Some(place) = self.place(&(&origin + &offset)) {
            let sign = if is_relative { "+" } else { "" };
            self.ticks.push((place, format!("{sign}{}", round_number(&offset))));
            offset += &interval;
        }
    }

    fn label_powers(&mut self, base: u32, labels: usize) {
        let exponent = |value: &Int| (value.log2() / f64::from(base).log2()).round() as u32;
        let (first, last) = (exponent(&self.least), exponent(&self.most));
        let interval = round_interval(&(last - first).into(), labels).to().unwrap_or(1);
        for exponent in (first.next_multiple_of(interval)..=last).step_by(interval as usize) {
            let value = power(base, exponent);
            let is_plain = value == 1 || digits(&self.most) < LONGEST_PLAIN_LABEL as u32;
            let label = if is_plain { value.to_string() } else { format!("{base}^{exponent}") };
            self.ticks.extend(self.place(&value).map(|place| (place, label)));
        }
        if self.ticks.len() < 2 {
            self.ticks.clear();
            self.label_evenly(labels);
        }
    }
}

fn power(base: u32, exponent: u32) -> Int {
    Int::from(base).pow(exponent)
}

fn digits(value: &Int) -> u32 {
    value.abs().to_string().len() as u32
}

/// The least multiple of `interval` that is at least `value`.
fn next_multiple(value: &Int, interval: &Int) -> Int {
    value + (-value).div_mod_floor(interval).unwrap_or_default().1
}

/// The least of 1, 2, 5, 10, 20, ... that cuts `span` into at most `parts`.
fn round_interval(span: &Int, parts: usize) -> Int {
    let mut magnitude = power(10, digits(span).saturating_sub(digits(&parts.into()) + 1));
    loop {
        let mut intervals = [1, 2, 5].into_iter().map(|leading| &magnitude * leading);
        if let Some(interval) = intervals.find(|interval| interval * parts.max(1) >= *span) {
            return interval;
        }
        magnitude *= 10;
    }
}

/// Exactly the number, as `2500` or `2.5e9`.
fn round_number(value: &Int) -> String {
    let digits = value.to_string();
    if digits.len() <= LONGEST_PLAIN_LABEL || value.is_negative() {
        return digits;
    }
    let (first, rest) = digits.trim_end_matches('0').split_at(1);
    let point = if rest.is_empty() { "" } else { "." };
    let scientific = format!("{first}{point}{rest}e{}", digits.len() - 1);
    if scientific.len() < digits.len() { scientific } else { digits }
}
