//! Which part of the plane is worth showing, and where a board's edges lie.

use crate::geometry::{Int, Rect};
use crate::rule::{Rule, Topology};

/// A board up to this size is shown whole, however little lives on it.
const SMALL_BOARD_SIDE: u64 = 256;

/// A larger board is shown whole if the pattern spans at least one part in this many of it.
const BOARD_PARTS: u64 = 4;

/// What to show of a pattern with these bounds: its board, unless it would be lost there.
/// `None` if there is nothing to see.
pub(crate) fn subject(bounds: Option<Rect>, rule: &Rule) -> Option<Rect> {
    let Some(grid) = rule.grid() else { return bounds };
    let mut subject = bounds.unwrap_or_else(|| Rect::new(0, 0, 1, 1));
    let is_shown = |side: u64, spanned: &Int| {
        side != 0 && (side <= SMALL_BOARD_SIDE || *spanned >= Int::from(side / BOARD_PARTS))
    };
    if is_shown(grid.width(), &subject.width) {
        (subject.x, subject.width) = (grid.corner().x, grid.width().into());
    }
    if is_shown(grid.height(), &subject.height) {
        (subject.y, subject.height) = (grid.corner().y, grid.height().into());
    }
    Some(subject)
}

/// A bounded grid, as it is drawn.
pub(super) struct DrawnBoard {
    pub(super) area: Rect,
    /// Whether its edges are joined. Those are drawn dashed.
    pub(super) wraps: bool,
}

impl DrawnBoard {
    /// The rule's board, with any infinite side cut off well outside `visible`.
    pub(super) fn of(rule: &Rule, visible: &Rect) -> Option<Self> {
        let grid = rule.grid()?;
        // Every board holds the origin, so something is left even if the board is out of sight.
        let beyond = visible.grown(&visible.width + &visible.height).hull(&Rect::new(0, 0, 1, 1));
        Some(Self { area: grid.clip(&beyond)?, wraps: grid.topology() != Topology::Plane })
    }
}

/// A position in pixels or characters. One that is far out of sight comes nearer, but stays out.
pub(super) fn on_screen(position: Int) -> i64 {
    const OUT_OF_SIGHT: i64 = 1 << 30;
    let far = if position.is_negative() { -OUT_OF_SIGHT } else { OUT_OF_SIGHT };
    position.to_i64().unwrap_or(far).clamp(-OUT_OF_SIGHT, OUT_OF_SIGHT)
}
