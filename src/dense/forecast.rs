//! Times a run, to report how long is left and to warn early of one that would take hours.

use std::time::{Duration, Instant};

use crate::control::Control;
use crate::event::{Progress, WarningKind};
use crate::geometry::Int;
use crate::phrase::{Phrase, Term, phrase};
use crate::rule::{Dynamics, Rule};

/// The pace is measured afresh this often, since it changes as a pattern grows or settles.
const LAP: Duration = Duration::from_millis(250);

/// A run that is expected to take longer than this gets a warning.
const LONG_RUN_SECONDS: f64 = 3600.0;

/// A finite board often repeats within this time, and then there is nothing to warn of.
const TIME_TO_REPEAT: Duration = Duration::from_secs(2);

pub(super) struct Forecast<'a> {
    rule: &'a Rule,
    is_coloured: bool,
    control: &'a Control,
    is_finite: bool,
    start: Instant,
    /// When the latest lap began, and how many generations had been stepped by then.
    lap: (Instant, u64),
    has_warned: bool,
}

impl<'a> Forecast<'a> {
    pub(super) fn new(
        rule: &'a Rule,
        is_coloured: bool,
        is_finite: bool,
        control: &'a Control,
    ) -> Self {
        let start = Instant::now();
        Self { rule, is_coloured, control, is_finite, start, lap: (start, 0), has_warned: false }
    }

    /// To be called after each generation, with how many have been stepped.
    pub(super) fn watch(&mut self, stepped: u64, generation: &Int, target: &Int) {
        let now = Instant::now();
        let (lap_start, stepped_before) = self.lap;
        if now - lap_start < LAP {
            return;
        }
        self.lap = (now, stepped);
        let left = (target - generation).to_f64();
        let seconds = left * (now - lap_start).as_secs_f64() / (stepped - stepped_before) as f64;
        let may_repeat_soon = self.is_finite && now - self.start < TIME_TO_REPEAT;
        if seconds > LONG_RUN_SECONDS && !may_repeat_soon && !self.has_warned {
            self.has_warned = true;
            self.control.warn(WarningKind::LongRun, self.warning(seconds));
        }
        self.control.report(|| Progress {
            generation: Some(generation.clone()),
            fraction: Some(stepped as f64 / (stepped as f64 + left)),
            remaining: Duration::try_from_secs_f64(seconds).ok(),
            memory: self.control.budget().taken(),
        });
    }

    fn warning(&self, seconds: f64) -> Phrase {
        let (cause, way_out) = match (self.rule.grid(), self.is_coloured) {
            _ if matches!(self.rule.dynamics(), Dynamics::Ranged(_)) => {
                ("Larger than Life", phrase!["keeps the generation that it has reached"])
            }
            (None, _) => ("colour", phrase![Term::ColourOff, " lets it jump"]),
            (Some(_), false) => ("a board", phrase![Term::InfinitePlane, " lets it jump"]),
            (Some(_), true) => ("a board", phrase![Term::ColourOff, " is faster"]),
        };
        let pace = format!(
            "{cause} steps one generation at a time: at this pace the run takes {}, unless the pattern repeats first. Ctrl-C stops it, and ",
            roughly(seconds / 3600.0)
        );
        phrase![pace, way_out]
    }
}

fn roughly(hours: f64) -> String {
    match hours {
        ..1.5 => "over an hour".to_owned(),
        ..48.0 => format!("about {hours:.0} hours"),
        ..17_532.0 => format!("about {:.0} days", hours / 24.0),
        ..8_766_000.0 => format!("about {:.0} years", hours / 8766.0),
        _ => "over a thousand years".to_owned(),
    }
}
