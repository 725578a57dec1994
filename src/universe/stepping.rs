//! Picks the stepper for a pattern and its rule: the dense one for colour and grids, and on the
//! plane whichever of HashLife and tiles the context's chooser finds cheaper. A multi-state rule
//! of range 1 runs on HashLife on the plane, and on tiles of bytes on a grid. A ranged rule always
//! runs on tiles of bytes.

use super::Pattern;
use crate::dense;
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::geometry::Int;
use crate::rule::{Dynamics, Rule};
use crate::tiles::Patch;

/// Checks that the pattern can run under the rule, and drops the cells outside its grid.
/// Gives what is left, and how many were dropped.
pub(super) fn fit(pattern: Pattern, rule: &Rule) -> Result<(Pattern, Int)> {
    dense::check_fits(rule, pattern.is_coloured(), pattern.control())?;
    rule.check_runs()?;
    let (inside, dropped) = clip(pattern, rule)?;
    check_patches_fit_in(&inside, rule)?;
    if !inside.has_fewer_states_than(rule.states())? {
        rule.check_has(inside.highest_state()?)?;
    }
    Ok((Pattern { legend: rule.legend().cloned(), ..inside }, dropped))
}

/// A pattern's states in another rule than its own.
pub(super) fn convert(pattern: &Pattern, from: &Rule, to: &Rule) -> Result<Pattern> {
    let warn = |message: String| pattern.control().warn(WarningKind::StatesChanged, message);
    if pattern.has_states() && from.without_marks().is_some() && to.without_marks().is_none() {
        warn(format!("dropped the marks of {}, and kept the live cells", from.name()));
        return Ok(pattern.odd_cells());
    }
    if pattern.has_fewer_states_than(to.states())? {
        return Ok(pattern.clone());
    }
    let (pattern, note) = pattern.within_states_of(to)?;
    warn(note);
    Ok(pattern)
}

/// A finite board is judged by its size, but colour on the plane and a tube by their cells.
fn check_patches_fit_in(pattern: &Pattern, rule: &Rule) -> Result<()> {
    let is_dense = rule.is_basic() && (rule.grid().is_some() || pattern.is_coloured());
    if is_dense && rule.finite_grid().is_none() { pattern.check_patches_fit() } else { Ok(()) }
}

fn clip(pattern: Pattern, rule: &Rule) -> Result<(Pattern, Int)> {
    let Some((grid, bounds)) = rule.grid().and_then(|grid| Some((grid, pattern.bounds()?))) else {
        return Ok((pattern, Int::ZERO));
    };
    let inside = match grid.clip(&bounds) {
        Some(region) if region == bounds => return Ok((pattern, Int::ZERO)),
        Some(region) => pattern.crop(&region)?,
        None => pattern.erase(&bounds)?,
    };
    let dropped = pattern.population() - inside.population();
    Ok((inside, dropped))
}

/// Advances to `target`. On an error, the pattern and `generation` still agree.
pub(super) fn advance(
    pattern: &mut Pattern,
    rule: &Rule,
    generation: &mut Int,
    target: &Int,
) -> Result<()> {
    if generation == target {
        return Ok(());
    }
    if !rule.is_basic() {
        let (mut layers, control) = (pattern.layers(), pattern.control());
        let outcome = match (rule.dynamics(), rule.grid()) {
            (Dynamics::Automaton(rule), None) => layers.advance(rule, generation, target, control),
            _ => dense::advance_states(&mut layers, rule, generation, target, control),
        };
        let legend = rule.legend().cloned();
        *pattern = Pattern { legend, ..Pattern::from_layers(pattern.context(), layers) };
        return outcome;
    }
    let is_coloured = pattern.is_coloured();
    if rule.grid().is_none() && !is_coloured {
        let transitions = [rule.transition(false), rule.transition(true)];
        let Pattern { cells, context, .. } = pattern;
        return context.chooser().advance(
            cells,
            transitions,
            generation,
            target,
            context.control(),
        );
    }
    check_patches_fit_in(pattern, rule)?;
    let context = pattern.context().clone();
    // What was reached before Ctrl-C is to be kept.
    let unstoppable = context.with_control(context.control().uninterruptible());
    let mut memory =
        unstoppable.control().reserve(Patch::bytes(pattern.patch_count(), is_coloured))?;
    let (mut patches, mut reached) = (pattern.patches()?, generation.clone());
    let outcome = dense::advance(
        (&mut patches, &mut memory),
        is_coloured,
        rule,
        &mut reached,
        target,
        context.control(),
    );
    if matches!(outcome, Ok(()) | Err(Error::Interrupted)) {
        *pattern =
            Pattern::from_patches(&unstoppable, patches, is_coloured)?.in_context(&context)?;
        *generation = reached;
    }
    outcome
}

impl Pattern {
    /// Refuses a pattern that is too large to be handled patch by patch.
    pub(crate) fn check_patches_fit(&self) -> Result<()> {
        dense::check_patches_fit(self.patch_count(), self.is_coloured(), self.control())
    }
}
