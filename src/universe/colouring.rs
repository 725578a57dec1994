//! Colours, kept as one tree for each of their 24 bits.
//!
//! So whatever can be done to a tree, at any size and distance, can be done to its colours.

use std::sync::Arc;

use ahash::AHashMap;

use super::{Context, Pattern};
use crate::colour::Colour;
use crate::error::Result;
use crate::geometry::Point;
use crate::hashlife::{BooleanOperation, LEAF_LEVEL, Run, Tree};
use crate::kernel::Leaf;
use crate::tiles::Patch;

pub(super) const BITS: usize = 24;

/// The lists and the map by which [`Tree::from_leaves`] pairs squares up.
const BYTES_TO_JOIN_A_PATCH: u64 = 192;

/// For each bit, the live cells whose colour lacks it. White cells are in none, and cost nothing.
#[derive(Clone)]
pub(super) struct Ink(pub(super) Arc<[Tree]>);

impl Ink {
    fn from_fn(plane: impl FnMut(usize) -> Result<Tree>) -> Result<Self> {
        (0..BITS).map(plane).collect::<Result<Arc<[Tree]>>>().map(Self)
    }

    fn uniform(cells: &Tree, colour: Colour) -> Self {
        let plane = |bit: usize| {
            if lacks(colour, bit) { cells.clone() } else { Tree::empty(cells.store()) }
        };
        Self((0..BITS).map(plane).collect())
    }

    pub(super) fn shifted(&self, by: &Point) -> Self {
        Self(self.0.iter().map(|plane| plane.shifted(by)).collect())
    }
}

fn lacks(colour: Colour, bit: usize) -> bool {
    colour.bits() >> bit & 1 == 0
}

impl Pattern {
    /// Whether the cells have colours.
    pub fn is_coloured(&self) -> bool {
        self.ink.is_some()
    }

