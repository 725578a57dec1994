//! `identify` and `speed` on patterns that repeat.

use std::collections::HashMap;

use lifeleap::query::Kind;
use lifeleap::{Int, Point, Rect};
use proptest::prelude::*;

use super::*;
use crate::program::{failure, json, output, run};

fn table() -> impl Iterator<Item = Vec<&'static str>> {
    let lines =
        include_str!("../../data/objects.tsv").lines().filter(|line| !line.starts_with('#'));
    lines.skip(1).map(|line| line.split('\t').collect())
}

fn named(name: &str) -> Universe {
    let row = table().find(|row| row[0] == name).unwrap();
    universe(&cells(row[2]), row[1])
}

#[test]
fn every_object_in_the_table_is_identified() {
    assert_eq!(table().count(), 36);
    for row in table() {
        let answer = json(&format!("identify '{}' --rule {}", row[2], row[1]));
        let text = |field: &str| answer[field].as_str().unwrap_or("-").to_owned();
        let heat = format!("{:.2}", answer["heat"].as_f64().unwrap());
        let [kind, period, dx, dy, speed, modulus, apgcode] =
            ["kind", "period", "dx", "dy", "speed", "mod", "apgcode"].map(text);
        assert_eq!([kind, period, dx, dy, speed, modulus, heat, apgcode], row[3..], "{}", row[0]);
        assert_eq!((text("starts_at").as_str(), answer["proved"].as_bool()), ("0", Some(true)));
    }
}

#[test]
fn oscillators_have_their_published_statistics() {
    for (name, expected) in [
        ("blinker", "4 1 0.80 0.80 3..=3 3x3"),
        ("beacon", "2 6 0.25 0.25 6..=8 4x4"),
        ("pulsar", "64 24 0.73 0.73 48..=72 15x15"),
        ("mold", "12 7 0.63 0.53 12..=14 6x6"),
        ("tumbler", "50 0 1.00 0.88 16..=22 9x7"),
        ("pentadecathlon", "80 0 1.00 1.00 12..=40 16x9"),
    ] {
        let all = identify(&named(name)).statistics.unwrap();
        let Rect { width, height, .. } = all.bounds.unwrap();
        let (rotor, stator) = (all.rotor.unwrap(), all.stator.unwrap());
        let (volatility, strict) = (all.volatility.unwrap(), all.strict_volatility.unwrap());
        let found = format!(
            "{rotor} {stator} {volatility:.2} {strict:.2} {:?} {width}x{height}",
            all.population
        );
        assert_eq!(found, expected, "{name}");
    }
    let pinwheel = identify(&life(
        "6b2o$6b2o2$4b4o$2obo4bo$2obo2bobo$3bo3b2ob2o$3bobo2bob2o$4b4o2$4b2o$4b2o!",
    ));
    assert_eq!((pinwheel.period, pinwheel.modulus), (Some(4.into()), Some(1.into())));
}

#[test]
fn rule_ranges_are_the_published_ones() {
    for (name, expected) in [
        ("block", "B/S3 B345678/S012345678 B/S3a B1e2-a345678/S012345678"),
        ("blinker", "B3/S2 B345678/S02345678 B3i/S2i B2-a345678/S01c2345678"),
        ("glider", "B3/S23 B3678/S0235678 B3aijn/S2ae3jnr B2ikn34-r5-n678/S0234-k5678"),
        ("LWSS", "B3/S23 B3468/S2378 B3aij/S2eik3aijnr B2kn345-a67e8/S1e234-aw5-jy6-kn78"),
    ] {
        let all = identify(&named(name)).statistics.unwrap();
        let rules = [all.totalistic_rules.unwrap(), all.isotropic_rules.unwrap()].concat();
        assert_eq!(rules.iter().map(Rule::to_string).collect::<Vec<_>>().join(" "), expected);
    }
    assert_eq!(identify(&named("p42 oblique ship")).statistics.unwrap().totalistic_rules, None);
}

#[test]
fn codes_shorten_gaps_and_give_way_for_giants() {
    assert_eq!(identify(&life("2o43b2o$2o43b2o!")).apgcode.unwrap(), "xs8_33yzy033");
    assert_eq!(json("identify")["apgcode"], "xs0_0");
    let far = json("load 3o!; paste 3o! 2^80 -2^90; identify");
    assert_eq!((far["apgcode"].as_str(), far["heat"].as_f64()), (Some("ov_p2"), Some(8.0)));
    assert_eq!(far["bounds"]["width"], ((Int::from(1) << 80) + 3).to_string());
}

