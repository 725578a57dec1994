//! Which cells lie under which characters of a terminal, and how that changes.

use std::ops::Range;

use ratatui::layout::{Position, Size};

use super::framing::on_screen;
use crate::geometry::{Int, Point, Rect};
use crate::hashlife::Window;
use crate::rule::Rule;
use crate::universe::Pattern;

/// How far a followed pattern may stray from the middle, in cells or in characters if those are
/// larger.
const FOLLOW_SLACK: i64 = 3;

/// The characters for cells that are narrower than a character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Glyphs {
    /// Two pixels a character, each with its own colour.
    Blocks,
    /// Eight pixels a character, all in one colour.
    Braille,
}

impl Glyphs {
    /// Braille shows more, but would blur the cells' colours.
    pub(crate) fn for_pattern(pattern: &Pattern) -> Self {
        if pattern.is_coloured() { Self::Blocks } else { Self::Braille }
    }
}

/// A view of the plane through a grid of characters, each twice as high as it is wide.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Camera {
    /// The top-left cell.
    corner: Point,
    /// A character is 2^scale cells wide. Below 0, a cell is a square of whole characters.
    scale: i32,
    size: Size,
    pub(crate) glyphs: Glyphs,
}

impl Camera {
    /// The scale at which a cell is two characters, the farthest at which a mouse can pick one.
    pub(crate) const SQUARES: i32 = -1;
    const CLOSEST: i32 = -3;

    /// Looks at the origin.
    pub(crate) fn new(size: Size, glyphs: Glyphs) -> Self {
        let mut camera = Self { corner: Point::default(), scale: Self::SQUARES, size, glyphs };
        camera.centre_on(&Point::default());
        camera
    }

    /// The smallest view, of at most `room`, that shows all of `subject` in half blocks, or else in
    /// `glyphs`. A bounded grid gets a character more on each side, for its border.
    pub(crate) fn around(
        pattern: &Pattern,
        rule: &Rule,
        subject: &Rect,
        room: Size,
        glyphs: Glyphs,
    ) -> Self {
        let margin = usize::from(rule.grid().is_some());
        let [columns, rows] = [room.width, room.height]
            .map(|side| usize::from(side).saturating_sub(2 * margin).max(1));
        let mut window = pattern.window_around(subject, columns, rows * 2);
        let dots = if window.zoom > 0 && glyphs == Glyphs::Braille { 2 } else { 1 };
        if dots == 2 {
            window = pattern.window_around(subject, columns * 2, rows * 4);
        }
        let side = |pixels: usize, each: usize| (pixels.div_ceil(each) + 2 * margin) as u16;
        let size = Size::new(side(window.width, dots), side(window.height, dots * 2));
        let mut camera = Self {
            corner: window.corner,
            scale: (window.zoom + dots.ilog2()) as i32,
            size,
            glyphs,
        };
        camera.pan(-(margin as i64), -(margin as i64));
        camera
    }

    /// As [`Camera::around`], in squares of two characters. `None` if those do not fit.
    pub(crate) fn squarely_around(rule: &Rule, subject: &Rect, room: Size) -> Option<Self> {
        let area = subject.grown(i64::from(rule.grid().is_some()));
        let size = Size::new((&area.width * 2).to()?, area.height.to()?);
        let camera =
            Self { corner: area.corner(), scale: Self::SQUARES, size, glyphs: Glyphs::Blocks };
        (size.width <= room.width && size.height <= room.height).then_some(camera)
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
        self.scale.max(0) as u32 - u32::from(self.is_braille())
    }

    pub(super) fn window(&self) -> Window {
        let (zoom, Rect { width, height, .. }) = (self.zoom(), self.visible());
        let pixels = |cells: Int| on_screen(cells >> zoom) as usize + usize::from(self.scale < 0);
        Window { corner: self.corner.clone(), zoom, width: pixels(width), height: pixels(height) }
    }

    /// The cells that are wholly in sight.
    pub(crate) fn visible(&self) -> Rect {
        let span = self.span(self.size.width.into(), self.size.height.into());
        Rect::between(&self.corner, &(&self.corner + &span))
    }

