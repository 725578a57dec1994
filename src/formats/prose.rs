//! Finds a pattern that has prose around it and no code block, or says what is in the way.
//!
//! This is the last resort, for a text that no format's reader would take as it stands.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::code_block::PROSE_HINT;
use super::picture::{is_drawn_row, is_remark, live_marks};
use super::rle;
use super::rule_file::{declared_name, file_stem};
use super::text::Line;
use crate::error::{Error, Result};
use crate::phrase::{Term, excerpt, phrase};

/// A pattern among prose.
pub(super) enum Embedded {
    /// The header of an RLE, without what came before it on its line.
    Header(Line),
    /// The numbers of the lines that are a picture.
    Picture(RangeInclusive<usize>),
}

/// An error means that the text sets out to hold a pattern, which cannot be taken without a guess.
/// `is_all` tells whether the lines are the whole text.
pub(super) fn find(lines: &[Line], is_all: bool) -> Result<Option<Embedded>> {
    // A rule file has examples and icons, which are not what the user is after.
    let rule_file =
        lines.iter().enumerate().find_map(|(at, line)| Some((at, not_a_pattern(line)?)));
    let Some((start, refusal)) = rule_file else { return find_in_prose(lines, is_all) };
    find_in_prose(&lines[..start], is_all)?.map(Some).ok_or(refusal)
}

/// The refusal of a rule file, if the line starts one.
pub(super) fn not_a_pattern(declaration: &Line) -> Option<Error> {
    let name = declared_name(declaration)?;
    let (file, name) = (excerpt(&file_stem(name)), excerpt(name));
    let hint = phrase![
        format!("keep it as {file}.rule beside a pattern with `rule = {name}`, and load that; "),
        "if it is elsewhere, name its folder with ",
        Term::RuleFolders
    ];
    Some(declaration.place.error("this is a rule file, not a pattern", hint))
}

fn find_in_prose(lines: &[Line], is_all: bool) -> Result<Option<Embedded>> {
    if let Some(header) = rle::find_inner_header(lines) {
        return Ok(Some(Embedded::Header(header)));
    }
    if let Some(header) = rle::find_cut_header(lines) {
        let hint = "write it as `x = 3, y = 3, rule = B3/S23`";
        return Err(header.place.error("the header has no `x = N` before its `y`", hint));
    }
    if rle::holds_pattern(lines)
        && let Some(line) =
            lines.iter().find(|it| !is_remark(it) && rle::is_prose(it.start(), false))
    {
        let problem = "this line is words, beside an RLE that has no header";
        return Err(line.place.error(problem, PROSE_HINT));
    }
    find_picture(lines, is_all)
}

/// The only run of rows that has a live cell. A blank line ends a run, as it may part two pictures.
pub(super) fn find_picture(lines: &[Line], is_all: bool) -> Result<Option<Embedded>> {
    let lines: Vec<&Line> = lines.iter().filter(|line| !is_remark(line)).collect();
    let runs = lines.chunk_by(|above, below| {
        is_drawn_row(above) && is_drawn_row(below) && below.blank_lines_before == 0
    });
    let (mut end, mut found) = (0, None::<&[&Line]>);
    for run in runs {
        let start = end;
        end += run.len();
        if !is_drawn_row(run[0]) || run.iter().all(|row| live_marks(row).next().is_none()) {
            continue;
        }
        let above = lines[..start].last().filter(|_| run[0].blank_lines_before == 0);
        let below = lines.get(end).filter(|line| line.blank_lines_before == 0);
        if let Some(line) = above.into_iter().chain(below).find(|line| may_be_faulty_row(line, run))
        {
            let hint = format!("write only `.` and `O` or `*` in a row, or else {PROSE_HINT}");
            return Err(line.place.error("this line touches a picture, but is not a row", hint));
        }
        if let Some(first) = found.replace(run) {
            let problem = format!(
                "this may be a second picture, or more of the one at line {}",
                first[0].number()
            );
            return Err(run[0].place.error(problem, PROSE_HINT));
        }
    }
    let Some(rows) = found else { return Ok(None) };
    // A lone `***` is a ruled line, and `xoxo` a greeting.
    if rows.len() == 1 && !rows[0].text.contains(['.', 'O']) {
        return Err(rows[0]
            .place
            .error("this may be a picture, or a part of the text", PROSE_HINT));
    }
    if !is_all {
        let problem = "the text around this picture is too long to be searched for another";
        return Err(rows[0].place.error(problem, PROSE_HINT));
    }
    Ok(Some(Embedded::Picture(rows[0].number()..=rows[rows.len() - 1].number())))
}

/// Whether a line next to these rows may be one of them, with a slip or with words beside it.
fn may_be_faulty_row(line: &Line, rows: &[&Line]) -> bool {
    let marks: BTreeSet<char> = rows.iter().flat_map(|row| live_marks(row)).collect();
    let is_like_row = |word: &str| {
        let word = word.trim_end_matches('.');
        let cells = word.chars().filter(|found| *found == '.' || marks.contains(found));
        let letters = word.chars().filter(|found| found.is_alphabetic() && !marks.contains(found));
        word.starts_with('.')
            || word.contains(|found| marks.contains(&found)) && cells.count() > letters.count()
    };
    let mut words = line.text.split_ascii_whitespace();
    let (first, last) = (words.next(), words.next_back());
    let is_as_wide = last.is_none() && rows.iter().all(|row| row.text.len() == line.text.len());
    is_as_wide || first.into_iter().chain(last).any(is_like_row)
}
