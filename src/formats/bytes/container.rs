//! Takes off every layer of gzip and zip, and refuses other packed files by name.

use super::gzip::{self, Members};
use super::source::ByteSource;
use super::zip::{self, PackedRule};
use crate::error::{Error, Result};

/// Containers within containers. An archive can be made to unpack to itself.
const MAX_NESTING: usize = 8;

/// Enough to hold any signature, and to tell text from binary data.
const SIGNATURE_BYTES: usize = 512;

/// Files that are refused by name: a signature, where it starts, and what it stands for.
const IMAGES: [(&[u8], usize, &str); 6] = [
    (b"\xff\xd8\xff", 0, "JPEG"),
    (b"GIF8", 0, "GIF"),
    (b"WEBPVP8", 8, "WebP"),
    (b"II*\0", 0, "TIFF"),
    (b"MM\0*", 0, "TIFF"),
    (b"BM", 0, "BMP"),
];
const ARCHIVES: [(&[u8], usize, &str); 6] = [
    (b"\xfd7zXZ\0", 0, "xz"),
    (b"1AY&SY", 4, "bzip2"),
    (b"\x28\xb5\x2f\xfd", 0, "zstd"),
    (b"7z\xbc\xaf", 0, "7z"),
    (b"Rar!\x1a", 0, "RAR"),
    (b"ustar", 257, "tar"),
];

/// Whether a file that starts with these bytes is a container.
pub(in crate::formats) fn is_packed(start: &[u8]) -> bool {
    start.starts_with(gzip::SIGNATURE) || zip::is_archive(start)
}

/// Finds the innermost file. Each layer borrows the one around it, so that file is lent to a
/// function and not returned.
pub(in crate::formats) struct Unpacker<'a> {
    /// The entry that the user chose, for the outermost zip archive.
    entry: Option<&'a str>,
    /// Tells an archive's patterns from its other files, where their names do not.
    holds_pattern: fn(&mut ByteSource) -> Result<bool>,
    depth: usize,
    /// The rule files of the archives so far.
    rules: Vec<PackedRule>,
    pub(in crate::formats) notes: Vec<String>,
}

impl<'a> Unpacker<'a> {
    pub(in crate::formats) fn new(
        entry: Option<&'a str>,
        holds_pattern: fn(&mut ByteSource) -> Result<bool>,
    ) -> Self {
        Self { entry, holds_pattern, depth: 0, rules: Vec::new(), notes: Vec::new() }
    }

    pub(in crate::formats) fn unpack<T>(
        &mut self,
        source: &mut ByteSource,
        read: &dyn Fn(&mut ByteSource, &[PackedRule]) -> Result<T>,
    ) -> Result<T> {
        let is_unpacked = self.depth > 0;
        let outcome = self.unpack_layer(source, read);
        // Damage may show as a fault in the text before the checksum finds it, and is the better
        // explanation.
        if outcome.is_ok() || is_unpacked && matches!(outcome, Err(Error::Syntax { .. })) {
            source.drain()?;
        }
        outcome
    }

    fn unpack_layer<T>(
        &mut self,
        source: &mut ByteSource,
        read: &dyn Fn(&mut ByteSource, &[PackedRule]) -> Result<T>,
    ) -> Result<T> {
        let (name, control) = (source.name().to_owned(), source.control());
        let start = source.peek(SIGNATURE_BYTES)?;
        if !is_packed(start) {
            if self.entry.is_some() {
                let problem = format!("{name} is not a zip archive, so it has no entries");
                return Err(Error::invalid(problem, "leave out the `:` and what follows it"));
            }
            refuse_foreign(&name, start)?;
            return read(source, &self.rules);
        }
        if self.depth == MAX_NESTING {
            let problem = format!("{name}: packed more than {MAX_NESTING} times over");
            return Err(Error::limit(problem, "unpack it with another program first"));
        }
        self.depth += 1;
        if zip::is_archive(start) {
            let (entry, holds_pattern) = (self.entry.take(), self.holds_pattern);
            return zip::with_entry(source, entry, holds_pattern, |entry, rules| {
                self.rules.extend(rules);
                self.unpack(entry, read)
            });
        }
        let value = {
            let members = ByteSource::of_stream(Members::new(source), &name, control);
            self.unpack(&mut members.unpacked_from("gzip"), read)?
        };
        // Zeros are padding, but anything else may be a member whose signature is damaged.
        if source.peek(SIGNATURE_BYTES)?.iter().any(|byte| *byte != 0) {
            self.notes.push(format!("{name}: the bytes after the gzip data were ignored"));
        }
        Ok(value)
    }
}

fn refuse_foreign(name: &str, start: &[u8]) -> Result<()> {
    let find = |known: &[(&[u8], usize, &'static str)]| {
        let matches =
            |signature, at: usize| start.get(at..).is_some_and(|b| b.starts_with(signature));
        known.iter().find(|(signature, at, _)| matches(signature, *at)).map(|(.., kind)| *kind)
    };
    let (kind, hint) = match (find(&IMAGES), find(&ARCHIVES)) {
        (Some(kind), _) => (format!("{kind} images"), "convert it to PNG, one pixel for each cell"),
        (_, Some(kind)) => (format!("{kind} archives"), "unpack it first; gzip and zip are read"),
        _ => return Ok(()),
    };
    // Prose can spell a short signature, but holds no control bytes.
    if start.iter().take(SIGNATURE_BYTES).all(|byte| *byte >= b' ' || byte.is_ascii_whitespace()) {
        return Ok(());
    }
    Err(Error::invalid(format!("{name}: {kind} are not read"), hint))
}