#[test]
fn a_built_in_is_named_in_any_phase_and_orientation() {
    assert_eq!(json("load 'bo$2bo$3o!'; step; transform rot90; identify")["name"], "glider");
}

#[test]
fn a_predecessor_gets_the_start_of_its_cycle() {
    for (rle, kind, start) in [
        ("2o$o!", Kind::StillLife, 1),
        ("3o$obo$obo!", Kind::Oscillator, 173),
        ("6bo$2o$bo3b3o!", Kind::Empty, 130),
    ] {
        let found = identify(&life(rle).with_generation(1000));
        assert_eq!((found.kind, found.starts_at), (kind, Some(start.into())));
    }
    assert_eq!(identify_within(&life("3o$obo$obo!"), 175).kind, Kind::Oscillator);
    assert_eq!(identify_within(&life("3o$obo$obo!"), 174).searched_to, Some(174.into()));
}

#[test]
fn unrelated_parts_give_the_common_multiple() {
    let mut all = Cells::new();
    for (place, name) in (0..).zip(["pulsar", "figure eight", "tumbler", "octagon II"]) {
        all.extend(moved(&oracle::cells_of(named(name).pattern()), 40 * place, 0));
    }
    assert_eq!(identify(&universe(&all, "Life")).period, Some(840.into()));
}

#[test]
fn a_block_with_a_departing_glider_has_no_period() {
    let answer = json("identify '2o$2o3$6bo$7bo$5b3o!'");
    assert_eq!((answer["kind"].as_str(), answer["period"].as_str()), (Some("unknown"), None));
    assert_eq!(
        (answer["moves_apart"].as_bool(), answer["proved"].as_bool()),
        (Some(true), Some(true))
    );
    assert!(output(&format!("speed '{R_PENTOMINO}'")).contains("`settle`"));
}

#[test]
fn a_search_that_is_cut_short_says_how_to_go_on() {
    let said = output(&format!("speed '{R_PENTOMINO}' --max 500"));
    assert!(said.starts_with("unknown up to generation 500; look further with --max "), "{said}");
    assert_eq!(json(&format!("identify '{R_PENTOMINO}' --max 500"))["proved"], false);
    assert!(failure("speed --max -1").contains("0 or more"));
}

#[test]
fn a_period_in_the_millions_is_found_with_no_hint() {
    for stretch in [0, 7, 30_011] {
        let found = identify(&relay(stretch));
        assert_eq!(
            (found.period, found.starts_at),
            (Some((60 + 120 * stretch).into()), Some(0.into()))
        );
        assert_eq!(found.statistics.is_some(), stretch < 1000);
    }
}

#[test]
fn a_claimed_period_is_checked_and_reduced() {
    let mut options = IdentifyOptions::default();
    let period = Int::from(60 + 120 * 30_011);
    options.period = Some(&period * 6);
    assert_eq!(relay(30_011).identify(&options).unwrap().period, Some(period.clone()));
    options.period = Some(period + 30);
    assert!(relay(30_011).identify(&options).is_err());

    assert_eq!(output(&format!("speed '{GLIDER}' --period 4")), "c/4 diagonal");
    assert!(run(&["speed", GLIDER, "--period", "2^100"]).stderr.contains("a multiple of 4"));
    assert!(failure(&format!("speed '{GLIDER}' --period 6")).contains("does not repeat after 6"));
    assert!(failure("speed '2o$o!' --period 1").contains("cycle starts only at generation 1"));
    assert!(failure("speed '3o$bo!' --at 3 --period 2").contains("only at generation 9"));
    assert_eq!(json("identify '3o$bo!' --at 9 --period 2")["period"], "2");
    assert!(!failure("speed '3o$bo!' --period 3").contains("cycle"));
    assert_eq!(json(&format!("identify '{GOSPER_GUN}' --period 30"))["kind"], "gun");
    assert_eq!(json("identify time-bomb --period 384")["kind"], "puffer");
    assert!(failure("identify time-bomb --period 192").contains("does not repeat"));
}

