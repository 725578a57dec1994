//! HashLife against the naive stepper.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use lifeleap::{Error, Event, Int, Options, Pattern, Rect, Rule, Universe};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use crate::oracle::{self, Cells, cells_of, pattern_of, soup};
use crate::program::{Outcome, lifeleap};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn universe(cells: &Cells, rule: &str, memory: Option<u64>, threads: usize) -> Universe {
    let mut options = Options::default();
    (options.memory, options.threads) = (memory, Some(threads));
    Universe::new(pattern_of(cells), rule.parse().unwrap()).unwrap().with_options(&options).unwrap()
}

fn int(text: &str) -> Int {
    text.parse().unwrap()
}

proptest! {
    #![proptest_config(oracle::seeded(24))]

    // The soup straddles the origin and several leaves, where seam bugs hide.
    #[test]
    fn any_steps_in_any_rule_equal_naive_steps(
        mut cells in btree_set((-40i64..40, -40i64..40), 0..2500),
        births in prop_oneof![Just(8u16), (0u16..256).prop_map(|mask| mask << 1)],
        survivals in prop_oneof![Just(12u16), 0u16..512],
        steps in vec(0u32..40, 1..4),
    ) {
        let mut universe = universe(&cells, &oracle::totalistic_name(births, survivals), None, 1);
        for generations in steps {
            universe.step(generations)?;
            for _ in 0..generations {
                cells = oracle::step(&cells, oracle::totalistic(births, survivals));
            }
            prop_assert_eq!(&cells_of(universe.pattern()), &cells);
        }
    }

    #[test]
    fn a_long_step_equals_its_parts(seed in 0u64..1000, parts in vec(0u64..1 << 36, 1..5)) {
        let start = universe(&soup(seed, 12), "B3/S23", None, 1);
        let mut stepwise = universe(&soup(seed, 12), "B3/S23", None, 1);
        for part in &parts {
            stepwise.step(*part)?;
        }
        prop_assert!(start.advanced(parts.iter().sum::<u64>())?.pattern().same_cells(stepwise.pattern())?);
    }
}

#[test]
fn the_answer_is_the_same_under_any_options() {
    let start = soup(2, 700);
    let expected = universe(&start, "B3/S23", None, 1).advanced(40_000).unwrap();
    for (memory, threads) in [(None, 2), (None, 7), (Some(16 << 20), 4), (Some(2 << 20), 1)] {
        let actual = universe(&start, "B3/S23", memory, threads).advanced(40_000).unwrap();
        assert!(actual.pattern().same_cells(expected.pattern()).unwrap(), "{memory:?} {threads}");
    }
}

#[test]
fn every_kernel_gives_the_same_long_jumps() {
    // A kernel that this processor lacks stands for its widest.
    let saved = ["portable", "avx2", "avx512", "neon"].map(|kernel| {
        let commands = "soup --size 90x90 --seed kernels; store a; goto 10^9+7; save - --format mc; \\
                        load @a; rule B36/S23-q; goto 10^5+7; save - --format mc";
        Outcome::of(lifeleap().env("LIFELEAP_KERNEL", kernel).args(["-c", commands])).output()
    });
    assert!(saved.iter().all(|text| *text == saved[0]));
}

#[test]
fn unrelated_universes_do_not_wait_for_each_other() {
    let flag = Arc::new(AtomicBool::new(false));
    let (endless, glider) = (
        Universe::new(pattern_of(&soup(3, 30)), "B34/S34".parse().unwrap()),
        Universe::load("glider"),
    );
    let (endless, glider) = (endless.unwrap(), glider.unwrap());
    // The observer runs inside the endless jump, so the glider would wait for ever on a shared lock.
    let raise = flag.clone();
    let context = endless.context().with_interrupt(flag).with_observer(move |_| {
        raise.store(glider.advanced(1u64 << 40).is_ok(), Ordering::Relaxed);
    });
    let outcome = endless.in_context(&context).unwrap().advanced(1u64 << 40);
    assert!(matches!(outcome, Err(Error::Interrupted)));
}

