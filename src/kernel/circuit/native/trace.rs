//! Writes out a generation of a strip as straight-line code, on as many values as it likes.
//!
//! The kernel's own adders are run on [`Symbol`]s, which record what is done to them.

use std::cell::RefCell;

use ahash::AHashMap;

use crate::kernel::circuit::formula::{self, Operator};
use crate::kernel::circuit::gate::Circuit;
use crate::kernel::counting::{Row, Total};
use crate::kernel::lanes::Bits;
use crate::kernel::logic::STRIP_ROWS;

/// The result of the operation at this place in a trace.
pub(super) type TracedValue = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TracedOperation {
    /// What the caller has put in this slot.
    Input(usize),
    /// Each 64-bit lane moved by one bit.
    ShiftUp(TracedValue),
    ShiftDown(TracedValue),
    Binary(Operator, [TracedValue; 2]),
    Ternary(u8, [TracedValue; 3]),
    /// Leaves a value in this slot for the caller.
    Output(usize, TracedValue),
}

impl TracedOperation {
    pub(super) fn operands(&self) -> &[TracedValue] {
        match self {
            Self::Input(_) => &[],
            Self::ShiftUp(value) | Self::ShiftDown(value) | Self::Output(_, value) => {
                std::slice::from_ref(value)
            }
            Self::Binary(_, operands) => operands,
            Self::Ternary(_, operands) => operands,
        }
    }
}

/// How a routine is given its rows, which include one above and one below those that it steps.
#[derive(Clone, Copy)]
pub(super) enum RoutineShape {
    /// A strip whose lanes have nothing beside them: a slot for each row.
    Alone,
    /// So many rows, each in three slots: west, centre and east.
    Rows(usize),
}

/// The results go in the slots from here, after the inputs.
pub(super) const FIRST_OUTPUT: usize = 3 * (STRIP_ROWS + 2);

/// Each operation once, in order.
#[derive(Default)]
struct Trace {
    operations: Vec<TracedOperation>,
    values: AHashMap<TracedOperation, TracedValue>,
}

#[derive(Clone, Copy)]
struct Symbol<'a, const TERNARY: bool> {
    trace: &'a RefCell<Trace>,
    value: TracedValue,
}

impl<'a, const TERNARY: bool> Symbol<'a, TERNARY> {
    fn new(trace: &'a RefCell<Trace>, operation: TracedOperation) -> Self {
        let Trace { operations, values } = &mut *trace.borrow_mut();
        let value = *values.entry(operation).or_insert_with(|| {
            operations.push(operation);
            operations.len() - 1
        });
        Self { trace, value }
    }

    fn binary(self, operator: Operator, other: Self) -> Self {
        let mut operands = [self.value, other.value];
        if operator != Operator::AndNot {
            operands.sort_unstable();
        }
        Self::new(self.trace, TracedOperation::Binary(operator, operands))
    }

    fn any_gate(table: u8, operands: [Self; 3]) -> Self {
        if TERNARY {
            Self::new(
                operands[0].trace,
                TracedOperation::Ternary(table, operands.map(|it| it.value)),
            )
        } else {
            formula::evaluate(table, &operands)
        }
    }
}

impl<const TERNARY: bool> Bits for Symbol<'_, TERNARY> {
    const HAS_TERNARY_LOGIC: bool = TERNARY;

    fn and(self, other: Self) -> Self {
        self.binary(Operator::And, other)
    }

    fn or(self, other: Self) -> Self {
        self.binary(Operator::Or, other)
    }

    fn xor(self, other: Self) -> Self {
        self.binary(Operator::Xor, other)
    }

    fn and_not(self, other: Self) -> Self {
        self.binary(Operator::AndNot, other)
    }

    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        Self::any_gate(TABLE as u8, [a, b, c])
    }
}

/// Some of the operations may have no use.
pub(super) fn trace<const TERNARY: bool>(
    circuit: &Circuit,
    shape: RoutineShape,
) -> Vec<TracedOperation> {
    let trace = RefCell::default();
    let record = |operation: TracedOperation| Symbol::<TERNARY>::new(&trace, operation);
    // Asking for a row again records nothing new.
    let row = |index: usize| match shape {
        RoutineShape::Alone => {
            let centre = record(TracedOperation::Input(index));
            let west = record(TracedOperation::ShiftUp(centre.value));
            Row { west, centre, east: record(TracedOperation::ShiftDown(centre.value)) }
        }
        RoutineShape::Rows(_) => {
            let [west, centre, east] =
                [0, 1, 2].map(|x| record(TracedOperation::Input(3 * index + x)));
            Row { west, centre, east }
        }
    };
    let height = if let RoutineShape::Rows(height) = shape { height } else { STRIP_ROWS };
    for index in 0..height {
        let [above, level, below] = [0, 1, 2].map(|y| row(index + y).sum());
        // A pair of rows shares the gates that add the two of them.
        let total = match index % 2 {
            0 => Total::of(above, level, below),
            _ => Total::of(below, above, level),
        };
        let cells = (index..index + 3).map(row).flat_map(|row| [row.west, row.centre, row.east]);
        let mut signals: Vec<_> =
            cells.chain([total.one, total.carry, total.two, total.four]).collect();
        for gate in &circuit.gates {
            signals.push(Symbol::any_gate(gate.table, gate.operands.map(|signal| signals[signal])));
        }
        record(TracedOperation::Output(FIRST_OUTPUT + index, signals[signals.len() - 1].value));
    }
    trace.into_inner().operations
}
