//! Where a file's cells go, on the plane and on a bounded grid.

use crate::error::{Error, Result};
use crate::geometry::{Int, Point, Rect};
use crate::phrase::{Term, phrase};
use crate::rule::{Grid, Rule};
use crate::universe::Pattern;

/// Where the cells that a reader returns belong.
pub(super) enum Placement {
    /// Moved by this much.
    Offset(Point),
    /// At the origin of the plane. On a bounded grid, centred by the width and height that the
    /// file claims, or else in the grid's corner.
    Claimed(Option<(u64, u64)>),
}

/// The pattern in its place, and whether it had to be centred instead to fit the rule's grid.
pub(super) fn place(
    pattern: &Pattern,
    placement: &Placement,
    rule: &Rule,
    name: &str,
) -> Result<(Pattern, bool)> {
    let Point { x, y } = match (placement, rule.grid()) {
        (Placement::Offset(offset), _) => offset.clone(),
        (Placement::Claimed(_), None) => Point::default(),
        (Placement::Claimed(size), Some(grid)) => {
            let claimed = size.map(|(width, height)| centred(&width.into(), &height.into()));
            claimed.filter(|rect| fits(rect, grid)).map_or(grid.corner(), |rect| rect.corner())
        }
    };
    let pattern = pattern.shift(x, y);
    let Some(grid) = rule.grid() else { return Ok((pattern, false)) };
    let Some(bounds) = pattern.bounds().filter(|bounds| !fits(bounds, grid)) else {
        return Ok((pattern, false));
    };
    let target = centred(&bounds.width, &bounds.height);
    if !fits(&target, grid) {
        let Rect { width, height, .. } = bounds;
        return Err(Error::invalid(
            format!("{name}: the {width}x{height} pattern does not fit the grid :{grid}"),
            phrase!["load it with ", Term::Option("rule"), " and a larger grid, or none"],
        ));
    }
    Ok((pattern.shift(target.x - bounds.x, target.y - bounds.y), true))
}

fn centred(width: &Int, height: &Int) -> Rect {
    Rect::new(-(width >> 1), -(height >> 1), width, height)
}

/// Never true of an empty rectangle.
fn fits(rect: &Rect, grid: &Grid) -> bool {
    grid.clip(rect).as_ref() == Some(rect)
}
