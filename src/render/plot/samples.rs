//! Chooses the generations to plot, and counts the population at each.

use std::io::{self, Write};

use super::axis::Spacing;
use crate::analysis::Sample;
use crate::control::Reservation;
use crate::error::{Error, Result};
use crate::event::Progress;
use crate::geometry::Int;
use crate::phrase::{Term, phrase};
use crate::render::memory;
use crate::universe::Universe;

/// The most steps between a plot's first sample and its last.
const MAX_SAMPLES: usize = 1 << 20;

/// What all of a plot's numbers may take, which matters once they have thousands of digits.
const MAX_SAMPLE_BITS: usize = 1 << 30;

/// Unless told otherwise, a plot takes up to this many steps. Logarithmic ones cost more, since
/// each is a jump of another length.
const USUAL_EVEN_STEPS: usize = 2048;
const USUAL_LOGARITHMIC_STEPS: usize = 256;

/// What a sample takes from when it is chosen until it is drawn, if its numbers fit 64 bits.
const BYTES_PER_SAMPLE: u64 = 160;

/// In order of generation.
pub(crate) struct Samples {
    pub(crate) list: Vec<Sample>,
    _memory: Reservation,
}

/// Samples from the universe's generation to `last`, both included, in at most `steps` steps.
pub(crate) fn sample(
    universe: &Universe,
    last: &Int,
    spacing: Spacing,
    steps: Option<usize>,
) -> Result<Samples> {
    let first = universe.generation();
    let span = last - first;
    let [from, to] = ["from", "to"].map(Term::Option);
    if span < 1 {
        let problem = format!("the plot would start at generation {first} and end at {last}");
        return Err(Error::invalid(
            problem,
            phrase!["give a later ", to, ", or an earlier ", from],
        ));
    }
    let most = MAX_SAMPLES.min(MAX_SAMPLE_BITS / last.bits().max(1) as usize);
    if steps.is_some_and(|steps| steps > most) {
        let problem = phrase![Term::Option("samples"), format!(" is past the limit of {most}")];
        return Err(Error::limit(
            problem,
            phrase!["plot the range in parts, with ", from, " and ", to],
        ));
    }
    let steps = steps.unwrap_or(match spacing {
        Spacing::Linear => USUAL_EVEN_STEPS,
        Spacing::Logarithmic => USUAL_LOGARITHMIC_STEPS,
    });
    let control = universe.pattern().control();
    // An offset, a generation and a population, which can have twice the generation's digits.
    let bits = u64::from(last.bits().max(span.bits()) + universe.pattern().population().bits() / 2);
    let digit_bytes = if bits < 32 { 0 } else { 4 * bits / 8 + 3 * 96 };
    let count = span.to().map_or(steps, |span: usize| span.min(steps)) + 1;
    let _memory = memory::reserve(control, (BYTES_PER_SAMPLE + digit_bytes) * count as u64)?;
    let offsets = match spacing {
        Spacing::Linear => even(&span, steps),
        Spacing::Logarithmic => geometric(&span, steps),
    };
    let mut later = universe.clone();
    let mut samples = Vec::with_capacity(offsets.len() + 1);
    for offset in offsets.iter().chain([&span]) {
        control.check()?;
        later.goto(first + offset)?;
        let generation = later.generation().clone();
        control.report(|| Progress {
            generation: Some(generation.clone()),
            fraction: Some(samples.len() as f64 / offsets.len() as f64),
            ..Progress::default()
        });
        samples.push(Sample { generation, population: later.pattern().population() });
    }
    Ok(Samples { list: samples, _memory })
}

pub(crate) fn write_csv(samples: &[Sample], output: &mut dyn Write) -> io::Result<()> {
    writeln!(output, "generation,population")?;
    samples
        .iter()
        .try_for_each(|sample| writeln!(output, "{},{}", sample.generation, sample.population))
}

/// Offsets below `span`, a power of two apart, since those are the jumps that HashLife makes best.
fn even(span: &Int, steps: usize) -> Vec<Int> {
    let mut exponent = span.bits().saturating_sub(steps.ilog2() + 2);
    while Int::from(steps) << exponent < *span {
        exponent += 1;
    }
    (0..steps)
        .map(|index| Int::from(index) << exponent)
        .take_while(|offset| offset < span)
        .collect()
}

/// Zero, then offsets below `span` in a steady ratio. Each keeps only as many leading bits as tell
/// it from its neighbours, which keeps the jumps between them simple.
fn geometric(span: &Int, steps: usize) -> Vec<Int> {
    let per_step = span.log2() / (steps - 1).max(1) as f64;
    let kept_bits = (1.0 - per_step.log2()).ceil().clamp(0.0, 40.0) as u32;
    let offset = |index: usize| {
        let logarithm = per_step * index as f64;
        let leading = (logarithm.fract() + f64::from(kept_bits)).exp2() as i64;
        Int::from(leading) << logarithm as u32 >> kept_bits
    };
    let mut offsets: Vec<Int> = [Int::ZERO].into_iter().chain((0..steps - 1).map(offset)).collect();
    offsets.retain(|offset| offset < span);
    offsets.dedup();
    offsets
}
