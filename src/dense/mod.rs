//! Steps one generation at a time, for what HashLife cannot memoise: bounded grids and colour.
//!
//! There are two ways to hold the cells. A `board` is one bitmap of the whole grid, and is the
//! fastest for each cell. A [`Surface`] of tiles covers only the live area, so it serves the plane,
//! tubes and boards that are nearly empty.
//!
//! A run is made of stages, each longer than the last. A stage chooses between the two afresh, and
//! watches for the state that it began with. If that comes back, whole cycles are skipped. This is
//! Brent's method, and the comparison is of every cell and colour, not of a hash.
//!
//! All this is for basic rules. `states` steps the others.

mod board;
mod forecast;
mod seams;
mod states;
mod stepper;

use crate::control::{Control, Reservation};
use crate::error::{Error, Result, format_bytes};
use crate::geometry::Int;
use crate::phrase::{Term, phrase};
use crate::rule::Rule;
use crate::tiles::{Patch, Surface};
use board::{Board, BoardLayout};
use forecast::Forecast;
pub(crate) use states::advance_states;
use stepper::Stepper;

/// The length of the first stages, in generations.
const FIRST_STAGE: u64 = 64;

/// A patch costs about this many times as much in tiles, with its empty neighbours, as on a board.
const TILE_COST: u64 = 16;

/// Refuses colour in a rule that cannot have it, and a board that is too large for the memory limit.
pub(crate) fn check_fits(rule: &Rule, is_coloured: bool, control: &Control) -> Result<()> {
    if is_coloured && !rule.is_basic() {
        let reason = match rule.states() {
            2 => "a cell takes its colour from the eight beside it, and this rule counts others",
            _ => "its states have colours of their own",
        };
        return Err(Error::invalid(
            format!("colour does not work in {rule}: {reason}"),
            phrase!["choose a rule with two states and range 1, or work with ", Term::ColourOff],
        ));
    }
    if is_coloured && rule.has_b0() {
        return Err(Error::invalid(
            format!(
                "colour does not work in {rule}: with B0, a cell is born with no neighbours to take a colour from"
            ),
            phrase!["choose a rule without B0, or work with ", Term::ColourOff],
        ));
    }
    let Some(grid) = rule.finite_grid().filter(|_| rule.is_basic()) else { return Ok(()) };
    let limit = control.memory_limit();
    if BoardLayout::new(grid).bytes(is_coloured) <= limit {
        return Ok(());
    }
    let (kind, way_out) =
        if is_coloured { ("coloured ", phrase![Term::ColourOff, ", "]) } else { ("", phrase![""]) };
    Err(Error::limit(
        format!(
            "a {kind}board of {}x{} does not fit in the memory limit of {}",
            grid.width(),
            grid.height(),
            format_bytes(limit)
        ),
        phrase![
            "use ",
            way_out,
            "a smaller board or ",
            Term::InfinitePlane,
            ", or allow more with ",
            Term::MemoryLimit
        ],
    ))
}

/// Refuses more patches than the memory limit has room to step.
pub(crate) fn check_patches_fit(count: u64, is_coloured: bool, control: &Control) -> Result<()> {
    let limit = control.memory_limit();
    if Surface::bytes(count, is_coloured) <= limit {
        return Ok(());
    }
    let (purpose, way_out) = if is_coloured {
        ("colour", Term::ColourOff)
    } else {
        ("run on a board", Term::InfinitePlane)
    };
    Err(Error::limit(
        format!(
            "the pattern is too large to {purpose} within the memory limit of {}",
            format_bytes(limit)
        ),
        phrase![
            Term::Operation("crop"),
            " it, work with ",
            way_out,
            ", or allow more with ",
            Term::MemoryLimit
        ],
    ))
}

/// Advances patches, whose cells all lie on the rule's grid, to a later generation. `memory` pays
/// for the patches, before and after.
///
/// If it is interrupted, `patches` and `generation` still agree. After any other error the patches
/// may be gone.
pub(crate) fn advance(
    (patches, memory): (&mut Vec<Patch>, &mut Reservation),
    is_coloured: bool,
    rule: &Rule,
    generation: &mut Int,
    target: &Int,
    control: &Control,
) -> Result<()> {
    check_fits(rule, is_coloured, control)?;
    let layout = rule.finite_grid().map(BoardLayout::new);
    let forecast = Forecast::new(rule, is_coloured, layout.is_some(), control);
    let most_tiles = layout.map_or(u64::MAX, |layout| layout.area_in_patches() / 3);
    let mut stages =
        Stages { patches, memory, generation, target, stepped: 0, most_tiles, forecast };
    let mut was_outgrown = false;
    while *stages.generation < *target {
        let (patches, is_odd) = (&*stages.patches, stages.generation.is_odd());
        let is_crowded = |area: u64| was_outgrown || patches.len() as u64 * TILE_COST >= area;
        was_outgrown = match layout.filter(|layout| is_crowded(layout.area_in_patches())) {
            Some(layout) => {
                stages.run(Board::new(patches, rule, layout, is_odd, is_coloured, control)?)?
            }
            None => stages.run(Surface::new(patches, rule, is_odd, is_coloured, control)?)?,
        };
    }
    Ok(())
}

struct Stages<'a> {
    patches: &'a mut Vec<Patch>,
    memory: &'a mut Reservation,
    generation: &'a mut Int,
    target: &'a Int,
    /// How many generations were really computed.
    stepped: u64,
    /// With more tiles than this, a board is faster.
    most_tiles: u64,
    forecast: Forecast<'a>,
}

impl Stages<'_> {
    /// Runs one stage and leaves its cells in `patches`. Says whether it came to have too many tiles.
    fn run(&mut self, mut stepper: impl Stepper) -> Result<bool> {
        *self.patches = Vec::new();
        self.memory.resize(0)?;
        let outcome = self.step_through_stage(&mut stepper);
        let is_outgrown = stepper.has_more_tiles_than(self.most_tiles);
        if matches!(outcome, Ok(()) | Err(Error::Interrupted)) {
            *self.patches = stepper.into_patches(self.memory)?;
        }
        outcome.map(|()| is_outgrown)
    }

    fn step_through_stage(&mut self, stepper: &mut impl Stepper) -> Result<()> {
        let length = (self.stepped / 2).clamp(FIRST_STAGE, Surface::LIFETIME);
        let is_long = self.target - &*self.generation > FIRST_STAGE as i64;
        let mut start = is_long.then(|| stepper.snapshot()).transpose()?;
        for done in 1..=length {
            stepper.step()?;
            *self.generation += 1;
            self.stepped += 1;
            // Only an even period will do, since a rule with B0 may alternate.
            if done % 2 == 0 && start.take_if(|start| stepper.matches(start)).is_some() {
                let left = self.target - &*self.generation;
                let (_, rest) = left.div_mod_floor(&done.into()).expect("`done` is not zero");
                *self.generation = self.target - rest;
            }
            if *self.generation == *self.target || stepper.has_more_tiles_than(self.most_tiles) {
                break;
            }
            self.forecast.watch(self.stepped, self.generation, self.target);
        }
        Ok(())
    }
}
