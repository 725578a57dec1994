//! Times the reflections of a tape, and chains them into laps.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use ahash::AHashMap;

use super::lanes::{Lane, Ship, Snapshot};
use crate::analysis::cells::Cell;
use crate::analysis::work::Work;
use crate::error::Result;
use crate::geometry::{Int, Point};

/// A displacement needs so many votes, and so many times those of the next.
const MIN_VOTES: u64 = 5;
const MIN_MAJORITY: u64 = 2;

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
    start: &'a Snapshot,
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
struct Chain<'a> {
    from: &'a Lane,
    to: Lane,
    delay: Int,
    /// Whether it was pieced together from reflections of different ships.
    is_pieced: bool,
}

impl<'a> Reflections<'a> {
    /// `None` if no ship could be told from the others, as in the stream of a gun.
    pub(super) fn new(start: &'a Snapshot) -> Option<Self> {
        let gaps = start.gaps_in_a_run();
        let runs = start.unique_runs(gaps, |_| usize::MAX);
        let (seen, elected) = Default::default();
        (!runs.is_empty()).then_some(Self { start, gaps, runs, seen, elected })
    }

    /// Notes where the runs are in a later generation, and tells whether any is still there.
    pub(super) fn note(&mut self, later: &Snapshot) -> bool {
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
        for Chain { from, to, delay, is_pieced } in self.chains() {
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
    fn chains(&self) -> Vec<Chain<'a>> {
        let mut chains = Vec::new();
        for from in self.seen.keys().copied() {
            let mut visited = BTreeSet::from([from]);
            let mut waiting = VecDeque::from([(from, Int::ZERO)]);
            while let Some((lane, so_far)) = waiting.pop_front() {
                let Some(ways) = self.seen.get(lane) else { continue };
                // A chance match is of a run or two, and so is a short lane inside a reflector.
                let most = ways.values().max().copied().unwrap_or(0);
                for ((to, delay), _) in ways.iter().filter(|(_, count)| 2 * **count > most) {
                    let delay = &so_far + delay;
                    if to.ship == from.ship {
                        let (to, delay) = (to.clone(), delay.clone());
                        chains.push(Chain { from, to, delay, is_pieced: lane != from });
                    }
                    if visited.insert(to) {
                        waiting.push_back((to, delay));
                    }
                }
            }
        }
        chains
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
    snapshot: &Snapshot,
    ship: &Ship,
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
