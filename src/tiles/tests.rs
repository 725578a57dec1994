//! Holds the tiles, and every hand-over between them and a tree, to a naive stepper.
//!
//! An allowance of work interrupts a call at a point that is the same on every run.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::mirror::Mirror;
use super::{Chooser, Counter, Field, Position};
use crate::control::Control;
use crate::error::Error;
use crate::geometry::{Int, Point};
use crate::hashlife::Tree;
use crate::hashlife::oracle::{Cells, cells_of, naive, soup, transitions, tree_of};
use crate::rule::Transition;

const RULES: [&str; 5] = ["B3/S23", "B36/S23", "B3/S2-i34q", "B2-a/S12", "B017/S01"];
const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

/// The naive stepper, and how far it has got.
struct Naive {
    cells: Cells,
    rule: [Transition; 2],
    time: u64,
}

impl Naive {
    fn at(&mut self, time: u64) -> &Cells {
        self.cells = naive(&self.cells, self.rule, self.time..time);
        self.time = time;
        &self.cells
    }
}

fn field_of(cells: &Cells, rule: [Transition; 2], control: &Control) -> Field {
    let mut field = Field::new(rule, control).unwrap();
    cells.iter().for_each(|(x, y)| field.add_cell(Position::new(*x, *y)).unwrap());
    field
}

/// A tree that a chooser steps, beside the naive stepper.
struct Subject {
    control: Control,
    chooser: Chooser,
    tree: Tree,
    generation: Int,
    /// Where the naive stepper's origin lies.
    offset: Point,
    naive: Naive,
}

impl Subject {
    fn new(cells: Cells, rule: &str, memory: Option<u64>) -> Self {
        let (tree, control) = tree_of(&cells, memory, 1);
        let offset = Point::new((Int::ONE << 100) + 7, -13);
        let tree = tree.shifted(&offset);
        let naive = Naive { cells, rule: transitions(rule), time: 0 };
        Self { control, chooser: Chooser::default(), tree, generation: Int::ZERO, offset, naive }
    }

