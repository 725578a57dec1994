//! One generation: each rectangle that may change is gathered with its margin, stepped, and compared.

use ahash::AHashMap;
use rayon::prelude::*;

use super::area::{Area, SheetPlace};
use super::sheet::Sheet;
use crate::control::{Control, Reservation};
use crate::error::{Error, Result};
use crate::geometry::{Int, Point};
use crate::hashlife::{LEAF_LEVEL, Layers, Store, Tree};
use crate::kernel::{Window, WindowKernel};
use crate::phrase::{Term, phrase};
use crate::rule::{Dynamics, Rule};

/// Leaves room in a [`SheetPlace`] for a pattern to grow for longer than anybody waits.
const MAX_SIDE_BITS: u32 = 61;

/// The least and the greatest level of a ranged rule's tiles. Sums are so quick for each cell that
/// they need larger tiles than look-ups do.
const RANGED_LEVELS: [u32; 2] = [7, 10];

/// Fewer cells than this are stepped sooner than another thread wakes.
const LEAST_SHARED_CELLS: usize = 1 << 17;

/// Stepping this many cells is as much work as solving a node.
const CELLS_PER_UNIT: usize = 256;

/// A window's cells, their next states, and their sums of up to four bytes.
const BYTES_PER_WINDOW_CELL: usize = 8;

pub(super) struct StateStepper<'a> {
    rule: &'a Rule,
    kernel: WindowKernel,
    control: &'a Control,
    /// The cell that a [`SheetPlace`] counts from. Its coordinates may be of any size.
    origin: Point,
    sheet: Sheet,
    /// For each tile, the cells that may change next.
    awake: AHashMap<SheetPlace, Area>,
    /// Whether empty space stays so.
    is_space_quiet: bool,
    /// Whether the stored cells are the dead ones, in even and in odd generations.
    is_inverted: [bool; 2],
    window: Window,
    /// Pays for the windows and the changes.
    memory: Reservation,
}

/// The least rectangle that holds a tile's changes, and its next states row by row.
type Change = (Area, Vec<u8>);

impl<'a> StateStepper<'a> {
    pub(super) fn new(layers: &Layers, rule: &'a Rule, control: &'a Control) -> Result<Self> {
        let [least, most] = RANGED_LEVELS;
        let level = match rule.dynamics() {
            Dynamics::Ranged(ranged) => (ranged.reach.ilog2() + 3).clamp(least, most),
            _ => LEAF_LEVEL,
        };
        let origin = origin(&layers.cells, rule)?;
        let digits: Vec<Tree> = layers.digits.iter().map(|it| it.shifted(&-&origin)).collect();
        let mut stepper = Self {
            rule,
            kernel: WindowKernel::of(rule),
            control,
            origin,
            sheet: Sheet::new(&digits, level, control)?,
            awake: AHashMap::new(),
            is_space_quiet: !rule.fills_space(),
            is_inverted: [false, true].map(|is_odd| rule.has_live_background(is_odd)),
            window: Window::default(),
            memory: control.reserve(0)?,
        };
        if stepper.is_space_quiet {
            stepper.wake_every_tile();
        } else {
            let whole = Area::of_grid(rule.grid());
            let [across, down] = [whole.width(), whole.height()].map(|it| it.div_ceil(1 << level));
            stepper.memory.resize(stepper.sheet.bytes(across.saturating_mul(down) as u64))?;
            stepper.awake.extend(whole.by_tile(level));
        }
        Ok(stepper)
    }

    pub(super) fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// Whether nothing will ever change again.
    pub(super) fn is_still(&self) -> bool {
        self.awake.is_empty()
    }

    pub(super) fn into_layers(self, store: &Store, control: &Control) -> Result<Layers> {
        drop((self.window, self.memory));
        let Layers { cells, digits } = self.sheet.into_layers(store, control)?;
        let digits = digits.iter().map(|digit| digit.shifted(&self.origin)).collect();
        Ok(Layers { cells: cells.shifted(&self.origin), digits })
    }

    /// After an interruption, the cells are as they were.
    pub(super) fn step(&mut self, is_odd: bool) -> Result<()> {
        let areas: Vec<Area> = self.awake.values().copied().collect();
        let cells: usize = areas.iter().map(|area| area.width() * area.height()).sum();
        let pool = (cells >= LEAST_SHARED_CELLS).then(|| self.control.pool()).flatten();
        let windows = pool.as_ref().map_or(1, |_| self.control.threads() + 1);
        let window_cells = ((1 << self.sheet.level) + 2 * self.rule.reach()).pow(2);
        self.memory.resize((cells + windows * window_cells * BYTES_PER_WINDOW_CELL) as u64)?;
        let Self { rule, kernel, sheet, control, is_space_quiet, window, .. } = self;
        let generation = Generation {
            rule,
            kernel,
            sheet,
            is_space_quiet: *is_space_quiet,
            inverts: [is_odd, !is_odd].map(|is_odd| self.is_inverted[usize::from(is_odd)]),
            is_origin_odd: (&self.origin.x + &self.origin.y).is_odd(),
        };
        let step = |window: &mut Window, area: &Area| {
            control.spend(1 + area.width() * area.height() / CELLS_PER_UNIT)?;
            Ok(generation.change_in(*area, window))
        };
        let changes: Result<Vec<Option<Change>>> = match pool {
            Some(pool) => {
                pool.install(|| areas.par_iter().map_init(Window::default, step).collect())
            }
            None => areas.iter().map(|area| step(window, area)).collect(),
        };
        let changes = changes?;
        self.awake.clear();
        for (area, states) in changes.into_iter().flatten() {
            self.sheet.write(area, &states)?;
            self.wake_around(area);
        }
        // What is still under one of two alternating rules need not be under the other.
        if self.is_inverted[0] != self.is_inverted[1] {
            self.wake_every_tile();
        }
        Ok(())
    }

