//! Finds a small pattern to analyse in place of a gun or puffer that has run for very long.
//!
//! A long stream is the same few squares over and over, so the squares that occur only a few times
//! are its ends and the bystanders. What lies around those is an *excerpt*, in which the cores are
//! found as in any small pattern. Then time is turned back: each core moves back along its path,
//! and so does all that it did not emit in that time. One jump confirms that this *predecessor*
//! becomes the pattern, and from then on whatever is true of the one is true of the other.

use ahash::AHashSet;

use super::ash::{Census, Placed, Separator};
use super::cells::{Cell, ListStepper, Listing};
use super::emitter::{Emitter, EmitterCore, Pieces};
use super::linear::LinearGrowth;
use super::numbers::{lcm_of, quotient};
use super::parts::ExploredParts;
use super::split::SplitPattern;
use super::work::{StepCost, Work};
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::universe::{Pattern, Universe};

/// A smaller pattern is analysed as it is.
const MIN_POPULATION: i64 = 1 << 13;

/// A leaf is rare if it occurs no more often than this.
const MAX_COPIES: usize = 8;

/// With more rare leaves, a pattern is no stream with a few ends.
const MAX_RARE_LEAVES: usize = 1 << 13;

const MAX_EXCERPT_CELLS: u64 = 1 << 19;

/// Excerpts to try: how far each reaches from the rare leaves, as a power of two, and its horizon.
const EXCERPTS: [(u32, usize); 3] = [(7, 32), (9, 192), (11, 768)];

/// An excerpt must run as it does in the whole for this many times its reach.
const CHECKED_REACHES: i64 = 32;

/// How many periods of its own output a core is turned back with.
const SETTLING_PERIODS: i64 = 2;

/// Populations of a wick are watched on the tree, for this many generations.
const WICK_WINDOW: usize = 1 << 9;

/// What stands in for a pattern.
pub(super) enum StandIn {
    /// An earlier generation.
    Predecessor(Universe),
    /// The pattern without most of its output, which may or may not matter to its fate.
    Excerpt(Universe),
    /// A wickstretcher cannot run without its wick, so it was looked at in place.
    Wickstretcher(Box<Emitter>),
}

/// The surroundings of the rare leaves.
struct Surroundings {
    listing: Listing,
    /// The squares of side 2^`reach` that have a rare leaf or touch one that has, by their places.
    near: AHashSet<Point>,
    reach: u32,
}

impl StandIn {
    pub(super) fn find(universe: &Universe, work: &mut Work<'_>) -> Result<Option<Self>> {
        let pattern = universe.pattern();
        if universe.rule().grid().is_some() || pattern.population() < MIN_POPULATION {
            return Ok(None);
        }
        let rare = pattern.tree().rare_leaves(MAX_COPIES, MAX_RARE_LEAVES, pattern.control())?;
        let Some(rare) = rare.filter(|rare| !rare.is_empty()) else { return Ok(None) };
        let mut separator = Separator::new(universe.rule(), universe.generation());
        for (reach, horizon) in EXCERPTS {
            let Some(around) = Surroundings::of(universe, &rare, reach, work)? else { break };
            let Some(groups) = separator.group_with_sparks(&around.listing.cells, horizon, work)?
            else {
                break;
            };
            let groups: Vec<Vec<Cell>> = groups
                .into_iter()
                .filter(|group| group.iter().any(|cell| around.is_near(*cell)))
                .collect();
            let cells = around.listing.pattern(&groups.concat(), pattern.context())?;
            let excerpt = universe.with_cells(cells)?;
            let span = Int::power_of_two(reach) * CHECKED_REACHES;
            if runs_as_in(&excerpt, universe, &span, work)? {
                let Some(split) = SplitPattern::of(&excerpt, [&span, &span], work)? else {
                    continue;
                };
                let periods = split.periodic.iter().map(|placed| placed.part.orbit.period().into());
                let period = lcm_of(periods);
                let Some(parts) = ExploredParts::explore(split, work)? else { continue };
                if parts.emitters().next().is_none() {
                    break;
                }
                if let Some(earlier) = predecessor(universe, &excerpt, &parts, horizon, work)? {
                    return Ok(Some(Self::Predecessor(earlier)));
                }
                if is_rest_steady(&excerpt, universe, &period, work)? {
                    return Ok(Some(Self::Excerpt(excerpt)));
                }
            } else if reach > EXCERPTS[0].0
                && let Some(emitter) =
                    wickstretcher(universe, &around, groups, &mut separator, work)?
            {
                return Ok(Some(Self::Wickstretcher(Box::new(emitter))));
            }
        }
        Ok(None)
    }
}

