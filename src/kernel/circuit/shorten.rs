//! Shortens a circuit by a random walk among equivalent ones.
//!
//! A move takes one gate, works out the neighbourhoods in which its value reaches the output, and
//! rebuilds it from other signals so that it is the same in those. Gates that nothing reads any
//! more drop out. Most moves gain nothing, but they change what the next move can do.
//!
//! In logic synthesis, this is resubstitution with observability don't-cares.
//!
//! The walk is seeded, so it always ends at the same circuit.

use super::gate::{Circuit, Gate, Input, Wire};
use super::program::MAX_GATES;
use super::truth::{Goal, Truth};

/// How many signals a move chooses its operands from.
const CANDIDATES: usize = 32;

/// How far above the best cost the walk may stray to get out of a dead end: about two gates.
const SLACK: usize = 8;

/// Lowers what `cost_of` gives, in which a gate counts for about 3.
///
/// The time taken follows `effort`, at about 0.4 microseconds each.
pub(super) fn shorten(circuit: &Circuit, effort: usize, cost_of: fn(&Circuit) -> usize) -> Circuit {
    let mut random = Random(effort as u64);
    let mut walk = Walk::new(circuit.clone(), cost_of(circuit));
    let (mut best, mut best_cost) = (circuit.clone(), walk.cost);
    for _ in 0..effort / (Input::COUNT + circuit.gates.len()) {
        let moved = walk.attempt_move(&mut random);
        let Some(circuit) = moved.filter(|moved| moved.gates.len() <= MAX_GATES) else { continue };
        let cost = cost_of(&circuit);
        // The further back a step is, the less likely it is to be taken.
        if cost <= best_cost + SLACK && (walk.cost..cost).step_by(2).all(|_| random.below(3) == 0) {
            if cost <= best_cost {
                (best, best_cost) = (circuit.clone(), cost);
            }
            walk = Walk::new(circuit, cost);
        }
    }
    best
}

/// A circuit, with the truth table of each of its signals.
struct Walk {
    circuit: Circuit,
    signals: Vec<Truth>,
    cost: usize,
}

impl Walk {
    fn new(circuit: Circuit, cost: usize) -> Self {
        let mut signals = Truth::of_inputs().to_vec();
        for gate in &circuit.gates {
            signals.push(gate.truth(&signals));
        }
        Self { cost, circuit, signals }
    }

    /// An equivalent circuit, in which one gate has become none, one or two.
    fn attempt_move(&self, random: &mut Random) -> Option<Circuit> {
        let mut gates = self.circuit.gates.clone();
        let index = random.below(gates.len());
        let (signal, output) = (Input::COUNT + index, self.signals.len() - 1);
        let (goal, mut candidates) = self.freedom(index);
        let twin = candidates.iter().find(|twin| goal.is_met_by(self.signals[**twin]));
        if let Some(twin) = twin.filter(|_| signal != output) {
            let operands = gates.iter_mut().flat_map(|gate| &mut gate.operands);
            operands.filter(|operand| **operand == signal).for_each(|operand| *operand = *twin);
            return Some(tidy(&gates, output));
        }
        // The present operands come last, so that they are used only if they are needed.
        let mut present = gates[index].operands;
        candidates.retain(|candidate| !present.contains(candidate));
        random.shuffle(&mut candidates);
        random.shuffle(&mut present);
        candidates.truncate(CANDIDATES - present.len());
        candidates.extend(present);
        if random.below(3) == 0 {
            // Without one of its operands, the gate has to change.
            candidates.pop();
            gates[index] = self.find_gate(goal, &candidates, random)?;
        } else {
            let [b, c] = [0, 1].map(|place| match random.below(2) {
                0 => present[place],
                _ => candidates[random.below(candidates.len())],
            });
            let inner_goal = goal.left_by([self.signals[b], self.signals[c]], random.below(16));
            let inner = self.find_gate(inner_goal, &candidates, random)?;
            let table =
                goal.table([inner.truth(&self.signals), self.signals[b], self.signals[c]])?;
            gates[index] = Gate { table, operands: [output + 1, b, c] };
            gates.push(inner);
        }
        Some(tidy(&gates, output))
    }

    /// What a gate must compute for the output to stay right, and the signals that it may read.
    fn freedom(&self, index: usize) -> (Goal, Vec<Wire>) {
        let signal = Input::COUNT + index;
        let mut flipped = self.signals.clone();
        flipped[signal] = !flipped[signal];
        let mut depends = vec![false; flipped.len()];
        depends[signal] = true;
        for (later, gate) in (signal + 1..).zip(&self.circuit.gates[index + 1..]) {
            if gate.operands.iter().any(|operand| depends[*operand]) {
                (flipped[later], depends[later]) = (gate.truth(&flipped), true);
            }
        }
        let output = flipped.len() - 1;
        // Empty space always matters, so that the gate cannot come out inverted.
        let matters = (flipped[output] ^ self.signals[output]) | Truth::EMPTY_SPACE;
        let independent = (0..=output).filter(|signal| !depends[*signal]);
        (Goal::new(self.signals[signal], matters), independent.collect())
    }

    /// A gate on three of the candidates, the earlier the better, that meets a goal or its inverse.
    fn find_gate(&self, goal: Goal, candidates: &[Wire], random: &mut Random) -> Option<Gate> {
        // Operands must tell each neighbourhood that is on from each that is off. When a triple
        // fails, a pair that it confused is noted, as a bit for each candidate. Those bits rule out
        // nearly every later triple at the cost of an `or`.
        let mut told_apart = [u64::MAX; CANDIDATES];
        for c in 2..candidates.len() {
            for b in 1..c {
                for a in 0..b {
                    if told_apart[a] | told_apart[b] | told_apart[c] != u64::MAX {
                        continue;
                    }
                    let operands = [a, b, c].map(|place| candidates[place]);
                    let Some(clash) = goal.clash(operands.map(|signal| self.signals[signal]))
                    else {
                        return Gate::meeting(goal, operands, &self.signals);
                    };
                    let [on, off] =
                        [clash.on, clash.off].map(|set| set.any_member(random.below(512)));
                    for (pairs, candidate) in told_apart.iter_mut().zip(candidates) {
                        let truth = &self.signals[*candidate];
                        *pairs = *pairs << 1 | u64::from(truth.contains(on) != truth.contains(off));
                    }
                }
            }
        }
        None
    }
}

/// The gates that the output needs, each straight after one of its operands where it can be.
fn tidy(gates: &[Gate], output: Wire) -> Circuit {
    fn visit(
        signal: Wire,
        gates: &[Gate],
        renamed: &mut [Option<Wire>],
        kept: &mut Vec<Gate>,
    ) -> Wire {
        let Some(index) = signal.checked_sub(Input::COUNT) else { return signal };
        renamed[index].unwrap_or_else(|| {
            let Gate { table, operands } = gates[index];
            let operands = operands.map(|operand| visit(operand, gates, renamed, kept));
            kept.push(Gate { table, operands });
            *renamed[index].insert(Input::COUNT + kept.len() - 1)
        })
    }
    let mut kept = Vec::with_capacity(gates.len());
    visit(output, gates, &mut vec![None; gates.len()], &mut kept);
    Circuit { gates: kept }
}

/// A linear congruential generator, which is random enough here.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (((self.0 >> 32) * limit as u64) >> 32) as usize
    }

    fn shuffle(&mut self, signals: &mut [Wire]) {
        for place in 1..signals.len() {
            signals.swap(place, self.below(place + 1));
        }
    }
}
