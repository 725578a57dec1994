//! Finding, identifying and searching in rules with more states.

use std::collections::BTreeMap;

use lifeleap::query::FindOptions;
use lifeleap::{Point, Universe};

use super::naive::{Dice, rectangle};
use super::{pattern_of, rule};
use crate::program::{Folder, failure, json, output};

#[test]
fn a_find_matches_states_as_a_comparison_of_every_place_does() {
    let cells = Dice(3).soup(90, 6);
    let haystack = Universe::new(pattern_of(&cells), rule("/2/6")).unwrap();
    let mut options = FindOptions::default();
    (options.embedded, options.phase) = (true, Some(0));
    options.transform = Some(lifeleap::Symmetry::Identity);
    for states in [[1, 1], [1, 3], [4, 1], [5, 2]] {
        let needle = [((0, 0), states[0]), ((2, 1), states[1])];
        let is_copy = |(x, y): &(i64, i64)| {
            needle.iter().all(|((dx, dy), state)| cells.get(&(x + dx, y + dy)) == Some(state))
        };
        let expected: Vec<Point> =
            rectangle(-45, -45, 90, 90).filter(is_copy).map(Point::from).collect();
        let found = haystack.find(&pattern_of(&needle.into()), &options).unwrap().matches;
        assert!(!expected.is_empty());
        assert_eq!(found.into_iter().map(|it| it.position).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_find_and_a_replacement_tell_a_ship_from_other_states_in_its_shape() {
    let start = "rule /2/3; load AB3.BA3.2A$AB3.BA3.2A!";
    assert_eq!(output(&format!("{start}; find AB$AB! --count")), "2");
    let replaced = output(&format!("{start}; replace AB$AB! B$!; pop --state 2; pop"));
    assert!(replaced.ends_with("2\n6"), "{replaced}");
}

#[test]
fn analyses_ignore_the_marks() {
    let start = "rule LifeHistory --states; paste glider 0 0; set 9 0 --state 4; step 40";
    assert_eq!(output(&format!("{start}; find glider --count")), "1");
    assert_eq!(output(&format!("{start}; speed")), "c/4 diagonal");
    assert_eq!(json(&format!("{start}; settle"))["census"][0]["name"], "glider");
    assert_eq!(json(&format!("{start}; search --seed a --range 0..1"))["rule"], "B3/S23");
}

#[test]
fn a_search_adds_up_what_settle_says_of_each_soup() {
    for name in ["23/3/4", "Bosco's Rule"] {
        let (mut expected, mut longest) = (BTreeMap::<String, u64>::new(), 0);
        for number in 0..12 {
            let ash = json(&format!("rule \"{name}\"; soup --seed s{number}; settle"));
            for tally in ash["census"].as_array().unwrap() {
                let count: u64 = tally["count"].to_string().trim_matches('"').parse().unwrap();
                *expected.entry(tally["apgcode"].to_string()).or_default() += count;
            }
            longest = longest.max(ash["lifespan"].as_str().unwrap().parse::<u64>().unwrap());
        }
        let found = json(&format!("search --rule \"{name}\" --seed s --range 0..12"));
        let census = found["census"].as_array().unwrap().iter().map(|tally| {
            let count = tally["count"].to_string().trim_matches('"').parse().unwrap();
            (tally["apgcode"].to_string(), count)
        });
        assert!(!expected.is_empty(), "{name}");
        assert_eq!(census.collect::<BTreeMap<_, _>>(), expected, "{name}");
        assert_eq!(found["longest"][0]["lifespan"], longest.to_string(), "{name}");
    }
}

#[test]
fn a_search_keeps_the_states_of_a_list_and_resumes_in_a_rule_file() {
    let folder = Folder::new();
    folder.write("list", "AB$AB!\nBA$BA!\n");
    let found = folder.json("search --rule /2/3 --patterns list --haul haul");
    assert_eq!(found["census"][0]["apgcode"], "xq1_03_3");
    assert!(folder.read("haul").contains("@RULE g3b2s\n"));

    folder
        .write("Fading.table", "n_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n111112\n");
    let search = |end: u64| {
        let commands = format!("search --rule Fading --seed s --range 0..{end} --checkpoint kept");
        folder.run(&["--rules", ".", "--json", "-c", &commands]).objects().remove(0)
    };
    search(1);
    assert_eq!(search(2)["soups"].to_string().trim_matches('"'), "2");
    assert!(failure("search --rule WireWorld --haul h").contains("only B/S and Generations"));
    assert!(failure("search --rule R2,C0,S,B0").contains("has B0"));
}

#[test]
fn a_board_settles_and_says_why_it_has_no_census() {
    let text = output("rule /2/3:T9,8; paste brain-ship 0 0; settle");
    assert!(text.contains("lifespan:   0") && text.contains("needs the infinite plane"), "{text}");
}

#[test]
fn an_explosion_is_given_up_early() {
    let found = json("rule /2/3; soup --seed a --size 200x200; identify");
    assert!(found["searched_to"].as_str().unwrap().parse::<u64>().unwrap() < 2000, "{found}");
}

#[test]
fn an_explosion_is_not_run_for_a_huge_claimed_period() {
    let said = failure("rule 345/2/4; soup --seed a --size 40; identify --period 10^12");
    assert!(said.contains("still grows"), "{said}");
    let ship =
        Folder::new().pipe(&["speed", "-", "--period", "10^12"], "x=2,y=2,rule=/2/3\n2A$2B!");
    assert_eq!(ship.output(), "c orthogonal");
}

#[test]
fn clocks_have_a_common_period_that_is_too_long_to_run() {
    // A ring has a period of its length. The stray tail is gone after one generation.
    let halves = [5, 7, 11, 13, 17, 19, 23, 29, 31];
    let rings = halves.map(|half| format!(".BA{}C$C{}.C$.{}C3$", half - 3, half - 1, half - 1));
    let clocks = format!("x = 0, y = 0, rule = WireWorld\n{}B!", rings.concat());
    let period = (2 * halves.iter().product::<u64>()).to_string();
    let ask = |words: &str| {
        let words: Vec<&str> = words.split(' ').collect();
        Folder::new().pipe(&words, clocks.as_str())
    };
    let found = ask("--json identify -").objects().remove(0);
    assert_eq!((&found["period"], &found["starts_at"]), (&period.as_str().into(), &"1".into()));
    assert_eq!(found["parts"].as_array().unwrap().len(), halves.len() + 1);
    // A wire's cells change their states, and never die.
    let cells = 2 * halves.iter().sum::<u64>() + 1;
    let samples = ask("--json growth -").objects().remove(0)["samples"].clone();
    assert_eq!(samples[33]["population"], cells.to_string(), "{samples}");
    assert!(ask("settle -").output().starts_with("lifespan:   1\n"));
    assert!(ask(&format!("speed - --period {period}")).failure().contains("only at generation 1"));
    assert!(ask(&format!("speed - --at 1 --period {period}")).output().contains(&period));
    assert!(ask("speed - --at 1 --period 10^12").failure().contains("does not repeat"));
}

#[test]
fn growth_samples_of_ash_are_those_of_a_run() {
    for seed in ["a0", "a1", "a2"] {
        let soup = format!("rule Frogs; soup --seed {seed}");
        for sample in json(&format!("{soup}; growth --max 5001"))["samples"].as_array().unwrap() {
            let generation = sample["generation"].as_str().unwrap();
            assert_eq!(sample["population"], output(&format!("{soup}; pop --at {generation}")));
        }
    }
}

#[test]
fn a_ship_has_its_own_speed_on_a_torus() {
    for (ship, side, period) in [("brain-butterfly", 20, 4), ("brain-ship", 9, 1), ("bug", 40, 6)] {
        let on_the_plane = output(&format!("load {ship}; speed"));
        // Some of these generations lie across an edge.
        for at in [0, 17, 24, 40] {
            let on_torus = format!("load {ship}; board {side}x{side} wrap; step {at}; speed");
            assert_eq!(output(&on_torus), on_the_plane, "{on_torus}");
            assert_eq!(output(&format!("{on_torus} --period {period}")), on_the_plane);
        }
    }
    let opposed = json("load 'x=0,y=0,rule=/2/3:T12,12 AB$AB5$BA$BA!'; identify");
    assert_eq!((&opposed["kind"], &opposed["period"]), (&"oscillator".into(), &"12".into()));
    // Only the states tell its phases apart.
    let clock = json("load 'x=0,y=0,rule=WireWorld:T20,20 .BA2C$C4.C$.4C!'; identify");
    assert_eq!((&clock["kind"], &clock["period"]), (&"oscillator".into(), &"10".into()));
}
