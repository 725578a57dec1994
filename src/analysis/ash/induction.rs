//! Proves that a gun or puffer runs for ever.
//!
//! Run alone for a period, the core must become itself again, moved, and some periodic *output*.
//! By induction it then does so every period, provided that no earlier output, nor anything else,
//! ever touches the core or its later output. That is watched for some periods, and checked by
//! geometry for the rest of time.

use num_integer::Integer;

use super::moving_box::{MovingBox, TOUCH, relative_velocity};
use super::separator::Separator;
use super::settled::AshVerdict;
use crate::analysis::cells::{Cell, Listing, Orbit, corners};
use crate::analysis::memory::LazyReservation;
use crate::analysis::work::Work;
use crate::error::Result;
use crate::geometry::{Int, Point};

/// Output is watched for this many generations for each cell of the core's length, to get clear.
const WATCH_PER_CELL: usize = 8;

/// In this many generations nothing crosses a gap that a listing has closed up.
const MAX_WATCH: usize = 1 << 16;

/// Something periodic, with the place that its box is measured from at time 0.
struct MovingBody<'a> {
    orbit: &'a Orbit,
    bounds: &'a MovingBox,
    origin: &'a Point,
}

impl Separator {
    /// Whether the `core` among the listed cells is shown to move by `displacement` every `period`,
    /// for ever.
    pub(in crate::analysis) fn proves_core(
        &mut self,
        listing: &Listing,
        core: &[Cell],
        period: usize,
        displacement: Cell,
        work: &mut Work<'_>,
    ) -> Result<bool> {
        let cells = &listing.cells;
        let Some(mut groups) = self.group(cells, period, work)? else { return Ok(false) };
        groups.retain(|group| group.iter().any(|cell| core.binary_search(cell).is_ok()));
        let mut core = groups.concat();
        core.sort_unstable();
        let Some([first, last]) = corners(&core) else { return Ok(false) };
        let length = (last - first).x().max((last - first).y()) as usize;
        let watch = 2 * (WATCH_PER_CELL * length).div_ceil(2 * period) * period;
        if watch > MAX_WATCH || (2 * cells.len() * (period + 2 * watch)) as u64 > work.left() {
            return Ok(false);
        }

        // Time 0 is one period on, when the first output has just appeared.
        let (mut whole, mut phases) = (cells.to_vec(), vec![core]);
        let (mut kept, mut memory) = (3 * whole.len(), LazyReservation::default());
        for time in 0..period {
            kept += phases[time].len();
            memory.cover(kept, 2 * size_of::<Cell>() as u64, work.control())?;
            if !work.spend_on_cells(2 * whole.len())? {
                return Ok(false);
            }
            whole = self.alone.step(&whole, time);
            phases.push(self.alone.step(&phases[time], time));
        }
        let produced = phases.pop().unwrap_or_default();
        let is_core = |cell: &Cell| phases[0].binary_search(&(*cell - displacement)).is_ok();
        let is_output = |cell: &Cell| !is_core(cell) && produced.binary_search(cell).is_ok();
        if produced.iter().filter(|cell| is_core(cell)).count() < phases[0].len() {
            return Ok(false);
        }
        let Some(groups) = self.group(&whole, watch, work)? else { return Ok(false) };
        let is_mixed = |group: &[Cell], test: &dyn Fn(&Cell) -> bool| {
            group.iter().any(|cell| test(cell) != test(&group[0]))
        };
        if groups.iter().any(|group| is_mixed(group, &is_core) || is_mixed(group, &is_output)) {
            return Ok(false);
        }
        whole.retain(|cell| !is_core(cell));
        let outputs: Vec<Point> = whole
            .iter()
            .filter(|cell| is_output(cell))
            .map(|cell| listing.position(*cell))
            .collect();
        let AshVerdict::Settled(rest) =
            self.inspect(&listing.with_cells(whole), &Int::ZERO, watch, work)?
        else {
            return Ok(false);
        };

        let origin = &listing.position(first) + &(displacement - first).to_point();
        let orbit = Orbit::new(phases, displacement, memory);
        let core = MovingBody { orbit: &orbit, bounds: &MovingBox::of(&orbit), origin: &origin };
        let parts = rest.classes.iter().flatten();
        let bodies: Vec<MovingBody<'_>> = parts
            .map(|placed| MovingBody {
                orbit: &placed.part.orbit,
                bounds: &placed.part.bounds,
                origin: &placed.origin,
            })
            .collect();
        let streams = bodies.iter().filter(|body| outputs.contains(body.origin));
        for stream in streams.chain([&core]) {
            for body in &bodies {
                if !work.spend(100)? || may_meet(body, stream, &orbit, watch) {
                    return Ok(false);
                }
            }
        }
        Ok(!outputs.is_empty())
    }
}

/// Whether `body` may touch a later copy of `stream`, in a way that was not seen in `watch`
/// generations. The core counts as its own stream.
///
/// A copy rides with the core until it is born, and then flies for its age. So its place is linear
/// in those two times, which are taken as any real numbers.
fn may_meet(body: &MovingBody<'_>, stream: &MovingBody<'_>, core: &Orbit, watch: usize) -> bool {
    // Each row [a, b, c] says that a * age + b * birth <= c.
    let row = |age: i64, birth: i64, most: i64| [age, birth, most].map(Int::from);
    let mut rows = vec![row(-1, 0, 0), row(0, -1, 0), row(-1, -1, -(watch as i64))];
    let flight = relative_velocity(stream.orbit, body.orbit);
    let ride = relative_velocity(core, body.orbit);
    if flight == [0, 0] && stream.orbit.period().lcm(&body.orbit.period()) <= watch / 2 {
        if ride == [0, 0] {
            return false;
        }
        // The early copies keep their distance, and were watched through every pair of phases.
        rows.push(row(0, -1, -(watch as i64) / 2));
    }
    let scale = Int::from(body.orbit.period()) * stream.orbit.period() * core.period();
    let offset = body.origin - stream.origin;
    for (axis, offset) in [offset.x, offset.y].into_iter().enumerate() {
        let (age, birth) = (
            Int::from(flight[axis]) * core.period(),
            Int::from(ride[axis]) * stream.orbit.period(),
        );
        let ([least, greatest], [body_least, body_greatest]) =
            (stream.bounds.spans[axis], body.bounds.spans[axis]);
        rows.push([-&age, -&birth, -((&offset + (body_least - greatest - TOUCH)) * &scale)]);
        rows.push([age, birth, (offset + (body_greatest - least + TOUCH)) * &scale]);
    }
    eliminate(eliminate(rows, 0), 1).iter().all(|[_, _, most]| *most >= 0)
}

/// What linear inequalities say about their other unknowns (Fourier-Motzkin elimination).
fn eliminate(rows: Vec<[Int; 3]>, unknown: usize) -> Vec<[Int; 3]> {
    let mut left: Vec<_> = rows.iter().filter(|row| row[unknown].is_zero()).cloned().collect();
    for upper in rows.iter().filter(|row| row[unknown] > 0) {
        for lower in rows.iter().filter(|row| row[unknown] < 0) {
            left.push(
                [0, 1, 2].map(|at| &lower[at] * &upper[unknown] - &upper[at] * &lower[unknown]),
            );
        }
    }
    left
}
