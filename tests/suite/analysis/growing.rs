//! Guns, puffers and rakes, and the classes of growth.

use lifeleap::query::{GrowthClass, Kind, Trend};
use lifeleap::{Int, Point, Symmetry};

use super::*;
use crate::golly;
use crate::program::{json, output};

const SPACE_RAKE: &str = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$\
                          8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";
const SWITCH_ENGINE: &str = "3obo$o$3b2o$b2obo$obobo!";

#[test]
fn cores_have_their_published_periods() {
    for (rle, kind, period, (dx, dy), gain, emitted, is_rake) in [
        (GOSPER_GUN, Kind::Gun, 30, (0, 0), 5.0, "xq4_153 1", false),
        (SPACE_RAKE, Kind::Puffer, 20, (10, 0), 5.0, "xq4_153 1", true),
        (SWITCH_ENGINE, Kind::Puffer, 288, (-24, -24), 32.0, "xs4_33 8", false),
    ] {
        let found = identify(&life(rle));
        assert_eq!(
            (found.kind, found.period.clone(), found.displacement.clone()),
            (kind, Some(period.into()), Some(Point::new(dx, dy)))
        );
        assert_eq!((found.is_rake(), found.proved), (is_rake, true), "{rle}");
        assert_eq!((found.gain, listed(&found.emits.unwrap()).as_str()), (Some(gain), emitted));
    }
}

#[test]
fn linear_growth_has_its_published_code() {
    let code = |rle| identify(&life(rle)).apgcode.unwrap();
    assert_eq!(code(GOSPER_GUN), "yl30_1_5_74055a5f5e513fd2e62fb8d6117d3f03");
    assert_eq!(code(SWITCH_ENGINE), "yl144_1_16_afb5f3db909e60548f086e22ee3353ac");
}

#[test]
fn a_gun_with_a_distant_eater_is_an_oscillator() {
    let eater = moved(&cells("2o$obo$2bo$2b2o!"), 3024, 3010);
    let closed = universe(&(&cells(GOSPER_GUN) | &eater), "Life");
    let early = identify_within(&closed, 1000);
    assert_eq!((early.kind, early.proved), (Kind::Gun, false));
    let found = identify(&closed);
    assert_eq!((found.kind, found.period, found.proved), (Kind::Oscillator, Some(30.into()), true));
}

#[test]
fn a_gun_that_will_be_hit_is_not_proved_to_last() {
    let glider = life(GLIDER).pattern().transform(Symmetry::FlipX).unwrap();
    // The first of these flies into the gun, the second into its stream, and the third away.
    for ((x, y), is_safe) in
        [((100_010, -100_000), false), ((100_500, -99_500), false), ((-100, 100), true)]
    {
        let both = life(GOSPER_GUN).pattern().union(&glider.shift(x, y)).unwrap();
        let found = identify_within(&Universe::new(both, Rule::life()).unwrap(), 1000);
        assert_eq!((found.kind, found.proved), (Kind::Gun, is_safe));
    }
}

#[test]
fn linear_growth_is_sampled_exactly() {
    for (rle, population) in [(GOSPER_GUN, "183251938004"), (SPACE_RAKE, "274877907003")] {
        let found = json(&format!("growth '{rle}' --max 2^40"));
        assert_eq!(
            (&found["class"], &found["exponent"], &found["proved"]),
            (&"linear".into(), &1.0.into(), &true.into())
        );
        assert_eq!(
            found["samples"][41],
            serde_json::json!({"generation": "1099511627776", "population": population})
        );
    }
    assert_eq!(
        output(&format!("growth '{GLIDER}' --max 3 --csv")),
        "generation,population\n0,5\n1,5\n2,5\n3,5"
    );
}

