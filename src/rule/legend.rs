//! The colours and names of a rule's states. The default colours are those that Golly's users know.

use std::collections::BTreeMap;

use super::automaton::{Automaton, Overlay};
use crate::colour::Colour;

const BACKGROUND: u32 = 0x303030;
const RED: Colour = Colour::from_bits(0xff0000);
const YELLOW: Colour = Colour::from_bits(0xffff00);

/// These lists start at state 1.
const HISTORY: [u32; 6] = [0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060];
const SUPER: [u32; 25] = [
    0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080, 0x00bfff,
    0x004080, 0x40e0d0, 0x008040, 0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500, 0xf5deb3,
    0x00ffff, 0xc0c0c0, 0xc0ff80, 0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
];
const INVESTIGATOR: [u32; 20] = [
    0x00ec5b, 0x00c0fe, 0xfe0000, 0xfefefe, 0x4b4b4b, 0xef29fe, 0x400080, 0xfee600, 0x968000,
    0x82c800, 0x007828, 0xfe8c00, 0x8c4600, 0x0000fe, 0xc0c0c0, 0x808080, 0xfe708c, 0xae00a8,
    0x00987f, 0x00493b,
];
const VON_NEUMANN: [u32; 31] = [
    0xff0000, 0xff7d00, 0xff9619, 0xffaf32, 0xffc84b, 0xffe164, 0xfffa7d, 0xfbff00, 0x5959ff,
    0x6a6aff, 0x7a7aff, 0x8b8bff, 0x1bb01b, 0x24c824, 0x49ff49, 0x6aff6a, 0xeb2424, 0xff3838,
    0xff4949, 0xff5959, 0xb938ff, 0xbf49ff, 0xc559ff, 0xcb6aff, 0x00ff80, 0xff8040, 0xffff80,
    0x21d7d7, 0x1bb0b0, 0x189c9c, 0x158989,
];
const WIREWORLD: [u32; 3] = [0x0080ff, 0xffffff, 0xff8000];
const LANGTONS_ANT: [u32; 9] =
    [0x8fa8c8, 0xff4030, 0xff4030, 0xff4030, 0xff4030, 0xffa030, 0xffa030, 0xffa030, 0xffa030];

const HISTORY_NAMES: [&str; 6] =
    ["alive", "once alive", "marked alive", "marked dead", "alive at the start", "wall"];
const WIREWORLD_NAMES: [&str; 3] = ["head", "tail", "wire"];

#[derive(Clone)]
pub(crate) struct Legend {
    /// One for each state.
    pub(crate) colours: Vec<Colour>,
    pub(crate) names: BTreeMap<u8, String>,
}

impl Legend {
    pub(super) fn of_automaton(automaton: &Automaton) -> Self {
        let (colours, names): (&[u32], &[&str]) = match automaton {
            Automaton::Overlaid { overlay: Overlay::History, .. } => (&HISTORY, &HISTORY_NAMES),
            Automaton::Overlaid { overlay: Overlay::Super, .. } => (&SUPER, &HISTORY_NAMES),
            Automaton::Overlaid { overlay: Overlay::Investigator, .. } => (&INVESTIGATOR, &[]),
            Automaton::VonNeumann(_) => (&VON_NEUMANN, &[]),
            Automaton::WireWorld => (&WIREWORLD, &WIREWORLD_NAMES),
            Automaton::LangtonsAnt => (&LANGTONS_ANT, &[]),
            _ => return Self::with_gradient(automaton.states(), RED, YELLOW),
        };
        let colours = [BACKGROUND].iter().chain(colours).take(automaton.states());
        Self {
            colours: colours.map(|bits| Colour::from_bits(*bits)).collect(),
            names: (1..).zip(names.iter().map(|name| (*name).to_owned())).collect(),
        }
    }

    pub(super) fn of_ranged(states: usize) -> Self {
        Self::with_gradient(states, YELLOW, RED)
    }

    fn with_gradient(states: usize, first: Colour, last: Colour) -> Self {
        let colours = vec![Colour::from_bits(BACKGROUND); states];
        let mut legend = Self { colours, names: BTreeMap::new() };
        legend.paint_gradient(first, last);
        legend
    }

    /// Over every state but 0.
    pub(crate) fn paint_gradient(&mut self, first: Colour, last: Colour) {
        let steps = (self.colours.len() - 2).max(1);
        for (step, colour) in self.colours[1..].iter_mut().enumerate() {
            let mix = |from: u8, to: u8| {
                let sum = usize::from(from) * (steps - step) + usize::from(to) * step;
                ((sum + steps / 2) / steps) as u8
            };
            *colour = Colour::new(
                mix(first.red, last.red),
                mix(first.green, last.green),
                mix(first.blue, last.blue),
            );
        }
    }
}