impl Surroundings {
    /// `None` if they are too large, or so much of the pattern that nothing is gained.
    fn of(
        universe: &Universe,
        rare: &[Point],
        reach: u32,
        work: &mut Work<'_>,
    ) -> Result<Option<Self>> {
        let with_neighbours = |places: &AHashSet<Point>| -> AHashSet<Point> {
            let steps = || (0..9).map(|at| Point::new(at % 3 - 1, at / 3 - 1));
            places.iter().flat_map(|place| steps().map(move |step| place + &step)).collect()
        };
        let near =
            with_neighbours(&rare.iter().map(|corner| corner.map(|at| at >> reach)).collect());
        let mut places: Vec<Point> = with_neighbours(&near).into_iter().collect();
        places.sort_unstable_by(Point::reading_order);
        let (pattern, side) = (universe.pattern(), Int::power_of_two(reach));
        let mut cells = Pattern::empty(pattern.context());
        for row in places.chunk_by(|one, next| one.y == next.y && &one.x + 1 == next.x) {
            let Point { x, y } = row[0].map(|at| at << reach);
            cells = cells.union(&pattern.crop(&Rect::new(x, y, &side * row.len(), &side))?)?;
            if !work.spend(1 << 12)? || cells.population() * 2 > pattern.population() {
                return Ok(None);
            }
        }
        let listing = Listing::of(&universe.with_cells(cells)?, MAX_EXCERPT_CELLS)?;
        Ok(listing.map(|listing| Self { listing, near, reach }))
    }

    /// The other cells are a margin, in which objects may have been cut.
    fn is_near(&self, cell: Cell) -> bool {
        self.near.contains(&self.listing.position(cell).map(|at| at >> self.reach))
    }
}

