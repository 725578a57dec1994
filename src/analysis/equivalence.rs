//! When two generations count as the same, which depends on the moves that the grid allows.
//!
//! The infinite plane and the torus look the same from everywhere, so a pattern that comes back
//! moved will go on doing so. Between other edges, it has to come back to where it was.

use ahash::{AHashSet, RandomState};

use super::numbers::quotient;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::rule::{Grid, Rule, State};
use crate::universe::{Builder, Pattern, Universe};

/// On a torus, moves are found by listing cells. A larger pattern has to come back in place.
const MAX_WRAPPED_CELLS: i64 = 1 << 20;

const HASHER: RandomState = RandomState::with_seeds(3, 2, 3, 1970);

/// A cell on a torus, a hash of its surroundings that no move changes, and its state.
type Marked = ([i64; 2], u64, State);

pub(super) struct Equivalence {
    /// The grid's width and height; 0 is infinite.
    lengths: [i64; 2],
    wraps: bool,
    alternates: bool,
    is_triangular: bool,
}

impl Equivalence {
    pub(super) fn new(rule: &Rule) -> Self {
        let lengths =
            rule.grid().map_or([0, 0], |grid| [grid.width() as i64, grid.height() as i64]);
        // Half of all moves turn triangles upside down.
        let wraps = !rule.is_triangular() && rule.grid().is_some_and(Grid::is_plain_torus);
        Self { lengths, wraps, alternates: rule.alternates(), is_triangular: rule.is_triangular() }
    }

    /// Whether displacements are known only up to whole turns round a torus.
    pub(super) fn wraps(&self) -> bool {
        self.wraps
    }

    /// The stricter equivalence that allows no move round a torus, and how often such a move must be repeated
    /// to come to nothing.
    pub(super) fn in_place(&self, displacement: &Point) -> (Self, Int) {
        let repeats = [&displacement.x, &displacement.y].into_iter().zip(self.lengths).map(
            |(moved, length)| {
                let length = Int::from(length.max(1));
                quotient(&length, &length.gcd(moved))
            },
        );
        (Self { wraps: false, ..*self }, repeats.fold(Int::ONE, |product, factor| product * factor))
    }

    /// Equal for generations that are alike, and seldom for others.
    pub(super) fn key(&self, universe: &Universe) -> u64 {
        let parity = self.alternates && universe.generation().is_odd();
        let pattern = universe.pattern();
        if let Some(cells) = self.marked(pattern) {
            return cells
                .iter()
                .fold(parity.into(), |sum: u64, (_, mark, _)| sum.wrapping_add(*mark));
        }
        let corner = (self.lengths != [0, 0]).then(|| pattern.bounds()).flatten();
        let place = corner.map(|bounds| self.along_finite_sides(bounds.corner()));
        let first_cell = self.is_triangular.then(|| pattern.cells().next()).flatten();
        let way_up = first_cell.map(|Point { x, y }| (x + y).is_odd());
        HASHER.hash_one((pattern.fingerprint(), place, parity, way_up))
    }

    /// How far the pattern has moved, if the two generations are alike. This compares cells.
    pub(super) fn recurrence(&self, earlier: &Universe, later: &Universe) -> Result<Option<Point>> {
        let (from, to) = (earlier.pattern(), later.pattern());
        if from.is_empty() && to.is_empty() {
            return Ok(Some(Point::default()));
        }
        if self.alternates && (later.generation() - earlier.generation()).is_odd() {
            return Ok(None);
        }
        if let Some(moved) = self.round_torus(from, to)? {
            return Ok(Some(moved));
        }
        let runs_alike = |moved: &Point| !(self.is_triangular && (&moved.x + &moved.y).is_odd());
        let moved = from.displacement_to(to)?.filter(runs_alike);
        Ok(moved.filter(|moved| self.along_finite_sides(moved.clone()) == Point::default()))
    }

    /// Whether two patterns have the same shape, wherever they lie.
    pub(super) fn have_same_shape(&self, one: &Pattern, other: &Pattern) -> Result<bool> {
        Ok(one.displacement_to(other)?.is_some() || self.round_torus(one, other)?.is_some())
    }

    /// On a torus, a two-state pattern with its widest gaps at the edges, so that it can be turned whole.
    pub(super) fn gathered(&self, pattern: &Pattern) -> Result<Pattern> {
        let Some(mut cells) = self.marked(pattern) else { return Ok(pattern.clone()) };
        for (axis, length) in self.lengths.into_iter().enumerate().filter(|(_, side)| *side > 0) {
            let mut lines: Vec<i64> = cells.iter().map(|(cell, ..)| cell[axis]).collect();
            lines.sort_unstable();
            lines.dedup();
            let gaps = lines.iter().zip(lines.iter().cycle().skip(1));
            let widest = gaps.max_by_key(|(from, to)| (*to - *from - 1).rem_euclid(length));
            let first = widest.map_or(0, |(_, to)| *to);
            cells
                .iter_mut()
                .for_each(|(cell, ..)| cell[axis] = (cell[axis] - first).rem_euclid(length));
        }
        let mut builder = Builder::new(pattern.context());
        cells.into_iter().try_for_each(|([x, y], ..)| builder.add_cell(&Point::new(x, y)))?;
        builder.finish()
    }

