//! Runs one soup after another until each is ash, for a search.

use super::ash::ShapeSeparator;
use super::search::ListedAsh;
use crate::analysis::ash::Census;
use crate::control::{Control, Options, Reservation};
use crate::error::Result;
use crate::rule::Rule;
use crate::universe::{Context, Pattern, Universe};

/// The population is sampled this often.
const STRIDE: u64 = 32;

/// A soup is given up when it has this many cells, or its samples have this many in all.
const MAX_CELLS: f64 = (1 << 14) as f64;
const MAX_SAMPLED_CELLS: f64 = (1 << 21) as f64;

/// A small soup that is stopped younger than this may only be slow to settle.
const LEAST_AGE_OF_GROWTH: u64 = 1 << 12;

/// The soups of each thread have a store of their own, so that threads never wait for each other.
const STORE_BYTES: u64 = 32 << 20;

pub(in crate::analysis) enum SoupEnding {
    /// The objects, and a generation by which they had formed.
    Ash(Census, u64),
    /// The populations at even intervals, if they show a trend.
    Unsettled(Vec<f64>),
}

pub(in crate::analysis) struct SoupRunner {
    rule: Rule,
    max: u64,
    context: Context,
    separator: ShapeSeparator,
    _memory: Reservation,
}

impl SoupRunner {
    /// For soups that must settle by generation `max`, in a rule with no grid and no B0.
    pub(in crate::analysis) fn new(rule: &Rule, max: u64, control: &Control) -> Result<Self> {
        let bytes = STORE_BYTES.min(control.memory_limit() / 2);
        let options = Options { memory: Some(bytes), threads: Some(1), ..Options::default() };
        Ok(Self {
            rule: rule.clone(),
            max,
            context: Context::new(&options),
            separator: ShapeSeparator::new(rule).expect("the search has checked its rule"),
            _memory: control.reserve(bytes)?,
        })
    }

    pub(in crate::analysis) fn context(&self) -> &Context {
        &self.context
    }

    pub(in crate::analysis) fn run(
        &mut self,
        soup: &Pattern,
        control: &Control,
    ) -> Result<SoupEnding> {
        let mut populations = Vec::new();
        Ok(match self.settle(&self.start(soup)?, &mut populations, control)? {
            Some(ListedAsh { ash, generation, .. }) => {
                SoupEnding::Ash(self.separator.census(&ash, control)?, (&generation).try_into()?)
            }
            None if self.max < LEAST_AGE_OF_GROWTH && populations.last() <= Some(&MAX_CELLS) => {
                SoupEnding::Unsettled(Vec::new())
            }
            None => SoupEnding::Unsettled(populations),
        })
    }

    pub(in crate::analysis) fn lifespan(
        &mut self,
        soup: &Pattern,
        control: &Control,
    ) -> Result<Option<u64>> {
        let start = self.start(soup)?;
        let settled = self.settle(&start, &mut Vec::new(), control)?;
        settled.map(|settled| Ok(settled.lifespan(&start, |_| ())? as u64)).transpose()
    }

    fn start(&self, soup: &Pattern) -> Result<Universe> {
        Universe::new(soup.in_context(&self.context)?, self.rule.clone())
    }

    fn settle(
        &mut self,
        start: &Universe,
        populations: &mut Vec<f64>,
        control: &Control,
    ) -> Result<Option<ListedAsh>> {
        let (mut state, mut age, mut next_look, mut sampled) = (start.clone(), 0, 0, 0.0);
        loop {
            control.check()?;
            let step = STRIDE.min(self.max - age);
            state.step(step)?;
            let population = state.pattern().population().to_f64();
            populations.push(population);
            (age, sampled) = (age + step, sampled + population);
            let is_last = age == self.max || population > MAX_CELLS || sampled > MAX_SAMPLED_CELLS;
            if age >= next_look || is_last {
                next_look = age + age / 4;
                let settled = ListedAsh::find(&state, age / 4, &mut self.separator)?;
                if settled.is_some() || is_last {
                    return Ok(settled);
                }
            }
        }
    }
}
