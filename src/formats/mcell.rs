//! MCell: keywords after `#`, with run-length cell data in the `#L` lines.

use super::comments::DescriptionField;
use super::numbering::Numbering;
use super::placement::Placement;
use super::reading::Reading;
use super::rle::Body;
use super::tags;
use super::text::{Line, Lines, after, is_space, trim};
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::phrase::quoted;
use crate::rule::Grid;
use crate::universe::Pattern;

/// The keywords that bear on the rule. `#GOLLY` is a whole rule, and overrides the game.
const KEYWORDS: [&str; 5] = ["#GOLLY", "#GAME", "#RULE", "#BOARD", "#WRAP"];

const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

/// The game `Rules table` is not run, but these starts of its tables are known by sight.
const KNOWN_TABLES: [(&str, &str); 2] = [
    ("1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1", "Life"),
    ("1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2", "LifeHistory"),
];

/// The first line with each of the [`KEYWORDS`].
#[derive(Default)]
struct KeywordLines([Option<Line>; KEYWORDS.len()]);

impl KeywordLines {
    /// False if the line has none of the keywords.
    fn add(&mut self, line: &Line) -> bool {
        let index = KEYWORDS.iter().position(|word| after(line.start(), word).is_some());
        index.map(|index| self.0[index].get_or_insert_with(|| line.clone())).is_some()
    }

    /// Each keyword's line and value.
    fn values(&self) -> [Option<(&Line, &str)>; KEYWORDS.len()] {
        std::array::from_fn(|index| {
            self.0[index].as_ref().map(|line| (line, trim(&line.text[KEYWORDS[index].len()..])))
        })
    }

    fn read_rule(&self, reading: &mut Reading) -> Result<()> {
        let [golly, game, rule, ..] = self.values();
        let game = game.filter(|_| golly.is_none());
        let is_game = |name: &str| game.is_some_and(|(_, game)| game.eq_ignore_ascii_case(name));
        if let Some((line, table)) = rule.filter(|_| is_game("Rules table"))
            && let Some((rest, rule)) = KNOWN_TABLES
                .iter()
                .find_map(|(start, rule)| Some((table.strip_prefix(start)?, rule)))
        {
            if rest.starts_with(',') && *rule == "LifeHistory" {
                reading.numbering = Numbering::MCellHistory;
            }
            return reading.take_rule(&rule.parse()?, &line.place);
        }
        if let Some((line, game)) = game.filter(|_| !GAMES.into_iter().any(is_game))
            && reading.options.rule.is_none()
        {
            let problem = format!("the MCell game {} is not supported", quoted(game));
            return Err(line.error(
                game,
                problem,
                format!("the games that run are {}", GAMES.join(", ")),
            ));
        }
        if let Some((line, game)) = game.filter(|_| rule.is_none() && !is_game("Life"))
            && reading.options.rule.is_none()
        {
            let problem = format!("the MCell game `{game}` needs a rule");
            return Err(line.error(game, problem, "add a `#RULE` line near the top"));
        }
        golly.or(rule).map_or(Ok(()), |(line, rule)| reading.read_header_rule(line, rule))
    }

    fn read_board(&self, reading: &mut Reading) -> Result<()> {
        let [.., board, wrap] = self.values();
        if let Some((line, size)) = board.filter(|_| reading.rule().grid().is_none()) {
            let letter = if wrap.is_some_and(|(_, value)| value == "1") { 'T' } else { 'P' };
            let grid = format!("{letter}{}", size.replace(['x', 'X'], ",")).parse::<Grid>();
            let bad = |_| line.error(size, "this is not a size", "write it as 80x60");
            reading.set_grid(grid.map_err(bad)?);
        }
        Ok(())
    }
}

/// What follows `#L`, unless that is the rest of a longer keyword.
fn cell_data(line: &Line) -> Option<&str> {
    let data = after(line.start(), "#L")?;
    let is_word = data.len() > 1 && data.bytes().take(2).all(|byte| byte.is_ascii_alphabetic());
    (!is_word || data.contains(['.', '$']) && !data.contains(is_space)).then_some(data)
}

/// Whether the line is the rest of the one before it, as when mail has wrapped that.
fn is_wrapped(line: &Line) -> bool {
    let is_data = |byte: u8| matches!(byte, b'0'..=b'9' | b'A'..=b'X' | b'.' | b'$');
    let mut pairs = line.text.bytes().zip(line.text.bytes().skip(1).chain([0]));
    let is_prefix = |byte: u8, next: u8| matches!((byte, next), (b'a'..=b'j', b'A'..=b'X'));
    line.is_continuation
        || line.blank_lines_before == 0
            && pairs.all(|(byte, next)| is_data(byte) || is_prefix(byte, next))
}

pub(super) fn read(lines: &mut Lines, reading: &mut Reading) -> Result<Pattern> {
    // The rule gives the states their meaning, so it is read first even if it follows the cells.
    let mut settings = KeywordLines::default();
    reading.numbering = Numbering::MCell;
    lines.ahead()?.0.iter().for_each(|line| _ = settings.add(line));
    settings.read_rule(reading)?;

    let mut body = Body::with_ages(lines, reading);
    let (mut is_in_cells, mut is_closed) = (false, false);
    while let Some(line) = lines.next()? {
        let data =
            if is_wrapped(&line) { is_in_cells.then_some(&*line.text) } else { cell_data(&line) };
        is_in_cells = data.is_some();
        if let Some(data) = data {
            is_closed = is_closed || body.read(&line, data, reading)?.is_some();
        } else if let Some(comment) = after(line.start(), "#D")
            && comment.chars().next().is_none_or(is_space)
        {
            reading.describe(DescriptionField::Comment, comment)?;
        } else if !settings.add(&line) {
            tags::read_rule(&line, reading)?;
        }
    }
    let pattern = body.finish(reading)?;
    settings.read_rule(reading)?;
    settings.read_board(reading)?;
    if let Some((grid, bounds)) = reading.rule().grid().copied().zip(pattern.bounds()) {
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
