//! A random pattern that is the same on every machine.

use sha2::{Digest, Sha256};

use super::symmetry::SoupSymmetry;
use crate::analysis::cells::Listing;
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::kernel::Leaf;
use crate::phrase::{Term, phrase};
use crate::tiles::Patch;
use crate::universe::Context;
use crate::universe::Pattern;

/// The side of a standard soup.
const STANDARD_SIDE: u64 = 16;

/// The most leaves that a soup may cover: those of a square 65,536 cells wide.
const MAX_SOUP_LEAVES: u64 = 1 << 22;

/// A leaf of noise as a tile, and again in the tree, with the nodes above it.
const BYTES_PER_LEAF: u64 = 512;

/// Densities are rounded to this many binary places.
const DENSITY_BITS: u32 = 24;

/// A random pattern, as fixed by a seed.
///
/// ```
/// use lifeleap::Soup;
///
/// let mut soup = Soup::new("lifeleap0");
/// assert_eq!(soup.pattern()?.population(), 128);
/// (soup.width, soup.height, soup.density) = (100, 50, 1.0);
/// assert_eq!(soup.pattern()?.population(), 5000);
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Soup {
    /// Any text.
    pub seed: String,
    /// The number of columns.
    pub width: u64,
    /// The number of rows.
    pub height: u64,
    /// The chance that a cell is alive, from 0 to 1.
    pub density: f64,
    /// Catagolue's name for a symmetry. With any but `C1`, the size and density must be left as
    /// [`Soup::new`] sets them.
    pub symmetry: String,
}

impl Soup {
    /// Catagolue's asymmetric soup for this seed: 16 by 16, with a density of one half.
    pub fn new(seed: impl Into<String>) -> Self {
        let (width, height) = (STANDARD_SIDE, STANDARD_SIDE);
        let symmetry = SoupSymmetry::ASYMMETRIC.name();
        Self { seed: seed.into(), width, height, density: 0.5, symmetry }
    }

    /// The cells, with the soup's top-left corner at (0, 0).
    pub fn pattern(&self) -> Result<Pattern> {
        self.pattern_in(&Context::default())
    }

    pub(crate) fn pattern_in(&self, context: &Context) -> Result<Pattern> {
        self.check(context)?;
        if let Some(symmetry) = self.catagolues()? {
            return Listing::in_place(Vec::new()).pattern(&symmetry.cells(&self.seed), context);
        }
        let (mut tiles, mut memory) = (Vec::new(), context.control().reserve(0)?);
        for (row, top) in (0..self.height).step_by(32).enumerate() {
            for (column, left) in (0..self.width).step_by(32).enumerate() {
                context.control().check()?;
                let mut cells = self.leaf(column as u64, row as u64);
                let inside = u32::MAX >> (32 - (self.width - left).min(32));
                for (bits, y) in cells.0.iter_mut().zip(top..) {
                    *bits &= if y < self.height { inside } else { 0 };
                }
                if cells != Leaf::default() {
                    memory.make_room(&mut tiles, 1)?;
                    tiles.push(Patch { position: Point::new(column, row), cells, colours: None });
                }
            }
        }
        Pattern::from_patches(context, tiles, false)
    }

    /// The width and height of the frame that it fills.
    pub(crate) fn size(&self) -> Result<[u64; 2]> {
        Ok(self.catagolues()?.map_or([self.width, self.height], |symmetry| symmetry.size()))
    }

    /// The symmetry, if this is one of Catagolue's soups and not one of our own generator's.
    fn catagolues(&self) -> Result<Option<SoupSymmetry>> {
        let symmetry = SoupSymmetry::named(&self.symmetry)?;
        if *self == (Self { symmetry: self.symmetry.clone(), ..Self::new(&self.seed) }) {
            return Ok(Some(symmetry));
        }
        if symmetry == SoupSymmetry::ASYMMETRIC {
            return Ok(None);
        }
        Err(Error::invalid(
            format!("a soup of symmetry {} has a fixed size and density", symmetry.name()),
            phrase!["leave out ", Term::Option("size"), " and ", Term::Option("density")],
        ))
    }

    fn check(&self, context: &Context) -> Result<()> {
        let Self { width, height, density, .. } = self;
        if !(0.0..=1.0).contains(density) {
            return Err(Error::invalid(
                format!("{density} is not a density"),
                "give a number from 0 to 1, such as 0.35",
            ));
        }
        let leaves = width.div_ceil(32).saturating_mul(height.div_ceil(32));
        match leaves {
            0 => Err(Error::invalid(
                format!("a soup of {width}x{height} has no cells"),
                "make each side at least 1",
            )),
            1..=MAX_SOUP_LEAVES if leaves * BYTES_PER_LEAF <= context.control().memory_limit() => {
                Ok(())
            }
            1..=MAX_SOUP_LEAVES => Err(context.control().out_of_memory()),
            _ => {
                let problem = format!(
                    "a soup of {width}x{height} is past the limit of 65536x65536, or that area"
                );
                Err(Error::limit(problem, "choose a smaller size"))
            }
        }
    }

    fn leaf(&self, column: u64, row: u64) -> Leaf {
        let mut noise = Noise::new(&Sha256::digest(format!("{}#{column},{row}", self.seed)));
        let chance = (self.density * f64::from(1 << DENSITY_BITS)).round() as u32;
        // Each binary digit of the chance, from the last up, halves the odds of death or of life.
        let digits = chance.trailing_zeros().min(DENSITY_BITS)..DENSITY_BITS;
        let certain = if chance >> DENSITY_BITS == 1 { u32::MAX } else { 0 };
        Leaf(std::array::from_fn(|_| {
            digits.clone().fold(certain, |bits, digit| match chance >> digit & 1 {
                1 => bits | noise.next(),
                _ => bits & noise.next(),
            })
        }))
    }
}

/// The SplitMix64 generator. It is spelled out because a seed must give the same soup for ever.
struct Noise(u64);

impl Noise {
    fn new(digest: &[u8]) -> Self {
        Self(digest[..8].iter().fold(0, |state, byte| state << 8 | u64::from(*byte)))
    }

    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
    }
}
