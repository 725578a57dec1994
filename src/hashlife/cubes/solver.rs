//! The recursion: a cube is eight cubes of half its size, each fed by those before it.
//!
//! ```text
//!      early          late          Each takes its cells from the cube before it in time, its
//!    +---+---+     +---+---+        west face from the cube to its left, and its north face
//!    | a | b |     | e | f |        from the cube above. Those on the outside take a quarter
//!    +---+---+     +---+---+        of the whole cube's input instead. A face's quarters are
//!    | c | d |     | g | h |        early first, early second, late first, late second.
//!    +---+---+     +---+---+
//! ```
//!
//! A square that is wider than the step is long is a *slab*, and has only the early four.

use super::streams::{CubeSample, Streams};
use crate::hashlife::LEAF_LEVEL;
use crate::hashlife::store::{CubeArena, Id, InRegisters, LayerSet, Quad, Sides};
use crate::kernel::{CubeCells, Kernel, Sparse};

/// Cubes solved between two looks at the memory, the interrupt flag and the clock.
const STINT: usize = 256;

/// No square has a level this high.
const LEVELS: usize = 128;

/// The solver has stopped short. Its watcher knows why, or else the arena is full.
pub(super) struct Stop;

/// What the solver has done.
#[derive(Clone, Copy, Default)]
pub(in crate::hashlife) struct CubeTally {
    /// Cubes and slabs that were solved, at any level.
    pub(in crate::hashlife) cubes: u64,
    /// Those of them that were advanced cell by cell.
    pub(in crate::hashlife) leaves: u64,
    /// Those of them whose layers passed each other.
    pub(in crate::hashlife) passes: u64,
    pub(in crate::hashlife) collections: u64,
}

/// Hears what is done and an estimate of the step's fraction that this is, and may stop the solver.
pub(super) type Watcher<'a> = &'a mut dyn FnMut(CubeTally, f64) -> Result<(), Stop>;

pub(super) struct CubeSolver<'a> {
    pub(super) arena: &'a mut CubeArena,
    pub(super) kernel: &'a Kernel,
    /// If the arena is layered, the headings of its layers.
    streams: Option<Streams>,
    watcher: Watcher<'a>,
    pub(super) tally: CubeTally,
    /// A cube from each stint, to show where the work goes.
    pub(super) samples: Vec<CubeSample>,
    /// After a stop: the cubes that were in hand and their outputs, for a collection to spare.
    pub(super) pinned: Vec<Id>,
    /// A power of two, or less than a leaf's width.
    generations: u128,
    top_level: u32,
    /// Cubes that may be solved before the next stint starts.
    left_in_stint: usize,
    /// By level, which part of its parent is being solved, to report progress.
    part_in_hand: [u8; LEVELS],
    /// By level, the cells of the cube that was begun last.
    state_in_hand: [Id; LEVELS],
    /// Room for those of a leaf.
    outputs: [Sparse; 3],
}

impl<'a> CubeSolver<'a> {
    pub(super) fn new(
        arena: &'a mut CubeArena,
        kernel: &'a Kernel,
        streams: Option<Streams>,
        tally: CubeTally,
        watcher: Watcher<'a>,
    ) -> Self {
        let (samples, pinned, generations, top_level, left_in_stint) = Default::default();
        let part_in_hand = [0; LEVELS];
        Self {
            arena,
            kernel,
            streams,
            watcher,
            tally,
            samples,
            pinned,
            generations,
            top_level,
            left_in_stint,
            part_in_hand,
            state_in_hand: [Id::EMPTY; LEVELS],
            outputs: [Sparse::EMPTY; 3],
        }
    }

    /// Advances a square with nothing around it, from which nothing may leave.
    pub(super) fn advance(&mut self, state: Id, level: u32, generations: u128) -> Result<Id, Stop> {
        (self.generations, self.top_level) = (generations, level);
        let outputs = self.slab(Sides { state, ..Sides::default() }, level, 0)?;
        debug_assert!(outputs.columns.is_empty() && outputs.rows.is_empty());
        Ok(outputs.state)
    }

    /// The outputs of a cube, which is number `part` of the one above it.
    #[inline(always)]
    pub(super) fn cube(&mut self, inputs: Sides, level: u32, part: u8) -> Result<Sides, Stop> {
        let outputs = match self.arena.result_in_owner(inputs) {
            Some(outputs) => outputs,
            None => {
                let Sides { state, columns, rows } = inputs;
                self.find_or_solve(state, columns, rows, level, part)?.into()
            }
        };
        self.arena.prefetch_all(&outputs.ids());
        Ok(outputs)
    }

