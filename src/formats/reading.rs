//! What a file says besides its cells, gathered as it is read, and the universe that results.

use super::colours::Colours;
use super::comments::{Field, MAX_COMMENT_LINES};
use super::placement::{Placement, place};
use super::text::{Line, Place};
use super::written_rule::{self, WrittenRule};
use crate::control::Reservation;
use crate::error::{Error, Result};
use crate::geometry::{Int, Point};
use crate::phrase::printable;
use crate::rule::{Grid, Overlay, Rule};
use crate::universe::{Builder, Context, Description, Pattern, Universe};

/// The state of a History or Super rule that is never born, and kills its neighbours.
const WALL_STATE: u32 = 6;

/// What a comment takes in memory besides its text: its place in a growing list, and its allocation.
const BYTES_PER_COMMENT: u64 = 64;

/// What the caller brings to a reading.
#[derive(Clone, Default)]
pub(crate) struct ReadOptions {
    pub(crate) context: Context,
    /// For typed text that names no rule.
    pub(crate) default_rule: Rule,
    /// Wins over the pattern's rule, even over one that cannot be run.
    pub(crate) rule: Option<Rule>,
    /// Whether an image's pixels give their colours to the cells.
    pub(crate) coloured: bool,
}

impl ReadOptions {
    /// A file that names no rule means Life, whatever rule is in force.
    pub(crate) fn for_file(&self) -> Self {
        Self { default_rule: Rule::life(), ..self.clone() }
    }
}

/// A universe, and what the user should be told about how it was read.
pub(crate) struct Loaded {
    pub(crate) universe: Universe,
    pub(crate) notes: Vec<String>,
}

/// A tag that holds no valid rule or generation. What comes of it waits for the rest of the file.
pub(super) struct Doubt {
    error: Error,
    line: usize,
    severity: Severity,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Severity {
    Note,
    /// An error in the formats that define the tag, and a note in the others.
    ErrorIfStrict,
    Error,
}

impl Doubt {
    pub(super) fn new(error: Error, line: usize, severity: Severity) -> Self {
        Self { error, line, severity }
    }

    /// Keeps the first of the gravest.
    fn raise(self, kept: &mut Option<Self>) {
        if kept.as_ref().is_none_or(|kept| kept.severity < self.severity) {
            *kept = Some(self);
        }
    }
}

/// A reading in progress.
pub(super) struct Reading<'a> {
    pub(super) name: String,
    pub(super) options: &'a ReadOptions,
    pub(super) generation: Int,
    /// From `#CXRLE Pos=`. A reader that uses a position takes it out.
    pub(super) position: Option<Point>,
    /// From the latest `#P`.
    pub(super) block_position: Option<Point>,
    pub(super) placement: Placement,
    pub(super) colours: Colours,
    /// Whether the format says that `#R` is the rule and `#G` the generation, and nothing else.
    pub(super) has_strict_tags: bool,
    /// The file's rule, if it has named one.
    written: Option<WrittenRule>,
    is_rule_from_header: bool,
    /// A grid that the file gives apart from its rule.
    grid: Option<Grid>,
    rule_doubt: Option<Doubt>,
    generation_doubt: Option<Doubt>,
    /// Whether a state has been read that is dead in a History or Super rule and alive in others.
    has_even_states: bool,
    has_walls: bool,
    description: Description,
    description_memory: Reservation,
    notes: Vec<String>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(name: &str, options: &'a ReadOptions) -> Result<Self> {
        let control = options.context.control();
        Ok(Self {
            name: name.into(),
            options,
            generation: Int::ZERO,
            position: None,
            block_position: None,
            placement: Placement::Offset(Point::default()),
            colours: Colours::new(control)?,
            has_strict_tags: false,
            written: None,
            is_rule_from_header: false,
            grid: None,
            rule_doubt: None,
            generation_doubt: None,
            has_even_states: false,
            has_walls: false,
            description: Description::default(),
            description_memory: control.reserve(0)?,
            notes: Vec::new(),
        })
    }

    pub(super) fn builder(&self) -> Builder {
        Builder::new(&self.options.context)
    }

