//! Run-length encoding: `#` lines, a header such as `x = 3, y = 3`, and cells such as `bo$2bo$3o!`.

mod body;
mod colours;
mod header;
mod write;

pub(super) use body::Body;
use colours::Colours;
use header::Header;
pub(super) use header::is_header;
pub(super) use write::write;

use super::comments::{Field, split_hash_line};
use super::reading::{Placement, Reading};
use super::text::{Text, after};
use crate::error::Result;
use crate::geometry::Point;
use crate::universe::Pattern;

/// A longer run of live cells is taken for damage.
const MAX_LIVE_RUN: u64 = 1 << 32;

/// Whether lines with no header, and no `#`, set out to be cell data.
pub(super) fn is_body<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let data = || lines.clone().flat_map(str::bytes);
    let cells = || data().take_while(|byte| *byte != b'!');
    let holds_only = |tags: &[u8]| {
        cells()
            .all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace() || tags.contains(&byte))
    };
    let is_ended = || data().any(|byte| byte == b'$' || byte == b'!');
    // Other tags also spell words, such as `Bob!`, so they need a count or a second row.
    let is_counted = || cells().any(|byte| byte.is_ascii_digit() || byte == b'$');
    // Data with a slip in it still counts, so that the reader can point at the slip.
    let starts_well = || {
        let first_row = cells().take_while(|byte| *byte != b'$');
        first_row.clone().any(|byte| byte == b'o' || byte == b'b')
            && first_row.clone().all(|byte| byte.is_ascii_digit() || b"bo".contains(&byte))
            && cells().any(|byte| byte == b'$')
    };
    is_ended()
        && (holds_only(b"bo.A$") || holds_only(b"bo.A$BOxyz") && is_counted() || starts_well())
}

pub(super) fn read(text: &Text, has_header: bool, reading: &mut Reading) -> Result<Pattern> {
    let mut lines = text.lines().map(str::trim_ascii_start);
    let mut tags = Tags::default();
    let mut header = Header::default();
    for line in lines.by_ref() {
        if line.starts_with('#') {
            tags.read(text, line, reading)?;
        } else if is_header(line) {
            header = Header::parse(text, line)?;
            break;
        } else if !has_header && !line.is_empty() {
            header.body = Some(line);
            break;
        }
    }
    if let Some(rule) = header.rule.or(tags.rule) {
        reading.read_rule(text, rule)?;
    }

    let mut lines = header.body.into_iter().chain(lines);
    let mut body = Body::new(text, reading, false);
    let (mut has_begun, mut will_end) = (false, false);
    let trailer = loop {
        let before = lines.clone();
        let Some(line) = lines.next() else { break None };
        if line.starts_with('#') {
            tags.read(text, line, reading)?;
        } else if is_header(line) {
            lines = before;
            break None;
        } else if !line.is_empty() {
            has_begun = true;
            if let Some(rest) = body.read(line, reading)? {
                break Some(rest);
            }
        } else if has_begun && !will_end {
            will_end = reaches_end_mark(lines.clone());
            if !will_end {
                break None;
            }
        }
    };
    let pattern = body.finish()?;

    if trailer.is_none() {
        reading.note("the cell data has no closing `!`, so it may be cut short");
    }
    if lines.clone().any(is_header) {
        reading.note("there are more patterns; only the first was loaded");
    } else if let Some(rest) = trailer {
        for line in [rest.trim_ascii_start()].into_iter().chain(lines).filter(|l| !l.is_empty()) {
            let comment = if line.starts_with('#') { split_hash_line(line).1 } else { line };
            reading.describe(Field::Comment, comment);
        }
    }
    let position = tags.position.or(tags.older_position);
    reading.placement = position.map_or(Placement::Claimed(header.size), Placement::Offset);
    tags.colours.paint(pattern, reading)
}

/// Whether the cell data goes on after a blank line. `Thanks!` does not close it.
fn reaches_end_mark<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let is_prose = |data: &str| {
        let is_wordy = |pair: &[u8]| {
            pair.iter().all(u8::is_ascii_lowercase) && pair.iter().any(|b| !b"boxyz".contains(b))
        };
        !data.contains('$') && data.as_bytes().windows(2).any(is_wordy)
    };
    for line in lines.filter(|line| !line.starts_with('#')) {
        let (data, is_last) = line.split_once('!').map_or((line, false), |(data, _)| (data, true));
        if is_header(line) || is_prose(data) {
            return false;
        }
        if is_last {
            return true;
        }
    }
    false
}

/// What the `#` lines say, apart from the description and the generation.
#[derive(Default)]
struct Tags<'a> {
    position: Option<Point>,
    older_position: Option<Point>,
    rule: Option<&'a str>,
    colours: Colours,
}

impl<'a> Tags<'a> {
    fn read(&mut self, text: &Text, line: &'a str, reading: &mut Reading) -> Result<()> {
        if let Some(fields) = after(line, "#CXRLE") {
            self.read_extension(text, fields, reading)?;
        } else if let Some(colours) = line.strip_prefix(colours::MARK) {
            self.colours.read(colours, reading)?;
        } else if let Some(rest) = line.strip_prefix("#P").or(line.strip_prefix("#R"))
            && let Some(position) = text.pair(rest)?
        {
            self.older_position = Some(position.into());
        } else if let Some(rule) = line.strip_prefix("#r")
            && rule.starts_with(|first: char| !first.is_lowercase())
        {
            self.rule = Some(rule);
        } else {
            reading.describe_by_tag(line);
        }
        Ok(())
    }

    /// Reads `Pos=-5,7 Gen=100`.
    fn read_extension(&mut self, text: &Text, line: &str, reading: &mut Reading) -> Result<()> {
        // Between two `=` lie a value and the next key.
        let mut pieces = line.split('=').map(str::trim).peekable();
        let mut key = pieces.next().unwrap_or_default();
        while let Some(piece) = pieces.next() {
            let split = pieces.peek().and_then(|_| piece.rsplit_once([' ', '\t']));
            let (value, next_key) = split.unwrap_or((piece, ""));
            let value = value.trim_end_matches([' ', '\t', ',']);
            match key.to_ascii_lowercase().as_str() {
                "pos" => {
                    let bad = || text.error(value, "this is not a position", "write Pos=X,Y");
                    self.position = Some(text.pair(value)?.ok_or_else(bad)?.into());
                }
                "gen" => reading.generation = text.generation(value)?,
                _ => {}
            }
            key = next_key;
        }
        Ok(())
    }
}
