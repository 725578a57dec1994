//! Lines that start with `#`. They mean the same in every format, wherever they stand, so that no
//! rule or generation is lost for being in an unusual place.

use super::colours;
use super::comments::{DescriptionField, split_hash_line};
use super::numbering::Numbering;
use super::reading::{Doubt, Reading, Severity};
use super::text::{Line, Lines, after, is_space, span, trim};
use super::written_rule;
use crate::error::{Error, Result};
use crate::geometry::{Int, Point};
use crate::phrase::quoted;
use crate::rule::Rule;

/// A line that names its file's format.
#[derive(Clone, Copy)]
pub(super) enum Signature {
    Macrocell,
    Life105,
    Life106,
    MCell,
}

pub(super) fn signature(line: &Line) -> Option<Signature> {
    let text = line.start();
    if after(text, "[M2]").is_some() {
        return Some(Signature::Macrocell);
    }
    let name = trim(text.strip_prefix('#')?);
    match after(name, "Life").map(trim) {
        Some(version) if version.starts_with("1.05") => Some(Signature::Life105),
        Some(version) if version.starts_with("1.06") => Some(Signature::Life106),
        _ => after(text, "#MCell").map(|_| Signature::MCell),
    }
}

/// Whether [`read`] takes this line: one that starts with `#`, or a bare `rule = B36/S23`.
#[inline]
pub(super) fn is_tag(line: &Line) -> bool {
    match line.first_byte {
        b'#' => true,
        b'r' | b'R' => bare_rule(line).is_some(),
        _ => false,
    }
}

fn bare_rule(line: &Line) -> Option<&str> {
    let value = trim(after(line.start(), "rule")?).strip_prefix(['=', ':'])?;
    // With more fields, it is the header of an RLE.
    Some(trim(value)).filter(|value| !value.trim_end_matches('=').contains('='))
}

/// What a tag says.
enum TagMeaning<'a> {
    /// The fields after `#CXRLE`.
    Extension(&'a str),
    Colours(&'a str),
    Position(Point),
    Rule(Rule),
    Generation(Int),
    /// It starts as a rule or a generation does, but holds none. It may be a comment.
    BadRule(Doubt),
    BadGeneration(Doubt),
    Comment,
}

/// Takes a line for which [`is_tag`] holds.
pub(super) fn read(line: &Line, reading: &mut Reading) -> Result<()> {
    if after(line.start(), "#CLL").is_some_and(|rest| trim(rest) == "state-numbering lifelib") {
        reading.numbering = Numbering::Lifelib;
        return Ok(());
    }
    match parse(line, reading.has_strict_tags, reading)? {
        TagMeaning::Extension(fields) => return read_extension(line, fields, reading),
        TagMeaning::Colours(words) => return reading.colours.read(words),
        TagMeaning::Position(position) => reading.block_position = Some(position),
        TagMeaning::Rule(rule) => return reading.take_tagged_rule(&rule, &line.place),
        TagMeaning::Generation(generation) => reading.generation = generation,
        // Where it is certainly the rule, it is no comment, even if another rule wins over it.
        TagMeaning::BadRule(doubt) if reading.is_certain(&doubt) => reading.doubt_rule(doubt),
        TagMeaning::BadRule(doubt) => {
            reading.doubt_rule(doubt);
            return describe(line, reading);
        }
        TagMeaning::BadGeneration(doubt) => {
            reading.doubt_generation(doubt);
            return describe(line, reading);
        }
        TagMeaning::Comment if signature(line).is_some() => {}
        TagMeaning::Comment => return describe(line, reading),
    }
    Ok(())
}

/// Takes the tags that come next, and gives the line after them.
pub(super) fn read_up_to_data(lines: &mut Lines, reading: &mut Reading) -> Result<Option<Line>> {
    while let Some(line) = lines.next_if(is_tag)? {
        read(&line, reading)?;
    }
    lines.next()
}

/// Takes only the rule, if this line gives one.
pub(super) fn read_rule(line: &Line, reading: &mut Reading) -> Result<()> {
    match parse_rule(line, reading) {
        Some(TagMeaning::Rule(rule)) => reading.take_tagged_rule(&rule, &line.place),
        _ => Ok(()),
    }
}

/// Takes any line after a pattern's closing `!`, where even a tag is only a comment.
pub(super) fn read_after_end(line: &Line, reading: &mut Reading) -> Result<()> {
    if let Ok(
        TagMeaning::Extension(_)
        | TagMeaning::Position(_)
        | TagMeaning::Rule(_)
        | TagMeaning::Generation(_),
    ) = parse(line, false, reading)
    {
        reading.note("a rule, generation or position after the closing `!` was ignored");
    }
    reading.describe(DescriptionField::Comment, field_and_text(line).1)
}

fn field_and_text(line: &Line) -> (DescriptionField, &str) {
    let is_hash_line = line.start().starts_with('#');
    if is_hash_line { split_hash_line(&line.text) } else { (DescriptionField::Comment, &line.text) }
}

fn describe(line: &Line, reading: &mut Reading) -> Result<()> {
    let (field, text) = field_and_text(line);
    reading.describe(field, text)
}

/// With strict tags, `#R` is always a rule. Otherwise it may be a position, as `#P` is.
fn parse<'a>(line: &'a Line, is_strict: bool, reading: &Reading) -> Result<TagMeaning<'a>> {
    let text = line.start();
    if let Some(fields) = after(text, "#CXRLE") {
        return Ok(TagMeaning::Extension(fields));
    }
    if let Some(words) = after(text, colours::MARK) {
        return Ok(TagMeaning::Colours(words));
    }
    if let Some(value) = after(text, "#P").or(text.strip_prefix("#R").filter(|_| !is_strict))
        && let Some(position) = line.point(value)?
    {
        return Ok(TagMeaning::Position(position));
    }
    Ok(parse_generation(line)?.or_else(|| parse_rule(line, reading)).unwrap_or(TagMeaning::Comment))
}

