//! An immutable set of live cells, and the ways to make one from another.

use std::fmt;
use std::sync::Arc;

use super::colouring::Ink;
use super::{Builder, Context};
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Int, Point, Rect, Symmetry};
use crate::hashlife::{BooleanOperation, Export, Import, Link, Run, Tree};
use crate::rule::{Legend, State};

/// Cells on the plane, with their states, or their colours in colour mode. A cell counts as live in
/// any state but 0.
///
/// A pattern never changes, and a clone is cheap. Operations cost what the pattern's distinct parts
/// do, whatever its area or its distance from the origin. Those that return a `Result` can run out
/// of memory or be interrupted.
///
/// ```
/// use lifeleap::{Pattern, Rect, Symmetry};
///
/// let row = Pattern::from_cells([(-1, 0), (0, 0), (1, 0)])?;
/// let cross = row.union(&row.transform(Symmetry::Rot90)?)?;
/// assert_eq!(cross.population(), 5);
/// assert_eq!(cross.shift(10, 0).bounds(), Some(Rect::new(9, -1, 3, 3)));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone)]
pub struct Pattern {
    pub(super) cells: Tree,
    /// Present in colour mode.
    pub(super) ink: Option<Ink>,
    /// Present if any cell is in a state above 1.
    pub(super) digits: Option<Arc<[Tree]>>,
    /// How the states are drawn, by the rule that the pattern was last in.
    pub(super) legend: Option<Arc<Legend>>,
    pub(super) context: Context,
}

/// How pasted cells meet those already there.
///
/// ```
/// use lifeleap::{PasteMode, Pattern};
///
/// let cell = Pattern::from_cells([(0, 0)])?;
/// assert!(cell.paste(&cell, PasteMode::Xor)?.is_empty());
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PasteMode {
    /// A cell lives if it does in either.
    #[default]
    Or,
    /// A cell lives if it does in just one.
    Xor,
    /// Within the pasted pattern's bounding box, a cell lives if it does in both.
    And,
    /// The pasted pattern replaces all within its bounding box.
    Copy,
}

impl Pattern {
    pub(super) fn plain(context: &Context, cells: Tree) -> Self {
        Self { cells, ink: None, digits: None, legend: None, context: context.clone() }
    }

    pub(crate) fn empty(context: &Context) -> Self {
        Self::plain(context, Tree::empty(context.store()))
    }

    /// These cells alive. Their order does not matter, and nor do repeats.
    pub fn from_cells(cells: impl IntoIterator<Item = impl Into<Point>>) -> Result<Self> {
        let mut builder = Builder::new(&Context::default());
        cells.into_iter().try_for_each(|cell| builder.add_cell(&cell.into()))?;
        builder.finish()
    }

    pub(crate) fn filled(context: &Context, region: &Rect) -> Result<Self> {
        Ok(Self::plain(context, Tree::filled(context.store(), region, context.control())?))
    }

    /// The tree under `root`, a square of `level` with its top-left cell at `corner`.
    pub(crate) fn from_import(
        context: &Context,
        import: Import,
        root: Link,
        level: u32,
        corner: Point,
    ) -> Result<Self> {
        Ok(Self::plain(context, import.finish(root, level, &corner)?))
    }

    /// The least tree of level 6 or more whose south-east quarter starts at `centre`.
    pub(crate) fn export_about(&self, centre: &Point) -> Result<Export> {
        self.cells.export_about(centre, self.control())
    }

    /// The live cells, without their states or colours.
    pub(crate) fn tree(&self) -> &Tree {
        &self.cells
    }

    /// Its memory, and the terms on which calls on it run.
    pub fn context(&self) -> &Context {
        &self.context
    }

    pub(crate) fn control(&self) -> &Control {
        self.context.control()
    }

    /// The same pattern in another context. Its cells are copied if that has other memory.
    pub fn in_context(&self, context: &Context) -> Result<Self> {
        if self.context.is(context) {
            return Ok(self.clone());
        }
        let moved = self.map_layers(|layer| layer.in_store(context.store(), context.control()))?;
        Ok(Self { context: context.clone(), ..moved })
    }

    /// Whether no cell lives.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// The number of live cells.
    pub fn population(&self) -> Int {
        self.cells.population()
    }

    /// The least rectangle that holds every live cell, if there is any.
    pub fn bounds(&self) -> Option<Rect> {
        self.cells.bounds()
    }

    /// The state of one cell.
    pub fn state(&self, cell: impl Into<Point>) -> State {
        let (cell, digits) = (cell.into(), self.digits().iter().enumerate());
        State::new(digits.map(|(digit, cells)| u8::from(cells.contains(&cell)) << digit).sum())
    }

