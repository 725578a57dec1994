//! Steps a ranged rule by sliding sums.
//!
//! A neighbourhood's total is a sum of weighted *taps* into the window. Replace the window by its
//! running sum in some direction, and the weights by their differences in that direction: the total
//! is the same, but wherever the weights were constant there is now no tap. Two such sums leave a
//! square of any size with four taps, as in a summed-area table, and the diagonals do as much for a
//! diamond. The directions are chosen by what they save, so this serves every neighbourhood.
//!
//! The arithmetic wraps, which keeps it exact, in the narrowest integer that holds every total.

use std::ops::RangeInclusive;
use std::sync::Arc;

use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingMul, WrappingSub};

use super::window::Window;
use crate::kernel::lanes::Lanes;
use crate::kernel::recent::Recent;
use crate::kernel::simd::{InstructionSet, Task};
use crate::rule::Ranged;

/// Totals that are worked out together, in registers.
const CHUNK: usize = 128;

/// Right and down.
type Offset = (i64, i64);

const DIRECTIONS: [Offset; 6] = [(0, 1), (1, 1), (-1, 1), (0, 2), (1, 0), (2, 0)];

/// A running sum is vectorised only if each number is at least this far from the one that it adds.
const UNIT: usize = 64;

/// What a running sum costs, in taps. Along a row it takes several passes.
const COST_DOWNWARD: usize = 3;
const COST_ALONG_A_ROW: usize = 16;

pub(crate) struct Sums {
    rule: Arc<Ranged>,
    /// One plan, or on triangles one for each way up.
    plans: Vec<SumPlan>,
    /// The greatest total less the least.
    spread: i64,
}

/// The directions of the running sums, and the taps that are left after them.
#[derive(Clone)]
struct SumPlan {
    directions: Vec<Offset>,
    /// In reading order.
    taps: Vec<(Offset, i32)>,
}

impl SumPlan {
    fn cheapest(mut taps: Vec<(Offset, i32)>) -> Self {
        taps.retain(|(_, weight)| *weight != 0);
        taps.sort_unstable_by_key(|((x, y), _)| (*y, *x));
        let mut plan = Self { directions: Vec::new(), taps };
        loop {
            // Weights that rise evenly, as the Gaussian's do, gain only from the second sum.
            let once = DIRECTIONS.map(|direction| plan.summed(direction));
            let twice = once.iter().zip(DIRECTIONS).map(|(plan, direction)| plan.summed(direction));
            let is_better = |other: &Self| other.cost() < plan.cost();
            let best = once.iter().min_by_key(|it| it.cost()).filter(|it| is_better(it)).cloned();
            match best.or_else(|| twice.min_by_key(Self::cost).filter(is_better)) {
                Some(better) => plan = better,
                None => return plan,
            }
        }
    }

    fn cost(&self) -> usize {
        let cost = |(_, down): &Offset| if *down > 0 { COST_DOWNWARD } else { COST_ALONG_A_ROW };
        self.taps.len() + self.directions.iter().map(cost).sum::<usize>()
    }

    /// A cell is its running sum less the one before, so each tap becomes two. Most then cancel.
    fn summed(&self, (right, down): Offset) -> Self {
        let before =
            self.taps.iter().map(|((x, y), it)| ((x - right, y - down), it.wrapping_neg()));
        let mut both: Vec<(Offset, i32)> = before.chain(self.taps.iter().copied()).collect();
        both.sort_by_key(|((x, y), _)| (*y, *x));
        let merged = both.chunk_by(|one, other| one.0 == other.0).map(|same| {
            (same[0].0, same.iter().fold(0, |sum: i32, (_, weight)| sum.wrapping_add(*weight)))
        });
        let directions = self.directions.iter().copied().chain([(right, down)]).collect();
        Self { directions, taps: merged.filter(|(_, weight)| *weight != 0).collect() }
    }
}

