//! Rule tables and trees: what they mean, where they are found, and what is said of broken ones.

use std::fs;

use lifeleap::{Colour, Context, Error, Format, State, Universe};

use super::families::assert_golly_agrees;
use super::naive::{Cells, Dice, Near, Space, from_rle};
use super::{assert_follows, cells_of, read_with_file};
use crate::formats::containers::zip;
use crate::formats::written;
use crate::golly;
use crate::program::{Folder, Outcome, lifeleap};

type Ring = &'static [(i64, i64)];

const RINGS: [(&str, Ring, &str); 4] = [
    (
        "vonNeumann",
        &[(0, -1), (1, 0), (0, 1), (-1, 0)],
        "rotate4 rotate4reflect reflect_horizontal",
    ),
    (
        "Moore",
        &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        "rotate4 rotate4reflect reflect_horizontal rotate8 rotate8reflect",
    ),
    (
        "hexagonal",
        &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        "rotate2 rotate3 rotate6 rotate6reflect",
    ),
    ("oneDimensional", &[(-1, 0), (1, 0)], "reflect"),
];

/// Each cell counts up to state 2, and then dies.
const AGEING: &str = "@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
    var a={0,1,2}\nvar b={a}\n1,a,b,2\n2,a,b,0\n";

/// Whether the states, in some order that the symmetry allows, are each in their set.
fn fits(symmetry: &str, states: &[u8], sets: &[Vec<u8>]) -> bool {
    if symmetry == "permute" {
        return states.is_empty()
            || (0..states.len()).any(|at| {
                let is_first_try =
                    sets[0].contains(&states[at]) && !states[..at].contains(&states[at]);
                is_first_try
                    && fits(symmetry, &[&states[..at], &states[at + 1..]].concat(), &sets[1..])
            });
    }
    let (length, digit) = (states.len(), symmetry.chars().find_map(|found| found.to_digit(10)));
    let turns = if symmetry == "reflect" { 2 } else { digit.unwrap_or(1) as usize };
    let steps = if symmetry.contains("reflect") { vec![1, length - 1] } else { vec![1] };
    (0..turns).any(|turn| {
        let holds = |step: usize, at: usize| {
            sets[at].contains(&states[(turn * length / turns + at * step) % length])
        };
        steps.iter().any(|step| (0..length).all(|at| holds(*step, at)))
    })
}

