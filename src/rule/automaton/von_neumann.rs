//! John von Neumann's 29-state rule, and the 32-state variants of Renato Nobili and Tim Hutton.
//!
//! | states | meaning |
//! |---|---|
//! | 0; 1 to 8 | ground; under construction |
//! | 9 to 12; 13 to 16 | ordinary arrows: quiet; excited |
//! | 17 to 20; 21 to 24 | special arrows: quiet; excited |
//! | 25 to 28 | confluent: idle, charged, firing, both |
//! | 29 to 31 | a confluent crossing that fires east-west, north-south, both ways |
//!
//! Each four arrows point east, north, west and south. An *inlet* is a neighbouring arrow that
//! points at the cell, and an *outlet* is any other.

use super::cells::{CENTRE, Cells, EAST, NORTH, SOUTH, WEST};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variant {
    JvN29,
    Nobili32,
    Hutton32,
}

const ORDINARY: u8 = 9;
const SPECIAL: u8 = 17;
/// What an arrow's state gains when it is excited.
const EXCITED: u8 = 4;
const CONFLUENT: u8 = 25;

/// What a cell becomes when its construction ends, from the code 9 up.
const BUILT: [u8; 9] = [11, 12, 17, 18, 19, 20, 25, 9, 10];

#[derive(Clone, Copy)]
struct Arrow {
    /// [`ORDINARY`] or [`SPECIAL`].
    kind: u8,
    is_excited: bool,
    direction: u8,
}

impl Arrow {
    fn of(state: u8) -> Option<Self> {
        let kind = if state < SPECIAL { ORDINARY } else { SPECIAL };
        (ORDINARY..CONFLUENT).contains(&state).then(|| Self {
            kind,
            is_excited: state - kind >= EXCITED,
            direction: (state - kind) % 4,
        })
    }

    fn state(self, kind: u8, is_excited: bool) -> u8 {
        kind + EXCITED * u8::from(is_excited) + self.direction
    }
}

/// The neighbours' states, by the direction in which they lie.
struct Neighbours([u8; 4]);

impl Neighbours {
    fn at(&self, side: u8) -> u8 {
        self.0[usize::from(side)]
    }

    fn inlet(&self, side: u8) -> Option<Arrow> {
        Arrow::of(self.at(side)).filter(|arrow| arrow.direction == (side + 2) % 4)
    }

    fn inlets(&self, kind: u8) -> impl Iterator<Item = Arrow> {
        (0..4).filter_map(|side| self.inlet(side)).filter(move |arrow| arrow.kind == kind)
    }

    fn outlet_sides(&self) -> impl Iterator<Item = u8> {
        (0..4).filter(|side| Arrow::of(self.at(*side)).is_some() && self.inlet(*side).is_none())
    }

    fn is_hit_by(&self, kind: u8) -> bool {
        self.inlets(kind).any(|arrow| arrow.is_excited)
    }

    /// Whether a signal reaches an arrow from behind or from its side.
    fn feeds(&self, arrow: Arrow) -> bool {
        (0..4).filter(|side| *side != arrow.direction).any(|side| match self.at(side) {
            27 | 28 | 31 => true,
            crossing @ (29 | 30) => side % 2 == crossing - 29,
            _ => self.inlet(side).is_some_and(|it| it.is_excited && it.kind == arrow.kind),
        })
    }

    /// A confluent is an AND gate.
    fn charges(&self) -> bool {
        self.is_hit_by(ORDINARY) && self.inlets(ORDINARY).all(|arrow| arrow.is_excited)
    }

    fn usual_step(&self, state: u8) -> u8 {
        CONFLUENT + u8::from(self.charges()) + 2 * u8::from(state == 26 || state == 28)
    }

    fn crossing_step(&self) -> u8 {
        let excited = self.inlets(ORDINARY).filter(|arrow| arrow.is_excited);
        match axes(excited.map(|arrow| arrow.direction)) {
            0 => CONFLUENT,
            axes => 28 + axes,
        }
    }
}

/// 1 for east-west, 2 for north-south, and 3 for both.
fn axes(directions: impl Iterator<Item = u8>) -> u8 {
    directions.fold(0, |axes, direction| axes | 1 << (direction % 2))
}

impl Variant {
    pub(super) fn states(self) -> usize {
        if self == Self::JvN29 { 29 } else { 32 }
    }

