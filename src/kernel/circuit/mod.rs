//! Turns any rule into a short circuit of three-input gates.
//!
//! The inputs are the nine cells and the digits of their total. A first circuit is drafted in
//! moments (`draft`), and scheduled as a `program` for the `interpreter`. As the rule runs for long
//! enough to repay them, searches make the circuit shorter (`shorten`), and it is compiled to
//! machine code (`native`). Where that cannot be had, the interpreter goes on.

mod draft;
#[cfg(target_arch = "x86_64")]
mod formula;
mod gate;
mod interpreter;
#[cfg(target_arch = "x86_64")]
mod native;
mod program;
mod shorten;
mod truth;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::logic::Algorithm;
use super::simd::InstructionSet;
use crate::rule::Transition;
use gate::Circuit;
use interpreter::Interpreted;
use program::Program;
use truth::Truth;

/// After how many words stepped a circuit is shortened and compiled, and with what effort. Each
/// search takes a part of the time that the rule has run, and the last is too short to delay Ctrl-C.
const SEARCHES: [(u64, usize); 4] =
    [(1 << 19, 2_000), (1 << 23, 6_000), (1 << 26, 30_000), (1 << 28, 100_000)];

/// Keeps the circuits of a rule, for even and odd generations.
pub(super) struct Compiler {
    transitions: [Transition; 2],
    instructions: InstructionSet,
    /// The draft, and what each search makes of it.
    versions: [OnceLock<Version>; SEARCHES.len() + 1],
    words_stepped: AtomicU64,
}

struct Version {
    circuits: [Circuit; 2],
    programs: [Program; 2],
    #[cfg(target_arch = "x86_64")]
    code: Option<native::MachineCode>,
}

impl Compiler {
    pub(super) fn new(transitions: [Transition; 2], instructions: InstructionSet) -> Self {
        let (versions, words_stepped) = Default::default();
        Self { transitions, instructions, versions, words_stepped }
    }

    /// Runs a job that steps so many 64-bit words, with the best version so far.
    pub(super) fn run(&self, algorithm: impl Algorithm, starts_odd: bool, words: usize) {
        let version = self.version_for(words);
        #[cfg(target_arch = "x86_64")]
        if let Some(code) = &version.code {
            return code.run(algorithm, starts_odd);
        }
        let [even, odd] = &version.programs;
        let programs = if starts_odd { [odd, even] } else { [even, odd] };
        self.instructions.run(Interpreted(programs, algorithm));
    }

    /// Goes on to the version that comes after the draft, and tells whether it is machine code.
    #[cfg(test)]
    pub(super) fn warm_up(&self) -> bool {
        self.words_stepped.fetch_add(SEARCHES[0].0, Ordering::Relaxed);
        #[cfg(target_arch = "x86_64")]
        return self.version_for(0).code.is_some();
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    fn version_for(&self, words: usize) -> &Version {
        // Once there is nothing to count for, threads no longer contend for the counter.
        if let Some(last) = self.versions[SEARCHES.len()].get() {
            return last;
        }
        let stepped = self.words_stepped.fetch_add(words as u64, Ordering::Relaxed);
        self.version(SEARCHES.partition_point(|(after, _)| *after <= stepped))
    }

    fn version(&self, searches: usize) -> &Version {
        self.versions[searches].get_or_init(|| {
            let design = |parity: usize| match searches.checked_sub(1) {
                None => draft::draft(Truth::from_fn(|n| self.transitions[parity].is_alive_next(n))),
                Some(before) => {
                    let circuit = &self.version(before).circuits[parity];
                    shorten::shorten(circuit, SEARCHES[before].1, self.cost_of())
                }
            };
            let even = design(0);
            let odd =
                if self.transitions[0] == self.transitions[1] { even.clone() } else { design(1) };
            let circuits = [even, odd];
            let programs = circuits.each_ref().map(Program::new);
            Version {
                #[cfg(target_arch = "x86_64")]
                code: (searches > 0).then(|| self.compile(&circuits, &programs)).flatten(),
                circuits,
                programs,
            }
        })
    }

    /// What a search is to lower: the instructions of machine code, or the interpreter's moves.
    fn cost_of(&self) -> fn(&Circuit) -> usize {
        #[cfg(target_arch = "x86_64")]
        match self.instructions.x86_lanes() {
            Some(8) => return |circuit| 3 * circuit.gates.len(),
            Some(_) => {
                return |circuit| circuit.gates.iter().map(|it| formula::length(it.table)).sum();
            }
            None => {}
        }
        |circuit| Program::new(circuit).cost()
    }

    /// Machine code that has been seen to agree with the interpreter.
    #[cfg(target_arch = "x86_64")]
    fn compile(
        &self,
        circuits: &[Circuit; 2],
        programs: &[Program; 2],
    ) -> Option<native::MachineCode> {
        let code = native::MachineCode::new(circuits, self.instructions)?;
        let (mut found, mut expected) = (Vec::new(), Vec::new());
        code.run(native::Exercise(&mut found), false);
        self.instructions.run(Interpreted(programs.each_ref(), native::Exercise(&mut expected)));
        (found == expected).then_some(code)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gates_after_searching(is_alive_next: impl FnMut(usize) -> bool) -> usize {
        let portable = InstructionSet::available().find(|set| set.name() == "portable").unwrap();
        let compiler = Compiler::new([Transition::from_fn(is_alive_next); 2], portable);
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