#[test]
fn random_tables_with_every_symmetry_follow_the_naive_stepper_and_bgolly() {
    let (dice, has_golly) = (&mut Dice(1), golly::is_installed());
    for (neighbourhood, ring, symmetries) in RINGS {
        for symmetry in symmetries.split(' ').chain(["none", "permute"]) {
            let mut file = format!(
                "@RULE Random\n@TABLE\nn_states:4\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n"
            );
            // `y` and `z` are bound if they recur. Each other variable has one place.
            let mut variables: Vec<(String, Vec<u8>)> =
                vec![("y".into(), vec![2, 1, 0]), ("z".into(), vec![3, 1])];
            variables.extend((0..9).map(|at| {
                (format!("a{at}"), if at % 3 == 1 { vec![1, 0] } else { vec![0, 1, 2, 3] })
            }));
            for (name, values) in &variables {
                file += &format!(
                    "var {name}={{{}}}\n",
                    values.iter().map(u8::to_string).collect::<Vec<_>>().join(",")
                );
            }
            let mut transitions: Vec<(Vec<Vec<u8>>, u8)> = Vec::new();
            for _ in 0..12 {
                let mut entry = |at: usize| match dice.below(8) {
                    _ if at == 1 => dice.choose(&["1", "2", "z"]).to_owned(),
                    0 | 1 => dice.choose(&["0", "1", "y", "y", "z"]).to_owned(),
                    _ => format!("a{at}"),
                };
                let mut words: Vec<String> = (0..=ring.len()).map(&mut entry).collect();
                let has_y = words.iter().any(|word| word == "y");
                words.push(if has_y { "y".into() } else { dice.below(4).to_string() });
                file += &(words.join(",") + "\n");
                let is_bound = |name: &str| words.iter().filter(|word| *word == name).count() > 1;
                for (z, y) in [3, 1].into_iter().flat_map(|z| [2, 1, 0].map(|y| (z, y))) {
                    let set = |word: &String| match (&**word, word.parse()) {
                        (_, Ok(state)) => vec![state],
                        ("y", _) if is_bound("y") => vec![y],
                        ("z", _) if is_bound("z") => vec![z],
                        _ => variables.iter().find(|(name, _)| name == word).unwrap().1.clone(),
                    };
                    let mut sets: Vec<Vec<u8>> = words.iter().map(set).collect();
                    let output = sets.pop().unwrap()[0];
                    transitions.push((sets, output));
                }
            }
            let next = |near: Near, _| {
                let states: Vec<u8> = ring.iter().map(|(x, y)| near(*x, *y)).collect();
                let matches = |sets: &[Vec<u8>]| {
                    sets[0].contains(&near(0, 0)) && fits(symmetry, &states, &sets[1..])
                };
                transitions
                    .iter()
                    .find(|(sets, _)| matches(sets))
                    .map_or(near(0, 0), |(_, output)| *output)
            };
            let cells = dice.soup(12, 4);
            let start = read_with_file(&cells, "Random", &file).unwrap();
            assert!(cells_of(start.advanced(1).unwrap().pattern()) != cells, "{file}");
            assert_follows(&start, 5, |cells| Space::Infinite.step(cells, 1, next));
            if has_golly {
                let folder = Folder::new();
                folder.write("Random.rule", &file);
                assert_golly_agrees(&cells, &start, "RuleLoader", &folder);
            }
        }
    }
}

#[test]
fn a_variables_own_order_decides_an_ambiguous_line() {
    for (values, expected) in [("1,2", 1), ("2,1", 2)] {
        let file = format!(
            "@RULE T\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:permute\n\
             var a={{{values}}}\nvar b={{1,2}}\n3,a,b,0,0,a\n"
        );
        let later = read_with_file(&from_rle("ACB!"), "T", &file).unwrap().advanced(1).unwrap();
        assert_eq!(later.pattern().state((1, 0)), State::new(expected));
    }
}

#[test]
fn a_table_that_fills_space_runs_only_on_a_finite_grid() {
    let file =
        "@RULE Fill\n@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:none\n0001\n";
    let error = read_with_file(&from_rle("A!"), "Fill", file).unwrap_err();
    assert!(error.to_string().contains("fills empty space"), "{error}");
    let later = read_with_file(&from_rle("A!"), "Fill:T70,40", file).unwrap().advanced(1).unwrap();
    assert_eq!(later.pattern().population(), 70 * 40 - 2);
}

#[test]
fn a_broken_file_gets_its_line_and_its_cause() {
    let table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\nvar a={1,2}\n";
    let tree = "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 1\n";
    for (start, last_line, cause) in [
        (table, "0,1,2,3,0,1", "7:7: there is no state 3"),
        (table, "0,1,q,0,0,1", "7:5: `q` is neither"),
        (table, "0,1,2,0,1", "7:1: the transition has 5 entries, not 6"),
        (table, "0,1,2,0,0,a", "7:11: the new state is a variable"),
        (table, "0,{1,2},0,0,0,1", "7:3: a set cannot"),
        (table, "var b={}", "7:1: the variable has no states"),
        (table, "symmetries:rotate8", "7:12: `rotate8` is not one of"),
        (table, "n_states:2", "7:1: this changes the meaning"),
        ("@TABLE\n", "n_states:257", "3:10: this is not a number of states"),
        ("@TABLE\nn_states:2\n", "000001", "4:1: the table has no `neighborhood:`"),
        (tree, "2 0 1", "7:5: node 1 is not defined yet"),
        (tree, "3 0 0", "7:3: node 0 has level 1"),
        (tree, "1 0 2", "7:5: there is no state 2"),
        (tree, "2 0", "7:1: the node has 1 branches"),
        (tree, "2 0 0", "7:1: the tree does not end with its root"),
        (tree, "# the end", "7:1: the tree has 1 nodes"),
    ] {
        let folder = Folder::new();
        folder.write("Bad.rule", format!("@RULE Bad\n{start}{last_line}\n"));
        let error = Context::default().with_rule_folders([folder.root()]).rule("Bad").unwrap_err();
        assert!(error.to_string().contains(&format!("Bad.rule:{cause}")), "{error}");
    }
}

