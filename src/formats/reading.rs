//! What a file says besides its cells, gathered as it is read, and the universe that results.

use super::colours::ColourRuns;
use super::comments::{DescriptionField, MAX_COMMENT_LINES};
use super::numbering::Numbering;
use super::placement::{Placement, place};
use super::rule_file::{EnclosedRules, SearchPath};
use super::text::{FilePlace, Line, span, trim};
use super::written_rule;
use crate::control::Reservation;
use crate::error::{Error, Result};
use crate::geometry::{Int, Point};
use crate::phrase::{Phrase, Term, excerpt, phrase, printable};
use crate::rule::{Dynamics, Grid, Overlay, Rule, State, is_nickname};
use crate::universe::{Builder, Context, Description, Pattern, Universe};

/// What a comment takes in memory besides its text: its place in a growing list, and its allocation.
const BYTES_PER_COMMENT: u64 = 64;

/// What the caller brings to a reading.
#[derive(Clone, Default)]
pub(crate) struct ReadOptions {
    pub(crate) context: Context,
    /// For typed text that names no rule.
    pub(crate) default_rule: Rule,
    /// Its file may have come with an earlier pattern, and be nowhere else.
    pub(crate) rule_in_force: Option<Rule>,
    /// Wins over the pattern's rule, even over one that cannot be run.
    pub(crate) rule: Option<Rule>,
    /// Whether a History or Super rule keeps its marks.
    pub(crate) keeps_marks: bool,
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
    pub(crate) notes: Vec<Phrase>,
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

    /// Replaces `kept` only if this is more severe, so the first of equals stays.
    fn raise(self, kept: &mut Option<Self>) {
        if kept.as_ref().is_none_or(|kept| kept.severity < self.severity) {
            *kept = Some(self);
        }
    }
}

/// A rule as a file gives it.
struct WrittenRule {
    /// It may still be only a name.
    rule: Rule,
    /// Set if the file's cells have the states of a History or Super rule.
    overlay: Option<Overlay>,
    place: FilePlace,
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
    pub(super) colours: ColourRuns,
    /// Whether the format says that `#R` is the rule and `#G` the generation, and nothing else.
    pub(super) has_strict_tags: bool,
    pub(super) numbering: Numbering,
    search_path: SearchPath<'a>,
    pub(super) enclosed_rules: EnclosedRules,
    /// The caller's rule, which wins over the file's.
    forced: Option<Rule>,
    /// The rule that the pattern will have, by what has been read so far.
    rule: Rule,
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
    /// Whether an RLE's `B` has been read as dead.
    pub(super) has_dead_b: bool,
    /// The highest state above 1 that has been read, and where.
    highest_state: Option<(u32, FilePlace)>,
    description: Description,
    description_memory: Reservation,
    notes: Vec<Phrase>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(
        name: &str,
        search_path: SearchPath<'a>,
        options: &'a ReadOptions,
    ) -> Result<Self> {
        let control = options.context.control();
        let forced = options.rule.as_ref().map(|rule| rule.keeping_states(options.keeps_marks));
        let forced = forced.transpose()?;
        Ok(Self {
            name: name.into(),
            options,
            generation: Int::ZERO,
            position: None,
            block_position: None,
            placement: Placement::Offset(Point::default()),
            colours: ColourRuns::new(control)?,
            has_strict_tags: false,
            numbering: Numbering::Golly,
            search_path,
            enclosed_rules: EnclosedRules::default(),
            rule: forced.clone().unwrap_or_else(|| options.default_rule.clone()),
            forced,
            written: None,
            is_rule_from_header: false,
            grid: None,
            rule_doubt: None,
            generation_doubt: None,
            has_even_states: false,
            has_walls: false,
            has_dead_b: false,
            highest_state: None,
            description: Description::default(),
            description_memory: control.reserve(0)?,
            notes: Vec::new(),
        })
    }

    pub(super) fn builder(&self) -> Builder {
        Builder::new(&self.options.context)
    }