    pub(super) fn along_infinite_sides(&self, displacement: &Point) -> Point {
        displacement - &self.along_finite_sides(displacement.clone())
    }

    fn along_finite_sides(&self, Point { x, y }: Point) -> Point {
        let kept = |at: Int, length: i64| if length == 0 { Int::ZERO } else { at };
        Point { x: kept(x, self.lengths[0]), y: kept(y, self.lengths[1]) }
    }

    /// The shortest move round the torus that takes one pattern to the other.
    fn round_torus(&self, from: &Pattern, to: &Pattern) -> Result<Option<Point>> {
        let (Some(mut before), Some(after)) = (self.marked(from), self.marked(to)) else {
            return Ok(None);
        };
        // The rarest mark leaves the fewest moves to try.
        before.sort_unstable_by_key(|(_, mark, _)| *mark);
        let alike = before.chunk_by(|one, other| one.1 == other.1);
        let rarest = alike.min_by_key(|alike| alike.len()).filter(|_| before.len() == after.len());
        let Some(&[(anchor, mark, _), ..]) = rarest else { return Ok(None) };
        let images = after.iter().filter(|(_, other, _)| *other == mark);
        let mut moves: Vec<[i64; 2]> = images
            .map(|(cell, ..)| self.wrapped([cell[0] - anchor[0], cell[1] - anchor[1]]))
            .collect();
        moves.sort_unstable_by_key(|[x, y]| (x.abs() + y.abs(), -x, -y));
        let live: AHashSet<_> = after.iter().map(|(cell, _, state)| (*cell, *state)).collect();
        for [dx, dy] in moves {
            from.control().check()?;
            let mut moved =
                before.iter().map(|([x, y], _, state)| (self.wrapped([x + dx, y + dy]), *state));
            if moved.all(|cell| live.contains(&cell)) {
                return Ok(Some(&Point::new(dx, dy) + &(&self.origin(to) - &self.origin(from))));
            }
        }
        Ok(None)
    }

    /// The same place on the torus, as near to the origin as it gets.
    fn wrapped(&self, cell: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| match self.lengths[axis] {
            0 => cell[axis],
            length => (cell[axis] + length / 2).rem_euclid(length) - length / 2,
        })
    }

    /// What marked cells are measured from: along an infinite side, the pattern's own start.
    fn origin(&self, pattern: &Pattern) -> Point {
        self.along_infinite_sides(
            &pattern.bounds().map(|bounds| bounds.corner()).unwrap_or_default(),
        )
    }

    /// `None` off a torus, and for a pattern that is too large to list.
    fn marked(&self, pattern: &Pattern) -> Option<Vec<Marked>> {
        if !self.wraps || pattern.population() > MAX_WRAPPED_CELLS {
            return None;
        }
        // Far enough below the limit that differences and sums fit.
        let small = |at: &Int| at.to_i64().filter(|_| at.bits() < 61);
        let origin = self.origin(pattern);
        let cells = pattern.cells_with_states().map(|(cell, state)| {
            let Point { x, y } = &cell - &origin;
            Some((self.wrapped([small(&x)?, small(&y)?]), state.number().into(), state))
        });
        let mut cells: Vec<Marked> = cells.collect::<Option<_>>()?;
        for (along, across) in [(0, 1), (1, 0)] {
            // Past the last of anything on an infinite side, there is no gap to measure.
            let gap = |axis: usize, from: &Marked, to: &Marked| match self.lengths[axis] {
                0 => (to.0[axis] - from.0[axis]).max(0),
                length => (to.0[axis] - from.0[axis]).rem_euclid(length),
            };
            cells.sort_unstable_by_key(|(cell, ..)| (cell[across], cell[along]));
            let mut start = 0;
            while start < cells.len() {
                let line = cells[start].0[across];
                let count =
                    cells[start..].iter().take_while(|(cell, ..)| cell[across] == line).count();
                let to_next_line =
                    gap(across, &cells[start], &cells[(start + count) % cells.len()]);
                let members = &mut cells[start..start + count];
                for index in 0..count {
                    let to_next = gap(along, &members[index], &members[(index + 1) % count]);
                    members[index].1 =
                        HASHER.hash_one((members[index].1, count, to_next, to_next_line));
                }
                start += count;
            }
        }
        Some(cells)
    }
}
