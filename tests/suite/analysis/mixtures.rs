//! Patterns of several parts, and guns and puffers at any generation.

use lifeleap::query::{GrowthClass, Kind, Part};
use lifeleap::{Int, Pattern, Point, Rect, Symmetry};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::*;
use crate::program::{json, output};

/// Built-in guns and puffers, with their published periods and displacements, and a generation by
/// which each is steady.
const EMITTERS: [(&str, i64, (i64, i64), i64); 8] = [
    ("gosper-gun", 30, (0, 0), 0),
    ("simkin-gun", 120, (0, 0), 0),
    ("new-gun", 46, (0, 0), 0),
    ("p22-gun", 22, (0, 0), 0),
    ("p60-gun", 60, (0, 0), 0),
    ("space-rake", 20, (10, 0), 200),
    ("blinker-puffer", 8, (-4, 0), 200),
    ("time-bomb", 384, (-32, -32), 3072),
];

fn together(patterns: &[Pattern]) -> Universe {
    let all = patterns.iter().fold(Pattern::default(), |all, part| all.union(part).unwrap());
    Universe::new(all, Rule::life()).unwrap()
}

fn placed(
    name: &str,
    phase: i64,
    symmetry: Symmetry,
    x: impl Into<Int>,
    y: impl Into<Int>,
) -> Pattern {
    life(name).advanced(phase).unwrap().pattern().transform(symmetry).unwrap().shift(x, y)
}

/// `2 gun 30, 1 still-life 1`.
fn parts(parts: &[Part]) -> String {
    let each = parts
        .iter()
        .map(|part| format!("{} {} {}", part.count, part.kind, part.period.as_ref().unwrap()));
    each.collect::<Vec<_>>().join(", ")
}

/// The cells gained in a period by the naive stepper, on average over 12 periods and 12 phases.
fn naive_gain(pattern: &Pattern, period: i64) -> f64 {
    let (mut state, mut populations) = (oracle::cells_of(pattern), Vec::new());
    let periods = if period % 12 == 0 { 1 } else { 4 };
    for _ in 0..periods * period + 12 {
        populations.push(state.len() as f64);
        state = oracle::step(&state, oracle::life);
    }
    let sum = |from: i64| populations[from as usize..][..12].iter().sum::<f64>();
    (sum(periods * period) - sum(0)) / (12 * periods) as f64
}

/// Checks the gain, and that each object is found as much more often after 12 periods as is claimed.
fn assert_output(alone: &Pattern, period: i64, gain: Option<f64>, emits: Option<&[Tally]>) {
    assert_eq!(gain, Some(naive_gain(alone, period)));
    let early = together(std::slice::from_ref(alone)).advanced(12 * period).unwrap();
    let late = early.advanced(12 * period).unwrap();
    let mut cells = 0.0;
    for tally in emits.unwrap() {
        let object = life(&tally.apgcode);
        let count =
            |state: &Universe| state.find(object.pattern(), &Default::default()).unwrap().total;
        assert_eq!(count(&late) - count(&early), 12 * tally.count as i64, "{}", tally.apgcode);
        cells += (oracle::cells_of(object.pattern()).len() as u64 * tally.count) as f64;
    }
    // Every object that these emit has the same population in all its phases.
    assert_eq!(Some(cells), gain);
}

/// A corner for a bystander, far enough along a line that nothing here flies on.
fn aside(distance: u32) -> (Int, Int) {
    (Int::from(3) << distance, Int::from(7) << distance)
}

proptest! {
    #![proptest_config(oracle::seeded(10))]

    #[test]
    fn an_emitter_is_the_same_at_any_generation_and_beside_any_bystander(
        (name, period, moved, steady) in select(&EMITTERS[..]),
        phase in 0i64..400,
        symmetry in select(&Symmetry::ALL[..]),
        (x, y) in (any::<i64>(), any::<i64>()),
        (generation, shift) in (any::<u64>(), 4u32..64),
        bystander in select(&["!", "block", "pulsar", "pentadecathlon"][..]),
        distance in 8u32..70,
    ) {
        let alone = placed(name, steady + phase, symmetry, 0, 0);
        let (aside_x, aside_y) = aside(distance);
        let bystander = if bystander == "!" { Pattern::default() } else { placed(bystander, phase, symmetry, aside_x, aside_y) };
        let whole = together(&[alone.shift(x, y), bystander.shift(x, y)]);
        let found = identify(&whole.advanced(generation >> shift).unwrap());
        let displacement = symmetry.apply(&Point::from(moved));
        prop_assert_eq!(found.kind, if moved == (0, 0) { Kind::Gun } else { Kind::Puffer });
        prop_assert_eq!((found.period, found.displacement), (Some(period.into()), Some(displacement)));
        assert_output(&alone, period, found.gain, found.emits.as_deref());
    }
}

