//! Each family of rules against a naive stepper, published soups, and bgolly.

use std::fs;

use lifeleap::{Int, Options, Universe};

use super::naive::{Cells, Dice, Near, Space, at_origin, from_rle, rectangle, to_rle};
use super::{assert_follows, cells_of, pattern_of, rule};
use crate::formats::data;
use crate::golly;
use crate::program::Folder;

const SPACES: [Space; 4] =
    [Space::Infinite, Space::Torus(37, 24), Space::Plane(24, 35), Space::Infinite];

fn universe(cells: &Cells, text: &str) -> Universe {
    Universe::new(pattern_of(cells), rule(text)).unwrap()
}

/// The neighbours' offsets for an ending: none, `H` or `V`.
fn neighbours(ending: &str) -> Vec<(i64, i64)> {
    let holds = |(x, y): &(i64, i64)| match ending {
        "H" => x + y != 0,
        "V" => (x + y) % 2 != 0,
        _ => (*x, *y) != (0, 0),
    };
    rectangle(-1, -1, 3, 3).filter(holds).collect()
}

/// Some of the counts from `least` to `most`, and their digits.
fn counts(dice: &mut Dice, least: usize, most: usize) -> (Vec<usize>, String) {
    let counts: Vec<usize> = (least..=most).filter(|_| dice.below(5) < 2).collect();
    let digits = counts.iter().map(usize::to_string).collect();
    (counts, digits)
}

fn aged(state: u8, lives: bool, states: usize) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((usize::from(state) + 1) % states) as u8,
    }
}

#[track_caller]
pub fn assert_golly_agrees(cells: &Cells, start: &Universe, algorithm: &str, folder: &Folder) {
    folder.write("in.rle", to_rle(cells, &start.rule().to_string()));
    let later = golly::advanced(&folder.path("in.rle"), algorithm, 21, folder, "out.rle");
    let own = at_origin(&cells_of(start.advanced(21).unwrap().pattern()));
    assert!(own == at_origin(&from_rle(&later)), "{}", start.rule());
}

#[test]
fn soups_end_as_they_do_in_golly_5() {
    let table = fs::read_to_string(data("states/soups.tsv")).unwrap();
    assert!(table.lines().count() > 28);
    for row in table.lines().skip(1) {
        let [name, generations, start, end] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let later = universe(&from_rle(start), name).advanced(generations.parse::<u64>().unwrap());
        assert!(
            at_origin(&cells_of(later.unwrap().pattern())) == at_origin(&from_rle(end)),
            "{name}"
        );
    }
}

#[test]
fn generations_rules_follow_the_naive_stepper() {
    let dice = &mut Dice(1);
    for (case, states) in [3, 4, 5, 8, 15, 16, 17, 40, 255, 256, 2, 7].into_iter().enumerate() {
        let (ending, space) = (["", "H", "V"][case % 3], SPACES[case % 4]);
        let around = neighbours(ending);
        let ((births, b), (survivals, s)) =
            (counts(dice, 2, around.len()), counts(dice, 0, around.len()));
        let next = |near: Near, _| {
            let count = around.iter().filter(|(x, y)| near(*x, *y) == 1).count();
            let lives = if near(0, 0) == 0 { &births } else { &survivals }.contains(&count);
            aged(near(0, 0), lives, states)
        };
        let start = universe(
            &dice.soup(22, states),
            &format!("{s}/{b}/{states}{ending}{}", space.suffix()),
        );
        assert_follows(&start, 19, |cells| space.step(cells, 1, next));
    }
}

