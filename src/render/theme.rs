//! The colours that pictures, plots and the viewer are drawn in.

use crate::colour::Colour;

/// A set of colours that go together.
#[derive(Debug, PartialEq)]
pub(crate) struct Theme {
    pub(crate) background: Colour,
    /// Beyond a board's edge, and behind the viewer's status line.
    pub(crate) surround: Colour,
    pub(crate) grid: Colour,
    /// The marks on dead cells in a terminal, which are too small to be as faint as the grid.
    pub(crate) dots: Colour,
    /// Borders, axes and labels.
    pub(crate) faint: Colour,
    pub(crate) text: Colour,
    pub(crate) accent: Colour,
    pub(crate) alarm: Colour,
    /// Behind the cells that are selected in the viewer.
    pub(crate) selected: Colour,
    /// Cells that float there, and have no colour of their own.
    pub(crate) floating: Colour,
    /// From the sparsest pixel to the densest, which is also the colour of a single cell.
    ramp: [Colour; 3],
}

/// A colour whose channels are all this near the background's cannot be told from it.
const LEAST_CONTRAST: u8 = 40;

/// How much of its colour the sparsest coloured pixel keeps.
const LEAST_STRENGTH: f32 = 0.5;

impl Theme {
    pub(crate) const DARK: Self = Self {
        background: Colour::from_bits(0x0d1321),
        surround: Colour::from_bits(0x1b2436),
        grid: Colour::from_bits(0x1d2840),
        dots: Colour::from_bits(0x34425f),
        faint: Colour::from_bits(0x6f86a8),
        text: Colour::from_bits(0xdce5f2),
        accent: Colour::from_bits(0x38bdf8),
        alarm: Colour::from_bits(0xff8a7a),
        selected: Colour::from_bits(0x26406e),
        floating: Colour::from_bits(0xffd166),
        ramp: [
            Colour::from_bits(0x3563e0),
            Colour::from_bits(0x2fb4f0),
            Colour::from_bits(0xb8f4ff),
        ],
    };

    /// Its background is pure white, which is what loading a PNG takes for dead.
    pub(crate) const LIGHT: Self = Self {
        background: Colour::WHITE,
        surround: Colour::from_bits(0xe9edf4),
        grid: Colour::from_bits(0xe2e7ef),
        dots: Colour::from_bits(0xb9c3d3),
        faint: Colour::from_bits(0x5878a0),
        text: Colour::from_bits(0x1a2438),
        accent: Colour::from_bits(0x1d63d8),
        alarm: Colour::from_bits(0xc2321f),
        selected: Colour::from_bits(0xcfe0fb),
        floating: Colour::from_bits(0xd9730d),
        ramp: [
            Colour::from_bits(0x6aa9f0),
            Colour::from_bits(0x2563d0),
            Colour::from_bits(0x12234a),
        ],
    };

    /// The colour of a live pixel, for a `shade` from 0 (sparsest) to 1 (densest, or one cell).
    pub(super) fn ink(&self, own: Option<Colour>, shade: f32) -> Colour {
        let [sparse, middling, dense] = self.ramp;
        match own {
            Some(own) => {
                let strength = LEAST_STRENGTH + (1.0 - LEAST_STRENGTH) * shade;
                mix(self.background, self.visible(own), strength)
            }
            None if shade < 0.5 => mix(sparse, middling, shade * 2.0),
            None => mix(middling, dense, shade * 2.0 - 1.0),
        }
    }

    /// The colour itself, unless it would vanish: white on white turns grey.
    fn visible(&self, colour: Colour) -> Colour {
        let pairs = channels(colour).into_iter().zip(channels(self.background));
        let contrast = pairs.map(|(own, behind)| own.abs_diff(behind)).max();
        if contrast < Some(LEAST_CONTRAST) { mix(colour, self.text, 0.3) } else { colour }
    }
}

pub(super) fn channels(colour: Colour) -> [u8; 3] {
    [colour.red, colour.green, colour.blue]
}

fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    let mix =
        |from: u8, to: u8| (f32::from(from) * (1.0 - share) + f32::from(to) * share + 0.5) as u8;
    Colour::new(mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue))
}
