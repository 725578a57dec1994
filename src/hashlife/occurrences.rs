//! How often each square occurs in a tree, and where.
//!
//! Both walks go down a level at a time, and merge the squares that are equal. So they cost what
//! the distinct squares do, however many copies there are.

use std::array::from_fn;

use ahash::AHashMap;

use super::LEAF_LEVEL;
use super::store::{Id, Memo};
use super::tree::Tree;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Point};

/// A position and a count in a map, beside their digits.
const BYTES_PER_PLACE: u64 = 256;

/// The corner of a node's child, from 0 to 3, whose level this is.
fn child_corner(corner: &Point, at: usize, level: u32) -> Point {
    corner + &Point::new(Int::from(at % 2) << level, Int::from(at / 2) << level)
}

impl Tree {
    /// The corners of the leaves that occur `most` times or fewer, in no order. `None` if some
    /// level has more than `limit` such squares.
    pub(crate) fn rare_leaves(
        &self,
        most: usize,
        limit: usize,
        control: &Control,
    ) -> Result<Option<Vec<Point>>> {
        let _places = control.reserve(self.bytes_for_places(limit))?;
        self.store().reading(control, |arena| {
            let root = self.square(arena);
            let (mut rare, mut common) = (vec![(root.id, root.corner)], Vec::new());
            for level in (LEAF_LEVEL..self.level).rev() {
                control.check()?;
                // Whatever is in a common square is common too.
                let mut is_common: Memo<Id, ()> = Memo::new(control.budget());
                for node in std::mem::take(&mut common) {
                    for child in arena.children(node) {
                        if !child.is_empty() && is_common.get(&child).is_none() {
                            is_common.insert(child, ())?;
                            common.push(child);
                        }
                    }
                }
                let mut places: AHashMap<Id, Vec<Point>> = AHashMap::new();
                for (node, corner) in rare.drain(..) {
                    for (at, child) in arena.children(node).into_iter().enumerate() {
                        if !child.is_empty() && is_common.get(&child).is_none() {
                            places.entry(child).or_default().push(child_corner(&corner, at, level));
                        }
                    }
                }
                for (square, corners) in places {
                    match corners.len() > most {
                        true => common.push(square),
                        false => rare.extend(corners.into_iter().map(|corner| (square, corner))),
                    }
                }
                if rare.len() > limit {
                    return Ok(None);
                }
            }
            Ok(Some(rare.into_iter().map(|(_, corner)| corner).collect()))
        })
    }

    /// Sorts the squares of `level` that have live cells by how they look together with their eight
    /// neighbours. Gives the corner of one of each sort, and how many there are of it. `None` if some
    /// level has more than `limit` sorts, or the tree is smaller than one such square.
    pub(crate) fn neighbourhoods(
        &self,
        level: u32,
        limit: usize,
        control: &Control,
    ) -> Result<Option<Vec<(Point, Int)>>> {
        let _places = control.reserve(self.bytes_for_places(limit))?;
        self.store().reading(control, |arena| {
            let root = self.square(arena);
            let alone: [Id; 9] = from_fn(|at| if at == 4 { root.id } else { Id::EMPTY });
            let mut sorts = vec![(alone, root.corner, Int::ONE)];
            for level in (level..self.level).rev() {
                control.check()?;
                let mut places: AHashMap<[Id; 9], usize> = AHashMap::new();
                for (nodes, corner, count) in std::mem::take(&mut sorts) {
                    let children = nodes.map(|node| arena.children(node));
                    let child = |x: usize, y: usize| children[y / 2 * 3 + x / 2][y % 2 * 2 + x % 2];
                    for at in (0..4).filter(|at| !children[4][*at].is_empty()) {
                        let around =
                            from_fn(|place| child(1 + at % 2 + place % 3, 1 + at / 2 + place / 3));
                        let place = *places.entry(around).or_insert_with(|| {
                            sorts.push((around, child_corner(&corner, at, level), Int::ZERO));
                            sorts.len() - 1
                        });
                        sorts[place].2 += &count;
                    }
                    if sorts.len() > limit {
                        return Ok(None);
                    }
                }
            }
            Ok((level <= self.level)
                .then(|| sorts.into_iter().map(|(_, corner, count)| (corner, count)).collect()))
        })
    }

    /// For so many places, or fewer if the tree is small.
    fn bytes_for_places(&self, limit: usize) -> u64 {
        (limit as u64).min(9 * self.distinct_squares()) * (BYTES_PER_PLACE + u64::from(self.level))
    }
}
