//! `~` in paths. No system shell has seen what is typed at the prompt, in a script or after `--flag=`.

use std::path::{Path, PathBuf};

/// The path with the home folder in place of a leading `~`, unless something here has that name.
pub(super) fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    let rest = path.strip_prefix("~").ok().filter(|_| !Path::new("~").exists());
    rest.and_then(|rest| Some(dirs::home_dir()?.join(rest))).unwrap_or_else(|| path.to_owned())
}
