//! `soup`, `search` and `merge`.

use std::process::Command;

use lifeleap::{Rect, Soup};
use serde_json::Value;

use super::*;
use crate::golly::found_or_skipped;
use crate::program::{self, Folder, PROGRAM, failure, json, output, run};

fn search(range: &str) -> Value {
    json(&format!("search --seed lifeleap --range {range}"))
}

fn count_of(result: &Value, apgcode: &str) -> u64 {
    let entry =
        result["census"].as_array().unwrap().iter().find(|entry| entry["apgcode"] == apgcode);
    entry.map_or(0, |entry| entry["count"].as_u64().unwrap())
}

const COMMONEST: [&str; 10] = [
    "xs4_33", "xp2_7", "xs6_696", "xq4_153", "xs7_2596", "xs5_253", "xs6_356", "xs4_252",
    "xs8_6996", "xs7_25ac",
];

#[test]
fn a_soup_with_no_size_is_catagolues() {
    let top = Soup::new("lifeleap0").pattern().unwrap().crop(&Rect::new(0, 0, 16, 2)).unwrap();
    assert_eq!(oracle::cells_of(&top), cells("o2b2obo4bobobo$b4o2b5ob2o!"));
    assert_eq!(json("load 3o!; step 5; soup --seed lifeleap0; info")["generation"], "0");
    assert_eq!(output("load 3o!; soup --seed lifeleap0; pop; undo; pop"), "128\n3");
}

#[test]
fn a_larger_soup_has_its_size_and_density() {
    let said = output("soup --size 300x201 --density 30% --seed a; bbox; pop");
    let (bounds, population) = said.split_once('\n').unwrap();
    // That is 18,090 cells, give or take 112. The exact number must never change.
    assert!(population.parse::<i64>().unwrap().abs_diff(18_090) < 450);
    assert_eq!((bounds, population), ("0 0 300 201", "17940"));
    assert_ne!(output("soup --size 300x201 --density 30% --seed b; pop"), population);
    assert_eq!(output("soup --size 33 --density 1; pop; soup --density 0; pop"), "1089\n0");
    assert_eq!(output("rule B3/S23:T21,10; soup --size 21x10 --density 1; pop"), "210");
}

#[test]
fn a_made_up_seed_is_shown_and_gives_the_same_soup_again() {
    let first = run(&["-c", "soup; cells"]);
    let seed = first.stderr.trim_end().rsplit(' ').next().unwrap();
    assert_eq!(output(&format!("soup --seed {seed}; cells")), first.output());
}

#[test]
fn senseless_soups_and_searches_are_refused() {
    assert!(failure("soup --size 10^6").contains("limit of 65536x65536"));
    assert!(failure("soup --size 0x5").contains("at least 1"));
    assert!(failure("rule B3/S23:T20,20; search").contains("--rule B3/S23"));
    assert!(failure("search --max 2^40").contains("2^28"));
    assert!(run(&["soup", "--density", "50"]).stderr.contains("not a density"));
    assert!(run(&["search", "--range", "9..3"]).stderr.contains("FIRST below END"));
}

#[test]
fn five_thousand_soups_have_the_published_census() {
    let folder = Folder::new();
    let first = search("0..1000");
    assert_eq!(
        COMMONEST.map(|code| count_of(&first, code)),
        [6779, 6150, 3563, 1933, 1044, 956, 693, 203, 191, 72]
    );
    assert_eq!((&first["objects"], first["census"].as_array().unwrap().len()), (&21703.into(), 24));
    folder.write("both.json", format!("{first}\n{}", search("1000..5000")));
    let all = folder.json("merge both.json");
    assert_eq!(all["objects"], 107_999);
    let shares = [30.9, 28.6, 16.3, 8.9, 4.8, 4.5, 3.1, 0.99, 0.93, 0.32];
    for (code, share) in COMMONEST.into_iter().zip(shares) {
        let tolerance = if share < 1.0 { 0.005 } else { 0.05 };
        assert!((count_of(&all, code) as f64 / 1079.99 - share).abs() <= tolerance, "{code}");
    }
}

