//! Making a soup, and searching many.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use super::argument::not_empty;
use super::census::SearchResult;
use super::change::{chosen_rule, with_pattern};
use super::declaration::operation;
use crate::analysis::{self, DEFAULT_SOUP_GENERATIONS};
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::geometry::Int;
use crate::rule::Rule;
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
    }
}

fn is_share(density: &f64) -> Result<()> {
    if (0.0..=1.0).contains(density) {
        return Ok(());
    }
    let hint = "give a share from 0 to 1, such as 0.35 or 35%";
    Err(Error::invalid(format!("`{density}` is not a density"), hint))
}

impl Soup {
    /// On a bounded grid the soup is centred, as a loaded pattern is.
    fn perform(&self, current: &Universe) -> Result<Universe> {
        let (width, height) = self.size;
        let seed = self.seed.clone().unwrap_or_else(|| new_seed(current));
        let soup = analysis::Soup { seed, width, height, density: self.density };
        let mut pattern =
            soup.pattern_in(current.context())?.with_colour(current.pattern().is_coloured());
        if current.rule().grid().is_some() {
            pattern = pattern.shift(-Int::from(width / 2), -Int::from(height / 2));
        }
        let empty = Universe::new(Pattern::empty(current.context()), current.rule().clone())?;
        with_pattern(&empty, pattern)
    }
}

operation! {
    /// Take a census of many soups, on all cores
    ///
    /// A search that is interrupted gives the totals for the start of its range.
    Standalone "search": Search -> SearchResult;
    optional {
        /// Each soup's seed is this text and a number. Without it, one is made up
        #[parameter(value_name = "ROOT")]
        seed: Option<String>,
        /// The numbers, from the first up to but not including the last
        #[parameter(value_name = "A..B", default = "0..10000")]
        range: Range<u64> where not_empty,
        /// Search in this rule instead of the universe's
        rule: Option<Rule>,
        /// Report a soup that has not settled by this generation [default: 131072]
        #[parameter(value_name = "GEN")]
        max: Option<u64>,
    }
}

impl Search {
    fn perform(&self, current: &Universe) -> Result<SearchResult> {
        let search = analysis::Search {
            rule: chosen_rule(current, self.rule.as_ref().unwrap_or(current.rule()), false)?,
            root: self.seed.clone().unwrap_or_else(|| new_seed(current)),
            max_generations: self.max.unwrap_or(DEFAULT_SOUP_GENERATIONS),
        };
        search.rule.require_basic("a search")?;
        let control = current.pattern().control();
        let findings = search.run(self.range.clone(), control)?;
        let (done, wanted) = (findings.soups(), self.range.end - self.range.start);
        if done < wanted {
            let message = format!("interrupted: the totals cover {done} of {wanted} soups");
            control.warn(WarningKind::Incomplete, message);
        }
        Ok(SearchResult { search, findings })
    }
}

fn new_seed(current: &Universe) -> String {
    let seed = format!("{:012x}_", RandomState::new().hash_one(()) >> 16);
    current.pattern().control().warn(WarningKind::NewSeed, format!("the seed is {seed}"));
    seed
}
