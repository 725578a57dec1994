//! Making a soup.

use std::hash::{BuildHasher, RandomState};

use crate::analysis::{self, SoupSymmetry};
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::geometry::Int;
use crate::operations::change::with_pattern;
use crate::operations::declaration::operation;
use crate::universe::{Pattern, Universe};

operation! {
    /// Make a reproducible random pattern, at generation 0
    Standalone "soup": Soup -> Universe;
    optional {
        /// Width and height, or one number for a square
        #[parameter(value_name = "WxH", default = "16x16")]
        size: (u64, u64),
        /// The share of live cells, such as 0.35 or 35%
        #[parameter(value_name = "D", default = "0.5")]
        density: f64 where is_share,
        /// Any text. Without it, a new seed is made up and shown
        #[parameter(value_name = "TEXT")]
        seed: Option<String>,
        /// One of Catagolue's symmetries, such as C2_1, D4_+1 or 8x32
        #[parameter(value_name = "S", default = "C1")]
        symmetry: String where is_symmetry,
    }
}

fn is_share(density: &f64) -> Result<()> {
    if (0.0..=1.0).contains(density) {
        return Ok(());
    }
    let hint = "give a share from 0 to 1, such as 0.35 or 35%";
    Err(Error::invalid(format!("`{density}` is not a density"), hint))
}

#[expect(clippy::ptr_arg, reason = "a check takes the type of its field")]
fn is_symmetry(name: &String) -> Result<()> {
    SoupSymmetry::named(name).map(drop)
}

impl Soup {
    /// On a bounded grid the soup is centred, as a loaded pattern is.
    fn perform(&self, current: &Universe) -> Result<Universe> {
        let (width, height) = self.size;
        let seed = self.seed.clone().unwrap_or_else(|| new_seed(current));
        let soup = analysis::Soup {
            seed,
            width,
            height,
            density: self.density,
            symmetry: self.symmetry.clone(),
        };
        let mut pattern =
            soup.pattern_in(current.context())?.with_colour(current.pattern().is_coloured());
        if current.rule().grid().is_some() {
            let [width, height] = soup.size()?;
            pattern = pattern.shift(-Int::from(width / 2), -Int::from(height / 2));
        }
        let empty = Universe::new(Pattern::empty(current.context()), current.rule().clone())?;
        with_pattern(&empty, pattern)
    }
}

pub(super) fn new_seed(current: &Universe) -> String {
    let seed = format!("{:012x}_", RandomState::new().hash_one(()) >> 16);
    current.pattern().control().warn(WarningKind::NewSeed, format!("the seed is {seed}"));
    seed
}
