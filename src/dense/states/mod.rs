//! Steps cells of a byte each, one generation at a time: ranged rules, and states on bounded grids.
//!
//! The cells are in square tiles. Each tile has a rectangle of cells that may change, because
//! something within their reach has just done so. Only those rectangles are stepped, so what is
//! still costs nothing. As for two states, a run that comes back to an earlier state skips whole
//! cycles.

mod area;
mod sheet;
mod stepper;

use super::forecast::Forecast;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::Int;
use crate::hashlife::Layers;
use crate::rule::Rule;
use sheet::SheetSnapshot;
use stepper::StateStepper;

/// The generation after which the first snapshot is taken. Each later one waits half as long again.
const FIRST_SNAPSHOT: u64 = 64;

/// Advances cells, which all lie on the rule's grid. On an error, they still agree with `generation`.
pub(crate) fn advance_states(
    layers: &mut Layers,
    rule: &Rule,
    generation: &mut Int,
    target: &Int,
    control: &Control,
) -> Result<()> {
    let mut stepper = StateStepper::new(layers, rule, control)?;
    let mut reached = generation.clone();
    let outcome = run(&mut stepper, rule, &mut reached, target, control);
    if matches!(outcome, Ok(()) | Err(Error::Interrupted)) {
        *layers = stepper.into_layers(layers.cells.store(), &control.uninterruptible())?;
        *generation = reached;
    }
    outcome
}

fn run(
    stepper: &mut StateStepper<'_>,
    rule: &Rule,
    generation: &mut Int,
    target: &Int,
    control: &Control,
) -> Result<()> {
    let mut forecast = Forecast::new(rule, false, rule.grid().is_some(), control);
    let mut earlier: Option<(SheetSnapshot, u64)> = None;
    let (mut stepped, mut next_snapshot) = (0, FIRST_SNAPSHOT);
    while *generation < *target && !stepper.is_still() {
        stepper.step(generation.is_odd())?;
        *generation += 1;
        stepped += 1;
        // Only an even period will do, since a rule with B0 may alternate.
        let is_back = |(snapshot, taken): &mut (SheetSnapshot, u64)| {
            (stepped - *taken).is_multiple_of(2) && stepper.sheet().matches(snapshot)
        };
        if let Some((_, taken)) = earlier.take_if(is_back) {
            let left = target - &*generation;
            let (_, rest) = left.div_mod_floor(&(stepped - taken).into()).expect("it is not zero");
            (*generation, next_snapshot) = (target - rest, u64::MAX);
        } else if stepped == next_snapshot {
            drop(earlier.take());
            earlier = stepper.sheet().snapshot(control).map(|snapshot| (snapshot, stepped));
            next_snapshot += stepped / 2;
        }
        forecast.watch(stepped, generation, target);
    }
    *generation = target.clone();
    Ok(())
}
