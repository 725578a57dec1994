//! The rules between a minimum and a maximum, numbered so that they need not be listed.

use std::array::from_fn;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::analysis::rule_range::{FULL, by_shape};
use crate::error::{Error, Result};
use crate::phrase::quoted;
use crate::rule::{Rule, Transition};

/// For each neighbourhood, whether it gives a live cell.
type TransitionTable = [bool; 512];

/// Each condition that the maximum has and the minimum lacks is one bit of a rule's number.
#[derive(Clone, Debug)]
pub(crate) struct RuleSpace {
    minimum: Rule,
    required: Arc<TransitionTable>,
    /// For each neighbourhood, its condition's bit, or 0 if it is not free.
    bits: Arc<[u128; 512]>,
    free_conditions: u32,
}

impl RuleSpace {
    /// The conditions are counts of neighbours if both rules are totalistic, unless `is_isotropic`.
    pub(crate) fn new(minimum: &Rule, maximum: &Rule, is_isotropic: bool) -> Result<Self> {
        let (required, allowed) = (table_of(minimum)?, table_of(maximum)?);
        if (0..512).any(|seen| required[seen] && !allowed[seen]) {
            let problem = format!(
                "the minimum, {minimum}, has a condition that the maximum, {maximum}, lacks"
            );
            return Err(Error::invalid(problem, "give the minimum first"));
        }
        let is_totalistic =
            |table: &TransitionTable| (0..512).all(|seen| table[seen] == table[by_count(seen)]);
        let has_letters = is_isotropic || !is_totalistic(&required) || !is_totalistic(&allowed);
        let condition = if has_letters { by_shape } else { by_count };
        let is_free =
            |seen: &usize| allowed[*seen] && !required[*seen] && condition(*seen) == *seen;
        let free: Vec<usize> = (0..512).filter(is_free).collect();
        let bits = from_fn(|seen| free.binary_search(&condition(seen)).map_or(0, |bit| 1 << bit));
        Ok(Self {
            minimum: minimum.clone(),
            required: Arc::new(required),
            bits: Arc::new(bits),
            free_conditions: free.len() as u32,
        })
    }

    /// There are 2 to this power of rules. It is at most 102.
    pub(crate) fn free_conditions(&self) -> u32 {
        self.free_conditions
    }

    /// Number 0 is the minimum, whose grid every rule has.
    pub(crate) fn rule(&self, number: u128) -> Rule {
        Rule::isotropic(|seen| self.required[seen] || number & self.bits[seen] != 0)
            .with_grid(self.minimum.grid().copied())
    }

    /// The number at one place of a shuffled order. Each step can be undone, so no number comes twice.
    pub(crate) fn shuffled(&self, place: u128, seed: u64) -> u128 {
        let mask = (1 << self.free_conditions) - 1;
        (0..4u8).fold(place, |number, round| {
            let key =
                Sha256::new().chain_update(seed.to_le_bytes()).chain_update([round]).finalize();
            let [factor, addend] =
                [0, 16].map(|start| u128::from_le_bytes(from_fn(|at| key[start + at])));
            let mixed = number.wrapping_mul(factor | 1).wrapping_add(addend) & mask;
            mixed ^ mixed >> (self.free_conditions / 2 + 1)
        })
    }
}

/// The table in true states, where [`Rule::transition`] has it against the background.
fn table_of(rule: &Rule) -> Result<TransitionTable> {
    rule.require_basic("a list of rules")?;
    let stored = rule.transition(false);
    let background = if rule.has_b0() && !rule.alternates() { FULL } else { 0 };
    let table: TransitionTable =
        from_fn(|seen| stored.is_alive_next(seen ^ background) != rule.has_b0());
    if Rule::isotropic(|seen| table[by_shape(seen)]) == rule.with_grid(None) {
        return Ok(table);
    }
    let problem =
        format!("{} is not an isotropic rule on eight neighbours", quoted(&rule.to_string()));
    Err(Error::invalid(problem, "give two rules such as B3/S23 and B3678/S0235678"))
}

/// One neighbourhood that stands for all with the same centre and as many neighbours.
fn by_count(seen: usize) -> usize {
    let neighbours = (0..9).map(|bit| 1 << bit).filter(|bit| *bit != Transition::CENTRE);
    let count = (seen & !Transition::CENTRE).count_ones() as usize;
    seen & Transition::CENTRE | neighbours.take(count).sum::<usize>()
}