    /// Whether the two have the same cells, states and colours.
    #[cfg(feature = "cli")]
    pub(super) fn is_same_as(&self, other: &Self) -> Result<bool> {
        if self.is_coloured() != other.is_coloured() || !self.same_cells(other)? {
            return Ok(false);
        }
        let [own, others] =
            [self, other].map(|it| it.ink.iter().flat_map(|Ink(planes)| &planes[..]));
        for (own, other) in own.zip(others) {
            if own.displacement_to(other, self.control())? != Some(Point::default()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Turns colour mode on, with white for cells that have no colour, or off.
    #[must_use]
    pub fn with_colour(&self, is_on: bool) -> Self {
        match (is_on, self.is_coloured()) {
            (true, true) => self.clone(),
            (true, false) => self.painted(Colour::WHITE),
            (false, _) => Self { ink: None, ..self.clone() },
        }
    }

    /// In colour mode, with every cell this colour.
    #[must_use]
    pub fn painted(&self, colour: Colour) -> Self {
        Self { ink: Some(Ink::uniform(&self.cells, colour)), ..self.clone() }
    }

    /// In colour mode, with each cell the colour that `brush` gives for its position.
    pub(crate) fn painted_by(&self, brush: impl Fn(&Point) -> Colour) -> Result<Self> {
        let white = self.painted(Colour::WHITE);
        white.check_patches_fit()?;
        let _memory = self.control().reserve(Patch::bytes(white.patch_count(), true))?;
        let mut patches = white.patches()?;
        for Patch { position, cells, colours } in &mut patches {
            self.control().check()?;
            let Some(colours) = colours else { continue };
            let corner = position.map(|at| at << LEAF_LEVEL);
            for at in live_places(cells) {
                colours[at] = brush(&(&corner + &Point::new(at % 32, at / 32)));
            }
        }
        Self::from_patches(self.context(), patches, true)
    }

    /// The colour of a live cell in colour mode.
    pub fn colour(&self, cell: impl Into<Point>) -> Option<Colour> {
        let cell: Point = cell.into();
        let Ink(planes) = self.ink.as_ref().filter(|_| self.cells.contains(&cell))?;
        Some(Colour::from_bits(
            (0..BITS).map(|bit| u32::from(!planes[bit].contains(&cell)) << bit).sum(),
        ))
    }

    /// The live cells row by row, each white outside colour mode.
    pub(crate) fn coloured_cells(&self) -> impl Iterator<Item = (Point, Colour)> + use<> {
        let planes = self.ink.iter().flat_map(|ink| ink.0.iter());
        let mut planes: Vec<_> = planes.map(|plane| plane.runs().peekable()).collect();
        self.cells().map(move |cell| {
            let mut bits = Colour::WHITE.bits();
            for (bit, runs) in planes.iter_mut().enumerate() {
                // A plane holds only live cells, so its runs start at the cells as they come.
                if let Some(Run { x, y, length }) = runs.peek_mut()
                    && (&*x, &*y) == (&cell.x, &cell.y)
                {
                    bits ^= 1 << bit;
                    *x += 1;
                    *length -= 1;
                    runs.next_if(|run| run.length == 0);
                }
            }
            (cell, Colour::from_bits(bits))
        })
    }

    /// Does the same to the cells, and to each plane of their states and colours.
    pub(super) fn map_layers(&self, change: impl Fn(&Tree) -> Result<Tree>) -> Result<Self> {
        let ink = self.ink.as_ref().map(|Ink(planes)| Ink::from_fn(|bit| change(&planes[bit])));
        let digits = self.digits.iter().flat_map(|digits| digits.iter()).map(&change);
        Ok(Self {
            cells: change(&self.cells)?,
            ink: ink.transpose()?,
            digits: Self::kept_digits(digits.collect::<Result<_>>()?),
            legend: self.legend.clone(),
            context: self.context.clone(),
        })
    }

    pub(super) fn combine(&self, operation: BooleanOperation, other: &Self) -> Result<Self> {
        let (other, control) = (other.in_context(self.context())?, self.control());
        if matches!(operation, BooleanOperation::And | BooleanOperation::AndNot) {
            return self.map_layers(|layer| layer.combine(operation, &other.cells, control));
        }
        let cells = self.cells.combine(operation, &other.cells, control)?;
        let none = Tree::empty(self.context.store());
        // One plane of the result: that of `other` where it has a cell, and elsewhere this one's.
        let overlaid = |planes: [Option<&Tree>; 2]| {
            let [below, above] = planes.map(|plane| plane.unwrap_or(&none));
            let uncovered = below.combine(BooleanOperation::AndNot, &other.cells, control)?;
            let both = uncovered.combine(BooleanOperation::Or, above, control)?;
            match operation {
                BooleanOperation::Xor => both.combine(BooleanOperation::And, &cells, control),
                _ => Ok(both),
            }
        };
        let both = [self, &other];
        let ink = both.iter().any(|it| it.is_coloured()).then(|| {
            Ink::from_fn(|bit| overlaid(both.map(|it| it.ink.as_ref().map(|ink| &ink.0[bit]))))
        });
        let count = both.iter().flat_map(|it| &it.digits).map(|digits| digits.len()).max();
        let digits = (0..count.unwrap_or(0)).map(|at| overlaid(both.map(|it| it.digits().get(at))));
        let (ink, digits) = (ink.transpose()?, Self::kept_digits(digits.collect::<Result<_>>()?));
        Ok(Self { cells, ink, digits, legend: self.legend.clone(), context: self.context.clone() })
    }

    /// At most how many patches `patches` would give.
    pub(crate) fn patch_count(&self) -> u64 {
        self.cells.grid_leaf_count()
    }

    /// Every patch that has a live cell. Check `patch_count` first.
    pub(crate) fn patches(&self) -> Result<Vec<Patch>> {
        let white = || self.is_coloured().then(|| Box::new([Colour::WHITE; 1024]));
        let patch = |(position, cells): (Point, Leaf)| Patch { position, cells, colours: white() };
        let mut patches: Vec<Patch> =
            self.cells.leaves_on_grid(self.control())?.into_iter().map(patch).collect();
        let Some(Ink(planes)) = &self.ink else { return Ok(patches) };
        let mut colours_at: AHashMap<&Point, &mut [Colour; 1024]> = patches
            .iter_mut()
            .filter_map(|patch| Some((&patch.position, patch.colours.as_deref_mut()?)))
            .collect();
        for (bit, plane) in planes.iter().enumerate() {
            for (position, lacking) in plane.leaves_on_grid(self.control())? {
                let Some(colours) = colours_at.get_mut(&position) else { continue };
                for at in live_places(&lacking) {
                    colours[at] = Colour::from_bits(colours[at].bits() ^ 1 << bit);
                }
            }
        }
        Ok(patches)
    }

    /// No two patches may have the same position.
    pub(crate) fn from_patches(
        context: &Context,
        patches: Vec<Patch>,
        is_coloured: bool,
    ) -> Result<Self> {
        let _memory = context.control().reserve(patches.len() as u64 * BYTES_TO_JOIN_A_PATCH)?;
        let layer = |leaf_of: &dyn Fn(&Patch) -> Leaf| {
            let leaves = patches.iter().map(|patch| (patch.position.clone(), leaf_of(patch)));
            let live = leaves.filter(|(_, leaf)| !leaf.is_empty());
            Tree::from_leaves(context.store(), live, context.control())
        };
        let lacking = |patch: &Patch, bit: usize| {
            let mut leaf = Leaf::default();
            if let Some(colours) = &patch.colours {
                for at in live_places(&patch.cells) {
                    leaf.0[at >> LEAF_LEVEL] |= u32::from(lacks(colours[at], bit)) << (at % 32);
                }
            }
            leaf
        };
        let ink = is_coloured.then(|| Ink::from_fn(|bit| layer(&|patch| lacking(patch, bit))));
        Ok(Self { ink: ink.transpose()?, ..Self::plain(context, layer(&|patch| patch.cells)?) })
    }
}

/// The live cells of a leaf, numbered row by row.
fn live_places(leaf: &Leaf) -> impl Iterator<Item = usize> {
    leaf.live_cells().map(|(x, y)| 32 * y + x)
}