impl Sums {
    /// Shared with every other recent user of the rule.
    pub(crate) fn of(rule: &Arc<Ranged>) -> Arc<Self> {
        static RECENT: Recent<Arc<Ranged>, Sums> = Recent::new();
        RECENT.get(rule, || {
            let plan = |up: i64| {
                SumPlan::cheapest(
                    rule.offsets().map(|(x, y, weight)| ((x, y * up), weight)).collect(),
                )
            };
            let plans = [1, -1].into_iter().take(1 + usize::from(rule.is_triangular)).map(plan);
            let totals = rule.totals();
            Self {
                rule: rule.clone(),
                plans: plans.collect(),
                spread: totals.end() - totals.start(),
            }
        })
    }

    pub(super) fn step(&self, window: &mut Window) {
        match self.spread {
            ..0x100 => self.step_in::<u8>(window),
            0x100..0x1_0000 => self.step_in::<u16>(window),
            _ => self.step_in::<u32>(window),
        }
    }

    fn step_in<T: SumInteger>(&self, window: &mut Window) {
        let mut buffer = window.sums.take().unwrap_or_else(|| Box::new(Vec::<T>::new()));
        let sums: &mut Vec<T> = buffer.downcast_mut().expect("a window serves one rule");
        let mut run = |plan: &SumPlan, window: &mut Window| {
            InstructionSet::chosen().run(Step { rule: &self.rule, plan, window, sums });
        };
        run(&self.plans[0], window);
        if let Some(upside_down) = self.plans.get(1) {
            let upright = window.next.clone();
            run(upside_down, window);
            for (at, (next, upright)) in window.next.iter_mut().zip(upright).enumerate() {
                if (at / window.stride + at + usize::from(window.starts_odd)).is_multiple_of(2) {
                    *next = upright;
                }
            }
        }
        window.sums = Some(buffer);
    }
}

/// An unsigned integer that holds a total.
trait SumInteger:
    PrimInt + WrappingAdd + WrappingSub + WrappingMul + From<u8> + Send + 'static
{
    fn wrapped(value: i64) -> Self;
}

impl<T> SumInteger for T
where
    T: PrimInt + WrappingAdd + WrappingSub + WrappingMul + From<u8> + Send + 'static,
    i64: AsPrimitive<T>,
{
    #[inline(always)]
    fn wrapped(value: i64) -> Self {
        value.as_()
    }
}

/// The window is treated as one long row, so every loop is plain enough to be vectorised.
struct Step<'a, T> {
    rule: &'a Ranged,
    plan: &'a SumPlan,
    window: &'a mut Window,
    sums: &'a mut Vec<T>,
}

impl<T: SumInteger> Task for Step<'_, T> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { rule, plan, window: Window { stride, cells, next, .. }, sums } = self;
        let (stride, length) = (*stride as i64, next.len());
        let distance = |(right, down): Offset| down * stride + right;
        // Zeros go before the cells, for the running sums to start from.
        let behind: i64 = plan.directions.iter().map(|direction| distance(*direction)).sum();
        let start = behind + 4 * UNIT as i64;
        sums.clear();
        sums.resize(start as usize, T::zero());
        if rule.has_usual_state_weights() {
            sums.extend(cells.iter().map(|state| <T as From<u8>>::from(u8::from(*state == 1))));
        } else {
            let weight = |state: &u8| rule.state_weights[usize::from(*state)];
            sums.extend(cells.iter().map(|state| <T as From<u8>>::from(weight(state))));
        }
        sums.resize(sums.len() + CHUNK + UNIT, T::zero());
        for direction in &plan.directions {
            accumulate(sums, distance(*direction) as usize);
        }

        let first = distance((rule.reach as i64, rule.reach as i64));
        cells.resize(cells.len() + CHUNK, 0);
        next.resize(length.next_multiple_of(CHUNK), 0);
        for (index, next) in next.as_chunks_mut::<CHUNK>().0.iter_mut().enumerate() {
            let at = first + (index * CHUNK) as i64;
            let mut totals = [T::zero(); CHUNK];
            for (offset, weight) in &plan.taps {
                add_tap(&mut totals, chunk(sums, start + at + distance(*offset)), *weight);
            }
            *next = decide(rule, chunk(cells, at), &totals);
        }
        next.truncate(length);
    }
}