#[test]
fn a_search_agrees_with_settling_each_soup() {
    for rule in ["B3/S23", "B36/S23", "B3/S2-i34q", "B012346/S01"] {
        let result = json(&format!("search --seed s --range 0..24 --rule {rule}"));
        let (mut lifespans, mut objects) = (Vec::new(), 0);
        for seed in (0..24).map(|number| format!("s{number}")) {
            let found = settle(
                &Universe::new(Soup::new(&seed).pattern().unwrap(), rule.parse().unwrap()).unwrap(),
            );
            objects += found.census.iter().map(|tally| tally.count).sum::<u64>();
            lifespans.push((found.lifespan.unwrap(), seed));
        }
        lifespans.sort_by(|one, other| other.0.cmp(&one.0));
        let record = |(lifespan, seed): &(lifeleap::Int, String)| serde_json::json!({"seed": seed, "lifespan": lifespan.to_string()});
        assert_eq!(
            result["longest"],
            lifespans[..10].iter().map(record).collect::<Value>(),
            "{rule}"
        );
        assert_eq!(result["objects"], objects, "{rule}");
    }
}

#[test]
fn a_rare_object_comes_with_its_seed() {
    let said = output("search --seed n_GcpqZ62YqD --range 3310086450..3310086460");
    let line = said.lines().find(|line| line.contains("xp46_033y133zzzckgsxsgkczz0cc")).unwrap();
    assert!(line.ends_with(" n_GcpqZ62YqD3310086454"), "{line}");
}

#[test]
fn a_soup_that_does_not_settle_is_reported() {
    let result = json("search --seed s --range 0..2 --rule B2/S --max 5000");
    assert_eq!(
        (&result["soups"], &result["unsettled"]),
        (&2.into(), &serde_json::json!(["s0", "s1"]))
    );
    assert_eq!(
        json("search --seed lifeleap --range 0..2 --max 800")["unsettled"],
        serde_json::json!(["lifeleap1"])
    );
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let on = |threads| {
        run(&["--json", "--threads", threads, "search", "--seed", "t", "--range", "5..150"])
            .output()
    };
    assert_eq!(on("1"), on("3"));
}

#[test]
fn merging_gives_what_one_search_would() {
    let folder = Folder::new();
    for (name, range) in [("a", "0..30"), ("b", "30..50"), ("c", "50..90"), ("d", "45..55")] {
        folder.write(name, search(range).to_string());
    }
    folder.write("ends", folder.json("merge c a").to_string());
    assert_eq!(folder.json("merge ends")["ranges"].as_array().unwrap().len(), 2);
    assert_eq!(folder.json("merge ends b"), search("0..90"));

    assert!(folder.failure("merge a b d").contains("d: the soups 45..50 overlap"));
    folder.write("other", json("search --seed other --range 100..101").to_string());
    assert!(folder.failure("merge a other").contains("same seed"));
    folder.write("cut", &folder.read("b")[..100]);
    assert!(folder.failure("merge a cut").contains("cut:1:100: the result is cut short"));
    folder.write("empty", "");
    assert!(folder.failure("merge a empty").contains("empty: it is empty"));
    folder.write("wrong", json("pop").to_string());
    assert!(folder.failure("merge wrong").contains("not the result of a search"));
}

/// Runs the recipe as the manual prints it, with smaller ranges.
#[test]
fn the_recipe_for_gnu_parallel_works() {
    let version = Command::new("parallel").arg("--version").output().ok();
    if found_or_skipped("GNU parallel", version.filter(|said| said.stdout.starts_with(b"GNU")))
        .is_none()
    {
        return;
    }
    let manual = include_str!("../../../docs/analysis.md");
    let recipe = manual.split("```sh\n").find(|block| block.starts_with("seq ")).unwrap();
    let recipe = recipe.split("```").next().unwrap().replace("100000", "10").replace("0 99", "0 5");
    let folder = Folder::new();
    let mut shell = assert_cmd::Command::new("sh");
    shell.args(["-ec", &recipe.replace("lifeleap ", &format!("'{PROGRAM}' "))]);
    program::Outcome::of(shell.current_dir(folder.root()).env("HOME", folder.root())).output();
    assert_eq!(folder.json("merge total.json"), json("search --seed mine_ --range 0..60"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_totals_so_far() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    // The signal may come before the first soup is done, so wait longer until one is.
    for wait in (0..8).map(|doublings| std::time::Duration::from_millis(100 << doublings)) {
        let mut command = program::with_default_signals(PROGRAM);
        command.args(["--json", "-c", "pop; search --seed lifeleap --range 7..10^12"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        lines.next().unwrap().unwrap();
        std::thread::sleep(wait);
        program::interrupt(&child);
        let partial =
            lines.next().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        assert_eq!(program::shell_status(child.wait().unwrap()), Some(130));
        if let Some(partial) = partial
            && let Some(end) = partial["ranges"][0]["end"].as_str()
        {
            return assert_eq!(partial, search(&format!("7..{end}")));
        }
    }
    panic!("no soup was ever finished");
}
