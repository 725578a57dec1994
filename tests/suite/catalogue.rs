//! The built-in patterns: each is run, to check what its entry claims.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use lifeleap::{Int, Pattern, Rect, Universe};
use serde_json::Value;

use crate::program::{Folder, failure, json, output};

static ENTRIES: LazyLock<Vec<Value>> =
    LazyLock::new(|| json("patterns")["patterns"].as_array().unwrap().clone());

/// The entries that `select` takes, of which there must be some.
fn entries(select: impl Fn(&Value) -> bool) -> Vec<&'static Value> {
    let selected: Vec<_> = ENTRIES.iter().filter(|entry| select(entry)).collect();
    assert!(!selected.is_empty());
    selected
}

fn text<'a>(entry: &'a Value, field: &str) -> &'a str {
    entry[field].as_str().unwrap_or_else(|| panic!("{entry} has no {field}"))
}

fn number(entry: &Value, field: &str) -> i64 {
    text(entry, field).parse().unwrap()
}

fn open(entry: &Value) -> Universe {
    Universe::load(text(entry, "name")).unwrap()
}

fn at(universe: &Universe, generation: i64) -> Pattern {
    universe.advanced(generation).unwrap().pattern().clone()
}

/// Each fraction of the claimed period that would bring a whole displacement, the least first.
fn candidate_periods(entry: &Value) -> impl Iterator<Item = (i64, i64, i64)> {
    let [period, dx, dy] = ["period", "dx", "dy"].map(|field| number(entry, field));
    let divides_all = move |parts: &i64| [period, dx, dy].iter().all(|n| n % parts == 0);
    (1..=period)
        .rev()
        .filter(divides_all)
        .map(move |parts| (period / parts, dx / parts, dy / parts))
}

fn ask_of_all(query: &str, entries: &[&Value]) -> Vec<Value> {
    let names = entries.iter().map(|entry| text(entry, "name"));
    let arguments: Vec<&str> = ["--json", query].into_iter().chain(names).collect();
    let answers = Folder::new().run(&arguments).objects();
    assert_eq!(answers.len(), entries.len());
    answers
}

#[test]
fn every_file_is_built_in_and_loads_by_its_path_too() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("patterns");
    let listing = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut on_disk = BTreeSet::new();
    for path in listing(&root).filter(|path| path.is_dir()).flat_map(|folder| listing(&folder)) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let [file, built_in] = [path.to_str().unwrap(), &name].map(|s| Universe::load(s).unwrap());
        assert!(file.pattern().same_cells(built_in.pattern()).unwrap(), "{name}");
        on_disk.insert(name);
    }
    assert_eq!(on_disk, ENTRIES.iter().map(|entry| text(entry, "name").to_owned()).collect());
    assert!(on_disk.len() >= 100);
}

#[test]
fn every_entry_claims_what_its_kind_calls_for() {
    for entry in ENTRIES.iter() {
        let claims = ["period", "apgcode", "gain", "lifespan"].map(|field| !entry[field].is_null());
        let moves = claims[0] && (number(entry, "dx"), number(entry, "dy")) != (0, 0);
        let is_right = match (text(entry, "kind"), claims) {
            ("still-life", [true, true, false, false]) => !moves && number(entry, "period") == 1,
            ("oscillator", [true, true, false, false]) => !moves && number(entry, "period") > 1,
            ("spaceship", [true, true, false, false]) => moves,
            ("gun", [true, false, true, false]) => !moves,
            ("puffer" | "rake", [true, false, true, false]) => moves,
            ("methuselah" | "board", [false, false, false, true]) => true,
            ("board", [true, false, false, false]) => true,
            ("breeder" | "spacefiller" | "machine", [false, false, false, false]) => true,
            ("reflector" | "converter" | "conduit", [false, false, false, false]) => {
                !entry["repeat_time"].is_null()
            }
            _ => false,
        };
        assert!(is_right, "{entry}");
        let universe = open(entry);
        assert_eq!(universe.rule().to_string().split(':').next(), entry["rule"].as_str());
        assert_eq!(universe.description().comments, [text(entry, "description")]);
    }
}

#[test]
fn periodic_patterns_return_after_their_period_and_no_sooner() {
    for entry in entries(|entry| !entry["period"].is_null() && entry["gain"].is_null()) {
        let universe = open(entry);
        let first_return = candidate_periods(entry).find(|&(period, dx, dy)| {
            at(&universe, period).same_cells(&universe.pattern().shift(dx, dy)).unwrap()
        });
        assert_eq!(first_return, candidate_periods(entry).last(), "{entry}");
    }
}

