//! Sizes a picture, and draws it as filled rectangles, so that PNG, GIF and SVG all agree.

use std::ops::Range;

use super::framing::{DrawnBoard, on_screen};
use super::memory;
use super::scene::Scene;
use super::theme::Theme;
use crate::colour::Colour;
use crate::control::Reservation;
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::geometry::{Int, Point, Rect};
use crate::hashlife::Viewport;
use crate::phrase::{Term, phrase};
use crate::rule::Rule;
use crate::universe::Pattern;

/// The most pixels in a picture: a little more than an 8K screen has.
const MAX_PICTURE_PIXELS: u64 = 1 << 25;

/// The longest side of a picture, which is the most that a GIF can state.
const MAX_PICTURE_SIDE: u64 = u16::MAX as u64;

/// Unless a size is asked for, small patterns get cells no larger than this.
const LARGEST_USUAL_CELL: usize = 32;

/// The smallest cells that get grid lines unasked, and that can have them at all.
const USUAL_GRID_CELL: usize = 6;
const LEAST_GRID_CELL: usize = 3;

/// The thickness of a board's border and the length of its dashes, in pixels.
const BORDER: i64 = 2;
const DASH: i64 = 8;

/// How large a picture is.
#[derive(Clone, Copy)]
pub(crate) enum Fit {
    /// What suits the format and the pattern.
    Usual,
    /// As large as fits in this width and height.
    Within(usize, usize),
    /// So many pixels to a cell, whatever that comes to.
    CellSize(usize),
}

/// The choices that every picture format offers.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub(crate) fit: Fit,
    /// By default there are grid lines if the cells are large.
    pub(crate) grid: Option<bool>,
    pub(crate) theme: &'static Theme,
}

/// Something to draw on. Rectangles are never empty, and lie inside the picture.
pub(super) trait Canvas {
    fn fill(&mut self, columns: Range<usize>, rows: Range<usize>, colour: Colour) -> Result<()>;
}

pub(super) struct PictureLayout {
    viewport: Viewport,
    /// The side of one of the viewport's pixels in the picture.
    cell: usize,
    /// The same, across and down, where that is no whole number.
    pitch: [f64; 2],
    size: [usize; 2],
    has_grid: bool,
    /// Whether a board's border and surround are drawn.
    has_board: bool,
    pub(super) theme: &'static Theme,
    /// Reserves the memory for the scene and for the canvas's pixels.
    _memory: Reservation,
}

impl PictureLayout {
    /// A picture of `area`. `usual` is the room that it has under [`Fit::Usual`].
    pub(super) fn new(
        pattern: &Pattern,
        area: &Rect,
        look: Look,
        usual: (usize, usize),
        bytes_per_pixel: u64,
    ) -> Result<Self> {
        let within = |(width, height): (usize, usize), largest_cell: usize| {
            let viewport = Viewport::around(area, width, height);
            let room = (width / viewport.width).min(height / viewport.height);
            let cell = if viewport.zoom == 0 { room.clamp(1, largest_cell) } else { 1 };
            (viewport, cell)
        };
        let (viewport, cell) = match look.fit {
            Fit::Usual => within(usual, LARGEST_USUAL_CELL),
            Fit::Within(width, height) => within((width, height), usize::MAX),
            Fit::CellSize(cell) => {
                let [width, height] =
                    [&area.width, &area.height].map(|side| side.to().unwrap_or(usize::MAX));
                (Viewport { corner: area.corner(), zoom: 0, width, height, may_snap: false }, cell)
            }
        };
        let size = [viewport.width, viewport.height].map(|side| side.saturating_mul(cell));
        check_size(size.map(|side| side as u64))?;
        let control = pattern.control();
        let pixels = (viewport.width * viewport.height * cell * cell) as u64;
        let _memory =
            memory::reserve(control, Scene::bytes(pattern, &viewport) + pixels * bytes_per_pixel)?;
        if look.grid == Some(true) && cell < LEAST_GRID_CELL {
            let message = format!(
                "left out the grid lines, which need cells of {LEAST_GRID_CELL} pixels or more"
            );
            control.warn(WarningKind::Output, message);
        }
        let has_grid = look.grid.unwrap_or(cell >= USUAL_GRID_CELL) && cell >= LEAST_GRID_CELL;
        let pitch = [cell as f64; 2];
        // This look is for loading back, when any pixel that is not white is a live cell.
        let is_loadable =
            matches!(look.fit, Fit::CellSize(1)) && look.theme.background == Colour::WHITE;
        let (has_board, theme) = (!is_loadable, look.theme);
        Ok(Self { viewport, cell, pitch, size, has_grid, has_board, theme, _memory })
    }

