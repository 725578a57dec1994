//! Takes each soup down the cheapest path that can tell what becomes of it.

use super::fast::{self, Ending, FastPath};
use super::findings::Findings;
use super::growing::{self, classify};
use super::slow::SlowPath;
use crate::analysis::cells::Cell;
use crate::control::Control;
use crate::error::Result;
use crate::rule::Rule;

/// Ash is mostly proved within this many generations of its forming.
const FIRST_LOOK_BACK: u64 = 128;

// A soup that the fast path settles must be flat in all the samples that show growth.
const _: () = assert!(fast::MAX_GENERATIONS <= growing::SPAN / 4);

/// What one thread keeps from soup to soup.
pub(super) struct Worker<'a> {
    rule: &'a Rule,
    max: u64,
    fast: FastPath,
    slow: SlowPath<'a>,
}

impl<'a> Worker<'a> {
    /// For soups that must settle by generation `max`.
    pub(super) fn new(rule: &'a Rule, max: u64, control: &Control) -> Result<Self> {
        Ok(Self { rule, max, fast: FastPath::new(rule, control)?, slow: SlowPath::new(rule) })
    }

    /// Adds a soup to the findings, and gives a generation by which it had settled, if it did.
    /// After an error, the findings are as they were.
    pub(super) fn run(
        &mut self,
        soup: &[Cell],
        number: u64,
        findings: &mut Findings,
        control: &Control,
    ) -> Result<Option<u64>> {
        let ending = self.fast.settle(soup, control)?;
        let mut growth = None;
        match &ending {
            // How far the fast path gets depends on what it has learned, and a result must not.
            Ending::Settled(effort) if effort.is_well_within(self.max) => {
                self.fast.apgcodes().for_each(|apgcode| findings.objects.count(apgcode, number));
                return Ok(Some(effort.generations));
            }
            Ending::StillActive => growth = classify(soup, self.rule, control)?,
            _ => {}
        }
        let outlasts_max =
            self.max <= growing::SPAN && growth.as_ref().is_some_and(|it| it.outlasts_span);
        if !outlasts_max && let Some(ash) = self.slow.settle(soup, self.max, control)? {
            let objects = ash.parts().map(|part| self.slow.separator.objects(part, control));
            for object in objects.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
                findings.objects.count(&object.apgcode, number);
            }
            return Ok(Some(ash.generation().try_into()?));
        }
        if matches!(ending, Ending::Unproved) {
            growth = classify(soup, self.rule, control)?;
        }
        if let Some(growth) = growth {
            findings.growing.count(&growth.apgcode, number);
        }
        findings.unsettled_count += 1;
        findings.unsettled.push(number);
        Ok(None)
    }

    /// The exact lifespan of a soup that had settled by this generation.
    ///
    /// The fast path runs it to shortly before then, and the slow path takes what is there for a soup.
    pub(super) fn lifespan(
        &mut self,
        soup: &[Cell],
        settled_by: u64,
        control: &Control,
    ) -> Result<Option<u64>> {
        let mut look_back = FIRST_LOOK_BACK;
        loop {
            let (start, cells) =
                self.fast.advance(soup, settled_by.saturating_sub(look_back), control)?;
            let rest = match self.slow.settle(&cells, self.max, control)? {
                Some(ash) => Some(u64::try_from(&self.slow.lifespan(&cells, &ash, control)?)?),
                None => None,
            };
            // Cells that are ash already do not show since when.
            if start == 0 || rest.is_some_and(|rest| rest > 0) {
                return Ok(rest.map(|rest| start + rest));
            }
            look_back *= 8;
        }
    }
}
