//! For tests: sets of cells, a naive stepper over them, and the way to and from a tree.

use std::collections::{BTreeSet, HashMap};

use super::{Store, Tree};
use crate::control::{Control, Options};
use crate::geometry::Point;
use crate::kernel::Leaf;
use crate::rule::{Rule, Transition};

pub(crate) type Cells = BTreeSet<(i64, i64)>;

pub(crate) fn noise(seed: usize) -> u32 {
    let stir = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (stir(stir(seed as u64 + 1)) >> 32) as u32
}

/// A square with about half its cells alive, across the origin.
pub(crate) fn soup(seed: usize, side: i64) -> Cells {
    let places = (0..side * side).filter(|at| noise(seed << 32 | *at as usize) & 1 == 0);
    places.map(|at| (at % side - side / 2, at / side - side / 3)).collect()
}

pub(crate) fn transitions(rule: &str) -> [Transition; 2] {
    let rule: Rule = rule.parse().unwrap();
    [rule.transition(false), rule.transition(true)]
}

/// The naive stepper, over a set of cells.
pub(crate) fn naive(
    cells: &Cells,
    rule: [Transition; 2],
    generations: std::ops::Range<u64>,
) -> Cells {
    generations.fold(cells.clone(), |cells, generation| {
        let mut neighbourhoods: HashMap<(i64, i64), usize> = HashMap::new();
        for (x, y) in cells {
            for place in 0..9 {
                let seen_from = (x + 1 - place % 3, y + 1 - place / 3);
                *neighbourhoods.entry(seen_from).or_default() |= 256 >> place;
            }
        }
        let transition = rule[generation as usize % 2];
        neighbourhoods.retain(|_, seen| transition.is_alive_next(*seen));
        neighbourhoods.into_keys().collect()
    })
}

/// A tree in a store of its own.
pub(crate) fn tree_of(cells: &Cells, memory: Option<u64>, threads: usize) -> (Tree, Control) {
    let control = Control::new(&Options { memory, threads: Some(threads), ..Options::default() });
    let store = Store::new(control.budget());
    let control = control.with_cache(store.as_cache());
    let mut leaves: HashMap<Point, Leaf> = HashMap::new();
    for (x, y) in cells {
        leaves.entry(Point::new(x >> 5, y >> 5)).or_default().0[(y & 31) as usize] |= 1 << (x & 31);
    }
    (Tree::from_leaves(&store, leaves.into_iter(), &control).unwrap(), control)
}

pub(crate) fn cells_of(tree: &Tree) -> Cells {
    let cells = |run: super::Run| {
        let (x, y) = (run.x.to_i64().unwrap(), run.y.to_i64().unwrap());
        (x..x + run.length as i64).map(move |x| (x, y))
    };
    tree.runs().flat_map(cells).collect()
}
