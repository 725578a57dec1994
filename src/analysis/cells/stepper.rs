//! Runs a rule on a list of cells, showing the caller every neighbourhood on the way.

use ahash::AHashSet;

use super::cell::Cell;
use crate::geometry::Int;
use crate::rule::{Rule, Transition};
use crate::tiles::JoinedEdges;

/// How far from its first cell an object that lies across an edge is followed.
const MAX_UNFOLDED_RADIUS: i64 = 256;

/// The bits of a neighbourhood at which cells enter, as it slides along a row.
const RIGHT_COLUMN: usize = 0b001_001_001;

/// A rule as it acts from some generation on, which is called time 0.
#[derive(Clone)]
pub(in crate::analysis) struct ListStepper {
    /// From even and from odd times.
    pub(super) transitions: [Transition; 2],
    edges: Option<JoinedEdges>,
    /// 2 if the background flips, so that only every second generation can be compared; else 1.
    pub(in crate::analysis) background_period: usize,
    /// Whether the background is flipped at time 0.
    pub(in crate::analysis) starts_flipped: bool,
}

/// A cell that is alive or has a live neighbour.
pub(in crate::analysis) struct ListedNeighbourhood<'a> {
    pub(in crate::analysis) centre: Cell,
    /// Its index in a [`Transition`].
    pub(in crate::analysis) seen: usize,
    pub(in crate::analysis) is_alive_next: bool,
    /// For each bit that is set in `seen`, that cell's place in the list.
    places: &'a [u32; 9],
    /// The bits of `seen` whose cells may not have been in the neighbourhood that was visited before.
    entered: usize,
}

impl ListedNeighbourhood<'_> {
    pub(in crate::analysis) fn is_alive(&self) -> bool {
        self.seen & Transition::CENTRE != 0
    }

    /// Each live cell's bit in `seen`, and its place in the list.
    pub(in crate::analysis) fn members(&self) -> impl Iterator<Item = (usize, u32)> {
        self.members_among(self.seen)
    }

    /// The place of one live cell, and of each that was not with it in the neighbourhood before.
    #[inline]
    pub(in crate::analysis) fn newcomers(&self) -> (u32, impl Iterator<Item = u32>) {
        // The highest bit of those that have stayed, or else of all.
        let stayed = self.seen & !self.entered;
        let bit = (if stayed != 0 { stayed } else { self.seen } | 1).ilog2() as usize;
        let others = self.members_among(self.seen & self.entered & !(1 << bit));
        (self.places[bit], others.map(|(_, place)| place))
    }

    #[inline]
    fn members_among(&self, mut left: usize) -> impl Iterator<Item = (usize, u32)> {
        std::iter::from_fn(move || {
            let bit = left.trailing_zeros() as usize;
            left &= left.wrapping_sub(1);
            self.places.get(bit).map(|place| (1 << bit, *place))
        })
    }
}

impl ListStepper {
    pub(in crate::analysis) fn new(rule: &Rule, generation: &Int) -> Self {
        let starts_flipped = rule.alternates() && generation.is_odd();
        Self {
            transitions: [starts_flipped, !starts_flipped].map(|odd| rule.transition(odd)),
            edges: rule.grid().map(JoinedEdges::new),
            background_period: if rule.alternates() { 2 } else { 1 },
            starts_flipped,
        }
    }

    pub(in crate::analysis) fn on_infinite_plane(&self) -> Self {
        Self { edges: None, ..self.clone() }
    }

    pub(in crate::analysis) fn is_bounded(&self) -> bool {
        self.edges.is_some()
    }

    pub(in crate::analysis) fn transition(&self, time: usize) -> &Transition {
        &self.transitions[time % 2]
    }

    /// The generation after `cells`, which are those at `time`.
    pub(in crate::analysis) fn step(&self, cells: &[Cell], time: usize) -> Vec<Cell> {
        self.step_visiting(cells, time, |_| {})
    }

