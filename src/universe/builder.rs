//! Makes a pattern from cells and runs that come in any order.

use std::collections::BTreeMap;
use std::mem::take;

use ahash::AHashMap;

use super::{Context, Pattern};
use crate::colour::Colour;
use crate::control::Reservation;
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::hashlife::LEAF_LEVEL;
use crate::kernel::{DIGITS, Leaf, set_bits};
use crate::rule::State;
use crate::tiles::Patch;

/// Loose patches are folded into the tree, where equal ones are shared, once they take this much,
/// or this share of the memory limit.
const MOST_LOOSE_BYTES: u64 = 24 << 20;
const LOOSE_SHARE: u64 = 8;

/// A loose patch and its entry in the map, with room for both to grow.
const BYTES_PER_PATCH: u64 = 2 * (size_of::<Patch>() + size_of::<(Point, usize)>()) as u64;

/// A longer run goes into the tree as a rectangle, at a cost that follows the digits of its length.
const LONGEST_PATCHD_RUN: u64 = 1 << 13;

pub(crate) struct Builder {
    built: Pattern,
    patches: Vec<Patch>,
    places: AHashMap<Point, usize>,
    /// The patch written last. Rows repeat the order of their patches, so it or the next is likely.
    latest: usize,
    loose_bytes: u64,
    /// Pays for `loose_bytes`, once there are any.
    memory: Option<Reservation>,
    is_coloured: bool,
}

impl Builder {
    pub(crate) fn new(context: &Context) -> Self {
        let (patches, places, latest, loose_bytes, memory, is_coloured) = Default::default();
        Self {
            built: Pattern::empty(context),
            patches,
            places,
            latest,
            loose_bytes,
            memory,
            is_coloured,
        }
    }

    pub(crate) fn add_cell(&mut self, cell: &Point) -> Result<()> {
        self.add_run(&cell.x, &cell.y, 1)
    }

    /// `length` live cells, from (x, y) to the right.
    #[inline]
    pub(crate) fn add_run(&mut self, x: &Int, y: &Int, mut length: u64) -> Result<()> {
        if length > LONGEST_PATCHD_RUN {
            return self.add(&Pattern::filled(self.built.context(), &Rect::new(x, y, length, 1))?);
        }
        let mut position = Point { x: x >> LEAF_LEVEL, y: y >> LEAF_LEVEL };
        let (mut column, row) = (x.low_bits(LEAF_LEVEL), y.low_bits(LEAF_LEVEL) as usize);
        while length > 0 {
            let count = length.min(u64::from(32 - column));
            self.patch(&position)?.cells.0[row] |= (((1u64 << count) - 1) << column) as u32;
            (length, column) = (length - count, 0);
            position.x += 1;
        }
        Ok(())
    }

    /// Up to 64 cells from (x, y) to the right, the lowest bit first.
    pub(crate) fn add_bits(&mut self, x: &Int, y: &Int, bits: u64) -> Result<()> {
        let mut position = Point { x: x >> LEAF_LEVEL, y: y >> LEAF_LEVEL };
        let row = y.low_bits(LEAF_LEVEL) as usize;
        let mut rest = u128::from(bits) << x.low_bits(LEAF_LEVEL);
        while rest != 0 {
            if rest as u32 != 0 {
                self.patch(&position)?.cells.0[row] |= rest as u32;
            }
            rest >>= 32;
            position.x += 1;
        }
        Ok(())
    }

    /// Turns colour mode on.
    pub(crate) fn add_coloured(&mut self, cell: &Point, colour: Colour) -> Result<()> {
        self.is_coloured = true;
        let patch = self.patch(&cell.map(|at| at >> LEAF_LEVEL))?;
        let (column, row) =
            (cell.x.low_bits(LEAF_LEVEL) as usize, cell.y.low_bits(LEAF_LEVEL) as usize);
        let is_first_colour = patch.colours.is_none();
        patch.cells.0[row] |= 1 << column;
        patch.colours.get_or_insert_with(|| Box::new([Colour::WHITE; 1024]))[row * 32 + column] =
            colour;
        if is_first_colour { self.pay(size_of::<[Colour; 1024]>() as u64) } else { Ok(()) }
    }

    pub(crate) fn finish(mut self) -> Result<Pattern> {
        self.fold_tiles()?;
        Ok(self.built)
    }