proptest! {
    #![proptest_config(oracle::seeded(6))]

    #[test]
    fn each_emitter_of_a_mixture_is_found(
        chosen in subsequence(&EMITTERS[..7], 2),
        phases in [0i64..400, 0..400],
        symmetry in select(&Symmetry::ALL[..]),
        (generation, shift) in (any::<u64>(), 4u32..64),
        distance in 7u32..50,
    ) {
        // The second is turned until the two keep out of each other's way for good.
        let (x, y) = aside(distance);
        let first = placed(chosen[0].0, chosen[0].3 + phases[0], symmetry, 0, 0);
        let seconds = Symmetry::ALL.map(|turn| placed(chosen[1].0, chosen[1].3 + phases[1], turn, &x, &y));
        let extent = |pattern: &Pattern| together(std::slice::from_ref(pattern)).advanced(Int::ONE << 64).unwrap().pattern().bounds().unwrap();
        let is_before = |one: &Rect, other: &Rect| &one.x + &one.width < other.x || &one.y + &one.height < other.y;
        let Some(second) = seconds.iter().find(|second| is_before(&extent(&first), &extent(second))) else {
            return Err(TestCaseError::reject("their streams may cross"));
        };
        let found = identify(&together(&[first.clone(), second.clone()]).advanced(generation >> shift).unwrap());
        prop_assert_eq!(found.growth, Some(GrowthClass::Linear));
        let emitters: Vec<&Part> = found.parts.iter().filter(|part| part.gain.is_some()).collect();
        prop_assert_eq!(emitters.len(), 2);
        for (alone, (_, period, ..)) in [&first, second].into_iter().zip(chosen) {
            let part = emitters.iter().find(|part| part.period == Some(period.into())).unwrap();
            assert_output(&alone.shift(0, 0), period, part.gain, part.emits.as_deref());
        }
    }
}

#[test]
fn a_gun_is_proved_at_any_generation() {
    let young = identify(&life("gosper-gun"));
    for exponent in [14, 20, 40, 200] {
        assert_eq!(
            identify(&life("gosper-gun").advanced(Int::ONE << exponent).unwrap()),
            young,
            "{exponent}"
        );
    }
    let old = life("gosper-gun").advanced(Int::ONE << 40).unwrap();
    assert!(young.proved && old.growth(None).unwrap().proved);
    assert_eq!((settle(&old).grows, settle(&old).proved), (true, true));
}

#[test]
fn a_wickstretcher_is_found_at_any_generation() {
    let found = identify(&life("tubstretcher").advanced(Int::ONE << 60).unwrap());
    assert_eq!((found.kind, found.period, found.gain), (Kind::Puffer, Some(4.into()), Some(2.0)));
    assert_eq!(found.apgcode, identify(&life("tubstretcher")).apgcode);
}

#[test]
fn an_old_gun_is_not_proved_if_its_stream_will_hit_something() {
    let far = Int::ONE << 50;
    let eater = life("2o$obo$2bo$2b2o!").pattern().shift(&far + 24, &far + 10);
    let closed = together(&[life("gosper-gun").pattern().clone(), eater]);
    let found = identify(&closed.advanced(Int::ONE << 40).unwrap());
    assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(30.into())));
}

#[test]
fn ash_and_stamp_collections_list_their_parts() {
    let ash = json("identify r-pentomino");
    let expected = serde_json::json!({"kind": "spaceship", "period": "4", "speed": "c/4 diagonal", "apgcode": "xq4_153", "name": "glider", "count": 6, "gain": null, "emits": null});
    assert_eq!((&ash["parts"][1], ash["parts"].as_array().unwrap().len()), (&expected, 7));
    let stamps = ["pulsar", "tumbler", "pulsar"].into_iter().zip(0..);
    let stamps: Vec<Pattern> = stamps
        .map(|(name, place)| placed(name, place, Symmetry::Identity, 40 * place, 0))
        .collect();
    let found = identify(&together(&stamps));
    assert_eq!(
        (found.period, parts(&found.parts).as_str()),
        (Some(42.into()), "2 oscillator 3, 1 oscillator 14")
    );
    assert!(identify(&life("pulsar")).parts.is_empty());
}

