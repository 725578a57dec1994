//! What a ranged rule means to a stepper: weights, and the totals that give life.

use std::ops::RangeInclusive;

use crate::rule::automaton::Automaton;
use crate::rule::transition::Transition;

#[derive(PartialEq, Eq)]
pub(crate) struct Ranged {
    /// As the notation gives it.
    pub(in crate::rule) range: usize,
    /// How far the neighbourhood extends, which on triangles can be twice the range.
    pub(crate) reach: usize,
    pub(crate) states: usize,
    /// For each cell within reach, the middle one too, row by row.
    pub(crate) weights: Vec<i32>,
    /// What a cell in each state counts for. Usually state 1 counts 1, and the others nothing.
    pub(crate) state_weights: Vec<u8>,
    /// Whether the weights are upside down for a cell whose coordinates have an odd sum.
    pub(crate) is_triangular: bool,
    pub(crate) births: Vec<RangeInclusive<i64>>,
    pub(crate) survivals: Vec<RangeInclusive<i64>>,
}

impl Ranged {
    /// Each cell's offset and weight.
    pub(crate) fn offsets(&self) -> impl Iterator<Item = (i64, i64, i32)> {
        let reach = self.reach as i64;
        let side = 2 * reach + 1;
        (0..).zip(&self.weights).map(move |(at, it)| (at % side - reach, at / side - reach, *it))
    }

    /// The least and the greatest total.
    pub(crate) fn totals(&self) -> RangeInclusive<i64> {
        let most = i64::from(self.state_weights.iter().copied().max().unwrap_or(0));
        let sum = |sign: i32| {
            let weights = self.weights.iter().filter(|weight| weight.signum() == sign);
            weights.map(|weight| i64::from(*weight) * most).sum::<i64>()
        };
        sum(-1)..=sum(1)
    }

    pub(crate) fn has_usual_state_weights(&self) -> bool {
        self.state_weights.iter().enumerate().all(|(state, it)| *it == u8::from(state == 1))
    }

    fn gives_life(&self, is_alive: bool, total: i64) -> bool {
        if is_alive { &self.survivals } else { &self.births }.iter().any(|it| it.contains(&total))
    }

    /// 1 if a cell in state 0 or 1 is alive next, when all others are in that state too.
    pub(in crate::rule) fn next_amid_equals(&self, state: usize) -> u8 {
        let weight: i64 = self.weights.iter().map(|weight| i64::from(*weight)).sum();
        self.gives_life(state == 1, weight * i64::from(self.state_weights[state])).into()
    }

    /// The same rule for the engines of range 1, if it is one of theirs.
    pub(super) fn as_automaton(&self) -> Option<Automaton> {
        if self.reach > 1 || self.is_triangular || !self.has_usual_state_weights() {
            return None;
        }
        let table = Transition::from_fn(|seen| {
            let live =
                self.weights.iter().rev().enumerate().filter(|(bit, _)| seen >> bit & 1 == 1);
            let total = live.map(|(_, weight)| i64::from(*weight)).sum();
            self.gives_life(seen & Transition::CENTRE != 0, total)
        });
        (!table.is_alive_next(0)).then_some(Automaton::Generations { states: self.states, table })
    }

    pub(in crate::rule) fn is_kept_by(&self, image: &dyn Fn(i64, i64) -> (i64, i64)) -> bool {
        let reach = self.reach as i64;
        let weight_at = |(x, y): (i64, i64)| {
            let is_inside = x.abs().max(y.abs()) <= reach;
            is_inside.then(|| self.weights[((y + reach) * (2 * reach + 1) + x + reach) as usize])
        };
        !self.is_triangular
            && self.offsets().all(|(x, y, it)| it == 0 || weight_at(image(x, y)) == Some(it))
    }
}
