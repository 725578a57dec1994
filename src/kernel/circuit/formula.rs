//! The shortest way to make each gate from two-input instructions, for CPUs with no others.

use std::sync::LazyLock;

use crate::kernel::lanes::{A, B, Bits, C};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    And,
    Or,
    Xor,
    /// The first operand, and not the second.
    AndNot,
}

impl Operator {
    pub(super) fn apply<V: Bits>(self, first: V, second: V) -> V {
        match self {
            Self::And => first.and(second),
            Self::Or => first.or(second),
            Self::Xor => first.xor(second),
            Self::AndNot => first.and_not(second),
        }
    }
}

#[derive(Clone, Copy)]
enum Formula {
    Operand(usize),
    /// An operator on the gates with these tables.
    Apply(Operator, u8, u8),
}

/// For each even table, the fewest instructions that make it, and the last of them.
static SHORTEST: LazyLock<[Option<(usize, Formula)>; 256]> = LazyLock::new(|| {
    let mut shortest = [None; 256];
    let mut by_length: Vec<Vec<u8>> = vec![vec![A as u8, B as u8, C as u8]];
    for (place, table) in by_length[0].iter().enumerate() {
        shortest[usize::from(*table)] = Some((0, Formula::Operand(place)));
    }
    while by_length.iter().map(Vec::len).sum::<usize>() < 128 {
        let (length, mut found) = (by_length.len(), Vec::new());
        for (firsts, seconds) in by_length.iter().zip(by_length.iter().rev()) {
            for (&first, &second) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b)))
            {
                for operator in [Operator::And, Operator::Or, Operator::Xor, Operator::AndNot] {
                    let table = operator.apply(u64::from(first), u64::from(second)) as u8;
                    shortest[usize::from(table)].get_or_insert_with(|| {
                        found.push(table);
                        (length, Formula::Apply(operator, first, second))
                    });
                }
            }
        }
        by_length.push(found);
    }
    shortest
});

fn shortest(table: u8) -> (usize, Formula) {
    SHORTEST[usize::from(table)].expect("tables are even")
}

/// How many instructions a gate takes.
pub(super) fn length(table: u8) -> usize {
    shortest(table).0
}

/// Computes a gate.
pub(super) fn evaluate<V: Bits>(table: u8, operands: &[V; 3]) -> V {
    match shortest(table).1 {
        Formula::Operand(place) => operands[place],
        Formula::Apply(operator, first, second) => {
            operator.apply(evaluate(first, operands), evaluate(second, operands))
        }
    }
}