#[test]
fn guns_puffers_and_rakes_have_their_period_and_gain() {
    for entry in entries(|entry| !entry["gain"].is_null()) {
        let [period, dx, dy, gain] = ["period", "dx", "dy", "gain"].map(|name| number(entry, name));
        // Late enough for every seed to have become its engine, and every trail to be regular.
        let periods = 8000 / period;
        let late = open(entry).advanced(periods * period).unwrap();
        let around_engine = Rect::new(periods * dx - 70, periods * dy - 70, 140, 140);
        let engine = late.pattern().crop(&around_engine).unwrap();
        assert!(!engine.is_empty(), "{entry}");
        let first_return = candidate_periods(entry).find(|&(period, dx, dy)| {
            let moved_back = at(&late, period).shift(-dx, -dy);
            moved_back.crop(&around_engine).unwrap().same_cells(&engine).unwrap()
        });
        assert_eq!(first_return, Some((period, dx, dy)), "{entry}");
        // Six periods bring the blinkers and pulsars of a trail back to their phase.
        let gained = at(&late, 6 * period).population() - late.pattern().population();
        assert_eq!(gained, 6 * gain, "{entry}");
    }
}

#[test]
fn breeders_and_spacefillers_grow_quadratically() {
    for entry in entries(|entry| ["breeder", "spacefiller"].contains(&text(entry, "kind"))) {
        let universe = open(entry);
        let start = 256 * i64::try_from(&universe.pattern().bounds().unwrap().width).unwrap();
        let early = universe.advanced(start).unwrap();
        let [early, late] = [0, 3 * start].map(|more| at(&early, more).population());
        assert!(&early * 12 < late && late < &early * Int::from(20), "{entry}: {early}, {late}");
    }
}

#[test]
fn methuselahs_settle_when_they_claim() {
    let claims = entries(|entry| !entry["lifespan"].is_null());
    for (claim, found) in claims.iter().zip(ask_of_all("settle", &claims)) {
        assert_eq!(found["lifespan"], claim["lifespan"], "{claim}");
        assert_eq!(found["population"], claim["final_population"], "{claim}");
    }
}

#[test]
fn objects_have_their_apgcode_and_are_recognised_by_it() {
    let claims = entries(|entry| !entry["apgcode"].is_null());
    for (claim, found) in claims.iter().zip(ask_of_all("identify", &claims)) {
        assert_eq!(found["apgcode"], claim["apgcode"], "{claim}");
        assert_eq!(found["name"], claim["title"], "{claim}");
    }
}

#[test]
fn a_gun_is_named_by_its_cells_and_not_by_how_it_grows() {
    let name = |commands| json(&format!("load gosper-gun; {commands}; identify"))["name"].clone();
    assert_eq!(name("step 7; transform rot90; shift 5 2^70"), "Gosper glider gun");
    assert_eq!(name("goto 1000"), "Gosper glider gun");
    assert_eq!(name("paste block -20 -20"), Value::Null);
}

#[test]
fn a_name_carries_over_to_a_rule_in_which_the_object_runs_alike() {
    assert_eq!(json("identify glider --rule HighLife")["name"], "glider");
    // In Seeds the duoplet swaps its diagonals; here it could not.
    assert_eq!(json("identify 'o$bo!' --rule B2/S")["name"], "duoplet");
    assert_eq!(json("identify 'o$bo!' --rule B3/S1")["name"], Value::Null);
}

#[test]
fn each_name_and_alias_finds_its_own_pattern_however_it_is_written() {
    for entry in ENTRIES.iter() {
        let aliases = entry["aliases"].as_array().unwrap().iter();
        for name in aliases.chain([&entry["name"], &entry["title"]]).map(|n| n.as_str().unwrap()) {
            for written in [name.to_uppercase().replace('-', " "), name.replace([' ', '-'], "")] {
                let found = Universe::load(&written).unwrap();
                assert_eq!(found.description().name.as_deref(), entry["title"].as_str());
            }
        }
    }
}

#[test]
fn a_near_miss_gets_a_suggestion() {
    assert!(failure("load glidr").contains("did you mean `glider`?"));
    assert!(failure("load gosper").contains("`gosper-gun`"));
    assert!(failure("load acorn.rle").contains("did you mean `acorn`?"));
    assert!(failure("load zzzzzz").contains("`patterns` lists"));
}

#[test]
fn a_file_wins_over_a_built_in_name_but_a_folder_does_not() {
    let folder = Folder::new();
    folder.write("glider", "3o!");
    fs::create_dir(folder.path("acorn")).unwrap();
    assert_eq!(folder.output("pop glider acorn"), "3\n7");
}

#[test]
fn a_built_in_pattern_brings_its_own_rule() {
    assert_eq!(output("load bomber; rule; load glider; rule"), "B36/S23\nB3/S23");
}

#[test]
fn the_search_looks_at_names_behaviour_and_credits() {
    let names = |words: &str| -> Vec<String> {
        let listing = output(&format!("patterns {words}"));
        listing.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
    };
    assert_eq!(names("fish hook"), ["eater-1"]);
    assert_eq!(
        names("period 3"),
        ["pulsar", "caterer", "jam", "brain-p3", "25p3h1v0.1", "dart", "turtle", "board-pulsar"]
    );
    assert_eq!(names("c/10"), ["copperhead", "fireship"]);
    assert_eq!(names("josh ball"), ["loafer"]);
    assert_eq!(names("rakes"), ["space-rake", "backrake"]);
    assert!(names("zzzzzz").is_empty());
}