#[test]
fn a_table_that_expands_too_far_is_refused() {
    let all: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let file = format!(
        "@RULE Big\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n\
         var a={{{}}}\nvar b={{a,a}}\nvar c={{b,b}}\nvar d={{c}}\n1,a,a,b,b,c,c,d,d,0\n",
        all.join(",")
    );
    let error = read_with_file(&from_rle("A!"), "Big", &file).unwrap_err();
    assert!(
        matches!(error, Error::Limit { .. }) && error.to_string().contains("250000"),
        "{error}"
    );
}

#[test]
fn a_rule_is_found_wherever_it_may_be() {
    let folder = Folder::new();
    let (pattern, file) =
        ("x = 2, y = 1, rule = Ageing\nAB!\n", format!("@RULE Ageing\r\n{AGEING}"));
    let places = ["beside", "old", "flag", "listed", "data/lifeleap/rules", "alone"];
    places.iter().for_each(|name| fs::create_dir_all(folder.path(name)).unwrap());
    for name in ["beside", "flag", "listed", "data/lifeleap/rules"] {
        folder.write(&format!("{name}/Ageing.rule"), &file);
    }
    ["beside", "old", "alone"]
        .iter()
        .for_each(|name| folder.write(&format!("{name}/p.rle"), pattern));
    folder.write("old/Ageing.table", AGEING.trim_start_matches("@TABLE"));
    folder.write("alone/post.txt", format!("Look:\n[code]\n{pattern}\n{file}[/code]\nThanks!"));
    let entries = [
        ("p.rle", pattern.as_bytes()),
        ("__MACOSX/._Ageing.rule", b"\0"),
        ("x/Ageing.rule", file.as_bytes()),
    ];
    folder.write("alone/p.zip", zip(&entries));
    let run = |arguments: &str, (variable, value): (&str, &str)| {
        let mut command = lifeleap();
        command.current_dir(folder.root()).env(variable, folder.path(value));
        Outcome::of(command.args(["cells", "--at", "1"]).args(arguments.split(' ')))
    };
    let none = ("LIFELEAP_RULES", "nowhere");
    for arguments in [
        "beside/p.rle",
        "old/p.rle",
        "alone/p.rle --rules flag",
        "alone/post.txt",
        "alone/p.zip",
        "alone/p.zip --rule Ageing",
    ] {
        assert_eq!(run(arguments, none).output(), "0 0 2", "{arguments}");
    }
    assert_eq!(run("alone/p.rle", ("LIFELEAP_RULES", "listed")).output(), "0 0 2");
    if cfg!(target_os = "linux") {
        assert_eq!(run("alone/p.rle", ("XDG_DATA_HOME", "data")).output(), "0 0 2");
    }
    let error = run("alone/p.rle --rules old/..", none).failure();
    assert!(
        ["p.rle:1:22", "Ageing.rule", "old/..", "nowhere", "alone"]
            .iter()
            .all(|it| error.contains(it)),
        "{error}"
    );
    assert_eq!(run("glider --rule Ageing", none).code, Some(2));
}

#[test]
fn a_name_never_leads_out_of_its_folder() {
    let folder = Folder::new();
    fs::create_dir(folder.path("rules")).unwrap();
    folder.write("Ageing.rule", AGEING);
    let context = Context::default().with_rule_folders([folder.path("rules")]);
    for name in ["../Ageing", "..\\Ageing", folder.path("Ageing").to_str().unwrap()] {
        assert!(context.rule(name).is_err(), "{name}");
    }
    folder.write("rules/.._Ageing.rule", AGEING);
    assert_eq!(context.rule("../Ageing").unwrap().states(), 3);
}

