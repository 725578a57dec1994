//! The tools for building patterns.

mod brute_force;
mod circuits;
mod objects;
mod states;

use std::path::Path;

use serde_json::Value;

use crate::program::{Folder, Outcome, failure, json, lifeleap, output, run};

#[test]
fn every_case_in_the_table_gives_its_answer() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/workbench");
    let rows: Vec<&str> = include_str!("../../data/workbench/cases.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 9);
    for row in rows {
        let (arguments, expected) = row.split_once('\t').unwrap();
        let words = shell_words::split(arguments).unwrap();
        let said = Outcome::of(lifeleap().current_dir(&folder).args(words)).output();
        match serde_json::from_str(expected) {
            Ok(Value::Object(fields)) => {
                let found: Value = serde_json::from_str(&said).unwrap();
                assert!(
                    fields.iter().all(|(name, value)| found[name] == *value),
                    "{arguments}: {said}"
                );
            }
            _ => assert_eq!(said, expected, "{arguments}"),
        }
    }
}

#[test]
fn until_leaps_over_long_waits_and_lands_on_the_same_event() {
    // The gliders meet 4 generations later for each cell that both start further back.
    let crash = "paste glider 0 0; paste glider 9 10 --transform rot180";
    for condition in ["--below 10", "--above 10", "--changes 4,4,4,4"] {
        let at = |start: &str| {
            json(&format!("{crash}; {start}; until {condition} --max 2^40"))["generation"].clone()
        };
        let (near, far) = (at("rewind 40"), at("rewind 40+10^9"));
        let number = |value: &Value| value.as_str().map(|text| text.parse::<i64>().unwrap());
        assert_eq!(number(&far), Some(number(&near).unwrap() + 1_000_000_000), "{condition}");
    }
    let block =
        "paste glider 0 0; paste glider 2^70+9 2^70+10 --transform rot180; until --below 10";
    assert!(output(block).len() > 20);
    // The gun keeps changing next to the region, but always in the same way.
    let beside_gun = "load gosper-gun; paste lwss 10^9 -20; until --changes 0,-20,5,5";
    assert_eq!(output(beside_gun), "1999999991");
}

#[test]
fn until_says_whether_it_never_happens_and_changes_nothing() {
    assert_eq!(
        output("load r-pentomino; until --above 319; until --finds pulsar; pop"),
        "never\nnever\n5"
    );
    assert_eq!(output("load gosper-gun; until --below 36"), "never");
    assert_eq!(output("load glider; board 8x8 wrap; until --below 5"), "never");
    assert_eq!(output("load acorn; until --below 1 --max 100; pop"), "not up to generation 100\n7");
    assert_eq!(json("load glider; until --changes -9,-9,2,2")["generation"], Value::Null);
    assert_eq!(output("load diehard; until --below 1; undo; pop"), "130\n7");
    assert!(failure("until").contains("nothing to wait for"));
    assert!(failure("until --above 1 --below 2").contains("cannot be used with"));
}

#[test]
fn an_envelope_reaches_any_distance_and_can_be_stored() {
    let population =
        |commands: &str| json(commands)["population"].as_str().unwrap().parse::<i128>().unwrap();
    let [first, second] = [400, 404].map(|time| population(&format!("envelope {time} glider")));
    assert_eq!(
        population("envelope 400+4*10^30 glider"),
        first + (second - first) * 10i128.pow(30)
    );
    let [first, second] =
        [4000, 4004].map(|time| population(&format!("envelope {time} r-pentomino")));
    assert_eq!(
        population("envelope 4000+4*10^9 r-pentomino"),
        first + (second - first) * 10i128.pow(9)
    );
    let stored = output("load block; envelope 1 blinker --store cross; pop @cross; undo; pop");
    assert!(stored.ends_with("5\n4"), "{stored}");
}

