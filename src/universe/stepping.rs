//! Picks HashLife or the dense stepper for a pattern and its rule.

use super::Pattern;
use crate::error::{Error, Result};
use crate::geometry::Int;
use crate::rule::Rule;

/// Checks that the pattern can run under the rule, and drops the cells outside its grid.
/// Gives what is left, and how many were dropped.
pub(super) fn fit(pattern: Pattern, rule: &Rule) -> Result<(Pattern, Int)> {
    let Some((grid, bounds)) = rule.grid().zip(rule.grid().and_then(|_| pattern.bounds())) else {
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
    if rule.grid().is_some() || pattern.is_coloured() {
        return Err(Error::invalid("bounded grids and colour cannot run yet", "use the plane"));
    }
    pattern.cells.advance([rule.transition(false), rule.transition(true)], generation, target)
}
