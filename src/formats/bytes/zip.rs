//! Chooses the entry of a zip archive to load, and unpacks it and any rule files.

use std::cell::RefCell;
use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::path::Path;

use zip::ZipArchive;
use zip::result::ZipError;

use super::source::{ByteSource, Seekable, read_failure};
use crate::control::{Control, Reservation};
use crate::error::{Error, Result, format_bytes};
use crate::formats::limits::{MAX_FILE_BYTES, MAX_RULE_FILE_BYTES, too_large};
use crate::phrase::{printable, quoted};

/// The most entries of an archive that a message lists.
const LISTED_ENTRIES: usize = 100;

/// An entry takes 46 bytes and its name in the directory, and about 400 and its name in memory.
const MEMORY_PER_DIRECTORY_BYTE: u64 = 10;

/// Scripts, manuals and rule files, which archives carry beside their patterns.
const SKIPPED_EXTENSIONS: [&str; 5] = ["lua", "py", "txt", "htm", "html"];
const RULE_EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// An entry with one of these counts as a pattern even if it is too damaged to look like one.
const PATTERN_EXTENSIONS: [&str; 6] = ["rle", "mc", "cells", "lif", "life", "mcl"];

pub(super) fn is_archive(start: &[u8]) -> bool {
    matches!(start, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
}

/// A rule file from an archive.
pub(in crate::formats) struct PackedRule {
    /// For messages.
    pub(in crate::formats) name: String,
    pub(in crate::formats) stem: String,
    pub(in crate::formats) extension: String,
    /// A failure matters only if the rule turns out to be needed.
    contents: Result<(Vec<u8>, Reservation)>,
}

impl PackedRule {
    pub(in crate::formats) fn contents(&self) -> Result<&[u8]> {
        let again =
            |error: &Error| Error::invalid(error.problem(), error.hint().unwrap_or_default());
        self.contents.as_ref().map(|(bytes, _)| &bytes[..]).map_err(again)
    }
}

/// Gives `read` the entry that is wanted, or else the only pattern, and the rule files.
pub(super) fn with_entry<T>(
    source: &mut ByteSource,
    wanted: Option<&str>,
    holds_pattern: fn(&mut ByteSource) -> Result<bool>,
    read: impl FnOnce(&mut ByteSource, Vec<PackedRule>) -> Result<T>,
) -> Result<T> {
    let (name, control) = (source.name().to_owned(), source.control());
    let mut packed_memory = control.reserve(0)?;
    let bytes = source.seekable(&mut packed_memory)?;
    let meter = RefCell::new(Meter { memory: control.reserve(0)?, is_on: true, refusal: None });
    let mut archive = Archive::open(MeteredArchive { bytes, meter: &meter }, &name, control)?;
    let index = archive.choose(wanted, holds_pattern)?;
    let rules = archive.rules();
    read(&mut archive.entry(index)?, rules)
}

struct Archive<'a> {
    name: &'a str,
    zip: ZipArchive<MeteredArchive<'a>>,
    entry_names: Vec<String>,
    control: &'a Control,
}

impl<'a> Archive<'a> {
    fn open(bytes: MeteredArchive<'a>, name: &'a str, control: &'a Control) -> Result<Self> {
        let meter = bytes.meter;
        let zip = ZipArchive::new(bytes);
        meter.borrow_mut().is_on = false;
        meter.borrow_mut().refusal.take().map_or(Ok(()), Err)?;
        let zip = zip.map_err(|error| failure(name, error))?;
        let names = zip.file_names().map(|name| name.map(|name| printable(&name).into()));
        let entry_names = names.collect::<Result<_, _>>().map_err(|error| failure(name, error))?;
        Ok(Self { name, zip, entry_names, control })
    }

