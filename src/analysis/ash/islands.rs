//! Divides a part into its objects: the least groups of islands that each run alone as they do
//! in the whole.
//!
//! An island is a set of cells that touch, within a phase or from one phase to the next. Islands
//! can depend on each other in one way only: a dead cell between them stays dead, but would be
//! born if it saw only some of them. Each such cell is a [`Bond`].

use crate::analysis::cells::{Cell, ListStepper, Orbit, UnionFind};
use crate::analysis::memory::LazyReservation;
use crate::control::Control;
use crate::error::Result;
use crate::rule::Transition;

/// Dividing is graph colouring, so it needs a bound. Islands that outlast it count as one object.
const MAX_TRIALS: u32 = 1 << 20;

/// A cell's set, and its share of the bonds, which are fewer but larger.
const BYTES_PER_CELL: u64 = 16;

/// A dead cell that must stay dead whichever islands are taken away.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Bond {
    /// Each island that it sees, in order, with that island's bits of the neighbourhood.
    shares: Vec<(u32, usize)>,
    is_at_odd_time: bool,
}

impl Bond {
    fn new(shares: impl Iterator<Item = (u32, usize)>, is_at_odd_time: bool) -> Self {
        let mut shares: Vec<_> = shares.collect();
        shares.sort_unstable();
        shares.dedup_by(|later, kept| {
            kept.1 |= if later.0 == kept.0 { later.1 } else { 0 };
            later.0 == kept.0
        });
        Self { shares, is_at_odd_time }
    }

    /// The bond as it is when islands are renamed, merged, or (for `None`) taken away.
    fn renamed(&self, mut name: impl FnMut(u32) -> Option<u32>) -> Self {
        let shares = self.shares.iter().filter_map(|(island, bits)| Some((name(*island)?, *bits)));
        Self::new(shares, self.is_at_odd_time)
    }

    fn transition<'a>(&self, stepper: &'a ListStepper) -> &'a Transition {
        stepper.transition(self.is_at_odd_time.into())
    }

    /// Whether the cell stays dead beside each island alone.
    fn holds_apart(&self, stepper: &ListStepper) -> bool {
        self.shares.iter().all(|(_, bits)| !self.transition(stepper).is_alive_next(*bits))
    }

    /// Whether any choice among the islands would give a birth.
    fn binds(&self, stepper: &ListStepper) -> bool {
        (1..1 << self.shares.len()).any(|choice: u32| {
            let chosen = self.shares.iter().zip(0..).filter(|(_, place)| choice >> place & 1 == 1);
            self.transition(stepper).is_alive_next(chosen.map(|((_, bits), _)| bits).sum())
        })
    }
}

/// The first phase of each of the orbit's objects.
pub(super) fn objects(
    orbit: &Orbit,
    stepper: &ListStepper,
    control: &Control,
) -> Result<Vec<Vec<Cell>>> {
    let mut memory = LazyReservation::default();
    memory.cover(orbit.phases.iter().map(Vec::len).sum(), BYTES_PER_CELL, control)?;
    let (mut islands, bonds) = islands(orbit, stepper, control)?;
    // Every island has cells in the first phase, and the least of them is its name.
    let first_phase = &orbit.phases[0];
    let names: Vec<u32> =
        (0..first_phase.len() as u32).filter(|cell| islands.find(*cell) == *cell).collect();
    let mut undivided = vec![(names, bonds)];
    while let Some((names, bonds)) = undivided.pop() {
        control.check()?;
        let groups = divide(names.len(), &renumbered(&bonds, &names), stepper);
        if groups.iter().all(|group| *group == groups[0]) {
            for name in &names {
                islands.join(names[0], *name);
            }
            continue;
        }
        let mut divided: Vec<(Vec<u32>, Vec<Bond>)> = Vec::new();
        divided.resize_with(names.len(), Default::default);
        let group_of = |island: u32| names.binary_search(&island).ok().map(|at| groups[at]);
        for (name, group) in names.iter().zip(&groups) {
            divided[*group as usize].0.push(*name);
        }
        for bond in &bonds {
            for (group, _) in bond.renamed(group_of).shares {
                let within =
                    bond.renamed(|island| (group_of(island) == Some(group)).then_some(island));
                divided[group as usize].1.extend(Some(within).filter(|bond| bond.binds(stepper)));
            }
        }
        undivided.extend(divided.into_iter().filter(|(names, _)| names.len() > 1));
    }
    Ok(islands.gather((0..).zip(first_phase.iter().copied())))
}