    /// The live cells, row by row. [`crop`](Self::crop) a pattern with too many to list.
    pub fn cells(&self) -> impl Iterator<Item = Point> + use<> {
        self.runs()
            .flat_map(|Run { x, y, length }| (0..length).map(move |at| Point::new(&x + at, &y)))
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = Run> + use<> {
        self.cells.runs()
    }

    /// Whether the same cells live in both, in the same states, whatever their colours.
    pub fn same_cells(&self, other: &Self) -> Result<bool> {
        Ok(self.bounds() == other.bounds() && self.displacement_to(other)?.is_some())
    }

    /// How far `other` is from this pattern, if it has exactly the same shape and states.
    pub fn displacement_to(&self, other: &Self) -> Result<Option<Point>> {
        let (own, others) = (self.digits(), other.digits());
        let displacement = self.cells.displacement_to(&other.cells, self.control())?;
        if displacement.is_none() || own.len() != others.len() {
            return Ok(None);
        }
        for (own, other) in own.iter().zip(others).filter(|_| self.has_states()) {
            let are_empty = own.is_empty() && other.is_empty();
            if !are_empty && own.displacement_to(other, self.control())? != displacement {
                return Ok(None);
            }
        }
        Ok(displacement)
    }

    /// Equal for patterns of the same shape and states, wherever they lie, and seldom for others.
    /// It is for hash tables: the value may differ in another process.
    pub fn fingerprint(&self) -> u64 {
        let digits = self.digits.iter().flat_map(|digits| digits.iter());
        digits.fold(self.cells.fingerprint(), |all, digit| all.rotate_left(7) ^ digit.fingerprint())
    }

    /// How many distinct squares the tree has: a measure of what work on it costs.
    pub(crate) fn distinct_squares(&self) -> u64 {
        self.cells.distinct_squares()
    }

    /// With one cell changed. In colour mode, a cell set alive is white.
    pub fn with_state(&self, cell: impl Into<Point>, state: State) -> Result<Self> {
        let Point { x, y } = cell.into();
        let cell = Rect::new(x, y, 1, 1);
        if state.is_alive() {
            self.union(&Self::filled(self.context(), &cell)?.all_in_state(state))
        } else {
            self.erase(&cell)
        }
    }

    /// Moved right by `dx` and down by `dy`.
    #[must_use]
    pub fn shift(&self, dx: impl Into<Int>, dy: impl Into<Int>) -> Self {
        let by = Point::new(dx, dy);
        let ink = self.ink.as_ref().map(|ink| ink.shifted(&by));
        let digits = self.digits.as_ref().map(|all| all.iter().map(|it| it.shifted(&by)).collect());
        let (legend, context) = (self.legend.clone(), self.context.clone());
        Self { cells: self.cells.shifted(&by), ink, digits, legend, context }
    }

    /// Rotated or reflected about the cell (0, 0).
    pub fn transform(&self, symmetry: Symmetry) -> Result<Self> {
        self.map_layers(|layer| layer.transformed(symmetry, self.control()))
    }

    /// Only the cells inside the region.
    pub fn crop(&self, region: &Rect) -> Result<Self> {
        self.map_layers(|layer| layer.masked(BooleanOperation::And, region, self.control()))
    }

    /// Only the cells outside the region.
    pub fn erase(&self, region: &Rect) -> Result<Self> {
        self.map_layers(|layer| layer.masked(BooleanOperation::AndNot, region, self.control()))
    }

    /// The cells of either. Where both have a cell, it takes its state and colour from `other`.
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.combine(BooleanOperation::Or, other)
    }

    /// The cells that are also in `other`.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.combine(BooleanOperation::And, other)
    }

    /// The cells that are not in `other`.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.combine(BooleanOperation::AndNot, other)
    }

    /// The cells that are in just one of the two.
    pub fn symmetric_difference(&self, other: &Self) -> Result<Self> {
        self.combine(BooleanOperation::Xor, other)
    }

    /// With `other` put down where it lies. Nothing outside its bounding box changes.
    pub fn paste(&self, other: &Self, mode: PasteMode) -> Result<Self> {
        let Some(bounds) = other.bounds() else { return Ok(self.clone()) };
        match mode {
            PasteMode::Or => self.union(other),
            PasteMode::Xor => self.symmetric_difference(other),
            PasteMode::And => {
                self.difference(&Self::filled(self.context(), &bounds)?.difference(other)?)
            }
            PasteMode::Copy => self.erase(&bounds)?.union(other),
        }
    }
}

/// No cells.
impl Default for Pattern {
    fn default() -> Self {
        Self::empty(&Context::default())
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Pattern");
        fields.field("population", &self.population()).field("bounds", &self.bounds()).finish()
    }
}