    /// As [`ListStepper::step`], and visits the neighbourhoods in reading order.
    pub(in crate::analysis) fn step_visiting(
        &self,
        cells: &[Cell],
        time: usize,
        mut visit: impl FnMut(&ListedNeighbourhood<'_>),
    ) -> Vec<Cell> {
        let transition = self.transition(time);
        let mut next = Vec::with_capacity(cells.len() + cells.len() / 4 + 4);
        // On a grid, the neighbourhood before may have been outside the edges, and not visited.
        let entered = if self.is_bounded() { usize::MAX } else { RIGHT_COLUMN };
        let mut apply = |centre: Cell, seen: usize, places: &[u32; 9]| {
            let is_alive_next = transition.is_alive_next(seen);
            if is_alive_next {
                next.push(centre);
            }
            visit(&ListedNeighbourhood { centre, seen, is_alive_next, places, entered });
        };
        match &self.edges {
            None => scan(cells, apply),
            Some(edges) => {
                let (shown, places_of_shown): (Vec<Cell>, Vec<u32>) =
                    with_images(cells, edges).into_iter().unzip();
                scan(&shown, |centre, seen, places| {
                    if edges.contains(centre.into()) {
                        apply(centre, seen, &places.map(|place| places_of_shown[place as usize]));
                    }
                });
            }
        }
        next
    }

    /// The cells as they would lie on the infinite plane, in one piece if joined edges cut them.
    pub(in crate::analysis) fn unfolded(&self, cells: &[Cell]) -> Option<Vec<Cell>> {
        let (edges, first) = (self.edges.as_ref()?, *cells.first()?);
        let mut missing: AHashSet<Cell> = cells.iter().copied().collect();
        let mut unfolded = Vec::new();
        for radius in 0..=MAX_UNFOLDED_RADIUS {
            let ring = (-radius..=radius).flat_map(|along| {
                [(along, -radius), (along, radius), (-radius, along), (radius, along)]
            });
            let positions = ring.map(|(x, y)| first + Cell::new(x, y));
            unfolded.extend(positions.filter(|at| {
                edges.reached((*at).into()).is_some_and(|at| missing.remove(&at.into()))
            }));
            if missing.is_empty() {
                unfolded.sort_unstable();
                return Some(unfolded);
            }
        }
        None
    }
}

/// Slides a 3x3 window along the rows, jumping over empty space. Three cursors run through the
/// same list: for the row below the window's centre, its own row, and the row above.
#[inline]
fn scan(cells: &[Cell], mut visit: impl FnMut(Cell, usize, &[u32; 9])) {
    const TO_CENTRE: [Cell; 3] = [Cell::new(-1, -1), Cell::new(-1, 0), Cell::new(-1, 1)];
    const END: Cell = Cell(i64::MAX);
    // Where the window's centre is when a cursor's cell enters on the right.
    let entry =
        |row: usize, place: usize| cells.get(place).map_or(END, |cell| *cell + TO_CENTRE[row]);
    let mut cursors = [0; 3];
    let mut entries = [0, 1, 2].map(|row| entry(row, 0));
    let (mut centre, mut seen, mut places) = (END, 0, [0; 9]);
    loop {
        seen = seen << 1 & 0b111_111_111 & !RIGHT_COLUMN;
        centre = match seen {
            0 => entries[0].min(entries[1]).min(entries[2]),
            _ => centre + Cell::new(1, 0),
        };
        if centre == END {
            return;
        }
        for row in 0..3 {
            places[3 * row + 2] = places[3 * row + 1];
            places[3 * row + 1] = places[3 * row];
            if entries[row] == centre {
                seen |= 1 << (3 * row);
                places[3 * row] = cursors[row] as u32;
                cursors[row] += 1;
                entries[row] = entry(row, cursors[row]);
            }
        }
        visit(centre, seen, &places);
    }
}

/// The cells, and their images just outside the edges, each with its place in `cells`.
fn with_images(cells: &[Cell], edges: &JoinedEdges) -> Vec<(Cell, u32)> {
    let mut shown: Vec<(Cell, u32)> = cells.iter().copied().zip(0..).collect();
    for (cell, place) in cells.iter().copied().zip(0..) {
        shown.extend(edges.images(cell.into()).map(|image| (image.into(), place)));
    }
    shown.sort();
    shown.dedup();
    shown
}
