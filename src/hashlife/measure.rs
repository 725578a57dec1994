//! Questions about a tree's cells, answered once for each distinct square.
//!
//! Nothing here recurses, so the depth of the tree does not matter.

use ahash::{AHashMap, AHashSet};
use num_bigint::BigInt;

use super::LEAF_LEVEL;
use super::store::{Arena, Halt, Id, Measures, Memo, Quad};
use super::tree::Tree;
use crate::geometry::{Int, Point, Rect};

/// The population of a square up to this level fits 64 bits.
pub(super) const SMALL_LEVEL: u32 = 31;

/// With more distinct squares than this, a bit for each square of the arena is cheaper than a set.
const MOST_SQUARES_IN_A_SET: usize = 1 << 14;

/// Works out a value for a square from its children's, children first. Empty squares get the default.
/// `known` keeps the values of squares from the level `floor` up.
pub(super) fn fold<V: Copy + Default>(
    arena: &Arena,
    (root, level): (Id, u32),
    (known, floor): (&mut Memo<Id, V>, u32),
    mut of_leaf: impl FnMut(Id) -> V,
    mut of_node: impl FnMut(u32, [V; 4]) -> Result<V, Halt>,
) -> Result<V, Halt> {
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
        } else if let Some(value) = known.get(&next) {
            *value
        } else if next.is_leaf() {
            let value = of_leaf(next);
            if floor <= LEAF_LEVEL {
                known.insert(next, value)?;
            }
            value
        } else {
            let children = arena.children(next);
            children.into_iter().for_each(|child| arena.prefetch(child));
            path.push(Visit { node: next, children, values: [V::default(); 4], done: 0 });
            next = children[0];
            continue;
        };
        loop {
            let level = level + 1 - path.len() as u32;
            let Some(visit) = path.last_mut() else { return Ok(value) };
            visit.values[visit.done] = value;
            visit.done += 1;
            if visit.done < 4 {
                next = visit.children[visit.done];
                break;
            }
            value = of_node(level, visit.values)?;
            if level >= floor {
                known.insert(visit.node, value)?;
            }
            path.pop();
        }
    }
}

/// A memo of a number for each square, and the least level that it keeps.
pub(super) type Known<'a> = (&'a mut Memo<Id, u64>, u32);

