//! Moves a camera, for the viewer and for animations in the terminal.

use super::camera::{Camera, Glyphs, scaled};
use super::frame::{ScreenPosition, Size};
use crate::geometry::{Int, Point, Rect};
use crate::rule::Rule;
use crate::universe::Pattern;

/// How far a followed pattern may stray from the middle, in cells or in characters if those are
/// larger.
const FOLLOW_SLACK: i64 = 3;

impl Glyphs {
    /// Braille shows more, but would blur the cells' colours.
    pub(crate) fn for_pattern(pattern: &Pattern) -> Self {
        if pattern.shows_colours() { Self::Blocks } else { Self::Braille }
    }
}

impl Camera {
    /// The scale at which a cell is two characters, the farthest at which a mouse can pick one.
    pub(crate) const SQUARES: i32 = -1;
    const CLOSEST: i32 = -3;

    /// Looks at the origin.
    pub(crate) fn new(size: Size, glyphs: Glyphs) -> Self {
        let mut camera =
            Self { corner: Point::default(), scale: Self::SQUARES, size, glyphs, is_live: true };
        camera.centre_on(&Point::default());
        camera
    }

    /// As [`Camera::around`], in squares of two characters. `None` if those do not fit.
    pub(crate) fn squarely_around(rule: &Rule, subject: &Rect, room: Size) -> Option<Self> {
        let area = subject.grown(i64::from(rule.grid().is_some()));
        let size = Size::new((&area.width * 2).to()?, area.height.to()?);
        let camera = Self {
            corner: area.corner(),
            scale: Self::SQUARES,
            size,
            glyphs: Glyphs::Blocks,
            is_live: false,
        };
        (size.width <= room.width && size.height <= room.height).then_some(camera)
    }

    /// The cell in the middle of a character.
    pub(crate) fn cell_at(&self, at: ScreenPosition) -> Point {
        let doubled = self.span(i64::from(at.x) * 2 + 1, i64::from(at.y) * 2 + 1);
        &self.corner + &doubled.map(|cells| cells >> 1)
    }

    /// All the cells that a character covers or lies in.
    pub(crate) fn cells_at(&self, at: ScreenPosition) -> Rect {
        let (Point { x, y }, size) =
            (&self.corner + &self.span(at.x.into(), at.y.into()), self.span(1, 1));
        Rect::new(x, y, size.x.max(Int::ONE), size.y.max(Int::ONE))
    }

    /// The cells across a character, and at least one.
    pub(crate) fn stride(&self) -> Int {
        self.span(1, 0).x.max(Int::ONE)
    }

    /// Without so many rows at the bottom.
    pub(crate) fn shortened(&self, rows: u16) -> Self {
        Self {
            size: Size::new(self.size.width, self.size.height.saturating_sub(rows)),
            ..self.clone()
        }
    }

    pub(crate) fn middle(&self) -> ScreenPosition {
        ScreenPosition::new(self.size.width / 2, self.size.height / 2)
    }

    /// Moves so that `cell` comes under the character `at`.
    pub(crate) fn place(&mut self, cell: &Point, at: ScreenPosition) {
        self.corner = &self.corner + &(cell - &self.cell_at(at));
    }

    pub(crate) fn centre_on(&mut self, cell: &Point) {
        self.place(cell, self.middle());
    }

    /// Changes the scale, keeping the cell under the character `at` where it is.
    pub(crate) fn zoom_to(&mut self, scale: i32, at: ScreenPosition) {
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
