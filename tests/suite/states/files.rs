//! States in pattern files, and in edits.

use lifeleap::{Format, PasteMode, Rect, Symmetry, Universe};

use super::naive::{Cells, Dice, at_origin, from_rle, rectangle, to_rle};
use super::{cells_of, pattern_of, rule};
use crate::formats::written;
use crate::golly;
use crate::program::{Folder, failure, json, output};

#[test]
fn every_state_survives_saving_and_golly_reads_it_in_place() {
    let mut cells: Cells = rectangle(-70, -9, 51, 5).zip(1..=255).collect();
    cells.extend(Dice(1).soup(40, 256));
    let universe = Universe::read(to_rle(&cells, "/2/256")).unwrap();
    assert!(cells_of(universe.pattern()) == cells);
    assert!(from_rle(&written(&universe, Format::Rle)) == at_origin(&cells));
    for format in [Format::Rle, Format::Macrocell] {
        let (text, folder) = (written(&universe, format), Folder::new());
        assert!(cells_of(Universe::read(&text).unwrap().pattern()) == cells, "{format}");
        if golly::is_installed() {
            folder.write("in", text);
            let later = golly::advanced(&folder.path("in"), "Generations", 5, &folder, "out.mc");
            let later = Universe::read(later).unwrap();
            assert!(later.pattern().same_cells(universe.advanced(5).unwrap().pattern()).unwrap());
        }
    }
}

#[test]
fn the_saved_samples_read_back_and_are_what_is_written_today() {
    let states = "-5 4 1\n-3 4 24\n-2 4 24\n-5 5 25\n-4 5 255";
    for (saved, format, expected) in [
        (include_str!("../../data/saved/states.rle"), Format::Rle, states),
        (include_str!("../../data/saved/states.mc"), Format::Macrocell, states),
        (include_str!("../../data/saved/rule-file.rle"), Format::Rle, "-5 4 1\n-4 4 2"),
    ] {
        let (universe, folder) = (Universe::read(saved).unwrap(), Folder::new());
        folder.write("in", saved);
        assert_eq!(folder.output("load in; cells"), expected);
        assert_eq!(*universe.generation(), 100);
        assert_eq!(written(&universe, format), saved);
    }
}

#[test]
fn other_programs_numbers_for_states_are_translated() {
    for (text, flags, expected) in [
        (
            "#MCell 4.0\n#GAME Generations\n#RULE /2/60\n#L aAbB$2CjA\n",
            "",
            "0 0 25\n1 0 50\n0 1 3\n1 1 3\n2 1 1",
        ),
        (
            "[M2]\n#CLL state-numbering lifelib\n#R 345/2/4\n1 1 6 2 0\n",
            "",
            "-1 0 1\n0 0 2\n-1 1 3",
        ),
        (
            "[M2]\n#CLL state-numbering lifelib\n#R LifeHistory\n1 3 2 11 15\n",
            "--states",
            "-1 0 1\n0 0 2\n-1 1 3\n0 1 5",
        ),
        ("[M2]\n#R /2/3\n.*$\n", "", "-3 -3 1"),
        ("xq1_3_03", "--rule /2/3", "0 0 1\n1 0 2\n0 1 1\n1 1 2"),
        (
            "#MCell 4.0\n#GAME Rules table\n#RULE 1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2,0\n#L CEH\n",
            "--states",
            "0 0 5\n1 0 3\n2 0 4",
        ),
    ] {
        let folder = Folder::new();
        folder.write("in", text);
        assert_eq!(folder.output(&format!("load in {flags}; cells")), expected, "{text}");
    }
}

#[test]
fn a_state_that_the_rule_lacks_is_an_error_at_its_place() {
    for (text, place) in
        [("x = 3, y = 1, rule = /2/3\nABC!", "2:3"), ("[M2]\n#R /2/3\n1 0 0 3 0\n", "3:1")]
    {
        let error = Universe::read(text).unwrap_err().to_string();
        assert!(error.contains(&format!("{place}: /2/3 has no state 3")), "{error}");
    }
    assert!(failure("rule /2/3; set 0 0 --state 3").contains("has no state 3"));
    assert!(failure("set 0 0 --state 2").contains("B3/S23 has no state 2"));
}

#[test]
fn marks_are_kept_only_when_asked_for() {
    let folder = Folder::new();
    folder.write("in.rle", "x = 4, y = 1, rule = LifeHistory\nABCD!");
    assert!(folder.run(&["pop", "in.rle"]).stderr.contains("--states keeps the marks"));
    assert_eq!(folder.output("load in.rle; rule; pop"), "B3/S23\n2");
    assert_eq!(
        folder.output("load in.rle --states; rule; pop; pop --state 4"),
        "LifeHistory\n4\n1"
    );
    assert_eq!(folder.run(&["pop", "in.rle", "--states"]).output(), "4");
    assert_eq!(folder.output("rule LifeSuper --states; paste in.rle 0 0; pop"), "4");
    assert_eq!(folder.output("rule /2/9; paste in.rle 0 0; cells"), "0 0 1\n2 0 1");
    assert_eq!(folder.output("load in.rle --states; rule HighLife; cells"), "0 0\n2 0");
}