#[test]
fn a_file_that_came_with_the_pattern_wins_over_a_nickname_and_is_saved_with_it() {
    let cells: Cells = from_rle("AB!");
    let universe = read_with_file(&cells, "Worms", &format!("@RULE Worms\n{AGEING}")).unwrap();
    assert_eq!(universe.rule().states(), 3);
    assert_eq!(Universe::read(written(&universe, Format::Rle)).unwrap().rule(), universe.rule());
    let error = read_with_file(&cells, "Other", &format!("@RULE Worms\n{AGEING}")).unwrap_err();
    assert!(error.to_string().contains("not the pattern's rule"), "{error}");
}

#[test]
fn colours_and_names_come_from_the_file_or_from_its_family() {
    let folder = Folder::new();
    folder.write("Age-1.rule", format!("{AGEING}@NAMES\n2 very old\n"));
    folder.write(
        "Age-shared.rule",
        "@COLORS\n1 9 9 9\n0 0 0 0 0 200 gradient\nwords\n1 1 2 3 blue\n7 1 1 1\n@NAMES\n1 no\n",
    );
    let rule = Context::default().with_rule_folders([folder.root()]).rule("Age-1").unwrap();
    let [young, old] = [1, 2].map(State::new);
    assert_eq!(
        [young, old].map(|it| rule.state_colour(it).unwrap()),
        [Colour::new(1, 2, 3), Colour::new(0, 0, 200)]
    );
    assert_eq!([young, old].map(|it| rule.state_name(it)), [None, Some("very old")]);
}

#[test]
fn what_follows_a_second_rule_line_stays_out_of_the_saved_table() {
    let text = "x = 1, y = 1, rule = T\nA!\n@RULE T\n@TABLE\nn_states:3\n\
                neighborhood:vonNeumann\nsymmetries:none\n@RULE Other\n100002\n";
    let (universe, mut saved) = (lifeleap::Universe::read(text).unwrap(), Vec::new());
    universe.write(lifeleap::Format::Rle, &mut saved).unwrap();
    assert_eq!(lifeleap::Universe::read(saved).unwrap().rule(), universe.rule());
}

#[test]
fn a_rule_file_with_no_table_is_not_called_missing() {
    let folder = Folder::new();
    folder.write("Bare.rule", "@RULE Bare\n@COLORS\n1 255 0 0\n");
    let said = folder.run(&["--rules", ".", "-c", "rule Bare"]).failure();
    assert!(said.contains("Bare.rule:1:1: the rule file has no `@TABLE`"), "{said}");
}

#[test]
fn a_rules_name_cannot_hold_a_terminals_escape() {
    let file = |name: &str| format!("x = 1, y = 1, rule = {name}\no!\n@RULE {name}\n{AGEING}");
    assert!(Universe::read(file("Qc").as_bytes()).is_ok());
    let said = Universe::read(file("Q\x1bc").as_bytes()).unwrap_err().to_string();
    assert!(said.contains("invalid rule") && !said.contains('\x1b'), "{said}");
}

/// In this rule a lone cell dies, or else lives on.
fn lonely(name: &str, lives: bool) -> String {
    let settings = "n_states:3\nneighborhood:vonNeumann\nsymmetries:none";
    format!(
        "@RULE {name}\nShow it to a friend.\n@TABLE\n{settings}\n# Good\n1,0,0,0,0,{}\n",
        u8::from(lives)
    )
}

fn lone_cell(rule: &str) -> String {
    format!("x = 1, y = 1, rule = {rule}\no!\n")
}

