//! Measures a cycle over every phase. Heat counts the cells that change state.

use ahash::AHashMap;

use super::orbit::ShapeOrbit;
use super::shape::Shape;
use crate::analysis::cells::Cell;
use crate::analysis::cycle::{Cycle, prime_factors};
use crate::analysis::statistics::Statistics;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::{Int, Point, Rect};
use crate::rule::State;

/// Every phase is kept, so the period times the population has a limit.
const MAX_CELLS: i64 = 1 << 24;

/// A cell of a phase, and its entry among the changes.
const BYTES_PER_CELL: u64 = 64;

/// The statistics, and the phases.
pub(super) fn survey(cycle: &Cycle) -> Result<(Statistics, ShapeOrbit)> {
    let (mut state, control) = (cycle.first.clone(), cycle.first.pattern().control());
    let too_large = || {
        let problem =
            format!("with states, statistics are limited to {MAX_CELLS} cells in all phases");
        Error::limit(problem, "ask for the period alone")
    };
    let period =
        cycle.period.to_i64().filter(|period| *period <= MAX_CELLS).ok_or_else(too_large)?;
    let (origin, mut memory) = (Shape::origin_for(state.pattern()), control.reserve(0)?);
    let (mut phases, mut room) = (Vec::new(), MAX_CELLS);
    for _ in 0..=period {
        let phase = Shape::of(state.pattern(), &origin, room).ok_or_else(too_large)?;
        room -= phase.0.len() as i64 + 1;
        memory.grow((phase.0.len() as u64 + 1) * BYTES_PER_CELL)?;
        phases.push(phase);
        state.step(1)?;
    }
    let changes = changes(&phases);
    phases.pop();
    let Point { x, y } = &cycle.displacement;
    let orbit = ShapeOrbit { phases, displacement: Cell::new(x.try_into()?, y.try_into()?) };

    let oscillates = !orbit.moves() && period > 1;
    let rotor = changes.len() as u64;
    let stator =
        orbit.phases[0].0.iter().filter(|(cell, _)| !changes.contains_key(cell)).count() as u64;
    let share = |cells: u64| oscillates.then(|| cells as f64 / (rotor + stator) as f64);
    let populations = || orbit.phases.iter().map(|phase| phase.0.len());
    let boxes = orbit.phases.iter().take(if orbit.moves() { 1 } else { usize::MAX });
    let boxes = boxes.filter(|phase| !phase.0.is_empty()).map(|phase| {
        let [first, last] = phase.corners().map(|corner| &corner.to_point() + &origin);
        Rect::between(&first, &last.map(|at| at + 1))
    });
    let statistics = Statistics {
        heat: changes.values().map(Vec::len).sum::<usize>() as f64 / period as f64,
        population: Int::from(populations().min().unwrap_or(0))
            ..=populations().max().unwrap_or(0).into(),
        bounds: boxes.reduce(|all, own| all.hull(&own)),
        rotor: oscillates.then_some(rotor),
        stator: oscillates.then_some(stator),
        volatility: share(rotor),
        strict_volatility: share(with_full_period(&changes, period as usize, control)?),
        totalistic_rules: None,
        isotropic_rules: None,
    };
    Ok((statistics, orbit))
}

/// For each cell that changes, when it does so and to what.
type Changes = AHashMap<Cell, Vec<(usize, State)>>;

fn changes(phases: &[Shape]) -> Changes {
    let mut changes = Changes::new();
    for (time, pair) in phases.windows(2).enumerate() {
        let mut before: AHashMap<Cell, State> = pair[0].0.iter().copied().collect();
        let changed = pair[1].0.iter().filter(|(cell, state)| before.remove(cell) != Some(*state));
        changed.for_each(|(cell, state)| changes.entry(*cell).or_default().push((time, *state)));
        before.keys().for_each(|cell| changes.entry(*cell).or_default().push((time, State::DEAD)));
    }
    changes
}

fn with_full_period(changes: &Changes, period: usize, control: &Control) -> Result<u64> {
    let primes: Vec<usize> =
        prime_factors(period.into(), control)?.iter().filter_map(Int::to).collect();
    let repeats = |history: &[(usize, State)], times: usize| {
        let mut pairs = history.iter().zip(&history[history.len() / times..]);
        history.len().is_multiple_of(times)
            && pairs.all(|(then, now)| *now == (then.0 + period / times, then.1))
    };
    let is_full = |history: &&Vec<_>| !primes.iter().any(|prime| repeats(history, *prime));
    Ok(changes.values().filter(is_full).count() as u64)
}