#[test]
fn history_rules_follow_the_naive_stepper() {
    let dice = &mut Dice(2);
    for case in 0..8 {
        let (ending, space) = (["", "H", "V"][case % 3], SPACES[case % 4]);
        let around = neighbours(ending);
        let ((births, b), (survivals, s)) =
            (counts(dice, 1, around.len()), counts(dice, 0, around.len()));
        let next = |near: Near, _| {
            let count = around.iter().filter(|(x, y)| near(*x, *y) % 2 == 1).count();
            let is_by_wall = around.iter().any(|(x, y)| near(*x, *y) == 6);
            match near(0, 0) {
                state @ (1 | 3 | 5) if survivals.contains(&count) && !is_by_wall => state,
                1 => 2,
                3 | 5 => 4,
                0 | 2 if births.contains(&count) => 1,
                4 if births.contains(&count) => 3,
                state => state,
            }
        };
        let cells = dice.soup(20, 7);
        // History is the first seven states of Super, which runs on another kind of leaf.
        for overlay in ["History", "Super"] {
            let start = universe(&cells, &format!("B{b}/S{s}{ending}{overlay}{}", space.suffix()));
            assert_follows(&start, 13, |cells| space.step(cells, 1, next));
        }
    }
}

#[test]
fn hexagonal_letters_name_the_arrangements_on_the_ring() {
    const RING: [(i64, i64); 6] = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];
    let shapes = [
        ("2o", "110000"),
        ("2m", "101000"),
        ("2p", "100100"),
        ("3o", "111000"),
        ("3m", "110100"),
        ("3p", "101010"),
        ("4o", "111100"),
        ("4m", "111010"),
        ("4p", "110110"),
    ];
    for (index, (born, born_shape)) in shapes.into_iter().enumerate() {
        let (stays, stays_shape) = shapes[(index + 4) % 9];
        let next = |near: Near, _| {
            let ring: String = RING.iter().map(|(x, y)| char::from(b'0' + near(*x, *y))).collect();
            let both_ways =
                format!("{ring}{ring} {}", ring.repeat(2).chars().rev().collect::<String>());
            both_ways.contains(if near(0, 0) == 0 { born_shape } else { stays_shape }).into()
        };
        let start = universe(&Dice(3).soup(16, 2), &format!("B{born}/S{stays}H"));
        assert_follows(&start, 3, |cells| Space::Infinite.step(cells, 1, next));
    }
}

/// What a cell at this offset counts for.
fn weight(kind: char, x: i64, y: i64, r: i64) -> i64 {
    let holds = match kind {
        'G' => return (r + 1 - x.abs()).max(0) * (r + 1 - y.abs()).max(0),
        'L' if y < 0 => return (-y <= r && x.abs() <= 2 * r + 1 + y).into(),
        'L' => return (y <= r && x.abs() <= 2 * r - y && (x, y) != (0, 0)).into(),
        'M' => true,
        'N' => x.abs() + y.abs() <= r,
        'C' => x * x + y * y <= r * r + r,
        '2' => x * x + y * y <= r * r,
        'B' => (x + y) % 2 != 0,
        'D' => (x + y) % 2 == 0,
        '+' => x == 0 || y == 0,
        'X' => x.abs() == y.abs(),
        '*' => x == 0 || y == 0 || x.abs() == y.abs(),
        '#' => x.abs() == 1 || y.abs() == 1,
        'H' => (x - y).abs() <= r,
        'A' => x == 0 || y == 0 || x == y,
        _ => x == 0 && y < 0 || y == 0 && x < 0 || x == y && x > 0,
    };
    (holds && (x, y) != (0, 0) && x.abs().max(y.abs()) <= r).into()
}

