//! The notations of ranged rules.
//!
//! | notation | example |
//! |---|---|
//! | Larger than Life | `R5,C0,M1,S34..58,B34..45,NM` |
//! | Kellie Evans's | `5,34,45,34,58` |
//! | HROT | `R2,C0,S3-5,9,B7-8,NN` |
//! | lifelib's | `g4r5b34t45s34t58`, `r2b0000c0s00011cz` |

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::meaning::Ranged;
use super::neighbourhood;
use crate::rule::definition::{Dynamics, Rule};
use crate::rule::state::MAX_STATES;

const MAX_RANGE: i64 = 500;

type Counts = Vec<RangeInclusive<i64>>;

/// What any of the notations says.
struct Fields<'a> {
    range: i64,
    states: i64,
    /// `M`, which HROT lacks.
    counts_middle: Option<bool>,
    survivals: Counts,
    births: Counts,
    neighbourhood: &'a str,
}

/// Reads lower-case text with no spaces, if it sets out to be a ranged rule. The error is the reason
/// alone.
pub(in crate::rule) fn parse(text: &str) -> Option<Result<Rule, String>> {
    let mut rest = UnreadText(text);
    let states = rest.labelled("g").ok();
    let fields = match rest.labelled("r") {
        Ok(range) if states.is_none() && rest.0.starts_with(',') => rest.golly_fields(range),
        Ok(range) if rest.skip("b") => rest.lifelib_fields(range, states.unwrap_or(0)),
        _ => {
            let numbers = text.split(',').map(|field| field.parse::<u32>().ok().map(i64::from));
            let [range, b0, b1, s0, s1] = numbers.collect::<Option<Vec<_>>>()?[..] else {
                return None;
            };
            Ok(Fields::moore(range, 0, Some(true), vec![s0..=s1], vec![b0..=b1]))
        }
    };
    Some(fields.and_then(Fields::rule))
}

/// The text that is still to be read.
struct UnreadText<'a>(&'a str);

impl<'a> UnreadText<'a> {
    fn skip(&mut self, prefix: &str) -> bool {
        self.0.strip_prefix(prefix).map(|rest| self.0 = rest).is_some()
    }

    fn expect(&mut self, label: &str) -> Result<(), String> {
        if self.skip(label) {
            Ok(())
        } else {
            Err(self.missing(&format!("`{label}`").to_uppercase()))
        }
    }

    fn missing(&self, wanted: &str) -> String {
        match self.0.chars().next() {
            Some(found) => format!("unexpected {found:?} where {wanted} should be"),
            None => format!("it ends where {wanted} should be"),
        }
    }

    fn number(&mut self) -> Result<i64, String> {
        let length = self.0.bytes().take_while(u8::is_ascii_digit).count();
        if length == 0 {
            return Err(self.missing("a number"));
        }
        let (digits, rest) = self.0.split_at(length);
        self.0 = rest;
        Ok(digits.parse::<u32>().map_err(|_| "a number in it is too large")?.into())
    }

    /// Reads nothing unless both the label and a number are there.
    fn labelled(&mut self, label: &str) -> Result<i64, String> {
        let mut rest = Self(self.0);
        let number = rest.expect(label).and_then(|()| rest.number())?;
        *self = rest;
        Ok(number)
    }

    /// Reads `3-5,9`, `34..58` or nothing, and the comma after it.
    fn counts(&mut self) -> Result<Counts, String> {
        let mut counts = Counts::new();
        while self.0.starts_with(|first: char| first.is_ascii_digit()) {
            let first = self.number()?;
            counts.push(
                first..=if self.skip("..") || self.skip("-") { self.number()? } else { first },
            );
            if !self.skip(",") {
                return Ok(counts);
            }
        }
        self.skip(",");
        Ok(counts)
    }

