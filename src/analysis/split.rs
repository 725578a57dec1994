//! Splits a pattern into parts that run alone as they do in the whole, whatever their kinds.
//!
//! Tracing cells for a while gives a first division. Each part is then run alone on the tree,
//! beside the whole. Where a part strays from the whole it has met something, and the two are
//! merged. That shows independence up to some generation, and not for ever.

use super::ash::{MAX_HORIZON, Placed, Separator};
use super::cells::Listing;
use super::numbers::quotient;
use super::work::{StepCost, Work};
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::universe::Universe;

/// Tracing costs less than merging does, so these horizons are tried in turn while work allows.
const HORIZONS: [usize; 4] = [128, 512, 2048, 8192];

/// How far from a stray cell the cause is looked for at first.
const SEARCH_RADIUS: i64 = 8;

/// One generation of a pattern, divided.
pub(super) struct SplitPattern {
    pub(super) whole: Universe,
    /// The parts that were seen to be periodic while tracing.
    pub(super) periodic: Vec<Placed>,
    /// Each of the others, alone.
    pub(super) active: Vec<Universe>,
    /// The generation up to which they are known to add up to the whole.
    pub(super) checked_to: Int,
}

/// A part that is not known to be periodic: at the start, and at the latest generation checked.
struct ActivePart {
    start: Universe,
    checked: Universe,
}

struct Splitter<'a> {
    whole: ActivePart,
    periodic: Vec<Placed>,
    pieces: Vec<ActivePart>,
    may_merge: bool,
    listing: &'a Listing,
}

impl SplitPattern {
    /// Checks the parts for `wanted` generations, or as far as the work allows. `None` if that is
    /// less than `needed`.
    pub(super) fn of(
        universe: &Universe,
        [needed, wanted]: [&Int; 2],
        work: &mut Work<'_>,
    ) -> Result<Option<Self>> {
        let cost = |cells: u64, horizon: usize| 4 * cells * horizon as u64;
        let most = work.left() / cost(2, HORIZONS[0]);
        let listing =
            if universe.rule().grid().is_none() { Listing::of(universe, most)? } else { None };
        let Some(listing) = listing else { return Ok(None) };
        let mut separator = Separator::new(universe.rule(), universe.generation());
        for horizon in HORIZONS {
            let Some(groups) = separator.group_with_sparks(&listing.cells, horizon, work)? else {
                break;
            };
            // A longer period is left to the tree, which need not keep every phase.
            let separation = separator.recognise(groups, horizon.min(MAX_HORIZON), work)?;
            let next_cost = cost(listing.cells.len() as u64, 4 * horizon);
            let mut splitter = Splitter {
                whole: ActivePart::new(universe.clone()),
                periodic: Placed::all(separation.periodic, &listing),
                pieces: Vec::new(),
                may_merge: horizon == HORIZONS[HORIZONS.len() - 1] || 2 * next_cost > work.left(),
                listing: &listing,
            };
            for cells in separation.active {
                let pattern = splitter.listing.pattern(&cells, universe.pattern().context())?;
                splitter.pieces.push(ActivePart::new(universe.with_cells(pattern)?));
            }
            let is_refuted = !splitter.check_for(horizon, wanted, work)?;
            let Splitter { whole, periodic, pieces, may_merge, .. } = splitter;
            if !is_refuted {
                let checked_to = whole.checked.generation().clone();
                let active = pieces.into_iter().map(|piece| piece.start).collect();
                let is_believed = checked_to >= universe.generation() + needed;
                return Ok(is_believed.then_some(Self {
                    whole: whole.start,
                    periodic,
                    active,
                    checked_to,
                }));
            }
            if may_merge {
                break;
            }
        }
        Ok(None)
    }
}

impl ActivePart {
    fn new(start: Universe) -> Self {
        Self { checked: start.clone(), start }
    }

    fn absorb(&mut self, other: &Self) -> Result<()> {
        for (own, other) in [(&mut self.start, &other.start), (&mut self.checked, &other.checked)] {
            *own = own.with_cells(own.pattern().union(other.pattern())?)?;
        }
        Ok(())
    }
}

