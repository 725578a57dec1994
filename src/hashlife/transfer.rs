//! Brings trees into a store and takes them out, a few squares at a time.
//!
//! Neither holds a lock between calls, or a second copy of the leaves.

use std::mem::take;

use ahash::AHashMap;

use super::measure::fold;
use super::square::{Square, level_enclosing};
use super::store::{Arena, Halt, Id, Memo, RootList, Store};
use super::tree::Tree;
use super::{BLOCK_LEVEL, LEAF_LEVEL};
use crate::budget::Share;
use crate::control::{Control, Reservation};
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::kernel::Leaf;

/// Squares that cross under one lock.
const CHUNK: usize = 1024;

/// Refers to a square by its number among the leaves, or among the nodes, of an import or an export.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Link {
    #[default]
    Empty,
    Leaf(u32),
    Node(u32),
}

/// Builds a tree from its squares, children first. Squares may repeat.
pub(crate) struct Import {
    store: Store,
    control: Control,
    /// The ids of the leaves and of the nodes that are in the store, by number.
    ids: [RootList; 2],
    /// Pays for those lists, which may be half empty.
    reservation: Reservation,
    /// How many leaves and nodes have been added.
    counts: [u32; 2],
    waiting_leaves: Vec<Leaf>,
    waiting_nodes: Vec<[Link; 4]>,
}

impl Import {
    pub(crate) fn new(store: &Store, control: &Control) -> Result<Self> {
        let (counts, waiting_leaves, waiting_nodes) = Default::default();
        let (ids, reservation) = ([store.root_list(), store.root_list()], control.reserve(0)?);
        let (store, control) = (store.clone(), control.clone());
        Ok(Self { store, control, ids, reservation, counts, waiting_leaves, waiting_nodes })
    }

    pub(crate) fn add_leaf(&mut self, leaf: Leaf) -> Result<Link> {
        self.waiting_leaves.push(leaf);
        self.number(0).map(Link::Leaf)
    }

    /// North-west, north-east, south-west, south-east.
    pub(crate) fn add_node(&mut self, children: [Link; 4]) -> Result<Link> {
        self.waiting_nodes.push(children);
        self.number(1).map(Link::Node)
    }

    #[inline]
    fn number(&mut self, list: usize) -> Result<u32> {
        let number = self.counts[list];
        self.counts[list] = number.checked_add(1).ok_or_else(|| self.control.out_of_memory())?;
        if self.waiting_leaves.len() + self.waiting_nodes.len() >= CHUNK {
            self.reservation.grow(2 * (CHUNK * size_of::<Id>()) as u64)?;
            self.flush()?;
        }
        Ok(number)
    }

    fn flush(&mut self) -> Result<()> {
        let Self { ids: [leaf_ids, node_ids], waiting_leaves, waiting_nodes, .. } = self;
        // What has crossed is in the lists, which survive a collection, so a rerun goes on from there.
        let mut nodes = waiting_nodes.iter().peekable();
        self.store.lock(&self.control)?.complete(0, |writer| {
            let (mut leaf_ids, mut node_ids) =
                (leaf_ids.ids(writer.arena), node_ids.ids(writer.arena));
            let mut made: Vec<Id> = Vec::with_capacity(waiting_leaves.len());
            writer.make_leaves(waiting_leaves, &mut made)?;
            waiting_leaves.clear();
            leaf_ids.extend(made);
            while let Some(children) = nodes.peek() {
                let id =
                    writer.make_node(children.map(|link| id_of(link, &leaf_ids, &node_ids)))?;
                node_ids.push(id);
                nodes.next();
            }
            Ok(())
        })?;
        waiting_nodes.clear();
        Ok(())
    }

    /// The tree under `root`, a square of `level` with its top-left cell at `corner`.
    pub(crate) fn finish(mut self, mut root: Link, level: u32, corner: &Point) -> Result<Tree> {
        if root == Link::Empty {
            return Ok(Tree::empty(&self.store));
        }
        if level == LEAF_LEVEL {
            root = self.add_node([root, Link::Empty, Link::Empty, Link::Empty])?;
        }
        self.flush()?;
        let [leaf_ids, node_ids] = &self.ids;
        Tree::build(&self.store, level, &self.control, |writer| {
            let id = id_of(root, &leaf_ids.ids(writer), &node_ids.ids(writer));
            Ok(Square { id, level: BLOCK_LEVEL.max(level), corner: corner.clone() })
        })
    }
}

