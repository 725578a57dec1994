//! The least and the greatest rule in which a pattern runs just as it does.

use crate::geometry::Symmetry;
use crate::rule::{Rule, Transition};

/// The neighbourhood whose nine cells are all alive.
pub(super) const FULL: usize = 511;

/// What each neighbourhood that the pattern met gave, in true states and not against a background.
pub(super) struct SeenTransitions<'a> {
    rule: &'a Rule,
    outcomes: [Option<bool>; 512],
}

impl<'a> SeenTransitions<'a> {
    pub(super) fn new(rule: &'a Rule) -> Self {
        let mut conditions = Self { rule, outcomes: [None; 512] };
        // The background has to behave as it does, or the same file would mean other cells.
        conditions.outcomes[0] = Some(rule.has_b0());
        conditions.outcomes[FULL] = rule.has_b0().then(|| !rule.alternates());
        conditions
    }

    /// Notes what became of some stored cells in a generation of this parity.
    pub(super) fn note(&mut self, seen: usize, is_alive_next: bool, is_odd: bool) {
        let is_inverted =
            |is_odd: bool| if self.rule.alternates() { is_odd } else { self.rule.has_b0() };
        let neighbourhood = if is_inverted(is_odd) { seen ^ FULL } else { seen };
        self.outcomes[neighbourhood] = Some(is_alive_next != is_inverted(!is_odd));
    }

    pub(super) fn totalistic_range(&self) -> Option<[Rule; 2]> {
        self.range(|seen| {
            (seen & Transition::CENTRE) + (seen & !Transition::CENTRE).count_ones() as usize
        })
    }

    pub(super) fn isotropic_range(&self) -> Option<[Rule; 2]> {
        self.range(by_shape)
    }

    /// Among the rules that cannot tell neighbourhoods of one class apart; `None` if the pattern can.
    fn range(&self, class_of: impl Fn(usize) -> usize) -> Option<[Rule; 2]> {
        let classes: [usize; 512] = std::array::from_fn(class_of);
        let mut required = [None; 512];
        for (class, outcome) in classes.iter().zip(self.outcomes) {
            if let Some(outcome) = outcome
                && *required[*class].get_or_insert(outcome) != outcome
            {
                return None;
            }
        }
        Some([false, true].map(|when_free| {
            let rule = Rule::isotropic(|seen| required[classes[seen]].unwrap_or(when_free));
            rule.with_grid(self.rule.grid().copied())
        }))
    }
}

/// One neighbourhood that stands for all its rotations and reflections.
pub(super) fn by_shape(seen: usize) -> usize {
    Symmetry::ALL.iter().fold(seen, |least, turn| least.min(Transition::turn(seen, *turn)))
}
