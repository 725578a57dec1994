//! The part of the solver that sorts leaves into layers, and lets the layers pass each other.

use super::heading::Streams;
use super::lanes::LaneSet;
use crate::hashlife::LEAF_LEVEL;
use crate::hashlife::cubes::solver::{CubeSolver, Stop};
use crate::hashlife::store::{Id, LayerSet, Sides};
use crate::kernel::{CubeCells, Leaf};

/// Up to this level, lanes fit 32 bits. Higher cubes are too few to matter.
const HIGHEST_LEVEL: u32 = 24;

const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

impl CubeSolver<'_> {
    /// The outputs of a cube whose layers never meet.
    #[inline(never)]
    pub(in crate::hashlife::cubes) fn pass(
        &mut self,
        streams: Streams,
        inputs: Sides,
        level: u32,
    ) -> Result<Option<Sides>, Stop> {
        if level > HIGHEST_LEVEL {
            return Ok(None);
        }
        let split = inputs.ids().map(|id| self.arena.split(id));
        let layers = [0, 1].map(|layer| Sides::from_ids(split.map(|side| side[layer])));
        let Some(first) = self.lanes(streams, layers[0], level)? else { return Ok(None) };
        let Some(second) = self.lanes(streams, layers[1], level)? else { return Ok(None) };
        if LaneSet::of_kept(self.arena, first).meets(&LaneSet::of_kept(self.arena, second)) {
            return Ok(None);
        }
        self.tally.passes += 1;
        let first = self.cube(layers[0], level, 0)?;
        let second = self.cube(layers[1], level, 0).inspect_err(|_| self.pin(inputs, &[first]))?;
        let overlay = |side: usize| self.arena.overlay([first.ids()[side], second.ids()[side]]);
        Ok(Some(Sides::from_ids([0, 1, 2].map(overlay))))
    }

    /// The lanes that a cube of one layer touches, unless some of its cells leave that layer. It
    /// gives up at the first that do, since without the other layer they might run wild.
    fn lanes(&mut self, streams: Streams, inputs: Sides, level: u32) -> Result<Option<Id>, Stop> {
        if inputs == Sides::default() {
            return Ok(Some(Id::EMPTY));
        }
        if let Some(known) = self.arena.lanes_of(inputs) {
            return Ok(known);
        }
        self.count(inputs, level, 0)?;
        let lanes = if level == LEAF_LEVEL {
            self.lanes_of_leaf(streams, inputs)
        } else {
            let mut parts = [Sides::default(); 8];
            self.lanes_of_parts(streams, inputs, level - 1, &mut parts)
                .inspect_err(|_| self.pin(inputs, &parts))?
        };
        let kept = lanes.map(|lanes| lanes.keep(self.arena));
        self.arena.keep_lanes(inputs, kept);
        Ok(kept)
    }

    fn lanes_of_parts(
        &mut self,
        streams: Streams,
        whole: Sides,
        level: u32,
        parts: &mut [Sides; 8],
    ) -> Result<Option<LaneSet>, Stop> {
        let ([state, west, north], mut lanes) = (self.quarters(whole), LaneSet::default());
        for part in 0..8 {
            let [x, y, time] = [part % 2, part / 2 % 2, part / 4];
            let inputs = Sides {
                state: if time == 0 { state[part] } else { parts[part - 4].state },
                columns: if x == 0 { west[2 * time + y] } else { parts[part - 1].columns },
                rows: if y == 0 { north[2 * time + x] } else { parts[part - 2].rows },
            };
            let Some(kept) = self.lanes(streams, inputs, level)? else { return Ok(None) };
            let offset = streams.lane(x as i32, y as i32, time as i32) << level;
            lanes.add_kept(self.arena, kept, offset);
            parts[part] = self.cube(inputs, level, part as u8)?;
        }
        Ok(Some(lanes))
    }

    /// Every cell that the cube reads, its faces included, takes its lane and those within reach on
    /// one side. So if two sets do not meet, no neighbourhood ever has cells of both layers.
    fn lanes_of_leaf(&mut self, streams: Streams, inputs: Sides) -> Option<LaneSet> {
        let (mut given, mut made) = (CubeCells::EMPTY, CubeCells::EMPTY);
        self.unpack(inputs, &mut given);
        let mut history = [Leaf::EMPTY; LEAF_SIDE + 1];
        self.kernel.trace_cube(&given, &mut history, &mut made);
        let layer = self.arena.layers_of(inputs.ids());
        if streams.layer_for(&history, layer) != layer {
            return None;
        }
        let inside = (0..).zip(&history[..LEAF_SIDE]).flat_map(|(time, cells)| {
            cells.live_cells().map(move |(x, y)| [x as i32, y as i32, time])
        });
        let (mut lanes, reach) = (LaneSet::default(), streams.reach());
        let faces = given.columns.cells_to_the_west().chain(given.rows.cells_to_the_north());
        for [x, y, time] in inside.chain(faces) {
            let lane = streams.lane(x, y, time);
            lanes.insert([lane, lane + reach]);
        }
        Some(lanes)
    }

    /// The base case, which also chooses the layer of its outputs.
    #[inline(never)]
    pub(in crate::hashlife::cubes) fn advance_and_sort(
        &self,
        streams: Streams,
        inputs: Sides,
        given: &CubeCells,
        generations: u32,
        made: &mut CubeCells,
    ) -> LayerSet {
        let mut history = [Leaf::EMPTY; LEAF_SIDE + 1];
        let history = &mut history[..=generations as usize];
        self.kernel.trace_cube(given, history, made);
        streams.layer_for(history, self.arena.layers_of(inputs.ids()))
    }
}
