//! A plot in braille, with its axes in box-drawing characters.

use super::chart::{Chart, Plot};
use crate::colour::Colour;
use crate::render::frame::{Frame, ScreenPosition, Size, with_dot};

/// Any smaller, and the labels would leave no room for the curve.
const LEAST_SIZE: Size = Size::new(30, 8);

/// The room that a label gets along each axis.
const COLUMNS_PER_LABEL: u16 = 11;
const ROWS_PER_LABEL: u16 = 3;

/// A middling blue, since the terminal's background may be dark or light.
const CURVE: Colour = Colour::from_bits(0x2f9bf0);

impl Plot {
    /// The title, the curve, and the axes with their labels.
    pub(crate) fn draw(&self, size: Size) -> Frame {
        let (width, height) =
            (size.width.max(LEAST_SIZE.width), size.height.max(LEAST_SIZE.height));
        let rows = height - 3;
        let Chart { across, up, points } =
            self.chart((width / COLUMNS_PER_LABEL).into(), (rows / ROWS_PER_LABEL).max(2).into());
        let widest_label = up.ticks.iter().map(|(_, label)| label.len() as u16).max().unwrap_or(0);
        let (axis_column, axis_row) = (widest_label + 1, rows + 1);
        let (left, columns) = (axis_column + 1, width - axis_column - 1);

        let mut frame = Frame::blank(Size::new(width, height));
        // The dot at this place along an axis of so many.
        let dot = |place: f64, dots: u16| (place * f64::from(dots - 1)).round() as u16;
        let dots = || points.iter().map(|(x, y)| [dot(*x, 2 * columns), dot(1.0 - y, 4 * rows)]);
        for (from, to) in dots().zip(dots().skip(1).chain(dots().next_back())) {
            for [x, y] in line(from, to) {
                let character = frame.at(ScreenPosition::new(left + x / 2, 1 + y / 4));
                character.symbol = with_dot(character.symbol, (x % 2).into(), (y % 4).into());
                character.ink = Some(CURVE);
            }
        }

        let mut write =
            |column: u16, row: u16, text: &str| frame.write(ScreenPosition::new(column, row), text);
        write(0, 0, &self.title);
        (1..axis_row).for_each(|row| write(axis_column, row, "│"));
        write(axis_column, axis_row, &format!("└{}", "─".repeat(columns.into())));
        for (place, label) in &up.ticks {
            let row = 1 + dot(1.0 - place, 4 * rows) / 4;
            write(0, row, &format!("{label:>0$} ┤", widest_label.into()));
        }
        let mut free_from = 0;
        for (place, label) in &across.ticks {
            let (column, length) = (left + dot(*place, 2 * columns) / 2, label.len() as u16);
            let start = column.saturating_sub(length / 2).min(width - length);
            write(column, axis_row, "┬");
            if start >= free_from {
                write(start, axis_row + 1, label);
                free_from = start + length + 1;
            }
        }
        frame
    }
}

/// The dots of a straight line, by Bresenham's rule: one for each step along its longer axis.
fn line(from: [u16; 2], to: [u16; 2]) -> impl Iterator<Item = [u16; 2]> {
    let long = usize::from(from[1].abs_diff(to[1]) >= from[0].abs_diff(to[0]));
    let (short, (from, to)) =
        (1 - long, if from[long] <= to[long] { (from, to) } else { (to, from) });
    let [length, rise] = [long, short].map(|axis| u32::from(from[axis].abs_diff(to[axis])));
    (0..=length).map(move |step| {
        // Rounded to the nearest dot, and a half downward.
        let risen = ((2 * rise * step + length).saturating_sub(1) / (2 * length).max(1)) as u16;
        let mut dot = from;
        dot[long] += step as u16;
        dot[short] =
            if to[short] < from[short] { from[short] - risen } else { from[short] + risen };
        dot
    })
}
