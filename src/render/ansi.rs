//! Fits colours to what a terminal can show, and writes a frame as text with escape codes.

use std::fmt::Write;

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::Color;

use crate::colour::Colour;

/// The colours that a terminal has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Depth {
    None,
    /// The 256 colours of xterm.
    Indexed,
    /// 24 bits.
    Full,
}

const RESET: &str = "\x1b[0m";

pub(crate) fn terminal_colour(colour: Colour) -> Color {
    Color::Rgb(colour.red, colour.green, colour.blue)
}

impl Depth {
    /// Replaces each colour of a frame by the nearest that the terminal has.
    pub(crate) fn reduce(self, buffer: &mut Buffer) {
        // Neighbours mostly share their colours.
        let mut latest = [(Color::Reset, Color::Reset); 2];
        for Cell { fg, bg, .. } in &mut buffer.content {
            for (colour, (from, to)) in [fg, bg].into_iter().zip(&mut latest) {
                if colour != from {
                    (*from, *to) = (*colour, self.nearest(*colour));
                }
                *colour = *to;
            }
        }
    }

    fn nearest(self, colour: Color) -> Color {
        match (self, colour) {
            (Self::None, _) => Color::Reset,
            (Self::Indexed, Color::Rgb(red, green, blue)) => {
                Color::Indexed(nearest_index([red, green, blue]))
            }
            _ => colour,
        }
    }

    /// The frame's rows, each without trailing blanks and ending in the terminal's own colours.
    pub(crate) fn lines(self, mut buffer: Buffer) -> Vec<String> {
        self.reduce(&mut buffer);
        buffer.content.chunks(usize::from(buffer.area.width.max(1))).map(line).collect()
    }
}

fn line(row: &[Cell]) -> String {
    let is_blank = |cell: &&Cell| cell.symbol() == " " && cell.bg == Color::Reset;
    let length = row.len() - row.iter().rev().take_while(is_blank).count();
    let mut text = String::new();
    let mut in_force = [Color::Reset; 2];
    for cell in &row[..length] {
        // The codes for a background are those for a foreground plus 10.
        for ((code, wanted), in_force) in
            [(38, cell.fg), (48, cell.bg)].into_iter().zip(&mut in_force)
        {
            let _ = match wanted {
                _ if wanted == *in_force => continue,
                Color::Rgb(red, green, blue) => write!(text, "\x1b[{code};2;{red};{green};{blue}m"),
                Color::Indexed(index) => write!(text, "\x1b[{code};5;{index}m"),
                _ => write!(text, "\x1b[{}m", code + 1),
            };
            *in_force = wanted;
        }
        text.push_str(cell.symbol());
    }
    if in_force == [Color::Reset; 2] { text } else { text + RESET }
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
