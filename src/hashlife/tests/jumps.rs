//! Each solver, and every hand-over between them, against the naive stepper.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Cells, cells_of, naive, soup, transitions, tree_of};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::{Int, Symmetry};
use crate::hashlife::choice::mirror_for;
use crate::hashlife::cubes::Streams;
use crate::hashlife::jump::Jump;
use crate::hashlife::tree::Tree;
use crate::rule::Transition;

/// Life, others that are isotropic, two with B0, and one that no reflection keeps.
const RULES: [&str; 6] =
    ["B3/S23", "B36/S23", "B3/S2-i34q", "B0123478/S01234678", "B017/S01", "B2/S34H"];

#[derive(Clone, Copy, Debug)]
pub(super) enum Solver {
    Batches,
    Cubes,
    /// Cubes give way to batches after this many, and come back.
    Turns(u64),
    Layers(Streams),
}

pub(super) fn run<'a>(
    tree: &mut Tree,
    rule: [Transition; 2],
    (start, target): (u64, u64),
    solver: Solver,
    control: &'a Control,
) -> (Jump<'a>, Result<()>) {
    let mut jump = Jump::new(rule, &start.into(), &target.into(), control);
    (jump.choice.next_look, jump.choice.forced_turn) = match solver {
        Solver::Batches => (u64::MAX, None),
        Solver::Cubes | Solver::Layers(_) => (0, Some(u64::MAX)),
        Solver::Turns(cubes) => (0, Some(cubes)),
    };
    if let Solver::Layers(streams) = solver {
        jump.choice.forced_streams = Some(streams);
    }
    let outcome = jump.run(tree);
    (jump, outcome)
}

fn layers() -> Solver {
    Solver::Layers(Streams::opposed(1, 1, 4))
}

/// Small soups along a diagonal, which sets the direction of the skew.
fn chain(seed: usize, slope: i64) -> Cells {
    let moved = |at: i64| {
        soup(seed + at as usize, 12)
            .into_iter()
            .map(move |(x, y)| (x + 90 * at * slope, y + 90 * at))
    };
    (0..4).flat_map(moved).collect()
}

proptest! {
    #![proptest_config(Config { cases: 30, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_solver_takes_any_steps_as_the_naive_stepper_does(
        (seed, slope, rule) in (0usize..1000, -1i64..=1, 0..RULES.len()),
        steps in proptest::collection::vec(1u64..70, 1..4),
    ) {
        let (start, rule) = (chain(seed, slope), transitions(RULES[rule]));
        let mut trees = [Solver::Batches, Solver::Cubes, Solver::Turns(20), layers()].map(|solver| (solver, tree_of(&start, None, 1)));
        let (mut cells, mut now) = (start, 0);
        for step in steps {
            cells = naive(&cells, rule, now..now + step);
            for (solver, (tree, control)) in &mut trees {
                run(tree, rule, (now, now + step), *solver, control).1?;
                prop_assert_eq!(&cells_of(tree), &cells, "{:?}", solver);
            }
            now += step;
        }
    }

    #[test]
    fn long_jumps_agree_whoever_takes_them(seed in 0usize..1000, length in 1u64..1 << 40) {
        let rule = transitions("B3/S23");
        let ends = [Solver::Batches, Solver::Cubes, Solver::Turns(700), layers()].map(|solver| {
            let (mut tree, control) = tree_of(&soup(seed, 10), None, 1);
            run(&mut tree, rule, (0, length), solver, &control).1.unwrap();
            cells_of(&tree)
        });
        prop_assert!(ends[0] == ends[1] && ends[0] == ends[2]);
    }
}

#[test]
fn short_steps_of_a_wide_pattern_come_back_to_its_grid_and_its_results() {
    let rule = transitions("B3/S23");
    let blinker = |at: i64| [0, 1, 2].map(|x| (97 * at + x, at * at % 1009 - 500));
    let start: Cells = (-60..60).flat_map(blinker).collect();
    for step in [1, 7, 16, 17, 100, 256] {
        let (mut tree, control) = tree_of(&start, None, 1);
        let work = [0, 1, 2, 3, 4, 5].map(|round| {
            let span = (round * step, (round + 1) * step);
            let (jump, outcome) = run(&mut tree, rule, span, Solver::Batches, &control);
            assert!(outcome.is_ok() && cells_of(&tree) == naive(&start, rule, 0..span.1 % 2));
            jump.tally.nodes.load(Relaxed)
        });
        assert!(work[0] > 100 && work[4..] == [0, 0], "{step}: {work:?}");
    }
}

#[test]
fn the_skew_follows_the_pattern_and_reflects_the_rule() {
    let rule = transitions("B2/S34H");
    for (slope, mirror) in [(1, Symmetry::Identity), (-1, Symmetry::FlipX)] {
        let streak = |at: i64| {
            soup(at as usize, 10)
                .into_iter()
                .map(move |(x, y)| (x + slope * (128 * at + 16), y + 128 * at + 16))
        };
        let start: Cells = (0..8).flat_map(streak).collect();
        let (mut tree, control) = tree_of(&start, None, 1);
        assert_eq!(mirror_for(&tree), mirror);
        let (jump, outcome) = run(&mut tree, rule, (0, 77), Solver::Cubes, &control);
        assert!(outcome.is_ok() && jump.cubes_solved > 0);
        assert_eq!(cells_of(&tree), naive(&start, rule, 0..77));
    }
}

