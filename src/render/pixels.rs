//! The viewer's picture for a terminal that shows real pixels.
//!
//! It covers the same characters as a drawing in text would, so that the mouse needs no other map.
//! A font is seldom exactly twice as high as it is wide, so cells are not quite square.

use super::camera::Camera;
use super::frame::Size;
use super::image::Image;
use super::layout::{Pen, PictureLayout};
use super::theme::Theme;
use crate::colour::Colour;
use crate::error::Result;
use crate::geometry::Rect;
use crate::universe::{Pattern, Universe};

/// `font` is the size of a character in pixels. Each of the `boxes` is tinted and outlined.
pub(crate) fn draw(
    universe: &Universe,
    floating: Option<&Pattern>,
    boxes: &[(Rect, Colour)],
    (camera, font): (&Camera, Size),
    theme: &'static Theme,
) -> Result<Image> {
    let (pattern, Size { width, height }) = (universe.pattern(), camera.size());
    let size = [(width, font.width), (height, font.height)]
        .map(|(characters, pixels)| usize::from(characters) * usize::from(pixels));
    let in_characters = f64::from(camera.zoom() as i32 - camera.scale()).exp2();
    let pitch = [f64::from(font.width), f64::from(font.height) / 2.0].map(|it| it * in_characters);
    let layout = PictureLayout::stretched(pattern, camera.viewport(), size, pitch, theme)?;
    let mut image = Image::blank(&layout);
    let mut pen = Pen::new(&layout, &mut image);
    for (cells, _) in boxes {
        let [columns, rows] = pen.pixels_of(cells);
        pen.fill(columns, rows, theme.selected)?;
    }
    pen.grid()?;
    pen.board(universe.rule())?;
    pen.cells(pattern, floating)?;
    for (cells, colour) in boxes {
        let [columns, rows] = pen.pixels_of(cells);
        for x in [columns.start - 1, columns.end] {
            pen.fill(x..x + 1, rows.start - 1..rows.end + 1, *colour)?;
        }
        for y in [rows.start - 1, rows.end] {
            pen.fill(columns.clone(), y..y + 1, *colour)?;
        }
    }
    Ok(image)
}