    /// A picture of this size, in which each pixel of the viewport takes `pitch`.
    #[cfg(feature = "cli")]
    pub(super) fn stretched(
        pattern: &Pattern,
        viewport: Viewport,
        size: [usize; 2],
        pitch: [f64; 2],
        theme: &'static Theme,
    ) -> Result<Self> {
        check_size(size.map(|side| side as u64))?;
        let pixels = (size[0] * size[1]) as u64 * super::image::Image::BYTES_PER_PIXEL;
        let _memory =
            memory::reserve(pattern.control(), Scene::bytes(pattern, &viewport) + pixels)?;
        let cell = pitch[0].min(pitch[1]) as usize;
        let has_grid = cell >= USUAL_GRID_CELL;
        Ok(Self { viewport, cell, pitch, size, has_grid, has_board: true, theme, _memory })
    }

    pub(super) fn width(&self) -> usize {
        self.size[0]
    }

    pub(super) fn height(&self) -> usize {
        self.size[1]
    }

    /// A pixel is 2^zoom cells wide.
    pub(super) fn zoom(&self) -> u32 {
        self.viewport.zoom
    }

    /// How many parts a cell has for [`PictureLayout::draw`] to scroll by.
    pub(super) fn cell_parts(&self) -> usize {
        self.cell
    }

    /// Draws everything but the background, with the camera moved by `scroll` parts of a cell.
    pub(super) fn draw(
        &self,
        pattern: &Pattern,
        rule: &Rule,
        scroll: &Point,
        canvas: &mut impl Canvas,
    ) -> Result<()> {
        let divide = |parts: &Int| parts.div_mod_floor(&self.cell.into()).unwrap_or_default();
        let ((x, left), (y, top)) = (divide(&scroll.x), divide(&scroll.y));
        let viewport = Viewport {
            corner: &self.viewport.corner + &Point { x, y },
            zoom: self.viewport.zoom,
            width: self.viewport.width + usize::from(!left.is_zero()),
            height: self.viewport.height + usize::from(!top.is_zero()),
            may_snap: false,
        };
        let origin = [left, top].map(|hidden| -on_screen(hidden));
        let mut pen = Pen { viewport, origin, ..Pen::new(self, canvas) };
        pen.grid()?;
        if self.has_board {
            pen.board(rule)?;
        }
        pen.cells(pattern, None)
    }
}

fn check_size([width, height]: [u64; 2]) -> Result<()> {
    if width.max(height) <= MAX_PICTURE_SIDE && width * height <= MAX_PICTURE_PIXELS {
        return Ok(());
    }
    let problem = format!(
        "the picture would be past the limit of {MAX_PICTURE_PIXELS} pixels, and {MAX_PICTURE_SIDE} a side"
    );
    let [region, size] = ["region", "size"].map(Term::Option);
    Err(Error::limit(
        problem,
        phrase!["choose a smaller ", region, ", or let a smaller ", size, " scale it to fit"],
    ))
}

/// One drawing in progress.
pub(super) struct Pen<'a, S> {
    layout: &'a PictureLayout,
    viewport: Viewport,
    /// Where the viewport's corner lies in the picture.
    origin: [i64; 2],
    canvas: &'a mut S,
}

impl<'a, S: Canvas> Pen<'a, S> {
    const EVERYWHERE: Range<i64> = 0..i64::MAX;

    pub(super) fn new(layout: &'a PictureLayout, canvas: &'a mut S) -> Self {
        Self { layout, viewport: layout.viewport.clone(), origin: [0, 0], canvas }
    }

