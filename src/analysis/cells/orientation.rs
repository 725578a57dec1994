//! The rotations and reflections that keep a rule: up to 8 on squares, and up to 12 on hexagons.

use super::cell::Cell;
use crate::geometry::{Point, Symmetry};
use crate::rule::{Rule, Transition};

/// A linear map of the plane, by where it takes the cells (1, 0) and (0, 1).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::analysis) struct Orientation([Cell; 2]);

impl Orientation {
    /// A hexagonal rule ignores the NE and SW neighbours, so a sixth of a turn is a shear.
    const SIXTH_TURN: Self = Self([Cell::new(1, 1), Cell::new(-1, 0)]);

    /// All in which a pattern runs alike under the rule, the identity first.
    pub(in crate::analysis) fn all_keeping(rule: &Rule) -> Vec<Self> {
        let square: Vec<Self> = rule.symmetries().into_iter().map(Self::of).collect();
        if square.len() == Symmetry::ALL.len() {
            return square;
        }
        let turns = |start| {
            std::iter::successors(Some(Self::of(start)), |turned| {
                Some(turned.then(Self::SIXTH_TURN))
            })
            .take(6)
        };
        let transitions = rule.is_basic().then(|| [false, true].map(|odd| rule.transition(odd)));
        let hexagonal: Vec<Self> = (turns(Symmetry::Identity).chain(turns(Symmetry::Transpose)))
            .filter(|orientation| match &transitions {
                Some(tables) => tables.iter().all(|table| orientation.keeps_hexagonal(table)),
                None => {
                    rule.is_kept_by(|x, y| orientation.apply(Cell::new(x, y)).coordinates().into())
                }
            })
            .collect();
        if hexagonal.len() > square.len() { hexagonal } else { square }
    }

    fn of(symmetry: Symmetry) -> Self {
        Self([Cell::new(1, 0), Cell::new(0, 1)].map(|cell| cell.transformed(symmetry)))
    }

    /// The same map as a symmetry of the square grid, if it is one.
    pub(in crate::analysis) fn as_symmetry(self) -> Option<Symmetry> {
        Symmetry::ALL.into_iter().find(|symmetry| Self::of(*symmetry) == self)
    }

    fn then(self, next: Self) -> Self {
        Self(self.0.map(|cell| next.apply(cell)))
    }

    #[inline]
    pub(in crate::analysis) fn apply(self, cell: Cell) -> Cell {
        self.0[0].times(cell.x()) + self.0[1].times(cell.y())
    }

    pub(in crate::analysis) fn apply_to_point(self, Point { x, y }: &Point) -> Point {
        let [across, down] = self.0;
        Point { x: x * across.x() + y * down.x(), y: x * across.y() + y * down.y() }
    }

    /// Whether the table sees only the six hexagonal neighbours, and sees them alike when mapped.
    fn keeps_hexagonal(self, table: &Transition) -> bool {
        let bit = |cell: Cell| 1 << (4 - 3 * cell.y() - cell.x());
        let cells = || {
            (0..9)
                .map(|at| Cell::new(at % 3 - 1, at / 3 - 1))
                .filter(|cell| cell.x() * cell.y() >= 0)
        };
        (0..512).all(|seen: usize| {
            let image =
                cells().filter(|cell| seen & bit(*cell) != 0).map(|cell| bit(self.apply(cell)));
            table.is_alive_next(seen) == table.is_alive_next(image.sum())
        })
    }
}