#[inline(always)]
fn chunk<T>(all: &[T], start: i64) -> &[T; CHUNK] {
    all[start as usize..].first_chunk().expect("a chunk of spare room follows the window")
}

/// Adds to each number the one that is `distance` before it, once that has had its turn. The first
/// four units must be zero, and the last may be left out.
///
/// The sum at a distance d is the sum at 4d of groups of four that are d apart. So a distance that is
/// too short for vectors is raised first.
#[inline(always)]
fn accumulate<T: SumInteger>(sums: &mut [T], mut distance: usize) {
    let units = sums.len() / UNIT;
    while distance < UNIT {
        for unit in (4..units).rev() {
            add_earlier::<T, 3>(sums, unit * UNIT, distance);
        }
        distance *= 4;
    }
    for unit in 0..sums.len().saturating_sub(distance) / UNIT {
        add_earlier::<T, 1>(sums, distance + unit * UNIT, distance);
    }
}

/// Adds to a unit the `N` that lie at the first multiples of `distance` before it.
#[inline(always)]
fn add_earlier<T: SumInteger, const N: usize>(sums: &mut [T], at: usize, distance: usize) {
    let unit = |at: usize| *sums[at..].first_chunk::<UNIT>().expect("the caller checked it");
    let mut own = unit(at);
    for times in 1..N + 1 {
        let earlier = unit(at - times * distance);
        for lane in 0..UNIT {
            own[lane] = own[lane].wrapping_add(&earlier[lane]);
        }
    }
    sums[at..][..UNIT].copy_from_slice(&own);
}

#[inline(always)]
fn add_tap<T: SumInteger>(totals: &mut [T; CHUNK], sums: &[T; CHUNK], weight: i32) {
    let (pairs, factor) = (totals.iter_mut().zip(sums), T::wrapped(weight.into()));
    match weight {
        1 => pairs.for_each(|(total, sum)| *total = total.wrapping_add(sum)),
        -1 => pairs.for_each(|(total, sum)| *total = total.wrapping_sub(sum)),
        _ => pairs.for_each(|(total, sum)| *total = total.wrapping_add(&sum.wrapping_mul(&factor))),
    }
}

/// Written with masks, since a branch would keep it from being vectorised.
#[inline(always)]
fn decide<T: SumInteger>(rule: &Ranged, cells: &[u8; CHUNK], totals: &[T; CHUNK]) -> [u8; CHUNK] {
    let (born, survives) = (among(&rule.births, totals), among(&rule.survivals, totals));
    // 256 states wrap to 0 by themselves.
    let (states, mut next) = (rule.states as u8, [0; CHUNK]);
    for at in 0..CHUNK {
        let (older, is_empty) = (cells[at].wrapping_add(1), mask(cells[at] == 0));
        let lives = is_empty & born[at] | mask(cells[at] == 1) & survives[at];
        next[at] = lives & 1 | older & !(lives | is_empty | mask(older == states));
    }
    next
}

/// A mask for each total: whether it is one of the counts.
#[inline(always)]
fn among<T: SumInteger>(counts: &[RangeInclusive<i64>], totals: &[T; CHUNK]) -> [u8; CHUNK] {
    let mut masks = [0; CHUNK];
    for range in counts {
        let (first, span) = (T::wrapped(*range.start()), T::wrapped(range.end() - range.start()));
        for at in 0..CHUNK {
            masks[at] |= mask(totals[at].wrapping_sub(&first) <= span);
        }
    }
    masks
}

#[inline(always)]
fn mask(is_set: bool) -> u8 {
    u8::from(is_set).wrapping_neg()
}