#[test]
fn a_gun_and_its_stream_are_one_part() {
    let gun = placed("gosper-gun", 1000, Symmetry::Identity, 0, 0);
    assert!(identify(&together(std::slice::from_ref(&gun))).parts.is_empty());
    // This glider flies the same way as the stream, on another lane.
    let found = identify(&together(&[gun, placed(GLIDER, 0, Symmetry::Identity, 0, 100)]));
    assert_eq!((found.kind, parts(&found.parts).as_str()), (Kind::Gun, "1 gun 30, 1 spaceship 4"));
}

#[test]
fn a_long_period_is_found_beside_an_escaping_glider() {
    let glider = placed(GLIDER, 0, Symmetry::Rot180, -50, -50);
    let found = identify(&together(&[relay(100).pattern().clone(), glider]));
    assert_eq!(parts(&found.parts), "1 oscillator 12060, 1 spaceship 4");
    assert!(found.moves_apart && found.proved);
}

#[test]
fn a_gun_with_an_eater_says_what_it_fires() {
    for distance in [0, 3, 200] {
        let eater = moved(&cells("2o$obo$2bo$2b2o!"), 24 + distance, 10 + distance);
        let found = identify(&universe(&(&cells(GOSPER_GUN) | &eater), "Life"));
        assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(30.into())), "{distance}");
        assert_eq!(listed(&found.fires.unwrap()), "xq4_153 1");
    }
    assert!(
        output("load gosper-gun; paste '2o$obo$2bo$2b2o!' 44 30; identify")
            .contains("1 glider (1 SE)")
    );
    assert_eq!(identify(&relay(7)).fires, None);
}

#[test]
fn a_collection_of_long_periods_is_proved_wherever_it_lies() {
    // The relays' periods are 60 times the primes 71, 73, 79, 83 and 89. A diehard lasts 130 generations.
    let relays = [35, 36, 39, 41, 44].into_iter().zip(0..);
    let mut members: Vec<Pattern> =
        relays.map(|(stretch, at)| relay(stretch).pattern().shift(100 * at, 0)).collect();
    members.push(placed("diehard", 0, Symmetry::Identity, -100, 0));
    for distance in [Int::from(300), Int::from(1) << 70] {
        let far = placed("burloaferimeter", 0, Symmetry::Identity, -distance, 0);
        let collection = together(&[&members[..], &[far]].concat());
        let found = identify(&collection);
        assert_eq!(found.period, Some((60 * 7 * 71 * 73 * 79 * 83 * 89i64).into()));
        assert_eq!((found.starts_at, found.proved), (Some(130.into()), true));
        let mut periods: Vec<Int> = found.parts.iter().filter_map(|it| it.period.clone()).collect();
        periods.sort();
        assert_eq!(periods, [7, 4260, 4380, 4740, 4980, 5340]);
        let settled = settle(&collection);
        assert_eq!((settled.lifespan, settled.census.len()), (Some(130.into()), 6));
    }
}

#[test]
fn a_cycle_that_is_too_long_for_one_census_is_counted_by_its_members() {
    // The periods are 4260 and 37.
    let short = placed("beluchenkos-p37", 0, Symmetry::Identity, -100, 0);
    let both = together(&[relay(35).pattern().clone(), short]);
    let parts = identify(&both).parts;
    let mut periods: Vec<Int> = parts.iter().filter_map(|part| part.period.clone()).collect();
    periods.sort();
    assert_eq!(periods, [37, 4260]);
    assert!(parts.iter().all(|part| part.apgcode.is_some()), "{parts:?}");
    assert_eq!(settle(&both).census.len(), 2);
}

#[test]
fn ships_on_their_way_within_an_oscillator_are_part_of_it() {
    let gun = life("gosper-gun");
    let eater = life("2o$obo$2bo$2b2o!").pattern().shift(24 + 100, 10 + 100);
    let stopped = together(&[gun.pattern().clone(), eater]);
    let census = settle(&stopped).census;
    assert!(matches!(&census[..], [only] if only.apgcode.starts_with("xp30_")), "{census:?}");
}

#[test]
fn settle_names_the_limit_that_no_longer_search_lifts() {
    let snarks = "paste snark -8 -11; paste snark 1029 1022 --transform rot90; store half; \
                  paste @half -41 32 --transform rot180";
    let said =
        output(&format!("{snarks}; paste glider -200 0 --transform rot180; settle --max 20000"));
    assert!(said.contains("with a period above 4096; try `identify`"), "{said}");
}
