//! Reads a universe from a file, a stream or bytes.

use std::io::Read;
use std::path::Path;

use super::bytes::{ByteSource, Unpacker, is_packed};
use super::code_block::{enter_pattern_block, read_after_block};
use super::detect::{InputFormat, detect, no_pattern, refuse_at_sight};
use super::prose::{self, Embedded};
use super::reading::{Loaded, ReadOptions, Reading};
use super::rule_file::{SearchPath, declared_name};
use super::tags::{self, is_tag, signature};
use super::text::{Line, Lines, REPLACED_NOTE};
use super::{apgcode, board_code, cell_list, macrocell, mcell, picture, png, rle, ship_list};
use crate::error::Result;
use crate::universe::Universe;

impl Universe {
    /// Reads the contents of a pattern file. The format is told from the contents.
    ///
    /// ```
    /// use lifeleap::{Format, Universe};
    ///
    /// let glider = Universe::read(".O\n..O\nOOO")?;
    /// let mut rle = Vec::new();
    /// glider.write(Format::Rle, &mut rle)?;
    /// assert!(rle.ends_with(b"bo$2bo$3o!\n"));
    /// # Ok::<(), lifeleap::Error>(())
    /// ```
    pub fn read(contents: impl AsRef<[u8]>) -> Result<Self> {
        Ok(read(contents.as_ref(), "pattern", &ReadOptions::default())?.universe)
    }
}

