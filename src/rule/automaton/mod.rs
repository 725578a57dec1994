//! Rules of range 1 with any number of states. Each is a function from nine cells to one.
//!
//! These functions are written to be read, and are slow. The kernel calls one only the first time
//! that it meets a neighbourhood.

mod cells;
mod overlay;
mod table;
mod tree;
mod von_neumann;

pub(crate) use cells::Cells;
pub(crate) use overlay::Overlay;
pub(crate) use table::{Ring, StateSet, Symmetries, Table};
pub(crate) use tree::DecisionTree;
pub(super) use von_neumann::Variant;

use super::base::{HEXAGONAL, MOORE, VON_NEUMANN};
use super::transition::Transition;
use cells::{CENTRE, EAST, LinearMap, NORTH, SOUTH, WEST, bit, image_of, index_where};

#[derive(PartialEq, Eq)]
pub(crate) enum Automaton {
    /// Only state 1 counts as a neighbour. A cell that does not survive ages through the others.
    Generations {
        states: usize,
        table: Transition,
    },
    /// `neighbours` are bits of a neighbourhood's index.
    Overlaid {
        overlay: Overlay,
        table: Transition,
        neighbours: usize,
    },
    VonNeumann(Variant),
    WireWorld,
    LangtonsAnt,
    Table(Table),
    Tree(DecisionTree),
}

impl Automaton {
    pub(crate) fn states(&self) -> usize {
        match self {
            Self::Generations { states, .. } => *states,
            Self::Overlaid { overlay, .. } => overlay.states(),
            Self::VonNeumann(variant) => variant.states(),
            Self::WireWorld => 4,
            Self::LangtonsAnt => 10,
            Self::Table(table) => table.states(),
            Self::Tree(tree) => tree.states,
        }
    }

    /// The next state of the middle cell. Every cell must be in one of the rule's states.
    pub(crate) fn next(&self, cells: &Cells) -> u8 {
        match self {
            Self::Generations { states, table } => match cells[CENTRE] {
                0 | 1 if table.is_alive_next(index_where(cells, |state| state == 1)) => 1,
                0 => 0,
                state => ((usize::from(state) + 1) % states) as u8,
            },
            Self::Overlaid { overlay, table, neighbours } => {
                overlay.next(table, *neighbours, cells)
            }
            Self::VonNeumann(variant) => variant.next(cells),
            Self::WireWorld => wireworld(cells),
            Self::LangtonsAnt => langtons_ant(cells),
            Self::Table(table) => table.next(cells),
            Self::Tree(tree) => tree.next(cells),
        }
    }

    /// Whether the next state can depend on this one of the nine cells.
    pub(crate) fn sees(&self, place: usize) -> bool {
        place == CENTRE || self.neighbours() & bit(place) != 0
    }

    fn neighbours(&self) -> usize {
        match self {
            Self::Generations { table, .. } => [VON_NEUMANN, HEXAGONAL]
                .into_iter()
                .find(|neighbours| table.sees_only(*neighbours))
                .unwrap_or(MOORE),
            Self::Overlaid { neighbours, .. } => *neighbours,
            Self::WireWorld => MOORE,
            Self::VonNeumann(_) | Self::LangtonsAnt => VON_NEUMANN,
            Self::Table(table) => table.ring().places().iter().map(|place| bit(*place)).sum(),
            Self::Tree(tree) => tree.places().iter().map(|place| bit(*place)).sum(),
        }
    }

    /// The same rule as a basic one, if it has two states and keeps empty space empty.
    pub(super) fn as_transition(&self) -> Option<Transition> {
        (self.states() == 2 && self.next(&[0; 9]) == 0).then(|| {
            Transition::from_fn(|seen| {
                self.next(&std::array::from_fn(|place| (seen & bit(place) != 0).into())) == 1
            })
        })
    }

    pub(super) fn is_kept_by(&self, image: LinearMap<'_>) -> bool {
        let neighbours = self.neighbours() | bit(CENTRE);
        let sees = |place: &usize| neighbours & bit(*place) != 0;
        let images: [_; 9] = std::array::from_fn(|place| image_of(place, image).filter(sees));
        let (seen, moved) = (|| (0..9).filter(sees), |place: usize| images[place]);
        if !seen().all(|place| moved(place).is_some()) {
            return false;
        }
        match self {
            Self::Generations { table, .. } | Self::Overlaid { table, .. } => {
                (0..512).all(|index| {
                    let live = seen().filter(|place| index & bit(*place) != 0);
                    table.is_alive_next(index)
                        == table.is_alive_next(live.flat_map(moved).map(bit).sum())
                })
            }
            Self::WireWorld => true,
            Self::Table(table) => table.allows(moved),
            Self::VonNeumann(_) | Self::LangtonsAnt | Self::Tree(_) => false,
        }
    }
}

/// A head becomes a tail, and a tail wire. Wire becomes a head beside one or two heads.
fn wireworld(cells: &Cells) -> u8 {
    const HEAD: u8 = 1;
    const TAIL: u8 = 2;
    const WIRE: u8 = 3;
    let heads = cells.iter().filter(|state| **state == HEAD).count();
    match cells[CENTRE] {
        HEAD => TAIL,
        WIRE if heads == 1 || heads == 2 => HEAD,
        TAIL | WIRE => WIRE,
        empty => empty,
    }
}

/// An ant turns right on colour 0 and left on colour 1, flips the colour, and steps forward. Ants
/// that step into one cell vanish.
///
/// States 0 and 1 are the colours. 2 to 5 are an ant on colour 0 that came heading north, east, south
/// or west, and 6 to 9 one on colour 1.
fn langtons_ant(cells: &Cells) -> u8 {
    let next_heading = |state: u8| match state {
        0 | 1 => None,
        2..=5 => Some((state - 2 + 1) % 4),
        _ => Some((state - 6 + 3) % 4),
    };
    let colour = u8::from(matches!(cells[CENTRE], 1..=5));
    let behind = [SOUTH, WEST, NORTH, EAST];
    let mut arriving = (0..4)
        .filter(|heading| next_heading(cells[behind[usize::from(*heading)]]) == Some(*heading));
    match (arriving.next(), arriving.next()) {
        (Some(heading), None) => 2 + 4 * colour + heading,
        _ => colour,
    }
}
