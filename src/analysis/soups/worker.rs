//! Takes each soup down the cheapest path that can tell what becomes of it.

use std::ops::Range;

use super::fast::{self, FastEnding, FastPath};
use super::findings::Findings;
use super::growing::{self, classify};
use super::slow::SlowPath;
use crate::analysis::cells::Cell;
use crate::control::Control;
use crate::error::Result;
use crate::rule::Rule;

/// Ash mostly forms within this many generations before a soup seems quiet.
const FIRST_LOOK_BACK: u64 = 128;

// A soup that the fast path settles must be flat in all the samples that show growth.
const _: () = assert!(fast::MAX_GENERATIONS <= growing::SPAN / 4);

/// A soup that has settled, and so may be among the longest-lived.
#[derive(Clone, Copy)]
pub(super) struct Contender {
    pub(super) number: u64,
    /// Its lifespan is no more than this.
    pub(super) settled_by: u64,
    /// A guess at its lifespan, which saves work if it is good.
    pub(super) quiet_from: u64,
    /// Of its ash, if the fast path settled it.
    longest_period: Option<u64>,
}

impl Contender {
    /// With nothing known but a generation by which it had settled.
    pub(super) fn settled_by(settled_by: u64, number: u64) -> Self {
        Self { number, settled_by, quiet_from: settled_by, longest_period: None }
    }
}

/// What one thread keeps from soup to soup.
pub(super) struct SoupWorker<'a> {
    rule: &'a Rule,
    max: u64,
    fast: FastPath,
    slow: SlowPath<'a>,
}

impl<'a> SoupWorker<'a> {
    /// For soups that must settle by generation `max`.
    pub(super) fn new(rule: &'a Rule, max: u64, control: &Control) -> Result<Self> {
        Ok(Self { rule, max, fast: FastPath::new(rule, control)?, slow: SlowPath::new(rule) })
    }

    /// Adds the soups with these numbers to the findings, and those that settle to the contenders.
    /// After an error, both have gained only the first of them.
    pub(super) fn run(
        &mut self,
        numbers: Range<u64>,
        soup: impl Fn(u64) -> Result<Vec<Cell>>,
        findings: &mut Findings,
        contenders: &mut Vec<Contender>,
        control: &Control,
    ) -> Result<()> {
        let endings = self.fast.settle(numbers.clone(), &soup, control)?;
        let mut counted = numbers.start..numbers.start;
        let outcome = numbers.zip(endings).try_for_each(|(number, ending)| {
            contenders.extend(match ending {
                // How far the fast path gets depends on what it has learned, and a result must not.
                FastEnding::Settled(ash) if ash.effort.is_well_within(self.max) => {
                    let apgcodes = ash.parts.iter().flat_map(|part| &part.apgcodes);
                    apgcodes.for_each(|apgcode| findings.objects.count(apgcode, number));
                    Some(Contender {
                        number,
                        settled_by: ash.effort.generations,
                        quiet_from: ash.quiet_from,
                        longest_period: Some(ash.effort.longest_period),
                    })
                }
                _ => self.run_slowly(&soup(number)?, number, &ending, findings, control)?,
            });
            counted.end += 1;
            Ok(())
        });
        findings.ranges.insert(counted);
        outcome
    }

    /// Counts a soup that the fast path has left. After an error, the findings are as they were.
    fn run_slowly(
        &mut self,
        soup: &[Cell],
        number: u64,
        ending: &FastEnding,
        findings: &mut Findings,
        control: &Control,
    ) -> Result<Option<Contender>> {
        let is_active = matches!(ending, FastEnding::StillActive);
        let mut growth = if is_active { classify(soup, self.rule, control)? } else { None };
        let outlasts_max =
            self.max <= growing::SPAN && growth.as_ref().is_some_and(|it| it.outlasts_span);
        if !outlasts_max && let Some(ash) = self.slow.settle(soup, self.max, control)? {
            let objects = ash.parts().map(|part| self.slow.separator.objects(part, control));
            for object in objects.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
                findings.objects.count(&object.apgcode, number);
            }
            return Ok(Some(Contender::settled_by(ash.generation().try_into()?, number)));
        }
        if matches!(ending, FastEnding::Unproved) {
            growth = classify(soup, self.rule, control)?;
        }
        if let Some(growth) = growth {
            findings.growing.count(&growth.apgcode, number);
        }
        findings.unsettled_count += 1;
        findings.unsettled.push(number);
        Ok(None)
    }

    /// The exact lifespan of a soup, unless it is soon shown to be below `to_beat`.
    ///
    /// The fast path runs it to shortly before it settled, and the slow path takes what is there
    /// for a soup.
    pub(super) fn lifespan(
        &mut self,
        soup: &[Cell],
        contender: &Contender,
        to_beat: u64,
        control: &Control,
    ) -> Result<Option<u64>> {
        // A long period takes long to notice, so such ash is often far older than its proof.
        if let Some(period) = contender.longest_period
            && contender.quiet_from < to_beat
            && self.fast.settles_by(soup, to_beat - 1, period, control)?
        {
            return Ok(None);
        }
        let mut look_back = FIRST_LOOK_BACK;
        loop {
            let (start, cells) =
                self.fast.advance(soup, contender.quiet_from.saturating_sub(look_back), control)?;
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
