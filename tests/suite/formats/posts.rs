//! Patterns with the text of a post around them.

use super::reading::notes;
use super::{GLIDER, assert_refused, cells, glider_at, read};
use crate::program::output;

#[test]
fn a_pattern_after_the_first_code_block_gets_a_note() {
    let fenced = |text: &str| format!("```\n{text}\n```\n");
    for text in [
        format!("[code]{GLIDER}[/code]\nOr:\n[code]{GLIDER}[/code]"),
        format!("> [code]{GLIDER}[/code]\nMine is better:\nx = 3, y = 1\n3o!"),
        "[code]bo$2bo$3o![/code] or [code]3o![/code]".into(),
        format!("[code]{GLIDER}[/code]\n{}", fenced("xs4_33")),
        [GLIDER, "make all", "OO\nOO"].map(fenced).join("And then:\n"),
        [".O\n..O\nOOO", "#Life 1.06\n0 0"].map(fenced).concat(),
        format!("[code]{}{GLIDER}[/code]\n[code]3o![/code]", "#C a remark\n".repeat(30_000)),
    ] {
        assert_eq!(cells(&text), glider_at(0, 0), "{text}");
        assert_eq!(notes(&text).matches("only the first was loaded").count(), 1, "{text}");
    }
    for rest in ["", "It costs $5, too!\n...", &fenced("make all"), "Use [code] tags."] {
        assert_eq!(notes(&format!("[code]{GLIDER}[/code]\n{rest}")), "", "{rest}");
    }
}

#[test]
fn code_blocks_that_hold_no_pattern_are_skipped_with_a_note() {
    for before in [
        "[code]B36/S23[/code]",
        "```sh\n./search --rule b3s23\n```",
        "[code]a[/code][code]b[/code]",
    ] {
        for pattern in
            [format!("[code]{GLIDER}[/code]"), GLIDER.into(), "```\n   O\n    O\n  OOO\n```".into()]
        {
            let text = format!("{before}\nand\n{pattern}");
            assert_eq!(cells(&text), glider_at(0, 0), "{text}");
            assert_eq!(
                notes(&text).matches("holds no pattern, and was skipped").count(),
                1,
                "{text}"
            );
        }
        assert_refused(before, "no pattern");
    }
    assert_eq!(read("[code]rule = HighLife[/code] [code]3o![/code]").rule().to_string(), "B36/S23");
    assert_refused(
        format!("[code]bo$2b?o$3o![/code]\n[code]{GLIDER}[/code]"),
        ":1:12: unexpected '?'",
    );
}

#[test]
fn coordinates_in_a_text_are_not_its_header() {
    let pattern = GLIDER.replace("B3/", "B36/");
    for words in ["\n", " and it works:", " and it works!", "\nThen wait.\nx = 1, y = 2\n#C mine"] {
        for pattern in [pattern.clone(), format!("[code]{pattern}[/code]")] {
            let text = format!("Put the eater at\nx = 10, y = 20{words}\n{pattern}");
            assert_eq!(cells(&text), glider_at(0, 0), "{text}");
            assert_eq!(read(&text).rule().to_string(), "B36/S23", "{text}");
        }
    }
    for words in ["!", "\nOK!", "\nLWSS", "\n2.", "\n100", "\n..."] {
        let text = format!("Put it at\nx = 10, y = 20{words}\n[code]{GLIDER}[/code]");
        assert_eq!(cells(&text), glider_at(0, 0), "{text}");
    }
    for (first, population) in [("\nkkk!", 3), ("\n!", 0), (", rule = B2/S", 0), (" 2o!", 2)] {
        let text = format!("x = 2, y = 2{first}\n{GLIDER}");
        assert_eq!(cells(&text).len(), population, "{text}");
    }
    assert_refused(format!("x = 2, y = 2\n**\n**\n{GLIDER}"), ":2:1: unexpected '*'");
}

