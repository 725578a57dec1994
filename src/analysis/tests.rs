//! The short cuts one by one. The public answers do not show which of them was taken.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::cells::{Cell, ListStepper, MacroStepper};
use super::collection::Collection;
use super::counter::counter_cycle;
use super::cycle::Cycle;
use super::explore::{Fate, explore};
use super::frame::{Framed, find_in_frame};
use super::triage::{Triage, glance, triage};
use super::work::{DEFAULT_WORK, Work};
use crate::control::Control;
use crate::geometry::{Int, Symmetry};
use crate::rule::Rule;
use crate::universe::Universe;

/// A glider that shuttles between two pentadecathlons, with period 60 + 120 `stretch`, and more cells.
fn relay(stretch: i64, beside: &str) -> Universe {
    let at = |rle: &str, x: i64, y: i64| Universe::load(rle).unwrap().pattern().shift(x, y);
    let near = at("2bo4bo$2ob4ob2o$2bo4bo$16bo$17b2o$16b2o!", 0, 0);
    let far = at("2bo4bo$2ob4ob2o$2bo4bo!", 25 + 15 * stretch, 4 + 15 * stretch);
    let all = near.union(&far).unwrap().union(&at(beside, -60, 100)).unwrap();
    Universe::new(all, Rule::life()).unwrap()
}

#[test]
fn a_counter_has_its_least_period_and_the_start_of_its_cycle() {
    // The pi-heptomino lasts for 173 generations, and the diehard for 130.
    for (beside, start) in [("2o$2o!", 0), ("3o$obo$obo!", 173), ("6bo$2o$bo3b3o!", 130)] {
        for stretch in [0, 1, 7, 100] {
            let cycle = counter_cycle(&relay(stretch, beside)).unwrap().unwrap();
            assert_eq!(cycle.period, 60 + 120 * stretch, "{beside} {stretch}");
            assert_eq!(*cycle.first.generation(), start, "{beside} {stretch}");
        }
    }
    assert!(counter_cycle(&relay(7, "bo$o$3o!")).unwrap().is_none());
}

#[test]
fn a_fire_that_spreads_ends_the_search_and_the_look_ahead_early() {
    let field = Universe::read(include_bytes!("../../tests/data/burning-agar.mc.gz")).unwrap();
    let field = field.isolated(None).unwrap();
    let mut work = Work::new(field.pattern().control(), DEFAULT_WORK / 6);
    assert!(matches!(explore(&field, &mut work).unwrap(), Fate::Unknown));
    assert!(work.share_spent() < 0.5, "{}", work.share_spent());
    assert!(field.context().memory_in_use() < 500 << 20, "{}", field.context().memory_in_use());
}

#[test]
fn a_moving_box_shows_the_published_period_and_output() {
    let look = |start: &Universe| {
        find_in_frame(start, &mut Work::new(start.pattern().control(), DEFAULT_WORK)).unwrap()
    };
    for (name, period, dx) in
        [("gosper-gun", 30, 0), ("simkin-gun", 120, 0), ("space-rake", 20, 10)]
    {
        let start = Universe::load(name).unwrap();
        let Some(Framed::Emitter(found)) = look(&start) else { panic!("{name}") };
        assert_eq!((found.period, found.displacement), (period.into(), (dx, 0).into()));
        assert_eq!(found.output.mean_population(), 5.0, "{name}");
    }
    let Some(Framed::Parts(split)) = look(&relay(3, "bo$o$3o!")) else { panic!("no parts") };
    assert_eq!((split.active.len(), split.periodic.len()), (1, 1));
    assert!(look(&Universe::load("breeder-1").unwrap()).is_none());
}

#[test]
fn what_has_not_grown_is_not_sampled() {
    let [one, other] = [200, 201].map(|stretch| relay(stretch, "2o$2o!"));
    // The gliders' paths cross, so that it is no collection.
    let across = other.pattern().transform(Symmetry::FlipX).unwrap().shift(3000, 20);
    let both = one.pattern().union(&across).unwrap();
    let oscillator = one.with_cells(both).unwrap();
    assert!(glance(&oscillator).unwrap().is_none());
    assert!(matches!(triage(&oscillator, None).unwrap(), Triage::Decided(_)));
}

