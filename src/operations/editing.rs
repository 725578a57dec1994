//! Changing cells.

use super::argument::choices;
use super::change::{changed_within, with_pattern};
use super::declaration::operation;
use super::source::Source;
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::geometry::{Int, Rect, Symmetry};
use crate::phrase::{Term, phrase};
use crate::rule::State;
use crate::universe::{PasteMode, Pattern, Universe};

operation! {
    /// Bring one cell to life
    Edit "set": Set -> Universe;
    required {
        /// The column; x grows to the right
        x: Int,
        /// The row; y grows downward
        y: Int,
    }
    optional {
        /// The cell's colour; this turns colour mode on
        colour: Option<Colour>,
        /// The cell's state, in a rule with more than two [default: 1]
        #[parameter(value_name = "N", conflicts = &["colour"])]
        state: Option<State>,
    }
}

impl Set {
    fn perform(&self, universe: &Universe) -> Result<Universe> {
        let state = self.state.unwrap_or(State::ALIVE);
        let with_cell = |pattern: &Pattern| pattern.with_state((&self.x, &self.y), state);
        let edited = match self.colour {
            None => with_cell(universe.pattern())?,
            colour => {
                let cell = with_cell(&Pattern::empty(universe.context()))?;
                paste(universe.pattern(), &cell, PasteMode::Copy, colour)?
            }
        };
        with_pattern(universe, edited)
    }
}

operation! {
    /// Kill one cell
    Edit "unset": Unset -> Universe;
    required {
        /// The column; x grows to the right
        x: Int,
        /// The row; y grows downward
        y: Int,
    }
}

impl Unset {
    fn perform(&self, universe: &Universe) -> Result<Universe> {
        with_pattern(universe, universe.pattern().with_state((&self.x, &self.y), State::DEAD)?)
    }
}

operation! {
    /// Add a pattern, with its bounding box's top-left corner at X Y
    ///
    /// The pattern is first advanced, in the current rule and on an open plane, then transformed.
    Edit "paste": Paste -> Universe;
    required {
        /// The pattern to add: any PATTERN
        pattern: Source,
        /// The column; x grows to the right
        x: Int,
        /// The row; y grows downward
        y: Int,
    }
    optional {
        /// Rotate or reflect it, as `transform` does
        #[parameter(value_name = "T")]
        transform: Option<Symmetry>,
        /// Advance it by this many generations
        #[parameter(value_name = "N")]
        phase: Option<Int>,
        /// How it combines with the cells in its bounding box
        #[parameter(default = "or")]
        mode: PasteMode,
        /// Give its cells this colour; this turns colour mode on
        colour: Option<Colour>,
        /// Keep the marks of a History or Super rule, and not only the live cells
        states: bool,
    }
}
choices!(PasteMode { "or" => Or, "xor" => Xor, "and" => And, "copy" => Copy });

impl Paste {
    fn perform(&self, universe: &Universe) -> Result<Universe> {
        let phase = self.phase.clone().unwrap_or_default();
        if phase.is_negative() {
            let problem = phrase![Term::Option("phase"), " cannot be negative"];
            return Err(Error::invalid(problem, "for a periodic pattern, add the period"));
        }
        let source = self.pattern.open_keeping(
            universe,
            Some(&universe.rule().with_grid(None)),
            self.states,
        )?;
        let piece =
            source.advanced(phase)?.pattern().transform(self.transform.unwrap_or_default())?;
        let corner = piece.bounds().map(|bounds| bounds.corner()).unwrap_or_default();
        let placed = piece.shift(&self.x - corner.x, &self.y - corner.y);
        with_pattern(universe, paste(universe.pattern(), &placed, self.mode, self.colour)?)
    }
}

/// Colour mode stays as it is, unless a colour is asked for.
fn paste(
    onto: &Pattern,
    piece: &Pattern,
    mode: PasteMode,
    colour: Option<Colour>,
) -> Result<Pattern> {
    match colour {
        Some(colour) => onto.with_colour(true).paste(&piece.painted(colour), mode),
        None => onto.paste(&piece.with_colour(onto.is_coloured()), mode),
    }
}

operation! {
    /// Move the whole pattern, or a region of it
    Edit "shift": Shift -> Universe;
    required {
        /// How far to the right
        dx: Int,
        /// How far down
        dy: Int,
    }
    optional {
        /// Only the cells in this rectangle
        region: Option<Rect>,
    }
}

impl Shift {
    fn perform(&self, universe: &Universe) -> Result<Universe> {
        changed_within(universe, self.region.as_ref(), |cells| Ok(cells.shift(&self.dx, &self.dy)))
    }
}

operation! {
    /// Rotate or reflect the whole pattern about the cell 0 0, or a region about its middle
    Edit "transform": Transform -> Universe;
    required {
        /// rot90 (clockwise), rot180, rot270, flip-x (negates x), flip-y, transpose or anti-transpose
        #[parameter(value_name = "T")]
        symmetry: Symmetry,
    }
    optional {
        /// Only the cells in this rectangle
        region: Option<Rect>,
    }
}

impl Transform {
    fn perform(&self, universe: &Universe) -> Result<Universe> {
        changed_within(universe, self.region.as_ref(), |cells| {
            let turned = cells.transform(self.symmetry)?;
            let Some(region) = &self.region else { return Ok(turned) };
            let image = self.symmetry.apply_to_rect(region);
            // Rounding toward zero lets the opposite turn bring the cells back.
            let half = |spare: Int| if spare.is_negative() { -(-spare >> 1) } else { spare >> 1 };
            Ok(turned.shift(
                &region.x - image.x + half(&region.width - image.width),
                &region.y - image.y + half(&region.height - image.height),
            ))
        })
    }
}

operation! {
    /// Keep only a region
    Edit "crop": Crop -> Universe;
    required {
        /// The rectangle to keep
        #[parameter(positional = false)]
        region: Rect,
    }
}

impl Crop {
    fn perform(&self, universe: &Universe) -> Result<Universe> {
        with_pattern(universe, universe.pattern().crop(&self.region)?)
    }
}

operation! {
    /// Clear a region
    Edit "erase": Erase -> Universe;
    required {
        /// The rectangle to clear
        #[parameter(positional = false)]
        region: Rect,
    }
}

impl Erase {
    fn perform(&self, universe: &Universe) -> Result<Universe> {
        with_pattern(universe, universe.pattern().erase(&self.region)?)
    }
}
