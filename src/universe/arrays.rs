//! Patterns to and from plain lists and arrays of cells.

use super::{Builder, Context, ListBuilder, Pattern, StateBuilder};
use crate::colour::Colour;
use crate::error::{Error, Result, format_bytes};
use crate::geometry::{Point, Rect, brief};
use crate::hashlife::LEAF_LEVEL;
use crate::kernel::Leaf;
use crate::phrase::{Term, phrase};
use crate::rule::State;
use crate::tiles::Patch;

/// Red, green, blue and alpha.
const CHANNELS: usize = 4;

impl Pattern {
    /// These cells in these states, in any order. A cell that comes twice gets its higher state.
    pub fn from_states(
        context: &Context,
        cells: impl IntoIterator<Item = (Point, State)>,
    ) -> Result<Self> {
        let mut builder = ListBuilder::new(context);
        for (cell, state) in cells {
            context.control().check()?;
            builder.add_cell(&cell, state)?;
        }
        builder.finish()
    }

    /// These cells in colour mode, in any order. A cell that comes twice gets its later colour.
    pub fn from_colours(
        context: &Context,
        cells: impl IntoIterator<Item = (Point, Colour)>,
    ) -> Result<Self> {
        let mut builder = Builder::new(context);
        for (cell, colour) in cells {
            context.control().check()?;
            builder.add_coloured(&cell, colour)?;
        }
        Ok(builder.finish()?.with_colour(true))
    }

    /// From the state of each cell, row by row, with the first at (0, 0).
    ///
    /// ```
    /// use lifeleap::{Context, Pattern, Rect};
    ///
    /// let glider = Pattern::from_state_array(&Context::default(), &[0, 1, 0, 0, 0, 1, 1, 1, 1], 3)?;
    /// assert_eq!(glider.state_array(&Rect::new(1, 0, 2, 2))?, [1, 0, 0, 1]);
    /// assert!(glider.state_array(&Rect::new(0, 0, -1, 5))?.is_empty());
    /// # Ok::<(), lifeleap::Error>(())
    /// ```
    pub fn from_state_array(context: &Context, states: &[u8], width: usize) -> Result<Self> {
        if !states.len().is_multiple_of(width) {
            let problem = format!("{} cells do not make rows of {width}", states.len());
            return Err(Error::invalid(problem, "give whole rows"));
        }
        let mut builder = StateBuilder::new(context);
        for (y, row) in states.chunks(width.max(1)).enumerate() {
            context.control().check()?;
            builder.add_row(&y.into(), row)?;
        }
        builder.finish()
    }

    /// The state of each cell of a region, row by row.
    pub fn state_array(&self, region: &Rect) -> Result<Vec<u8>> {
        let (width, area) = self.array_size(region, 1)?;
        let part = self.crop(region)?.shift(-&region.x, -&region.y);
        let _memory =
            self.control().reserve(area as u64 + Patch::bytes(part.patch_count(), false))?;
        let mut states: Vec<u8> = vec![0; area];
        for (digit, cells) in part.digits().iter().enumerate() {
            for (position, leaf) in cells.leaves_on_grid(self.control())? {
                self.control().check()?;
                places(&position, &leaf, width).for_each(|(_, place)| states[place] |= 1 << digit);
            }
        }
        Ok(states)
    }

    /// Red, green, blue and alpha for each cell of a region, row by row. A dead cell is all zeros, and
    /// a live one is white outside colour mode.
    pub fn colour_array(&self, region: &Rect) -> Result<Vec<u8>> {
        let (width, area) = self.array_size(region, CHANNELS)?;
        let part = self.crop(region)?.shift(-&region.x, -&region.y);
        let patch_bytes = Patch::bytes(part.patch_count(), self.is_coloured());
        let _memory = self.control().reserve((area * CHANNELS) as u64 + patch_bytes)?;
        let mut pixels: Vec<[u8; CHANNELS]> = vec![[0; CHANNELS]; area];
        for Patch { position, cells, colours } in part.patches()? {
            self.control().check()?;
            for (at, place) in places(&position, &cells, width) {
                let Colour { red, green, blue } =
                    colours.as_ref().map_or(Colour::WHITE, |all| all[at]);
                pixels[place] = [red, green, blue, u8::MAX];
            }
        }
        Ok(pixels.into_flattened())
    }

    /// The width and the area of a region, if an array of it fits the memory limit.
    fn array_size(&self, region: &Rect, bytes_per_cell: usize) -> Result<(usize, usize)> {
        if region.is_empty() {
            return Ok((0, 0));
        }
        let Rect { width, height, .. } = region;
        let fits = |area: &usize| {
            let bytes = (*area as u64).saturating_mul(bytes_per_cell as u64);
            self.control().budget().allows(bytes)
        };
        width.to().zip((width * height).to().filter(fits)).ok_or_else(|| {
            let (width, height) = (brief(width), brief(height));
            let limit = format_bytes(self.control().memory_limit());
            Error::limit(
                format!("an array of {width} x {height} cells is past the memory limit of {limit}"),
                phrase!["take a part with ", Term::Option("region")],
            )
        })
    }
}

/// For each live cell of a patch, its number in the patch and in an array that starts at (0, 0).
fn places(patch: &Point, leaf: &Leaf, width: usize) -> impl Iterator<Item = (usize, usize)> {
    let [left, top] = [&patch.x, &patch.y]
        .map(|at| at.to::<usize>().expect("the patch is within the array") << LEAF_LEVEL);
    leaf.live_cells().map(move |(x, y)| ((y << LEAF_LEVEL) + x, (top + y) * width + left + x))
}