#[test]
fn a_rule_file_may_have_a_code_block_of_its_own() {
    let file = |name: &str| {
        format!(
            "@RULE {name}\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n100000\n"
        )
    };
    let block = |text: &str| format!("[code]{text}[/code]\nAnd so on.\n");
    let (pattern, rule) = ("x = 1, y = 1, rule = Fuse\no!\n", file("Fuse"));
    let (other, second) = (block(&file("Other").replace("100000", "100001")), block(GLIDER));
    for parts in [
        &[block(pattern), block(&rule)][..],
        &[block(pattern), rule.clone()],
        &[block(pattern), other.clone(), second, block(&rule)],
        &[other, block(&rule), block(pattern)],
        &[block(&rule), pattern.into()],
        &[pattern.into(), block(&rule)],
        &[pattern.into(), format!("```\n{rule}```\nCheers, Dave")],
    ] {
        let text = parts.concat();
        assert!(read(&text).advanced(1).unwrap().pattern().is_empty(), "{text}");
        assert_eq!(read(&text).rule().to_string(), "Fuse", "{text}");
        assert_eq!(notes(&text).contains("more patterns"), text.contains(GLIDER), "{text}");
    }
    assert_refused(block(&rule), ":1:7: this is a rule file, not a pattern");
}

#[test]
fn a_matrix_of_three_columns_is_not_taken_for_a_list() {
    for matrix in ["0,1,0\n0,0,1\n1,1,1", "0 1 0\n0 0 1\n1 1 1"] {
        assert_refused(matrix, ":1:1: these lines may be a matrix");
        assert_eq!(cells(format!("x,y,state\n{matrix}")), [(0, 0), (1, 1)].into());
    }
    assert_eq!(cells("0,1,1\n2,0,1").len(), 2);
    assert_eq!(cells("#Life 1.06\n0 0 1\n1 0 1").len(), 2);
}

#[test]
fn words_after_a_format_with_no_end_mark_are_refused_with_a_way_out() {
    for pattern in ["#Life 1.06\n0 0", "[M2]\n.*$..*$***$", "#Life 1.05\n***"] {
        let text = format!("{pattern}\n\nCheers, Dave");
        assert_refused(&text, ":4:1: ");
        assert_refused(&text, "put the pattern between [code] and [/code]");
        assert_eq!(cells(format!("[code]{pattern}[/code]\nCheers, Dave")), cells(pattern));
    }
}

#[test]
fn a_header_may_start_within_a_line() {
    let header = "x = 3, y = 3, rule = B36/S23";
    for (before, after) in [
        ("Here it is: ", ""),
        ("`", "`"),
        ("\"", "\""),
        ("<pre>", "</pre>"),
        ("Code: Select all ", ""),
        ("Code: Select all", "\n\nCheers, Dave"),
        ("I saw it at x = 10, y = 20!\nSo\u{2026} ", " Nice?"),
    ] {
        for gap in ["\n", " ", "\n#C a remark\n"] {
            let text = format!("{before}{header}{gap}bo$2bo$3o!{after}");
            assert_eq!(cells(&text), glider_at(0, 0), "{text}");
            assert_eq!(read(&text).rule().to_string(), "B36/S23", "{text}");
        }
    }
    assert_eq!(*read("Hi\n#G 7\nSee: X=3,Y=1\n3o!").generation(), 7);
    assert_eq!(output("load 'Here: x = 3, y = 1 3o!'; pop"), "3");
    assert_eq!(notes("Here: x = 3, y = 1\n3o!"), "");
    assert!(notes("`x = 3, y = 1\n3o!`\n`x = 2, y = 1\n2o!`").contains("more patterns"));
    for second in [GLIDER, "[code]bo$2bo$3o![/code]"] {
        let text = format!("Old: x = 3, y = 1\n3o!\n{second}");
        assert!(notes(&text).contains("line 1 starts another pattern"), "{text}");
    }
    assert_refused("Here: x = 3, y = 3, rule = B9\no!", ":1:28: invalid rule");
    assert_refused("Here: x = 3, y = 3\nbo$2b?o$3o!", ":2:6: unexpected '?'");
    assert_refused("Put it at x = 3, y = 4!\nThanks", "no pattern");
}

#[test]
fn a_header_that_has_lost_its_start_is_refused() {
    for start in ["= 3, ", "3, ", ", ", ""] {
        let text = format!("#C cut\n{start}y = 3, rule = B36/S23\nbo$2bo$3o!");
        assert_refused(text, &format!(":2:{}: the header has no `x = N`", start.len() + 1));
    }
}

