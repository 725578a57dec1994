//! The notations of Generations: `345/2/4`, `B2/S345/C4`, `/2/3H`, `g4b2s345` and `MAP.../3`.

use super::automaton::Automaton;
use super::base::Base;
use super::birth_survival;
use super::definition::Rule;
use super::map::{self, HexagonalOrder};
use super::state::MAX_STATES;

impl Rule {
    /// A rule that has every state, to hold cells whose own rule does not matter or is not yet known.
    pub(crate) fn with_every_state() -> Self {
        "/2/256".parse().expect("a valid rule")
    }
}

/// Reads lower-case text with no spaces, if it sets out to be in one of the notations with counts.
/// The error is the reason alone.
pub(super) fn parse(text: &str) -> Option<Result<Rule, String>> {
    let is_digit = |found: char| found.is_ascii_digit();
    if let Some(rest) = text.strip_prefix('g').filter(|rest| rest.starts_with(is_digit)) {
        let (states, base) = rest.split_at(rest.find(|found| !is_digit(found))?);
        return base.starts_with('b').then(|| rule(&birth_survival::parse(base)?, states));
    }
    let (halves, last) = text.rsplit_once(['/', '_'])?;
    let last = last.strip_prefix(['c', 'g']).unwrap_or(last);
    if !birth_survival::is_attempt(text) || !halves.contains(['/', '_']) || !last.contains(is_digit)
    {
        return None;
    }
    if halves.ends_with(['h', 'v']) {
        return Some(Err("the H or V goes after the number of states".into()));
    }
    let (states, ending) = last.split_at(last.trim_end_matches(['h', 'v']).len());
    Some(birth_survival::parse(&format!("{halves}{ending}")).and_then(|base| rule(&base, states)))
}

/// Reads what follows `MAP`, if it is a table and then a number of states.
pub(super) fn parse_map(data: &str) -> Option<Result<Rule, String>> {
    let (table, states) = data.rsplit_once('/')?;
    Some(rule(&map::parse_map(table, HexagonalOrder::MultiState).ok()?, states))
}

fn rule(base: &Base, states: &str) -> Result<Rule, String> {
    let is_number = states.bytes().all(|byte| byte.is_ascii_digit());
    let states = states.parse().ok().filter(|count| is_number && (2..=MAX_STATES).contains(count));
    let states = states.ok_or(format!("the number of states must be from 2 to {MAX_STATES}"))?;
    if base.table.is_alive_next(0) {
        return Err("a Generations rule cannot have B0".into());
    }
    let name = match base.name.strip_prefix('B').and_then(|halves| halves.split_once("/S")) {
        Some((births, rest)) => {
            let (survivals, ending) = rest.split_at(rest.trim_end_matches(['H', 'V']).len());
            format!("{survivals}/{births}/{states}{ending}")
        }
        None => format!("{}/{states}", base.multi_state_name),
    };
    Ok(Rule::of_automaton(&name, Automaton::Generations { states, table: base.table }))
}