impl Splitter<'_> {
    /// Whether the parts add up to the whole, as far as the work allows a look.
    fn check_for(&mut self, horizon: usize, wanted: &Int, work: &mut Work<'_>) -> Result<bool> {
        let mut time = Int::from(2 * horizon);
        while self.time_of(&self.whole.checked) < *wanted {
            // A single part is the whole, at any time.
            if self.pieces.len() + self.periodic.len() < 2 {
                let last = self.whole.start.generation() + wanted;
                self.whole.checked = self.whole.start.clone().with_generation(last);
                break;
            }
            let jump = &time - self.time_of(&self.whole.checked);
            let Some(whole) = work.jump(&self.whole.checked, &jump)? else { break };
            if !self.check(whole, work)? {
                return Ok(false);
            }
            time *= 4;
        }
        Ok(true)
    }

    fn time_of(&self, state: &Universe) -> Int {
        state.generation() - self.whole.start.generation()
    }

    /// Brings every part up to the generation of `whole`, and tells whether they add up to it.
    fn check(&mut self, whole: Universe, work: &mut Work<'_>) -> Result<bool> {
        let (time, jump) =
            (self.time_of(&whole), whole.generation() - self.whole.checked.generation());
        let context = whole.pattern().context();
        let mut sum = Placed::pattern_at(&self.periodic, &time, context)?;
        if !work.spend(4 * sum.population().to::<u64>().unwrap_or(u64::MAX / 4))? {
            return Ok(false);
        }
        let missing = sum.difference(whole.pattern())?;
        if !missing.is_empty() {
            if !self.may_merge {
                return Ok(false);
            }
            let is_disturbed = |cell: &Point| missing.state(cell).is_alive();
            let disturbed = self.take_periodic(&time, is_disturbed)?;
            self.pieces.extend(disturbed);
        }
        // The first pieces have been brought up, and these are their new states.
        let mut reached: Vec<Universe> = Vec::new();
        while let Some(piece) = self.pieces.get(reached.len()) {
            let Some(later) = work.jump(&piece.checked, &jump)? else { return Ok(false) };
            if later.pattern().difference(whole.pattern())?.is_empty() {
                reached.push(later);
            } else if !self.may_merge || !self.merge(&mut reached, [later, whole.clone()], work)? {
                return Ok(false);
            }
        }
        if self.may_merge {
            sum = Placed::pattern_at(&self.periodic, &time, context)?;
        }
        for (piece, later) in self.pieces.iter_mut().zip(reached) {
            sum = sum.union(later.pattern())?;
            piece.checked = later;
        }
        let adds_up = sum.same_cells(whole.pattern())?;
        self.whole.checked = whole;
        Ok(adds_up)
    }

    /// Takes out the periodic parts that have a `wanted` cell at this time, as pieces.
    fn take_periodic(
        &mut self,
        time: &Int,
        wanted: impl Fn(&Point) -> bool,
    ) -> Result<Vec<ActivePart>> {
        let is_wanted = |placed: &mut Placed| placed.cells_at(time).any(|cell| wanted(&cell));
        let taken: Vec<Placed> = self.periodic.extract_if(.., is_wanted).collect();
        let like = |placed: &Placed, state: &Universe| {
            let (parts, context) = (std::slice::from_ref(placed), state.pattern().context());
            state.with_cells(Placed::pattern_at(parts, &self.time_of(state), context)?)
        };
        let piece = |placed: &Placed| {
            let ActivePart { start, checked } = &self.whole;
            Ok(ActivePart { start: like(placed, start)?, checked: like(placed, checked)? })
        };
        taken.iter().map(piece).collect()
    }

    /// Merges the next piece, which is `astray` by now, with what it met. Tells whether the work
    /// sufficed, and there was anything to meet.
    fn merge(
        &mut self,
        reached: &mut Vec<Universe>,
        astray: [Universe; 2],
        work: &mut Work<'_>,
    ) -> Result<bool> {
        let mut piece = self.pieces.remove(reached.len());
        let since = self.whole.checked.clone();
        let Some((first, stray)) = first_stray([&piece.checked, &since], astray, work)? else {
            return Ok(false);
        };
        let Some(bounds) = since.pattern().bounds() else { return Ok(false) };
        let (time, elapsed) = (self.time_of(&first), first.generation() - since.generation());
        let mut place = Rect::new(stray.x, stray.y, 1, 1).grown(SEARCH_RADIUS);
        loop {
            let mut met = self.take_periodic(&time, |cell| place.contains(cell))?;
            let within_reach = place.grown(&elapsed);
            for index in (0..self.pieces.len()).rev() {
                let other = &self.pieces[index].checked;
                if other
                    .pattern()
                    .bounds()
                    .and_then(|bounds| bounds.intersection(&within_reach))
                    .is_none()
                {
                    continue;
                }
                let price = StepCost::of(other).of_repeated(1);
                let Some(other) = work.advance(other, &elapsed, price)? else { return Ok(false) };
                if !other.pattern().crop(&place)?.is_empty() {
                    met.push(self.pieces.remove(index));
                    reached.drain(index.min(reached.len())..reached.len().min(index + 1));
                }
            }
            if !met.is_empty() {
                met.iter().try_for_each(|other| piece.absorb(other))?;
                self.pieces.insert(reached.len(), piece);
                return work.spend_on_cells(self.listing.cells.len());
            }
            if place.encloses(&bounds.grown(&elapsed)) {
                return Ok(false);
            }
            place = place.grown(quotient(&place.width, &2.into()));
        }
    }
}

/// Bisects for the first generation in which a piece has a cell that the whole lacks, and gives
/// that cell. Each pair is the piece and the whole: `before` that generation, and `after` it.
fn first_stray(
    before: [&Universe; 2],
    mut after: [Universe; 2],
    work: &mut Work<'_>,
) -> Result<Option<(Universe, Point)>> {
    let stray = |[piece, whole]: &[Universe; 2]| {
        piece.pattern().difference(whole.pattern()).map(|cells| cells.cells().next())
    };
    // Both have been this way before, so only their upper levels are worked out again.
    let prices = before.map(|state| StepCost::of(state).of_repeated(1));
    let mut before = before.map(Universe::clone);
    while let Some(exponent) =
        (after[0].generation() - before[0].generation() - 1).bits().checked_sub(1)
    {
        let jump = Int::power_of_two(exponent);
        let piece = work.advance(&before[0], &jump, prices[0])?;
        let Some(middle) = piece.zip(work.advance(&before[1], &jump, prices[1])?) else {
            return Ok(None);
        };
        let middle: [Universe; 2] = middle.into();
        let side = if stray(&middle)?.is_some() { &mut after } else { &mut before };
        *side = middle;
    }
    Ok(stray(&after)?.map(|cell| (after[0].clone(), cell)))
}
