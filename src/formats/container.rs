//! Bytes, taken from streams and unpacked from gzip and zip, never past the limit on their size.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use flate2::bufread::MultiGzDecoder;
use zip::ZipArchive;
use zip::result::ZipError;

use super::{MAX_FILE_BYTES, printable};
use crate::control::Control;
use crate::error::{Error, Result, format_bytes};
use crate::rule::excerpt;

/// Containers within containers. An archive can be made to unpack to itself.
const MAX_NESTING: usize = 8;

/// How much is read between looks at the interrupt flag.
const CHUNK_BYTES: usize = 1 << 20;

/// The most entries of an archive that a message lists.
const LISTED_ENTRIES: usize = 100;

/// Scripts, rule tables and manuals, which archives carry beside their patterns.
const SKIPPED_EXTENSIONS: [&str; 6] = [".lua", ".py", ".rule", ".txt", ".htm", ".html"];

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

/// A file's bytes, and what to call it in messages.
pub(super) struct Contents<'a> {
    pub(super) bytes: Cow<'a, [u8]>,
    pub(super) name: String,
}

impl Contents<'_> {
    /// Reads a stream that claims to hold `size` bytes, or 0 if it makes no claim.
    pub(super) fn of_stream(
        mut stream: impl Read,
        size: u64,
        name: &str,
        control: &Control,
    ) -> Result<Self> {
        if size > MAX_FILE_BYTES as u64 {
            return Err(too_large(name));
        }
        let mut bytes = Vec::new();
        // One byte more than is expected, to meet the end without growing.
        let mut room = size as usize + 1;
        loop {
            control.check()?;
            bytes.try_reserve_exact(room - bytes.len()).map_err(|_| control.out_of_memory())?;
            let wanted = CHUNK_BYTES.min(room - bytes.len());
            let chunk = stream.by_ref().take(wanted as u64).read_to_end(&mut bytes);
            if chunk.map_err(|error| Error::io(name, error))? < wanted {
                return Ok(Self { bytes: bytes.into(), name: name.into() });
            }
            if bytes.len() > MAX_FILE_BYTES {
                return Err(too_large(name));
            }
            if bytes.len() == room {
                room = (2 * room).clamp(CHUNK_BYTES, MAX_FILE_BYTES + 1);
            }
        }
    }
}

pub(super) fn too_large(name: &str) -> Error {
    let limit = format_bytes(MAX_FILE_BYTES as u64);
    let problem = format!("{name}: the pattern takes more than {limit}, the limit for a file");
    Error::limit(problem, "a macrocell file (.mc) holds a large pattern in far less")
}

/// Takes off every layer of gzip and zip. `entry` chooses among the files of an archive.
pub(super) fn unpack<'a>(
    mut contents: Contents<'a>,
    mut entry: Option<&str>,
    control: &Control,
) -> Result<Contents<'a>> {
    for _ in 0..=MAX_NESTING {
        let Contents { bytes, name } = &contents;
        contents = match **bytes {
            [0x1f, 0x8b, ..] => {
                Contents::of_stream(MultiGzDecoder::new(&**bytes), 0, name, control)
                    .map_err(|error| damaged(error, "gzip"))?
            }
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
                unzip(&contents, entry.take(), control).map_err(|error| damaged(error, "zip"))?
            }
            _ if entry.is_some() => {
                let problem = format!("{name} is not a zip archive, so it has no entries");
                return Err(Error::invalid(problem, "leave out the `:` and what follows it"));
            }
            _ => return refuse_foreign(&contents).map(|()| contents),
        };
    }
    let problem = format!("{}: packed more than {MAX_NESTING} times over", contents.name);
    Err(Error::limit(problem, "unpack it with another program first"))
}

/// Bytes in memory cannot fail to be read, so a failure of input means bad data.
fn damaged(error: Error, container: &str) -> Error {
    match error {
        Error::Io { file, source } => Error::invalid(
            format!("{file}: the {container} data is cut short or damaged ({source})"),
            "download or copy the file again",
        ),
        other => other,
    }
}

fn refuse_foreign(Contents { bytes, name }: &Contents) -> Result<()> {
    let find = |known: &[(&[u8], usize, &'static str)]| {
        let matches =
            |signature, at: usize| bytes.get(at..).is_some_and(|b| b.starts_with(signature));
        known.iter().find(|(signature, at, _)| matches(signature, *at)).map(|(.., kind)| *kind)
    };
    let (kind, hint) = match (find(&IMAGES), find(&ARCHIVES)) {
        (Some(kind), _) => (format!("{kind} images"), "convert it to PNG, one pixel for each cell"),
        (_, Some(kind)) => (format!("{kind} archives"), "unpack it first; gzip and zip are read"),
        _ => return Ok(()),
    };
    // Prose can spell a short signature, but holds no control bytes.
    if bytes.iter().take(512).all(|byte| *byte >= b' ' || byte.is_ascii_whitespace()) {
        return Ok(());
    }
    Err(Error::invalid(format!("{name}: {kind} are not read"), hint))
}

fn unzip<'a>(zip: &Contents, wanted: Option<&str>, control: &Control) -> Result<Contents<'a>> {
    let failed = |error: ZipError| match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Error::invalid(format!("{}: {error}", zip.name), "unpack it with another program first")
        }
        _ => Error::io(&zip.name, io::Error::from(error)),
    };
    let mut archive = ZipArchive::new(Cursor::new(&*zip.bytes)).map_err(failed)?;
    let names = archive.file_names().map(|name| name.map(|name| printable(&name).into()));
    let names = names.collect::<Result<Vec<String>, _>>().map_err(failed)?;
    let index = choose(&zip.name, &names, wanted)?;
    let entry = archive.by_index(index).map_err(failed)?;
    let size = entry.size();
    Contents::of_stream(entry, size, &format!("{}:{}", zip.name, names[index]), control)
}

/// The place of the entry to load: the only pattern, or the one that is wanted.
fn choose(archive: &str, names: &[String], wanted: Option<&str>) -> Result<usize> {
    let all = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..names.len()).filter(|index| test(&names[*index])).collect()
    };
    let patterns = all(&may_be_pattern);
    let matching = match wanted {
        None => patterns.clone(),
        Some(wanted) if names.iter().any(|name| name == wanted) => all(&|name| name == wanted),
        Some(wanted) => all(&|name| name.rsplit('/').next() == Some(wanted)),
    };
    let (problem, choices) = match (&matching[..], wanted) {
        ([only], _) => return Ok(*only),
        ([], Some(wanted)) => (format!("has no entry `{}`", excerpt(wanted)), patterns),
        ([], None) => ("holds no pattern file".into(), Vec::new()),
        _ => (format!("holds {} patterns", matching.len()), matching),
    };
    let Some(first) = choices.first() else {
        let hint = "scripts and rule tables are never run; unpack it to see what it holds";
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

fn may_be_pattern(entry: &str) -> bool {
    let is_hidden = |part: &str| part == "__MACOSX" || part.starts_with('.') && part != ".";
    let lower = entry.to_lowercase();
    !entry.ends_with(['/', '\\'])
        && !entry.split(['/', '\\']).any(is_hidden)
        && !SKIPPED_EXTENSIONS.iter().any(|extension| lower.ends_with(extension))
}