    /// How many whole cells so many characters cover.
    fn span(&self, columns: i64, rows: i64) -> Point {
        Point::new(scaled(&columns.into(), self.scale), scaled(&rows.into(), self.scale + 1))
    }

    /// The cell in the middle of a character.
    pub(crate) fn cell_at(&self, at: Position) -> Point {
        let doubled = self.span(i64::from(at.x) * 2 + 1, i64::from(at.y) * 2 + 1);
        &self.corner + &doubled.map(|cells| cells >> 1)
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

    pub(crate) fn middle(&self) -> Position {
        Position::new(self.size.width / 2, self.size.height / 2)
    }

    /// Moves so that `cell` comes under the character `at`.
    pub(crate) fn place(&mut self, cell: &Point, at: Position) {
        self.corner = &self.corner + &(cell - &self.cell_at(at));
    }

    pub(crate) fn centre_on(&mut self, cell: &Point) {
        self.place(cell, self.middle());
    }

    /// Moves by so many characters, or by at least a cell.
    pub(crate) fn pan(&mut self, columns: i64, rows: i64) {
        let span = self.span(columns.abs(), rows.abs()).map(|cells| cells.max(&Int::ONE).clone());
        self.corner = &self.corner + &Point::new(span.x * columns.signum(), span.y * rows.signum());
    }

    /// Changes the scale, keeping the cell under the character `at` where it is.
    pub(crate) fn zoom_to(&mut self, scale: i32, at: Position) {
        let cell = self.cell_at(at);
        self.scale = scale.max(Self::CLOSEST);
        self.place(&cell, at);
    }

    pub(crate) fn resize(&mut self, size: Size) {
        let centre = self.cell_at(self.middle());
        self.size = size;
        self.centre_on(&centre);
    }

    /// Shows all of `subject` as large as it can be, up to the scale `closest`.
    pub(crate) fn fit(&mut self, subject: &Rect, closest: i32) {
        self.scale = self.scale_for(subject).max(closest);
        let Rect { width, height, .. } = self.visible();
        let spare = Point::new(width - &subject.width, height - &subject.height);
        self.corner = &subject.corner() - &spare.map(|cells| cells >> 1);
    }

    /// Keeps `subject` fitted as it changes. There is some slack in both scale and position, so
    /// that an oscillator does not shake the picture.
    pub(crate) fn follow(&mut self, subject: &Rect, closest: i32) {
        let half_again = |side: &Int| side + (side >> 1);
        let roomy = Rect {
            width: half_again(&subject.width),
            height: half_again(&subject.height),
            ..subject.clone()
        };
        let mut fitted = self.clone();
        fitted.fit(subject, self.scale.min(self.scale_for(&roomy).max(closest)));
        if fitted.scale == self.scale {
            // Whole characters only, or the pixels would shimmer.
            let excess = |offset: &Int, scale: i32| {
                let grain = scale.max(0) as u32;
                let excess = ((offset.abs() >> grain) - FOLLOW_SLACK).max(Int::ZERO) << grain;
                if offset.is_negative() { -excess } else { excess }
            };
            let offset = &fitted.corner - &self.corner;
            let excess =
                Point::new(excess(&offset.x, self.scale), excess(&offset.y, self.scale + 1));
            self.corner = &self.corner + &excess;
        }
        if fitted.scale != self.scale || !self.visible().encloses(subject) {
            *self = fitted;
        }
    }

    /// The least scale at which `subject` fits with a character to spare on every side.
    fn scale_for(&self, subject: &Rect) -> i32 {
        let least = |cells: &Int, characters: u16| {
            let room = Int::from(u32::from(characters.saturating_sub(2).max(1)));
            let estimate = cells.bits() as i32 - room.bits() as i32;
            estimate + i32::from(scaled(&room, estimate) < *cells)
        };
        let across = least(&subject.width, self.size.width);
        across.max(least(&subject.height, self.size.height) - 1).max(Self::CLOSEST)
    }
}

/// `value` × 2^`exponent`, rounded down.
fn scaled(value: &Int, exponent: i32) -> Int {
    if exponent < 0 { value >> exponent.unsigned_abs() } else { value << exponent.unsigned_abs() }
}