    #[inline]
    fn patch(&mut self, position: &Point) -> Result<&mut Patch> {
        let is_at =
            |place: usize| self.patches.get(place).is_some_and(|patch| patch.position == *position);
        if is_at(self.latest + 1) {
            self.latest += 1;
        } else if !is_at(self.latest) {
            self.latest = self.find_or_add_tile(position)?;
        }
        Ok(&mut self.patches[self.latest])
    }

    fn find_or_add_tile(&mut self, position: &Point) -> Result<usize> {
        if let Some(place) = self.places.get(position) {
            return Ok(*place);
        }
        let budget = self.built.control().budget();
        if self.loose_bytes > MOST_LOOSE_BYTES || !budget.allows(LOOSE_SHARE * self.loose_bytes) {
            self.fold_tiles()?;
        }
        // A far patch may need a chain of nodes of its own, one for each bit of its position.
        let chain_bytes = position.x.bits().max(position.y.bits()).saturating_sub(32) * 32;
        self.pay(BYTES_PER_PATCH + u64::from(chain_bytes))?;
        self.places.insert(position.clone(), self.patches.len());
        self.patches.push(Patch {
            position: position.clone(),
            cells: Leaf::default(),
            colours: None,
        });
        Ok(self.patches.len() - 1)
    }

    fn pay(&mut self, bytes: u64) -> Result<()> {
        self.loose_bytes += bytes;
        match &mut self.memory {
            Some(memory) => memory.grow(bytes),
            none => self.built.control().reserve(bytes).map(|memory| *none = Some(memory)),
        }
    }

    fn fold_tiles(&mut self) -> Result<()> {
        self.places = AHashMap::new();
        self.loose_bytes = 0;
        let patches = take(&mut self.patches);
        let part = Pattern::from_patches(self.built.context(), patches, self.is_coloured)?;
        self.memory = None;
        self.add(&part)
    }

    fn add(&mut self, part: &Pattern) -> Result<()> {
        self.built = self.built.union(part)?;
        Ok(())
    }
}

/// A builder for each binary digit of the cells' states.
pub(crate) struct StateBuilder([Builder; DIGITS]);

impl StateBuilder {
    pub(crate) fn new(context: &Context) -> Self {
        Self(std::array::from_fn(|_| Builder::new(context)))
    }

    /// For cells in state 1.
    #[inline]
    pub(crate) fn live(&mut self) -> &mut Builder {
        &mut self.0[0]
    }

    /// `length` cells, from (x, y) to the right. No cell may be added twice.
    #[inline]
    pub(crate) fn add_run(&mut self, x: &Int, y: &Int, length: u64, state: State) -> Result<()> {
        set_bits(state.number().into()).try_for_each(|digit| self.0[digit].add_run(x, y, length))
    }

    /// The states of the cells from (0, y) to the right.
    pub(super) fn add_row(&mut self, y: &Int, states: &[u8]) -> Result<()> {
        for (x, part) in (0_usize..).step_by(64).zip(states.chunks(64)) {
            for digit in set_bits(part.iter().fold(0, |all, state| all | state).into()) {
                let bit = |(at, state): (usize, &u8)| u64::from(state >> digit & 1) << at;
                self.0[digit].add_bits(&x.into(), y, part.iter().enumerate().map(bit).sum())?;
            }
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<Pattern> {
        let digits = self.0.into_iter().map(Builder::finish).collect::<Result<Vec<Pattern>>>()?;
        Pattern::from_digits(digits[0].context(), &digits)
    }
}

/// A builder for each state, so that a cell may come twice. It then gets its higher state.
pub(crate) struct ListBuilder {
    live: Builder,
    higher: BTreeMap<State, Builder>,
}

impl ListBuilder {
    pub(crate) fn new(context: &Context) -> Self {
        Self { live: Builder::new(context), higher: BTreeMap::new() }
    }

    /// For cells in state 1.
    #[inline]
    pub(crate) fn live(&mut self) -> &mut Builder {
        &mut self.live
    }

    pub(crate) fn add_cell(&mut self, cell: &Point, state: State) -> Result<()> {
        let new = || Builder::new(self.live.built.context());
        match state {
            State::DEAD => Ok(()),
            State::ALIVE => self.live.add_cell(cell),
            _ => self.higher.entry(state).or_insert_with(new).add_cell(cell),
        }
    }

    pub(crate) fn finish(self) -> Result<Pattern> {
        self.higher.into_iter().try_fold(self.live.finish()?, |all, (state, builder)| {
            all.union(&builder.finish()?.all_in_state(state))
        })
    }
}