const MEMBERS: [&str; 8] = [
    "block",
    "blinker",
    "pulsar",
    "mold",
    "fumarole",
    "figure-eight",
    "queen-bee-shuttle",
    "twin-bees-shuttle",
];

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    // They lie so close that some only just miss each other, and some react.
    #[test]
    fn a_collection_has_the_cycle_that_the_search_finds(
        members in prop::collection::vec((prop::sample::select(&MEMBERS[..]), 0i64..46, 0i64..6), 2..5),
        age in 0i64..600,
    ) {
        let mut start = relay(1, "2o$2o!");
        let mut left = 0;
        for (name, phase, gap) in members {
            let cells = Universe::load(name).unwrap().advanced(phase).unwrap().pattern().clone();
            let bounds = cells.bounds().unwrap();
            let placed = cells.shift(-bounds.x + left, -bounds.y - 200);
            start = start.with_cells(start.pattern().union(&placed).unwrap()).unwrap();
            left += bounds.width.to::<i64>().unwrap() + 2 + gap;
        }
        let present = start.advanced(age).unwrap();
        let found = Collection::find(std::slice::from_ref(&start), &present).unwrap();
        let searched = match explore(&start, &mut Work::new(start.pattern().control(), DEFAULT_WORK)).unwrap() {
            Fate::Cycle(cycle) => Some(*cycle),
            Fate::Ash(ash, checkpoints) => ash.common_displacement().map(|moved| Cycle::of_ash(&ash, moved, &checkpoints).unwrap()),
            _ => None,
        };
        let summary = |cycle: Cycle| (cycle.first.generation().clone(), cycle.period);
        prop_assert_eq!(found.map(|it| summary(it.whole)), searched.map(summary).filter(|(first, _)| *first <= age));
    }

    // Ash uses its steps again. A glider leaves the box.
    #[test]
    fn macro_steps_agree_with_the_list_stepper(
        soup in prop::collection::btree_set((0i64..8, 0i64..8), 10..40),
        rule in prop::sample::select(&["B3/S23", "B36/S125", "B3-q4z/S23", "B2/S34H"][..]),
        jumps in prop::collection::vec(0u64..700, 4),
    ) {
        let (rule, control): (Rule, _) = (rule.parse().unwrap(), Control::default());
        let lists = ListStepper::new(&rule, &Int::ZERO);
        // Far blocks fix the box, whatever becomes of the soup.
        let blocks = [-200, 200].into_iter().flat_map(|at| (0..4).map(move |i| (at + i % 2, at + i / 2)));
        let mut cells: Vec<Cell> = soup.into_iter().chain(blocks).map(|(x, y)| Cell::new(x, y)).collect();
        cells.sort_unstable();
        let made = MacroStepper::new(&cells, rule.transition(false), &control);
        let (mut stepper, start) = made.unwrap().unwrap();
        let work = &mut Work::new(&control, u64::MAX);
        let (mut bitmap, mut single) = (start.clone(), start);
        for jump in jumps {
            let mut is_inside = true;
            for _ in 0..jump {
                cells = lists.step(&cells, 0);
                is_inside = is_inside && stepper.advance(&mut single, 1, work).unwrap();
                prop_assert!(!is_inside || single.heat() == heat(&cells, &lists));
            }
            prop_assert_eq!(stepper.advance(&mut bitmap, jump, work).unwrap(), is_inside);
            if !is_inside {
                break;
            }
            prop_assert!(bitmap == single);
        }
    }
}

fn heat(cells: &[Cell], stepper: &ListStepper) -> usize {
    let mut heat = 0;
    stepper.step_visiting(cells, 0, |at| heat += usize::from(at.is_alive() != at.is_alive_next));
    heat
}
