//! Turns any rule into a short circuit of three-input gates.
//!
//! The inputs are the nine cells and the digits of their total. A first circuit is drafted in
//! moments (`draft`). If the rule then runs for long enough to repay it, a search makes the
//! circuit shorter (`shorten`). Either is scheduled as a `program` for the interpreter.

mod draft;
mod program;
mod shorten;
mod truth;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

pub(super) use program::Program;

use super::strip::STRIP_ROWS;
use crate::rule::Transition;
use truth::Truth;

/// After stepping this many words, a rule has cost about as much as shortening its circuit would.
const WORDS_BEFORE_SHORTENING: usize = 1 << 21;

/// What a circuit can read. The cells are in the order of a neighbourhood's bits, from the top.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Input {
    NorthWest,
    North,
    NorthEast,
    West,
    Centre,
    East,
    SouthWest,
    South,
    SouthEast,
    One,
    Carry,
    Two,
    Four,
}

impl Input {
    const CELLS: [Self; 9] = {
        use Input::*;
        [NorthWest, North, NorthEast, West, Centre, East, SouthWest, South, SouthEast]
    };
    /// The digits of [`super::counting::Total`].
    const DIGITS: [Self; 4] = [Self::One, Self::Carry, Self::Two, Self::Four];
    const COUNT: usize = Self::CELLS.len() + Self::DIGITS.len();

    /// A column of cells has a row more at each end of the strip, and serves as three inputs.
    const COLUMN: usize = STRIP_ROWS + 2;
    /// How much of a program's scratch space the inputs take.
    pub(super) const REGISTERS: usize = 3 * Self::COLUMN + Self::DIGITS.len() * STRIP_ROWS;

    fn all() -> impl Iterator<Item = Self> {
        Self::CELLS.into_iter().chain(Self::DIGITS)
    }

    /// Where this input's strip starts in the scratch space.
    #[inline(always)]
    pub(super) const fn offset(self) -> usize {
        match self as usize {
            cell @ ..9 => cell % 3 * Self::COLUMN + cell / 3,
            digit => 3 * Self::COLUMN + (digit - 9) * STRIP_ROWS,
        }
    }

    fn is_neighbour(self) -> bool {
        self != Self::Centre && Self::CELLS.contains(&self)
    }
}

/// An input, or from [`Input::COUNT`] on, the output of a gate.
type Signal = usize;

/// Bit `4a + 2b + c` of `table`, for the operands `[a, b, c]`.
///
/// The table is always even: every signal is off in empty space. That loses nothing, since the
/// next gate can invert an operand for free, and it halves the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Gate {
    table: u8,
    operands: [Signal; 3],
}

/// Gates that read only inputs and earlier gates. The last one gives the cell's next state.
#[derive(Clone, Debug)]
struct Circuit {
    gates: Vec<Gate>,
}

/// Keeps the programs of a rule, for even and odd generations.
pub(super) struct Compiler {
    transitions: [Transition; 2],
    drafted: OnceLock<[Program; 2]>,
    shortened: OnceLock<[Program; 2]>,
    words_stepped: AtomicUsize,
}

impl Compiler {
    pub(super) fn new(transitions: [Transition; 2]) -> Self {
        let (drafted, shortened) = (OnceLock::new(), OnceLock::new());
        Self { transitions, drafted, shortened, words_stepped: AtomicUsize::new(0) }
    }

    /// The best programs so far, for a job that steps this many words.
    pub(super) fn programs(&self, words: usize) -> &[Program; 2] {
        if let Some(programs) = self.shortened.get() {
            return programs;
        }
        // Only the thread that crosses the line searches. The others carry on with the draft.
        let before = self.words_stepped.fetch_add(words, Ordering::Relaxed);
        if (before..before + words).contains(&WORDS_BEFORE_SHORTENING) {
            self.shortened.get_or_init(|| self.compile(|rule| shorten::shorten(draft::draft(rule))))
        } else {
            self.drafted.get_or_init(|| self.compile(draft::draft))
        }
    }

    fn compile(&self, design: fn(Truth) -> Circuit) -> [Program; 2] {
        let [even, odd] = self.transitions.map(|rule| Truth::from_fn(|n| rule.is_alive_next(n)));
        let first = Program::new(&design(even));
        let second = if odd == even { first.clone() } else { Program::new(&design(odd)) };
        [first, second]
    }
}