    pub(super) fn fill(
        &mut self,
        columns: Range<i64>,
        rows: Range<i64>,
        colour: Colour,
    ) -> Result<()> {
        let clip = |span: Range<i64>, end: usize| {
            span.start.clamp(0, end as i64) as usize..span.end.clamp(0, end as i64) as usize
        };
        let (columns, rows) =
            (clip(columns, self.layout.width()), clip(rows, self.layout.height()));
        if columns.is_empty() || rows.is_empty() {
            Ok(())
        } else {
            self.canvas.fill(columns, rows, colour)
        }
    }

    /// Where the viewport's pixels start in the picture: 0 for columns, 1 for rows.
    fn edge(&self, axis: usize, index: i64) -> i64 {
        self.origin[axis] + (index as f64 * self.layout.pitch[axis]) as i64
    }

    /// The columns and rows that the cells touch, with the grid lines around them.
    pub(super) fn pixels_of(&self, cells: &Rect) -> [Range<i64>; 2] {
        let (Viewport { corner, zoom, .. }, line) =
            (&self.viewport, i64::from(self.layout.has_grid));
        let (start, end) = (&cells.corner() - corner, &cells.end() - corner);
        let span = |axis, start: Int, end: Int| {
            let end = self.edge(axis, on_screen(-(-end >> *zoom)));
            self.edge(axis, on_screen(start >> *zoom))..end + line
        };
        [span(0, start.x, end.x), span(1, start.y, end.y)]
    }

    /// A line takes the first column and row of each cell, but none runs along the picture's edge.
    pub(super) fn grid(&mut self) -> Result<()> {
        if !self.layout.has_grid {
            return Ok(());
        }
        for column in 1..self.viewport.width as i64 {
            let x = self.edge(0, column);
            self.fill(x..x + 1, Self::EVERYWHERE, self.layout.theme.grid)?;
        }
        for row in 1..self.viewport.height as i64 {
            let y = self.edge(1, row);
            self.fill(Self::EVERYWHERE, y..y + 1, self.layout.theme.grid)?;
        }
        Ok(())
    }

    pub(super) fn board(&mut self, rule: &Rule) -> Result<()> {
        let Viewport { corner, zoom, width, height, .. } = self.viewport.clone();
        let visible =
            Rect::new(&corner.x, &corner.y, Int::from(width) << zoom, Int::from(height) << zoom);
        let Some(DrawnBoard { area, wraps }) = DrawnBoard::of(rule, &visible) else {
            return Ok(());
        };
        let [Range { start: left, end: right }, Range { start: top, end: bottom }] =
            self.pixels_of(&area);

        let Theme { surround, faint, .. } = *self.layout.theme;
        for (columns, rows) in [(0..left, 0..top), (right..i64::MAX, bottom..i64::MAX)] {
            self.fill(columns, Self::EVERYWHERE, surround)?;
            self.fill(Self::EVERYWHERE, rows, surround)?;
        }
        let dashes = |start: i64, end: i64, room: usize| {
            let (start, end) = ((start - BORDER).max(0), (end + BORDER).min(room as i64));
            let (length, pitch) = if wraps { (DASH, 2 * DASH) } else { (end, end.max(1)) };
            (start..end).step_by(pitch as usize).map(move |from| from..end.min(from + length))
        };
        for columns in dashes(left, right, self.layout.width()) {
            self.fill(columns.clone(), top - BORDER..top, faint)?;
            self.fill(columns, bottom..bottom + BORDER, faint)?;
        }
        for rows in dashes(top, bottom, self.layout.height()) {
            self.fill(left - BORDER..left, rows.clone(), faint)?;
            self.fill(right..right + BORDER, rows, faint)?;
        }
        Ok(())
    }

    pub(super) fn cells(&mut self, pattern: &Pattern, floating: Option<&Pattern>) -> Result<()> {
        let mut scene = Scene::of(pattern, floating, &self.viewport)?;
        if self.viewport.zoom > 0 {
            scene.enlarge_specks();
        }
        let line = i64::from(self.layout.has_grid);
        let control = pattern.control();
        for (x, y, spot) in scene.spots() {
            control.check()?;
            let span = |axis, index: usize| {
                self.edge(axis, index as i64) + line..self.edge(axis, index as i64 + 1)
            };
            self.fill(span(0, x), span(1, y), spot.ink(self.layout.theme))?;
        }
        Ok(())
    }
}