#[test]
fn a_rule_file_is_refused_as_what_it_is() {
    let rule = "@RULE Fuse\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n\
                100000\n@ICONS\n.O.\nOOO\n";
    for before in ["", "# A comment\n", "Try this:\n"] {
        assert_refused(format!("{before}{rule}"), "this is a rule file, not a pattern");
    }
    assert_refused(rule, "keep it as Fuse.rule beside a pattern with `rule = Fuse`");
    let both = read(format!("Here: x = 3, y = 1, rule = Fuse\n3o!\n{rule}"));
    assert_eq!(both.rule().to_string(), "Fuse");
}

#[test]
fn the_only_picture_in_a_text_loads_with_a_note_of_its_lines() {
    for (text, taken) in [
        ("Here is the ship I found:\n\n.O.\n..O\nOOO", "3 to 5"),
        (".O.\n..O\nOOO\n\nCheers, Dave", "1 to 3"),
        ("!Name: Glider\n.O.\n..O\nOOO\n\nCheers, Dave", "2 to 4"),
        ("> Oh look\n> .o\n> ..o\n> ooo\n> -- \n> Bob\n...", "2 to 4"),
        ("It is at x = 1, y = 2, see:\n #\n  #\n###\nNice!", "2 to 4"),
        (":glider: (c/4, p4) Found in\n   1970.\n\t.*.\n\t..*\n\t***\n   It is small.", "3 to 5"),
    ] {
        assert_eq!(cells(text), glider_at(0, 0), "{text}");
        assert!(notes(text).contains(&format!("lines {taken} were read as a picture")), "{text}");
    }
    assert!(notes("A blinker:\nOOO").contains("line 2 was read as a picture"));
    assert_eq!(read("Hello\nRule: B36/S23\nOOO\nCheers").rule().to_string(), "B36/S23");
}

#[test]
fn a_doubtful_picture_in_a_text_is_refused_at_the_line_in_the_way() {
    for (text, expected) in [
        ("Look:\n.O.\n..O\nOO0", ":4:1: this line touches a picture"),
        ("Look:\n.O.\n..Q\nOOO", ":3:1: this line touches a picture"),
        ("Look: .O.\n..O\nOOO", ":1:1: this line touches a picture"),
        (".O.\n..O\nOOO <- the front", ":3:1: this line touches a picture"),
        ("-O-\n--O\nOOO", ":2:1: this line touches a picture"),
        ("bob\nbbo\nooo", ":2:1: this line touches a picture"),
        ("This:\nOO\nOO\nor this:\nOOO", ":5:1: this may be a second picture"),
        ("Look:\nOO\n\nOO", ":4:1: this may be a second picture, or more of the one at line 2"),
        ("Notes\n\n***\n\nMore notes", ":3:1: this may be a picture, or a part of the text"),
        (&format!("Look:\nOO\n{}", "and so on\n".repeat(30_000)), ":2:1: the text around"),
        ("Well\n...\nno", "no pattern"),
    ] {
        assert_refused(text, expected);
    }
}

#[test]
fn words_before_an_rle_with_no_header_are_refused_at_their_line() {
    for words in ["Here it is:", "I saw it at x = 10, y = 20!"] {
        assert_refused(format!("#C mine\n{words}\nbo$2bo$3o!"), ":2:1: this line is words");
    }
}

#[test]
fn a_rule_that_is_broken_across_lines_is_not_taken_for_cells() {
    let broken =
        |first: &str, rest: &str| format!("x = 3, y = 3, rule = {first}\n{rest}\nbo$2bo$3o!");
    for (first, rest) in [("B36/", "S23"), ("B3/S2-", "i34q"), ("B3/S23", ":T20,20"), ("B", "2/S")]
    {
        assert_refused(broken(first, rest), ":2:1: this line is the rest of the rule");
    }
    assert!(notes(&broken("B3/S2", "3")).contains("line 2 was read as a count of cells"));
    assert_eq!(notes(&broken("B3/S23", "2b")), "");
}