impl Tree {
    /// Answers a question that must not fail. If its memo does not fit, the store makes room, and
    /// after that the memo leaves out more and more of the lowest levels.
    pub(super) fn measure<T>(
        &self,
        memo: fn(&Arena) -> &Measures,
        mut question: impl FnMut(&Arena, Known<'_>) -> Result<T, Halt>,
    ) -> T {
        let (mut floor, mut has_made_room) = (LEAF_LEVEL, false);
        loop {
            let arena = self.store().read();
            let mut known = memo(&arena).lock();
            let wanted = match question(&arena, (&mut known, floor)) {
                Ok(answer) => return answer,
                Err(Halt::ShortOf(bytes)) => bytes,
                Err(halt) => unreachable!("only its memo halts a measure: {halt:?}"),
            };
            known.clear();
            drop(known);
            drop(arena);
            if std::mem::replace(&mut has_made_room, true) {
                floor += 1;
            } else {
                self.store().try_to_free(2 * wanted);
            }
        }
    }
}

pub(super) fn small_population(
    arena: &Arena,
    square: (Id, u32),
    known: Known<'_>,
) -> Result<u64, Halt> {
    let of_leaf = |id: Id| arena.leaf(id).0.iter().map(|row| row.count_ones()).sum::<u32>().into();
    fold(arena, square, known, of_leaf, |_, quarters| Ok(quarters.iter().sum()))
}

/// In the upper levels, counts how often each square occurs, going down. That holds big integers
/// for one level at a time, where summing upward would hold one for every node.
pub(super) fn population(
    arena: &Arena,
    (id, level): (Id, u32),
    (known, floor): Known<'_>,
) -> Result<Int, Halt> {
    let mut copies: AHashMap<Id, Int> = AHashMap::from([(id, Int::ONE)]);
    for _ in SMALL_LEVEL..level {
        for (node, count) in std::mem::take(&mut copies) {
            for child in arena.children(node).into_iter().filter(|child| !child.is_empty()) {
                *copies.entry(child).or_default() += &count;
            }
        }
    }
    copies
        .into_iter()
        .map(|(id, count)| {
            Ok(count * small_population(arena, (id, level.min(SMALL_LEVEL)), (known, floor))?)
        })
        .sum()
}

/// How far the first or last live column or row is from the square's corner.
///
/// At each level, it keeps only the squares in the outermost line that has any live cell.
fn edge(arena: &Arena, root: Id, level: u32, is_row: bool, is_last: bool) -> Int {
    let halves: [[usize; 2]; 2] = if is_row { [[0, 1], [2, 3]] } else { [[0, 2], [1, 3]] };
    let mut offset = BigInt::ZERO;
    let (mut line, mut next): (Vec<Id>, Vec<Id>) = (vec![root], Vec::new());
    for level in (LEAF_LEVEL..level).rev() {
        for is_far_half in [is_last, !is_last] {
            let half = halves[usize::from(is_far_half)];
            let children = line.iter().flat_map(|id| half.map(|at| arena.children(*id)[at]));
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
    let rows = line.iter().flat_map(|id| arena.leaf(*id).0.into_iter().enumerate());
    let live =
        rows.fold(0, |live, (y, row)| live | if is_row { u32::from(row != 0) << y } else { row });
    Int::from_big(offset) + if is_last { live.ilog2() } else { live.trailing_zeros() }
}

impl Tree {
    pub(crate) fn population(&self) -> Int {
        if self.is_empty() {
            return Int::ZERO;
        }
        self.measure(
            |arena| &arena.populations,
            |arena, known| population(arena, (self.square(arena).id, self.level), known),
        )
    }

    /// How many distinct leaves and nodes the tree has: a measure of what work on it costs.
    pub(crate) fn distinct_squares(&self) -> u64 {
        self.distinct_squares_up_to(MOST_SQUARES_IN_A_SET).unwrap_or_else(|| {
            let arena = self.store().read();
            arena.count_under(self.square(&arena).id)
        })
    }

    /// `None`, and soon, if there are more than `most`.
    pub(crate) fn distinct_squares_up_to(&self, most: usize) -> Option<u64> {
        let arena = self.store().read();
        let root = self.square(&arena).id;
        let (mut seen, mut unvisited): (AHashSet<Id>, Vec<Id>) = (AHashSet::new(), vec![root]);
        while let Some(id) = unvisited.pop() {
            if seen.len() > most {
                return None;
            }
            if !id.is_empty() && seen.insert(id) && !id.is_leaf() {
                unvisited.extend(arena.children(id));
            }
        }
        Some(seen.len() as u64)
    }

    /// An estimate of the live cells in a leaf that has any, from a few paths down the tree.
    pub(crate) fn cells_per_leaf(&self) -> u32 {
        const PATHS: u32 = 64;
        let arena = self.store().read();
        let leaf_at_end = |path: u32| {
            let mut turns = path;
            (LEAF_LEVEL..self.level).fold(self.square(&arena).id, |node, _| {
                turns = turns.wrapping_add(1).wrapping_mul(0x9e37_79b9).rotate_left(5);
                let children = arena.children(node);
                let mut from_here = (0..4).map(|at| children[(turns as usize + at) % 4]);
                from_here.find(|child| !child.is_empty()).unwrap_or(Id::EMPTY)
            })
        };
        let rows = (0..PATHS).flat_map(|path| arena.leaf(leaf_at_end(path)).0);
        rows.map(u32::count_ones).sum::<u32>() / PATHS
    }

    /// How many leaves have live cells, counting each copy.
    pub(crate) fn leaf_count(&self) -> u64 {
        let sum = |_: u32, counts: [u64; 4]| Ok(counts.into_iter().fold(0, u64::saturating_add));
        self.measure(
            |arena| &arena.leaf_counts,
            |arena, known| fold(arena, (self.square(arena).id, self.level), known, |_| 1, sum),
        )
    }

    /// An upper bound on how many leaves [`Self::leaves_on_grid`] gives, without listing them.
    pub(crate) fn grid_leaf_count(&self) -> u64 {
        let leaves = self.leaf_count();
        // Off the plane's grid, a leaf may lie across two in each direction.
        let across = |at: &Int| if at.trailing_zeros() < LEAF_LEVEL { 2 } else { 1 };
        leaves.saturating_mul(across(&self.corner.x) * across(&self.corner.y))
    }

    /// The bounding box, measured from the root's corner.
    pub(super) fn extent(&self) -> Option<&Rect> {
        let measure = || {
            let arena = self.store().read();
            let id = self.square(&arena).id;
            let corner = |is_last: bool| {
                let [x, y] =
                    [false, true].map(|is_row| edge(&arena, id, self.level, is_row, is_last));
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
        let arena = self.store().read();
        let Point { x, y } = cell - &self.corner;
        let leaf = (LEAF_LEVEL..self.level).rev().fold(self.square(&arena).id, |id, level| {
            arena.children(id)[usize::from(y.bit(level)) * 2 + usize::from(x.bit(level))]
        });
        arena.leaf(leaf).0[y.low_bits(LEAF_LEVEL) as usize] >> x.low_bits(LEAF_LEVEL) & 1 == 1
    }
}
