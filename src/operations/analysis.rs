//! Queries about behaviour, and the names of their results' fields.

use super::change::cropped;
use super::declaration::operation;
use super::value::{List, Record, ToValue, Value};
use crate::analysis::{self, Analysis, IdentifyOptions, Made, Part, Sample, Settlement, Tally};
use crate::error::Result;
use crate::event::WarningKind;
use crate::geometry::{Int, Rect};
use crate::rule::Rule;
use crate::universe::Universe;

operation! {
    /// Measure the speed, such as `c/4 diagonal`
    Query "speed": Speed -> Motion;
    optional {
        /// Look this many generations ahead, instead of for a fixed amount of work
        #[parameter(value_name = "GEN")]
        max: Option<Int>,
        /// Check that this is the period, and the least, instead of searching
        #[parameter(value_name = "N", conflicts = &["max"])]
        period: Option<Int>,
        /// Only this rectangle, such as -50,-50,100,100
        region: Option<Rect>,
    }
}

/// What [`Speed`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// An analysis without what needs every phase.
    pub analysis: Analysis,
}

impl Speed {
    fn perform(&self, universe: &Universe) -> Result<Motion> {
        let Self { max, period, region } = self.clone();
        Ok(Motion {
            analysis: Identify { max, period, statistics: Some(false), region }
                .perform(universe)?,
        })
    }
}

operation! {
    /// Say what the pattern is: kind, period, speed, heat, apgcode
    Query "identify": Identify -> Analysis;
    optional {
        /// Look this many generations ahead, instead of for a fixed amount of work
        #[parameter(value_name = "GEN")]
        max: Option<Int>,
        /// Check that this is the period, and the least, instead of searching
        #[parameter(value_name = "N", conflicts = &["max"])]
        period: Option<Int>,
        /// Look at every phase for heat, mod and the like, even in a giant
        statistics: Option<bool>,
        /// Only this rectangle, such as -50,-50,100,100
        region: Option<Rect>,
    }
}

impl Identify {
    fn perform(&self, universe: &Universe) -> Result<Analysis> {
        let Self { max, period, statistics, region } = self.clone();
        let analysis = cropped(universe, region.as_ref())?.identify(&IdentifyOptions {
            max,
            period,
            statistics,
        })?;
        if let (Some(claimed), Some(least)) = (&self.period, &analysis.period)
            && claimed != least
        {
            let message = format!("{claimed} is not the least period, but a multiple of {least}");
            universe.pattern().control().warn(WarningKind::NotLeastPeriod, message);
        }
        Ok(analysis)
    }
}

operation! {
    /// Find the lifespan, and take a census of the ash
    Query "settle": Settle -> Settlement;
    optional {
        /// Look this many generations ahead, instead of for a fixed amount of work
        #[parameter(value_name = "GEN")]
        max: Option<Int>,
        /// Only this rectangle, such as -50,-50,100,100
        region: Option<Rect>,
    }
}

impl Settle {
    fn perform(&self, universe: &Universe) -> Result<Settlement> {
        cropped(universe, self.region.as_ref())?.settle(self.max.clone())
    }
}

operation! {
    /// Say how fast the population grows, with exact samples
    Query "growth": Growth -> analysis::Growth;
    optional {
        /// Look this many generations ahead, instead of for a fixed amount of work
        #[parameter(value_name = "GEN")]
        max: Option<Int>,
    }
}

impl Growth {
    fn perform(&self, universe: &Universe) -> Result<analysis::Growth> {
        universe.growth(self.max.clone())
    }
}

impl ToValue for Motion {
    fn to_value(&self) -> Value {
        let analysis = &self.analysis;
        Record::new()
            .field("speed", analysis.speed())
            .followed_by(cycle_fields(analysis))
            .field("kind", analysis.kind.to_string())
            .followed_by(certainty_fields(analysis))
            .into()
    }
}