/// Joins the cells of all phases, numbered in order, into islands, and finds the bonds between them.
fn islands(
    orbit: &Orbit,
    stepper: &ListStepper,
    control: &Control,
) -> Result<(UnionFind, Vec<Bond>)> {
    let total: usize = orbit.phases.iter().map(Vec::len).sum();
    let mut islands = UnionFind::new(total);
    let mut start = 0;
    for (time, phase) in orbit.phases.iter().enumerate() {
        control.check()?;
        // The last phase is followed by the first, whose cells come in the same order if moved.
        let mut child = ((start as usize + phase.len()) % total) as u32;
        stepper.step_visiting(phase, time, |neighbourhood| {
            let mut members = neighbourhood.members().map(|(_, place)| start + place);
            if neighbourhood.is_alive_next {
                members.for_each(|member| _ = islands.join(child, member));
                child += 1;
            } else if neighbourhood.is_alive()
                && let Some(first) = members.next()
            {
                members.for_each(|member| _ = islands.join(first, member));
            }
        });
        start += phase.len() as u32;
    }
    let mut bonds = Vec::new();
    start = 0;
    for (time, phase) in orbit.phases.iter().enumerate() {
        control.check()?;
        stepper.step_visiting(phase, time, |neighbourhood| {
            if !neighbourhood.is_alive()
                && !neighbourhood.is_alive_next
                && neighbourhood.seen.count_ones() > 1
            {
                let shares =
                    neighbourhood.members().map(|(bit, place)| (islands.find(start + place), bit));
                bonds.extend(
                    Some(Bond::new(shares, time % 2 == 1)).filter(|bond| bond.binds(stepper)),
                );
            }
        });
        start += phase.len() as u32;
    }
    bonds.sort_unstable();
    bonds.dedup();
    Ok((islands, bonds))
}

/// The bonds with each island called by its place among `names`.
fn renumbered(bonds: &[Bond], names: &[u32]) -> Vec<Bond> {
    let place = |island: u32| names.binary_search(&island).ok().map(|place| place as u32);
    bonds.iter().map(|bond| bond.renamed(place)).collect()
}

/// Gives each of `count` islands a group, below `count`, such that every group runs alone. They
/// all get the same one only if there is no other way.
fn divide(count: usize, bonds: &[Bond], stepper: &ListStepper) -> Vec<u32> {
    let groups = |sets: &mut UnionFind| {
        (0..count as u32).map(|island| sets.find(island)).collect::<Vec<u32>>()
    };
    let mut clusters = UnionFind::new(count);
    for bond in bonds {
        bond.shares.iter().for_each(|(island, _)| _ = clusters.join(bond.shares[0].0, *island));
    }
    let clusters = groups(&mut clusters);
    if clusters.iter().any(|cluster| *cluster != 0) {
        return clusters;
    }
    // Two islands that alone hold a bond have no choice. Merging them may leave more such pairs.
    let mut units = UnionFind::new(count);
    let mut has_merged = true;
    while std::mem::take(&mut has_merged) {
        for bond in bonds {
            let bond = bond.renamed(|island| Some(units.find(island)));
            if let [(one, _), (other, _)] = bond.shares[..]
                && !bond.holds_apart(stepper)
            {
                has_merged |= units.join(one, other);
            }
        }
    }
    let units = groups(&mut units);
    let mut names = units.clone();
    names.sort_unstable();
    names.dedup();
    let place = |island: u32| names.binary_search(&units[island as usize]).ok().map(|at| at as u32);
    let bonds: Vec<Bond> = bonds.iter().map(|bond| bond.renamed(place)).collect();
    if bonds.iter().all(|bond| bond.holds_apart(stepper)) {
        return units;
    }
    let colours = colour(names.len(), &bonds, stepper);
    (0..count as u32).map(|island| place(island).map_or(0, |unit| colours[unit as usize])).collect()
}

/// Colours the units with as few colours as will do, from two up, by backtracking. All get colour
/// 0 if none will.
fn colour(count: usize, bonds: &[Bond], stepper: &ListStepper) -> Vec<u32> {
    let mut completed_by: Vec<Vec<&Bond>> = vec![Vec::new(); count];
    for bond in bonds {
        completed_by[bond.shares[bond.shares.len() - 1].0 as usize].push(bond);
    }
    let mut trials = 0..MAX_TRIALS;
    for palette in 2..count as u32 {
        // Each unit's colour, and how many are in use up to it. A new colour is always the next.
        let mut chosen: Vec<(u32, u32)> = vec![(0, 1)];
        let mut next = 0;
        while trials.next().is_some()
            && let Some(&(_, in_use)) = chosen.last()
        {
            if chosen.len() == count && in_use > 1 {
                return chosen.into_iter().map(|(colour, _)| colour).collect();
            }
            if chosen.len() == count || next > in_use || next == palette {
                next = chosen.pop().map_or(0, |(colour, _)| colour + 1);
                continue;
            }
            chosen.push((next, in_use.max(next + 1)));
            let colour_of = |unit: u32| Some(chosen[unit as usize].0);
            if completed_by[chosen.len() - 1]
                .iter()
                .all(|bond| bond.renamed(colour_of).holds_apart(stepper))
            {
                next = 0;
            } else {
                chosen.pop();
                next += 1;
            }
        }
    }
    vec![0; count]
}
