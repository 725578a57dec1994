//! `settle`: lifespans and censuses.

use lifeleap::{Int, Soup, Symmetry};
use proptest::prelude::*;

use super::*;
use crate::program::{json, output};

#[test]
fn methuselahs_have_their_published_lifespans() {
    for (rle, lifespan, population, gliders, peak) in [
        ("o$obo$3o$2bo!", 128, 24, Some(2), Some((119, 101))),
        ("6bo$2o$bo3b3o!", 130, 0, Some(0), None),
        ("ob2o$3o$bo!", 148, 28, Some(2), Some((123, 121))),
        ("3o$obo$obo!", 173, 55, Some(0), Some((201, 115))),
        (R_PENTOMINO, 1103, 116, Some(6), Some((319, 821))),
        ("bo$3bo$2o2b3o!", 5206, 633, Some(13), Some((1057, 4408))),
        ("o3b3o$3o2bo$bo!", 17331, 1744, Some(40), Some((2117, 12916))),
        ("o10bo$b4o6bo$2b2o7bo$10bo$8bobo!", 23314, 2740, None, Some((3318, 21316))),
        (
            "10b3o$10bo$10bo3bo$11bo2bo$12b3o2$bo$obo$bo!",
            29053,
            1625,
            Some(28),
            Some((2495, 24151)),
        ),
        ("obo$2o$bo$3b3o$3bo$4bo!", 530, 72, Some(4), None),
    ] {
        let found = settle(&life(rle));
        assert!(found.proved);
        assert_eq!(
            (found.lifespan, found.population),
            (Some(lifespan.into()), Some(population.into()))
        );
        let escaped = found.census.iter().find(|tally| tally.apgcode == "xq4_153");
        assert!(
            gliders.is_none_or(|gliders| gliders == escaped.map_or(0, |tally| tally.count)),
            "{rle}"
        );
        let top = found.peak.unwrap();
        assert!(
            peak.is_none_or(|(cells, time)| top.population == cells && top.generation == time),
            "{rle}"
        );
        if lifespan == 29053 {
            assert_eq!(found.population_range, Some(1623.into()..=1625.into()));
        }
    }
}

#[test]
fn ash_has_its_published_census() {
    let r_pentomino = settle(&life(R_PENTOMINO)).census;
    assert_eq!(
        listed(&r_pentomino),
        "xs4_33 8, xq4_153 6, xp2_7 4, xs6_696 4, xs5_253 1, xs6_356 1, xs7_2596 1"
    );
    assert_eq!(
        listed(&settle(&life("bo$3bo$2o2b3o!")).census),
        "xp2_7 41, xs4_33 34, xs6_696 30, xq4_153 13, xs5_253 8, xs7_2596 5, xs6_356 3, xs6_25a4 2, \
         xs8_6996 2, xs8_69ic 1"
    );
    // Far in the future, each glider is in the quarter of the plane that it heads for.
    let far = oracle::cells_of(life(R_PENTOMINO).advanced(1 << 20).unwrap().pattern());
    for (name, count) in &r_pentomino[1].headings {
        let sign = |letter| if name.contains(letter) { 1 } else { -1 };
        let cells = far.iter().filter(|(x, y)| x * sign('E') > 1000 && y * sign('S') > 1000);
        assert_eq!(cells.count() as u64, 5 * count, "{name}");
    }
    assert_eq!(r_pentomino[1].headings.iter().map(|(_, count)| count).sum::<u64>(), 6);
}

#[test]
fn objects_are_divided_only_where_each_can_stand_alone() {
    for (rle, census) in [
        ("2ob2o$2ob2o!", "xs4_33 2"),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "xp2_7 4"),
        ("7o!", "xs6_696 4"),
        ("bo4bo$2bo4bo$3o2b3o!", "xq4_153 2"),
        ("2o$o$3bo$2b2o!", "xp2_318c 1"),
        ("2o$o2bo$2b2o!", "xs6_39c 1"),
        ("2b2o$2b2o2$4o$o2bo!", "xs10_32qr 1"),
        (
            "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
            "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401 1",
        ),
        (
            "4o$o3bo9bo$o11b2o$bo2bo2b2o5b3o$6b3o6b3o$bo2bo2b2o5b3o$o11b2o$o3bo9bo$4o!",
            "xq12_fh1i0i1hfzw8sms8zxfjf 1",
        ),
        ("bo$o5bo$o5bo$5obo2$4b2o$2bo4bo$bo$bo5bo$b6o!", "xq4_027deee6z4eqscc6 1"),
        (
            "6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o!",
            "xs6_bd 2, xs8_32qk 2, xs4_33 1",
        ),
    ] {
        assert_eq!(listed(&settle(&life(rle)).census), census, "{rle}");
    }
    let blocks: Cells =
        (0..90 * 90).map(|at| (at % 90, at / 90)).filter(|(x, y)| x % 3 < 2 && y % 3 < 2).collect();
    assert_eq!(listed(&settle(&universe(&blocks, "Life")).census), "xs4_33 900");
}

