//! Trees outside any store.

use super::store::Store;
use super::transfer::{Import, Link};
use super::tree::Tree;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::Point;
use crate::kernel::Leaf;

/// A quadtree as plain lists.
#[derive(Clone, Debug, Default)]
pub(crate) struct Blueprint {
    pub(crate) leaves: Vec<Leaf>,
    pub(crate) nodes: Vec<[Link; 4]>,
    pub(crate) root: Link,
    pub(crate) level: u32,
    pub(crate) corner: Point,
    pub(crate) places: Vec<Point>,
}

impl Blueprint {
    pub(crate) fn from_tiles(places: Vec<Point>, leaves: Vec<Leaf>) -> Self {
        Self { places, leaves, ..Self::default() }
    }
}

impl Tree {
    pub(crate) fn from_blueprint(
        store: &Store,
        plan: &Blueprint,
        control: &Control,
    ) -> Result<Self> {
        if !plan.places.is_empty() {
            let tiles = plan.places.iter().cloned().zip(plan.leaves.iter().copied());
            return Self::from_tiles(store, tiles, control);
        }
        let mut import = Import::new(store, control)?;
        plan.leaves.iter().try_for_each(|leaf| import.add_leaf(*leaf).map(drop))?;
        plan.nodes.iter().try_for_each(|children| import.add_node(*children).map(drop))?;
        import.finish(plan.root, plan.level, &plan.corner)
    }
}
