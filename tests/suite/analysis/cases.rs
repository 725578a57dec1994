//! Answers that were once wrong or missing, as a user asks for them.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::*;
use crate::golly;
use crate::program::{Outcome, json, lifeleap, output};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/identify")
}

fn data(name: &str) -> Universe {
    life(folder().join(name).to_str().unwrap())
}

/// Whether `found` has every field and item of `expected`.
fn has(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (_, Value::Object(fields)) => fields.iter().all(|(name, value)| has(&found[name], value)),
        (Value::Array(found), Value::Array(items)) => {
            found.len() == items.len()
                && found.iter().zip(items).all(|(found, item)| has(found, item))
        }
        _ => found == expected,
    }
}

#[test]
fn every_case_in_the_table_gives_its_answer() {
    let rows: Vec<&str> = include_str!("../../data/identify/cases.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 10);
    for row in rows {
        let (arguments, expected) = row.split_once('\t').unwrap();
        let words = shell_words::split(arguments).unwrap();
        let said = Outcome::of(lifeleap().current_dir(folder()).args(words)).output();
        match expected.starts_with('{') {
            true => {
                let [found, expected] =
                    [&said, expected].map(|text| serde_json::from_str(text).unwrap());
                assert!(has(&found, &expected), "{arguments}: {said}");
            }
            false => assert_eq!(said, expected, "{arguments}"),
        }
    }
}

#[test]
fn a_stored_bit_doubles_the_period_in_every_phase() {
    for generation in [0, 7, 30, 1000, 1031] {
        let found = identify(&data("gun-period-1.rle").advanced(generation).unwrap());
        assert_eq!((found.period, found.gain), (Some(60.into()), Some(10.0)), "{generation}");
        assert_eq!(listed(&found.emits.unwrap()), "xq4_153 2");
    }
}

#[test]
fn a_jump_that_explodes_is_stopped_at_the_same_place_every_time() {
    let start = data("late-explosion.rle");
    let with_threads = |count| start.in_context(&start.context().with_threads(count)).unwrap();
    let first = with_threads(1).growth(None).unwrap();
    assert!(!first.proved && first.class != lifeleap::query::GrowthClass::Bounded);
    assert_eq!(first.samples.last().unwrap().generation, 1 << 21);
    assert_eq!(with_threads(4).growth(None).unwrap(), first);
}

#[test]
fn gollys_counter_has_its_published_period() {
    let Some(folder) = golly::collection() else { return };
    let file = folder.join("Life/Oscillators/p103079214841.rle");
    let found = identify(&life(file.to_str().unwrap()));
    assert_eq!((found.period, found.proved), (Some(103_079_214_841i64.into()), true));
}

#[test]
fn gollys_stamp_collection_has_its_published_periods() {
    let Some(folder) = golly::collection() else { return };
    let file = folder.join("Life/Oscillators/DRH-oscillators.rle");
    let found = identify(&life(file.to_str().unwrap()));
    // Its comments give the longest periods, and say that one member starts late.
    assert_eq!((found.starts_at, found.proved), (Some(60.into()), true));
    let whole = found.period.unwrap();
    for period in [856, 2700, 15_240, 40_894].map(lifeleap::Int::from) {
        assert!(found.parts.iter().any(|part| part.period.as_ref() == Some(&period)), "{period}");
        assert_eq!(whole.div_mod_floor(&period).unwrap().1, 0);
    }
}

#[test]
fn a_long_code_is_cut_in_text_and_whole_in_json() {
    let whole = json("identify sir-robin")["apgcode"].as_str().unwrap().to_owned();
    assert!(whole.len() > 120);
    for commands in ["identify sir-robin", "load sir-robin; paste block 200 200; settle"] {
        let said = output(commands);
        assert!(said.contains(&whole[..20]) && said.contains('…'), "{said}");
        let mut lines = said.lines().filter(|line| line.contains(&whole[..20]));
        assert!(lines.all(|line| line.chars().count() <= 120), "{said}");
    }
    assert_eq!(json("settle sir-robin")["census"][0]["apgcode"], whole);
}

#[test]
fn gollys_long_periods_are_the_published_ones() {
    let Some(folder) = golly::collection() else { return };
    let ask = |file: &str| identify(&life(folder.join("Life").join(file).to_str().unwrap()));
    let rake = ask("Rakes/c2-Cordership-rake.rle");
    assert!(rake.is_rake());
    let emits = rake.emits.unwrap();
    assert_eq!((rake.period, emits.len(), emits[0].count), (Some(240.into()), 1, 1));
    assert!(emits[0].apgcode.starts_with("xq96_"));

    let puffer = ask("Puffers/puffer-2c5.rle");
    assert_eq!(
        (puffer.speed().unwrap().as_str(), puffer.period),
        ("2c/5 orthogonal", Some(10150.into()))
    );

    let cell = ask("Signal-Circuitry/Unit-Life-Cell-512x512.rle");
    assert!(cell.moves_apart);
    assert!(cell.parts.iter().any(|part| part.period == Some(5760.into())));
    assert!(cell.parts.iter().any(|part| part.name == Some("glider")));
}

#[test]
fn gollys_largest_guns_and_rakes_have_their_periods() {
    let Some(folder) = golly::collection() else { return };
    // The gun fires every 784 generations, but bgolly shows boats in it that come and go in twice that.
    for (file, period, count, ship) in [
        ("Guns/Cordership-gun-p784.rle", 1568, 2, "xq96_"),
        ("Rakes/weekender-distaff.rle.gz", 16982, 1, "xq4_153"),
    ] {
        let found = identify(&life(folder.join("Life").join(file).to_str().unwrap()));
        let emits = found.emits.unwrap();
        assert_eq!((found.period, emits.len(), emits[0].count), (Some(period.into()), 1, count));
        assert!(emits[0].apgcode.starts_with(ship), "{}", emits[0].apgcode);
    }
}

#[test]
fn gollys_large_guns_say_what_they_fire() {
    let Some(folder) = golly::collection() else { return };
    for (file, period, ship) in
        [("2c5-spaceship-gun-p690", 690, "xq5_"), ("7-in-a-row-Cordership-V-gun", 726, "xq96_")]
    {
        let file = folder.join(format!("Life/Guns/{file}.rle"));
        let found = identify(&life(file.to_str().unwrap()));
        let fires = found.fires.unwrap();
        assert_eq!((found.period, fires.len(), fires[0].count), (Some(period.into()), 1, 1));
        assert!(fires[0].apgcode.starts_with(ship), "{}", fires[0].apgcode);
    }
}
