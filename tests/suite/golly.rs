//! Runs `bgolly`, the independent oracle for files, rules and grids. Its output is read here, so
//! that no code is shared with the product.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::oracle::Cells;
use crate::program::Folder;

/// Whether a cross-check can run. If not, says that it was skipped.
pub fn is_installed() -> bool {
    found_or_skipped("bgolly", Command::new("bgolly").output().ok()).is_some()
}

/// Golly's `Patterns` folder. If there is none, says that the cross-check was skipped.
pub fn collection() -> Option<PathBuf> {
    let places = ["/usr/share/golly/Patterns", "/usr/local/share/golly/Patterns"];
    let folder = places.into_iter().map(PathBuf::from).find(|folder| folder.is_dir());
    found_or_skipped("Golly's pattern collection", folder).filter(|_| is_installed())
}

pub fn found_or_skipped<T>(tool: &str, found: Option<T>) -> Option<T> {
    if found.is_none() {
        assert!(env::var_os("LIFELEAP_REQUIRE_TOOLS").is_none(), "{tool} is missing");
        eprintln!("skipped: {tool} is missing");
    }
    found
}

/// The cells of a file's contents at a generation, in place. Not for B0 without S8.
pub fn cells(contents: impl AsRef<[u8]>, generation: u64) -> Cells {
    let written = convert(contents.as_ref(), "HashLife", generation, "out.mc");
    let is_node = |line: &&str| !line.starts_with(['[', '#']) && !line.is_empty();
    let nodes: Vec<&str> = written.lines().filter(is_node).collect();
    let mut cells = Cells::new();
    if let Some(root) = nodes.last() {
        let half = 1 << (root.split(' ').next().unwrap().parse().unwrap_or(3) - 1);
        expand(&nodes, root, (-half, 1 - half), &mut cells);
    }
    cells
}

/// As [`cells`], for any rule, but moved to the origin as by [`at_origin`].
pub fn shape(contents: impl AsRef<[u8]>, generation: u64) -> Cells {
    let written = convert(contents.as_ref(), "QuickLife", generation, "out.rle");
    let body = written.lines().filter(|line| !line.starts_with(['#', 'x'])).flat_map(str::chars);
    let (mut cells, mut x, mut y, mut count) = (Cells::new(), 0, 0, 0);
    for tag in body {
        if let Some(digit) = tag.to_digit(10) {
            count = 10 * count + i64::from(digit);
            continue;
        }
        let length = std::mem::take(&mut count).max(1);
        if tag == 'o' {
            cells.extend((x..x + length).map(|x| (x, y)));
        }
        (x, y) = if tag == '$' { (0, y + length) } else { (x + length, y) };
    }
    at_origin(&cells)
}

/// Moved so that the bounding box starts at (0, 0).
pub fn at_origin(cells: &Cells) -> Cells {
    let left = cells.iter().map(|(x, _)| *x).min().unwrap_or(0);
    let top = cells.iter().map(|(_, y)| *y).min().unwrap_or(0);
    cells.iter().map(|(x, y)| (x - left, y - top)).collect()
}

/// The file `output` in `folder`, as Golly writes it at a generation. Rule files are sought in that
/// folder, and then among Golly's own.
pub fn advanced(
    file: &Path,
    algorithm: &str,
    generation: u64,
    folder: &Folder,
    output: &str,
) -> String {
    let has_rules = folder
        .root()
        .read_dir()
        .unwrap()
        .flatten()
        .any(|it| it.path().extension().is_some_and(|it| it == "rule"));
    let own = collection().filter(|_| !has_rules).map(|patterns| patterns.with_file_name("Rules"));
    let (rules, path) =
        (format!("{}/", own.as_deref().unwrap_or(folder.root()).display()), folder.path(output));
    run(file, algorithm, generation, &["-s", &rules, "-o", path.to_str().unwrap()]);
    folder.read(output)
}

fn convert(contents: &[u8], algorithm: &str, generation: u64, output: &str) -> String {
    let folder = Folder::new();
    folder.write("in", contents);
    let path = folder.path(output);
    run(&folder.path("in"), algorithm, generation, &["-o", path.to_str().unwrap()]);
    folder.read(output)
}

fn run(file: &Path, algorithm: &str, generation: u64, more: &[&str]) -> String {
    let arguments = ["-a", algorithm, "-m", &generation.to_string()];
    let output = Command::new("bgolly").args(arguments).args(more).arg(file).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    printed
}

fn expand(nodes: &[&str], node: &str, (left, top): (i64, i64), cells: &mut Cells) {
    let Ok(numbers) = node.split(' ').map(str::parse).collect::<Result<Vec<usize>, _>>() else {
        for (y, row) in (top..).zip(node.split('$')) {
            cells.extend(row.match_indices('*').map(|(x, _)| (left + x as i64, y)));
        }
        return;
    };
    let half = 1 << (numbers[0] - 1);
    for (place, child) in (0..).zip(&numbers[1..]).filter(|(_, child)| **child > 0) {
        expand(nodes, nodes[child - 1], (left + place % 2 * half, top + place / 2 * half), cells);
    }
}