impl ToValue for Analysis {
    fn to_value(&self) -> Value {
        let statistics = self.statistics.as_ref();
        let isotropic = statistics.and_then(|all| all.isotropic_rules.as_ref());
        let simplest = statistics.and_then(|all| all.totalistic_rules.as_ref()).or(isotropic);
        let end = |range: Option<&[Rule; 2]>, end: usize| range.map(|range| range[end].clone());
        Record::new()
            .field("kind", self.kind.to_string())
            .followed_by(cycle_fields(self))
            .field("speed", self.speed())
            .field("mod", &self.modulus)
            .field("heat", statistics.map(|all| all.heat))
            .field("volatility", statistics.and_then(|all| all.volatility))
            .field("strict_volatility", statistics.and_then(|all| all.strict_volatility))
            .field("rotor", statistics.and_then(|all| all.rotor))
            .field("stator", statistics.and_then(|all| all.stator))
            .field("min_population", statistics.map(|all| all.population.start()))
            .field("max_population", statistics.map(|all| all.population.end()))
            .field("bounds", statistics.map(|all| &all.bounds))
            .field("apgcode", &self.apgcode)
            .field("name", self.name)
            .field("min_rule", end(simplest, 0))
            .field("max_rule", end(simplest, 1))
            .field("isotropic_min_rule", end(isotropic, 0))
            .field("isotropic_max_rule", end(isotropic, 1))
            .field("gain", self.gain)
            .field("emits", &self.emits)
            .field("rake", self.gain.map(|_| self.is_rake()))
            .followed_by(certainty_fields(self))
            .field("growth", self.growth.map(|class| class.to_string()))
            .field("trend", self.trend.map(|trend| trend.to_string()))
            .field("parts", (!self.parts.is_empty()).then_some(&self.parts))
            .field("fires", &self.fires)
            .field("makes", (!self.makes.is_empty()).then_some(&self.makes))
            .into()
    }
}

impl ToValue for Part {
    fn to_value(&self) -> Value {
        Record::new()
            .field("kind", self.kind.to_string())
            .field("period", &self.period)
            .field("speed", &self.speed)
            .field("apgcode", &self.apgcode)
            .field("name", self.name)
            .field("count", self.count)
            .field("gain", self.gain)
            .field("emits", &self.emits)
            .into()
    }
}

impl ToValue for Made {
    fn to_value(&self) -> Value {
        Record::new().field("apgcode", &self.apgcode).field("name", self.name).into()
    }
}

fn cycle_fields(analysis: &Analysis) -> Record {
    let displacement = analysis.displacement.as_ref();
    Record::new()
        .field("period", &analysis.period)
        .field("dx", displacement.map(|moved| &moved.x))
        .field("dy", displacement.map(|moved| &moved.y))
}

fn certainty_fields(analysis: &Analysis) -> Record {
    Record::new()
        .field("starts_at", &analysis.starts_at)
        .field("moves_apart", analysis.moves_apart)
        .field("searched_to", &analysis.searched_to)
        .field("proved", analysis.proved)
}

impl ToValue for Settlement {
    fn to_value(&self) -> Value {
        let (range, peak) = (self.population_range.as_ref(), self.peak.as_ref());
        Record::new()
            .field("lifespan", &self.lifespan)
            .field("population", &self.population)
            .field("min_population", range.map(|range| range.start()))
            .field("max_population", range.map(|range| range.end()))
            .field("peak", peak.map(|peak| &peak.population))
            .field("peak_at", peak.map(|peak| &peak.generation))
            .field("grows", self.grows)
            .field("searched_to", &self.searched_to)
            .field("proved", self.proved)
            .field(
                "census",
                (self.lifespan.is_some() && !self.census_left_out).then_some(&self.census),
            )
            .into()
    }
}

impl ToValue for Tally {
    fn to_value(&self) -> Value {
        let headings = (self.headings.iter())
            .map(|(heading, count)| Record::new().field("heading", heading).field("count", count));
        Record::new()
            .field("apgcode", &self.apgcode)
            .field("name", self.name)
            .field("count", self.count)
            .field("headings", (!self.headings.is_empty()).then(|| List::of(headings)))
            .into()
    }
}

impl ToValue for analysis::Growth {
    fn to_value(&self) -> Value {
        Record::new()
            .field("class", self.class.to_string())
            .field("exponent", self.exponent)
            .field("proved", self.proved)
            .field("samples", &self.samples)
            .into()
    }
}

impl ToValue for Sample {
    fn to_value(&self) -> Value {
        let Self { generation, population } = self;
        Record::new().field("generation", generation).field("population", population).into()
    }
}
