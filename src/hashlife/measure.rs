//! Questions about a tree's cells, answered once for each distinct square.
//!
//! Nothing here recurses, so the depth of the tree does not matter.

use ahash::AHashMap;
use num_bigint::BigInt;

use super::LEAF_LEVEL;
use super::store::{Forest, Id, Quad};
use super::tree::Tree;
use crate::geometry::{Int, Point, Rect};
use crate::kernel::Leaf;

/// The population of a square up to this level fits 64 bits.
pub(super) const SMALL_LEVEL: u32 = 31;

/// Works out a value for a square from its children's, children first. Empty squares get the default.
pub(super) fn fold<V: Copy + Default>(
    forest: &Forest,
    (root, level): (Id, u32),
    known: &mut AHashMap<Id, V>,
    mut of_leaf: impl FnMut(&Leaf) -> V,
    mut of_node: impl FnMut(u32, [V; 4]) -> V,
) -> V {
    struct Visit<V> {
        node: Id,
        children: Quad,
        values: [V; 4],
        done: usize,
    }
    let mut path: Vec<Visit<V>> = Vec::new();
    let mut next = root;
    loop {
        let mut value = if next.is_empty() {
            V::default()
        } else if next.is_leaf() {
            *known.entry(next).or_insert_with(|| of_leaf(forest.leaf(next)))
        } else if let Some(value) = known.get(&next) {
            *value
        } else {
            let children = forest.children(next);
            children.into_iter().for_each(|child| forest.prefetch(child));
            path.push(Visit { node: next, children, values: [V::default(); 4], done: 0 });
            next = children[0];
            continue;
        };
        loop {
            let depth = path.len() as u32;
            let Some(visit) = path.last_mut() else { return value };
            visit.values[visit.done] = value;
            visit.done += 1;
            if visit.done < 4 {
                next = visit.children[visit.done];
                break;
            }
            value = of_node(level + 1 - depth, visit.values);
            known.insert(visit.node, value);
            path.pop();
        }
    }
}

pub(super) fn small_population(forest: &Forest, id: Id, known: &mut AHashMap<Id, u64>) -> u64 {
    let of_leaf = |leaf: &Leaf| u64::from(leaf.0.iter().map(|row| row.count_ones()).sum::<u32>());
    fold(forest, (id, SMALL_LEVEL), known, of_leaf, |_, quarters| quarters.iter().sum())
}

/// In the upper levels, counts how often each square occurs, going down. That holds big integers
/// for one level at a time, where summing upward would hold one for every node.
pub(super) fn population(
    forest: &Forest,
    id: Id,
    level: u32,
    known: &mut AHashMap<Id, u64>,
) -> Int {
    let mut copies: AHashMap<Id, Int> = AHashMap::from([(id, Int::ONE)]);
    for _ in SMALL_LEVEL..level {
        for (node, count) in std::mem::take(&mut copies) {
            for child in forest.children(node).into_iter().filter(|child| !child.is_empty()) {
                *copies.entry(child).or_default() += &count;
            }
        }
    }
    copies.into_iter().map(|(id, count)| count * small_population(forest, id, known)).sum()
}

/// How far the first or last live column or row is from the square's corner.
///
/// At each level, it keeps only the squares in the outermost line that has any live cell.
fn edge(forest: &Forest, root: Id, level: u32, is_row: bool, is_last: bool) -> Int {
    let halves: [[usize; 2]; 2] = if is_row { [[0, 1], [2, 3]] } else { [[0, 2], [1, 3]] };
    let mut offset = BigInt::ZERO;
    let (mut line, mut next): (Vec<Id>, Vec<Id>) = (vec![root], Vec::new());
    for level in (LEAF_LEVEL..level).rev() {
        for is_far_half in [is_last, !is_last] {
            let half = halves[usize::from(is_far_half)];
            let children = line.iter().flat_map(|id| half.map(|at| forest.children(*id)[at]));
            next.extend(children.filter(|child| !child.is_empty()));
            if !next.is_empty() {
                offset.set_bit(level.into(), is_far_half);
                break;
            }
        }
        next.sort_unstable();
        next.dedup();
        std::mem::swap(&mut line, &mut next);
        next.clear();
    }
    let rows = line.iter().flat_map(|id| forest.leaf(*id).0.into_iter().enumerate());
    let live =
        rows.fold(0, |live, (y, row)| live | if is_row { u32::from(row != 0) << y } else { row });
    Int::from_big(offset) + if is_last { live.ilog2() } else { live.trailing_zeros() }
}

impl Tree {
    pub(crate) fn population(&self) -> Int {
        if self.is_empty() {
            return Int::ZERO;
        }
        let forest = self.store().read();
        let id = self.square(&forest).id;
        population(&forest, id, self.level, &mut forest.populations.lock())
    }

    /// How many distinct leaves and nodes the tree has: a measure of what work on it costs.
    pub(crate) fn distinct_squares(&self) -> u64 {
        let forest = self.store().read();
        let mut seen: AHashMap<Id, ()> = AHashMap::new();
        fold(&forest, (self.square(&forest).id, self.level), &mut seen, |_| (), |_, _| ());
        seen.len() as u64
    }

    /// The bounding box, measured from the root's corner.
    pub(super) fn extent(&self) -> Option<&Rect> {
        let measure = || {
            let forest = self.store().read();
            let id = self.square(&forest).id;
            let corner = |is_last: bool| {
                let [x, y] =
                    [false, true].map(|is_row| edge(&forest, id, self.level, is_row, is_last));
                Point { x, y }
            };
            Rect::between(&corner(false), &corner(true).map(|at| at + 1))
        };
        (!self.is_empty()).then(|| self.extent.get_or_init(measure))
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        let Rect { x, y, width, height } = self.extent()?;
        Some(Rect::new(x + &self.corner.x, y + &self.corner.y, width, height))
    }

    pub(crate) fn contains(&self, cell: &Point) -> bool {
        if self.is_empty() || !self.area().contains(cell) {
            return false;
        }
        let forest = self.store().read();
        let Point { x, y } = cell - &self.corner;
        let leaf = (LEAF_LEVEL..self.level).rev().fold(self.square(&forest).id, |id, level| {
            forest.children(id)[usize::from(y.bit(level)) * 2 + usize::from(x.bit(level))]
        });
        forest.leaf(leaf).0[y.low_bits(LEAF_LEVEL) as usize] >> x.low_bits(LEAF_LEVEL) & 1 == 1
    }
}
