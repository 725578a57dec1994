//! Which cells lie under which characters of a terminal.

use std::ops::Range;

use super::frame::Size;
use super::framing::on_screen;
use crate::geometry::{Int, Point, Rect};
use crate::hashlife::Viewport;
use crate::rule::Rule;

/// The characters for cells that are narrower than a character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Glyphs {
    /// Two pixels a character, each with its own colour.
    Blocks,
    /// Eight pixels a character, all in one colour.
    Braille,
    /// Real pixels, with so many to a character.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program has a terminal"))]
    Pixels(Size),
}

/// A view of the plane through a grid of characters, each twice as high as it is wide.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Camera {
    /// The top-left cell.
    pub(super) corner: Point,
    /// A character is 2^scale cells wide. Below 0, a cell is a square of whole characters.
    pub(super) scale: i32,
    pub(super) size: Size,
    pub(crate) glyphs: Glyphs,
    /// A live view needs speed more than a picture that is the same every time.
    pub(super) is_live: bool,
}

impl Camera {
    /// The smallest view, of at most `room`, that shows all of `subject` in half blocks, or else in
    /// `glyphs`. A bounded grid gets a character more on each side, for its border.
    pub(crate) fn around(rule: &Rule, subject: &Rect, room: Size, glyphs: Glyphs) -> Self {
        let margin = usize::from(rule.grid().is_some());
        let [columns, rows] = [room.width, room.height]
            .map(|side| usize::from(side).saturating_sub(2 * margin).max(1));
        let mut viewport = Viewport::around(subject, columns, rows * 2);
        let dots = if viewport.zoom > 0 && glyphs == Glyphs::Braille { 2 } else { 1 };
        if dots == 2 {
            viewport = Viewport::around(subject, columns * 2, rows * 4);
        }
        let side = |pixels: usize, each: usize| (pixels.div_ceil(each) + 2 * margin) as u16;
        let size = Size::new(side(viewport.width, dots), side(viewport.height, dots * 2));
        let mut camera = Self {
            corner: viewport.corner,
            scale: (viewport.zoom + dots.ilog2()) as i32,
            size,
            glyphs,
            is_live: false,
        };
        camera.pan(-(margin as i64), -(margin as i64));
        camera
    }

    pub(crate) fn scale(&self) -> i32 {
        self.scale
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    /// Whether a character holds eight pixels.
    pub(super) fn is_braille(&self) -> bool {
        self.scale > 0 && self.glyphs == Glyphs::Braille
    }

    /// A pixel is 2^zoom cells wide.
    pub(crate) fn zoom(&self) -> u32 {
        let across = match self.glyphs {
            Glyphs::Blocks => 1,
            Glyphs::Braille => 2,
            Glyphs::Pixels(font) => font.width.min(font.height / 2).max(1),
        };
        (self.scale.max(0) as u32).saturating_sub(across.ilog2())
    }

    /// Says so if a dot is more than one cell.
    pub(crate) fn scale_note(&self) -> Option<String> {
        scale_note("dot", self.zoom())
    }

    pub(super) fn viewport(&self) -> Viewport {
        let (zoom, Rect { width, height, .. }) = (self.zoom(), self.visible());
        let pixels = |cells: Int| on_screen(cells >> zoom) as usize + usize::from(self.scale < 0);
        Viewport {
            corner: self.corner.clone(),
            zoom,
            width: pixels(width),
            height: pixels(height),
            may_snap: self.is_live,
        }
    }

    /// The cells that are wholly in sight.
    pub(crate) fn visible(&self) -> Rect {
        let span = self.span(self.size.width.into(), self.size.height.into());
        Rect::between(&self.corner, &(&self.corner + &span))
    }

    /// How many whole cells so many characters cover.
    pub(super) fn span(&self, columns: i64, rows: i64) -> Point {
        Point::new(scaled(&columns.into(), self.scale), scaled(&rows.into(), self.scale + 1))
    }

    /// The columns and rows that the cells touch, which may lie off the screen.
    pub(crate) fn characters_of(&self, cells: &Rect) -> [Range<i64>; 2] {
        let touched = |start: Int, length: &Int, scale: i32| {
            on_screen(scaled(&start, -scale))..on_screen(-scaled(&-(start + length), -scale))
        };
        [
            touched(&cells.x - &self.corner.x, &cells.width, self.scale),
            touched(&cells.y - &self.corner.y, &cells.height, self.scale + 1),
        ]
    }

    /// Moves by so many characters, or by at least a cell.
    pub(crate) fn pan(&mut self, columns: i64, rows: i64) {
        let span = self.span(columns.abs(), rows.abs()).map(|cells| cells.max(&Int::ONE).clone());
        self.corner = &self.corner + &Point::new(span.x * columns.signum(), span.y * rows.signum());
    }
}

/// `value` × 2^`exponent`, rounded down.
pub(super) fn scaled(value: &Int, exponent: i32) -> Int {
    if exponent < 0 { value >> exponent.unsigned_abs() } else { value << exponent.unsigned_abs() }
}

/// Says so if a dot or pixel, which is 2^`zoom` cells wide, is more than one.
pub(super) fn scale_note(dot: &str, zoom: u32) -> Option<String> {
    let side = if zoom > 10 { format!("2^{zoom}") } else { Int::power_of_two(zoom).to_string() };
    (zoom > 0).then(|| format!("each {dot} is {side} × {side} cells"))
}
