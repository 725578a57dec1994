//! A pattern as characters: big squares, half blocks or braille, as the camera's scale asks.

use std::ops::Range;

use super::ansi::Depth;
use super::camera::Camera;
use super::frame::{Character, Frame, ScreenPosition, Size, with_dot};
use super::framing::DrawnBoard;
use super::memory;
use super::scene::{Scene, Spot};
use super::theme::Theme;
use crate::error::Result;
use crate::rule::Rule;
use crate::universe::Pattern;

/// Plain cells look best in the terminal's own colours. Shades and colours need a known background.
pub(crate) fn theme_for(
    pattern: &Pattern,
    camera: &Camera,
    depth: Depth,
) -> Option<&'static Theme> {
    (depth != Depth::None && (pattern.shows_colours() || camera.zoom() > 0)).then_some(&Theme::DARK)
}

/// One frame. With no theme it has no colours, and its characters alone show the cells.
pub(crate) fn draw(
    pattern: &Pattern,
    rule: &Rule,
    camera: &Camera,
    theme: Option<&Theme>,
) -> Result<Frame> {
    draw_under(pattern, None, rule, camera, theme)
}

/// As [`draw`], with a piece that floats above the pattern.
pub(crate) fn draw_under(
    pattern: &Pattern,
    floating: Option<&Pattern>,
    rule: &Rule,
    camera: &Camera,
    theme: Option<&Theme>,
) -> Result<Frame> {
    let (viewport, Size { width, height }) = (camera.viewport(), camera.size());
    let frame_bytes = u64::from(width) * u64::from(height) * size_of::<Character>() as u64;
    let _memory =
        memory::reserve(pattern.control(), Scene::bytes(pattern, &viewport) + frame_bytes)?;
    let mut frame = Frame::blank(camera.size());
    let painter =
        CharacterPainter { scene: Scene::of(pattern, floating, &viewport)?, camera, theme };
    let board = DrawnBoard::of(rule, &camera.visible());
    let board = board.map(|board| (camera.characters_of(&board.area), board.wraps));
    for at in (0..height).flat_map(|y| (0..width).map(move |x| ScreenPosition::new(x, y))) {
        let character = frame.at(at);
        let border = board.as_ref().and_then(|([columns, rows], wraps)| {
            border(past(at.x.into(), columns), past(at.y.into(), rows), *wraps)
        });
        if let Some(theme) = theme {
            character.ink = Some(if border.is_some() { theme.faint } else { theme.dots });
            character.paper = Some(theme.background);
        }
        if let Some(symbol) = border {
            character.symbol = symbol;
        } else if theme.is_some() && painter.has_grid_dot(at) {
            character.symbol = '·';
        }
        painter.paint(character, at);
    }
    Ok(frame)
}

/// How far a position is past a span: 0 inside it, and negative before it.
fn past(at: i64, span: &Range<i64>) -> i64 {
    if at < span.start { at - span.start } else { (at + 1 - span.end).max(0) }
}

/// The character at this distance past a board's edges; `None` on the board.
fn border(past_x: i64, past_y: i64, wraps: bool) -> Option<char> {
    let [across, down] = if wraps { ['╌', '╎'] } else { ['─', '│'] };
    Some(match (past_x, past_y) {
        (0, 0) => return None,
        (-1, -1) => '┌',
        (1, -1) => '┐',
        (-1, 1) => '└',
        (1, 1) => '┘',
        (0, -1 | 1) => across,
        (-1 | 1, 0) => down,
        _ => ' ',
    })
}

struct CharacterPainter<'a> {
    scene: Scene,
    camera: &'a Camera,
    theme: Option<&'a Theme>,
}

impl CharacterPainter<'_> {
    /// How many characters wide a cell is, and so how many half characters high; at least 1.
    fn cell_side(&self) -> usize {
        1 << (-self.camera.scale()).max(0)
    }

    /// Big cells are marked with a dot each, to aim at.
    fn has_grid_dot(&self, at: ScreenPosition) -> bool {
        let side = self.cell_side();
        let middle = (side - 1) / 2;
        side > 1
            && usize::from(at.x) % side == middle
            && usize::from(at.y) % (side / 2) == middle / 2
    }

    fn paint(&self, character: &mut Character, at: ScreenPosition) {
        let (column, row) = (usize::from(at.x), usize::from(at.y));
        if self.camera.is_braille() {
            self.braille(character, column * 2, row * 4);
        } else {
            self.halves(character, self.half(column, row * 2), self.half(column, row * 2 + 1));
        }
    }

    /// What lies under half a character. Cells that can spare it leave a gap between them.
    fn half(&self, x: usize, y: usize) -> Option<Spot> {
        let side = self.cell_side();
        let is_gap = side >= 4 && (x % side == side - 1 || y % side == side - 1);
        if is_gap { None } else { self.scene.spot(x / side, y / side) }
    }

    fn halves(&self, character: &mut Character, upper: Option<Spot>, lower: Option<Spot>) {
        let ink = |spot: Spot| self.theme.map(|theme| spot.ink(theme));
        let (symbol, ink, paper) = match (upper.map(ink), lower.map(ink)) {
            (None, None) => return,
            (Some(upper), None) => ('▀', upper, None),
            (None, Some(lower)) => ('▄', lower, None),
            (Some(upper), Some(lower)) if upper == lower => ('█', upper, None),
            (Some(upper), Some(lower)) => ('▀', upper, lower),
        };
        *character = Character { symbol, ink, paper: paper.or(character.paper) };
    }

    fn braille(&self, character: &mut Character, left: usize, top: usize) {
        let mut densest: Option<Spot> = None;
        for (column, row) in (0..8).map(|dot| (dot % 2, dot / 2)) {
            if let Some(spot) = self.scene.spot(left + column, top + row) {
                character.symbol = with_dot(character.symbol, column, row);
                densest = Some(densest.map_or(spot, |other| spot.denser(other)));
            }
        }
        if let Some(spot) = densest {
            character.ink = self.theme.map(|theme| spot.ink(theme));
        }
    }
}
