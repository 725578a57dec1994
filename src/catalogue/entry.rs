//! What the comments of a built-in pattern's file say about it.
//!
//! ```text
//! #N loafer
//! #O Josh Ball, 2013
//! #C A small, slow ship that pushes a loaf.
//! #C period: 7
//! #C displacement: -1, 0
//! ```
//!
//! The first comment describes the pattern. The others are `key: value` facts, which tests check by
//! running it. They are for looking patterns up: no analysis answers from them.

use crate::error::Result;
use crate::formats::{self, Loaded, ReadOptions};
use crate::geometry::{Int, Point};
use crate::rule::Rule;

/// A built-in pattern. Its text is read only when something is asked of it.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// Such as `spaceship` or `gun`.
    pub(crate) kind: &'static str,
    pub(super) file: &'static str,
    pub(super) text: &'static str,
}

impl Entry {
    /// The name to type, such as `gosper-gun`.
    pub(crate) fn name(self) -> &'static str {
        self.file.rsplit_once('.').map_or(self.file, |(stem, _)| stem)
    }

    /// The name that people write, such as `Gosper glider gun`.
    pub(crate) fn title(self) -> &'static str {
        self.header("#N ").next().unwrap_or(self.name())
    }

    pub(crate) fn aliases(self) -> impl Iterator<Item = &'static str> {
        self.fact("aliases").into_iter().flat_map(|list| list.split(", "))
    }

    /// Everything that the pattern answers to.
    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        [self.name(), self.title()].into_iter().chain(self.aliases())
    }

    pub(crate) fn summary(self) -> &'static str {
        self.header("#C ").next().unwrap_or_default()
    }

    /// Such as `Josh Ball, 2013`.
    fn credit(self) -> Option<&'static str> {
        self.header("#O ").next()
    }

    /// The discoverer and the year, each where it is known.
    pub(crate) fn discovery(self) -> (Option<&'static str>, Option<u64>) {
        let Some(credit) = self.credit() else { return (None, None) };
        match credit.rsplit_once(", ") {
            Some((discoverer, year)) => (Some(discoverer), year.parse().ok()),
            None => credit.parse().map_or((Some(credit), None), |year| (None, Some(year))),
        }
    }

    /// A fact that is a number: `period`, `lifespan`, `final population`, `repeat time`, or `gain`,
    /// the mean number of cells that a period adds.
    pub(crate) fn number(self, key: &str) -> Option<Int> {
        Int::from_decimal(self.fact(key)?)
    }

    /// How far one period moves it, if it moves.
    pub(crate) fn displacement(self) -> Option<Point> {
        let (dx, dy) = self.fact("displacement")?.split_once(", ")?;
        Some(Point::new(Int::from_decimal(dx)?, Int::from_decimal(dy)?))
    }

    pub(crate) fn apgcode(self) -> Option<&'static str> {
        self.fact("apgcode")
    }

    /// Without the grid, which a board code implies.
    pub(crate) fn rule(self) -> Rule {
        let named = self.text.lines().find_map(|line| line.split_once(", rule = "));
        named.and_then(|(_, rule)| rule.parse().ok()).unwrap_or_default()
    }

    /// The pattern, with its description and without the facts.
    pub(crate) fn open(self, options: &ReadOptions) -> Result<Loaded> {
        let options = ReadOptions { default_rule: Rule::life(), ..options.clone() };
        let Loaded { universe, notes } = formats::read(self.text.as_bytes(), self.file, &options)?;
        let mut description = universe.description().clone();
        description.comments.truncate(1);
        Ok(Loaded { universe: universe.with_description(description), notes })
    }

    fn header(self, mark: &str) -> impl Iterator<Item = &'static str> {
        let lines = self.text.lines().take_while(|line| line.starts_with('#'));
        lines.filter_map(move |line| line.strip_prefix(mark))
    }

    fn fact(self, key: &str) -> Option<&'static str> {
        self.header("#C ").skip(1).find_map(|line| line.strip_prefix(key)?.strip_prefix(": "))
    }
}