    /// This and `solve` take the inputs one by one, which keeps them in registers.
    #[inline(never)]
    fn find_or_solve(
        &mut self,
        state: Id,
        columns: Id,
        rows: Id,
        level: u32,
        part: u8,
    ) -> Result<InRegisters, Stop> {
        match self.arena.result_in_overflow(sides(state, columns, rows)) {
            Some(outputs) => Ok(outputs.into()),
            None => self.solve(state, columns, rows, level, part),
        }
    }

    #[inline(never)]
    fn solve(
        &mut self,
        state: Id,
        columns: Id,
        rows: Id,
        level: u32,
        part: u8,
    ) -> Result<InRegisters, Stop> {
        let inputs = sides(state, columns, rows);
        self.count(inputs, level, part)?;
        let outputs = if let Some(streams) = self.streams
            && self.arena.layers_of(inputs.ids()) == LayerSet::BOTH
            && let Some(outputs) = self.pass(streams, inputs, level)?
        {
            InRegisters::from(outputs)
        } else if level == LEAF_LEVEL {
            self.advance_leaf(inputs, 1 << LEAF_LEVEL)
        } else {
            let mut parts = [Sides::default(); 8];
            self.eight_cubes(inputs, level - 1, &mut parts)
                .inspect_err(|_| self.pin_divided(inputs, &parts))?;
            let [_, b, c, d, e, f, g, h] = parts;
            self.join(
                [e.state, f.state, g.state, h.state],
                [b.columns, d.columns, f.columns, h.columns],
                [c.rows, d.rows, g.rows, h.rows],
            )
            .into()
        };
        self.arena.keep_result(inputs, outputs.into());
        Ok(outputs)
    }

    #[inline(always)]
    fn eight_cubes(
        &mut self,
        whole: Sides,
        level: u32,
        parts: &mut [Sides; 8],
    ) -> Result<(), Stop> {
        let [state, west, north] = self.quarters(whole);
        let [a, b, c, d, e, f, g, h] = parts;
        // Cubes that do not depend on each other are all asked for first, so that their misses overlap.
        *a = self.cube(self.ask(state[0], west[0], north[0]), level, 0)?;
        let into_b = self.ask(state[1], a.columns, north[1]);
        let into_c = self.ask(state[2], west[1], a.rows);
        let into_e = self.ask(a.state, west[2], north[2]);
        *b = self.cube(into_b, level, 1)?;
        *c = self.cube(into_c, level, 2)?;
        let into_d = self.ask(state[3], c.columns, b.rows);
        *e = self.cube(into_e, level, 3)?;
        let into_f = self.ask(b.state, e.columns, north[3]);
        let into_g = self.ask(c.state, west[3], e.rows);
        *d = self.cube(into_d, level, 4)?;
        *f = self.cube(into_f, level, 5)?;
        *g = self.cube(into_g, level, 6)?;
        *h = self.cube(self.ask(d.state, g.columns, f.rows), level, 7)?;
        Ok(())
    }

    /// A cube's inputs. Its result starts loading.
    #[inline(always)]
    fn ask(&self, state: Id, columns: Id, rows: Id) -> Sides {
        let inputs = sides(state, columns, rows);
        self.arena.prefetch_result(inputs);
        inputs
    }

    /// The outputs of a square of `level` over the whole step.
    fn slab(&mut self, inputs: Sides, level: u32, part: u8) -> Result<Sides, Stop> {
        if inputs == Sides::default() || self.generations == 1 << level {
            return self.cube(inputs, level, part);
        }
        if let Some(outputs) = self.arena.slab_result(inputs) {
            return Ok(outputs);
        }
        self.count(inputs, level, part)?;
        let outputs = if level == LEAF_LEVEL {
            self.advance_leaf(inputs, self.generations as u32).into()
        } else {
            let mut parts = [Sides::default(); 4];
            self.four_slabs(inputs, level - 1, &mut parts)
                .inspect_err(|_| self.pin_divided(inputs, &parts))?;
            let [a, b, c, d] = parts;
            self.join(
                [a.state, b.state, c.state, d.state],
                [b.columns, d.columns, Id::EMPTY, Id::EMPTY],
                [c.rows, d.rows, Id::EMPTY, Id::EMPTY],
            )
        };
        self.arena.keep_slab_result(inputs, outputs);
        Ok(outputs)
    }

    fn four_slabs(&mut self, whole: Sides, level: u32, parts: &mut [Sides; 4]) -> Result<(), Stop> {
        let [state, west, north] = self.quarters(whole);
        let [a, b, c, d] = parts;
        *a = self.slab(sides(state[0], west[0], north[0]), level, 0)?;
        *b = self.slab(sides(state[1], a.columns, north[1]), level, 1)?;
        *c = self.slab(sides(state[2], west[1], a.rows), level, 2)?;
        *d = self.slab(sides(state[3], c.columns, b.rows), level, 3)?;
        Ok(())
    }