#[test]
fn a_detached_spark_belongs_to_its_ship_in_every_phase() {
    let schick_engine = Universe::load("xq12_fh1i0i1hfzw8sms8zxfjf").unwrap();
    for phase in 0..12 {
        let alone = schick_engine.advanced(phase).unwrap();
        assert_eq!(listed(&settle(&alone).census), "xq12_fh1i0i1hfzw8sms8zxfjf 1", "{phase}");
        let with_block = &oracle::cells_of(alone.pattern()) | &moved(&cells("2o$2o!"), 60, 60);
        let found = settle(&universe(&with_block, "Life"));
        assert_eq!((found.lifespan, found.census.len()), (Some(Int::ZERO), 2), "{phase}");
    }
}

#[test]
fn soups_have_their_published_ash() {
    for (seed, cells, lifespan, population, census) in [
        (
            "lifeleap0",
            128,
            487,
            62,
            "xp2_7 7, xs4_33 4, xs5_253 2, xq4_153 1, xs4_252 1, xs6_696 1",
        ),
        (
            "lifeleap1",
            148,
            1029,
            141,
            "xs4_33 14, xp2_7 6, xs5_253 5, xs7_2596 3, xs6_696 2, xq4_153 1, xs4_252 1",
        ),
        ("lifeleap3", 121, 260, 65, "xp2_7 12, xs4_33 3, xs5_253 2, xs7_2596 1"),
    ] {
        let soup = Soup::new(seed).pattern().unwrap();
        assert_eq!(soup.population(), cells);
        let found = settle(&Universe::new(soup, Rule::life()).unwrap());
        assert_eq!(
            (found.lifespan, found.population),
            (Some(lifespan.into()), Some(population.into()))
        );
        assert_eq!(listed(&found.census), census);
    }
    let rare = Soup::new("n_GcpqZ62YqD3310086454").pattern().unwrap();
    let found = settle(&Universe::new(rare, Rule::life()).unwrap());
    assert_eq!(found.lifespan, Some(123.into()));
    assert_eq!(listed(&found.census), "xp2_7 1, xp46_033y133zzzckgsxsgkczz0cc 1, xs6_696 1");
}

/// Two gliders that meet head on after about twice `distance` generations.
fn distant_gliders(distance: &Int) -> Universe {
    let glider = life(GLIDER).pattern().clone();
    let oncoming = glider.transform(Symmetry::Rot180).unwrap().shift(distance, distance);
    Universe::new(glider.union(&oncoming).unwrap(), Rule::life()).unwrap()
}

#[test]
fn gliders_that_will_collide_have_not_settled() {
    let near = settle(&distant_gliders(&20.into()));
    for distance in [Int::from(500_020), (Int::from(1) << 100) + 20] {
        let pair = distant_gliders(&distance);
        let early = pair.settle(Some(999_000.into())).unwrap();
        assert_eq!(
            (early.lifespan, early.proved, early.searched_to),
            (None, false, Some(999_000.into()))
        );
        assert!(!identify_within(&pair, 999_000).moves_apart);
        let found = settle(&pair);
        assert_eq!(found.lifespan, Some((distance - 20) * 2 + near.lifespan.as_ref().unwrap()));
        assert_eq!(found.census, near.census);
    }
}

#[test]
fn ash_is_recognised_at_any_distance() {
    let found = settle(&life(R_PENTOMINO).advanced(Int::from(1) << 100).unwrap());
    assert_eq!((found.lifespan, found.census), (Some(0.into()), settle(&life(R_PENTOMINO)).census));
    let box_at_2_to_the_40 = output(&format!("bbox '{R_PENTOMINO}' --at 2^40"));
    assert_eq!(box_at_2_to_the_40, "-274877906908 -274877906926 549755813837 549755813861");
}

#[test]
fn a_reaction_that_leaves_no_trace_still_counts() {
    let step = |cells: &Cells| oracle::step(cells, oracle::life);
    let mut traceless = 0;
    for (lane, delay) in (-9..-7).flat_map(|lane| (0..15).map(move |delay| (lane, delay))) {
        let mut oscillator =
            (0..delay).fold(cells("2bo4bo$2ob4ob2o$2bo4bo!"), |phase, _| step(&phase));
        let mut ship = moved(&cells("bo2bo$o$o3bo$4o!"), 20, lane);
        let (start, mut lifespan) = (&oscillator | &ship, 0);
        let mut both = start.clone();
        for time in 1..=120 {
            (oscillator, ship, both) = (step(&oscillator), step(&ship), step(&both));
            lifespan = if both == &oscillator | &ship { lifespan } else { time + 1 };
        }
        if lifespan < 100 {
            traceless += u32::from(lifespan > 0);
            assert_eq!(
                settle(&universe(&start, "Life")).lifespan,
                Some(lifespan.into()),
                "{lane} {delay}"
            );
        }
    }
    assert!(traceless > 0);
}

