//! What a file says besides its cells, gathered as it is read, and the universe that results.

use super::comments::{Field, MAX_COMMENT_LINES, printable, split_hash_line};
use super::input::{Loaded, ReadOptions};
use super::text::Text;
use crate::error::{Error, Result};
use crate::geometry::{Int, Point, Rect};
use crate::rule::{Grid, Overlay, Rule};
use crate::universe::{Description, Pattern, Universe};

/// The state of a History or Super rule that is never born, and kills its neighbours.
const WALL_STATE: u32 = 6;

/// Where the cells that a reader returns belong.
pub(super) enum Placement {
    /// Moved by this much.
    Offset(Point),
    /// At the origin of the plane. On a bounded grid, centred by the width and height that the
    /// file claims, or else in the grid's corner.
    Claimed(Option<(u64, u64)>),
}

/// A reading in progress.
pub(super) struct Reading<'a> {
    pub(super) name: &'a str,
    pub(super) options: &'a ReadOptions,
    pub(super) rule: Rule,
    /// Set if the file's cells have the states of a History or Super rule.
    pub(super) overlay: Option<Overlay>,
    pub(super) generation: Int,
    pub(super) placement: Placement,
    description: Description,
    has_walls: bool,
    has_skipped_comments: bool,
    notes: Vec<String>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(name: &'a str, options: &'a ReadOptions) -> Self {
        Self {
            name,
            options,
            rule: options.rule.as_ref().unwrap_or(&options.default_rule).clone(),
            overlay: None,
            generation: Int::ZERO,
            placement: Placement::Offset(Point::default()),
            description: Description::default(),
            has_walls: false,
            has_skipped_comments: false,
            notes: Vec::new(),
        }
    }

    /// Something that the user should know, though the pattern loads.
    pub(super) fn note(&mut self, note: &str) {
        self.notes.push(format!("{}: {note}", self.name));
    }

    /// Takes the rule that a slice of the text names.
    pub(super) fn read_rule(&mut self, text: &Text, written: &str) -> Result<()> {
        match Rule::parse_with_overlay(written) {
            Ok((rule, overlay)) => {
                self.overlay = overlay;
                self.set_rule(rule);
                Ok(())
            }
            Err(_) if self.options.rule.is_some() => Ok(()),
            Err(Error::Invalid { problem, hint, .. }) => {
                let hint = format!("{hint} (--rule RULE loads the cells under another rule)");
                Err(text.error(written.trim_ascii_start(), problem, hint))
            }
            Err(other) => Err(other),
        }
    }

    /// Takes the file's rule, unless the caller has chosen one.
    pub(super) fn set_rule(&mut self, rule: Rule) {
        if self.options.rule.is_none() {
            self.rule = rule;
        }
    }

    /// Whether a cell in this numbered state is alive.
    pub(super) fn is_alive(&mut self, state: u32) -> bool {
        self.has_walls |= self.overlay.is_some() && state == WALL_STATE;
        if self.overlay.is_some() { state % 2 == 1 } else { state != 0 }
    }

    /// Takes a line that starts with `#` and means nothing more to its format.
    pub(super) fn describe_by_tag(&mut self, line: &str) {
        let (field, text) = split_hash_line(line);
        self.describe(field, text);
    }

    /// Adds to the description. A second name or author becomes a comment.
    pub(super) fn describe(&mut self, field: Field, text: &str) {
        let Description { name, author, comments, .. } = &mut self.description;
        let text = printable(text.strip_prefix(' ').unwrap_or(text));
        match field {
            Field::Name | Field::Author if text.trim().is_empty() => {}
            Field::Name if name.is_none() => *name = Some(text.trim().into()),
            Field::Author if author.is_none() => *author = Some(text.trim().into()),
            _ if comments.len() == MAX_COMMENT_LINES => self.has_skipped_comments = true,
            _ => comments.push(text.trim_end().into()),
        }
    }

    pub(super) fn finish(mut self, pattern: Pattern) -> Result<Loaded> {
        if let Some(overlay) = self.overlay {
            let rule = self.rule.clone();
            self.note(&format!("the {overlay:?} rule's colours were dropped; it runs as {rule}"));
        }
        if self.has_walls {
            self.note("cells in state 6, a wall, were loaded as dead, so the run can differ");
        }
        if self.has_skipped_comments {
            self.note(&format!("only the first {MAX_COMMENT_LINES} comment lines were kept"));
        }
        let mut pattern = self.place(pattern)?;
        if pattern.is_coloured() && self.rule.has_b0() {
            self.note("the colours were dropped, as a rule with B0 cannot have any");
            pattern = pattern.with_colour(false);
        }
        let universe = Universe::new(pattern, self.rule)?
            .with_generation(self.generation)
            .with_description(self.description);
        Ok(Loaded { universe, notes: self.notes })
    }

    fn place(&mut self, pattern: Pattern) -> Result<Pattern> {
        let grid = self.rule.grid().copied();
        let Point { x, y } = match (&self.placement, &grid) {
            (Placement::Offset(offset), _) => offset.clone(),
            (Placement::Claimed(_), None) => Point::default(),
            (Placement::Claimed(Some((width, height))), Some(grid))
                if fits(&centred(&(*width).into(), &(*height).into()), grid) =>
            {
                centred(&(*width).into(), &(*height).into()).corner()
            }
            (Placement::Claimed(_), Some(grid)) => grid.corner(),
        };
        let pattern = pattern.shift(x, y);
        let Some(grid) = grid else { return Ok(pattern) };
        let Some(bounds) = pattern.bounds().filter(|bounds| !fits(bounds, &grid)) else {
            return Ok(pattern);
        };
        let target = centred(&bounds.width, &bounds.height);
        if !fits(&target, &grid) {
            let Rect { width, height, .. } = bounds;
            return Err(Error::invalid(
                format!(
                    "{}: the {width}x{height} pattern does not fit the grid :{grid}",
                    self.name
                ),
                "load it with --rule and a larger grid, or none",
            ));
        }
        self.note("live cells lay outside the grid, so the pattern was centred on it");
        Ok(pattern.shift(target.x - bounds.x, target.y - bounds.y))
    }
}

fn centred(width: &Int, height: &Int) -> Rect {
    Rect::new(-(width >> 1), -(height >> 1), width, height)
}

/// Never true of an empty rectangle.
fn fits(rect: &Rect, grid: &Grid) -> bool {
    grid.clip(rect).as_ref() == Some(rect)
}