#[test]
fn diff_counts_what_was_added_and_removed() {
    let found = json("load block; store a; set 5 6; set 7 6; unset 0 0; diff @a");
    assert_eq!([&found["differences"], &found["added"], &found["removed"]], ["3", "2", "1"]);
    assert_eq!(output("diff block beehive"), "6 cells differ in 0,0,4,3: 4 added, 2 removed");
    assert_eq!(output("diff block block"), "no differences");
}

#[test]
fn replace_works_on_the_tree() {
    let stream = "load gosper-gun; goto 30*2^60; erase --region -9,-9,60,60";
    let gliders: i128 = output(&format!("{stream}; find glider --count")).parse().unwrap();
    assert_eq!(output(&format!("{stream}; replace glider block; pop")), (4 * gliders).to_string());
}

#[test]
fn edits_and_analyses_take_a_region() {
    let pair = "paste glider 0 0; paste '4o$o!' 20 10";
    assert_eq!(output(&format!("{pair}; store g --region 0,0,5,5; pop @g; pop")), "5\n10");
    assert_eq!(output(&format!("{pair}; speed --region 0,0,5,5")), "c/4 diagonal");
    assert_eq!(json(&format!("{pair}; identify --region 0,0,5,5"))["name"], "glider");
    assert_eq!(json(&format!("{pair}; settle --region 0,0,5,5"))["population"], "5");
    let turned = format!("{pair}; transform rot90 --region 20,10,4,2; cells --region 9,0,99,99");
    assert_eq!(output(&turned), "21 9\n22 9\n22 10\n22 11\n22 12");
    let back = "transform rot90 --region 20,10,5,2; transform rot270 --region 21,9,2,5";
    assert_eq!(output(&format!("{pair}; store a; {back}; diff @a")), "no differences");
}

#[test]
fn a_newcomers_slips_are_understood() {
    for (word, command) in [("period", "identify"), ("apgcode", "identify"), ("census", "settle")] {
        assert!(failure(word).contains(&format!("did you mean `{command}`")), "{word}");
        assert!(run(&[word, "glider"]).stderr.contains(&format!("`{command}`")), "{word}");
    }
    assert_eq!(output("load gosper-gun; crop --region -1 0 3 1,000; pop"), "4");
    assert_eq!(run(&["pop", "--region", "0", "0", "2", "20", "gosper-gun"]).output(), "4");
    assert!(failure("load https://example.org/glider.rle").contains("download it first"));
}

#[test]
fn a_region_in_four_words_is_joined_except_in_the_arguments_of_a_script() {
    let folder = Folder::new();
    folder.write("run", "3o!");
    folder.write("echo.lua", "print(table.concat({...}, ' '))");
    let region = "--region 0 0 2 1";
    for (command, expected) in [("pop run", "2"), ("run echo.lua", region)] {
        let line = format!("{command} {region}");
        assert_eq!(folder.output(&line), expected);
        assert_eq!(folder.run(&line.split(' ').collect::<Vec<&str>>()).output(), expected);
    }
    assert_eq!(folder.output(&format!("RUN echo.lua {region}")), region);
    assert_eq!(folder.output(&format!("load run; store run {region}; pop @run")), "2");
    assert_eq!(folder.output(&format!("load run; expect pop {region} = 2")), "");
}