    fn entry(&mut self, index: usize) -> Result<ByteSource<'_>> {
        let name = format!("{}:{}", self.name, self.entry_names[index]);
        let entry = self.zip.by_index(index).map_err(|error| failure(&name, error))?;
        if entry.size() > MAX_FILE_BYTES {
            return Err(too_large(&name));
        }
        Ok(ByteSource::of_stream(entry, &name, self.control).unpacked_from("zip"))
    }

    fn rules(&mut self) -> Vec<PackedRule> {
        let mut room = MAX_RULE_FILE_BYTES;
        let is_rule = |entry: &str| !is_hidden(entry) && has_extension(entry, &RULE_EXTENSIONS);
        let indices = self.entries_named(is_rule);
        let rule = |index: usize| {
            let entry = &self.entry_names[index];
            let (stem, extension) = file_name(entry).rsplit_once('.').unwrap_or_default();
            let (stem, extension) = (stem.to_owned(), extension.to_ascii_lowercase());
            let name = format!("{}:{entry}", self.name);
            PackedRule { contents: self.contents(index, &mut room), name, stem, extension }
        };
        indices.into_iter().map(rule).collect()
    }

    /// An entry's bytes, which are taken from `room`.
    fn contents(&mut self, index: usize, room: &mut u64) -> Result<(Vec<u8>, Reservation)> {
        let (mut bytes, mut memory) = (Vec::new(), self.control.reserve(0)?);
        let mut entry = self.entry(index)?;
        while let start @ [_, ..] = entry.peek(1)? {
            let Some(left) = room.checked_sub(start.len() as u64) else {
                let limit = format_bytes(MAX_RULE_FILE_BYTES);
                let problem = format!("{}: the rule files take more than {limit}", entry.name());
                return Err(Error::limit(problem, "unpack the one that is needed"));
            };
            memory.make_room(&mut bytes, start.len())?;
            bytes.extend_from_slice(start);
            entry.consume((*room - left) as usize);
            *room = left;
        }
        Ok((bytes, memory))
    }

    fn entries_named(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        (0..self.entry_names.len()).filter(|index| test(&self.entry_names[*index])).collect()
    }

    /// The entries that are patterns. One with no rival is not looked into, so that its reader
    /// can say what is wrong with it.
    fn patterns(
        &mut self,
        holds_pattern: fn(&mut ByteSource) -> Result<bool>,
    ) -> Result<Vec<usize>> {
        let mut candidates = self.entries_named(may_be_pattern);
        if candidates.iter().any(|index| !is_readme(&self.entry_names[*index])) {
            candidates.retain(|index| !is_readme(&self.entry_names[*index]));
        }
        if candidates.len() == 1 {
            return Ok(candidates);
        }
        let mut patterns = Vec::new();
        for index in candidates {
            if has_extension(&self.entry_names[index], &PATTERN_EXTENSIONS)
                || holds_pattern(&mut self.entry(index)?)?
            {
                patterns.push(index);
            }
        }
        Ok(patterns)
    }

    fn choose(
        &mut self,
        wanted: Option<&str>,
        holds_pattern: fn(&mut ByteSource) -> Result<bool>,
    ) -> Result<usize> {
        let matching = match wanted {
            None => self.patterns(holds_pattern)?,
            Some(wanted) if self.entry_names.iter().any(|name| name == wanted) => {
                self.entries_named(|name| name == wanted)
            }
            Some(wanted) => self.entries_named(|name| file_name(name) == wanted),
        };
        let (problem, choices) = match (&matching[..], wanted) {
            ([only], _) => return Ok(*only),
            ([], Some(wanted)) => {
                (format!("has no entry {}", quoted(wanted)), self.patterns(holds_pattern)?)
            }
            ([], None) => ("holds no pattern file".into(), Vec::new()),
            _ => (format!("holds {} patterns", matching.len()), matching),
        };
        let (archive, names) = (self.name, &self.entry_names);
        let Some(first) = choices.first() else {
            let hint = "scripts are never run; unpack it to see what it holds";
            return Err(Error::invalid(format!("{archive} {problem}"), hint));
        };
        let listed =
            choices.iter().take(LISTED_ENTRIES).map(|index| format!("\n    {}", names[*index]));
        let more = if choices.len() > LISTED_ENTRIES { "\n    ..." } else { "" };
        Err(Error::invalid(
            format!("{archive} {problem}; choose from:{}{more}", listed.collect::<String>()),
            format!("name one after a colon, as in '{archive}:{}'", names[*first]),
        ))
    }
}

fn failure(name: &str, error: ZipError) -> Error {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Error::invalid(format!("{name}: {error}"), "unpack it with another program first")
        }
        ZipError::Io(error) => read_failure(name, Some("zip"), error),
        _ => read_failure(name, Some("zip"), error.into()),
    }
}

fn file_name(entry: &str) -> &str {
    entry.rsplit(['/', '\\']).next().unwrap_or(entry)
}

fn has_extension(entry: &str, extensions: &[&str]) -> bool {
    let extension = Path::new(entry).extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

fn is_hidden(entry: &str) -> bool {
    entry.split(['/', '\\']).any(|part| part == "__MACOSX" || part.starts_with('.') && part != ".")
}

fn may_be_pattern(entry: &str) -> bool {
    !file_name(entry).is_empty()
        && !is_hidden(entry)
        && !has_extension(entry, &SKIPPED_EXTENSIONS)
        && !has_extension(entry, &RULE_EXTENSIONS)
}

/// A README may quote a pattern, so its contents do not tell.
fn is_readme(entry: &str) -> bool {
    file_name(entry).to_ascii_lowercase().starts_with("readme")
        && !has_extension(entry, &PATTERN_EXTENSIONS)
}

/// Pays for the archive's directory as it is read, since its size is not known beforehand.
struct Meter {
    memory: Reservation,
    is_on: bool,
    /// Kept here, because the zip crate answers a failure by trying elsewhere in the file.
    refusal: Option<Error>,
}

struct MeteredArchive<'a> {
    bytes: Box<dyn Seekable + 'a>,
    meter: &'a RefCell<Meter>,
}

impl Read for MeteredArchive<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(into)?;
        let meter = &mut *self.meter.borrow_mut();
        if meter.is_on && meter.refusal.is_none() {
            meter.refusal = meter.memory.grow(count as u64 * MEMORY_PER_DIRECTORY_BYTE).err();
        }
        if meter.refusal.is_some() { Err(io::ErrorKind::OutOfMemory.into()) } else { Ok(count) }
    }
}

impl Seek for MeteredArchive<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.bytes.stream_position()
    }
}
