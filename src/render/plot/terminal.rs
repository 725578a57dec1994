//! A plot in braille, with its axes in box-drawing characters.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect as Area, Size};
use ratatui::style::{Color, Style};
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{Canvas, Line};

use super::{Chart, Plot};

/// Any smaller, and the labels would leave no room for the curve.
const LEAST_SIZE: Size = Size::new(30, 8);

/// The room that a label gets along each axis.
const COLUMNS_PER_LABEL: u16 = 11;
const ROWS_PER_LABEL: u16 = 3;

/// A middling blue, since the terminal's background may be dark or light.
const CURVE: Color = Color::Rgb(0x2f, 0x9b, 0xf0);

impl Plot {
    /// The title, the curve, and the axes with their labels.
    pub(crate) fn draw(&self, size: Size) -> Buffer {
        let (width, height) =
            (size.width.max(LEAST_SIZE.width), size.height.max(LEAST_SIZE.height));
        let rows = height - 3;
        let Chart { across, up, points } =
            self.chart((width / COLUMNS_PER_LABEL).into(), (rows / ROWS_PER_LABEL).max(2).into());
        let widest_label = up.ticks.iter().map(|(_, label)| label.len() as u16).max().unwrap_or(0);
        let (axis_column, axis_row) = (widest_label + 1, rows + 1);
        let curve = Area::new(axis_column + 1, 1, width - axis_column - 1, rows);

        let mut buffer = Buffer::empty(Area::new(0, 0, width, height));
        let canvas = Canvas::default().x_bounds([0.0, 1.0]).y_bounds([0.0, 1.0]).paint(|context| {
            let ends = points.iter().skip(1).chain(points.last());
            for (&(x1, y1), &(x2, y2)) in points.iter().zip(ends) {
                context.draw(&Line { x1, y1, x2, y2, color: CURVE });
            }
        });
        canvas.render(curve, &mut buffer);

        let mut write =
            |column: u16, row: u16, text: &str| buffer.set_string(column, row, text, Style::new());
        write(0, 0, &self.title);
        (1..axis_row).for_each(|row| write(axis_column, row, "│"));
        write(axis_column, axis_row, &format!("└{}", "─".repeat(curve.width.into())));
        // The character that holds the dot at this place.
        let character = |place: f64, count: u16, dots: f64| {
            ((place * (f64::from(count) * dots - 1.0)).round() / dots) as u16
        };
        for (place, label) in &up.ticks {
            let row = 1 + character(1.0 - place, rows, 4.0);
            write(0, row, &format!("{label:>0$} ┤", widest_label.into()));
        }
        let mut free_from = 0;
        for (place, label) in &across.ticks {
            let (column, length) =
                (curve.x + character(*place, curve.width, 2.0), label.len() as u16);
            let start = column.saturating_sub(length / 2).min(width - length);
            write(column, axis_row, "┬");
            if start >= free_from {
                write(start, axis_row + 1, label);
                free_from = start + length + 1;
            }
        }
        buffer
    }
}
