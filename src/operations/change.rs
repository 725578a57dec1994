//! What edits and queries share: a changed copy of a universe, and the part of one in a region.

use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::formats::find_rule;
use crate::geometry::{Int, Rect, cell_count};
use crate::rule::Rule;
use crate::universe::{Pattern, Universe};

/// With other cells, in the same rule and at the same generation.
pub(crate) fn with_pattern(universe: &Universe, pattern: Pattern) -> Result<Universe> {
    let mut changed = universe.clone();
    warn_of_dropped(universe, &changed.set_pattern(pattern)?);
    Ok(changed)
}

/// A rule as an option gives it: with its file found, and with its marks if they are asked for.
pub(super) fn chosen_rule(universe: &Universe, rule: &Rule, keeps_marks: bool) -> Result<Rule> {
    // A file that came with the pattern may be nowhere to be found now.
    let own = universe.rule().standing_for(rule);
    match (find_rule(rule, universe.context()), own) {
        (_, Some(own)) if own.text().is_some() => Ok(own),
        (Err(Error::Invalid { .. }), Some(own)) => Ok(own),
        (found, _) => found?.keeping_states(keeps_marks),
    }
}

pub(super) fn with_rule(universe: &Universe, rule: Rule) -> Result<Universe> {
    let mut changed = universe.clone();
    warn_of_dropped(universe, &changed.set_rule(rule)?);
    Ok(changed)
}

fn warn_of_dropped(universe: &Universe, dropped: &Int) {
    if !dropped.is_zero() {
        let message = format!("dropped {} outside the board", cell_count(dropped));
        universe.pattern().control().warn(WarningKind::CellsDropped, message);
    }
}

/// The cells in the region, or all if there is none.
pub(crate) fn within(pattern: &Pattern, region: Option<&Rect>) -> Result<Pattern> {
    region.map_or_else(|| Ok(pattern.clone()), |region| pattern.crop(region))
}

/// With only the cells in the region, if there is one.
pub(crate) fn cropped(universe: &Universe, region: Option<&Rect>) -> Result<Universe> {
    match region {
        Some(region) => with_pattern(universe, universe.pattern().crop(region)?),
        None => Ok(universe.clone()),
    }
}

/// With the cells in the region, or all, changed. They join any others that they land on.
pub(super) fn changed_within(
    universe: &Universe,
    region: Option<&Rect>,
    change: impl FnOnce(&Pattern) -> Result<Pattern>,
) -> Result<Universe> {
    let pattern = universe.pattern();
    let changed = change(&within(pattern, region)?)?;
    match region {
        Some(region) => with_pattern(universe, pattern.erase(region)?.union(&changed)?),
        None => with_pattern(universe, changed),
    }
}
