//! A first circuit for a rule: a decision diagram that shares and skips whatever it can.

use super::gate::{Circuit, Gate, Input, Wire};
use super::truth::{Goal, Truth};

pub(super) fn draft(rule: Truth) -> Circuit {
    use Input::*;
    // Most rules depend mainly on the total, but for some it is only a distraction.
    let by_total = [Four, Two, Carry, One, Centre].into_iter().chain(Input::CELLS);
    let by_cells = [Centre].into_iter().chain(Input::CELLS);
    let [by_total, by_cells] = [by_total.collect(), by_cells.collect()].map(|order: Vec<Input>| {
        let mut draft = Draft { gates: Vec::new(), signals: Truth::of_inputs().to_vec() };
        let goal = Goal::new(rule, !Truth::default());
        let output = draft.signal_for(goal, &order);
        if output < Input::COUNT {
            draft.add_gate(goal, [output; 3]);
        }
        Circuit { gates: draft.gates }
    });
    if by_total.gates.len() <= by_cells.gates.len() { by_total } else { by_cells }
}

struct Draft {
    gates: Vec<Gate>,
    signals: Vec<Truth>,
}

impl Draft {
    /// A signal that meets the goal or its inverse, deciding on the inputs in this order.
    fn signal_for(&mut self, goal: Goal, order: &[Input]) -> Wire {
        if goal.is_constant() {
            // The gate that asked will ignore this operand.
            return Input::Centre as Wire;
        }
        if let Some(signal) = self.signals.iter().position(|signal| goal.is_met_by(*signal)) {
            return signal;
        }
        let choice = order[0] as Wire;
        let halves = [self.signals[choice], !self.signals[choice]].map(|half| goal.within(half));
        // An input that is the same throughout decides nothing.
        if halves.iter().any(|half| (half.on | half.off).is_empty()) {
            return self.signal_for(goal, &order[1..]);
        }
        // One gate may finish the job from three of the next few inputs.
        let mut triples = order[..order.len().min(5)].windows(3);
        let next = triples.find_map(|inputs| {
            let operands = [0, 1, 2].map(|index| inputs[index] as Wire);
            Gate::meeting(goal, operands, &self.signals).map(|_| operands)
        });
        let operands = next.unwrap_or_else(|| {
            let [when_on, when_off] = halves.map(|half| self.signal_for(half, &order[1..]));
            [choice, when_on, when_off]
        });
        self.add_gate(goal, operands)
    }

    fn add_gate(&mut self, goal: Goal, operands: [Wire; 3]) -> Wire {
        let gate = Gate::meeting(goal, operands, &self.signals).expect("the operands decide it");
        self.signals.push(gate.truth(&self.signals));
        self.gates.push(gate);
        self.signals.len() - 1
    }
}