    pub(super) fn next(self, cells: &Cells) -> u8 {
        let (state, near) =
            (cells[CENTRE], Neighbours([EAST, NORTH, WEST, SOUTH].map(|at| cells[at])));
        match Arrow::of(state) {
            Some(arrow) if self == Self::Hutton32 => hutton_arrow(arrow, &near),
            Some(arrow) if near.is_hit_by(ORDINARY + SPECIAL - arrow.kind) => 0,
            Some(arrow) => arrow.state(arrow.kind, near.feeds(arrow)),
            None if state >= CONFLUENT => self.confluent(state, &near),
            None if self == Self::Hutton32 => hutton_construction(state, &near),
            None => match 2 * state + u8::from(near.is_hit_by(ORDINARY) || near.is_hit_by(SPECIAL))
            {
                code @ ..=8 => code,
                code => BUILT[usize::from(code - 9)],
            },
        }
    }

    fn confluent(self, state: u8, near: &Neighbours) -> u8 {
        let outlets = near.outlet_sides().count();
        let is_crossing = match self {
            Self::JvN29 => false,
            Self::Nobili32 => {
                axes(near.inlets(ORDINARY).map(|arrow| arrow.direction)) == 3
                    && axes(near.outlet_sides()) == 3
            }
            Self::Hutton32 => {
                let inlets = (0..4).filter_map(|side| near.inlet(side)).count();
                state >= 29 || state == CONFLUENT && (inlets, outlets) == (2, 2)
            }
        };
        let is_memory = self == Self::Nobili32 && outlets == 0 && state <= 28 && !near.charges();
        match () {
            () if near.is_hit_by(SPECIAL) => 0,
            () if is_crossing => near.crossing_step(),
            () if is_memory => state,
            () => near.usual_step(state),
        }
    }
}

/// In Hutton's rule, an arrow also takes part in building the cell that it points at.
fn hutton_arrow(arrow: Arrow, near: &Neighbours) -> u8 {
    let Arrow { kind, is_excited, direction } = arrow;
    let (target, is_fed) = (near.at(direction), near.feeds(arrow));
    if kind == ORDINARY {
        return match target {
            _ if near.is_hit_by(SPECIAL) => 0,
            7 if is_excited => is_fed.into(),
            8 | 17..=20 if is_fed => 0,
            4 if is_fed && is_excited => 0,
            5 if is_fed && !is_excited => 0,
            ..=3 if is_excited && !is_fed => arrow.state(SPECIAL, true),
            _ => arrow.state(ORDINARY, is_fed),
        };
    }
    let is_hit = near.is_hit_by(ORDINARY);
    let is_building = is_excited && near.inlets(ORDINARY).next().is_some();
    match target {
        1..=4 if is_building => arrow.state(if is_hit { ORDINARY } else { SPECIAL }, true),
        5..=8 if is_building && !is_hit => arrow.state(ORDINARY, false),
        0 if is_excited => arrow.state(SPECIAL, near.is_hit_by(SPECIAL)),
        _ if is_hit => 0,
        _ => arrow.state(SPECIAL, is_fed),
    }
}

/// What is built is turned to match the arrow that builds it.
fn hutton_construction(state: u8, near: &Neighbours) -> u8 {
    let inlets = [2, 3, 0, 1].into_iter().filter_map(|side| near.inlet(side));
    let Some(source) = inlets.into_iter().find(|arrow| arrow.is_excited) else {
        return [0, 2, 4, 6, 8, 7, 17, 15, 8][usize::from(state)];
    };
    let turned = |kind: u8, quarters: u8| kind + (source.direction + quarters) % 4;
    match (state, near.is_hit_by(ORDINARY)) {
        (0, false) | (8, false) => turned(ORDINARY, 0),
        (..=3, is_hit) => 2 * state + u8::from(is_hit),
        (4, true) => turned(ORDINARY, 2),
        (4, false) => 8,
        (5, true) => turned(if source.kind == SPECIAL { CONFLUENT } else { SPECIAL }, 0),
        (5, false) => turned(ORDINARY, 3),
        (6, is_hit) => turned(SPECIAL, 1 + u8::from(is_hit)),
        (7, true) => CONFLUENT,
        (7, false) => turned(SPECIAL, 3),
        _ => turned(ORDINARY, 1),
    }
}