#[test]
fn commands_show_and_set_states() {
    assert_eq!(output("rule WireWorld; set 2 1 --state 3; set 3 1; cells"), "2 1 3\n3 1 1");
    assert_eq!(json("load 2AB! --rule WireWorld; cells")["cells"][2]["state"], 2);
    assert_eq!(output("load ABCD$! --rule /2/9; rule /2/3; cells"), "0 0 1\n1 0 2\n2 0 2\n3 0 2");
    assert_eq!(output("load 2AB! --rule /2/3; pop --state 0 --region 0,0,5,2"), "7");
    assert!(failure("rule /2/3; colour on").contains("its states have colours of their own"));
    assert!(failure("rule Waffle:K50*,50").contains("only on a plane"));
}

#[test]
fn edits_carry_states_as_a_map_of_cells_would() {
    let dice = &mut Dice(2);
    let below = dice.soup(40, 200);
    let above: Cells =
        dice.soup(30, 5).into_iter().map(|((x, y), it)| ((x + 17, y - 9), it)).collect();
    let (own, other) = (pattern_of(&below), pattern_of(&above));
    let keep = |cells: &Cells, test: &dyn Fn(i64, i64) -> bool| -> Cells {
        cells.iter().filter(|((x, y), _)| test(*x, *y)).map(|(at, it)| (*at, *it)).collect()
    };
    let both: Cells = below.clone().into_iter().chain(above.clone()).collect();
    let in_one = keep(&both, &|x, y| below.contains_key(&(x, y)) != above.contains_key(&(x, y)));
    let turned = below.iter().map(|((x, y), state)| ((-y, *x), *state)).collect();
    for (edited, expected) in [
        (own.union(&other), both.clone()),
        (own.paste(&other, PasteMode::Xor), in_one),
        (own.intersection(&other), keep(&below, &|x, y| above.contains_key(&(x, y)))),
        (own.crop(&Rect::new(-3, -50, 9, 55)), keep(&below, &|x, y| (-3..6).contains(&x) && y < 5)),
        (own.transform(Symmetry::Rot90), turned),
    ] {
        assert!(cells_of(&edited.unwrap()) == expected);
    }
    let [one, other] = ["AB!", "BA!"].map(|text| pattern_of(&from_rle(text)));
    assert!(!one.same_cells(&other).unwrap());
    assert!(Universe::new(one, rule("Life")).is_err());
}

#[test]
fn states_that_a_rule_lacks_are_never_dropped_in_silence() {
    let folder = Folder::new();
    folder.output("load wireworld-clock; save clock.rle; save clock.mc");
    for (commands, note) in [
        ("load clock.rle --rule Life", "but `B` as dead"),
        ("paste clock.rle 0 0", "but `B` as dead"),
        ("load clock.mc --rule Life", "read as alive"),
    ] {
        assert!(folder.run(&["-c", commands]).stderr.contains(note), "{commands}");
    }
}

#[test]
fn lua_makes_a_pattern_of_cells_with_states() {
    for source in ["'wireworld-clock'", "'x=2,y=1,rule=LifeHistory\\nAD!', {states = true}"] {
        let code = format!(
            "lua p = life.load({source}) print(life.from_cells(p:cells(), {{rule = p:rule()}}) == p)"
        );
        assert_eq!(output(&code), "true");
    }
}

#[test]
fn listed_cells_read_back_with_their_states() {
    let folder = Folder::new();
    let listed = folder.output("load wireworld-clock; step 3; shift -9 -2; cells");
    folder.write("plain", &listed);
    folder.write("sheet", format!("#R WireWorld\nx,y,state\n{}", listed.replace(' ', ",")));
    assert_eq!(folder.output("load plain --rule WireWorld; cells"), listed);
    assert_eq!(folder.output("load sheet; cells"), listed);
    let error = folder.failure("load plain");
    assert!(error.contains("B3/S23 has no state 3") && error.contains("--rule"), "{error}");

    folder.write("twice", "0 0 2\n0 0 1\n1 0 0\n2 0\n");
    assert_eq!(folder.output("load twice --rule WireWorld; cells"), "0 0 2\n2 0 1");
}

#[test]
fn a_rule_that_loses_its_marks_says_how_to_keep_them() {
    let folder = Folder::new();
    assert!(folder.run(&["-c", "rule LifeHistory"]).stderr.contains("--states keeps them"));
    assert_eq!(folder.run(&["-c", "rule LifeHistory --states"]).stderr, "");
}

#[test]
fn a_bad_folder_of_rules_is_named_with_its_flag() {
    let folder = Folder::new();
    folder.write("Fuse.rule", "");
    for (path, cause) in [("nowhere", "there is no such folder"), ("Fuse.rule", "this is a file")] {
        let outcome = folder.run(&["--rules", path, "-c", "pop"]);
        assert_eq!(outcome.code, Some(2));
        assert!(outcome.stderr.contains(&format!("--rules {path}: {cause}")), "{outcome:?}");
    }
}