#[test]
fn every_neighbourhood_follows_the_naive_stepper_at_short_and_long_range() {
    let dice = &mut Dice(4);
    for (case, kind) in "MNC2BD+X*#HA3LG".chars().enumerate() {
        for (r, space) in [(1 + case as i64 % 3, SPACES[case % 4]), (12, Space::Torus(26, 25))] {
            let reach = if kind == 'L' { 2 * r } else { r };
            let offsets = rectangle(-reach, -reach, 2 * reach + 1, 2 * reach + 1);
            let weights: Vec<_> = offsets.map(|(x, y)| (x, y, weight(kind, x, y, r))).collect();
            let most: i64 = weights.iter().map(|it| it.2).sum();
            let (states, [low, middle, high]) =
                (2 + case % 3, [most / 5 + 1, most * 2 / 5 + 1, most * 3 / 4]);
            let next = |near: Near, (x, y): (i64, i64)| {
                let up = if kind == 'L' && (x + y) % 2 != 0 { -1 } else { 1 };
                let live =
                    weights.iter().filter(|(x, y, weight)| *weight > 0 && near(*x, y * up) == 1);
                let total: i64 = live.map(|it| it.2).sum();
                let lives =
                    if near(0, 0) == 0 { low..=middle } else { middle..=high }.contains(&total);
                aged(near(0, 0), lives, states)
            };
            let name = format!(
                "R{r},C{states},S{middle}-{high},B{low}-{middle},N{kind}{}",
                space.suffix()
            );
            let start = universe(&dice.soup(22, states), &name);
            assert_follows(&start, if r > 3 { 2 } else { 5 }, |cells| {
                space.step(cells, reach, next)
            });
        }
    }
}

#[test]
fn weights_can_be_negative_and_can_depend_on_the_state() {
    let weights = [1, 2, -3, 7, -1, 0, 4, -7, 5];
    let next = |near: Near, _| {
        let terms = rectangle(-1, -1, 3, 3).zip(weights);
        let total: i32 = terms.map(|((x, y), it)| it * [0, 2, 15][usize::from(near(x, y))]).sum();
        aged(near(0, 0), if near(0, 0) == 0 { 4..=40 } else { 0..=9 }.contains(&total), 3)
    };
    let start = universe(&Dice(5).soup(20, 3), "R1,C3,S0-9,B4-40,NW12b7904f5,02f");
    assert_follows(&start, 8, |cells| Space::Infinite.step(cells, 1, next));
}

#[test]
fn a_ranged_rule_with_b0_is_literal_on_a_grid_and_emulated_on_the_plane() {
    let cells = Dice(6).soup(14, 2);
    for (counts, alternates) in [("S6-12,B0-2,8-12", true), ("S14-24,B0-12", false)] {
        let name = format!("R2,C0,{counts}");
        // Where the background lives for good, the stored cells start as the dead ones.
        let all = || rectangle(-30, -30, 60, 60);
        let inverse = |cells: &Cells| -> Cells {
            all().filter(|at| !cells.contains_key(at)).map(|at| (at, 1)).collect()
        };
        let literal = universe(
            &if alternates { cells.clone() } else { inverse(&cells) },
            &format!("{name}:T60,60"),
        );
        for generation in 1..=7 {
            let later = cells_of(literal.advanced(generation).unwrap().pattern());
            let expected = if alternates && generation % 2 == 0 { later } else { inverse(&later) };
            let emulated = universe(&cells, &name).advanced(generation).unwrap();
            assert!(
                !expected.is_empty() && cells_of(emulated.pattern()) == expected,
                "{name} {generation}"
            );
        }
    }
    let refusal = Universe::new(pattern_of(&cells), rule("R2,C3,S3,B0")).unwrap_err();
    assert!(refusal.to_string().contains("fills empty space"), "{refusal}");
}