/// Reads a pattern in any format. `name` stands for it in messages.
pub(crate) fn read(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<Loaded> {
    unpack(ByteSource::of_bytes(bytes, name, options.context.control()), None, None, options)
}

/// Reads a stream to its end, or until it is past the limit on a file's size.
pub(crate) fn read_stream(stream: impl Read, name: &str, options: &ReadOptions) -> Result<Loaded> {
    let source = ByteSource::of_stream(stream, name, options.context.control());
    unpack(source, None, None, &options.for_file())
}

/// Reads a file, or the entry of a zip archive that `ARCHIVE:ENTRY` names.
pub(crate) fn read_file(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    let (path, entry) = split_entry(path.as_ref());
    unpack(
        ByteSource::open(path, options.context.control())?,
        path.parent(),
        entry,
        &options.for_file(),
    )
}

/// Whether [`read_file`] has something to open.
pub(crate) fn names_a_file(path: impl AsRef<Path>) -> bool {
    split_entry(path.as_ref()).0.exists()
}

/// Whether text sets out to be a pattern, though it may be a faulty one.
pub(crate) fn looks_like_pattern(text: &str) -> bool {
    let bytes = &mut text.as_bytes();
    let lines = &mut Lines::new(bytes, "");
    let Ok(passed) = enter_pattern_block(lines) else { return false };
    let Ok((ahead, is_all)) = lines.ahead() else { return false };
    !passed.rule_files.is_empty()
        || detect(ahead, is_all).is_some()
        || !matches!(prose::find(ahead, is_all), Ok(None))
}

fn split_entry(path: &Path) -> (&Path, Option<&str>) {
    let split =
        path.to_str().filter(|text| text.contains(':') && !path.exists()).and_then(|text| {
            let mut splits = text.match_indices(':').map(|(at, _)| (&text[..at], &text[at + 1..]));
            splits.find(|(archive, _)| Path::new(archive).is_file())
        });
    split.map_or((path, None), |(archive, entry)| (Path::new(archive), Some(entry)))
}

fn unpack(
    mut source: ByteSource,
    folder: Option<&Path>,
    entry: Option<&str>,
    options: &ReadOptions,
) -> Result<Loaded> {
    let mut unpacker = Unpacker::new(entry, holds_pattern);
    let mut loaded = unpacker.unpack(&mut source, &|source, packed| {
        let (context, in_force) = (&options.context, options.rule_in_force.as_ref());
        read_unpacked(source, SearchPath { context, packed, folder, in_force }, options)
    })?;
    loaded.notes.extend(unpacker.notes.into_iter().map(Into::into));
    Ok(loaded)
}

/// Whether an archive's entry sets out to be a pattern. Notes that only show one are no rival to it.
fn holds_pattern(entry: &mut ByteSource) -> Result<bool> {
    let name = entry.name().to_owned();
    let start = entry.peek(png::SIGNATURE.len())?;
    if is_packed(start) || start.starts_with(png::SIGNATURE) {
        return Ok(true);
    }
    let lines = &mut Lines::new(entry, &name);
    if refuse_at_sight("", lines.ahead()?.0.first()).is_some() {
        return Ok(false);
    }
    enter_pattern_block(lines)?;
    let (ahead, is_all) = lines.ahead()?;
    Ok(detect(ahead, is_all).is_some())
}

fn read_unpacked(
    source: &mut ByteSource,
    search_path: SearchPath,
    options: &ReadOptions,
) -> Result<Loaded> {
    let mut reading = Reading::new(source.name(), search_path, options)?;
    if source.peek(png::SIGNATURE.len())?.starts_with(png::SIGNATURE) {
        let pattern = png::read(source, &mut reading)?;
        return reading.finish(pattern);
    }
    let lines = &mut Lines::new(source, &reading.name);
    let pattern = match find_pattern(lines, &mut reading)? {
        InputFormat::Rle => rle::read(lines, &mut reading),
        InputFormat::Macrocell => macrocell::read(lines, &mut reading),
        InputFormat::Picture => picture::read(lines, false, &mut reading),
        InputFormat::Life105 => picture::read(lines, true, &mut reading),
        InputFormat::CellList => cell_list::read_bare(lines, &mut reading),
        InputFormat::Life106 => cell_list::read(lines, &mut reading),
        InputFormat::MCell => mcell::read(lines, &mut reading),
        InputFormat::Apgcode => apgcode::read(lines, &mut reading),
        InputFormat::BoardCode => board_code::read(lines, &mut reading),
        InputFormat::ShipList => ship_list::read(lines, &mut reading),
    }?;
    if lines.has_replaced() {
        reading.note(REPLACED_NOTE);
    }
    read_after_block(lines, &mut reading)?;
    reading.finish(pattern)
}

/// Reads up to where a format's reader takes over, and tells which.
fn find_pattern(lines: &mut Lines, reading: &mut Reading) -> Result<InputFormat> {
    refuse_at_sight(&reading.name, lines.ahead()?.0.first()).map_or(Ok(()), Err)?;
    let (passed, control) = (enter_pattern_block(lines)?, reading.options.context.control());
    for earlier in passed.rule_files.iter().chain([&passed.prose]) {
        reading.enclosed_rules.keep(earlier, control)?;
    }
    if let Some(line) = passed.first_block {
        reading.note(format!("the code block at line {line} holds no pattern, and was skipped"));
    }
    note_skipped_pattern(&passed.prose, reading);
    passed.prose.iter().try_for_each(|line| tags::read_rule(line, reading))?;
    // There may be more comments than the look ahead holds.
    while let Some(line) = lines.next_if(tells_no_format)? {
        tags::read(&line, reading)?;
    }
    let (ahead, is_all) = lines.ahead()?;
    let Some((format, preamble)) = detect(ahead, is_all) else {
        let embedded = prose::find(ahead, is_all)?.ok_or_else(|| {
            let rule_file = passed.rule_files.iter().flatten().find_map(prose::not_a_pattern);
            rule_file.unwrap_or_else(|| no_pattern(&reading.name))
        })?;
        return skip_prose(embedded, lines, reading);
    };
    // A `!` comment makes a picture of any text. If none is found, the reader points at the fault.
    if matches!(format, InputFormat::Picture)
        && picture::has_other_lines(ahead)
        && let Ok(Some(embedded)) = prose::find_picture(ahead, is_all)
    {
        return skip_prose(embedded, lines, reading);
    }
    note_skipped_pattern(&ahead[..preamble], reading);
    let skipped = &ahead[..preamble];
    reading.enclosed_rules.keep(skipped, control)?;
    // The comments within a rule file are not the pattern's tags.
    let rule_start = skipped.iter().position(|line| declared_name(line).is_some());
    let rule_end = skipped.iter().rposition(|line| !is_tag(line));
    let in_rule = rule_start.zip(rule_end).map_or(0..0, |(start, end)| start..end);
    for index in 0..preamble {
        if let Some(line) = lines.next()?.filter(|it| is_tag(it) && !in_rule.contains(&index)) {
            tags::read(&line, reading)?;
        }
    }
    Ok(format)
}

/// Leaves the pattern for its reader, and tells which.
fn skip_prose(embedded: Embedded, lines: &mut Lines, reading: &mut Reading) -> Result<InputFormat> {
    match embedded {
        Embedded::Header(header) => {
            while let Some(line) = lines.next()?.filter(|line| line.number() < header.number()) {
                if is_tag(&line) {
                    tags::read(&line, reading)?;
                }
            }
            lines.put_back(header);
            Ok(InputFormat::Rle)
        }
        Embedded::Picture(rows) => {
            lines.retain(|line| rows.contains(&line.number()) || picture::is_remark(line));
            let taken = match rows.into_inner() {
                (first, last) if first == last => format!("line {first} was"),
                (first, last) => format!("lines {first} to {last} were"),
            };
            reading.note(format!("{taken} read as a picture, and the other text was skipped"));
            Ok(InputFormat::Picture)
        }
    }
}

/// A header within a line gives way to a code block, and to a header that starts a line.
fn note_skipped_pattern(skipped: &[Line], reading: &mut Reading) {
    if let Some(header) = rle::find_inner_header(skipped) {
        reading
            .note(format!("line {} starts another pattern, which was not loaded", header.number()));
    }
}

/// Whether the line is a tag that [`detect`] has no use for.
fn tells_no_format(line: &Line) -> bool {
    is_tag(line)
        && signature(line).is_none()
        && !picture::starts_block(line)
        && !picture::may_be_row(line)
}
