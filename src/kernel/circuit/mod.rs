//! Turns any rule into a short circuit of three-input gates.
//!
//! The inputs are the nine cells and the digits of their total. A first circuit is drafted in
//! moments (`draft`). As the rule runs for long enough to repay them, searches make the
//! circuit shorter (`shorten`). Each version is scheduled as a `program` for the `interpreter`.

mod draft;
mod gate;
mod interpreter;
mod program;
mod shorten;
mod truth;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

pub(super) use interpreter::Interpreter;
pub(super) use program::Program;

use crate::rule::Transition;
use gate::Circuit;
use truth::Truth;

/// After how many words stepped a circuit is shortened, and with what effort. Each search takes a
/// small part of the time that the rule has run, and the last is still too short to delay Ctrl-C.
const SEARCHES: [(u64, usize); 3] = [(1 << 21, 6_000), (1 << 24, 30_000), (1 << 27, 100_000)];

/// Keeps the programs of a rule, for even and odd generations.
pub(super) struct Compiler {
    transitions: [Transition; 2],
    /// The draft, and what each search makes of it.
    versions: [OnceLock<Version>; SEARCHES.len() + 1],
    words_stepped: AtomicU64,
}

struct Version {
    circuits: [Circuit; 2],
    programs: [Program; 2],
}

impl Compiler {
    pub(super) fn new(transitions: [Transition; 2]) -> Self {
        Self { transitions, versions: Default::default(), words_stepped: AtomicU64::new(0) }
    }

    /// The programs for a job that steps this many words.
    pub(super) fn programs(&self, words: usize) -> &[Program; 2] {
        // Once there is nothing to count for, threads no longer contend for the counter.
        if let Some(last) = self.versions[SEARCHES.len()].get() {
            return &last.programs;
        }
        let stepped = self.words_stepped.fetch_add(words as u64, Ordering::Relaxed);
        &self.version(SEARCHES.partition_point(|(after, _)| *after <= stepped)).programs
    }

    fn version(&self, searches: usize) -> &Version {
        self.versions[searches].get_or_init(|| {
            let design = |parity: usize| match searches.checked_sub(1) {
                None => draft::draft(Truth::from_fn(|n| self.transitions[parity].is_alive_next(n))),
                Some(before) => {
                    shorten::shorten(&self.version(before).circuits[parity], SEARCHES[before].1)
                }
            };
            let even = design(0);
            let odd =
                if self.transitions[0] == self.transitions[1] { even.clone() } else { design(1) };
            let circuits = [even, odd];
            Version { programs: circuits.each_ref().map(Program::new), circuits }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gates_after_searching(is_alive_next: impl FnMut(usize) -> bool) -> usize {
        let compiler = Compiler::new([Transition::from_fn(is_alive_next); 2]);
        compiler.version(SEARCHES.len()).circuits[0].gates.len()
    }

    #[test]
    fn searching_makes_circuits_short() {
        let is_alive = |cells: usize| cells & Transition::CENTRE != 0;
        let high_life = |cells: usize| match cells.count_ones() {
            4 => is_alive(cells),
            6 => !is_alive(cells),
            total => total == 3,
        };
        assert!(gates_after_searching(high_life) <= 4);
        // B2-a/S12: no birth from two neighbours side by side.
        let adjacent = [0o600, 0o300, 0o110, 0o011, 0o003, 0o006, 0o044, 0o440];
        let just_friends = |cells: usize| match cells.count_ones() {
            3 => is_alive(cells),
            total => total == 2 && !adjacent.contains(&cells),
        };
        assert!(gates_after_searching(just_friends) <= 8);
    }
}
