//! Finds the period of a large gun or rake by looking only at a box that moves with it.
//!
//! The box is the pattern's own at the start, and has the velocity of most of its objects. Once the
//! first output has left, what is in the box recurs with the core's period. That takes few steps on
//! the tree, where watching the populations takes every generation of several periods.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::ash::{Census, Placed, Separation, Separator};
use super::cells::{Cell, Listing};
use super::emitter::{HORIZONS, probation};
use super::numbers::{lcm, quotient};
use super::split::SplitPattern;
use super::strides::times_of_equal_key;
use super::work::{StepCost, Work};
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::universe::{Pattern, Universe};

const MAX_CELLS: u64 = 1 << 18;

/// The objects that give the velocity have periods up to this.
const VELOCITY_HORIZON: usize = 16;

/// Room round the first generation, for the core's other phases.
const MARGIN: i64 = 128;

/// A long jump is priced as one of this length, since a gun or rake soon has nothing new to solve.
const PRICED_JUMP: u64 = 1 << 10;

/// What a pattern is, if its box recurs.
pub(super) enum Framed {
    Emitter(Box<FramedEmitter>),
    /// Nothing more leaves the box. Its contents are the one active part.
    Parts(Box<SplitPattern>),
}

pub(super) struct FramedEmitter {
    pub(super) period: Int,
    pub(super) displacement: Point,
    /// What leaves the box in a period.
    pub(super) output: Census,
    /// The latest generation that is known to agree.
    pub(super) checked_to: Int,
}

/// A box that moves by `displacement` in each `tick` of so many generations.
struct MovingFrame {
    /// Where it is at generation `start`.
    bounds: Rect,
    start: Int,
    tick: u64,
    displacement: Point,
}

pub(super) fn find_in_frame(start: &Universe, work: &mut Work<'_>) -> Result<Option<Framed>> {
    let Some(frame) = MovingFrame::of(start, work)? else { return Ok(None) };
    let wait = frame.whole_ticks(&probation(start));
    let Some(mature) = jump(start, &wait, work)? else { return Ok(None) };
    let found = work.within(work.left() / 4, |work| frame.recurrence(&mature, work))?;
    let Some([before, after]) = found else { return Ok(None) };
    let Some(output) = frame.output([&before, &after], work)? else { return Ok(None) };
    let period = after.generation() - before.generation();
    let periods = output.objects().filter_map(|(object, _)| object.motion());
    let common = periods.fold(period.clone(), |common, (own, _)| lcm(&common, &own));
    let span = &common << wait.bits().saturating_sub(common.bits() - 1);
    let Some(checked_to) = frame.stays_regular(&before, &span, work)? else { return Ok(None) };
    if output.is_empty() {
        let split = frame.split(&before, checked_to, work)?;
        return Ok(split.map(|split| Framed::Parts(Box::new(split))));
    }
    let displacement = &frame.place(&after).corner() - &frame.place(&before).corner();
    Ok(Some(Framed::Emitter(Box::new(FramedEmitter { period, displacement, output, checked_to }))))
}

impl MovingFrame {
    fn of(start: &Universe, work: &mut Work<'_>) -> Result<Option<Self>> {
        let rule = start.rule();
        let bounds =
            start.pattern().bounds().filter(|_| rule.grid().is_none() && !rule.alternates());
        let Some(bounds) = bounds else { return Ok(None) };
        let Some((_, objects)) = separate(start, VELOCITY_HORIZON, work)? else { return Ok(None) };
        let mut cells_by_velocity: BTreeMap<(i64, Cell), usize> = BTreeMap::new();
        for (_, part) in &objects.periodic {
            let (period, [dx, dy]) =
                (part.orbit.period() as i64, part.orbit.displacement.coordinates());
            let common = period.gcd(&dx).gcd(&dy);
            let velocity = (period / common, Cell::new(dx / common, dy / common));
            *cells_by_velocity.entry(velocity).or_default() += part.orbit.phases[0].len();
        }
        let commonest = cells_by_velocity.into_iter().max_by_key(|(_, cells)| *cells);
        let (tick, displacement) = commonest.map_or((1, Cell::default()), |(velocity, _)| velocity);
        Ok(Some(Self {
            bounds: bounds.grown(MARGIN),
            start: start.generation().clone(),
            tick: tick as u64,
            displacement: displacement.to_point(),
        }))
    }

    fn ticks_in(&self, generations: &Int) -> Int {
        quotient(generations, &self.tick.into())
    }

    /// At least so many generations: a power of two ticks, which is the quickest kind of jump.
    fn whole_ticks(&self, generations: &Int) -> Int {
        Int::from(self.tick) << self.ticks_in(generations).bits()
    }

    /// Where the box is in this generation.
    fn place(&self, state: &Universe) -> Rect {
        let ticks = self.ticks_in(&(state.generation() - &self.start));
        let Point { x, y } = &self.bounds.corner() + &self.displacement.map(|moved| moved * &ticks);
        Rect { x, y, ..self.bounds.clone() }
    }

