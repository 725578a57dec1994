//! One store, used from several threads and under a tight budget.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::{Cells, cells_of, soup, transitions, tree_of};
use crate::control::Control;
use crate::geometry::{Int, Point, Rect};
use crate::hashlife::jump::Jump;
use crate::hashlife::{BooleanOperation, Tree};

fn advanced<'a>(tree: &Tree, generations: u64, control: &'a Control) -> (Tree, Jump<'a>) {
    let mut jump = Jump::new(transitions("B3/S23"), &Int::ZERO, &generations.into(), control);
    let mut later = tree.clone();
    jump.run(&mut later).unwrap();
    (later, jump)
}

#[test]
fn one_tree_steps_from_a_callers_own_pool() {
    let start = soup(7, 700);
    let (reference, alone) = tree_of(&start, None, 1);
    let (tree, control) = tree_of(&start, None, 2);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let has_shared = AtomicBool::new(false);
    let population = |steps: u64| {
        let (later, jump) = advanced(&tree, steps * 7, &control);
        has_shared.fetch_or(jump.tally.has_shared.load(Relaxed), Relaxed);
        later.population()
    };
    let actual: Vec<Int> = pool.install(|| (1..24).into_par_iter().map(population).collect());
    let expected = (1..24).map(|steps| advanced(&reference, steps * 7, &alone).0.population());
    assert!(has_shared.into_inner() && expected.eq(actual));
}

#[test]
fn a_reader_sees_the_same_cells_through_collections() {
    let start = soup(8, 200);
    let (tree, control) = tree_of(&soup(9, 300), Some(1 << 20), 1);
    // It comes after garbage, so each collection has to move it.
    let (garbage, _) = advanced(&tree, 50, &control);
    let watched = tree_of(&start, None, 1).0.in_store(tree.store(), &control).unwrap();
    drop(garbage);
    let mut slow_listing = watched.runs();
    let mut listed = slow_listing.next().unwrap().length;
    let (is_over, readings) = (AtomicBool::new(false), AtomicUsize::new(0));
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| {
            while !is_over.load(Relaxed) {
                assert!(cells_of(&watched) == start && watched.population() == start.len() as i64);
                readings.fetch_add(1, Relaxed);
            }
        });
        // Each jump starts at another generation, and so makes new garbage.
        let mut jumps =
            (1..200).map(|start| advanced(&advanced(&tree, start, &control).0, 512, &control));
        let mut collections = 0;
        while (collections < 5 || readings.load(Relaxed) < 5)
            && let Some((_, jump)) = jumps.next()
        {
            collections += jump.collections;
        }
        is_over.store(true, Relaxed);
        assert!(collections >= 5 && reader.join().is_ok());
    });
    listed += slow_listing.map(|run| run.length).sum::<u64>();
    assert_eq!(listed, start.len() as u64);
}

#[test]
fn the_store_gives_memory_back_to_a_reservation() {
    let (tree, control) = tree_of(&soup(10, 500), Some(4 << 20), 1);
    let expected = cells_of(&advanced(&tree, 1000, &control).0);
    assert!(control.budget().taken() > 3 << 20);
    let held = control.reserve(2 << 20).unwrap();
    assert!(control.reserve(2 << 20).is_err());
    assert_eq!(cells_of(&advanced(&tree, 1000, &control).0), expected);
    assert!(control.budget().taken() <= 4 << 20);
    drop(held);
}

#[test]
fn rows_too_long_to_hold_are_listed_in_order() {
    let cells: Cells = (0..40_000).map(|at| (at * 70, at % 3 * 45 + at % 2)).collect();
    let (tree, control) = tree_of(&cells, Some(8 << 20), 1);
    let line = Tree::filled(tree.store(), &Rect::new(-5, 200, 1 << 21, 1), &control).unwrap();
    let tree = tree.combine(BooleanOperation::Or, &line, &control).unwrap();
    // With the budget spent, no long band can be held.
    let spent: Vec<_> = (10..23).rev().filter_map(|bits| control.reserve(1 << bits).ok()).collect();
    let mut expected: Vec<(i64, i64, u64)> = cells.iter().map(|(x, y)| (*y, *x, 1)).collect();
    expected.push((200, -5, 1 << 21));
    expected.sort_unstable();
    let runs = tree.runs().map(|run| (Point { x: run.x, y: run.y }, run.length));
    assert!(runs.eq(expected.into_iter().map(|(y, x, length)| (Point::new(x, y), length))));
    assert_eq!(tree.population(), 40_000 + (1 << 21));
    drop(spent);
}
