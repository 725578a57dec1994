//! Golly's pattern collection, against bgolly.

use std::fs;
use std::path::{Path, PathBuf};

use lifeleap::operations::{Load, Operation};
use lifeleap::{Pattern, Result, Universe};

use crate::golly;
use crate::program::Folder;

/// Even, since with B0 Golly's odd generations are not ours.
const GENERATIONS: u64 = 10;

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|known| file.extension().is_some_and(|own| own == *known))
}

fn load(source: &Path, like: Option<&Universe>) -> Result<Universe> {
    let mut load = Load::new(source);
    (load.states, load.rule) = (true, like.map(|universe| universe.rule().with_states().unwrap()));
    load.run(&Universe::default())
}

fn at_origin(pattern: &Pattern) -> Pattern {
    pattern.bounds().map_or(pattern.clone(), |bounds| pattern.shift(-bounds.x, -bounds.y))
}

/// `source` is what we load, and `file` the same pattern for Golly, with any rule files in `folder`.
fn agrees(source: &Path, file: &Path, folder: &Folder) -> Result<bool> {
    let later = load(source, None)?.advanced(GENERATIONS)?;
    let rule = later.rule().to_string();
    let starts_with = |starts: &[&str]| starts.iter().any(|start| rule.starts_with(start));
    let is_tree = file.to_string_lossy().contains(".mc") && !has_extension(file, &["mcl"]);
    let (algorithm, output) = match rule.split(':').next().unwrap() {
        name if name.contains("..") => ("Larger than Life", "out.rle"),
        _ if starts_with(&["JvN29", "Nobili32", "Hutton32"]) => ("JvN", "out.mc"),
        name if name.matches('/').count() == 2 && !starts_with(&["MAP"]) => {
            ("Generations", "out.mc")
        }
        name if !name.contains('/') && !starts_with(&["MAP", "W1", "W2"]) => {
            ("RuleLoader", "out.mc")
        }
        _ if is_tree => ("HashLife", "out.mc"),
        _ => ("QuickLife", "out.rle"),
    };
    golly::advanced(file, algorithm, later.generation().try_into()?, folder, output);
    at_origin(load(&folder.path(output), Some(&later))?.pattern())
        .same_cells(&at_origin(later.pattern()))
}

#[test]
fn every_pattern_agrees_with_bgolly_cell_for_cell_some_generations_later() {
    let Some(collection) = golly::collection() else { return };
    let (mut agreed, mut faults) = (0, Vec::new());
    let mut check = |source: &Path, file: &Path, folder: &Folder| match agrees(source, file, folder)
    {
        Ok(true) => agreed += 1,
        other => faults.push(format!("{}: {other:?}", source.display())),
    };
    for file in files(&collection).iter().filter(|file| !has_extension(file, &["lua", "py"])) {
        let (folder, unpacked) = (Folder::new(), Folder::new());
        if !has_extension(file, &["zip"]) {
            check(file, file, &folder);
            continue;
        }
        // bgolly reads no archives.
        zip::ZipArchive::new(fs::File::open(file).unwrap())
            .unwrap()
            .extract(unpacked.root())
            .unwrap();
        let mut entries = files(unpacked.root());
        entries.retain(|entry| !entry.starts_with(unpacked.path("__MACOSX")));
        for rule in entries.iter().filter(|entry| has_extension(entry, &["rule"])) {
            fs::copy(rule, folder.root().join(rule.file_name().unwrap())).unwrap();
        }
        for entry in
            entries.iter().filter(|entry| !has_extension(entry, &["rule", "ruel", "lua", "py"]))
        {
            let name = entry.strip_prefix(unpacked.root()).unwrap();
            check(Path::new(&format!("{}:{}", file.display(), name.display())), entry, &folder);
        }
    }
    println!("{agreed} patterns agree");
    assert!(faults.is_empty() && agreed > 340, "{}", faults.join("\n"));
}