#[test]
fn a_jump_that_cannot_fit_leaves_the_universe_as_it_was() {
    let start = soup(3, 30);
    let mut universe = universe(&start, "B34/S34", Some(1 << 20), 1);
    assert!(matches!(universe.step(1u64 << 40), Err(Error::OutOfMemory { .. })));
    assert_eq!((universe.generation(), cells_of(universe.pattern())), (&Int::ZERO, start.clone()));
    universe.step(1).unwrap();
    assert_eq!(cells_of(universe.pattern()), oracle::step(&start, oracle::totalistic(24, 24)));
}

#[test]
fn an_interrupted_universe_stands_at_the_generation_it_had_reached() {
    let (start, flag) =
        (universe(&soup(4, 30), "B34/S34", None, 1), Arc::new(AtomicBool::new(false)));
    let context = start.context().with_interrupt(flag.clone()).with_observer(move |event| {
        if matches!(event, Event::Progress(done) if done.generation > Some(Int::ZERO)) {
            flag.store(true, Ordering::Relaxed);
        }
    });
    let mut interrupted = start.in_context(&context).unwrap();
    assert!(matches!(interrupted.step(1u64 << 40), Err(Error::Interrupted)));
    assert!(*interrupted.generation() > 0);
    let expected = start.advanced(interrupted.generation()).unwrap();
    assert!(expected.pattern().same_cells(interrupted.pattern()).unwrap());
}

#[test]
fn a_glider_is_exact_at_the_largest_typed_number() {
    for generation in ["10^100", "2^10000", "2^16384", "2^16384-4"] {
        let far = universe(&GLIDER.into(), "B3/S23", None, 2).advanced(int(generation)).unwrap();
        let distance = int(generation) >> 2;
        assert_eq!(far.pattern().bounds(), Some(Rect::new(&distance, &distance, 3, 3)));
    }
}

#[test]
fn growth_at_the_speed_of_light_is_counted_past_128_bits() {
    let cell = universe(&[(0, 0)].into(), "B12345678/S012345678", None, 1);
    for generations in ["1", "31", "1000", "2^40", "3^200"].map(int) {
        let side = &generations * 2 + 1;
        assert_eq!(cell.advanced(generations).unwrap().pattern().population(), &side * &side);
    }
}

#[test]
fn rules_that_share_a_store_keep_their_own_results() {
    let pattern = pattern_of(&soup(5, 40));
    let mut runs = [(8, 12), (72, 12)].map(|(births, survivals)| {
        let rule: Rule = oracle::totalistic_name(births, survivals).parse().unwrap();
        (
            Universe::new(pattern.clone(), rule).unwrap(),
            soup(5, 40),
            oracle::totalistic(births, survivals),
        )
    });
    for _ in 0..3 {
        for (universe, cells, rule) in &mut runs {
            universe.step(48).unwrap();
            (0..48).for_each(|_| *cells = oracle::step(cells, *rule));
            assert_eq!(cells_of(universe.pattern()), *cells);
        }
    }
}

#[test]
fn going_back_stops_at_the_latest_edit() {
    let mut universe = universe(&GLIDER.into(), "B3/S23", None, 1);
    universe.step(8).unwrap();
    universe.set_pattern(universe.pattern().shift(100, 0)).unwrap();
    universe.step(400).unwrap();
    universe.step(-396).unwrap();
    assert_eq!(universe.pattern().bounds(), Some(Rect::new(103, 3, 3, 3)));
    assert!(matches!(universe.goto(7), Err(Error::Invalid { .. })));
    assert_eq!(*universe.generation(), 12);
}

#[test]
fn patterns_are_shared_between_threads() {
    let glider: Pattern = Pattern::from_cells(GLIDER).unwrap();
    std::thread::scope(|scope| {
        for distance in 1..5i64 {
            let glider = &glider;
            scope.spawn(move || {
                let moved =
                    Universe::new(glider.clone(), Rule::life()).unwrap().advanced(distance << 22);
                let expected = glider.shift(distance << 20, distance << 20);
                assert!(moved.unwrap().pattern().same_cells(&expected).unwrap());
            });
        }
    });
}
