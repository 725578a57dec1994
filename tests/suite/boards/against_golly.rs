//! Every topology, and Golly's own examples of them, against `bgolly`.

use std::fs;

use lifeleap::Universe;

use super::naive::{KINDS, Surface};
use super::{run, universe};
use crate::golly;
use crate::oracle::{Cells, cells_of, soup};

/// An RLE file with its position, written without the product.
fn file_of(cells: &Cells, rule: &str) -> String {
    let span = |values: Vec<i64>| *values.iter().min().unwrap()..=*values.iter().max().unwrap();
    let (xs, ys) = cells.iter().copied().unzip();
    let (xs, ys) = (span(xs), span(ys));
    let row = |y| xs.clone().map(|x| if cells.contains(&(x, y)) { 'o' } else { 'b' }).collect();
    let rows: Vec<String> = ys.clone().map(row).collect();
    let (width, height) = (rows[0].len(), rows.len());
    let header = format!("x = {width}, y = {height}, rule = {rule}");
    format!("#CXRLE Pos={},{}\n{header}\n{}!\n", xs.start(), ys.start(), rows.join("$\n"))
}

#[test]
fn every_topology_equals_bgollys() {
    if !golly::is_installed() {
        return;
    }
    // Life dies at once on the smallest boards.
    let cases = [
        (3, 3, 3, "B1357/S02468", 5),
        (5, 4, 3, "B2/S013H", 7),
        (31, 33, 30, "B3/S23", 50),
        (67, 129, 60, "B3/S2-i34q", 40),
        (190, 250, 16, "B36/S23", 40),
    ];
    for (width, height, side, rule, generations) in cases {
        for kind in 0..KINDS {
            let surface = Surface::of_kind(kind, width, height, [1, -2][height as usize % 2]);
            let cells = surface.over_corners(&soup(kind as u64 + 1, side), side / 2);
            let rule = format!("{rule}{}", surface.suffix());
            let expected = golly::cells(file_of(&cells, &rule), generations);
            assert_eq!(run(&cells, &rule, generations), expected, "{rule}");
        }
    }
}

#[test]
fn rules_with_b0_equal_bgollys() {
    if !golly::is_installed() {
        return;
    }
    for rule in ["B03/S23", "B0123478/S34678"] {
        for kind in 0..KINDS {
            let surface = Surface::of_kind(kind, 21, 18, 4);
            let cells = surface.over_corners(&soup(2, 18), 9);
            let rule = format!("{rule}{}", surface.suffix());
            let ours = cells_of(universe(&cells, &rule).advanced(15).unwrap().pattern());
            assert_eq!(golly::at_origin(&ours), golly::shape(file_of(&cells, &rule), 15), "{rule}");
        }
    }
}

#[test]
fn gollys_bounded_grids_run_as_in_bgolly() {
    let Some(collection) = golly::collection() else { return };
    let files = fs::read_dir(collection.join("Life/Bounded-Grids")).unwrap();
    let paths = files.map(|entry| entry.unwrap().path());
    let patterns: Vec<_> = paths.filter(|path| path.extension() == Some("rle".as_ref())).collect();
    assert!(!patterns.is_empty());
    for path in patterns {
        let text = fs::read_to_string(&path).unwrap();
        let start = Universe::read(text.as_bytes()).unwrap();
        // Some are drawn in LifeHistory, of which we run the live cells.
        let has_more_states = text.contains("LifeHistory");
        let rule = start.rule().to_string();
        let file = if has_more_states { file_of(&cells_of(start.pattern()), &rule) } else { text };
        let ours = cells_of(start.advanced(200).unwrap().pattern());
        assert!(ours == golly::cells(file, 200), "{}", path.display());
    }
}
