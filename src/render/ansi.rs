//! Fits colours to what a terminal can show, and writes a frame as text with escape codes.

use std::fmt::Write;

use anstyle::{Ansi256Color, Color, Reset, RgbColor, Style};

use super::frame::{Character, Frame};
use crate::colour::Colour;

/// The colours that a terminal has.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program has a terminal"))]
pub(crate) enum Depth {
    None,
    /// The 256 colours of xterm.
    Indexed,
    /// 24 bits.
    Full,
}

impl Depth {
    /// The nearest colour that the terminal has.
    pub(crate) fn nearest(self, Colour { red, green, blue }: Colour) -> Option<Color> {
        match self {
            Self::None => None,
            Self::Indexed => Some(Ansi256Color(nearest_index([red, green, blue])).into()),
            Self::Full => Some(RgbColor(red, green, blue).into()),
        }
    }

    /// The frame's rows, each without trailing blanks and ending in the terminal's own colours.
    pub(crate) fn lines(self, frame: &Frame) -> impl Iterator<Item = String> {
        frame.rows().map(move |row| self.line(row))
    }

    fn line(self, row: &[Character]) -> String {
        let is_blank =
            |it: &&Character| it.symbol == ' ' && (it.paper.is_none() || self == Self::None);
        let length = row.len() - row.iter().rev().take_while(is_blank).count();
        let mut text = String::new();
        let mut in_force = [None; 2];
        for run in
            row[..length].chunk_by(|left, right| (left.ink, left.paper) == (right.ink, right.paper))
        {
            let wanted = [run[0].ink, run[0].paper].map(|colour| self.nearest(colour?));
            if (0..2).any(|layer| wanted[layer].is_none() && in_force[layer].is_some()) {
                in_force = [None; 2];
                let _ = write!(text, "{Reset}");
            }
            let changed = |layer: usize| wanted[layer].filter(|_| wanted[layer] != in_force[layer]);
            let _ = write!(text, "{}", Style::new().fg_color(changed(0)).bg_color(changed(1)));
            in_force = wanted;
            text.extend(run.iter().map(|character| character.symbol));
        }
        if in_force == [None; 2] { text } else { format!("{text}{Reset}") }
    }
}

/// Colours 16 to 231 are a cube of six levels a channel, and 232 to 255 a ramp of greys. The first
/// sixteen vary from one terminal to another.
fn nearest_index(channels: [u8; 3]) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let distance = |other: [u8; 3]| -> u32 {
        channels.iter().zip(other).map(|(own, other)| u32::from(own.abs_diff(other)).pow(2)).sum()
    };
    let level =
        |channel: u8| (0..6).min_by_key(|level| LEVELS[*level].abs_diff(channel)).unwrap_or(0);
    let levels @ [red, green, blue] = channels.map(level);
    let in_cube =
        (distance(levels.map(|level| LEVELS[level])), (16 + 36 * red + 6 * green + blue) as u8);
    (0..24).map(|grey| (distance([8 + 10 * grey; 3]), 232 + grey)).fold(in_cube, Ord::min).1
}
