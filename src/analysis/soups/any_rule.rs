//! A worker for any rule: a `SoupWorker` if the rule is basic, and otherwise `general`'s `SoupRunner`.

use std::ops::Range;

use super::findings::Findings;
use super::growing::power_law_code;
use super::search::{SearchSettings, Soups};
use super::worker::{Contender, SoupWorker};
use crate::analysis::cells::{Cell, Listing};
use crate::analysis::general::{SoupEnding, SoupRunner};
use crate::control::Control;
use crate::error::Result;
use crate::universe::Pattern;

pub(super) struct AnyWorker<'a> {
    supply: Supplier<'a>,
    backend: Backend<'a>,
}

enum Backend<'a> {
    Basic(Box<SoupWorker<'a>>),
    General(Box<SoupRunner>),
}

#[derive(Clone, Copy)]
struct Supplier<'a> {
    search: &'a SearchSettings,
    soups: &'a Soups<'a>,
}

impl Supplier<'_> {
    fn cells(self, number: u64) -> Result<Vec<Cell>> {
        match self.soups {
            Soups::Made(symmetry, _) => Ok(symmetry.cells(&self.search.seed(number))),
            Soups::Listed(first, patterns) => (patterns[(number - first) as usize].cells())
                .map(|cell| Ok(Cell::new((&cell.x).try_into()?, (&cell.y).try_into()?)))
                .collect(),
        }
    }

    /// A listed pattern keeps its states. The cells of a soup are all in state 1.
    fn pattern(self, number: u64, runner: &SoupRunner) -> Result<Pattern> {
        match self.soups {
            Soups::Listed(first, patterns) => Ok(patterns[(number - first) as usize].clone()),
            _ => Listing::in_place(Vec::new()).pattern(&self.cells(number)?, runner.context()),
        }
    }
}

impl<'a> AnyWorker<'a> {
    pub(super) fn new(
        search: &'a SearchSettings,
        soups: &'a Soups<'a>,
        control: &Control,
    ) -> Result<Self> {
        let (rule, max) = (&search.rule, search.max_generations);
        let backend = match rule.is_basic() {
            true => Backend::Basic(Box::new(SoupWorker::new(rule, max, control)?)),
            false => Backend::General(Box::new(SoupRunner::new(rule, max, control)?)),
        };
        Ok(Self { supply: Supplier { search, soups }, backend })
    }

    /// As [`SoupWorker::run`].
    pub(super) fn run(
        &mut self,
        numbers: Range<u64>,
        findings: &mut Findings,
        contenders: &mut Vec<Contender>,
        control: &Control,
    ) -> Result<()> {
        let supply = self.supply;
        let runner = match &mut self.backend {
            Backend::Basic(worker) => {
                let soup = |number| supply.cells(number);
                return worker.run(numbers, soup, findings, contenders, control);
            }
            Backend::General(runner) => runner,
        };
        for number in numbers {
            let soup = supply.pattern(number, runner)?;
            match runner.run(&soup, control)? {
                SoupEnding::Ash(census, settled_by) => {
                    for (object, count) in census.objects() {
                        (0..count).for_each(|_| findings.objects.count(&object.apgcode, number));
                    }
                    contenders.push(Contender::settled_by(settled_by, number));
                }
                SoupEnding::Unsettled(populations) => {
                    let in_quarters = &populations[..populations.len() / 4 * 4];
                    if let Some(apgcode) = power_law_code(in_quarters) {
                        findings.growing.count(apgcode, number);
                    }
                    findings.unsettled_count += 1;
                    findings.unsettled.push(number);
                }
            }
            findings.ranges.insert(number..number + 1);
        }
        Ok(())
    }

    /// As [`SoupWorker::lifespan`].
    pub(super) fn lifespan(
        &mut self,
        contender: &Contender,
        to_beat: u64,
        control: &Control,
    ) -> Result<Option<u64>> {
        match &mut self.backend {
            Backend::Basic(worker) => {
                worker.lifespan(&self.supply.cells(contender.number)?, contender, to_beat, control)
            }
            Backend::General(runner) => {
                let soup = self.supply.pattern(contender.number, runner)?;
                runner.lifespan(&soup, control)
            }
        }
    }
}
