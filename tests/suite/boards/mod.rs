//! Bounded grids: every topology, cycles, threads, limits and the `board` command.

mod against_golly;
mod codes;
pub mod naive;

use std::sync::atomic::Ordering;
use std::time::Duration;

use lifeleap::{Error, Int, Options, Universe};
use proptest::prelude::*;

use crate::oracle::{self, Cells, cells_of, pattern_of, soup};
use crate::program::{self, failure, output};
use naive::{KINDS, Surface};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn universe(cells: &Cells, rule: &str) -> Universe {
    Universe::new(pattern_of(cells), rule.parse().unwrap()).unwrap()
}

fn run(cells: &Cells, rule: &str, generations: impl Into<Int>) -> Cells {
    cells_of(universe(cells, rule).advanced(generations).unwrap().pattern())
}

proptest! {
    #![proptest_config(oracle::seeded(100))]

    #[test]
    fn small_boards_equal_the_naive_stepper(
        surface in Surface::any(1..=12),
        births in 0u16..256,
        survivals in 0u16..512,
        seed: u64,
        generations in 0u32..25,
    ) {
        let cells = surface.over_corners(&soup(seed, 4), 2);
        let rule = oracle::totalistic_name(births << 1, survivals) + &surface.suffix();
        let expected = surface.run(&cells, oracle::totalistic(births << 1, survivals), generations);
        prop_assert_eq!(run(&cells, &rule, generations), expected);
    }

    // Some of these are full enough to be stepped whole, and some only where there are cells.
    #[test]
    fn life_crosses_the_edges_of_larger_boards(surface in Surface::any(20..=700), seed: u64) {
        let cells = surface.over_corners(&soup(seed, 12), 6);
        let rule = format!("B3/S23{}", surface.suffix());
        prop_assert_eq!(run(&cells, &rule, 30), surface.run(&cells, oracle::life, 30));
    }
}

#[test]
fn a_pattern_that_fills_its_board_loses_nothing_on_the_way() {
    for kind in 0..KINDS {
        let surface = Surface::of_kind(kind, 150, 270, 37);
        let start =
            universe(&surface.over_corners(&soup(1, 6), 3), &format!("B2/S{}", surface.suffix()));
        // Single steps choose afresh how to hold the cells, while one long run has to change over.
        let mut stepwise = start.clone();
        (0..150).for_each(|_| stepwise.step(1).unwrap());
        assert!(stepwise.pattern().population() > 1000, "{surface:?}");
        let at_once = start.advanced(150).unwrap();
        assert!(at_once.pattern().same_cells(stepwise.pattern()).unwrap(), "{surface:?}");
    }
}

#[test]
fn far_from_its_edges_a_board_equals_hashlife() {
    let rules = ["B3/S23", "B36/S23", "B3/S2-i34q", "B2/S34H", "B13/S012V", "W110", "B03/S23"];
    for (seed, rule) in (0..).zip(rules) {
        for (side, suffix) in [(200, ":P701,651"), (20, ":T3001,3001"), (40, ":T0,999")] {
            let cells = soup(seed, side);
            assert_eq!(
                run(&cells, &format!("{rule}{suffix}"), 101),
                run(&cells, rule, 101),
                "{rule}"
            );
        }
    }
}

#[test]
fn a_board_that_repeats_jumps_to_the_right_phase() {
    let far: Int = "10^30+7".parse().unwrap();
    // A glider is back after crossing the torus a whole number of times each way.
    for (rule, period) in [("B3/S23:T7,9", 4 * 7 * 9), ("B3/S23:T600,900", 4 * 1800)] {
        let (_, phase) = far.div_mod_floor(&period.into()).unwrap();
        assert_eq!(run(&GLIDER.into(), rule, &far), run(&GLIDER.into(), rule, phase));
    }
}

#[test]
fn an_alternating_rule_repeats_only_at_the_same_parity() {
    for seed in 0..20 {
        let start = universe(&soup(seed, 2), "B03/S23:T4,5");
        let mut stepwise = start.clone();
        (0..301).for_each(|_| stepwise.step(1).unwrap());
        assert_eq!(cells_of(start.advanced(301).unwrap().pattern()), cells_of(stepwise.pattern()));
    }
}