#[test]
fn a_rule_before_its_pattern_wins_over_any_file() {
    let folder = Folder::new();
    folder.write("Lonely.rule", lonely("Lonely", false));
    for name in ["Lonely", "WireWorld", "Lava"] {
        let (rule, cell) = (lonely(name, true), lone_cell(name));
        for text in [
            format!("{rule}\n#N Mine\n{cell}"),
            format!("Code: Select all\n{rule}Code: Select all\n{cell}"),
            format!("[code]{}{rule}{cell}[/code]", lonely("Other", false)),
            format!("{rule}[code]{cell}[/code]"),
            format!("[code]# Mine\n{rule}[/code][code]{cell}[/code]"),
            format!(
                "[code]{}[/code][code]{cell}[/code]",
                rule.replace("Show it to a friend.", "x = 2, y = 1\n2o!")
            ),
            format!("{cell}~~~~~~~~\n{}", rule.replace("@TABLE", "~~~~\n@TABLE")),
            format!("[code]{rule}[/code]\n[code]{cell}[/code]\n[code]{rule}[/code]"),
        ] {
            folder.write("post.txt", &text);
            let outcome = folder.run(&["-c", "load post.txt; step; cells; save - "]);
            assert!(outcome.output().starts_with("0 0 1\n"), "{text}");
            assert!(!outcome.output().contains("#C Good") && outcome.stderr.is_empty(), "{text}");
        }
    }
}

#[test]
fn what_is_doubtful_in_a_rule_is_named() {
    let folder = Folder::new();
    let run = |text: String| {
        folder.write("in", text);
        folder.run(&["pop", "in"])
    };
    let (rule, other, cell) = (lonely("A", true), lonely("A", false), lone_cell("A"));
    for text in [
        format!("[code]{rule}[/code][code]{other}[/code][code]{cell}[/code]"),
        format!("[code]{cell}[/code][code]{rule}[/code][code]{other}[/code]"),
        format!("{rule}{cell}{other}"),
    ] {
        assert!(run(text).failure().contains("differs from the one of the same name"));
    }
    for after in ["Have fun!", "Or this one:", &cell] {
        assert!(run(format!("{cell}{rule}{after}")).failure().contains("no part of the rule"));
    }
    for (lines, warning) in [
        ("1,1,0,0,0,0,0,0,0,1", "in:11:1: the transition has too many entries"),
        ("@COLORS\n1 0 300 0", "in:12:1: this colour was skipped"),
        ("@COLOURS\n1 green", "in:12:1: this colour was skipped"),
    ] {
        let outcome = run(format!("{cell}{rule}{lines}"));
        assert!(outcome.output() == "1" && outcome.stderr.contains(warning), "{}", outcome.stderr);
    }
    let unnamed = run(format!("[code]{rule}[/code][code]o![/code]")).stderr;
    assert!(unnamed.contains("does not name the rule at line 1"), "{unnamed}");
    folder.write("Lava.rule", lonely("Lava", true));
    assert!(run(lone_cell("Lava")).stderr.contains("Lava.rule was not read"));
    folder.write("Fire.rule", lonely("Fire", true));
    assert!(folder.run(&["-c", "rule Fire"]).failure().contains("it is in the current folder"));
}

#[test]
fn a_script_holds_a_rule_that_serves_later_patterns_too() {
    let folder = Folder::new();
    let (rule, cell) = (lonely("Lonely", true), lone_cell("Lonely"));
    folder.write("later.rle", &cell);
    let commands = "step; pop\n";
    folder.write(
        "s.leap",
        format!("{cell}\n{rule}{commands}{cell}{commands}load later.rle\n{commands}"),
    );
    assert_eq!(folder.run(&["run", "s.leap"]).output(), "1\n1\n1");
}

#[test]
fn a_rule_with_no_table_does_not_swallow_the_rest_of_a_script() {
    let folder = Folder::new();
    let run = |sections: &str| {
        folder
            .write("s.leap", format!("{}@RULE WireWorld\n{sections}pop\n", lone_cell("WireWorld")));
        folder.run(&["run", "s.leap"])
    };
    assert_eq!(run("@COLORS\n1 1 2 3\n").output(), "1");
    assert!(run("").failure().contains("s.leap:1: the `@RULE` after this pattern has no section"));
}
