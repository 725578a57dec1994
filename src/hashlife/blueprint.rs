//! Trees outside any store: the form in which cells come in and go out.

use ahash::AHashMap;

use super::measure::fold;
use super::square::{Square, level_enclosing};
use super::store::{Forest, Id, Kind, Quad, Store};
use super::tree::Tree;
use super::{BLOCK_LEVEL, LEAF_LEVEL};
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::kernel::Leaf;

/// Refers to a square of a blueprint, by its place in one of the two lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Link {
    #[default]
    Empty,
    Leaf(u32),
    Node(u32),
}

/// A quadtree as plain lists. Children come before their parents, and squares may repeat.
#[derive(Clone, Debug, Default)]
pub(crate) struct Blueprint {
    pub(crate) leaves: Vec<Leaf>,
    /// North-west, north-east, south-west, south-east.
    pub(crate) nodes: Vec<[Link; 4]>,
    pub(crate) root: Link,
    pub(crate) level: u32,
    /// The root's top-left cell.
    pub(crate) corner: Point,
}

impl Blueprint {
    /// Each distinct square once, in an order that depends only on the cells.
    fn of(forest: &Forest, Square { id, level, corner }: Square) -> Self {
        let (mut leaves, mut nodes): (Vec<Leaf>, Vec<[Link; 4]>) = Default::default();
        let add_leaf = |leaf: &Leaf| {
            leaves.push(*leaf);
            Link::Leaf(leaves.len() as u32 - 1)
        };
        let add_node = |_: u32, children: [Link; 4]| {
            nodes.push(children);
            Link::Node(nodes.len() as u32 - 1)
        };
        let root = fold(forest, (id, level), &mut AHashMap::new(), add_leaf, add_node);
        Self { leaves, nodes, root, level, corner }
    }

    /// From leaves and their places, counted in leaves from the origin. No place may repeat.
    pub(crate) fn from_tiles(places: Vec<Point>, leaves: Vec<Leaf>) -> Self {
        let mut nodes: Vec<[Link; 4]> = Vec::new();
        let mut squares: Vec<(Point, Link)> =
            places.into_iter().zip((0..).map(Link::Leaf)).collect();
        let Some((first, _)) = squares.first() else { return Self::default() };
        let (mut least, mut most) = (first.clone(), first.clone());
        for (Point { x, y }, _) in &squares {
            least = Point::new((&least.x).min(x), (&least.y).min(y));
            most = Point::new((&most.x).max(x), (&most.y).max(y));
        }
        // Pair the squares up until they fit one node. Those on either side of an axis never pair.
        let mut level = LEAF_LEVEL;
        while &most.x - &least.x > 1 || &most.y - &least.y > 1 {
            let mut parents: AHashMap<Point, u32> = AHashMap::new();
            for (place, link) in std::mem::take(&mut squares) {
                let parent = parents.entry(place.map(|at| at >> 1)).or_insert_with_key(|parent| {
                    squares.push((parent.clone(), Link::Node(nodes.len() as u32)));
                    nodes.push(Default::default());
                    nodes.len() as u32 - 1
                });
                nodes[*parent as usize][quarter(&place)] = link;
            }
            (least, most, level) = (least.map(|at| at >> 1), most.map(|at| at >> 1), level + 1);
        }
        let mut root = [Link::Empty; 4];
        squares.into_iter().for_each(|(place, link)| root[quarter(&(&place - &least))] = link);
        nodes.push(root);
        let root = Link::Node(nodes.len() as u32 - 1);
        Self { leaves, nodes, root, level: level + 1, corner: least.map(|at| at << level) }
    }
}

fn quarter(place: &Point) -> usize {
    usize::from(place.y.is_odd()) * 2 + usize::from(place.x.is_odd())
}

