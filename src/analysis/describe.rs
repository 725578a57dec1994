//! Puts a cycle, a lap, an emitter or a census into the terms of an [`Analysis`].

use super::answer::{Analysis, Kind, Part};
use super::ash::{Census, common_name};
use super::collection::Collection;
use super::cycle::Cycle;
use super::emitter::Emitter;
use super::frame::FramedEmitter;
use super::modulus::modulus;
use super::tape::Lap;
use super::trend::GrowthClass;
use crate::catalogue;
use crate::error::{Error, Result};
use crate::geometry::Int;
use crate::rule::Rule;
use crate::universe::Universe;

/// The mod of a period up to this is found with a step or two, even if its phases are not surveyed.
const MAX_UNSURVEYED_MOD_PERIOD: i64 = 1 << 12;

/// The name is looked up by the cells of `universe`.
pub(super) fn describe_emitter(universe: &Universe, emitter: &Emitter) -> Result<Analysis> {
    let mut analysis = Analysis {
        growth: Some(GrowthClass::Linear),
        apgcode: Some(emitter.growth.apgcode.clone()),
        searched_to: (!emitter.is_proved).then(|| emitter.checked_to.clone()),
        proved: emitter.is_proved,
        ..Analysis::default()
    };
    if let Some(core) = &emitter.core {
        let displacement = core.displacement.to_point();
        analysis.kind = Kind::of_emitter(&displacement);
        analysis.period = Some(core.period.into());
        analysis.displacement = Some(displacement);
        analysis.gain = Some(emitter.growth.gain_in(core.period));
        analysis.emits = core.output.as_ref().map(|output| output.tallies(universe.rule()));
        analysis.name = catalogue::name_of_emitter(universe, core.period)?;
    }
    Ok(analysis)
}

pub(super) fn describe_framed(emitter: FramedEmitter, rule: &Rule) -> Analysis {
    let FramedEmitter { period, displacement, output, checked_to } = emitter;
    Analysis {
        kind: Kind::of_emitter(&displacement),
        period: Some(period),
        displacement: Some(displacement),
        gain: Some(output.mean_population()),
        emits: Some(output.tallies(rule)),
        growth: Some(GrowthClass::Linear),
        searched_to: Some(checked_to),
        ..Analysis::default()
    }
}

pub(super) fn describe_lap(Lap { period, displacement }: Lap, searched_to: Int) -> Analysis {
    Analysis {
        kind: Kind::of_cycle(&period, &displacement),
        period: Some(period),
        displacement: Some(displacement),
        growth: Some(GrowthClass::Bounded),
        searched_to: Some(searched_to),
        predicted: true,
        ..Analysis::default()
    }
}

pub(super) fn parts_of_census(census: &Census, rule: &Rule) -> Vec<Part> {
    let parts = census.objects().map(|(object, count)| {
        let mut analysis =
            Analysis { apgcode: Some(object.apgcode.clone()), ..Analysis::default() };
        if let Some((period, displacement)) = object.motion() {
            analysis.kind = Kind::of_cycle(&period, &displacement);
            (analysis.period, analysis.displacement) = (Some(period), Some(displacement));
        }
        Part { count, ..Part::of(analysis) }
    });
    let mut parts = Part::merged(parts.collect());
    for part in &mut parts {
        part.name = part.apgcode.as_ref().and_then(|apgcode| common_name(apgcode, rule));
    }
    parts
}

/// A member that is too large to be told apart into objects is one part.
pub(super) fn parts_of_collection(collection: &Collection) -> Result<Vec<Part>> {
    let (mut census, mut parts) = (Census::default(), Vec::new());
    for (member, objects) in collection.censuses() {
        match objects? {
            Some(objects) => census.add_census(&objects, 1),
            None => parts.push(Part::of(describe_cycle(member, None)?)),
        }
    }
    parts.extend(parts_of_census(&census, collection.whole.first.rule()));
    Ok(Part::merged(parts))
}

pub(super) fn describe_cycle(cycle: &Cycle, wants_statistics: Option<bool>) -> Result<Analysis> {
    let survey = match wants_statistics {
        Some(true) => Some(cycle.survey()?),
        None if cycle.is_cheap_to_survey() => match cycle.survey() {
            // What nobody asked for must not spoil the answer.
            Err(Error::Limit { .. } | Error::OutOfMemory { .. }) => None,
            survey => Some(survey?),
        },
        _ => None,
    };
    let (statistics, apgcode) = match survey {
        Some((statistics, apgcode)) => (Some(statistics), apgcode),
        None => (None, cycle.oversized_apgcode()),
    };
    let is_short = cycle.period <= MAX_UNSURVEYED_MOD_PERIOD;
    let wants_mod = match cycle.first.rule().grid() {
        None => statistics.is_some() || is_short,
        Some(_) => statistics.is_some() && is_short,
    };
    Ok(Analysis {
        kind: match cycle.first.pattern().is_empty() {
            true => Kind::Empty,
            false => Kind::of_cycle(&cycle.period, &cycle.displacement),
        },
        modulus: wants_statistics
            .unwrap_or(wants_mod)
            .then(|| modulus(cycle))
            .transpose()?
            .flatten(),
        name: apgcode.as_ref().and_then(|apgcode| common_name(apgcode, cycle.first.rule())),
        apgcode,
        statistics,
        period: Some(cycle.period.clone()),
        displacement: Some(cycle.displacement.clone()),
        growth: Some(GrowthClass::Bounded),
        proved: true,
        ..Analysis::default()
    })
}
