//! What each format means, and how its faults are reported.

use std::fs;

use lifeleap::{Error, Int, Rect, Universe};

use super::{GLIDER, assert_refused, cells, data, glider_at, read};
use crate::oracle::Cells;
use crate::program::Folder;

const PULSAR_CODE: &str =
    "000000000000C180C609549DB715541C70000071C155476DC95483180C18000000000000000Pb3/s23";

/// What loading a file says on standard error.
pub(super) fn notes(contents: &str) -> String {
    let folder = Folder::new();
    folder.write("in", contents);
    let outcome = folder.run(&["pop", "in"]);
    outcome.output();
    outcome.stderr
}

#[test]
fn every_sample_reads_as_its_table_says() {
    let causes = [
        ("bad-truncated.rle.gz", "gzip data is cut short or damaged"),
        ("bad-forward-reference.mc", ":4:9: node 3 is not defined yet"),
        ("bad-html-page.rle", "an HTML page, not a pattern"),
        ("bad-prose.txt", "no pattern was found"),
        ("bad-empty.rle", "the file is empty"),
        ("bad-unknown-rule.rle", "`Lfie`: unknown rule"),
        ("bad-run-count.rle", ":2:8: the run count is too large"),
        ("bad-hensel-letter.rle", "letter z is not valid after the count 2"),
    ];
    let table = fs::read_to_string(data("inputs/expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len() + 1, fs::read_dir(data("inputs")).unwrap().count());
    for row in rows {
        let contents = fs::read(data("inputs").join(row[0])).unwrap();
        if row[1] == "error" {
            assert_refused(contents, causes.iter().find(|(file, _)| *file == row[0]).unwrap().1);
            continue;
        }
        let universe = read(contents);
        let Rect { width, height, .. } = universe.pattern().bounds().unwrap();
        let found =
            format!("{} {} {width} {height}", universe.rule(), universe.pattern().population());
        assert_eq!(found, row[2..6].join(" "), "{}", row[0]);
    }
}

#[test]
fn a_glider_reads_the_same_in_every_form() {
    for (text, x, y) in [
        ("#N Glider\n#CXRLE Pos=-5,7 Gen=100\nx = 3, y = 3\nbo$2bo$3o!", -5, 7),
        ("#cxrle gen = 3 pos = 1, 2 Other=x\n#P 9 9\nbo$2bo$3o!", 1, 2),
        ("#P -1 -2\nx=0,y=0\nbo$2bo$3o!", -1, -2),
        ("#R Joe\nX=9, Y=9, h = 2, Rule=Life, v=1,\nBO$2BO$3O!", 0, 0),
        ("x = 3, y = 3, rule = Conway's Life,\n\n.A$\n#C why!\n\n2.pA$3\nz!", 0, 0),
        ("x = 3, y = 3 bo$2bo$3o!", 0, 0),
        ("2$1\n1bo$12 bo$10b3o!", 10, 2),
        ("BO$2BO$3O!", 0, 0),
        ("x = 3, y = 3\nbo$2bo$3o!\nNext time use [code] tags.", 0, 0),
        ("Here:\n[code]x = 3, y = 3\nbo$2bo$3o!", 0, 0),
        (".O\n..O\nOOO\n```\n\x1a", 0, 0),
        ("x = 3, y = 3\nbo$2bo$3o\n\nThanks!", 0, 0),
        ("x = 3, y = 3\nbo$2bo$3o\nx = 1, y = 1\no!", 0, 0),
        ("x = 3, y = 3, rule = LifeSuper\nBAD$2FpA$CEGpB!", 0, 0),
        ("!Name: Glider\n\n.O\n!\n  *\nXxo", 0, 0),
        ("#Life 1.05\n#N\n#P 4 -3\n.*\n\n..*\n#P 4 -1\n***", 4, -3),
        ("#P\n.*\n..*\n***", 0, 0),
        ("#Life 1.06\n2 2\n+1\t0\n\n#D x\n2 1\n0 2\n1 2\n1 2", 0, 0),
        ("#MCell 4.20\n#L .A$2\n#L .B$3A", 0, 0),
        ("[M2] (x)\n#R B3/S23\n$$$$$$$.*$\n\n..*$***$\n4 0 1 0 2", 0, 0),
        ("[M2]\n.*$..*$***$", -4, -3),
        ("[M2]\n1 2 1 4 0\n1 0 0 3 0\n1 5 1 0 0\n1 1 2 0 0\n2 1 2 3 4\n#R LifeHistory", -2, -1),
        ("[M2]\n#FRAMES 2 0 2^0\n.*$..*$***$\n4 1 0 0 0\n5 2 0 0 0\n#FRAME 0 3\n4 0 0 0 1", 0, 1),
        ("xq4_456", 0, 0),
        ("x = 3, y = 3, rule = b3s23 so small!\nbo$2bo$3o!", 0, 0),
        ("x = 3, y = 3\nbo$2bo$3o\n\nhttp://example.com/2a", 0, 0),
        ("x = 3, y = 3 is its size:\n[code]bo$2bo$3o![/code]", 0, 0),
        ("Mine:\n#Life 1.05\n#P 1 1\n.*\n..*\n***", 1, 1),
        ("#MCell 4\n#L .A$2.\nA$3A\n\nBOB", 0, 0),
        ("\"x\",\"y\"\n\"1\",\"0\"\n,\n(2, 1)\n[0, 2],\n1;2\n2 2", 0, 0),
        ("x = , y = \nbo$2bo$3o!", 0, 0),
        ("x = 3, y = 3 (small!), rule = Life (wow!) bo$2bo$3o!", 0, 0),
        ("x = 3, y = 3\nbo$\n\n2bo$3o\nBob\n-- \nSent from my phone, for $5", 0, 0),
        ("x = 3, y = 3\nbo$2bo$3o\n#CXRLE Pos=9,9\nx = 1, y = 1\no!", 0, 0),
        ("x = 3, y = 3\nba$2bc$\naca!", 0, 0),
        ("x = 3, y = 3\n.O.\n..O\nOOO!", 0, 0),
        ("bo$2bo$3o! or [code]3o![/code]", 0, 0),
        ("bo$2bo$3o!\n```\nx = 3, y = 1\n3o!\n```", 0, 0),
        ("Here it is:\n[M2]\n.*$..*$***$", -4, -3),
        ("#D drawn with spaces\n#P 2 2\n *\n  *\n***", 2, 2),
        ("######\n# Glider\n######\n.O\n..O\nOOO", 0, 0),
        (" #\n  #\n###", 0, 0),
        (".O\n2.O\n3O", 0, 0),
        (".o\n..o\nooo! by me\nThanks.", 0, 0),
    ] {
        assert_eq!(cells(text), glider_at(x, y), "{text}");
    }
}

#[test]
fn apgcodes_and_board_codes_decode_as_published() {
    assert_eq!(cells("xq4_153"), cells("3o$2bo$bo!"));
    assert_eq!(cells("xs8_33yz033"), cells("2o40b2o$2o40b2o!"));
    assert_eq!(cells("xs4_w1x1zz1y01"), cells("2bo3bo10$o4bo!"));
    assert_eq!(read(PULSAR_CODE).rule().to_string(), "B3/S23:P20,15");
    assert_eq!(cells(PULSAR_CODE).len(), 72);
    let corners = format!("80010{}1tHighLife", "0".repeat(69));
    assert_eq!(cells(&corners), Cells::from([(-10, -7), (-9, -7), (9, 7)]));
    assert_eq!(read(corners).rule().to_string(), "B36/S23:T20,15");
}

#[test]
fn a_bounded_grid_places_the_pattern() {
    for (start, x, y) in [
        ("x = 3, y = 3, rule = B3/S23:T10,8", -1, -1),
        ("x = 0, y = 0, rule = B3/S23:T10,8", -5, -4),
        ("x = 11, y = 3, rule = B3/S23:T10,8", -5, -4),
        ("x = 99, y = 3, rule = B3/S23:T0,8", -49, -1),
        ("x = 0, y = 0, rule = B3/S23:T0,8", 0, -4),
        ("#CXRLE Pos=2,1\nx = 3, y = 3, rule = B3/S23:T10,8", 2, 1),
        ("#CXRLE Pos=3,1\nx = 3, y = 3, rule = B3/S23:T10,8", -1, -1),
    ] {
        assert_eq!(cells(format!("{start}\nbo$2bo$3o!")), glider_at(x, y), "{start}");
    }
    let mcell = "#MCell 4\n#GOLLY B36/S23\n#RULE 23/3\n#BOARD 10x7\n#WRAP 1\n#L .A$2.A$3A";
    assert_eq!(cells(mcell), glider_at(-1, -1));
    assert_eq!(read(mcell).rule().to_string(), "B36/S23:T10,7");
    assert_refused(
        "x = 5, y = 1, rule = Life:P4,4\n5o!",
        "5x1 pattern does not fit the grid :P4,4",
    );
}

#[test]
fn a_fault_is_named_with_its_line_and_column() {
    for (text, expected) in [
        ("x = 1, y = 1\nbo$2b?o!", ":2:6: unexpected '?'"),
        ("bo$2b?o!", ":1:6: unexpected '?'"),
        ("Hi\r>  ```\r>   x = 1, y = 1\r>   oé!\r>  ```", ":4:6: unexpected 'é'"),
        ("x = 1, y = 1\no0b!", ":2:2: a run count of 0"),
        ("x = 1, y = 1\no1\n2!", ":2:2: this run count has no tag"),
        ("x = 1, y = 1 and so on\no!", ":1:14: unexpected 'a' in the header"),
        ("x = 1, y = 1, rule = B9\no!", ":1:22: invalid rule `B9`"),
        ("#CXRLE Pos=1\no!", ":1:12: this is not a position"),
        ("#CXRLE Gen=1,00\no!", ":1:12: `1,00` is not a generation"),
        ("!Name: x\n.O\n.Q", ":3:2: unexpected 'Q'"),
        ("#Life 1.05\n#P 1 x\n*", ":2:1: this is not a position"),
        ("#Life 1.06\n1 2\n3", ":3:1: this is not a cell"),
        ("#MCell 4\n#GAME Generations\n#L A", ":2:7: the MCell game `Generations`"),
        ("[M2]\n........*$", ":2:9: a cell outside its 8x8 leaf"),
        ("[M2]\n*$\n5 1 0 0 0", ":3:3: node 1 has level 3, where level 4 is needed"),
        ("[M2]\n*$\n4 1 0 0", ":3:8: unexpected end of line"),
        ("[M2]\n*$\n4 1 0 0 0\n**$", ":4:1: the file is cut short"),
        ("xs4_33y", ":1:8: unexpected end of line"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "holds no cells"),
        ("ov_p312", "holds no cells"),
        (&PULSAR_CODE[1..], "74 hex digits, not 75"),
        (&PULSAR_CODE.replace('P', "X"), ":1:76: unexpected 'X'"),
        (&PULSAR_CODE.replacen('C', "G", 1), ":1:13: unexpected 'G'"),
        ("#R B9/S23\no!", ":1:4: invalid rule `B9/S23`"),
        ("#Life 1.06\n0 0\n#R345/2/1", ":3:3: invalid rule `345/2/1`"),
        ("[M2]\n#R NoSuchRule\n*$", ":2:4: invalid rule `NoSuchRule`"),
        ("[M2]\n#G soon\n*$", ":2:4: `soon` is not a generation"),
        ("x = 1, y = 1, rule = Life without Deth\no!", "did you mean Life without Death?"),
        ("x = 1, y = 1, rule = 3D5..7/6\no!", "3D rules"),
        ("x = 1, y = 1, rule = B3/S23 bo\n$o!", ":1:22: invalid rule"),
        ("x = 3, y = 3\nbo$\nsee below\n2bo$3o!", ":3:1: this line is words"),
        ("x = 3, y = 3\nbo$2bo$\n3?o!", ":3:2: unexpected '?'"),
        ("! dblife\n2.O\n0O", ":3:1: unexpected '0'"),
        ("1 2\n3 4 5", ":2:1: B3/S23 has no state 5"),
        ("1 2\n3 4 5 6", ":2:1: this is not a cell"),
        ("x,y\n#N/A,0\n2,1", ":2:1: this is not a cell"),
        ("x = 1, y = 1, rule = B3/S23 rake\no!", "may be a remark or part of the rule"),
        ("#P 0 0\n3o$\n#P 9 9\n3o!", ":3:1: a second position"),
        ("x = 3, y = 3\n.o.\n..o\nooo\n\nbye", ":6:1: unexpected 'b' in the picture"),
        ("010\n001\n111", "no pattern"),
        ("Bob!", "no pattern"),
        ("#C only a comment", "no pattern"),
        (" \n\u{200b}\n", "empty"),
    ] {
        assert_refused(text, expected);
    }
}

#[test]
fn huge_runs_and_deep_trees_cost_what_their_text_does() {
    let far: Int = "2^16384".parse().unwrap();
    let spread = read(format!("4294967296o{far}bo{far}$o!"));
    assert_eq!(spread.pattern().population(), (1 << 32) + 2);
    assert_eq!(spread.pattern().bounds().unwrap().height, &far + 1);

    let tree = |top: u32| -> String {
        let node = |level: u32| format!("{level}{}\n", format!(" {}", level - 3).repeat(4));
        "[M2]\n*$\n".to_owned() + &(4..=top).map(node).collect::<String>()
    };
    assert_eq!(read(tree(103)).pattern().population(), Int::from(1) << 200);
    let nines = "9".repeat(100_000);
    for past_limit in [
        tree(20_000),
        "4294967297o!".into(),
        format!("{nines}bo!"),
        format!("{}$o!", &nines[..5000]),
        format!("#CXRLE Gen={nines}\no!"),
    ] {
        assert!(matches!(Universe::read(past_limit), Err(Error::Limit { .. })));
    }
}

#[test]
fn whatever_is_guessed_or_dropped_is_reported() {
    assert_eq!(notes(GLIDER), "");
    assert_eq!(notes("x = 3, y = 1, h = 2, V = 1\n3o!"), "");
    for (text, note) in [
        ("x = 3, y = 1, rul = B36/S23\n3o!", "field `rul` was skipped; did you mean `rule`?"),
        ("x = 3, y = 1, a = 1, Ruel = B36/S23 3o!", "`a, Ruel` were skipped; did you mean `rule`?"),
        ("x = 3, y = 1, rule = Life, speed = 4\n3o!", "field `speed` was skipped"),
        ("x = 3, y = 1\n3o", "may be cut short"),
        (&GLIDER.repeat(2), "more patterns"),
        ("x = 1, y = 1, rule = LifeHistory\nAB!", "colours were dropped"),
        ("x = 1, y = 1, rule = LifeHistory\nAF!", "state 6"),
        ("#CXRLE Pos=50,0\nx = 1, y = 1, rule = Life:P5\no!", "centred"),
        ("#COLOURS v2 ff0000\no!", "newer version"),
        ("#COLOURS v1 2*ff0000\no!", "do not match"),
        ("#COLOURS v1 red\no!", "damaged"),
        ("xs5_33", "has 4 cells"),
        ("#R NoSuchRule\n3o!", "line 1 names no known rule"),
        ("#G 3 gliders\n3o!", "line 1 holds no generation"),
        ("#R B2/S\nx = 1, y = 1, rule = Life\no!", "more than one rule"),
        ("3o!\n#R B2/S", "after the closing `!` was ignored"),
        ("3o!\nbo$2bo$3o!", "more patterns"),
        (&"5, B3/S23, 1, 1, 4, bo$2bo$3o!\n".repeat(2), "more patterns"),
        (".O\nO.!\nOO", "rows after it"),
        ("###\n# Title\n.##", "read as live cells"),
        ("#Life 1.06\n#P 5 5\n0 0", "position line was ignored"),
        ("x = 3, y = 1, rule = lifehistory\n2d2a!", "states are capitals"),
        ("#.#\n.O.", "taken for a comment"),
    ] {
        assert!(notes(text).contains(note), "{text}");
    }
}

#[test]
fn a_rule_or_generation_counts_wherever_it_is_given() {
    for (text, generation) in [
        ("x = 3, y = 1 rule = B36/S23 gen = 1,000\n3o!", 1000),
        ("x = 3, y = 1, generation = 7, rules = B36/S23 (at gen = 5)\n3o!", 7),
        ("x = 3, y = 1,\nrule = B36/S23\n3o!", 0),
        ("Rule: HighLife\n[code]3o![/code]", 0),
        ("!Name: Row\n!Rule: B36/S23\nOOO", 0),
        ("#MCell 4\n#R 23/36\n#L 3A", 0),
    ] {
        let universe = read(text);
        assert_eq!(universe.rule().to_string(), "B36/S23", "{text}");
        assert_eq!(*universe.generation(), generation, "{text}");
        assert_eq!(universe.pattern().population(), 3, "{text}");
    }
}

#[test]
fn a_latin_1_file_keeps_its_cells_with_a_note() {
    let latin_1 = b"#O J\xf6rg\nx\xa0=\xa03,\xa0y = 3, rule =\xa0B36/S23\xa0\n\xa0bo$2bo$3o!";
    assert_eq!(cells(latin_1), glider_at(0, 0));
    assert_eq!(read(latin_1).rule().to_string(), "B36/S23");
    assert_eq!(read(latin_1).description().author.as_deref(), Some("J\u{fffd}rg"));
    assert!(Folder::new().pipe(&["pop", "-"], latin_1).stderr.contains("were replaced"));
    assert_refused(b"x = 3, y = 3\nbo$2b\xef$3o!", ":2:6: unexpected");
}

#[test]
fn what_cells_prints_loads_again_with_its_colours() {
    let folder = Folder::new();
    let listed = folder.output("load '#COLOURS v1 2*ff0000 00ff00\n3o!'; cells");
    folder.write("list.txt", &listed);
    assert!(listed.contains("#00ff00"));
    assert_eq!(folder.output("load list.txt; cells"), listed);
}

#[test]
fn a_given_rule_wins_even_over_one_that_cannot_be_run() {
    let folder = Folder::new();
    folder.write("brain.rle", "x = 3, y = 1, rule = /2/3\n3A!");
    folder.write("marked.rle", "x = 3, y = 1, rule = LifeHistory\nADC!");
    assert_eq!(folder.output("load brain.rle --rule Seeds; rule; pop"), "B2/S\n3");
    assert_eq!(folder.output("load marked.rle --rule Seeds; pop"), "2");
}

#[test]
fn the_description_is_read_without_control_characters() {
    let universe = read("#N A\x1b[2Jb\n#O Me\n#C one\ttwo\n#Note\n#N again\no! after\n#C last");
    let description = universe.description();
    assert_eq!(description.name.as_deref(), Some("A[2Jb"));
    assert_eq!(description.author.as_deref(), Some("Me"));
    assert_eq!(description.comments, ["one two", "Note", "again", "after", "last"]);
}

#[test]
fn a_file_with_no_rule_is_life_but_typed_text_keeps_the_rule() {
    let folder = Folder::new();
    folder.write("plain.rle", "3o!");
    assert_eq!(folder.output("rule Seeds; load plain.rle; rule"), "B3/S23");
    assert_eq!(folder.output("rule Seeds; load '3o!'; rule"), "B2/S");
}