#[test]
fn what_a_glider_is_depends_on_the_grid() {
    let on = |grid: &str| identify(&universe(&cells(GLIDER), &format!("B3/S23:{grid}")));
    assert_eq!((on("P12,12").kind, on("P12,12").apgcode), (Kind::StillLife, Some("xs4_33".into())));
    assert_eq!((on("K8*,8").kind, on("K8*,8").period), (Kind::Oscillator, Some(64.into())));
    // It is the same ship at every place on a torus, and across the edges too.
    for grid in ["T8,9", "T0,8"] {
        let mut torus = universe(&cells(GLIDER), &format!("B3/S23:{grid}"));
        for _ in 0..20 {
            let found = identify(&torus);
            assert_eq!(
                (found.displacement, found.modulus),
                (Some(Point::new(1, 1)), Some(2.into()))
            );
            assert_eq!(
                (found.apgcode.unwrap(), found.statistics.unwrap().heat),
                ("xq4_153".into(), 4.0)
            );
            torus.step(1).unwrap();
        }
    }
}

#[test]
fn twins_on_a_torus_do_not_fly_faster_than_light() {
    let twins = moved(&cells("11bo$3o8bo$11bo!"), -8, 0);
    let found = identify(&universe(&twins, "B3/S23:T20,20"));
    assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(2.into())));
}

#[test]
fn a_torus_gives_the_same_answer_at_every_place() {
    let shuttle = life("queen-bee-shuttle");
    let [first, second] =
        [0, 15].map(|phase| oracle::cells_of(shuttle.advanced(phase).unwrap().pattern()));
    for x in [-20, -11, -3] {
        let pair = &moved(&first, x, -10) | &moved(&second, x, 2);
        let found = identify(&universe(&pair, "B3/S23:T40,24"));
        assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(30.into())));
    }
    for x in [Int::ZERO, Int::ONE << 61, -(Int::ONE << 200)] {
        let tube =
            Universe::new(life(GLIDER).pattern().shift(x, 0), "B3/S23:T0,10".parse().unwrap());
        assert_eq!(identify(&tube.unwrap()).displacement, Some(Point::new(1, 1)));
    }
}

#[test]
fn a_mod_on_a_grid_divides_the_period_and_is_that_of_every_phase() {
    for grid in ["K10*,10", "K9,8*", "T9+2,8", "T8,9", "P12,12"] {
        let start = universe(&cells(GLIDER), &format!("B3/S23:{grid}"));
        let Analysis { period: Some(period), modulus: Some(modulus), .. } = identify(&start) else {
            panic!("{grid}")
        };
        assert_eq!(period.div_mod_floor(&modulus).unwrap().1, 0, "{grid}");
        for phase in (1..40).step_by(3) {
            assert_eq!(
                identify(&start.advanced(phase).unwrap()).modulus.unwrap(),
                modulus,
                "{grid}"
            );
        }
    }
}

#[test]
fn a_ship_that_crosses_a_shifted_edge_keeps_its_published_mod() {
    for grid in ["T30+7,20", "T20,30+7"] {
        for ship in ["glider", "lwss"] {
            let found = identify(&universe(&cells(ship), &format!("B3/S23:{grid}")));
            assert_eq!(found.modulus, Some(2.into()), "{ship} on {grid}");
        }
    }
}

#[test]
fn a_hexagonal_object_has_one_code_in_all_twelve_orientations() {
    let turned = |cells: &Cells| -> Cells { cells.iter().map(|(x, y)| (x - y, *x)).collect() };
    let mut objects = 0;
    for seed in 0..12 {
        let ash = universe(&oracle::soup(seed, 8), "B2/S34H").settle(Some(2000.into())).unwrap();
        for tally in ash.census {
            let mut object = cells(&tally.apgcode);
            let modulus = identify(&universe(&object, "B2/S34H")).modulus;
            for turn in 0..12 {
                object = if turn == 6 {
                    object.iter().map(|(x, y)| (*y, *x)).collect()
                } else {
                    turned(&object)
                };
                let found = identify(&universe(&object, "B2/S34H"));
                assert_eq!(
                    (found.apgcode.as_ref(), &found.modulus),
                    (Some(&tally.apgcode), &modulus)
                );
            }
            objects += 1;
        }
    }
    assert!(objects > 5);
    let found = identify(&universe(&cells("2o!"), "B2/S34H"));
    assert_eq!(found.apgcode.unwrap(), "xp2_3");
}

