//! A few cells with their states, as a plain list, and how such a list is stepped.

use ahash::AHashMap;

use crate::analysis::cells::{Cell, UnionFind};
use crate::geometry::Point;
use crate::kernel::{Window, WindowKernel};
use crate::rule::{Rule, State};
use crate::universe::Pattern;

/// Leaves room in a [`Cell`] for any orbit.
const MAX_SIDE_BITS: u32 = 29;

/// A shape that is stepped must fit a box of this many cells.
const MAX_AREA: usize = 1 << 18;

/// In reading order.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(in crate::analysis) struct Shape(pub(in crate::analysis) Vec<(Cell, State)>);

impl FromIterator<(Cell, State)> for Shape {
    fn from_iter<I: IntoIterator<Item = (Cell, State)>>(cells: I) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable_by_key(|(cell, _)| (cell.y(), cell.x()));
        Self(cells)
    }
}

impl Shape {
    /// A place near the pattern to count cells from. Its coordinates are even, which triangles need.
    pub(super) fn origin_for(pattern: &Pattern) -> Point {
        pattern.bounds().map(|bounds| bounds.corner().map(|at| at >> 1 << 1)).unwrap_or_default()
    }

    /// `None` if it has more cells than `most`, or any too far from the origin.
    pub(super) fn of(pattern: &Pattern, origin: &Point, most: i64) -> Option<Self> {
        let listed = |(cell, state): (Point, State)| {
            let Point { x, y } = &cell - origin;
            let is_near = x.bits().max(y.bits()) <= MAX_SIDE_BITS;
            Some((Cell::new(x.to_i64().filter(|_| is_near)?, y.to_i64()?), state))
        };
        let cells = (pattern.population() <= most).then(|| pattern.cells_with_states())?;
        cells.map(listed).collect::<Option<_>>().map(Self)
    }

    /// The top-left and the bottom-right corner of its bounding box.
    pub(in crate::analysis) fn corners(&self) -> [Cell; 2] {
        let columns = || self.0.iter().map(|(cell, _)| cell.x());
        let row = |end: Option<&(Cell, State)>| end.map_or(0, |(cell, _)| cell.y());
        let (left, right) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
        [Cell::new(left, row(self.0.first())), Cell::new(right, row(self.0.last()))]
    }

    pub(in crate::analysis) fn moved(&self, by: Cell) -> Self {
        Self(self.0.iter().map(|(cell, state)| (*cell + by, *state)).collect())
    }

    /// How far `other` is from it, if they are alike.
    pub(super) fn displacement_to(&self, other: &Self) -> Option<Cell> {
        let by = other.0.first()?.0 - self.0.first()?.0;
        let moved = self.0.iter().map(|(cell, state)| (*cell + by, *state));
        (self.0.len() == other.0.len() && moved.eq(other.0.iter().copied())).then_some(by)
    }

    /// Split wherever cells are more than `gap` apart, across or down.
    pub(super) fn clusters(&self, gap: i64) -> Vec<Self> {
        // The cells of one square of this side are all near each other.
        let mut squares: AHashMap<(i64, i64), Vec<u32>> = AHashMap::new();
        for (index, (cell, _)) in (0..).zip(&self.0) {
            squares
                .entry((cell.x().div_euclid(gap), cell.y().div_euclid(gap)))
                .or_default()
                .push(index);
        }
        let is_near = |one: u32, other: u32| {
            let apart = self.0[one as usize].0 - self.0[other as usize].0;
            apart.x().abs().max(apart.y().abs()) <= gap
        };
        let mut sets = UnionFind::new(self.0.len());
        for ((x, y), own) in &squares {
            own.iter().for_each(|member| _ = sets.join(own[0], *member));
            let beside = [(x + 1, *y), (x - 1, y + 1), (*x, y + 1), (x + 1, y + 1)];
            for others in beside.iter().filter_map(|square| squares.get(square)) {
                if own.iter().any(|one| others.iter().any(|other| is_near(*one, *other))) {
                    sets.join(own[0], others[0]);
                }
            }
        }
        sets.gather((0..).zip(self.0.iter().copied())).into_iter().map(Self).collect()
    }
}

/// Steps shapes on the infinite plane, in a rule with no B0.
pub(super) struct ShapeStepper {
    kernel: WindowKernel,
    reach: usize,
    window: Window,
    /// How many cells it has stepped, empty ones included.
    pub(super) cells_stepped: u64,
}

impl ShapeStepper {
    pub(super) fn new(rule: &Rule) -> Self {
        let (kernel, reach) = (WindowKernel::of(rule), rule.reach());
        Self { kernel, reach, window: Window::default(), cells_stepped: 0 }
    }

    /// `None` if the shape is too large.
    pub(super) fn step(&mut self, shape: &Shape) -> Option<Shape> {
        let ([first, last], reach, window) = (shape.corners(), self.reach, &mut self.window);
        let [width, height] =
            (last - first).coordinates().map(|side| side as usize + 1 + 2 * reach);
        if width.saturating_mul(height) > MAX_AREA {
            return None;
        }
        self.cells_stepped += (width * height) as u64;
        window.reset(width, height, reach);
        window.starts_odd = (first.x() + first.y()) % 2 != 0;
        for (cell, state) in &shape.0 {
            let [x, y] = (*cell - first).coordinates().map(|at| at as usize + 2 * reach);
            window.cells[y * window.stride + x] = state.number();
        }
        self.kernel.step(window);
        let (corner, mut next) = (first - Cell::new(1, 1).times(reach as i64), Shape::default());
        for (y, row) in (0..).zip(window.next.chunks(window.stride)) {
            let cells = (0..).zip(&row[..width]).filter(|(_, state)| **state != 0);
            next.0.extend(cells.map(|(x, state)| (corner + Cell::new(x, y), State::new(*state))));
        }
        Some(next)
    }
}
