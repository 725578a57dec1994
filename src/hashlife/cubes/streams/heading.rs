//! Learns which ships pass each other, by running leaves on their own, and sorts cubes into layers.

use std::collections::BTreeMap;

use num_integer::gcd;

use crate::hashlife::LEAF_LEVEL;
use crate::hashlife::store::{CubeArena, Id, LayerSet};
use crate::kernel::{Kernel, Leaf};

/// A ship with a longer period would leave a leaf before it could be compared with itself.
const LONGEST_PERIOD: u32 = 12;

/// A cube must be wide enough to hold both streams, and narrow enough to hold nothing else.
const SAMPLED_LEVELS: [u32; 3] = [8, 10, 12];

/// A survey looks at this many samples, and at so many leaves of each. With a quarter as many, one
/// of the many surveys of a long jump would find streams by chance.
const SAMPLES_PER_SURVEY: usize = 96;
const LEAVES_PER_SAMPLE: usize = 32;

/// The edge of a leaf cuts some ships, which are then not recognised.
const MOST_UNKNOWN_LEAVES: usize = LEAVES_PER_SAMPLE / 3;

/// Layers have to learn the pattern afresh, and make each cube dearer. So they must save most of the
/// work.
const LEAST_PERCENT_OF_WORK: usize = 70;

/// A move that cells make in every period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Heading {
    dx: i32,
    dy: i32,
    period: u32,
}

impl Heading {
    /// Of a leaf with nothing around it.
    fn of(leaf: &Leaf, kernel: &Kernel) -> Option<Self> {
        let block = [(16, 16), (-16, 16), (16, -16), (-16, -16)].map(|(x, y)| leaf.shifted(x, y));
        let first_cell = |leaf: &Leaf| leaf.live_cells().next().map(|(x, y)| (x as i32, y as i32));
        let (x, y) = first_cell(leaf)?;
        for period in 1..=LONGEST_PERIOD {
            let mut later = [Leaf::EMPTY];
            kernel.advance(&[block.each_ref()], false, period, &mut later);
            let (later_x, later_y) = first_cell(&later[0])?;
            let (dx, dy) = (later_x - x, later_y - y);
            if dx.unsigned_abs().max(dy.unsigned_abs()) <= period
                && leaf.shifted(dx.into(), dy.into()) == later[0]
                && later[0].shifted((-dx).into(), (-dy).into()) == *leaf
            {
                return Some(Self { dx, dy, period });
            }
        }
        None
    }

    fn is_still(self) -> bool {
        (self.dx, self.dy) == (0, 0)
    }

    /// Whether the two keep to the same lanes, at different velocities.
    fn passes(self, other: Self) -> bool {
        let scaled = |one: Self, by: Self| [one.dx, one.dy].map(|part| part * by.period as i32);
        self.dx * other.dy == self.dy * other.dx && scaled(self, other) != scaled(other, self)
    }

    /// Whether a cube's cells move this way, as far as they stay inside it. `None` if none do.
    fn fits(self, history: &[Leaf]) -> Option<bool> {
        let period = self.period as usize;
        let [right, down] = [self.dx, self.dy].map(|part| i64::from(part) + period as i64);
        let mut has_seen_cells = false;
        for (earlier, later) in history.iter().zip(history.iter().skip(period)).step_by(period) {
            let moved = earlier.shifted(right, down);
            if moved != later.shifted(-right, -down).shifted(right, down) {
                return Some(false);
            }
            has_seen_cells |= !moved.is_empty();
        }
        has_seen_cells.then_some(true)
    }
}

/// The headings of the two layers, which are parallel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::hashlife) struct Streams([Heading; 2]);

impl Streams {
    /// Ships that move by (dx, dy) in a period, and those that go the opposite way.
    #[cfg(test)]
    pub(in crate::hashlife) fn opposed(dx: i32, dy: i32, period: u32) -> Self {
        Self([Heading { dx, dy, period }, Heading { dx: -dx, dy: -dy, period }])
    }

