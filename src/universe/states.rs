//! States, kept as one tree for each of their binary digits, beside the tree of all non-zero cells.
//!
//! So population, bounds and pictures read one tree, and edits carry the digits along, as they do
//! the bits of colours. A pattern whose cells are all in state 1 has no digits.

use std::iter::Peekable;
use std::sync::Arc;

use super::{Context, Pattern, Universe};
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::hashlife::{BooleanOperation, Layers, Run, Tree};
use crate::kernel::DIGITS;
use crate::rule::{Overlay, Rule, State};

impl Pattern {
    /// Whether any cell is in a state above 1.
    pub fn has_states(&self) -> bool {
        self.digits.is_some()
    }

    /// For each binary digit from the lowest, the cells whose state has it. Later ones are empty.
    pub(super) fn digits(&self) -> &[Tree] {
        self.digits.as_deref().unwrap_or(std::slice::from_ref(&self.cells))
    }

    /// Drops the empty digits at the end, and then a lone first one.
    pub(super) fn kept_digits(mut digits: Vec<Tree>) -> Option<Arc<[Tree]>> {
        while digits.pop_if(|digit| digit.is_empty()).is_some() {}
        (digits.len() > 1).then(|| digits.into())
    }

    pub(crate) fn layers(&self) -> Layers {
        Layers { cells: self.cells.clone(), digits: self.digits().to_vec() }
    }

    pub(crate) fn from_layers(context: &Context, Layers { cells, digits }: Layers) -> Self {
        Self { digits: Self::kept_digits(digits), ..Self::plain(context, cells) }
    }

    /// From the cells that have each binary digit, the lowest first.
    pub(crate) fn from_digits(context: &Context, digits: &[Self]) -> Result<Self> {
        let digits: Vec<Tree> = digits.iter().map(|digit| digit.cells.clone()).collect();
        let add =
            |all: Tree, digit: &Tree| all.combine(BooleanOperation::Or, digit, context.control());
        let cells = digits.iter().try_fold(Tree::empty(context.store()), add)?;
        Ok(Self::from_layers(context, Layers { cells, digits }))
    }

    /// With every cell in this state.
    pub(crate) fn all_in_state(&self, state: State) -> Self {
        let none = Tree::empty(self.context.store());
        let layer = |has: bool| if has { self.cells.clone() } else { none.clone() };
        let digits = (0..DIGITS).map(|digit| layer(state.number() >> digit & 1 == 1)).collect();
        Self::from_layers(&self.context, Layers { cells: layer(state.is_alive()), digits })
    }

    /// With each state but 0 replaced by what `change` gives for it.
    ///
    /// ```
    /// use lifeleap::{Pattern, State};
    ///
    /// let wire = Pattern::from_cells([(0, 0), (1, 0)])?.map_states(|_| State::new(3))?;
    /// let signal = wire.with_state((0, 0), State::new(1))?;
    /// assert_eq!(signal.in_state(State::new(3))?.population(), 1);
    /// # Ok::<(), lifeleap::Error>(())
    /// ```
    pub fn map_states(&self, change: impl Fn(State) -> State) -> Result<Self> {
        let code = |state: u8| {
            let new = change(State::new(state));
            u32::from(new.number()) << 1 | u32::from(new.is_alive())
        };
        let codes: Vec<u32> = [0].into_iter().chain((1..=u8::MAX).map(code)).collect();
        let [cells, digits @ ..]: [Tree; DIGITS + 1] =
            self.layers().recoded(|state| codes[usize::from(state)], self.control())?;
        let changed = Self::from_layers(&self.context, Layers { cells, digits: digits.into() });
        Ok(Self { legend: self.legend.clone(), ..changed })
    }

    /// Only the cells in this state. State 0 gives none.
    pub fn in_state(&self, state: State) -> Result<Self> {
        match self.has_states() {
            false if state == State::ALIVE => Ok(self.clone()),
            _ => self.map_states(|own| if own == state { own } else { State::DEAD }),
        }
    }

    /// The cells whose state is odd, all in state 1. They are the live ones of History and Super.
    pub(crate) fn odd_cells(&self) -> Self {
        self.with_digit(0)
    }

    /// The cells whose state has this digit, all in state 1.
    fn with_digit(&self, digit: usize) -> Self {
        let cells = self.digits().get(digit).cloned();
        cells.map_or(Self::empty(&self.context), |cells| Self::plain(&self.context, cells))
    }

    /// The cells, all in state 1, that are in another state in `other`.
    pub(crate) fn cells_unlike(&self, other: &Self) -> Result<Self> {
        let unlike = |at: usize| self.with_digit(at).symmetric_difference(&other.with_digit(at));
        (1..self.digits().len().max(other.digits().len()))
            .try_fold(unlike(0)?, |all, at| all.union(&unlike(at)?))
    }

