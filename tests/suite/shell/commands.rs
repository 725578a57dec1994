//! What each of the core commands does, and what it says when it cannot.

use serde_json::json;

use crate::program::{Folder, failure, json, output, run};

const GLIDER: &str = "load 'bo$2bo$3o!'";

#[test]
fn every_known_pitfall_is_avoided() {
    let rows: Vec<&str> = include_str!("../../data/pitfalls.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 11);
    for row in rows {
        let [id, commands, expected, why] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        assert_eq!(output(commands), expected, "{id}: {why}");
    }
}

#[test]
fn the_gun_reaches_generation_two_to_the_forty() {
    assert_eq!(output("load gosper-gun; goto 2^40; pop"), "183251938004");
}

#[test]
fn commands_that_only_change_state_print_nothing() {
    let commands = "load acorn; rule B36/S23; step; set 0 0; store a; undo; redo; save a.rle; new";
    for arguments in [&["-c", commands][..], &["--json", "-c", commands]] {
        let outcome = run(arguments);
        assert_eq!((outcome.output(), outcome.stderr), (String::new(), String::new()));
    }
}

#[test]
fn a_number_may_start_with_a_minus_sign_wherever_it_goes() {
    let far = -(1i128 << 70);
    let cells = output("set -2^70 -(1+2); shift -1 -1e1; cells --region -2^71,-20,2^72,2^5");
    assert_eq!(cells, format!("{} -13", far - 1));
    assert_eq!(output(&format!("{GLIDER}; step 2^10; step -2^9; bbox")), "128 128 3 3");
    assert_eq!(output("paste block -2^70 -1 --mode xor; bbox"), format!("{far} -1 2 2"));
}

#[test]
fn names_with_spaces_need_no_quotes() {
    assert_eq!(output("rule Day & Night; rule"), "B3678/S34678");
    assert_eq!(output("rule life without death; rule"), "B3/S012345678");
    assert_eq!(output("rule HighLife; rule Conway's Life; rule"), "B3/S23");
    assert_eq!(output("load gosper gun; pop"), "36");
}

#[test]
fn typed_cells_keep_the_rule_but_a_file_without_one_is_life() {
    let folder = Folder::new();
    folder.write("bare.rle", "3o!");
    assert_eq!(folder.output("rule B36/S23; load 3o!; rule; new; rule"), "B36/S23\nB36/S23");
    assert_eq!(folder.output("rule B36/S23; load bare.rle; rule"), "B3/S23");
    assert_eq!(folder.output("load bare.rle --rule Seeds; rule"), "B2/S");
}

#[test]
fn a_smaller_board_drops_cells_with_a_warning_unless_quiet() {
    let commands = "load 9o!; rule B3/S23:P8,8; pop";
    let outcome = run(&["-c", commands]);
    assert_eq!(outcome.output(), "4");
    assert_eq!(outcome.stderr, "warning: dropped 5 cells outside the board\n");
    assert_eq!(run(&["--quiet", "-c", commands]).stderr, "");
}

#[test]
fn a_size_with_a_comma_is_one_number_and_says_so() {
    let stderr = |size: &str| run(&["-c", &format!("soup --size {size} --seed a")]).stderr;
    assert!(stderr("1,100").contains("a square of side 1100; for two sides, write 1x100"));
    assert_eq!(stderr("1,000") + &stderr("1,100x2"), "");
}

#[test]
fn a_command_that_changes_nothing_keeps_the_way_back() {
    let nothing = ["rule life", "board infinite", "erase --region 500,500,5,5", "shift 0 0"];
    assert_eq!(output(&format!("{GLIDER}; step 8; bbox --at 4 --rule life")), "1 1 3 3");
    for start in [GLIDER.to_owned(), format!("{GLIDER}; colour on; paint red")] {
        for command in nothing {
            assert_eq!(output(&format!("{start}; step 8; {command}; goto 4; bbox")), "1 1 3 3");
        }
        for command in ["rule highlife", "shift 0 1", "transform flip-x", "colour on; paint blue"] {
            let error = failure(&format!("{start}; step 8; {command}; goto 4"));
            assert!(error.contains("cannot go back"), "{command}: {error}");
        }
    }
}

#[test]
fn time_goes_back_as_far_as_the_latest_edit_and_reset_to_the_load() {
    assert_eq!(output(&format!("{GLIDER}; goto 400; goto 4; bbox")), "1 1 3 3");
    let edited = format!("{GLIDER}; goto 8; set 50 50; step 4");
    assert_eq!(output(&format!("{edited}; goto 8; pop")), "6");
    assert!(failure(&format!("{edited}; goto 7")).contains("latest load, edit or rule change"));
    assert_eq!(
        json(&format!("{edited}; rule Seeds; reset; info")),
        json(&format!("{GLIDER}; info"))
    );
}

#[test]
fn goto_with_a_plus_sign_is_absolute_and_points_to_step() {
    let outcome = run(&["glider", "-c", "goto +100; goto +100; bbox"]);
    assert_eq!(outcome.output(), "25 25 3 3");
    assert_eq!(outcome.stderr.matches("`step 100`").count(), 1, "{}", outcome.stderr);
    assert_eq!(run(&["glider", "-c", "goto 4; goto 4+4"]).stderr, "");
}

#[test]
fn undo_and_redo_cover_every_change() {
    let start = "load acorn; step 9";
    let look = "info; cells";
    let before = output(&format!("{start}; {look}"));
    for change in [
        "new",
        "load lwss",
        "rule B2/S",
        "step",
        "goto 3",
        "reset",
        "set 40 40",
        "paste glider 1 1 --mode copy",
        "shift 1 0",
        "transform rot90",
        "crop --region 0,0,3,3",
        "erase --region 0,0,9,9",
    ] {
        let after = output(&format!("{start}; {change}; {look}"));
        assert_ne!(after, before, "{change}");
        let there_and_back = output(&format!("{start}; {change}; undo; {look}; redo; {look}"));
        assert_eq!(there_and_back, format!("{before}\n{after}"), "{change}");
    }
    assert_eq!(output("load acorn; step; load lwss; undo; reset; pop"), "7");
    assert!(failure("store a; undo; load @a").contains("nothing is stored"));
    assert!(failure("step; undo; step; redo").contains("nothing to redo"));
}

#[test]
fn the_undo_history_is_bounded_and_says_so() {
    let script = "step\n".repeat(1005) + &"undo\n".repeat(1000) + "info --json\nundo\n";
    let outcome = Folder::new().pipe(&[], script);
    assert_eq!(outcome.objects()[0]["generation"], "5");
    assert!(outcome.failure().contains("only the last 1000 changes"));
}

#[test]
fn the_undo_history_gives_way_when_memory_is_short() {
    let soups = (0..40).map(|seed| format!("soup --size 1024x1024 --seed {seed}; "));
    let commands = soups.collect::<String>() + "bbox; " + &"undo; ".repeat(39);
    let outcome = run(&["--memory", "6M", "-c", &commands]);
    assert!(outcome.stdout.ends_with(" 1024 1024\n"), "{outcome:?}");
    assert!(outcome.failure().contains("dropped to free memory"), "{outcome:?}");
}

#[test]
fn paste_advances_then_transforms_then_places() {
    let pasted = output("paste 'bo$2bo$3o!' 10 -20 --phase 1 --transform rot90; cells");
    // Phase 1 is obo$b2o$bo!, and a quarter turn clockwise makes it 2bo$2o$b2o!.
    assert_eq!(pasted, "12 -20\n10 -19\n11 -19\n11 -18\n12 -18");
    for (mode, cells) in [("or", "0 1 2 3"), ("xor", "0 2 3"), ("and", "0 1"), ("copy", "0 1 3")] {
        let listed = output(&format!("load 3o!; paste obo! 1 0 --mode {mode}; cells"));
        assert_eq!(listed.replace(" 0", "").replace('\n', " "), cells, "{mode}");
    }
}

#[test]
fn a_colour_turns_colour_mode_on_and_loading_keeps_it() {
    let cells = output("set 0 0; set 1 0 --color #ff8800; paste o! 2 0 --colour blue; cells");
    assert_eq!(cells, "0 0 #ffffff\n1 0 #ff8800\n2 0 #0000ff");
    let listed = json("set 0 0 --colour red; new; load o!; cells");
    assert_eq!(listed, json!({"cells": [{"x": "0", "y": "0", "colour": "#ffffff"}]}));
}

#[test]
fn a_stored_pattern_goes_wherever_a_pattern_does() {
    assert_eq!(
        output(&format!("{GLIDER}; store g; new; paste @g 5 5; bbox; pop @g")),
        "5 5 3 3\n5"
    );
    assert!(failure("store ship; load @shpi").contains("did you mean `@ship`?"));
}

#[test]
fn undo_and_redo_bring_back_what_a_name_stood_for() {
    let twice = "load glider; store a; load acorn; store a";
    assert_eq!(output(&format!("{twice}; pop @a; undo; pop @a; redo; pop @a")), "7\n5\n7");
    assert_eq!(output("load glider; store a; undo; redo; new; pop @a"), "5");
}

#[test]
fn a_query_about_another_pattern_leaves_the_universe_alone() {
    assert_eq!(output("load acorn; pop lwss; pop r-pentomino --at 1103; pop"), "9\n116\n7");
    assert_eq!(output("load acorn; pop --at 5206; pop --rule B/S --at 1; pop"), "633\n0\n7");
}

#[test]
fn a_region_costs_nothing_for_the_rest_of_the_pattern() {
    let far = "load gosper-gun; goto 30*2^40";
    let gun = output("load gosper-gun; cells");
    assert_eq!(output(&format!("{far}; cells --region 0,0,36,9")), gun);
    let saved = format!("{far}; save gun.rle --region 0,0,36,9; load gun.rle; cells");
    assert_eq!(output(&saved), gun);
    let refusal = failure(&format!("{far}; cells"));
    assert!(refusal.contains("limit is 10^9") && refusal.contains("--region"), "{refusal}");
}

#[test]
fn what_find_lists_is_what_paste_takes() {
    let ash = "load r-pentomino; goto 2^40";
    let found = output(&format!("{ash}; find glider"));
    assert_eq!(found.lines().count(), 6);
    let erasures = found.lines().map(|line| {
        let [x, y, transform, phase] = line.split(' ').collect::<Vec<_>>()[..] else { panic!() };
        format!("paste glider {x} {y} --transform {transform} --phase {phase} --mode xor; ")
    });
    assert_eq!(output(&format!("{ash}; {} pop", erasures.collect::<String>())), "86");
}

#[test]
fn find_counts_what_is_too_much_to_list() {
    let total = |generation| {
        let found = json(&format!("load gosper-gun; goto {generation}; find glider"));
        assert!(found["matches"].is_null());
        found["total"].as_str().unwrap().parse::<u64>().unwrap()
    };
    assert_eq!(total("30*2^41") - total("30*2^40"), 1 << 40);
    assert_eq!(output("load r-pentomino; goto 2000; find block --count"), "8");
}

#[test]
fn a_slip_gets_the_likely_cure() {
    for (commands, cure) in [
        ("lod glider", "did you mean `load`?"),
        ("trans rot90", "did you mean `transform`?"),
        ("open glider", "did you mean `load`?"),
        ("glider", "did you mean `load glider`?"),
        ("100", "did you mean `step 100`?"),
        ("B36/S23", "did you mean `rule B36/S23`?"),
        ("run 100", "`step 100`"),
        ("load glidr", "glider"),
        ("pop --regoin 0,0,1,1", "did you mean `--region`?"),
        ("paste glider 0 0 --mode cpy", "did you mean `copy`?"),
        ("help stpe", "did you mean `step`?"),
        ("save a.jpg", "png"),
        ("crop 0,0,1,1", "write `crop --region X,Y,W,H`"),
        ("pop 0 0 100 100", "`--region 0,0,100,100`"),
        ("pop 0,0,100,100", "`--region 0,0,100,100`"),
        ("save my gun.rle", "write `save FILE`, with quotes"),
        ("search 0..200", "--range"),
        ("search --soups 200", "--range"),
        ("set 1", "missing Y"),
        ("step 9^9^9", "limit of 2^16384"),
        ("rule B9/S23", "invalid"),
        ("load 'glider", "never closed"),
        ("undo", "no change has been made"),
        ("load glider; undo; undo", "every change has been undone"),
        ("load glider; paint #f00", "missing COLOUR; `#f00` was taken for a comment"),
        ("set 0 0 --colour #f00; pop", "six digits"),
        ("soup --seed #1", "`#1` was taken for a comment"),
        ("set 1 # the corner", "write `set X Y`"),
        ("rule Fuse.rule", "write `Fuse`, without `.rule`"),
        ("rule rr/Fuse.table", "name the folder rr with --rules"),
        ("rule /rr/Fuse.rule", "name the folder /rr with --rules"),
    ] {
        let complaint = failure(commands);
        assert!(complaint.contains(cure), "{commands}: {complaint}");
    }
}

#[test]
fn an_error_cannot_drive_the_terminal() {
    for commands in ["\x1b[2J", "load \x1b[2J", "step \x1b[2J", "pop --\x1b[2J", "run \x1b[2J"] {
        assert!(!failure(commands).contains('\x1b'), "{commands:?}");
    }
}

#[test]
fn aliases_and_capitals_are_understood() {
    assert_eq!(output("LOAD glider; population; exit; pop"), "5");
    assert_eq!(output("? step"), output("step --help"));
}
