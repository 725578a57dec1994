//! Golly's pattern collection, against bgolly.

use std::fs;
use std::path::{Path, PathBuf};

use lifeleap::{Int, Universe};

use crate::golly;

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
fn every_two_state_pattern_has_bgollys_population_32_generations_later() {
    let Some(collection) = golly::collection() else { return };
    let folders = ["Life", "Life-Like", "Non-Totalistic", "HashLife"];
    let (mut agreed, mut faults) = (0, Vec::new());
    for file in folders.iter().flat_map(|folder| files(&collection.join(folder))) {
        // bgolly reads neither of these.
        if file.extension().is_some_and(|extension| extension == "lua" || extension == "zip") {
            continue;
        }
        let contents = fs::read(&file).unwrap();
        let later = match Universe::read(&contents).and_then(|universe| universe.advanced(32)) {
            Ok(later) => later,
            Err(error) => {
                faults.push(format!("{}: {error}", file.display()));
                continue;
            }
        };
        // Golly counts the marks of a History rule as cells.
        if String::from_utf8_lossy(&contents).contains("rule = LifeHistory") {
            continue;
        }
        let is_tree = file.to_string_lossy().contains(".mc");
        let algorithm = if is_tree { "HashLife" } else { "QuickLife" };
        let expected = golly::population(&file, algorithm, later.generation().try_into().unwrap());
        if later.pattern().population() == Int::from(expected) {
            agreed += 1;
        } else {
            faults.push(format!("{}: not {expected} cells", file.display()));
        }
    }
    println!("{agreed} patterns agree");
    assert!(faults.is_empty() && agreed > 150, "{}", faults.join("\n"));
}
