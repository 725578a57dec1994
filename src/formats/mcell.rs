//! MCell: keywords after `#`, with run-length cell data in the `#L` lines.

use super::comments::Field;
use super::reading::{Placement, Reading};
use super::rle::Body;
use super::text::{Text, after};
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::rule::{Grid, excerpt};
use crate::universe::Pattern;

pub(super) fn read(text: &Text, reading: &mut Reading) -> Result<Pattern> {
    let values = |keyword: &'static str| {
        let rests = text.filled_lines().filter_map(move |line| after(line, keyword));
        rests.filter(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
    };
    let value = |keyword| values(keyword).next().map(str::trim_ascii_start);
    let is_foreign = |game: &&str| !game.eq_ignore_ascii_case("Life");
    if let Some(game) = value("#GAME").filter(is_foreign)
        && reading.options.rule.is_none()
    {
        let problem = format!("the MCell game `{}` is not supported", excerpt(game));
        return Err(text.error(game, problem, "only the two-state game `Life` is run"));
    }
    if let Some(rule) = value("#GOLLY").or_else(|| value("#RULE")) {
        reading.read_rule(text, rule)?;
    }
    if let Some(board) = value("#BOARD").filter(|_| reading.rule.grid().is_none()) {
        let letter = if value("#WRAP") == Some("1") { 'T' } else { 'P' };
        let grid = format!("{letter}{}", board.replace(['x', 'X'], ",")).parse::<Grid>();
        let grid =
            grid.map_err(|_| text.error(board, "this is not a size", "write it as 80x60"))?;
        reading.set_rule(reading.rule.with_grid(Some(grid)));
    }
    values("#D").for_each(|comment| reading.describe(Field::Comment, comment));

    // In a two-state game, the higher states are the ages of live cells.
    let mut body = Body::new(text, reading, true);
    for line in values("#L") {
        if body.read(line, reading)?.is_some() {
            break;
        }
    }
    let pattern = body.finish()?;
    if let Some((grid, bounds)) = reading.rule.grid().zip(pattern.bounds()) {
        let margin = |side: u64, length: &Int| match side {
            0 => Int::ZERO,
            _ => (Int::from(side) + 1 - length) >> 1,
        };
        let margins =
            Point::new(margin(grid.width(), &bounds.width), margin(grid.height(), &bounds.height));
        reading.placement = Placement::Offset(&(&grid.corner() + &margins) - &bounds.corner());
    }
    Ok(pattern)
}
