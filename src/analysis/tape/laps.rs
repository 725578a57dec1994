//! Times the reflections of a tape, and chains them into laps.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use ahash::AHashMap;

use super::lanes::{Lane, ShipKind, TapeSnapshot};
use crate::analysis::cells::Cell;
use crate::analysis::work::Work;
use crate::error::Result;
use crate::geometry::{Int, Point};

/// A displacement needs so many votes, and so many times those of the next.
const MIN_VOTES: u64 = 5;
const MIN_MAJORITY: u64 = 2;

/// A reflection is believed if this many runs show it, or this fraction of those of the best known.
const CONVINCING_RUNS: usize = 4;
const CONVINCING_FRACTION: usize = 8;

/// The work of counting one vote.
const VOTE: u64 = 8;

/// One circuit of a tape.
#[derive(Clone, PartialEq, Eq)]
pub(in crate::analysis) struct Lap {
    pub(in crate::analysis) period: Int,
    pub(in crate::analysis) displacement: Point,
}

/// What has been seen to become of the ships of a `start`.
pub(super) struct Reflections<'a> {
    start: &'a TapeSnapshot,
    gaps: usize,
    /// The lane and timing of each run that the start has only once.
    runs: AHashMap<Vec<Int>, (&'a Lane, &'a Int)>,
    /// From each lane: the lanes that its ships came out on, with the change in their timing. For
    /// each, the most runs that showed it at one time.
    seen: BTreeMap<&'a Lane, BTreeMap<(Lane, Int), usize>>,
    /// The displacement that was voted for, and its votes, for each pair of parallel lanes.
    elected: BTreeMap<(&'a Lane, Lane), Option<(Point, u64)>>,
}

/// A way from one lane to another of the same ships.
struct ReflectionChain<'a> {
    from: &'a Lane,
    to: Lane,
    delay: Int,
    /// Whether it was pieced together from reflections of different ships.
    is_pieced: bool,
}

/// What a reflection does to a ship, apart from which of some parallel lanes it is on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Turn<'a> {
    from: &'a ShipKind,
    to: &'a ShipKind,
    shift: [Int; 2],
    delay: &'a Int,
}

/// From each lane: the lanes that its ships come out on, with the change in their timing.
type Ways<'a> = BTreeMap<&'a Lane, BTreeSet<(&'a Lane, &'a Int)>>;

impl<'a> Reflections<'a> {
    /// `None` if no ship could be told from the others, as in the stream of a gun.
    pub(super) fn new(start: &'a TapeSnapshot) -> Option<Self> {
        let gaps = start.gaps_in_a_run();
        let runs = start.unique_runs(gaps, |_| usize::MAX);
        let (seen, elected) = Default::default();
        (!runs.is_empty()).then_some(Self { start, gaps, runs, seen, elected })
    }

    /// Notes where the runs are in a later generation, and tells whether any is still there.
    pub(super) fn note(&mut self, later: &TapeSnapshot) -> bool {
        let mut counts: BTreeMap<(&'a Lane, &Lane, Int), usize> = BTreeMap::new();
        for (run, to, timing) in later.runs(self.gaps, |_| usize::MAX) {
            if let Some((from, before)) = self.runs.get(&run) {
                *counts.entry((from, to, timing - *before)).or_default() += 1;
            }
        }
        let is_any_left = !counts.is_empty();
        for ((from, to, delay), count) in counts {
            if from != to || !delay.is_zero() {
                let most =
                    self.seen.entry(from).or_default().entry((to.clone(), delay)).or_default();
                *most = count.max(*most);
            }
        }
        is_any_left
    }

    /// The likeliest lap that is longer than `least`, after a run of `time` generations.
    ///
    /// A tape that comes back to its own lane stays where it is, whatever copies it sends elsewhere.
    /// Any other fixes the displacement only across the lanes, and a vote gives the rest.
    pub(super) fn lap(
        &mut self,
        least: &Int,
        time: &Int,
        work: &mut Work<'_>,
    ) -> Result<Option<Lap>> {
        let mut laps: Vec<(Lap, u64)> = Vec::new();
        for ReflectionChain { from, to, delay, is_pieced } in self.chains() {
            let Some((displacement, votes)) = self.displacement(from, &to, work)? else { continue };
            // The ships of a lap fly further by as many periods as the displacement is along the lane.
            let [x, y] = &from.place;
            let (_, periods) = from.ship.reduced(&(&Point::new(x, y) + &displacement));
            let period = delay + periods * from.ship.period;
            // Ships that were followed all the way have flown all of the lap but their first lane.
            if period > *least && (is_pieced || period <= time * 4) {
                laps.push((Lap { period, displacement }, votes));
            }
        }
        let support = |lap: &Lap| laps.iter().filter(|(other, _)| other == lap).count();
        let best =
            laps.iter().max_by_key(|(lap, votes)| (*votes, support(lap), Reverse(&lap.period)));
        Ok(best.map(|(lap, _)| lap.clone()))
    }

    /// Follows the reflections from each lane, breadth first, to the lanes of the same ships.
    fn chains(&self) -> Vec<ReflectionChain<'a>> {
        let mut chains = Vec::new();
        let mut ways = self.believed_ways();
        self.lend_to_parallel_lanes(&mut ways);
        for from in self.seen.keys().copied() {
            let mut visited = BTreeSet::from([from]);
            let mut waiting = VecDeque::from([(from, Int::ZERO)]);
            while let Some((lane, so_far)) = waiting.pop_front() {
                for &(to, delay) in ways.get(lane).into_iter().flatten() {
                    let delay = &so_far + delay;
                    if to.ship == from.ship {
                        let (to, delay) = (to.clone(), delay.clone());
                        chains.push(ReflectionChain { from, to, delay, is_pieced: lane != from });
                    }
                    if visited.insert(to) {
                        waiting.push_back((to, delay));
                    }
                }
            }
        }
        chains
    }