    /// The base case: the kernel advances a leaf cell by cell.
    #[inline(never)]
    fn advance_leaf(&mut self, inputs: Sides, generations: u32) -> InRegisters {
        self.tally.leaves += 1;
        let (mut given, mut made) = (CubeCells::EMPTY, CubeCells::EMPTY);
        self.unpack(inputs, &mut given);
        let layer = match self.streams {
            Some(streams) => self.advance_and_sort(streams, inputs, &given, generations, &mut made),
            None => {
                self.kernel.advance_cube(&given, generations, &mut made);
                LayerSet::NEITHER
            }
        };
        let (arena, [state, columns, rows]) = (&mut *self.arena, &mut self.outputs);
        state.set(&made.state.0);
        columns.set(&made.columns.0);
        rows.set(&made.rows.0);
        // Each is hashed before any is looked up, so that their misses overlap.
        let state = arena.leaf_key(state, layer);
        let columns = arena.leaf_key(columns, layer);
        let rows = arena.leaf_key(rows, layer);
        let mut make = |key| arena.make_keyed_leaf(key);
        sides(make(state), make(columns), make(rows)).into()
    }

    /// Fills `cells`, which start empty, from the inputs of a leaf.
    #[inline(always)]
    pub(super) fn unpack(&self, inputs: Sides, cells: &mut CubeCells) {
        let arena = &*self.arena;
        inputs.ids().into_iter().for_each(|leaf| arena.prefetch_leaf(leaf));
        arena.add_layers_to(inputs.state, &mut cells.state.0);
        arena.add_layers_to(inputs.columns, &mut cells.columns.0);
        arena.add_layers_to(inputs.rows, &mut cells.rows.0);
    }

    /// The quarters of each input. Their records, which hold their results, start loading.
    #[inline(always)]
    pub(super) fn quarters(&mut self, Sides { state, columns, rows }: Sides) -> [Quad; 3] {
        let arena = &mut *self.arena;
        let quarters = [arena.quarters(state), arena.quarters(columns), arena.quarters(rows)];
        arena.prefetch_all(quarters.as_flattened());
        quarters
    }

    #[inline(always)]
    fn join(&mut self, state: Quad, columns: Quad, rows: Quad) -> Sides {
        let arena = &mut *self.arena;
        arena.prefetch_node(state);
        arena.prefetch_node(columns);
        arena.prefetch_node(rows);
        Sides { state: arena.join(state), columns: arena.join(columns), rows: arena.join(rows) }
    }

    #[inline(always)]
    pub(super) fn count(&mut self, inputs: Sides, level: u32, part: u8) -> Result<(), Stop> {
        self.part_in_hand[level as usize % LEVELS] = part;
        self.state_in_hand[level as usize % LEVELS] = inputs.state;
        if self.left_in_stint == 0 {
            self.start_stint()?;
        }
        self.left_in_stint -= 1;
        self.tally.cubes += 1;
        Ok(())
    }

    #[cold]
    fn start_stint(&mut self) -> Result<(), Stop> {
        // Each level has one cube in hand, which has yet to make its outputs.
        if !self.arena.make_room(STINT + self.top_level as usize) {
            return Err(Stop);
        }
        let fraction = (LEAF_LEVEL..self.top_level).fold(0.0, |below: f64, level| {
            let parts = if self.generations > 1 << level { 8.0 } else { 4.0 };
            (f64::from(self.part_in_hand[level as usize]) + below) / parts
        });
        (self.watcher)(self.tally, fraction)?;
        self.samples.push(CubeSample::of(&self.state_in_hand));
        self.left_in_stint = STINT;
        Ok(())
    }

    /// Saves work in hand from a collection, so that the restart is sure to get further.
    #[cold]
    pub(super) fn pin(&mut self, inputs: Sides, parts: &[Sides]) {
        self.pinned.extend(parts.iter().chain([&inputs]).flat_map(|sides| sides.ids()));
    }

    /// For a cube that was being solved in parts. The quarters of an overlay are not its children.
    #[cold]
    fn pin_divided(&mut self, inputs: Sides, parts: &[Sides]) {
        let quarters = self.quarters(inputs);
        self.pinned.extend(quarters.as_flattened());
        self.pin(inputs, parts);
    }
}

#[inline(always)]
fn sides(state: Id, columns: Id, rows: Id) -> Sides {
    Sides { state, columns, rows }
}
