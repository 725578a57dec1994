//! Steps one generation at a time, for what HashLife cannot memoise: bounded grids and colour.
//!
//! There are two ways to hold the cells. A `board` is one bitmap of the whole grid, and is the
//! fastest for each cell. `patches` cover only the live area, so they serve the plane, tubes and
//! boards that are nearly empty.
//!
//! A run is made of stages, each longer than the last. A stage chooses between the two afresh, and
//! watches for the state that it began with. If that comes back, whole cycles are skipped. This is
//! Brent's method, and the comparison is of every cell and colour, not of a hash.

mod blend;
mod board;
mod edges;
mod pace;
mod patches;

use std::sync::Arc;

use crate::colour::Colour;
use crate::control::Control;
use crate::error::{Error, Result, format_bytes};
use crate::geometry::{Int, Point};
use crate::kernel::{Kernel, Leaf};
use crate::rule::{Grid, Rule};
use board::{Board, Layout};
use pace::Pace;
use patches::Patches;

/// The length of the first stages, in generations.
const FIRST_STAGE: u64 = 64;

/// A tile costs about this many times as much in patches, with its empty neighbours, as on a board.
const PATCH_COST: u64 = 16;

/// 32x32 cells of a pattern.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tile {
    /// The top-left cell, divided by 32.
    pub(crate) position: Point,
    pub(crate) cells: Leaf,
    /// Row by row. A dead cell's colour means nothing.
    pub(crate) colours: Option<Box<[Colour; 1024]>>,
}

/// Cells that can be stepped.
trait Field: Sized {
    /// Enough to recognise a state.
    type Snapshot;

    /// Advances one generation, or fails and stays as it was.
    fn step(&mut self, is_odd: bool) -> Result<()>;
    fn snapshot(&self) -> Self::Snapshot;
    fn matches(&self, snapshot: &Self::Snapshot) -> bool;
    /// Whether the other kind of field would now be faster.
    fn is_outgrown(&self) -> bool;
    /// The most memory that it takes, with a snapshot and its tiles.
    fn bytes(&self) -> u64;
    fn into_tiles(self) -> Vec<Tile>;
}

/// What stays the same throughout a run.
struct Setting<'a> {
    rule: &'a Rule,
    kernel: Arc<Kernel>,
    is_coloured: bool,
    control: &'a Control,
}

/// Refuses colour in a rule with B0, and a board that is too large for the memory limit.
pub(crate) fn check_fits(rule: &Rule, is_coloured: bool, control: &Control) -> Result<()> {
    if is_coloured && rule.has_b0() {
        return Err(Error::invalid(
            format!(
                "colour does not work in {rule}: with B0, a cell is born with no neighbours to take a colour from"
            ),
            "choose a rule without B0, or work with `colour off`",
        ));
    }
    let Some(grid) = finite_grid(rule) else { return Ok(()) };
    let limit = control.memory_limit();
    if Layout::new(grid).bytes(is_coloured) <= limit {
        return Ok(());
    }
    let (kind, way_out) = if is_coloured { ("coloured ", "`colour off`, ") } else { ("", "") };
    Err(Error::limit(
        format!(
            "a {kind}board of {}x{} does not fit in the memory limit of {}",
            grid.width(),
            grid.height(),
            format_bytes(limit)
        ),
        format!("use {way_out}a smaller board or `board infinite`, or allow more with --memory"),
    ))
}

/// Refuses more tiles than the memory limit has room to step.
pub(crate) fn check_tiles_fit(count: u64, is_coloured: bool, control: &Control) -> Result<()> {
    let limit = control.memory_limit();
    if patches::bytes_for(count, is_coloured) <= limit {
        return Ok(());
    }
    let (purpose, way_out) = if is_coloured {
        ("colour", "`colour off`")
    } else {
        ("run on a board", "`board infinite`")
    };
    Err(Error::limit(
        format!(
            "the pattern is too large to {purpose} within the memory limit of {}",
            format_bytes(limit)
        ),
        format!("`crop` it, work with {way_out}, or allow more with --memory"),
    ))
}

/// The rule's grid, unless it has none or it is a tube.
pub(crate) fn finite_grid(rule: &Rule) -> Option<&Grid> {
    rule.grid().filter(|grid| grid.width() > 0 && grid.height() > 0)
}

/// Advances tiles, whose cells all lie on the rule's grid, to a later generation.
///
/// If it is interrupted, `tiles` and `generation` still agree. After any other error the tiles
/// may be gone.
pub(crate) fn advance(
    tiles: &mut Vec<Tile>,
    is_coloured: bool,
    rule: &Rule,
    generation: &mut Int,
    target: &Int,
    control: &Control,
) -> Result<()> {
    check_fits(rule, is_coloured, control)?;
    let kernel = Kernel::of([false, true].map(|is_odd| rule.transition(is_odd)));
    let setting = Setting { rule, kernel, is_coloured, control };
    let layout = finite_grid(rule).map(Layout::new);
    let pace = Pace::new(&setting, layout.is_some());
    let mut run = Run { generation, target, stepped: 0, pace };
    let mut was_outgrown = false;
    while *run.generation < *target {
        let is_crowded = |area: u64| was_outgrown || tiles.len() as u64 * PATCH_COST >= area;
        was_outgrown = match layout.filter(|layout| is_crowded(layout.area_in_tiles())) {
            Some(layout) => run.stage(Board::new(&setting, layout, tiles)?, tiles)?,
            None => {
                let room = layout.map_or(u64::MAX, |layout| layout.area_in_tiles() / 4);
                run.stage(Patches::new(&setting, room, tiles)?, tiles)?
            }
        };
    }
    Ok(())
}

struct Run<'a> {
    generation: &'a mut Int,
    target: &'a Int,
    /// How many generations were really computed.
    stepped: u64,
    pace: Pace<'a>,
}

impl Run<'_> {
    /// Runs one stage and leaves its cells in `tiles`. Says whether the field was outgrown.
    fn stage(&mut self, mut field: impl Field, tiles: &mut Vec<Tile>) -> Result<bool> {
        let outcome = self.step_through_stage(&mut field);
        let is_outgrown = field.is_outgrown();
        *tiles = field.into_tiles();
        outcome.map(|()| is_outgrown)
    }

    fn step_through_stage(&mut self, field: &mut impl Field) -> Result<()> {
        let length = FIRST_STAGE.max(self.stepped / 2);
        let mut start =
            (self.target - &*self.generation > FIRST_STAGE as i64).then(|| field.snapshot());
        for done in 1..=length {
            field.step(self.generation.is_odd())?;
            *self.generation += 1;
            self.stepped += 1;
            // Only an even period will do, since a rule with B0 may alternate.
            if done % 2 == 0 && start.take_if(|start| field.matches(start)).is_some() {
                let left = self.target - &*self.generation;
                let (_, rest) = left.div_mod_floor(&done.into()).expect("`done` is not zero");
                *self.generation = self.target - rest;
            }
            if *self.generation == *self.target || field.is_outgrown() {
                break;
            }
            self.pace.watch(self.stepped, self.generation, self.target, || field.bytes());
        }
        Ok(())
    }
}

/// The positions of a word's set bits, lowest first.
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}