/// The start, period and displacement of the cycle, by running and remembering every generation.
fn naive_cycle(
    mut state: Cells,
    max: i64,
    moves: bool,
    beat: i64,
    step: impl Fn(&Cells, i64) -> Cells,
) -> Option<(i64, i64, Point)> {
    let mut seen = HashMap::new();
    for time in 0..=max {
        let (x, y) = state.first().copied().filter(|_| moves).unwrap_or_default();
        let parity = if state.is_empty() { 0 } else { time % beat };
        if let Some((then, old_x, old_y)) =
            seen.insert((moved(&state, -x, -y), parity), (time, x, y))
        {
            return Some((then, time - then, Point::new(x - old_x, y - old_y)));
        }
        state = step(&state, time);
    }
    None
}

fn assert_agrees(found: &Analysis, expected: Option<(i64, i64, Point)>) {
    let expected =
        expected.map(|(start, period, moved)| (Int::from(start), Int::from(period), moved));
    let found = found.starts_at.clone().zip(found.period.clone()).zip(found.displacement.clone());
    assert_eq!(found.map(|((start, period), moved)| (start, period, moved)), expected);
}

proptest! {
    #![proptest_config(oracle::seeded(96))]

    #[test]
    fn cycles_agree_with_remembering_every_generation(seed: u64, births in 0u16..16, survivals in 0u16..32) {
        let (births, survivals) = (1 << 3 | births << 5, survivals << 2 & 0b1101100 | survivals & 2);
        let (soup, rule) = (oracle::soup(seed, 5), oracle::totalistic(births, survivals));
        let found = identify_within(&universe(&soup, &oracle::totalistic_name(births, survivals)), 90);
        assert_agrees(&found, naive_cycle(soup, 90, true, 1, |cells, _| oracle::step(cells, rule)));
    }

    // B0 without S8 is two rules in turn, on the cells that differ from the background.
    #[test]
    fn a_flashing_background_is_compared_at_equal_parity(seed: u64, generation in 0i64..2) {
        let (births, survivals) = (0b0_0101_1111, 0b0_0000_0011 | (seed >> 60) as u16 & 0b1100);
        let rule = oracle::totalistic(births, survivals);
        let step = |cells: &Cells, time: i64| match (generation + time) % 2 {
            0 => oracle::step(cells, |seen| !rule(seen)),
            _ => oracle::step(cells, |seen| rule(seen ^ 511)),
        };
        let soup = oracle::soup(seed, 6);
        let start = universe(&soup, &oracle::totalistic_name(births, survivals)).with_generation(generation);
        let found = identify_within(&start, 40);
        assert_agrees(&found, naive_cycle(soup, 40, true, 2, step));
        for rule in found.statistics.and_then(|all| all.isotropic_rules).into_iter().flatten() {
            let mut cycle = start.advanced(found.starts_at.clone().unwrap()).unwrap();
            let expected = cycle.advanced(41).unwrap();
            cycle.set_rule(rule).unwrap();
            prop_assert!(cycle.advanced(41).unwrap().pattern().same_cells(expected.pattern()).unwrap());
        }
    }

    // The dense stepper is the oracle here: the heat comes from a stepper of the analysis's own.
    #[test]
    fn cycles_and_heat_agree_with_stepping_on_every_kind_of_grid(
        seed: u64,
        grid in proptest::sample::select(&["P9,8", "T9+2,8", "T8,9-1", "K8*+1,9", "K9,8*", "C9,8", "S9", "S2"][..]),
    ) {
        let rule = format!("B3/S23:{grid}");
        let start = universe(&moved(&oracle::soup(seed, 8), -4, -4), &rule);
        let step = |cells: &Cells, _| oracle::cells_of(universe(cells, &rule).advanced(1).unwrap().pattern());
        let found = identify_within(&start, 150);
        assert_agrees(&found, naive_cycle(oracle::cells_of(start.pattern()), 150, false, 1, step));
        if let Some(statistics) = found.statistics {
            let period = i64::try_from(&found.period.unwrap()).unwrap();
            let mut phase = oracle::cells_of(start.advanced(found.starts_at.unwrap()).unwrap().pattern());
            let mut changes = 0;
            for time in 0..period {
                let next = step(&phase, time);
                changes += (&phase ^ &next).len();
                phase = next;
            }
            prop_assert_eq!(statistics.heat, changes as f64 / period as f64);
        }
    }
}
