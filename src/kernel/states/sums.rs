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

/// What a running sum costs, in taps. Along a row each cell waits for the last, and so has no vectors.
const COST_DOWNWARD: usize = 3;
const COST_ALONG_A_ROW: usize = 32;

pub(crate) struct Sums {
    rule: Arc<Ranged>,
    /// One plan, or on triangles one for each way up.
    plans: Vec<Plan>,
    /// The greatest total less the least.
    spread: i64,
}

/// The directions of the running sums, and the taps that are left after them.
#[derive(Clone)]
struct Plan {
    directions: Vec<Offset>,
    /// In reading order.
    taps: Vec<(Offset, i32)>,
}

impl Plan {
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
                Plan::cheapest(rule.offsets().map(|(x, y, weight)| ((x, y * up), weight)).collect())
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

    fn step_in<T: Total>(&self, window: &mut Window) {
        let mut buffer = window.sums.take().unwrap_or_else(|| Box::new(Vec::<T>::new()));
        let sums: &mut Vec<T> = buffer.downcast_mut().expect("a window serves one rule");
        let mut run = |plan: &Plan, window: &mut Window| {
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
trait Total: PrimInt + WrappingAdd + WrappingSub + WrappingMul + From<u8> + Send + 'static {
    fn wrapped(value: i64) -> Self;
}

impl<T> Total for T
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
    plan: &'a Plan,
    window: &'a mut Window,
    sums: &'a mut Vec<T>,
}

impl<T: Total> Task for Step<'_, T> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { rule, plan, window: Window { stride, cells, next, .. }, sums } = self;
        let (stride, length) = (*stride as i64, next.len());
        let distance = |(right, down): Offset| down * stride + right;
        // Zeros go before the cells, for the running sums to start from.
        let start = plan.directions.iter().map(|direction| distance(*direction)).sum::<i64>();
        sums.clear();
        sums.resize(start as usize, T::zero());
        if rule.has_usual_state_weights() {
            sums.extend(cells.iter().map(|state| <T as From<u8>>::from(u8::from(*state == 1))));
        } else {
            let weight = |state: &u8| rule.state_weights[usize::from(*state)];
            sums.extend(cells.iter().map(|state| <T as From<u8>>::from(weight(state))));
        }
        sums.resize(sums.len() + CHUNK, T::zero());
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
            decide(rule, chunk(cells, at), &totals, next);
        }
        next.truncate(length);
    }
}

#[inline(always)]
fn chunk<T>(all: &[T], start: i64) -> &[T; CHUNK] {
    all[start as usize..].first_chunk().expect("a chunk of spare room follows the window")
}

/// Adds to each number the one that is `distance` before it, once that has had its turn.
#[inline(always)]
fn accumulate<T: Total>(sums: &mut [T], distance: usize) {
    const UNIT: usize = Window::ROW_UNIT;
    let mut at = distance;
    while distance >= UNIT
        && let (done, rest) = sums.split_at_mut(at)
        && let Some(sums) = rest.first_chunk_mut::<UNIT>()
        && let Some(before) = done[at - distance..].first_chunk::<UNIT>()
    {
        for lane in 0..UNIT {
            sums[lane] = sums[lane].wrapping_add(&before[lane]);
        }
        at += UNIT;
    }
    if distance == 1 {
        let mut sum = T::zero();
        for value in sums {
            sum = sum.wrapping_add(value);
            *value = sum;
        }
    } else {
        (at..sums.len()).for_each(|at| sums[at] = sums[at].wrapping_add(&sums[at - distance]));
    }
}

#[inline(always)]
fn add_tap<T: Total>(totals: &mut [T; CHUNK], sums: &[T; CHUNK], weight: i32) {
    let (pairs, factor) = (totals.iter_mut().zip(sums), T::wrapped(weight.into()));
    match weight {
        1 => pairs.for_each(|(total, sum)| *total = total.wrapping_add(sum)),
        -1 => pairs.for_each(|(total, sum)| *total = total.wrapping_sub(sum)),
        _ => pairs.for_each(|(total, sum)| *total = total.wrapping_add(&sum.wrapping_mul(&factor))),
    }
}

#[inline(always)]
fn decide<T: Total>(
    rule: &Ranged,
    cells: &[u8; CHUNK],
    totals: &[T; CHUNK],
    next: &mut [u8; CHUNK],
) {
    // 256 states wrap to 0 by themselves.
    let states = rule.states as u8;
    for (next, state) in next.iter_mut().zip(cells) {
        let older = u8::wrapping_add(*state, 1);
        *next = if (*state == 0) | (older == states) { 0 } else { older };
    }
    let lists: [(u8, &[RangeInclusive<i64>]); 2] = [(0, &rule.births), (1, &rule.survivals)];
    for (from, counts) in lists {
        for range in counts {
            let (first, span) =
                (T::wrapped(*range.start()), T::wrapped(range.end() - range.start()));
            for at in 0..CHUNK {
                let lives = (cells[at] == from) & (totals[at].wrapping_sub(&first) <= span);
                next[at] = if lives { 1 } else { next[at] };
            }
        }
    }
}
