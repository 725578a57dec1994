//! A pattern as characters: big squares, half blocks or braille, as the camera's scale asks.

use std::ops::Range;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect as Area};
use ratatui::style::Style;
use ratatui::symbols::braille::BRAILLE;

use super::framing::Board;
use super::scene::{Scene, Spot};
use super::{Camera, Theme, terminal_colour};
use crate::error::Result;
use crate::rule::Rule;
use crate::universe::Pattern;

/// One frame. With no theme it has no colours, and its characters alone show the cells.
pub(crate) fn draw(
    pattern: &Pattern,
    rule: &Rule,
    camera: &Camera,
    theme: Option<&Theme>,
) -> Result<Buffer> {
    let mut buffer = Buffer::empty(Area::from(camera.size()));
    let painter = Painter { scene: Scene::of(pattern, &camera.window())?, camera, theme };
    let board = Board::of(rule, &camera.visible());
    let frame = board.map(|board| (camera.characters_of(&board.area), board.wraps));
    for at in buffer.area.positions() {
        let character = &mut buffer[at];
        let (column, row) = (i64::from(at.x), i64::from(at.y));
        let border = frame.as_ref().and_then(|([columns, rows], wraps)| {
            border(past(column, columns), past(row, rows), *wraps)
        });
        if let Some(theme) = theme {
            let ink = if border.is_some() { theme.faint } else { theme.dots };
            character.set_style(
                Style::new().fg(terminal_colour(ink)).bg(terminal_colour(theme.background)),
            );
        }
        if let Some(symbol) = border {
            character.set_char(symbol);
        } else if theme.is_some() && painter.has_grid_dot(at) {
            character.set_char('·');
        }
        painter.paint(character, at);
    }
    Ok(buffer)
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

struct Painter<'a> {
    scene: Scene,
    camera: &'a Camera,
    theme: Option<&'a Theme>,
}

impl Painter<'_> {
    /// How many characters wide a cell is, and so how many half characters high; at least 1.
    fn cell_side(&self) -> usize {
        1 << (-self.camera.scale()).max(0)
    }

    /// Big cells are marked with a dot each, to aim at.
    fn has_grid_dot(&self, at: Position) -> bool {
        let side = self.cell_side();
        let middle = (side - 1) / 2;
        side > 1
            && usize::from(at.x) % side == middle
            && usize::from(at.y) % (side / 2) == middle / 2
    }

    fn paint(&self, character: &mut Cell, at: Position) {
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

    fn halves(&self, character: &mut Cell, upper: Option<Spot>, lower: Option<Spot>) {
        let ink = |spot: Spot| self.theme.map(|theme| terminal_colour(spot.ink(theme)));
        let (symbol, fg, bg) = match (upper.map(ink), lower.map(ink)) {
            (None, None) => return,
            (Some(upper), None) => ('▀', upper, None),
            (None, Some(lower)) => ('▄', lower, None),
            (Some(upper), Some(lower)) if upper == lower => ('█', upper, None),
            (Some(upper), Some(lower)) => ('▀', upper, lower),
        };
        character.set_char(symbol).set_style(Style { fg, bg, ..Style::new() });
    }

    fn braille(&self, character: &mut Cell, left: usize, top: usize) {
        let (mut dots, mut densest) = (0, None);
        for dot in 0..8 {
            if let Some(spot) = self.scene.spot(left + dot % 2, top + dot / 2) {
                dots |= 1 << dot;
                densest = Some(densest.map_or(spot, |other| spot.denser(other)));
            }
        }
        if let Some(spot) = densest {
            let fg = self.theme.map(|theme| terminal_colour(spot.ink(theme)));
            character.set_char(BRAILLE[dots]).set_style(Style { fg, ..Style::new() });
        }
    }
}