    fn wake_every_tile(&mut self) {
        let whole = Area::of_grid(self.rule.grid());
        let areas: Vec<Area> = self.sheet.areas().flat_map(|it| it.intersection(whole)).collect();
        areas.into_iter().for_each(|area| self.wake_around(area));
    }

    /// Wakes the cells that have a part of the area within reach, across joined edges too.
    fn wake_around(&mut self, area: Area) {
        area.grown(self.rule.reach() as i64).for_each_part(self.rule.grid(), |seen, _| {
            for (tile, part) in seen.by_tile(self.sheet.level) {
                self.awake
                    .entry(tile)
                    .and_modify(|awake| *awake = awake.hull(part))
                    .or_insert(part);
            }
        });
    }
}

/// A grid's corner, or along an infinite side the first cell.
fn origin(cells: &Tree, rule: &Rule) -> Result<Point> {
    let corner = rule.grid().map(|grid| grid.corner()).unwrap_or_default();
    let Some(bounds) = cells.bounds() else { return Ok(corner) };
    if bounds.width.bits().max(bounds.height.bits()) > MAX_SIDE_BITS {
        let problem = format!("in {rule}, a pattern can be at most 2^{MAX_SIDE_BITS} cells wide");
        return Err(Error::limit(problem, phrase![Term::Operation("crop"), " it first"]));
    }
    let (width, height) = rule.grid().map_or((0, 0), |grid| (grid.width(), grid.height()));
    let start = |length: u64, of_grid: Int, first: Int| if length == 0 { first } else { of_grid };
    Ok(Point::new(start(width, corner.x, bounds.x), start(height, corner.y, bounds.y)))
}

/// What the threads of one generation share.
struct Generation<'a> {
    rule: &'a Rule,
    kernel: &'a WindowKernel,
    sheet: &'a Sheet,
    is_space_quiet: bool,
    /// Whether the stored cells are the dead ones, now and next.
    inverts: [bool; 2],
    is_origin_odd: bool,
}

impl Generation<'_> {
    fn change_in(&self, area: Area, window: &mut Window) -> Option<Change> {
        let reach = self.rule.reach();
        window.reset(area.width(), area.height(), reach);
        window.starts_odd = self.is_origin_odd != ((area.left ^ area.top) & 1 == 1);
        let (seen, stride, mut has_cells) = (area.grown(reach as i64), window.stride, false);
        seen.for_each_part(self.rule.grid(), |part, (x, y)| {
            let (column, row) = (part.left + x - seen.left, part.top + y - seen.top);
            let rows = &mut window.cells[row as usize * stride + column as usize..];
            has_cells |= self.sheet.read(part, rows, stride);
        });
        if !has_cells && self.is_space_quiet {
            return None;
        }
        let invert = |cells: &mut [u8], is_inverted: bool| {
            if is_inverted {
                cells.iter_mut().for_each(|cell| *cell ^= 1);
            }
        };
        invert(&mut window.cells, self.inverts[0]);
        self.kernel.step(window);
        invert(&mut window.cells, self.inverts[0]);
        invert(&mut window.next, self.inverts[1]);
        difference(window, reach, area)
    }
}

fn difference(window: &Window, reach: usize, area: Area) -> Option<Change> {
    let Window { width, height, stride, ref cells, ref next, .. } = *window;
    let before = |y: usize| &cells[(y + reach) * stride + reach..][..width];
    let after = |y: usize| &next[y * stride..][..width];
    let top = (0..height).find(|y| before(*y) != after(*y))?;
    let bottom = (top..height).rfind(|y| before(*y) != after(*y))? + 1;
    let mut columns = vec![0; width];
    for y in top..bottom {
        let cells = before(y).iter().zip(after(y));
        columns.iter_mut().zip(cells).for_each(|(any, (old, new))| *any |= old ^ new);
    }
    let left = columns.iter().position(|any| *any != 0)?;
    let right = columns.iter().rposition(|any| *any != 0)? + 1;
    let mut states = Vec::with_capacity((right - left) * (bottom - top));
    (top..bottom).for_each(|y| states.extend_from_slice(&after(y)[left..right]));
    let corner = (area.left + left as i64, area.top + top as i64);
    Some((Area::new(corner, (right - left) as i64, (bottom - top) as i64), states))
}
