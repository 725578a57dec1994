//! The cells that are alive at some time within so many generations.

use super::spell::SpellFinder;
use crate::analysis::parts::Convoy;
use crate::analysis::universes::report;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::rule::State;
use crate::universe::{Pattern, Universe};

impl Universe {
    /// The union of the present generation and so many more.
    pub(crate) fn envelope(&self, generations: &Int) -> Result<Pattern> {
        let mut state = self.bare()?;
        let (mut cells, mut left) = (state.pattern().clone(), generations.clone());
        let mut spells = SpellFinder::new(&state);
        while left > 0 {
            state.step(1)?;
            left -= 1;
            cells = cells.union(state.pattern())?;
            report(&state, Some(1.0 - (left.log2() - generations.log2()).exp2()));
            let Some(spell) = spells.see(&state)? else { continue };
            let length = spell.length.map_or(left.clone(), |length| length.min(left.clone()));
            for convoy in &spell.convoys {
                cells = cells.union(&trail(convoy, &length, &state)?)?;
            }
            left -= &length;
            if left > 0 {
                state.step(length)?;
                spells = SpellFinder::new(&state);
            }
        }
        Ok(cells.all_in_state(State::ALIVE))
    }
}

/// The envelope of one convoy of `whole`: that of a period, over and over, and then a part of one.
fn trail(convoy: &Convoy, generations: &Int, whole: &Universe) -> Result<Pattern> {
    let (periods, remainder) = generations.div_mod_floor(&convoy.period).unwrap_or_default();
    let mut state = whole.with_cells(convoy.cells.clone())?;
    let (mut cells, mut time) = (convoy.cells.clone(), Int::ZERO);
    let mut extend_to = |last: &Int| -> Result<Pattern> {
        while time < *last {
            state.step(1)?;
            time += 1;
            cells = cells.union(state.pattern())?;
        }
        Ok(cells.clone())
    };
    let Point { x, y } = convoy.displacement.map(|moved| moved * &periods);
    let tail = extend_to(&remainder)?.shift(x, y);
    if periods.is_zero() {
        return Ok(tail);
    }
    repeated(&extend_to(&convoy.period)?, &convoy.displacement, &periods)?.union(&tail)
}

/// The union of `count` copies, each a `stride` on from the last. It takes one union for each bit
/// of the count.
fn repeated(cells: &Pattern, stride: &Point, count: &Int) -> Result<Pattern> {
    let (mut row, mut done) = (cells.clone(), Int::ONE);
    while done < *count && *stride != Point::default() {
        let more = (count - &done).min(done.clone());
        row = row.union(&row.shift(&stride.x * &more, &stride.y * &more))?;
        done += more;
    }
    Ok(row)
}