/// Whether the cells of an excerpt are all in the whole, at some times up to `span`.
fn runs_as_in(
    excerpt: &Universe,
    whole: &Universe,
    span: &Int,
    work: &mut Work<'_>,
) -> Result<bool> {
    for time in [span >> 4, span.clone()] {
        let (Some(excerpt), Some(whole)) = (work.jump(excerpt, &time)?, work.jump(whole, &time)?)
        else {
            return Ok(false);
        };
        if !excerpt.pattern().difference(whole.pattern())?.is_empty() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether what the excerpt leaves out has the same population after some of its `period`s.
fn is_rest_steady(
    excerpt: &Universe,
    whole: &Universe,
    period: &Int,
    work: &mut Work<'_>,
) -> Result<bool> {
    let rest = |excerpt: &Universe, whole: &Universe| {
        whole.pattern().population() - excerpt.pattern().population()
    };
    let time = period << 12u32.saturating_sub(period.bits());
    let later = work.jump(excerpt, &time)?.zip(work.jump(whole, &time)?);
    Ok(later.is_some_and(|(later, later_whole)| rest(&later, &later_whole) == rest(excerpt, whole)))
}

/// A small pattern that becomes the whole, if all the cores have run for about equally long.
fn predecessor(
    whole: &Universe,
    excerpt: &Universe,
    parts: &ExploredParts,
    horizon: usize,
    work: &mut Work<'_>,
) -> Result<Option<Universe>> {
    let period = lcm_of(parts.emitters().map(|(_, emitter)| Int::from(emitter.common_period())));
    // Output can swing in step, so the gain is measured from this very phase.
    let mut gain = Int::ZERO;
    for (alone, emitter) in parts.emitters() {
        let own = Int::from(emitter.common_period());
        let settling =
            &own * (quotient(&(emitter.state.generation() - alone.generation()), &own) + 1);
        let Some(steady) = work.jump(alone, &settling)? else { return Ok(None) };
        let Some(later) = work.jump(&steady, &own)? else { return Ok(None) };
        gain += (later.pattern().population() - steady.pattern().population())
            * quotient(&period, &own);
    }
    // A predecessor must not be from before the cores had formed, so it keeps some of the output.
    for kept in [2, 8] {
        let emitted = whole.pattern().population() - excerpt.pattern().population() * kept;
        if gain < 1 || emitted < 1 {
            break;
        }
        let time = quotient(&(emitted * &period), &gain) >> 1 << 1;
        if let Some(earlier) = turn_back(whole, parts, &time, horizon, work)?
            && let Some(again) = work.jump(&earlier, &time)?
            && again.pattern().same_cells(whole.pattern())?
        {
            return Ok(Some(earlier));
        }
    }
    Ok(None)
}

/// The whole as it would have been `time` generations ago, had nothing met since.
fn turn_back(
    whole: &Universe,
    parts: &ExploredParts,
    time: &Int,
    horizon: usize,
    work: &mut Work<'_>,
) -> Result<Option<Universe>> {
    let context = whole.pattern().context();
    let (mut earlier, mut rest) = (Pattern::empty(context), whole.pattern().clone());
    let generation = whole.generation() - time;
    for (alone, emitter) in parts.emitters() {
        let Some(EmitterCore { period, displacement, .. }) = &emitter.core else { return Ok(None) };
        let (periods, phase) = (-time).div_mod_floor(&(*period).into()).expect("a period is not 0");
        // Run for a while, a core has behind it the output that is still settling.
        let (periods, phase) =
            (periods - SETTLING_PERIODS, phase + Int::from(*period) * SETTLING_PERIODS);
        let Some(in_phase) = work.jump(alone, &phase)? else { return Ok(None) };
        let Point { x, y } = displacement.to_point().map(|moved| moved * &periods);
        let core = whole.with_cells(in_phase.pattern().shift(x, y))?.with_generation(&generation);
        let Some(with_output) = work.jump(&core, time)? else { return Ok(None) };
        earlier = earlier.union(core.pattern())?;
        rest = rest.difference(with_output.pattern())?;
    }
    let Some(listing) = Listing::of(&whole.with_cells(rest)?, MAX_EXCERPT_CELLS)? else {
        return Ok(None);
    };
    let mut separator = Separator::new(whole.rule(), whole.generation());
    let separation = separator.separate(&listing.cells, horizon.max(EXCERPTS[1].1), work)?;
    let Some(rest) = separation.filter(|rest| rest.active.is_empty()) else { return Ok(None) };
    let rest = Placed::pattern_at(&Placed::all(rest.periodic, &listing), &-time, context)?;
    Ok(Some(whole.with_cells(earlier.union(&rest)?)?.with_generation(generation)))
}

/// Looks for a moving tip among the `groups`, of which all that are active must be cut wicks.
fn wickstretcher(
    whole: &Universe,
    around: &Surroundings,
    groups: Vec<Vec<Cell>>,
    separator: &mut Separator,
    work: &mut Work<'_>,
) -> Result<Option<Emitter>> {
    let (wicks, others): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|group| group.iter().any(|cell| !around.is_near(*cell)));
    let others = separator.recognise(others, EXCERPTS[1].1, work)?;
    if !others.active.is_empty() {
        return Ok(None);
    }
    let (mut state, cost) = (whole.clone(), StepCost::of(whole));
    let mut populations = Vec::new();
    for _ in 0..WICK_WINDOW {
        let gain = (state.pattern().population() - whole.pattern().population()).to::<i32>();
        let (Some(gain), Some(next)) =
            (gain, work.advance(&state, &Int::ONE, cost.of_repeated(1))?)
        else {
            return Ok(None);
        };
        populations.push(gain.into());
        state = next;
    }
    let Some(growth) = LinearGrowth::of(&populations) else { return Ok(None) };
    let stepper = ListStepper::new(whole.rule(), whole.generation());
    let mut motions = Vec::new();
    for wick in &wicks {
        let mut tips = Pieces::tips(wick);
        tips.pieces.retain(|tip| tip.iter().all(|cell| around.is_near(*cell)));
        // What happens at a cut must not reach a tip in three periods.
        motions.extend(tips.recurrence(
            &around.listing.cells,
            1..=1 << around.reach >> 3,
            &stepper,
            work,
        )?);
    }
    motions.dedup();
    let is_alone = others.periodic.is_empty();
    Ok(match motions[..] {
        [(period, displacement)] => {
            let core = EmitterCore { period, displacement, output: is_alone.then(Census::default) };
            Some(Emitter::estimated(whole, growth, Some(core)))
        }
        _ => None,
    })
}
