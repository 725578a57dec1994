//! The fast solvers against the textbook, and the batches with another kind of leaf.

use std::array::from_fn;
use std::sync::Arc;

use super::{cells_of, noise, soup, transitions, tree_of};
use crate::control::Control;
use crate::geometry::Int;
use crate::hashlife::batches::{BATCH, BatchTally, Job, result_of};
use crate::hashlife::jump::Jump;
use crate::hashlife::leaf::{Block, LeafRule};
use crate::hashlife::pace::Plan;
use crate::hashlife::square::{Square, node_from};
use crate::hashlife::store::{Halt, Id, RuleHandle, Store, Writer};
use crate::hashlife::textbook::Textbook;
use crate::hashlife::tree::Tree;
use crate::kernel::{Kernel, Leaf};

/// Brian's Brain, on leaves of 4x4 cells with a word for each: dead, firing or resting.
struct Brain;

fn brain_step(cells: &[Vec<u32>]) -> Vec<Vec<u32>> {
    let next = |x: usize, y: usize| {
        let firing = (0..9).filter(|at| cells[y + at / 3][x + at % 3] == 1).count();
        [u32::from(firing == 2), 2, 0][cells[y + 1][x + 1] as usize]
    };
    (0..cells.len() - 2).map(|y| (0..cells.len() - 2).map(|x| next(x, y)).collect()).collect()
}

fn brain_leaf(cells: &[Vec<u32>], x: usize, y: usize) -> Leaf {
    Leaf(from_fn(|at| if at < 16 { cells[y + at / 4][x + at % 4] } else { 0 }))
}

fn brain_block(block: Block<'_>, generations: u32) -> Leaf {
    let cell = |x: usize, y: usize| block[y / 4 * 2 + x / 4].0[y % 4 * 4 + x % 4];
    let cells = (0..8).map(|y| (0..8).map(|x| cell(x, y)).collect()).collect::<Vec<_>>();
    let margin = 2 - generations as usize;
    brain_leaf(&(0..generations).fold(cells, |cells, _| brain_step(&cells)), margin, margin)
}

impl LeafRule for Brain {
    const LEVEL: u32 = 2;

    fn centre(block: Block<'_>) -> Leaf {
        brain_block(block, 0)
    }

    fn advance(&self, blocks: &[Block<'_>], _: bool, generations: u32, into: &mut [Leaf]) {
        blocks.iter().zip(into).for_each(|(block, leaf)| *leaf = brain_block(*block, generations));
    }
}

/// The square whose leaves, by their top-left cells, `leaf_at` gives.
fn square<R: LeafRule>(
    writer: &mut Writer<'_>,
    (x, y, level): (usize, usize, u32),
    leaf_at: &(dyn Fn(usize, usize) -> Leaf + Sync),
) -> Result<Id, Halt> {
    if level == R::LEVEL {
        return writer.make_leaf(&leaf_at(x, y));
    }
    let (half, level) = (1 << (level - 1), level - 1);
    node_from(writer, |writer, at| {
        square::<R>(writer, (x + at % 2 * half, y + at / 2 * half, level), leaf_at)
    })
}

/// Runs the batched solver on a square, and compares with what `expected` makes of that square.
fn check<R: LeafRule>(
    rule: &R,
    (level, generations): (u32, u32),
    leaf_at: &(dyn Fn(usize, usize) -> Leaf + Sync),
    expected: impl Fn(&mut Writer<'_>, Id) -> Result<Id, Halt> + Sync,
) {
    let control = Control::default();
    let store = Store::new(control.budget());
    let mut lock = store.lock(&control).unwrap();
    let name = lock.select_rule(&(Arc::new(()) as RuleHandle)).unwrap();
    let plan =
        Plan::new(&Int::from(generations), false, [R::LEVEL + 1, level], None, lock.steps(), name);
    let (tally, pinned, report) = (&BatchTally::default(), Default::default(), &|_: &_, _| ());
    let job = Job {
        plan: &plan,
        rule,
        batch: BATCH,
        may_use_threads: true,
        tally,
        pause_at: u64::MAX,
        report,
        pinned,
    };
    let outcome = lock.complete(level, |writer| {
        let node = square::<R>(writer, (0, 0, level), leaf_at)?;
        Ok((result_of(writer, &job, node, level)?, expected(writer, node)?))
    });
    let (actual, expected) = outcome.unwrap();
    assert!(actual == expected && !actual.is_empty(), "{generations} generations");
}

fn check_against_textbook<R: LeafRule>(
    rule: &R,
    level: u32,
    leaf_at: &(dyn Fn(usize, usize) -> Leaf + Sync),
) {
    check(rule, (level, 1 << (level - 2)), leaf_at, |writer, node| {
        Textbook { writer, rule, results: Default::default() }.result(node, level)
    });
}

#[test]
fn batches_agree_with_the_textbook() {
    for rule in ["B3/S23", "B36/S23", "B2-a/S12"] {
        let kernel = Kernel::of(transitions(rule));
        for level in 6..=9 {
            let leaves = |x: usize, y: usize| Leaf(from_fn(|row| noise(x << 16 | (y + row))));
            check_against_textbook(&*kernel, level, &leaves);
        }
    }
}

#[test]
fn the_same_solver_runs_three_states_on_another_leaf() {
    let row = |y: usize| (0..64).map(|x| noise(x << 16 | y) % 3).collect();
    let start: Vec<Vec<u32>> = (0..64).map(row).collect();
    let leaves = |x: usize, y: usize| brain_leaf(&start, x, y);
    check_against_textbook(&Brain, 6, &leaves);
    let mut cells = start.clone();
    for generations in 1..=16 {
        cells = brain_step(&cells);
        let margin = 16 - generations as usize;
        let later = |x: usize, y: usize| brain_leaf(&cells, x + margin, y + margin);
        check(&Brain, (6, generations), &leaves, |writer, _| {
            square::<Brain>(writer, (0, 0, 5), &later)
        });
    }
}

#[test]
fn cubes_agree_with_the_textbook() {
    let (rule, level) = (transitions("B3/S23"), 22);
    let (start, control) = tree_of(&soup(1, 20), None, 1);
    let expected = Tree::build(start.store(), level, &control, |writer| {
        let Square { id, corner, .. } = start.square(writer).padded(writer, level)?;
        let mut textbook = Textbook { writer, rule: &*Kernel::of(rule), results: <_>::default() };
        let corner = corner.map(|at| at + (1 << (level - 2)));
        Ok(Square { id: textbook.result(id, level)?, level: level - 1, corner })
    });
    let mut jump = Jump::new(rule, &Int::ZERO, &Int::power_of_two(level - 2), &control);
    (jump.choice.next_look, jump.choice.forced_turn) = (0, Some(u64::MAX));
    let mut actual = start.clone();
    jump.run(&mut actual).unwrap();
    assert!(jump.cubes_solved > 0);
    assert_eq!(cells_of(&actual), cells_of(&expected.unwrap()));
}
