//! The programs in `examples/`.

use std::collections::BTreeSet;

use crate::program::{Folder, run};

#[expect(dead_code, reason = "its `main` only passes on an argument")]
#[path = "../../../examples/ash.rs"]
mod ash;

fn project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

fn example(name: &str, arguments: &[&str]) -> String {
    run(&[&["run", &project(&format!("examples/{name}.lua"))], arguments].concat()).output()
}

fn rows(table: &str) -> Vec<String> {
    table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn two_gliders_collide_in_71_ways() {
    // At right angles, head-on, and what is left.
    let published = "11 17 nothing
        3 3 1 block
        2 1 1 blinker
        1 1 1 glider
        1 1 1 pond
        1 0 1 beehive
        1 0 1 eater 1
        0 1 1 boat
        0 1 1 loaf
        2 0 2 block
        2 0 1 blinker, 1 loaf
        2 1 4 blinker
        3 2 4 beehive
        1 2 3 block, 2 glider, 1 ship
        2 1 6 block, 5 blinker, 2 pond
        1 1 4 block
        1 0 6 blinker
        1 0 2 beehive
        0 1 8 blinker, 4 beehive
        1 0 4 blinker, 1 glider
        1 0 1 blinker, 1 tub, 1 block, 1 loaf
        1 0 8 blinker, 4 glider, 4 block, 1 ship, 1 beehive
        71 collisions";
    let found = rows(&example("collisions", &[]));
    assert_eq!(BTreeSet::from_iter(&found[1..]), BTreeSet::from_iter(&rows(published)));
}

#[test]
fn the_table_of_ships_leaves_out_other_files() {
    let folder = Folder::new();
    folder.output("convert weekender a.rle; convert sir-robin b.mc; convert pulsar c.rle");
    folder.write("notes.txt", "not a pattern");
    let table = example("ship-speeds", &[folder.root().to_str().unwrap()]);
    assert_eq!(rows(&table)[1..], ["a.rle 7 2c/7 orthogonal", "b.mc 6 (2,1)c/6 oblique"]);
}

#[test]
fn the_glider_works_in_the_256_rules_between_its_least_and_its_greatest() {
    let listing = example("glider-rules", &[]);
    let rules: BTreeSet<&str> = listing.lines().collect();
    assert_eq!(rules.len(), 256);
    let within = |part: &str, least: &str, greatest: &str| {
        least.chars().all(|c| part.contains(c)) && part.chars().all(|c| greatest.contains(c))
    };
    for (births, survivals) in rules.iter().map(|rule| rule.split_once('/').unwrap()) {
        assert!(within(births, "B3", "B3678") && within(survivals, "S23", "S0235678"));
    }
}

#[test]
fn the_longest_lived_in_3x3_is_the_r_pentomino_or_becomes_it() {
    let found = example("longest-lived", &[]);
    let (lifespan, rle) = found.strip_prefix("lifespan ").unwrap().split_once('\n').unwrap();
    let head_start = lifespan.parse::<u32>().unwrap() - 1103;
    let folder = Folder::new();
    folder.write("best.rle", rle);
    let later = format!("load best.rle; step {}; pop", head_start + 821);
    assert_eq!(folder.output(&later), "319", "the R-pentomino's peak");
}

#[test]
fn the_rust_example_reports_the_ash() {
    let mut output = Vec::new();
    ash::report("r-pentomino", &mut output).unwrap();
    let lines = rows(&String::from_utf8(output).unwrap());
    assert_eq!(lines[..3], ["settles at generation 1103 into:", "8 block", "6 glider"]);
    // It is 549755813837 wide at 2^40, and gliders leave both ways at c/4.
    let width = (1u128 << 99) - (1 << 39) + 549_755_813_837;
    assert_eq!(lines.last(), Some(&format!("at generation 2^100 it is {width} cells wide")));
}