#[test]
fn objects_across_an_edge_are_counted_whole() {
    for (grid, edits, census) in [
        ("T20,20", "set -10 -10; set 9 9; set -10 9; set 9 -10", "xs4_33"),
        ("K20*,20", "set 2 9; set 3 9; set -3 -10; set -4 -10", "xs4_33"),
        ("S20", "set 2 -10; set 3 -10; set -10 2; set -10 3", "xs4_33"),
        ("T20,20", "paste 'bo$2bo$3o!' 0 0; step 36", "xq4_153"),
    ] {
        let found = json(&format!("rule B3/S23:{grid}; {edits}; settle"));
        assert_eq!(found["lifespan"], "0");
        assert_eq!(
            (&found["census"][0]["apgcode"], &found["census"][0]["count"]),
            (&census.into(), &1.into())
        );
        assert_eq!(found["census"].as_array().unwrap().len(), 1);
    }
}

/// 4^`doublings` copies of the cells, `spacing` apart.
fn field(cells: &str, spacing: i64, doublings: u32) -> Universe {
    let mut field = life(cells).pattern().clone();
    for doubling in 0..doublings {
        let step = Int::from(spacing) << doubling;
        field = field.union(&field.shift(&step, 0)).unwrap();
        field = field.union(&field.shift(0, &step)).unwrap();
    }
    Universe::new(field, Rule::life()).unwrap()
}

#[test]
fn a_field_of_objects_is_counted_on_the_tree() {
    for (cells, spacing, doublings, census) in [
        ("2o$2o!", 8, 12, "xs4_33 16777216"),
        ("2o$2o!", 7, 20, "xs4_33 1099511627776"),
        ("2ob2o$2ob2o4$3o!", 12, 10, "xs4_33 2097152, xp2_7 1048576"),
        (GLIDER, 10, 10, "xq4_153 1048576"),
        ("pentadecathlon", 32, 10, "xp15_4r4z4r4 1048576"),
    ] {
        let found = settle(&field(cells, spacing, doublings));
        assert_eq!((listed(&found.census).as_str(), found.census_left_out), (census, false));
        assert!(found.peak.is_some());
    }
}

#[test]
fn what_cannot_be_counted_is_left_out() {
    // These all share neighbours, and the others are more than a count holds.
    for blocks in [field("2o$2o!", 3, 14), field("2o$2o!", 8, 40)] {
        let found = settle(&blocks);
        assert_eq!(
            (found.lifespan, found.census_left_out, found.census),
            (Some(0.into()), true, vec![])
        );
    }
    let relay = format!(
        "load '2bo4bo$2ob4ob2o$2bo4bo$16bo$17b2o$16b2o!'; paste '2bo4bo$2ob4ob2o$2bo4bo!' {} {}; settle",
        25 + 450_000,
        4 + 450_000
    );
    assert!(json(&relay)["census"].is_null());
    assert!(output(&relay).contains("objects:    left out"));
}

#[test]
fn a_gun_is_told_that_it_never_settles() {
    let found = json(&format!("settle '{GOSPER_GUN}'"));
    assert_eq!((found["lifespan"].as_str(), found["grows"].as_bool()), (None, Some(true)));
}

#[test]
fn colour_changes_no_answer_and_is_kept() {
    let script = format!("load '{GLIDER}'; colour on; paste '2o$2o!' 0 20 --colour red");
    assert_eq!(json(&format!("{script}; settle"))["census"].as_array().unwrap().len(), 2);
    assert!(output(&format!("{script}; settle; cells")).contains("0 20 #ff0000"));
}

proptest! {
    #![proptest_config(oracle::seeded(24))]

    #[test]
    fn peaks_and_censuses_agree_with_the_naive_stepper(seed: u64, births in proptest::sample::select(&[0b1000u16, 0b100_1000][..])) {
        let (mut state, rule) = (oracle::soup(seed, 6), oracle::totalistic(births, 0b1100));
        let found = universe(&state, &oracle::totalistic_name(births, 0b1100)).settle(Some(300.into())).unwrap();
        let Some(lifespan) = found.lifespan else { return Ok(()) };
        let lifespan = usize::try_from(&lifespan).unwrap();
        let mut populations = Vec::new();
        for _ in 0..lifespan + 60 {
            populations.push(state.len() as i64);
            state = oracle::step(&state, rule);
        }
        let (peak, ending) = (found.peak.unwrap(), &populations[lifespan..]);
        prop_assert_eq!(&peak.population, populations.iter().max().unwrap());
        prop_assert_eq!(peak.generation, populations.iter().position(|count| peak.population == *count).unwrap() as i64);
        let range = Int::from(*ending.iter().min().unwrap())..=Int::from(*ending.iter().max().unwrap());
        prop_assert_eq!(found.population_range, Some(range));
        prop_assert_eq!(settle(&universe(&state, &oracle::totalistic_name(births, 0b1100))).census, found.census);
    }
}
