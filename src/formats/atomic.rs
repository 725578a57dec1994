//! Replaces a file all at once, so that no failure leaves half of one.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Links in these folders stand for a process's open files, as `/dev/stdout` does.
const DESCRIPTOR_FOLDERS: [&str; 2] = ["/proc", "/dev/fd"];

/// Writes to a temporary file beside the target, and renames it over the target once it is whole.
/// Symbolic links are followed and permissions kept. A device or a pipe is written to directly.
///
/// Any failure of input or output in `fill` is reported under `path`.
pub(crate) fn write_atomically<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let failed = |error: io::Error| Error::io(path, error);
    let fill_file = |file: &File| {
        let mut buffered = BufWriter::new(file);
        let value = fill(&mut buffered).map_err(|error| match error {
            Error::Io { source, .. } => failed(source),
            other => other,
        })?;
        buffered.flush().map_err(failed)?;
        Ok(value)
    };
    // Opening the old file proves the right to change it, which a rename would not ask for.
    let old = match OpenOptions::new().append(true).open(path) {
        Ok(file) => Some((file.metadata().map_err(failed)?, file)),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(failed(error)),
    };
    let (target, old) = match (follow_links(path), old) {
        (None, Some((metadata, file))) => return fill_file(&own_stream(&metadata).unwrap_or(file)),
        (_, Some((metadata, file))) if !metadata.is_file() => return fill_file(&file),
        (target, old) => (target.unwrap_or(path.into()), old.map(|(metadata, _)| metadata)),
    };
    let temporary = create_beside(&target, old.as_ref()).map_err(failed)?;
    let value = fill_file(temporary.as_file())?;
    temporary.as_file().sync_all().map_err(failed)?;
    temporary.persist(&target).map_err(|failure| failed(failure.error))?;
    Ok(value)
}

/// Standard output or standard error, if it is this file. Opened anew by its name, it would have a
/// position of its own, and the program's next output would overwrite what was saved.
#[cfg(unix)]
fn own_stream(file: &Metadata) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    let streams =
        [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let is_same = |own: Metadata| (own.dev(), own.ino()) == (file.dev(), file.ino());
    streams.into_iter().flatten().map(File::from).find(|own| own.metadata().is_ok_and(is_same))
}

#[cfg(not(unix))]
fn own_stream(_: &Metadata) -> Option<File> {
    None
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// Where a path leads, whether or not anything is there yet. `None` for an open file's descriptor.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let folder = folder_of(&path);
        let real_folder = folder.canonicalize().unwrap_or_default();
        if DESCRIPTOR_FOLDERS.iter().any(|special| real_folder.starts_with(special)) {
            return None;
        }
        let Ok(next) = fs::read_link(&path) else { break };
        path = folder.join(next);
    }
    Some(path)
}

/// A temporary file with the old file's permissions, or with those of any new file.
fn create_beside(target: &Path, old: Option<&Metadata>) -> io::Result<NamedTempFile> {
    let create = |path: &Path| {
        let mut options = OpenOptions::new();
        // Nobody may open it who could not open the old file.
        #[cfg(unix)]
        if old.is_some() {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        options.write(true).create_new(true).open(path)
    };
    let temporary =
        tempfile::Builder::new().prefix(".lifeleap-").make_in(folder_of(target), create)?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, but anyone may choose among their own groups.
            let _ = fchown(temporary.as_file(), Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(temporary.as_file(), None, Some(old.gid())));
        }
        temporary.as_file().set_permissions(old.permissions())?;
    }
    Ok(temporary)
}