/// What follows a tag.
struct TagText<'a> {
    text: &'a str,
    /// Whether it touches the tag, as in `#G100`, but also in `#Glider`.
    is_joined: bool,
    /// Whether the tag is its usual single letter, and not spelled out.
    is_after_letter: bool,
}

impl<'a> TagText<'a> {
    /// `spellings` go from the longest to the single letter.
    fn after(line: &'a Line, spellings: &[&str]) -> Option<Self> {
        let (tag, rest) =
            spellings.iter().find_map(|tag| Some((tag, after(line.start(), tag)?)))?;
        let (gap, text) = span(rest, |found| is_space(found) || found == '=' || found == ':');
        let value = Self { text, is_joined: gap.is_empty(), is_after_letter: tag.len() == 2 };
        (!text.is_empty()).then_some(value)
    }

    fn severity(&self) -> Severity {
        if self.is_after_letter && !self.is_joined {
            Severity::ErrorIfStrict
        } else {
            Severity::Note
        }
    }
}

fn parse_generation(line: &Line) -> Result<Option<TagMeaning<'_>>> {
    let Some(value) = TagText::after(line, &["#Generation", "#Gen", "#G"]) else { return Ok(None) };
    let text = trim(value.text);
    if let Some(generation) = line.grouped_integer(text)? {
        return Ok(Some(TagMeaning::Generation(generation)));
    }
    let is_word = value.is_joined && !text.starts_with(|first: char| first.is_ascii_digit());
    let doubt = || Doubt::new(bad_generation(line, text), line.number(), value.severity());
    Ok((!is_word).then(|| TagMeaning::BadGeneration(doubt())))
}

/// Reads a piece that can only be a generation.
pub(super) fn generation(line: &Line, piece: &str) -> Result<Int> {
    line.grouped_integer(piece)?.ok_or_else(|| bad_generation(line, piece))
}

fn bad_generation(line: &Line, piece: &str) -> Error {
    let problem = format!("{} is not a generation", quoted(piece));
    line.error(piece, problem, "write a whole number in plain digits")
}

fn parse_rule<'a>(line: &'a Line, reading: &Reading) -> Option<TagMeaning<'a>> {
    let bare =
        bare_rule(line).map(|text| TagText { text, is_joined: false, is_after_letter: false });
    let value = bare.or_else(|| TagText::after(line, &["#Rule", "#GOLLY", "#R"]))?;
    let is_notation = written_rule::is_notation(value.text);
    // A lone `B` or `S` is a rule too, but not as the end of a word such as `#Rules`.
    if value.is_joined && value.text.len() == 1 {
        return None;
    }
    // The rest of a word is not sought among the rule files.
    let is_word = value.is_joined && !is_capitalised(value.text);
    let parsed = match is_word {
        true => written_rule::parse(line, value.text),
        false => reading.parse_rule(line, value.text),
    };
    let error = match parsed {
        Ok(rule) => return Some(TagMeaning::Rule(rule)),
        Err(error) => error,
    };
    let severity = match value.severity() {
        _ if is_notation => Severity::Error,
        // Only a capital `#R` has other meanings.
        Severity::ErrorIfStrict if line.text.starts_with("#r") => Severity::Error,
        _ if is_word => return None,
        severity => severity,
    };
    Some(TagMeaning::BadRule(Doubt::new(error, line.number(), severity)))
}

/// True of the name in `#RWireWorld`, but not of the rest of `#Random` or `#README`.
fn is_capitalised(text: &str) -> bool {
    matches!(text.as_bytes(), [b'A'..=b'Z', b'a'..=b'z' | b'0'..=b'9', ..])
}

/// Reads `Pos=-5,7 Gen=100`.
fn read_extension(line: &Line, fields: &str, reading: &mut Reading) -> Result<()> {
    // Between two `=` lie a value and the next key.
    let mut pieces = fields.split('=').map(trim).peekable();
    let mut key = pieces.next().unwrap_or_default();
    while let Some(piece) = pieces.next() {
        let is_last = pieces.peek().is_none();
        let value = piece.trim_end_matches(|found: char| !is_last && found.is_ascii_alphabetic());
        let next_key = &piece[value.len()..];
        let value = value.trim_end_matches(|found| is_space(found) || found == ',');
        if key.eq_ignore_ascii_case("pos") {
            let bad = || line.error(value, "this is not a position", "write Pos=X,Y");
            reading.position = Some(line.point(value)?.ok_or_else(bad)?);
        } else if key.eq_ignore_ascii_case("gen") {
            reading.generation = generation(line, value)?;
        }
        key = next_key;
    }
    Ok(())
}
