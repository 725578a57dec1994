//! Lines of the 5S lists of smallest spaceships: `5, B3/S23, 1, 1, 4, bo$2bo$3o!`.
//!
//! The fields are the population, the rule, dx, dy, the period, and the cells as RLE.

use super::reading::Reading;
use super::text::{Line, Lines, trim};
use super::{rle, tags};
use crate::error::Result;
use crate::universe::Pattern;

/// The rule and the cells. A rule may hold commas, so the fields are counted from both ends.
fn split(line: &Line) -> Option<(&str, &str)> {
    let is_number = |field: &str| trim(field).parse::<i64>().is_ok();
    let (population, rest) = line.start().split_once(',')?;
    let mut fields = rest.rsplitn(5, ',');
    let cells = fields.next().filter(|cells| cells.contains(['o', '$', '!']))?;
    let has_numbers = is_number(population) && fields.by_ref().take(3).all(is_number);
    Some((fields.next().filter(|_| has_numbers)?, cells))
}

pub(super) fn is_ship(line: &Line) -> bool {
    split(line).is_some()
}

/// Reads the first ship.
pub(super) fn read(lines: &mut Lines, reading: &mut Reading) -> Result<Pattern> {
    if let Some(line) = tags::read_up_to_data(lines, reading)?
        && let Some((rule, cells)) = split(&line)
    {
        reading.read_header_rule(&line, rule)?;
        if lines.ahead()?.0.iter().any(is_ship) {
            reading.note(rle::MORE_PATTERNS_NOTE);
        }
        if let Some(cells) = line.part(cells) {
            lines.put_back(cells);
        }
    }
    rle::read(lines, reading)
}
