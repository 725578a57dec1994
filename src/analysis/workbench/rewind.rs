//! Runs a pattern of separate objects backward, each along its own cycle.
//!
//! The earlier pattern is then run forward, and must become the present one.

use super::objects::describe;
use super::placed::{PlacedObject, bounds_of};
use super::survey::Survey;
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::geometry::{Int, Point, Rect, cell_count};
use crate::phrase::{Term, phrase};
use crate::universe::{Builder, Pattern, Universe};

/// A jump that checks the past may solve this many nodes for each square and each bit of its length.
/// One that needs more has probably met a collision, which may explode, and is cut in two.
const NODES_PER_SQUARE_AND_BIT: u64 = 256;

struct Past<'a> {
    present: &'a Universe,
    survey: Survey,
    still_lifes: Pattern,
    changing: Vec<PlacedObject>,
}

impl Universe {
    /// The cells that become the present ones in so many generations.
    pub(crate) fn rewound(&self, generations: &Int) -> Result<Pattern> {
        if self.rule().alternates() && generations.is_odd() {
            let problem =
                "this rule's background flips in each generation, and an edit keeps the generation";
            return Err(Error::invalid(problem, "rewind by an even number"));
        }
        let plain = self.bare()?;
        let past = Past::of(&plain)?;
        if let Some((ago, cell)) = past.latest_fault(generations)? {
            return Err(past.explain(&ago, &cell)?);
        }
        let (pattern, time) = (self.pattern(), -generations);
        let mut moved = PlacedObject::pattern_at(&past.changing, &time, self.context())?;
        if pattern.is_coloured() {
            let mut builder = Builder::new(self.context());
            for object in &past.changing {
                let first = object.cells_at(&Int::ZERO).find_map(|(cell, _)| pattern.colour(cell));
                let colour = first.unwrap_or(Colour::WHITE);
                object.cells_at(&time).try_for_each(|(at, _)| builder.add_coloured(&at, colour))?;
            }
            moved = builder.finish()?;
        }
        pattern.difference(&plain.pattern().difference(&past.still_lifes)?)?.union(&moved)
    }
}

impl<'a> Past<'a> {
    fn of(present: &'a Universe) -> Result<Self> {
        let survey = Survey::of(present)?;
        if let Some(Rect { x, y, width, height }) = bounds_of(survey.rest.iter().cloned()) {
            let cells = cell_count(&survey.rest.len().into());
            return Err(Error::invalid(
                format!(
                    "the past of {cells} in {x},{y},{width},{height} is unknown: only spaceships, oscillators and still lifes can be run backward"
                ),
                phrase![
                    "erase what is active, or choose the objects with ",
                    Term::Option("region")
                ],
            ));
        }
        let changes = |object: &&PlacedObject| object.is_ship() || object.period() > 1;
        let changing: Vec<PlacedObject> = survey.objects.iter().filter(changes).cloned().collect();
        let now = PlacedObject::pattern_at(&changing, &Int::ZERO, present.context())?;
        Ok(Self { present, survey, still_lifes: present.pattern().difference(&now)?, changing })
    }

    /// The pattern of so many generations ago, if each object had kept to its cycle.
    fn at(&self, ago: &Int) -> Result<Universe> {
        let changing = PlacedObject::pattern_at(&self.changing, &-ago, self.present.context())?;
        let earlier = self.present.with_cells(self.still_lifes.union(&changing)?)?;
        Ok(earlier.with_generation(self.present.generation() - ago))
    }

    /// The latest of so many past generations that does not lead to the next, and a cell that
    /// comes out wrong.
    fn latest_fault(&self, generations: &Int) -> Result<Option<(Int, Point)>> {
        let mut unchecked = vec![(generations.clone(), Int::ZERO)];
        while let Some((from, to)) = unchecked.pop() {
            let (start, length) = (self.at(&from)?, &from - &to);
            let squares = start.pattern().distinct_squares() + 64;
            let mut allowance = squares * u64::from(length.bits()) * NODES_PER_SQUARE_AND_BIT;
            let reached = match length > 1 {
                true => start.advanced_within(&length, &mut allowance)?,
                false => Some(start.advanced(&length)?),
            };
            if let Some(reached) = reached {
                let wrong = reached.pattern().cells_unlike(self.at(&to)?.pattern())?;
                match wrong.cells().next() {
                    None => continue,
                    Some(cell) if length == 1 => return Ok(Some((from, cell))),
                    Some(_) => {}
                }
            }
            let middle = &to + (length >> 1);
            unchecked.extend([(from, middle.clone()), (middle, to)]);
        }
        Ok(None)
    }

    /// Names the objects that were next to a wrong cell.
    fn explain(&self, ago: &Int, Point { x, y }: &Point) -> Result<Error> {
        let around = Rect::new(x, y, 1, 1).grown(self.present.rule().reach());
        let time = -ago;
        let was_there =
            |object: &&PlacedObject| object.cells_at(&time).any(|(cell, _)| around.contains(&cell));
        let mut met: Vec<PlacedObject> =
            self.survey.objects.iter().filter(was_there).cloned().collect();
        met.sort_by_key(|object| !object.is_ship());
        let when = format!("{ago} generation{} ago", if *ago == 1 { "" } else { "s" });
        let problem = match &describe(&met, self.present)?[..] {
            [one, other, ..] => {
                format!("{} would have met {}, {when}", one.mention(), other.mention())
            }
            [one] => format!("{} would have been at the board's edge {when}", one.mention()),
            [] => format!("something would have been at the board's edge {when}"),
        };
        let hint = match ago - 1 {
            most if most.is_zero() => "move it out of the way first".to_owned(),
            most => format!("rewind by {most} or less, or move it out of the way first"),
        };
        Ok(Error::invalid(problem, hint))
    }
}