    fn golly_fields(&mut self, range: i64) -> Result<Fields<'a>, String> {
        let states = self.labelled(",c")?;
        let counts_middle = match self.labelled(",m") {
            Ok(2..) => return Err("M is 0 or 1".into()),
            middle => middle.ok().map(|middle| middle == 1),
        };
        let survivals = self.expect(",s").and_then(|()| self.counts())?;
        let births = self.expect("b").and_then(|()| self.counts())?;
        if counts_middle.is_some() && (survivals.len(), births.len()) != (1, 1) {
            return Err("with M, each of S and B is one range, such as 34..58".into());
        }
        let neighbourhood =
            if self.0.is_empty() { "m" } else { self.expect("n").map(|()| self.0)? };
        Ok(Fields { range, states, counts_middle, survivals, births, neighbourhood })
    }

    /// From after the `b`.
    fn lifelib_fields(&mut self, range: i64, states: i64) -> Result<Fields<'a>, String> {
        let fields = if self.0.contains('t') {
            let births = vec![self.number()?..=self.labelled("t")?];
            let survivals = vec![self.labelled("s")?..=self.labelled("t")?];
            Fields::moore(range, states, Some(true), survivals, births)
        } else {
            let births = self.hex_counts(range)?;
            let mut survivals = self.expect("s").and_then(|()| self.hex_counts(range))?;
            survivals.extend(self.skip("z").then_some(0..=0));
            Fields::moore(range, states, None, survivals, births)
        };
        if self.0.is_empty() { Ok(fields) } else { Err(self.missing("its end")) }
    }

    /// The lowest bit stands for one neighbour.
    fn hex_counts(&mut self, range: i64) -> Result<Counts, String> {
        let length = range.saturating_mul(range + 1) as usize;
        let parts = self.0.split_at_checked(length);
        let parts = parts.filter(|(digits, _)| digits.bytes().all(|it| it.is_ascii_hexdigit()));
        let (digits, rest) = parts.ok_or(format!("each of B and S takes {length} hex digits"))?;
        self.0 = rest;
        let digits = digits.chars().rev().filter_map(|digit| digit.to_digit(16));
        let bits = digits.flat_map(|digit| (0..4).map(move |bit| digit >> bit & 1 == 1));
        Ok((1..).zip(bits).filter(|(_, is_set)| *is_set).map(|(count, _)| count..=count).collect())
    }
}

impl Fields<'_> {
    fn moore(
        range: i64,
        states: i64,
        counts_middle: Option<bool>,
        survivals: Counts,
        births: Counts,
    ) -> Self {
        Self { range, states, counts_middle, survivals, births, neighbourhood: "m" }
    }

    fn rule(self) -> Result<Rule, String> {
        if !(1..=MAX_RANGE).contains(&self.range) {
            return Err(format!("the range must be from 1 to {MAX_RANGE}"));
        }
        let (range, states) = (self.range as usize, self.states.max(2) as usize);
        if states > MAX_STATES {
            return Err(format!("C goes up to {MAX_STATES}"));
        }
        let shape =
            neighbourhood::parse(self.neighbourhood, range, self.counts_middle == Some(true))?;
        let usual = || (0..states).map(|state| u8::from(state == 1)).collect();
        let ranged = Ranged {
            range,
            reach: shape.reach,
            states,
            weights: shape.weights,
            state_weights: shape.state_weights.unwrap_or_else(usual),
            is_triangular: shape.is_triangular,
            births: merged(self.births)?,
            survivals: merged(self.survivals)?,
        };
        if ranged.state_weights.len() != states {
            return Err(format!("it needs a weight for each of its {states} states"));
        }
        let most = *ranged.totals().end();
        if let Some(counts) =
            ranged.births.iter().chain(&ranged.survivals).find(|it| *it.end() > most)
        {
            return Err(format!(
                "the count {} is too high, as a total is at most {most}",
                counts.end()
            ));
        }
        let name = name(&ranged, self.counts_middle, &shape.name);
        Ok(match ranged.as_automaton() {
            Some(automaton) => Rule::of_automaton(&name, automaton),
            None => Rule::new(name, Dynamics::Ranged(Arc::new(ranged))),
        })
    }
}

/// In order, with ranges that touch joined.
fn merged(mut counts: Counts) -> Result<Counts, String> {
    counts.sort_by_key(|range| *range.start());
    let mut merged = Counts::new();
    for range in counts {
        let (first, last) = (*range.start(), *range.end());
        match merged.last_mut() {
            _ if first > last => {
                return Err(format!("the range from {first} to {last} is backwards"));
            }
            Some(before) if first <= before.end() + 1 => {
                *before = *before.start()..=last.max(*before.end());
            }
            _ => merged.push(range),
        }
    }
    Ok(merged)
}

fn name(ranged: &Ranged, counts_middle: Option<bool>, neighbourhood: &str) -> String {
    let list = |counts: &Counts| {
        let term = |range: &RangeInclusive<i64>| match (range.start(), range.end()) {
            (first, last) if counts_middle.is_some() => format!("{first}..{last}"),
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        };
        counts.iter().map(term).collect::<Vec<_>>().join(",")
    };
    let states = if ranged.states == 2 { 0 } else { ranged.states };
    let middle = counts_middle.map_or(String::new(), |middle| format!(",M{}", u8::from(middle)));
    let (survivals, births) = (list(&ranged.survivals), list(&ranged.births));
    let name = format!("R{},C{states}{middle},S{survivals},B{births}", ranged.range);
    match (counts_middle, neighbourhood) {
        (None, "M") => name,
        _ => format!("{name},N{neighbourhood}"),
    }
}
