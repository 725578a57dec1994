//! Reads an RLE file: its header, where its cell data ends, and what follows.

use super::body::Body;
use super::header::{Header, is_header, is_header_text};
use super::recognise::{
    find_inner_header, has_foreign_character, has_rare_letter, is_closed_body, is_plain_data,
    is_prose, is_sentence, split_at_end_mark,
};
use crate::error::Result;
use crate::formats::code_block::enter_block_at;
use crate::formats::picture;
use crate::formats::placement::Placement;
use crate::formats::reading::Reading;
use crate::formats::rule_file::{Text, declared_name};
use crate::formats::tags::{self, is_tag};
use crate::formats::text::{Line, Lines};
use crate::geometry::Point;
use crate::phrase::{did_you_mean, quoted};
use crate::rule::Rule;
use crate::universe::Pattern;

pub(in crate::formats) const MORE_PATTERNS_NOTE: &str =
    "there are more patterns; only the first was loaded";

pub(in crate::formats) fn read(lines: &mut Lines, reading: &mut Reading) -> Result<Pattern> {
    reading.enclosed_rules.coming_name =
        lines.ahead()?.0.iter().find_map(declared_name).map(String::from);
    let size = read_header(lines, reading)?;
    reading.check_tags()?;
    let is_one_row = size.is_some_and(|(_, height)| height == 1);
    let has_states = reading.overlay().is_some() || reading.keeps_states();
    if !is_one_row && !has_states && picture::has_several_rows(lines.ahead()?.0) {
        return picture::read(lines, false, reading);
    }
    let (pattern, is_closed) = read_cells(lines, reading)?;
    if !is_closed {
        reading.note("the cell data has no closing `!`, so it may be cut short");
    }
    read_trailer(lines, is_closed, reading)?;
    let position: Option<Point> = reading.position.take().or(reading.block_position.take());
    reading.placement = position.map_or(Placement::Claimed(size), Placement::Offset);
    Ok(pattern)
}

/// Reads the header, if there is one, and the tags before it. Gives the size that it claims.
fn read_header(lines: &mut Lines, reading: &mut Reading) -> Result<Option<(u64, u64)>> {
    let Some(line) = tags::read_up_to_data(lines, reading)? else { return Ok(None) };
    if !is_header(&line) {
        lines.put_back(line);
        return Ok(None);
    }
    let header = Header::parse(&line)?;
    if let Some(rule) = header.rule {
        if line.text.trim_end().ends_with(rule) {
            check_rule_is_whole(rule, lines, reading)?;
        }
        reading.read_header_rule(&line, rule)?;
    }
    if let Some(generation) = header.generation {
        reading.generation = tags::generation(&line, generation)?;
    }
    note_unknown_keys(&header.unknown_keys, reading);
    let is_remark = is_prose(header.cells, false) && !header.cells.contains('$') && goes_on(lines)?;
    if let Some(cells) = line.part(header.cells).filter(|_| !is_remark) {
        lines.put_back(cells);
    }
    Ok(header.size)
}

/// A mail program may break a long rule, whose second half would then pass for cells.
fn check_rule_is_whole(rule: &str, lines: &mut Lines, reading: &mut Reading) -> Result<()> {
    let Some(next) = lines.ahead()?.0.first().filter(|line| !is_tag(line)) else { return Ok(()) };
    let rest = next.text.trim();
    if rest.is_empty()
        || rest.contains(['$', '!'])
        || format!("{rule}{rest}").parse::<Rule>().is_err()
    {
        return Ok(());
    }
    // Digits alone may as well be the count of the first run.
    if rest.bytes().all(|byte| byte.is_ascii_digit()) {
        let number = next.number();
        reading.note(format!("line {number} was read as a count of cells, not as the rule's end"));
        return Ok(());
    }
    Err(next.place.error("this line is the rest of the rule", "join it to the header's line"))
}

/// A misspelt `rule` must not leave the pattern to run as Life in silence.
fn note_unknown_keys(keys: &[&str], reading: &mut Reading) {
    let skipped = match keys {
        [] => return,
        [key] => format!("field {} was", quoted(key)),
        _ => format!("fields {} were", quoted(&keys.join(", "))),
    };
    let meant = keys.iter().find_map(|key| did_you_mean(key, ["rule", "gen", "generation"]));
    let hint = meant.map_or(String::new(), |meant| format!("; {meant}"));
    reading.note(format!("the header's unknown {skipped} skipped{hint}"));
}

