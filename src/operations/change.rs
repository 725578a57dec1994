//! What edits and queries share: a changed copy of a universe, and the part of one in a region.

use crate::error::Result;
use crate::event::WarningKind;
use crate::geometry::{Int, Rect, cell_count};
use crate::rule::Rule;
use crate::universe::{Pattern, Universe};

/// With other cells, in the same rule and at the same generation.
pub(crate) fn with_pattern(universe: &Universe, pattern: Pattern) -> Result<Universe> {
    let mut changed = universe.clone();
    warn_of_dropped(universe, &changed.set_pattern(pattern)?);
    Ok(changed)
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