    /// The lane of a place in the sliding frame. Ships of either layer stay in theirs.
    pub(super) fn lane(self, x: i32, y: i32, time: i32) -> i32 {
        let Heading { dx, dy, .. } = self.0[0];
        (dy * (x - time) - dx * (y - time)) / gcd(dx, dy)
    }

    /// How far apart the lanes of two cells in one neighbourhood can be.
    pub(super) fn reach(self) -> i32 {
        self.lane(2, 0, 0).abs() + self.lane(0, 2, 0).abs()
    }

    /// The layer for the outputs of a leaf, from its cells at each generation. Where a ship only
    /// clips a corner, they stay in the layer of the inputs.
    pub(super) fn layer_for(self, history: &[Leaf], inputs: LayerSet) -> LayerSet {
        let fits = |(heading, layer): &(Heading, LayerSet)| {
            heading.fits(history).unwrap_or(inputs == *layer)
        };
        let mut layers = [0, 1].map(|at| (self.0[at], LayerSet::EACH[at]));
        layers.sort_by_key(|(_, layer)| *layer != inputs);
        layers.into_iter().find(fits).map_or(LayerSet::NEITHER, |(_, layer)| layer)
    }
}

/// The cubes that were in hand at some moment: the cells of one at each of the sampled levels.
#[derive(Clone, Copy)]
pub(in crate::hashlife::cubes) struct CubeSample([Id; SAMPLED_LEVELS.len()]);

impl CubeSample {
    /// From the cells in hand at every level.
    pub(in crate::hashlife::cubes) fn of(states: &[Id]) -> Self {
        Self(SAMPLED_LEVELS.map(|level| states[level as usize]))
    }
}

/// The streams whose passing takes much of the work that `samples` are of, if there are any. Cubes
/// above `top_level` are not met often enough to gain.
pub(in crate::hashlife::cubes) fn survey(
    samples: &[CubeSample],
    top_level: u32,
    arena: &CubeArena,
    kernel: &Kernel,
) -> Option<Streams> {
    let spread = samples.iter().step_by(samples.len().div_ceil(SAMPLES_PER_SURVEY).max(1));
    let (count, mut votes): (usize, BTreeMap<Streams, usize>) = (spread.len(), BTreeMap::new());
    let least_votes = (count * LEAST_PERCENT_OF_WORK).div_ceil(100);
    let mut spare = count - least_votes;
    for CubeSample(states) in spread {
        let squares = states.iter().copied().zip(SAMPLED_LEVELS);
        let mut squares = squares.filter(|(_, level)| *level <= top_level);
        match squares.find_map(|square| streams_in(square, arena, kernel)) {
            Some(streams) => *votes.entry(streams).or_default() += 1,
            None => spare = spare.checked_sub(1)?,
        }
    }
    let (streams, votes) = votes.into_iter().max_by_key(|(_, votes)| *votes)?;
    (votes >= least_votes).then_some(streams)
}

/// The two streams that a square seems to hold, with nothing else.
fn streams_in(square: (Id, u32), arena: &CubeArena, kernel: &Kernel) -> Option<Streams> {
    let (mut headings, mut unknown): (Vec<Heading>, usize) = (Vec::new(), 0);
    let mut unvisited = vec![square];
    while headings.len() + unknown < LEAVES_PER_SAMPLE
        && let Some((id, level)) = unvisited.pop()
    {
        if level > LEAF_LEVEL {
            let live = arena.children(id).into_iter().filter(|child| !child.is_empty());
            unvisited.extend(live.map(|child| (child, level - 1)));
            continue;
        }
        match Heading::of(&Leaf(arena.leaf(id)), kernel) {
            Some(heading) if !heading.is_still() => headings.push(heading),
            None if unknown < MOST_UNKNOWN_LEAVES => unknown += 1,
            _ => return None,
        }
    }
    headings.sort_unstable();
    headings.dedup();
    let both: [Heading; 2] = headings.try_into().ok()?;
    both[0].passes(both[1]).then_some(Streams(both))
}
