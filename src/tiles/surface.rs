//! A field with colours, the edges of a grid, or both. It steps one generation at a time.
//!
//! The images outside a grid are cells of the field like any other, except that they follow their
//! sources and not the rule. So an object across an edge sleeps too.

use std::collections::hash_map::Entry;

use ahash::AHashMap;

use super::border::Borders;
use super::chart::ChartAxis;
use super::colours::Colours;
use super::edges::JoinedEdges;
use super::field::Field;
use super::patch::Patch;
use super::position::Position;
use crate::colour::Colour;
use crate::control::{Control, Reservation};
use crate::error::Result;
use crate::geometry::Point;
use crate::kernel::{Core, Leaf};
use crate::rule::Rule;

/// After an error, its patches are still those of the last whole generation, but it steps no more.
pub(crate) struct Surface<'a> {
    field: Field,
    axes: [ChartAxis; 2],
    colours: Option<Colours>,
    borders: Option<Borders>,
    /// In the step under way, what the computed tiles held before.
    replaced: Vec<Core>,
    /// In the step under way, the tiles in which cells with images changed, and those cells.
    to_image: Vec<(u32, Core)>,
    memory: Reservation,
    control: &'a Control,
}

/// Enough to recognise a state, an even number of generations later.
pub(crate) struct SurfaceSnapshot {
    /// Each live core, with its top-left cell and the colours of its live cells.
    cores: Vec<(Position, Core, Vec<Colour>)>,
    /// The core that differed last time, which most likely still does.
    witness: usize,
    _memory: Reservation,
}

impl<'a> Surface<'a> {
    /// The most generations that one surface may be stepped.
    pub(crate) const LIFETIME: u64 = ChartAxis::LIFETIME;

    /// About what it takes to step so many patches, counting them too.
    pub(crate) fn bytes(patches: u64, is_coloured: bool) -> u64 {
        let tile = Field::BYTES_PER_TILE + if is_coloured { Colours::BYTES_PER_TILE } else { 0 };
        let tiles = patches.saturating_mul(3) / 2;
        tiles.saturating_mul(tile).saturating_add(Patch::bytes(patches, is_coloured))
    }

    /// The cells must all lie on the rule's grid.
    pub(crate) fn new(
        patches: &[Patch],
        rule: &Rule,
        is_odd: bool,
        is_coloured: bool,
        control: &'a Control,
    ) -> Result<Self> {
        let edges = rule.grid().map(JoinedEdges::new);
        // Between edges, a cell's true position matters.
        let size = edges.map_or(Position::default(), |edges| edges.size());
        let positions = patches.iter().map(|patch| &patch.position);
        let axes = [
            if size.x == 0 {
                ChartAxis::fitting(positions.clone().map(|at| &at.x))
            } else {
                ChartAxis::unchanged()
            },
            if size.y == 0 {
                ChartAxis::fitting(positions.map(|at| &at.y))
            } else {
                ChartAxis::unchanged()
            },
        ];
        // Memory is taken even after the cells have moved on, when it is too late to be interrupted.
        let payer = &control.uninterruptible();
        let mut surface = Self {
            field: Field::new([is_odd, !is_odd].map(|is_odd| rule.transition(is_odd)), payer)?,
            axes,
            colours: is_coloured.then(|| Colours::new(payer)).transpose()?,
            borders: edges.map(|edges| Borders::new(edges, payer)).transpose()?,
            replaced: Vec::new(),
            to_image: Vec::new(),
            memory: payer.reserve(0)?,
            control,
        };
        for patch in patches {
            control.check()?;
            surface.add(patch)?;
        }
        let live: Vec<u32> = surface.field.live_tiles().collect();
        for tile in live {
            let cells = *surface.field.core(tile, 0);
            surface.update_images(tile, &cells)?;
        }
        Ok(surface)
    }

    fn add(&mut self, Patch { position, cells, colours }: &Patch) -> Result<()> {
        let [across, down] = &self.axes;
        let corner =
            Position::new(32 * across.charted(&position.x), 32 * down.charted(&position.y));
        self.field.add_leaf(corner, cells)?;
        if let (Some(all), Some(colours)) = (&mut self.colours, colours) {
            all.keep_up_with(&self.field)?;
            for position in corner.overlapped::<{ Core::SIDE }>(32) {
                let first = position.map(|at| at * Core::SIDE as i64);
                let Some(tile) = self.field.find(first, 0) else { continue };
                let by = corner - first;
                for (x, y) in Core::from_leaf(&cells.shifted(by.x, by.y)).live_cells() {
                    let at = Position::default().offset(x, y) - by;
                    all.set((tile, x, y), 0, colours[(32 * at.y + at.x) as usize]);
                }
            }
        }
        Ok(())
    }

    /// How many tiles are in use.
    pub(crate) fn tile_count(&self) -> usize {
        self.field.tile_count()
    }