    /// For each of the lowest so many digits: the cells that have it, and then the others.
    pub(super) fn digit_sides(&self, digits: usize) -> Result<Vec<Self>> {
        let (all, mut sides) = (Self::plain(&self.context, self.cells.clone()), Vec::new());
        for digit in 0..digits {
            let with = self.with_digit(digit);
            sides.extend([with.clone(), all.difference(&with)?]);
        }
        Ok(sides)
    }

    /// The highest state of any cell.
    pub(crate) fn highest_state(&self) -> Result<State> {
        let (mut highest, mut cells) = (0, self.cells.clone());
        for (digit, tree) in self.digits().iter().enumerate().rev() {
            let higher = cells.combine(BooleanOperation::And, tree, self.control())?;
            if !higher.is_empty() {
                (highest, cells) = (highest | 1 << digit, higher);
            }
        }
        Ok(State::new(highest))
    }

    /// Whether every cell is in one of the first so many states.
    pub(super) fn has_fewer_states_than(&self, states: usize) -> Result<bool> {
        Ok(1 << self.digits().len() <= states
            || usize::from(self.highest_state()?.number()) < states)
    }

    /// With each state that the rule lacks replaced by its last, and a note that says so.
    pub(crate) fn within_states_of(&self, rule: &Rule) -> Result<(Self, String)> {
        let last = State::new((rule.states() - 1) as u8);
        let note =
            format!("{} has no state above {last}, so higher ones became {last}", rule.name());
        Ok((self.map_states(|state| state.min(last))?, note))
    }

    /// The cells row by row, each with its state. None is in state 0.
    pub fn cells_with_states(&self) -> impl Iterator<Item = (Point, State)> + use<> {
        self.state_runs().flat_map(|(Run { x, y, length }, state)| {
            (0..length).map(move |at| (Point::new(&x + at, &y), state))
        })
    }

    /// The longest runs of one state, row by row.
    pub(crate) fn state_runs(&self) -> impl Iterator<Item = (Run, State)> + use<> {
        let mut digits: Vec<_> = self.digits().iter().map(|it| it.runs().peekable()).collect();
        std::iter::from_fn(move || next_run(&mut digits))
    }
}

impl Universe {
    /// In History or Super with their states: the live cells, and any walls, in a rule that leaves no
    /// marks. They run just as they do here.
    pub(crate) fn without_marks(&self) -> Result<Option<Self>> {
        let (Some(base), Some(walled)) = (self.rule.without_marks(), self.rule.with_only_walls())
        else {
            return Ok(None);
        };
        let (pattern, wall) = (self.pattern(), State::new(Overlay::WALL));
        let plain = if pattern.in_state(wall)?.is_empty() {
            Self::new(pattern.odd_cells(), base)
        } else {
            // Beside a wall, these marks also stop a birth.
            let is_active =
                |state: State| matches!(state.number(), 8 | 14 | 16 | 18 | 20 | 22 | 24);
            if !pattern.map_states(|state| State::new(is_active(state).into()))?.is_empty() {
                let problem = "beside walls, state 8 and the even states from 14 cannot be ignored";
                return Err(Error::invalid(problem, "erase those cells, or the walls"));
            }
            let unmarked =
                |state: State| if state == wall { wall } else { State::new(state.number() % 2) };
            Self::new(pattern.map_states(unmarked)?, walled)
        };
        Ok(Some(plain?.with_generation(self.generation())))
    }
}

/// Takes the cells from the first that any digit has, up to where a digit starts or stops.
fn next_run(digits: &mut [Peekable<impl Iterator<Item = Run>>]) -> Option<(Run, State)> {
    if let [only] = digits {
        return only.next().map(|run| (run, State::ALIVE));
    }
    let starts = digits.iter_mut().filter_map(|runs| runs.peek());
    let (y, x) = starts.map(|run| (&run.y, &run.x)).min().map(|(y, x)| (y.clone(), x.clone()))?;
    let in_row = digits.iter_mut().filter_map(|runs| runs.peek()).filter(|run| run.y == y);
    let lengths =
        in_row.filter_map(|run| if run.x == x { Some(run.length) } else { (&run.x - &x).to() });
    let (length, mut state) = (lengths.min()?, 0);
    for (digit, runs) in digits.iter_mut().enumerate() {
        if let Some(run) = runs.peek_mut().filter(|run| run.x == x && run.y == y) {
            state |= 1 << digit;
            run.x += length;
            run.length -= length;
            runs.next_if(|run| run.length == 0);
        }
    }
    Some((Run { x, y, length }, State::new(state)))
}