    /// A chance match is of a run or two, and so is a short lane inside a reflector. So a faint
    /// match is believed only where it leads from one convincing match to another.
    fn believed_ways(&self) -> Ways<'_> {
        let best = self.seen.values().flat_map(BTreeMap::values).max().copied().unwrap_or(0);
        let needed = CONVINCING_RUNS.min(best / CONVINCING_FRACTION);
        let (mut convincing, mut faint) = (Vec::new(), Vec::new());
        for (&from, seen) in &self.seen {
            let most = seen.values().max().copied().unwrap_or(0);
            for ((to, delay), count) in seen.iter().filter(|(_, count)| 2 * **count > most) {
                if *count >= needed { &mut convincing } else { &mut faint }.push((from, to, delay));
            }
        }
        let joined: BTreeSet<(&Lane, &Lane)> =
            convincing.iter().map(|&(from, to, _)| (from, to)).collect();
        let (left, entered): (BTreeSet<&Lane>, BTreeSet<&Lane>) = joined.iter().copied().unzip();
        faint.retain(|&(from, to, _)| {
            entered.contains(from) && left.contains(to) && !joined.contains(&(to, from))
        });
        let mut ways = Ways::new();
        for (from, to, delay) in convincing.into_iter().chain(faint) {
            ways.entry(from).or_default().insert((to, delay));
        }
        ways
    }

    /// The lanes of a wide tape are turned alike, but each may be recognisable at only one of its
    /// ends. So a turn that two lanes share is taken to join any lanes that lie as they do.
    fn lend_to_parallel_lanes<'b>(&'b self, ways: &mut Ways<'b>) {
        let mut turns: BTreeMap<Turn<'b>, usize> = BTreeMap::new();
        for (&from, onward) in &*ways {
            for &(to, delay) in onward {
                let shift = [0, 1].map(|axis| &to.place[axis] - &from.place[axis]);
                *turns.entry(Turn { from: &from.ship, to: &to.ship, shift, delay }).or_default() +=
                    1;
            }
        }
        for (turn, _) in turns.iter().filter(|(_, lanes)| **lanes > 1) {
            for from in self.start.lanes.keys().filter(|lane| lane.ship == *turn.from) {
                let place = [0, 1].map(|axis| &from.place[axis] + &turn.shift[axis]);
                let image = Lane { ship: turn.to.clone(), place };
                if let Some((to, _)) = self.start.lanes.get_key_value(&image) {
                    ways.entry(from).or_default().insert((to, turn.delay));
                }
            }
        }
    }

    /// How far the pattern moves if a lap leads from one lane to the other, with the votes for that.
    fn displacement(
        &mut self,
        from: &'a Lane,
        to: &Lane,
        work: &mut Work<'_>,
    ) -> Result<Option<(Point, u64)>> {
        if from == to {
            return Ok(Some((Point::default(), u64::MAX)));
        }
        let key = (from, to.clone());
        if !self.elected.contains_key(&key) {
            let across = Point::new(&to.place[0] - &from.place[0], &to.place[1] - &from.place[1]);
            self.elected.insert(key.clone(), vote(self.start, &from.ship, &across, work)?);
        }
        Ok(self.elected[&key].clone())
    }
}