impl Tree {
    pub(crate) fn from_blueprint(
        store: &Store,
        blueprint: &Blueprint,
        control: &Control,
    ) -> Result<Self> {
        let Blueprint { leaves, nodes, root, level, corner } = blueprint;
        if *root == Link::Empty {
            return Ok(Self::empty(store));
        }
        // Room for every square saves restarts, but is asked for only once, as many may be repeats.
        let mut reservations = vec![(Kind::Leaves, leaves.len()), (Kind::Nodes, nodes.len())];
        Self::build(store, *level, control, |writer| {
            while let Some((kind, count)) = reservations.pop() {
                writer.reserve(kind, count)?;
            }
            let mut leaf_ids: Vec<Id> = Vec::with_capacity(leaves.len());
            let mut node_ids: Vec<Id> = Vec::with_capacity(nodes.len());
            writer.make_leaves(leaves, &mut leaf_ids)?;
            let id_of = |link: Link, node_ids: &[Id]| match link {
                Link::Empty => Id::EMPTY,
                Link::Leaf(place) => leaf_ids[place as usize],
                Link::Node(place) => node_ids[place as usize],
            };
            for children in nodes {
                let children: Quad = children.map(|link| id_of(link, &node_ids));
                node_ids.push(writer.make_node(children)?);
            }
            let mut id = id_of(*root, &node_ids);
            if *level == LEAF_LEVEL {
                id = writer.make_node([id, Id::EMPTY, Id::EMPTY, Id::EMPTY])?;
            }
            Ok(Square { id, level: BLOCK_LEVEL.max(*level), corner: corner.clone() })
        })
    }

    /// The tree as it is aligned in the store.
    pub(super) fn blueprint(&self) -> Blueprint {
        if self.is_empty() {
            return Blueprint::default();
        }
        let forest = self.store().read();
        Blueprint::of(&forest, self.square(&forest))
    }

    /// The least tree of at least four leaves whose south-east quarter starts at `centre`.
    pub(crate) fn blueprint_about(&self, centre: &Point, control: &Control) -> Result<Blueprint> {
        let level = self
            .bounds()
            .map_or(BLOCK_LEVEL, |bounds| level_enclosing(centre, &bounds, BLOCK_LEVEL));
        let half = Int::power_of_two(level - 1);
        let corner = centre.map(|at| at - &half);
        self.store().edit(control)?.complete(level, |writer| {
            let square = self.cut(writer, &corner, level)?;
            Ok(Blueprint::of(writer, square))
        })
    }

    /// Every leaf with live cells on the plane's grid of leaves, with its place counted in leaves.
    pub(crate) fn tiles(&self, control: &Control) -> Result<Vec<(Point, Leaf)>> {
        let on_grid = self.centre().map(|at| at >> LEAF_LEVEL << LEAF_LEVEL);
        let Blueprint { leaves, nodes, root, level, corner } =
            self.blueprint_about(&on_grid, control)?;
        let mut tiles: Vec<(Point, Leaf)> = Vec::new();
        let mut unvisited = vec![(root, level, corner.map(|at| at >> LEAF_LEVEL))];
        while let Some((link, level, place)) = unvisited.pop() {
            control.check()?;
            match link {
                Link::Empty => {}
                Link::Leaf(leaf) => tiles.push((place, leaves[leaf as usize])),
                Link::Node(node) => {
                    let half = Int::power_of_two(level - 1 - LEAF_LEVEL);
                    for (at, child) in nodes[node as usize].into_iter().enumerate().rev() {
                        let offset = Point::new(&half * (at % 2), &half * (at / 2));
                        unvisited.push((child, level - 1, &place + &offset));
                    }
                }
            }
        }
        Ok(tiles)
    }

    /// At most how many tiles there are, without listing them.
    pub(crate) fn tile_count(&self) -> u64 {
        if self.is_empty() {
            return 0;
        }
        let forest = self.store().read();
        let root = (self.square(&forest).id, self.level);
        let sum = |_: u32, counts: [u64; 4]| counts.into_iter().fold(0, u64::saturating_add);
        // Off the plane's grid, a leaf may lie across two tiles in each direction.
        let across = |at: &Int| if at.trailing_zeros() < LEAF_LEVEL { 2 } else { 1 };
        let tiles_per_leaf = across(&self.corner.x) * across(&self.corner.y);
        fold(&forest, root, &mut AHashMap::new(), |_| tiles_per_leaf, sum)
    }
}