    /// Steps, checks the cells wherever that ended, and tells whether it got to the end.
    fn step(&mut self, generations: u64, allowance: Option<i64>) -> bool {
        let Self { control, chooser, tree, generation, offset, naive } = self;
        let metered = |left: i64| control.with_allowance(Arc::new(AtomicI64::new(left)));
        let (target, control) =
            (&*generation + generations, allowance.map_or(control.clone(), metered));
        let outcome = chooser.advance(tree, naive.rule, generation, &target, &control);
        assert!(matches!(outcome, Ok(()) | Err(Error::Interrupted)), "{outcome:?}");
        assert!(outcome.is_err() || *generation == target);
        let cells = cells_of(&tree.shifted(&offset.map(|at| -at)));
        assert!(cells == *naive.at(generation.to().unwrap()), "at {generation}");
        outcome.is_ok()
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_field_follows_the_rule_through_steps_of_any_length(
        seed in 0usize..1 << 30,
        rule in proptest::sample::select(&RULES[..]),
        steps in vec((1u64..8, 1usize..8), 1..10),
    ) {
        let (control, rule) = (Control::default(), transitions(rule));
        let mut naive = Naive { cells: soup(seed, 30), rule, time: 0 };
        let (mut field, mut counter) = (field_of(&naive.cells, rule, &control), Counter::default());
        for length in steps.into_iter().flat_map(|(length, times)| std::iter::repeat_n(length, times)) {
            field.advance(length, &control)?;
            let expected = naive.at(field.time());
            prop_assert_eq!(counter.population(&mut field)?, expected.len() as u64);
            prop_assert_eq!(&field.cells().map(|at| (at.x, at.y)).collect::<Cells>(), expected);
        }
    }

    #[test]
    fn any_run_of_calls_follows_the_rule_however_it_is_interrupted(
        seed in 0usize..1 << 30,
        rule in proptest::sample::select(&RULES[..]),
        calls in vec((prop_oneof![1u64..5, 1u64..100], 1usize..4, proptest::option::weighted(0.3, 0i64..600)), 1..8),
    ) {
        let mut subject = Subject::new(soup(seed, 70), rule, None);
        for (generations, times, allowance) in calls {
            (0..times).for_each(|_| _ = subject.step(generations, allowance));
        }
    }
}

#[test]
fn ash_of_periods_two_and_three_sleeps() {
    let control = Control::default();
    let arm =
        [2, 3, 4].into_iter().flat_map(|along| [(along, 1), (along, 6), (1, along), (6, along)]);
    let pulsar = arm.flat_map(|(x, y)| [(x, y), (-x, y), (x, -y), (-x, -y)]);
    let ash: Cells = pulsar.chain([(25, 26), (26, 26), (27, 26)]).collect();
    let mut field = field_of(&ash, transitions("B3/S23"), &control);
    assert!(field.advance(12, &control).unwrap() > 0);
    assert_eq!(field.advance(600, &control).unwrap(), 0);
    assert_eq!(field.cells().map(|at| (at.x, at.y)).collect::<Cells>(), ash);
}

#[test]
fn a_ship_frees_the_tiles_behind_it() {
    let control = Control::default();
    let mut field = field_of(&GLIDER.into(), transitions("B3/S23"), &control);
    let mut counter = Counter::default();
    for _ in 0..100 {
        field.advance(1200, &control).unwrap();
        assert_eq!(counter.population(&mut field).unwrap(), 5);
    }
    assert!(field.tile_count() < 400, "{}", field.tile_count());
    assert_eq!(
        field.cells().map(|at| (at.x - 30_000, at.y - 30_000)).collect::<Cells>(),
        GLIDER.into()
    );
}

#[test]
fn chaos_goes_to_tiles_and_its_ash_back_to_the_tree() {
    for rule in ["B3/S23", "B3/S2-i34q"] {
        let mut subject = Subject::new(soup(1, 128), rule, None);
        let mut was_in_tiles = false;
        while !was_in_tiles || subject.chooser.is_in_tiles() {
            assert!(subject.generation < 20_000, "{rule}, in tiles: {was_in_tiles}");
            subject.step(101, None);
            was_in_tiles |= subject.chooser.is_in_tiles();
        }
        subject.step(101, None);
    }
}

#[test]
fn single_steps_of_chaos_stay_in_tiles() {
    let mut subject = Subject::new(soup(4, 100), "B3/S23", None);
    let in_tiles = (0..100).filter(|_| subject.step(1, None) && subject.chooser.is_in_tiles());
    assert!(in_tiles.count() > 80);
}

#[test]
fn published_trees_stay_right_while_tiles_are_freed_and_used_again() {
    let gliders = (0..20).flat_map(|n| GLIDER.map(|(x, y)| (x + 91 * n, y - 80 * n)));
    let Subject { control, tree, naive, .. } = Subject::new(gliders.collect(), "B3/S23", None);
    let mut mirror = Mirror::new(&tree, naive.rule, &control).unwrap();
    // An odd number of steps and an even one, so that both layers are published.
    for generations in [4, 8, 400].repeat(30) {
        mirror.field.advance(generations, &control).unwrap();
        let (later, _) = mirror.publish(&control).unwrap();
        let moved = Point::new(mirror.field.time() / 4, mirror.field.time() / 4);
        assert_eq!(tree.displacement_to(&later, &control).unwrap(), Some(moved));
    }
    // The gliders have crossed thousands of tiles.
    assert!(mirror.field.tile_limit() < 1000, "{}", mirror.field.tile_limit());
}

#[test]
fn tiles_that_are_interrupted_keep_what_they_reached() {
    let mut subject = Subject::new(soup(2, 100), "B3/S23", None);
    // A tree would lose so short a jump whole.
    assert!(!subject.step(1000, Some(800)));
    assert!(subject.generation > 0 && subject.generation < 1000, "{}", subject.generation);
    assert!(subject.step(10, None));
}

#[test]
fn tiles_that_outgrow_their_share_of_memory_hand_back() {
    let Subject { control, chooser, mut tree, mut generation, naive, .. } =
        Subject::new(soup(3, 200), "B2/S", Some(4 << 20));
    let mut alone = tree.clone();
    let in_tiles = [64, 400].map(|target| {
        chooser.advance(&mut tree, naive.rule, &mut generation, &target.into(), &control).unwrap();
        chooser.is_in_tiles()
    });
    assert_eq!(in_tiles, [true, false]);
    alone.advance(naive.rule, &mut Int::default(), &generation, &control).unwrap();
    assert_eq!(alone.displacement_to(&tree, &control).unwrap(), Some(Point::default()));
}