/// The commonest offset between equal objects, among the offsets that differ from `across` by a
/// flight of the `ship`. A ship that builds its own reflectors has old and new ones side by side.
fn vote(
    snapshot: &TapeSnapshot,
    ship: &ShipKind,
    across: &Point,
    work: &mut Work<'_>,
) -> Result<Option<(Point, u64)>> {
    let mut on_lane: AHashMap<(&[Cell], [Int; 2]), Vec<&Point>> = AHashMap::new();
    for placed in &snapshot.standing {
        let key = (&placed.part.orbit.phases[0][..], ship.reduced(&placed.origin).0);
        on_lane.entry(key).or_default().push(&placed.origin);
    }
    let mut votes: AHashMap<Point, u64> = AHashMap::new();
    for placed in &snapshot.standing {
        let key = (&placed.part.orbit.phases[0][..], ship.reduced(&(&placed.origin + across)).0);
        let copies = on_lane.get(&key).map_or(&[][..], Vec::as_slice);
        if !work.spend(VOTE * (1 + copies.len() as u64))? {
            return Ok(None);
        }
        for copy in copies {
            *votes.entry(*copy - &placed.origin).or_default() += 1;
        }
    }
    // The two ends of a loop may be alike too, but they are its whole length apart.
    let is_near = |offset: &Point| offset.x.abs().max(offset.y.abs()) * 2 < snapshot.width;
    let mut ranked: Vec<(Point, u64)> =
        votes.into_iter().filter(|(offset, _)| is_near(offset)).collect();
    ranked.sort_unstable_by_key(|(_, votes)| Reverse(*votes));
    let needed = ranked.get(1).map_or(0, |(_, votes)| votes * MIN_MAJORITY).max(MIN_VOTES);
    Ok(ranked.into_iter().next().filter(|(_, votes)| *votes >= needed))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::Universe;

    /// The period that some reflections give, among three lanes each way. Each is from a lane, to a
    /// lane, with a delay and the runs that showed it.
    fn period(seen: &[(usize, usize, i64, usize)]) -> Option<Int> {
        let mut all = Universe::load("b!").unwrap();
        for (glider, first) in [("bo$2bo$3o!", 0), ("3o$o$bo!", 500)] {
            let glider = Universe::load(glider).unwrap();
            for x in [first, first + 100, first + 200] {
                let more = all.pattern().union(&glider.pattern().shift(x, 0)).unwrap();
                all = all.with_cells(more).unwrap();
            }
        }
        let work = &mut Work::new(all.pattern().control(), u64::MAX);
        let start = TapeSnapshot::of(&all, work).unwrap().unwrap();
        let lanes: Vec<&Lane> = start.lanes.keys().collect();
        let (runs, elected) = Default::default();
        let mut found =
            Reflections { start: &start, gaps: 0, runs, seen: BTreeMap::new(), elected };
        for &(from, to, delay, runs) in seen {
            found
                .seen
                .entry(lanes[from])
                .or_default()
                .insert((lanes[to].clone(), delay.into()), runs);
        }
        found.lap(&Int::ZERO, &Int::ONE, work).unwrap().map(|lap| lap.period)
    }

    #[test]
    fn a_turn_that_two_lanes_share_serves_a_third() {
        let back = (5, 2, 3000, 50);
        assert_eq!(period(&[(0, 3, 1000, 50), (1, 4, 1000, 50), back]), Some(4000.into()));
        assert_eq!(period(&[(0, 3, 1000, 50), (1, 4, 1001, 50), back]), None);
    }

    #[test]
    fn a_chance_match_closes_no_lap_beside_a_reflection_that_is_well_known() {
        assert_eq!(period(&[(0, 3, 1000, 1), (3, 0, 3000, 1)]), Some(4000.into()));
        assert_eq!(period(&[(0, 3, 1000, 50), (3, 0, 3000, 1)]), None);
    }

    #[test]
    fn a_faint_match_joins_two_reflections_that_are_well_known() {
        let seen = [(0, 3, 1000, 50), (3, 4, 7, 1), (4, 0, 3000, 50)];
        assert_eq!(period(&seen), Some(4007.into()));
    }
}
