//! Gives a soup that keeps growing one of Catagolue's `yl` and `zz_` codes.
//!
//! The soup runs on a tree, where guns, puffers and replicators cost next to nothing. A code is
//! fitted to populations, so it is an estimate.

use crate::analysis::cells::{Cell, ListStepper, Listing};
use crate::analysis::linear::LinearGrowth;
use crate::analysis::populations::each_population;
use crate::analysis::work::Work;
use crate::control::{Control, Options};
use crate::error::Result;
use crate::rule::Rule;
use crate::universe::{Context, Universe};

/// The population is sampled so many times, so many generations apart.
const SAMPLES: usize = 1 << 10;
const STRIDE: u64 = 128;

/// The generation of the last sample.
pub(super) const SPAN: u64 = SAMPLES as u64 * STRIDE;

/// Sampling stops early if the tree has more squares than this.
const MAX_SQUARES: u64 = 1 << 14;

/// It also stops at spreading chaos, which costs eight times as much at each doubling of its age.
/// That has at least so many cells and squares, and the squares gain this factor in a doubling.
const CHAOS_CELLS: f64 = 16384.0;
const CHAOS_SQUARES: u64 = 1 << 9;
const CHAOS_GAIN: u64 = 3;

/// The squares are counted at each doubling of the samples, and after each so many.
const SAMPLES_PER_COUNT: usize = 64;

/// The tree has memory of its own, so that it is given back after each soup.
const TREE_BYTES: u64 = 32 << 20;

/// A soup grows if its mean population gains this factor when its age doubles.
const LEAST_GAIN: f64 = 1.1;

/// Ash of the common periods has one population at this interval.
const COMMON_PERIOD: u64 = 3360;

/// Linear growth is looked for in the populations of so many generations in a row.
const WINDOW: u64 = 1 << 13;
const WINDOW_WORK: u64 = 1 << 26;
const MAX_LISTED_CELLS: u64 = 1 << 20;

/// Catagolue's codes, each with the slope that it stays below: that of the cumulative population
/// against time, on logarithmic scales.
const CLASSES: [(&str, f64); 3] = [("zz_REPLICATOR", 1.65), ("zz_LINEAR", 2.1), (EXPLOSIVE, 2.9)];
const EXPLOSIVE: &str = "zz_EXPLOSIVE";
const QUADRATIC: &str = "zz_QUADRATIC";

pub(super) struct Growing {
    pub(super) apgcode: String,
    /// Whether it was followed past [`SPAN`], and had not settled.
    pub(super) outlasts_span: bool,
}

/// Whether this is the code of growth that fills an area.
pub(super) fn is_explosive(apgcode: &str) -> bool {
    [EXPLOSIVE, QUADRATIC].contains(&apgcode)
}

/// `None` if the soup does not keep growing.
pub(super) fn classify(soup: &[Cell], rule: &Rule, control: &Control) -> Result<Option<Growing>> {
    let bytes = TREE_BYTES.min(control.memory_limit() / 2);
    let _memory = control.reserve(bytes)?;
    let options = Options { memory: Some(bytes), threads: Some(1), ..Options::default() };
    let pattern = Listing::in_place(Vec::new()).pattern(soup, &Context::new(&options))?;
    let mut universe = Universe::new(pattern, rule.clone())?;
    let (populations, is_chaos) = sample(&mut universe, control)?;
    let Some(class) = power_law_code(&populations) else { return Ok(None) };
    let outlasts_span = populations.len() == SAMPLES;
    if outlasts_span && has_steady_population(&universe)? {
        return Ok(None);
    }
    let may_be_linear = !is_chaos && is_straight(&populations);
    let linear = if may_be_linear { linear_code(&universe, control)? } else { None };
    Ok(Some(Growing { apgcode: linear.unwrap_or_else(|| class.to_owned()), outlasts_span }))
}

/// The `zz_` code of populations that were sampled at even intervals, if they keep growing.
pub(super) fn power_law_code(populations: &[f64]) -> Option<&'static str> {
    if populations.len() < 4 {
        return None;
    }
    // By the trapezium rule, which keeps the slope true when there are few samples.
    let [quarter, half, whole] = [4, 2, 1].map(|share| {
        let early = &populations[..populations.len() / share];
        early.iter().sum::<f64>() - early[early.len() - 1] / 2.0
    });
    let grows = whole - half > LEAST_GAIN * 2.0 * (half - quarter);
    let slope = (whole / quarter).log2() / 2.0;
    let class = CLASSES.iter().find(|(_, limit)| slope < *limit);
    grows.then_some(class.map_or(QUADRATIC, |(code, _)| code))
}

/// At least four populations, a stride apart, and whether they end in spreading chaos.
fn sample(universe: &mut Universe, control: &Control) -> Result<(Vec<f64>, bool)> {
    let (mut populations, mut squares_at_half_age) = (Vec::new(), MAX_SQUARES);
    for count in 1..=SAMPLES {
        control.check()?;
        universe.step(STRIDE)?;
        let population = universe.pattern().population().to_f64();
        populations.push(population);
        if !count.is_power_of_two() && count % SAMPLES_PER_COUNT != 0 {
            continue;
        }
        let squares = universe.pattern().distinct_squares();
        let is_chaos = population >= CHAOS_CELLS
            && squares >= CHAOS_SQUARES.max(CHAOS_GAIN * squares_at_half_age);
        if count >= 4 && (is_chaos || squares > MAX_SQUARES) {
            return Ok((populations, is_chaos));
        }
        if count.is_power_of_two() {
            squares_at_half_age = squares;
        }
    }
    Ok((populations, false))
}

fn has_steady_population(universe: &Universe) -> Result<bool> {
    let mut later = universe.clone();
    for _ in 0..3 {
        later.step(COMMON_PERIOD)?;
        if later.pattern().population() != universe.pattern().population() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether the later half of the populations keeps near a rising line.
fn is_straight(populations: &[f64]) -> bool {
    let late = &populations[populations.len() / 2..];
    let rise = late[late.len() - 1] - late[0];
    let on_line = |place: usize| late[0] + rise * place as f64 / (late.len() - 1) as f64;
    late.iter().enumerate().all(|(place, actual)| (actual - on_line(place)).abs() < rise / 4.0)
}

fn linear_code(universe: &Universe, control: &Control) -> Result<Option<String>> {
    let Some(listing) = Listing::of(universe, MAX_LISTED_CELLS)? else { return Ok(None) };
    let stepper = ListStepper::new(universe.rule(), universe.generation());
    let (mut populations, mut work) = (Vec::new(), Work::new(control, WINDOW_WORK));
    let note = |population| populations.push(population as i64);
    each_population(&listing.cells, &stepper, WINDOW, &mut work, note)?;
    Ok(LinearGrowth::of(&populations).map(|growth| growth.apgcode))
}
