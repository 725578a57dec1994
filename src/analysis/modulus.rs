//! Finds the mod: the first generation that is a cycle's first again, perhaps turned or mirrored.

use super::cells::{ListStepper, Listing, Orientation};
use super::cycle::Cycle;
use super::equivalence::Equivalence;
use crate::error::Result;
use crate::geometry::Int;
use crate::universe::{Builder, Pattern, Universe};

/// A hexagonal turn maps cells one by one, so it is not tried on more than these.
const MAX_SHEARED_CELLS: i64 = 1 << 20;

const MAX_UNFOLDED_CELLS: u64 = 1 << 10;

/// `None` if the pattern is too large to be turned.
pub(super) fn modulus(cycle: &Cycle) -> Result<Option<Int>> {
    let Cycle { first, period, .. } = cycle;
    let rule = first.rule();
    let images = Images {
        equivalence: Equivalence::new(rule),
        orientations: Orientation::all_keeping(rule),
    };
    let is_hexagonal = images.orientations.iter().any(|turn| turn.as_symmetry().is_none());
    if is_hexagonal && first.pattern().population() > MAX_SHEARED_CELLS {
        return Ok(None);
    }
    // On the infinite plane, an image that is repeated a few times is the pattern itself.
    let repeats: Vec<u64> = match rule.grid() {
        None if is_hexagonal => vec![6, 3, 2],
        None => vec![4, 2],
        Some(_) => (2..=period.to().unwrap_or(0)).rev().collect(),
    };
    let divisions = repeats.into_iter().filter_map(|repeats| period.div_mod_floor(&repeats.into()));
    let times = divisions.filter(|(_, rest)| rest.is_zero()).map(|(time, _)| time);
    let mut later = first.clone();
    'times: for time in times.filter(|time| !(rule.alternates() && time.is_odd())) {
        later.goto(first.generation() + &time)?;
        // Edges are not turned with the pattern, so there an image in one phase says nothing of the next.
        let phases = if rule.grid().is_some() { period.to().unwrap_or(1) } else { 1u64 };
        let mut pair = [first.clone(), later.clone()];
        for phase in 1..=phases {
            if !images.match_up(&pair)? {
                continue 'times;
            }
            if phase < phases {
                pair.iter_mut().try_for_each(|state| state.step(1))?;
            }
        }
        return Ok(Some(time));
    }
    Ok(Some(period.clone()))
}

struct Images {
    equivalence: Equivalence,
    orientations: Vec<Orientation>,
}

impl Images {
    fn match_up(&self, [one, other]: &[Universe; 2]) -> Result<bool> {
        if one.pattern().population() != other.pattern().population() {
            return Ok(false);
        }
        let gathered = |state: &Universe| self.equivalence.gathered(state.pattern());
        if self.are_alike(&gathered(one)?, &gathered(other)?)? {
            return Ok(true);
        }
        match unfolded(one)?.zip(unfolded(other)?) {
            Some((one, other)) => self.are_alike(&one, &other),
            None => Ok(false),
        }
    }

    fn are_alike(&self, one: &Pattern, other: &Pattern) -> Result<bool> {
        for orientation in &self.orientations {
            if self.equivalence.have_same_shape(&turned(one, *orientation)?, other)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// On a grid, a small pattern in one piece, although it may lie across a joined edge.
fn unfolded(state: &Universe) -> Result<Option<Pattern>> {
    let Some(listing) = state.rule().grid().map(|_| Listing::of(state, MAX_UNFOLDED_CELLS)) else {
        return Ok(None);
    };
    let stepper = ListStepper::new(state.rule(), state.generation());
    let whole = |listing: Listing| {
        Some(listing.pattern(&stepper.unfolded(&listing.cells)?, state.context()))
    };
    listing?.and_then(whole).transpose()
}

fn turned(pattern: &Pattern, orientation: Orientation) -> Result<Pattern> {
    if let Some(symmetry) = orientation.as_symmetry() {
        return pattern.transform(symmetry);
    }
    let mut builder = Builder::new(pattern.context());
    pattern.cells().try_for_each(|cell| builder.add_cell(&orientation.apply_to_point(&cell)))?;
    builder.finish()
}