    /// The cells in the box, measured from its corner.
    fn inside(&self, state: &Universe) -> Result<Pattern> {
        let place = self.place(state);
        Ok(state.pattern().crop(&place)?.shift(-place.x, -place.y))
    }

    /// The other cells, measured likewise.
    fn outside(&self, state: &Universe) -> Result<Universe> {
        let place = self.place(state);
        state.with_cells(state.pattern().erase(&place)?.shift(-place.x, -place.y))
    }

    /// The `first` generation, and the next that has the same in the box.
    fn recurrence(&self, first: &Universe, work: &mut Work<'_>) -> Result<Option<[Universe; 2]>> {
        let cost = StepCost::of(first);
        let advance = |state: &mut Universe, ticks: u64, work: &mut Work<'_>| {
            let generations = ticks * self.tick;
            let later = work.advance(state, &generations.into(), cost.of_repeated(generations))?;
            Result::Ok(later.map(|later| *state = later).is_some())
        };
        let key = |state: &Universe| {
            let inside = self.inside(state)?;
            Result::Ok((inside.fingerprint(), inside.bounds().map(|bounds| bounds.corner())))
        };
        let found = times_of_equal_key(first, key, advance, |_, _, _| Ok(true), work)?;
        let Some([then, now]) = found else { return Ok(None) };
        let mut later = first.clone();
        if !advance(&mut later, now - then, work)? {
            return Ok(None);
        }
        Ok(self.inside(first)?.same_cells(&self.inside(&later)?)?.then(|| [first.clone(), later]))
    }

    /// The objects that the outside gains. Whatever else is there, cut by the box, must be the same.
    fn output(&self, states: [&Universe; 2], work: &mut Work<'_>) -> Result<Option<Census>> {
        let mut pair = [self.outside(states[0])?, self.outside(states[1])?];
        // Seen from the box a stream stands still, so with no bystanders only its far end is new.
        let [earlier, later] = [pair[0].pattern(), pair[1].pattern()];
        let [lost, gained] = [earlier.difference(later)?, later.difference(earlier)?];
        if lost.is_empty() {
            pair = [pair[0].with_cells(lost)?, pair[1].with_cells(gained)?];
        }
        let [before, after] = pair;
        let separator = Separator::new(before.rule(), before.generation());
        for horizon in HORIZONS {
            let both = separate(&before, horizon, work)?.zip(separate(&after, horizon, work)?);
            let Some(((listed, before), (listed_after, after))) = both else { break };
            if listed.is_to_scale() && listed_after.is_to_scale() && before.active == after.active {
                let census = |objects| separator.census(objects, work.control());
                return Ok(census(&after)?.since(&census(&before)?));
            }
        }
        Ok(None)
    }

    /// Runs for a `span` twice, and gives the generation reached if the box is back and the
    /// population gains the same each time.
    fn stays_regular(
        &self,
        first: &Universe,
        span: &Int,
        work: &mut Work<'_>,
    ) -> Result<Option<Int>> {
        let Some(second) = jump(first, span, work)? else { return Ok(None) };
        let Some(third) = jump(&second, span, work)? else { return Ok(None) };
        let [one, two, three] = [first, &second, &third].map(|state| state.pattern().population());
        let is_back = self.inside(first)?.same_cells(&self.inside(&third)?)?;
        Ok((is_back && one + three == two * 2).then(|| third.generation().clone()))
    }

    /// `None` unless there is something on each side of the box, and all that is outside is periodic.
    fn split(
        &self,
        whole: &Universe,
        checked_to: Int,
        work: &mut Work<'_>,
    ) -> Result<Option<SplitPattern>> {
        let place = self.place(whole);
        let inside = whole.with_cells(whole.pattern().crop(&place)?)?;
        let outside = whole.with_cells(whole.pattern().erase(&place)?)?;
        if inside.pattern().is_empty() || outside.pattern().is_empty() {
            return Ok(None);
        }
        let found = separate(&outside, HORIZONS[1], work)?;
        Ok(found.filter(|(_, objects)| objects.active.is_empty()).map(|(listing, objects)| {
            SplitPattern {
                whole: whole.clone(),
                periodic: Placed::all(objects.periodic, &listing),
                active: vec![inside],
                checked_to,
            }
        }))
    }
}

fn jump(from: &Universe, generations: &Int, work: &mut Work<'_>) -> Result<Option<Universe>> {
    work.advance(from, generations, StepCost::of(from).of_repeated(PRICED_JUMP))
}

fn separate(
    state: &Universe,
    horizon: usize,
    work: &mut Work<'_>,
) -> Result<Option<(Listing, Separation)>> {
    let affordable = work.left() / (3 * horizon as u64);
    let Some(listing) = Listing::of(state, affordable.min(MAX_CELLS))? else { return Ok(None) };
    let mut separator = Separator::new(state.rule(), state.generation());
    Ok(separator.separate(&listing.cells, horizon, work)?.map(|objects| (listing, objects)))
}
