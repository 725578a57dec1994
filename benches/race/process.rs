//! Runs a program, and measures its time and its peak resident memory.

use std::ffi::OsStr;
use std::fmt;
use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

/// What `timeout` exits with when the time is up.
const TIMED_OUT: i32 = 124;

#[derive(Clone)]
pub struct Measured {
    pub seconds: f64,
    pub megabytes: f64,
    /// What it printed, or `None` if it was stopped at a time limit.
    pub output: Option<String>,
}

impl Measured {
    /// How many times as long this took as `other`.
    pub fn over(&self, other: &Self) -> String {
        let bound = match (&self.output, &other.output) {
            (None, None) => return "unknown".to_owned(),
            (None, Some(_)) => "over ",
            (Some(_), None) => "under ",
            (Some(_), Some(_)) => "",
        };
        format!("{bound}{:.2}", self.seconds / other.seconds)
    }

    /// The last word printed, which for both programs is the population.
    pub fn population(&self) -> Option<String> {
        Some(self.output.as_ref()?.split_whitespace().last()?.replace(',', ""))
    }
}

impl fmt::Display for Measured {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let over = if self.output.is_none() { "over " } else { "" };
        write!(formatter, "{over}{:.3} ({:.0})", self.seconds, self.megabytes)
    }
}

/// A program that is stopped after this many seconds.
pub fn limited(
    seconds: u32,
    program: impl AsRef<OsStr>,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Command {
    let mut command = Command::new("timeout");
    command.arg(seconds.to_string()).arg(program).args(arguments);
    command
}

/// The fastest run of each command. They take turns, so that a noisy spell hits them alike, and
/// there and back, as a process runs faster in memory that another has just touched.
pub fn fastest<const N: usize>(runs: u32, mut commands: [Command; N]) -> Result<[Measured; N]> {
    let mut best = [const { Measured { seconds: f64::INFINITY, megabytes: 0.0, output: None } }; N];
    let mut turns: Vec<(&mut Command, &mut Measured)> =
        commands.iter_mut().zip(&mut best).collect();
    for _ in 0..runs {
        for (command, best) in &mut turns {
            // Noise hardly matters to a run this long.
            if best.seconds.is_finite() && (best.seconds > 15.0 || best.output.is_none()) {
                continue;
            }
            let measured = measure(command)?;
            if measured.seconds < best.seconds {
                **best = measured;
            }
        }
        turns.reverse();
    }
    Ok(best)
}

pub fn measure(command: &mut Command) -> Result<Measured> {
    let (mut printed, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(printed.try_clone()?).stderr(errors.try_clone()?);
    let start = Instant::now();
    let usage = command.spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    let mut text = String::new();
    let source = if usage.status.success() { &mut printed } else { &mut errors };
    source.rewind()?;
    source.read_to_string(&mut text)?;
    let output = match usage.status.code() {
        Some(0) => Some(text),
        Some(TIMED_OUT) => None,
        _ => return Err(format!("{command:?} failed: {text}").into()),
    };
    Ok(Measured { seconds, megabytes: usage.rusage.maxrss as f64 / f64::from(1 << 20), output })
}

/// Fails unless every run that finished printed the same population, and the expected one if given.
pub fn check_agreement(name: &str, expected: Option<&str>, runs: &[&Measured]) -> Result<()> {
    let finished = runs.iter().filter(|run| run.output.is_some());
    let mut populations: Vec<Option<String>> = finished.map(|run| run.population()).collect();
    populations.extend(expected.map(|population| Some(population.to_owned())));
    populations.dedup();
    match populations[..] {
        [] | [Some(_)] => Ok(()),
        _ => Err(format!("{name}: the populations differ: {populations:?}").into()),
    }
}