    /// Something that the user should know, though the pattern loads. It is said once.
    pub(super) fn note(&mut self, note: &str) {
        let note = format!("{}: {note}", self.name);
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The rule that the pattern will have, by what has been read so far.
    pub(super) fn rule(&self) -> Rule {
        self.options.rule.clone().unwrap_or_else(|| {
            let own = self.written.as_ref().map(|written| &written.rule);
            let rule = own.unwrap_or(&self.options.default_rule);
            if self.grid.is_some() { rule.with_grid(self.grid) } else { rule.clone() }
        })
    }

    pub(super) fn set_grid(&mut self, grid: Grid) {
        self.grid = Some(grid);
    }

    /// Takes the rule in the format's own place for one, which wins over any tag.
    pub(super) fn read_header_rule(&mut self, line: &Line, piece: &str) -> Result<()> {
        match written_rule::parse(line, piece) {
            Ok(written) => self.take_rule(written, &line.place)?,
            Err(_) if self.options.rule.is_some() => {}
            Err(error) => return Err(error),
        }
        (self.is_rule_from_header, self.rule_doubt) = (true, None);
        Ok(())
    }

    /// Takes the rule of a tag, which wins over earlier tags.
    pub(super) fn take_tagged_rule(&mut self, written: WrittenRule, place: &Place) -> Result<()> {
        if !self.is_rule_from_header {
            return self.take_rule(written, place);
        }
        self.note_if_rules_differ(&written);
        Ok(())
    }

    fn take_rule(&mut self, written: WrittenRule, place: &Place) -> Result<()> {
        if self.has_even_states && written.overlay.is_some() != self.overlay().is_some() {
            let problem = "this rule changes the meaning of the cells before it";
            return Err(place.error(problem, "move the line above the cells"));
        }
        self.note_if_rules_differ(&written);
        self.written = Some(written);
        Ok(())
    }

    fn note_if_rules_differ(&mut self, other: &WrittenRule) {
        let differs = |own: &WrittenRule| own.rule.with_grid(None) != other.rule.with_grid(None);
        if self.options.rule.is_none() && self.written.as_ref().is_some_and(differs) {
            self.note("it names more than one rule; the header's counts, or else the last");
        }
    }

    pub(super) fn doubt_rule(&mut self, doubt: Doubt) {
        if self.options.rule.is_none() && !self.is_rule_from_header {
            doubt.raise(&mut self.rule_doubt);
        }
    }

    pub(super) fn doubt_generation(&mut self, doubt: Doubt) {
        doubt.raise(&mut self.generation_doubt);
    }

    /// Whether the tag is an error, and not a comment that looks like a tag.
    pub(super) fn is_certain(&self, doubt: &Doubt) -> bool {
        doubt.severity >= self.least_certain_severity()
    }

    fn least_certain_severity(&self) -> Severity {
        if self.has_strict_tags { Severity::ErrorIfStrict } else { Severity::Error }
    }

    /// Fails if a tag so far is certainly wrong. Call it once no header can come to overrule it.
    pub(super) fn check_tags(&mut self) -> Result<()> {
        let least = self.least_certain_severity();
        let mut doubts = [&mut self.rule_doubt, &mut self.generation_doubt].into_iter();
        let certain = doubts.find_map(|doubt| doubt.take_if(|doubt| doubt.severity >= least));
        certain.map_or(Ok(()), |doubt| Err(doubt.error))
    }

    pub(super) fn overlay(&self) -> Option<Overlay> {
        self.written.as_ref()?.overlay
    }

    /// Whether a cell in this numbered state is alive.
    pub(super) fn is_alive(&mut self, state: u32) -> bool {
        let has_overlay = self.overlay().is_some();
        self.has_even_states |= state > 0 && state.is_multiple_of(2);
        self.has_walls |= has_overlay && state == WALL_STATE;
        if has_overlay { state % 2 == 1 } else { state != 0 }
    }

    pub(super) fn has_description(&self) -> bool {
        self.description != Description::default()
    }

    /// Adds to the description. A second name or author becomes a comment.
    pub(super) fn describe(&mut self, field: Field, text: &str) -> Result<()> {
        let Description { name, author, comments, .. } = &mut self.description;
        let text = printable(text.strip_prefix(' ').unwrap_or(text));
        match field {
            Field::Name | Field::Author if text.trim().is_empty() => {}
            Field::Name if name.is_none() => *name = Some(text.trim().into()),
            Field::Author if author.is_none() => *author = Some(text.trim().into()),
            _ if comments.len() == MAX_COMMENT_LINES => {
                self.note(&format!("only the first {MAX_COMMENT_LINES} comment lines were kept"));
            }
            _ => {
                self.description_memory.grow(BYTES_PER_COMMENT + text.len() as u64)?;
                comments.push(text.trim_end().into());
            }
        }
        Ok(())
    }

    pub(super) fn finish(mut self, pattern: Pattern) -> Result<Loaded> {
        self.check_tags()?;
        let rule = self.rule();
        self.note_what_was_dropped(&rule);
        if let Some(fault) = self.colours.fault(&pattern) {
            self.note(&format!("the colours {fault}, so they were dropped"));
        }
        let pattern = self.colours.paint(pattern)?;
        let (mut pattern, was_centred) = place(&pattern, &self.placement, &rule, &self.name)?;
        if was_centred {
            self.note("live cells lay outside the grid, so the pattern was centred on it");
        }
        if pattern.is_coloured() && rule.has_b0() {
            self.note("the colours were dropped, as a rule with B0 cannot have any");
            pattern = pattern.with_colour(false);
        }
        let universe = Universe::new(pattern, rule)?
            .with_generation(self.generation)
            .with_description(self.description);
        Ok(Loaded { universe, notes: self.notes })
    }

    fn note_what_was_dropped(&mut self, rule: &Rule) {
        if let Some(Doubt { line, .. }) = self.rule_doubt.take().filter(|_| self.written.is_none())
        {
            self.note(&format!("line {line} names no known rule, so the pattern runs as {rule}"));
        }
        if let Some(Doubt { line, .. }) = self.generation_doubt.take() {
            self.note(&format!("line {line} holds no generation, so it was taken for a comment"));
        }
        if self.position.is_some() || self.block_position.is_some() {
            self.note("a position line was ignored, as this format places its cells itself");
        }
        if let Some(overlay) = self.overlay() {
            self.note(&format!("the {overlay:?} rule's colours were dropped; it runs as {rule}"));
        }
        if self.has_walls {
            self.note("cells in state 6, a wall, were loaded as dead, so the run can differ");
        }
    }
}
