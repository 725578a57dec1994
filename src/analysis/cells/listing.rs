//! Lists the cells of a pattern that may lie anywhere, or be spread over any distance.

use super::cell::Cell;
use crate::analysis::memory::LazyReservation;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::rule::Grid;
use crate::universe::{Builder, Context, Pattern, Universe};

/// Coordinates up to this size leave a [`Cell`] room for differences, and for the pattern to move.
const REACH: i64 = 1 << 29;

/// What a wider gap shrinks to. No list is run for long enough that its parts could cross it.
const GAP: i64 = 1 << 18;

/// A listed cell, and one coordinate while an axis is squeezed, with spare room.
const BYTES_PER_CELL: u64 = size_of::<Cell>() as u64;
const BYTES_PER_COORDINATE: u64 = 2 * size_of::<Int>() as u64;

/// A pattern's cells, with any vast gaps between its rows or columns closed up.
pub(in crate::analysis) struct Listing {
    pub(in crate::analysis) cells: Vec<Cell>,
    axes: [SqueezedAxis; 2],
    _memory: LazyReservation,
}

/// Where each stretch without a vast gap starts: in the list, and in truth.
#[derive(Clone)]
struct SqueezedAxis(Vec<(i64, Int)>);

impl Listing {
    /// `None` if there are more than `max_cells`, or they are too scattered.
    pub(in crate::analysis) fn of(universe: &Universe, max_cells: u64) -> Result<Option<Self>> {
        let pattern = universe.pattern();
        let control = pattern.control();
        let Some(count) = pattern.population().to::<u64>().filter(|count| *count <= max_cells)
        else {
            return Ok(None);
        };
        let mut memory = LazyReservation::default();
        memory.cover(count as usize, BYTES_PER_CELL, control)?;
        let lengths =
            universe.rule().grid().map(|grid| [Grid::width, Grid::height].map(|of| of(grid)));
        let mut axes = [SqueezedAxis::unchanged(), SqueezedAxis::unchanged()];
        if let Some(bounds) = pattern.bounds() {
            let (start, end) = (bounds.corner(), bounds.end());
            for (index, ends) in [[start.x, end.x], [start.y, end.y]].iter().enumerate() {
                if ends.iter().all(|end| end.abs() < REACH) {
                    continue;
                }
                let bytes =
                    BYTES_PER_COORDINATE + u64::from(ends[0].bits().max(ends[1].bits()) / 8);
                let _coordinates = control.reserve(count.saturating_mul(bytes))?;
                let along = pattern.cells().map(|Point { x, y }| if index == 0 { x } else { y });
                // Between edges, a cell's true position matters.
                let is_free = lengths.is_none_or(|lengths| lengths[index] == 0);
                match is_free.then(|| SqueezedAxis::squeezed(along.collect())).flatten() {
                    Some(axis) => axes[index] = axis,
                    None => return Ok(None),
                }
            }
        }
        let mut cells = Vec::with_capacity(count as usize);
        for run in pattern.runs() {
            control.check()?;
            let (x, y) = (axes[0].listed(&run.x), axes[1].listed(&run.y));
            cells.extend((x..x + run.length as i64).map(|x| Cell::new(x, y)));
        }
        Ok(Some(Self { cells, axes, _memory: memory }))
    }

    /// Cells that are listed where they lie.
    pub(in crate::analysis) fn in_place(cells: Vec<Cell>) -> Self {
        Self {
            cells,
            axes: [SqueezedAxis::unchanged(), SqueezedAxis::unchanged()],
            _memory: LazyReservation::default(),
        }
    }

    /// Other cells, such as a later generation, with the same gaps closed up.
    pub(in crate::analysis) fn with_cells(&self, cells: Vec<Cell>) -> Self {
        Self { cells, axes: self.axes.clone(), _memory: LazyReservation::default() }
    }

    /// Some listed cells, where they truly lie.
    pub(in crate::analysis) fn pattern(
        &self,
        cells: &[Cell],
        context: &Context,
    ) -> Result<Pattern> {
        let mut builder = Builder::new(context);
        cells.iter().try_for_each(|cell| builder.add_cell(&self.position(*cell)))?;
        builder.finish()
    }

    /// Whether distances in the list are the true ones.
    pub(in crate::analysis) fn is_to_scale(&self) -> bool {
        self.axes.iter().all(|axis| axis.0.len() == 1)
    }

    /// For how long the list runs as the pattern does: nothing may cross a gap that is closed up.
    pub(in crate::analysis) fn true_generations(&self) -> usize {
        if self.is_to_scale() { usize::MAX } else { GAP as usize / 4 }
    }

    /// Where a listed cell, or one near it, truly lies.
    pub(in crate::analysis) fn position(&self, cell: Cell) -> Point {
        Point { x: self.axes[0].actual(cell.x()), y: self.axes[1].actual(cell.y()) }
    }
}

impl SqueezedAxis {
    fn unchanged() -> Self {
        Self(vec![(0, Int::ZERO)])
    }

    fn squeezed(mut coordinates: Vec<Int>) -> Option<Self> {
        coordinates.sort_unstable();
        let mut listed = -REACH;
        let mut stretches = vec![(listed, coordinates.first()?.clone())];
        for pair in coordinates.windows(2) {
            let gap = (&pair[1] - &pair[0]).to_i64().filter(|gap| *gap <= GAP);
            listed += gap.unwrap_or(GAP);
            if gap.is_none() {
                stretches.push((listed, pair[1].clone()));
            }
        }
        (listed < REACH).then_some(Self(stretches))
    }

    fn listed(&self, actual: &Int) -> i64 {
        let after = self.0.partition_point(|(_, start)| start <= actual);
        let (listed_start, start) = &self.0[after.saturating_sub(1)];
        listed_start + (actual - start).to_i64().expect("a stretch is short")
    }

    fn actual(&self, listed: i64) -> Int {
        let after = self.0.partition_point(|(start, _)| *start - GAP / 2 <= listed);
        let (listed_start, start) = &self.0[after.saturating_sub(1)];
        start + (listed - listed_start)
    }
}
