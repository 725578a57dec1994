//! Pieces of text that several analyses share.

use std::ops::RangeInclusive;

use crate::analysis::Tally;
use crate::geometry::{Int, brief};
use crate::shell::style::Style;

/// The longest period that `settle` finds beside escaping ships.
pub(super) const MAX_ASH_PERIOD: u32 = 1 << 12;

/// What to say when a search ends with nothing.
pub(super) fn unknown_up_to(reached: &Int, start: &Int) -> String {
    let further = Int::power_of_two((reached - start).bits().max(10) + 2);
    format!(
        "unknown up to generation {reached}; look further with --max {}",
        brief(&further).replace(',', "")
    )
}

/// A longer apgcode is cut in a table, or where it stands for a name.
const MAX_LISTED_CODE: usize = 32;

/// An apgcode that fits a column. JSON always has the whole.
pub(crate) fn short_code(apgcode: &str) -> String {
    match apgcode.char_indices().nth(MAX_LISTED_CODE) {
        Some(_) => apgcode.chars().take(MAX_LISTED_CODE - 1).chain(['…']).collect(),
        None => apgcode.to_owned(),
    }
}

/// `3 NW, 1 SE`.
pub(super) fn headings(tally: &Tally) -> String {
    let each = tally.headings.iter().map(|(heading, count)| format!("{count} {heading}"));
    each.collect::<Vec<_>>().join(", ")
}

/// `5`, or `48..72`.
pub(super) fn population_range(range: &RangeInclusive<Int>, style: Style) -> String {
    let [least, greatest] = [range.start(), range.end()].map(|end| style.grouped(end));
    if least == greatest { least } else { format!("{least}..{greatest}") }
}