#[test]
fn a_tube_runs_at_any_distance() {
    let far = Int::from(1) << 100;
    let near = universe(&GLIDER.into(), "B3/S23:T0,7");
    let mut moved = near.clone();
    moved.set_pattern(near.pattern().shift(&far, 0)).unwrap();
    let back = moved.advanced(4 * 70).unwrap().pattern().shift(-far - 70, 0);
    assert_eq!(cells_of(&back), GLIDER.into());
}

#[test]
fn threads_change_nothing() {
    let far_apart = (0..8)
        .flat_map(|n| soup(n, 260).into_iter().map(move |(x, y)| (x, y + 260 * n as i64 - 1040)));
    let start = universe(&far_apart.collect(), "B3/S23:K2100*,2081");
    let [one, three] = [1, 3].map(|threads| {
        let mut options = Options::default();
        options.threads = Some(threads);
        start.clone().with_options(&options).unwrap().advanced(20).unwrap()
    });
    assert!(one.pattern().same_cells(three.pattern()).unwrap());
}

#[test]
fn an_interrupted_board_stands_at_its_true_generation() {
    // The gliders' cycles are far too long to be found. The smaller board is stepped whole.
    for (rule, gliders) in [("B3/S23:T10007,10009", 1), ("B3/S23:T997,1009", 100)] {
        let spread = |n: i64| GLIDER.map(|(x, y)| (x + n % 10 * 40, y + n / 10 * 40));
        let start = universe(&(0..gliders).flat_map(spread).collect(), rule);
        let options = Options::default();
        let mut stopped = start.clone().with_options(&options).unwrap();
        // An interrupt that comes before the first generation proves nothing, so try again.
        while *stopped.generation() == 0 {
            options.interrupt.store(false, Ordering::Relaxed);
            let outcome = std::thread::scope(|scope| {
                scope.spawn(|| {
                    std::thread::sleep(Duration::from_millis(50));
                    options.interrupt.store(true, Ordering::Relaxed);
                });
                stopped.goto(1i64 << 40)
            });
            assert!(matches!(outcome, Err(Error::Interrupted)));
        }
        options.interrupt.store(false, Ordering::Relaxed);
        let expected = start.advanced(stopped.generation()).unwrap();
        assert_eq!(cells_of(stopped.pattern()), cells_of(expected.pattern()));
    }
}

#[test]
fn board_reads_back_what_it_was_given() {
    let boards = [
        ("20x15 edge", ":P20,15"),
        ("96x72 wrap", ":T96,72"),
        ("0x68 wrap", ":T0,68"),
        (":T30+7,20", ":T30+7,20"),
        (":S30", ":S30"),
        ("infinite", ""),
    ];
    for (words, suffix) in boards {
        let printed = output(&format!("rule B36/S23:C9,9; board {words}; board; rule"));
        assert_eq!(printed, format!("{words}\nB36/S23{suffix}"));
    }
    assert_eq!(output("board 8; board; board 0x0 wrap; board"), "8x8 edge\ninfinite");
}

#[test]
fn board_drops_the_cells_outside_it_until_undo() {
    let outcome = program::run(&["-c", "set 0 0; set 10 0; board 20x15 edge; pop; undo; pop"]);
    assert_eq!(outcome.output(), "1\n2");
    assert!(outcome.stderr.contains("dropped 1 cell"), "{outcome:?}");
}

#[test]
fn a_bad_board_is_refused_with_a_way_out() {
    assert!(failure("board 20by15").contains("`20by15` is not the size of a board"));
    assert!(failure("board infinite wrap").contains("takes neither"));
    for size in ["1000000000x1000000000", "1x1000000000000000000", "1000000000000000000"] {
        let error = failure(&format!("board {size} wrap"));
        assert!(error.contains("does not fit in the memory limit"), "{error}");
    }
}