fn id_of(link: Link, leaf_ids: &[Id], node_ids: &[Id]) -> Id {
    match link {
        Link::Empty => Id::EMPTY,
        Link::Leaf(number) => leaf_ids[number as usize],
        Link::Node(number) => node_ids[number as usize],
    }
}

/// A tree as lists: each distinct square once, children first, in an order that depends only on the
/// cells. The leaves stay in the store until they are asked for.
pub(crate) struct Export {
    store: Store,
    leaf_ids: RootList,
    /// North-west, north-east, south-west, south-east.
    pub(crate) nodes: Vec<[Link; 4]>,
    pub(crate) root: Link,
    pub(crate) level: u32,
    /// The root's top-left cell.
    pub(crate) corner: Point,
    /// Pays for the lists.
    _share: Share,
}

impl Export {
    fn of(
        store: &Store,
        arena: &Arena,
        Square { id, level, corner }: Square,
    ) -> Result<Self, Halt> {
        let leaf_ids = store.root_list();
        let mut nodes: Vec<[Link; 4]> = Vec::new();
        let mut share = arena.budget().share();
        let root = if id.is_empty() {
            Link::Empty
        } else {
            let mut leaves = leaf_ids.ids(arena);
            let add_leaf = |leaf: Id| {
                leaves.push(leaf);
                Link::Leaf(leaves.len() as u32 - 1)
            };
            let add_node = |_: u32, children: [Link; 4]| {
                if nodes.len() == nodes.capacity() && nodes.len() >= CHUNK {
                    let bytes = 2 * nodes.len() * (size_of::<[Link; 4]>() + 4 * size_of::<Id>());
                    if !share.resize(bytes as u64) {
                        // The memo, which is as large again, has to fit too.
                        return Err(Halt::ShortOf(2 * bytes as u64));
                    }
                }
                nodes.push(children);
                Ok(Link::Node(nodes.len() as u32 - 1))
            };
            fold(arena, (id, level), (&mut Memo::new(arena.budget()), 0), add_leaf, add_node)?
        };
        Ok(Self { store: store.clone(), leaf_ids, nodes, root, level, corner, _share: share })
    }

    /// By number.
    pub(crate) fn leaves(&self) -> impl Iterator<Item = Leaf> {
        let chunk = |index: usize| {
            let arena = self.store.read();
            let ids = self.leaf_ids.ids(&arena);
            let ids = ids.chunks(CHUNK).nth(index)?;
            Some(ids.iter().map(|id| *arena.leaf(*id)).collect::<Vec<Leaf>>())
        };
        (0..).map_while(chunk).flatten()
    }
}

impl Tree {
    /// The tree as it is aligned in the store.
    pub(crate) fn export(&self, control: &Control) -> Result<Export> {
        self.store().reading(control, |arena| Export::of(self.store(), arena, self.square(arena)))
    }

    /// The corner and level of the least square, of four leaves or more, that holds every cell and
    /// whose south-east quarter starts at `centre`.
    pub(super) fn frame_about(&self, centre: &Point) -> (Point, u32) {
        let enclosing = |bounds| level_enclosing(centre, &bounds, BLOCK_LEVEL);
        let level = self.bounds().map_or(BLOCK_LEVEL, enclosing);
        let half = Int::power_of_two(level - 1);
        (centre.map(|at| at - &half), level)
    }

    /// The least tree of at least four leaves whose south-east quarter starts at `centre`.
    pub(crate) fn export_about(&self, centre: &Point, control: &Control) -> Result<Export> {
        let (corner, level) = self.frame_about(centre);
        self.store().lock(control)?.complete(level, |writer| {
            let square = self.cut(writer, &corner, level)?;
            Export::of(self.store(), writer, square)
        })
    }

