//! The way in: from a file, a stream or bytes to a universe.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::container::{self, Contents};
use super::detect::{Kind, detect, refusal};
use super::reading::Reading;
use super::text::Text;
use super::{apgcode, board_code, encoding, life, macrocell, mcell, plaintext, png, rle};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::universe::Context;
use crate::universe::Universe;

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

/// Reads a pattern in any format. `name` stands for it in messages.
pub(crate) fn read(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<Loaded> {
    parse(Contents { bytes: bytes.into(), name: name.into() }, None, options)
}

/// Reads a stream to its end, or until it is past the limit on a file's size.
pub(crate) fn read_stream(stream: impl Read, name: &str, options: &ReadOptions) -> Result<Loaded> {
    let contents = Contents::of_stream(stream, 0, name, options.context.control())?;
    parse(contents, None, &options.for_file())
}

/// Reads a file, or the entry of a zip archive that `ARCHIVE:ENTRY` names.
pub(crate) fn read_file(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    let (path, entry) = split_entry(path.as_ref());
    let file = File::open(path).map_err(|error| Error::io(path, error))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    let name = path.display().to_string();
    let contents = Contents::of_stream(file, size, &name, options.context.control())?;
    parse(contents, entry, &options.for_file())
}

/// Whether [`read_file`] has something to open.
pub(crate) fn names_a_file(path: impl AsRef<Path>) -> bool {
    split_entry(path.as_ref()).0.exists()
}

/// Whether text sets out to be a pattern, though it may be a faulty one.
pub(crate) fn looks_like_pattern(text: &str) -> bool {
    let control = Control::default();
    let contents = Contents { bytes: Cow::Borrowed(text.as_bytes()), name: String::new() };
    encoding::decode(contents, &control)
        .is_ok_and(|decoded| detect(&Text::clean(&decoded, "", &control)).is_some())
}

fn split_entry(path: &Path) -> (&Path, Option<&str>) {
    let split =
        path.to_str().filter(|text| text.contains(':') && !path.exists()).and_then(|text| {
            let mut splits = text.match_indices(':').map(|(at, _)| (&text[..at], &text[at + 1..]));
            splits.find(|(archive, _)| Path::new(archive).is_file())
        });
    split.map_or((path, None), |(archive, entry)| (Path::new(archive), Some(entry)))
}

fn parse(contents: Contents, entry: Option<&str>, options: &ReadOptions) -> Result<Loaded> {
    let control = options.context.control();
    let contents = container::unpack(contents, entry, control)?;
    let name = contents.name.clone();
    let mut reading = Reading::new(&name, options);
    if contents.bytes.starts_with(png::SIGNATURE) {
        let pattern = png::read(&contents.bytes, &reading)?;
        return reading.finish(pattern);
    }
    let decoded = encoding::decode(contents, control)?;
    let text = Text::clean(&decoded, &name, control);
    let pattern = match detect(&text) {
        Some(Kind::Rle { has_header }) => rle::read(&text, has_header, &mut reading),
        Some(Kind::Macrocell) => macrocell::read(&text, &mut reading),
        Some(Kind::Plaintext) => plaintext::read(&text, &mut reading),
        Some(Kind::Life105) => life::read_blocks(&text, &mut reading),
        Some(Kind::Life106) => life::read_list(&text, &mut reading),
        Some(Kind::MCell) => mcell::read(&text, &mut reading),
        Some(Kind::Apgcode(code)) => apgcode::read(&text, code, &mut reading),
        Some(Kind::BoardCode(code)) => board_code::read(&text, code, &mut reading),
        None => Err(refusal(&text)),
    };
    text.check_uninterrupted()?;
    reading.finish(pattern?)
}