#[test]
fn the_rules_between_two_are_listed_whole_or_sampled() {
    let lines = |commands: &str| output(commands).lines().map(String::from).collect::<Vec<_>>();
    let whole = lines("rules B3/S23 B3678/S0235678");
    let mut by_running =
        lines(&format!("run '{}/examples/glider-rules.lua'", env!("CARGO_MANIFEST_DIR")));
    assert_eq!([&whole[0], &whole[255]], ["B3/S23", "B3678/S0235678"]);
    by_running.sort();
    for mut listed in [whole, lines("rules B3/S23 B3678/S0235678 --sample 999 --seed 5")] {
        listed.sort();
        assert_eq!(listed, by_running);
    }
    assert_eq!(
        lines("rules B3/S23 B3/S123 --isotropic"),
        ["B3/S23", "B3/S1c23", "B3/S1e23", "B3/S123"]
    );
    assert_eq!(lines("rules B0/S8 B01/S8"), ["B0/S8", "B01/S8"]);
    let in_each = "lua 'local g = life.load(\"glider\"); local f = g:identify(); local n = 0 \
        for r in life.rules(f.isotropic_min_rule, f.isotropic_max_rule, {sample = 20}) do \
        if g:with_rule(r):advance(4) == g:shift(1, 1) then n = n + 1 end end print(n)'";
    assert_eq!(output(in_each), "20");
    assert!(failure("rules B/S B12345678/S012345678 --isotropic").contains("2^101"));
    assert!(failure("rules B36/S23 B3/S23").contains("minimum first"));
    assert!(failure("rules B2/S34H B2/S345H").contains("not an isotropic rule"));
}

#[test]
fn the_example_finds_ships_that_fly() {
    let found = output(&format!("run '{}/examples/ship-search.lua'", env!("CARGO_MANIFEST_DIR")));
    assert!(found.lines().count() >= 2, "{found}");
    for line in found.lines() {
        let [speed, _, rule, seed] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        assert_eq!(json(&format!("speed '{seed}' --rule {rule}"))["speed"], speed);
    }
}

#[test]
fn a_piped_list_reads_the_same_however_it_was_saved() {
    let answers = |list: &[u8]| Folder::new().pipe(&["--json", "pop", "-"], list).objects();
    for (list, second) in [
        ("xq4_153\n\n# a comment\n2o$\n2o!\n3o!\n", "2o$2o!"),
        ("x = 3, y = 3\nbo$2bo$3o!\nProse\n#N b\nx = 2, y = 2\n2o$\n2o!\nxp2_7\n", "line 5"),
    ] {
        let clean = answers(list.as_bytes());
        let populations: Vec<&Value> = clean.iter().map(|it| &it["population"]).collect();
        assert_eq!(populations, ["5", "4", "3"], "{list}");
        assert_eq!(clean[1]["input"], second);
        for end in ["\r", "\r\n"] {
            assert_eq!(answers(list.replace('\n', end).as_bytes()), clean, "{list}");
        }
        let wide = [0xfeff].into_iter().chain(list.encode_utf16()).flat_map(u16::to_le_bytes);
        assert_eq!(answers(&wide.collect::<Vec<u8>>()), clean, "{list}");
    }
}

#[test]
fn a_one_shot_answers_for_each_pattern_of_a_list() {
    let pop = |list: &str| Folder::new().pipe(&["pop", "-"], list);
    assert_eq!(pop("xq4_153\r\n\r\n# a comment\r\nxp2_7\r\n2o$2o!").output(), "5\n3\n4");
    let with_headers =
        "#N a\nx = 3, y = 1\n3o! Nice!\nSome prose!\n#C b!\nx = 2, y = 2\n2o$\n2o!\n";
    assert_eq!(pop(with_headers).output(), "3\n4");
    assert_eq!(pop("3o!\nThis is one pattern.\n").output(), "3");
    for list in ["nope\nxq4_153\n3o!\n", "xq4_153\nnope\n3o!\n"] {
        let outcome = pop(list);
        assert!(outcome.stdout == "5\n3\n" && outcome.stderr.contains("1 of 3"), "{outcome:?}");
    }
    let results =
        Folder::new().pipe(&["--json", "speed", "-"], "xq4_153\nxq4_6frc\nnonsense\nxp2_7\n");
    let lines: Vec<Value> =
        results.stdout.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    assert_eq!(
        [&lines[1]["input"], &lines[1]["speed"], &lines[3]["period"]],
        ["xq4_6frc", "c/2 orthogonal", "2"]
    );
    assert!(lines[2]["error"].is_string() && results.stderr.contains("1 of 4 patterns failed"));
}