#[test]
fn random_rules_agree_with_bgolly_on_every_grid() {
    if !golly::is_installed() {
        return;
    }
    let (dice, folder) = (&mut Dice(7), Folder::new());
    let grids = [
        "",
        ":T40,33",
        ":P33,40",
        ":K34*,33",
        ":K33,34*+1",
        ":C35,33",
        ":S36",
        ":T40+3,33",
        ":T0,33",
    ];
    for (case, grid) in grids.into_iter().enumerate() {
        let states = dice.choose(&[3, 6, 30]);
        let generations = match case % 3 {
            0 => format!("{}/2{}/{states}", counts(dice, 0, 8).1, counts(dice, 3, 8).1),
            1 => format!("2-a3ckr4/2ei3-j/{states}"),
            _ => format!("MAPFgFoF2gXgH5oF4B+gH4A6A/{states}"),
        };
        let von_neumann = ["JvN29", "Nobili32", "Hutton32"][case % 3];
        for (name, algorithm) in [(&*generations, "Generations"), (von_neumann, "JvN")] {
            let name = format!("{name}{grid}");
            let states = rule(&name).states();
            let mut cells = dice.soup(32, states);
            if algorithm == "JvN" {
                cells.values_mut().for_each(|state| *state = 1 + dice.below(states - 1) as u8);
            }
            assert_golly_agrees(&cells, &universe(&cells, &name), algorithm, &folder);
        }
    }
    for name in [
        "R5,C0,M1,S34..58,B34..45,NM",
        "R3,C5,M0,S4..12,B5..8,NN:T140,33",
        "R9,C0,M1,S80..170,B70..130,NC:P150,40",
        "R2,C0,M1,S5..9,B0..6,NM:T40,40",
    ] {
        let cells = dice.soup(32, rule(name).states());
        assert_golly_agrees(&cells, &universe(&cells, name), "Larger than Life", &folder);
    }
}

#[test]
fn the_built_in_tables_agree_with_gollys_files() {
    if golly::collection().is_none() {
        return;
    }
    for name in ["WireWorld", "Langtons-Ant", "LifeHistory"] {
        let cells = Dice(8).soup(60, rule(name).states());
        assert_golly_agrees(&cells, &universe(&cells, name), "RuleLoader", &Folder::new());
    }
}

#[test]
fn states_jump_as_far_as_life_does() {
    let far = Int::ONE << 40;
    let ship = universe(&from_rle("AB$AB!"), "/2/3");
    let moved = ship.pattern().shift(-&far, 0);
    assert!(ship.advanced(&far).unwrap().pattern().same_cells(&moved).unwrap());
    // The highway has a period of 104, in which it gains 12 cells.
    let ant = Universe::load("langtons-ant").unwrap();
    let [early, late] = [&far, &(&far + 104 * 1_000_000)].map(|it| ant.advanced(it).unwrap());
    assert_eq!(late.pattern().population() - early.pattern().population(), 12_000_000);
    // A code leaves every five generations, and has one more cell to cross than the last.
    let wire = Universe::load("wire-builder").unwrap();
    let [early, late] = [&far, &(&far + 6000)].map(|it| wire.advanced(it).unwrap());
    assert_eq!(late.pattern().population() - early.pattern().population(), 1000);
    // On a torus, whole cycles are skipped.
    let circling = universe(&from_rle("AB$AB!"), "/2/3:T50,8");
    let later = circling.advanced(&far * 50 + 3).unwrap();
    assert!(later.pattern().same_cells(&circling.pattern().shift(-3, 0)).unwrap());
}

#[test]
fn threads_memory_and_position_do_not_change_the_answer() {
    let far = Int::ONE << 70;
    for (name, side, generations) in
        [("/2/3", 100, 300), ("2/13/21", 60, 200), ("Bosco's Rule", 800, 3)]
    {
        let start = universe(&Dice(9).soup(side, rule(name).states()), name);
        let expected = start.advanced(generations).unwrap();
        for (threads, memory) in [(1, 6 << 20), (4, 1 << 30)] {
            let mut options = Options::default();
            (options.threads, options.memory) = (Some(threads), Some(memory));
            let mut moved = start.clone().with_options(&options).unwrap();
            moved.set_pattern(moved.pattern().shift(&far + 3, -5)).unwrap();
            let later = moved.advanced(generations).unwrap().pattern().shift(-&far - 3, 5);
            assert!(later.same_cells(expected.pattern()).unwrap(), "{name}");
        }
    }
}
