//! `soup`, `search` and `merge`.

use std::process::Command;

use lifeleap::{Rect, Soup, Symmetry};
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
fn a_range_of_one_number_starts_at_zero() {
    let expected = search("0..8");
    assert_eq!([search("8"), search("2^3")], [expected.clone(), expected]);
    assert_eq!(output("lua print(life.search{seed = 'a', range = 3}.soups)"), "3");
    for range in ["0", "100-200", "many"] {
        assert!(run(&["search", "--range", range]).stderr.contains("not a range"), "{range}");
    }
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

#[test]
fn results_and_checkpoints_are_read_after_a_byte_order_mark() {
    let folder = Folder::new();
    folder.output("search --seed lifeleap --range 0..20 --checkpoint plain");
    let text = format!("\u{feff}{}", folder.read("plain").replace('\n', "\r\n"));
    let utf_16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    for bytes in [utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes), text.clone().into_bytes()] {
        folder.write("marked", bytes);
        assert_eq!(folder.json("merge marked"), folder.json("merge plain"));
        assert!(folder.failure("merge plain --haul marked").contains("holds a checkpoint"));
        assert_eq!(folder.json("search --range 0..30 --checkpoint marked")["seed"], "lifeleap");
    }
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
    let manual = include_str!("../../../docs/soups.md");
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

#[test]
fn every_symmetry_gives_the_mirror_image_of_lifelibs_soup() {
    let rows = include_str!("../../data/symmetries.tsv").lines().skip(1);
    let mut count = 0;
    for row in rows {
        let [symmetry, seed, rle] = row.split('\t').collect::<Vec<&str>>()[..] else { panic!() };
        let mut soup = Soup::new(seed);
        soup.symmetry = symmetry.into();
        let mirrored = soup.pattern().unwrap().transform(Symmetry::FlipX).unwrap();
        let corner = mirrored.bounds().unwrap();
        let moved = mirrored.shift(-corner.x, -corner.y);
        assert_eq!(oracle::cells_of(&moved), cells(rle), "{symmetry} {seed}");
        count += 1;
    }
    assert_eq!(count, 50);
}

#[test]
fn a_symmetric_soup_starts_at_the_origin_or_is_centred_on_its_grid() {
    assert_eq!(output("soup --seed x0 --symmetry d4_+2; bbox"), "0 0 32 31");
    let on = |rule: &str| output(&format!("rule {rule}; soup --seed x0 --symmetry iD8_1; pop"));
    assert_eq!(on("B3/S23:P62,62"), on("B3/S23"));
}

#[test]
fn symmetries_are_checked_and_never_mixed() {
    for command in ["soup", "search"] {
        let said = run(&[command, "--symmetry", "D4_+3"]).stderr;
        assert!(said.contains("did you mean `D4_+1`") && said.contains("D8_4"), "{said}");
    }
    assert!(failure("soup --symmetry C2_1 --size 20").contains("fixed size"));
    let folder = Folder::new();
    folder.write("plain", search("0..3").to_string());
    folder.write("turned", search("3..6 --symmetry C2_4").to_string());
    assert_eq!(folder.json("merge turned")["symmetry"], "C2_4");
    assert!(folder.failure("merge plain turned").contains("symmetry C2_4"));
}

#[test]
fn a_symmetric_search_agrees_with_settling_each_soup() {
    let settled = |number| json(&format!("soup --seed lifeleap{number} --symmetry D2_+2; settle"));
    let settled: Vec<Value> = (0..10).map(settled).collect();
    let result = search("0..10 --symmetry D2_+2");
    for code in COMMONEST {
        let expected: u64 = settled.iter().map(|ash| count_of(ash, code)).sum();
        assert_eq!(count_of(&result, code), expected, "{code}");
    }
    for record in result["longest"].as_array().unwrap() {
        let number: usize = record["seed"].as_str().unwrap()["lifeleap".len()..].parse().unwrap();
        assert_eq!(record["lifespan"], settled[number]["lifespan"]);
    }
}

#[test]
fn a_result_of_the_release_is_found_again_and_still_merges() {
    let saved = include_str!("../../data/saved/search.json");
    let found = search("0..300");
    for (field, value) in serde_json::from_str::<Value>(saved).unwrap().as_object().unwrap() {
        assert_eq!(found[field], *value, "{field}");
    }
    let folder = Folder::new();
    folder.write("old", saved);
    folder.write("new", search("300..400").to_string());
    assert_eq!(folder.json("merge old new"), search("0..400"));
}

#[test]
fn a_saved_symmetric_result_still_merges() {
    let folder = Folder::new();
    let search =
        |range: &str| json(&format!("search --seed lifeleap --symmetry D2_x --range {range}"));
    folder.write("old", include_str!("../../data/saved/search-symmetric.json"));
    folder.write("new", search("20..30").to_string());
    assert_eq!(folder.json("merge old new"), search("0..30"));
}

/// The codes are those that Catagolue has for the block-laying switch engine and the Gosper gun.
#[test]
fn what_grows_is_classified() {
    let folder = Folder::new();
    let gun = output("load gosper-gun; save -");
    folder.write("list", format!("3obo$o$3b2o$b2obo$obobo!\n3o!\n{gun}"));
    let result = folder.json("search --patterns list");
    let entry = |apgcode: &str, seed: &str| serde_json::json!({"apgcode": apgcode, "count": 1, "seeds": [seed]});
    let expected = [
        entry("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "pattern_0"),
        entry("yl30_1_5_74055a5f5e513fd2e62fb8d6117d3f03", "pattern_2"),
    ];
    assert_eq!(result["growing"], Value::from(expected.to_vec()));
    assert_eq!((&result["unsettled_count"], &result["objects"]), (&2.into(), &1.into()));

    folder.write("list", "2b3o$bo2bo$o3bo$o2bo$3o!");
    let result = folder.json("search --patterns list --rule HighLife");
    assert_eq!(result["growing"][0], entry("zz_REPLICATOR", "pattern_0"));
    // A soup that is only slow does not grow.
    assert_eq!(search("0..2 --max 800")["growing"], serde_json::json!([]));
}

#[test]
fn an_explosive_rule_is_noticed_in_the_first_soups() {
    let said = |rule| run(&["search", "--seed=s", "--range=0..4", "--max=4096", "--rule", rule]);
    let explosive = said("B3/S2356");
    assert!(explosive.stderr.contains("B3/S2356 is explosive"), "{}", explosive.stderr);
    assert!(explosive.output().contains("zz_"));
    assert_eq!(said("B3/S23").stderr, "");
}

#[test]
fn the_commands_for_a_rare_object_find_it() {
    let said = output("search --seed n_GcpqZ62YqD --range 3310086454..3310086455");
    let command = |label: &str| said.lines().find_map(|line| line.strip_prefix(label)).unwrap();
    assert_eq!(json(command("find it in the ash:"))["total"], "1");
    assert!(output(command("see it alone:")).contains("46"));
    assert!(command("watch its soup:").ends_with("soup --seed n_GcpqZ62YqD3310086454; view"));
}

#[test]
fn a_haul_has_catagolues_format() {
    let folder = Folder::new();
    let result = folder.json("search --seed lifeleap --range 0..20 --haul haul --checkpoint kept");
    let haul = folder.read("haul");
    let [heading, table, samples] = haul.split("\n\n").collect::<Vec<&str>>()[..] else { panic!() };
    assert_eq!(
        heading.split_once('\n').unwrap().1,
        "@MD5 5b9c8a24e2f9af789387e718b32b03bb\n@ROOT lifeleap\n@RULE b3s23\n@SYMMETRY C1\n@NUM_SOUPS 20\n@NUM_OBJECTS 519"
    );
    let row =
        |entry: &Value| format!("\n{} {}", entry["apgcode"].as_str().unwrap(), entry["count"]);
    let rows: String = result["census"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(table, format!("@CENSUS TABLE{rows}"));
    assert!(
        samples.starts_with("@SAMPLE_SOUPIDS\nxp2_7 0 1 ") && samples.ends_with("\nxp2_7e 13\n")
    );
    assert_eq!(samples.lines().nth(1).unwrap().split(' ').count(), 11);

    folder.json("merge kept --haul again");
    assert_eq!(folder.read("again"), haul);
    assert!(folder.failure("search --range 0..10^12 --haul no/such").contains("no/such"));
    assert!(folder.failure("search --seed 'two words' --haul haul").contains("one word"));
    assert!(folder.failure("search --haul kept --checkpoint ./kept").contains("the same file"));
    for command in ["search --range 0..1 --haul kept", "merge kept --haul kept"] {
        assert!(folder.failure(command).contains("holds a checkpoint"));
    }
    assert_eq!(folder.json("merge kept")["soups"], 20);
    assert_eq!(folder.read("haul"), haul);
}

#[test]
fn a_checkpoint_of_version_1_goes_on() {
    let saved = include_str!("../../data/saved/checkpoint-v1.json");
    let folder = Folder::new();
    folder.write("kept", saved);
    assert_eq!(folder.json("merge kept"), search("10..40 --symmetry C2_1"));
    // The saved soups are not run again, so a count that has been changed stays so.
    let options = "search --symmetry C2_1 --range 10..50 --checkpoint";
    folder.write("changed", saved.replace(r#""unsettled_count":0"#, r#""unsettled_count":7"#));
    assert_eq!(folder.json(&format!("{options} changed"))["unsettled_count"], 7);
    for _ in 0..2 {
        assert_eq!(folder.json(&format!("{options} kept")), search("10..50 --symmetry C2_1"));
    }
}

#[test]
fn a_file_that_is_not_this_searchs_checkpoint_is_left_alone() {
    let saved = include_str!("../../data/saved/checkpoint-v1.json");
    let folder = Folder::new();
    let refused = |contents: &str, options: &str, cause: &str| {
        folder.write("kept", contents);
        let said = folder.failure(&format!("search --checkpoint kept {options}"));
        assert!(said.contains(cause), "{said}");
        assert_eq!(folder.read("kept"), contents);
    };
    refused(saved, "--range 10..50", "symmetry C2_1");
    refused(saved, "--range 10..50 --symmetry C2_1 --seed other", "seed `lifeleap`");
    refused(saved, "--range 0..50 --symmetry C2_1", "the soups 10..40");
    refused(saved, "--range 10..20 --symmetry C2_1", "the soups 10..40");
    refused(&saved.replace(r#""checkpoint":1"#, r#""checkpoint":2"#), "", "version 2");
    refused(&saved.replace(r#""lifeleap1"#, r#""lifeleap991"#), "", "not one of its seeds");
    refused(&saved[..200], "", "cut short");
    refused(&search("0..2").to_string(), "", "not a checkpoint");
    refused("bo$2bo$3o!", "", "kept:1:1");
    assert!(folder.failure("search --range 0..10^12 --checkpoint no/such").contains("no/such"));
}

#[test]
fn a_search_that_is_killed_resumes_with_the_same_totals() {
    let folder = Folder::new();
    let saved_soups = || {
        let text = std::fs::read_to_string(folder.root().join("kept")).ok()?;
        // Whenever it is read, the file is whole.
        serde_json::from_str::<Value>(&text).unwrap()["soups"].as_u64()
    };
    let mut soups = 0;
    for _ in 0..2 {
        let mut command = Command::new(PROGRAM);
        command.args(["search", "--seed=lifeleap", "--range=0..10^12", "--checkpoint=kept"]);
        let mut child = command.current_dir(folder.root()).spawn().unwrap();
        while saved_soups().is_none_or(|saved| saved == soups) {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        // This is SIGKILL.
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
        assert!(saved_soups().unwrap() > soups);
        soups = saved_soups().unwrap();
    }
    let range = format!("0..{}", soups + 100);
    assert_eq!(folder.json(&format!("search --range {range} --checkpoint kept")), search(&range));
}

#[test]
fn patterns_on_standard_input_are_censused_as_soups_are() {
    let script = (0..12).map(|number| format!("soup --seed lifeleap{number}; save -"));
    let list = output(&script.collect::<Vec<String>>().join("; "));
    let mut command = assert_cmd::Command::new(PROGRAM);
    command.args(["--json", "search", "--seed", "lifeleap", "--symmetry", "my_stdin"]);
    let said = program::Outcome::of(command.write_stdin(list)).output();
    let (found, expected) = (serde_json::from_str::<Value>(&said).unwrap(), search("0..12"));
    for field in ["soups", "census", "longest"] {
        assert_eq!(found[field], expected[field], "{field}");
    }
    assert_eq!(found["symmetry"], "my_stdin");
    let first = &found["patterns"][0];
    assert_eq!(first["seed"], "lifeleap0");
    assert_eq!(
        cells(first["rle"].as_str().unwrap()),
        oracle::cells_of(&Soup::new("lifeleap0").pattern().unwrap())
    );
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let folder = Folder::new();
    let searched = |list: &[u8]| {
        folder.write("list", list);
        folder.json("search --patterns list")
    };
    let clean = searched(b"3o!\n2o$2o!\nb2o$2o$bo!\n");
    assert_eq!((&clean["soups"], &clean["objects"]), (&3.into(), &27.into()));
    let lists = [
        "3o! 2o$2o! b2o$2o$bo!",
        "x = 3, y = 1\r\n3o!\r\n\r\n#C a block!\r\nxs4_33\r\nb2o$2o$\r\nbo!\r\n#C the end\r\n",
        "x = 3, y = 1, rule = Life\r3o\rx = 2, y = 2\r2o$2o!\r#CXRLE Pos=-99999999999,5\rb2o$2o$bo!",
    ];
    for list in lists {
        assert_eq!(searched(list.as_bytes()), clean, "{list}");
        let wide = [0xfeff].into_iter().chain(list.encode_utf16()).flat_map(u16::to_le_bytes);
        assert_eq!(searched(&wide.collect::<Vec<u8>>()), clean, "{list}");
    }
}

#[test]
fn a_fault_in_a_list_is_located_and_loses_nothing() {
    let folder = Folder::new();
    let refused = |list: &str, cause: &str| {
        folder.write("list", list);
        let said = folder.failure("search --patterns list --checkpoint kept");
        assert!(said.contains(cause), "{said}");
    };
    refused("\n", "list has no patterns");
    refused("3o!\n\n2o$2o!\nx = 3, y = 1\no?o!\n", "list:5:2");
    assert_eq!(folder.json("merge kept")["soups"], 2);
    refused(
        "3o!\n2o$2o!\nx = 3, y = 1, rule = B36/S23\n3o!\n",
        "list:3: the pattern is in B36/S23",
    );
    refused("3o!\n2o$2o!\no99999999bo!", "2^24");
    refused("4o!\n2o$2o!\n3o!\n", "does not start with the 2 patterns");
    folder.write("list", "3o!\n2o$2o!\n4o!\n");
    let resumed = folder.json("search --patterns list --checkpoint kept --haul haul");
    assert_eq!(resumed, folder.json("search --patterns list"));
    assert!(folder.read("haul").ends_with("xp2_7 -3o!\nxs4_33 -2o$2o!\nxs6_696 -4o!\n"));
}
