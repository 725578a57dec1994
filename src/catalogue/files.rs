//! The files of `patterns/`, embedded. A file in one of its folders needs no mention here.

use std::sync::LazyLock;

use ahash::AHashMap;
use include_dir::{Dir, File, include_dir};

use super::entry::Entry;

static PATTERNS: Dir = include_dir!("$CARGO_MANIFEST_DIR/patterns");

/// The names that lead the listing, the best known of each kind first. Any others of a kind follow
/// these, by name.
const ORDER: &str = include_str!("order.txt");

/// Every built-in pattern, kind by kind.
pub(super) static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let ranks: AHashMap<&str, usize> = ORDER.lines().zip(0..).collect();
    let rank =
        |entry: &Entry| (ranks.get(entry.name()).copied().unwrap_or(usize::MAX), entry.name());
    let mut kinds: Vec<Vec<Entry>> = PATTERNS.dirs().map(entries_in).collect();
    kinds.iter_mut().for_each(|entries| entries.sort_by_cached_key(rank));
    kinds.sort_by_key(|entries| entries.first().map(rank));
    kinds.concat()
});

/// A folder's name is its kind in the plural.
fn entries_in(folder: &'static Dir) -> Vec<Entry> {
    let kind = folder.path().to_str().and_then(|name| name.strip_suffix('s'));
    let entry = |file: &'static File| {
        let name = file.path().file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
        Some(Entry { kind: kind?, file: name, text: file.contents_utf8()? })
    };
    folder.files().filter_map(entry).collect()
}