    /// The same cells in `store`, copied only if they are not there already.
    pub(crate) fn in_store(&self, store: &Store, control: &Control) -> Result<Self> {
        if self.store().is(store) {
            return Ok(self.clone());
        }
        let export = self.export(control)?;
        let mut import = Import::new(store, control)?;
        export.leaves().try_for_each(|leaf| import.add_leaf(leaf).map(drop))?;
        export.nodes.iter().try_for_each(|children| import.add_node(*children).map(drop))?;
        import.finish(export.root, export.level, &export.corner)
    }

    /// From leaves and their places, counted in leaves from the origin. No place may repeat.
    pub(crate) fn from_leaves(
        store: &Store,
        leaves: impl Iterator<Item = (Point, Leaf)>,
        control: &Control,
    ) -> Result<Self> {
        let mut import = Import::new(store, control)?;
        let linked = leaves.map(|(place, leaf)| Ok((place, import.add_leaf(leaf)?)));
        let mut squares: Vec<(Point, Link)> = linked.collect::<Result<_>>()?;
        let Some((first, _)) = squares.first() else { return Ok(Self::empty(store)) };
        let (mut least, mut most) = (first.clone(), first.clone());
        for (Point { x, y }, _) in &squares {
            least = Point::new((&least.x).min(x), (&least.y).min(y));
            most = Point::new((&most.x).max(x), (&most.y).max(y));
        }
        // Pair the squares up until they fit one node. Those on either side of an axis never pair.
        let mut level = LEAF_LEVEL;
        while &most.x - &least.x > 1 || &most.y - &least.y > 1 {
            let mut parents: Vec<(Point, [Link; 4])> = Vec::new();
            let mut numbers: AHashMap<Point, usize> = AHashMap::new();
            for (place, link) in take(&mut squares) {
                let number = numbers.entry(place.map(|at| at >> 1)).or_insert_with_key(|parent| {
                    parents.push((parent.clone(), Default::default()));
                    parents.len() - 1
                });
                parents[*number].1[quarter(&place)] = link;
            }
            for (place, children) in parents {
                squares.push((place, import.add_node(children)?));
            }
            (least, most, level) = (least.map(|at| at >> 1), most.map(|at| at >> 1), level + 1);
        }
        let mut root = [Link::Empty; 4];
        squares.into_iter().for_each(|(place, link)| root[quarter(&(&place - &least))] = link);
        let root = import.add_node(root)?;
        import.finish(root, level + 1, &least.map(|at| at << level))
    }

    /// Every leaf with live cells on the plane's grid of leaves, with its place counted in leaves.
    /// The caller pays for the list: see [`grid_leaf_count`](Self::grid_leaf_count).
    pub(crate) fn leaves_on_grid(&self, control: &Control) -> Result<Vec<(Point, Leaf)>> {
        let on_grid = self.centre().map(|at| at >> LEAF_LEVEL << LEAF_LEVEL);
        let export = self.export_about(&on_grid, control)?;
        let arena = self.store().read();
        let leaf_ids = export.leaf_ids.ids(&arena);
        let mut leaves: Vec<(Point, Leaf)> = Vec::new();
        let corner = export.corner.map(|at| at >> LEAF_LEVEL);
        let mut unvisited = vec![(export.root, export.level, corner)];
        while let Some((link, level, place)) = unvisited.pop() {
            control.check()?;
            match link {
                Link::Empty => {}
                Link::Leaf(leaf) => leaves.push((place, *arena.leaf(leaf_ids[leaf as usize]))),
                Link::Node(node) => {
                    let half = Int::power_of_two(level - 1 - LEAF_LEVEL);
                    for (at, child) in export.nodes[node as usize].into_iter().enumerate().rev() {
                        let offset = Point::new(&half * (at % 2), &half * (at / 2));
                        unvisited.push((child, level - 1, &place + &offset));
                    }
                }
            }
        }
        Ok(leaves)
    }
}

fn quarter(place: &Point) -> usize {
    usize::from(place.y.is_odd()) * 2 + usize::from(place.x.is_odd())
}