    /// Something that the user should know, though the pattern loads. It is said once.
    pub(super) fn note(&mut self, note: impl Into<Phrase>) {
        let note = phrase![format!("{}: ", self.name), note];
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The rule that the pattern will have, by what has been read so far. It may be only a name.
    pub(super) fn rule(&self) -> &Rule {
        &self.rule
    }

    /// A grid that the file gives apart from its rule.
    pub(super) fn set_grid(&mut self, grid: Grid) {
        self.grid = Some(grid);
        self.update_rule();
    }

    fn update_rule(&mut self) {
        if self.forced.is_none() {
            let rule = self.written.as_ref().map_or(&self.options.default_rule, |own| &own.rule);
            self.rule = if self.grid.is_some() { rule.with_grid(self.grid) } else { rule.clone() };
        }
    }

    fn name_in(&self, piece: &str) -> Option<Rule> {
        let is_at_hand =
            |name: &str| self.enclosed_rules.has(name) || self.search_path.has_packed(name);
        written_rule::name(piece, is_at_hand)
    }

    /// Whether the rule is only a name so far.
    pub(super) fn needs_rule_file(&self) -> bool {
        *self.rule.dynamics() == Dynamics::Named
    }

    /// Reads the rule in a piece of a line, and finds its file if it has one.
    pub(super) fn parse_rule(&self, line: &Line, piece: &str) -> Result<Rule> {
        let Some(named) = self.name_in(piece) else { return written_rule::parse(line, piece) };
        match &self.written {
            Some(WrittenRule { rule, .. }) if rule.to_string() == named.to_string() => {
                Ok(rule.clone())
            }
            _ => (self.search_path.find(&named, self.enclosed_rules.named(named.name())?))
                .map_err(|error| written_rule::placed(error, &line.place_of(piece))),
        }
    }

    /// Takes the rule in the format's own place for one, which wins over any tag. A rule file is
    /// sought only at the end, since its text may follow the cells.
    pub(super) fn read_header_rule(&mut self, line: &Line, piece: &str) -> Result<()> {
        match self.name_in(piece).map_or_else(|| written_rule::parse(line, piece), Ok) {
            Ok(rule) => {
                self.note_hidden_file(piece, &rule);
                self.take_rule(&rule, &line.place_of(trim(piece)))?;
            }
            Err(_) if self.forced.is_some() => {}
            Err(error) => return Err(error),
        }
        (self.is_rule_from_header, self.rule_doubt) = (true, None);
        Ok(())
    }

    /// Golly knows no nicknames, and would run the user's file.
    fn note_hidden_file(&mut self, piece: &str, rule: &Rule) {
        let (name, _) = span(trim(piece), |found| found != ':');
        if self.forced.is_none()
            && *rule.dynamics() != Dynamics::Named
            && is_nickname(name)
            && let Some(file) = self.search_path.users_file(name)
        {
            let (file, rule) = (file.display(), rule.name());
            self.note(format!(
                "{name} is the built-in name of {rule}, so {file} was not read; rename that rule to run it"
            ));
        }
    }

    /// Takes the rule of a tag, which wins over earlier tags.
    pub(super) fn take_tagged_rule(&mut self, rule: &Rule, place: &FilePlace) -> Result<()> {
        if !self.is_rule_from_header {
            return self.take_rule(rule, place);
        }
        self.note_if_rules_differ(rule);
        Ok(())
    }

    pub(super) fn take_rule(&mut self, rule: &Rule, place: &FilePlace) -> Result<()> {
        self.note_if_rules_differ(rule);
        let (had_overlay, kept_states) = (self.overlay().is_some(), self.keeps_states());
        let overlay = rule.dropped_overlay();
        let rule = rule.keeping_states(self.options.keeps_marks && self.forced.is_none());
        let rule = rule.map_err(|error| written_rule::placed(error, place))?;
        self.written = Some(WrittenRule { rule, overlay, place: place.clone() });
        self.update_rule();
        if self.has_even_states && overlay.is_some() != had_overlay
            || self.highest_state.is_some() && self.keeps_states() != kept_states
        {
            let problem = "this rule changes the meaning of the cells before it";
            return Err(place.error(problem, "move the line above the cells"));
        }
        Ok(())
    }

    fn note_if_rules_differ(&mut self, other: &Rule) {
        let name = |rule: &Rule| rule.without_marks().as_ref().unwrap_or(rule).name().to_owned();
        let differs = |own: &WrittenRule| name(&own.rule) != name(other);
        if self.forced.is_none() && self.written.as_ref().is_some_and(differs) {
            self.note("it names more than one rule; the header's counts, or else the last");
        }
    }

    pub(super) fn doubt_rule(&mut self, doubt: Doubt) {
        if self.forced.is_none() && !self.is_rule_from_header {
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

    /// Whether cells keep their states, and are not just alive or dead. Marks go only into a rule that
    /// has them, unless they are asked for.
    #[inline]
    pub(super) fn keeps_states(&self) -> bool {
        self.rule.states() > 2
            && (self.overlay().is_none()
                || self.options.keeps_marks
                || self.rule.without_marks().is_some())
    }

    /// The state of a cell that the file gives this number. `place` is where it does so.
    pub(super) fn state(&mut self, number: u32, place: impl Fn() -> FilePlace) -> Result<State> {
        let number = match self.keeps_states() {
            true => self.numbering.to_golly(number, &self.rule).filter(|state| *state < 256),
            false => Some(number),
        }
        .ok_or_else(|| no_such_state(&self.rule, number, &place()))?;
        self.note_state(number, place);
        if self.keeps_states() {
            return Ok(State::new(number as u8));
        }
        let has_overlay = self.overlay().is_some();
        self.has_even_states |= number > 0 && number.is_multiple_of(2);
        self.has_walls |= has_overlay && number == u32::from(Overlay::WALL);
        Ok(State::new((if has_overlay { number % 2 == 1 } else { number != 0 }).into()))
    }

    /// A list that names no rule may have anything in its third column, so a state has to exist.
    pub(super) fn listed_state(&mut self, number: u8, place: &FilePlace) -> Result<State> {
        if usize::from(number) >= self.rule.states() && self.overlay().is_none() {
            return Err(no_such_state(&self.rule, number.into(), place));
        }
        self.state(number.into(), || place.clone())
    }

    /// Remembers that the file has used a state, which a later rule must not give another meaning.
    pub(super) fn note_state(&mut self, number: u32, place: impl Fn() -> FilePlace) {
        if number > self.highest_state.as_ref().map_or(1, |(highest, _)| *highest) {
            self.highest_state = Some((number, place()));
        }
    }

    /// The rule, with its file found if it was only a name.
    fn found_rule(&self) -> Result<Rule> {
        if !self.needs_rule_file() {
            return Ok(self.rule.clone());
        }
        let enclosed = self.enclosed_rules.named(self.rule.name())?;
        let found = self.search_path.find(&self.rule, enclosed);
        match (&self.written, &self.enclosed_rules.after_cells) {
            _ if self.forced.is_some() => found,
            (_, Some(text)) if enclosed.is_none() => {
                let problem =
                    format!("this is not the pattern's rule, {}", excerpt(self.rule.name()));
                Err(text.lines[0].place.error(problem, "give the two the same name"))
            }
            (Some(own), _) => found.map_err(|error| written_rule::placed(error, &own.place)),
            (None, _) => found,
        }
    }

    /// A state that the file's own rule lacks is an error. In another, it becomes the last.
    fn fit_states(&mut self, pattern: Pattern, rule: &Rule) -> Result<Pattern> {
        let is_too_high = |(state, _): &mut (u32, FilePlace)| *state as usize >= rule.states();
        match self.highest_state.take_if(is_too_high).filter(|_| pattern.has_states()) {
            None => Ok(pattern),
            Some((state, place)) if self.forced.is_none() || self.written.is_none() => {
                Err(no_such_state(rule, state, &place))
            }
            Some(_) => {
                let (pattern, note) = pattern.within_states_of(rule)?;
                self.note(note);
                Ok(pattern)
            }
        }
    }

    pub(super) fn has_description(&self) -> bool {
        self.description != Description::default()
    }

    /// Adds to the description. A second name or author becomes a comment.
    pub(super) fn describe(&mut self, field: DescriptionField, text: &str) -> Result<()> {
        let Description { name, author, comments, .. } = &mut self.description;
        let text = printable(text.strip_prefix(' ').unwrap_or(text));
        match field {
            DescriptionField::Name | DescriptionField::Author if text.trim().is_empty() => {}
            DescriptionField::Name if name.is_none() => *name = Some(text.trim().into()),
            DescriptionField::Author if author.is_none() => *author = Some(text.trim().into()),
            _ if comments.len() == MAX_COMMENT_LINES => {
                self.note(format!("only the first {MAX_COMMENT_LINES} comment lines were kept"));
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
        let rule = self.found_rule()?;
        self.note_what_was_dropped(&rule);
        let pattern = self.fit_states(pattern, &rule)?;
        if let Some(fault) = self.colours.fault(&pattern) {
            self.note(format!("the colours {fault}, so they were dropped"));
        }
        let pattern = self.colours.paint(pattern)?;
        let (mut pattern, was_centred) = place(&pattern, &self.placement, &rule, &self.name)?;
        if was_centred {
            self.note("live cells lay outside the grid, so the pattern was centred on it");
        }
        if pattern.is_coloured() && (rule.has_b0() || !rule.is_basic()) {
            let name = if rule.is_basic() { "a rule with B0" } else { rule.name() };
            self.note(format!("the colours were dropped, as {name} cannot have any"));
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
            self.note(format!("line {line} names no known rule, so the pattern runs as {rule}"));
        }
        if let (Some(text), None, None) =
            (self.enclosed_rules.elsewhere.first(), &self.written, &self.forced)
        {
            let line = text.lines[0].number();
            self.note(format!(
                "the pattern does not name the rule at line {line}, so it runs as {rule}"
            ));
        }
        if let Some(Doubt { line, .. }) = self.generation_doubt.take() {
            self.note(format!("line {line} holds no generation, so it was taken for a comment"));
        }
        if self.position.is_some() || self.block_position.is_some() {
            self.note("a position line was ignored, as this format places its cells itself");
        }
        if let Some(overlay) = self.overlay().filter(|_| !self.keeps_states()) {
            let note = format!("the {overlay:?} rule's colours were dropped; it runs as {rule}");
            self.note(match self.forced {
                None => phrase![note, " (", Term::Option("states"), " keeps the marks)"],
                Some(_) => note.into(),
            });
        }
        let has_own_states = self.written.as_ref().is_some_and(|own| !own.rule.is_basic());
        if has_own_states && self.highest_state.is_some() && rule.states() == 2 {
            let exception = if self.has_dead_b { ", but `B` as dead" } else { "" };
            self.note(format!(
                "{rule} has two states, so higher ones were read as alive{exception}"
            ));
        }
        if self.has_walls {
            self.note("cells in state 6, a wall, were loaded as dead, so the run can differ");
        }
    }
}

fn no_such_state(rule: &Rule, state: u32, place: &FilePlace) -> Error {
    let hint = phrase!["check the rule, or give another with ", Term::Option("rule")];
    place.error(format!("{} has no state {state}", excerpt(rule.name())), hint)
}