#[test]
fn too_few_samples_name_no_class() {
    for max in [0, 1] {
        let command = format!("growth acorn --max {max}");
        let start =
            format!("class: too few samples, so unknown up to generation {max}; look further");
        assert!(output(&command).starts_with(&start), "{}", output(&command));
        let found = json(&command);
        assert_eq!((&found["class"], &found["proved"]), (&"other".into(), &false.into()));
    }
    assert!(output("growth '2o!' --max 1").starts_with("class: bounded (proved)"));
}

#[test]
fn what_settles_is_proved_bounded() {
    for rle in [R_PENTOMINO, "6bo$2o$bo3b3o!", "3o$obo$obo!"] {
        let found = life(rle).growth(None).unwrap();
        assert_eq!((found.class, found.proved), (GrowthClass::Bounded, true));
        for sample in found.samples {
            assert_eq!(
                life(rle).advanced(sample.generation).unwrap().pattern().population(),
                sample.population
            );
        }
    }
}

#[test]
fn other_classes_are_estimated() {
    // A growing square, and Sierpinski's triangle, whose exponent is log2(3).
    for (rule, class, exponent) in
        [("B12345678/S012345678", GrowthClass::Quadratic, 2.0), ("W90", GrowthClass::Other, 1.585)]
    {
        let found = universe(&cells("o!"), rule).growth(None).unwrap();
        assert_eq!((found.class, found.exponent, found.proved), (class, Some(exponent), false));
    }
}

#[test]
fn identify_gives_the_class_of_what_has_no_period() {
    let breeder = identify(&life("breeder-1"));
    assert_eq!(
        (breeder.kind, breeder.growth, breeder.proved),
        (Kind::Breeder, Some(GrowthClass::Quadratic), false)
    );
    assert_eq!(breeder.makes.iter().map(|made| made.name).collect::<Vec<_>>(), [Some("glider")]);
    assert_eq!(identify(&universe(&cells("o!"), "W90")).trend, Some(Trend::Power(1.58)));
    assert!(!output("identify breeder-1").contains("--max"));
}

#[test]
fn an_explosive_rule_is_told_early() {
    for rule in ["B2/S", "B34/S34", "B3/S2356"] {
        let soup = universe(&oracle::soup(1, 32), rule);
        let found = identify(&soup);
        assert_eq!((found.kind, found.trend), (Kind::Unknown, Some(Trend::Explodes)), "{rule}");
        assert!(found.searched_to.unwrap() <= 1 << 14);
        assert!(settle(&soup).grows);
    }
    assert!(!output("soup --seed a; rule B2/S; identify").contains("--max"));
}

#[test]
fn slow_and_irregular_growth_is_named() {
    let Some(folder) = golly::collection() else { return };
    for (file, trend) in [("loggrow-corder", Trend::Logarithmic), ("sawtooth6b", Trend::Sawtooth)] {
        let found = identify(&life(
            folder.join(format!("Life/Miscellaneous/{file}.rle")).to_str().unwrap(),
        ));
        assert_eq!((found.growth, found.trend), (Some(GrowthClass::Other), Some(trend)));
    }
}

#[test]
fn a_spacefiller_grows_quadratically() {
    let Some(folder) = golly::collection() else { return };
    let spacefiller = life(folder.join("Life/Breeders/spacefiller.rle").to_str().unwrap());
    let found = spacefiller.growth(Some((1 << 17).into())).unwrap();
    let last: Vec<Int> =
        found.samples[17..].iter().map(|sample| sample.population.clone()).collect();
    assert_eq!(
        (found.class, last),
        (GrowthClass::Quadratic, vec![1074299080i64.into(), 4296081608i64.into()])
    );
}

#[test]
fn the_start_is_sampled_even_if_no_step_is_affordable() {
    let tube = life("x = 1, y = 1, rule = B3/S23:T0,1000\n2o$2o!");
    let far = tube.pattern().union(&tube.pattern().shift(1_000_000_000, 0)).unwrap();
    let samples = Universe::new(far, tube.rule().clone()).unwrap().growth(None).unwrap().samples;
    assert_eq!(samples[0].population, 8);
}