    pub(crate) fn step(&mut self) -> Result<()> {
        let Self { field, replaced, to_image, memory, .. } = self;
        let next = 1 - field.present();
        field.begin_step(1)?;
        replaced.clear();
        memory.make_room(replaced, field.computing().len())?;
        replaced.extend(field.computing().iter().map(|tile| *field.core(*tile, next)));
        field.compute(self.control)?;
        self.colours.iter_mut().try_for_each(|colours| colours.keep_up_with(field))?;
        for (place, old) in replaced.iter().enumerate() {
            self.control.check()?;
            let tile = field.computing()[place];
            let border = match &mut self.borders {
                Some(borders) => borders.at(field.corner(tile, next))?,
                None => None,
            };
            let (mut new, mut images) = (*field.core(tile, next), Core::EMPTY);
            if let Some(border) = border {
                (new, images) = (new & border.inside, old.without(border.inside));
            } else if self.colours.is_none() {
                continue;
            }
            let mut changed = (new | images) ^ *old;
            if let Some(colours) = &mut self.colours {
                changed = changed | colours.inherit(field, tile, &new, old);
            }
            field.amend(place, new | images, &changed);
            if border.is_some_and(|border| !(changed & border.imaged).is_empty()) {
                memory.make_room(to_image, 1)?;
                to_image.push((tile, changed));
            }
        }
        field.end_step()?;
        while let Some((tile, changed)) = self.to_image.pop() {
            self.update_images(tile, &changed)?;
        }
        Ok(())
    }

    /// Copies some of a tile's present cells to their images.
    fn update_images(&mut self, tile: u32, cells: &Core) -> Result<()> {
        let Self { field, colours, borders: Some(borders), .. } = self else { return Ok(()) };
        let layer = field.present();
        let corner = field.corner(tile, layer);
        let Some(border) = borders.at(corner)? else { return Ok(()) };
        for &(x, y, distance) in
            border.images.iter().filter(|(x, y, _)| cells.row(*y) >> x & 1 == 1)
        {
            let image = field.locate(corner.offset(x, y) + distance, layer)?;
            field.overwrite(image, field.core(tile, layer).row(y) >> x & 1 == 1)?;
            if let Some(colours) = colours {
                colours.keep_up_with(field)?;
                colours.set(image, layer, colours.get((tile, x, y), layer));
            }
        }
        Ok(())
    }

    fn live_colours(&self, tile: u32) -> impl Iterator<Item = Colour> {
        let layer = self.field.present();
        self.colours.iter().flat_map(move |colours| {
            let cells = self.field.core(tile, layer).live_cells();
            cells.map(move |(x, y)| colours.get((tile, x, y), layer))
        })
    }

    pub(crate) fn snapshot(&self) -> Result<SurfaceSnapshot> {
        let (mut cores, mut memory) = (Vec::new(), self.control.reserve(0)?);
        let layer = self.field.present();
        memory.make_room(&mut cores, self.field.live_tiles().count())?;
        for tile in self.field.live_tiles() {
            let colours: Vec<Colour> = self.live_colours(tile).collect();
            memory.grow((colours.capacity() * size_of::<Colour>()) as u64)?;
            cores.push((self.field.corner(tile, layer), *self.field.core(tile, layer), colours));
        }
        Ok(SurfaceSnapshot { cores, witness: 0, _memory: memory })
    }

    pub(crate) fn matches(
        &self,
        SurfaceSnapshot { cores, witness, .. }: &mut SurfaceSnapshot,
    ) -> bool {
        let layer = self.field.present();
        let differs = |place: &usize| {
            let (corner, cells, colours) = &cores[*place];
            self.field.find(*corner, layer).is_none_or(|tile| {
                self.field.core(tile, layer) != cells
                    || !self.live_colours(tile).eq(colours.iter().copied())
            })
        };
        let differing = (*witness..cores.len()).chain(0..*witness).find(differs);
        *witness = differing.unwrap_or(*witness);
        differing.is_none() && self.field.live_tiles().count() == cores.len()
    }

    /// The patches with live cells. `memory` pays for them.
    pub(crate) fn patches(&self, memory: &mut Reservation) -> Result<Vec<Patch>> {
        let (layer, is_coloured) = (self.field.present(), self.colours.is_some());
        let mut patches: Vec<Patch> = Vec::new();
        let mut places: AHashMap<Position, usize> = AHashMap::new();
        for tile in self.field.live_tiles() {
            let (corner, mut cells) =
                (self.field.corner(tile, layer), self.field.core(tile, layer).to_leaf());
            if let Some(Borders { edges, .. }) = &self.borders {
                let (columns, rows) = edges.masks(corner);
                cells = Leaf::from_fn(|y| cells.0[y] & ((rows >> y & 1) * columns));
            }
            for position in corner.overlapped::<32>(Core::SIDE) {
                let by = corner - position.map(|at| 32 * at);
                let part = cells.shifted(by.x, by.y);
                if part.is_empty() {
                    continue;
                }
                let place = match places.entry(position) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(place) => {
                        memory.make_room(&mut patches, 1)?;
                        memory.grow(Patch::bytes(1, is_coloured) - Patch::bytes(1, false))?;
                        let [across, down] = &self.axes;
                        let at = Point::new(across.actual(position.x), down.actual(position.y));
                        patches.push(Patch::new(at, is_coloured));
                        *place.insert(patches.len() - 1)
                    }
                };
                let patch = &mut patches[place];
                patch.cells = Leaf::from_fn(|y| patch.cells.0[y] | part.0[y]);
                if let (Some(all), Some(colours)) = (&self.colours, &mut patch.colours) {
                    for (x, y) in part.live_cells() {
                        let at = Position::default().offset(x, y) - by;
                        colours[32 * y + x] = all.get((tile, at.x as usize, at.y as usize), layer);
                    }
                }
            }
        }
        Ok(patches)
    }
}