#[test]
fn collections_in_mid_step_change_nothing() {
    let (start, rule) = (soup(1, 160), transitions("B3/S23"));
    let early = naive(&start, rule, 0..700);
    let (mut tree, control) = tree_of(&start, Some(200 << 10), 1);
    let (jump, outcome) = run(&mut tree, rule, (0, 700), Solver::Batches, &control);
    assert!(outcome.is_ok() && jump.collections > 1, "{outcome:?} {}", jump.collections);
    assert_eq!(cells_of(&tree), early);

    let far_apart =
        |at: i64| soup(at as usize, 20).into_iter().map(move |(x, y)| (x + 9000 * at, y));
    let start: Cells = (0..80).flat_map(far_apart).collect();
    let (mut expected, control) = tree_of(&start, None, 1);
    run(&mut expected, rule, (0, 9999), Solver::Batches, &control).1.unwrap();
    let (mut tree, control) = tree_of(&start, Some(3 << 20), 1);
    let (jump, outcome) = run(&mut tree, rule, (0, 9999), Solver::Cubes, &control);
    assert!(outcome.is_ok() && jump.collections > 1, "{outcome:?} {}", jump.collections);
    // The cubes did it all, so the collections were theirs.
    assert_eq!(jump.tally.blocks.load(Relaxed), 0);
    assert_eq!(cells_of(&tree), cells_of(&expected));
}

#[test]
fn threads_and_memory_do_not_change_the_answer() {
    let (start, rule) = (soup(2, 1200), transitions("B3/S23"));
    let ends = [(None, 1), (None, 2), (None, 7), (Some(9 << 20), 2), (Some(4 << 20), 1)].map(
        |(memory, threads)| {
            let (mut tree, control) = tree_of(&start, memory, threads);
            let (jump, outcome) = run(&mut tree, rule, (0, 1000), Solver::Batches, &control);
            outcome.unwrap();
            assert_eq!(jump.tally.has_shared.load(Relaxed), threads > 1, "{memory:?} {threads}");
            assert_eq!(jump.collections > 0, memory.is_some(), "{memory:?} {threads}");
            cells_of(&tree)
        },
    );
    assert!(ends.iter().all(|cells| *cells == ends[0]));
}

#[test]
fn an_interrupted_jump_stands_at_its_true_generation() {
    let (start, rule, target) = (soup(4, 100), transitions("B3/S23"), 1 << 30);
    for solver in [Solver::Batches, Solver::Cubes, Solver::Turns(3000)] {
        let (mut tree, control) = tree_of(&start, None, 1);
        let (mut reference, own) = tree_of(&start, None, 1);
        let (mut now, mut stops_on_the_way) = (0, 0);
        // An allowance stops a jump as the flag does, and at the same place in every run.
        for allowance in [600; 200] {
            let metered = control.with_allowance(Arc::new(AtomicI64::new(allowance)));
            let (jump, outcome) = run(&mut tree, rule, (now, target), solver, &metered);
            let reached = now + jump.done.to::<u64>().unwrap();
            run(&mut reference, rule, (now, reached), Solver::Batches, &own).1.unwrap();
            assert_eq!(cells_of(&tree), cells_of(&reference), "{solver:?} at {reached}");
            if outcome.is_ok() {
                break;
            }
            assert!(matches!(outcome, Err(Error::Interrupted)) && reached < target);
            stops_on_the_way += usize::from(reached > now);
            now = reached;
        }
        assert!(stops_on_the_way > 0, "{solver:?}");
    }
}

#[test]
fn a_jump_that_was_taken_in_cubes_is_remembered() {
    let (start, control) = tree_of(&soup(6, 150), None, 1);
    let work = [(); 2].map(|()| {
        let mut jump = Jump::new(transitions("B3/S23"), &Int::ZERO, &(Int::ONE << 30), &control);
        jump.run(&mut start.clone()).unwrap();
        jump.cubes_solved + jump.tally.nodes.load(Relaxed)
    });
    assert!(work[0] > 5000 && work[1] < work[0] / 20, "{work:?}");
}

#[test]
fn results_of_several_rules_survive_side_by_side() {
    let start = soup(5, 60);
    let (tree, control) = tree_of(&start, None, 1);
    let rules = ["B3/S23", "B36/S23", "B3/S2-i34q"].map(transitions);
    let expected = rules.map(|rule| naive(&start, rule, 0..300));
    for round in 0..3 {
        for (rule, expected) in rules.iter().zip(&expected) {
            let mut later = tree.clone();
            let (jump, outcome) = run(&mut later, *rule, (0, 300), Solver::Batches, &control);
            assert!(outcome.is_ok() && cells_of(&later) == *expected);
            assert_eq!(jump.tally.blocks.load(Relaxed) > 0, round == 0);
        }
    }
}