/// Reads to the closing `!` or, if there is none, for as long as the lines are cell data. Tells
/// whether there was one.
fn read_cells(lines: &mut Lines, reading: &mut Reading) -> Result<(Pattern, bool)> {
    let mut body = Body::new(lines, reading);
    let (mut has_begun, mut uses_rare_letters, mut is_among_own_tags) = (false, false, false);
    while let Some(line) = lines.next()? {
        if is_tag(&line) {
            // Tags that lead up to another header are that pattern's.
            if has_begun && !is_among_own_tags && next_data(lines)?.is_some_and(is_header) {
                break;
            }
            is_among_own_tags = true;
            let position = reading.block_position.clone().filter(|_| has_begun);
            tags::read(&line, reading)?;
            if position.is_some() && position != reading.block_position {
                let hint = "an RLE has one position; save each block as a pattern of its own";
                return Err(line.place.error("a second position among the cells", hint));
            }
            continue;
        }
        if !is_plain_data(&line.text) {
            if is_header(&line)
                || declared_name(&line).is_some()
                || is_prose(line.start(), uses_rare_letters) && ends_cells(&line, has_begun, lines)?
            {
                lines.put_back(line);
                break;
            }
            uses_rare_letters |= has_rare_letter(split_at_end_mark(&line.text).0);
        }
        (has_begun, is_among_own_tags) = (true, false);
        if let Some(rest) = body.read(&line, &line.text, reading)? {
            if let Some(rest) = line.part(rest) {
                lines.put_back(rest);
            }
            return Ok((body.finish(reading)?, true));
        }
    }
    Ok((body.finish(reading)?, false))
}

fn next_data<'a>(lines: &'a mut Lines) -> Result<Option<&'a Line>> {
    Ok(lines.ahead()?.0.iter().find(|line| !is_tag(line)))
}

/// Whether cell data is still to come, before any other pattern.
fn goes_on(lines: &mut Lines) -> Result<bool> {
    let later = lines.ahead()?.0.iter().filter(|line| !is_tag(line));
    Ok(later.take_while(|line| !is_header(line)).any(|line| {
        let (cells, _) = split_at_end_mark(&line.text);
        !is_prose(&line.text, false)
            && !has_foreign_character(cells)
            && cells.contains(['$', 'o', 'A'])
    }))
}

/// Whether the cell data ends before this line of prose. In the midst of cells, prose is an error.
fn ends_cells(prose: &Line, has_begun: bool, lines: &mut Lines) -> Result<bool> {
    let goes_on = goes_on(lines)?;
    if has_begun && !goes_on {
        return Ok(true);
    }
    // The body's reader points at a foreign character, and a lone word with a `!` is the pattern.
    let is_pattern = !goes_on && prose.text.contains('!') && !is_sentence(&prose.text);
    if has_foreign_character(prose.text.trim_end_matches('!')) || is_pattern {
        return Ok(false);
    }
    let hint = "remove the line, or start it with `#C` to make it a comment";
    Err(prose.place.error("this line is words, where cell data should be", hint))
}

/// Takes what follows the `!` for comments, unless it is another pattern or the rule's file.
fn read_trailer(lines: &mut Lines, is_closed: bool, reading: &mut Reading) -> Result<()> {
    let needs_file = reading.needs_rule_file();
    let starts_rule = |line: &Line| needs_file && declared_name(line).is_some();
    let (ahead, _) = lines.ahead()?;
    let mut has_more = ahead.split(starts_rule).next().is_some_and(holds_pattern);
    while (!has_more || needs_file)
        && let Some(line) = lines.next()?
    {
        if starts_rule(&line) {
            lines.put_back(line);
            reading.enclosed_rules.after_cells =
                Some(Text::of(lines.rest(), reading.options.context.control())?);
            break;
        }
        has_more = has_more || starts_pattern(&line);
        if needs_file && enter_block_at(&line, lines) {
            continue;
        }
        if is_closed && !has_more {
            tags::read_after_end(&line, reading)?;
        }
    }
    if has_more {
        reading.note(MORE_PATTERNS_NOTE);
    }
    Ok(())
}

/// Whether an RLE starts anywhere in lines that may be prose.
pub(in crate::formats) fn holds_pattern(lines: &[Line]) -> bool {
    lines.iter().any(starts_pattern) || find_inner_header(lines).is_some()
}

fn starts_pattern(line: &Line) -> bool {
    // A header may follow a forum's `[code]`.
    let is_in_block = line.start().split_once(']').is_some_and(|(_, rest)| is_header_text(rest));
    !is_tag(line)
        && (is_header(line)
            || is_in_block
            || line.text.contains('$') && is_closed_body(std::slice::from_ref(line)))
}
